package hlsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

// numbered repeats a line, in which %[1]d counts from 1 and %[2]d from 0.
func numbered(n int, line string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, line+"\n", i+1, i)
	}
	return text.String()
}

func TestLimitsAreRefused(t *testing.T) {
	const million, many = 1_000_000, 20_000
	repeat := strings.Repeat
	for name, c := range map[string]struct{ text, want string }{
		"parentheses":  {returning(repeat("(", million) + "1" + repeat(")", million)), "nest more than"},
		"negations":    {"float a[" + repeat("!", million) + "1];", "nest more than"},
		"assignments":  {returning(repeat("a = ", many) + "1"), "nest more than"},
		"conditionals": {returning(repeat("a ? 1 : ", many) + "1"), "nest more than"},
		"blocks":       {"float4 main() : SV_Target " + repeat("{", many) + repeat("}", many), "nest more than"},
		"dead loops":   {"float4 main() : SV_Target { if (0) " + repeat("for (;;) ", many) + "; }", "nest more than"},
		"lists":        {"float a[] = " + repeat("{", many) + "1" + repeat("}", many) + ";", "nest more than"},
		"namespaces":   {repeat("namespace a {", many), "nest more than"},
		"definitions":  {repeat("struct {", many), "nest more than"},
		"arguments":    {repeat("vector<", many), "nest more than"},
		"constants":    {"static const int c0 = 1;" + numbered(5000, "static const int c%d = c%d;") + "float a[c5000];", "nest more than"},
		"structs":      {"struct S0 {};" + numbered(200, "struct S%d { S%d a; };"), "structs nest"},
		"dimensions":   {"typedef float T0;" + numbered(40, "typedef T%[2]d T%[1]d[1];") + "T40 a;", "dimensions"},

		"endless struct":   {"template <int N> struct S { S<N + 1> a; }; S<0> s;", "instantiated more than"},
		"endless default":  {"template <class T = int> struct S; template <class T = S<> > struct S {}; S<> s;", "instantiated more than"},
		"endless variable": {"template <int N> static const int v = v<N + 1>; float a[v<0>];", "limit"},
		"endless function": {"template <int N> float f() { return f<N + 1>(); }" + returning("f<0>()"), "instantiated more than"},
		"branching templates": {"template <int N, int M> struct S { static const int v = S<N - 1, 2 * M>::v + S<N - 1, 2 * M + 1>::v; };" +
			"template <int M> struct S<0, M> { static const int v = 1; }; float a[S<30, 1>::v];", "steps"},
		"locals":             {"float4 main() : SV_Target { int " + repeat("a, ", 1<<20) + "a; }", "names are declared"},
		"statements":         {"float4 main() : SV_Target {" + repeat(";", source.MaxNodes/2) + "}", "nodes"},
		"doubling resources": {"struct S0 { Texture2D t; };" + numbered(40, "struct S%d { S%d a, b; };") + "S40 s;", "resources"},
		"plain resources":    {numbered(abi.MaxSourceResources+1, "Texture2D t%d; // %d") + pixel, "resources"},
		"plain buffers":      {numbered(abi.MaxSourceResources+1, "cbuffer B%d {} // %d") + pixel, "resources"},
		"resource array":     {"struct S { Texture2D t[4000000000]; }; S s;", "resources"},
		"doubling struct":    {"struct S0 { float a; };" + numbered(60, "struct S%d { S%d a, b; };") + "S60 s;" + pixel, "4 GiB"},
		"overflowing array":  {"float a[4294967296][4294967296][4294967296];" + pixel, "4 GiB"},
	} {
		if s, diags := reflectText(t, c.text, "-T ps_6_6"); s != nil || !strings.Contains(diags.Error(), c.want) {
			t.Errorf("%s: got %.300v", name, diags.Error())
		}
	}
}

// These would take exponential time, or overflow the stack, if done naively.
func TestLargeGraphsAreRead(t *testing.T) {
	for name, text := range map[string]string{
		"doubling empty structs":   "struct S0 {};" + numbered(100, "struct S%d { S%d a, b; };") + "S100 s; static const S100 z = (S100)0;" + returning("sizeof(z)"),
		"doubling calls":           "Texture2D t; float4 f0(int i) { if (i) return t.Load(i); return 0; }" + numbered(100, "float4 f%d(int i) { return f%[2]d(2 * i) + f%[2]d(2 * i + 1); }") + returning("f100(1)"),
		"doubling names":           "template <class A, class B> struct P {}; typedef int T0;" + numbered(100, "typedef P<T%[2]d, T%[2]d> T%[1]d;") + "T100 t;" + pixel,
		"a long chain of calls":    "float f0() { return 1; }" + numbered(20_000, "float f%d() { return f%d(); }") + returning("f20000()"),
		"nested loops":             "float4 main(int n : N) : SV_Target { int a = 0, b = 0;" + strings.Repeat("for (int i = 0; i < 1; i++) if (a < n) for (bool on = false; b < n; on = true) ", 200) + "a += b++; return a; }",
		"nested unrolled loops":    "float4 main(int n : N) : SV_Target {" + strings.Repeat("[unroll] for (int i = 0; i < 1000; i++) ", 9) + "n *= i; return n; }",
		"many stores at any index": "float4 main(int n : N) : SV_Target { float a[256];" + numbered(20_000, "a[n + %d] = a[n - %d];") + "return a[0]; }",
		"a long sum":               "float a;" + returning(strings.Repeat("a + ", 50_000)+"a"),
		"a long else-if":           "float4 main(int i : I) : SV_Target {" + numbered(10_000, "if (i == %d) return %d; else") + " return 0; }",
		"the most resources":       numbered(abi.MaxSourceResources, "Texture2D t%d; // %d") + pixel,
		"many stores to members":   "struct S { int a[63]; int b; }; float4 main() : SV_Target { S s = (S)0;" + numbered(50_000, "s.b = %d - %d;") + "return s.b; }",
		"recursion":                "float f(); float g() { return f(); } float f() { return g(); } static float s = s;" + returning("f() + s"),
		"using cycle":              "namespace A {} namespace B { using namespace A; float x; } namespace A { using namespace B; } namespace C { float y; } using namespace A;" + returning("x + __y()"),
	} {
		if s, diags := reflectText(t, text, "-T ps_6_6"); s == nil {
			t.Errorf("%s: got %.300v", name, diags.Error())
		}
	}
}
