package hostgen

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

// roslyn gives the command that runs the C# compiler of the newest .NET SDK, which
// is much quicker than "dotnet build". It readies dir for "dotnet probe.dll".
func roslyn(t *testing.T, dir string) []string {
	out, _ := run(t, dir, "dotnet", "--list-sdks")
	sdks := regexp.MustCompile(`(?m)^((\d+)\S+) \[(.*)\]`).FindAllStringSubmatch(string(out), -1)
	if len(sdks) == 0 {
		t.Skipf("no .NET SDK is installed: %s", out)
	}
	sdk := sdks[len(sdks)-1]
	version, major, folder := sdk[1], sdk[2], sdk[3]
	config := fmt.Sprintf(`{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s.0.0"}}}`, major)
	writeFile(t, filepath.Join(dir, "probe.runtimeconfig.json"), []byte(config))
	command := []string{"dotnet", filepath.Join(folder, version, "Roslyn", "bincore", "csc.dll"), "-nologo", "-unsafe", "-define:NET8_0_OR_GREATER"}
	for _, name := range []string{"Runtime", "Runtime.InteropServices", "Console", "Collections", "Memory", "Numerics.Vectors"} {
		found, _ := filepath.Glob(filepath.Join(folder, "..", "packs", "Microsoft.NETCore.App.Ref", major+".*", "ref", "*", "System."+name+".dll"))
		if len(found) == 0 {
			t.Fatalf("the SDK in %s has no reference assembly System.%s", folder, name)
		}
		command = append(command, "-r:"+found[0])
	}
	return command
}

func generateTo(t *testing.T, path string, shaders []*abi.Shader, opts Options) {
	t.Helper()
	source, _, err := Generate(shaders, opts)
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, path, source)
}

// A write to an array inside a temporary copy of a struct would be lost, so it must not compile.
func TestCSharpLosesNoWrite(t *testing.T) {
	t.Parallel()
	shaders := fromSource(t, map[string]string{"a.hlsl": "cbuffer Frame { float weights[2]; float4x4 view; float4 colors[2]; };"}, "a.hlsl")
	lost := []string{
		"pass.Constants.Weights[1] = 0.5f;", "list[0].Weights[1] += 1;", "list[0].View[3].X = 7;", "pass.Constants.Colors[0] = new Float4();",
		"pass.Fixed.Weights[0] = 1;", "foreach (var f in list) f.View[0] = new Float4();", "Float4x4.At(ref list[0].View, 3).X = 7;",
	}
	for _, c := range toolchains[3:] {
		t.Run(c.name, func(t *testing.T) {
			c.require(t)
			dir := t.TempDir()
			generateTo(t, filepath.Join(dir, "gen.cs"), shaders, Options{Language: CSharp})
			compiler := []string{"mcs", "-unsafe"}
			kept := "Float4x4.At(ref frame.View, 3).X = frame.Weights[1] + list[0].Weights[0];"
			if c.name == "dotnet" {
				compiler, kept = roslyn(t, dir), kept+" frame.Weights[1] = 0.5f; frame.Weights[0] += 1; frame.Colors[1] = new Float4(); frame.View[3].X = 7;"
			}
			program := "using Shaders; class Pass { public Frame Constants { get; set; } public readonly Frame Fixed = new Frame();\n" +
				"static void Fill(Pass pass, System.Collections.Generic.List<Frame> list, ref Frame frame) { " + kept + "\n" + strings.Join(lost, "\n") + "\n} }"
			writeFile(t, filepath.Join(dir, "use.cs"), []byte(program))
			out, _ := run(t, dir, append(compiler, "-target:library", "use.cs", "gen.cs")...)
			for i, statement := range append([]string{kept}, lost...) {
				if refused := regexp.MustCompile(fmt.Sprintf(`use.cs\(%d,\d+\): error`, i+2)).Match(out); refused != (i > 0) {
					t.Errorf("%s: refused is %v:\n%s", statement, refused, out)
				}
			}
		})
	}
}

