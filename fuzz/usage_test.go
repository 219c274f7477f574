package fuzz

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fuzz/internal/program"
)

var (
	firstProgram = flag.Uint64("programs.seed", 0, "the seed of the first program that is compared with dxc")
	numPrograms  = flag.Uint64("programs", 40, "how many programs are compared with dxc")
	programArgs  = flag.String("programs.args", "", "further arguments for dxc, such as -Od")
	programDir   = flag.String("programs.keep", "", "a folder in which to leave the programs that differ from dxc")
)

func argsOfPrograms() []string { return slices.Concat(program.Args, strings.Fields(*programArgs)) }

func reflectProgram(t *testing.T, r *hlsl.Reflector, text string) *abi.Shader {
	t.Helper()
	opts, err := hlsl.ParseArgs(argsOfPrograms(), os.ReadFile)
	if err != nil {
		t.Fatal(err)
	}
	shader, diags, _ := r.Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", opts)
	if len(diags) > 0 {
		t.Fatalf("%v\n%s", diags, text)
	}
	return shader
}

// usedNames lists a shader's used resources, members and components of inputs.
func usedNames(s *abi.Shader) (names []string) {
	for _, r := range s.Resources {
		if r.Unused {
			continue
		}
		names = append(names, r.Name)
		for _, f := range r.Fields {
			if !f.Unused {
				names = append(names, r.Name+"."+f.Name)
			}
		}
	}
	for _, input := range s.Inputs {
		for i, lane := range "xyzw" {
			if input.Used>>i&1 != 0 {
				names = append(names, fmt.Sprintf("%s.%c", strings.ToUpper(input.Semantic), lane))
			}
		}
	}
	return names
}

func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(name string) bool { return slices.Contains(others, name) })
}

// Putting a program's statements where they cannot run, or where nothing needs their
// results, must not change what it uses.
func TestDeadCodeChangesNoUsage(t *testing.T) {
	var r hlsl.Reflector
	for seed := range uint64(200) {
		text := program.Write(seed)
		plain := reflectProgram(t, &r, text)
		erratic := strings.Contains(text, "switch") || strings.Contains(text, "[unroll]") && strings.Contains(text, "break;") // DXC may or may not decide these
		if plain.Approximate && !erratic {
			t.Errorf("seed %d: the result is approximate", seed)
		}
		want := usedNames(plain)
		dead := "float sum = position.z; if (QUALITY > 3) { log[0] = extra.Load(0); level++; } float unread = extra.Load(1) + a.x;"
		padded := strings.Replace("Texture2D<float> extra;"+text, "float sum = position.z;", dead, 1)
		got := reflectProgram(t, &r, padded)
		agree(t, want, usedNames(got))
		agree(t, plain.Approximate, got.Approximate)
	}
}

// The front end's outside judge. It may keep what DXC drops in a few programs, and
// must never drop what DXC keeps.
func TestUsageAgreesWithDXC(t *testing.T) {
	if _, err := exec.LookPath("dxc"); err != nil || testing.Short() {
		t.Skip("this needs dxc on the PATH, and is not short")
	}
	var r hlsl.Reflector
	var exact, marked, compiled int
	unoptimized := slices.Contains(argsOfPrograms(), "-Od") // DXC then drops dead code by chance, so a result need only say that it is approximate
	source, container := filepath.Join(t.TempDir(), "a.hlsl"), filepath.Join(t.TempDir(), "a.dxil")
	for seed := *firstProgram; seed < *firstProgram+*numPrograms; seed++ {
		text := program.Write(seed)
		if err := os.WriteFile(source, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if out, err := exec.Command("dxc", append([]string{source, "-Fo", container}, argsOfPrograms()...)...).CombinedOutput(); err != nil {
			t.Logf("seed %d: dxc refuses it: %.200s", seed, out)
			continue
		}
		data, err := os.ReadFile(container)
		if err != nil {
			t.Fatal(err)
		}
		reflected, err := fast.Reflect(data)
		if err != nil {
			t.Fatal(err)
		}
		compiled++
		fromSource := reflectProgram(t, &r, text)
		want, got := usedNames(reflected), usedNames(fromSource)
		lost, kept := without(want, got), without(got, want)
		switch {
		case len(lost) > 0:
			t.Errorf("seed %d: DXC keeps %v, which are called unused", seed, lost)
		case len(kept) > 0 && fromSource.Approximate && unoptimized:
			marked++
			continue
		case len(kept) > 0:
			t.Logf("seed %d: DXC drops %v", seed, kept)
		default:
			exact++
			continue
		}
		if *programDir != "" {
			if err := os.MkdirAll(*programDir, 0o777); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(*programDir, fmt.Sprintf("seed_%d.hlsl", seed)), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Logf("%d of %d programs are exact", exact, compiled)
	if compiled < int(*numPrograms)*9/10 || exact < (compiled-marked)*9/10 {
		t.Errorf("of %d programs, %d compile and %d are exact; want nine in ten each time", *numPrograms, compiled, exact)
	}
}
