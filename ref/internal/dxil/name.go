package dxil

import (
	"slices"
	"strings"

	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// name gives a struct's name without what the compiler adds around it.
func (r *reader) name(t *bitcode.Type) string {
	name, known := r.names[t]
	if known {
		return name
	}
	name = r.TypeName(t)
	for _, prefix := range []string{"dx.alignment.legacy.", "hostlayout.", "struct.", "class."} {
		name = strings.TrimPrefix(name, prefix)
	}
	for { // LLVM keeps names apart by suffixes such as .12.
		stem := strings.TrimRight(name, "0123456789")
		if stem == name || !strings.HasSuffix(stem, ".") {
			break
		}
		name = strings.TrimSuffix(stem, ".")
	}
	if name == "anon" {
		name = ""
	}
	r.names[t] = name
	return name
}

// isObject reports whether a name is that of one of HLSL's resource types.
func isObject(name string) bool {
	name, _, _ = strings.Cut(name, "<")
	for _, access := range []string{"", "RW", "RasterizerOrdered"} {
		rest, ok := strings.CutPrefix(name, access)
		if ok && slices.Contains([]string{
			"Buffer", "ByteAddressBuffer", "StructuredBuffer", "Texture1D", "Texture1DArray", "Texture2D",
			"Texture2DArray", "Texture2DMS", "Texture2DMSArray", "Texture3D",
		}, rest) {
			return true
		}
	}
	return slices.Contains([]string{
		"TextureCube", "TextureCubeArray", "FeedbackTexture2D", "FeedbackTexture2DArray",
		"AppendStructuredBuffer", "ConsumeStructuredBuffer", "ConstantBuffer", "TextureBuffer",
		"SamplerState", "SamplerComparisonState", "RaytracingAccelerationStructure", "dx.types.Handle",
	}, name)
}

// identifier gives a struct's name without its namespaces and template arguments.
func identifier(name string) string {
	var word []byte
	open, ended := 0, false
	for _, c := range []byte(name) {
		switch {
		case c == '<':
			open, ended = open+1, true
		case c == '>' && open > 0:
			open--
		case c == ':' && open == 0:
			word, ended = nil, false
		case !ended:
			word = append(word, c)
		}
	}
	return string(word)
}

// respell writes template arguments as people do: Range<vector<unsigned int, 3> > becomes
// Range<uint3>.
func respell(name string) string {
	template, _, _ := strings.Cut(name, "<")
	out, rest := []byte(template), name[len(template):]
	for rest != "" {
		var piece string
		piece, rest = cutArgument(rest)
		out = append(out, piece...)
	}
	return string(out)
}

// cutArgument respells the start of text: a vector or matrix type, a word, or one byte.
func cutArgument(text string) (piece, rest string) {
	for template, extents := range map[string]int{"vector<": 1, "matrix<": 2} {
		inner, ok := strings.CutPrefix(text, template)
		if !ok {
			continue
		}
		scalar, rest := cutWord(inner)
		var digits []string
		for len(rest) > 2 && rest[:2] == ", " && '1' <= rest[2] && rest[2] <= '4' {
			digits, rest = append(digits, rest[2:3]), rest[3:]
		}
		if scalar != "" && len(digits) == extents && strings.HasPrefix(rest, ">") {
			return scalar + strings.Join(digits, "x"), rest[1:]
		}
	}
	if word, rest := cutWord(text); word != "" {
		return word, rest
	}
	if strings.HasPrefix(text, " >") {
		return "", text[1:]
	}
	return text[:1], text[1:]
}

// cutWord gives the word at the start of text, with HLSL's names for C++'s integers.
func cutWord(text string) (word, rest string) {
	for long, short := range map[string]string{
		"unsigned long long": "uint64_t", "long long": "int64_t", "unsigned short": "uint16_t", "short": "int16_t",
		"unsigned int": "uint",
	} {
		if rest, ok := strings.CutPrefix(text, long); ok && (rest == "" || !isWordByte(rest[0])) {
			return short, rest
		}
	}
	for rest = text; rest != "" && isWordByte(rest[0]); {
		rest = rest[1:]
	}
	return strings.TrimSuffix(text, rest), rest
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == ':' || c >= 0x80
}
