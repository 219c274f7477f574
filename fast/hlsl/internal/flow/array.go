package flow

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// DXC splits a local array into scalars only if all its indexes turn out constant.
// Otherwise it stays in memory, with all that is ever stored in it. That goes for each
// member of the elements, and for each component of a vector, on its own. So the slots
// that would share such memory have a bag of those stores, which an access at a
// varying index needs.

// giveBags gives bags to the slots of the arrays in a new variable.
func (a *Analyzer) giveBags(first slot, t *types.Type) {
	if isAggregate(t) && a.shapeOf(t).hasArray {
		a.giveBagsWithin(first, t, false)
	}
}

func (a *Analyzer) giveBagsWithin(first slot, t *types.Type, inArray bool) {
	n := slot(a.width(t))
	a.steps++
	switch {
	case n == 0 || a.exhausted():
	case t.Kind == types.KindArray:
		a.giveBagsWithin(first, t.Elem, true)
		for i, stride := slot(a.width(t.Elem)), slot(a.width(t.Elem)); i < n; i++ {
			a.cell(first + i).bag = a.cell(first + i - stride).bag
		}
	case t.Kind == types.KindStruct && !a.shapeOf(t).folded:
		for i, at := range a.shapeOf(t).fields {
			a.giveBagsWithin(first+slot(at.slot), t.Record.Fields[i].Type, inArray)
		}
	case inArray:
		bag := ssa.None
		for i := range n {
			if i == 0 || t.Kind != types.KindMatrix {
				bag = a.graph.Bag()
			}
			a.cell(first + i).bag = bag
		}
	}
}

// declareArray is called for a local that is or holds an array.
func (a *Analyzer) declareArray(s *sema.Stmt, p *place) {
	a.epoch++ // DXC keeps it in memory for a while, so its stores are side effects
	first, n := slot(p.at.slot), slot(a.width(p.typ))
	if a.opts.Unoptimized && a.frame.survey.indexesLocal { // even an index in dead code may leave it in memory
		for i := range n {
			a.doubtful = append(a.doubtful, a.cell(first+i).bag)
		}
	}
	if a.unrolling == 0 {
		return
	}
	// The iterations of an unrolled loop share its memory.
	if earlier := a.sharedArrays[s]; len(earlier) == int(n) {
		for i, bag := range earlier {
			a.cell(first + slot(i)).bag = ssa.Value(bag)
		}
		return
	}
	bags := a.offsets.Make(int(n))
	for i := range n {
		bags[i] = int32(a.cell(first + i).bag)
	}
	a.sharedArrays[s] = bags
}

// noteStore records a store to a slot that may be in an array.
func (a *Analyzer) noteStore(s slot, v, address ssa.Value) {
	if bag := a.cell(s).bag; bag != ssa.None {
		a.graph.Put(bag, a.graph.With(v, a.graph.Gather(address, a.context, a.path)))
	}
}

// anyChoice gives a value that may be that of s, or of any slot that p may choose in its place.
func (a *Analyzer) anyChoice(p *place, s slot) ssa.Value {
	if p.choices == nil && p.address == ssa.None {
		return a.read(s)
	}
	all, last := a.graph.Either(a.read(s), a.cell(s).bag), a.cell(s).bag
	if last != ssa.None {
		a.bags = append(a.bags, last)
		if a.opts.Unoptimized { // even a dead access leaves it in memory
			a.keep(last)
		}
	}
	for _, distance := range p.choices {
		v := a.cell(s + slot(distance)).bag
		if v == ssa.None {
			v = a.read(s + slot(distance))
		}
		if v != last && !a.graph.IsConstant(v) {
			all, last = a.graph.Either(all, v), v
		}
	}
	return all
}
