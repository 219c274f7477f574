package hostgen

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A code is a source file being written.
type code struct {
	*plan
	sheet  sheet
	here   *namespace // the one being written
	text   bytes.Buffer
	indent string
	gap    bool // an empty line is due before the next
	opened bool // the last line opened a block
}

const indentation = "    "

// lineWidth is where lists are wrapped.
const lineWidth = 120

// line writes lines at the current indentation.
func (c *code) line(format string, args ...any) {
	if c.gap && !c.opened {
		c.text.WriteByte('\n')
	}
	c.gap, c.opened = false, false
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		if line != "" {
			c.text.WriteString(c.indent + line)
		}
		c.text.WriteByte('\n')
	}
}

// paragraph writes lines after an empty one, unless they start a block.
func (c *code) paragraph(format string, args ...any) {
	c.gap = true
	c.line(format, args...)
}

// open writes lines and indents those that follow, until close.
func (c *code) open(format string, args ...any) {
	c.line(format, args...)
	c.indent, c.opened = c.indent+indentation, true
}

func (c *code) close(text string) {
	c.indent, c.gap = strings.TrimSuffix(c.indent, indentation), false
	c.line("%s", text)
}

// comments writes lines after a comment marker.
func (c *code) comments(marker string, lines ...string) {
	for _, line := range lines {
		c.line("%s %s", marker, line)
	}
}

// wrapped writes words with as many on a line as fit. Later lines start with hang.
func (c *code) wrapped(words []string, hang string) {
	line := words[0]
	for _, word := range words[1:] {
		if len(c.indent)+len(line)+1+len(word) > lineWidth {
			c.line("%s", line)
			line = hang + word
		} else {
			line += " " + word
		}
	}
	c.line("%s", line)
}

// A row is a line of code and the lines of its comment.
type row struct {
	code    string
	comment []string
}

// rows writes lines. A comment of one line goes beside its row, in one column with
// the others, and a longer one goes above.
func (c *code) rows(rows []row) {
	const widest = 72
	width := 0
	for _, r := range rows {
		if len(r.comment) == 1 && len(r.code) <= widest {
			width = max(width, len(r.code))
		}
	}
	for _, r := range rows {
		if len(r.comment) == 1 {
			c.line("%-*s // %s", width, r.code, r.comment[0])
		} else {
			c.comments("//", r.comment...)
			c.line("%s", r.code)
		}
	}
}

// header writes mark, which says that the file is generated, and what it lacks.
// The plain form also lists its inputs, which the compact form names as it goes.
func (c *code) header(mark string) {
	c.line("%s", mark)
	if c.sheet.split() {
		c.line("// %s", SplitMark)
	}
	if !c.Compact {
		c.line("//\n// Made from:")
		var titles []string
		for _, s := range c.scopes {
			titles = append(titles, s.fileTitle())
		}
		c.comments("//   -", slices.Compact(titles)...)
	}
	written := nameSet{}
	for _, s := range c.scopes {
		for _, note := range s.notes {
			if c.sheet.helpers && !(c.Compact && written[note]) {
				c.line("//\n// %s", note)
			}
			written[note] = true
		}
	}
}

// sizeProvesOffsets is why the compact form need not assert each offset: a compiler
// can only add to the members' sizes, and the sizes of mapped types are asserted too.
const sizeProvesOffsets = "The structs spell out all their padding, so the assertion of a struct's size also proves each offset."

// A printer writes the pieces of the model in one language.
type printer interface {
	// inside writes a namespace around what body writes.
	inside(home *namespace, body func())
	enumeration(e *enum)
	structure(r *record)
	// groups writes groups that follow each other.
	groups(groups []*group)
}

// An aliasPrinter is the printer of a language in which a type can have a second name.
type aliasPrinter interface{ alias(a *alias) }

// parts writes the declarations of the sheet.
func (c *code) parts(p printer) {
	for _, part := range c.sheet.parts {
		for i, b := range part.blocks {
			c.here = b.home
			if b.home != nil {
				p.inside(b.home, func() { c.items(p, b.items) })
				continue
			}
			if i == 0 && part.title != "" {
				c.paragraph("// ---- From %s ----", part.title)
			}
			c.gap = true
			c.items(p, b.items)
		}
	}
	c.here = nil
}

func (c *code) items(p printer, items []item) {
	var groups []*group
	for i, it := range items {
		switch {
		case it.enum != nil:
			p.enumeration(it.enum)
		case it.record != nil:
			p.structure(it.record)
		case it.alias != nil:
			p.(aliasPrinter).alias(it.alias)
		default:
			groups = append(groups, it.group)
			if i+1 == len(items) || items[i+1].group == nil {
				p.groups(groups)
				groups = nil
			}
		}
	}
}

