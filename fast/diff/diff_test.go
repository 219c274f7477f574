package diff_test

import (
	"fmt"
	"os"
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
	shader, diagnostics := new(hlsl.Reflector).Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", options)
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
s[].c (in struct S): added as uint : 9 at offset 0, bit 6, in former padding
!s[].a (in struct S): retyped from uint : 3 to uint : 4
!s[].b (in struct S): moved from offset 0, bit 3 to 0, bit 4, because of s[].a`},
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
!export m: payload size changed from 12 to 16
!export m: now uses b, which its root signatures must cover
subobject group: added as a HitGroup
!subobject config: maximum payload size changed from 12 to 16`},
		{"bindless", pixel, `struct M { <<|uint id;>> float a; }; struct <<N|O>> { int b; };
			float main() : SV_Target { ByteAddressBuffer d = ResourceDescriptorHeap[0]; return d.Load<M>(0).a + d.Load< <<N|O>> >(0).b; }`, `
!M.id: added as uint at offset 0
!M.a: moved from offset 0 to 4, because of M.id
!M: stride changed from 4 to 8, because of M.id
O: renamed from N`},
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
		{heap, wider, []string{"!heap StructuredBuffer: stride changed from 32 to 64", members}},
		{unread, heap, []string{members, "?descriptor heap views are unseen: the old shader does not hold them"}},
	} {
		if d := cmp.Diff(c.want, lines(t, c.old, c.new)); d != "" {
			t.Error(d)
		}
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
		shader, _ := r.Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", hlsl.Options{})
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
