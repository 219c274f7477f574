package hlsl_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// corpus/vulkan holds what a module shows. These tests are of what only source tells, and of refusals.

func reflectForVulkan(flags, source string) (*abi.Shader, error) {
	return hlsl.Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(source)}}, "a.hlsl", strings.Fields("-spirv "+flags)...)
}

func TestVulkanDataWithoutDescriptors(t *testing.T) {
	s, err := reflectForVulkan("-T ps_6_0 -fspv-target-env=vulkan1.2 -fspv-entrypoint-name=shade", `
		[[vk::constant_id(__SPIRV_MINOR_VERSION__)]] const float gain = 0.5;
		[[vk::constant_id(7)]] const int bias = -2;
		struct Far { float3 a, b; };
		[[vk::shader_record_ext]] cbuffer Record { float f; vk::BufferPointer<Far> far; };
		[[vk::input_attachment_index(3)]] SubpassInput depth;
		void main([[vk::location(0), vk::index(1)]] out float4 b : SV_Target1, [[vk::location(0)]] out float4 a : SV_Target0) {
			a = b = bias > 0 ? depth.SubpassLoad() : gain;
		}`)
	if err != nil {
		t.Fatal(err)
	}
	got := []string{s.Entry}
	for _, c := range s.SpecConstants {
		got = append(got, fmt.Sprint(c.Name, " ", c.ID, " ", c.Default()))
	}
	for _, d := range s.Types {
		got = append(got, fmt.Sprint(d.Name, " ", d.Rules, " ", d.Type.Struct.Fields[1].Offset))
	}
	for _, r := range s.Resources {
		got = append(got, fmt.Sprint(r.Name, " ", r.Vulkan.InputAttachment.Value, " ", r.Unused))
	}
	for _, e := range s.Outputs {
		got = append(got, fmt.Sprint(e.Location.Value, " ", e.DualSource))
	}
	want := []string{"shade", "gain 5 0.5", "bias 7 -2", "Record vulkanStorage 8", "Far vulkanStorage 16", "depth 3 false", "0 true", "0 false"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestVulkanCountsNamesInComplexCode(t *testing.T) {
	for body, wantUsed := range map[string]bool{
		"float4 dead = t[0];":                               false,
		"for (int i = 0; i < 2; i++) { float4 d = t[0]; }":  true,
		"for (int i = 0; i < 2; i++) if (off) o[i] = t[0];": false,
	} {
		s, err := reflectForVulkan("-T cs_6_0", "static const bool off = false; Buffer<float4> t; RWBuffer<float4> o; [numthreads(1, 1, 1)] void main() {"+body+"}")
		if err != nil || s.FindResource("t").Unused == wantUsed {
			t.Errorf("%s: want used to be %v; got %+v, %v", body, wantUsed, s, err)
		}
	}
}

func TestVulkanRefusals(t *testing.T) {
	for _, c := range []struct{ flags, source, says string }{
		{"", "cbuffer C { int2x2 m; };", "make it row_major"},
		{"", "cbuffer C { float4 a : packoffset(c1); float4 b : packoffset(c0); };", `"b" overlaps "a"`},
		{"", "struct P { float f; }; [[vk::push_constant]] P a; [[vk::push_constant]] P b;", "only one block of push constants"},
		{"", "struct P { float f; }; [[vk::push_constant, vk::binding(0)]] P a;", "have no vk::binding"},
		{"", "[[vk::binding(1)]] float f;", "member of $Globals"},
		{"", "[[vk::binding(SLOT)]] Texture2D t;", `"SLOT" is not declared`},
		{"", "[[vk::binding(1, 2, 3)]] Texture2D t;", "cannot take 3 arguments"},
		{"", "[[vk::constant_id(1)]] const double d = 1;", "specialization constant"},
		{"", "[[vk::combinedImageSampler]] Texture2D t;", "no other half"},
		{"", "struct S { ByteAddressBuffer b; } s;", "inside a struct"},
		{"", "FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> f;", "feedback texture"},
		{"", "[[vk::ext_decorate(33, 4)]] Texture2D t;", "vk::ext_decorate"},
		{"", "[[vk::ext_storage_class(4)]] float f;", "vk::ext_storage_class"},
		{"", "cbuffer C { vk::SpirvType<21, 1, 1> b; };", "SpirvType"},
		{"-fspv-flatten-resource-arrays", "Texture2D t[100000];", "which is the limit"},
		{"-vkbr t0 0 1 0", "Texture2D t : register(t0); float f;", "$Globals"},
		{"-T vs_6_0", "void main([[vk::location(1)]] float a : A, float b : B) {}", "has no vk::location"},
		{"-T vs_6_0", "void main([[vk::location(1)]] float2x2 a : A, [[vk::location(2)]] float b : B) {}", "both at location 2"},
		{"-T vs_6_0", "void main(float a[5000] : A) {}", "which is the limit"},
		{"-T ps_6_0 -fspv-use-legacy-buffer-matrix-order", "struct S { float2x2 m; }; ByteAddressBuffer b; float main() : SV_Target { return b.Load<S>(0).m[0][1]; }", "-fspv-use-legacy"},
	} {
		if _, err := reflectForVulkan(c.flags, c.source); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s\ngot %v, want an error that says %q", c.source, err, c.says)
		}
	}
}

// Each expectation is what DXC does with the shader.
func TestBuffersThatDXCCannotCopy(t *testing.T) {
	for _, c := range []struct {
		declarations, value, flags string
		refused                    bool
	}{
		{"cbuffer C { float1x3 m; bool b; float f; }", "b", "", true},
		{"cbuffer C { float1x3 m; bool b; float f; }", "f", "", false},
		{"cbuffer C { float1x3 m; bool b; float f; }", "f", "-Od", true},
		{"cbuffer C { float1x1 m; bool b; }", "b", "", false},
		{"cbuffer C { row_major float1x3 m; bool b; }", "b", "", false},
		{"tbuffer C { row_major float3x1 m; bool b; }", "b", "", true},
		{"struct S { float1x3 m; bool b; float f; }; ConstantBuffer<S> c;", "c.f", "", false},
		{"struct S { float1x3 m; bool b; float f; }; ConstantBuffer<S> c[2];", "c[1].b", "", true},
		{"struct S { float1x3 m; uint a : 2; uint b : 3; float f; }; ConstantBuffer<S> c;", "c.f", "", true},
		{"struct S { uint a : 2; uint b : 3; }; cbuffer C { float1x3 m; S s; float f; }", "f", "", false},
	} {
		text := c.declarations + "\nRWBuffer<float> o; [numthreads(1, 1, 1)] void main() { o[0] = " + c.value + "; }"
		options, err := hlsl.ParseArgs(strings.Fields("-T cs_6_6 -spirv -fvk-use-dx-layout "+c.flags), nil)
		if err != nil {
			t.Fatal(err)
		}
		s, got, _ := new(hlsl.Reflector).Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", options)
		if s == nil || c.refused != (len(got) == 1 && got[0].Code == "vulkan-layout-invalid") {
			t.Errorf("%s %s\ngot %v", text, c.flags, got)
		}
	}
}
