package hostgen

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
)

var compactCPP = Options{Language: CPP, Compact: true}

func TestEachThingHasOneHome(t *testing.T) {
	shaders := kitShaders(t)
	generates(t, compactCPP, shaders,
		"enum class LampKind : std::uint32_t { Point = 0, Spot = 1,", "constexpr LampKind FIRST_KIND = LampKind::Sun;",
		"constexpr float OFFSETS[] = {1.0f, -2.0f, 1e+20f, 0.25f}; // float2[2]", "LampKind kind; float range; // In metres.",
		"namespace tone { // tone.hlsl (pixel) // Matches the buffer Params. struct Params { std::uint32_t mode;",
		"// For TAPS=4. struct ParamsTaps4 {", "kBindingsTaps8[] = {lamps_hlsli::kFrame, kParamsTaps8, kResult};", "!Fog",
		`kColor = {"color", dxabi::BindType::SRV, 2, 0, 1, 0, 2, 2};`, "kRootSignature = root_hlsli::kRootSignature;")
	source, _, _ := Generate(shaders, compactCPP)
	for _, once := range []string{"struct Lamp {", "struct Frame {", "MAX_LAMPS", "kLinearClamp =", "kResult =", "kThreads"} {
		if n := bytes.Count(source, []byte(once)); n != 1 {
			t.Errorf("%q is there %d times", once, n)
		}
	}
	slices.Reverse(shaders)
	if backward, _, _ := Generate(shaders, compactCPP); !bytes.Equal(source, backward) {
		t.Error("the output depends on the order of the shaders")
	}
}

func TestVariantsAreNamedByTheAxesThatDecide(t *testing.T) {
	files := map[string]string{"a.hlsl": `cbuffer P { float4x4 m;
#if defined(FOG) || Q > 1
float fog;
#endif
#if A && B
float both;
#endif
};`}
	for _, c := range []struct{ arguments, want []string }{
		{[]string{"-DX=1", "-DX=2"}, []string{"P"}},
		{[]string{"-DX=1", "-DX=2", "-DX=1 -DFOG", "-DX=2 -DFOG"}, []string{"PFog", "PNoFog"}},
		{[]string{"-DQ=0 -DID=1", "-DQ=1 -DID=2", "-DQ=2 -DID=3", "-DQ=10 -DID=4", "-DQ=2 -DID=5"}, []string{"PQ0", "PQ2"}},
		{[]string{"-DA=0 -DB=0", "-DA=1 -DB=0", "-DA=0 -DB=1", "-DA=1 -DB=1"}, []string{"PA0B0", "PA1B1"}},
		{[]string{"-Od", "-Zpr -Od", "-Zpr"}, []string{"PZpr", "PNoZpr"}},
	} {
		var lines, got []string
		for _, arguments := range c.arguments {
			lines = append(lines, "a.hlsl "+arguments)
		}
		p, err := newPlan(fromSource(t, files, lines...), compactCPP)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range p.records {
			got = append(got, r.typ.name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.arguments, got, c.want)
		}
	}
}

func TestSwitchesNameOnlyWhatTheyChange(t *testing.T) {
	source, uses := "cbuffer C : register(b0) { float4 c;\n#if A0\nfloat d;\n#endif\n};\n", "c"
	for i := 1; i < 6; i++ {
		source += fmt.Sprintf("#if A%d\nTexture2D t%[1]d : register(t%[1]d);\n#endif\n", i)
		uses += fmt.Sprintf("\n#if A%d\n+ t%[1]d[uint2(0, 0)]\n#endif\n", i)
	}
	var lines []string
	for bits := range 64 {
		line := "a.hlsl -T ps_6_0"
		for i := range 6 {
			line += fmt.Sprintf(" -DA%d=%d", i, bits>>i&1)
		}
		lines = append(lines, line)
	}
	files := map[string]string{"a.hlsl": source + "float4 main() : SV_Target { return " + uses + "; }"}
	generates(t, compactCPP, fromSource(t, files, lines...), "// For A0=0. struct CA00 {", "// For A0=1. struct CA01 {",
		"kBindingsA00[] = {kCA00, kT1, kT2, kT3, kT4, kT5};", "kBindingsA01[] = {kCA01, kT1, kT2, kT3, kT4, kT5};", "!A1")
}

