package host

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// text is a name from a shader, or one that is still in the debug information.
type text interface{ string | []byte }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// appendKey appends name in lower case and without underscores, so that
// viewProjection and view_projection have one key.
func appendKey[T text](key []byte, name T) []byte {
	for i := range len(name) {
		switch c := name[i]; {
		case isUpper(c):
			key = append(key, c-'A'+'a')
		case c != '_':
			key = append(key, c)
		}
	}
	return key
}

func nameKey(name string) string { return string(appendKey(nil, name)) }

// withoutPrefixes drops the one-letter prefixes of a member's name, as in m_color,
// gColor and g_vColor. An axis, as in xScale, is part of the name.
func withoutPrefixes[T text](name T) T {
	for {
		for len(name) > 1 && name[0] == '_' {
			name = name[1:]
		}
		if len(name) < 3 || !isLower(name[0]) || name[0] >= 'x' || name[1] != '_' && !isUpper(name[1]) {
			return name
		}
		name = name[1:]
	}
}

// unqualified drops the namespaces, enclosing functions and template arguments of a
// type's name. Go and Zig separate their scopes with a dot.
func unqualified[T text](name T) T {
	start, end, depth := 0, len(name), 0
	for i := range len(name) {
		switch c := name[i]; {
		case c == '<' || c == '[' || c == '(':
			if depth == 0 {
				end = min(end, i)
			}
			depth++
		case c == '>' || c == ']' || c == ')':
			depth = max(depth-1, 0)
		case depth == 0 && (c == ':' || c == '.'):
			start, end = i+1, len(name)
		}
	}
	return name[start:end]
}

// words splits a name at underscores, digits and changes of case, and gives the
// words in lower case: GPULightData2 is gpu, light, data, 2.
func words(name string) (list []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		if i < len(name) && name[i] != '_' && (i == start || !startsWord(name, i)) {
			continue
		}
		if i > start {
			list = append(list, strings.ToLower(name[start:i]))
		}
		start = i
		if i < len(name) && name[i] == '_' {
			start++
		}
	}
	return list
}

func startsWord(name string, i int) bool {
	before, c := name[i-1], name[i]
	return isDigit(before) != isDigit(c) ||
		isUpper(c) && (!isUpper(before) || i+1 < len(name) && isLower(name[i+1]))
}

// affixes are the words that say where or how a struct is kept, and not what it holds.
var affixes = []string{
	"args", "block", "buffer", "cb", "cbuffer", "cbv", "const", "constant", "constants", "consts", "cpu", "data",
	"device", "gpu", "hlsl", "host", "info", "param", "parameters", "params", "pc", "per", "push", "root",
	"shader", "struct", "type", "ubo", "uniform", "uniforms",
}

func isAffix(word string) bool {
	return len(word) == 1 && !isDigit(word[0]) || slices.Contains(affixes, word)
}

// isGeneric reports whether a type's name is all affixes, as UniformData is.
func isGeneric(name string) bool {
	return !slices.ContainsFunc(words(unqualified(name)), func(word string) bool { return !isAffix(word) })
}

// stemKey gives the key of a type's unqualified name without its affixes and its
// single letters, so that c_Frame, FrameCB and FGpuFrameData have one stem.
func stemKey(name string) string {
	for _, layout := range [...]string{"_std140", "_std430", "_natural"} { // Slang adds these.
		name = strings.TrimSuffix(name, layout)
	}
	list := words(name)
	for len(list) > 1 && isAffix(list[len(list)-1]) {
		list = list[:len(list)-1]
	}
	for len(list) > 1 && isAffix(list[0]) && !isDigit(list[1][0]) { // CB0 and Params0 have nothing in common.
		list = list[1:]
	}
	return strings.Join(list, "")
}

// isPadding reports whether a member's name says that it holds nothing.
func isPadding(name string) bool {
	list := slices.DeleteFunc(words(withoutPrefixes(name)), func(word string) bool { return isDigit(word[0]) })
	if len(list) == 0 {
		return name != "" && strings.Trim(name, "_") == "" || len(name) == 2 && name[0] == '_'
	}
	isPad := func(word string) bool { return slices.Contains([]string{"pad", "padd", "padding", "unused"}, word) }
	if isPad(list[0]) || isPad(list[len(list)-1]) {
		return true
	}
	if len(list) > 2 || len(list) == 2 && len(list[1]) > 1 { // One letter may stand for a number.
		return false
	}
	switch numbered := isDigit(name[len(name)-1]); list[0] {
	case "reserved", "dummy", "spare", "filler":
		return true
	case "align", "alignment":
		return numbered || name[0] == '_'
	case "p":
		return numbered && name[0] == '_'
	}
	return false
}

// resembles reports whether one key is the start or the end of another, as pos is
// of position and of lightpos.
func resembles(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) >= 3 && (strings.HasPrefix(b, a) || strings.HasSuffix(b, a))
}

// isCompound reports whether a name has several words, as tapCount does. Unrelated
// structs seldom have such a name in common.
func isCompound(name string) bool {
	return len(slices.DeleteFunc(words(withoutPrefixes(name)), func(word string) bool { return isDigit(word[0]) })) > 1
}

// suggestsBuffer reports whether a host struct has no name, or one like PassData or Push.
func suggestsBuffer(name string) bool {
	return name == "" || slices.ContainsFunc(words(unqualified(name)), func(word string) bool {
		return slices.Contains(affixes, word) && !slices.Contains([]string{"cpu", "device", "host", "info", "struct", "type"}, word)
	})
}

// answersTo reports whether a type has the name given, which may leave out the
// type's outer namespaces.
func answersTo(typeName, given string) bool {
	outer, found := strings.CutSuffix(typeName, given)
	return found && given != "" && (outer == "" || strings.HasSuffix(outer, "::") || strings.HasSuffix(outer, "."))
}

func checkPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil {
		return abi.Diagnostics{{Code: CodePair, Message: fmt.Sprintf("the pattern %q of structs to exclude is malformed", pattern)}}
	}
	return nil
}

func (c *Checker) excludes(name string) bool {
	return name != "" && slices.ContainsFunc(c.Exclude, func(pattern string) bool {
		whole, _ := path.Match(pattern, name) // Check has refused a malformed pattern.
		short, _ := path.Match(pattern, unqualified(name))
		return whole || short || answersTo(name, pattern)
	})
}
