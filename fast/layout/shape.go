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

// A shape is the layout of one type under one set of rules. Every case of
// ref/layout's rules is reduced to numbers here, so that placing a member takes
// the same few instructions whatever its type. Each mask is an alignment minus one.
type shape struct {
	size         uint32 // from its start to where the next member may start
	extent       uint32 // from its start to the end of its last value
	stride       uint32 // between an array's innermost elements
	faultyMember uint32 // of a struct with a fault, the index of the member that has it

	alignMask  uint8 // what it demands of an array or struct that holds it
	structMask uint8 // where it may start in a struct
	bufferMask uint8 // where it may start directly in a Direct3D constant buffer
	fit        uint8 // in a struct, it moves to the next row unless this many bytes are left
	precision  precision
	fault      fault
}

// A precision is what a member of a Direct3D constant buffer requires of its row.
type precision uint8

const (
	precisionAny     precision = 0
	precisionFull    precision = 1 << 0
	precisionMinimum precision = 1 << 1
)

func (s *shape) at(offset uint64) Placement {
	return Placement{Offset: uint32(offset), Size: s.extent, Stride: s.stride}
}

func align(offset uint64, mask uint8) uint64 { return (offset + uint64(mask)) &^ uint64(mask) }

// place gives the first offset from end on that is aligned to mask, and either has
// fit bytes left in its row or starts one.
func place(end uint64, mask uint8, fit uint64) uint64 {
	offset := align(end, mask)
	left := int64(rowSize - offset&rowMask - fit)
	return align(offset, rowMask&uint8(left>>63)) // a branch here cannot be predicted (BenchmarkLayout)
}

// shapeOf gives the shape of any handle, after [Layouter.update].
func (l *Layouter) shapeOf(t Type) *shape {
	if uint64(t) >= uint64(len(l.shapes)) {
		t = 0
	}
	return &l.shapes[t]
}

// update lays out the types that were added since the last call. The parts of a type
// come before it, so one forward pass finds them already laid out.
func (l *Layouter) update() {
	if l.resets != l.types.resets {
		l.Reset(l.types, l.opts)
	}
	nodes, done := l.types.nodes, len(l.shapes)
	if done >= max(len(nodes), 1) {
		return
	}
	l.shapes, l.places = resize(l.shapes, max(len(nodes), 1)), resize(l.places, len(l.types.slots))
	clear(l.shapes[done:])
	l.shapes[0].fault = faultNoType
	for t := max(done, 1); t < len(nodes); t++ {
		switch s, n := &l.shapes[t], &nodes[t]; n.kind {
		case kindArray:
			l.shapeArray(s, n)
		case kindStruct:
			l.shapeStruct(s, &l.types.records[n.n])
		case kindResource:
			l.shapeResource(s, n)
		case kindInvalid:
			s.fault = n.fault
		default:
			l.shapeNumeric(s, n)
		}
	}
}

// resize gives s with length n. New elements are not cleared.
func resize[T any](s []T, n int) []T { return slices.Grow(s, max(n-len(s), 0))[:n] }

func (l *Layouter) shapeArray(s *shape, n *node) {
	element, mask := &l.shapes[n.elem], l.rules.aggregateMask
	mask |= element.alignMask
	size := uint64(element.size)
	if size == 0 && l.rules.vulkan && l.rules.aggregateMask != 0 {
		size = uint64(mask) + 1 // An empty element takes a row.
	}
	step := align(size, mask)
	last := step * uint64(n.n-1)
	if l.rules.padded {
		size = step
	}
	if element.fault|n.fault != faultNone || last+max(size, uint64(element.extent)) > maxSize {
		s.fault = cmp.Or(element.fault, n.fault, faultTooLarge)
		return
	}
	s.size, s.extent, s.stride = uint32(last+size), uint32(last)+element.extent, uint32(step)
	if n.dims > 1 {
		s.stride = element.stride
	}
	s.alignMask, s.structMask = mask, mask
	if s.size != 0 || l.opts.Rules == Clang {
		s.bufferMask = mask
	}
}

// shapeResource gives a structured buffer among constants the size of its element, as
// DXC does, and any other resource none.
func (l *Layouter) shapeResource(s *shape, n *node) {
	if n.elem != 0 {
		element := &l.shapes[n.elem]
		s.size, s.extent, s.fault = element.size, element.size, element.fault
	}
	l.startRow(s)
	if s.fault == faultNone && l.opts.Rules != CBuffer {
		s.fault = faultResource
	}
}

// startRow makes s start a row of a Direct3D constant buffer, unless DXC finds it empty.
func (l *Layouter) startRow(s *shape) {
	if s.size != 0 || l.opts.Rules == Clang {
		s.bufferMask, s.precision = rowMask, precisionFull
	}
}
