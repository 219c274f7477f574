package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/resource"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// pixel gives a pixel shader with declarations, a root signature unless that is
// empty, and a result.
func pixel(declarations, signature, result string) []string {
	if signature != "" {
		signature = `[RootSignature("` + signature + `")]`
	}
	return []string{"ps_6_6:" + declarations + "\n" + signature + "\nfloat4 main() : SV_Target { return " + result + "; }"}
}

func TestResourceRules(t *testing.T) {
	runRules(t, setup.alone, []rule{
		{warns, check.CodeBufferTooLarge, `"C"`, []string{"header: cbuffer C { float4 a[<<4097~4096>>]; };"}},
		{fails, check.CodeElementTooLarge, "32 bytes", []string{"ps_6_0: Texture2D<uint64_t<<4~2>> > idle; void main() {}"}},
		{fails, check.CodeMeshPayload, "16388 bytes", []string{"as_6_5: struct P { uint a[<<4097~4096>>]; }; groupshared P p; [numthreads(1, 1, 1)] void main() { DispatchMesh(1, 1, 1, p); }"}},
		{fails, check.CodeThreadGroup, "33 x 32 x 1", []string{"cs_6_0: [numthreads(<<33~32>>, 32, 1)] void main() {}"}},
		{fails, check.CodeThreadGroup, "64 deep", []string{`lib_6_3: [shader("compute")] [numthreads(1, 1, <<65~64>>)] void f() {}`}},
		{warns, check.CodeUnboundResource, `"b"`, []string{"lib_6_3 <<~-auto-binding-space 0>>: Buffer<float> b; export float f() { return b[0]; }"}},
		{warns, check.CodeMatrixMiscompiled, "to a column", pixel("struct S { <<~row_major>> double2x3 m; }; ConstantBuffer<S> c;", "", "(float)c.m._m00")},
		{warns, check.CodeMatrixMiscompiled, "to a row", pixel("cbuffer C { row_major int64_t<<3~1>>x2 m; };", "", "(float)m._m00")},
		{warns, check.CodeMisalignedMember, "offset 4", pixel("cbuffer C { double d : packoffset(c0.<<y~z>>); };", "", "(float)d")},
		{warns, check.CodeMisalignedMember, "offset 8", pixel("cbuffer C { double2 d : packoffset(c0.<<z~x>>); };", "", "(float)d.y")},
		{warns, check.CodeMisalignedMember, "offset 4", pixel("cbuffer C { float<<~2>> a; double1x1 m; };", "", "(float)m._m00")},
	})
}

