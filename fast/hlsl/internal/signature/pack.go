package signature

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

const (
	components    = 4  // in a register
	numRegisters  = 32 // in a signature, or in each stream of one
	distanceRows  = 2  // the registers that clip and cull distances may take together
	maxStreams    = 4
	maxTargets    = 8
	maxClipPlanes = 6
)

// place gives registers to the elements of one signature. One that does not fit
// is left without.
func place(elements []*element, optimized bool) {
	var streams [maxStreams][]*element
	next := 0
	for _, e := range elements {
		switch {
		case e.treatment == unpacked:
		case e.treatment == target:
			if e.indexes[0] < maxTargets {
				e.row = int(e.indexes[0])
			}
		case e.point == vertexIn: // the input assembler does not pack
			e.row, next = next, next+len(e.indexes)
		default:
			streams[e.stream] = append(streams[e.stream], e)
		}
	}
	for _, stream := range streams {
		if file := make(registers, numRegisters); optimized {
			file.packOptimized(stream)
		} else {
			file.packPrefixStable(stream)
		}
	}
}

// A register is what has been placed in one row.
type register struct {
	held     [components]uint8 // the rank of the element in each component; 0 if free
	mode     mode
	bits     int
	indexing indexing
	fixed    bool // indexing may not grow
}

// indexing says on which sides a register has other rows of the same array.
type indexing uint8

const (
	indexedUp indexing = 1 << iota
	indexedDown
)

func (e *element) indexing(row int) (x indexing) {
	if row > 0 {
		x |= indexedUp
	}
	if row < len(e.indexes)-1 {
		x |= indexedDown
	}
	return x
}

// rank orders the elements of a register: it never falls from left to right.
func (e *element) rank() uint8 {
	switch e.treatment {
	case arbitrary:
		return 1
	case generated:
		return 3
	}
	return 2
}

// bits is the width of a component, or 0 for one of 64 bits, to which DXC gives none.
func (e *element) bits() int {
	switch e.value.Scalar.Size() {
	case abi.ScalarFloat16.Size():
		return 16
	case abi.ScalarFloat32.Size():
		return 32
	}
	return 0
}

func (e *element) width() int { return int(e.value.Columns) }

// unindexable reports whether e must stay out of registers that are part of an array.
func (e *element) unindexable() bool { return e.treatment == interpreted || e.treatment == generated }

// accepts reports whether a row of e can begin at a column of r.
func (r *register) accepts(e *element, x indexing, col int) bool {
	if r.indexing != 0 && e.unindexable() ||
		r.fixed && x&^r.indexing != 0 ||
		e.treatment == tessFactor && r.indexing&^x != 0 ||
		r.mode != modeNone && r.mode != e.mode ||
		r.bits != 0 && r.bits != e.bits() {
		return false
	}
	for c, rank := range r.held {
		left, right := c < col && rank <= e.rank(), c >= col+e.width() && rank >= e.rank()
		if rank != 0 && !left && !right {
			return false
		}
	}
	return true
}

// registers are consecutive rows of a signature (DXC's DxilSignatureAllocator).
type registers []register

// find gives the first place for e from a row and a column on.
func (rs registers) find(e *element, firstRow, firstCol int) (row, col int, ok bool) {
	for row = firstRow; row+len(e.indexes) <= len(rs); row++ {
		for col = firstCol; col+e.width() <= components; col++ {
			ok = true
			for i := range e.indexes {
				ok = ok && rs[row+i].accepts(e, e.indexing(i), col)
			}
			if ok {
				return row, col, true
			}
		}
	}
	return 0, 0, false
}

func (rs registers) put(e *element, row, col int) {
	e.row, e.col = row, col
	for i := range e.indexes {
		r := &rs[row+i]
		r.mode, r.bits = e.mode, e.bits()
		r.indexing |= e.indexing(i)
		r.fixed = r.fixed || e.unindexable() || e.treatment == tessFactor
		for c := range e.width() {
			r.held[col+c] = e.rank()
		}
	}
}

// add puts e in its first place from a row on. An array of tessellation factors
// keeps to the last column.
func (rs registers) add(e *element, firstRow int) bool {
	firstCol := 0
	if e.treatment == tessFactor && len(e.indexes) > 1 {
		firstCol = components - 1
	}
	row, col, ok := rs.find(e, firstRow, firstCol)
	if ok {
		rs.put(e, row, col)
	}
	return ok
}

