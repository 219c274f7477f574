package hostgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	gocmp "github.com/google/go-cmp/cmp"
)

// A toolchain builds and runs a copy of testdata/LANGUAGE, to which the units'
// files and the probes are added.
type toolchain struct {
	name     string
	language Language
	tools    []string
	file     string // of a unit
	use      string // makes a unit visible to the probes
	useSplit string
	main     string // of what is used, the probes and the calls to them
	mappings []Mapping
	commands func(t *testing.T, dir string, files []string) [][]string // the last one prints the results
}

func preset(name string, more ...Mapping) []Mapping {
	mappings, _, _ := Preset(name)
	return append(mappings, more...)
}

var toolchains = []toolchain{
	{
		name: "go", language: Go, tools: []string{"go", "gofmt"}, file: "%s/%[1]s.go", use: "import \"probe/%s\"\n",
		main: "package main\n%s%s\nfunc probes() {\n%s}\n",
		mappings: []Mapping{
			{HLSL: "float3", Host: "probe/linear.Vec3"}, {HLSL: "float4x4", Host: "probe/linear.Mat4"},
			{HLSL: "uint2", Host: "uint64", Align: 8}, {HLSL: "float3x3", Host: "[12]float32", Size: 48},
		},
		commands: func(_ *testing.T, _ string, files []string) [][]string {
			vet := []string{"go", "vet", "-trimpath"} // which lets the build cache serve other runs
			for _, file := range files {
				vet = append(vet, "./"+filepath.Dir(file))
			}
			vet = slices.Compact(vet)
			return [][]string{append([]string{"gofmt", "-l"}, files...), vet, {"go", "run", "-trimpath", "-gcflags=-N -l", "."}}
		},
	},
	{
		name: "cpp", language: CPP, useSplit: "#include \"%s/dxabi_all.h\"\n", tools: []string{"g++"}, file: "%s.h", use: "#include \"%s.h\"\n",
		main:     "%s%s\nvoid probes() {\n%s}\n",
		mappings: preset("directxmath"),
		commands: func(*testing.T, string, []string) [][]string {
			return [][]string{{"g++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I.", "-o", "probe", "main.cpp"}, {"./probe"}}
		},
	},
	{
		name: "rust", language: Rust, useSplit: "include!(\"%s/mod.rs\");\n", tools: []string{"rustc", "rustfmt"}, file: "%s.rs", use: "include!(\"%s.rs\");\n",
		main:     "%s%s\nfn probes() {\n%s}\n",
		mappings: preset("glam"),
		commands: func(_ *testing.T, _ string, files []string) [][]string {
			return [][]string{
				append([]string{"rustfmt", "--check"}, files...),
				{"rustc", "--edition=2021", "--crate-type=rlib", "glam.rs"},
				{"rustc", "--edition=2021", "-Dwarnings", "--extern=glam=libglam.rlib", "-o", "probe", "main.rs"}, {"./probe"},
			}
		},
	},
	{
		name: "mono", language: CSharp, useSplit: "// %s\n", tools: []string{"mcs", "mono"}, file: "%s.cs", use: "// %s\n",
		main:     "%sstatic unsafe partial class Program {\n%s\nstatic void Probes() {\n%s}\n}\n",
		mappings: preset("numerics"),
		commands: func(_ *testing.T, _ string, files []string) [][]string {
			mcs := []string{"mcs", "-unsafe", "-checked", "-warn:4", "-warnaserror", "-r:System.Numerics", "-out:probe.exe", "main.cs", "probes.cs"}
			return [][]string{append(mcs, files...), {"mono", "probe.exe"}}
		},
	},
	{
		name: "dotnet", language: CSharp, tools: []string{"dotnet"}, file: "%s.cs", use: "// %s\n", useSplit: "// %s\n",
		main:     "%sstatic unsafe partial class Program {\n%s\nstatic void Probes() {\n%s}\n}\n",
		mappings: preset("numerics"),
		commands: func(t *testing.T, dir string, files []string) [][]string {
			csc := append(roslyn(t, dir), "-checked", "-warnaserror", "-out:probe.dll", "main.cs", "probes.cs")
			return [][]string{append(csc, files...), {"dotnet", "probe.dll"}}
		},
	},
}

