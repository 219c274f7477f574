package diff_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/diff"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/google/go-cmp/cmp"
)

func reflectSource(t *testing.T, text, args string) *abi.Shader {
	t.Helper()
	options, err := hlsl.ParseArgs(strings.Fields(args), nil)
	if err != nil {
		t.Fatal(err)
	}
	shader, diagnostics, _ := new(hlsl.Reflector).Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", options)
	if shader == nil {
		t.Fatalf("%s\n%v", text, diagnostics)
	}
	return shader
}

// lines gives a report with "!" before what breaks a host and "?" before what is unseen.
func lines(t *testing.T, old, new *abi.Shader) (list []string) {
	t.Helper()
	report, err := diff.Shaders(old, new)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Changes {
		list = append(list, map[bool]string{true: "!"}[c.Breaking]+c.String())
	}
	for _, unseen := range report.Unseen {
		list = append(list, "?"+unseen)
	}
	return list
}

// Each source stands for two, which differ where it has <<old|new>>.
func sides(text string) (old, new string) {
	for {
		before, rest, found := strings.Cut(text, "<<")
		if !found {
			return old + text, new + text
		}
		choice, after, _ := strings.Cut(rest, ">>")
		was, is, _ := strings.Cut(choice, "|")
		old, new, text = old+before+was, new+before+is, after
	}
}

