package flow

import (
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
)

// A loop is lowered as DXC rotates it: if (test) do { body; step } while (test).
//
// One that is not unrolled is lowered optimistically, as in Wegman and Zadeck's
// conditional constant propagation. A slot that holds a constant is taken to keep it,
// and any other gets a phi when it is first touched. If a constant turns out to change,
// the loop is lowered again.

const (
	unrolledCost       = 150  // the most at which DXC unrolls a loop that has no attribute
	mostIterations     = 1024 // that DXC unrolls for [unroll]
	mostOpenIterations = 64   // that are unrolled while it is not known whether the loop goes on
	mostPasses         = 8    // after which no slot is taken to be constant
)

// A loop is one that is being lowered without unrolling.
type loop struct {
	start       int32     // the time at its head
	value       ssa.Value // all values made in it are greater
	pessimistic bool
	carried     []carried
}

// A carried is a slot from outside a loop that the loop touches.
type carried struct {
	slot   slot
	before cell
	head   ssa.Value // its phi, or the value that it is taken to keep
	next   ssa.Value // what it is at the end of the body
	varies bool
}

// A loopKey stands for a loop in one inlined copy of its function.
type loopKey struct {
	stmt *sema.Stmt
	top  slot
}

func (a *Analyzer) loop(s *sema.Stmt) {
	breaks, continues := a.frame.breaks, a.frame.continues
	end := a.open()
	a.frame.breaks = end
	if s.Hint == sema.HintUnroll {
		end.first = ssa.Value(a.graph.Len())
	}
	switch {
	case s.Kind != sema.StmtLoop || s.X == nil:
	case s.Hint == sema.HintUnroll:
		a.leaveUnless(a.truth(s.X), end)
	default:
		a.leaveUnless(a.condition(s.X), end)
	}
	switch {
	case s.Hint == sema.HintUnroll && s.Unroll > 0:
		a.unroll(s, int(min(s.Unroll, mostIterations)), mostIterations)
	case s.Hint == sema.HintUnroll:
		a.unroll(s, mostIterations, mostOpenIterations)
	case s.Kind == sema.StmtDo && literal(s.X) != nil && !literal(s.X).Value.IsTrue():
		a.unroll(s, 1, 1)
	}
	trips := a.roll(s, true)
	if trips > 0 {
		a.unroll(s, trips, trips)
		a.roll(s, false)
	}
	a.close(end)
	a.frame.breaks, a.frame.continues = breaks, continues
}

// literal gives the constant that e is written as, under any conversions, or nil.
func literal(e *sema.Expr) *sema.Expr {
	for e.Op == sema.OpConvert {
		e = e.Args[0]
	}
	if e.Op != sema.OpConstant {
		return nil
	}
	return e
}

// noteTest records a branch on cond, if it is in a loop that is not unrolled.
func (a *Analyzer) noteTest(cond ssa.Value) {
	if len(a.loops) > 0 && a.path != ssa.False {
		a.tests = append(a.tests, ssa.Test{Cond: cond, Context: a.context, Path: a.path, Loop: a.loops[0].value})
	}
}

// leaveUnless sends the paths on which cond is false to the end of a loop.
func (a *Analyzer) leaveUnless(cond ssa.Value, end *join) {
	path := a.path
	a.path = a.graph.And(path, a.graph.Not(cond))
	a.jump(end)
	a.path = a.graph.And(path, cond)
}

// iterate lowers the body, the step and the test once, and gives the value of the test.
func (a *Analyzer) iterate(s *sema.Stmt) ssa.Value {
	top, step := a.top, a.open()
	a.frame.continues = step
	a.statement(s.Body)
	a.close(step)
	again := ssa.Truth(a.path != ssa.False)
	if s.Step != nil && again == ssa.True {
		a.discard(s.Step)
	}
	if s.X != nil && again == ssa.True {
		again = a.truth(s.X)
	}
	a.top = top
	a.steps++
	a.leaveUnless(again, a.frame.breaks)
	return again
}

// unroll lowers up to limit iterations, of which up to open may leave it open whether
// another follows. If there is a path after that, it leads to the next iteration.
func (a *Analyzer) unroll(s *sema.Stmt, limit, open int) {
	rewritten := a.rewritten
	a.rewritten = rewritten || s.Hint == sema.HintUnroll && a.hasDeepExit(s.Body, 0, true)
	a.unrolling++
	defer func() { a.unrolling, a.rewritten = a.unrolling-1, rewritten }()
	for ; a.path != ssa.False && limit > 0 && open > 0; limit-- {
		if a.thrifty() {
			a.approximate = true
			return
		}
		a.epoch++ // DXC does not carry what a branch has learnt into the next iteration
		if a.iterate(s) != ssa.True {
			open--
		}
	}
}

