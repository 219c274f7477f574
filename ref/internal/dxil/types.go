package dxil

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// describe gives a member's type from its LLVM type and its annotation.
func (r *reader) describe(member *bitcode.Type, a annotation, rules abi.Rules) abi.Type {
	var t abi.Type
	leaf, dims := r.unwrap(member)
	if leaf.Kind == bitcode.TypeStruct && a.major == abi.MajorNone {
		s := r.memberStruct(leaf, rules)
		t = abi.Type{Struct: s, Size: s.Size, Dims: dims}
	} else {
		t = r.numbers(leaf, dims, a, rules)
	}
	if len(t.Dims) == 0 {
		t.Dims = nil
		return t
	}
	// In a constant buffer each element starts a row, but the last is not padded.
	t.Stride = t.Size
	if rules == abi.RulesCBuffer {
		t.Stride = r.wholeRows(t.Size, a.pos)
	}
	if t.Elements() == 0 {
		t.Size = 0
	} else {
		t.Size = r.size(uint64(t.Elements()-1)*uint64(t.Stride)+uint64(t.Size), a.pos)
	}
	return t
}

// numbers describes a scalar, vector or matrix, with the size of one and the dimensions
// of any array of them.
func (r *reader) numbers(leaf *bitcode.Type, dims []uint32, a annotation, rules abi.Rules) abi.Type {
	number, held := leaf, uint64(1) // how many of it the leaf holds
	if leaf.Kind == bitcode.TypeVector {
		number, held = r.Element(leaf), uint64(leaf.Len)
	}
	columns, count := uint32(0), uint32(1)
	switch {
	case a.major != abi.MajorNone:
		columns, count = a.columns, a.rows*a.columns
		if number.Kind == bitcode.TypeStruct { // With 16-bit types a matrix stays a struct of its own.
			held = uint64(count)
		}
	case a.vectorLength != 0:
		columns, count = a.vectorLength, a.vectorLength
	case leaf.Kind == bitcode.TypeVector: // Older annotations leave the length out.
		columns, count = leaf.Len, leaf.Len
	}
	scalar := r.declaredScalar(a.component)
	if scalar == abi.ScalarNone {
		scalar = r.storedScalar(number, a.component)
	}
	if scalar == abi.ScalarNone {
		r.Fail(abi.FaultUnsupported, a.pos, "member %.64q is of no type that a buffer can hold", a.name)
	}
	for held < uint64(count) && len(dims) > 0 { // The innermost arrays are the vector or matrix itself.
		held, dims = held*uint64(dims[len(dims)-1]), dims[:len(dims)-1]
	}
	if held != uint64(count) || count == 0 || count > math.MaxUint16 {
		r.Fail(abi.FaultCorrupt, a.pos, "the type of member %.64q does not match its annotation", a.name)
	}
	t := abi.Type{Scalar: scalar, Columns: uint16(columns), Size: count * scalar.Size(), Dims: dims}
	if a.major == abi.MajorNone {
		return t
	}
	vectors, length := a.columns, a.rows
	if a.major == abi.MajorRow {
		vectors, length = a.rows, a.columns
	}
	t.Major, t.Rows, t.MatrixStride = a.major, uint16(a.rows), length*scalar.Size()
	if rules == abi.RulesCBuffer {
		t.MatrixStride = r.wholeRows(t.MatrixStride, a.pos)
	}
	t.Size = (vectors-1)*t.MatrixStride + length*scalar.Size()
	if leaf.Kind == bitcode.TypeStruct {
		t.Uncounted = uncounted(dims, count, vectors)
	}
	return t
}

// uncounted gives how many innermost dimensions DXC's reflection mistakes for a matrix's
// own (MatchVectorOrMatrixType): the most, up to two, that multiply to its count of numbers.
func uncounted(dims []uint32, count, vectors uint32) uint8 {
	for n := min(len(dims), int(vectors), 2); n > 0; n-- {
		if (abi.Type{Dims: dims[len(dims)-n:]}).Elements() == count {
			return uint8(n)
		}
	}
	return 0
}

// declaredScalar gives the type that a component type stands for in this module.
func (r *reader) declaredScalar(c abi.Component) abi.Scalar {
	narrow := func(native, minimum abi.Scalar) abi.Scalar {
		if r.native16 {
			return native
		}
		return minimum
	}
	switch c {
	case abi.ComponentI1:
		return abi.ScalarBool
	case abi.ComponentI16:
		return narrow(abi.ScalarInt16, abi.ScalarMin16Int)
	case abi.ComponentU16:
		return narrow(abi.ScalarUint16, abi.ScalarMin16Uint)
	case abi.ComponentI32:
		return abi.ScalarInt32
	case abi.ComponentU32:
		return abi.ScalarUint32
	case abi.ComponentI64:
		return abi.ScalarInt64
	case abi.ComponentU64:
		return abi.ScalarUint64
	case abi.ComponentF16, abi.ComponentSNormF16, abi.ComponentUNormF16:
		return narrow(abi.ScalarFloat16, abi.ScalarMin16Float)
	case abi.ComponentF32, abi.ComponentSNormF32, abi.ComponentUNormF32:
		return abi.ScalarFloat32
	case abi.ComponentF64, abi.ComponentSNormF64, abi.ComponentUNormF64:
		return abi.ScalarFloat64
	case abi.ComponentPackedI8:
		return abi.ScalarPackedInt8
	case abi.ComponentPackedU8:
		return abi.ScalarPackedUint8
	}
	return abi.ScalarNone
}

// storedScalar gives the type of an LLVM number, with c to say what an integer means.
// The two differ: a Buffer<double> has the component type u32.
func (r *reader) storedScalar(t *bitcode.Type, c abi.Component) abi.Scalar {
	integer := func(signed, unsigned abi.Component) abi.Scalar {
		if c == abi.ComponentU16 || c == abi.ComponentU32 || c == abi.ComponentU64 {
			return r.declaredScalar(unsigned)
		}
		return r.declaredScalar(signed)
	}
	switch {
	case t.Kind == bitcode.TypeHalf:
		return r.declaredScalar(abi.ComponentF16)
	case t.Kind == bitcode.TypeFloat:
		return abi.ScalarFloat32
	case t.Kind == bitcode.TypeDouble:
		return abi.ScalarFloat64
	case t.Kind != bitcode.TypeInteger:
	case t.Len == 1:
		return abi.ScalarBool
	case t.Len == 16:
		return integer(abi.ComponentI16, abi.ComponentU16)
	case t.Len == 32 && (c == abi.ComponentI1 || c == abi.ComponentPackedI8 || c == abi.ComponentPackedU8):
		return r.declaredScalar(c)
	case t.Len == 32:
		return integer(abi.ComponentI32, abi.ComponentU32)
	case t.Len == 64:
		return integer(abi.ComponentI64, abi.ComponentU64)
	}
	return abi.ScalarNone
}
