package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/google/go-cmp/cmp"
)

// withOptions checks a pipeline under further options.
func withOptions(set func(*check.Options)) func(setup) abi.Diagnostics {
	return func(s setup) abi.Diagnostics {
		set(&s.options)
		return s.together()
	}
}

func TestHostFormats(t *testing.T) {
	s := load(t, "vs_6_0: float4 main(float3 p : POSITION, uint4 b : BONES1, uint id : SV_VertexID) : SV_Position { return p.x; }",
		"ps_6_0: void main(out float4 color : SV_Target0, out int id : SV_Target2) { color = 1; id = 1; }")
	for _, c := range []struct {
		severity abi.Severity
		code     abi.Code
		says     string
		spoil    func(bones *check.InputElement, targets []check.RenderTarget)
	}{
		{says: "", spoil: func(*check.InputElement, []check.RenderTarget) {}},
		{says: "", spoil: func(e *check.InputElement, _ []check.RenderTarget) { e.Slot, e.Offset, e.Instanced = 1, 0, true }},
		{fails, check.CodeInputMissing, "BONES1", func(e *check.InputElement, _ []check.RenderTarget) { e.Index = 0 }},
		{fails, check.CodeInputLayout, "for vertex data", func(e *check.InputElement, _ []check.RenderTarget) { e.Format = "R8G8B8A8_UNORM_SRGB" }},
		{fails, check.CodeInputLayout, "twice", func(e *check.InputElement, _ []check.RenderTarget) { e.Semantic, e.Index = "position", 0 }},
		{fails, check.CodeInputLayout, "each instance", func(e *check.InputElement, _ []check.RenderTarget) { e.Instanced = true }},
		{fails, check.CodeInputLayout, "slot 32", func(e *check.InputElement, _ []check.RenderTarget) { e.Slot = 32 }},
		{warns, check.CodeInputOffset, "bytes 8 to 11", func(e *check.InputElement, _ []check.RenderTarget) { e.Offset = 8 }},
		{warns, check.CodeInputOffset, "multiple of 4", func(e *check.InputElement, _ []check.RenderTarget) { e.Offset = 14 }},
		{warns, check.CodeFormatKind, "use a UINT format", func(e *check.InputElement, _ []check.RenderTarget) { e.Format = "R8G8B8A8_UNORM" }},
		{warns, check.CodeFormatKind, "use a SINT format", func(_ *check.InputElement, t []check.RenderTarget) { t[2].Format = "R32_UINT" }},
		{warns, check.CodeTargetMissing, "SV_Target2", func(_ *check.InputElement, t []check.RenderTarget) { t[2].Format = "UNKNOWN" }},
		{fails, check.CodeRenderTarget, "D32_FLOAT", func(_ *check.InputElement, t []check.RenderTarget) { t[0].Format = "D32_FLOAT" }},
	} {
		s.options.InputLayout = []check.InputElement{
			{Semantic: "POSITION", Format: "DXGI_FORMAT_R32G32B32_FLOAT", Offset: check.AppendAligned},
			{Semantic: "bones", Index: 1, Format: "r8g8b8a8_uint", Offset: check.AppendAligned},
		}
		s.options.RenderTargets = []check.RenderTarget{{Format: "R8G8B8A8_UNORM_SRGB"}, {Format: "UNKNOWN"}, {Format: "R16_SINT"}}
		c.spoil(&s.options.InputLayout[1], s.options.RenderTargets)
		if got := s.together(); c.says != "" {
			expect(t, got, c.severity, c.code, c.says)
		} else if len(got) > 0 {
			t.Errorf("a sound pipeline draws:\n%v", got)
		}
	}
}

func compute(declarations, body string) string {
	return "cs_6_6: " + declarations + " [numthreads(1, 1, 1)] void main() { " + body + " }"
}

func TestTheLeastDevice(t *testing.T) {
	device := func(d check.Device) func(setup) abi.Diagnostics {
		return withOptions(func(o *check.Options) { o.Device = &d })
	}
	runRules(t, device(check.Device{Model: abi.Model{Major: 6, Minor: 5}}), []rule{
		{fails, check.CodeDevice, "model 6.6", []string{"cs_6_<<6~5>>: [numthreads(1, 1, 1)] void main() {}"}},
	})
	runRules(t, device(check.Device{BindingTier: 1}), []rule{
		{fails, check.CodeDevice, "129 t registers, which needs resource binding tier 2", []string{compute("", ""), "rootsig: DescriptorTable(SRV(t0, numDescriptors=<<129~128>>))"}},
		{warns, check.CodeDevice, "uses 65 u registers", []string{compute("RWBuffer<uint> b[<<65~64>>];", "b[0][0] = 1;")}},
	})
	runRules(t, device(check.Device{BindingTier: 2}), []rule{
		{fails, check.CodeDevice, "unbounded array of u", []string{compute("", ""), "rootsig: DescriptorTable(<<UAV(u0~SRV(t0>>, numDescriptors=unbounded))"}},
		{fails, check.CodeDevice, "indexes a descriptor heap", []string{compute("RWBuffer<uint> a;", "RWBuffer<uint> b = <<ResourceDescriptorHeap[0]~a>>; b[0] = 1;")}},
	})
	mesh := &abi.Shader{Stage: abi.StageMesh, Features: abi.FeatureWaveOps | abi.FeatureMinimumPrecision}
	lacking := func(s *abi.Shader, features ...string) abi.Diagnostics {
		return check.Shader(s, check.Options{Device: &check.Device{Features: features}})
	}
	expect(t, lacking(mesh, "meshShaders"), fails, check.CodeDevice, "waveOps")
	expect(t, lacking(mesh, "waveOps"), fails, check.CodeDevice, "meshShaders")
	expect(t, lacking(load(t, compute("", "")).shaders[0], "waveOps"), warns, check.CodeNotChecked, "compiled")
	if got := lacking(mesh, check.FeatureNames()...); len(got) > 0 {
		t.Errorf("a device with every feature draws:\n%v", got)
	}
}