func TestChanges(t *testing.T) {
	const pixel, library = "-T ps_6_6", "-T lib_6_6"
	for _, c := range []struct{ what, args, text, want string }{
		{"nothing", "", `cbuffer C { float a; };`, ""},
		{"inserted", "", `cbuffer C { float a; <<|float3 b;>> float c; };`, `
!C.b: added as float3 at offset 4
!C.c: moved from offset 4 to 16, because of C.b
!C: grew from 16 to 32 bytes, because of C.b`},
		{"removed", "", `cbuffer C { <<float4 a;|>> float b; };`, `
!C.a: removed, was float4 at offset 0
!C.b: moved from offset 16 to 0, because of C.a
C: shrank from 32 to 16 bytes, because of C.a`},
		{"the earliest cause", "", `struct L { float3 c; <<|float n;>> float r; }; cbuffer C { L l[2]; float <<time|seconds>>; };`, `
!C.l[].n (in struct L): added as float at offset 12
!C.l[].r (in struct L): moved from offset 12 to 16, because of C.l[].n
!C.l: array stride changed from 16 to 32, because of C.l[].n
!C.time: removed, was float at offset 32
!C.seconds: added as float at offset 52
!C: grew from 48 to 64 bytes, because of C.l[].n`},
		{"a change that shifts nothing is no cause", "", `cbuffer C { <<float|int>> a; <<float b;|>> float4 c; <<|float4 d;>> float e; };`, `
!C.a: retyped from float to int
!C.b: removed, was float at offset 4
!C.d: added as float4 at offset 32
!C.e: moved from offset 32 to 48, because of C.d
!C: grew from 48 to 64 bytes, because of C.d`},
		{"into a ConstantBuffer", "", `struct S { float a, b; }; <<cbuffer C : register(b0) { S s; }|ConstantBuffer<S> s : register(b0)>>;`, `
s: renamed from C`},
		{"wrapped in a ConstantBuffer", "", `struct S { float a; }; struct T { S s; }; <<cbuffer C { S s; }|ConstantBuffer<T> C>>;`, ""},
		{"channels", "", `Buffer<float<<2|4>> > a; Texture2D<float<<4|3>> > b; RWBuffer<uint<<|64_t>> > c;`, `
!a: number of channels changed from 2 to 4
b: number of channels changed from 4 to 3
!c: retyped from RWBuffer<uint> to RWBuffer<uint64_t>`},
		{"a new dependency", library, `float f(); export float g() { return <<0|f()>>; }`, `
!export g: now calls f, which another library must define`},
		{"a vertex shader in a library", library, `[shader("vertex")] float4 v(<<float|int>>4 p : P) : SV_Position { return p; }`, `
?inputs and outputs of a library's vertex and pixel shaders are unseen: compare them once linked`},
		{"a node", "-T lib_6_8", `struct R { float<<|4>> a; }; [Shader("node")] [NodeLaunch("thread")] <<[NodeIsProgramEntry]|>> void n(ThreadNodeInputRecord<R> r) {}`, `
!export n: being a program entry changed from true to false
!export n.input.a (in struct R): retyped from float to float4
!export n.input: record size changed from 4 to 16`},
		{"a patch", "-T hs_6_0", `struct V { float4 p : P; }; struct K { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; }; K k() { return (K)0; }
			[domain("tri")] [partitioning("<<integer|pow2>>")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("k")]
			V main(InputPatch<V, <<3|4>> > p) { return p[0]; }`, `
!shader: number of input control points changed from 3 to 4
shader: partitioning changed from integer to pow2`},
		{"wave size", "-T cs_6_6", `<<|[WaveSize(32)]>> [numthreads(1, 1, 1)] void main() {}`, `
shader: wave size changed from any to 32`},
		{"a member newly read", pixel, `struct S { float a, b; }; cbuffer C { S s; }; float main() : SV_Target { return s.a <<|+ s.b>>; }`, `
C.s.b (in struct S): was unread, and is now read`},
		{"more passed to TraceRay", library, `struct P { float<<|4>> c; }; RaytracingAccelerationStructure scene : register(t0);
			[shader("raygeneration")] void g() { P p = (P)0; TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)0, p); }`, `
!export g: the most bytes passed to TraceRay changed from 4 to 16`},
		{"Vulkan", "-T vs_6_0 -spirv", `[[vk::binding(<<0|3>>, 1)]] Buffer<float> b; [[vk::constant_id(<<1|2>>)]] const int taps = <<4|8>>;
			float4 main([[vk::location(<<0|2>>)]] float4 p : P) : SV_Position { return p * b[taps]; }`, `
!b: moved from set 1, binding 0 to set 1, binding 3
!input P0: location changed from 0 to 2
!specialization constant taps: ID changed from 1 to 2
specialization constant taps: default changed from 4 to 8`},
		{"beyond the root constants", pixel, `cbuffer C : register(b0) { uint a; <<|uint b, c;>> };
			[RootSignature("RootConstants(num32BitConstants=2, b0)")] uint main() : SV_Target { return a; }`, `
C.b: added as uint at offset 4, in former padding
!C.c: added as uint at offset 8`},
		{"beyond root constants for another stage", pixel, `cbuffer C : register(b0) { uint a; <<|uint b;>> };
			[RootSignature("RootConstants(num32BitConstants=1, b0, visibility=SHADER_VISIBILITY_VERTEX), CBV(b0, visibility=SHADER_VISIBILITY_PIXEL)")]
			uint main() : SV_Target { return a; }`, `
C.b: added as uint at offset 4, in former padding`},
		{"beyond local root constants", library, `struct S { uint a; <<|uint b;>> }; ConstantBuffer<S> c : register(b1); RWBuffer<uint> o : register(u0);
			LocalRootSignature l = { "RootConstants(num32BitConstants=1, b1)" }; export void f() { o[0] = c.a; }`, `
!c.b (in struct S): added as uint at offset 4`},
		{"swapped", "", `cbuffer C { <<float a, b|float b, a>>; };`, `
!C.b: moved from offset 4 to 0
!C.a: moved from offset 0 to 4`},
		{"in padding", "", `cbuffer C { float3 a; <<|float b;>> float2 c; <<|float d;>> };`, `
C.b: added as float at offset 12, in former padding
C.d: added as float at offset 24, in former padding`},
		{"in an element's padding", "", `struct S { float a; <<|float b;>> }; cbuffer C { S s[2]; float4 z; };`, `
C.s[].b (in struct S): added as float at offset 4, in former padding`},
		{"in a tail that was taken", "", `struct S { float a; <<|float b;>> }; cbuffer C { S s[2]; float z; };`, `
!C.s[].b (in struct S): added as float at offset 4
!C.z: moved from offset 20 to 24, because of C.s[].b`},
		{"renamed", "", `struct <<S|T>> { float <<a|b>>; }; cbuffer <<C|D>> : register(b0) { <<S|T>> s; };`, `
D: renamed from C
D.s: struct renamed from S to T
D.s.b (in struct T): renamed from a`},
		{"renamed and retyped", "", `cbuffer C { <<float a|int b>>; };`, `
!C.a: removed, was float at offset 0
!C.b: added as int at offset 0`},
		{"retyped", "", `cbuffer C { <<float|int>> a; float b<<[2][3]|[3][2]>>; <<|row_major>> float4x4 m; };`, `
!C.a: retyped from float to int
!C.b: retyped from float[2][3] to float[3][2]
!C.m: matrix order changed from column_major to row_major`},
		{"array stride", "", `struct S { float4 a; <<|float b;>> }; struct T { S s[2]; }; ConstantBuffer<T> c;`, `
!c.s[].b (in struct S): added as float at offset 16
!c.s (in struct T): array stride changed from 16 to 32, because of c.s[].b
!c: grew from 32 to 64 bytes, because of c.s[].b`},
		{"structured", "", `struct S { float a; <<|float b;>> }; StructuredBuffer<S> s;`, `
!s[].b (in struct S): added as float at offset 4
!s: stride changed from 4 to 8, because of s[].b`},
		{"structured padding", "", `struct S { double a; float b; <<|float c;>> }; StructuredBuffer<S> s;`, `
s[].c (in struct S): added as float at offset 12, in former padding`},
		{"bitfields", "", `struct S { uint a : <<3|4>>; uint b : 2; <<|uint c : 9;>> }; StructuredBuffer<S> s;`, `
!s[].a (in struct S): retyped from uint : 3 to uint : 4
!s[].b (in struct S): moved from offset 0, bit 3 to 0, bit 4, because of s[].a
s[].c (in struct S): added as uint : 9 at offset 0, bit 6, in former padding`},
		{"into a base", "", `<<struct S { float a, b; }|struct B { float a; }; struct S : B { float b; }>>; StructuredBuffer<S> s;`, ""},
		{"bindings", "", `Texture2D a : register(<<t0|t1, space2>>); Texture<<2|3>>D b : register(t5); Texture2D c[<<2|>>] : register(t0, space1);
			Sampler<<|Comparison>>State s; Buffer< <<float|uint>> > d : register(t9);`, `
!c: count changed from 2 to unbounded
!s: retyped from SamplerState to SamplerComparisonState
!a: moved from t0 to t1, space2
!b: retyped from Texture2D<float4> to Texture3D<float4>
!d: retyped from Buffer<float> to Buffer<uint>`},
		{"newly used", pixel, `Buffer<float> a, b; float main() : SV_Target { return <<|a[0] +>> b[0]; }`, `
!a: new Buffer<float> at t0, which must be bound
!b: moved from t0 to t1, because of a`},
		{"no longer used", pixel, `Buffer<float> a, b; float main() : SV_Target { return a[0] <<+ b[0]|>>; }`, `
b: Buffer<float> at t1 is no longer used`},
		{"unused on both sides", pixel, `cbuffer C { <<float|int>> a; }; float main() : SV_Target { return 0; }`, ""},
		{"counter", pixel, `RWStructuredBuffer<uint> u; uint main() : SV_Target { return <<u[0]|u.IncrementCounter()>>; }`, `
!u: use of the counter changed from false to true`},
		{"vertex inputs", "-T vs_6_0", `float4 main(<<float3|float4>> p : POSITION, <<float2 uv : TEXCOORD|float3 n : NORMAL, uint id : SV_VertexID>>) : SV_Position { return 0; }`, `
!input NORMAL0: added as float3
input SV_VERTEXID0: added as uint
input TEXCOORD0: removed, was float2
!input POSITION0: retyped from float3 to float4`},
		{"between stages", pixel, `<<float|uint>>4 main(<<|float4 c : COLOR,>> float2 uv : <<TEXCOORD|TexCoord0>>) : SV_Target { return 0; }`, `
input COLOR0: added as float4
input TEXCOORD0: moved from register 0.xy to 1.xy
!output SV_TARGET0: retyped from float4 to uint4`},
		{"threads", "-T cs_6_0", `[numthreads(<<8, 8|64, 1>>, 1)] void main() {}`, `
!shader: thread group size changed from 8x8x1 to 64x1x1`},
		{"root signature", pixel, `[RootSignature("<<CBV(b0)|RootConstants(num32BitConstants=4, b0)>>, DescriptorTable(SRV(t0, numDescriptors=<<2|3>>)<<|, UAV(u0)>>), StaticSampler(s0<<|, maxAnisotropy=2>>)")] void main() {}`, `
!root signature.parameters[0]: parameter changed from a root descriptor at b0 to 4 constants at b0
!root signature.parameters[1].ranges[0]: range changed from t0 (count 2) to t0 (count 3)
!root signature.parameters[1].ranges[1]: added as u0 (count 1)
!root signature.samplers[0]: maxAnisotropy changed from 16 to 2`},
		{"root signature gone", pixel, `<<[RootSignature("CBV(b0)")]|>> void main() {}`, `
!root signature: removed`},
		{"library", library, `struct P { float<<3|4>> c; }; Buffer<float> b : register(t0);
			[shader("miss")] void m(inout P p) { p.c = <<0|b[0]>>; } [shader("miss")] void <<old|young>>(inout P p) { p.c = b[0]; }
			RaytracingShaderConfig config = { <<12|16>>, 8 }; <<|TriangleHitGroup group = { "", "" };>>`, `
export young: added
!export old: removed
export m.payload.c (in struct P): retyped from float3 to float4
!export m: payload size changed from 12 to 16
!export m: now uses b, which its root signatures must cover
subobject group: added as a HitGroup
!subobject config: maximum payload size changed from 12 to 16`},
		{"reordered vertex inputs", "-T vs_6_0", `void main(<<float a : A, float b : B|float b : B, float a : A>>) {}`, `
input B0: moved from register 1.x to 0.x
input A0: moved from register 0.x to 1.x`},
		{"another render target", pixel, `float main() : SV_Target<<0|1>> { return 0; }`, `
output SV_TARGET1: added as float
!output SV_TARGET0: removed, was float`},
		{"bindless", pixel, `struct M { <<|uint id;>> float a; }; struct <<N|O>> { int b; };
			float main() : SV_Target { ByteAddressBuffer d = ResourceDescriptorHeap[0]; return d.Load<M>(0).a + d.Load< <<N|O>> >(0).b; }`, `
!M.id: added as uint at offset 0
!M.a: moved from offset 0 to 4, because of M.id
!M: stride changed from 4 to 8, because of M.id
O: renamed from N
?the kinds of descriptor heap views are not listed from source; containers would show them`},
	} {
		t.Run(c.what, func(t *testing.T) {
			if c.args == "" {
				c.want += "\n?entry points are unseen: source was read without a profile (-T)"
			}
			old, new := sides(c.text)
			got := strings.Join(lines(t, reflectSource(t, old, c.args), reflectSource(t, new, c.args)), "\n")
			if d := cmp.Diff(strings.TrimSpace(c.want), got); d != "" {
				t.Error(d)
			}
		})
	}
}

