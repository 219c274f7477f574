package types

import (
	"cmp"
	"math"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
)

// A Constant is one number. The zero value stands for no number, which is what an operation
// gives when its result is undefined.
type Constant struct {
	Scalar Scalar
	bits   uint64 // of a float64, or of an integer extended to 64 bits
}

// Integer gives n as a constant of the integer or bool type s, wrapped to fit.
func Integer(s Scalar, n int64) Constant {
	spare := 64 - scalars[s].bits
	if scalars[s].unsigned {
		return Constant{s, uint64(n) << spare >> spare}
	}
	return Constant{s, uint64(n << spare >> spare)}
}

// Real gives f as a constant of the floating type s.
func Real(s Scalar, f float64) Constant {
	if scalars[s].bits < 64 {
		f = float64(float32(f))
	}
	if math.IsNaN(f) { // DXC assumes that there are no NaNs, so comparisons with one are unpredictable
		return Constant{}
	}
	return Constant{s, math.Float64bits(f)}
}

// Truth gives b as a constant.
func Truth(b bool) Constant {
	if b {
		return Constant{Bool, 1}
	}
	return Constant{Bool, 0}
}

// Int gives c as an integer, rounded towards zero.
func (c Constant) Int() int64 {
	if c.Scalar.IsFloat() {
		return int64(max(min(c.Float(), 1<<62), -1<<62))
	}
	return int64(c.bits)
}

// Float gives c as a floating value.
func (c Constant) Float() float64 {
	switch {
	case c.Scalar.IsFloat():
		return math.Float64frombits(c.bits)
	case scalars[c.Scalar].unsigned:
		return float64(c.bits)
	}
	return float64(int64(c.bits))
}

// IsTrue reports whether c is not zero.
func (c Constant) IsTrue() bool { return c.Float() != 0 }

// To converts c.
func (c Constant) To(s Scalar) Constant {
	switch {
	case c.Scalar == s:
		return c
	case c.Scalar == NoScalar || s == NoScalar:
		return Constant{}
	case s == Bool:
		return Truth(c.IsTrue())
	case s.IsFloat():
		return Real(s, c.Float())
	}
	return Integer(s, c.Int())
}

// Unary applies + - ~ or ! to c.
func (c Constant) Unary(op pp.Kind) Constant {
	switch {
	case op == pp.Not:
		return Truth(!c.IsTrue())
	case op == pp.Minus && c.Scalar.IsFloat():
		return Real(c.Scalar, -c.Float())
	case op == pp.Minus:
		return Integer(c.Scalar, -c.Int())
	case op == pp.Tilde && c.Scalar.IsFloat():
		return Constant{}
	case op == pp.Tilde:
		return Integer(c.Scalar, ^c.Int())
	}
	return c
}

// Compare orders two constants of one type, as [cmp.Compare] does.
func (c Constant) Compare(d Constant) int {
	switch {
	case c.Scalar.IsFloat():
		return cmp.Compare(c.Float(), d.Float())
	case scalars[c.Scalar].unsigned:
		return cmp.Compare(c.bits, d.bits)
	}
	return cmp.Compare(c.Int(), d.Int())
}

// Binary applies a binary operator to two constants of one type.
func (c Constant) Binary(op pp.Kind, d Constant) Constant {
	if c.Scalar == NoScalar || d.Scalar == NoScalar {
		return Constant{}
	}
	switch op {
	case pp.AmpAmp:
		return Truth(c.IsTrue() && d.IsTrue())
	case pp.PipePipe:
		return Truth(c.IsTrue() || d.IsTrue())
	case pp.Equal:
		return Truth(c.Compare(d) == 0)
	case pp.NotEqual:
		return Truth(c.Compare(d) != 0)
	case pp.Less:
		return Truth(c.Compare(d) < 0)
	case pp.Greater:
		return Truth(c.Compare(d) > 0)
	case pp.LessEqual:
		return Truth(c.Compare(d) <= 0)
	case pp.GreaterEqual:
		return Truth(c.Compare(d) >= 0)
	}
	if c.Scalar.IsFloat() {
		return Real(c.Scalar, realArithmetic(op, c.Float(), d.Float()))
	}
	if (op == pp.Slash || op == pp.Percent) && d.bits == 0 {
		return Constant{}
	}
	if scalars[c.Scalar].unsigned {
		return Integer(c.Scalar, int64(integerArithmetic(op, c.bits, d.bits, scalars[c.Scalar].bits)))
	}
	return Integer(c.Scalar, integerArithmetic(op, c.Int(), d.Int(), scalars[c.Scalar].bits))
}

func realArithmetic(op pp.Kind, a, b float64) float64 {
	switch op {
	case pp.Plus:
		return a + b
	case pp.Minus:
		return a - b
	case pp.Star:
		return a * b
	case pp.Slash:
		return a / b
	case pp.Percent:
		return math.Mod(a, b)
	}
	return math.NaN()
}

func integerArithmetic[T int64 | uint64](op pp.Kind, a, b T, width uint8) T {
	switch op {
	case pp.Plus:
		return a + b
	case pp.Minus:
		return a - b
	case pp.Star:
		return a * b
	case pp.Slash:
		return a / b
	case pp.Percent:
		return a % b
	case pp.Amp:
		return a & b
	case pp.Pipe:
		return a | b
	case pp.Caret:
		return a ^ b
	case pp.Shl: // HLSL takes the count modulo the width
		return a << (uint8(b) & (width - 1))
	}
	return a >> (uint8(b) & (width - 1))
}
