package layout

import "github.com/dxabi/dxabi/fast/abi"

// traits are the properties for which a rule set may refuse a numeric type.
type traits uint8

const (
	isMinimum traits = 1 << iota // of minimum precision
	isMatrix
	isLongVector
	isPacked              // int8_t4_packed or uint8_t4_packed
	isIntegerColumnMatrix // column-major, of integers or bools, with several rows and columns
)

// measure fills in what a scalar, vector or matrix is under all rules.
func (n *node) measure() {
	n.width, n.vectors, n.length = uint8(n.scalar.Size()), 1, max(n.columns, 1)
	if narrowed(n.scalar) != n.scalar {
		n.traits |= isMinimum
	}
	if n.columns > maxShortVector {
		n.traits |= isLongVector
	}
	if n.scalar == abi.ScalarPackedInt8 || n.scalar == abi.ScalarPackedUint8 {
		n.traits |= isPacked
	}
	if n.kind != kindMatrix {
		return
	}
	n.traits, n.vectors = n.traits|isMatrix, n.rows
	if n.major == abi.MajorColumn {
		n.vectors, n.length = uint8(n.columns), uint16(n.rows)
		if n.vectors > 1 && n.length > 1 && !isFloat(n.scalar) {
			n.traits |= isIntegerColumnMatrix
		}
	}
}

func isFloat(s abi.Scalar) bool { return abi.ScalarFloat16 <= s && s <= abi.ScalarMin16Float }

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
	switch {
	case n.kind == kindEnum && l.rules.vulkan:
		return abi.ScalarInt32
	case l.opts.Enable16BitTypes:
		return narrowed(n.scalar)
	}
	return n.scalar
}

// storage gives how a numeric type is stored: as a number of vectors of one length,
// whose components are width bytes wide. A scalar is one vector of length 1.
func (l *Layouter) storage(n *node) (vectors, length, width uint32) {
	vectors, length, width = uint32(n.vectors), uint32(n.length), uint32(n.width)
	if n.traits&l.narrows != 0 {
		width = 2
	}
	switch {
	case !l.rules.vulkan:
	case n.kind == kindEnum:
		width = 4
	case length == 1 && l.opts.Rules != DXUniform:
		vectors, length = 1, vectors
	}
	return vectors, length, width
}

// vectorMask gives the alignment, minus one, of a vector.
func (l *Layouter) vectorMask(length, width uint32) uint8 {
	if l.rules.wideVectors {
		width *= length + length/3&length // 3 counts as 4
	}
	return uint8(width - 1)
}

// matrixStride gives the distance between the vectors of a matrix.
func (l *Layouter) matrixStride(length, width uint32) uint32 {
	return uint32(align(uint64(length*width), l.vectorMask(length, width)|l.rules.aggregateMask))
}

// shapeNumeric lays out a scalar, vector or matrix.
func (l *Layouter) shapeNumeric(s *shape, n *node) {
	refused := n.traits & l.rules.refused
	if refused != 0 && (refused != isMinimum || !l.opts.Enable16BitTypes) {
		s.fault = l.refusal(refused)
		return
	}
	vectors, length, width := l.storage(n)
	size, mask := length*width, l.vectorMask(length, width)
	s.size, s.extent, s.alignMask, s.structMask = size, size, mask, mask
	switch {
	case vectors > 1:
		stride := l.matrixStride(length, width)
		s.extent += (vectors - 1) * stride
		s.size = s.extent
		if l.rules.padded {
			s.size = vectors * stride
		}
		s.alignMask |= l.rules.aggregateMask
		s.structMask = s.alignMask
	case l.rules.inRows:
		s.fit = uint8(min(size, rowSize))
		if width <= 4 {
			s.structMask = uint8(width - 1)
		}
	}
	s.bufferMask = s.structMask
	switch {
	case l.opts.Rules == CBuffer:
		l.applyCBufferQuirks(s, n, width)
	case l.opts.Rules == DXUniform && vectors > 1:
		// DXC aligns the matrix to its stride, but measures it as if that were always 16.
		s.size = (vectors-1)*rowSize + size
		s.alignMask = uint8(l.matrixStride(length, width) - 1)
		s.structMask = s.alignMask
	}
}

// applyCBufferQuirks follows DXC where it departs from the rules for a Direct3D
// constant buffer. ref/layout names the cause of each quirk.
func (l *Layouter) applyCBufferQuirks(s *shape, n *node, width uint32) {
	s.precision = precisionFull
	if n.kind == kindEnum || n.traits&isMinimum != 0 {
		s.structMask = 3
		if n.traits&isMinimum&^l.narrows != 0 {
			s.precision = precisionMinimum
		}
	} else {
		s.structMask = uint8(width - 1)
	}
	if n.kind != kindMatrix {
		return
	}
	if n.scalar == abi.ScalarBool && !l.opts.Enable16BitTypes {
		s.precision = precisionMinimum
	}
	if width == 2 { // The last vector is measured as if its numbers took four bytes.
		s.size += uint32(n.length) * 2
	}
	if n.vectors == 1 {
		s.bufferMask = 0
	}
	// In a struct, the default order decides whether a matrix starts a row.
	s.fit = uint8(min(uint32(n.vectors)*uint32(n.length)*width, rowSize))
	if l.opts.RowMajor && n.rows > 1 || !l.opts.RowMajor && n.columns > 1 {
		s.structMask = rowMask
	}
}

func (l *Layouter) refusal(refused traits) fault {
	switch {
	case refused&isMatrix != 0:
		return faultMatrix
	case refused&isMinimum != 0:
		return faultMinimum
	case refused&isPacked != 0:
		return faultPacked
	case refused&isIntegerColumnMatrix != 0:
		return faultIntegerMatrix
	case l.rules.vulkan:
		return faultLongVectorInVulkan
	}
	return faultLongVector
}
