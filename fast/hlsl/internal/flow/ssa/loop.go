package ssa

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Loop starts a loop. Its value is a bool that is true while the loop runs, on which
// all that happens in it depends.
func (g *Graph) Loop() Value { return g.add(node{op: opLoop}) }

// SetRepeat gives a loop the condition on which it runs again.
func (g *Graph) SetRepeat(loop, cond Value) { g.nodes[loop].a = cond }

// Phi gives the value of a variable at the head of a loop. Until SetNext, it is first throughout.
func (g *Graph) Phi(first Value) Value { return g.add(node{op: opPhi, a: first}) }

// SetNext says what a phi is after the first time round its loop.
func (g *Graph) SetNext(phi, next, loop Value) {
	g.Cost++
	g.nodes[phi].b, g.nodes[phi].c = next, loop
}

// Trips gives how often the body of a loop runs, if a counter decides that and it
// is at most limit. cond is the test at the end of the body.
func (g *Graph) Trips(loop, cond Value, limit int) (int, bool) {
	if cond == False {
		return 1, true
	}
	counter := g.soleInput(cond)
	phi := g.nodes[counter]
	if phi.op != opPhi || phi.c != loop || g.soleInput(phi.b) != counter {
		return 0, false
	}
	value, _ := g.Constant(phi.a)
	for trips := 1; trips <= limit && value.Scalar != types.NoScalar; trips++ {
		again := g.evaluate(cond, counter, value)
		if again.Scalar != types.NoScalar && !again.IsTrue() {
			return trips, true
		}
		value = g.evaluate(phi.b, counter, value)
	}
	return 0, false
}

// soleInput follows operations that have one operand besides constants.
func (g *Graph) soleInput(v Value) Value {
	const longest = 6
	for range longest {
		switch n := &g.nodes[v]; {
		case n.op == opNot, n.op == opConvert, n.op == opBinary && g.IsConstant(n.b):
			v = n.a
		case n.op == opBinary && g.IsConstant(n.a):
			v = n.b
		default:
			return v
		}
	}
	return None
}

// evaluate works out v, whose sole input is counter, when that has a given value.
func (g *Graph) evaluate(v, counter Value, value types.Constant) types.Constant {
	switch n := &g.nodes[v]; {
	case v == counter:
		return value
	case n.op == opNot:
		return g.evaluate(n.a, counter, value).Binary(pp.Equal, types.Truth(false))
	case n.op == opConvert:
		return g.evaluate(n.a, counter, value).To(n.scalar)
	case n.op == opBinary:
		return g.evaluate(n.a, counter, value).Binary(pp.Kind(n.detail), g.evaluate(n.b, counter, value))
	}
	c, _ := g.Constant(v)
	return c
}