func TestRulesOnRequest(t *testing.T) {
	pixel := func(declarations, use string) []string {
		return []string{"ps_6_0: " + declarations + " float4 main() : SV_Target { return " + use + "; }"}
	}
	under := func(code abi.Code) func(setup) abi.Diagnostics {
		return func(s setup) abi.Diagnostics {
			return check.Shader(s.shaders[0], check.Options{Rules: []abi.Code{code}})
		}
	}
	runRules(t, under(check.CodeImplicitPadding), []rule{
		{warns, check.CodeImplicitPadding, `8 bytes of padding come before "b"`, pixel("cbuffer C { float2 a; <<~float2 pad;>> float3 b; };", "a.x")},
		{warns, check.CodeImplicitPadding, "12 bytes of padding come between the elements", pixel("struct S { float<<~4>> a[3]; }; ConstantBuffer<S> c;", "c.a[0]")},
		{warns, check.CodeImplicitPadding, "between the vectors", pixel("cbuffer C { <<row_major~>> float4x3 m; };", "m[0].x")},
		{warns, check.CodeImplicitPadding, `4 bytes of padding come before "b" in "S"`, pixel("struct S { float<<~2>> a; double b; }; StructuredBuffer<S> c;", "c[0].a.x")},
	})
	const views = "Texture2D t : register(t<<1~0>>, space2); ByteAddressBuffer b : register(t<<0~1>>, space2);"
	runRules(t, under(check.CodeSDL), []rule{
		{warns, check.CodeSDL, "b registers in space 3", pixel("cbuffer C : register(b0, space<<1~3>>) { float a; };", "a")},
		{warns, check.CodeSDL, "textures before the buffers", pixel(views, "t[uint2(0, 0)] + b.Load(0)")},
		{warns, check.CodeSDL, "pairs", pixel(views+"SamplerState s : register(s0, space2);", "t.Sample(s, 0) + b.Load(0)")},
		{warns, check.CodeSDL, "leaves a gap", pixel("<<~Texture2D idle : register(t0, space2);>> Texture2D t : register(t1, space2);", "t[uint2(0, 0)]")},
		{warns, check.CodeSDL, "cannot bind", pixel("<<RWBuffer<float> b~Buffer<float> b : register(t0, space2)>>;", "b[0]")},
		{warns, check.CodeSDL, "TEXCOORD", []string{"vs_6_0: float4 main(float4 p : <<POSITION~TEXCOORD>>) : SV_Position { return p; }"}},
	})
	if got := load(t, pixel("cbuffer C { float2 a; float3 b; };", "a.x")...).alone(); len(got) > 0 {
		t.Errorf("without the rules:\n%v", got)
	}
}

func TestSurvey(t *testing.T) {
	const header = `struct Sun { float3 direction; float angle; }; struct Moon { float phase; }; struct Shared { float a, b; };
		cbuffer Frame { Sun sun; float time, spare, pad0; Moon moon; Shared both; }; cbuffer Idle { float never; };
		RWStructuredBuffer<Shared> result;`
	s := load(t, compute(header, "result[0].a = sun.direction.x + both.a;"), strings.Replace(compute(header, "result[0].a = time;"), "6_6", "6_0", 1))
	s.shaders[1].Features = abi.FeatureWaveOps
	var survey check.Survey
	for _, shader := range slices.Backward(s.shaders) {
		survey.AddMembers(shader)
		survey.AddNeeds(shader, nil)
	}
	var got []string
	for _, d := range survey.Unread() {
		got = append(got, fmt.Sprint(d.Code == check.CodeUnreadMember, " ", d.Pos.File, " ", d.Message))
	}
	want := []string{`true 0.hlsl no shader reads "angle" of "Sun"`, `true 0.hlsl no shader reads "spare" of "Frame"`, `true 0.hlsl no shader reads "moon" of "Frame"`}
	needs := []check.Need{{What: "shader model 6.6", Shader: "0.hlsl", Count: 1}, {What: "waveOps", Shader: "1.hlsl", Count: 1}}
	if diff := cmp.Diff(want, got) + cmp.Diff(needs, survey.Needs()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	survey.AddMembers(&abi.Shader{File: "stripped.dxil", Stage: abi.StagePixel, Missing: abi.MissingLayouts})
	expect(t, survey.Unread(), warns, check.CodeNotChecked, "stripped.dxil")
}
