package host_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/host"
)

// A ruleCase is a shader's structs and the host's. A # in a name stands for the
// number of the case, so that all can be compiled together without pairing with each
// other. The host gets a variable of type S#, unless its text ends with one called S#_.
type ruleCase struct {
	name, hlsl, cpp string
	want            string // a pattern for the whole of what summary gives
}

const cppPrelude = `
typedef unsigned uint;
struct V2 { float x, y; };
struct V3 { float x, y, z; V3() = default; float dot(V3) const; static V3 zero; };
struct V4 { float v[4]; };
struct G3 { union { float x, r; }; union { float y, g; }; union { float z, b; }; };
typedef float Simd __attribute__((vector_size(16)));
struct Half { unsigned short bits; };
template <class T, int N> struct Array { T elements[N]; };
template <class T> struct Row { T value; float pad[4 - sizeof(T) / 4]; };
enum Kind { First };
`

var ruleCases = []ruleCase{
	// What serves as what.
	{"vectors", "cbuffer S# { float3 a#; float b#; float3 c#; float d#; float3 e#; float f#; float4 g#; float3 h#; };",
		"struct S# { V3 a#; float b#; G3 c#; float d#; float e#[3]; float f#; Simd g#; Simd h#; };", "paired"},
	{"a vector over a padded float", "cbuffer S# { float a#; float4 b#; };", "struct S# { V4 a#, b#; };", "paired"},
	{"a member in a vector's last lane", "cbuffer S# { float3 a#; float b#; float4 c#; };", "struct S# { V4 a#, c#; };", "paired"},
	{"two members for one vector", "cbuffer S# { float4 a#; float b#; };", "struct S# { V3 a#; float radius#, b#; };", "paired"},
	{"padding on either side", "cbuffer S# { float a#; float3 pad0; float b#; float4 c#; float4 pad1; };",
		"struct alignas(256) S# { float a#; char _reserved[12]; float b#; uint pad0[3]; V4 c#; };", "paired"},
	{"bases and unions", "struct B# { float4 a#; }; struct S# : B# { uint b#; float c#; }; ConstantBuffer<S#> s#;",
		"struct E# {}; struct P# { V4 a#; }; struct S# : E#, P# { union { float other#; uint b#; }; struct { float c#; }; };", "paired"},
	{"integers", "cbuffer S# { bool a#; uint b#; uint c#; uint d#; uint2 e#; uint64_t f#; half g#; half2 h#; };",
		"struct S# { int a#; Kind b#; unsigned char c#[4]; struct { uint low : 8, high : 24; } d#; unsigned long long e#; uint f#[2]; Half g#, h#[2]; };", "paired"},
	{"arrays", "cbuffer S# { float4 a#[3]; float b#[2]; float4 c#[2][2]; float2 d#[2]; float3x3 e#; };",
		"struct S# { float a#[12]; Row<float> b#[2]; Array<V4, 4> c#; float d#[2][4]; V4 e#[3]; };", "paired"},
	{"a group that the other side lacks", "struct I# { float4 near#, far#; }; cbuffer S# { I# planes#; float4 eye#, at#; };",
		"struct J# { V4 eye#, at#; }; struct S# { V4 near#, far#; J# camera#; };", "paired"},
	{"another name in the same bytes", "cbuffer S# { float4 a#; float b#; uint c#; };", "struct S# { V4 a#; float renamed#; uint c#; };", "paired"},
	{"a name that means another member", "cbuffer S# { float2 scale#; float size#, textScale#; };", "struct S# { V2 transform#; float size#, scale#; };", "paired"},
	{"the shader reads only the start", "cbuffer S# { float4 a#; };", "struct S# { V4 a#, b#, c#, d#; };", "paired"},
	{"raw storage", "struct I# { float3 p#; }; cbuffer S# { double a#; I# b#[2]; float c#; };",
		"struct R# { unsigned char bytes[28]; }; struct S# { char a#[8], pad[8]; R# b#; float c#; };", "paired"},
	{"bitfields packed by hand", "struct S# { uint a# : 3; uint b# : 5; float c#; }; StructuredBuffer<S#> s#;", "struct S# { uint bits#; float c#; };", "paired"},
	{"a vector for a struct with other letters", "struct I# { float x, y, r, h; }; cbuffer S# { I# a#, b#[2]; };", "struct K# { union { float x, r; }; float y, z, w; }; struct S# { K# a#, b#[2]; };", "paired"},
	{"more names for padding", "cbuffer S# { float3 a#; float _0; float3 b#; float dummyA; float3 c#; float unusedLane; float3 d#; float align0; float3 e#; float _p1; float f#; };",
		"struct S# { V3 a#; alignas(16) V3 b#, c#, d#, e#; alignas(16) float f#; };", "paired"},
	{"a name that resembles another member's", "cbuffer S# { float4 a#; float2 size#, rcp#; };", "struct S# { V4 a#; float width#, height#; V2 inv_size#; };", "paired"},
	{"an axis is no prefix", "cbuffer S# { float xScale#, a#, b#; };", "struct S# { float width#, a#, b#, y_scale#; };", "paired"},

	// Faults, with their fixes.
	{"swapped under shorter names", "cbuffer S# { float4 a#; float clipNear#, clipFar#; };", "struct S# { V4 a#; float far#, near#; };", `host-order S#.clipNear# .* swapped.*`},
	{"a bool with padding", "cbuffer S# { bool a#; float b#; };", "struct S# { bool a#; char pad[3]; float b#; };", `host-type S#.a# .*\| remove pad, and declare it in the host as: uint32_t a#;`},
	{"missing before a new row", "cbuffer S# { float4 a#; float b#; float4 c#; };", "struct S# { V4 a#, c#; };", `host-missing-member S#.b# .*insert before c#: float b#; float pad_after_b#\[3\];`},
	{"an array for a vector", "cbuffer S# { float4 a#, b#; };", "struct S# { V4 a#, b#[6]; };", `host-length S#.b# .*\(96 bytes\).*\(16 bytes\).*`},
	{"exchanged dimensions", "cbuffer S# { float4 a#[2][3]; };", "struct S# { V4 a#[3][2]; };", `host-length S#.a# .*indexes.* float a#\[2\]\[3\]\[4\];`},
	{"the stride of a wrapped array", "struct S# { float4 p#; float3 q#; }; cbuffer Outer# { S# a#[8]; };", "struct S# { V4 p#; V3 q#; };", `host-stride S# has a size of 28 .* stride of 32 .*`},
	{"missing under a wide vector", "cbuffer S# { float3 a#; uint b#; float4 c#; };", "struct S# { V4 a#, c#; };", `host-missing-member S#.b# .*replace a# with: float a#\[3\]; uint32_t b#;`},
	{"an inner struct with an extra member", "struct I# { float4 p#; }; cbuffer S# { I# a#; uint b#; };", "struct I# { V4 p#, q#; }; struct S# { I# a#; uint b#; };",
		`host-offset S#.b# .*remove what follows offset 16 in the host's I#.*`},
	{"offset", "cbuffer S# { float2 a#; float4 b#, c#; };", "struct S# { V2 a#; V4 b#, c#; };",
		`host-offset S#.b# is at offset 8 in the host, but at 16 in the shader \| insert before b#: float pad_b#\[2\];`},
	{"an extra member", "cbuffer S# { float a#, b#, c#; };", "struct S# { float a#, extra#, b#, c#; };", `host-offset S#.b# is at offset 8 .* at 4 .*the shader has no extra#; .*`},
	{"a vector that is too wide", "cbuffer S# { float3 a#; float b#; };", "struct S# { Simd a#; float b#; };", `host-offset S#.b# .*a# takes 16 bytes in the host and 12 .* float a#\[3\];`},
	{"alignment", "struct S# { float a#; float4 b#; }; StructuredBuffer<S#> s#;", "struct S# { float a#; Simd b#; };", `host-offset S#.b# is at offset 16 .* at 4 .*aligns.* float b#\[4\];`},
	{"a member in an array's last row", "cbuffer S# { float a#[2]; float b#; };", "struct S# { V4 a#[2]; float b#; };",
		`host-offset S#.b# is at offset 32 .* at 20 .*in the shader only: uint pad_b#0, pad_b#1, pad_b#2;`},
	{"renamed and moved", "cbuffer S# { float2 a#; float4 b#; };", "struct S# { V2 a#; V4 other#; };", `host-offset S#.b# \(the host's other#\) is at offset 8 .*`},
	{"swapped", "cbuffer S# { float a#, b#, c#, d#; };", "struct S# { float a#, d#, c#, b#; };", `host-order S#.b# and d# are swapped: .* 12 and 4, and the shader at 4 and 12 .*`},
	{"moved", "cbuffer S# { float a#, b#, c#; };", "struct S# { float c#, a#, b#; };", `host-order S#.a# is at offset 4 in the host, after c#.*declare a# before c#.*`},
	{"type", "cbuffer S# { uint a#; float b#; };", "struct S# { float a#, b#; };", `host-type S#.a# at offset 0 is float .* but uint .* uint32_t a#;`},
	{"bool", "cbuffer S# { bool a#, b#, c#, d#; };", "struct S# { bool a#, b#, c#, d#; };", `host-type S#.a# .*bool of 1 byte.*`},
	{"narrow", "cbuffer S# { uint a#; uint b#; };", "struct S# { unsigned short a#, other#; uint b#; };", `host-type S#.a# .*\(2 bytes\).*`},
	{"wide", "cbuffer S# { float4 a#; uint b#; };", "struct S# { V4 a#; unsigned long long b#; };", `host-type S#.b# .*\(8 bytes\).*`},
	{"double", "cbuffer S# { float4 a#; float b#; };", "struct S# { V4 a#; double b#; };", `host-type S#.b# .*double.*`},
	{"half", "cbuffer S# { float4 a#; half b#; };", "struct S# { V4 a#; float b#; };", `host-type S#.b# .*uint16_t b#;`},
	{"sign", "cbuffer S# { uint a#; int b#; };", "struct S# { int a#; uint b#; };", `host-sign S#.a# .*`},
	{"an error replaces a warning", "cbuffer S# { uint a#; int b#; };", "struct S# { int a#; float b#; };", `host-type S#.b# .*`},
	{"short vector", "cbuffer S# { float4 a#, b#; };", "struct S# { V3 a#; float pad; V4 b#; };", `host-length S#.a# .*\(12 bytes\).*\(16 bytes\).*`},
	{"stride", "cbuffer S# { float a#[4]; float4 b#; };", "struct S# { float a#[4]; V4 b#; };", `host-stride S#.a# has a stride of 4 in the host, but of 16 .* float a#\[4\]\[4\];`},
	{"a packed array", "cbuffer S# { float a#[8]; };", "struct S# { V4 a#[2]; };", `host-stride S#.a# .*`},
	{"the stride of structs", "struct I# { float3 p#; }; cbuffer S# { I# a#[2]; float4 b#; };", "struct I# { V3 p#; }; struct S# { I# a#[2]; V4 b#; };",
		`host-stride S#.a# has a stride of 12 .*add at the end of the host's I#: float pad_end;`},
	{"short array", "cbuffer S# { float4 a#[4]; };", "struct S# { V4 a#[3]; };", `host-length S#.a# .*length of 3 .* of 4 .*`},
	{"long array", "cbuffer S# { float4 a#[4]; };", "struct S# { Array<V4, 5> a#; };", `host-length S#.a# .*length of 5 .* of 4 .*`},
	{"small matrix", "cbuffer S# { float3x3 a#; };", "struct S# { float a#[3][3]; };", `host-length S#.a# .*\(36 bytes\).*matrix size.* float a#\[3\]\[4\];`},
	{"large matrix", "cbuffer S# { row_major float3x4 a#; };", "struct S# { V4 a#[4]; };", `host-length S#.a# .*\(64 bytes\).*\(48 bytes\).*`},
	{"matrices in an array", "cbuffer S# { float4x4 a#[2]; };", "struct M# { V4 r[3]; }; struct S# { M# a#[2]; };", `host-length S#.a# .*\(48 bytes\).*\(64 bytes\).*`},
	{"bitfield", "struct S# { uint a# : 3; uint b# : 5; }; StructuredBuffer<S#> s#;", "struct S# { uint a# : 3, : 2, b# : 5; };",
		`host-bitfield S#.b# is bits 5 to 9 at offset 0 in the host, but bits 3 to 7 .* uint32_t a# : 3; uint32_t b# : 5;`},
	{"missing", "cbuffer S# { float a#, b#, c#; };", "struct S# { float a#, c#; };", `host-missing-member S#.b# .*has c# at 4 \| insert before c#: float b#;`},
	{"missing at the end", "cbuffer S# { float a#, b#; float4 c#; };", "struct alignas(256) S# { float a#, b#; };", `host-missing-member S#.c# .*end at 8 .*: float pad_c#\[2\]; float c#\[4\];`},
	{"missing under padding", "cbuffer S# { float a#, b#, c#; };", "struct S# { float a#, pad, c#; };", `host-missing-member S#.b# .*replace pad with: float b#;`},
	{"size", "struct S# { float3 a#; float2 b#; }; StructuredBuffer<S#> s#;", "struct alignas(16) S# { V3 a#; V2 b#; };",
		`host-stride S# has a size of 32 in the host, but .* stride of 20 \| lower the alignment.* uint pad_end0, pad_end1, pad_end2;`},
	{"an array of padding at the end", "cbuffer S# { uint a#, b#; uint padding[2]; };", "struct S# { uint a#, b#; uint padding[2]; };",
		`host-offset S#.padding is at offset 8 in the host, but at 16 .* uint padding0, padding1;`},
	{"an array of padding moves a member", "cbuffer S# { uint a#, b#; uint pad[2]; float4 c#; };", "struct S# { uint a#, b#; uint pad[2]; V4 c#; };", `host-offset S#.pad .*`},
	{"one finding for an inner struct", "struct I# { float2 p#; float4 q#; }; cbuffer S# { I# a#, b#[2]; float4 c#; };",
		"struct I# { V2 p#; V4 q#; }; struct S# { I# a#, b#[2]; V4 c#; };", `host-offset I#.q# is at offset 8 [^\n]*`},
	{"a finding for each struct", "struct I# { float2 p#; float4 q#; }; struct J# { uint r#; }; cbuffer S# { I# a#; J# b#; };",
		"struct I# { V2 p#; V4 q#; }; struct J# { float r#; }; struct S# { I# a#; J# b#; };", "host-offset I#.q# .*\nhost-type J#.r# .*"},
	{"an inner struct whose buffer is filled by hand", "struct S# { float2 p#; float4 q#; }; cbuffer Outer# { S# a#[2]; float4 b#; };",
		"struct S# { V2 p#; V4 q#; };", "host-offset S#.q# .*\nnot found"},

	// Pairing.
	{"affixes", "cbuffer c_Fog#CB { float2 g_vWind#; float4 g_vTint#; };", "namespace n { struct FGpuFog#Data { V2 m_wind#; V4 m_tint#; }; } using S# = n::FGpuFog#Data;", `host-offset c_Fog#CB.g_vTint# .*`},
	{"a wrapper", "struct S# { float2 a#; float4 b#; }; cbuffer W# { S# w#; };", "struct S# { V2 a#; V4 b#; };", `host-offset S#.b# .*`},
	{"a C typedef", "cbuffer S# { float2 a#; float4 b#; };", "typedef struct { V2 a#; V4 b#; } S#;", `host-offset S#.b# .*`},
	{"members alone", "cbuffer Q# { float gain#; float4 tint#; uint taps#; };", "void f#() { struct { float gain#; V4 tint#; uint taps#; } local; } int S#_;", `host-offset Q#.tint# .*`},
	{"two common names are too few", "cbuffer Q# { float width#, height#; };", "struct S# { int width#, height#; };", "uncertain S#"},
	{"a class of the same name", "struct S# { float3 at#; float range#; }; StructuredBuffer<S#> s#;", "struct S# { const char *name#; V3 at#; float range#; };", "uncertain S#"},
	{"a class beside the GPU's struct", "struct L# { float3 at#; float range#; }; StructuredBuffer<L#> s#;",
		"struct L# { const char *name#; V3 at#; float range#; } l#; struct L#GPU { V3 at#; float range#; }; using S# = L#GPU;", "paired"},
	{"the same name and nothing else", "cbuffer S# { float4 a#; uint b#; };", "struct S# { double x#, y#, z#; };", "uncertain S#"},
	{"two structs that disagree", "cbuffer S# { float2 a#; float4 b#; };",
		"namespace m { struct S# { V2 a#; V4 b#; } s#; } struct S# { V2 a#, pad; V4 b#; };", "uncertain (m::S# S#|S# m::S#)"},
	{"another shader's constants of the same name", "namespace a { struct S# { float4 p#, q#; uint r#; }; } namespace b { struct S# { float4 p#, q#; float other#; }; }\n" +
		"ConstantBuffer<a::S#> a#;\nConstantBuffer<b::S#> b#;", "struct S# { V4 p#, q#; uint r#; };", "uncertain S#"},
	{"a struct that fits another shader", "cbuffer S# { float4 view#, model#, eye#; };\nstruct Q# { float4 model#, view#, eye#; }; ConstantBuffer<Q#> q#;", "struct S# { V4 view#, model#, eye#; };", "uncertain S#"},
	{"instances of a template", "template <class T> struct R# { T low#, high#; }; StructuredBuffer<R#<int> > r#;",
		"template <class T> struct R# { T low#, high#; }; R#<float> other#; using S# = R#<int>;", "paired"},
	{"most members are missing", "cbuffer Fog# { float4 a#, b#, c#, d#; };", "struct Fog# { V4 a#; }; using S# = Fog#;", `host-missing-member Fog#.b# .*`},
	{"members that only resemble", "cbuffer Fog#CB { float fogStart#; float4 fogColor#; };", "struct Fog# { float start#; V4 color#; }; using S# = Fog#;", `host-offset Fog#CB.fogColor# .*`},
	{"two telling names", "cbuffer Q# { float blurRadius#; uint tapCount#; };", "struct S# { float blur_radius#, tap_count#; };", `host-type Q#.tapCount# .*`},
	{"a local struct that lacks one of three", "cbuffer Q# { float4 weights#, direction#; uint taps#; };", "void f#() { struct PassData# { V4 weights#, direction#; } local; } int S#_;", `host-missing-member Q#.taps# .*`},
	{"a class with two of three names", "cbuffer Q# { float4 position#, velocity#; float age#; };", "struct S# { V4 position#, velocity#; };", "uncertain S#"},
	{"settings on the CPU's side", "cbuffer Q# { float threshold#, gain#, radius#; };", "struct S# { bool enabled#; float gain#, threshold#, radius#; };", "uncertain S#"},
	{"most members in a base", "cbuffer Q# { float4 scale#, tint#, fog#; uint id#; };", "struct P# { V4 scale#, tint#, fog#; }; struct S# : P# { uint id#; float pad0, pad1, pad2; };", "paired"},
	{"nothing like it", "cbuffer Q# { float4 overlay#; };", "struct S# { V4 other#; };", "not found"},
}

