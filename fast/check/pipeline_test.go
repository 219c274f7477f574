package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

func TestTessellationRules(t *testing.T) {
	vs, hull := vertexStage(plain, ""), hullStage("")
	domain := func(text string) string { return "ds_6_0: " + point + "};" + text }
	runRules(t, setup.together, []rule{
		{fails, check.CodeTessellation, "patch of 4 control points", []string{vs, hull, domain(`[domain("tri")] V main(P p, OutputPatch<V, <<4~3>>> v) { return v[0]; }`)}},
		{fails, check.CodeTessellation, `"quad"`, []string{vs, hull, domain(`struct Q { float e[4] : SV_TessFactor; float i[2] : SV_InsideTessFactor; };
			<<[domain("quad")] V main(Q p~[domain("tri")] V main(P p>>, OutputPatch<V, 3> v) { return v[0]; }`)}},
		{fails, check.CodeLinkUnconsumed, "no patch constants", []string{vs, hull, domain(`[domain("tri")] V main(<<~P p, >>OutputPatch<V, 3> v) { return v[0]; }`)}},
		{fails, check.CodeTessellation, `"triangleadj"`, []string{vs, hull, domainStage(""),
			"gs_6_0: " + point + "}; [maxvertexcount(1)] void main(<<triangleadj V v[6]~triangle V v[3]>>, inout PointStream<V> s) { s.Append(v[0]); }"}},
	})
	s := load(t, vs, hull, domainStage(""))
	s.shaders[1].Missing |= abi.MissingState
	expect(t, s.together(), warns, check.CodeNotChecked, "hull shader's state")
}

func TestWhatStagesWriteAndSend(t *testing.T) {
	sender := "as_6_5: struct L { uint n; float x; }; groupshared L l; [numthreads(1, 1, 1)] void main() { l.n = 1; DispatchMesh(1, 1, 1, l); }"
	mesh := func(members, parameter string) string {
		return "ms_6_5: struct V { float4 p : SV_Position; }; struct L { " + members + ` }; [numthreads(1, 1, 1)] [outputtopology("line")]
			void main(` + parameter + `out vertices V v[2], out indices uint2 t[1]) { SetMeshOutputCounts(1, 0); v[0].p = 1; }`
	}
	runRules(t, setup.together, []rule{
		{warns, check.CodeLinkUnwritten, "UV0.y", []string{
			"vs_6_0: void main(out float4 p : SV_Position, out float2 uv : UV) { p = 1; uv<<.x~>> = 1; }",
			"ps_6_0: float4 main(float4 p : SV_Position, float2 uv : UV) : SV_Target { return uv.xyxy; }"}},
		{fails, check.CodeLinkUnwritten, "SV_Position.w", []string{"vs_6_0: void main(out float4 p : SV_Position) { p<<.xyz~>> = 1; }"}},
		{fails, check.CodeLinkUnwritten, "SV_Depth.x", []string{vertexStage(plain, ""), "ps_6_0: void main(out float z : SV_Depth) { <<~z = 1;>> }"}},
		{warns, check.CodeLinkUnwritten, "SV_InsideTessFactor", []string{vertexStage(plain, ""), domainStage(""),
			strings.Replace(hullStage(""), "return (P)0;", "P p; p.e[0] = p.e[1] = p.e[2] = 1; <<~p.i = 1;>> return p;", 1)}},
		{warns, check.CodeLinkUnwritten, "SV_Target1", []string{vertexStage(plain, ""), "ps_6_0: void main(out float4 a : SV_Target0, out float4 b : SV_Target1) { a = 1; <<~b.x = 1;>> }"}},
		{fails, check.CodeLinkRegister, "B0 one interpolation mode", []string{
			vertexStage(plain, "float2 a : A; float2 b : B;"), pixelStage(plain, "float2 a : A; <<nointerpolation~>> float2 b : B;")}},
		{warns, check.CodeMeshPayload, "sends 8", []string{sender, mesh("uint n; float x;", "<<~in payload L l, >>")}},
		{warns, check.CodeMeshPayload, `float "x" at offset 0`, []string{sender, mesh("<<float x; uint n;~uint n; float x;>>", "in payload L l, ")}},
	})
	s := load(t, meshStage("", "uint a : A;"), pixelStage(plain, ""))
	s.shaders[1].Origin = abi.OriginDXBC
	expect(t, s.together(), fails, check.CodeMixedCompilers, "compile the pixel shader with DXC")
	s.shaders[0] = load(t, vertexStage(plain, "")).shaders[0]
	s.shaders[0].Origin = abi.OriginDXIL
	expect(t, s.together(), warns, check.CodeMixedCompilers, "vertex shader is DXIL")
}