// addAll adds each of elements, and reports whether all had room.
func (rs registers) addAll(elements []*element, firstRow int) bool {
	all := true
	for _, e := range elements {
		e.row = -1
		all = rs.add(e, firstRow) && all
	}
	return all
}

// standIn makes a placeholder like e but of another size, which is used to find or reserve room.
func standIn(e *element, rows, columns int) *element {
	return &element{
		value:   &Value{Scalar: e.value.Scalar, Columns: uint8(columns)},
		indexes: make([]uint32, rows), treatment: e.treatment, mode: e.mode,
	}
}

// packPrefixStable places elements in order, so that adding one at the end moves
// no other. Distances are packed among themselves, into whole registers that are
// set aside as they are needed.
func (rs registers) packPrefixStable(elements []*element) {
	distances := make(registers, distanceRows)
	var setAside []int // the register of each row of distances
	for _, e := range elements {
		if e.treatment != distance {
			rs.add(e, 0)
			continue
		}
		row, col, ok := distances.find(e, 0, 0)
		if !ok {
			continue
		}
		end := row + len(e.indexes)
		if missing := end - len(setAside); missing > 0 {
			firstRow := 0
			if len(e.indexes) > missing {
				firstRow = setAside[0] + 1
			}
			room := standIn(e, missing, components)
			if !rs.add(room, firstRow) {
				continue
			}
			for i := range missing {
				setAside = append(setAside, room.row+i)
			}
		}
		if setAside[end-1]-setAside[row] == len(e.indexes)-1 {
			distances.put(e, row, col)
			e.row = setAside[row]
		}
	}
}

// The groups in which optimized packing takes elements.
const (
	wholeRegisters = iota
	factorArrays
	otherArbitrary
	otherSystem
	allDistances
	allGenerated
	numGroups
)

func (e *element) group() int {
	switch {
	case e.treatment == distance:
		return allDistances
	case e.treatment == generated:
		return allGenerated
	case e.treatment == tessFactor && len(e.indexes) > 1:
		return factorArrays
	case e.treatment != tessFactor && e.width() == components:
		return wholeRegisters
	case e.treatment == arbitrary:
		return otherArbitrary
	}
	return otherSystem
}

// packOptimized places elements group by group, the largest of each mode first.
func (rs registers) packOptimized(elements []*element) {
	slices.SortStableFunc(elements, func(a, b *element) int {
		return cmp.Or(cmp.Compare(a.mode, b.mode), len(b.indexes)-len(a.indexes), b.width()-a.width())
	})
	var groups [numGroups][]*element
	for _, e := range elements {
		groups[e.group()] = append(groups[e.group()], e)
	}
	for g, group := range groups {
		switch {
		case g != allDistances:
			rs.addAll(group, 0)
		case slices.ContainsFunc(group, func(e *element) bool { return len(e.indexes) > 1 }):
			rs.addDistanceArrays(group)
		default:
			rs.addDistances(group)
		}
	}
}

// addDistances packs distances into two rows, and moves each row as a whole.
func (rs registers) addDistances(distances []*element) {
	make(registers, distanceRows).addAll(distances, 0)
	var rows [distanceRows][]*element
	var widths [distanceRows]int
	for _, e := range distances {
		if e.row >= 0 {
			rows[e.row] = append(rows[e.row], e)
			widths[e.row] += e.width()
			e.row = -1
		}
	}
	for i, together := range rows {
		if len(together) == 0 {
			break
		}
		if row, col, ok := rs.find(standIn(together[0], 1, widths[i]), 0, 0); ok {
			for _, e := range together {
				rs.put(e, row, col)
				col += e.width()
			}
		}
	}
}

// addDistanceArrays finds the first two adjacent registers that take all distances.
func (rs registers) addDistanceArrays(distances []*element) {
	for row := 0; row+distanceRows <= len(rs); row++ {
		if slices.Clone(rs[:row+distanceRows]).addAll(distances, row) {
			rs[:row+distanceRows].addAll(distances, row)
			return
		}
	}
}
