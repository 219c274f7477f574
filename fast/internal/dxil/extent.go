package dxil

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// An extent is a type's size and alignment in LLVM, which a structured buffer uses too.
type extent struct{ size, align uint32 }

// place gives the offset of a member of this extent after others that end at end.
func (e extent) place(end uint64, packed bool) uint64 {
	if packed {
		return end
	}
	mask := uint64(e.align) - 1
	return (end + mask) &^ mask
}

// measure gives a type's extent. depth is the number of structs around it.
func (r *Reader) measure(id bitcode.TypeID, from bitcode.Pos, depth int) extent {
	leafID, leaf, rank := r.innermost(id, from)
	if r.m.Failed() {
		return extent{0, 1}
	}
	var e extent
	count := uint64(1)
	switch leaf.Kind {
	case bitcode.TypeStruct:
		e = r.measureStruct(leafID, leaf, depth+1)
	case bitcode.TypeVector:
		e, count = r.measureScalar(r.m.Type(leaf.Element, leaf.Pos())), uint64(leaf.Len)
	default:
		e = r.measureScalar(leaf)
	}
	for range rank {
		array := r.m.Type(id, from)
		count, id = min(count*uint64(array.Len), math.MaxUint32), array.Element
	}
	e.size = r.bounded(count*uint64(e.size), from)
	return e
}

func (r *Reader) measureScalar(t *bitcode.Type) extent {
	size, integer := uint32(1), t.Kind == bitcode.TypeInteger
	switch {
	case t.Kind == bitcode.TypeFloat, integer && (t.Len == 32 || t.Len == 1):
		size = 4
	case t.Kind == bitcode.TypeDouble, integer && t.Len == 64:
		size = 8
	case t.Kind == bitcode.TypeHalf, integer && t.Len == 16:
		size = r.narrowScalar(2)
	case integer && t.Len == 8:
		size = r.narrowScalar(1)
	default:
		r.m.Fail(abi.FaultUnsupported, t.Pos(), "a structured buffer holds something other than numbers")
	}
	return extent{size, size}
}

func (r *Reader) measureStruct(id bitcode.TypeID, t *bitcode.Type, depth int) extent {
	info := &r.types[id]
	if info.extent.align != 0 {
		return info.extent
	}
	// A matrix is a struct to LLVM, so this may go one deeper than layOut.
	if !r.descend(&info.measuring, t, depth-1) {
		return extent{0, 1}
	}
	mark := r.m.Mark()
	whole, end := extent{0, 1}, uint64(0)
	members := r.m.Members(t)
	r.countResults(len(members), t.Pos())
	for _, member := range members {
		e := r.measure(bitcode.TypeID(member), t.Pos(), depth)
		if r.m.Failed() {
			break
		}
		end = e.place(end, t.Packed) + uint64(e.size)
		if !t.Packed {
			whole.align = max(whole.align, e.align)
		}
	}
	r.m.Release(mark)
	whole.size = r.bounded(whole.place(end, false), t.Pos())
	info.extent = whole
	return whole
}