func TestAPixelShaderLinksWithTheRasterizedStream(t *testing.T) {
	const geometry = `gs_6_0: struct V { float4 p : SV_Position; }; struct B { float4 p : SV_Position; float b : B; };
		[maxvertexcount(2)] void main(point V v[1], inout PointStream<V> a, inout PointStream<B> b) { a.Append(v[0]); b.Append((B)0); }`
	s := load(t, vertexStage(plain, ""), geometry, pixelStage(plain, "float b : B;"))
	expect(t, s.together(), fails, check.CodeLinkMissing, "it is in stream 1, and stream 0 is rasterized")
	s.options.RasterizedStream = 1
	expect(t, s.together(), warns, check.CodeLinkMissing, "does not fit stream 0")
	s.shaders[2] = load(t, pixelStage(plain, "")).shaders[0]
	if got := s.together(); len(got) > 0 {
		t.Errorf("a pixel shader that fits both streams draws:\n%v", got)
	}
	s.options.RasterizedStream = 2
	expect(t, s.together(), fails, check.CodeLinkMissing, "outputs nothing")
}

func TestWhatARootSignatureCannotDo(t *testing.T) {
	const sample = `Texture2D<float> t : register(t0); %s s : register(s0); float4 main(float3 uv : UV) : SV_Target { return t.%s; }`
	compares, filters := "ps_6_0:"+fmt.Sprintf(sample, "SamplerComparisonState", "SampleCmp(s, uv.xy, uv.z)"), "ps_6_0:"+fmt.Sprintf(sample, "SamplerState", "Sample(s, uv.xy)")
	const table = "rootsig: DescriptorTable(SRV(t0)), "
	runRules(t, setup.alone, []rule{
		{fails, check.CodeConstantsIndexed, `"rows"`, []string{"rootsig: RootConstants(b0, num32BitConstants=8)",
			"ps_6_0: cbuffer C : register(b0) { float4 rows[2]; }; float4 main(uint i : I) : SV_Target { return rows[<<i~1>>]; }"}},
		{warns, check.CodeSamplerKind, "does not compare", []string{compares, table + "StaticSampler(s0, filter=FILTER_<<MAXIMUM~COMPARISON>>_MIN_MAG_MIP_LINEAR)"}},
		{warns, check.CodeSamplerKind, "without COMPARISON", []string{filters, table + "StaticSampler(s0, filter=FILTER_<<COMPARISON~MAXIMUM>>_MIN_MAG_MIP_LINEAR)"}},
		{warns, check.CodeDeniedParameter, "parameter 0", []string{pixelStage(plain, ""),
			"rootsig: RootFlags(DENY_<<HULL~DOMAIN>>_SHADER_ROOT_ACCESS), CBV(b0, visibility=SHADER_VISIBILITY_HULL)"}},
	})
}

func TestTheRuntimeLetsFXCIndexRootConstants(t *testing.T) {
	s := load(t, "rootsig: RootConstants(b0, num32BitConstants=8)",
		"ps_6_0: cbuffer C : register(b0) { float4 rows[2]; }; float4 main(uint i : I) : SV_Target { return rows[i]; }")
	s.shaders[0].Origin = abi.OriginDXBC
	expect(t, s.alone(), warns, check.CodeConstantsIndexed, `"rows"`)
}

