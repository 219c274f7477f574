package hostgen

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// fromSource reads a shader for each line: a name in files, and its arguments.
func fromSource(t testing.TB, files map[string]string, lines ...string) (shaders []*abi.Shader) {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for _, line := range lines {
		words := strings.Fields(line)
		options, err := hlsl.ParseArgs(words[1:], nil)
		if err != nil {
			t.Fatal(err)
		}
		options.Declarations = true
		s, _, err := new(hlsl.Reflector).Reflect(fsys, words[0], options)
		if err != nil {
			t.Fatal(err)
		}
		s.File, s.Args, s.Arguments = words[0], words[1:], strings.Join(words[1:], " ")
		shaders = append(shaders, s)
	}
	return shaders
}

// kitFiles are a small engine with one of everything that the compact form writes.
var kitFiles = map[string]string{
	"lamps.hlsli": `
enum class LampKind : uint { Point, Spot, Sun };
enum LampFlags { LAMP_LIT = 1, LAMP_SHADOWS = 2 };
static const uint MAX_LAMPS = 4;
static const float GAIN = 0.5;
static const LampKind FIRST_KIND = LampKind::Sun;
static const float2 OFFSETS[2] = { float2(1, -2), float2(1e20, 0.25) };
struct Lamp {
  LampKind kind;
  float range; // In metres.
  uint flags;
  LampKind history[2];
};
cbuffer Frame : register(b1) { Lamp lamps[MAX_LAMPS]; float4x4 view; };
SamplerState linearClamp : register(s0);`,
	"root.hlsli": `#define ROOT "CBV(b1), RootConstants(num32BitConstants=1, b0), DescriptorTable(SRV(t0, numDescriptors=4))"`,
	"blur.hlsl": `#include "lamps.hlsli"
cbuffer Params : register(b0) { float weights[TAPS]; };
RWBuffer<float> result : register(u0);
[numthreads(8, 8, 1)] void main() { result[0] = weights[0] * lamps[0].range * FOG; }`,
	"tone.hlsl": `#include "lamps.hlsli"
#include "root.hlsli"
cbuffer Params : register(b0) { uint mode; };
Texture2D color : register(t2);
[RootSignature(ROOT)] float4 main() : SV_Target { return color[uint2(mode, 0)] * lamps[0].range; }`,
	"mesh.hlsl": `float4 main(float3 position : POSITION, float3 normal : NORMAL, uint4 bones : BONES, float2 uv : TEXCOORD1) : SV_Position { return position.x + normal.x + bones.x + uv.x; }`,
	"rays.hlsl": `
struct Payload { float3 color; };
struct Material { float3 tint; };
ConstantBuffer<Material> material : register(b0, space1);
ByteAddressBuffer indices : register(t0, space1);
Texture2D albedo : register(t1, space1);
LocalRootSignature Local = { "RootConstants(num32BitConstants=3, b0, space=1), SRV(t0, space=1), DescriptorTable(SRV(t1, space=1))" };
TriangleHitGroup Hit = { "", "Shade" };
SubobjectToExportsAssociation Link = { "Local", "Hit" };
[shader("closesthit")] void Shade(inout Payload p, BuiltInTriangleIntersectionAttributes a) { p.color = material.tint * indices.Load(0) * albedo[uint2(0, 0)].rgb; }
[shader("miss")] void Sky(inout Payload p) { p.color = 0; }`,
}

func kitShaders(t testing.TB) []*abi.Shader {
	lines := []string{"mesh.hlsl -T vs_6_6", "tone.hlsl -T ps_6_6", "rays.hlsl -T lib_6_6"}
	for _, taps := range []int{4, 8} {
		for fog := 1; fog <= 3; fog++ {
			lines = append(lines, fmt.Sprintf("blur.hlsl -T cs_6_6 -DTAPS=%d -DFOG=%d", taps, fog))
		}
	}
	return fromSource(t, kitFiles, lines...)
}

func kitPipelines(shaders []*abi.Shader) []Pipeline {
	return []Pipeline{{Name: "opaque", Shaders: shaders[:2], Inputs: []VertexInput{
		{Semantic: "POSITION", Format: "R32G32B32_FLOAT"},
		{Semantic: "NORMAL", Format: "r10g10b10a2_unorm", Slot: 1},
		{Semantic: "BONES", Format: "DXGI_FORMAT_R8G8B8A8_UINT", Slot: 1},
		{Semantic: "TEXCOORD", Index: 1, Format: "R16G16_FLOAT", Slot: 1, Offset: abi.Some(12)},
		{Semantic: "TINT", Format: "R8G8_SNORM", Slot: 2, Instanced: true},
	}}}
}

