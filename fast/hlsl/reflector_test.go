package hlsl_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// reflectText reflects text as a.hlsl, with dxc's arguments.
func reflectText(t testing.TB, text, args string, types ...hlsl.TypeRequest) (*abi.Shader, abi.Diagnostics) {
	t.Helper()
	opts, err := hlsl.ParseArgs(strings.Fields(args), os.ReadFile)
	if err != nil {
		t.Fatal(err)
	}
	opts.Types = types
	shader, diagnostics, _ := new(hlsl.Reflector).Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", opts)
	return shader, diagnostics
}

// mustReflect is like reflectText for text that draws no diagnostic.
func mustReflect(t testing.TB, text, args string, types ...hlsl.TypeRequest) *abi.Shader {
	t.Helper()
	s, diags := reflectText(t, text, args, types...)
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return s
}

func TestReach(t *testing.T) {
	data, err := os.ReadFile("testdata/reach.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range strings.Split(string(data), "\n### ")[1:] {
		heading, text, _ := strings.Cut(block, "\n")
		name, args, ok := strings.Cut(strings.TrimSpace(heading), " ")
		if !ok {
			args = "-T ps_6_6"
		}
		t.Run(name, func(t *testing.T) {
			for _, r := range mustReflect(t, text, args).Resources {
				own := r.Name[strings.LastIndexByte(r.Name, '.')+1:]
				if r.Unused == strings.HasPrefix(own, "on") || r.Counter != strings.HasPrefix(own, "onCounted") {
					t.Errorf("%s: unused %v, counter %v", r.Name, r.Unused, r.Counter)
				}
			}
		})
	}
}

func TestUnsureCodeReachesAllThatItMight(t *testing.T) {
	const head = `Texture2D a, b, c, unused;
		float4 f(float2 v) { return a.Load(0); }
		float4 f(float3 v) { return b.Load(0); }
		struct S { float4 m() { return c.Load(0); } };
		template <int A, int B> float pick() { return 1; }
		float4 main() : SV_Target {`
	for name, body := range map[string]string{
		"unknown types":    "return f(__future()) + __future().m();",
		"unknown syntax":   "future f(1) -> m(); return 0;",
		"unknown template": "return f(__future().pick<1, 2>()) + __future().m();",
		"nothing matches":  "S s; return f(s) + s.m();",
	} {
		s, diags := reflectText(t, head+body+"}", "-T ps_6_6")
		if s == nil {
			t.Fatalf("%s: %v", name, diags)
		}
		for _, r := range s.Resources {
			if r.Unused != (r.Name == "unused") {
				t.Errorf("%s: %s: unused %v", name, r.Name, r.Unused)
			}
		}
	}
}

func TestConstants(t *testing.T) {
	const head = `struct P { float3 n; uint2 k[2]; min16float h; };
		static const P p = { 1.5, 2, 3, 4, 5, 6, 7, 8 };
		static const int3 v = int3(1, 2, 3) * 2 - 1;
		static const float2x2 m = { 1, 2, 3, 4 };
		static const uint table[] = { 9, 8, uint2(7, 6) };
		enum E { A = 3, B, C = A + B };
		template <uint N> struct Fib { static const uint value = Fib<N - 1>::value + Fib<N - 2>::value; };
		template <> struct Fib<0> { static const uint value = 0; };
		template <> struct Fib<1> { static const uint value = 1; };
		`
	for expression, want := range map[string]uint32{
		"7 / 2 + 7 % 4": 6, "-7 / 2 + 5": 2, "1u << 33": 2, "(0u - 1) >> 28": 15, "-16 >> 2 == -4": 1, "-1 < 1u ? 1 : 2": 2,
		"~0xfffffffcu": 3, "010 + 0x10 + 'a'": 121, "(int)2.9f + int(1e1)": 12, "!0 + !5 + true": 2, "(int)(-(1.5 - 7.5) / 2.0 + 5.5 % 2.0)": 4, "(1 << 40) >> 38": 4,
		"v.z + v[1]": 8, "v.zyx.y": 3, "p.k[1].x": 6, "(int)(p.n.x * 2)": 3, "(int)m[1][0]": 3, "table[2]": 7,
		"sizeof(table)": 16, "sizeof(P)": 32, "sizeof(min16float3)": 6, "sizeof(half)": 4, "sizeof v": 12, "sizeof(float[3][2])": 24,
		"C": 7, "E::B": 4, "Fib<20>::value": 6765, "RAY_FLAG_CULL_OPAQUE": 64, "static_cast<uint>(3.5)": 3,
		"min(3, 9) + max(2u, 4u) + abs(-1) + clamp(9, 0, 2)": 10, "(int)(ceil(1.2) + floor(1.8) + sqrt(16.0) + pow(2, 3))": 15,
		"(int)(log2(8) + exp2(1) + saturate(7.0))": 6, "countbits(0xff) + (asuint(1.0f) >> 23)": 135, "any(v > 4) + all(v > 4)": 1,
	} {
		s, diags := reflectText(t, head+"Texture2D t["+expression+"];", "")
		if s == nil || uint32(s.Resources[0].Count) != want {
			t.Errorf("%s: want %d, got %v, %v", expression, want, s, diags)
		}
	}
}

