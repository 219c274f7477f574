package hlsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

const (
	pixel   = "\nfloat4 main() : SV_Target { return 1; }"
	library = "-T lib_6_5"
)

func returning(expression string) string {
	return "\nfloat4 main() : SV_Target { return " + expression + "; }"
}

// hullWith gives a hull shader with 3 control points in and 2 out, whose patch-constant function takes a parameter.
func hullWith(parameter string) string {
	return `struct V { float4 p : P; }; struct F { float edges[2] : SV_TessFactor; };
F factors(` + parameter + `) { return (F)1; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)] [patchconstantfunc("factors")]
V main(InputPatch<V, 3> p) { return p[0]; }`
}

// In each text, «bad|good» marks the difference between a shader that draws the
// diagnostic and one that draws none.
var diagnosticCases = []struct {
	want, args, text string
}{
	{"error syntax", "", "cbuffer C { float a«|;» float b; }"},
	{"error syntax", "", "static int a = 1«|;» Texture2D<float> t;"},
	{"error syntax", "", "cbuffer C { float a; «|}»"},
	{"error syntax", "", "void f() { «|}»"},
	{"error syntax", "", "float a; «}|»"},
	{"error syntax", "", "struct S { float «*|»p; }; cbuffer C { S s; }"},
	{"warning syntax", "", "struct S { float «*|»p; };"},
	{"warning syntax", "", "template <typename«...|» T> struct S {};"},
	{"warning syntax", "-T ps_6_0", returning("1 «+|»")},
	{"error unknown-type", "", "struct S { «Light|float» a; }; StructuredBuffer<S> b;"},
	{"error unknown-type", "", "typedef «Light|float» T; T t;"},
	{"error unknown-type", "", "StructuredBuffer<«Light|float»> b;"},
	{"error unknown-type", "", "struct S : «Base|RayDesc» {}; S s;"},
	{"error unknown-type", "-T ps_6_2 «|-enable-16bit-types»", "float16_t3 a;" + pixel},
	{"error unknown-type", "-T ps_6_0", "float4 main(«Varyings|float» v : V) : SV_Target { return 1; }"},
	{"error unknown-type", "-T ps_6_6", "struct S { «Light|float» a; }; ByteAddressBuffer b;" + returning("b.Load<S>(0).a")},
	{"error undeclared-name", "-T ps_6_0", "«|float tint;»" + returning("tint")},
	{"warning unknown-type", "", "static «Light|float» a;"},
	{"error not-constant", "", "static «|const» uint n = 2; void f() { «n = 3|»; } float a[n];"},
	{"error not-constant", "", "Texture2D t[4 / «0|2»];"},
	{"error not-constant", "-T cs_6_0", "«|static const» uint n «|= 1»; [numthreads(n, 1, 1)] void main() {}"},
	{"error invalid-type", "", "struct S «|{ float a; }»; S s;"},
	{"error invalid-type", "", "struct S { «S|float» a; }; S s;"},
	{"error invalid-type", "", "struct S { float a; }; Texture2D<«S|float»> t;"},
	{"error invalid-type", "", "Texture2D t[«0|1»];"},
	{"error invalid-type", "", "Texture2D t[65536][«65536|65535»];"},
	{"error invalid-type", "", "Texture2D t[2][«|2»];"},
	{"error invalid-type", "", "float a[«|2»];"},
	{"error invalid-type", "", "«unsigned|» float a;"},
	{"error invalid-type", "", "matrix<float, «5|4», 4> a;"},
	{"error invalid-type", "", "«|static» RayQuery<0> q;"},
	{"error invalid-type", "", "template <class T> struct S { T a; }; S<int«, int|»> s;"},
	{"error invalid-type", "-T ps_6_«8|9»", "StructuredBuffer<vector<float, 5> > b;" + pixel},
	{"error invalid-type", "-HV «2018|2021»", "struct S { uint a : 3; }; S s;"},
	{"error invalid-type", "", "struct S { Texture2D t; }; ConstantBuffer<S> c«[2]|»;"},
	{"error invalid-type", "", "float a[«1.5|int(1.5)»];"},
	{"error invalid-type", "", "static const «float|uint» n = 4; Texture2D t[n * 2];"},
	{"error invalid-type", "", "float a[«ceil(3)|max(1, 3)»];"},
	{"error invalid-type", "", "cbuffer C { row_major float4«|x1» a; }"},
	{"error invalid-type", "", "struct S { float4x4 m; }; «column_major|» S s;"},
	{"error invalid-type", "", "row_major «column|row»_major float4x4 m;"},
	{"error invalid-type", "", "typedef column_major float«|2x2» T; T t[2];"},
	{"error invalid-type", "", "RWTexture2D<unorm «int|half»> t;"},
	{"error invalid-type", "", "snorm «uint|min16float»4 a;"},
	{"error invalid-type", "", "Buffer<«snorm|» unorm float4> b;"},
	{"warning invalid-type", "", "struct S { «row_major|» float4 a; };"},
	{"error invalid-type", "", "«cbuffer C { string s; }|string s = \"a\";»"},
	{"error invalid-type", "", "«namespace N {|» static string s = \"a\"; «}|»"},
	{"error invalid-type", "", "struct S { «string|int» s; };"},
	{"error invalid-type", "", "«RW|»Texture2D t;"},
	{"error invalid-type", "", "RWBuffer<«|float»> b;"},
	{"error invalid-type", "", "Texture2DMS«|<float4>» t;"},
	{"error invalid-type", "", "RasterizerOrderedTexture2D«|<uint>» t;"},
	{"error invalid-type", "", "globallycoherent «|RW»ByteAddressBuffer b[2];"},
	{"error invalid-type", "", "cbuffer C { «globallycoherent|» float a; }"},
	{"error invalid-type", "", "«|struct S {» globallycoherent Buffer<uint> b; «|}; S s;»"},
	{"error invalid-type", "", "«|typedef» globallycoherent Buffer<uint> T; «|T t;»"},
	{"error invalid-type", "", "globallycoherent «groupshared uint|texture» t;"},
	{"error invalid-type", "", "row_major struct S { float4x4 m; } «s|»;"},
	{"error invalid-type", "", "typedef float4x4 A«[2]|»; row_major A a;"},
	{"error invalid-type", "", "template <class T> using M = row_major float4x4; column_major «float4|M<int>» a;"},
	{"error invalid-type", "", "vector<float, 2«.0|»> v;"},
	{"error invalid-type", "", "struct S { uint a : 2«.0|»; }; S s;"},
	{"error invalid-type", "", "enum E { A = 1«.5|» }; float a[A];"},
	{"error invalid-type", "", "StructuredBuffer<Texture2D«<float4> |»> b;"},
	{"error unsupported-layout", "-T ps_6_0", "StructuredBuffer<Texture2D> b;" + returning("«b[0].Load(0)|1»")},
	{"warning invalid-type", "-T ps_6_«6|7»", "RWTexture2DMS<float4> t;" + returning("t[uint2(0, 0)]")},
	{"warning invalid-type", "-T ps_6_6", "RWTexture2DMSArray<float4> t;" + returning("«t[uint3(0, 0, 0)]|1»")},
	{"error syntax", "", "cbuffer C«[2]|» { float a; }"},
	{"error redefinition", "", "struct S { float a; float «a|b»; };"},
	{"error redefinition", "", "typedef int T; typedef «float|int» T;"},
	{"error redefinition", "", "«typedef int T|struct T {}»; float T;"},
	{"error redefinition", "", "void f(); float «f|g»;"},
	{"error redefinition", "", "struct S {}; struct «S|T» {};"},
	{"error redefinition", "", "namespace A { cbuffer X { float v; } } namespace B { «cbuffer|namespace» Y { float v; } }"},
	{"error register-invalid", "", "Texture2D t : register(«x|T»0);"},
	{"error register-invalid", "", "Texture2D t : register(t«4294967296|4294967294»);"},
	{"error register-invalid", "", "Texture2D t : register(t0, «set|space»1);"},
	{"error register-invalid", "", "float a : register(c0«, space1|»);"},
	{"error register-invalid", "", "struct S { Texture2D t «: register(t0)|»; }; S s;"},
	{"error register-class", "", "SamplerState s : register(«b|s»0);"},
	{"error register-class", "", "tbuffer T : register(«b|t»0) { float a; }"},
	{"error register-class", "", "float a : register(«t|c»0);"},
	{"error register-conflict", "", "cbuffer C : register(b0) : register(b«1|0») { float a; }"},
	{"error packoffset-invalid", "", "cbuffer C { float a : packoffset(c0.«q|w»); }"},
	{"error packoffset-invalid", "", "cbuffer C { float a : packoffset(«b|c»0); }"},
	{"error packoffset-invalid", "", "Texture2D t «: packoffset(c0)|»;"},
	{"error packoffset-overlap", "", "cbuffer C { float4x4 a : packoffset(c0); float b : packoffset(c«3|4»); }"},
	{"error packoffset-overlap", "", "cbuffer C { double2 a : packoffset(c0.z); float b : packoffset(c«1|2»); }"},
	{"error packoffset-misaligned", "", "cbuffer C { double«4|3» a : packoffset(c0.y); }"},
	{"error packoffset-misaligned", "", "cbuffer C { float«1x1|1» a : packoffset(c0.y); }"},
	{"error packoffset-misaligned", "", "cbuffer C { float a«[1]|» : packoffset(c0.y); }"},
	{"error packoffset-misaligned", "", "«struct|class» S { float f; }; cbuffer C { S a : packoffset(c0.y); }"},
	{"error invalid-bitfield", "", "struct S { min16uint a : «17|16»; }; S s;"},
	{"error cbuffer-too-large", "-T ps_6_0", "float4 a[«4097|4096»];" + returning("a[0]")},
	{"error cbuffer-too-large", "-T ps_6_0", "float4 a[4097];" + returning("«a[0]|1»")},
	{"error cbuffer-too-large", "-T ps_6_0 «|-Vd»", "float4 a[4097];" + returning("a[0]")},
	{"error stride-too-large", "-T ps_6_0", "struct S { float a[«513|512»]; }; StructuredBuffer<S> b;" + returning("b[0].a[0]")},
	{"error coherent-counter", "-T ps_6_0", "globallycoherent RWStructuredBuffer<uint> b;" + returning("b«.IncrementCounter()|[0]»")},
	{"error entry-point", "-T ps_6_0 -E «mian|main»", pixel},
	{"error entry-point", "-T ps_6_0", "float4 «main|other»(float a : A) : SV_Target { return 1; }" + pixel},
	{"error entry-point", library, `struct P { float a; }; [shader("miss")] void m(«|inout P p») {}`},
	{"error entry-point", library, `[shader("raygeneration")] void g(«uint i|») {}`},
	{"error entry-point", library, `[shader("intersection")] «int|void» i() { return «1|»; }`},
	{"error entry-point", library, `struct P { float a; }; [shader("miss")] void m(«|in» out P p) { p.a = 1; }`},
	{"error entry-point", library, `struct P { float a; }; [shader("callable")] void c(«|inout» P p) {}`},
	{"error entry-point", library, `struct P { float a; }; [shader("miss")] void m(inout «float4|P» p) {}`},
	{"error entry-point", library, `struct P { float a; }; [shader("miss")] void m(inout P p«[2]|») {}`},
	{"error entry-point", library, `struct P { «Texture2D|float» a; }; [shader("miss")] void m(inout P p) {}`},
	{"error entry-point", library, `struct P { float a; }; [shader("anyhit")] void h(inout P p, «inout|in» P a) {}`},
	{"error entry-point", library, `struct P { float a; }; [shader("closesthit")] void h(inout P p, «float2|BuiltInTriangleIntersectionAttributes» a) {}`},
	{"error signature-invalid", "-T ps_6_0", "float4 main(float a «|: A») : SV_Target { return 1; }"},
	{"error signature-invalid", "-T ps_6_0", "float4 main(«Texture2D|float» a : A) : SV_Target { return 1; }"},
	{"error attribute-invalid", "-T cs_6_0", "«|[numthreads(1, 1, 1)]» void main() {}"},
	{"error attribute-invalid", "-T cs_6_0", "[numthreads(1, 1«|, 1»)] void main() {}"},
	{"error attribute-invalid", "-T ps_6_0", `[RootSignature(«1|""»)]` + pixel},
	{"error attribute-invalid", library, `[shader("«raygen|raygeneration»")] void f() {}`},
	{"error attribute-invalid", library, `«[RootSignature("")]|» [shader("raygeneration")] void f() {}`},
	{"warning attribute-invalid", "-T ms_6_5", `[outputtopology("«point|line»")] [numthreads(1, 1, 1)] void main() {}`},
	{"error export-invalid", library + " -exports f", "«static|» void f() {}"},
	{"error subobject-invalid", library, "RaytracingPipelineConfig c = { 1«, 2|» };"},
	{"error subobject-invalid", library, "RaytracingPipelineConfig c «|= { 1 }»;"},
	{"error subobject-invalid", library, `SubobjectToExportsAssociation a = { "«|x»", "" };`},
	{"error subobject-invalid", library, "«extern|static» RaytracingPipelineConfig c = { 1 };"},
	{"error subobject-invalid", library, "«namespace N {|» RaytracingPipelineConfig c = { 1 }; «}|»"},
	{"error subobject-invalid", library, "«export void f() {|» RaytracingPipelineConfig c = { 1 }; «}|»"},
	{"error subobject-invalid", library, "export void f(«RaytracingPipelineConfig|uint» c) {}"},
	{"warning macro-missing", "-T ps_6_0 -rootsig-define RS", `#define «RT|RS» "CBV(b0)"` + pixel},
	{"error macro-missing", "-T ps_6_0 -rootsig-define RS", `#define RS«(x)|» "CBV(b0)"` + pixel},
	{"error macro-missing", "-T rootsig_1_1 -E RS", `#define «RT|RS» "CBV(b0)"`},
	{"error binding-table-unreadable", "-T ps_6_0 «-import-binding-table none.csv|»", pixel},
	{"warning matrix-order-dropped", "", "StructuredBuffer<«row|column»_major float3x4> b;"},
	{"warning matrix-order-dropped", "«|-Zpr»", "StructuredBuffer<row_major float3x4> b;"},
	{"warning register-ignored", "", "«cbuffer|namespace» C { float a : register(c3); }"},
	{"warning register-ignored", "-T ps_6_0", "cbuffer C { Texture2D t «: register(t3)|»; }" + returning("t.Load(0)")},
	{"warning register-ignored", "", "Texture2D t : register(t2«[5]|»);"},
	{"warning namespace-ignored", "", "static const int n = 5; namespace a { static const int n = 2; cbuffer C { float f[«|a::»n]; } }"},
	{"warning namespace-ignored", "", "struct S { int i; }; namespace a { struct S { float f; }; namespace b { tbuffer C { «|a::»S s; } } }"},
	{"error invalid-type", "", "struct S { float a[«|2»]; };"},
	{"error register-invalid", "", "cbuffer C : register(«ps, |»b0) { float a; }"},
	{"error entry-point", library, `struct P { «|float a;» }; [shader("miss")] void miss(inout P p) {}`},
	{"error entry-point", library, `struct P { float a; }; struct A { «|float a;» }; [shader("anyhit")] void hit(inout P p, A a) {}`},
	{"error signature-invalid", "-T hs_6_0", hullWith("InputPatch<V, «4|3»> p")},
	{"error signature-invalid", "-T hs_6_0", hullWith("OutputPatch<V, «3|2»> p")},
	{"warning packoffset-mixed", "", "cbuffer C { float a : packoffset(c1); float b «|: packoffset(c0)»; }"},
	{"warning members-overlap", "", "float4 a : register(c0); float b : register(c«0|1»);"},
	{"warning members-overlap", "", "cbuffer C { float4 a : packoffset(c0); float b : packoffset(c«0|1»); }"},
	{"warning members-overlap", "", "cbuffer C { float2 a : packoffset(c0); float b : packoffset(c0.«y|z»); static float s; }"},
	{"warning members-overlap", "", "cbuffer C { float a[2] : packoffset(c0); float b : packoffset(c1.«x|y»); }"},
	{"warning constant-id-ignored", "", "[[vk::constant_id(0)]] «|static» const bool fog = true;"},
	{"warning initializer-ignored", "", "«|static» const float pi = 3.14;"},
	{"warning buffer-takes-room", "", "struct S { «StructuredBuffer|Buffer»<float> b; float f; }; S s;"},
}

