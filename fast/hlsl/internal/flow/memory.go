package flow

import (
	"math"

	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
)

// Variables live in slots, each of which holds one SSA value. A branch is lowered by
// writing slots, noting what changed, and undoing that before the other branch. Where
// the paths meet, each slot that any of them changed gets a select.

// A slot is where one scalar or object of a variable lives. Those of locals are a
// stack from zero up, and those of statics start at firstStatic.
type slot int32

const firstStatic slot = math.MinInt32 / 2

// A cell is the content of a slot.
type cell struct {
	value ssa.Value
	time  int32     // of the last write
	bag   ssa.Value // of a slot in an array; see array.go
	mark  int32     // scratch space of snapshots and merges, which leave it zero
}

// A change is what a slot held before it was written.
type change struct {
	slot slot
	old  cell
}

// A join is a point where paths meet: the end of a branch, of a loop or of a function.
type join struct {
	outer  *join
	depth  int
	start  int32     // the time at which the paths parted
	trail  int       // the length of the trail then
	limit  slot      // the slots from here on do not outlive it
	entry  ssa.Value // the path then
	lowest int       // of the join around it
	first  ssa.Value // of a branch, a switch or an [unroll] loop: the least that has been made since
	forks  int       // how many branches had been lowered then

	edges  []edge
	writes []write // of all its edges
}

// An edge is one path into a join.
type edge struct {
	path ssa.Value
	pick ssa.Value // is true for this edge and for no other
	end  int       // of its writes
}

type write struct {
	slot  slot
	value ssa.Value
}

// A merging is a slot whose values from several edges are being combined.
type merging struct {
	slot        slot
	value       ssa.Value
	edges, done int
}

func (a *Analyzer) cell(s slot) *cell {
	if s < 0 {
		return &a.statics[s-firstStatic]
	}
	return &a.cells[s]
}

// allocate gives n slots with undefined values, which last until a.top is set back.
func (a *Analyzer) allocate(n int) slot {
	first := a.top
	a.top += slot(n)
	a.steps += n
	if missing := int(a.top) - len(a.cells); missing > 0 {
		a.cells = append(a.cells, make([]cell, missing)...)
	}
	for i := first; i < a.top; i++ {
		a.cells[i] = cell{value: ssa.Undefined, time: a.clock}
	}
	return first
}

func (a *Analyzer) read(s slot) ssa.Value {
	if s < 0 && a.initializing > 0 {
		return a.initial[s-firstStatic]
	}
	return a.current(s, false).value
}

// current gives the cell of a slot, once the loops around the code at hand know of it.
func (a *Analyzer) current(s slot, varying bool) *cell {
	c := a.cell(s)
	if n := len(a.loops); n > 0 && c.time < a.loops[n-1].start {
		a.carryIn(s, c, varying)
	}
	return c
}

func (a *Analyzer) write(s slot, v ssa.Value) {
	c := a.current(s, !a.graph.IsConstant(v))
	if c.value == v {
		return
	}
	if c.time < a.inner.start {
		a.trail = append(a.trail, change{s, *c})
	}
	c.value, c.time = v, a.clock
}

func (a *Analyzer) tick() int32 {
	a.clock++
	return a.clock
}

// open starts a join. Joins end in the reverse order, by close or release.
func (a *Analyzer) open() *join {
	j := take(&a.spareJoins)
	*j = join{
		outer: a.inner, start: a.tick(), trail: len(a.trail), limit: a.top, entry: a.path, lowest: a.lowest,
		first: math.MaxInt32, forks: a.forks, edges: j.edges[:0], writes: j.writes[:0],
	}
	if a.inner != nil {
		j.depth = a.inner.depth + 1
	}
	a.inner, a.lowest = j, j.depth
	return j
}

// take gives a value from a list of spare ones, or a new one.
func take[T any](spare *[]*T) *T {
	n := len(*spare)
	if n == 0 {
		return new(T)
	}
	last := (*spare)[n-1]
	*spare = (*spare)[:n-1]
	return last
}

// release ends a join without merging. Its edges last until the next is opened.
func (a *Analyzer) release(j *join) {
	a.inner, a.lowest = j.outer, min(a.lowest, j.lowest)
	a.spareJoins = append(a.spareJoins, j)
}