func (c toolchain) require(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the compilers")
	}
	for _, tool := range c.tools {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("DXABI_REQUIRE_COMPILERS") != "" {
			t.Fatalf("%s is required: %v", tool, err)
		} else if err != nil {
			fmt.Printf("skipping the generated %s, since %s is not installed\n", c.name, tool)
			t.Skipf("%s is not installed", tool)
		}
	}
}

func run(t *testing.T, dir string, command ...string) ([]byte, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOFLAGS=", "GOWORK=off", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_TieredPGO=0", "DOTNET_gcServer=0")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState != nil {
		t.Logf("%s: %v of CPU", command[0], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	return out, err
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		t.Fatal(err)
	}
}

// An output is one generated file, or with split one folder.
type output struct {
	name           string
	shaders        []*abi.Shader
	mapped         bool
	compact, split bool
}

// A buffer is the probes of one buffer's struct.
type buffer struct {
	shader *abi.Shader
	binding
	probes []probe
}

// TestCompiledOutput compiles the output in each language, without a warning, and
// compares where the program finds each member with where DXC has it.
func TestCompiledOutput(t *testing.T) {
	t.Parallel()
	outputs := []output{
		{name: "awkward", shaders: one(awkwardShader())},
		{name: "conflicting", shaders: conflictingShaders()},
		{name: "hostile", shaders: hostileShaders()},
		{name: "bare", shaders: one(&abi.Shader{Stage: abi.StageCompute, Threads: [3]uint32{8, 8, 1}})},
		{name: "blank", shaders: one(&abi.Shader{Stage: abi.StagePixel})},
		{name: "usage", shaders: one(usageShader())},
		{name: "kit", shaders: kitShaders(t), compact: true},
		{name: "split", shaders: append(kitShaders(t), awkwardShader()), compact: true, split: true, mapped: true},
		{name: "disputed", shaders: disputingShaders(t), compact: true},
		{name: "hostile2", shaders: hostileDeclarations(), compact: true},
	}
	for _, c := range toolchains {
		t.Run(c.name, func(t *testing.T) {
			c.require(t)
			t.Parallel()
			plain, mapped := c.share(t)
			outputs := append(slices.Clone(outputs), output{name: "corpus", shaders: plain}, output{name: "mapped", shaders: append(mapped, awkwardShader()), mapped: true})
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", string(c.language)))); err != nil {
				t.Fatal(err)
			}
			files, buffers := c.write(t, dir, outputs)
			var out []byte
			commands := c.commands(t, dir, files)
			for i, command := range commands {
				var err error
				out, err = run(t, dir, command...)
				if err != nil || len(out) > 0 && i < len(commands)-1 {
					t.Fatalf("%s: %v\n%.4000s", command[0], err, out)
				}
			}
			lines := strings.Split(strings.TrimSpace(string(out)), "\n")
			if want := []string{usageOutput, kitOutput}; !slices.Equal(lines[:2], want) {
				t.Errorf("using the output as a user would gave\n%q, want\n%q", lines[:2], want)
			}
			checkProbes(t, buffers, lines[2:], (len(plain)+len(mapped))*3/4)
		})
	}
}

// share gives the shaders of the corpus that c compiles without and with mapped types.
// Where a member goes is decided before any language is printed. So C++ takes the whole
// corpus, the other languages the cases of each kind of member, and the second C#
// compiler a part of those.
func (c toolchain) share(t *testing.T) (plain, mapped []*abi.Shader) {
	for i, s := range corpusShaders(t, "layout/*.dxil") {
		if c.name == "dotnet" && i%8 > 1 {
			continue
		}
		if i%2 == 0 {
			plain = append(plain, s)
		} else {
			mapped = append(mapped, s)
		}
	}
	if c.language == CPP {
		plain = slices.DeleteFunc(corpusShaders(t, "*/*.dxil"), func(s *abi.Shader) bool { return len(s.Resources) == 0 })
	}
	return plain, mapped
}

