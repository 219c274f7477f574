package display

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Safe gives text with everything that a terminal would act on (control
// characters, line breaks, direction overrides, invalid UTF-8) spelled as a Go
// escape. Everything taken from an input goes through it before it is printed.
func Safe(text string) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	safe := make([]byte, 0, len(text)+16)
	var quoted []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if char := text[:size]; needsEscape(r) {
			quoted = strconv.AppendQuoteToASCII(quoted[:0], char)
			safe = append(safe, quoted[1:len(quoted)-1]...)
		} else {
			safe = append(safe, char...)
		}
		text = text[size:]
	}
	return string(safe)
}

func needsEscape(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || !strconv.IsGraphic(r)
}

// SafeJSON spells as \u escapes what JSON leaves raw and a terminal acts on, such
// as U+009B. Any other output has been through [Safe], and has none.
func SafeJSON(text []byte) []byte {
	var safe []byte
	done := 0
	for i, r := range string(text) {
		if r >= 0x7f && r != utf8.RuneError && needsEscape(r) {
			safe = append(safe, text[done:i]...)
			for _, unit := range utf16.AppendRune(nil, r) {
				safe = fmt.Appendf(safe, `\u%04x`, unit)
			}
			done = i + utf8.RuneLen(r)
		}
	}
	return append(safe, text[done:]...)
}

// SafeLines is [Safe] for a message of several lines, which may be indented by tabs.
func SafeLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = Safe(line)
	}
	return strings.Join(lines, "\n")
}

// Plural gives "1 shader" or "2 shaders".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
