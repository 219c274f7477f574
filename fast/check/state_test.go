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

// The pieces of the libraries below.
const (
	lib = `lib_6_3: struct P { float4 color; };
		ByteAddressBuffer buffer : register(t0);
		#define ATTRIBUTES BuiltInTriangleIntersectionAttributes a
		#define LINK(name, subobject, exports) SubobjectToExportsAssociation name = { subobject, exports };
	`
	sizes   = "RaytracingShaderConfig Sizes = { 16, 8 };"
	depth   = "RaytracingPipelineConfig Depth = { 1 };"
	base    = lib + sizes + depth
	sibling = lib + "RaytracingShaderConfig Sizes2 = { 16, 8 }; RaytracingPipelineConfig1 Depth2 = { 1, 0 };"
	sky     = `[shader("miss")] void Sky(inout P p) {}`
	night   = `[shader("miss")] void Night(inout P p) {}`
	reader  = `[shader("miss")] void Reader(inout P p) { p.color = buffer.Load(0); }`
	hits    = `[shader("anyhit")] void Any(inout P p, ATTRIBUTES) {} [shader("closesthit")] void Closest(inout P p, ATTRIBUTES) {}`
	group   = hits + `TriangleHitGroup Group = { "Any", "Closest" };`
	caller  = `float Fog(); [shader("miss")] void Caller(inout P p) { p.color = Fog(); }`
	locals  = `LocalRootSignature A = { "SRV(t0)" }; LocalRootSignature B = { "SRV(t1)" };`
)

func TestExportRules(t *testing.T) {
	runRules(t, setup.together, []rule{
		{fails, check.CodeDuplicateExport, `"Sky"`, []string{base + sky, sibling + "<<" + sky + "~" + night + ">>"}},
		{fails, check.CodeDuplicateExport, `"Group"`, []string{base + group, `lib_6_3: TriangleHitGroup Group<<~2>> = { "Any", "" };`}},
		{fails, check.CodeDuplicateExport, `"Sky"`, []string{base + sky, `lib_6_3: TriangleHitGroup Sky<<~2>> = { "", "" };`}},
		{fails, check.CodeDuplicateExport, `"Sky"`, []string{base + sky, `host: TriangleHitGroup Sky<<~2>> = { "", "" };`}},
		{warns, check.CodeDuplicateExport, `"Depth"`, []string{base + sky, "<<lib_6_3~host>>:" + depth}},
		{fails, check.CodeUnresolved, `calls "Fog"`, []string{base + caller, sibling + "export float Fog<<gy~>>() { return 1; }"}},
		{fails, check.CodeCallCycle, `"Haze" calls "Fog"`, []string{base + caller + "export float Haze() { return <<Fog()~1>>; }", sibling + "float Haze(); export float Fog() { return Haze(); }"}},
		{fails, check.CodeUnresolved, `"Any"`, []string{base + `TriangleHitGroup Group = { "Any", "" };`, "<<~" + sibling + hits + ">>"}},
		{fails, check.CodeUnresolved, `" Night"`, []string{base + sky + night + `LINK(L, "Depth", "Sky;<< ~>>Night")`}},
		{fails, check.CodeUnresolved, `subobject "Deep"`, []string{base + sky + `LINK(L, "<<Deep~Depth>>", "")`}},
		{fails, check.CodeHitGroup, "of the closesthit stage", []string{base + hits + `TriangleHitGroup Group = { <<"Closest", ""~"", "Closest">> };`}},
		{fails, check.CodeHitGroup, "2 overloads", []string{base + `export void F(int a) {} export void F(float a) {} TriangleHitGroup Group = { "<<F~>>", "" };`}},
		{fails, check.CodeBadAssociation, "HitGroup", []string{base + group + `LINK(L, <<"Group", "Depth"~"Depth", "Group">>)`}},
	})
}

