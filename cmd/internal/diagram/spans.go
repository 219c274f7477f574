package diagram

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A span is a run of bytes: a scalar or vector, one vector of a matrix, an
// integer of bitfields, or something that is not a value.
type span struct {
	start, end uint64
	kind       spanKind
	parent     string // the path of the struct that has it, such as lights[0]
	name, typ  string
	colour     int
	declared   []abi.Position // of its member, and of the first few that it lies in
	unused     bool           // the shader never reads it
	marked     bool           // in a comparison, it differs from the other side
}

const maxDeclared = 8

type spanKind uint8

const (
	value   spanKind = iota
	padding          // between values
	elided           // array elements that are not drawn, or all that is past the limit
)

// path gives the whole name of a span, such as lights[0].color.
func (s *span) path() string {
	if s.parent == "" {
		return s.name
	}
	return tail(s.parent+"."+s.name, maxLabel)
}

// A spanList collects the spans of a type, until its drawing has reached the limit
// on values.
type spanList struct {
	*drawing
	spans     []span
	truncated bool // the limit was reached
}

// countValue counts one more value, and reports whether it is within the limit.
func (l *spanList) countValue() bool {
	l.truncated = l.truncated || l.valuesLeft == 0
	if !l.truncated {
		l.valuesLeft--
	}
	return !l.truncated
}

// addMembers adds the members of the struct that lies at outer. If colours is
// given they are the outermost members, and each has a colour of its own.
func (l *spanList) addMembers(outer span, fields []abi.Field, colours map[string]int) {
	var bitfields *abi.Member // the previous member, if it was a bitfield
	abi.Walk(fields, func(m abi.Member) (enter bool) {
		if l.truncated {
			return false
		}
		at := place(outer, &m, colours)
		sameInteger := m.BitWidth != 0 && bitfields != nil && bitfields.Offset == m.Offset && len(l.spans) > 0
		bitfields = nil
		if m.BitWidth != 0 {
			at.name, bitfields = fmt.Sprintf("%s:%d", at.name, m.BitWidth), &m
		}
		switch {
		case sameInteger:
			last := &l.spans[len(l.spans)-1]
			last.name, last.unused = head(last.name+" "+at.name, maxLabel), last.unused && at.unused
		case !l.countValue() || m.Type.Size == 0:
		case len(m.Type.Dims) > 0:
			l.addArray(at, &m.Type)
		case hasMembers(&m.Type):
			return true
		default:
			l.addElement(at, &m.Type)
		}
		return false
	})
}

// place gives the start, name, colour and use of a member of the struct at outer.
func place(outer span, m *abi.Member, colours map[string]int) span {
	at := span{start: outer.start + uint64(m.Offset), name: clean(m.Name), colour: outer.colour, unused: outer.unused || m.Unused}
	outermost := m
	for ; outermost.Parent != nil; outermost = outermost.Parent {
		if len(at.parent) < 4*maxLabel && outermost.Parent.Name != "" {
			at.parent = clean(outermost.Parent.Name) + "." + at.parent
		}
		at.unused = at.unused || outermost.Parent.Unused
	}
	at.parent = tail(strings.Trim(outer.path()+"."+at.parent, "."), maxLabel)
	for inner := m; inner != nil && len(at.declared) < maxDeclared; inner = inner.Parent {
		at.declared = append(at.declared, inner.Pos)
	}
	at.declared = append(at.declared, outer.declared[:min(len(outer.declared), maxDeclared-len(at.declared))]...)
	if colours != nil {
		at.colour = colours[outermost.Name]
	}
	return at
}

func hasMembers(t *abi.Type) bool { return t.Struct != nil && len(t.Struct.Fields) > 0 }

// addArray adds an array's elements. Of a long array it keeps those that fill the
// first two rows, and the last one.
func (l *spanList) addArray(at span, t *abi.Type) {
	count, stride := uint64(t.Elements()), max(uint64(t.Stride), 1)
	kept := (2*rowSize + stride - 1) / stride
	long := count > kept+3 && (count-kept-1)*stride >= 3*rowSize
	for i := uint64(0); i < count && !l.truncated; i++ {
		element := at
		if long && i == kept {
			element.kind, element.start, element.end = elided, at.start+i*stride, at.start+(count-1)*stride
			element.name = fmt.Sprintf("%s%s to %s", at.name, subscripts(t.Dims, i), subscripts(t.Dims, count-2))
			element.typ = fmt.Sprintf("%d more elements", count-1-i)
			l.spans = append(l.spans, element)
			element, i = at, count-1
		}
		element.start, element.name = at.start+i*stride, at.name+subscripts(t.Dims, i)
		if i == 0 || l.countValue() {
			l.addElement(element, t)
		}
	}
}

// subscripts spells the index of an array's i-th innermost element.
func subscripts(dims []uint32, i uint64) (text string) {
	for k := len(dims) - 1; k >= 0; k-- {
		n := uint64(max(dims[k], 1))
		text, i = fmt.Sprintf("[%d]", i%n)+text, i/n
	}
	return text
}

// addElement adds one value of t, or one innermost element if t is an array.
func (l *spanList) addElement(at span, t *abi.Type) {
	switch {
	case hasMembers(t):
		l.addMembers(at, t.Struct.Fields, nil)
		return
	case t.Struct != nil: // A host type that is drawn as one value; see wholeValue.
		at.end, at.typ = at.start+uint64(t.Struct.Size), clean(t.Name())
		l.spans = append(l.spans, at)
		return
	}
	count, length, noun := uint64(1), uint64(max(t.Columns, 1)), ""
	switch t.Major {
	case abi.MajorRow:
		count, noun = uint64(min(t.Rows, 4)), "row"
	case abi.MajorColumn:
		count, length, noun = uint64(min(t.Columns, 4)), uint64(t.Rows), "column"
	}
	for i := range count {
		s := at
		s.start, s.typ = at.start+i*uint64(t.MatrixStride), t.Name()
		s.end = s.start + length*uint64(t.Scalar.Size())
		if count > 1 {
			s.typ = fmt.Sprintf("%s, %s %d", s.typ, noun, i)
		}
		l.spans = append(l.spans, s)
	}
}
