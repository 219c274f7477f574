package hlsl_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

func draftOf(t *testing.T, text string) *hlsl.Draft {
	t.Helper()
	var r hlsl.Reflector
	d, err := r.Draft(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", hlsl.Options{Stage: abi.StagePixel, Model: abi.Model{Major: 6}})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func span(start, end abi.Position) string {
	return fmt.Sprintf("%d:%d-%d:%d", start.Line, start.Column, end.Line, end.Column)
}

func TestDraftKeepsWhatWasUnderstood(t *testing.T) {
	for _, c := range []struct{ text, resources, problems string }{
		{"cbuffer C { float a; float2 b; }" + returning("a"), "C{a@0 b@4}", ""},
		{"#include \"gone.h\"\n#include <lost.h>\nTexture2D t;" + pixel, "t{}", "file-not-found 1:10-1:18, file-not-found 2:10-2:18"},
		{"cbuffer C {\n  float a;\n  Light b;\n  float c;\n}\nTexture2D t;", "C{a@0} t{}", "unknown-type 3:3-3:8"},
		{"cbuffer C {\n  float a;\n  float b c;\n  float d;\n}", "C{a@0}", "syntax 3:11-3:12"},
		{"float a; Light b; float c; Texture2D t;", "$Globals{a@0} t{}", "unknown-type 1:10-1:15"},
		{"cbuffer C {\n  float a;\nTexture2D t;\ncbuffer D { float b; }", "C{a@0} D{b@0} t{}", "syntax 1:11-1:12"},
		{"void f() {\n  if (true) {\n}\ncbuffer D { float b; }", "D{b@0}", "syntax 1:10-1:11"},
		{"struct S {\n  float a;\nConstantBuffer<S> c;\n#pragma pack_matrix(row_major)\nfloat2x4 m; float e;", "$Globals{m@0 e@32} c{c@0}", "syntax 1:10-1:11"},
		{"Texture2D t;" + returning("missing"), "t{}", "undeclared-name 2:36-2:43"},
		{"Texture2D t;", "t{}", "entry-point 0:0-0:0"},
	} {
		d := draftOf(t, c.text)
		var resources, problems []string
		for _, r := range d.Shader.Resources {
			resources = append(resources, r.Name+"{"+offsets(r.Fields)+"}")
			if !d.Complete && (r.Unused || r.Register != abi.NoRegister) {
				t.Errorf("%s:\n%s is predicted to be unused %v at %v", c.text, r.Name, r.Unused, r.Register)
			}
		}
		for _, p := range d.Problems {
			problems = append(problems, string(p.Code)+" "+span(p.Pos, p.End))
		}
		if got := strings.Join(resources, " "); got != c.resources || strings.Join(problems, ", ") != c.problems || d.Complete != (c.problems == "") {
			t.Errorf("%s:\ngot %s with %q, complete %v", c.text, got, problems, d.Complete)
		}
	}
}

func TestDraftGivesTheRangesOfDeclarations(t *testing.T) {
	d := draftOf(t, "#define END(x) x;\nnamespace a {\n  struct S { int i; } s;\n  float ? bad;\n}\ncbuffer C { float END(v) }\nvoid f() {\n}")
	var got []string
	for _, decl := range d.Declarations {
		got = append(got, fmt.Sprint(decl.Kind, " ", decl.Name, " ", span(decl.Start, decl.End)))
	}
	want := []string{"4 a 2:1-5:2", "2 a::S 3:3-3:25", "0 a::s 3:3-3:25", "3 C 6:1-6:27", "0 v 6:13-6:25", "1 f 7:1-8:2"}
	if !slices.Equal(got, want) {
		t.Errorf("want %q\ngot  %q", want, got)
	}
}

func TestUndeclaredNames(t *testing.T) {
	const head = "struct S { float a; float m() { return a; } }; namespace N { static float v; }\n"
	for text, want := range map[string]string{
		returning("x"):                         "error undeclared-name",
		returning("f(1)"):                      "error undeclared-name",
		returning("N::x"):                      "error undeclared-name",
		returning("M::v"):                      "error undeclared-name",
		returning("((S)0).b"):                  "error undeclared-name",
		returning("((S)0).f()"):                "error undeclared-name",
		returning("(Light)0"):                  "error unknown-type",
		returning("late") + "int late;":        "error undeclared-name",
		"static float s = x;" + returning("s"): "error undeclared-name",
		"float f() { for (int i = 0; i < 2; i++) {} return i; }" + returning("f()"):       "error undeclared-name",
		"template <class T> float f(T t) { return t.b; }" + returning("f((S)0)"):          "error undeclared-name",
		"float unreached() { return x; }" + pixel:                                         "",
		"template <class T> float never(T t) { return t.b + g(t); }" + pixel:              "",
		"float f() { float g(); return g(); } float g() { return 1; }" + returning("f()"): "",
		returning("__builtin_future(N::v) + dx::Future()"):                                "",
		"float f() { int p = future 1; return p; }" + returning("f()"):                    "warning undeclared-name",
		"template <class... T> float f() { return 1; }" + returning("f()"):                "warning undeclared-name",
	} {
		got := ""
		if _, diags := reflectText(t, head+text, "-T ps_6_6"); len(diags) > 0 {
			last := diags[len(diags)-1]
			got = fmt.Sprint(last.Severity, " ", last.Code)
		}
		if got != want {
			t.Errorf("%s:\nwant %q, got %q", text, want, got)
		}
	}
}
