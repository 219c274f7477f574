package hlsl_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

const sharedHeader = `// How a light falls off.
enum Falloff { Linear = 1, /* the usual */ Square, // and the last
	All = 0xffffffff };
namespace gfx {
enum class Sign : int { Minus = -1 };
static const uint Count = 2 * 4; // of lights
static const float Weights[] = { 0.1, 1e20, -3 };
struct Limits { static const double2 Range = { 0.1, 1 }; static const bool On = Count > 1; };
}
static const Falloff Usual = Square;
static const uint64_t Big = 0xffffffffffffffffull;
static float variable = 1;
float uniformValue;
static const float fromUniform = uniformValue;
template <int N> struct Hidden { static const int Value = N; enum E { A }; };
static const int shown = Hidden<3>::Value;

/*
 * One light.
 */
struct Light {
	// Where it is,
	// in metres.
	float3 position; ///< world space
	// float old;
	Falloff falloff[2];
	float a; float b; /* only b */
	float plain;
};
StructuredBuffer<Light> lights;
cbuffer Frame {
	gfx::Sign sign; // of the determinant
}
float4 main() : SV_Target { static const int local = 1; enum L { X }; return local; }`

func reflectShared(t *testing.T) *abi.Shader {
	t.Helper()
	var r hlsl.Reflector
	opts := hlsl.Options{Stage: abi.StagePixel, Model: abi.Model{Major: 6}, Declarations: true}
	s, diags, _ := r.Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(sharedHeader)}}, "a.hlsl", opts)
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	return s
}

func TestEnumsAndConstants(t *testing.T) {
	s := reflectShared(t)
	var got []string
	for _, e := range s.Enums {
		got = append(got, fmt.Sprintf("%d %s in %q %v %v %q %q", e.Pos.Line, e.Name, e.Scope, e.Scoped, e.Scalar, e.Comment, e.Values))
	}
	for _, c := range s.Constants {
		got = append(got, fmt.Sprintf("%d %s %v%d%v %s %s %q", c.Pos.Line, c.Name, c.Scalar, c.Columns, c.Dims, c.Enum, c.Values, c.Comment))
	}
	want := []string{
		`2 Falloff in "" false uint "How a light falls off." [{"Linear" "1" "the usual"} {"Square" "2" "and the last"} {"All" "4294967295" ""}]`,
		`5 gfx::Sign in "gfx" true int "" [{"Minus" "-1" ""}]`,
		`6 gfx::Count uint0[]  [8] "of lights"`,
		`7 gfx::Weights float0[3]  [0.1 1e+20 -3] ""`,
		`8 gfx::Limits::Range double2[]  [0.1 1] ""`,
		`8 gfx::Limits::On bool0[]  [true] ""`,
		`10 Usual uint0[] Falloff [2] ""`,
		`11 Big uint64_t0[]  [18446744073709551615] ""`,
		`16 shown int0[]  [3] ""`,
	}
	if !slices.Equal(got, want) || s.Pos.Line != 34 {
		t.Errorf("entry point at %v; got\n%s", s.Pos, strings.Join(got, "\n"))
	}
	if plain := mustReflect(t, sharedHeader, "-T ps_6_0"); plain.Enums != nil || plain.Constants != nil || plain.FindResource("lights").Element.Struct.Source != nil {
		t.Errorf("declarations were not asked for, but got %+v", plain)
	}
}

func TestCommentsAndEnumsOfMembers(t *testing.T) {
	s := reflectShared(t)
	light := s.FindResource("lights").Element.Struct
	if light.Source == nil || light.Source.Comment != "One light." || light.Source.Pos.Line != 21 {
		t.Errorf("got %+v", light.Source)
	}
	got := map[string]abi.FieldSource{}
	for _, f := range slices.Concat(light.Fields, s.FindResource("Frame").Fields) {
		if f.Source != nil {
			got[f.Name] = *f.Source
		}
	}
	want := map[string]abi.FieldSource{
		"position": {Comment: "Where it is,\nin metres.\nworld space"}, "falloff": {Enum: "Falloff"}, "b": {Comment: "only b"},
		"sign": {Comment: "of the determinant", Enum: "gfx::Sign"},
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
