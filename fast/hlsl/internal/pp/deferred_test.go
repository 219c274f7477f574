package pp

import (
	"fmt"
	"strings"
	"testing"
)

// included preprocesses text as an included file. It gives the tokens as they first come
// out, and with every deferred body in its place.
func included(t *testing.T, text string) (first, whole string) {
	t.Helper()
	p := New(nil)
	tokens, diags := p.Run(tree(files{"main.hlsl": `#include "a.h"`, "a.h": text}), "main.hlsl", Config{})
	if diags != nil {
		t.Fatal(diags)
	}
	return strings.ReplaceAll(spell(p, tokens), Deferred.String(), "..."), run(t, files{"main.hlsl": `#include "a.h"`, "a.h": text}, Config{}).Text
}

func TestWhichBodiesAreDeferred(t *testing.T) {
	for _, c := range [][2]string{
		{"int f(int x = (1)) { if (x) { /* } */ return a_b / 2; } // }\n } int y;", "int f ( int x = ( 1 ) ) { ... } int y ;"},
		{"void f() {}", "void f ( ) { ... }"},
		{"struct S { int f() { return 1; } };", "struct S { int f ( ) { ... } } ;"},
		{"#define F(x) void x()\nF(f) { a; }", "void f ( ) { ... }"},
		{"#define BLOCK(x) { x; }\nvoid f() { BLOCK(a) }", "void f ( ) { ... }"},

		// These are no functions.
		{"cbuffer C : register(b0) { int a; }", "cbuffer C : register ( b0 ) { int a ; }"},
		{"#define BUFFER(x) cbuffer x\nBUFFER(C) { int a; }", "cbuffer C { int a ; }"},
		{"#define ID(x) x\nID(void f() { a; })", "void f ( ) { a ; }"},
		{"void f() {\n#if 1\nif (a) { b; } while (a) { b; } for (;;) { b; } switch (a) { }\n#endif\n}", "void f ( ) { if ( a ) { b ; } while ( a ) { b ; } for ( ; ; ) { b ; } switch ( a ) { } }"},

		// These may end elsewhere, or change what follows.
		{"#define OPEN {\nvoid f() { OPEN } }", "void f ( ) { { } }"},
		{"#define FIRST(a, b) a\nvoid f() { FIRST({, }) } }", "void f ( ) { { } }"},
		{"#define DROP(a)\n#define OPEN DROP(\nvoid f() { OPEN } ) }", "void f ( ) { }"},
		{"#define ID(x) x\nvoid f() { ) ID(() })", "void f ( ) { ) ( ) }"},
		{`void f() { g('}'); }`, `void f ( ) { g ( '}' ) ; }`},
		{"void f() { __COUNTER__; } __COUNTER__", "void f ( ) { 0 ; } 1"},
		{"#define NEXT __COUNTER__\nvoid f() { NEXT; } NEXT", "void f ( ) { 0 ; } 1"},
		{"#define CAT(a, b) a##b\n#define NEXT CAT(__COUN, TER__)\nvoid f() { NEXT; } NEXT", "void f ( ) { 0 ; } 1"},
		{"#define CAT(a, b) a##b\nvoid f() { CAT(_, _COUNTER__); } __COUNTER__", "void f ( ) { 0 ; } 1"},
		{"void f() { g() { } 'a' }", "void f ( ) { g ( ) { } 'a' }"}, // no text is searched twice
		{`#define ROWS _Pragma("pack_matrix(row_major)")` + "\nvoid f() { ROWS }", "void f ( ) { }"},
	} {
		if got, _ := included(t, c[0]); got != c[1] {
			t.Errorf("%q\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestADeferredBodySeesTheMacrosOfItsPlace(t *testing.T) {
	first, whole := included(t, `
#define A 1
#define B(x) x + C
void f() { A B(2) }
#undef A
#define C 3
void g() { A B(A) }
#define A 4
#undef B
#undef C
#define C 5
`)
	if want := "void f ( ) { ... } void g ( ) { ... }"; first != want {
		t.Errorf("got %s, want %s", first, want)
	}
	if want := "void f ( ) { 1 2 + C } void g ( ) { A A + 3 }"; whole != want {
		t.Errorf("got %s, want %s", whole, want)
	}
}

func TestEachBodyFindsItsOwnAmongManyDefinitions(t *testing.T) {
	var text, want strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&text, "#define K %d\nf() { K K }\n#undef K\n", i)
		fmt.Fprintf(&want, "f ( ) { %d %[1]d } ", i)
	}
	if _, got := included(t, text.String()); got+" " != want.String() {
		t.Errorf("got %.200s", got)
	}
}

// FuzzDeferred checks that text gives the same tokens as an included file, whose bodies
// are deferred, as it does as the main file, whose bodies are not.
func FuzzDeferred(f *testing.F) {
	f.Add("#define A(x) {x}\n#define S(x) #x\nint f(int a) { A(a_b) /*}*/ S(g(){ h; }) }\n#undef A\nvoid g(){ A(1); if (a) { } }\n#define A 2\n")
	f.Add("#define N __COUNTER__\n#define P(a,b) a##b\nstruct S { int f() { return P(x,y) + __LINE__; } }; void g() { N } N")
	f.Fuzz(func(t *testing.T, text string) {
		want := run(t, files{"main.hlsl": text}, Config{})
		if want.Diags != nil || strings.Contains(text, "FILE") || strings.Contains(text, "LEVEL") || strings.Contains(text, "include") {
			return
		}
		if got := run(t, files{"main.hlsl": `#include "a.h"`, "a.h": text}, Config{}); got.Text != want.Text || got.Diags != nil {
			t.Fatalf("got %s %v\nwant %s", got.Text, got.Diags, want.Text)
		}
	})
}
