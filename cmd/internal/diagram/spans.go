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
}

type spanKind uint8

const (
	value   spanKind = iota
	padding          // between values
	elided           // array elements, or all the rest, left undrawn
)

// path gives the whole name of a span, such as lights[0].color.
func (s *span) path() string {
	if s.parent == "" {
		return s.name
	}
	return tail(s.parent+"."+s.name, maxLabel)
}

// A walker lists the spans of a type, until its drafter's budget is spent.
type walker struct {
	*drafter
	spans []span
	cut   bool // the budget ran out
}

func (w *walker) spend() bool {
	w.cut = w.cut || w.budget == 0
	if !w.cut {
		w.budget--
	}
	return !w.cut
}

// fields walks the members of the struct at. With colours they are the
// outermost, and each has a colour of its own.
func (w *walker) fields(at span, fields []abi.Field, colours map[string]int) {
	for i := 0; i < len(fields) && !w.cut; i++ {
		f := &fields[i]
		member := span{start: at.start + uint64(f.Offset), parent: at.path(), name: clean(f.Name), colour: at.colour}
		if colours != nil {
			member.colour = colours[f.Name]
		}
		if f.BitWidth != 0 {
			bits := []string{fmt.Sprintf("%s:%d", member.name, f.BitWidth)}
			for ; i+1 < len(fields) && len(bits) < 64 && sharesUnit(fields, i+1); i++ {
				bits = append(bits, fmt.Sprintf("%s:%d", clean(fields[i+1].Name), fields[i+1].BitWidth))
			}
			member.name = head(strings.Join(bits, " "), maxLabel)
		}
		w.array(member, &f.Type)
	}
}

// array walks a value of any type. Of a long array it keeps the first two rows'
// worth of elements and the last element.
func (w *walker) array(at span, t *abi.Type) {
	if !w.spend() || t.Size == 0 {
		return
	}
	if len(t.Dims) == 0 {
		w.element(at, t)
		return
	}
	count, stride := uint64(t.Elements()), max(uint64(t.Stride), 1)
	kept := (2*rowSize + stride - 1) / stride
	long := count > kept+3 && (count-kept-1)*stride >= 3*rowSize
	for i := uint64(0); i < count && !w.cut; i++ {
		element := at
		if long && i == kept {
			element.kind, element.start, element.end = elided, at.start+i*stride, at.start+(count-1)*stride
			element.name, element.typ = fmt.Sprintf("%s%s to %s", at.name, subscripts(t.Dims, i), subscripts(t.Dims, count-2)), fmt.Sprintf("%d more elements", count-1-i)
			w.spans = append(w.spans, element)
			element, i = at, count-1
		}
		element.start, element.name = at.start+i*stride, at.name+subscripts(t.Dims, i)
		if i == 0 || w.spend() {
			w.element(element, t)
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

// element walks one innermost element of t.
func (w *walker) element(at span, t *abi.Type) {
	if t.Struct != nil {
		w.fields(at, t.Struct.Fields, nil)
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
		w.spans = append(w.spans, s)
	}
}