// offsets lists a buffer's members as name@offset.
func offsets(fields []abi.Field) string {
	var list []string
	for _, f := range fields {
		list = append(list, fmt.Sprintf("%s@%d", f.Name, f.Offset))
	}
	return strings.Join(list, " ")
}

func TestMembers(t *testing.T) {
	for text, want := range map[string]string{
		"float4 a : register(c0); float4x4 b : register(c0); float c; float d : register(c1);": "a@0 b@0 c@64 d@16",
		"cbuffer C { float a; namespace N { float b; } groupshared float c; static float d; }": "a@0 N::b@4 c@8",
		"struct Light { float x; }; cbuffer C { Light Light; float after; }":                   "Light@0 after@4",
		"template <class T> struct S; typedef S<int> Early; template <class T> struct S { T a[2]; };" +
			"cbuffer C { Early a; float b; }": "a@0 b@20",
		"template <int N> struct Chain { using Next = Chain<N + 1>; float v[N]; };" +
			"cbuffer C { Chain<1>::Next::Next a; float b; }": "a@0 b@36",
		"template <class D> struct Base { float a; }; struct D : Base<D> { float b; }; cbuffer C { D d; float e; }":               "d@0 e@8",
		"#pragma pack_matrix(row_major)\ntemplate <class T> struct S { T m; float3x2 n; }; cbuffer C { S<float3x2> s; float e; }": "s@0 e@72",
		"namespace A { typedef float2 T; } namespace B = A; using B::T; cbuffer C { T a, b[2], c; }":                              "a@0 b@16 c@40",
	} {
		s, diags := reflectText(t, text, "")
		if s == nil || offsets(s.Resources[0].Fields) != want {
			t.Errorf("%s:\nwant %s, got %v, %v", text, want, s, diags)
		}
	}
}

func TestPositions(t *testing.T) {
	s := mustReflect(t, "Texture2D  maps[2];\nstruct S { float  a ; };\ncbuffer  C { S  s ; }\nfloat4 main(float4  p : P) : SV_Target { return p; }", "-T ps_6_0")
	c := s.Resources[0]
	got := fmt.Sprint(s.Resources[1].Pos, c.Fields[0].Type.Struct.Fields[0].Pos, c.Pos, c.Fields[0].Pos, s.Inputs[0].Pos)
	if want := "a.hlsl:1:12 a.hlsl:2:19 a.hlsl:3:10 a.hlsl:3:17 a.hlsl:4:21"; got != want {
		t.Errorf("want %s, got %s", want, got)
	}
}

func TestHeaderListsEverythingAndPredictsNothing(t *testing.T) {
	s := mustReflect(t, `Texture2D a : register(t0), b : register(t0), c; RaytracingPipelineConfig depth = { 1 };`, "")
	for i, want := range []abi.Binding{abi.BindingExplicit, abi.BindingExplicit, abi.BindingNone} {
		if r := s.Resources[i]; r.Unused || r.Binding != want {
			t.Errorf("%s: unused %v, binding %v", r.Name, r.Unused, r.Binding)
		}
	}
	const withoutCode = abi.MissingUsage | abi.MissingNestedUsage | abi.MissingGroupShared | abi.MissingCalls
	if len(s.Subobjects) != 1 || s.Missing != abi.MissingOps|abi.MissingHeap|abi.MissingSignatures|withoutCode {
		t.Errorf("subobjects %v, missing %v", s.Subobjects, s.Missing)
	}
}

func TestRegisterInsideBuffer(t *testing.T) {
	const text = "float g; cbuffer C { float f; Texture2D t : register(t9); }\nfloat4 main() : SV_Target { return t.Load(0) * f * SCALE; }"
	for scale, want := range map[string]abi.Register{"g": 9, "2": 0} { // lost when $Globals is dropped
		s, _ := reflectText(t, text, "-T ps_6_0 -DSCALE="+scale)
		if got := s.Resources[2].Register; got != want {
			t.Errorf("with %s: want t%d, got t%d", scale, want, got)
		}
	}
}

