// Package llvmtext spells names in LLVM's assembly language.
package llvmtext

import (
	"fmt"
	"regexp"
	"strings"
)

var plain = regexp.MustCompile(`^[-a-zA-Z._][-a-zA-Z._0-9]*$`)

// Name gives name as it follows % or @: in quotes unless it is a plain
// identifier, with awkward bytes in hexadecimal.
func Name(name string) string {
	if plain.MatchString(name) {
		return name
	}
	return `"` + Escaped(name) + `"`
}

// Escaped gives name as it stands between quotes.
func Escaped(name string) string {
	var text strings.Builder
	for _, c := range []byte(name) {
		if ' ' <= c && c <= '~' && c != '"' && c != '\\' {
			text.WriteByte(c)
		} else {
			fmt.Fprintf(&text, `\%02X`, c)
		}
	}
	return text.String()
}
