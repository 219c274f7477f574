package layout

import "github.com/dxabi/dxabi/fast/abi"

// A leaf is a scalar, vector or matrix as the rules see it: a few measures and a
// set of traits. A rule set is then a few masks over the traits, where ref/layout
// has a case for each, and the pass over leaves has no branch that depends on a
// type. BenchmarkLayout pays for it.
type leaf struct {
	typ Type
	// packed is its numbers back to back, and spread the room it takes when each
	// vector of a matrix starts a row, of which the last slack bytes are unused.
	packed, spread uint16
	slack          uint8
	fit            uint8 // packed, or a row if that is less
	mask           uint8 // aligns to its scalar
	traits         traits
}

type traits uint8

const (
	isDisguised traits = 1 << iota // an enum, or a 16-bit type spelled as minimum precision
	isMinimum
	isLongVector
	isMatrix
	isBoolMatrix
	hasRows    // a matrix with more than one
	hasColumns // likewise
	hasVectors // likewise, in its own order
)

func (t traits) when(holds bool) traits {
	if holds {
		return t
	}
	return 0
}

func leafOf(t Type, n node) leaf {
	width := n.scalar.Size()
	packed := width * uint32(max(n.rows, 1)) * uint32(max(n.columns, 1))
	f := leaf{typ: t, packed: uint16(packed), spread: uint16(packed), fit: uint8(min(packed, rowSize)), mask: uint8(width - 1)}
	f.traits = isDisguised.when(n.kind == kindEnum) | isLongVector.when(n.columns > maxShortVector) |
		isMinimum.when(narrowed(n.scalar) != n.scalar)
	if n.kind == kindMatrix {
		vectors, length := n.majorVectors()
		reserved := length * max(width, 4)
		f.spread, f.slack = uint16((vectors-1)*uint32(nextRow(uint64(reserved)))+reserved), uint8(reserved-length*width)
		f.traits |= isMatrix | isBoolMatrix.when(n.scalar == abi.ScalarBool) |
			hasRows.when(n.rows > 1) | hasColumns.when(n.columns > 1) | hasVectors.when(vectors > 1)
	}
	return f
}

// narrowed gives what s is with native 16-bit types.
func narrowed(s abi.Scalar) abi.Scalar {
	switch s {
	case abi.ScalarMin16Float:
		return abi.ScalarFloat16
	case abi.ScalarMin16Int:
		return abi.ScalarInt16
	case abi.ScalarMin16Uint:
		return abi.ScalarUint16
	}
	return s
}

// scalarOf gives the scalar that n is stored as.
func (l *Layouter) scalarOf(n *node) abi.Scalar {
	if l.opts.Native16Bit {
		return narrowed(n.scalar)
	}
	return n.scalar
}

// majorVectors gives how many vectors a matrix is stored as, and their length.
func (n *node) majorVectors() (count, length uint32) {
	if n.major == abi.MajorRow {
		return uint32(n.rows), uint32(n.columns)
	}
	return uint32(n.columns), uint32(n.rows)
}

// leafRules say which traits have each effect in a constant buffer.
type leafRules struct {
	refused   traits
	minimum   traits // it has minimum precision
	startsRow traits // in a struct
	alignsTo4 traits // in a struct
}

func leafRulesOf(opts Options) leafRules {
	if opts.Rules == Clang {
		return leafRules{refused: isMinimum | isMatrix}
	}
	return leafRules{
		refused:   isLongVector,
		minimum:   isMinimum | isBoolMatrix.when(!opts.Native16Bit),
		startsRow: hasRows.when(opts.RowMajor) | hasColumns.when(!opts.RowMajor),
		alignsTo4: isDisguised,
	}
}

func (l *Layouter) shapeLeaves(leaves []leaf) {
	if l.opts.Rules == Structured {
		shapeLeavesPacked(l.shapes, leaves)
	} else {
		shapeLeavesInRows(l.shapes, leaves, leafRulesOf(l.opts))
	}
}

func shapeLeavesPacked(shapes []shape, leaves []leaf) {
	for i := range leaves {
		f := &leaves[i]
		s := &shapes[f.typ]
		*s = shape{}
		s.size, s.mask = uint32(f.packed), f.mask
	}
}

func shapeLeavesInRows(shapes []shape, leaves []leaf, rules leafRules) {
	for i := range leaves {
		f := &leaves[i]
		mask, bufferMask, row := uint32(f.mask), uint32(f.mask), uint32(precisionFull)
		if f.traits&rules.alignsTo4 != 0 {
			mask = 3
		}
		if f.traits&rules.startsRow != 0 {
			mask = rowMask
		}
		if f.traits&isMatrix != 0 {
			bufferMask = 0
		}
		if f.traits&hasVectors != 0 {
			bufferMask = rowMask
		}
		if f.traits&rules.minimum != 0 {
			row = uint32(precisionMinimum)
		}
		s := &shapes[f.typ]
		*s = shape{} // A literal would be built on the stack and copied, which stalls.
		s.size, s.slack, s.fit = uint32(f.spread), f.slack, f.fit
		s.mask, s.bufferMask, s.precision = uint8(mask), uint8(bufferMask), precision(row)
		if refused := f.traits & rules.refused; refused != 0 {
			s.fault = refusal(refused)
		}
	}
}

func refusal(refused traits) fault {
	switch {
	case refused&isMinimum != 0:
		return faultMinimum
	case refused&isMatrix != 0:
		return faultMatrix
	}
	return faultLongVector
}