// summary gives a line for each finding and for each struct without a pair, or "paired".
func summary(r *host.Report) string {
	var lines []string
	for _, d := range r.Findings {
		if len(d.Notes) > 0 {
			lines = append(lines, fmt.Sprintf("%s %s | %s", d.Code, d.Message, d.Fix))
		}
	}
	for _, p := range r.Pairs {
		line := "not found"
		if p.Candidates != nil {
			line = "uncertain"
		}
		for _, c := range p.Candidates {
			line += " " + c.Name
		}
		if p.Host == nil {
			lines = append(lines, line)
		}
	}
	if lines == nil && len(r.Pairs) > 0 {
		return "paired"
	}
	return strings.Join(lines, "\n")
}

func TestRules(t *testing.T) {
	numbered := func(text string, i int) string { return strings.ReplaceAll(text, "#", fmt.Sprint(1000+i)) }
	source := cppPrelude
	var shaders []*abi.Shader
	for i, c := range ruleCases {
		source += numbered(c.cpp, i) + "\n"
		if !strings.HasSuffix(c.cpp, "S#_;") {
			source += numbered("S# use#;\n", i)
		}
		shaders = append(shaders, shaderOf(t, numbered(c.hlsl, i)))
	}
	for name, commands := range compilers {
		t.Run(name, func(t *testing.T) {
			dir := folderWith(t, "host.cpp", source)
			run(t, dir, commands)
			for i, c := range ruleCases {
				got := summary(mustCheck(t, checkerOf(shaders[i]), filepath.Join(dir, "out")))
				if want := numbered(c.want, i); !regexp.MustCompile(`\A(?:` + want + `)\z`).MatchString(got) {
					t.Errorf("%s:\n got %s\nwant %s", c.name, got, want)
				}
			}
		})
	}
}

