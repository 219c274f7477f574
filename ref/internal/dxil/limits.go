package dxil

import (
	"iter"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// This file holds what keeps a damaged or hostile module from taking unbounded time or
// memory. The other files describe the format, and can be read without it.

// countResults counts n more resources, members or operations towards [abi.MaxBitcodeResults].
func (r *reader) countResults(n int, at bitcode.Pos) {
	r.results += n
	if r.results > abi.MaxBitcodeResults {
		r.Fail(abi.FaultLimit, at, "the module has more than %d resources, members or operations", abi.MaxBitcodeResults)
	}
}

// children yields the nodes in a list from an index on, until there is an error.
func (r *reader) children(list bitcode.Node, from int) iter.Seq[bitcode.Node] {
	return func(yield func(bitcode.Node) bool) {
		for i := from; i < len(list.Refs) && !r.Failed(); i++ {
			if !yield(r.Child(list, i)) {
				return
			}
		}
	}
}

// resultsIn is children for a list whose every node becomes a part of the result.
func (r *reader) resultsIn(list bitcode.Node, from int) iter.Seq[bitcode.Node] {
	r.countResults(len(list.Refs), list.Pos)
	return r.children(list, from)
}

// size narrows a size or an offset to 32 bits.
func (r *reader) size(n uint64, at bitcode.Pos) uint32 {
	if n > math.MaxUint32 {
		r.Fail(abi.FaultLimit, at, "a type takes 4 GiB or more")
	}
	return uint32(n)
}

// structs remembers what has been worked out about each struct, so that one which doubles
// at every level costs linear time. A nil value is still being worked on.
type structs struct {
	layouts map[layoutKey]*abi.Struct
	heights map[*abi.Struct]int // the levels of structs in each, itself included
	extents map[*bitcode.Type]*extent
	depth   int // of the current struct: 0 for a buffer's own members
}

type layoutKey struct {
	t     *bitcode.Type
	rules abi.Rules
}

// descend enters a struct that is a member or an element, and gives the function that leaves it.
func (r *reader) descend() (ascend func()) {
	r.depth++
	return func() { r.depth-- }
}

// checkNesting fails if a struct is met inside itself, or reaches too deep.
func (r *reader) checkNesting(t *bitcode.Type, insideItself bool, depth int) {
	if insideItself {
		r.Fail(abi.FaultCorrupt, t.Pos, "a struct contains itself")
	}
	if depth > abi.MaxTypeDepth {
		r.Fail(abi.FaultLimit, t.Pos, "structs nest more than %d deep", abi.MaxTypeDepth)
	}
}

// layoutOf is layOut, done once for each struct and set of rules.
func (r *reader) layoutOf(t *bitcode.Type, rules abi.Rules) *abi.Struct {
	key := layoutKey{t, rules}
	s, started := r.layouts[key]
	if s != nil {
		r.checkNesting(t, false, r.depth+r.heights[s]-1)
		return s
	}
	r.checkNesting(t, started, r.depth)
	if r.Failed() {
		return &abi.Struct{}
	}
	s = &abi.Struct{}
	r.layouts[key], r.heights[s] = nil, 1
	r.layOut(s, t, rules)
	r.layouts[key] = s
	return s
}

// noteMember records how deep a member of s reaches.
func (r *reader) noteMember(s *abi.Struct, member abi.Type) {
	r.heights[s] = max(r.heights[s], r.heights[member.Struct]+1)
}

// extentOfStruct is measureStruct, done once for each struct.
func (r *reader) extentOfStruct(t *bitcode.Type) extent {
	known, started := r.extents[t]
	if known != nil {
		return *known
	}
	r.checkNesting(t, started, r.depth-1) // A matrix is a struct to LLVM, so this may go one deeper.
	if r.Failed() {
		return extent{0, 1}
	}
	r.extents[t] = nil
	members := r.Members(t)
	r.countResults(len(members), t.Pos)
	r.extents[t] = new(r.measureStruct(t, members))
	return *r.extents[t]
}

// unwrap looks through arrays, and gives their dimensions. LLVM defines an element's type
// before its array's, so a chain that does otherwise may be a cycle.
func (r *reader) unwrap(t *bitcode.Type) (_ *bitcode.Type, dims []uint32) {
	for t.Kind == bitcode.TypeArray && !r.Failed() {
		element := r.Element(t)
		if element.Kind == bitcode.TypeArray && element.ID >= t.ID {
			r.Fail(abi.FaultCorrupt, t.Pos, "array type %d contains itself or a later array", t.ID)
		}
		if len(dims) == abi.MaxArrayDims {
			r.Fail(abi.FaultLimit, t.Pos, "an array has more than %d dimensions", abi.MaxArrayDims)
		}
		t, dims = element, append(dims, t.Len)
	}
	return t, dims
}
