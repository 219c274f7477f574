package layout

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// Buffer lays out the members of a constant buffer: first those that are placed,
// and then the rest after the highest of them, never in a gap (DXC:
// AllocateDxilConstantBuffer).
func (l *Layouter) Buffer(members []Member) (Layout, error) {
	switch {
	case l.opts.Rules > DXStorage:
		return Layout{}, blameType(ErrInvalid)
	case l.opts.Rules == Structured:
		return Layout{}, blameType(ErrUnsupported)
	case l.isVulkan():
		return l.layVulkanBuffer(members)
	}
	var parts []*laid
	var end uint64
	places := make([]Placement, len(members))
	for i, m := range members {
		part, err := l.lay(m.Type)
		if err == nil {
			err = l.checkInBuffer(m, part)
		}
		if err != nil {
			return Layout{}, blame(err, "", members, i)
		}
		parts = append(parts, part)
		if m.Placed {
			places[i], end = part.at(uint64(m.Offset)), max(end, uint64(m.Offset)+part.room)
		}
	}
	if err := checkOverlap(members, places); err != nil && !l.opts.TrustOffsets {
		return Layout{}, err
	}
	minimum := false
	for i, m := range members {
		if m.Placed {
			continue
		}
		offset := l.placeInBuffer(end, l.stored(m.Type), parts[i], &minimum)
		places[i], end = parts[i].at(offset), offset+parts[i].room
		if end > maxSize {
			return Layout{}, blame(ErrTooLarge, "", members, i)
		}
	}
	return Layout{Size: uint32(end), Members: places}, nil
}

// placeInBuffer gives where a member goes after end, and keeps track of whether
// the row is of minimum precision (DXC: AlignCBufferOffset).
func (l *Layouter) placeInBuffer(end uint64, t *Type, part *laid, rowIsMinimum *bool) uint64 {
	switch {
	case l.opts.Rules == Clang:
		return placeAsClang(end, t)
	case part.room == 0: // Unlike in a struct, what takes no room is not aligned.
		return end
	case t.Kind == Array:
		// It starts a row. Quirk, array's precision: the precision of the previous row stays in force.
		return roundUp(end, rowSize)
	case !t.isNumeric():
		// So does a struct. Quirk, struct's precision: it is full, whatever ends the struct.
		*rowIsMinimum = false
		return roundUp(end, rowSize)
	}
	// Quirk, bool matrix: its numbers are one bit wide to LLVM, so it passes for
	// minimum precision wherever that exists.
	minimum := t.isMinPrecision() || t.Kind == Matrix && t.Scalar == abi.ScalarBool && !l.opts.Enable16BitTypes
	if minimum != *rowIsMinimum { // A change of precision starts a row.
		*rowIsMinimum = minimum
		return roundUp(end, rowSize)
	}
	if t.Kind != Matrix {
		return inRow(end, part.room, t.scalarSize())
	}
	if count, _ := t.vectors(t.Major); count > 1 { // A matrix of several vectors starts a row.
		return roundUp(end, rowSize)
	}
	// Quirk, unaligned matrix: it is a struct to LLVM, with no scalar to align to.
	return inRow(end, part.room, 1)
}

func (l *Layouter) checkInBuffer(m Member, part *laid) error {
	within := uint64(m.Offset % rowSize)
	switch t := m.Type; {
	case m.Base, m.Bitfield: // Those are for structs.
		return ErrInvalid
	case m.Bits != 0, m.Offset != 0 && !m.Placed: // It would be ignored.
		return ErrInvalid
	case !m.Placed, l.isVulkan():
		return nil
	case uint64(m.Offset)+part.room > maxSize:
		return ErrTooLarge
	case l.opts.TrustOffsets:
		return nil
	case within == 0: // Anything may start a row.
		return nil
	case t.Kind == Matrix, !t.isNumeric(): // These must (DXC: DiagnosePackingOffset).
		return ErrMisaligned
	case within%4 != 0, within%t.scalarSize() != 0: // packoffset names a component.
		return ErrMisaligned
	case within+part.room > rowSize:
		return ErrMisaligned
	case l.opts.Rules == CBuffer && uint64(t.Columns) > (rowSize-within)/4:
		// Quirk, counted components: DXC refuses a half4 at .y, although it fits.
		return ErrMisaligned
	}
	return nil
}

// checkOverlap finds the lowest two placed members that share a byte. An array
// or struct owns its padding.
func checkOverlap(members []Member, places []Placement) error {
	var order []int
	for i, m := range members {
		if m.Placed && places[i].Size > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(places[a].Offset, places[b].Offset) })
	for k := 1; k < len(order); k++ {
		if low, high := order[k-1], order[k]; places[high].Offset < places[low].Offset+places[low].Size {
			return overlapError(members, max(low, high), min(low, high))
		}
	}
	return nil
}

func overlapError(members []Member, later, earlier int) error {
	return &Error{
		Err:    ErrOverlap,
		Member: Ref{members[later].Name, later, members[later].Pos},
		Other:  Ref{members[earlier].Name, earlier, members[earlier].Pos},
	}
}
