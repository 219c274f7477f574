package dxil

import (
	"bytes"
	"math"
	"strings"
)

// trimTypeName removes what the compiler adds around a struct's name.
func trimTypeName(name []byte) []byte {
	for _, prefix := range [...]string{"dx.alignment.legacy.", "hostlayout.", "struct.", "class."} {
		if hasPrefix(name, prefix) {
			name = name[len(prefix):]
		}
	}
	for { // LLVM keeps names apart by suffixes such as .12.
		n := len(name)
		for n > 0 && isDigit(name[n-1]) {
			n--
		}
		if n == len(name) || n == 0 || name[n-1] != '.' {
			break
		}
		name = name[:n-1]
	}
	if string(name) == "anon" {
		return nil
	}
	return name
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || c == '_' || c == ':' || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80
}

// isObjectName reports whether a trimmed name is that of one of HLSL's resource types.
func isObjectName(name []byte) bool {
	if i := bytes.IndexByte(name, '<'); i >= 0 {
		name = name[:i]
	}
	switch string(name) {
	case "SamplerState", "SamplerComparisonState", "RaytracingAccelerationStructure", "ConstantBuffer", "TextureBuffer",
		"AppendStructuredBuffer", "ConsumeStructuredBuffer", "FeedbackTexture2D", "FeedbackTexture2DArray",
		"TextureCube", "TextureCubeArray", "dx.types.Handle":
		return true
	}
	if hasPrefix(name, "RW") {
		name = name[len("RW"):]
	} else if hasPrefix(name, "RasterizerOrdered") {
		name = name[len("RasterizerOrdered"):]
	}
	switch string(name) {
	case "Buffer", "ByteAddressBuffer", "StructuredBuffer", "Texture1D", "Texture1DArray", "Texture2D",
		"Texture2DArray", "Texture2DMS", "Texture2DMSArray", "Texture3D":
		return true
	}
	return false
}

// identifier gives a struct's name without its namespaces and template arguments.
func identifier(name string) string {
	start, end, open := 0, len(name), 0
	for i := range len(name) {
		switch c := name[i]; {
		case c == '<':
			open++
			if open == 1 {
				end = i
			}
		case c == '>' && open > 0:
			open--
		case c == ':' && open == 0:
			start, end = i+1, len(name)
		}
	}
	return name[start:end]
}

// lastArgument gives the 16-bit number that ends a template's arguments, or zero.
func lastArgument(name []byte) (n uint32) {
	digits, closed := bytes.CutSuffix(name[bytes.LastIndexByte(name, ' ')+1:], []byte(">"))
	for _, c := range digits {
		n = 10*n + uint32(c-'0')
		if !closed || !isDigit(c) || n > math.MaxUint16 {
			return 0
		}
	}
	return n
}

// shortNames are HLSL's names for the integers that C++ spells otherwise, longest first.
var shortNames = [...]struct{ long, short string }{
	{"unsigned long long", "uint64_t"}, {"unsigned short", "uint16_t"}, {"unsigned int", "uint"},
	{"long long", "int64_t"}, {"short", "int16_t"},
}

// respell writes template arguments as people do: Range<vector<unsigned int, 3> > becomes
// Range<uint3>. The result is valid until the next call.
func (r *Reader) respell(name []byte) []byte {
	first := bytes.IndexByte(name, '<')
	if first < 0 {
		return name
	}
	out, rest := append(r.spelling[:0], name[:first]...), name[first:]
	for len(rest) > 0 {
		switch {
		case isWordByte(rest[0]):
			out, rest = appendArgument(out, rest)
		case hasPrefix(rest, " >"):
			rest = rest[1:]
		default:
			out, rest = append(out, rest[0]), rest[1:]
		}
	}
	r.spelling = out
	return out
}

// appendArgument moves a word, or a whole vector or matrix type, from text to out.
func appendArgument(out, text []byte) (_, rest []byte) {
	var shape string // with # for a digit from 1 to 4
	switch {
	case hasPrefix(text, "vector<"):
		shape = ", #>"
	case hasPrefix(text, "matrix<"):
		shape = ", #, #>"
	default:
		return appendWord(out, text)
	}
	short, rest := appendWord(out, text[len("vector<"):])
	if len(short) == len(out) || !matches(rest, shape) {
		return appendWord(short[:len(out)], text)
	}
	short = append(short, rest[2])
	if strings.Count(shape, "#") == 2 {
		short = append(short, 'x', rest[5])
	}
	return short, rest[len(shape):]
}

func matches(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i, c := range text[:len(shape)] {
		if shape[i] == '#' && (c < '1' || c > '4') || shape[i] != '#' && c != shape[i] {
			return false
		}
	}
	return true
}

// appendWord moves a word, or an integer type of several, from text to out.
func appendWord(out, text []byte) (_, rest []byte) {
	for _, name := range shortNames {
		if n := len(name.long); hasPrefix(text, name.long) && (n == len(text) || !isWordByte(text[n])) {
			return append(out, name.short...), text[n:]
		}
	}
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return append(out, text[:n]...), text[n:]
}