func TestATableNeverMixesResourcesOfOneRegister(t *testing.T) {
	files := map[string]string{"a.hlsl": `#if MANY
Texture2D all[] : register(t0);
float4 main() : SV_Target { return all[0][uint2(0, 0)]; }
#else
Texture2D first : register(t1); Texture2D second : register(t2);
float4 main() : SV_Target { return first[uint2(0, 0)] + second[uint2(0, 0)]; }
#endif`}
	generates(t, compactCPP, fromSource(t, files, "a.hlsl -T ps_6_0 -DMANY=0", "a.hlsl -T ps_6_0 -DMANY=1"),
		"kBindingsMany0[] = {kFirst, kSecond};", "kBindingsMany1[] = {kAll};")
}

func TestNamespacesKeepTheWordsOfTheirFile(t *testing.T) {
	for file, want := range map[string]string{"blurCS_DEBUG_HDR": "blur_cs_debug_hdr", "SSAO_CS": "ssao_cs", "blur_CS": "blur_cs", "blurCS": "blur_cs"} {
		generates(t, compactCPP, fromSource(t, map[string]string{file + ".hlsl": "cbuffer C { float c; };"}, file+".hlsl"), "namespace "+want+" {")
	}
}

func TestThousandsOfPermutationsMerge(t *testing.T) {
	first := kitShaders(t)[3]
	var shaders []*abi.Shader
	for i := range 2000 {
		s := *first
		s.Args = []string{fmt.Sprint("-DP", i)}
		shaders = append(shaders, &s)
	}
	many, _, err := Generate(shaders, compactCPP)
	if single, _, _ := Generate(one(first), compactCPP); err != nil || !bytes.Equal(many, single) {
		t.Errorf("%v: permutations with one interface do not give the output of one", err)
	}
}

// placesOf lists each struct as NAMESPACE.NAME/FIRST-MEMBER, sorted.
func placesOf(t *testing.T, shaders []*abi.Shader) string {
	t.Helper()
	p, err := newPlan(shaders, compactCPP)
	if err != nil {
		t.Fatal(err)
	}
	var list []string
	for _, r := range p.records {
		name := r.typ.name + "/" + r.members[0].Name
		if r.typ.home != nil {
			name = r.typ.home.name + "." + name
		}
		list = append(list, name)
	}
	slices.Sort(list)
	return strings.Join(list, " ")
}

func TestANameThatShadersDisputeIsNeverTakenOver(t *testing.T) {
	files := map[string]string{
		"x.h": "struct S { float x; float3 v; float2 a[2]; };", "y.h": "struct S { float y; };",
		"m.h":      "struct S { float MEMBER; };",
		"uses.h":   "ConstantBuffer<Own> own; cbuffer Both { Own o; float f; };",
		"body.h":   "cbuffer S { float body; }; float4 main() : SV_Target { return body; }",
		"own.hlsl": "struct Own { float own; };\n#include \"uses.h\"",
	}
	for name, text := range map[string]string{"x": `#include "x.h"`, "y": `#include "y.h"`, "p": "#define MEMBER p\n#include \"m.h\"", "q": "#define MEMBER q\n#include \"m.h\""} {
		files[name+"1.hlsl"], files[name+"2.hlsl"], files[name+"s.hlsl"] = text+"\nConstantBuffer<S> b;", text+"\nConstantBuffer<S> b;", text+"\nStructuredBuffer<S> b;"
	}
	files["b1.hlsl"], files["b2.hlsl"], files["sub/own.hlsl"] = `#include "body.h"`, `#include "body.h"`, "cbuffer C { float c; };"
	for inputs, want := range map[string]string{
		"x1": "S/x", "x1 x2": "S/x", "x1 y1": "x_h.S/x y_h.S/y", "x1 x2 y1": "S/x y_h.S/y",
		"p1 q1": "p1.S/p q1.S/q", "p1 q1 q2": "S/q p1.S/p",
		"x1 xs": "SCBuffer/x SStructured/x", "x1 x2 xs": "S/x SStructured/x", "y1 ys": "S/y",
		"own": "own.Both/o own.Own/own", "own sub/own": "sub_own.C/c top_own.Both/o top_own.Own/own",
		"b1 b2 x1": "S/x body_h.S/body",
	} {
		var lines []string
		for name := range strings.FieldsSeq(inputs) {
			line := name + ".hlsl"
			if name[0] == 'b' {
				line += " -T ps_6_0"
			}
			lines = append(lines, line)
		}
		if got := placesOf(t, fromSource(t, files, lines...)); got != want {
			t.Errorf("%s: got %s, want %s", inputs, got, want)
		}
	}
}

