package hostgen

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

// generates checks that the output has each of want, whatever the spacing, and
// none of those that start with "!".
func generates(t *testing.T, opts Options, shaders []*abi.Shader, want ...string) {
	t.Helper()
	source, _, err := Generate(shaders, opts)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(string(source)), " ")
	for _, piece := range want {
		if piece, absent := strings.CutPrefix(piece, "!"); strings.Contains(text, piece) == absent {
			t.Errorf("%q: want it absent: %v, in\n%s", piece, absent, source)
			return
		}
	}
}

func one(s *abi.Shader) []*abi.Shader { return []*abi.Shader{s} }

var inGo = Options{Language: Go}

func TestConstants(t *testing.T) {
	texture := func(name string, space abi.Space, register abi.Register, count abi.Count) abi.Resource {
		return abi.Resource{Name: name, Kind: abi.KindTexture2D, Space: space, Register: register, Count: count}
	}
	s := shaderOf("dir/a.hlsl", cbuffer("push", 16, at(0, "x", float)), texture("albedo", 0, 5, 2), texture("appended", 1, 0, abi.Unbounded),
		texture("uncovered", 0, 8, 1), texture("loose", abi.NoSpace, abi.NoRegister, 1), texture("direct", 0, 9, 1))
	s.Resources[1].Binding = abi.BindingPredicted
	root := &abi.RootSignature{Parameters: []abi.RootParameter{
		{Type: abi.ParameterCBV, Visibility: abi.VisibilityVertex},
		{Type: abi.ParameterConstants, Visibility: abi.VisibilityPixel, Count: 3},
		{Ranges: []abi.DescriptorRange{{Register: 4, Count: 4, Offset: 10}, {Space: 1, Count: abi.Unbounded, Offset: abi.OffsetAppend}}},
		{Type: abi.ParameterSRV, Register: 9},
	}}
	want := []string{
		"APushRootParameter = 1 APushRootConstants = 3 APushSize = 16 APushLayoutHash = 0x" + s.Resources[0].LayoutHash().String(),
		"(predicted: the source does not say) AAlbedoRegister = 5 AAlbedoSpace = 0 AAlbedoCount = 2 AAlbedoRootParameter = 2 AAlbedoTableOffset = 11",
		"AAppendedSpace = 1 AAppendedRootParameter = 2 AAppendedTableOffset = 14", "ADirectRootParameter = 3",
		"AUncoveredRegister = 8", "!AUncoveredRoot", "!ALoose", "!ADirectTable", "!dir/",
	}
	generates(t, inGo, []*abi.Shader{s, {Origin: abi.OriginRootSignature, RootSignature: root}}, want...)
	s.Subobjects = []abi.Subobject{{Kind: abi.SubobjectGlobalRootSignature, RootSignature: root}}
	generates(t, inGo, one(s), want...)
	s.RootSignature, s.Subobjects = root, nil
	generates(t, inGo, one(s), want...)

	host := Options{Language: Go, RootSignature: &abi.RootSignature{Parameters: root.Parameters[1:2]}}
	generates(t, host, one(s), "APushRootParameter = 0", "!AAlbedoRoot")

	compute := &abi.Shader{File: "a", Threads: [3]uint32{8, 4, 2}, Functions: []abi.Function{{Name: "fill", Threads: [3]uint32{64, 1, 1}}}}
	generates(t, inGo, one(compute), "AThreadsX = 8 AThreadsY = 4 AThreadsZ = 2", "AFillThreadsX = 64")
}

func TestNumberOfRootConstants(t *testing.T) {
	array := cbuffer("many", 16, at(0, "x", float))
	array.Count = 2
	s := shaderOf("a", cbuffer("odd", 32, at(0, "x", float4), at(16, "y", half)), array, structured("list", float4),
		cbuffer("full", 256, at(252, "x", float)), cbuffer("over", 272, at(256, "x", float)))
	generates(t, inGo, one(s), "AOddNum32BitValues = 5", "AFullNum32BitValues = 64", "!AOverNum", "!AManyNum", "!AListNum")
	generates(t, Options{Language: Rust}, one(s), "ODD_NUM32_BIT_VALUES: u32 = 5")
}

