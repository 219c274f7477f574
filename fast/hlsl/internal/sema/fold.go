package sema

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Fold gives one component of the result of a built-in function that works on each
// component, from those of its arguments as an OpIntrinsic has them. It gives the
// zero Constant for a function that it does not know.
func Fold(name string, args []types.Constant) types.Constant {
	if len(args) == 0 || slices.Contains(args, types.Constant{}) {
		return types.Constant{}
	}
	switch a := args[0]; len(args) {
	case 1:
		return foldUnary(name, a)
	case 2:
		return foldBinary(name, a, args[1])
	case 3:
		switch b, c := args[1], args[2]; name {
		case "clamp":
			return foldBinary("min", foldBinary("max", a, b), c)
		case "mad":
			return a.Binary(pp.Star, b).Binary(pp.Plus, c)
		case "lerp":
			return a.Binary(pp.Plus, b.Binary(pp.Minus, a).Binary(pp.Star, c))
		}
	}
	return types.Constant{}
}

func foldBinary(name string, a, b types.Constant) types.Constant {
	switch name {
	case "min", "max":
		if (a.Compare(b) <= 0) == (name == "min") {
			return a
		}
		return b
	case "and":
		return a.Binary(pp.AmpAmp, b)
	case "or":
		return a.Binary(pp.PipePipe, b)
	case "step":
		return b.Binary(pp.GreaterEqual, a).To(a.Scalar)
	case "fmod":
		return a.Binary(pp.Percent, b)
	case "pow":
		return types.Real(a.Scalar, math.Pow(a.Float(), b.Float()))
	case "atan2":
		return types.Real(a.Scalar, math.Atan2(a.Float(), b.Float()))
	}
	return types.Constant{}
}

func foldUnary(name string, a types.Constant) types.Constant {
	switch name {
	case "abs":
		if a.Float() < 0 {
			return a.Unary(pp.Minus)
		}
		return a
	case "sign":
		return types.Integer(types.Int, int64(cmp.Compare(a.Float(), 0)))
	case "countbits":
		return types.Integer(types.Uint, int64(bits.OnesCount64(uint64(a.To(a.Scalar.Concrete().Unsigned()).Int()))))
	case "asuint":
		return reinterpret(a, types.Uint)
	case "asint":
		return reinterpret(a, types.Int)
	case "asfloat":
		return reinterpret(a, types.Float)
	}
	if f := realFunctions[name]; f != nil && a.Scalar.IsFloat() {
		return types.Real(a.Scalar, f(a.Float()))
	}
	return types.Constant{}
}

var realFunctions = map[string]func(float64) float64{
	"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "round": math.RoundToEven, "sqrt": math.Sqrt,
	"exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
	"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
	"saturate": func(x float64) float64 { return min(max(x, 0), 1) },
	"frac":     func(x float64) float64 { return x - math.Floor(x) },
	"rcp":      func(x float64) float64 { return 1 / x },
	"rsqrt":    func(x float64) float64 { return 1 / math.Sqrt(x) },
	"radians":  func(x float64) float64 { return x * (math.Pi / 180) },
	"degrees":  func(x float64) float64 { return x * (180 / math.Pi) },
}

// reinterpret gives the 32 bits of c as another type.
func reinterpret(c types.Constant, s types.Scalar) types.Constant {
	word := uint32(c.Int())
	if c.Scalar.IsFloat() {
		word = math.Float32bits(float32(c.Float()))
	}
	if s.IsFloat() {
		return types.Real(s, float64(math.Float32frombits(word)))
	}
	return types.Integer(s, int64(word))
}
