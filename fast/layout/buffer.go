package layout

import (
	"cmp"
	"slices"
)

// A span is the bytes of a member that has an offset of its own.
type span struct {
	start, end uint32
	index      int
}

// Buffer lays out the members of a cbuffer, tbuffer or $Globals.
//
// For Direct3D, those that are placed may come in any order, and the rest follow the
// last byte of them all. DXC's rules here differ a little from those inside a struct,
// so ConstantBuffer<T> x is a buffer of one member, x.
//
// For Vulkan, each member follows the one before it, and one that is placed before
// the end of that member is an [ErrOverlap].
//
// The result lasts until the next call on l.
func (l *Layouter) Buffer(members []Member) (Layout, error) {
	if l.types == nil || l.opts.Rules == Structured || !l.opts.Rules.known() {
		return Layout{}, l.notReady()
	}
	l.update()
	l.buffer = resize(l.buffer[:0], len(members))
	if l.rules.vulkan {
		return l.vulkanBuffer(members)
	}
	var end uint64
	if l.needsChecking(members) {
		var err error
		end, err = l.placeAnnotated(members)
		if err != nil {
			return Layout{}, err
		}
	}
	row := precisionFull
	for i := range members {
		if members[i].Placed {
			continue
		}
		s := &l.shapes[members[i].Type]
		if s.precision|row == precisionFull|precisionMinimum { // A change of precision starts a row.
			end, row = align(end, rowMask), s.precision
		}
		offset := place(end, s.bufferMask, uint64(s.size))
		l.buffer[i], end = s.at(offset), offset+uint64(s.size)
		if end > maxSize {
			return Layout{}, faultTooLarge.at("", refTo(members, i))
		}
	}
	return Layout{Size: uint32(end), Members: slices.Clip(l.buffer)}, nil
}

func (l *Layouter) vulkanBuffer(members []Member) (Layout, error) {
	var end, extent uint64
	for i := range members {
		err := l.checkMember(members, i)
		if err != nil {
			return Layout{}, err
		}
		m, s := &members[i], &l.shapes[members[i].Type]
		offset := place(end, s.structMask, uint64(s.fit))
		if m.Placed {
			offset = uint64(m.Offset)
		}
		if offset < end && !l.opts.TrustOffsets {
			return Layout{}, overlapError(members, i, i-1)
		}
		l.buffer[i], end, extent = s.at(offset), offset+uint64(s.size), max(extent, offset+uint64(s.extent))
		if max(end, extent) > maxSize {
			return Layout{}, faultTooLarge.at("", refTo(members, i))
		}
	}
	return Layout{Size: uint32(extent), Members: slices.Clip(l.buffer)}, nil
}

// needsChecking reports whether any of the members is placed or may be at fault.
func (l *Layouter) needsChecking(members []Member) bool {
	for i := range members {
		m := &members[i]
		if m.Placed || m.Base || m.Bitfield || m.Bits|m.Offset != 0 || l.shapeOf(m.Type).fault != faultNone {
			return true
		}
	}
	return false
}

// checkMember refuses member i if no buffer can have it.
func (l *Layouter) checkMember(members []Member, i int) error {
	switch m := &members[i]; {
	case l.shapeOf(m.Type).fault != faultNone:
		return l.explain(m.Type, "", refTo(members, i))
	case m.Base || m.Bitfield:
		return faultNotInStruct.at("", refTo(members, i))
	case m.unmarked():
		return faultUnmarked.at("", refTo(members, i))
	}
	return nil
}

// placeAnnotated checks every member, places those that have an offset of their
// own, and gives the end of the highest.
func (l *Layouter) placeAnnotated(members []Member) (end uint64, err error) {
	l.placed = l.placed[:0]
	for i := range members {
		err := l.checkMember(members, i)
		if err != nil {
			return 0, err
		}
		m, s := &members[i], l.shapeOf(members[i].Type)
		if !m.Placed {
			continue
		}
		if f := l.offsetFault(m, s); f != faultNone {
			return 0, f.at("", refTo(members, i))
		}
		l.buffer[i] = s.at(uint64(m.Offset))
		end = max(end, uint64(m.Offset+s.size))
		if s.size != 0 && !l.opts.TrustOffsets {
			l.placed = append(l.placed, span{m.Offset, m.Offset + s.extent, i})
		}
	}
	return end, l.overlap(members)
}

// offsetFault finds what is wrong with the offset of m, whose shape is s.
func (l *Layouter) offsetFault(m *Member, s *shape) fault {
	n, inRow := &l.types.nodes[m.Type], m.Offset&rowMask
	switch {
	case uint64(m.Offset)+uint64(s.size) > maxSize:
		return faultTooLarge
	case inRow == 0, l.opts.TrustOffsets:
		return faultNone
	case n.kind > kindVector:
		return faultMidRow
	case inRow%max(n.scalar.Size(), 4) != 0:
		return faultUnaligned
	case inRow+s.size > rowSize:
		return faultStraddles
	case l.opts.Rules == CBuffer && inRow+4*uint32(n.columns) > rowSize:
		return faultComponents
	}
	return faultNone
}

// overlap reports the lowest two placed members that share a byte.
func (l *Layouter) overlap(members []Member) error {
	slices.SortFunc(l.placed, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.index, b.index))
	})
	for i := 1; i < len(l.placed); i++ {
		if prev, next := l.placed[i-1], l.placed[i]; next.start < prev.end {
			return overlapError(members, max(prev.index, next.index), min(prev.index, next.index))
		}
	}
	return nil
}

func overlapError(members []Member, later, earlier int) error {
	err := faultOverlap.at("", refTo(members, later))
	err.Other = refTo(members, earlier)
	return err
}