func TestVertexInputs(t *testing.T) {
	s := &abi.Shader{File: "a", Stage: abi.StageVertex, Inputs: []abi.SignatureElement{
		{Semantic: "POSITION", Mask: 7, Type: abi.ScalarFloat32},
		{Semantic: "SV_VertexID", Mask: 1, Type: abi.ScalarUint32, SystemValue: abi.SystemVertexID},
		{Semantic: "NORMAL", Mask: 7, Type: abi.ScalarFloat16},
		{Semantic: "BONE", Index: 1, Mask: 1, Type: abi.ScalarUint16},
		{Semantic: "CELL", Mask: 3, Type: abi.ScalarMin16Int},
	}}
	generates(t, inGo, one(s), "!SV_VertexID", "AVertexStride = 32", "Bone1 uint16",
		`"POSITION", Index: 0, Format: 6, Offset: 0}, // DXGI_FORMAT_R32G32B32_FLOAT`,
		`"NORMAL", Index: 0, Format: 10, Offset: 12}, // DXGI_FORMAT_R16G16B16A16_FLOAT`,
		`"BONE", Index: 1, Format: 57, Offset: 20}, // DXGI_FORMAT_R16_UINT`,
		`"CELL", Index: 0, Format: 18, Offset: 24}, // DXGI_FORMAT_R32G32_SINT`)
}

func TestSharing(t *testing.T) {
	shader := func(file string, globals abi.Type) *abi.Shader {
		light := structOf("Light", 16, at(0, "color", float4))
		return shaderOf(file, cbuffer("Frame", 16, at(0, "sun", light)), structured("lights", light), cbuffer("$Globals", 16, at(0, "x", globals)))
	}
	shaders := []*abi.Shader{shader("a", float), shader("b", float4)}
	generates(t, inGo, shaders, "type Light struct", "struct Light in any buffer", "!Light2", "!LightCBuffer", "!Frame2", "type AGlobals", "type BGlobals")
	forward, _, _ := Generate(shaders, inGo)
	slices.Reverse(shaders)
	if backward, _, _ := Generate(shaders, inGo); !bytes.Equal(forward, backward) {
		t.Error("the output depends on the order of the shaders")
	}
	shaders[0].File, shaders[0].Stage, shaders[1].Entry = "a", abi.StageCompute, "shade"
	generates(t, inGo, shaders, "AComputeFrameRegister", "AShadeFrameRegister")
	generates(t, inGo, one(corpusShader(t, "layout/struct_inheritance")), "type SpotLight struct { Color [3]float32 // float3, from Light")
	generates(t, inGo, one(corpusShader(t, "layout/bitfields_mixed_widths")), "type Voxel struct", "type VoxelCBuffer struct")
	generates(t, Options{Language: CPP, AssertsOnly: true, Names: map[string]string{"Spark": "Ember", "Spark.heat": "glow"}},
		one(corpusShader(t, "reported/structured_packs_tight")), "offsetof(Ember, glow) == 20", "offsetof(SparkCBuffer, glow) == 32")
	generates(t, inGo, one(corpusShader(t, "layout/struct_empty")), "The member fog holds no data", "!NoFog")
}