// addEdge records the path at hand, if there is one, as a way into j.
func (a *Analyzer) addEdge(j *join, pick ssa.Value) {
	if a.path == ssa.False {
		return
	}
	first := len(j.writes)
	for _, changed := range a.trail[j.trail:] {
		if c := a.cell(changed.slot); changed.slot < j.limit && c.mark == 0 {
			c.mark = 1
			j.writes = append(j.writes, write{changed.slot, c.value})
		}
	}
	for _, w := range j.writes[first:] {
		a.cell(w.slot).mark = 0
	}
	a.steps += len(a.trail) - j.trail
	j.edges = append(j.edges, edge{a.path, pick, len(j.writes)})
}

// jump ends the path at hand by going to j.
func (a *Analyzer) jump(j *join) {
	if j != nil && a.path != ssa.False {
		a.addEdge(j, a.path)
		a.path, a.lowest = ssa.False, min(a.lowest, j.depth)
	}
}

// undo gives the slots the values that they had when j was opened.
func (a *Analyzer) undo(j *join) {
	for i := len(a.trail) - 1; i >= j.trail; i-- {
		*a.cell(a.trail[i].slot) = a.trail[i].old
	}
	a.trail = a.trail[:j.trail]
}

// close ends a join that the path at hand, if there is one, also leads to.
func (a *Analyzer) close(j *join) {
	if len(j.edges) > 0 {
		a.addEdge(j, a.path)
		a.finish(j)
		return
	}
	kept := a.trail[:j.trail]
	for _, changed := range a.trail[j.trail:] {
		if changed.old.time < j.outer.start {
			kept = append(kept, changed)
		}
	}
	a.steps += len(a.trail) - j.trail
	a.trail = kept
	a.release(j)
}

// finish ends a join whose edges are all recorded, and goes on from there.
func (a *Analyzer) finish(j *join) {
	whole := a.lowest >= j.depth // no path has left for a join further out
	a.undo(j)
	a.release(j)
	a.merge(j)
	if whole && a.path != ssa.False {
		a.path = j.entry
	}
}

// merge gives each slot its value after the edges of j, and forgets those. The slots
// must be as they were when j was opened.
func (a *Analyzer) merge(j *join) {
	list := a.merging[:0]
	for _, w := range j.writes {
		c := a.cell(w.slot)
		if c.mark == 0 {
			list = append(list, merging{slot: w.slot})
			c.mark = int32(len(list))
		}
		list[c.mark-1].edges++
	}
	a.path = ssa.False
	first := 0
	for _, e := range j.edges {
		for _, w := range j.writes[first:e.end] {
			m := &list[a.cell(w.slot).mark-1]
			switch {
			case m.done > 0 && w.value == m.value && w.value >= j.first && a.forks > j.forks && !a.graph.IsConstant(w.value):
				// DXC merges what two paths compute alike only if they are straight code.
				m.value = a.graph.With(w.value, e.pick)
			case m.done > 0:
				m.value = a.graph.Select(e.pick, w.value, m.value)
			case m.edges == len(j.edges):
				m.value = w.value
			default:
				m.value = a.graph.Select(e.pick, a.storedAgain(w.value, a.current(w.slot, false).value), a.cell(w.slot).value)
			}
			m.done++
		}
		first, a.path = e.end, a.graph.Or(a.path, e.path)
	}
	for _, m := range list {
		a.cell(m.slot).mark = 0
		a.write(m.slot, m.value)
	}
	a.merging, j.edges, j.writes = list, j.edges[:0], j.writes[:0]
}

// fork starts the code that runs if cond is true. A call of otherwise starts the code
// that runs if it is not, and one of rejoin ends both.
func (a *Analyzer) fork(cond ssa.Value) *join {
	a.forks++
	a.noteTest(cond)
	j := a.open()
	j.first, a.path = ssa.Value(a.graph.Len()), a.graph.And(j.entry, cond)
	a.graph.Cost += 2
	return j
}

func (a *Analyzer) otherwise(j *join, cond ssa.Value) {
	a.addEdge(j, cond)
	a.undo(j)
	a.path = a.graph.And(j.entry, a.graph.Not(cond))
}

func (a *Analyzer) rejoin(j *join, cond ssa.Value) {
	a.addEdge(j, a.graph.Not(cond))
	a.finish(j)
}

// undecided gives a value that depends on v and that no rule simplifies, for where DXC
// sometimes finds a constant. If it is needed, the result is approximate.
func (a *Analyzer) undecided(v ssa.Value) ssa.Value {
	return a.graph.Either(v, a.note(note{isGuess: true}))
}
