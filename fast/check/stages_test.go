package check_test

import (
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

func vertexStage(before, outputs string) string {
	return "vs_6_0: struct O { float4 p : SV_Position; " + outputs + " }; " + before + " O main() { O o = (O)0; o.p = use; return o; }"
}

func pixelStage(before, inputs string) string {
	return "ps_6_5: struct I { float4 p : SV_Position; " + inputs + " }; " + before + " float4 main(I i) : SV_Target { return use; }"
}

const (
	plain = "static const float4 use = 1;"
	point = "struct V { float4 p : SV_Position; }; struct P { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; "
)

func hullStage(patch string) string {
	return "hs_6_0: " + point + patch + ` }; P patch() { return (P)0; }
		[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("patch")]
		V main(InputPatch<V, 3> v, uint i : SV_OutputControlPointID) { return v[i]; }`
}

func domainStage(patch string) string {
	return "ds_6_0: " + point + patch + ` }; [domain("tri")] V main(P p, const OutputPatch<V, 3> v) { return v[0]; }`
}

func meshStage(vertices, primitives string) string {
	return "ms_6_5: struct V { float4 p : SV_Position; " + vertices + " }; struct P { " + primitives + ` };
		[numthreads(1, 1, 1)] [outputtopology("triangle")]
		void main(out vertices V v[3], out primitives P p[1], out indices uint3 t[1]) { SetMeshOutputCounts(1, 1); v[0] = (V)0; p[0] = (P)0; }`
}

func TestLinkageRules(t *testing.T) {
	pair := func(outputs, inputs string) []string {
		return []string{pixelStage(plain, inputs), vertexStage(plain, outputs)}
	}
	vs, ps := vertexStage(plain, ""), pixelStage(plain, "")
	geometry := "gs_6_0: struct V { float4 p : SV_Position; }; [maxvertexcount(1)] void main(point V v[1], uint id : SV_PrimitiveID, inout PointStream<V> s) { s.Append(v[0]); }"
	twoStreams := `gs_6_0: struct V { float4 p : SV_Position; }; struct A { float a : A; }; struct B { float4 p : SV_Position; float b : B; };
		[maxvertexcount(2)] void main(point V v[1], inout PointStream<B> b, inout PointStream<A> a) { a.Append((A)0); b.Append((B)0); }`
	runRules(t, setup.together, []rule{
		{fails, check.CodeStages, "cannot start with a pixel", []string{ps, "<<~" + vs + ">>"}},
		{fails, check.CodeStages, "pixel shader cannot follow a pixel", []string{ps, vs, "<<" + ps + "~>>"}},
		{fails, check.CodeStages, "cannot follow a mesh", []string{meshStage("", "uint a : A;"), "<<" + vs + "~" + ps + ">>"}},
		{fails, check.CodeStages, "cannot end with the hull", []string{vs, hullStage(""), "<<~" + domainStage("") + ">>"}},
		{fails, check.CodeStages, "not a stage", []string{vs, "<<header: float a;~>>"}},
		{fails, check.CodeStages, "no shaders", []string{"<<~" + vs + ">>"}},
		{fails, check.CodeStages, "only libraries", []string{"lib_6_3: ", "<<" + vs + "~>>"}},
		{fails, check.CodeStages, "only for linking", []string{"lib_6_<<x~3>>: "}},
		{fails, check.CodeStages, "6.3 or later", []string{"lib_6_<<2~3>> -Vd: "}},
		{fails, check.CodeLinkMissing, "UV1", pair("float2 a : UV;", "float2 a : <<UV1~uv0>>;")},
		{fails, check.CodeLinkMissing, "SV_ClipDistance", pair("", "<<float a : SV_ClipDistance~bool a : SV_IsFrontFace; uint b : SV_SampleIndex>>;")},
		{fails, check.CodeLinkMissing, "SV_PrimitiveID", []string{vs, "<<" + geometry + "~>>", pixelStage(plain, "uint id : SV_PrimitiveID;")}},
		{fails, check.CodeLinkMissing, "the geometry shader does not", []string{vertexStage(plain, "float a : A;"), geometry, pixelStage(plain, "<<float a : A;~>>")}},
		{fails, check.CodeLinkMissing, "rasterizer needs SV_Position", []string{
			"vs_6_0: float4 main() : <<POSITION~SV_Position>> { return 1; }", "ps_6_0: float4 main() : SV_Target { return 1; }"}},
		{fails, check.CodeLinkMissing, "it is in stream 1", []string{vs, twoStreams, pixelStage(plain, "float b : <<A~B>>;")}},
		{fails, check.CodeLinkMissing, "B0", []string{vs, hullStage("<<~float b : B;>>"), domainStage("float b : B;"), ps}},
		{fails, check.CodeLinkMissing, "mesh shader outputs", []string{meshStage("float4 a : A;", "uint b : B;"), pixelStage(plain, "nointerpolation uint b : B; float4 a : <<C~A>>;")}},
		{fails, check.CodeLinkRegister, "in register 1.xyzw, but", pair("float4 a : A; float4 b : B;", "<<~float4 a : A;>> float4 b : B;")},
		{fails, check.CodeLinkRegister, "1.zw", pair("float2 a : A; float2 b : B;", "<<~float2 a : A;>> float2 b : B;")},
		{fails, check.CodeLinkComponents, "with 4 components", pair("float3 a : A;", "float<<4~2>> a : A;")},
		{fails, check.CodeLinkComponents, "with 1 component,", []string{meshStage("float2 a : A;", "uint b : B;"), pixelStage(plain, "float<<~2>> a : A;")}},
		{fails, check.CodeLinkType, "as int", pair("nointerpolation uint a : A;", "nointerpolation <<int~bool>> a : A;")},
		{fails, check.CodeLinkComponents, "after a hull", []string{vs, hullStage("float3 b : B;"), domainStage("float<<2~3>> b : B;")}},
		{fails, check.CodeLinkUnconsumed, "B0", []string{vs, hullStage("float b : B;"), domainStage("<<~float b : B;>>")}},
		{warns, check.CodeLinkUnconsumed, "SV_Position", []string{vs, hullStage(""),
			"ds_6_0: " + point + `}; [domain("tri")] V main(P p<<~, const OutputPatch<V, 3> v>>) { return (V)0; }`}},
		{warns, check.CodeMeshPayload, "no amplification shader", []string{"ms_6_5: struct V { float4 p : SV_Position; }; struct L { uint n; };" +
			`[numthreads(1, 1, 1)] [outputtopology("line")] void main(<<in payload L l, ~>>out vertices V v[2], out indices uint2 t[1]) { SetMeshOutputCounts(1, 0); v[0].p = 1; }`}},
	})
}

func TestRulesAcrossStages(t *testing.T) {
	const buffer = "cbuffer C : register(b0) { float4 use; };"
	signed := func(signature string) string { return buffer + `[RootSignature("` + signature + `")]` }
	other := pixelStage("cbuffer D : register(b0) { float4 pad; float4 tint; }; static const float4 use = tint;", "")
	runRules(t, setup.together, []rule{
		{fails, check.CodeRootMismatch, "SRV(t0) against nothing", []string{vertexStage(signed("CBV(b0)"), ""), pixelStage(signed("cbv(b0)<<, SRV(t0)~>>"), "")}},
		{fails, check.CodeRootMismatch, "DescriptorTable(UAV(u1)) against DescriptorTable(UAV(u0))", []string{
			vertexStage(signed("DescriptorTable(CBV(b0), UAV(u0))"), ""), pixelStage(signed("DescriptorTable(CBV(b0), UAV(u<<1~0>>))"), "")}},
		{fails, check.CodeRootMismatch, "a table of 5 ranges", []string{
			vertexStage(signed("CBV(b0)"), ""), pixelStage(signed("<<DescriptorTable(SRV(t0), SRV(t1), SRV(t2), SRV(t3), ~>>CBV(b0)<<)~>>"), "")}},
		{fails, check.CodeRootMismatch, "nothing against RootFlags(", []string{
			vertexStage(signed("CBV(b0), RootFlags(<<ALLOW_STREAM_OUTPUT~0>>)"), ""), pixelStage(signed("CBV(b0)"), "")}},
		{fails, check.CodeRootMismatch, "differs", []string{vertexStage(signed("CBV(b0)"), ""), pixelStage(signed("CBV(b0), SRV(t0)"), ""), "<<~rootsig: CBV(b0)>>"}},
		{fails, check.CodeNotCovered, "the vertex shader's root signature", []string{vertexStage(signed("CBV(b0<<, visibility=SHADER_VISIBILITY_VERTEX~>>)"), ""), pixelStage(buffer, "")}},
		{fails, check.CodeNotCovered, "the host's", []string{vertexStage(buffer, ""), `rootsig_1_1 -E RS: #define RS "CBV(b<<1~0>>)"`}},
		{warns, check.CodeRegisterReused, `"D" (b0) for the pixel shader`, []string{vertexStage(buffer, ""), other,
			"rootsig: <<CBV(b0)~CBV(b0, visibility=SHADER_VISIBILITY_VERTEX), CBV(b0, visibility=SHADER_VISIBILITY_PIXEL)>>"}},
		{fails, check.CodeRegisterLayout, `float4 "use" at offset 16`, []string{vertexStage(buffer, ""), pixelStage("cbuffer C : register(b0) { <<float pad;~>> float4 use; float more; };", "")}},
		{fails, check.CodeRegisterLayout, `float4 "tint" at offset 0`, []string{vertexStage(buffer, ""), pixelStage("cbuffer D : register(b0) { float4 tint; };\n#define use tint\n", ""),
			"<<~rootsig: CBV(b0, visibility=SHADER_VISIBILITY_VERTEX), CBV(b0, visibility=SHADER_VISIBILITY_PIXEL)>>"}},
		{fails, check.CodeRegisterLayout, "its stride is 32", []string{
			vertexStage("struct S { float4 a; }; StructuredBuffer<S> s : register(t0);\n#define use s[0].a\n", ""),
			pixelStage("struct S { float4 a; <<float4 b;~>> }; StructuredBuffer<S> s : register(t0);\n#define use s[0].a\n", "")}},
		{fails, check.CodeRegisterLayout, `row_major float4x4 "m"`, []string{
			vertexStage("struct S { float4x4 m; }; ConstantBuffer<S> a : register(b0);\n#define use a.m[0]\n", ""),
			pixelStage("struct S { <<row_major~>> float4x4 m; }; ConstantBuffer<S> a : register(b0);\n#define use a.m[0]\n", "")}},
		{fails, check.CodeRegisterLayout, `uint4 "bits"`, []string{vertexStage(buffer, ""), pixelStage("cbuffer D : register(b0) { uint4 bits; };\n#define use bits\n", ""),
			"rootsig: <<CBV(b0)~CBV(b0, visibility=SHADER_VISIBILITY_VERTEX), CBV(b0, visibility=SHADER_VISIBILITY_PIXEL)>>"}},
	})
}

func TestRulesOfCompiledStages(t *testing.T) {
	element := func(used abi.Mask) []abi.SignatureElement {
		return []abi.SignatureElement{{Semantic: "A", Type: abi.ScalarFloat32, Mask: 7, Used: used}}
	}
	position := abi.SignatureElement{Semantic: "SV_Position", SystemValue: abi.SystemPosition, Type: abi.ScalarFloat32, Register: 1, Mask: 15, Used: 15}
	reader := abi.Shader{Origin: abi.OriginDXIL, Stage: abi.StagePixel, Inputs: element(5)}
	writer := func(used abi.Mask, missing abi.Missing) abi.Shader {
		return abi.Shader{Origin: abi.OriginDXIL, Stage: abi.StageVertex, Outputs: append(element(used), position), Missing: missing}
	}
	sender := abi.Shader{Stage: abi.StageAmplification, PayloadSize: 16}
	mesh := func(size uint32, origin abi.Origin) abi.Shader {
		return abi.Shader{Stage: abi.StageMesh, PayloadSize: size, Origin: origin}
	}
	for _, c := range []struct {
		severity            abi.Severity
		code                abi.Code
		says                string
		fixed, broken, near abi.Shader
	}{
		{warns, check.CodeLinkUnwritten, "A0.z", reader, writer(3, 0), writer(5, 0)},
		{warns, check.CodeNotChecked, "not linked", reader, writer(0, abi.MissingSignatures), writer(7, abi.MissingNames)},
		{fails, check.CodeMeshPayload, "12 bytes", sender, mesh(12, abi.OriginDXIL), mesh(16, abi.OriginDXIL)},
		{warns, check.CodeMeshPayload, "takes no payload", sender, mesh(0, abi.OriginSource), mesh(16, abi.OriginSource)},
		{warns, check.CodeNotChecked, "exports", abi.Shader{Stage: abi.StageLibrary}, abi.Shader{Stage: abi.StageLibrary, Missing: abi.MissingResources}, abi.Shader{Stage: abi.StageLibrary}},
	} {
		t.Run(string(c.code), func(t *testing.T) {
			expect(t, setup{shaders: []*abi.Shader{&c.fixed, &c.broken}}.together(), c.severity, c.code, c.says)
			if got := (setup{shaders: []*abi.Shader{&c.fixed, &c.near}}).together(); len(got) > 0 {
				t.Errorf("the near miss draws:\n%v", got)
			}
		})
	}
}