func TestPermutationsAreNamedByWhatTellsThemApart(t *testing.T) {
	long := "-D" + strings.Repeat("A", 100)
	for _, c := range []struct{ arguments, want []string }{
		{[]string{"", "-DFOG", "-D SHADOW_TAPS=4 /DFOG", "/D FOG -DAO"}, []string{"LitPlain", "LitFog", "LitFogShadowTaps4", "LitAoFog"}},
		{[]string{"-DPC -DQ=LOW -I /Data/a", "-DQ=LOW -DQ=HIGH -DPC"}, []string{"LitPcQLow", "LitPcQHigh"}},
		{[]string{"-DBIAS=1", "-DBIAS=-1"}, []string{"LitBias1", "LitBiasMinus1"}},
		{[]string{"-E Depth -DCLIP", "-E Shade -DFOG -DCLIP", "-E Shade -DCLIP"}, []string{"LitDepth", "LitShadeClipFog", "LitShadeClip"}},
		{[]string{"-Zpc", "-Zpr"}, []string{"LitX[0-9a-f]{8}", "LitX[0-9a-f]{8}"}},
		{[]string{long + " -DB", long + " -DC"}, []string{"LitBX[0-9a-f]{8}", "LitCX[0-9a-f]{8}"}},
		{[]string{long + " -DB", "-DC"}, []string{"LitA" + strings.Repeat("a", 67) + "X[0-9a-f]{8}", "LitC"}},
	} {
		var shaders []*abi.Shader
		for i, arguments := range c.arguments {
			s := &abi.Shader{File: "lit.hlsl", Arguments: arguments, Stage: abi.StageCompute, Entry: "main", Threads: [3]uint32{uint32(i + 1), 1, 1}}
			fmt.Sscanf(arguments, "-E %s", &s.Entry)
			shaders = append(shaders, s)
		}
		for range 2 {
			source, _, err := Generate(shaders, inGo)
			for i, stem := range c.want {
				if err != nil || !regexp.MustCompile(fmt.Sprintf(`\t%sThreadsX = %d\n`, stem, i+1)).Match(source) {
					t.Errorf("%q is not called %s (%v) in\n%s", c.arguments[i], stem, err, source)
				}
			}
			slices.Reverse(shaders)
		}
	}
	older := &abi.Shader{File: "a", Model: abi.Model{Major: 6}, Threads: [3]uint32{1, 1, 1}}
	newer := &abi.Shader{File: "a", Model: abi.Model{Major: 6, Minor: 6}, Threads: [3]uint32{2, 1, 1}}
	generates(t, inGo, []*abi.Shader{newer, older}, "ASm60ThreadsX = 1", "ASm66ThreadsX = 2")
}

// A host that used a name must not find another shader under it.
func TestAShaderThatJoinsTakesOverNoName(t *testing.T) {
	all := []string{"ps.hlsl", "a/ps.hlsl", `c\b\ps.hlsl`, "d/b/ps.hlsl", "a/ps.hlsl -DFOG", "a/ps.hlsl -DFOG -DAO", "a/ps.hlsl -DAO", "a/ps.hlsl -Zpr", "a/ps.dxil"}
	meanings := make([]map[string]uint32, 1<<len(all)) // for each set, the shader that each stem stands for
	for set := range meanings {
		p := &plan{}
		for i, line := range all {
			if file, arguments, _ := strings.Cut(line, " "); set>>i&1 != 0 {
				p.scopes = append(p.scopes, &scope{Shader: &abi.Shader{File: file, Arguments: arguments, Stage: abi.StageCompute, Threads: [3]uint32{uint32(i)}}})
			}
		}
		p.nameStems()
		meanings[set] = map[string]uint32{}
		for _, s := range p.scopes {
			meanings[set][s.stem] = s.Threads[0]
		}
		for i := range all {
			for stem, was := range meanings[set&^(1<<i)] {
				if is, kept := meanings[set][stem]; kept && is != was {
					t.Fatalf("%s takes over %s", all[i], stem)
				}
			}
		}
	}
}

func TestQualifiedConflicts(t *testing.T) {
	opts := Options{Language: Go, QualifyConflicts: true}
	generates(t, opts, conflictingShaders(), "type ALight struct { Range", "type CLight2 struct { Radius", "type CLight struct { Own",
		"type AFrame struct { Sun ALight", "type CFrame struct { Sun CLight2", "type Fog struct", "fill it with AFrame BFrameRegister",
		"!type Light ", "!type Frame ", "!type B", "!AFog")
	opts.Language, opts.AssertsOnly, opts.Names = CPP, true, map[string]string{"ALight": "Lamp"}
	generates(t, opts, conflictingShaders(), "offsetof(Lamp, range)", "offsetof(CLight2, radius)", "offsetof(Fog, depth)", "!(Light")
}

