package abi

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeText gives the contents of a text file as UTF-8, as every reader of text in
// dxabi takes it. A byte order mark selects UTF-8 or UTF-16 and is removed. Without
// one, the result is data itself.
func DecodeText(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xef { // No byte order mark starts with such a byte.
		return data
	}
	text, _, _ := transform.Append(unicode.BOMOverride(transform.Nop), make([]byte, 0, len(data)), data) // Neither decoder fails.
	return text
}
