package flow

import (
	"math"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Built-in functions that only compute are expanded as DXC expands them, where that
// lets a constant argument make another unneeded, as in lerp(a, b, 0).

// The functions that lowering itself applies. Each is an index into functionNames.
const (
	functionIndex ssa.Function = iota
	functionMad
	functionDot
	functionMin
	functionMax
	functionSqrt
	functionRsqrt
	functionSaturate
	functionLog2
	functionExp2
)

// functionNames are those of the functions that work on each component, and are one
// operation in the graph. They start with those that have constants.
var functionNames = strings.Fields(`[] mad dot min max sqrt rsqrt saturate log2 exp2
	abs sign floor ceil trunc round frac rcp exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh radians degrees fmod fma
	countbits reversebits firstbithigh firstbitlow asuint asint asfloat asdouble asfloat16 asint16 asuint16 f16tof32 f32tof16
	ddx ddy ddx_coarse ddy_coarse ddx_fine ddy_fine fwidth isfinite isinf isnan isnormal`)

// A mathFunction is a built-in function without side effects. Without lower, each
// component of its result depends on all of its arguments.
type mathFunction struct {
	lower    func(*Analyzer, *sema.Expr, ssa.Function)
	function ssa.Function
}

var mathFunctions = map[string]mathFunction{}

func init() {
	for f := functionMin; int(f) < len(functionNames); f++ {
		mathFunctions[functionNames[f]] = mathFunction{(*Analyzer).eachComponent, f}
	}
	add := func(names string, lower func(*Analyzer, *sema.Expr, ssa.Function)) {
		for name := range strings.FieldsSeq(names) {
			mathFunctions[name] = mathFunction{lower: lower}
		}
	}
	for name, expand := range expansions {
		add(name, func(a *Analyzer, e *sema.Expr, _ ssa.Function) { a.expand(e, expand) })
	}
	add("dot length distance normalize reflect cross any all", (*Analyzer).geometry)
	add("mul", (*Analyzer).product)
	add("transpose", (*Analyzer).transpose)
	add(`determinant dst lit refract faceforward msad4 AddUint64 D3DCOLORtoUBYTE4 sincos modf frexp
		dot2add dot4add_i8packed dot4add_u8packed pack_s8 pack_u8 pack_clamp_s8 pack_clamp_u8
		unpack_s8s16 unpack_u8u16 unpack_s8s32 unpack_u8u32 CheckAccessFullyMapped IsHelperLane
		GetRenderTargetSampleCount GetRenderTargetSamplePosition WaveGetLaneIndex WaveGetLaneCount GetGroupWaveIndex GetGroupWaveCount
		DispatchRaysIndex DispatchRaysDimensions WorldRayOrigin WorldRayDirection ObjectRayOrigin ObjectRayDirection RayTMin RayTCurrent
		PrimitiveIndex InstanceID InstanceIndex GeometryIndex HitKind RayFlags ClusterID TriangleObjectPositions GetRemainingRecursionLevels
		ObjectToWorld WorldToObject ObjectToWorld3x4 WorldToObject3x4 ObjectToWorld4x3 WorldToObject4x3
		ProcessIsolineTessFactors ProcessTriTessFactorsAvg ProcessTriTessFactorsMax ProcessTriTessFactorsMin
		ProcessQuadTessFactorsAvg ProcessQuadTessFactorsMax ProcessQuadTessFactorsMin
		Process2DQuadTessFactorsAvg Process2DQuadTessFactorsMax Process2DQuadTessFactorsMin
		dx::HitObject::MakeNop dx::HitObject::MakeMiss vk::RawBufferLoad`, nil)
	add("EvaluateAttributeAtSample EvaluateAttributeCentroid EvaluateAttributeSnapped GetAttributeAtVertex NonUniformResourceIndex", (*Analyzer).eachOfFirst)
}

// An algebra does arithmetic on values of one scalar type.
type algebra struct {
	*ssa.Graph
	scalar types.Scalar
}

func (g algebra) add(x, y ssa.Value) ssa.Value { return g.Binary(pp.Plus, g.scalar, x, y) }
func (g algebra) sub(x, y ssa.Value) ssa.Value { return g.Binary(pp.Minus, g.scalar, x, y) }
func (g algebra) mul(x, y ssa.Value) ssa.Value { return g.Binary(pp.Star, g.scalar, x, y) }
func (g algebra) number(n int64) ssa.Value     { return g.Number(g.scalar, n) }

func (g algebra) mad(x, y, z ssa.Value) ssa.Value {
	if v := g.MultiplyAdd(g.scalar, x, y, z); v != ssa.None {
		return v
	}
	g.Cost += 4
	return g.Apply(functionMad, x, y, z)
}

// apply gives a function of x, or of x and y, as a value of g's type.
func (g algebra) apply(f ssa.Function, x, y ssa.Value) ssa.Value {
	if g.IsConstant(x) && (y == ssa.None || g.IsConstant(y)) {
		args := make([]types.Constant, 1, 2)
		args[0], _ = g.Constant(x)
		if second, ok := g.Constant(y); ok {
			args = append(args, second)
		}
		if c := sema.Fold(functionNames[f], args); c.Scalar != types.NoScalar && !math.IsInf(c.Float(), 0) {
			return g.Const(c.To(g.scalar))
		}
	}
	g.Cost += 2
	return g.Apply(f, x, y, ssa.None)
}

// dot gives the sum of the products of two lists. For floats DXC has one instruction,
// which it only works out if all are constants.
func (g algebra) dot(xs, ys []ssa.Value) ssa.Value {
	varies := func(v ssa.Value) bool { return !g.IsConstant(v) }
	whole := g.scalar.IsFloat() && len(xs) > 1 && (slices.ContainsFunc(xs, varies) || slices.ContainsFunc(ys, varies))
	sum := ssa.None
	for i := range xs {
		switch {
		case whole:
			g.Cost += 2
			sum = g.Apply(functionDot, xs[i], ys[i], sum)
		case i == 0:
			sum = g.mul(xs[0], ys[0])
		default:
			sum = g.mad(xs[i], ys[i], sum)
		}
	}
	return sum
}

// An expansion gives one component of a function's result from those of its arguments.
type expansion func(g algebra, x, y, z ssa.Value) ssa.Value

var expansions = map[string]expansion{
	"mad":   algebra.mad,
	"lerp":  func(g algebra, x, y, s ssa.Value) ssa.Value { return g.add(x, g.mul(s, g.sub(y, x))) },
	"ldexp": func(g algebra, x, y, _ ssa.Value) ssa.Value { return g.mul(x, g.apply(functionExp2, y, ssa.None)) },
	"and":   func(g algebra, x, y, _ ssa.Value) ssa.Value { return g.And(x, y) },
	"or":    func(g algebra, x, y, _ ssa.Value) ssa.Value { return g.Or(x, y) },
	"clamp": func(g algebra, x, low, high ssa.Value) ssa.Value {
		return g.apply(functionMin, g.apply(functionMax, x, low), high)
	},
	"step": func(g algebra, edge, x, _ ssa.Value) ssa.Value {
		return g.Select(g.Binary(pp.Less, g.scalar, x, edge), g.number(0), g.number(1))
	},
	"pow": func(g algebra, x, y, _ ssa.Value) ssa.Value {
		if y == g.number(2) {
			return g.mul(x, x)
		}
		return g.apply(functionExp2, g.mul(g.apply(functionLog2, x, ssa.None), y), ssa.None)
	},
	"smoothstep": func(g algebra, low, high, x ssa.Value) ssa.Value {
		s := g.apply(functionSaturate, g.Binary(pp.Slash, g.scalar, g.sub(x, low), g.sub(high, low)), ssa.None)
		return g.mul(s, g.mul(s, g.sub(g.number(3), g.mul(s, g.number(2)))))
	},
}

// operands pushes the arguments of e, converted to t unless that is nil, and gives each
// as a list. If there are not up to three numeric ones of n components, it lowers e as
// any other call and reports false.
func (a *Analyzer) operands(e *sema.Expr, t *types.Type, n int) (lists [3][]ssa.Value, ok bool) {
	unfit := func(arg *sema.Expr) bool { return !arg.Type.IsNumeric() || t == nil && a.width(arg.Type) != n }
	if len(e.Args) == 0 || len(e.Args) > len(lists) || !e.Type.IsNumeric() || slices.ContainsFunc(e.Args, unfit) {
		a.builtin(e, false)
		return lists, false
	}
	base := len(a.stack)
	for _, arg := range e.Args {
		if t == nil {
			a.eval(arg)
		} else {
			a.evalAs(arg, t)
		}
	}
	for i := range e.Args {
		lists[i] = a.stack[base+i*n:][:n]
	}
	return lists, true
}

func at(list []ssa.Value, i int) ssa.Value {
	if list == nil {
		return ssa.None
	}
	return list[i]
}

func (a *Analyzer) eachComponent(e *sema.Expr, f ssa.Function) {
	base, n := len(a.stack), a.width(e.Type)
	args, ok := a.operands(e, nil, n)
	if !ok {
		return
	}
	for i := range n {
		v := algebra{&a.graph, e.Type.Scalar}.apply(f, args[0][i], at(args[1], i))
		a.stack[base+i] = a.graph.With(v, at(args[2], i))
	}
	a.stack = a.stack[:base+n]
}

func (a *Analyzer) expand(e *sema.Expr, expand expansion) {
	base, n := len(a.stack), a.width(e.Type)
	args, ok := a.operands(e, e.Type, n)
	if !ok {
		return
	}
	for i := range n {
		a.stack[base+i] = expand(algebra{&a.graph, e.Type.Scalar}, args[0][i], at(args[1], i), at(args[2], i))
	}
	a.stack = a.stack[:base+n]
}

// eachOfFirst lowers a function of each component of its first argument, and of all the others.
func (a *Analyzer) eachOfFirst(e *sema.Expr, _ ssa.Function) {
	base := len(a.stack)
	for _, arg := range e.Args {
		a.eval(arg)
	}
	rest := a.gather(min(base+a.width(e.Type), len(a.stack)))
	for i := base; i < len(a.stack); i++ {
		a.stack[i] = a.graph.Either(a.graph.With(a.stack[i], rest), ssa.None)
	}
}

// geometry lowers the functions of whole vectors.
func (a *Analyzer) geometry(e *sema.Expr, _ ssa.Function) {
	if len(e.Args) == 0 {
		return
	}
	base, t := len(a.stack), e.Args[0].Type
	n, g := a.width(t), algebra{&a.graph, t.Scalar}
	args, ok := a.operands(e, t, n)
	if !ok {
		return
	}
	x, y, result := args[0], args[1], len(a.stack)
	switch name := e.Name(); {
	case name == "any" || name == "all":
		operator, v := pp.AmpAmp, ssa.True
		if name == "any" {
			operator, v = pp.PipePipe, ssa.False
		}
		for _, component := range x {
			v = g.Binary(operator, types.Bool, v, g.Convert(component, t.Scalar, types.Bool))
		}
		a.push(v)
	case name == "length" || name == "distance":
		sum := g.number(0)
		for i, d := range x {
			if y != nil {
				d = g.sub(d, y[i])
			}
			sum = g.add(sum, g.mul(d, d))
		}
		a.push(g.apply(functionSqrt, sum, ssa.None))
	case name == "normalize":
		scale := g.apply(functionRsqrt, g.dot(x, x), ssa.None)
		for _, component := range x {
			a.push(g.mul(component, scale))
		}
	case name == "dot" && y != nil:
		a.push(g.dot(x, y))
	case name == "reflect" && y != nil:
		twice := g.mul(g.dot(x, y), g.number(2))
		for i := range x {
			a.push(g.sub(x[i], g.mul(y[i], twice)))
		}
	case name == "cross" && y != nil && n == 3:
		for i := range n {
			j, k := (i+1)%3, (i+2)%3
			a.push(g.sub(g.mul(x[j], y[k]), g.mul(x[k], y[j])))
		}
	default:
		a.pushOpaque(a.width(e.Type), g.Gather(ssa.None, a.stack[base:]...))
	}
	a.settle(base, result)
}

// product lowers mul.
func (a *Analyzer) product(e *sema.Expr, _ ssa.Function) {
	if len(e.Args) != 2 || !e.Args[0].Type.IsNumeric() || !e.Args[1].Type.IsNumeric() || !e.Type.IsNumeric() {
		a.builtin(e, false)
		return
	}
	left, right := e.Args[0].Type, e.Args[1].Type
	if left.Kind == types.KindScalar || right.Kind == types.KindScalar {
		a.expand(e, func(g algebra, x, y, _ ssa.Value) ssa.Value { return g.mul(x, y) })
		return
	}
	base, g := len(a.stack), algebra{&a.graph, e.Type.Scalar}
	a.eval(e.Args[0])
	second := len(a.stack)
	a.eval(e.Args[1])
	result := len(a.stack)
	x, y := a.stack[base:second], a.stack[second:]
	rows, depth, columns := int(left.Rows), int(min(left.Columns, right.Rows)), int(right.Columns)
	if right.Kind == types.KindVector { // it stands for a column
		depth, columns = int(min(left.Columns, right.Columns)), 1
	}
	if left.Kind == types.KindVector && right.Kind == types.KindVector {
		a.push(g.dot(x[:depth], y[:depth]))
		rows = 0
	}
	for i := range rows * columns {
		row, column := x[i/columns*int(left.Columns):], y[i%columns:]
		sum := g.mul(row[0], column[0])
		for k := 1; k < depth; k++ {
			sum = g.mad(row[k], column[k*columns], sum)
		}
		a.push(sum)
	}
	a.settle(base, result)
}

func (a *Analyzer) transpose(e *sema.Expr, _ ssa.Function) {
	base, n := len(a.stack), a.width(e.Type)
	args, ok := a.operands(e, nil, n)
	if !ok {
		return
	}
	result, rows, columns := len(a.stack), int(e.Type.Rows), int(e.Type.Columns)
	for i := range n {
		a.push(args[0][i%columns*rows+i/columns])
	}
	a.settle(base, result)
}
