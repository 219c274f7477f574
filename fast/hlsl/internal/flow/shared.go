package flow

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// DXC splits groupshared memory into a variable for each member of a struct, and for
// each component of a vector that is not in an array. It drops those that nothing
// touches. It also drops one that is only written, unless that is an array that is not static.

// sharedPart gives the variable that holds component i of a place. If it could be
// dropped, it is a bag of what is stored in it.
func (a *Analyzer) sharedPart(p *place, i int) ssa.Value {
	a.graph.Cost += 2
	lane, v := int32(0), a.globals[p.root].variable
	if !p.inArray && !p.inMatrix && p.typ.Kind != types.KindMatrix {
		lane = saturate(1 + int64(p.at.component) + int64(p.lane(i)))
	}
	if p.lumped || lane > 0 && p.address != ssa.None { // it may be any of several variables
		a.globals[p.root].readAnywhere, lane = a.run, 0
	}
	leaf := a.leaf(leafShared, p.root, p.at.member, lane)
	if a.opts.Exports != nil || lane == 0 && (!v.Has(types.Static) || !p.inArray || p.lumped) {
		return leaf
	}
	bag := a.sharedBags[leaf]
	if bag == ssa.None {
		bag = a.graph.Bag()
		a.sharedBags[leaf] = bag
	}
	return a.graph.With(leaf, bag)
}

func (a *Analyzer) storeShared(p *place, values []ssa.Value) {
	base := len(a.stack)
	a.loadParts(p) // for the variables that it touches
	a.epoch++
	for i, part := range a.stack[base:] {
		needs := [...]ssa.Value{values[min(i, len(values)-1)], p.address, a.context, a.path}
		bag := ssa.None
		if l, ok := a.graph.LeafOf(a.graph.Loaded(part)); ok {
			bag = a.sharedBags[a.graph.Leaf(l)]
		}
		if bag == ssa.None {
			a.keep(part, needs[0])
			continue
		}
		a.graph.Put(bag, a.graph.Gather(ssa.None, needs[:]...))
		a.stores = append(a.stores, staticStore{p.root, needs})
	}
	a.stack = a.stack[:base]
}

// sharedMemory adds up the groupshared memory that is used.
type sharedMemory struct {
	size        int64
	global, end int32 // the members of that global before end are counted
}

// add counts a leaf. Leaves must come in order.
func (m *sharedMemory) add(a *Analyzer, l ssa.Leaf) {
	if l.X == m.global && l.Y < m.end {
		return
	}
	t, copies := a.globals[l.X].variable.Type, int64(1)
	for member := l.Y; member > 0; {
		for ; t.Kind == types.KindArray; t = t.Elem {
			copies = int64(saturate(copies * int64(saturate(max(t.Length, 0)))))
		}
		_, t, member = a.descend(t, member)
	}
	if l.Z > 0 {
		m.size += int64(a.unit.Layouts.Stored(t.Scalar).Size())
		return
	}
	m.size += int64(saturate(copies * int64(a.bytes(t))))
	m.global, m.end = l.X, l.Y+a.size(t).member
}
