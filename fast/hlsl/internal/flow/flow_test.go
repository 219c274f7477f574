package flow

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
)

const prelude = "Buffer<float> a, b, c, d; RWBuffer<float> sink;\n"

// analyze gives what the last function in a text reaches.
func analyze(t *testing.T, text string, opts Options) *Reach {
	t.Helper()
	s := &source.Text{Preprocessor: pp.New(syntax.Words())}
	tokens, found := s.Run(fstest.MapFS{"a": {Data: []byte(prelude + text)}}, "a", pp.Config{})
	s.Reset("a")
	unit := new(sema.Unit)
	unit.Check(s, tokens, sema.Options{Version: 2021})
	functions := slices.Collect(unit.Definitions(0))
	var a Analyzer
	var r Reach
	a.Reset(s, unit, opts)
	a.Reach(&r, functions[len(functions)-1])
	if found.Err() != nil || s.Failed() {
		t.Fatal(text, found, s.Diagnostics())
	}
	return &r
}

// summary spells the used resources, and then "?" if the result is approximate.
func summary(r *Reach) string {
	var names []string
	for _, resource := range r.Resources {
		names = append(names, resource.Name)
	}
	slices.Sort(names)
	if r.Approximate {
		names = append(names, "?")
	}
	return strings.Join(names, " ")
}

func TestBodies(t *testing.T) {
	for _, c := range []struct{ want, body string }{
		// Slots.
		{"b", "float2 v = float2(a[0], b[0]); return v.yx.x;"},
		{"a c", "float3 v = a[0]; v.zy = float2(b[0], c[0]); return v.x + v.y;"},
		{"c", "float2x2 m = { a[0], b[0], c[0], d[0] }; return transpose(m)._m01;"},
		{"c", "float2x2 m = { a[0], b[0], c[0], d[0] }; return ((float2x1)m)[1][0];"},
		{"a b", "float2 v[2] = { a[0], c[0], b[0], d[0] }; return v[n].x;"},
		{"a b c", "float v[2] = { a[0], b[0] }; v[n] = c[0]; return v[0];"},
		{"a b c", "float v[2] = { a[0], b[0] }; float x = v[n]; v[0] = c[0]; return x;"},
		{"a b", "float v[2] = { a[0], b[0] }; v[0] += v[n]; return 0;"},
		{"a", "float v[2] = { a[0], b[0] }; float unread = v[n]; return v[0];"},
		{"a b c d", "float v[2][2] = { a[0], b[0], c[0], d[0] }; return v[0][n];"},
		{"a b c d", "float2x2 m = { a[0], b[0], c[0], d[0] }; return m[n].x;"},
		{"a b ?", "float v[1000]; v[0] = a[0]; v[1] = b[0]; return v[0];"},
		{"a", "float x = a[0]; float y = x++; x = b[0]; return y;"},

		// Branches.
		{"a b c", "float x = a[0]; if (b[0] > 0) x = c[0]; return x;"},
		{"b c d", "float x = a[0]; if (b[0] > 0) x = c[0]; else x = d[0]; return x;"},
		{"a", "float x = a[0]; if (b[0] > 0) return x; return x;"},
		{"a b sink", "if (a[0] > 0) return 0; sink[0] = b[0]; return 0;"},
		{"b c", "float x = a[0]; switch (n) { case 0: x = b[0]; case 1: x = c[0] + (n == 0 ? x : 0) * 0; break; default: x = b[0]; } return x;"},
		{"a b", "float x = 0; switch (n) { case 0: x = a[0]; case 1: x += b[0]; } return x;"},
		{"a", "switch (n) { case 0: float y = a[0]; case 1: return y; } return 0;"},

		{"", "float x; if (a[0] > 0) x = n * 2; else x = n * 2; return x;"},
		{"a", "float x; if (a[0] > 0) x = n ? sin(n) : 2; else x = n ? sin(n) : 2; return x;"},

		// Conditions that DXC decides only sometimes.
		{"a b ?", "if (n > 1) { if (n > 1) return a[0]; return b[0]; } return 0;"},
		{"a b ?", "float x = 0; if (n > 0) { x = a[0]; if (n <= 0) x += b[0]; } return x;"},
		{"a", "float x = 0; if (n > 0) { x = a[0]; if (n <= 0) x += a[1]; } return x;"},
		{"a b ?", "float x = 0; [unroll] for (int i = 0; i < 2; i++) { if (i > 5) { if (b[i] > 0) break; } x += a[i]; } return x;"},
		{"a b ?", "float x = 0; [unroll] for (int i = 0; i < 2; i++) { if (n > 0) { if (n > i) return x; } switch (i) { case 7: x += b[i]; } x += a[i]; } return x;"},
		{"a", "float x = 0; [unroll] for (int i = 0; i < 2; i++) { if (i > 5) x += b[i]; x += a[i]; } return x;"},
		{"a b ?", "float x = 0; int m = 3; for (int i = 0; i < n; i++) { if (b[i] > 0 && m > 0) m--; x += a[i]; } return x;"},

		// Loops.
		{"b", "float x = a[0]; for (int i = 0; i < 99; i++) x = b[i]; return x;"},
		{"a b", "float x = a[0]; for (int i = 0; i < n; i++) x = b[i]; return x;"},
		{"a b", "float x = 0, y = 0; for (int i = 0; i < b[0]; i++) { x = y; y = a[i]; } return x;"},
		{"a b", "float x = 0; for (int i = 0; ; i++) { if (b[i] > 0) return x; x = a[i]; }"},
		{"a b c", "float x = 0; while (a[x] > 0) { for (int j = 0; j < n; j++) { if (b[j] > 0) return x; x += c[j]; } } return 0;"},
		{"a b sink", "for (int i = 0; i < n; i++) { if (a[i] > 0) continue; sink[i] = 1; if (b[i] > 0) break; } return 0;"},
		{"a", "float v[2] = { a[0], b[0] }, x = 0; [unroll] for (int i = 0; i < 1; i++) x += v[i]; return x;"},
		{"a b", "float v[3] = { a[0], b[0], c[0] }, x = 0; for (int i = 0; i < 2; i++) x += v[i]; return x;"},
		{"a b c", "float v[3] = { a[0], b[0], c[0] }, x = 0; [loop] for (int i = 0; i < 2; i++) x += v[i]; return x;"},
		{"b", "bool never = false; float x = 0; for (int i = 0; i < n; i++) { if (never) { never = true; x = a[i]; } x += b[i]; } return x;"},
		{"b", "struct S { bool on; } s; for (int i = 0; i < n; i++) if (c[i] > 0) s.on = false; return s.on ? a[0] : b[0];"},

		// Built-in functions.
		{"a", "return lerp(a[0], b[0], 0);"},
		{"b", "return lerp(a[0], b[0], 1);"},
		{"a b", "return dot(float2(a[0], b[0]), float2(1, 0));"},
		{"b", "return mul(float2(a[0], b[0]), float2x2(0, 1, 1, 0)).x;"},
		{"b c", "return cross(float3(a[0], b[0], c[0]), n).x;"},
		{"a", "WaveActiveSum(a[0]); sin(b[0]); return 0;"},
		{"", "return (n & 1) == 2 || uint(n) % 4 > 3 ? a[0] : 0;"},
	} {
		if got := summary(analyze(t, "float test(int n) { "+c.body+" }", Options{})); got != c.want {
			t.Errorf("%s\nuses %q, want %q", c.body, got, c.want)
		}
	}
}