func TestAssociationRules(t *testing.T) {
	runRules(t, setup.together, []rule{
		{fails, check.CodeAssociationConflict, "SRV(t0) against SRV(t1)", []string{base + sky + `LocalRootSignature A = { "SRV(t0)" }; LINK(L, "A", "Sky")`,
			lib + `LocalRootSignature B = { "SRV(t<<1~0>>)" }; LINK(M, "B", "Sky")`}},
		{fails, check.CodeAssociationConflict, `hit group "Group"`, []string{base + group + locals + `LINK(L, "A", "Group") LINK(M, "<<B~A>>", "Any")`}},
		{fails, check.CodeAssociationConflict, `the association "M" gives it "B"`, []string{base + sky + locals + `LINK(L, "A", "") <<LINK(M, "B", "")~>>`}},
		{fails, check.CodeAssociationConflict, `"Sky"`, []string{base + sky + locals + `LINK(L, "A", "Sky") LINK(M, "B", "Sky")`,
			`<<~host: SubobjectToExportsAssociation H = { "B", "Sky" };>>`}},
		{warns, check.CodeAmbiguousDefault, `"A" and "B"`, []string{base + sky + night + locals + `<<~LINK(L, "A", "Sky")>>`}},
		{fails, check.CodeHitGroupMismatch, `"Group"`, []string{base + group + locals + `LINK(L, "A", "Any<<~;Closest>>")`}},
		{warns, check.CodeHitGroupMismatch, "has none", []string{base + group + `LocalRootSignature A = { "SRV(t0)" }; LINK(L, "A", "<<Any~Group>>")`}},
		{fails, check.CodeCallSignature, `has no local`, []string{base + caller + `<<~LINK(L, "A", "")>>`, sibling + `LocalRootSignature A = { "SRV(t0)" }; export float Fog() { return 1; }`}},
		{fails, check.CodeCallSignature, "SRV(t0) against SRV(t1)", []string{base + caller + `GlobalRootSignature G = { "SRV(t0)" };`,
			sibling + `<<GlobalRootSignature H = { "SRV(t1)" };~>> export float Fog() { return 1; }`}},
	})
}

func TestConfigRules(t *testing.T) {
	runRules(t, setup.together, []rule{
		{fails, check.CodeConfigMissing, "no shader config", []string{lib + depth + sky, "<<~host:" + sizes + ">>"}},
		{fails, check.CodeConfigMissing, "stays in its own library", []string{base + sky, lib + night + `LINK(L, "Sizes", "") <<~LINK(M, "Depth", "")>>`}},
		{fails, check.CodeConfigMissing, "is no default", []string{base + sky + night + `<<LINK(L, "Sizes", "Sky")~>>`, lib + `LINK(M, "Sizes", "Sky")`}},
		{fails, check.CodeConfigMissing, "no state object config", []string{base + sky + "<<StateObjectConfig S = { 0 };~>>", sibling + night}},
		{warns, check.CodeConfigMissing, `"Fog"`, []string{base + caller, "<<" + lib + "~" + sibling + ">> export float Fog() { return 1; }"}},
		{fails, check.CodeConfigMismatch, "attributes of 12 bytes against 8", []string{base + sky + "RaytracingShaderConfig More = { 16, <<12~8>> };"}},
		{fails, check.CodeConfigMismatch, "flags 0x100", []string{base + sky, lib + night + `LINK(L, "Sizes", "") RaytracingPipelineConfig1 Skip = { 1, <<0x100~0>> };`}},
		{fails, check.CodeConfigValue, "33 bytes", []string{lib + depth + sky + "RaytracingShaderConfig Sizes = { 16, <<33~32>> };"}},
		{fails, check.CodeConfigValue, "0x10", []string{base + sky + "StateObjectConfig S = { <<0x10~0x7cf>> };"}},
		{fails, check.CodeRecursionDepth, `associated with "Sky"`, []string{lib + sizes + sky + "RaytracingPipelineConfig Depth = { <<32~31>> };"}},
		{warns, check.CodeRecursionDepth, "32", []string{lib + sizes + sky + "RaytracingPipelineConfig Deep = { <<32~31>> };", "host:" + depth}},
		{fails, check.CodePayloadTooLarge, "to 20", []string{base + `struct Big { float a[5]; }; [shader("<<miss~callable>>")] void F(inout Big p) {}`}},
		{fails, check.CodePayloadTooLarge, "allows 12", []string{base + sky, "host: RaytracingShaderConfig H = { <<12~16>>, 8 };"}},
		{warns, check.CodePayloadTooLarge, "access qualifiers", []string{"lib_6_7: struct [raypayload] P { float4 color : read(caller) : write(miss); }; RaytracingShaderConfig Sizes = { <<0~16>>, 8 };" + depth + sky}},
		{fails, check.CodeAttributesTooLarge, `"Any"`, []string{lib + depth + hits + "RaytracingShaderConfig Sizes = { 16, <<4~8>> };"}},
	})
}

