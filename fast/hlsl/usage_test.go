package hlsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

// marks spells a buffer's members: -name if it is unused, name[] if it is indexed dynamically.
func marks(fields []abi.Field) string {
	var list []string
	for _, f := range fields {
		name := f.Name
		if f.DynamicIndex {
			name += "[]"
		}
		if f.Unused {
			name = "-" + name
		} else if f.Type.Struct != nil {
			name += "{" + marks(f.Type.Struct.Fields) + "}"
		}
		list = append(list, name)
	}
	return strings.Join(list, " ")
}

func TestMembersThatAreRead(t *testing.T) {
	const head = `struct Empty {}; struct Base { float b; }; struct Light : Base { float3 color; float range; float Range() { return range; } };
		struct Scene { Light sun, lights[300]; row_major float4x4 rows; float4x4 columns; };
		cbuffer C { Empty e; Scene scene; int n; } ConstantBuffer<Light> view; ConstantBuffer<Light> views[2];
		Scene GetScene() { return scene; }
		float Third(Scene s, int i) { return s.lights[i].b; }
		float Of(ConstantBuffer<Light> l) { return l.b; }`
	for expression, want := range map[string]string{
		"scene.sun.color.y":                   "-e scene{sun{-Base color -range} -lights -rows -columns} -n",
		"GetScene().lights[2].Range()":        "-e scene{-sun lights{-Base -color range} -rows -columns} -n",
		"Third(scene, n)":                     "dynamic -e scene{-sun lights[]{Base{b} -color -range} -rows -columns} n",
		"Third(scene, 3)":                     "-e scene{-sun lights{Base{b} -color -range} -rows -columns} -n",
		"scene.rows[n] + scene.columns[n]":    "dynamic -e scene{-sun -lights rows[] columns} n",
		"scene.lights[n].b * 0 + n":           "-e -scene n",
		"Of(view)":                            "view{Base{b} -color -range}",
		"views[WaveGetLaneIndex() & 1].range": "views{-Base -color range}",
	} {
		var got []string
		for _, r := range mustReflect(t, head+returning(expression), "-T ps_6_6").Resources {
			if r.DynamicIndex {
				got = append(got, "dynamic")
			}
			if !r.Unused {
				got = append(got, marks(r.Fields))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s:\n got %s\nwant %s", expression, strings.Join(got, " "), want)
		}
	}
}

func TestComponentsReadAndWritten(t *testing.T) {
	for _, c := range []struct{ args, text, want string }{
		{"-T vs_6_0", `struct O { float4 p : SV_Position; float3 n : N; float2 never : X; };
			O main(float4 p : P, float2x3 m : M) { O o; o.p = p.y; o.n.xz = m._m10; return o; }`, "P:y M:y M:y M:y | SV_Position:xyzw N:xz X:"},
		{"-T ps_6_0", `Texture2D t; SamplerState s;
			void main(float2 a : A, float2 b : B, out float4 c[2] : SV_Target) { c[1].xy = t.Sample(s, b).x; }`, "A: B:zw | SV_Target:xy SV_Target:"},
		{"-T gs_6_0", `struct V { float2 a : A; float2 b : B; };
			[maxvertexcount(1)] void main(line V v[2], inout PointStream<V> s) { V o; o.b.y = v[1].a.x; s.Append(o); }`, "A:x B: | A: B:w"},
		{"-T ms_6_5", `struct V { float4 p : SV_Position; float2 uv : UV; }; [outputtopology("line")] [numthreads(1, 1, 1)]
			void main(uint i : SV_GroupIndex, out vertices V v[2], out indices uint2 l[1]) { SetMeshOutputCounts(2, 1); v[i].p = 1; v[1].uv.y = 0; }`,
			"| SV_Position:xyzw UV:y"},
	} {
		s := mustReflect(t, c.text, c.args)
		var got []string
		for side, rows := range [][]abi.SignatureElement{s.Inputs, s.Outputs} {
			if side == 1 {
				got = append(got, "|")
			}
			for _, e := range rows {
				name := e.Semantic + ":"
				for i, lane := range "xyzw" {
					name += strings.Repeat(string(lane), int(e.Used>>i&1))
				}
				got = append(got, name)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.args, strings.Join(got, " "), c.want)
		}
	}
}

func TestRayCalls(t *testing.T) {
	s := mustReflect(t, `RaytracingAccelerationStructure scene; struct Small { float a; }; struct Large { float4 a, b; };
		template <typename T> void trace(bool on) { T p; RayDesc r; if (on) TraceRay(scene, 0, 0, 0, 0, 0, r, p); }
		[shader("raygeneration")] void generate() { Large l; CallShader(0, l); trace<Large>(false); trace<Small>(true); trace<Small>(true); }`, library)
	var got []string
	for _, call := range s.Functions[0].Calls {
		got = append(got, fmt.Sprint(call.Kind, " ", call.Type.Struct.Name, " ", call.Size, " line ", call.Pos.Line))
	}
	if want := "TraceRay Small 4 line 2, CallShader Large 32 line 3"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGroupSharedSize(t *testing.T) {
	const head = "struct S { float3 a; uint b; }; groupshared S list[10]; groupshared float rest[7]; groupshared float4 v; RWBuffer<float> o; [numthreads(1, 1, 1)]"
	for body, want := range map[string]uint32{
		"":       0,
		"v = i;": 0,
		"v = i; GroupMemoryBarrier(); o[0] = v.y;": 4,
		"float unread = rest[i];":                  0,
		"rest[i] = 1; o[0] = rest[0];":             28,
		"InterlockedAdd(list[i].b, 1);":            40,
		"list[i] = (S)i; o[0] = list[0].a.x;":      160,
	} {
		if got := mustReflect(t, head+"void main(uint i : SV_GroupIndex) {"+body+"}", "-T cs_6_0").GroupSharedSize; got != want {
			t.Errorf("%s: got %d bytes, want %d", body, got, want)
		}
	}
}

func TestStaticsOfALibraryAreShared(t *testing.T) {
	const head = "Buffer<float> b; static bool debug = false; export float get() { return debug ? b[0] : 0; } void never() { debug = true; }"
	if !mustReflect(t, head, library).Resources[0].Unused {
		t.Error("a function that nothing calls changes a static")
	}
	if mustReflect(t, head+"export void set() { never(); }", library).Resources[0].Unused {
		t.Error("a write by another export is missed")
	}
}
