package layout

// shapeStruct places the members of c. A base is placed as any first member is,
// which under Clang's rules comes to the same as flattening it.
func (l *Layouter) shapeStruct(c *compound) {
	first, last := int(c.first), int(c.first)+int(c.n)
	end, masks, faults := placeSlots(l.types.slots[:last], l.places, l.shapes, first)
	s := &l.shapes[c.typ]
	*s = shape{}
	if c.irregular || faults != faultNone || end > maxSize {
		if end, masks = l.placeIrregular(s, l.types.slots[first:last], l.places[first:]); s.fault != faultNone {
			return
		}
	}
	s.size, s.mask, s.isStruct = uint32(end), rowMask, true
	l.ranges[c.typ] = slotRange{c.first, c.first + c.n}
	if l.opts.Rules == Structured {
		s.size, s.mask = uint32(place(end, uint64(masks), 0)), masks
	}
	l.startRow(s)
}

// placeSlots places the slots from first on as if none were a bitfield. It is
// called, not inlined, so that its loop has the registers to itself. ref/layout
// has one loop for every kind of member; BenchmarkLayout pays for the split.
//
//go:noinline
func placeSlots(slots []slot, places []Placement, shapes []shape, first int) (end uint64, masks uint8, faults fault) {
	places = places[:len(slots)]
	for i := uint(first); i < uint(len(slots)); i++ {
		part, p := &shapes[slots[i].typ], &places[i]
		masks, faults = masks|part.mask, faults|part.fault
		p.measure(part)
		offset := place(end, uint64(part.mask), uint64(part.fit))
		p.Offset = uint32(offset)
		end = offset + uint64(part.size)
	}
	return end, masks, faults
}

// placeIrregular places the members of s again, minding bitfields and faults.
func (l *Layouter) placeIrregular(s *shape, slots []slot, places []Placement) (end uint64, masks uint8) {
	for i := range slots {
		m, part := &slots[i], &l.shapes[slots[i].typ]
		s.fault = l.slotFault(m)
		if s.fault == faultNone && !(m.bitfield && joinUnit(slots[:i+1], places, part.size, end)) {
			offset := place(end, uint64(part.mask), uint64(part.fit))
			end, masks = offset+uint64(part.size), masks|part.mask
			if places[i].set(offset, part); end > maxSize {
				s.fault = faultTooLarge
			}
		}
		if s.fault != faultNone {
			s.size = uint32(i)
			break
		}
	}
	return end, masks
}

func (l *Layouter) slotFault(m *slot) fault {
	switch {
	case l.shapes[m.typ].fault != faultNone:
		return l.shapes[m.typ].fault
	case m.fault == faultNone && m.bitfield && l.opts.Rules == Clang:
		return faultBitfieldInClang
	}
	return m.fault
}

// joinUnit places the last of slots, a bitfield of a type of size bytes, if it
// needs no integer of its own: it has no bits, or fits in the one before it.
func joinUnit(slots []slot, places []Placement, size uint32, end uint64) bool {
	i := len(slots) - 1
	if slots[i].bits == 0 {
		places[i] = Placement{Offset: uint32(end)}
		return true
	}
	if i == 0 || !slots[i-1].bitfield || slots[i-1].capacity != slots[i].capacity || places[i-1].Size != size {
		return false
	}
	used := places[i-1].BitOffset + slots[i-1].bits
	if used+slots[i].bits > slots[i].capacity {
		return false
	}
	places[i] = Placement{Offset: places[i-1].Offset, Size: size, BitOffset: used}
	return true
}