func reflectContainer(t *testing.T, name string, options abi.Options) *abi.Shader {
	t.Helper()
	data, err := os.ReadFile("../../corpus/" + name + ".dxil")
	if err != nil {
		t.Fatal(err)
	}
	shader, err := new(fast.Reflector).ReflectWith(data, options)
	if err != nil {
		t.Fatal(err)
	}
	return shader
}

func TestWhatIsUnseenIsSaid(t *testing.T) {
	full, stripped := reflectContainer(t, "layout/struct_nested", abi.Options{}), reflectContainer(t, "containers/struct_nested_stripped", abi.Options{})
	const members = "?members of data in descriptor heaps and byte-address buffers are unseen: neither shader holds them; source would show them"
	const typed = "?element types of textures and typed buffers in descriptor heaps are unseen: a heap view does not hold them"
	unread, heap := reflectContainer(t, "bindless/heap_scene", abi.Options{}), reflectContainer(t, "bindless/heap_scene", abi.Options{Heap: true})
	wider := heap.Clone()
	for i := range wider.Heap {
		wider.Heap[i].Stride *= 2
	}
	for _, c := range []struct {
		old, new *abi.Shader
		want     []string
	}{
		{full, stripped, []string{
			"?resource names are unseen: the new shader does not hold them, so resources are matched by register",
			"?buffer members and element types are unseen: the new shader does not hold them; source or unstripped reflection would show them",
		}},
		{heap, wider, []string{"!heap StructuredBuffer: stride changed from 32 to 64", members, typed}},
		{unread, heap, []string{members, "?descriptor heap views are unseen: the old shader does not hold them"}},
	} {
		if d := cmp.Diff(c.want, lines(t, c.old, c.new)); d != "" {
			t.Error(d)
		}
	}
}

