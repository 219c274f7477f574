package layout

import "github.com/dxabi/dxabi/fast/abi"

// shapeStruct places the members of a struct. A base is placed like any first
// member, which under Clang's rules gives the same offsets as flattening it.
func (l *Layouter) shapeStruct(s *shape, r *record) {
	slots, places := l.types.slots[r.first:r.end], l.places[r.first:r.end]
	end, mask := uint64(0), l.rules.aggregateMask
	for i := range slots {
		m, part := &slots[i], &l.shapes[slots[i].typ]
		offset := place(end, part.structMask, uint64(part.fit))
		if m.special || part.fault != faultNone {
			members := l.types.members[r.first:r.end]
			s.fault, s.faultyMember = l.memberFault(m, &members[i]), uint32(i)
			switch {
			case s.fault != faultNone:
				return
			case members[i].Placed:
				offset = uint64(members[i].Offset)
			case members[i].Bitfield && l.joinBitfield(members[:i+1], places, end):
				continue
			}
		}
		places[i] = part.at(offset)
		end, mask = offset+uint64(part.size), mask|part.alignMask
		if end > maxSize {
			s.fault, s.faultyMember = faultTooLarge, uint32(i)
			return
		}
	}
	s.alignMask, s.structMask = mask, mask
	if l.rules.vulkan {
		l.measureForVulkan(s, l.types.members[r.first:r.end], places)
		return
	}
	if l.rules.padded {
		end = align(end, mask)
	}
	s.size, s.extent = uint32(end), uint32(end)
	l.startRow(s)
}

// memberFault gives the reason why a member of a struct cannot be laid out, if there is one.
func (l *Layouter) memberFault(m *slot, member *Member) fault {
	switch {
	case l.shapes[m.typ].fault != faultNone:
		return l.shapes[m.typ].fault
	case m.fault != faultDepth && member.Placed && !l.rules.vulkan:
		return faultPlacedInStruct
	case m.fault == faultNone && member.Bitfield && l.opts.Rules == Clang:
		return faultBitfieldInClang
	}
	return m.fault
}

// joinBitfield places the last of members, which is a bitfield, and reports true if
// it needs no integer of its own. That is so if it fits in the integer of the bitfield
// before it or, for Direct3D, if it has no bits.
func (l *Layouter) joinBitfield(members []Member, places []Placement, end uint64) bool {
	i := len(members) - 1
	m := &members[i]
	if m.Bits == 0 && !l.rules.vulkan {
		places[i] = Placement{Offset: uint32(end)}
		return true
	}
	if i == 0 || !members[i-1].Bitfield {
		return false
	}
	n, previous, size := &l.types.nodes[m.Type], &l.types.nodes[members[i-1].Type], l.shapes[m.Type].size
	capacity := uint32(n.bitCapacity())
	compatible := places[i-1].Size == size && previous.bitCapacity() == n.bitCapacity()
	if l.rules.vulkan {
		capacity, compatible = 8*size, l.spirvInteger(previous) == l.spirvInteger(n)
	}
	used := uint32(places[i-1].BitOffset) + members[i-1].Bits
	if !compatible || used+m.Bits > capacity {
		return false
	}
	places[i] = Placement{Offset: places[i-1].Offset, Size: size, BitOffset: uint8(used)}
	return true
}

// spirvInteger gives the type that holds a bitfield of type n in a SPIR-V module.
func (l *Layouter) spirvInteger(n *node) abi.Scalar {
	switch s := l.scalarOf(n); s {
	case abi.ScalarBool, abi.ScalarMin16Uint:
		return abi.ScalarUint32
	case abi.ScalarMin16Int:
		return abi.ScalarInt32
	default:
		return s
	}
}

// measureForVulkan gives a struct its size and extent. DXC works out the size apart
// from the offsets, with two differences: an empty member is not aligned, and
// bitfields share an integer only if they are declared with the same type.
func (l *Layouter) measureForVulkan(s *shape, members []Member, places []Placement) {
	var end uint64
	var usedBits uint32
	for i := range members {
		m, part := &members[i], &l.shapes[members[i].Type]
		size := uint64(part.size)
		if m.Bitfield && i > 0 && members[i-1].Bitfield && members[i-1].Type == m.Type && usedBits+m.Bits <= 8*part.size {
			size, usedBits = 0, usedBits+m.Bits
		} else {
			usedBits = m.Bits
		}
		switch {
		case m.Placed:
			end = uint64(m.Offset)
		case size != 0:
			end = place(end, part.structMask, uint64(part.fit))
		}
		end += size
		extent := uint64(places[i].Offset) + uint64(places[i].Size)
		if max(align(end, s.alignMask), extent) > maxSize {
			s.fault, s.faultyMember = faultTooLarge, uint32(i)
			return
		}
		s.extent = max(s.extent, uint32(extent))
	}
	if l.rules.padded {
		end = align(end, s.alignMask)
	}
	s.size = uint32(end)
}