func TestFilesWithPrefixesShareANamespace(t *testing.T) {
	t.Parallel()
	// With the prefix, this struct would have the name of its member.
	inner := &abi.Struct{Name: "Tint", Size: 4, Fields: []abi.Field{{Name: "SkyTint", Type: abi.Type{Scalar: abi.ScalarFloat32, Size: 4}}}}
	shaders := append(hostileShaders(), awkwardShader(), usageShader(),
		&abi.Shader{File: "own.hlsl", Types: []abi.DataType{{Name: "Tint", Rules: abi.RulesStructured, Type: abi.Type{Struct: inner, Size: 4}}}})
	for _, c := range []struct {
		toolchain
		extension, use string
		command        []string
	}{
		{toolchains[0], ".go", "package render\n\nvar _, _, _ = SkyBool32Of(true), WaterFloat16Of(1), SkyInputElement{}\n", []string{"go", "vet", "-trimpath"}},
		{
			toolchains[3], ".cs",
			"namespace render { public class Use { public SkyBool32 B = true; public WaterFloat16 F = 1f; public Use() { Layouts.Verify(); SkyLayouts.Verify(); } } }",
			[]string{"mcs", "-unsafe", "-warn:4", "-warnaserror", "-target:library", "use.cs", "gen.cs", "skygen.cs", "Watergen.cs"},
		},
	} {
		t.Run(string(c.language), func(t *testing.T) {
			c.require(t)
			dir := t.TempDir()
			writeFile(t, filepath.Join(dir, "go.mod"), []byte("module probe\n\ngo 1.26\n"))
			for _, prefix := range []string{"", "sky", "Water"} {
				source, _, err := Generate(shaders, Options{Language: c.language, Namespace: "render", Prefix: prefix, Compact: prefix == "Water"})
				if err != nil {
					t.Fatal(err)
				}
				writeFile(t, filepath.Join(dir, prefix+"gen"+c.extension), source)
			}
			writeFile(t, filepath.Join(dir, "use"+c.extension), []byte(c.use))
			if out, err := run(t, dir, c.command...); err != nil {
				t.Errorf("%v\n%.4000s", err, out)
			}
		})
	}
}

// write generates the outputs and their probes into dir.
func (c toolchain) write(t *testing.T, dir string, outputs []output) (files []string, buffers []buffer) {
	var uses, functions, calls strings.Builder
	s := syntaxes[c.language]
	for _, u := range outputs {
		opts := Options{Language: c.language, Namespace: u.name, QualifyConflicts: u.name == "conflicting", Compact: u.compact, SDL: u.compact}
		if u.mapped {
			opts.Mappings = c.mappings
		}
		if u.name == "kit" {
			opts.Pipelines = kitPipelines(u.shaders)
		}
		p, err := newPlan(u.shaders, opts)
		if err != nil {
			t.Fatal(err)
		}
		if u.mapped && !p.uses(kindMapped) {
			t.Error("no mapping was applied")
		}
		sheets, use := []sheet{{parts: p.parts, helpers: true, index: true}}, c.use
		if u.split {
			sheets, use = p.sheets(), c.useSplit
		}
		for _, sheet := range sheets {
			source, err := p.dialect.print(p, sheet)
			if err != nil {
				t.Fatal(err)
			}
			name := fmt.Sprintf(c.file, u.name)
			if u.split {
				name = u.name + "/" + sheet.name
			}
			writeFile(t, filepath.Join(dir, name), source)
			if !u.split || c.language != Rust { // whose included files rustfmt does not see
				files = append(files, name)
			}
		}
		if len(p.records) > 0 && !u.compact || c.language != Go {
			fmt.Fprintf(&uses, use, u.name)
		}
		if len(p.records) > 0 && c.language == CSharp {
			fmt.Fprintf(&calls, "%s.Layouts.Verify();\n", u.name)
		}
		for _, b := range p.buffers() {
			var body strings.Builder
			for _, probe := range b.probes {
				fmt.Fprintln(&body, probe.statement, s.report)
			}
			name := fmt.Sprint("probe", len(buffers))
			fmt.Fprintf(&functions, s.function, name, u.name, b.data.typ.name, &body)
			fmt.Fprintf(&calls, s.call, name)
			buffers = append(buffers, b)
		}
	}
	writeFile(t, filepath.Join(dir, "probes"+filepath.Ext(c.file)), fmt.Appendf(nil, c.main, &uses, &functions, &calls))
	return files, buffers
}