// side gives text with the bad (0) or good (1) side of each choice.
func side(text string, which int) string {
	before, rest, ok := strings.Cut(text, "«")
	if !ok {
		return text
	}
	choice, after, _ := strings.Cut(rest, "»")
	return before + strings.Split(choice, "|")[which] + side(after, which)
}

func TestDiagnostics(t *testing.T) {
	for _, c := range diagnosticCases {
		s, diags := reflectText(t, side(c.text, 0), side(c.args, 0))
		if len(diags) != 1 || fmt.Sprint(diags[0].Severity, " ", diags[0].Code) != c.want || (s == nil) != (diags.Err() != nil) {
			t.Errorf("%s %s:\nwant one %s, got %#v", c.text, c.args, c.want, diags)
		}
		if _, diags := reflectText(t, side(c.text, 1), side(c.args, 1)); len(diags) != 0 {
			t.Errorf("%s %s:\nthe near miss draws %v", c.text, c.args, diags)
		}
	}
}

func TestParserResumesAfterErrors(t *testing.T) {
	_, diags := reflectText(t, "cbuffer C {\n  float a b;\n  Light c;\n  float d;\n}\nTexture2D t : register(u0);\nfloat d;", "")
	want := `a.hlsl:2:11: error: expected ";" before "b"
a.hlsl:3:3: error: unknown type name "Light"
a.hlsl:6:15: error: a Texture2D takes a t register, not u0
a.hlsl:7:7: error: redefinition of "d"`
	if diags.Error() != want {
		t.Fatalf("got\n%v", diags)
	}
	if d := diags[3]; d.Excerpt != "float d;" || len(d.Notes) != 1 || d.Notes[0].Pos.Line != 4 {
		t.Errorf("got %+v", d)
	}
}

func TestForgottenDefineIsNamed(t *testing.T) {
	const entry = " void main() {}"
	for _, text := range []string{
		"Texture2D maps[COUNT + 1];", "static const uint n = COUNT; float a[n];", "struct S { uint a : (COUNT); }; S s;",
		"vector<float, COUNT> v;", "[numthreads(COUNT, 1, 1)]" + entry, "[numthreads(1, 1, 1)] [RootSignature(COUNT)]" + entry,
	} {
		if s, diags := reflectText(t, text, "-T cs_6_0"); s != nil || !strings.Contains(diags[0].Message, `"COUNT"`) {
			t.Errorf("%s: got %v", text, diags)
		}
	}
}

func TestErrorsAreCapped(t *testing.T) {
	if _, diags := reflectText(t, strings.Repeat("float a b;\n", 1000), ""); len(diags) != abi.MaxSourceDiagnostics {
		t.Errorf("got %d diagnostics", len(diags))
	}
}
