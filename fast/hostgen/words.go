package hostgen

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// maxName is the length at which a name from a shader is cut. Compilers have
// limits, and a name may be written out many times.
const maxName = 120

func clip(name string) string { return name[:min(len(name), maxName)] }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool { return isUpper(c) || isLower(c) || isDigit(c) }

func isIdentifier(name string) bool {
	for _, c := range []byte(name) {
		if !isAlnum(c) && c != '_' {
			return false
		}
	}
	return name != "" && name != "_" && !isDigit(name[0])
}

// commentText makes a name safe inside a comment of any of the languages, and
// inside their string literals: whatever could mean something is written as %XX.
func commentText(name string) string {
	var text strings.Builder
	for _, c := range []byte(clip(name)) {
		if isAlnum(c) || strings.IndexByte(" _$:<>,.-#()[]=", c) >= 0 {
			text.WriteByte(c)
		} else {
			fmt.Fprintf(&text, "%%%02X", c)
		}
	}
	if len(name) > maxName {
		text.WriteString("...")
	}
	return strings.TrimSpace(text.String())
}

// quote gives a string literal, with each byte that could mean something written
// by the format escape.
func quote(text, escape string) string {
	literal := []byte{'"'}
	for _, c := range []byte(text) {
		if isAlnum(c) || strings.IndexByte("_.$", c) >= 0 {
			literal = append(literal, c)
		} else {
			literal = fmt.Appendf(literal, escape, c)
		}
	}
	return string(literal) + `"`
}

// words splits a name where its case changes and at all but ASCII letters and
// digits. There is at least one word, and the first starts with a letter.
func words(name string) (list []string) {
	name = clip(name)
	start := 0
	for i := 0; i <= len(name); i++ {
		switch {
		case i == len(name) || !isAlnum(name[i]):
			if start < i {
				list = append(list, name[start:i])
			}
			start = i + 1
		case start < i && isUpper(name[i]) && (isLower(name[i-1]) || startsWord(name[i+1:])):
			list, start = append(list, name[start:i]), i
		}
	}
	if len(list) == 0 {
		return []string{"unnamed"}
	}
	if isDigit(list[0][0]) {
		list[0] = "n" + list[0]
	}
	return list
}

// startsWord reports whether the capital before rest begins a word, as the M of
// MVPMatrix does and the V of SRVs does not.
func startsWord(rest string) bool {
	plural := strings.HasPrefix(rest, "s") && (len(rest) == 1 || !isLower(rest[1]))
	return rest != "" && isLower(rest[0]) && !plural
}

// pascal gives a name as in WorldViewProj. Abbreviations keep their capitals.
func pascal(name string) string {
	const longestAbbreviation = 3
	var text strings.Builder
	list, shouted := words(name), name == strings.ToUpper(name)
	for _, word := range list {
		if shouted && (len(list) > 1 || len(word) > longestAbbreviation) {
			word = strings.ToLower(word)
		}
		text.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return text.String()
}

// pascalApart is like pascal, but keeps words of capitals from running together:
// blurCS_DEBUG is BlurCSDebug, which snake can split again.
func pascalApart(name string) string {
	if name == strings.ToUpper(name) {
		return pascal(name)
	}
	list := words(name)
	for i := len(list) - 1; i > 0; i-- {
		if before := list[i-1]; !isLower(before[len(before)-1]) && list[i] == strings.ToUpper(list[i]) && strings.Contains(name, "_"+list[i]) {
			list[i] = strings.ToLower(list[i])
		}
	}
	return pascal(strings.Join(list, "_"))
}

// snake gives a name as in world_view_proj.
func snake(name string) string { return strings.ToLower(strings.Join(words(name), "_")) }

// shout gives a name as in WORLD_VIEW_PROJ.
func shout(name string) string { return strings.ToUpper(snake(name)) }

// camel gives a name as in worldViewProj.
func camel(name string) string {
	list := words(pascal(name))
	return strings.ToLower(list[0]) + strings.Join(list[1:], "")
}

// The limits on one of the source's comments in the output.
const (
	maxCommentLines = 20
	maxCommentWidth = 200
)

// proseEscapes disarm what would mean something inside a line comment: C++'s
// trigraphs, the code blocks that rustdoc runs as tests, and Go's build constraints.
var proseEscapes = strings.NewReplacer("??/", "?? /", "```", "'''", "~~~", "---", "+build", "+ build")

// prose gives the lines of one of the source's comments, safe after "// " in any
// of the languages.
func prose(comment string) (lines []string) {
	for line := range strings.Lines(comment) {
		printable := strings.FieldsFunc(strings.ToValidUTF8(line, "?"), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
		letters := []rune(proseEscapes.Replace(strings.Join(printable, " ")))
		if len(letters) > maxCommentWidth {
			letters = append(letters[:maxCommentWidth], '.', '.', '.')
		}
		text := strings.TrimRight(string(letters), `\ `) // a backslash would continue the comment
		if len(lines) == maxCommentLines {
			return append(lines, "...")
		}
		if text != "" {
			lines = append(lines, text)
		}
	}
	return lines
}

// A table gives out the identifiers of one scope.
type table struct {
	reserved func(name string) bool // keywords and the like
	taken    map[string]bool
	next     map[string]int // the number to try first after each name
}

type nameSet map[string]bool

func (s nameSet) has(name string) bool { return s[name] }

func setOf(list string) nameSet {
	set := nameSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// newTable takes nil if no name is reserved.
func newTable(reserved func(string) bool, taken ...string) *table {
	if reserved == nil {
		reserved = nameSet{}.has
	}
	t := &table{reserved, map[string]bool{}, map[string]int{}}
	for _, name := range taken {
		t.taken[name] = true
	}
	return t
}

// escape gives name, with an underscore if it is reserved.
func (t *table) escape(name string) string {
	if t.reserved(name) {
		return name + "_"
	}
	return name
}

// claim gives name, escaped, and with a number if it is taken.
func (t *table) claim(name string) string {
	name = t.escape(name)
	stem := name
	if isDigit(name[len(name)-1]) {
		stem += "_"
	}
	for t.taken[name] || t.reserved(name) {
		t.next[stem] = max(t.next[stem], 1) + 1
		name = stem + strconv.Itoa(t.next[stem])
	}
	t.taken[name] = true
	return name
}