func TestHostFormatsForVulkan(t *testing.T) {
	s := load(t, "vs_6_0 -spirv: float4 main(float4 p : POSITION, float2 unread : UV) : SV_Position { return p; }",
		`ps_6_0 -spirv: struct O { [[vk::location(1)]] float4 color : SV_Target0; [[vk::location(0)]] uint4 id : SV_Target1; };
		O main() { return (O)0; }`)
	s.options.InputLayout = []check.InputElement{{Semantic: "POSITION", Format: "R32G32B32_FLOAT"}}
	s.options.RenderTargets = []check.RenderTarget{{Format: "R32_UINT"}, {Format: "R8G8B8A8_UNORM"}}
	if findings := s.together(); len(findings) != 0 {
		t.Errorf("got %v, want no finding", findings)
	}
	s.options.RenderTargets[0].Format = "R32_FLOAT"
	expect(t, s.together(), warns, check.CodeFormatKind, "render target 0 has the format R32_FLOAT")

	s.shaders[0].Origin = abi.OriginSPIRV
	expect(t, s.together(), fails, check.CodeInputMissing, "UV0")
	s.shaders[0].Inputs[0].Semantic = "inPosition"
	expect(t, s.together(), warns, check.CodeNotChecked, "were not compared")
}

func TestRayTracingCalls(t *testing.T) {
	const (
		scene   = `RaytracingAccelerationStructure world : register(t1); GlobalRootSignature G = { "SRV(t1)" }; struct Big { float4 a[8]; };`
		trace   = "TraceRay(world, 0, 255, 0, 0, 0, (RayDesc)1, p);"
		sphere  = `struct A { float a[<<3~2>>]; }; [shader("intersection")] void Sphere() { ReportHit(1, 0, (A)0); }`
		tracing = `export void Bounce(inout P p) { ` + trace + ` }`
	)
	runRules(t, setup.together, []rule{
		{fails, check.CodePayloadTooLarge, "passes TraceRay a payload of 128", []string{base + scene + `[shader("raygeneration")] void Gen() { <<Big~P>> p; ` + trace + " }"}},
		{fails, check.CodePayloadTooLarge, "allows 0", []string{"lib_6_7 -disable-payload-qualifiers: struct P { float4 color; }; RaytracingShaderConfig Sizes = { <<0~16>>, 8 };" + depth + sky}},
		{fails, check.CodeAttributesTooLarge, "passes ReportHit attributes of 12", []string{base + sphere}},
		{warns, check.CodeHitGroupData, "different payloads: 4 bytes against 16", []string{base + `struct S { float a; };
			[shader("anyhit")] void Any(inout <<S~P>> p, ATTRIBUTES) {} [shader("closesthit")] void Closest(inout P p, ATTRIBUTES) {} TriangleHitGroup Group = { "Any", "Closest" };`}},
		{warns, check.CodeHitGroupData, "is for triangles", []string{lib + depth + `RaytracingShaderConfig Sizes = { 16, 32 }; struct A { float a[<<3~2>>]; };
			[shader("closesthit")] void Closest(inout P p, A a) {} TriangleHitGroup Group = { "", "Closest" };`}},
		{warns, check.CodeHitGroupData, `"Sphere" reports 4`, []string{base + hits + `struct A { float a[<<1~2>>]; };
			[shader("intersection")] void Sphere() { ReportHit(1, 0, (A)0); } ProceduralPrimitiveHitGroup Group = { "", "Closest", "Sphere" };`}},
		{fails, check.CodeConfigValue, "skips both", []string{lib + sizes + sky + "RaytracingPipelineConfig1 Depth = { 1, <<0x300~0x200>> };"}},
		{fails, check.CodeHeapFlag, "no global root signature", []string{"lib_6_6:" + sizes + depth + `[shader("raygeneration")] void Gen() { RWBuffer<uint> b = ResourceDescriptorHeap[0]; b[0] = 1; }`,
			"<<~rootsig: RootFlags(CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED)>>"}},
		{warns, check.CodeRecursionDepth, `the miss shader "Sky"`, []string{lib + `void Bounce(inout P p); [shader("miss")] void Sky(inout P p) { Bounce(p); }`, lib + scene + tracing,
			"rootsig: SRV(t1)", "host:" + sizes + "RaytracingPipelineConfig Depth = { <<1~2>> };"}},
	})
	s := load(t, lib+depth+scene+`RaytracingShaderConfig Sizes = { 128, 8 }; [shader("raygeneration")] void Gen() { Big p; `+trace+" }"+sky)
	if summary, findings := check.Pipeline(s.shaders, s.options); summary == nil || summary.PayloadSize != 128 {
		t.Errorf("got %+v and %v, want a payload of 128 bytes", summary, findings)
	}
}

