package resource

import (
	"cmp"
	"slices"
	"sort"

	"github.com/dxabi/dxabi/fast/abi"
)

// Options are the compiler's settings that bear on registers.
type Options struct {
	// Library is a lib_ profile. Without HasAutoBindingSpace, its resources are
	// given no registers; those they came with must still not overlap.
	Library bool
	// AutoBindingSpace is the value of -auto-binding-space, if HasAutoBindingSpace is set.
	AutoBindingSpace    abi.Space
	HasAutoBindingSpace bool
	// LegacyResourceReservation is -flegacy-resource-reservation: the registers written on
	// unused resources are not given to others, nor the b registers with the same
	// numbers as are written on a texture buffer.
	LegacyResourceReservation bool
}

// An Assigner assigns registers. Its zero value is ready for use.
type Assigner struct {
	resources []abi.Resource
	conflicts []Conflict
	claims    []claim

	// The rest is the state of the class and space that are being assigned.
	spans     []span
	accepted  prefixMax // at each accepted span's position, that position plus one
	gaps      gapTree
	unbounded int // the index of its unbounded array, or -1
	top       int // the index of the resource that ends highest, or -1
}

// A claim is a resource that takes part in the assignment.
type claim struct {
	classAndSpace uint64 // class, then space
	isTBuffer     bool   // a texture buffer
	reserveOnly   bool   // it only keeps its registers from being assigned, and may overlap anything
	index         int
	span          int // its position in spans, if it has a register
}

// A span is the registers from start up to end that a resource already has.
type span struct {
	start, end   uint64
	claim        int
	blocksOthers bool // no other resource may be assigned there
}

const registerCount = 1 << 32

// end gives the register after r's last.
func end(r *abi.Resource) uint64 {
	if r.Count == abi.Unbounded {
		return registerCount
	}
	return uint64(r.Register) + uint64(r.Count)
}

// Assign gives a register to each used resource that has [abi.NoRegister], and
// sets every Binding. The resources must be in DXC's order: as declared, with
// $Globals first. Texture buffers may stand anywhere; they come after the rest.
//
// Within a class and space, each resource in turn takes the lowest gap that holds
// it, and an unbounded array goes after everything placed before it. One that
// also has [abi.NoSpace] goes to the automatic space, which is 0 unless set.
//
// A resource that came with a register is labelled explicit, unless it is
// labelled table or predicted already; one that gets a register, predicted; and
// one left without, none. The conflicts, if any, are ordered by resource and last
// until the next call. The time taken is O(n log n).
func (a *Assigner) Assign(resources []abi.Resource, opts Options) []Conflict {
	a.resources, a.conflicts = resources, a.conflicts[:0]
	a.gather(opts)
	slices.SortFunc(a.claims, func(x, y claim) int {
		switch {
		case x.classAndSpace != y.classAndSpace:
			return cmp.Compare(x.classAndSpace, y.classAndSpace)
		case x.isTBuffer == y.isTBuffer:
			return x.index - y.index
		case x.isTBuffer:
			return 1
		}
		return -1
	})
	for rest := a.claims; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].classAndSpace == rest[0].classAndSpace {
			n++
		}
		a.reserve(rest[:n])
		a.fill(rest[:n])
		rest = rest[n:]
	}
	a.resources = nil
	if len(a.conflicts) == 0 {
		return nil
	}
	slices.SortFunc(a.conflicts, func(x, y Conflict) int { return x.Resource - y.Resource })
	return a.conflicts
}

func (a *Assigner) conflict(code abi.Code, resource, other int) {
	a.conflicts = append(a.conflicts, Conflict{code, resource, other})
}

// gather sets each Binding from the register that the resource already has, and lists
// the resources that take part in the assignment.
func (a *Assigner) gather(opts Options) {
	auto := opts.HasAutoBindingSpace && opts.AutoBindingSpace != abi.NoSpace
	if !auto {
		opts.AutoBindingSpace = 0
	}
	a.claims = a.claims[:0]
	for i := range a.resources {
		r := &a.resources[i]
		space := r.Space
		switch {
		case r.Register == abi.NoRegister:
			r.Binding = abi.BindingNone
			if space == abi.NoSpace {
				space = opts.AutoBindingSpace
			}
		case r.Binding != abi.BindingTable && r.Binding != abi.BindingPredicted:
			r.Binding = abi.BindingExplicit
		}
		switch {
		case r.Class > abi.ClassSampler || r.Count == 0:
			a.conflict(CodeInvalid, i, -1)
		case opts.LegacyResourceReservation && r.Count == abi.Unbounded && r.Class != abi.ClassCBV && !IsTBuffer(r.Kind):
			a.conflict(CodeLegacyUnbounded, i, -1)
		case opts.Library && !auto && r.Register == abi.NoRegister:
		case opts.LegacyResourceReservation && r.Binding == abi.BindingExplicit:
			a.claim(i, r.Class, space, r.Unused)
			if IsTBuffer(r.Kind) && r.Class != abi.ClassCBV {
				a.claim(i, abi.ClassCBV, space, true)
			}
		case !r.Unused:
			a.claim(i, r.Class, space, false)
		}
	}
}

