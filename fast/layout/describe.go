package layout

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/miscount"
)

// descriptions holds the abi values given out since the last reset. When an
// arena grows, those values stay in its old memory.
type descriptions struct {
	byRecord []*abi.Struct // nil until described
	structs  []abi.Struct
	fields   []abi.Field
	dims     []uint32
}

func (d *descriptions) reset() {
	d.byRecord, d.structs, d.fields, d.dims = d.byRecord[:0], d.structs[:0], d.fields[:0], d.dims[:0]
}

// take gives n more elements of an arena, cleared.
func take[T any](arena *[]T, n int) []T {
	start := len(*arena)
	*arena = slices.Grow(*arena, n)[:start+n]
	clear((*arena)[start:])
	return (*arena)[start : start+n : start+n]
}

// describe fills in out, which is zero, for t, which has no fault.
func (l *Layouter) describe(t Type, out *abi.Type) (err error) {
	n := &l.types.nodes[t]
	out.Size, out.Stride = l.shapes[t].extent, l.shapes[t].stride
	dims := &l.described.dims
	start := len(*dims)
	for n.kind == kindArray {
		*dims, t = append(*dims, n.n), n.elem
		n = &l.types.nodes[t]
	}
	if n.kind != kindStruct {
		l.describeNumeric(n, out)
	}
	if len(*dims) > start {
		out.Dims = slices.Clip((*dims)[start:])
	}
	switch {
	case len(out.Dims) > abi.MaxArrayDims:
		return faultDims.at("", Ref{Index: -1})
	case n.kind == kindStruct:
		out.Struct, err = l.describeStruct(t)
	case n.kind == kindMatrix && l.opts.Enable16BitTypes && !l.rules.vulkan:
		out.Uncounted = miscount.Dims(out)
	}
	return err
}

// describeNumeric fills in out for a scalar, vector or matrix, or for an array of them.
// For Vulkan it may add an innermost dimension to the arena.
func (l *Layouter) describeNumeric(n *node, out *abi.Type) {
	out.Scalar = l.scalarOf(n)
	vectors, length, width := l.storage(n)
	if !l.rules.vulkan || vectors > 1 && length > 1 && isFloat(n.scalar) {
		out.Major, out.Rows, out.Columns = n.major, uint16(n.rows), n.columns
		if n.kind == kindMatrix {
			out.MatrixStride = l.matrixStride(length, width)
		}
		return
	}
	if length > 1 {
		out.Columns = uint16(length)
	}
	if vectors > 1 {
		l.described.dims, out.Stride = append(l.described.dims, vectors), l.matrixStride(length, width)
	}
}

func (l *Layouter) describeStruct(t Type) (*abi.Struct, error) {
	d, index := &l.described, l.types.nodes[t].n
	take(&d.byRecord, len(l.types.records)-len(d.byRecord))
	if s := d.byRecord[index]; s != nil {
		return s, nil
	}
	r, s := l.types.records[index], &take(&d.structs, 1)[0]
	s.Name, s.Size = r.name, l.shapes[t].extent
	if s.Size != 0 || l.opts.Rules == Clang || l.rules.vulkan { // DXIL has no members for an empty struct
		var err error
		s.Fields, err = l.fields(r.name, l.types.members[r.first:r.end], l.places[r.first:r.end])
		if err != nil {
			return nil, err
		}
	}
	d.byRecord[index] = s
	return s, nil
}

// A visibility says how a member appears in a description.
type visibility uint8

const (
	shown  visibility = iota
	hidden            // left out
	lifted            // replaced by its own fields
)

func (l *Layouter) visibilityOf(m *Member) visibility {
	n := &l.types.nodes[m.Type]
	switch {
	case n.isResource, m.Bitfield && m.Bits == 0:
		return hidden
	case m.Base && l.opts.Rules == Clang, !m.Base && m.Name == "" && n.kind == kindStruct:
		return lifted
	case m.Base && l.shapes[m.Type].size == 0 && !n.hasResource && !l.rules.vulkan:
		return hidden
	}
	return shown
}

// fields describes the members of the struct named parent, or of a buffer.
func (l *Layouter) fields(parent string, members []Member, places []Placement) ([]abi.Field, error) {
	count, err := l.countFields(parent, members)
	if count == 0 || err != nil {
		return nil, err
	}
	fields := take(&l.described.fields, count)[:0]
	for i := range members {
		m, p := &members[i], places[i]
		switch l.visibilityOf(m) {
		case lifted:
			for _, f := range l.described.byRecord[l.types.nodes[m.Type].n].Fields {
				f.Offset += p.Offset
				fields = append(fields, f)
			}
		case shown:
			fields = append(fields, abi.Field{Name: m.Name, Offset: p.Offset, Base: m.Base, Placed: m.Placed, Pos: m.Pos})
			f := &fields[len(fields)-1]
			if m.Bitfield {
				f.BitOffset, f.BitWidth, f.Joined = p.BitOffset, uint8(m.Bits), l.rules.vulkan && p.BitOffset != 0
			}
			if err := l.describe(m.Type, &f.Type); err != nil {
				return nil, err
			}
		}
	}
	return fields, nil
}

// countFields gives how many fields members become, having described those that
// are lifted. Lifting can double the count at every level, hence the limit.
func (l *Layouter) countFields(parent string, members []Member) (count int, err error) {
	for i := range members {
		switch l.visibilityOf(&members[i]) {
		case shown:
			count++
		case lifted:
			inner, err := l.describeStruct(members[i].Type)
			if err != nil {
				return 0, err
			}
			count += len(inner.Fields)
			if count > abi.MaxPrintedFields {
				return 0, faultFieldCount.at(parent, refTo(members, i))
			}
		}
	}
	return count, nil
}
