package parse

import (
	"math"
	"math/bits"
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// An intrinsic describes a built-in function. Those not described here, such as
// the atomics and TraceRay, may do anything with their arguments.
type intrinsic struct {
	result  resultRule
	scalar  types.Scalar // of the result; that of the arguments if none
	columns uint8        // for fixedResult
	action  action
	fold    folding
}

// A resultRule says how the shape of a result follows from the arguments.
type resultRule uint8

const (
	notIntrinsic  resultRule = iota
	commonResult             // their common shape
	firstResult              // that of the first
	scalarResult             // a scalar
	fixedResult              // a scalar or vector, whatever they are
	productResult            // of mul
	turnedResult             // of transpose
	chosenResult             // of select
)

// An action is what a built-in function does besides giving a result.
type action uint8

const (
	computes     action = iota // nothing, so DXC drops it if its result is not used
	writesRest                 // writes all arguments but the first
	stays                      // is never dropped
	sendsPayload               // DispatchMesh
)

// A folding says how a built-in function of constants is worked out.
type folding uint8

const (
	noFolding folding = iota
	foldMin
	foldMax
	foldClamp
	foldAbs
	foldSaturate
	foldFloor
	foldCeil
	foldSqrt
	foldPow
	foldExp2
	foldLog2
	foldCountBits
	foldBits // asuint, asint, asfloat
	foldAny
	foldAll
)

func intrinsicNamed(name []byte) intrinsic {
	common := func(f folding) intrinsic { return intrinsic{result: commonResult, fold: f} }
	switch string(name) {
	case "min":
		return common(foldMin)
	case "max":
		return common(foldMax)
	case "clamp":
		return common(foldClamp)
	case "abs":
		return common(foldAbs)
	case "saturate":
		return common(foldSaturate)
	case "floor":
		return common(foldFloor)
	case "ceil":
		return common(foldCeil)
	case "sqrt":
		return common(foldSqrt)
	case "pow":
		return common(foldPow)
	case "exp2":
		return common(foldExp2)
	case "log2":
		return common(foldLog2)
	case "acos", "asin", "atan", "atan2", "cos", "cosh", "cross", "ddx", "ddx_coarse", "ddx_fine", "ddy", "ddy_coarse", "ddy_fine",
		"degrees", "dst", "exp", "faceforward", "fma", "fmod", "frac", "fwidth", "ldexp", "lerp", "log", "log10", "mad", "normalize",
		"radians", "rcp", "reflect", "reversebits", "round", "rsqrt", "sin", "sinh", "smoothstep", "step", "tan", "tanh", "trunc", "AddUint64":
		return common(noFolding)
	case "and", "or", "isfinite", "isinf", "isnan", "isnormal":
		return intrinsic{result: commonResult, scalar: types.Bool}
	case "refract", "NonUniformResourceIndex", "EvaluateAttributeAtSample", "EvaluateAttributeCentroid", "EvaluateAttributeSnapped", "GetAttributeAtVertex":
		return intrinsic{result: firstResult}
	case "sincos", "modf", "frexp":
		return intrinsic{result: firstResult, action: writesRest}
	case "dot", "distance", "length", "determinant":
		return intrinsic{result: scalarResult}
	case "any":
		return intrinsic{result: scalarResult, scalar: types.Bool, fold: foldAny}
	case "all":
		return intrinsic{result: scalarResult, scalar: types.Bool, fold: foldAll}
	case "mul":
		return intrinsic{result: productResult}
	case "transpose":
		return intrinsic{result: turnedResult}
	case "select":
		return intrinsic{result: chosenResult}
	}
	if in := conversionNamed(name); in.result != notIntrinsic {
		return in
	}
	return systemFunctionNamed(name)
}

// conversionNamed describes the functions whose result has another scalar type.
func conversionNamed(name []byte) intrinsic {
	to := func(s types.Scalar, f folding) intrinsic { return intrinsic{result: firstResult, scalar: s, fold: f} }
	switch string(name) {
	case "asuint":
		return intrinsic{result: firstResult, scalar: types.Uint, fold: foldBits, action: writesRest}
	case "asint":
		return to(types.Int, foldBits)
	case "asfloat":
		return to(types.Float, foldBits)
	case "countbits":
		return to(types.Uint, foldCountBits)
	case "f32tof16", "firstbithigh", "firstbitlow":
		return to(types.Uint, noFolding)
	case "f16tof32":
		return to(types.Float, noFolding)
	case "sign":
		return to(types.Int, noFolding)
	case "asdouble":
		return to(types.Double, noFolding)
	case "asfloat16":
		return to(types.Float16, noFolding)
	case "asint16":
		return to(types.Int16, noFolding)
	case "asuint16":
		return to(types.Uint16, noFolding)
	}
	return intrinsic{}
}

// systemFunctionNamed describes the functions that involve other threads or the pipeline.
func systemFunctionNamed(name []byte) intrinsic {
	fixed := func(s types.Scalar, columns uint8, a action) intrinsic {
		return intrinsic{result: fixedResult, scalar: s, columns: columns, action: a}
	}
	switch string(name) {
	case "WaveReadLaneAt", "WaveReadLaneFirst", "WaveActiveSum", "WaveActiveProduct", "WaveActiveBitAnd", "WaveActiveBitOr", "WaveActiveBitXor",
		"WaveActiveMin", "WaveActiveMax", "WavePrefixSum", "WavePrefixProduct", "QuadReadLaneAt", "QuadReadAcrossX", "QuadReadAcrossY",
		"QuadReadAcrossDiagonal", "clip", "SetMeshOutputCounts":
		return intrinsic{result: firstResult, action: stays}
	case "WaveIsFirstLane", "WaveActiveAnyTrue", "WaveActiveAllTrue", "QuadAny", "QuadAll":
		return fixed(types.Bool, 0, stays)
	case "WaveActiveCountBits", "WavePrefixCountBits":
		return fixed(types.Uint, 0, stays)
	case "WaveActiveBallot", "WaveMatch":
		return fixed(types.Uint, 4, stays)
	case "CheckAccessFullyMapped", "IsHelperLane":
		return fixed(types.Bool, 0, computes)
	case "WaveGetLaneIndex", "WaveGetLaneCount", "PrimitiveIndex", "InstanceID", "InstanceIndex", "GeometryIndex", "HitKind", "RayFlags":
		return fixed(types.Uint, 0, computes)
	case "DispatchRaysIndex", "DispatchRaysDimensions":
		return fixed(types.Uint, 3, computes)
	case "RayTMin", "RayTCurrent":
		return fixed(types.Float, 0, computes)
	case "WorldRayOrigin", "WorldRayDirection", "ObjectRayOrigin", "ObjectRayDirection":
		return fixed(types.Float, 3, computes)
	case "DispatchMesh":
		return fixed(types.NoScalar, 0, sendsPayload)
	}
	return intrinsic{}
}

func (p *Parser) intrinsic(in intrinsic, args []operand) operand {
	if in.result == chosenResult && len(args) == 3 {
		return p.selection(args[0], args[1], args[2])
	}
	result := operand{typ: p.intrinsicType(in, args), node: p.joinAll(args)}
	switch {
	case in.action == writesRest && len(args) > 1:
		for _, arg := range args[1:] {
			p.modify(arg, args[0].node)
		}
	case in.action == stays:
		p.effect(result.node)
	case in.action == sendsPayload && len(args) > 0:
		p.effect(p.graph.Join(result.node, p.newFact(fact{payload: p.contents(args[len(args)-1]).typ})))
	case in.fold != noFolding && len(args) > 0 && !slices.ContainsFunc(args, func(x operand) bool { return p.values(x) == nil }):
		return p.fold(result, func(i int) types.Constant { return p.foldComponent(in.fold, args, result.typ, i) })
	}
	return result
}

func (p *Parser) intrinsicType(in intrinsic, args []operand) *types.Type {
	if in.result == fixedResult || len(args) == 0 {
		return p.types.Numeric(in.scalar, 0, int(in.columns))
	}
	t := args[0].typ
	switch in.result {
	case commonResult, scalarResult:
		for _, arg := range args[1:] {
			t = p.types.Common(t, arg.typ)
		}
	case productResult:
		t = p.product(t, args[len(args)-1].typ)
	case turnedResult:
		if t.Kind == types.KindMatrix {
			t = p.types.Numeric(t.Scalar, int(t.Columns), int(t.Rows))
		}
	}
	s := in.scalar
	if s == types.NoScalar {
		s = t.Scalar
	}
	if in.fold >= foldSaturate && in.fold <= foldLog2 && s != types.NoScalar && !s.IsFloat() {
		s = types.Float
	}
	if in.result == scalarResult {
		return p.types.Scalar(s)
	}
	return p.types.Like(t, s)
}

// product gives the type of mul(a, b).
func (p *Parser) product(a, b *types.Type) *types.Type {
	if !a.IsNumeric() || !b.IsNumeric() || a.Kind == types.KindScalar || b.Kind == types.KindScalar {
		return p.types.Common(a, b)
	}
	switch s := types.Combine(a.Scalar, b.Scalar); {
	case a.Kind == types.KindMatrix && b.Kind == types.KindMatrix:
		return p.types.Numeric(s, int(a.Rows), int(b.Columns))
	case a.Kind == types.KindMatrix:
		return p.types.Numeric(s, 0, int(a.Rows))
	case b.Kind == types.KindMatrix:
		return p.types.Numeric(s, 0, int(b.Columns))
	default:
		return p.types.Scalar(s)
	}
}

// foldComponent gives component i of the result, of type t, of a function of constants.
func (p *Parser) foldComponent(f folding, args []operand, t *types.Type, i int) types.Constant {
	raw := func(n int) types.Constant {
		x := args[min(n, len(args)-1)]
		return componentAs(p.values(x), x.typ, t, i)
	}
	a, b, c := raw(0).To(t.Scalar), raw(1).To(t.Scalar), raw(2).To(t.Scalar)
	switch f {
	case foldMin:
		return lesser(a, b)
	case foldMax:
		return greater(a, b)
	case foldClamp:
		return lesser(greater(a, b), c)
	case foldAbs:
		if a.Float() < 0 {
			return a.Unary(pp.Minus)
		}
		return a
	case foldCountBits:
		return types.Integer(types.Uint, int64(bits.OnesCount32(uint32(raw(0).Int()))))
	case foldBits:
		return reinterpret(raw(0), t.Scalar)
	case foldAny:
		return types.Truth(slices.ContainsFunc(p.values(args[0]), types.Constant.IsTrue))
	case foldAll:
		return types.Truth(!slices.ContainsFunc(p.values(args[0]), func(c types.Constant) bool { return !c.IsTrue() }))
	}
	return types.Real(t.Scalar, foldReal(f, a.Float(), b.Float()))
}

func foldReal(f folding, a, b float64) float64 {
	switch f {
	case foldSaturate:
		return min(max(a, 0), 1)
	case foldFloor:
		return math.Floor(a)
	case foldCeil:
		return math.Ceil(a)
	case foldSqrt:
		return math.Sqrt(a)
	case foldPow:
		return math.Pow(a, b)
	case foldExp2:
		return math.Exp2(a)
	}
	return math.Log2(a)
}

func lesser(a, b types.Constant) types.Constant {
	if a.Compare(b) <= 0 {
		return a
	}
	return b
}

func greater(a, b types.Constant) types.Constant {
	if a.Compare(b) >= 0 {
		return a
	}
	return b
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
