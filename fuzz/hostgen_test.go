package fuzz

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/hostgen"
	"pgregory.net/rapid"
)

// sharedHeaders are what the shaders of an engine may include.
var sharedHeaders = []string{
	"struct Light { float4 color; float4 cone[2]; };\ncbuffer Frame : register(b7) { Light sun; float time; };\nSamplerState linearClamp : register(s7);",
	"enum Mode { FAST, FINE };\nstatic const uint MAX_DECALS = 4;\nstruct Decal { float4x4 place; Mode mode; };\nStructuredBuffer<Decal> decals : register(t7);",
}

// drawShaderFile gives the permutations of one file. Its own names come from so small
// a set that other files are likely to mean something else by them.
func drawShaderFile(t *rapid.T, name string) (shaders []*abi.Shader) {
	pick := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(t, label) }
	fsys, source := fstest.MapFS{}, ""
	for i, text := range sharedHeaders {
		fsys[fmt.Sprint(i, ".hlsli")] = &fstest.MapFile{Data: []byte(text)}
		source += pick("include", "", fmt.Sprintf("#include \"%d.hlsli\"\n", i))
	}
	member := func() string {
		return pick("type", "float", "uint2", "float3x3") + " " + pick("member", "radius", "gain") + pick("array", "", "[2]", "[TAPS]")
	}
	item, entry := pick("struct", "Item", "Tile"), pick("entry", "main", "Run")
	source += fmt.Sprintf("static const uint SIZE = %s;\nstruct %s { %s; };\ncbuffer %s { %s; %[2]s items[2]; };\n",
		pick("constant", "1", "TAPS"), item, member(), pick("buffer", "Params", "Constants"), member())
	source += fmt.Sprintf("RWStructuredBuffer<%s> result%s;\n[numthreads(%s, 1, 1)] void %s() { result[0] = items[0]; }",
		item, pick("register", "", " : register(u1)"), pick("threads", "8", "TAPS"), entry)
	fsys[name] = &fstest.MapFile{Data: []byte(source)}
	for _, taps := range rapid.SliceOfNDistinct(rapid.IntRange(1, 4), 1, 3, rapid.ID).Draw(t, "taps") {
		args := []string{"-T", "cs_6_6", "-E", entry, fmt.Sprint("-DTAPS=", taps)}
		options, _ := hlsl.ParseArgs(args, nil)
		options.Declarations = true
		s, _, err := new(hlsl.Reflector).Reflect(fsys, name, options)
		if err != nil {
			t.Fatalf("%v in\n%s", err, source)
		}
		s.File, s.Args, s.Arguments = name, args, strings.Join(args, " ")
		shaders = append(shaders, s)
	}
	return shaders
}

// generatedDeclarations gives the text of each top-level declaration of the compact
// form in Go, where every name is a top-level one.
func generatedDeclarations(t *rapid.T, shaders []*abi.Shader) map[string]string {
	source, _, err := hostgen.Generate(shaders, hostgen.Options{Language: hostgen.Go, Compact: true})
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	declarations := map[string]string{}
	add := func(name *ast.Ident, node ast.Node) {
		if name.Name != "_" {
			declarations[name.Name] = strings.Join(strings.Fields(string(source[node.Pos()-1:node.End()-1])), " ")
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TypeSpec:
			add(node.Name, node)
		case *ast.ValueSpec:
			add(node.Names[0], node)
		case *ast.FuncDecl:
			return false
		}
		return true
	})
	return declarations
}

// Every name that a set of shaders has keeps its meaning when another shader joins, in any order.
func TestAddingAShaderRenamesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"bloom", "blur", "params", "tone", "frame"}), 2, 4, rapid.ID).Draw(t, "files")
		var others []*abi.Shader
		for _, name := range names[1:] {
			others = append(others, drawShaderFile(t, name+".hlsl")...)
		}
		all := rapid.Permutation(slices.Concat(others, drawShaderFile(t, names[0]+".hlsl"))).Draw(t, "order")
		after := generatedDeclarations(t, all)
		for name, was := range generatedDeclarations(t, others) {
			if after[name] != was {
				t.Fatalf("with %s.hlsl, %s\nbecomes %q", names[0], was, after[name])
			}
		}
	})
}