func TestLibraryFunctions(t *testing.T) {
	const text = `Texture2D a, b;
		float4 imported(float x); float4 unneeded();
		float4 plain() { return a.Load(0); }
		static float4 hidden() { return 0; }
		export float4 shown(uint i) { Texture2D t = ResourceDescriptorHeap[i]; return b.Load(0) + t.Load(0) + imported(1); }
		[shader("compute")] [numthreads(2, 3, 4)] void cs() {}`
	for args, want := range map[string]string{
		"-T lib_6_6":                           "shown[b][imported]resourceHeapIndexing cs[][]",
		"-T lib_6_x":                           "plain[a][] shown[b][imported]resourceHeapIndexing cs[][]",
		"-T lib_6_6 -default-linkage external": "plain[a][] shown[b][imported]resourceHeapIndexing cs[][]",
		"-T lib_6_6 -exports ?plain@@YA?AV?$vector@M$03@@XZ": "plain[a][]",
		"-T lib_6_6 -export-shaders-only":                    "cs[][]",
		"-T lib_6_6 -exports x,y=plain":                      "x[a][] y[a][]",
	} {
		var got []string
		for _, f := range mustReflect(t, text, args).Functions {
			got = append(got, fmt.Sprintf("%s%v%v%v", f.Name, f.Resources, f.Dependencies, f.Features))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: want %s, got %s", args, want, got)
		}
	}
}

func TestAnAttributeImpliesALibraryFunctionsStage(t *testing.T) {
	const text = `struct V { float4 p : SV_Position; };
		struct K { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; };
		float4 plane;
		K k() { return (K)0; }
		[earlydepthstencil] void ps() {}
		[earlydepthstencil] static void hidden() {}
		[numthreads(1, 1, 1)] void cs() {}
		[clipplanes(plane)] V vs() { return (V)0; }
		[maxvertexcount(3)] void gs(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }
		[domain("tri")] V ds(K k, const OutputPatch<V, 3> p) { return p[0]; }
		[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("k")]
		V hs(InputPatch<V, 3> p) { return p[0]; }`
	var got []string
	for _, f := range mustReflect(t, text, "-T lib_6_6").Functions {
		got = append(got, fmt.Sprint(f.Name, " ", f.Stage, " ", f.Resources))
	}
	if want := "ps pixel [], vs vertex [$Globals], gs geometry [], ds domain [], hs hull [], k library []"; strings.Join(got, ", ") != want {
		t.Errorf("want %s, got %q", want, got)
	}
}

func TestAnAbsentRootSignatureMacroLeavesTheAttribute(t *testing.T) {
	s, diagnostics := reflectText(t, `[RootSignature("CBV(b1)")] void main() {}`, "-T ps_6_0 -rootsig-define ABSENT")
	if s == nil || s.RootSignature == nil || s.RootSignature.Parameters[0].Register != 1 {
		t.Errorf("got %+v, %v", s, diagnostics)
	}
}

func describeTypes(s *abi.Shader) (list []string) {
	for _, d := range s.Types {
		var lines []int32
		for _, use := range d.Uses {
			lines = append(lines, use.Line)
		}
		list = append(list, fmt.Sprint(d.Name, " ", d.Rules, " ", d.Type.Size, " ", lines))
		if d.Unused {
			list[len(list)-1] += " unused"
		}
	}
	return list
}

