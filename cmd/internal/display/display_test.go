package display

import (
	"regexp"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		`plain "größe" a\b`: `plain "größe" a\b`,
		"\x1b[2Jred\a":      `\x1b[2Jred\a`,
		"a\nb\r\tc":         `a\nb\r\tc`,
		"\u009b1m\u202eabc": `\u009b1m\u202eabc`,
		"\x9b\xff":          `\x9b\xff`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDiagnostics(t *testing.T) {
	var text strings.Builder
	Diagnostics(NewWriter(&text, Plain), abi.Diagnostics{{
		Code: "some-code", Pos: abi.Position{File: "a\x1b.hlsl", Line: 2, Column: 11}, Message: "bad \x1b[31m", Excerpt: "\t/* é */ x;\r",
		Notes: []abi.Note{{Pos: abi.Position{File: "b.h", Line: 1, Column: 201}, Message: "here", Excerpt: strings.Repeat("-", 400)}, {Message: "nowhere"}},
		Fix:   "change it",
	}})
	want := `a\x1b.hlsl:2:11: error: bad \x1b[31m [some-code]
    /* é */ x;
            ^
b.h:1:201: note: here
...` + strings.Repeat("-", 200) + "...\n" + strings.Repeat(" ", 103) + `^
  note: nowhere
  fix: change it
`
	if text.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &text, want)
	}
}

func TestMSBuildSeesOneWarningAndNoError(t *testing.T) {
	var text strings.Builder
	DiagnosticsForMSBuild(NewWriter(&text, Plain), abi.Diagnostics{{
		Severity: abi.SeverityWarning, Code: "some-code", Pos: abi.Position{File: "a.hlsl", Line: 2, Column: 11},
		Message: "odd", Excerpt: "float x; // rounding error: small",
		Notes: []abi.Note{{Pos: abi.Position{File: "b.h", Line: 1}, Message: "an error X1: here"}, {Message: "error: elsewhere"}},
		Fix:   "remove the Warning: too",
	}})
	if !strings.HasPrefix(text.String(), "a.hlsl(2,11): warning some-code: odd\nb.h(1): note: ") {
		t.Errorf("got\n%s", &text)
	}
	// MSBuild takes a line for a diagnostic if it has a category, perhaps a code, and a colon.
	if found := regexp.MustCompile(`(?i)(error|warning)( \s*[^: ]*)?\s*:`).FindAllString(text.String(), -1); len(found) != 1 {
		t.Errorf("MSBuild would see %q in\n%s", found, &text)
	}
}