func TestRootSignaturesOfExports(t *testing.T) {
	samplers := `LocalRootSignature A = { "StaticSampler(s0)" }; LINK(L, "A", "Sky") LocalRootSignature B = `
	runRules(t, setup.together, []rule{
		{fails, check.CodeNotCovered, "no root signature", []string{base + reader, "<<~rootsig: SRV(t0)>>"}},
		{fails, check.CodeNotCovered, `nor the root signature "B"`, []string{base + reader + locals + `GlobalRootSignature G = { "CBV(b0)" }; LINK(L, "<<B~A>>", "Reader")`}},
		{fails, check.CodeNotCovered, `"H"`, []string{base + reader + `GlobalRootSignature G = { "SRV(t0)" }; LINK(L, "G", "Reader")`, `host: GlobalRootSignature H = { "SRV(t<<1~0>>)" };`}},
		{fails, check.CodeNotCovered, "only to the pixel stage", []string{base + reader + `GlobalRootSignature G = { "SRV(t0<<, visibility=SHADER_VISIBILITY_PIXEL~>>)" };`}},
		{fails, check.CodeNotCovered, `"Fog", called from "Caller"`, []string{base + caller + `LocalRootSignature A = { "SRV(t<<1~0>>)" };`, sibling + "export float Fog() { return buffer.Load(0); }"}},
		{fails, check.CodeNotCovered, "has no register", []string{base + `float4 tint; [shader("miss")] void F(inout P p) { p.color = <<tint~1>>; }`}},
		{fails, check.CodeLocalOverlap, "t1 bound twice", []string{base + sky + `GlobalRootSignature G = { "DescriptorTable(SRV(t0, numDescriptors=2))" }; LocalRootSignature A = { "CBV(b0), SRV(t<<1~2>>)" };`}},
		{fails, check.CodeLocalSampler, "maxLOD=1", []string{base + sky + night + samplers + `{ "SRV(t0), StaticSampler(s0<<, maxLOD=1~>>)" };`}},
		{fails, check.CodeRecordTooLarge, "4068 bytes", []string{base + sky + `LocalRootSignature A = { "RootConstants(b0, num32BitConstants=1), SRV(t0), RootConstants(b1, num32BitConstants=<<1013~1012>>)" };`}},
		{fails, check.CodeRootScope, "no other root flags", []string{base + sky + `LocalRootSignature A = { "RootFlags(<<ALLOW_STREAM_OUTPUT~LOCAL_ROOT_SIGNATURE>>)" };`}},
		{fails, check.CodeRootScope, "visible to all", []string{base + sky + `LocalRootSignature A = { "CBV(b0, visibility=SHADER_VISIBILITY_<<PIXEL~ALL>>)" };`}},
		{fails, check.CodeRootScope, "used as a global", []string{base + sky, "rootsig: RootFlags(<<LOCAL_ROOT_SIGNATURE~0>>)"}},
	})
}

func TestStaticSamplersAreCounted(t *testing.T) {
	samplers := func(from, to int) (text string) {
		for i := from; i < to; i++ {
			text += fmt.Sprintf("StaticSampler(s%d, maxLOD=%[1]d), ", i)
		}
		return text
	}
	const last = "StaticSampler(s9000, maxLOD=<<9000~0>>)"
	runRules(t, setup.together, []rule{
		{fails, check.CodeRootTooLarge, "has 2033 different", []string{base + sky, "rootsig: " + samplers(0, 2032) + last}},
		{fails, check.CodeRootTooLarge, "the state object has 2033", []string{
			base + sky + `LocalRootSignature A = { "` + samplers(2000, 2032) + last + `" };`, "rootsig: " + samplers(0, 2000)}},
	})
}