func TestDiscoveredTypes(t *testing.T) {
	const text = `#define VIEW(T, i) ((StructuredBuffer<T>)ResourceDescriptorHeap[i])
struct Local { float a; }; struct Param { float2 a; }; struct Result { float3 a; }; struct Cast { float4 a; };
struct Loaded { float a, b[4]; }; struct Stored { uint a; }; struct Both { float a[2]; }; struct Wrapped { uint2 a; }; struct Never { float a; }; struct Idle { float a; };
typedef RWStructuredBuffer<Local> Locals;
float param(StructuredBuffer<Param> p) { return p[0].a.x; }
ConstantBuffer<Result> result() { return ResourceDescriptorHeap[1]; }
template <typename T> T load(RWByteAddressBuffer raw) { return raw.Load<T>(0); }
template <typename T> struct Heap { T operator[](uint i) { return (T)ResourceDescriptorHeap[i]; } };
static const Heap<StructuredBuffer<Wrapped> > wrapped; static const Heap<StructuredBuffer<Idle> > idle;
float unreached() { return VIEW(Never, 0)[0].a + idle[0][0].a; }
float main() : SV_Target {
	Locals locals = ResourceDescriptorHeap[0]; RWByteAddressBuffer raw = ResourceDescriptorHeap[2];
	Stored s = { 1 }; raw.Store(0, s);
	ConstantBuffer<Both> constants = ResourceDescriptorHeap[3];
	if (false) return VIEW(Never, 0)[0].a;
	return locals[0].a + param(ResourceDescriptorHeap[4]) + result().a.x + VIEW(Cast, 5)[0].a.x
		+ load<Loaded>(raw).a + raw.Load<Both>(0).a[1] + constants.a[1] + wrapped[6][0].a.x;
}`
	s := mustReflect(t, text, "-T ps_6_6")
	want := []string{
		"Both structured 8 [17]", "Both cbuffer 20 [14]", "Cast structured 16 [16]", "Loaded structured 20 [7]", "Local structured 4 [12]",
		"Param structured 8 [5]", "Result cbuffer 12 [6]", "Stored structured 4 [13]", "Wrapped structured 8 [8]",
		"Idle structured 4 [] unused",
	}
	if diff := cmp.Diff(want, describeTypes(s)); diff != "" || s.Features != abi.FeatureResourceHeapIndexing {
		t.Errorf("features %v; types (-want +got):\n%s", s.Features, diff)
	}
}

func TestRequestedTypes(t *testing.T) {
	const text = `namespace Scene { struct Material { float a[2]; }; } typedef Scene::Material Alias;
		template <typename T> struct Pair { T a, b; }; struct MeshInstance { half h; };`
	s := mustReflect(t, text, "-T cs_6_6 -enable-16bit-types", hlsl.TypeRequest{Name: "Scene::Material", Rules: abi.RulesCBuffer},
		hlsl.TypeRequest{Name: "Alias"}, hlsl.TypeRequest{Name: "Pair<Pair<float3>>"}, hlsl.TypeRequest{Name: "MeshInstance"})
	want := []string{"Scene::Material cbuffer 20 []", "Scene::Material structured 8 []", "Pair<Pair<float3>> structured 48 []", "MeshInstance structured 2 []"}
	if got := describeTypes(s); !slices.Equal(got, want) {
		t.Errorf("want %q, got %q", want, got)
	}
	for name, fix := range map[string]string{
		"Material": `did you mean "Scene::Material"?`, "meshinstnace": `did you mean "MeshInstance"?`, "Zebra": "", "Alias x": `did you mean "Alias"?`, "": "",
	} {
		if s, diags := reflectText(t, text, "", hlsl.TypeRequest{Name: name}); s != nil || diags[0].Code != "unknown-type" || diags[0].Fix != fix {
			t.Errorf("%q: got %+v", name, diags)
		}
	}
}

func TestOnlyAnErrorMakesAnError(t *testing.T) {
	files := fstest.MapFS{"a.hlsl": {Data: []byte("struct Light { float3 color; };")}}
	opts := hlsl.Options{Types: []hlsl.TypeRequest{{Name: "Fog", Optional: true}, {Name: "Light", Optional: true}}}
	s, diagnostics, err := new(hlsl.Reflector).Reflect(files, "a.hlsl", opts)
	if err != nil || len(s.Types) != 1 || len(diagnostics) != 1 || diagnostics[0].Code != hlsl.CodeAbsentType {
		t.Errorf("an optional type: got %v and %v", diagnostics, err)
	}
	opts.Types[0].Optional = false
	if s, diagnostics, err := new(hlsl.Reflector).Reflect(files, "a.hlsl", opts); s != nil || err == nil || err.Error() != diagnostics.Error() {
		t.Errorf("a required type: got %v and %v", diagnostics, err)
	}
}

func TestNoFileSystemIsTheDisk(t *testing.T) {
	dir := t.TempDir()
	os.CopyFS(dir, fstest.MapFS{"sky/a.hlsl": {Data: []byte(`#include "..\Common.h"`)}, "common.h": {Data: []byte("Texture2D clouds;")}})
	if s, _, err := new(hlsl.Reflector).Reflect(nil, filepath.Join(dir, "sky", "a.hlsl"), hlsl.Options{}); err != nil || s.Resources[0].Name != "clouds" {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestImpossibleOptions(t *testing.T) {
	for _, opts := range []hlsl.Options{{Language: 21}, {Stage: abi.StagePixel}} {
		if _, _, err := new(hlsl.Reflector).Reflect(fstest.MapFS{"a.hlsl": {}}, "a.hlsl", opts); !errors.Is(err, hlsl.ErrBadArgument) {
			t.Errorf("%+v: got %v", opts, err)
		}
	}
}