// roll lowers a loop, if it can be reached, with one copy of its body. If it may give
// way and DXC would unroll the loop, it instead gives how many iterations there are.
func (a *Analyzer) roll(s *sema.Stmt, mayGiveWay bool) (trips int) {
	if a.path == ssa.False {
		return 0
	}
	key, l := loopKey{s, a.top}, take(&a.spareLoops)
	varying, hinted := a.hints[key]
	if !hinted {
		varying = a.updatedSlots(s)
	}
	around, outside := a.frame, a.lowering
	needed, bags, tests := len(a.needed), len(a.bags), len(a.tests)
	for pass, lastGuess := 1, 1; ; pass++ {
		cost, unchanged := a.graph.Cost, len(a.unchanged)
		l.pessimistic = pass > mostPasses || a.thrifty()
		a.approximate = a.approximate || l.pessimistic
		returns, breaks, again := a.lowerPass(s, l, varying)
		a.context, a.path, a.frame, a.lowest = outside.context, outside.path, around, outside.lowest

		var settled bool
		outer := slices.DeleteFunc(a.unchanged[unchanged:], func(v slot) bool { return v >= a.top })
		a.unchanged = a.unchanged[:unchanged+len(outer)]
		if pass == 1 && len(outer) > 0 {
			// DXC does not find that "x *= y" keeps x at zero, so x is guessed to vary even if a callee assigns it.
			varying, lastGuess = slices.Concat(varying, outer), 2
		} else {
			varying, settled = a.revise(l, varying, pass <= lastGuess)
		}
		if mayGiveWay && settled && !a.thrifty() {
			trips = a.tripsToUnroll(s, l, again, a.graph.Cost-cost)
		}
		done := settled && trips == 0 || a.exhausted()
		if done {
			a.leaveLoop(l, returns, breaks)
		} else {
			a.needed, a.bags, a.tests, a.graph.Cost = a.needed[:needed], a.bags[:bags], a.tests[:tests], cost
		}
		a.spareJoins = append(a.spareJoins, returns, breaks)
		if pass > 1 && settled {
			a.hints[key] = varying
		}
		if done || settled {
			a.spareLoops = append(a.spareLoops, l)
			return trips
		}
	}
}

// updatedSlots gives the slots of the variables that a loop assigns in its own text,
// which is a first guess at those that vary.
func (a *Analyzer) updatedSlots(s *sema.Stmt) []slot {
	var list []slot
	for _, index := range a.updates[s] {
		if p := &a.locals[a.frame.locals+int(index)]; p.typ != nil && p.space == inSlots && !p.lumped {
			for i := range a.width(p.typ) {
				list = append(list, slot(p.at.slot)+slot(i))
			}
		}
	}
	a.steps += len(list)
	return list
}

// lowerPass lowers a loop once, and then puts the slots back as they were before it.
// It gives the ways out, which are the caller's to hand back, and the value of the test.
func (a *Analyzer) lowerPass(s *sema.Stmt, l *loop, varying []slot) (returns, breaks *join, again ssa.Value) {
	l.start, l.value, l.carried = a.tick(), a.graph.Loop(), l.carried[:0]
	for _, v := range varying {
		if v >= a.top || int(v-firstStatic) >= len(a.statics) && v < 0 { // a guess from another copy of the loop
			continue
		}
		c := a.current(v, false)
		if c.time < l.start {
			a.carry(l, v, c, true)
		}
	}
	a.loops = append(a.loops, l)
	a.context, a.path = a.graph.And(a.graph.And(a.context, a.path), l.value), ssa.True
	a.epoch++
	returns, breaks = a.open(), a.open()
	a.frame.returns, a.frame.breaks = returns, breaks
	again = a.iterate(s)

	a.graph.SetRepeat(l.value, a.path)
	if again == ssa.True { // only a break ends it
		again = a.path
	}
	for i := range l.carried {
		c := &l.carried[i]
		c.next = a.cell(c.slot).value
		if c.next != c.head {
			c.next = a.storedAgain(c.next, c.before.value)
		}
		c.varies = a.path != ssa.False && c.next != c.head && c.next != c.before.value
		if c.varies && c.head != c.before.value {
			a.graph.SetNext(c.head, c.next, l.value)
		}
	}
	a.undo(returns)
	for _, c := range l.carried {
		*a.cell(c.slot) = c.before
	}
	a.steps += len(l.carried)
	a.loops, a.inner = a.loops[:len(a.loops)-1], returns.outer
	return returns, breaks, again
}

