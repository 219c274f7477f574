package hlsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

func TestDeclarationHasOneMatrixOrder(t *testing.T) {
	const names = " float2x4\n#pragma pack_matrix(row_major)\na,\n#pragma pack_matrix(column_major)\nb;"
	for _, text := range []string{
		"cbuffer C {" + names + "}",
		"struct S {" + names + "}; ConstantBuffer<S> c;",
		"typedef" + names + "cbuffer C { a first; b second; }",
	} {
		if size := mustReflect(t, text, "").Resources[0].Size; size != 64 {
			t.Errorf("%s:\ngot %d bytes, want two row-major matrices in 64", text, size)
		}
	}
}

func TestSharedBeforeBuffer(t *testing.T) {
	s := mustReflect(t, "shared cbuffer C : register(b2) { float a; } shared tbuffer T : register(t1) { float b; }", "")
	if len(s.Resources) != 2 || s.Resources[0].Register != 2 || s.Resources[1].Kind != abi.KindTBuffer {
		t.Errorf("got %+v", s.Resources)
	}
}

func TestBufferSeesItsNamespaceAfterTheGlobalScope(t *testing.T) {
	const text = "namespace a { static const int n = 2; cbuffer C { float4 f[n]; } }"
	if size := mustReflect(t, text, "").Resources[0].Size; size != 32 {
		t.Errorf("alone: got %d bytes, want 32", size)
	}
	if s, _ := reflectText(t, "static const int n = 5;"+text, ""); s.Resources[0].Size != 80 {
		t.Errorf("with a global of that name: got %d bytes, want 80", s.Resources[0].Size)
	}
}

func TestLibraryOfManyExports(t *testing.T) {
	const n = 20000
	var text strings.Builder
	text.WriteString("struct P { float4 c; }; struct A { float2 b; };\n")
	for i := range n {
		fmt.Fprintf(&text, "[shader(\"closesthit\")] void hit%d(inout P p, A a) { p.c = 1; }\n", i)
	}
	if got := len(mustReflect(t, text.String(), library).Functions); got != n {
		t.Errorf("got %d functions, want %d", got, n)
	}
}

func TestNormalizedInputsPackWithIntegers(t *testing.T) {
	s := mustReflect(t, "float main(snorm float a : A, float b : B, uint c : C) : SV_Target { return a; }", "-T ps_6_0")
	if in := s.Inputs; in[0].Register != 0 || in[1].Register != 1 || in[2].Register != 0 {
		t.Errorf("got %+v", in)
	}
}

// The sizes are DXC's.
func TestTemplatesInBuffers(t *testing.T) {
	for _, c := range []struct {
		name, text string
		size       int
	}{
		{"a value becomes a bool", "template <bool b> struct S { float v; }; template <> struct S<true> { float4 v[2]; }; typedef S<(6 & 4)> M;", 48},
		{"a value becomes unsigned", "template <uint n> struct S { float v; }; template <> struct S<0xffffffff> { float4 v[2]; }; typedef S<-1> M;", 48},
		{"a later name", "static const int N = 1; namespace n { template <class T> struct S { float4 a[N]; }; static const int N = 3; } typedef n::S<int> M;", 32},
		{"a dependent base", `static const int N = 1; template <class T> struct P { static const int N = 3; float z; };
			template <class T> struct Q : P<T> { float4 a[N]; }; typedef Q<int> M;`, 48},
		{"a template as an argument", `template <class T, int N> struct X { T v[N]; }; template <class T> struct U { float u; };
			template <template <class, int> class F, class T, int N> struct U<F<T, N> > { F<T, N + 2> u; }; typedef U<X<float4, 1> > M;`, 64},
	} {
		if size := mustReflect(t, c.text+"cbuffer C { M m; float last; }", "").Resources[0].Size; int(size) != c.size {
			t.Errorf("%s: got %d bytes, want %d", c.name, size, c.size)
		}
	}
}