// The names that a tie gives must not go when a shader joins one side.
func TestADisputedNameKeepsItsLongForm(t *testing.T) {
	shaders := disputingShaders(t)
	generates(t, compactCPP, shaders, "namespace x_h { // x.h using ::shaders::Kind; using ::shaders::Side; using ::shaders::LEFT; using ::shaders::RIGHT;",
		"using ::shaders::N;", "using ::shaders::Params;", "using SparkCBuffer = Spark;")
	generates(t, Options{Language: Rust, Compact: true}, shaders, "pub use super::Params;", "pub type SparkCBuffer = Spark;")
	generates(t, Options{Language: Go, Compact: true}, shaders, "type XH_Params = Params", "const XH_Kind_B = Kind_B", "const XH_Left = Left", "var XH_V = V")
	generates(t, Options{Language: CPP, Compact: true, Only: []string{"x_h::Params"}}, shaders, "struct Params {", "using ::shaders::Params;", "!y_h")
}

func TestOneFileForDirect3DAndVulkan(t *testing.T) {
	files := map[string]string{"a.hlsl": "struct S { float4 a; float3 b; }; [[vk::push_constant]] ConstantBuffer<S> c; StructuredBuffer<S> s;\n" +
		"float4 main() : SV_Target { return c.a + s[0].a; }"}
	generates(t, compactCPP, fromSource(t, files, "a.hlsl -T ps_6_0", "a.hlsl -T ps_6_0 -spirv"),
		"sizeof(SNoSpirv) == 28", "sizeof(SSpirv) == 32", "sizeof(SCBuffer) == 28", "!S2")
}

func TestBitfieldsKeepTheirEnum(t *testing.T) {
	shaders := disputingShaders(t)
	generates(t, compactCPP, shaders, "Kind kind() const {", "void set_side(Side value)")
	generates(t, Options{Language: CPP, QualifyConflicts: true}, shaders[:1], "std::uint32_t kind() const {")
}

func TestEntryPointsOfOneFile(t *testing.T) {
	files := map[string]string{"a.hlsl": `Texture2D a; Texture2D b; Texture2D c : register(t5);
float4 Shade() : SV_Target { return b[uint2(0, 0)] + c[uint2(0, 0)]; }
[numthreads(4, 2, 1)] void Clear() {}`}
	generates(t, compactCPP, fromSource(t, files, "a.hlsl -T ps_6_0 -E Shade", "a.hlsl -T cs_6_0 -E Clear"),
		`kShadeB = {"b", dxabi::BindType::SRV, 0};`, "kShadeBindings[] = {kShadeB, kC};", "kClearThreads = {4, 2, 1};", `!"a"`, "!kClearBindings")
}

func TestChoiceOfContent(t *testing.T) {
	shaders, opts := kitShaders(t), compactCPP
	opts.Content = ContentTypes
	generates(t, opts, shaders, "struct Lamp", "MAX_LAMPS", "!Binding", "!kThreads", "!RootSignature")
	opts.Content = ContentBindings
	generates(t, opts, shaders, "kParamsTaps4 =", "kThreads", "!struct Lamp", "!MAX_LAMPS", "!PaddedArray", "!Float3")
	opts.Content, opts.Only = ContentAll, []string{"Frame", "tone::Params"}
	generates(t, opts, shaders, "struct Frame", "struct Lamp", "enum class LampKind", "struct Params {", "!ParamsTaps", "!LampFlags", "!Binding", "!Float3")
}

func TestSplitFilesChangeOnlyWithTheirSource(t *testing.T) {
	generate := func(shaders []*abi.Shader) map[string]string {
		list, _, err := GenerateFiles(shaders, compactCPP)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, f := range list {
			files[f.Name] = string(f.Source)
		}
		return files
	}
	shaders := kitShaders(t)
	before, after := generate(shaders[:6]), generate(shaders)
	if got := strings.Join(slices.Sorted(maps.Keys(after)), " "); got != "blur.h dxabi_all.h dxabi_helpers.h lamps_hlsli.h mesh.h rays.h root_hlsli.h tone.h" {
		t.Errorf("got the files %s", got)
	}
	for name, text := range after {
		if (text != before[name]) != (name == "blur.h") || !strings.Contains(text, SplitMark) {
			t.Errorf("after more permutations of blur.hlsl, %s is\n%s", name, text)
		}
	}
	if _, _, err := GenerateFiles(shaders, inGo); !errors.Is(err, ErrOptions) {
		t.Errorf("splitting the plain form gave %v", err)
	}
}

