package page

import (
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/dxabi/dxabi/cmd/internal/diagram"
	"github.com/dxabi/dxabi/fast/abi"
)

// An Edit is the new text of a file.
type Edit struct {
	File string `json:"file"`
	Text string `json:"text"`
}

var errByHand = errors.New("these members cannot be moved safely, because of a macro, a directive or the way they are declared; reorder them by hand")

// reorder moves declarations into a tighter order. It gives the edit only if reading
// the new text shows the same members in that order.
func reorder(files fs.FS, request Request, r *reading) (*Edit, error) {
	pictures, _, err := diagram.Pictures(r.shader, nil)
	if err != nil {
		return nil, err
	}
	var orders []diagram.Order
	for _, p := range pictures {
		orders = append(orders, p.Orders...)
	}
	if request.Reorder < 1 || request.Reorder > len(orders) {
		return nil, errors.New("the text has changed, and that order no longer applies")
	}
	order := orders[request.Reorder-1]
	members := slices.DeleteFunc(slices.Clone(order.Members), func(f abi.Field) bool { return f.Base })
	file := members[0].Pos.File
	data, err := r.files.ReadFile(file)
	if err != nil {
		return nil, errByHand
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(abi.DecodeText(data)))
	text, moved := moveDeclarations(text, members, order.Names)
	if !moved {
		return nil, errByHand
	}
	after := read(overlay{files, fstest.MapFS{file: {Data: []byte(text)}}}, request)
	if after.shader == nil || !declaresInOrder(after.shader, members, order.Names) {
		return nil, errByHand
	}
	return &Edit{file, text}, nil
}

// An overlay is a file system with some files replaced.
type overlay struct {
	fs.FS
	edited fstest.MapFS
}

func (o overlay) Open(name string) (fs.File, error) {
	if o.edited[name] != nil {
		return o.edited.Open(name)
	}
	return o.FS.Open(name)
}

// declaresInOrder reports whether some buffer or struct of s has members, with their types, in the order of names.
func declaresInOrder(s *abi.Shader, members []abi.Field, names []string) (found bool) {
	types := map[string]string{}
	for _, m := range members {
		types[m.Name] = m.Type.String()
	}
	visited := map[*abi.Struct]bool{nil: true}
	var visit func([]abi.Field)
	enter := func(t *abi.Type) {
		if t != nil && !visited[t.Struct] {
			visited[t.Struct] = true
			visit(t.Struct.Fields)
		}
	}
	visit = func(fields []abi.Field) {
		own := slices.DeleteFunc(slices.Clone(fields), func(f abi.Field) bool { return f.Base })
		found = found || slices.EqualFunc(own, names, func(f abi.Field, name string) bool { return f.Name == name && f.Type.String() == types[name] })
		for i := range fields {
			enter(&fields[i].Type)
		}
	}
	for _, r := range s.Resources {
		visit(r.Fields)
		enter(r.Element)
	}
	for i := range s.Types {
		enter(&s.Types[i].Type)
	}
	return found
}

// A statement is one declaration of one or more members, with its comments.
type statement struct {
	start, end int
	members    int
}

var (
	commentOrString = regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"`)
	trailingComment = regexp.MustCompile(`^[ \t]*(?://[^\n]*|/\*[^\n]*?\*/[ \t]*(?m:$))`)
)

// moveDeclarations gives text with the members' declarations in the order of names.
// Each takes its comments along, and whatever stands between them stays where it is.
func moveDeclarations(text string, members []abi.Field, names []string) (string, bool) {
	statements, declarations := findDeclarations(text, members)
	if statements == nil || len(declarations) != len(names) {
		return "", false
	}
	var out strings.Builder
	written := 0
	for _, s := range statements {
		before := text[:s.start]
		space := before[len(strings.TrimRight(before, " \t\n")):]
		separator := cmp.Or(space[max(strings.LastIndexByte(space, '\n'), 0):], " ")
		out.WriteString(text[written:s.start])
		for i, name := range names[:s.members] {
			if i > 0 {
				out.WriteString(separator)
			}
			out.WriteString(declarations[name])
		}
		written, names = s.end, names[s.members:]
	}
	return out.String() + text[written:], true
}

// findDeclarations gives the statements that declare members, and a whole declaration
// for each member, so that "float a, b;" gives "float a;" and "float b;".
func findDeclarations(text string, members []abi.Field) (statements []statement, declarations map[string]string) {
	code := commentOrString.ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat(" ", len(s)) })
	lineStarts := []int{0}
	for line := range strings.Lines(text) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	declarations = map[string]string{}
	var specifiers string // those of the open statement, such as "row_major float4x4 "
	open, previous := false, 0
	for _, m := range members {
		if m.Pos.File != members[0].Pos.File || m.Pos.Line < 1 || int(m.Pos.Line) >= len(lineStarts) {
			return nil, nil
		}
		name := min(lineStarts[m.Pos.Line-1]+int(m.Pos.Column)-1, len(code))
		end := endOfDeclarator(code, name)
		if name < previous || end < 0 || !strings.HasPrefix(code[name:], m.Name) {
			return nil, nil
		}
		declaration := specifiers + text[name:end] + ";"
		if !open {
			start := strings.LastIndexAny(code[:name], ";{}") + 1
			start += len(trailingComment.FindString(text[start:name]))
			start = name - len(strings.TrimLeft(text[start:name], " \t\n"))
			specifiers = text[name-len(strings.TrimLeft(code[start:name], " \t\n")) : name]
			declaration, statements = text[start:end]+";", append(statements, statement{start: start})
		}
		open, previous = code[end] == ',', end+1
		if !open {
			comment := trailingComment.FindString(text[previous:])
			declaration, previous = declaration+comment, previous+len(comment)
		}
		last := &statements[len(statements)-1]
		last.end, last.members, declarations[m.Name] = previous, last.members+1, declaration
	}
	// A declaration must not move into or out of an #if.
	if open || strings.Contains(code[statements[0].start:previous], "#") {
		return nil, nil
	}
	return statements, declarations
}

// endOfDeclarator gives the offset of the first comma or semicolon outside brackets, or -1.
func endOfDeclarator(code string, from int) int {
	depth := 0
	for i := from; i < len(code) && depth >= 0; i++ {
		switch code[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',', ';':
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}
