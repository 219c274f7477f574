package hostgen

import (
	"cmp"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// maxSize is the size of the largest struct that all the languages can declare.
const maxSize = math.MaxInt32 - maxAlign

// A field is a piece of a host struct: a member, an integer that holds
// bitfields, or padding. Together they cover the struct.
type field struct {
	name         string
	alias        string // a second name, if name is a macro
	offset, size int64
	typ          *hostType // nil for padding
	member       member    // zero unless it is one
	bitfields    []bitfield
}

// comment gives the lines that describe f. The plain form gives each member's HLSL
// type. The compact form gives the source's comment, and the type only where the
// host's type does not tell it.
func (p *plan) comment(f *field) []string {
	if f.bitfields != nil {
		return []string{f.bitfieldNames()}
	}
	m := f.member
	text := m.describe()
	if indices := p.matrixIndices(f.typ); indices != "" {
		text += ", as " + indices
	}
	if m.base != "" {
		text += ", from " + commentText(m.base)
	}
	if !p.Compact {
		return []string{text}
	}
	lines := m.prose()
	switch {
	case m.Type.Rows == 0 && m.base == "" && storedAs(m.Type.Scalar) == m.Type.Scalar:
		return lines
	case len(lines) == 1:
		return []string{lines[0] + " (" + text + ")"}
	}
	return append(lines, text)
}

// prose gives the lines of the source's comment on m.
func (m member) prose() []string {
	if m.Source == nil {
		return nil
	}
	return prose(m.Source.Comment)
}

// matrixIndices spells the subscripts of a matrix or an array of them, if t is
// one that is made of plain arrays.
func (p *plan) matrixIndices(t *hostType) string {
	outer := ""
	for ; t.kind == kindArray && t.dims != ""; t = t.elem {
		outer += "[]"
	}
	if t.kind != kindArray || t.major == abi.MajorNone {
		return ""
	}
	first, second := "[column]", "[row]"
	if t.major == abi.MajorRow {
		first, second = second, first
	}
	if t.elem.kind != kindVector || p.dialect.vectorFields {
		second = " vectors"
	}
	return outer + first + second
}

// place gives every record its fields.
func (p *plan) place() {
	for _, r := range p.records {
		r.maxAlign = alignmentOf(r.exactSize)
	}
	for _, r := range slices.Backward(p.records) {
		r.limitMembers()
	}
	b := typer{p, map[form]*hostType{}}
	for _, r := range p.records {
		if !b.placeMembers(r) {
			return
		}
	}
}

// placeOf gives where member i lies, if r is padded as far as it may be.
func (r *record) placeOf(i int) place {
	end := roundUp(r.size, r.maxAlign)
	if i+1 < len(r.members) {
		end = r.members[i+1].offset
	}
	return place{min(r.maxAlign, alignmentOf(r.members[i].offset)), end - r.members[i].offset}
}

// limitMembers lowers maxAlign of the structs in r to what their places allow.
func (r *record) limitMembers() {
	for i, m := range r.members {
		inner := m.record
		if inner == nil {
			continue
		}
		at := r.placeOf(i).element(min(int64(m.Type.Elements()), maxSize), int64(m.Type.Stride))
		inner.maxAlign = min(inner.maxAlign, at.align)
		for inner.maxAlign > 1 && roundUp(inner.size, inner.maxAlign) > at.room {
			inner.maxAlign /= 2
		}
	}
}

func (b *typer) placeMembers(r *record) bool {
	align, extent := int64(1), int64(0)
	for i, m := range r.members {
		if problem := m.problem(); problem != "" {
			b.fail(CodeBadLayout, r.position(m), "%q in %s %s", commentText(m.Name), r.summary(), problem)
			return false
		}
		if last := len(r.fields) - 1; m.BitWidth != 0 && last >= 0 && r.fields[last].holds(m) {
			r.fields[last].bitfields = append(r.fields[last].bitfields, bitfield{member: m})
			continue
		}
		f := b.fieldFor(r, i)
		if f.offset < r.end() {
			b.fail(CodeBadLayout, r.position(m), "%q overlaps %q in %s", commentText(m.Name), commentText(r.members[i-1].Name), r.summary())
			return false
		}
		if len(b.types) > abi.MaxGeneratedTypes {
			b.fail(CodeTooLarge, r.position(m), "the output needs more than %d array, vector and matrix types, which is the limit", abi.MaxGeneratedTypes)
			return false
		}
		r.padTo(f.offset)
		r.fields = append(r.fields, f)
		align, extent = max(align, f.typ.align), f.offset+f.typ.extent
	}
	size := roundUp(max(r.end(), r.size, r.exactSize), align)
	if r.constants && r.maxAlign == shape.Row {
		size = roundUp(size, shape.Row)
	}
	if limit := min(cmp.Or(r.exactSize, maxSize), maxSize); size > limit {
		b.fail(CodeBadLayout, abi.Position{File: r.scope.File}, "%s takes %d bytes, and may take %d at most", r.summary(), size, limit)
		return false
	}
	r.padTo(size)
	r.typ = &hostType{form: form{kind: kindStruct, record: r, hlsl: commentText(cmp.Or(r.hlsl, "struct"))}, size: size, align: align, extent: extent}
	return true
}

// problem says why no host type can stand for m, if that is so.
func (m member) problem() string {
	t := m.Type
	scalar := storedAs(t.Scalar)
	count, length := shape.Vectors(t)
	size := int64(scalar.Size())
	element := tightSize(t)
	switch {
	case m.record != nil:
		element = m.record.typ.extent
	case scalar == abi.ScalarNone || int(scalar) >= len(scalarStems) || t.Rows != 0 && t.Columns == 0:
		return "has a type that is not known"
	case t.Rows != 0 && count > 1 && int64(t.MatrixStride) < int64(length)*size:
		return "has vectors that overlap"
	case t.Rows != 0:
		element = int64(count-1)*int64(t.MatrixStride) + int64(length)*size
	}
	switch elements := int64(t.Elements()); {
	case m.BitWidth != 0 && (t.Columns != 0 || elements != 0 || int64(m.BitOffset)+int64(m.BitWidth) > 8*size || m.offset%size != 0):
		return "has bits that do not fit its type"
	case elements > 1 && int64(t.Stride) < element:
		return "has elements that overlap"
	case elements > 1 && elements > maxSize/int64(t.Stride):
		return "takes 2 GiB or more"
	}
	return ""
}

func (b *typer) fieldFor(r *record, i int) field {
	m, at := r.members[i], r.placeOf(i)
	f := field{offset: m.offset}
	if m.BitWidth != 0 {
		s := unsigned(m.Type.Scalar)
		size := int64(s.Size())
		f.typ = b.intern(form{scalar: s, hlsl: s.String(), stem: scalarStems[s]}, size, size, size)
		f.bitfields = []bitfield{{member: m}}
	} else {
		// A type may need more than maxAlign, or reach past the end of r. Then r
		// grows, and is fitted in turn to each place where it is used.
		needed := place{min(alignmentOf(m.offset), alignmentOf(r.exactSize)), at.room}
		if i == len(r.members)-1 {
			needed.room = cmp.Or(r.exactSize, maxSize) - m.offset
		}
		f.typ, f.member = b.fit(b.ofMember(m, at), needed), m
	}
	f.size = f.typ.size
	return f
}

func (r *record) end() int64 {
	if len(r.fields) == 0 {
		return 0
	}
	last := &r.fields[len(r.fields)-1]
	return last.offset + last.size
}

func (r *record) padTo(offset int64) {
	if end := r.end(); end < offset {
		r.fields = append(r.fields, field{offset: end, size: offset - end})
	}
}