func TestPipelineChecksEveryEntryPointOfALibrary(t *testing.T) {
	const library = "lib_6_8: RWByteAddressBuffer b : register(u1);"
	runRules(t, setup.together, []rule{
		{fails, check.CodeNotCovered, `"Clear"`, []string{library + `[shader("compute")] [numthreads(1, 1, 1)] void Clear() { b.Store(0, 1); }`, "rootsig: UAV(u<<0~1>>)"}},
		{warns, check.CodeNotCovered, `"Fill"`, []string{library + `export void Fill() { b.Store(0, 1); }` + node("A", "", ""), "rootsig: UAV(u<<0~1>>)"}},
		{fails, check.CodeNotCovered, `"G"`, []string{library + `GlobalRootSignature G = { "UAV(u<<0~1>>)" }; [Shader("node")] [NodeLaunch("thread")] void A() { b.Store(0, 1); }`}},
		{warns, check.CodeNotChecked, "that need one", []string{library + `LocalRootSignature L = { "UAV(u<<0~1>>)" }; [Shader("node")] [NodeLaunch("thread")] void A() { b.Store(0, 1); }`}},
		{fails, check.CodeConstantsIndexed, `"rows"`, []string{library + `cbuffer C : register(b0) { uint4 rows[2]; }; GlobalRootSignature G = { "UAV(u1), RootConstants(b0, num32BitConstants=8)" };
			[Shader("node")] [NodeLaunch("thread")] void A() { b.Store(0, rows[<<b.Load(4)~1>>].x); }`}},
		{warns, check.CodeConstantsIndexed, `"rows"`, []string{library + `cbuffer C : register(b0) { uint4 rows[2]; }; GlobalRootSignature G = { "UAV(u1), RootConstants(b0, num32BitConstants=8)" };
			[Shader("node")] [NodeLaunch("thread")] void A() { b.Store(0, rows[<<b.Load(4)~1>>].x); } [Shader("node")] [NodeLaunch("thread")] void B() { b.Store(0, rows[0].x); }`}},
		{warns, check.CodeNotChecked, "no global root signature", []string{library + `[Shader("node")] [NodeLaunch("thread")] void A() { b.Store(0, 1); }`, "<<~rootsig: UAV(u1)>>"}},
	})
}

const (
	graph = "lib_6_8: struct R { uint a; }; struct Wide { uint a, b; }; struct F { float a; };"
	takes = "ThreadNodeInputRecord<R> r"
)

func node(name, attributes, parameters string) string {
	return `[Shader("node")] [NodeLaunch("thread")] ` + attributes + " void " + name + "(" + parameters + ") {}\n"
}

func sends(to string) string { return takes + ", [MaxRecords(1)] NodeOutput<R> " + to }