func TestPipelines(t *testing.T) {
	shaders, opts := kitShaders(t), compactCPP
	opts.Pipelines = kitPipelines(shaders)
	opts.Pipelines[0].RootSignature = &abi.RootSignature{Version: abi.RootVersion11, Parameters: []abi.RootParameter{{Type: abi.ParameterSRV, Register: 2}}}
	generates(t, opts, shaders, "!namespace mesh",
		"struct VertexSlot1 { std::uint32_t normal; // R10G10B10A2_UNORM Byte4 bones; // R8G8B8A8_UINT std::uint8_t _pad0[4]; Half2 texcoord1;",
		"struct VertexSlot2 { Sbyte2 tint;", `{"BONES", 0, 30, 4, 1},`, `{"TEXCOORD", 1, 34, 12, 1},`, `{"TINT", 0, 51, 0, 2, 1},`,
		`kColor = {"color", dxabi::BindType::SRV, 2, 0, 1, 0, 0};`)
	for _, bad := range [][]VertexInput{
		{{Format: "BC1_UNORM"}}, {{Format: "R32_UINT", Offset: abi.Some(1<<32 - 1)}}, {{Format: "R32G32_UINT"}, {Format: "R32_UINT", Offset: abi.Some(4)}},
	} {
		opts.Pipelines[0].Inputs = bad
		_, _, err := Generate(shaders, opts)
		if list, _ := errors.AsType[abi.Diagnostics](err); len(list) != 1 || list[0].Code != CodeBadLayout {
			t.Errorf("%+v: got %v", bad, err)
		}
	}
}

func TestShaderRecords(t *testing.T) {
	rays := kitShaders(t)[2:3]
	generates(t, compactCPP, rays, `kHitName = L"Hit";`, `kSkyName = L"Sky";`, "kPayloadSize = 12;", "kAttributeSize = 8;",
		"Float3 tint; // float3, from material std::uint8_t _pad0[4]; std::uint64_t indices; // a D3D12_GPU_VIRTUAL_ADDRESS std::uint64_t albedoTable;",
		"sizeof(HitRecord) == 64", "sizeof(SkyRecord) == 32", "!ShadeRecord")
	rays[0].Subobjects[0].RootSignature.Parameters[0].Count = 2
	generates(t, compactCPP, rays, "std::array<std::uint32_t, 2> material; // root constants std::uint64_t indices;")
	rays[0].Subobjects[1].ClosestHit = "Sky"
	source, warnings, _ := Generate(rays, compactCPP)
	if len(warnings) != 1 || warnings[0].Code != CodeLeftOut || bytes.Contains(source, []byte("HitRecord")) {
		t.Errorf("a broken state object gave %v and\n%s", warnings, source)
	}
}

func TestRootSignatureBytesAreAValidContainer(t *testing.T) {
	tone := kitShaders(t)[1]
	for _, host := range []*abi.RootSignature{nil, tone.RootSignature} {
		source, _, _ := Generate(one(tone), Options{Language: CPP, Compact: true, RootSignature: host})
		var data []byte
		for number := range strings.FieldsSeq(string(regexp.MustCompile(`kRootSignature\[\] = \{([^}]*)`).FindSubmatch(source)[1])) {
			n, _ := strconv.Atoi(strings.TrimSuffix(number, ","))
			data = append(data, byte(n))
		}
		s, err := new(fast.Reflector).ReflectWith(data, abi.Options{Digest: true})
		if err != nil || s.Digest != abi.DigestSigned || len(s.RootSignature.Parameters) != 3 {
			t.Errorf("got %+v, %v", s, err)
		}
	}
}

func TestWorkGraphEntryRecords(t *testing.T) {
	node := func(name string, entry bool, to ...string) abi.Function {
		record := structOf(name+"Input", 4, at(0, "index", float))
		n := &abi.Node{ID: abi.NodeID{Name: name}, ProgramEntry: entry, Input: abi.NodeRecord{Size: 4, Type: &record}}
		for _, target := range to {
			n.Outputs = append(n.Outputs, abi.NodeOutput{To: abi.NodeID{Name: target}})
		}
		return abi.Function{Name: name, Stage: abi.StageNode, Node: n}
	}
	s := &abi.Shader{File: "graph", Stage: abi.StageLibrary, Functions: []abi.Function{node("Root", false, "Root", "Inner", "Marked"), node("Inner", false), node("Marked", true)}}
	for _, opts := range []Options{{Language: CPP}, compactCPP} {
		generates(t, opts, one(s), "struct RootInput", "struct MarkedInput", "!InnerInput")
	}
}

