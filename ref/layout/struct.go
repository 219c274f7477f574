package layout

import "github.com/dxabi/dxabi/fast/abi"

// layStruct places members in order. A base is a first member like any other,
// so in a constant buffer the derived members pack into its last row, and in a
// structured buffer they follow its tail padding. (Clang flattens a base, which
// gives the same offsets.)
func (l *Layouter) layStruct(t *Type) (*laid, error) {
	if s := l.structs[t]; s != nil {
		return s, nil
	}
	s := &laid{alignment: 1, depth: 1}
	var end uint64
	var unit bitUnit
	for i, m := range t.Members {
		part, err := l.lay(m.Type)
		if err == nil {
			err = l.checkInStruct(m, i, part)
		}
		if err != nil {
			return nil, blame(err, t.Name, t.Members, i)
		}
		s.depth, s.hasResource = max(s.depth, part.depth+1), s.hasResource || part.hasResource
		switch {
		case m.Bitfield && m.Bits == 0: // It ends the unit, and aligns nothing.
			unit = bitUnit{}
			s.members = append(s.members, Placement{Offset: uint32(end)})
		case m.Bitfield && unit.size == part.size && unit.bits == bitsOf(m.Type) && unit.used+uint64(m.Bits) <= unit.bits:
			// As in MSVC, bitfields share an integer if their types are of one size.
			s.members = append(s.members, Placement{Offset: uint32(unit.offset), Size: uint32(unit.size), BitOffset: uint8(unit.used)})
			unit.used += uint64(m.Bits)
		default:
			offset := l.placeInStruct(end, m.Type, part)
			s.members = append(s.members, part.at(offset))
			s.alignment, end, unit = max(s.alignment, part.alignment), offset+part.room, bitUnit{}
			if m.Bitfield {
				unit = bitUnit{offset, part.size, bitsOf(m.Type), uint64(m.Bits)}
			}
		}
		if end > maxSize {
			return nil, blame(ErrTooLarge, t.Name, t.Members, i)
		}
	}
	if l.opts.Rules == Structured { // A struct has tail padding only in a structured buffer.
		end = roundUp(end, s.alignment)
	}
	s.size, s.room = end, end
	l.structs[t] = s
	return s, nil
}

// A bitUnit is the integer that the latest bitfields share.
type bitUnit struct{ offset, size, bits, used uint64 }

func (l *Layouter) checkInStruct(m Member, index int, part *laid) error {
	switch {
	case part.depth == abi.MaxTypeDepth:
		return ErrTooDeep
	case m.Placed && !l.isVulkan(): // packoffset is for the members of a buffer.
		return ErrInvalid
	case m.Offset != 0 && !m.Placed, m.Bits != 0 && !m.Bitfield: // It would be ignored.
		return ErrInvalid
	case m.Base && (index != 0 || m.Type.Kind != Struct):
		return ErrInvalid
	case m.Bitfield && bitsOf(m.Type) == 0:
		return ErrBitfield
	case m.Bitfield && (uint64(m.Bits) > bitsOf(m.Type) || m.Bits == 0 && m.Name != ""):
		return ErrBitfield
	case m.Bitfield && l.opts.Rules == Clang: // Clang's layout builder has no bitfields.
		return ErrUnsupported
	}
	return nil
}

// bitsOf gives how many bits of bitfields a type holds.
func bitsOf(t *Type) uint64 {
	if t.Kind != Scalar && t.Kind != Enum {
		return 0
	}
	switch t.Scalar {
	case abi.ScalarFloat16, abi.ScalarFloat32, abi.ScalarFloat64, abi.ScalarMin16Float:
		return 0
	case abi.ScalarMin16Int, abi.ScalarMin16Uint:
		// Quirk, half-empty integer: it is 16 bits to LLVM, even where it takes 4 bytes.
		return 16
	}
	return 8 * t.scalarSize()
}

// placeInStruct gives where a member goes after end (DXC: AlignBaseOffset).
func (l *Layouter) placeInStruct(end uint64, t *Type, part *laid) uint64 {
	switch {
	case l.opts.Rules == Structured: // As in C, with vectors and matrices aligned as their scalars.
		return roundUp(end, part.alignment)
	case l.opts.Rules == Clang:
		return placeAsClang(end, l.stored(t))
	case t.Kind == Resource: // It is bound separately, and is not aligned.
		return end
	case t.Kind == Array, t.Kind == Struct:
		// Aggregates start a row. Quirk, empty member: so does one that takes no room,
		// such as an empty struct or an array of textures, even as the last member.
		return roundUp(end, rowSize)
	case t.Kind == Matrix && l.hasVectorsByDefault(t):
		// A matrix of several vectors starts a row. Quirk, forgotten order: DXC asks
		// the canonical type, which has lost row_major and column_major.
		return roundUp(end, rowSize)
	case t.Kind == Enum, t.isMinPrecision():
		// Quirk, disguised scalar: DXC knows the sizes of builtin types by their names,
		// and takes 4 for an enum and for a min16 type, even one that is truly 16-bit.
		return inRow(end, l.stored(t).packedSize(), 4)
	}
	// Quirk, packed matrix: the size that has to fit is LLVM's, not the room taken.
	return inRow(end, t.packedSize(), t.scalarSize())
}

// hasVectorsByDefault reports whether a matrix would be more than one vector in
// the order that the command line makes the default.
func (l *Layouter) hasVectorsByDefault(t *Type) bool {
	order := abi.MajorColumn
	if l.opts.RowMajor {
		order = abi.MajorRow
	}
	count, _ := t.vectors(order)
	return count > 1
}