// carryIn tells the loops that have started since a slot was last written that it is
// being touched. varying says that it is being given a value that is not constant.
func (a *Analyzer) carryIn(s slot, c *cell, varying bool) {
	first := len(a.loops) - 1
	for first > 0 && c.time < a.loops[first-1].start {
		first--
	}
	for _, l := range a.loops[first:] {
		a.carry(l, s, c, l.pessimistic || !a.isStable(c.value) || varying && c.value == ssa.Undefined)
	}
}

func (a *Analyzer) carry(l *loop, s slot, c *cell, needsPhi bool) {
	before := *c
	before.mark = 0
	if needsPhi {
		c.value = a.graph.Phi(c.value)
	}
	c.time = l.start
	a.steps++
	l.carried = append(l.carried, carried{slot: s, before: before, head: c.value})
}

// isStable reports whether it pays to know that a slot keeps v throughout a loop.
func (a *Analyzer) isStable(v ssa.Value) bool {
	if v == ssa.Undefined || a.graph.IsConstant(v) {
		return true
	}
	l, ok := a.graph.LeafOf(v)
	return ok && (l.Kind == leafResource || l.Kind == leafParameter)
}

// revise gives the slots with stable first values that vary in a loop, and reports
// whether the last pass took just those to vary. Only a guess is ever taken back.
func (a *Analyzer) revise(l *loop, old []slot, wasGuess bool) (varying []slot, settled bool) {
	wrong := func(c carried) bool {
		hasPhi := c.head != c.before.value
		return c.varies && !hasPhi || wasGuess && !l.pessimistic && hasPhi && !c.varies && a.graph.IsConstant(c.before.value)
	}
	if !slices.ContainsFunc(l.carried, wrong) {
		return old, true
	}
	for _, c := range l.carried {
		switch {
		case c.varies && c.head == ssa.Undefined && a.graph.IsConstant(c.next): // it may as well start as that
			a.write(c.slot, c.next)
		case a.isStable(c.before.value) && (c.varies || !wasGuess && c.head != c.before.value):
			varying = append(varying, c.slot)
		}
	}
	return varying, false
}

// tripsToUnroll gives how often a loop of a given cost runs if DXC would unroll it, or else 0.
func (a *Analyzer) tripsToUnroll(s *sema.Stmt, l *loop, again ssa.Value, cost int) int {
	limit := 1
	if s.Hint != sema.HintLoop && !a.opts.Unoptimized {
		limit = max(1, unrolledCost/max(cost-2, 1)) // the test and the branch go
	}
	trips, _ := a.graph.Trips(l.value, again, limit)
	return trips
}

// leaveLoop goes on from the ways out of a loop.
func (a *Analyzer) leaveLoop(l *loop, returns, breaks *join) {
	entry, mayReturn := a.path, len(returns.edges) > 0
	if mayReturn {
		j := a.open()
		a.leaveBy(l, returns)
		a.path = a.graph.And(entry, a.path)
		a.jump(a.frame.returns)
		a.undo(j)
		a.release(j)
	}
	a.leaveBy(l, breaks)
	if mayReturn || a.path == ssa.False {
		a.path = a.graph.And(entry, a.path)
	} else {
		a.path = entry
	}
}

// leaveBy merges some of the ways out of a loop. What was computed inside needs the loop.
func (a *Analyzer) leaveBy(l *loop, exits *join) {
	after := func(v ssa.Value) ssa.Value {
		if v > l.value && !a.graph.IsConstant(v) {
			return a.graph.With(v, l.value)
		}
		return v
	}
	for _, c := range l.carried {
		if c.varies {
			a.write(c.slot, after(c.head))
		}
	}
	for i := range exits.writes {
		exits.writes[i].value = after(exits.writes[i].value)
	}
	for i := range exits.edges {
		e := &exits.edges[i]
		e.path, e.pick = after(e.path), after(e.pick)
	}
	a.merge(exits)
}
