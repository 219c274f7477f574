package pp

import (
	"fmt"
	"slices"
	"testing"
)

func TestContinuedComments(t *testing.T) {
	for text, want := range map[string]string{
		"a // x\\\n  b\nc":                      "2:3 ",
		"a // \x95\\\r\n b\r\nc":                "2:2 ", // Shift-JIS
		"a // x\\ \nb\n// y\\\nc":               "2:1 4:1 ",
		"// x\\\n// y\\\nb":                     "3:1 ",
		"#define M a // x \\\n b\nM":            "2:2 ",
		"// C:\\\n\na":                          "",
		"// \\\n  // art\na":                    "",
		"// #define M a \\\n b":                 "",
		"#define M \"//\" \\\n b":               "",
		"#define M /* // */ a \\\n b":           "",
		"/*\n// x\\\nb */":                      "",
		"#if 0\n// x\\\nb\n#endif":              "",
		"#define M a \\\n b // x\nc // y\\\n d": "4:2 ",
	} {
		got := ""
		for _, d := range run(t, files{"main.hlsl": text}, Config{}).Diags {
			if d.Code != CodeContinuedComment {
				t.Errorf("%q: %v", text, d)
			}
			got += fmt.Sprintf("%d:%d ", d.Pos.Line, d.Pos.Column)
		}
		if got != want {
			t.Errorf("%q: warnings at %q, want %q", text, got, want)
		}
	}
}

func TestContinuedCommentHidesItsLine(t *testing.T) {
	if got := run(t, files{"main.hlsl": "a // x\\\nb\nc"}, Config{}).Text; got != "a c" {
		t.Errorf("got %q", got)
	}
}

func TestCacheRefresh(t *testing.T) {
	before := files{"main.hlsl": "#include \"a.h\"\n#include \"b.h\"\n#include \"c.h\"", "inc/a.h": "far", "b.h": "old", "c.h": "gone", "inc/c.h": "other"}
	after := files{"main.hlsl": before["main.hlsl"], "inc/a.h": "far", "a.h": "near", "b.h": "new", "inc/c.h": "other"}
	p, config := New(nil), Config{Cache: new(Cache), IncludeDirs: []string{"inc"}}
	p.Run(tree(before), "main.hlsl", config)
	if changed := config.Cache.Refresh(tree(before)); changed != nil {
		t.Errorf("nothing changed, but got %q", changed)
	}
	if changed := config.Cache.Refresh(tree(after)); !slices.Equal(changed, []string{"a.h", "b.h", "c.h"}) {
		t.Errorf("got %q", changed)
	}
	tokens, _ := p.Run(tree(after), "main.hlsl", config)
	if got := spell(p, tokens); got != "near new other" {
		t.Errorf("got %q after the refresh", got)
	}
	if got := p.Includes(); !slices.Equal(got, []string{"a.h", "b.h", "inc/c.h"}) {
		t.Errorf("the includes are %q", got)
	}
}
