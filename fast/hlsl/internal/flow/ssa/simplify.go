package ssa

import (
	"math"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Convert converts v from one scalar type to another.
func (g *Graph) Convert(v Value, from, to types.Scalar) Value {
	if from == to || v == Undefined || from == types.NoScalar || to == types.NoScalar {
		return v
	}
	if c, ok := g.Constant(v); ok {
		converted := c.To(to)
		if from.IsFloat() && !to.IsFloat() && to != types.Bool && converted.Float() != math.Trunc(c.Float()) {
			return g.Opaque(None, None) // out of range
		}
		return g.Const(converted)
	}
	switch n := g.nodes[v]; {
	case to == types.Bool:
		return g.Binary(pp.NotEqual, from, v, g.Number(from, 0))
	case from == types.Bool:
		return g.Select(v, g.Number(to, 1), g.Number(to, 0))
	case g.picksConstants(&n) && !g.Plain:
		return g.Select(n.a, g.Convert(n.b, from, to), g.Convert(n.c, from, to))
	case is32BitInteger(from) && is32BitInteger(to) && n.op == opConvert && types.Scalar(n.detail) == to:
		return n.a
	}
	return g.instruction(node{op: opConvert, scalar: to, detail: uint16(from), a: v})
}

func is32BitInteger(s types.Scalar) bool { return s == types.Int || s == types.Uint }

// picksConstants reports whether n chooses between two constants.
func (g *Graph) picksConstants(n *node) bool {
	return n.op == opSelect && g.IsConstant(n.b) && g.IsConstant(n.c)
}

// Unary applies + - ~ or ! to a value of type s.
func (g *Graph) Unary(operator pp.Kind, s types.Scalar, v Value) Value {
	if c, ok := g.Constant(v); ok {
		return g.Const(c.Unary(operator))
	}
	switch operator {
	case pp.Minus:
		return g.Binary(pp.Minus, s, g.Number(s, 0), v)
	case pp.Tilde:
		return g.Binary(pp.Caret, s, v, g.Number(s, -1))
	case pp.Not:
		return g.Not(g.Convert(v, s, types.Bool))
	}
	return v
}

// IsComparison reports whether an operator gives a bool whatever its operands are.
func IsComparison(operator pp.Kind) bool { return operator >= pp.Less && operator <= pp.NotEqual }

// Binary applies an operator to two values of type s.
func (g *Graph) Binary(operator pp.Kind, s types.Scalar, a, b Value) Value {
	if g.IsConstant(a) && g.IsConstant(b) {
		x, _ := g.Constant(a)
		y, _ := g.Constant(b)
		return g.Const(x.Binary(operator, y))
	}
	switch operator {
	case pp.AmpAmp:
		return g.And(g.Convert(a, s, types.Bool), g.Convert(b, s, types.Bool))
	case pp.PipePipe:
		return g.Or(g.Convert(a, s, types.Bool), g.Convert(b, s, types.Bool))
	case pp.NotEqual:
		return g.Not(g.Binary(pp.Equal, s, a, b))
	case pp.Greater:
		operator, a, b = pp.Less, b, a
	case pp.GreaterEqual:
		operator, a, b = pp.LessEqual, b, a
	case pp.Plus, pp.Star, pp.Amp, pp.Pipe, pp.Caret, pp.Equal:
		if g.IsConstant(a) || a > b && !g.IsConstant(b) { // a constant comes second
			a, b = b, a
		}
	}
	if operator == pp.LessEqual && !s.IsFloat() {
		return g.Not(g.Binary(pp.Less, s, b, a))
	}
	if v := g.simplify(operator, s, a, b); v != None {
		return v
	}
	return g.instruction(node{op: opBinary, scalar: s, detail: uint16(operator), a: a, b: b})
}

// simplify gives what an operation comes to, or None. At most one operand is constant.
func (g *Graph) simplify(operator pp.Kind, s types.Scalar, a, b Value) Value {
	x, y := g.nodes[a], g.nodes[b]
	switch {
	case a == Undefined || b == Undefined:
		return None
	case s == types.Bool:
		return g.simplifyLogic(operator, a, b)
	case a == b && operator == pp.Less:
		return False
	case !IsComparison(operator) || g.Plain: // DXC does arithmetic on each side of a select only if that has one use
	case y.op == opConstant && g.picksConstants(&x):
		return g.Select(x.a, g.Binary(operator, s, x.b, b), g.Binary(operator, s, x.c, b))
	case x.op == opConstant && g.picksConstants(&y):
		return g.Select(y.a, g.Binary(operator, s, a, y.b), g.Binary(operator, s, a, y.c))
	}
	if s.IsFloat() {
		return g.simplifyFloat(operator, s, a, b)
	}
	return g.simplifyInteger(operator, s, a, b)
}

func (g *Graph) simplifyLogic(operator pp.Kind, a, b Value) Value {
	switch {
	case operator == pp.Amp || operator == pp.Star:
		return g.And(a, b)
	case operator == pp.Pipe:
		return g.Or(a, b)
	case operator == pp.Equal && b == True:
		return a
	case operator == pp.Equal && b == False:
		return g.Not(a)
	}
	return None
}

// IsZero reports whether v is the constant zero.
func (g *Graph) IsZero(v Value) bool { return g.equals(v, 0) }

func (g *Graph) equals(v Value, f float64) bool {
	if !g.IsConstant(v) {
		return false
	}
	c, _ := g.Constant(v)
	return c.Float() == f
}

func (g *Graph) simplifyFloat(operator pp.Kind, s types.Scalar, a, b Value) Value {
	if g.floats == FloatsStrict {
		return None
	}
	switch operator {
	case pp.Plus:
		if g.IsZero(b) {
			return a
		}
		return g.cancel(s, a, b)
	case pp.Minus:
		if g.IsZero(b) {
			return a
		}
		if a == b {
			return g.vanish(s, a)
		}
	case pp.Star:
		if g.IsZero(b) || g.nodes[b].op == opVanished || g.nodes[a].op == opVanished {
			return g.vanish(s, g.Gather(None, a, b))
		}
		if g.equals(b, 1) {
			return a
		}
	case pp.Slash:
		if g.IsZero(a) && !g.Plain {
			return g.vanish(s, b)
		}
		if g.equals(b, 1) {
			return a
		}
	}
	return None
}

// cancel simplifies x + (y - x), which lerp(x, y, 1) comes to, or gives None.
func (g *Graph) cancel(s types.Scalar, a, b Value) Value {
	difference := g.nodes[b]
	if !difference.is(pp.Minus) || difference.b != a {
		difference, a = g.nodes[a], b
	}
	switch {
	case !difference.is(pp.Minus) || difference.b != a || g.Plain:
		return None
	case s.IsFloat():
		return g.With(difference.a, g.Gather(None, g.vanish(s, a)))
	}
	return difference.a
}

// vanish gives the zero that floating-point algebra makes of an operation on v.
func (g *Graph) vanish(s types.Scalar, v Value) Value {
	g.Vanished = true
	if g.floats == FloatsPrecise {
		return g.number(node{op: opVanished, a: v})
	}
	return g.Number(s, 0)
}

func (g *Graph) simplifyInteger(operator pp.Kind, s types.Scalar, a, b Value) Value {
	switch {
	case a == b && (operator == pp.Minus || operator == pp.Caret):
		return g.Number(s, 0)
	case a == b && (operator == pp.Amp || operator == pp.Pipe):
		return a
	case a == b && operator == pp.Equal:
		return True
	case g.IsConstant(b):
		return g.simplifyRight(operator, s, a, b)
	case g.IsConstant(a):
		return g.simplifyLeft(operator, s, a, b)
	case operator == pp.Plus:
		return g.cancel(s, a, b)
	}
	return None
}

// simplifyLeft simplifies an operation on integers whose first is constant.
func (g *Graph) simplifyLeft(operator pp.Kind, s types.Scalar, a, b Value) Value {
	c, _ := g.Constant(a)
	switch operator {
	case pp.Slash, pp.Percent, pp.Shl, pp.Shr:
		if c.Int() == 0 {
			return a
		}
	case pp.Less:
		if most, known := g.largest(b, s); known && c.Int() >= most {
			return False
		} else if known && c.Float() < 0 {
			return True
		}
	}
	return None
}

// simplifyRight simplifies an operation on integers whose second is constant.
func (g *Graph) simplifyRight(operator pp.Kind, s types.Scalar, a, b Value) Value {
	c, _ := g.Constant(b)
	n, allOnes := c.Int(), c == types.Integer(s, -1)
	switch {
	case operator == pp.Less || operator == pp.Equal:
		return g.compareRange(operator, s, a, c)
	case n == 0 && (operator == pp.Star || operator == pp.Amp), allOnes && operator == pp.Pipe:
		return b
	case n == 0 && operator != pp.Slash && operator != pp.Percent,
		n == 1 && (operator == pp.Star || operator == pp.Slash), allOnes && operator == pp.Amp:
		return a
	case n == 1 && operator == pp.Percent:
		return g.Number(s, 0)
	case operator == pp.Amp && is32BitInteger(s):
		if bits := g.knownBits(a, bitsDepth); uint32(n)&^(bits.zeros|bits.ones) == 0 {
			return g.Const(types.Integer(s, int64(uint32(n)&bits.ones)))
		}
	}
	return None
}

// compareRange decides a < c or a == c by the numbers that a can be, or gives None.
func (g *Graph) compareRange(operator pp.Kind, s types.Scalar, a Value, c types.Constant) Value {
	most, known := g.largest(a, s)
	switch {
	case known && c.Int() > most:
		return Truth(operator == pp.Less)
	case known && (c.Int() < 0 || c.Int() == 0 && operator == pp.Less):
		return False
	case operator == pp.Equal && is32BitInteger(s):
		if bits := g.knownBits(a, bitsDepth); uint32(c.Int())&bits.zeros != 0 || ^uint32(c.Int())&bits.ones != 0 {
			return False
		}
	}
	return None
}

// largest gives the most that a 32-bit integer can be, if it cannot be negative.
func (g *Graph) largest(v Value, s types.Scalar) (int64, bool) {
	if !is32BitInteger(s) {
		return 0, false
	}
	if n := &g.nodes[v]; s == types.Uint && n.is(pp.Percent) && g.IsConstant(n.b) && !g.IsZero(n.b) {
		divisor, _ := g.Constant(n.b)
		return divisor.Int() - 1, true
	}
	most := ^g.knownBits(v, bitsDepth).zeros
	return int64(most), s == types.Uint || most <= math.MaxInt32
}

// bits are those of a 32-bit integer that are known to be 0, and to be 1.
type bits struct{ zeros, ones uint32 }

const bitsDepth = 4

func (g *Graph) knownBits(v Value, depth int) bits {
	n := &g.nodes[v]
	switch {
	case n.op == opConstant:
		return bits{^uint32(n.a), uint32(n.a)}
	case depth == 0, g.Plain:
	case n.op == opConvert && is32BitInteger(types.Scalar(n.detail)):
		return g.knownBits(n.a, depth-1)
	case n.op == opSelect:
		x, y := g.knownBits(n.b, depth-1), g.knownBits(n.c, depth-1)
		return bits{x.zeros & y.zeros, x.ones & y.ones}
	case n.is(pp.Amp):
		x, y := g.knownBits(n.a, depth-1), g.knownBits(n.b, depth-1)
		return bits{x.zeros | y.zeros, x.ones & y.ones}
	case n.is(pp.Pipe):
		x, y := g.knownBits(n.a, depth-1), g.knownBits(n.b, depth-1)
		return bits{x.zeros & y.zeros, x.ones | y.ones}
	case n.is(pp.Shl) && g.IsConstant(n.b):
		x, count := g.knownBits(n.a, depth-1), g.nodes[n.b].a&31
		return bits{^(^x.zeros << count), x.ones << count}
	case n.is(pp.Shr) && g.IsConstant(n.b) && n.scalar == types.Uint:
		x, count := g.knownBits(n.a, depth-1), g.nodes[n.b].a&31
		return bits{^(^x.zeros >> count), x.ones >> count}
	}
	return bits{}
}

// MultiplyAdd gives a*b + c as the function mad computes it: DXC only simplifies that
// when a factor is 0 or 1. It is None if neither is.
func (g *Graph) MultiplyAdd(s types.Scalar, a, b, c Value) Value {
	simple := func(v Value) bool { return g.IsZero(v) || g.equals(v, 1) || g.nodes[v].op == opVanished }
	if g.Plain && !g.IsConstant(c) {
		return None
	}
	if !simple(a) && !simple(b) && !(g.IsConstant(a) && g.IsConstant(b) && g.IsConstant(c)) {
		return None
	}
	return g.Binary(pp.Plus, s, g.Binary(pp.Star, s, a, b), c)
}