// Each case edits two copies of one shader into what some producer would give.
func TestWhatAPartialShaderHoldsIsCompared(t *testing.T) {
	const text = `struct S { uint a : 3; }; cbuffer C { S s; float4 z; }; SamplerState q; Texture2D maps[3];
		float4 main() : SV_Target { return maps[s.a].Sample(q, z.xy); }`
	const c, q, maps = 0, 1, 2
	strip := func(s *abi.Shader) {
		s.Missing |= abi.MissingNames | abi.MissingLayouts
		for i := range s.Resources {
			s.Resources[i].Name, s.Resources[i].Fields = "", nil
		}
	}
	byElement := func(s *abi.Shader, indexes ...int) {
		array := s.Resources[maps]
		s.Origin, s.Model, s.Resources = abi.OriginDXBC, abi.Model{Major: 5}, s.Resources[:maps]
		for _, i := range indexes {
			element := array
			element.Name, element.Register, element.Count = fmt.Sprintf("maps[%d]", i), abi.Register(i), 1
			s.Resources = append(s.Resources, element)
		}
	}
	for _, test := range []struct {
		what string
		edit func(old, new *abi.Shader)
		want string // the breaking changes
	}{
		{"a bitfield's sign", func(_, new *abi.Shader) {
			new.Resources[c].Fields[0].Type.Struct.Fields[0].Type.Scalar = abi.ScalarInt32
		},
			"!C.s.a (in struct S): retyped from uint : 3 to int : 3"},
		{"bitfields lost from the debug module", func(_, new *abi.Shader) {
			f := &new.Resources[c].Fields[0].Type.Struct.Fields[0]
			new.Missing, f.Name, f.BitWidth = new.Missing|abi.MissingLayouts, "", 0
		}, ""},
		{"a type asked for on one side", func(old, _ *abi.Shader) { old.Types = []abi.DataType{{Name: "M"}} },
			"!M: was asked for by name (--type), but the new shader lacks it or was read without that"},
		{"a stripped sampler", func(old, new *abi.Shader) { strip(old); strip(new); new.Resources[q].Comparison = true },
			"!s0: retyped from SamplerState to SamplerComparisonState"},
		{"a sampler without code", func(old, new *abi.Shader) { strip(new); new.Model, old.Resources[q].Comparison = abi.Model{}, true }, ""},
		{"another buffer lacks its layout", func(_, new *abi.Shader) {
			new.Missing |= abi.MissingLayouts
			new.Resources[c].Fields[0].Type.Struct.Fields, new.Resources[c].Fields[1].Type.Scalar = nil, abi.ScalarInt32
		}, "!C.z: retyped from float4 to int4"},
		{"FXC's code reads less than the buffer", func(old, _ *abi.Shader) { strip(old); old.Origin, old.Resources[c].Size = abi.OriginDXBC, 16 }, ""},
		{"FXC's code reads more", func(_, new *abi.Shader) { strip(new); new.Origin, new.Resources[c].Size = abi.OriginDXBC, 48 },
			"!b0: grew from 32 to 48 bytes"},
		{"FXC's elements", func(old, _ *abi.Shader) { byElement(old, 0, 1, 2) }, ""},
		{"FXC's elements, the last unused", func(old, _ *abi.Shader) { byElement(old, 1) }, "!maps: count changed from 2 to 3"},
		{"FXC's elements on both sides", func(old, new *abi.Shader) { byElement(old, 0, 2); byElement(new, 0, 1, 2) },
			"!maps[1]: new Texture2D<float4> at t1, which must be bound"},
		{"source without a profile", func(_, new *abi.Shader) { *new = *reflectSource(t, text, "") }, ""},
	} {
		old := reflectSource(t, text, "-T ps_6_0").Clone()
		old.Origin = abi.OriginDXIL
		new := old.Clone()
		test.edit(old, new)
		got := slices.DeleteFunc(lines(t, old, new), func(line string) bool { return line[0] != '!' })
		if strings.Join(got, "\n") != test.want {
			t.Errorf("%s: got %q, want %q", test.what, got, test.want)
		}
	}
}

