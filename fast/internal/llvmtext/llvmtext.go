// Package llvmtext spells names in LLVM's assembly language.
package llvmtext

// AppendName appends sigil, which is % or @, and name, quoted and escaped as
// LLVM's printer does it unless it is a plain identifier.
func AppendName(dst []byte, sigil byte, name []byte) []byte {
	dst = append(dst, sigil)
	if isPlain(name) {
		return append(dst, name...)
	}
	return append(AppendEscaped(append(dst, '"'), name), '"')
}

// AppendEscaped appends text as it stands between the quotes of a name or string.
func AppendEscaped(dst, text []byte) []byte {
	const digits = "0123456789ABCDEF"
	for _, c := range text {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			dst = append(dst, '\\', digits[c>>4], digits[c&15])
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

func isPlain(name []byte) bool {
	for i, c := range name {
		letter := 'a' <= c|0x20 && c|0x20 <= 'z' || c == '-' || c == '.' || c == '_'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return len(name) > 0
}
