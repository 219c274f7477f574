package layout

import (
	"cmp"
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
	isStruct              bool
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
	p.measure(s)
	p.Offset = uint32(offset)
}

// measure is the first half of set. A loop that does it before it works out the
// offset holds fewer values at once. ref/layout has no such split; BenchmarkLayout
// pays for it.
func (p *Placement) measure(s *shape) {
	p.Size, p.Stride, p.BitOffset = s.extent(), s.stride, 0
}

func nextRow(offset uint64) uint64 { return (offset + rowMask) &^ rowMask }

func place(offset, mask, fit uint64) uint64 {
	aligned, row := (offset+mask)&^mask, nextRow(offset)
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
	l.ranges = resize(l.ranges, len(l.shapes))
	l.shapes[0] = shape{fault: faultNoType}
	l.shapeLeaves(ts.leaves[l.leaves:])
	if l.opts.Enable16BitTypes && l.narrowed < len(ts.narrowed) {
		l.shapeLeaves(ts.narrowed[l.narrowed:])
	}
	l.shapeArrays(ts.leafArrays[l.leafArrays:])
	for i, compounds := l.compounds, ts.compounds; i < len(compounds); i++ {
		switch c := &compounds[i]; c.kind {
		case kindStruct:
			l.shapeStruct(c)
		case kindArray:
			l.shapeArrays(compounds[i : i+1])
		case kindResource:
			l.shapeResource(c)
		default:
			l.shapes[c.typ] = shape{fault: c.fault}
		}
	}
	l.leaves, l.narrowed, l.leafArrays, l.compounds = len(ts.leaves), len(ts.narrowed), len(ts.leafArrays), len(ts.compounds)
}

// resize gives s with length n. What it gains is not cleared.
func resize[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

func (l *Layouter) shapeArrays(arrays []compound) {
	shapes, elementMask, keepsEmpty := l.shapes, uint64(rowMask), l.opts.Rules == Clang
	if l.opts.Rules == Structured {
		elementMask = 0
	}
	for i := range arrays {
		c := &arrays[i]
		elem, s := &shapes[c.first], &shapes[c.typ]
		step := (uint64(elem.size) + elementMask) &^ elementMask
		size, stride := step*uint64(c.n-1)+uint64(elem.size), uint32(step)
		if inner := elem.stride; c.dims > 1 {
			stride = inner
		}
		*s = shape{} // A literal would be built on the stack and copied, which stalls.
		s.size, s.stride, s.mask, s.slack = uint32(size), stride, elem.mask|uint8(elementMask), elem.slack
		if size != 0 || keepsEmpty {
			s.bufferMask = rowMask
		}
		if elem.fault|c.fault != faultNone || size > maxSize {
			s.fault = cmp.Or(elem.fault, c.fault, faultTooLarge)
		}
	}
}

func (l *Layouter) shapeResource(c *compound) {
	s := &l.shapes[c.typ]
	if *s = (shape{}); c.first != 0 {
		s.size, s.fault = l.shapes[c.first].size, l.shapes[c.first].fault
	}
	l.startRow(s)
	if s.fault == faultNone && l.opts.Rules != CBuffer {
		s.fault = faultResource
	}
}

// startRow makes s start a row of a buffer, unless DXC finds it empty.
func (l *Layouter) startRow(s *shape) {
	if s.size != 0 || l.opts.Rules == Clang {
		s.bufferMask, s.precision = rowMask, precisionFull
	}
}