// The symbol is the one step that a program needs if it was written against indexers that return a reference.
func TestCSharpIndexersWithReferences(t *testing.T) {
	t.Parallel()
	shaders := fromSource(t, map[string]string{"a.hlsl": "cbuffer Frame { float weights[2]; float4x4 view; float3x3 turn; };"}, "a.hlsl")
	for _, c := range toolchains[3:] {
		t.Run(c.name, func(t *testing.T) {
			c.require(t)
			dir := t.TempDir()
			generateTo(t, filepath.Join(dir, "gen.cs"), shaders, Options{Language: CSharp})
			writeFile(t, filepath.Join(dir, "use.cs"), []byte(`class Program { static void Main() {
var f = new Shaders.Frame(); f.Weights[1] = 2; f.View[3].X = 7; f.Turn[2].Z = 5;
ref float first = ref f.Weights[0]; first = first + 3;
System.Console.Write("{0} {1} {2} {3}", f.Weights[0], f.Weights[1], f.View[3].X, f.Turn[2].Z); } }`))
			compiler, runtime := []string{"mcs", "-unsafe"}, "mono"
			if c.name == "dotnet" {
				compiler, runtime = roslyn(t, dir), "dotnet"
			}
			out, err := run(t, dir, append(compiler, "-warnaserror", "-define:DXABI_REF_INDEXERS", "-out:probe.dll", "use.cs", "gen.cs")...)
			if err == nil {
				out, err = run(t, dir, runtime, "probe.dll")
			}
			if err != nil || string(out) != "3 2 7 5" {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}

const standardHeaders = "assert ctype errno fenv float inttypes limits locale math setjmp signal stdarg stddef stdint stdio stdlib string time wchar wctype"

const mingwHeaders = "/usr/share/mingw-w64/include"

// requireFile skips the test without a file that .ci/run installs.
func requireFile(t *testing.T, path string) {
	t.Helper()
	_, err := os.Stat(path)
	if err != nil && os.Getenv("DXABI_REQUIRE_COMPILERS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

func TestMacroListCoversTheHeaders(t *testing.T) {
	toolchain{name: "macros", tools: []string{"g++", "clang++"}}.require(t)
	requireFile(t, mingwHeaders)
	t.Parallel()
	dir := t.TempDir()
	includes := "#include <" + strings.ReplaceAll(standardHeaders, " ", ".h>\n#include <") + ".h>\n"
	writeFile(t, filepath.Join(dir, "all.cpp"), []byte(includes+"#ifdef _WIN32\n#include <windows.h>\n#else\n#include <endian.h>\n#endif\n"))
	for _, compiler := range [][]string{{"g++"}, {"clang++", "--target=x86_64-w64-mingw32", "-isystem", mingwHeaders}} {
		out, err := run(t, dir, append(compiler, "-dM", "-E", "all.cpp")...)
		if err != nil {
			t.Fatalf("%v: %.2000s", err, out)
		}
		var missing []string
		lines := strings.Split(strings.TrimSpace(string(out)), "\n")
		for _, line := range lines {
			words := strings.Fields(line)
			name, _, _ := strings.Cut(words[1], "(")
			if !strings.HasPrefix(name, "__") && words[len(words)-1] != name && !isMacroCall(name) {
				missing = append(missing, name)
			}
		}
		if len(missing) > len(lines)/20 { // Each release of the headers adds a few.
			t.Errorf("macros.txt lacks %d of the %d macros of %s: %s", len(missing), len(lines), compiler[0], missing)
		}
	}
}

func TestNamesThatAreMacros(t *testing.T) {
	toolchains[1].require(t)
	t.Parallel()
	source := "struct DrawText { uint Yield : 3; }; cbuffer Capsule { float rad1; uint UINT8_MAX; uint BIG_ENDIAN; float PLANES[6]; DrawText text; };"
	shaders, dir := fromSource(t, map[string]string{"a.hlsl": source}, "a.hlsl"), t.TempDir()
	generateTo(t, filepath.Join(dir, "plain.h"), shaders, Options{Language: CPP, Namespace: "plain"})
	generateTo(t, filepath.Join(dir, "compact.h"), shaders, Options{Language: CPP, Namespace: "compact", Compact: true})
	writeFile(t, filepath.Join(dir, "use.cpp"), []byte(`#define rad1 0x0420
#define BIG_ENDIAN 4321
#define DrawText DrawTextA
#define Yield()
#include "plain.h"
#include "compact.h"
static_assert(rad1 == 0x0420 && UINT8_MAX == 255, "the macros are still there");
float sum(plain::Capsule p, compact::a::Capsule c, plain::DrawText_) { return p.rad1_ + p.PLANES[1] + p.PLANES_[1] + c.rad1_ + c.PLANES_[1] + c.text.get_Yield(); }
`))
	if out, err := run(t, dir, "g++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", "use.cpp"); err != nil {
		t.Errorf("%.3000s", out)
	}
}

// Clang lays structs out as MSVC does for this target. The headers of testdata/msvc
// stand in for Microsoft's standard library, which cannot be installed here.
func TestAssertionsHoldUnderMicrosoftsLayout(t *testing.T) {
	toolchain{name: "C++ for MSVC", tools: []string{"clang++"}}.require(t)
	t.Parallel()
	dir := t.TempDir()
	shaders := append(append(kitShaders(t), corpusShaders(t, "layout/*.dxil")...), awkwardShader())
	generateTo(t, filepath.Join(dir, "plain.h"), shaders[len(kitShaders(t)):], Options{Language: CPP, Namespace: "plain"})
	generateTo(t, filepath.Join(dir, "compact.h"), shaders, Options{Language: CPP, Compact: true, Pipelines: kitPipelines(shaders)})
	library, _ := filepath.Abs(filepath.Join("testdata", "msvc", "library.h"))
	for name := range strings.FieldsSeq("array cassert cstddef cstdint cstring initializer_list iterator") {
		writeFile(t, filepath.Join(dir, "std", name), fmt.Appendf(nil, "#include %q\n", library))
	}
	writeFile(t, filepath.Join(dir, "use.cpp"), []byte("#include \"plain.h\"\n#include \"compact.h\"\n"))
	out, err := run(t, dir, "clang++", "--target=x86_64-pc-windows-msvc", "-nostdinc++", "-isystem", "std", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "use.cpp")
	if err != nil {
		t.Errorf("%.3000s", out)
	}
}

// This test downloads crates, so it runs only where the compilers are required and
// crates.io can be reached.
func TestWithRealGlamAndBytemuck(t *testing.T) {
	if os.Getenv("DXABI_REQUIRE_COMPILERS") == "" {
		t.Skip("it needs crates.io; DXABI_REQUIRE_COMPILERS=1 runs it")
	}
	toolchain{name: "Rust with crates", tools: []string{"cargo"}}.require(t)
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "cargo"))); err != nil {
		t.Fatal(err)
	}
	shaders := append(corpusShaders(t, "layout/*.dxil"), awkwardShader(), usageShader())
	opts := Options{Language: Rust, Mappings: preset("glam"), Bytemuck: true}
	generateTo(t, filepath.Join(dir, "plain.rs"), shaders, opts)
	opts.Compact = true
	generateTo(t, filepath.Join(dir, "compact.rs"), append(kitShaders(t), awkwardShader(), usageShader()), opts)
	if out, err := run(t, dir, "cargo", "fetch", "--config", "net.retry=0"); err != nil {
		fmt.Println("skipping the real glam and bytemuck, since cargo cannot fetch them")
		t.Skipf("%.1000s", out)
	}
	cache, _ := os.UserCacheDir() // which spares later runs the building of the crates
	if out, err := run(t, dir, "cargo", "check", "--quiet", "--target-dir", filepath.Join(cache, "dxabi-test-crates")); err != nil || len(out) > 0 {
		t.Errorf("%v: %.3000s", err, out)
	}
}
