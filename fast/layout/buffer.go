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

// Buffer lays out the members of a cbuffer, tbuffer or $Globals. Those that are
// placed may come in any order, and the rest follow the last byte of them all.
// DXC's rules here differ a little from those inside a struct, so
// ConstantBuffer<T> x is a buffer of one member, x.
//
// The result lasts until the next call on l.
func (l *Layouter) Buffer(members []Member) (Layout, error) {
	if l.types == nil || l.opts.Rules != CBuffer && l.opts.Rules != Clang {
		return Layout{}, l.unready()
	}
	l.catchUp()
	l.buffer = resize(l.buffer[:0], len(members))
	// Most buffers have no offsets and no faults, and need only this one pass.
	at := cursor{row: precisionFull}
	if placeRun(&at, members, l.buffer, l.shapes) < len(members) {
		start, err := l.placeAnnotated(members)
		if err != nil {
			return Layout{}, err
		}
		at = cursor{start, precisionFull}
		for i := 0; i < len(members); i++ {
			if i += placeRun(&at, members[i:], l.buffer[i:], l.shapes); at.end > maxSize {
				return Layout{}, faultTooLarge.at("", refTo(members, i))
			}
		}
	}
	return Layout{Size: uint32(at.end), Members: l.buffer[:len(members):len(members)]}, nil
}

// A cursor is the end of a buffer's members so far, and the precision of its last row.
type cursor struct {
	end uint64
	row precision
}

// placeRun places members one after another and says how many. It stops at one
// that has an offset of its own or a fault, or that is too far out.
func placeRun(at *cursor, members []Member, places []Placement, shapes []shape) (i int) {
	end, row := at.end, at.row
	for places = places[:len(members)]; i < len(members); i++ {
		m := &members[i]
		if m.Placed || m.Base || m.Bitfield || m.Bits|m.Offset != 0 || uint64(m.Type) >= uint64(len(shapes)) || shapes[m.Type].fault != faultNone {
			break
		}
		s := &shapes[m.Type]
		if s.precision|row == precisionFull|precisionMinimum {
			end, row = nextRow(end), s.precision
		}
		p := &places[i]
		p.measure(s)
		size := uint64(s.size)
		offset := place(end, uint64(s.bufferMask), size)
		p.Offset = uint32(offset)
		if end = offset + size; end > maxSize {
			break
		}
	}
	at.end, at.row = end, row
	return i
}

// placeAnnotated checks every member, places those that have an offset of their
// own, and gives the end of the highest.
func (l *Layouter) placeAnnotated(members []Member) (end uint64, err error) {
	l.placed = l.placed[:0]
	for i := range members {
		m := &members[i]
		s := l.shapeOf(m.Type)
		switch {
		case s.fault != faultNone:
			return 0, l.explain(m.Type, "", refTo(members, i))
		case m.Base || m.Bitfield:
			return 0, faultNotInStruct.at("", refTo(members, i))
		case m.unmarked():
			return 0, faultUnmarked.at("", refTo(members, i))
		case !m.Placed:
			continue
		}
		if f := l.offsetFault(m, s); f != faultNone {
			return 0, f.at("", refTo(members, i))
		}
		l.buffer[i].set(uint64(m.Offset), s)
		end = max(end, uint64(m.Offset+s.size))
		if s.size != 0 && !l.opts.TrustOffsets {
			l.placed = append(l.placed, span{m.Offset, m.Offset + s.extent(), i})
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
			err := faultOverlap.at("", refTo(members, max(prev.index, next.index)))
			err.Other = refTo(members, min(prev.index, next.index))
			return err
		}
	}
	return nil
}