// disputingShaders have a name of each kind that two headers declare, a struct under
// both rule sets, and enums in bitfields. The first header has more shaders.
func disputingShaders(t testing.TB) []*abi.Shader {
	first := "#include \"x.h\"\nConstantBuffer<Params> p; ConstantBuffer<Spark> s;"
	return fromSource(t, map[string]string{
		"x.h": `enum class Kind : uint { A, B }; enum Side { LEFT = -1, RIGHT = 1 }; static const uint N = 1; static const float2 V = 1;
struct Params { Kind kind : 2; Side side : 3; }; struct Spark { float a[2]; };`,
		"y.h":     "enum class Kind { C }; enum Side { UP }; static const uint N = 2; static const float2 V = 2; struct Params { float y; };",
		"x1.hlsl": first, "x2.hlsl": first,
		"xs.hlsl": "#include \"x.h\"\nStructuredBuffer<Spark> s;",
		"y1.hlsl": "#include \"y.h\"\nConstantBuffer<Params> p;",
	}, "x1.hlsl", "x2.hlsl", "xs.hlsl", "y1.hlsl")
}

// kitOutput is what the programs in testdata print of the kit: a lamp's kind and
// flags, two constants, the size of one permutation's buffer, a table of bindings,
// a packed input, the sizes of a vertex and a shader record, and a root signature's "D".
const kitOutput = "1 3 4 0.5 128 Frame:1:0 Params:0:1 color:2:2 24 1 16 64 68"

// hostileDeclarations puts every hostile name everywhere that the compact form has
// one: in a header and in a shader, on types, enumerators, constants and comments.
func hostileDeclarations() []*abi.Shader {
	shaders := hostileShaders()
	for _, file := range []string{"hostile.h", "own.hlsl"} {
		s := &abi.Shader{File: "own.hlsl", Origin: abi.OriginSource, Stage: abi.StagePixel, Arguments: file}
		pos := abi.Position{File: file, Line: 1}
		scoped := abi.Enum{Name: "Scoped", Scoped: true, Scalar: abi.ScalarInt64, Pos: pos}
		loose := abi.Enum{Name: "Loose", Scalar: abi.ScalarUint32, Pos: pos}
		var fields []abi.Field
		for i, name := range hostileNames {
			number, comment := abi.Number(fmt.Sprint(i/2)), name+"\n    "+name+"\n```\n"+name
			scoped.Values = append(scoped.Values, abi.Enumerator{Name: name, Value: "-" + number, Comment: name})
			loose.Values = append(loose.Values, abi.Enumerator{Name: name, Value: number, Comment: comment})
			s.Constants = append(s.Constants, abi.Constant{Name: name, Scalar: abi.ScalarFloat32, Values: []abi.Number{number}, Comment: comment, Pos: pos})
			inner := structOf(name, 4, abi.Field{Name: name, Type: scalar(abi.ScalarUint32), Pos: pos, Source: &abi.FieldSource{Enum: "Loose", Comment: name}})
			inner.Struct.Source = &abi.StructSource{Pos: pos, Comment: comment}
			fields = append(fields, abi.Field{Name: name, Offset: 32 * uint32(i), Type: arrayOf(inner, 16, 2), Pos: pos})
		}
		for i, k := range []struct {
			scalar abi.Scalar
			number abi.Number
		}{
			{abi.ScalarInt64, "-9223372036854775808"}, {abi.ScalarUint64, "18446744073709551615"}, {abi.ScalarInt32, "-2147483648"},
			{abi.ScalarUint32, "4294967295"}, {abi.ScalarFloat32, "3.4028235e+38"}, {abi.ScalarFloat32, "-Inf"}, {abi.ScalarFloat64, "1e-300"},
			{abi.ScalarFloat16, "0.1"}, {abi.ScalarBool, "true"}, {abi.ScalarUint32, "1; panic()"},
		} {
			s.Constants = append(s.Constants, abi.Constant{Name: fmt.Sprint("EDGE", i), Scalar: k.scalar, Values: []abi.Number{k.number}, Pos: pos},
				abi.Constant{Name: fmt.Sprint("EDGES", i), Scalar: k.scalar, Dims: []uint32{2}, Values: []abi.Number{k.number, k.number}, Pos: pos})
		}
		s.Enums, s.Resources = []abi.Enum{scoped, loose}, []abi.Resource{cbuffer("All", 32*uint32(len(fields)), fields...)}
		shaders = append(shaders, s)
	}
	return shaders
}