// refer spells s as it is seen from the namespace being written. root starts a
// path from the top level, for when a nearer name hides the one that is meant.
func (c *code) refer(s symbol, root string) string {
	if s.home == c.here || c.dialect.flat() {
		return s.name
	}
	first, path := s.name, s.name
	if s.home != nil {
		first, path = s.home.name, s.home.name+c.dialect.separator+s.name
	}
	if c.here != nil && c.here.names.taken[first] && first != c.here.name {
		return root + path
	}
	return path
}

// A valueSyntax is how a language writes constants.
type valueSyntax interface {
	// declaration gives what stands before and after the value of k. For a list
	// they include its brackets.
	declaration(k *constant) (before, after string)
	// literal spells a value that is no list.
	literal(v value) string
}

// constants writes those of g, under its heading.
func (c *code) constants(g *group, marker string, syntax valueSyntax) {
	c.gap = true
	if g.heading != "" {
		c.comments(marker, g.heading)
	}
	var rows []row
	flush := func() {
		c.rows(rows)
		rows = nil
	}
	for _, k := range g.constants {
		before, after := syntax.declaration(k)
		if k.value.kind == valueTuple { // too long for a column of comments
			flush()
			c.rows([]row{{before + syntax.literal(k.value) + after, k.comment}})
			continue
		}
		if k.value.kind != valueList {
			rows = append(rows, row{before + syntax.literal(k.value) + after, k.comment})
			continue
		}
		var elements []string
		for _, element := range k.value.items {
			elements = append(elements, syntax.literal(element))
		}
		line := strings.ReplaceAll(before, "\n{", " {") + strings.Join(elements, ", ") + after
		if k.value.items[0].comment == "" && len(c.indent)+len(line) <= lineWidth {
			rows = append(rows, row{line, k.comment})
			continue
		}
		flush()
		c.comments("//", k.comment...)
		if k.value.items[0].kind == valueReference { // a few long names
			c.wrapped(strings.Split(strings.ReplaceAll(line, ", ", ",\n"), "\n"), indentation)
			continue
		}
		c.open("%s", before)
		c.elements(k.value.items, elements)
		c.close(after)
	}
	flush()
}

// elements writes those of a list, each on its own line if they have comments.
func (c *code) elements(values []value, texts []string) {
	var rows []row
	for i := range texts {
		texts[i] += ","
		rows = append(rows, row{texts[i], []string{values[i].comment}})
	}
	if values[0].comment == "" {
		c.wrapped(texts, "")
	} else {
		c.rows(rows)
	}
}

// isDefault reports whether field i of the tuple v may be left out.
func (v value) isDefault(i int) bool {
	f := v.tuple.fields[i]
	return f.optional && f.initial.text == v.items[i].text
}

// arguments spells the fields of the tuple v in order, up to the last that is needed.
func (v value) arguments(syntax valueSyntax) string {
	var texts []string
	count := len(v.items)
	for v.isDefault(count - 1) {
		count--
	}
	for _, field := range v.items[:count] {
		texts = append(texts, syntax.literal(field))
	}
	return strings.Join(texts, ", ")
}

// rows gives a row for each enumerator, by a format that takes the name and the number.
func (e *enum) rows(format string) (rows []row) {
	for _, v := range e.enumerators {
		rows = append(rows, row{fmt.Sprintf(format, v.name, v.number), v.comment})
	}
	return rows
}

func lineOf(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// scalarNames are one language's names for the scalars.
type scalarNames struct{ int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 string }

// ofValue is like of, but gives the language's own bool.
func (n scalarNames) ofValue(s abi.Scalar) string {
	if s == abi.ScalarBool {
		return "bool"
	}
	return n.of(s)
}

func (n scalarNames) of(s abi.Scalar) string {
	switch s {
	case abi.ScalarInt8:
		return n.int8
	case abi.ScalarUint8:
		return n.uint8
	case abi.ScalarInt16:
		return n.int16
	case abi.ScalarUint16, abi.ScalarFloat16:
		return n.uint16
	case abi.ScalarInt32:
		return n.int32
	case abi.ScalarInt64:
		return n.int64
	case abi.ScalarUint64:
		return n.uint64
	case abi.ScalarFloat32:
		return n.float32
	case abi.ScalarFloat64:
		return n.float64
	}
	return n.uint32
}
