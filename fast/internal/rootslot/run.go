package rootslot

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Run is consecutive registers of one class and space.
type Run struct {
	Class       abi.Class
	Space       uint32
	First, Last uint32 // inclusive; Last is the largest register if the run is unbounded
}

// NewRun gives count registers from first, and at least one. A run that would
// pass the last register ends there.
func NewRun(class abi.Class, space, first uint32, count abi.Count) Run {
	last := min(uint64(first)+uint64(max(count, 1))-1, math.MaxUint32)
	if count == abi.Unbounded {
		last = math.MaxUint32
	}
	return Run{class, space, first, uint32(last)}
}

// OfResource gives a resource's registers, if it has been given any.
func OfResource(r *abi.Resource) (run Run, bound bool) {
	return NewRun(r.Class, uint32(r.Space), uint32(r.Register), r.Count), r.Register != abi.NoRegister && r.Space != abi.NoSpace
}

// Overlaps reports whether the runs share a register.
func (r Run) Overlaps(o Run) bool { return r.Beside(o) && r.First <= o.Last && o.First <= r.Last }

// Beside reports whether the runs are of one class and space.
func (r Run) Beside(o Run) bool { return r.Class == o.Class && r.Space == o.Space }

// Contains reports whether every register of o is in r.
func (r Run) Contains(o Run) bool { return r.Beside(o) && r.First <= o.First && o.Last <= r.Last }

// Shared gives the registers in both of two overlapping runs.
func (r Run) Shared(o Run) Run {
	return Run{r.Class, r.Space, max(r.First, o.First), min(r.Last, o.Last)}
}

// Compare orders runs by class, space and first register.
func (r Run) Compare(o Run) int {
	switch {
	case r.Class != o.Class:
		return cmp.Compare(r.Class, o.Class)
	case r.Space != o.Space:
		return cmp.Compare(r.Space, o.Space)
	}
	return cmp.Compare(r.First, o.First)
}

// String reads like "t0", "t0-t3 in space 1" or "t4 and up".
func (r Run) String() string {
	text := fmt.Sprintf("%c%d", r.Class.Letter(), r.First)
	switch r.Last {
	case r.First:
	case math.MaxUint32:
		text += " and up"
	default:
		text += fmt.Sprintf("-%c%d", r.Class.Letter(), r.Last)
	}
	if r.Space != 0 {
		text += fmt.Sprintf(" in space %d", r.Space)
	}
	return text
}

// Overlaps yields pairs of indexes, the lower first, of runs that share a
// register and that one stage can both see. Every run that overlaps one which
// starts no later is in a pair, so there are fewer than n pairs; finding them
// takes O(n log n).
func Overlaps(n int, at func(i int) (Run, abi.Visibility)) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		type item struct {
			Run
			visibility abi.Visibility
			index      int
		}
		items := make([]item, n)
		for i := range items {
			run, visibility := at(i)
			items[i] = item{run, min(visibility, abi.VisibilityMesh+1), i}
		}
		slices.SortFunc(items, func(a, b item) int {
			if order := a.Compare(b.Run); order != 0 {
				return order
			}
			return a.index - b.index
		})

		var farthest [abi.VisibilityMesh + 2]*item // for each visibility, the run so far that ends last
		for i := range items {
			it := &items[i]
			for _, f := range farthest {
				if f != nil && f.Overlaps(it.Run) && Meet(f.visibility, it.visibility) {
					if !yield(min(f.index, it.index), max(f.index, it.index)) {
						return
					}
					break
				}
			}
			if f := farthest[it.visibility]; f == nil || !f.Beside(it.Run) || f.Last < it.Last {
				farthest[it.visibility] = it
			}
		}
	}
}
