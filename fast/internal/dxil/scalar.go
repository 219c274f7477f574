package dxil

import (
	"bytes"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// scalars gives the type that each component type stands for.
var scalars = [...]abi.Scalar{
	abi.ComponentI1:       abi.ScalarBool,
	abi.ComponentI16:      abi.ScalarInt16,
	abi.ComponentU16:      abi.ScalarUint16,
	abi.ComponentI32:      abi.ScalarInt32,
	abi.ComponentU32:      abi.ScalarUint32,
	abi.ComponentI64:      abi.ScalarInt64,
	abi.ComponentU64:      abi.ScalarUint64,
	abi.ComponentF16:      abi.ScalarFloat16,
	abi.ComponentF32:      abi.ScalarFloat32,
	abi.ComponentF64:      abi.ScalarFloat64,
	abi.ComponentSNormF16: abi.ScalarFloat16,
	abi.ComponentUNormF16: abi.ScalarFloat16,
	abi.ComponentSNormF32: abi.ScalarFloat32,
	abi.ComponentUNormF32: abi.ScalarFloat32,
	abi.ComponentSNormF64: abi.ScalarFloat64,
	abi.ComponentUNormF64: abi.ScalarFloat64,
	abi.ComponentPackedI8: abi.ScalarPackedInt8,
	abi.ComponentPackedU8: abi.ScalarPackedUint8,
}

// declaredScalar gives the type that a component type stands for in this module.
func (r *Reader) declaredScalar(c abi.Component) abi.Scalar {
	if int(c) >= len(scalars) {
		return abi.ScalarNone
	}
	s := scalars[c]
	if !r.native16 {
		switch s {
		case abi.ScalarInt16:
			return abi.ScalarMin16Int
		case abi.ScalarUint16:
			return abi.ScalarMin16Uint
		case abi.ScalarFloat16:
			return abi.ScalarMin16Float
		}
	}
	return s
}

// storedScalar gives the type of an LLVM number, with c to say what an integer means.
func (r *Reader) storedScalar(t *bitcode.Type, c abi.Component) abi.Scalar {
	switch t.Kind {
	case bitcode.TypeHalf:
		return r.declaredScalar(abi.ComponentF16)
	case bitcode.TypeFloat:
		return abi.ScalarFloat32
	case bitcode.TypeDouble:
		return abi.ScalarFloat64
	case bitcode.TypeInteger:
		return r.declaredScalar(integerComponent(t.Len, c))
	}
	return abi.ScalarNone
}

func integerComponent(bits uint32, c abi.Component) abi.Component {
	var signed abi.Component
	switch {
	case bits == 32 && (c == abi.ComponentI1 || c == abi.ComponentPackedI8 || c == abi.ComponentPackedU8):
		return c
	case bits == 1:
		return abi.ComponentI1
	case bits == 16:
		signed = abi.ComponentI16
	case bits == 32:
		signed = abi.ComponentI32
	case bits == 64:
		signed = abi.ComponentI64
	default:
		return abi.ComponentInvalid
	}
	if c == abi.ComponentU16 || c == abi.ComponentU32 || c == abi.ComponentU64 {
		return signed + 1
	}
	return signed
}

// A narrowSize says how much room the data layout gives numbers of under 32 bits.
type narrowSize uint8

const (
	narrowUnknown narrowSize = iota
	narrowNatural
	narrowWidened
)

// narrowScalar gives the room of a number of size bytes. Few modules have one in a
// structured buffer, so the data layout is decoded only here.
func (r *Reader) narrowScalar(size uint32) uint32 {
	if r.narrow == narrowUnknown {
		r.narrow = narrowNatural
		if bytes.Contains(r.m.DataLayout(), []byte("-i16:32")) {
			r.narrow = narrowWidened
		}
	}
	if r.narrow == narrowWidened {
		return 4
	}
	return size
}