func (a *Assigner) claim(i int, class abi.Class, space abi.Space, reserveOnly bool) {
	classAndSpace := uint64(class)<<32 | uint64(space)
	a.claims = append(a.claims, claim{classAndSpace: classAndSpace, isTBuffer: IsTBuffer(a.resources[i].Kind), reserveOnly: reserveOnly, index: i})
}

// reserve takes the registers that one class and space's resources came with,
// in order, and reports each resource that overlaps an earlier one.
func (a *Assigner) reserve(claims []claim) {
	a.spans, a.unbounded, a.top = a.spans[:0], -1, -1
	for i, c := range claims {
		if r := &a.resources[c.index]; r.Register != abi.NoRegister {
			a.spans = append(a.spans, span{start: uint64(r.Register), end: end(r), claim: i})
		}
	}
	slices.SortFunc(a.spans, func(x, y span) int { return cmp.Compare(x.start, y.start) })
	for i, s := range a.spans {
		claims[s.claim].span = i
	}
	a.accepted.reset(len(a.spans))
	for _, c := range claims {
		if a.resources[c.index].Register != abi.NoRegister && (c.reserveOnly || a.accept(c, claims)) {
			a.spans[c.span].blocksOthers = true
			a.placed(c)
		}
	}
}

func (a *Assigner) accept(c claim, claims []claim) bool {
	s := a.spans[c.span]
	if s.end > registerCount {
		a.conflict(CodeNoRoom, c.index, -1)
		return false
	}
	if a.secondUnbounded(c.index) {
		return false
	}
	// Accepted spans are disjoint, so only the last that starts before s ends need be looked at.
	before := sort.Search(len(a.spans), func(i int) bool { return a.spans[i].start >= s.end })
	if last := a.accepted.max(before) - 1; last >= 0 && a.spans[last].end > s.start {
		a.conflict(CodeOverlap, c.index, claims[a.spans[last].claim].index)
		return false
	}
	a.accepted.raise(c.span, c.span+1)
	return true
}

// fill gives the gaps that reserve left to the resources without a register.
func (a *Assigner) fill(claims []claim) {
	a.gaps.reset()
	var free uint64
	for _, s := range a.spans {
		if s.blocksOthers {
			a.gaps.add(free, s.start)
			free = max(free, s.end)
		}
	}
	a.gaps.finish(free, registerCount)

	for _, c := range claims {
		r := &a.resources[c.index]
		if r.Register != abi.NoRegister || a.secondUnbounded(c.index) {
			continue
		}
		var start uint64
		if r.Count == abi.Unbounded {
			start = a.gaps.takeLast()
		} else {
			start = a.gaps.takeFirst(uint64(r.Count))
		}
		if start >= uint64(abi.NoRegister) {
			a.conflict(CodeNoRoom, c.index, a.top)
			continue
		}
		r.Register, r.Space, r.Binding = abi.Register(start), abi.Space(c.classAndSpace), abi.BindingPredicted
		a.placed(c)
	}
}

// secondUnbounded reports a conflict if resource i is unbounded and not the first such.
func (a *Assigner) secondUnbounded(i int) bool {
	second := a.resources[i].Count == abi.Unbounded && a.unbounded >= 0
	if second {
		a.conflict(CodeTwoUnbounded, i, a.unbounded)
	}
	return second
}

// placed records that c has been given its registers.
func (a *Assigner) placed(c claim) {
	r := &a.resources[c.index]
	if r.Count == abi.Unbounded && !c.reserveOnly {
		a.unbounded = c.index
	}
	if a.top < 0 || end(r) > end(&a.resources[a.top]) {
		a.top = c.index
	}
}
