package resource

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// Options are the compiler's settings that affect registers.
type Options struct {
	Library                   bool      // a lib_ profile
	AutoBindingSpace          abi.Space // -auto-binding-space
	HasAutoBindingSpace       bool
	LegacyResourceReservation bool // -flegacy-resource-reservation
}

// A Conflict is a reason for which DXC would refuse a shader's registers.
type Conflict struct {
	Code            abi.Code
	Resource, Other int // indexes; Other may be -1
}

// A file is a register file: the registers of one class and space.
type file struct {
	class abi.Class
	space abi.Space
}

// A span is the registers first to last of one resource.
type span struct {
	first, last uint64
	resource    int
	idle        bool // only kept from being assigned; anything may overlap it
}

const lastRegister = 1<<32 - 1

type assignment struct {
	resources []abi.Resource
	taken     map[file][]span
	conflicts []Conflict
}

// Assign gives a register to each used resource without one, labels them all, and
// returns the conflicts ordered by resource. DXC: DxilResourceRegisterAllocator.
func Assign(resources []abi.Resource, opts Options) []Conflict {
	a := assignment{resources: resources, taken: map[file][]span{}}
	order := a.order(opts)

	autoSpace := abi.NoSpace
	if opts.HasAutoBindingSpace {
		autoSpace = opts.AutoBindingSpace
	}
	if autoSpace == abi.NoSpace && !opts.Library {
		autoSpace = 0
	}

	for _, i := range order {
		r := resources[i]
		if r.Register != abi.NoRegister && !r.Unused {
			a.reserve(i)
		}
		if opts.LegacyResourceReservation && r.Binding == abi.BindingExplicit {
			if r.Unused {
				a.keepFree(i, r.Class)
			}
			// A texture buffer leaves behind the unused constant buffer that it began as.
			if r.Kind == abi.KindTBuffer {
				a.keepFree(i, abi.ClassCBV)
			}
		}
	}
	// Without an automatic space, a library's registers are left for the linker.
	for _, i := range order {
		if r := resources[i]; r.Register == abi.NoRegister && !r.Unused && autoSpace != abi.NoSpace {
			if r.Space == abi.NoSpace {
				r.Space = autoSpace
			}
			a.allocate(i, file{r.Class, r.Space})
		}
	}
	slices.SortFunc(a.conflicts, func(x, y Conflict) int { return cmp.Compare(x.Resource, y.Resource) })
	return a.conflicts
}

// order labels the resources and gives the indexes of the valid ones, texture
// buffers last: DXC keeps those among the constant buffers until just before it
// assigns registers.
func (a *assignment) order(opts Options) []int {
	var early, late []int
	for i := range a.resources {
		r := &a.resources[i]
		if r.Register == abi.NoRegister {
			r.Binding = abi.BindingNone
		} else if r.Binding != abi.BindingTable && r.Binding != abi.BindingPredicted {
			r.Binding = abi.BindingExplicit
		}
		switch {
		case r.Class > abi.ClassSampler, r.Count == 0:
			a.refuse("invalid-resource", i, -1)
		case r.Count == abi.Unbounded && opts.LegacyResourceReservation &&
			r.Class != abi.ClassCBV && r.Kind != abi.KindTBuffer: // DXC does not check those two.
			a.refuse("unbounded-with-legacy-reservation", i, -1)
		case r.Kind == abi.KindTBuffer:
			late = append(late, i)
		default:
			early = append(early, i)
		}
	}
	return append(early, late...)
}

// reserve takes the registers that a used resource came with.
func (a *assignment) reserve(i int) {
	f, s := a.spanOf(i)
	if s.last > lastRegister {
		a.refuse("no-free-register", i, -1)
		return
	}
	if a.secondUnbounded(i, f) {
		return
	}
	overlapped := slices.DeleteFunc(slices.Clone(a.taken[f]), func(t span) bool {
		return t.idle || t.last < s.first || s.last < t.first
	})
	if len(overlapped) > 0 {
		a.refuse("register-overlap", i, highest(overlapped).resource)
		return
	}
	a.take(i)
}

// allocate finds registers in f for a resource that has none.
func (a *assignment) allocate(i int, f file) {
	if a.secondUnbounded(i, f) {
		return
	}
	r, spans := &a.resources[i], a.taken[f]
	var first, last uint64
	switch {
	case len(spans) == 0:
	case r.Count == abi.Unbounded: // It goes after everything so far.
		first = highest(spans).last + 1
	default: // Anything else goes in the lowest gap that holds it.
		for _, t := range slices.SortedFunc(slices.Values(spans), byFirst) {
			if t.first < first+uint64(r.Count) {
				first = max(first, t.last+1)
			}
		}
		last = first + uint64(r.Count) - 1
	}
	// Nothing can start at the last register, whose number means "none".
	if first >= lastRegister || last > lastRegister {
		a.refuse("no-free-register", i, highest(spans).resource)
		return
	}
	r.Register, r.Space, r.Binding = abi.Register(first), f.space, abi.BindingPredicted
	a.take(i)
}

func (a *assignment) secondUnbounded(i int, f file) bool {
	if a.resources[i].Count != abi.Unbounded {
		return false
	}
	for _, t := range a.taken[f] {
		if a.resources[t.resource].Count == abi.Unbounded && !t.idle {
			a.refuse("two-unbounded-arrays", i, t.resource)
			return true
		}
	}
	return false
}

func (a *assignment) spanOf(i int) (file, span) {
	r := a.resources[i]
	s := span{first: uint64(r.Register), last: uint64(r.Register) + uint64(r.Count) - 1, resource: i}
	if r.Count == abi.Unbounded {
		s.last = lastRegister
	}
	return file{r.Class, r.Space}, s
}

func (a *assignment) take(i int) {
	f, s := a.spanOf(i)
	a.taken[f] = append(a.taken[f], s)
}

func (a *assignment) keepFree(i int, class abi.Class) {
	f, s := a.spanOf(i)
	f.class, s.idle = class, true
	a.taken[f] = append(a.taken[f], s)
}

func (a *assignment) refuse(code abi.Code, resource, other int) {
	a.conflicts = append(a.conflicts, Conflict{code, resource, other})
}

func byFirst(x, y span) int { return cmp.Compare(x.first, y.first) }

func highest(spans []span) span {
	return slices.MaxFunc(spans, func(x, y span) int { return cmp.Compare(x.last, y.last) })
}
