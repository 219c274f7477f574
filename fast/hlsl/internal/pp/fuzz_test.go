package pp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// FuzzPreprocessor checks that any text gives one outcome from a new
// Preprocessor, a used one and a cache, and that its tokens read back as themselves.
func FuzzPreprocessor(f *testing.F) {
	paths, err := filepath.Glob("../../../../corpus/frontend/*macro*.hlsl")
	if err != nil || len(paths) == 0 {
		f.Fatalf("no seeds: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text), "", false)
	}
	f.Add("#include \"A.h\"\n#include <a.h>\nF(a,\n#if X\nb\n#endif\n) __LINE__", "#ifndef X\n#define X 1\n#define F(x,...) #x x##X ,##__VA_ARGS__\n#endif", true)
	f.Add("#if __has_include(<a.h>) ? 'a' : -1u/2\n#line 5 \"b\"\n_Pragma(\"pack_matrix(row_major)\") \"a\\x41\\\r\n\"\n#elif defined(B) /*\n*/\n#endif", "#pragma once", false)
	f.Fuzz(func(t *testing.T, main, header string, legacy bool) {
		sources, config := files{"main.hlsl": main, "a.h": header}, Config{IncludeDirs: []string{"."}, LegacyMacroExpansion: legacy}
		got, p := run(t, sources, config), New(nil)
		if diff := cmp.Diff(observe(p, tree(sources), config), got); diff != "" {
			t.Fatalf("an earlier run changes the outcome (-new +used):\n%s", diff)
		}
		if got.Diags.Err() != nil {
			return
		}
		tokens := p.out[:min(len(p.out)-1, 100)]
		places := p.AppendStringPositions(nil, tokens)
		if size := len(p.AppendString(nil, tokens)); len(places) != size+1 {
			t.Fatalf("%d positions for %d bytes", len(places), size)
		}
		for offset, pos := range places[:min(len(places)-1, 100)] {
			if p.Position(pos).Column < 1 {
				t.Fatalf("byte %d has no position", offset)
			}
		}
		// Making a string of a stray backslash or quote gives no proper literal.
		if utf8.ValidString(got.Text) && !strings.Contains(got.Text, `"`) {
			if again := spell(p, p.Tokenize(got.Text)); again != got.Text {
				t.Fatalf("%q reads back as %q", got.Text, again)
			}
		}
	})
}

// FuzzSkip checks that searching inactive text finds the directives that
// tokenizing it finds.
func FuzzSkip(f *testing.F) {
	f.Add("a #\n/*\n#\n*/ #b \"/*\" '\n // /*\n# c /* \n */ d\n\u00a0#")
	f.Fuzz(func(t *testing.T, input string) {
		text, l := []byte("\n"+input+lineEnd), lexer{symbols: newSymbols(16)}
		for at := 0; ; {
			_, want := l.lex(nil, text, at, 0, toDirective)
			for text[want] != '#' && want < len(text)-len(lineEnd) { // it has stopped at a body
				_, want = l.lex(nil, text, want, 0, toDirective)
			}
			if got := nextDirective(text, at); got != want {
				t.Fatalf("from %d the search finds %d, and the lexer %d", at, got, want)
			}
			if text[want] != '#' {
				return
			}
			_, at = l.lex(nil, text, want, 0, toLineEnd)
			if got, ok := endOfLine(text, want); ok && got != at {
				t.Fatalf("the directive at %d ends at %d, and for the lexer at %d", want, got, at)
			}
		}
	})
}
