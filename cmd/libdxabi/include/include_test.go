package include

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/cmd/internal/bake"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/google/go-cmp/cmp"
)

// The offsets follow from HLSL's packing rules, worked out from the declarations.
const wantOutput = `inherited: 0
material.weights: 16 32 48
weights[2]: 48
byRows: 64 68 72 80 84 88
byColumns: 96 100 112 116 128 132
grid[1]: 176 180 192 196
material: parameter 1 of type 2, offset 0
normals: parameter 2 of type 0, offset 5
normals: no parameter
smooth: no parameter
the baked shader is not at an address that is a multiple of 4
the baked shader is truncated
this is not a baked shader
the container has no baked interface; add one with dxabi bake --embed
`

func TestTheHeaderInCAndCPlusPlus(t *testing.T) {
	shader, err := hlsl.Reflect(os.DirFS("testdata"), "shader.hlsl", "-T", "ps_6_6")
	if err != nil {
		t.Fatal(err)
	}
	data, err := bake.One(shader)
	if err != nil {
		t.Fatal(err)
	}
	for compiler, language := range map[string][]string{"gcc": {"-xc", "-std=c99"}, "g++": {"-xc++", "-std=c++11", "-O2"}} {
		t.Run(compiler, func(t *testing.T) {
			if _, err := exec.LookPath(compiler); testing.Short() || err != nil && os.Getenv("DXABI_REQUIRE_COMPILERS") == "" {
				t.Skip("this needs ", compiler)
			}
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "shader.h"), bake.Array("baked", data), 0o666); err != nil {
				t.Fatal(err)
			}
			program := filepath.Join(dir, "use.exe")
			args := append(language, "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror", "-I.", "-I"+dir, "-o", program, "testdata/use.c")
			if out, err := exec.Command(compiler, args...).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			out, err := exec.Command(program).CombinedOutput()
			if diff := cmp.Diff(wantOutput, strings.ReplaceAll(string(out), "\r", "")); err != nil || diff != "" {
				t.Errorf("%v\n%s", err, diff)
			}
		})
	}
}

// constants gives the values of the header's enumerators.
func constants() map[string]uint64 {
	values := map[string]uint64{}
	text := regexp.MustCompile(`(?s)/\*.*?\*/`).ReplaceAllString(Header, "")
	for _, enum := range regexp.MustCompile(`enum \{([^}]*)\}`).FindAllStringSubmatch(text, -1) {
		var next uint64
		for item := range strings.SplitSeq(enum[1], ",") {
			name, value, explicit := strings.Cut(strings.TrimSpace(item), " = ")
			if explicit {
				next, _ = strconv.ParseUint(value, 0, 64)
			}
			values[strings.ReplaceAll(name, "_", "")] = next
			next++
		}
	}
	return values
}

func TestTheHeaderHasEveryValueOfTheModelsEnums(t *testing.T) {
	inC := constants()
	check := func(prefix, name string, value uint64) {
		name = "DXABI" + prefix + strings.ToUpper(strings.NewReplacer("_", "", "::", "").Replace(strings.TrimSuffix(name, "_t")))
		if got, found := inC[name]; !found || got != value {
			t.Errorf("%s is %d in Go, but %d in C (found: %t)", name, value, got, found)
		}
	}
	for prefix, zero := range map[string]fmt.Stringer{
		"ORIGIN": abi.Origin(0), "TARGET": abi.Target(0), "VULKANLAYOUT": abi.VulkanLayout(0), "STAGE": abi.Stage(0),
		"CLASS": abi.Class(0), "KIND": abi.Kind(0), "COMPONENT": abi.Component(0), "FEEDBACK": abi.Feedback(0),
		"BINDING": abi.Binding(0), "DESCRIPTOR": abi.DescriptorType(0), "SCALAR": abi.Scalar(0), "MAJOR": abi.Major(0),
		"RULES": abi.Rules(0), "PRIMITIVE": abi.Primitive(0), "LAUNCH": abi.Launch(0), "HITGROUP": abi.HitGroupType(0),
		"PARAMETER": abi.ParameterType(0), "CALL": abi.RayCallKind(0),
	} {
		for value := range uint64(64) {
			name := reflect.ValueOf(value).Convert(reflect.TypeOf(zero)).Interface().(fmt.Stringer).String()
			if name != fmt.Sprint(value) {
				check(prefix, name, value)
			}
		}
	}
	for bit := range 32 {
		item := abi.Missing(1) << bit
		if item&(abi.MissingOps|abi.MissingHeap) == 0 && item.String() != fmt.Sprint(bit) {
			check("MISSING", item.String(), uint64(item))
		}
	}
}
