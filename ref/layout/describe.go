package layout

import "github.com/dxabi/dxabi/fast/abi"

// Describe lays out t and gives it as reflection of a compiled shader does.
func (l *Layouter) Describe(t *Type) (abi.Type, error) {
	if _, err := l.Type(t); err != nil {
		return abi.Type{}, err
	}
	if isResource(t) {
		return abi.Type{}, blameType(ErrUnsupported)
	}
	return l.describe(t)
}

// Fields lays out a constant buffer and gives it as reflection does, with its
// size rounded up to a row.
func (l *Layouter) Fields(members []Member) (fields []abi.Field, size uint32, err error) {
	layout, err := l.Buffer(members)
	if err != nil {
		return nil, 0, err
	}
	fields, err = l.fields("", members, layout.Members)
	if err != nil {
		return nil, 0, err
	}
	return fields, uint32(roundUp(uint64(layout.Size), rowSize)), nil
}

func isResource(t *Type) bool {
	inner, _ := t.innermost()
	return inner.Kind == Resource
}

func (l *Layouter) describe(t *Type) (abi.Type, error) {
	s, err := l.lay(t)
	if err != nil {
		return abi.Type{}, err
	}
	inner, dims := t.innermost()
	out := abi.Type{Size: uint32(s.size), Stride: uint32(s.stride), Dims: dims}
	if l.isVulkan() && inner.isNumeric() {
		return l.describeVulkanNumeric(out, inner)
	}
	inner = l.stored(inner)
	out.Scalar, out.Major, out.Rows, out.Columns = inner.Scalar, inner.Major, uint16(inner.Rows), uint16(inner.Columns)
	switch inner.Kind {
	case Matrix:
		out.MatrixStride = uint32(l.matrixStride(inner))
		if l.opts.Enable16BitTypes {
			out.Uncounted = uncounted(inner, dims)
		}
	case Struct:
		out.Struct, err = l.describeStruct(inner)
	}
	return out, err
}

// uncounted gives how many dimensions of an array of matrices reflection takes for
// the matrix itself. Quirk, miscounted array: MatchVectorOrMatrixType looks only at
// whether their lengths multiply to the count of its numbers.
func uncounted(matrix *Type, dims []uint32) (n uint8) {
	count, length := matrix.vectors(matrix.Major)
	product := uint64(1)
	for k := 1; k <= min(len(dims), int(count), 2); k++ {
		product *= uint64(dims[len(dims)-k])
		if product == count*length {
			n = uint8(k)
		}
	}
	return n
}

func (l *Layouter) describeStruct(t *Type) (*abi.Struct, error) {
	if s := l.described[t]; s != nil {
		return s, nil
	}
	s := &abi.Struct{Name: t.Name, Size: uint32(l.structs[t].size)}
	// Quirk, forgotten members: MarkEmptyStruct drops those of a struct of no size.
	if s.Size > 0 || l.opts.Rules == Clang || l.isVulkan() {
		var err error
		s.Fields, err = l.fields(t.Name, t.Members, l.structs[t].members)
		if err != nil {
			return nil, err
		}
	}
	l.described[t] = s
	return s, nil
}

func (l *Layouter) fields(parent string, members []Member, places []Placement) ([]abi.Field, error) {
	var fields []abi.Field
	for i, m := range members {
		if l.isHidden(m) {
			continue
		}
		t, err := l.describe(m.Type)
		if err != nil {
			return nil, err
		}
		if !l.isLifted(m) {
			f := abi.Field{Name: m.Name, Offset: places[i].Offset, Base: m.Base, Placed: m.Placed, Type: t, Pos: m.Pos}
			if m.Bitfield {
				f.BitOffset, f.BitWidth = places[i].BitOffset, uint8(m.Bits)
				f.Joined = l.isVulkan() && f.BitOffset > 0
			}
			fields = append(fields, f)
			continue
		}
		for _, f := range t.Struct.Fields {
			f.Offset += places[i].Offset
			fields = append(fields, f)
		}
		if len(fields) > abi.MaxPrintedFields {
			return nil, blame(ErrTooLarge, parent, members, i)
		}
	}
	return fields, nil
}

// isHidden reports whether reflection leaves m out.
func (l *Layouter) isHidden(m Member) bool {
	if m.Base && l.opts.Rules != Clang && !l.isVulkan() { // An empty base disappears, unless it has resources.
		return l.structs[m.Type].size == 0 && !l.structs[m.Type].hasResource
	}
	return isResource(m.Type) || m.Bitfield && m.Bits == 0
}

// isLifted reports whether the fields of m stand in for it: those of an anonymous
// struct do, and under Clang's rules those of a base.
func (l *Layouter) isLifted(m Member) bool {
	if m.Base {
		return l.opts.Rules == Clang
	}
	return m.Name == "" && m.Type.Kind == Struct
}
