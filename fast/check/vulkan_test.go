package check_test

import (
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// vulkanPixel gives a pixel shader for -spirv that returns a value.
func vulkanPixel(flags, declarations, value string) string {
	return "ps_6_6 -spirv " + flags + ":" + declarations + "\nfloat4 main() : SV_Target { return " + value + "; }"
}

func TestVulkanShaderRules(t *testing.T) {
	one := func(flags, declarations, value string) []string {
		return []string{vulkanPixel(flags, declarations, value)}
	}
	runRules(t, setup.alone, []rule{
		{fails, check.CodeBindingCollision, "-fvk-t-shift 1000 all", one("<<~-fvk-t-shift 8 all>>", "cbuffer C : register(b0) { float4 c; }; Buffer<float4> t : register(t0);", "c + t[0]")},
		{fails, check.CodeBindingCollision, `"u"`, one("", "Buffer<float4> t : register(t0); RWBuffer<float4> u : register(u0);", "t[0] <<+ u[0]~>>")},
		{fails, check.CodeBindingCollision, "vk::counter_binding", one("", "[[vk::binding(0), vk::counter_binding(<<0~1>>)]] ConsumeStructuredBuffer<float4> c;", "c.Consume()")},
		// A texture and a sampler may be one descriptor, but two textures may not.
		{fails, check.CodeBindingCollision, "vk::binding(N, 0)", one("", "[[vk::binding(1)]] Texture2D a; [[vk::binding(1)]] SamplerState s; [[vk::binding(<<1~2>>)]] Texture2D b;", "a.Sample(s, 0) + b.Load(0)")},
		{fails, check.CodeBindingCollision, "set 1, binding 0", one("", "[[vk::binding(0, 1)]] Texture2D a[]; [[vk::binding(0, 1)]] Texture3D b<<~[]>>;", "a[0].Load(0) + b<<~[0]>>.Load(0)")},
		{warns, check.CodePushConstantsLarge, "132 bytes", one("", "struct P { float4 a[8]; <<float b;~>> }; [[vk::push_constant]] P p;", "p.a[0]")},
		{fails, check.CodeVulkanLayout, "no matrix stride", one("", "cbuffer C { float4x4 m<<[2][3]~[6]>>; };", "m[0][0]<<[0]~>>")},
		{fails, check.CodeVulkanLayout, `"b" at offset 28 lies within`, one("-fvk-use-dx-layout", "cbuffer C { <<row_major float2x3~float3x2>> m; float b; };", "b")},
		{fails, check.CodeVulkanLayout, "not a multiple of 4", one("", "struct P { [[vk::offset(<<2~4>>)]] float a; }; [[vk::push_constant]] P p;", "p.a")},
		{fails, check.CodeVulkanLayout, "16-byte boundary", one("<<~-fvk-use-scalar-layout>>", "struct P { [[vk::offset(8)]] float4 a; }; [[vk::push_constant]] P p;", "p.a")},
	})
}

func TestVulkanPipelineRules(t *testing.T) {
	stages := func(vertexData, outputs, pixelData, inputs string) []string {
		return []string{
			"vs_6_0 -spirv:" + vertexData + "\nvoid main(out float4 p : SV_Position, " + outputs + ") { p = v; a = 1; b = 1; }",
			"ps_6_0 -spirv:" + pixelData + "\nfloat4 main(" + inputs + ") : SV_Target { return b.xyxy * f; }",
		}
	}
	const vertexData, pixelData = "static float4 v = 1;", "static float4 f = 1;"
	const outputs, inputs = "out float2 a : A, out float2 b : B", "float2 a : A, float2 b : B"
	runRules(t, setup.together, []rule{
		{fails, check.CodeLinkLocation, "writes it to location 1", stages(vertexData, outputs, pixelData, "<<~float2 a : A,>> float2 b : B")},
		{fails, check.CodeLinkMissing, "location 2", stages(vertexData, outputs, pixelData, "[[vk::location(<<2~1>>)]] float2 b : OTHER")},
		{fails, check.CodeLinkType, "as uint", stages(vertexData, outputs, pixelData, "float2 a : A, <<uint2~float2>> b : B")},
		{fails, check.CodeLinkComponents, "only x", stages(vertexData, "out float2 a : A, out <<float~float2>> b : B", pixelData, inputs)},
		{fails, check.CodeBindingMismatch, "uniformTexelBuffer", stages("cbuffer V : register(b0) { float4 v; };", outputs, "Buffer<float4> t : register(t<<0~1>>);\n#define f t[0]", inputs)},
		{fails, check.CodeBindingMismatch, `"v" is at offset 16 in one and 0`, stages("cbuffer V : register(b0) { float4 v, f; };", outputs, "cbuffer V : register(b0) { float4 <<w, v~v, w>>; };\n#define f v", inputs)},
		{warns, check.CodeBindingMismatch, "numbers the bindings of each stage", stages("cbuffer V { float4 v; };", outputs, "cbuffer F <<~: register(b1)>> { float4 f; };", inputs)},
		{fails, check.CodeStages, "for Direct3D", []string{"vs_6_0 <<~-spirv>>:float4 main() : SV_Position { return 1; }", vulkanPixel("", "", "1")}},
	})
}

func targetFindings(t *testing.T, flags, source string) abi.Diagnostics {
	return check.Targets(reflect(t, "a.hlsl", "lib_6_6", source), reflect(t, "a.hlsl", "lib_6_6 -spirv "+flags, source))
}

// Each fix is applied to its source, which must then draw nothing.
func TestTargetsFixesWork(t *testing.T) {
	const structured = "\nRWStructuredBuffer<S> a, b; [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { a[0] = b[0]; }"
	const constant = "\nRWBuffer<float> o; [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { o[0] = x; }"
	for _, c := range []struct{ flags, source, says, fix, fixedFlags string }{
		{
			source: "struct S { float3 p; <<~uint pad0;>> float3 v; <<~uint pad1;>> float2 t; <<~uint2 pad2;>> };" + structured,
			says:   "stride is 32 bytes for Direct3D and 48 for Vulkan", fix: `add uint pad0 before "v", uint pad1 before "t", uint2 pad2 at the end`, fixedFlags: "-fvk-use-dx-layout",
		},
		{source: "struct S { <<float3 p, v; float a, b;~float3 p; float a; float3 v; float b;>> };" + structured, says: `"v" is at offset 12 for Direct3D and 16`, fix: "order the members as p, a, v, b"},
		{source: "struct In { float3 p; <<~uint pad0;>> }; struct S { In list[2]; };" + structured, says: `the struct "In"`, fix: "add uint pad0 at the end"},
		{source: "struct S { <<float3x3~float4x3>> m; };" + structured, says: "spans 36 bytes for Direct3D and 44", fix: `declare "m" as float4x3`, fixedFlags: "-fvk-use-dx-layout"},
		{source: "struct S { uint a : 4; <<int~uint>> b : 4; float f[2]; };" + structured, says: `"b" is at offset 0`, fix: `declare "b" as uint`},
		{source: "struct S { float3 pad0; <<~uint pad1;>> };" + structured, says: "stride is 12", fix: "add uint pad1 at the end"},
		{source: "struct B { float f; <<~uint3 pad0;>> }; struct S : B { float g; }; cbuffer C { S s; float4 x; };" + constant, says: `"g" is at offset 4`, fix: `add uint3 pad0 at the end of "B"`},
		{source: "struct P { <<float~float4>> w[2]; float f; }; [[vk::push_constant]] ConstantBuffer<P> p;\n#define x p.f" + constant, says: "stride of 16 bytes", fix: `declare "w" as float4[2]`},
		// The order "k, uv" would do for the constant buffer alone.
		{
			source: "struct S { <<float2~float4>> uv[3]; float k; <<~uint3 pad0;>> }; ConstantBuffer<S> c; StructuredBuffer<S> list;\n#define x c.k + list[0].k" + constant,
			says:   `"k" is at offset 40`, fix: `declare "uv" as float4[3], and add uint3 pad0 at the end`,
		},
		{source: "cbuffer C { <<float w[2]; float x;~float x; float w[2];>> };" + constant, says: `the buffer "C"`, fix: "order the members as x, w", fixedFlags: "-fvk-use-dx-layout"},
		{flags: "-fvk-use-scalar-layout", source: "cbuffer C { float x; <<float2~float4>> w[2]; };" + constant, says: `"w" is at offset 16 for Direct3D and 4`, fixedFlags: "-fvk-use-dx-layout"},
		// Direct3D layout is not quite Direct3D's.
		{
			flags: "-fvk-use-dx-layout", source: "struct S { <<float f; row_major float1x3 m;~row_major float1x3 m; float f;>> }; cbuffer C { S s; float x; };" + constant,
			says: `"m" is at offset 16 for Direct3D and 4 for Vulkan`, fix: "order the members as m, f",
		},
	} {
		broken := alternatives.ReplaceAllString(c.source, "$1")
		got := targetFindings(t, c.flags, broken)
		if len(got) != 1 || got[0].Code != check.CodeTargetsDiffer || !strings.Contains(got[0].Message, c.says) || !strings.Contains(got[0].Fix, c.fix) || !strings.Contains(got[0].Fix, c.fixedFlags) {
			t.Errorf("%s\nwant one finding that says %q, with the fixes %q and %q; got %+v", broken, c.says, c.fix, c.fixedFlags, got)
		}
		if c.fix != "" {
			if got := targetFindings(t, c.flags, alternatives.ReplaceAllString(c.source, "$2")); got != nil {
				t.Errorf("%s\nafter %q: %v", broken, c.fix, got)
			}
		}
		if c.fixedFlags != "" {
			if got := targetFindings(t, c.fixedFlags, broken); got != nil {
				t.Errorf("%s\nwith %s: %v", broken, c.fixedFlags, got)
			}
		}
	}
}

func TestAFlagThatDXCWouldFailUnderIsNotOffered(t *testing.T) {
	for member, offered := range map[string]bool{"uint": true, "bool": false} {
		got := targetFindings(t, "", "cbuffer C { float1x3 m; "+member+` b; }; RWBuffer<float> o; [shader("compute")] [numthreads(1, 1, 1)] void main() { o[0] = b; }`)
		if len(got) != 1 || strings.Contains(got[0].Fix, "-fvk-use-dx-layout") != offered {
			t.Errorf("with a %s: %+v", member, got)
		}
	}
}
