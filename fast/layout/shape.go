package layout

import (
	"math"
	"slices"
)

const (
	rowSize = 16
	rowMask = rowSize - 1
	maxSize = math.MaxUint32 &^ rowMask // so that a size can be rounded up to a row
)

// A shape is a type under one set of rules, with every case of ref/layout's
// rules reduced to numbers, so that placing a member is the same few
// instructions whatever its type. BenchmarkLayout pays for it.
type shape struct {
	size   uint32 // the room it takes; for a struct with a fault, the index of the member that has it
	stride uint32 // of an array
	// In a struct it is aligned by mask, and then moves to the next row unless fit
	// bytes are left in this one. Directly in a buffer it is aligned by bufferMask
	// and all of size has to fit.
	mask, fit, bufferMask uint8
	slack                 uint8 // bytes at the end of size that hold no value
	precision             precision
	fault                 fault
}

// A precision is what a member of a buffer makes of its row.
type precision uint8

const (
	precisionKept    precision = 0
	precisionFull    precision = 1 << 0
	precisionMinimum precision = 1 << 1
)

func (s *shape) extent() uint32 { return s.size - uint32(s.slack) }

func (p *Placement) set(offset uint64, s *shape) {
	p.Offset, p.Size, p.Stride, p.BitOffset = uint32(offset), s.extent(), s.stride, 0
}

func nextRow(offset uint64) uint64 { return (offset + rowMask) &^ rowMask }

func place(offset uint64, mask uint8, fit uint64) uint64 {
	aligned, row := (offset+uint64(mask))&^uint64(mask), nextRow(offset)
	if aligned+fit > row {
		aligned = row
	}
	return aligned
}

// shapeOf gives the shape of any handle, once l has caught up.
func (l *Layouter) shapeOf(t Type) *shape {
	if uint64(t) >= uint64(len(l.shapes)) {
		t = 0
	}
	return &l.shapes[t]
}

// catchUp lays out the types that were added since the last call.
func (l *Layouter) catchUp() {
	if l.resets != l.types.resets || len(l.shapes) < max(len(l.types.nodes), 1) {
		l.forwardPass()
	}
}

func (l *Layouter) forwardPass() {
	if l.resets != l.types.resets {
		l.Reset(l.types, l.opts)
	}
	ts := l.types
	l.shapes, l.places = resize(l.shapes, max(len(ts.nodes), 1)), resize(l.places, len(ts.slots))
	l.shapes[0] = shape{fault: faultNoType}
	l.shapeLeaves(ts.leaves[l.leaves:])
	if l.opts.Native16Bit && l.narrowed < len(ts.narrowed) {
		l.shapeLeaves(ts.narrowed[l.narrowed:])
	}
	for _, t := range ts.compounds[l.compounds:] {
		n, s := &ts.nodes[t], &l.shapes[t]
		*s = shape{}
		switch n.kind {
		case kindStruct:
			l.shapeStruct(s, &ts.records[n.n])
		case kindArray:
			l.shapeArray(s, n)
		case kindResource:
			l.shapeResource(s, n)
		default:
			s.fault = n.fault
		}
	}
	l.leaves, l.narrowed, l.compounds = len(ts.leaves), len(ts.narrowed), len(ts.compounds)
}

// resize gives s with length n. What it gains is not cleared.
func resize[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

func (l *Layouter) shapeArray(s *shape, n *node) {
	elem := &l.shapes[n.elem]
	step := uint64(elem.size)
	s.mask, s.slack, s.stride = elem.mask, elem.slack, elem.stride
	if l.opts.Rules != Structured {
		step, s.mask = nextRow(step), rowMask
	}
	if n.dims == 1 {
		s.stride = uint32(step)
	}
	size := step*uint64(n.n-1) + uint64(elem.size)
	s.size = uint32(size)
	l.startRow(s, precisionKept)
	switch {
	case elem.fault != faultNone:
		s.fault = elem.fault
	case n.fault != faultNone:
		s.fault = n.fault
	case size > maxSize:
		s.fault = faultTooLarge
	}
}

func (l *Layouter) shapeResource(s *shape, n *node) {
	if n.elem != 0 {
		s.size, s.fault = l.shapes[n.elem].size, l.shapes[n.elem].fault
	}
	l.startRow(s, precisionFull)
	if s.fault == faultNone && l.opts.Rules != CBuffer {
		s.fault = faultResource
	}
}

// startRow makes s start a row of a buffer, unless DXC finds it empty.
func (l *Layouter) startRow(s *shape, p precision) {
	if s.size != 0 || l.opts.Rules == Clang {
		s.bufferMask, s.precision = rowMask, p
	}
}

// shapeStruct places the members of r. A base is placed as any first member is,
// which under Clang's rules comes to the same as flattening it.
func (l *Layouter) shapeStruct(s *shape, r *record) {
	slots, places, shapes := l.types.slots[r.first:r.end], l.places[r.first:r.end], l.shapes
	var end uint64
	var masks uint8
	places = places[:len(slots)]
	for i := range slots {
		m := &slots[i]
		part, p := &shapes[m.typ], &places[i]
		if part.fault|m.fault != faultNone || m.bitfield {
			if s.fault = l.slotFault(m); s.fault != faultNone {
				s.size = uint32(i)
				return
			}
			if joinUnit(slots[:i+1], places, part.size, end) {
				continue
			}
		}
		offset := place(end, part.mask, uint64(part.fit))
		p.set(offset, part)
		end, masks = offset+uint64(part.size), masks|part.mask
		if end > maxSize {
			s.fault, s.size = faultTooLarge, uint32(i)
			return
		}
	}
	s.size, s.mask = uint32(end), rowMask
	if l.opts.Rules == Structured {
		s.size, s.mask = uint32(place(end, masks, 0)), masks
	}
	l.startRow(s, precisionFull)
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