func TestSourceIsHeldToAContainersHeapViews(t *testing.T) {
	source := reflectSource(t, `struct M { float4 z, a; };
		float4 main() : SV_Target { StructuredBuffer<M> t = ResourceDescriptorHeap[0]; return t[1].a; }`, "-T ps_6_6")
	view := func(stride uint32) abi.HeapView { return abi.HeapView{Kind: abi.KindStructuredBuffer, Stride: stride} }
	for _, c := range []struct {
		views             []abi.HeapView
		forward, backward string
	}{
		{[]abi.HeapView{view(16)}, "!M: stride changed from 16 to 32", "!M: stride changed from 32 to 16"},
		{[]abi.HeapView{view(16), view(32)}, "?", "?"},
		{[]abi.HeapView{{Kind: abi.KindRawBuffer}, view(16)}, "?", "?"},
	} {
		compiled := source.Clone()
		compiled.Origin, compiled.Missing, compiled.Types, compiled.Heap = abi.OriginDXIL, abi.MissingTypes, nil, c.views
		forward, backward := lines(t, compiled, source)[0], lines(t, source, compiled)[0]
		if !strings.HasPrefix(forward, c.forward) || !strings.HasPrefix(backward, c.backward) {
			t.Errorf("%v: got %q and %q", c.views, forward, backward)
		}
	}
}

