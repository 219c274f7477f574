package rootslot

import (
	"slices"
	"sort"

	"github.com/dxabi/dxabi/fast/abi"
)

// An Index searches the slots that one stage sees, in O(log n). They may overlap.
type Index struct {
	sorted []Slot
	// farthest[i] is the slot that ends last among sorted[i] and those before it
	// of its class and space.
	farthest []*Slot
}

// NewIndex indexes the slots that are visible to all or have the given visibility.
func NewIndex(slots []Slot, visibility abi.Visibility) *Index {
	sorted := slices.DeleteFunc(slices.Clone(slots), func(s Slot) bool { return !s.Serves(visibility) })
	slices.SortStableFunc(sorted, func(a, b Slot) int { return a.Compare(b.Run) })
	x := &Index{sorted, make([]*Slot, len(sorted))}
	for i := range sorted {
		x.farthest[i] = &sorted[i]
		if i > 0 && x.farthest[i-1].Beside(sorted[i].Run) && x.farthest[i-1].Last >= sorted[i].Last {
			x.farthest[i] = x.farthest[i-1]
		}
	}
	return x
}

// Serves reports whether a stage with the given visibility sees s.
func (s Slot) Serves(visibility abi.Visibility) bool {
	return s.Visibility == abi.VisibilityAll || s.Visibility == visibility
}

// Covering gives a slot that holds all of run, or nil.
func (x *Index) Covering(run Run) *Slot {
	if s := x.from(run, run.First); s != nil && s.Contains(run) {
		return s
	}
	return nil
}

// Overlapping gives a slot that holds part of run, or nil.
func (x *Index) Overlapping(run Run) *Slot {
	if s := x.from(run, run.Last); s != nil && s.Overlaps(run) {
		return s
	}
	return nil
}

// from gives the slot that ends last of those that start at or before register.
func (x *Index) from(run Run, register uint32) *Slot {
	run.First = register
	if i := sort.Search(len(x.sorted), func(i int) bool { return x.sorted[i].Compare(run) > 0 }); i > 0 {
		return x.farthest[i-1]
	}
	return nil
}

// Needed gives the registers that one slot must hold for a resource with the
// given run: all of them, or only the first of an unbounded array.
func Needed(run Run) Run {
	if run.Last == uint32(abi.Unbounded) {
		run.Last = run.First
	}
	return run
}

// Locals indexes every local root signature that the shaders declare, as one.
func Locals(shaders ...*abi.Shader) *Index {
	var slots []Slot
	seen := map[*abi.RootSignature]bool{nil: true}
	for _, s := range shaders {
		for _, o := range s.Subobjects {
			if o.Kind == abi.SubobjectLocalRootSignature && !seen[o.RootSignature] {
				seen[o.RootSignature] = true
				slots = append(slots, Slots(o.RootSignature)...)
			}
		}
	}
	return NewIndex(slots, abi.VisibilityAll)
}
