package dxil

import (
	"math"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// An extent is the room that LLVM gives a type, which is what a structured buffer does.
type extent struct{ size, align uint64 }

// offsetIn gives where a member of this extent goes in a struct, after others that end at end.
func (e extent) offsetIn(parent *bitcode.Type, end uint64) uint64 {
	if parent.Packed {
		return end
	}
	return roundUp(end, e.align)
}

// measure gives the extent of a member of parent, which has depth-1 structs around it.
// Vectors and arrays align as their elements do.
func (r *reader) measure(member bitcode.TypeID, parent *bitcode.Type, depth int) extent {
	t, dims := r.unwrap(r.Type(member, parent.Pos))
	var e extent
	switch t.Kind {
	case bitcode.TypeStruct:
		e = r.measureStruct(t, depth+1)
	case bitcode.TypeVector:
		e, dims = r.measureScalar(r.Element(t)), append(dims, t.Len)
	default:
		e = r.measureScalar(t)
	}
	count := uint64(1)
	for _, d := range dims {
		count = min(count*uint64(d), math.MaxUint32)
	}
	return extent{uint64(r.size(count*e.size, parent.Pos)), e.align}
}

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

func (r *reader) measureStruct(t *bitcode.Type, depth int) extent {
	known, started := r.extents[t]
	if known != nil {
		return *known
	}
	whole := extent{0, 1}
	// A matrix is a struct to LLVM, so this may go one deeper than layOut.
	if r.checkDescent(t, started, depth-1); r.Failed() {
		return whole
	}
	r.extents[t] = nil
	members := r.Members(t)
	r.countResults(len(members), t.Pos)
	for _, member := range members {
		e := r.measure(member, t, depth)
		whole.size = e.offsetIn(t, whole.size) + e.size
		if !t.Packed {
			whole.align = max(whole.align, e.align)
		}
	}
	whole.size = uint64(r.size(roundUp(whole.size, whole.align), t.Pos))
	r.extents[t] = &whole
	return whole
}
