package layout

import "github.com/dxabi/dxabi/fast/abi"

// A leaf is a scalar, vector or matrix as the rules see it: the shape that its
// measures give it, and a set of traits. A rule set is then a few masks over the
// traits, where ref/layout has a case for each. BenchmarkLayout pays for it.
type leaf struct {
	inRows shape // in a constant buffer, if no rule takes up any of its traits
	typ    Type
	packed uint16 // the size of its numbers back to back
	traits traits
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
	f := leaf{typ: t, packed: uint16(packed)}
	s := &f.inRows
	*s = shape{size: packed, fit: uint8(min(packed, rowSize)), mask: uint8(width - 1), bufferMask: uint8(width - 1), precision: precisionFull}
	f.traits = isDisguised.when(n.kind == kindEnum) | isLongVector.when(n.columns > maxShortVector) |
		isMinimum.when(narrowed(n.scalar) != n.scalar)
	if n.kind == kindMatrix {
		vectors, length := n.majorVectors()
		reserved := length * max(width, 4)
		s.size, s.slack = (vectors-1)*uint32(nextRow(uint64(reserved)))+reserved, uint8(reserved-length*width)
		if s.bufferMask = 0; vectors > 1 {
			s.bufferMask = rowMask
		}
		f.traits |= isMatrix | isBoolMatrix.when(n.scalar == abi.ScalarBool) |
			hasRows.when(n.rows > 1) | hasColumns.when(n.columns > 1)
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
	if l.opts.Enable16BitTypes {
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
		minimum:   isMinimum | isBoolMatrix.when(!opts.Enable16BitTypes),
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
		s.size, s.mask = uint32(f.packed), f.inRows.mask
	}
}

func shapeLeavesInRows(shapes []shape, leaves []leaf, rules leafRules) {
	takenUp := rules.alignsTo4 | rules.startsRow | rules.minimum | rules.refused
	for i := range leaves {
		f := &leaves[i]
		s := &shapes[f.typ]
		if *s = f.inRows; f.traits&takenUp == 0 {
			continue
		}
		if f.traits&rules.startsRow != 0 {
			s.mask = rowMask
		} else if f.traits&rules.alignsTo4 != 0 {
			s.mask = 3
		}
		if f.traits&rules.minimum != 0 {
			s.precision = precisionMinimum
		}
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