func TestDataTypes(t *testing.T) {
	material := structOf("Material", 20, at(0, "color", float4), at(16, "gloss", float))
	s := &abi.Shader{File: "a.h", Origin: abi.OriginSource, Types: []abi.DataType{{Name: "Material", Rules: abi.RulesCBuffer, Type: material}}}
	generates(t, inGo, one(s), "type Material struct", "Gloss float32 // float _ [12]byte", "AMaterialSize = 32 AMaterialLayoutHash = 0x"+s.Types[0].LayoutHash().String())
}

func TestMappingsNeedRoomAndAlignment(t *testing.T) {
	rust := Options{Language: Rust, Mappings: preset("glam")}
	normal := abi.Type{Scalar: abi.ScalarFloat32, Rows: 3, Columns: 3, Major: abi.MajorColumn, MatrixStride: 16}
	tight := normal
	tight.MatrixStride, tight.Size = 12, 36
	roomy := structOf("Roomy", 20, at(0, "roomy", float4), at(16, "a", float))
	tailed := structOf("Tailed", 20, at(0, "tailed", float4), at(16, "a", float))
	s := shaderOf("a", cbuffer("C", 176, at(0, "padded", normal), at(48, "full", normal), at(92, "a", float),
		at(96, "b", roomy), at(128, "c", tailed), at(148, "d", float), at(160, "plain", float4)),
		structured("odd", structOf("Odd", 20, at(0, "odd", float4), at(16, "a", float))), structured("tight", tight))
	generates(t, rust, one(s), "padded: glam::Mat3A", "full: PaddedFloat3x3", "PaddedArray<glam::Vec3, 2, 4>", "value: glam::Mat3,",
		"roomy: glam::Vec4", "tailed: [f32; 4]", "odd: [f32; 4]", "plain: glam::Vec4", "!Unaligned")
}

func TestMatrixCommentsShowSubscriptsThatCompile(t *testing.T) {
	columns := abi.Type{Scalar: abi.ScalarFloat32, Rows: 4, Columns: 4, Major: abi.MajorColumn, MatrixStride: 16}
	rows := abi.Type{Scalar: abi.ScalarFloat32, Rows: 2, Columns: 4, Major: abi.MajorRow, MatrixStride: 16}
	s := one(shaderOf("a", cbuffer("C", 224, at(0, "view", columns), at(64, "bones", arrayOf(columns, 64, 2)), at(192, "uv", rows))))
	generates(t, Options{Language: CPP}, s, "float4x4, as [column][row]", "float4x4[2], as [][column][row]", "float2x4, as [row][column]")
	generates(t, Options{Language: CSharp}, s, "float4x4, as [column] vectors", "float4x4[2], as [][column] vectors", "float2x4, as [row] vectors", "!][row]")
	generates(t, Options{Language: CPP, Mappings: preset("directxmath")}, s, "float2x4, as [row] vectors", "![column]")
}