func TestRootSignatureRules(t *testing.T) {
	const (
		maps   = "Texture2D maps[4] : register(t2, space1);"
		sample = "maps[0][uint2(0, 0)]"
		tint   = "cbuffer C : register(b0) { float4 tint; float gain; };"
	)
	runRules(t, setup.alone, []rule{
		{fails, check.CodeNotCovered, "t2-t4 in space 1 of parameter 0 holds only part", pixel(maps, "DescriptorTable(SRV(t2, space=1, numDescriptors=<<3~4>>))", sample)},
		{fails, check.CodeNotCovered, "one range SRV(t0, numDescriptors=6, space=1)", pixel(maps, "DescriptorTable(SRV(t0, space=1, numDescriptors=<<4), SRV(t4, space=1, numDescriptors=2~6>>))", sample)},
		{fails, check.CodeNotCovered, "t3 and up in space 1 of parameter 0 holds only part", pixel(maps, "DescriptorTable(SRV(t<<3~2>>, space=1, numDescriptors=unbounded))", sample)},
		{fails, check.CodeNotCovered, "space is 2, not 1", pixel(maps, "DescriptorTable(SRV(t2, space=<<2~1>>, numDescriptors=4), SRV(t9, space=1))", sample)},
		{fails, check.CodeNotCovered, "only to the vertex stage", pixel(tint, "CBV(b0, visibility=SHADER_VISIBILITY_<<VERTEX~PIXEL>>)", "tint")},
		{fails, check.CodeNotCovered, "nearest is the root descriptor b1", pixel(tint, "CBV(b7), CBV(b<<1~0>>)", "tint")},
		{fails, check.CodeNotCovered, "no b register", pixel(tint, "SRV(t0)", "<<tint~1>>")},
		{fails, check.CodeNotCovered, "t4 and up", pixel("ByteAddressBuffer b[] : register(t4);", "SRV(t<<5~4>>)", "b[1].Load(0)")},
		{fails, check.CodeNotCovered, "expected to assign", pixel("float4 tint;", "CBV(b<<4~0>>)", "tint")},
		{fails, check.CodeNotCovered, `"b" (t1)`, pixel("ByteAddressBuffer a, b;", "SRV(t0)<<~, SRV(t1)>>", "a.Load(0) + b.Load(0)")},
		{fails, check.CodeNotCovered, "the host's", append(pixel(tint, "CBV(b0)", "tint"), "rootsig: CBV(b<<1~0, flags=DATA_STATIC>>)")},
		{fails, check.CodeNotCovered, `"f"`, []string{"rootsig: UAV(u<<1~0>>)", `lib_6_3: RWByteAddressBuffer b : register(u0); [shader("compute")] [numthreads(1, 1, 1)] void f() { b.Store(0, 1); }`}},
		{warns, check.CodeNotCovered, `"f"`, []string{"rootsig: CBV(b0)", `lib_6_3: <<~LocalRootSignature L = { "UAV(u0)" };>> RWByteAddressBuffer b : register(u0); [shader("raygeneration")] void f() { b.Store(0, 1); }`}},
		{fails, check.CodeRootDescriptorKind, "no format", pixel("<<~Structured>>Buffer<float4> b;", "SRV(t0)", "b[0]")},
		{fails, check.CodeRootDescriptorKind, "no counter", pixel("RWStructuredBuffer<uint> b;", "UAV(u0)", "b<<.IncrementCounter()~[0]>>")},
		{fails, check.CodeRootDescriptorKind, "tbuffer", pixel("tbuffer T { float4 tint; };", "<<~DescriptorTable(>>SRV(t0)<<~)>>", "tint")},
		{fails, check.CodeDeniedStage, "DENY_PIXEL", pixel(tint, "RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), CBV(b0)", "<<tint~1>>")},
		{warns, check.CodeConstantsTooSmall, "num32BitConstants 5", pixel(tint, "RootConstants(b0, num32BitConstants=<<4~5>>)", "tint")},
		{fails, check.CodeRootTooLarge, "65 DWORDs", pixel("", "DescriptorTable(SRV(t0)), UAV(u0), RootConstants(b0, num32BitConstants=<<62~61>>)", "1")},
		{fails, check.CodeRootScope, "is local", append(pixel("", "", "1"), "rootsig: RootFlags(<<LOCAL_ROOT_SIGNATURE~0>>)")},
		{fails, rootsig.CodeOverlap, "b0 is bound twice", append(pixel("", "", "1"), "rootsig: CBV(b0), CBV(b<<0~1>>)")},
		{fails, rootsig.CodeEmptyTable, "no ranges", pixel("", "DescriptorTable(<<visibility=SHADER_VISIBILITY_ALL~UAV(u0)>>), SRV(t0)", "1")},
		{warns, rootsig.CodeEmptyTable, "no ranges", pixel("", "DescriptorTable(<<visibility=SHADER_VISIBILITY_ALL~UAV(u0)>>), SRV(t0), SRV(t1)", "1")},
		{fails, check.CodeHeapFlag, "ResourceDescriptorHeap", pixel("float4 f() { Buffer<float4> b = ResourceDescriptorHeap[0]; return b[0]; }", "RootFlags(<<SAMPLER~CBV_SRV_UAV>>_HEAP_DIRECTLY_INDEXED)", "f()")},
		{fails, check.CodeInputLayoutFlag, "P0", []string{"rootsig: RootFlags(0)", "vs_6_0: float4 main(uint p : <<P~SV_VertexID>>) : SV_Position { return p; }"}},
		{warns, check.CodeRecursionDepth, "32", []string{"lib_6_3: RaytracingPipelineConfig c = { <<32~31>> };"}},
	})
}