func TestVulkanLayouts(t *testing.T) {
	dir := folderWith(t, "host.cpp", "struct Material { float roughness, metallic; } m; struct Light { float range, color[3], at[3]; } l;")
	run(t, dir, compilers["g++"])
	float := func(n uint16) abi.Type {
		return abi.Type{Scalar: abi.ScalarFloat32, Columns: n, Size: 4 * uint32(max(n, 1))}
	}
	material := &abi.Struct{Name: "Material", Size: 72, Fields: []abi.Field{{Name: "roughness", Offset: 64, Type: float(0)}, {Name: "metallic", Offset: 68, Type: float(0)}}}
	light := &abi.Struct{Name: "Light", Size: 48, Fields: []abi.Field{{Name: "range", Type: float(0)}, {Name: "color", Offset: 16, Type: float(3)}, {Name: "at", Offset: 32, Type: float(3)}}}
	report := mustCheck(t, checkerOf(&abi.Shader{Target: abi.TargetVulkan, Resources: []abi.Resource{
		{Name: "push", Kind: abi.KindCBuffer, Size: 72, Fields: []abi.Field{{Name: "push", Type: abi.Type{Size: 72, Struct: material}}}, Vulkan: abi.VulkanBinding{Type: abi.DescriptorPushConstant}},
		{Name: "lights", Kind: abi.KindStructuredBuffer, Stride: 48, Element: &abi.Type{Size: 48, Struct: light}},
	}}), filepath.Join(dir, "out"))
	const want = "host-offset Light.color is at offset 4 in the host, but at 16 in the shader | insert before color: float pad_color[3];"
	if got := summary(report); got != want || !strings.Contains(report.Findings[0].Notes[0].Message, "for Vulkan") {
		t.Errorf("got %s", got)
	}
}

func TestAModulesIntegerMayBeBitfields(t *testing.T) {
	module, err := os.ReadFile("../../corpus/vulkan/bitfields.spv")
	if err != nil {
		t.Fatal(err)
	}
	shader, err := fast.Reflect(module)
	if err != nil {
		t.Fatal(err)
	}
	for end, want := range map[string]string{"int : 0;": "paired", "": "host-"} {
		dir := folderWith(t, "host.cpp", "struct Bits { unsigned a : 4, b : 20; "+end+" int c : 4; unsigned d : 30, e : 3; float after; } bits;")
		run(t, dir, compilers["g++"])
		got := summary(mustCheck(t, checkerOf(shader), filepath.Join(dir, "out")))
		if !strings.HasPrefix(got, want) {
			t.Errorf("with %q: got %q", end, got)
		}
	}
}