func TestRefusals(t *testing.T) {
	holding := func(file string, t abi.Type) *abi.Shader { return shaderOf(file, cbuffer("C", 64, at(0, "x", t))) }
	light := func(name string) abi.Type { return structOf("Light", 4, at(0, name, float)) }
	doubled := float
	for range 40 {
		doubled = structOf("", 0, at(0, "a", doubled), at(0, "b", doubled))
	}
	var varied []abi.Field
	for i := range uint32(abi.MaxGeneratedTypes) {
		varied = append(varied, at(i<<16, "", arrayOf(half, 2, i+1)))
	}
	for _, c := range []struct {
		shaders []*abi.Shader
		code    abi.Code
		text    string
	}{
		{[]*abi.Shader{holding("a", light("range")), holding("b", light("radius"))}, CodeTypeConflict, `"Light".*for a it is { float range @0; }.*for b it is { float radius @0; }`},
		{[]*abi.Shader{holding("a", light("range")), shaderOf("b", structured("s", light("radius")))}, CodeTypeConflict, `"Light"`},
		{[]*abi.Shader{holding("a", float), holding("b", half)}, CodeTypeConflict, `"C"`},
		{one(corpusShader(t, "containers/struct_nested_stripped")), CodeNoLayouts, "stripped"},
		{one(corpusShader(t, "containers/library_raytracing_stripped")), CodeNoLayouts, "stripped"},
		{one(&abi.Shader{Origin: abi.OriginSource}), CodeNothing, "--type"},
		{one(shaderOf("a", structured("s", abi.Type{Size: 4}))), CodeNoLayouts, "stripped"},
		{nil, CodeNothing, "nothing"},
		{one(holding("a", doubled)), CodeTooLarge, "limit"},
		{one(shaderOf("a", cbuffer("C", 1<<31-64, varied...))), CodeTooLarge, "limit"},
		{one(shaderOf("a", cbuffer("C", 16, make([]abi.Field, abi.MaxGeneratedFields+1)...))), CodeTooLarge, "limit"},
		{one(holding("a", abi.Type{})), CodeBadLayout, "not known"},
		{one(holding("a", arrayOf(float, 16, 1<<30, 1<<30))), CodeBadLayout, "2 GiB"},
		{one(holding("a", arrayOf(float, 16, 5))), CodeBadLayout, "68 bytes"},
		{one(holding("a", arrayOf(float, 2, 5))), CodeBadLayout, "elements that overlap"},
		{one(holding("a", abi.Type{Scalar: abi.ScalarFloat32, Rows: 2, Columns: 2})), CodeBadLayout, "vectors that overlap"},
		{one(shaderOf("a", cbuffer("C", 16, at(0, "a", float4), at(8, "b", float)))), CodeBadLayout, `"b" overlaps "a"`},
		{one(shaderOf("a", cbuffer("C", 16, bitsAt(0, "a", abi.ScalarUint32, 30, 3)))), CodeBadLayout, "bits"},
		{one(&abi.Shader{Stage: abi.StageVertex, Inputs: []abi.SignatureElement{{Mask: 1, Type: abi.ScalarFloat64}}}), CodeBadLayout, "vertex format"},
	} {
		source, _, err := Generate(c.shaders, inGo)
		list, _ := errors.AsType[abi.Diagnostics](err)
		if source != nil || len(list) != 1 || list[0].Code != c.code || !regexp.MustCompile(c.text).MatchString(fmt.Sprint(list[0].Message, list[0].Notes, list[0].Fix)) {
			t.Errorf("got %+v, want one %s with %s", []abi.Diagnostic(list), c.code, c.text)
		}
	}
}

func TestWarnings(t *testing.T) {
	unread := &abi.Shader{Stage: abi.StageCompute, Threads: [3]uint32{1, 1, 1}, Missing: abi.MissingHeap, Features: abi.FeatureResourceHeapIndexing}
	for s, want := range map[*abi.Shader]abi.Code{
		corpusShader(t, "bindless/heap_scene"): CodeUnseenMembers, unread: CodeUnseenMembers, {Stage: abi.StagePixel}: CodeNothing,
	} {
		source, warnings, err := Generate(one(s), inGo)
		if err != nil || len(warnings) != 1 || warnings[0].Code != want || want == CodeUnseenMembers && !bytes.Contains(source, []byte("unseen")) {
			t.Errorf("got %v and %v, want the warning %s in\n%s", err, warnings, want, source)
		}
	}
}

