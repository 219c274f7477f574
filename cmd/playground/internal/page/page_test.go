package page

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/hostgen"
	"github.com/google/go-cmp/cmp"
)

func respond(text string, request Request) Response {
	request.Main = "a.hlsl"
	return Respond(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, request)
}

func TestReorder(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"comments go along": {
			"cbuffer C { // the block\n  // one\n  float a; // two\n  float4 b;\n\n  float c; /* three */\n};",
			"cbuffer C { // the block\n  float4 b;\n  // one\n  float a; // two\n\n  float c; /* three */\n};",
		},
		"a list of names is split": {
			"cbuffer C {\r\n\tfloat a, b[2] = {1, 2};\r\n\tfloat4 v; float c;\r\n};",
			"cbuffer C {\n\tfloat b[2] = {1, 2};\n\tfloat a;\n\tfloat c; float4 v;\n};",
		},
		"a struct with a base and a method": {
			"struct B { float4 x; };\nstruct S : B { float a; float f() { return a; } float4 b; float c; };\nConstantBuffer<S> s;",
			"struct B { float4 x; };\nstruct S : B { float4 b; float f() { return a; } float a; float c; };\nConstantBuffer<S> s;",
		},
		"a directive":                      {"cbuffer C {\nfloat a;\n#if 1\nfloat4 b;\n#endif\nfloat c;\n};", ""},
		"a macro":                          {"#define M(t, n) t n\ncbuffer C { M(float, a); M(float4, b); M(float, c); };", ""},
		"a comment that would hide code":   {"cbuffer C { float a; // one\nfloat4 b; float c; };", ""},
		"a type that would change meaning": {"typedef float4 T;\nstruct S { float a; typedef float4x4 T; T b; float c; };\nConstantBuffer<S> s;", ""},
	} {
		got := respond(c.before, Request{Reorder: 1})
		switch {
		case got.Failed:
			t.Errorf("%s: %v", name, got.Findings)
		case c.after == "" && (got.Edit != nil || !strings.Contains(fmt.Sprint(got.Notes), "by hand")):
			t.Errorf("%s: got %v, %v", name, got.Edit, got.Notes)
		case c.after != "":
			if diff := cmp.Diff(&Edit{"a.hlsl", c.after}, got.Edit); diff != "" {
				t.Errorf("%s: %v\n%s", name, got.Notes, diff)
			}
		}
	}
}

func TestCellsLeadToTheirDeclarations(t *testing.T) {
	got := respond("struct S { float3 v; };\ncbuffer C { float a; S s[2]; };", Request{View: ViewLayout})
	var cells []string
	for _, r := range got.Pictures[0].Sides[0].Rows {
		for _, c := range r.Cells {
			text := fmt.Sprint(c.Path, " ", c.Offset, "+", c.Size)
			for _, index := range c.Members {
				text += " " + got.Members[index].String()
			}
			cells = append(cells, text)
		}
	}
	want := []string{
		"a 0+4 a.hlsl:2:19", "padding 4+12", "s[0].v 16+12 a.hlsl:1:19 a.hlsl:2:24", "padding 28+4",
		"s[1].v 32+12 a.hlsl:1:19 a.hlsl:2:24", "padding 44+4",
	}
	if diff := cmp.Diff(want, cells); diff != "" {
		t.Error(diff)
	}
}

func TestASourceWithErrorsShowsWhatWasUnderstood(t *testing.T) {
	const text = "#include \"absent.h\"\ncbuffer C { float a; float4 b; float c; Unknown u; float after; };\nTexture2D map;\nvoid f() {"
	got := respond(text, Request{View: ViewLayout, Vulkan: "scalar"})
	if !got.Failed || len(got.Findings) == 0 || len(got.Pictures) != 1 || got.Pictures[0].Orders != nil {
		t.Fatalf("%+v", got)
	}
	var cells []string
	for _, s := range got.Pictures[0].Sides {
		for _, r := range s.Rows {
			for _, c := range r.Cells {
				if !c.Padding && !slices.Contains(cells, fmt.Sprint(c.Path, c.Offset)) {
					cells = append(cells, fmt.Sprint(c.Path, c.Offset))
				}
			}
		}
	}
	if diff := cmp.Diff([]string{"a0", "b16", "c32", "b4", "c20"}, cells); diff != "" {
		t.Error(diff)
	}
	if got := respond(text, Request{View: ViewInterface}); !got.Failed || !strings.Contains(fmt.Sprint(got.Sections), "map") {
		t.Errorf("%+v", got)
	}
	for _, request := range []Request{{View: ViewCode, Language: hostgen.CPP}, {View: ViewLayout, Reorder: 1}} {
		if got := respond(text, request); !got.Failed || got.Code != "" || got.Edit != nil {
			t.Errorf("%+v gave %+v", request, got)
		}
	}
}

func TestMistakesInTheSettingsAreFindings(t *testing.T) {
	for _, request := range []Request{{Flags: "-T"}, {Flags: `-D "open`}, {Types: "Absent"}} {
		if got := respond("float x;", request); !got.Failed || len(got.Findings) == 0 {
			t.Errorf("%+v gave %+v", request, got)
		}
	}
}

func TestLargeResultsAreCutWithANote(t *testing.T) {
	var text strings.Builder
	for i := range maxCells / 2 {
		fmt.Fprintf(&text, "cbuffer C%d { float a%[1]d; };\n", i)
	}
	for _, view := range []View{ViewLayout, ViewInterface, ViewCode} {
		got := respond(text.String(), Request{View: view, Language: hostgen.CPP})
		if len(got.Pictures) >= maxCells/2 || len(got.Sections) > maxTableRows || got.Code != "" || !strings.Contains(fmt.Sprint(got.Notes), "; dxabi ") {
			t.Errorf("%s: %v", view, got.Notes)
		}
	}
}

// FuzzRespond starts from the page's examples.
func FuzzRespond(f *testing.F) {
	paths, _ := filepath.Glob("../../web/examples/*.hlsl")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		f.Add(string(text), "", 1)
	}
	f.Fuzz(func(t *testing.T, text, flags string, order int) {
		for _, request := range []Request{{View: ViewLayout, Vulkan: "default"}, {View: ViewInterface}, {Reorder: order}} {
			request.Flags = flags
			if got := respond(text, request); got.Failed && (len(got.Findings) == 0 || got.Findings[0].Code == "internal-error") {
				t.Fatalf("%+v", got)
			}
		}
	})
}
