package types

import (
	"errors"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/layout"
)

// A width is a way of converting types for package layout. The ways differ mostly in the size
// of minimum-precision numbers.
type width uint8

const (
	asStored   width = iota // four bytes, unless 16-bit types are enabled
	asDeclared              // two bytes, which is what sizeof says of them
	forVulkan               // as stored, and with the offsets that vk::offset gives
	numWidths
)

// Layouts lays out types with package layout. What it gives is valid until its Reset. The
// types must be complete and without faults.
type Layouts struct {
	text        *source.Text
	native16Bit bool
	rowMajor    bool

	types      layout.Types
	cbuffer    layout.Layouter
	structured layout.Layouter
	vulkan     vulkanLayouts
	members    []layout.Member // a stack
	sources    sources
	places     []pp.Pos // of all members, to find the one that an error is about
}

// Reset starts on a translation unit.
func (l *Layouts) Reset(text *source.Text, native16Bit, rowMajor bool) {
	l.text, l.native16Bit, l.rowMajor, l.places = text, native16Bit, rowMajor, l.places[:0]
	l.sources = sources{}
	l.types.Reset()
	l.vulkan.reset()
	l.cbuffer.Reset(&l.types, layout.Options{Rules: layout.CBuffer, Enable16BitTypes: native16Bit, RowMajor: rowMajor, TrustOffsets: true})
	l.structured.Reset(&l.types, layout.Options{Rules: layout.Structured, Enable16BitTypes: native16Bit})
}

// Stored gives the type as which s is stored.
func (l *Layouts) Stored(s Scalar) abi.Scalar {
	if l.native16Bit {
		return scalars[s].native
	}
	return scalars[s].stored
}

// Major gives the order of a matrix, or of those in an array.
func (l *Layouts) Major(d Declared) abi.Major {
	if d.Has(RowMajor) || l.rowMajor && !d.Has(ColumnMajor) {
		return abi.MajorRow
	}
	return abi.MajorColumn
}

// FieldName gives the name of a field. That of a base is its type's, unqualified.
func (l *Layouts) FieldName(f Field) string {
	if !f.Base || f.Record == nil {
		return l.text.Name(f.Name)
	}
	name, _, _ := strings.Cut(f.Record.Name[ownName(f.Record.Name):], "<")
	return name
}

// ownName gives where the last part of a qualified name starts.
func ownName(name string) (start int) {
	for i, depth := 0, 0; i < len(name); i++ {
		switch {
		case name[i] == '<':
			depth++
		case name[i] == '>':
			depth--
		case name[i] == ':' && depth == 0:
			start = i + 1
		}
	}
	return start
}

// Member converts a field for package layout.
func (l *Layouts) Member(f Field, name string) layout.Member {
	l.noteField("", name, f)
	return l.member(f, name, asStored)
}

func (l *Layouts) member(f Field, name string, w width) layout.Member {
	l.places = append(l.places, f.Pos)
	m := layout.Member{Name: name, Type: l.convert(f.Declared, w), Base: f.Base, Bitfield: f.Bitfield, Bits: f.Bits}
	if offset := f.Vulkan.OrNone().Offset; w == forVulkan {
		m.Placed, m.Offset = offset.Valid, offset.Value
	}
	if f.Pos != 0 {
		m.Pos = l.text.Position(f.Pos)
	}
	return m
}

func (l *Layouts) convert(d Declared, w width) layout.Type {
	s := scalars[d.Scalar].stored // package layout narrows it for 16-bit types
	if w == asDeclared {
		s = scalars[d.Scalar].native
	}
	switch d.Kind {
	case KindScalar:
		return l.types.Scalar(s)
	case KindEnum:
		if d.Record.Unsigned {
			s = abi.ScalarUint32
		}
		return l.types.Enum(s)
	case KindVector:
		return l.types.Vector(s, int(d.Columns))
	case KindMatrix:
		return l.types.Matrix(s, int(d.Rows), int(d.Columns), l.Major(d))
	case KindArray:
		return l.types.Array(l.convert(Declared{d.Elem, d.Modifiers}, w), max(d.Length, -1<<40))
	case KindStruct:
		if d.Record.Pointee != nil {
			l.vulkan.pointees = append(l.vulkan.pointees, d.Record.Pointee)
			return l.types.Scalar(abi.ScalarUint64)
		}
		return l.convertStruct(d.Record, w)
	}
	if d.IsStructuredBuffer() && !d.Elem.HasObjects() {
		return l.types.Resource(l.convert(Declared{Type: d.Elem}, w))
	}
	return l.types.Resource(0)
}

func (l *Layouts) convertStruct(r *Record, w width) layout.Type {
	if r.laidOut[w] == 0 {
		l.noteStruct(r)
		base := len(l.members)
		for _, f := range r.Fields {
			m := l.member(f, l.FieldName(f), w)
			l.members = append(l.members, m)
		}
		r.laidOut[w] = l.types.Struct(r.Name, l.members[base:])
		l.members = l.members[:base]
	}
	return r.laidOut[w]
}

// SizeOf gives sizeof(t), if it has one.
func (l *Layouts) SizeOf(t *Type) (uint32, bool) {
	inner := t.Innermost()
	if !inner.IsNumeric() && (inner.Kind != KindStruct || !inner.Record.Complete) || t.HasObjects() || t.Fault() != 0 {
		return 0, false
	}
	placed, err := l.structured.Type(l.convert(Declared{Type: t}, asDeclared))
	return placed.Size, err == nil
}

// Describe lays out a type. If it cannot, it reports why, at pos unless a member is at fault.
func (l *Layouts) Describe(t *Type, rules abi.Rules, pos pp.Pos) (abi.Type, bool) {
	if IsVulkan(rules) {
		described, _, ok := l.VulkanElement(Declared{Type: t}, rules, pos)
		return described, ok
	}
	by := &l.structured
	if rules == abi.RulesCBuffer {
		by = &l.cbuffer
	}
	described, err := by.Describe(l.convert(Declared{Type: t}, asStored))
	if err != nil {
		l.text.Add(l.Explain(err, pos))
	}
	l.annotateStruct(described.Struct)
	return described, err == nil
}

// Buffer lays out the members of a constant or texture buffer, at whatever offsets they are given.
func (l *Layouts) Buffer(members []layout.Member) (fields []abi.Field, size uint32, err error) {
	fields, size, err = l.cbuffer.Fields(members)
	l.annotateFields("", fields)
	return fields, size, err
}

// Explain turns an error of package layout into a diagnostic, at pos unless a member is at fault.
func (l *Layouts) Explain(err error, pos pp.Pos) abi.Diagnostic {
	d := abi.Diagnostic{Code: source.CodeInvalidType, Message: err.Error()}
	if e, ok := errors.AsType[*layout.Error](err); ok {
		d = e.Diagnostic()
	}
	return l.text.Locate(d, pos, l.places)
}