func TestCollectionRules(t *testing.T) {
	const open = "StateObjectConfig S = { 3 };"
	runRules(t, setup.together, []rule{
		{fails, check.CodeConfigMissing, `"Reader"`, []string{"<<~collection:>>", lib + open + reader + caller + `TriangleHitGroup G = { "Far", "" }; LINK(L, "Away", "Gone")`}},
		{warns, check.CodeCollectionFlags, "LOCAL_DEPENDENCIES", []string{"collection:", base + caller + "<<~" + open + ">>"}},
		{fails, check.CodeCollectionFlags, "EXTERNAL_DEPENDENCIES", []string{"collection:", lib + depth + `StateObjectConfig S = { <<1~2>> }; LINK(L, "Depth", "Gone")`}},
		{fails, check.CodeUnresolved, `"Fog"`, []string{"collection:", base + caller + "StateObjectConfig S = { <<2~1>> };"}},
		{fails, check.CodeNotCovered, "neither", []string{"collection:", base + open + reader + `GlobalRootSignature G = { "CBV(b0)" }; <<LocalRootSignature A = { "SRV(t1)" };~>>`}},
	})
}

func TestSubobjectsThatOnlyAHostCanMake(t *testing.T) {
	for says, o := range map[string]abi.Subobject{
		"is for triangles": {Kind: abi.SubobjectHitGroup, Type: abi.HitGroupTriangle, Intersection: "Sky"},
		"is procedural":    {Kind: abi.SubobjectHitGroup, Type: abi.HitGroupProcedural},
		"unknown type":     {Kind: abi.SubobjectHitGroup},
		"lacks the flag":   {Kind: abi.SubobjectLocalRootSignature, RootSignature: &abi.RootSignature{Version: abi.RootVersion11}},
	} {
		s, code := load(t, base+sky), check.CodeHitGroup
		if s.options.Subobjects = []abi.Subobject{o}; o.RootSignature != nil {
			code = check.CodeRootScope
		}
		expect(t, s.together(), fails, code, says)
	}
}

func TestTracingAtDepthZero(t *testing.T) {
	s := load(t, lib+sizes+sky+"RaytracingPipelineConfig Depth = { 0 };")
	if got := s.together(); len(got) > 0 {
		t.Errorf("without TraceRay: %v", got)
	}
	s.shaders[0].Missing |= abi.MissingCalls
	s.shaders[0].Ops = []abi.Op{{Opcode: 157}}
	expect(t, s.together(), warns, check.CodeRecursionDepth, "TraceRay")
}

func TestMangledNames(t *testing.T) {
	const byInt, byFloat = "\x01?Fog@@YAMH@Z", "\x01?Fog@@YAMM@Z"
	withNames := func(called string, defined ...string) setup {
		s := load(t, base+caller, sibling, "lib_6_3: ")
		s.shaders[0].Functions[0].Dependencies = []string{called}
		for i, name := range defined {
			s.shaders[1+i].Functions = []abi.Function{{Name: "Fog", MangledName: name, Stage: abi.StageLibrary}}
		}
		return s
	}
	for _, s := range []setup{withNames(byInt, byInt, byFloat), withNames(byInt, ""), withNames("Fog", byFloat)} {
		if err := s.together().Err(); err != nil {
			t.Error(err)
		}
	}
	expect(t, withNames(byInt, byFloat).together(), fails, check.CodeUnresolved, `"Fog"`)
	expect(t, withNames(byInt, byInt, byInt).together(), fails, check.CodeDuplicateExport, `"Fog"`)
}