func TestInvalidOptions(t *testing.T) {
	mapping := func(m Mapping) Options { return Options{Language: Go, Mappings: []Mapping{m}} }
	asserts := func(name, host string) Options {
		return Options{Language: CPP, AssertsOnly: true, Names: map[string]string{name: host}}
	}
	for _, opts := range []Options{
		{}, {Language: Go, Namespace: "a.b"}, {Language: Go, Namespace: "func"}, {Language: Rust, Prefix: "a"}, {Language: CSharp, Prefix: "a.b"},
		{Language: CPP, Namespace: "a::"},
		{Language: Rust, AssertsOnly: true}, {Language: Go, Includes: []string{"a"}}, {Language: CPP, Includes: []string{""}},
		{Language: CPP, Names: map[string]string{"a": "b"}}, {Language: CPP, AssertsOnly: true, Mappings: preset("directxmath")},
		{Language: CPP, Content: ContentTypes}, {Language: CPP, Compact: true, Content: "some"}, {Language: CPP, Only: []string{"Frame"}},
		{Language: CPP, Compact: true, Only: []string{"Farm"}}, {Language: CPP, AssertsOnly: true, Only: []string{"Farm"}},
		{Language: CPP, Compact: true, AssertsOnly: true}, {Language: CPP, AssertsOnly: true, Naming: "kebab-case"}, {Language: Go, Bytemuck: true},
		asserts("Frame.nothing", "x"), asserts("Frame", "a\nb"),
		mapping(Mapping{HLSL: "flaot", Host: "T"}), mapping(Mapping{HLSL: "row_major float3", Host: "T"}), mapping(Mapping{HLSL: "float"}),
		mapping(Mapping{HLSL: "float", Host: "T", Align: 3}), mapping(Mapping{HLSL: "float3", Host: "T", Align: 16}),
		mapping(Mapping{HLSL: "float3", Host: "T", Size: 8}), mapping(Mapping{HLSL: "float", Host: "}{"}),
	} {
		if _, _, err := Generate(one(usageShader()), opts); !errors.Is(err, ErrOptions) {
			t.Errorf("%+v: got %v", opts, err)
		}
	}
}

func TestNames(t *testing.T) {
	for hlsl, want := range map[string]string{
		"worldViewProj": "WorldViewProj world_view_proj", "g_MVPMatrix": "GMVPMatrix g_mvp_matrix", "MAX_LIGHTS": "MaxLights max_lights",
		"UV": "UV uv", "numSRVs": "NumSRVs num_srvs", "float3x3": "Float3x3 float3x3", "shadow2D": "Shadow2D shadow2d", "light0Color": "Light0Color light0_color",
		"Sky::Params": "SkyParams sky_params", "$": "Unnamed unnamed", "3d": "N3d n3d",
	} {
		if got := pascal(hlsl) + " " + snake(hlsl); got != want {
			t.Errorf("%s: got %s, want %s", hlsl, got, want)
		}
	}
}

func TestHostileNamesGivePlainText(t *testing.T) {
	for _, opts := range []Options{inGo, {Language: CPP}, {Language: CPP, AssertsOnly: true}, {Language: Rust}, {Language: CSharp}, {Language: CPP, Compact: true}} {
		source, _, err := Generate(hostileShaders(), opts)
		if bad := regexp.MustCompile(`[^\n\t -~]|\\\n|\?\?|\*/ x|panic\("|%!`).Find(source); err != nil || bad != nil {
			t.Errorf("%s: error %v, output with %q", opts.Language, err, bad)
		}
	}
}

// FuzzGenerate feeds in saved JSON, which may describe any layout at all.
func FuzzGenerate(f *testing.F) {
	for _, s := range append(kitShaders(f), awkwardShader(), usageShader(), engineShader(), corpusShader(f, "layout/matrix_64bit")) {
		data, err := s.MarshalJSON()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var s abi.Shader
		if s.UnmarshalJSON(data) != nil {
			return
		}
		for _, opts := range []Options{
			inGo, {Language: CPP}, {Language: CPP, AssertsOnly: true}, {Language: Rust, Mappings: preset("glam")}, {Language: CSharp},
			{Language: Go, Compact: true, SDL: true}, compactCPP, {Language: Rust, Compact: true}, {Language: CSharp, Compact: true},
		} {
			if _, _, err := Generate(one(&s), opts); errors.Is(err, ErrOptions) {
				t.Fatal(err) // the Go that it wrote does not parse
			}
		}
	})
}