// These need what only a container, or a program, can give.
func TestRulesOfContainers(t *testing.T) {
	const sample, waveIsFirstLane = 60, 110
	buffer := abi.Resource{Class: abi.ClassCBV, Kind: abi.KindCBuffer, Count: 1, Size: 32}
	constants := func(n uint32) *abi.RootSignature {
		return &abi.RootSignature{Version: abi.RootVersion11, Parameters: []abi.RootParameter{{Type: abi.ParameterConstants, Count: n}}}
	}
	typed := func(columns uint16) []abi.Resource {
		return []abi.Resource{{Kind: abi.KindTypedBuffer, Count: 1, Element: &abi.Type{Scalar: abi.ScalarFloat64, Columns: columns}}}
	}
	uses := func(r abi.Resource) abi.Shader {
		return abi.Shader{Stage: abi.StagePixel, Resources: []abi.Resource{r}}
	}
	calls := func(stage abi.Stage, model abi.Model, opcode abi.Opcode, functions ...abi.Function) abi.Shader {
		return abi.Shader{Stage: stage, Model: model, Ops: []abi.Op{{Opcode: opcode}}, Functions: functions}
	}
	for _, c := range []struct {
		severity     abi.Severity
		code         abi.Code
		says         string
		broken, near abi.Shader
	}{
		{warns, check.CodeUnsigned, "not signed", abi.Shader{Digest: abi.DigestUnsigned}, abi.Shader{Digest: abi.DigestBypassed}},
		{warns, check.CodeCorruptDigest, "does not match", abi.Shader{Digest: abi.DigestCorrupt}, abi.Shader{Digest: abi.DigestSigned}},
		{warns, check.CodeOpModel, "WaveIsFirstLane", calls(abi.StagePixel, abi.Model{Major: 5, Minor: 1}, waveIsFirstLane), calls(abi.StagePixel, abi.Model{Major: 6}, waveIsFirstLane)},
		{warns, check.CodeOpStage, "Sample", calls(abi.StageVertex, abi.Model{Major: 6}, sample), calls(abi.StagePixel, abi.Model{Major: 6}, sample)},
		{warns, check.CodeOpStage, "Sample",
			calls(abi.StageLibrary, abi.Model{Major: 6, Minor: 3}, sample, abi.Function{Stage: abi.StageMiss}),
			calls(abi.StageLibrary, abi.Model{Major: 6, Minor: 3}, sample, abi.Function{Stage: abi.StageMiss}, abi.Function{Stage: abi.StageLibrary})},
		{fails, resource.CodeOverlap, "overlaps", abi.Shader{Resources: []abi.Resource{buffer, buffer}}, abi.Shader{Resources: append(typed(1), buffer)}},
		{fails, check.CodeBufferTooLarge, "65552 bytes", uses(abi.Resource{Kind: abi.KindCBuffer, Size: 65552}), uses(abi.Resource{Kind: abi.KindCBuffer, Size: 65536})},
		{fails, check.CodeBufferTooLarge, "65552 bytes", uses(abi.Resource{Kind: abi.KindCBuffer, Size: 65552}), uses(abi.Resource{Kind: abi.KindTBuffer, Size: 65552})},
		{fails, check.CodeStrideTooLarge, "2052 bytes", uses(abi.Resource{Kind: abi.KindStructuredBuffer, Stride: 2052}), uses(abi.Resource{Kind: abi.KindStructuredBuffer, Stride: 2048})},
		{fails, check.CodeCoherentCounter, "has a counter", uses(abi.Resource{Counter: true, GloballyCoherent: true}), uses(abi.Resource{GloballyCoherent: true})},
		{fails, check.CodeElementTooLarge, "24 bytes", abi.Shader{Stage: abi.StagePixel, Resources: typed(3)}, abi.Shader{Stage: abi.StagePixel, Resources: typed(2)}},
		{fails, check.CodeThreadGroup, "1 to 128", abi.Shader{Stage: abi.StageMesh, Threads: [3]uint32{129, 1, 1}}, abi.Shader{Stage: abi.StageMesh, Threads: [3]uint32{1, 1, 128}}},
		{warns, check.CodeConstantsTooSmall, "at least 20 bytes",
			abi.Shader{Stage: abi.StagePixel, Resources: []abi.Resource{buffer}, RootSignature: constants(4)},
			abi.Shader{Stage: abi.StagePixel, Resources: []abi.Resource{buffer}, RootSignature: constants(5)}},
		{warns, check.CodeNotChecked, "does not list",
			abi.Shader{Stage: abi.StagePixel, Missing: abi.MissingResources, RootSignature: constants(4)},
			abi.Shader{Stage: abi.StagePixel, Missing: abi.MissingNames, RootSignature: constants(4)}},
	} {
		t.Run(string(c.code), func(t *testing.T) {
			expect(t, check.Shader(&c.broken, check.Options{}), c.severity, c.code, c.says)
			if got := check.Shader(&c.near, check.Options{}); len(got) > 0 {
				t.Errorf("the near miss draws:\n%v", got)
			}
		})
	}
}

func TestFindingsAreBounded(t *testing.T) {
	s := &abi.Shader{Stage: abi.StagePixel, RootSignature: &abi.RootSignature{Version: abi.RootVersion11}}
	for i := range abi.Register(3 * abi.MaxFindings) {
		s.Resources = append(s.Resources, abi.Resource{Register: i, Count: 1})
	}
	got := check.Shader(s, check.Options{})
	if len(got) != abi.MaxFindings || !slices.ContainsFunc(got[len(got)-1].Notes, func(n abi.Note) bool { return strings.Contains(n.Message, "not listed") }) {
		t.Errorf("got %d findings, the last %+v", len(got), got[len(got)-1])
	}
}

func TestADoublingTypeIsVisitedOnce(t *testing.T) {
	typ := abi.Type{Scalar: abi.ScalarFloat64, Major: abi.MajorColumn, Rows: 2, Columns: 2}
	for range 100 {
		typ = abi.Type{Struct: &abi.Struct{Fields: []abi.Field{{Name: "a", Type: typ}, {Name: "b", Type: typ}}}}
	}
	s := &abi.Shader{Resources: []abi.Resource{{Class: abi.ClassCBV, Kind: abi.KindCBuffer, Count: 1, Fields: typ.Struct.Fields}}}
	if got := check.Shader(s, check.Options{}); len(got) != 2 {
		t.Errorf("want a finding for each of the two innermost members, got %d", len(got))
	}
}
