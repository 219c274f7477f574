package dxil

import (
	"math"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// An extent is a type's size and alignment in LLVM, which a structured buffer uses too.
type extent struct{ size, align uint64 }

// offsetIn gives where a member of this extent goes in a struct, after others that end at end.
func (e extent) offsetIn(parent *bitcode.Type, end uint64) uint64 {
	if parent.Packed {
		return end
	}
	return roundUp(end, e.align)
}

// measure gives the extent of a type that the record at from names. Vectors and arrays
// align as their elements do.
func (r *reader) measure(id bitcode.TypeID, from bitcode.Pos) extent {
	defer r.descend()()
	t, dims := r.unwrap(r.Type(id, from))
	var e extent
	switch t.Kind {
	case bitcode.TypeStruct:
		e = r.extentOfStruct(t)
	case bitcode.TypeVector:
		e, dims = r.measureScalar(r.Element(t)), append(dims, t.Len)
	default:
		e = r.measureScalar(t)
	}
	count := uint64(1)
	for _, d := range dims {
		count = min(count*uint64(d), math.MaxUint32)
	}
	return extent{uint64(r.size(count*e.size, from)), e.align}
}

// measureScalar gives a number's extent. A bool takes four bytes in memory.
func (r *reader) measureScalar(t *bitcode.Type) extent {
	bits := map[bitcode.TypeKind]uint32{bitcode.TypeHalf: 16, bitcode.TypeFloat: 32, bitcode.TypeDouble: 64, bitcode.TypeInteger: t.Len}[t.Kind]
	size := uint64(bits / 8)
	switch bits {
	case 32, 64:
	case 1:
		size = 4
	case 8, 16:
		if strings.Contains(r.DataLayout, "-i16:32") { // as it is without 16-bit types
			size = 4
		}
	default:
		r.Fail(abi.FaultUnsupported, t.Pos, "a structured buffer holds something other than numbers")
		return extent{0, 1}
	}
	return extent{size, size}
}

// measureStruct places members as C does: each at a multiple of its alignment, and the
// whole padded to the largest of those.
func (r *reader) measureStruct(t *bitcode.Type, members []bitcode.TypeID) extent {
	whole := extent{0, 1}
	for _, member := range members {
		e := r.measure(member, t.Pos)
		whole.size = e.offsetIn(t, whole.size) + e.size
		if !t.Packed {
			whole.align = max(whole.align, e.align)
		}
	}
	whole.size = uint64(r.size(roundUp(whole.size, whole.align), t.Pos))
	return whole
}