func TestSummary(t *testing.T) {
	s := load(t, base+group+reader+`GlobalRootSignature G = { "SRV(t0)" };
		LocalRootSignature A = { "RootConstants(b0, num32BitConstants=7), SRV(t1)" }; LINK(L, "A", "Group")
		struct Big { float a[9]; }; [shader("callable")] void Call(inout Big p) {}`)
	got, findings := check.Pipeline(s.shaders, s.options)
	export := func(name string, stage abi.Stage, local string, record uint32) check.Export {
		return check.Export{
			Name: name, File: "0.hlsl", Stage: stage, HitGroup: stage == abi.StageNone, RecordSize: record,
			GlobalRootSignature: "G", LocalRootSignature: local, ShaderConfig: "Sizes", PipelineConfig: "Depth",
		}
	}
	want := &check.StateObject{PayloadSize: 16, AttributeSize: 8, Exports: []check.Export{
		export("Any", abi.StageAnyHit, "A", 0), export("Closest", abi.StageClosestHit, "A", 0),
		export("Reader", abi.StageMiss, "", 32), export("Call", abi.StageCallable, "", 32), export("Group", abi.StageNone, "A", 96),
	}}
	if diff := cmp.Diff(want, got); diff != "" || findings != nil {
		t.Errorf("%v\n(-want +got):\n%s", findings, diff)
	}
}

// Many shaders with root signatures of their own that all call one large function.
func TestWorkIsBounded(t *testing.T) {
	withShaders := func(n int) abi.Diagnostics {
		s := load(t, base+"export void Large() {}")
		library := s.shaders[0]
		library.Functions[0].ResourceIndexes = slices.Repeat([]uint32{99}, abi.MaxCheckSteps/100)
		for i := range n {
			name := fmt.Sprint("Miss", i)
			local := &abi.RootSignature{Version: abi.RootVersion11, Flags: abi.RootLocal, Parameters: []abi.RootParameter{{Type: abi.ParameterCBV, Register: uint32(i)}}}
			library.Functions = append(library.Functions, abi.Function{Name: name, Stage: abi.StageMiss, Dependencies: []string{"Large"}})
			library.Subobjects = append(library.Subobjects,
				abi.Subobject{Name: name + "Local", Kind: abi.SubobjectLocalRootSignature, RootSignature: local},
				abi.Subobject{Name: name + "Link", Kind: abi.SubobjectAssociation, Subobject: name + "Local", Exports: []string{name}})
		}
		return s.together()
	}
	expect(t, withShaders(101), fails, check.CodeLimit, "steps")
	if got := withShaders(99); len(got) > 0 {
		t.Error(got)
	}
}

// A long name is cut in findings, and counts against the limit where it is not.
func TestLongNamesAreNotMultiplied(t *testing.T) {
	long := strings.Repeat("N", 1<<20)
	withShaders := func(n int, text string, edit func(*abi.Shader)) abi.Diagnostics {
		s := load(t, text)
		library := s.shaders[0]
		edit(library)
		for i := range n {
			f := library.Functions[0]
			f.Name = fmt.Sprint("Miss", i)
			library.Functions = append(library.Functions, f)
		}
		return s.together()
	}
	resource := func(s *abi.Shader) { s.Resources[0].Name = long }
	config := func(s *abi.Shader) { s.Subobjects[0].Name = long }
	callee := func(s *abi.Shader) { s.Functions[0].Dependencies = []string{long} }
	for code, got := range map[abi.Code]abi.Diagnostics{
		check.CodeNotCovered:      withShaders(0, base+reader, resource),
		check.CodePayloadTooLarge: withShaders(0, lib+"RaytracingShaderConfig Small = { 4, 8 };"+depth+sky, config),
		check.CodeUnresolved:      withShaders(0, base+sky, callee),
	} {
		if size := len(fmt.Sprint(got[0].Message, got[0].Notes, got[0].Fix)); size > 10_000 {
			t.Fatalf("%s takes %d bytes", code, size)
		}
		expect(t, got, fails, code, "NNN...")
	}
	expect(t, withShaders(40, base+sky, config), fails, check.CodeLimit, "steps")
	expect(t, withShaders(40, base+sky, callee), fails, check.CodeLimit, "steps")
	if got := withShaders(20, base+sky, config); len(got) > 0 {
		t.Errorf("%d findings below the limit", len(got))
	}
}
