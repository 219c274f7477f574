package term

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Safe gives text with everything that a terminal would act on (control
// characters, line breaks, direction overrides, invalid UTF-8) spelled as a Go
// escape. Everything taken from an input goes through it before it is printed.
func Safe(text string) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		if needsEscape(r) {
			char = strings.Trim(strconv.QuoteToASCII(char), `"`)
		}
		b.WriteString(char)
		text = text[size:]
	}
	return b.String()
}

func needsEscape(r rune) bool { return r == utf8.RuneError || !strconv.IsGraphic(r) }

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
