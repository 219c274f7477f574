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
	text   bytes.Buffer
	indent string
	gap    bool // an empty line is due before the next
	opened bool // the last line opened a block
}

const indentation = "    "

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

// A row is a line of code and the comment beside it, if any.
type row struct{ code, comment string }

// rows writes lines with their comments in one column.
func (c *code) rows(rows []row) {
	const widest = 72
	width := 0
	for _, r := range rows {
		if r.comment != "" && len(r.code) <= widest {
			width = max(width, len(r.code))
		}
	}
	for _, r := range rows {
		if r.comment == "" {
			c.line("%s", r.code)
		} else {
			c.line("%-*s // %s", width, r.code, r.comment)
		}
	}
}

// header writes mark, which says that the file is generated, and from what.
func (c *code) header(mark string) {
	c.line("%s\n//\n// Made from:", mark)
	var titles []string
	for _, s := range c.scopes {
		titles = append(titles, s.fileTitle())
	}
	for _, title := range slices.Compact(titles) {
		c.line("//   - %s", title)
	}
	for _, s := range c.scopes {
		for _, note := range s.notes {
			c.line("//\n// %s", note)
		}
	}
}

// declarations writes the scopes, structs and helper types of a language in which
// their order is free.
func (c *code) declarations(scope func(*scope), structure func(*record), helper func(*hostType)) {
	for _, s := range c.scopes {
		if !s.empty() {
			scope(s)
		}
	}
	for _, r := range c.records {
		structure(r)
	}
	for _, t := range c.types {
		helper(t)
	}
}

// constants writes those of s by a format that takes a name, a type and a value.
func (c *code) constants(s *scope, format string, scalars scalarNames) {
	for _, g := range s.groups {
		c.paragraph("// %s", g.describe())
		for _, k := range g.constants {
			typ := scalars.uint32
			if k.wide {
				typ = scalars.uint64
			}
			c.line(format, k.name, typ, k.value)
		}
	}
}

// inputs writes the input elements of s by a format that takes the semantic as
// literal spells it, the index, the DXGI_FORMAT and the offset.
func (c *code) inputs(s *scope, format string, literal func(string) string) {
	var rows []row
	for _, in := range s.inputs {
		rows = append(rows, row{fmt.Sprintf(format, literal(in.semantic), in.index, in.format, in.offset), in.comment})
	}
	c.rows(rows)
}

// emptiesNote names the members of r that have no field, after a comment marker.
func (c *code) emptiesNote(marker string, r *record) {
	for _, name := range r.empties {
		c.line("%s The member %s holds no data and is left out.", marker, commentText(name))
	}
}

// uses reports whether the output has a type of kind k.
func (p *plan) uses(k kind) bool {
	return slices.ContainsFunc(p.types, func(t *hostType) bool { return t.kind == k })
}

func (p *plan) hasInputs() bool {
	return slices.ContainsFunc(p.scopes, func(s *scope) bool { return len(s.inputs) > 0 })
}

// summary says which shader s is.
func (s *scope) summary() string {
	if s.Stage == abi.StageNone || s.Stage == abi.StageLibrary {
		return s.title()
	}
	return fmt.Sprintf("the %v shader %s", s.Stage, s.title())
}

// scalarNames are one language's names for the scalars.
type scalarNames struct{ int16, uint16, int32, uint32, int64, uint64, float32, float64 string }

func (n scalarNames) of(s abi.Scalar) string {
	switch s {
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