func TestCallsAndStatics(t *testing.T) {
	for _, c := range []struct{ want, text string }{
		{"a", "void f(float x, out float y) { y = 0; y += x; } float test() { float v = a[0]; f(v, v); return v; }"},
		{"b", "void f(inout float x, inout float y) { x = a[0]; y = y * 0 + b[0]; } float test() { float v = c[0]; f(v, v); return v; }"},
		{"a sink", "void f(inout float x) { x = a[0]; } void test() { f(sink[0]); }"},
		{"a", "int next() { static int n = 0; return n++; } float test() { next(); return next() == 1 ? a[0] : b[0]; }"},
		{"a", "static float x = a[0], y = x; float test() { x = b[0]; return y; }"},
		{"a b", "static int n; int bump() { return ++n; } static int first = bump(); static int copy = n; float test() { return copy ? a[0] : b[0]; }"},
		{"a", "static float x = 0; float test(int n) { for (int i = 0; i < n; i++) x *= a[i]; return x; }"},
		{"a", "void scale(inout float x, float by) { x *= by; } float test(int n) { float x = 0; for (int i = 0; i < n; i++) scale(x, a[i]); return x; }"},
		{"", "static float x = 0; float test(int n) { for (int i = 0; i < n; i++) x += a[i] * 0; return x * b[0]; }"},
		{"a", "static int x = 0; float test(int n) { for (int i = 0; i < n; i++) x <<= int(a[i]); return x; }"},
		{"a b c", "[noinline] float f(bool on, float x) { return on ? a[0] : b[0]; } float test() { return f(true, c[0]); }"},
		{"a b ?", "static float s; float f(int n) { return n ? f(n - 1) : s + b[0]; } float test(int n) { s = a[0]; return f(n); }"},
		{"a", "float test(out float x : X, out precise float y : Y) { x = b[0] * 0; y = a[0] * 0; return 0; }"},
	} {
		if got := summary(analyze(t, c.text, Options{})); got != c.want {
			t.Errorf("%s\nuses %q, want %q", c.text, got, c.want)
		}
	}
}

func TestPreciseOutputs(t *testing.T) {
	const text = "struct O { float x : First; float y : Second; }; void test(out float x : First, out float y : Second) { x = a[0] * 0; y = b[0] * 0; }"
	if got := summary(analyze(t, text, Options{PreciseOutputs: []string{"SECOND"}})); got != "b" {
		t.Errorf("uses %q, want b", got)
	}
}

// Past the bound, what is only named counts, and what is not named still does not.
func TestBoundOnWork(t *testing.T) {
	var text strings.Builder
	text.WriteString("static float s; float f0(int i) { return i < 0 ? a[i] : s; }")
	for i := range 40 {
		fmt.Fprintf(&text, "float f%d(int i) { return f%[2]d(i & 7) + f%[2]d(1); }", i+1, i)
	}
	text.WriteString("float test() { s = b[0]; float unread = c[0]; return f40(1); }")
	if got := summary(analyze(t, text.String(), Options{})); got != "a b ?" {
		t.Errorf("uses %q, want a b ?", got)
	}
}