func TestSDLCounts(t *testing.T) {
	files := map[string]string{"a.hlsl": `Texture2D a : register(t0, space2); Texture2D b : register(t1, space2); Texture2D storage : register(t2, space2);
SamplerState sa : register(s0, space2); SamplerState sb : register(s1, space2);
StructuredBuffer<float> list : register(t3, space2); ByteAddressBuffer raw : register(t4, space2); cbuffer U : register(b0, space3) { float u; };
RWTexture2D<float> image : register(u0, space1); RWByteAddressBuffer output : register(u1, space1);
float4 main() : SV_Target { return u; }`}
	shaders := fromSource(t, files, "a.hlsl -T ps_6_0")
	generates(t, Options{Language: CPP, Compact: true, SDL: true}, shaders, "kCounts = {2, 1, 2, 1, 1, 1};")
	generates(t, Options{Language: Go, SDL: true}, shaders, "ANumSamplers = 2 ANumStorageTextures = 1 ANumStorageBuffers = 2 ANumUniformBuffers = 1")
	generates(t, compactCPP, shaders, "!Counts")
}

func TestVulkanBindings(t *testing.T) {
	push, list := cbuffer("push", 24, at(0, "push", structOf("Push", 24, at(16, "scale", float), at(20, "bias", float)))), structured("list", structOf("Item", 32, at(0, "v", float4), at(16, "w", float)))
	push.Vulkan.Type, list.Vulkan = abi.DescriptorPushConstant, abi.VulkanBinding{Type: abi.DescriptorStorageBuffer, Set: 1, Binding: 3, CounterBinding: abi.Some(4)}
	block := cbuffer("Particles", 16, at(0, "count", float), at(16, "items", arrayOf(structOf("Particle", 12, at(0, "p", vector(abi.ScalarFloat32, 3))), 16, 0)))
	block.Kind, block.Vulkan.Type = abi.KindTBuffer, abi.DescriptorStorageBuffer
	s := shaderOf("a.spv", push, list, block)
	s.Target, s.SpecConstants = abi.TargetVulkan, []abi.SpecConstant{{Name: "taps", ID: 7, Type: abi.ScalarUint32}}
	generates(t, compactCPP, one(s), "kPushConstants = {0x10, 16, 8};", `kList = {"list", dxabi::DescriptorType::StorageBuffer, 1, 3, 1, 32, 4};`,
		"sizeof(Push) == 24", "sizeof(Particle) == 16", "items[] follows at offset 16", "kTapsConstantID = 7;", "kBindings[] = {kList, kParticles};", "!BindType")
	generates(t, inGo, one(s), "APushRangeStageFlags = 0x10 APushRangeOffset = 16 APushRangeSize = 8",
		"AListSet = 1 AListBinding = 3 AListDescriptorType = 7 AListCounterBinding = 4", "!Register", "!Num32")
}

func TestVulkanVertexAttributes(t *testing.T) {
	s := &abi.Shader{File: "a.spv", Target: abi.TargetVulkan, Stage: abi.StageVertex, Inputs: []abi.SignatureElement{
		{Semantic: "uv", Mask: 3, Type: abi.ScalarFloat16, Location: abi.Some(3)}, {Semantic: "gl_DrawID", Mask: 1, Type: abi.ScalarInt32},
		{Semantic: "position", Mask: 7, Type: abi.ScalarFloat32, Location: abi.Some(0)}, {Semantic: "bones", Mask: 15, Type: abi.ScalarUint32, Location: abi.Some(1)},
	}}
	generates(t, compactCPP, one(s), "!DrawID", "!DXGI", "{0, 0, 106, 0}, // position, VK_FORMAT_R32G32B32_SFLOAT {1, 0, 107, 12}, // bones, VK_FORMAT_R32G32B32A32_UINT {3, 0, 83, 28},")
}

func TestCommentsStayComments(t *testing.T) {
	for text, want := range map[string]string{
		"  two\t words \n\n next": "two words|next", `path\ `: "path", "what??/": "what?? /", "é\u202ea\u2028b\xff": "é a b?", "```": "'''",
	} {
		if got := strings.Join(prose(text), "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