// buffers lists those of the plain form. The compact form has the same fields.
func (p *plan) buffers() (buffers []buffer) {
	for _, s := range p.scopes {
		for _, b := range s.bindings {
			if b.data != nil && !p.Compact {
				buffers = append(buffers, buffer{s.Shader, b, p.probes(b.data)})
			}
		}
	}
	return buffers
}

// checkProbes reads a line for each probe: its first bit, their number, and the struct's size.
func checkProbes(t *testing.T, buffers []buffer, lines []string, leastAnswered int) {
	found, probed := map[*abi.Shader][]string{}, 0
	for _, b := range buffers {
		name, r := strings.TrimSuffix(b.Name, uniqueSuffix(b.shader)), b.data
		for i, p := range b.probes {
			var first, bits, size int64
			if probed == len(lines) {
				t.Fatalf("the program stopped after %d probes", probed)
			}
			if _, err := fmt.Sscan(lines[probed], &first, &bits, &size); err != nil || first != p.first || bits != p.bits && p.bits != 0 {
				t.Errorf("%s: %s set bits %q, want %d from %d", b.shader.File, p.statement, lines[probed], p.bits, p.first)
			}
			probed++
			if r.role == roleStruct && b.uniform {
				size = roundUp(size, 16) // the T of ConstantBuffer<T> is not padded where it has other uses
			}
			if r.role == roleElement {
				p.leaf = ""
			}
			if !p.last {
				found[b.shader] = append(found[b.shader], fmt.Sprintf("%s.%s at bit %d", name, p.leaf, first))
			}
			if i == 0 && b.Kind != abi.KindTBuffer { // whose size DXC does not give
				found[b.shader] = append(found[b.shader], fmt.Sprintf("%s takes %d", name, size))
			}
		}
	}
	answered := 0
	for s, got := range found {
		if want, ok := recordedLayouts(t, s); ok {
			answered++
			slices.Sort(got)
			if diff := gocmp.Diff(want, got); diff != "" {
				t.Errorf("%s differs from DXC (-want +got):\n%s", s.File, diff)
			}
		}
	}
	t.Logf("%d probes; %d shaders compared with DXC", probed, answered)
	if answered < leastAnswered {
		t.Errorf("only %d shaders were compared with DXC", answered)
	}
}

// recordedLayouts lists the offsets and sizes in DXC's answer for s, if it has one.
func recordedLayouts(t *testing.T, s *abi.Shader) (list []string, ok bool) {
	type field struct {
		Name                            string
		Offset, BitOffset, Size, Stride int64
		Fields                          []field
		Element                         *field
	}
	data, err := os.ReadFile(strings.TrimSuffix(s.File, ".dxil") + ".json")
	if err != nil {
		return nil, false
	}
	var answer struct{ Resources []field }
	if err := json.Unmarshal(data, &answer); err != nil {
		t.Fatal(err)
	}
	var walk func(resource string, f field, offset int64)
	walk = func(resource string, f field, offset int64) {
		if f.Fields == nil {
			list = append(list, fmt.Sprintf("%s.%s at bit %d", resource, f.Name, 8*(offset+f.Offset)+f.BitOffset))
		}
		for _, inner := range f.Fields {
			walk(resource, inner, offset+f.Offset)
		}
	}
	for _, r := range answer.Resources {
		before := len(list)
		if r.Fields != nil {
			walk(r.Name, r, 0)
		} else if r.Element != nil && r.Stride != 0 {
			walk(r.Name, *r.Element, 0)
		}
		if len(list) > before && r.Size+r.Stride > 0 {
			list = append(list, fmt.Sprintf("%s takes %d", r.Name, r.Size+r.Stride))
		}
	}
	slices.Sort(list)
	return list, true
}
