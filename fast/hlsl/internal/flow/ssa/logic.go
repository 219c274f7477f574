package ssa

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Not negates a bool.
func (g *Graph) Not(v Value) Value {
	switch n := &g.nodes[v]; {
	case v == True || v == False:
		return Truth(v == False)
	case n.op == opNot:
		return n.a
	}
	return g.number(node{op: opNot, a: v})
}

func (g *Graph) opposite(a, b Value) bool {
	x, y := &g.nodes[a], &g.nodes[b]
	return x.op == opNot && x.a == b || y.op == opNot && y.a == a
}

// And gives the conjunction of two bools.
func (g *Graph) And(a, b Value) Value {
	switch {
	case a == False || b == False || g.opposite(a, b):
		return False
	case a == True:
		return b
	case b == True || a == b:
		return a
	}
	return g.number(node{op: opAnd, a: a, b: b})
}

// Or gives the disjunction of two bools. That of the two paths out of a branch is the path into it.
func (g *Graph) Or(a, b Value) Value {
	switch x, y := &g.nodes[a], &g.nodes[b]; {
	case a == True || b == True || g.opposite(a, b):
		return True
	case a == False:
		return b
	case b == False || a == b:
		return a
	case x.op == opAnd && y.op == opAnd && x.a == y.a && g.opposite(x.b, y.b):
		return x.a
	}
	return g.number(node{op: opOr, a: a, b: b})
}

// Select gives yes if the bool cond is true, and otherwise no. It does not see through an
// earlier select on the same condition, since DXC does not if that is a branch.
func (g *Graph) Select(cond, yes, no Value) Value {
	if n := &g.nodes[cond]; n.op == opNot {
		cond, yes, no = n.a, no, yes
	}
	switch n := g.nodes[no]; {
	case cond == True, yes == no, no == Undefined && g.IsConstant(yes) && cond != False:
		return yes
	case cond == False, yes == Undefined && g.IsConstant(no):
		return no
	case yes == False && no == cond, yes == cond && no == True, yes == True && g.opposite(no, cond), no == False && g.opposite(yes, cond):
		// This is a constant, but DXC does not always see that.
	case no == False:
		return g.And(cond, yes)
	case yes == True:
		return g.Or(cond, no)
	case yes == False:
		return g.And(g.Not(cond), no)
	case no == True:
		return g.Or(g.Not(cond), yes)
	case n.op == opSelect && n.b == yes:
		cond, no = g.Or(n.a, cond), n.c
		if cond == True {
			return yes
		}
	}
	return g.instruction(node{op: opSelect, a: cond, b: yes, c: no})
}

// Given gives cond as it is where the bool known is true: True, False or itself.
func (g *Graph) Given(known, cond Value) Value {
	const mostFacts = 24
	for range mostFacts {
		if cond == True || cond == False || known == True || g.Plain {
			break
		}
		n := &g.nodes[known]
		cond = g.givenFact(known, cond)
		if n.op != opAnd {
			break
		}
		cond, known = g.givenFact(n.b, cond), n.a
	}
	return cond
}

func (g *Graph) givenFact(fact, cond Value) Value {
	switch f, c := &g.nodes[fact], &g.nodes[cond]; {
	case fact == cond:
		return True
	case g.opposite(fact, cond):
		return False
	case f.is(pp.Equal) && !f.scalar.IsFloat() && g.IsConstant(f.b) && g.soleInput(cond) == f.a && c.op != opConstant:
		number, _ := g.Constant(f.b)
		if truth := g.evaluate(cond, f.a, number); truth.Scalar == types.Bool {
			return g.Const(truth)
		}
	}
	return cond
}