func TestWorkGraphRules(t *testing.T) {
	array := node("A", "", `[MaxRecords(1)] [NodeArraySize(3)] <<~[AllowSparseNodes]>> NodeOutputArray<R> B`)
	var chain strings.Builder
	for i := range 22 {
		chain.WriteString(node(fmt.Sprint("N", i), "", sends(fmt.Sprint("N", i+1))))
	}
	runRules(t, setup.together, []rule{
		{fails, check.CodeNodeMissing, `"C"`, []string{graph + node("A", "", sends("<<C~B>>")), graph + node("B", "", takes)}},
		{fails, check.CodeNodeMissing, `"C"`, []string{graph + node("A", "", sends("C")), "<<~collection:>>"}},
		{fails, check.CodeNodeMissing, `"B[1]"`, []string{graph + array + node("B", "", takes) + node("B2", `[NodeID("B", 2)]`, takes)}},
		{fails, check.CodeNodeMissing, "shares the input", []string{graph + node("A", `[NodeShareInputOf("<<C~B>>")]`, takes) + node("B", "", takes)}},
		{fails, check.CodeNodeRecord, "4 bytes against 8", []string{graph + node("A", "", sends("B")) + node("B", "", "ThreadNodeInputRecord< <<Wide~R>> > r")}},
		{warns, check.CodeNodeRecord, `against float "a"`, []string{graph + node("A", "", sends("B")) + node("B", "", "ThreadNodeInputRecord< <<F~R>> > r")}},
		{fails, check.CodeNodeArray, "records of 8 bytes", []string{graph + node("B", "", takes) + node("B1", `[NodeID("B", 1)]`, "ThreadNodeInputRecord< <<Wide~R>> > r")}},
		{warns, check.CodeNodeArray, "both the node", []string{graph + node("B", "", takes) + node("B1", `[NodeID("B", <<0~1>>)]`, takes)}},
		{fails, check.CodeGraphCycle, `"B" outputs to "A"`, []string{graph + node("A", "", sends("B")) + node("B", "", sends("<<A~C>>")) + node("C", "", takes)}},
		{fails, check.CodeGraphCycle, "outputs to itself", []string{graph + node("A", "<<~[NodeMaxRecursionDepth(4)]>>", sends("A"))}},
		{fails, check.CodeNodeArray, "can write to its input", []string{graph + node("B", "", takes) + node("B1", `[NodeID("B", 1)]`, "<<RW~>>"+takes)}},
		{fails, check.CodeNodeArray, "fixed dispatch grid", []string{graph + `struct G { uint3 g : SV_DispatchGrid; };
			[Shader("node")] [NumThreads(1, 1, 1)] [NodeMaxDispatchGrid(2, 1, 1)] void B(DispatchNodeInputRecord<G> g) {}
			[Shader("node")] [NumThreads(1, 1, 1)] [Node<<~Max>>DispatchGrid(2, 1, 1)] [NodeID("B", 1)] void B1(DispatchNodeInputRecord<G> g) {}`}},
		{fails, check.CodeNodeRecord, `"A" outputs to it directly`, []string{graph + node("A", "", sends("<<C~B>>")) + node("B", "", takes) + node("C", `[NodeShareInputOf("B")]`, takes)}},
		{fails, check.CodeNodeRecord, "outputs to itself", []string{graph + node("B", "[NodeMaxRecursionDepth(2)]", sends("<<B~D>>")) + node("C", `[NodeShareInputOf("B")]`, takes) + node("D", "", takes)}},
		{fails, check.CodeNodeRecord, "can write to it", []string{graph + node("B", "", "<<RW~>>"+takes) + node("C", `[NodeShareInputOf("B")]`, takes)}},
		{fails, check.CodeGraphDepth, "A (20 levels) > C (20 levels)", []string{graph + node("A", "[NodeMaxRecursionDepth(20)]", sends("A")+"<<, [MaxRecords(1)] NodeOutput<R> C~>>") +
			node("A1", `[NodeID("A", 1)]`, sends("C")) + node("C", "[NodeMaxRecursionDepth(20)]", sends("C"))}},
		{fails, check.CodeGraphDepth, "33 nodes deep", []string{graph + chain.String() + node("N22", "[NodeMaxRecursionDepth(<<11~10>>)]", sends("N22"))}},
	})
}

func TestWhatIsNotUnderstoodIsSaidAndRefusesNothing(t *testing.T) {
	s := load(t, base+reader+`TriangleHitGroup Group = { "", "" }; LINK(L, "Later", "Reader")`, "rootsig: SRV(t0)")
	library := s.shaders[0]
	library.Resources[0].Kind, library.Subobjects[2].Type = 19, 3
	library.Subobjects = append(library.Subobjects, abi.Subobject{Name: "Later", Kind: 13})
	library.Functions = append(library.Functions, abi.Function{Name: "Novel", Stage: 17})
	for _, says := range []string{"resource of kind 19", "subobject of kind 13", "shader of kind 16", "hit group of type 2"} {
		expect(t, s.together(), warns, check.CodeNotUnderstood, says)
	}
	library.Missing |= abi.MissingFunctions
	expect(t, s.together(), warns, check.CodeNotChecked, "no RDAT")
	expect(t, s.alone(), warns, check.CodeNotChecked, "no RDAT")
}