func TestALongCauseIsNotRepeated(t *testing.T) {
	name := strings.Repeat("x", 1000)
	old, new := sides("cbuffer C { <<|float " + name + ";>> float a; };")
	if got := lines(t, reflectSource(t, old, ""), reflectSource(t, new, ""))[1]; got != "!C.a: moved from offset 0 to 4" {
		t.Errorf("got %.80s", got)
	}
}

func TestADoublingTypeIsRefused(t *testing.T) {
	typ := abi.Type{Struct: &abi.Struct{}}
	for range 60 {
		typ = abi.Type{Struct: &abi.Struct{Fields: []abi.Field{{Name: "a", Type: typ}, {Name: "b", Type: typ}}}}
	}
	huge := &abi.Shader{Types: []abi.DataType{{Name: "T", Type: typ}}}
	if _, err := diff.Shaders(&abi.Shader{}, huge); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func ExampleShaders() {
	reflect := func(text string) *abi.Shader {
		var r hlsl.Reflector
		shader, _, _ := r.Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", hlsl.Options{})
		return shader
	}
	old := reflect("cbuffer Frame { float2 size; float time; };")
	new := reflect("cbuffer Frame { float3 size; float time; };")

	report, err := diff.Shaders(old, new)
	if err != nil {
		panic(err)
	}
	for _, change := range report.Changes {
		fmt.Println(change)
	}
	fmt.Println("safe to swap in:", !report.Breaking())
	// Output:
	// Frame.size: retyped from float2 to float3
	// Frame.time: moved from offset 8 to 12, because of Frame.size
	// safe to swap in: false
}

// A type that only a wrapper declares is no part of the interface, as with a resource.
func TestUnusedTypes(t *testing.T) {
	shader := func(members, value string) *abi.Shader {
		return reflectSource(t, `template<typename T> struct Bindless { uint index; T Get() { T t = ResourceDescriptorHeap[index]; return t; } };
			struct M { `+members+` };
			static const Bindless<StructuredBuffer<M> > meshes = { 0 };
			float main() : SV_Target { return `+value+`; }`, "-T ps_6_6 -HV 2021")
	}
	idle, reading := shader("float a;", "1"), shader("float a;", "meshes.Get()[0].a")
	if len(idle.Types) != 1 || !idle.Types[0].Unused {
		t.Fatalf("the types are %+v", idle.Types)
	}
	for _, c := range []struct {
		old, new *abi.Shader
		want     []string
	}{
		{idle, shader("uint id; float a;", "1"), nil},
		{idle, reflectSource(t, "float main() : SV_Target { return 1; }", "-T ps_6_6"), nil},
		{idle, reading, []string{"!M: new GPU data of 4 bytes by structured rules, which the host must supply"}},
		{reading, idle, []string{"M: no longer used"}},
	} {
		got := slices.DeleteFunc(lines(t, c.old, c.new), func(line string) bool { return line[0] == '?' })
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
