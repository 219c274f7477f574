package flow

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// eval pushes the value of an expression: one SSA value for each slot of its type.
func (a *Analyzer) eval(e *sema.Expr) {
	base, n := len(a.stack), a.width(e.Type)
	a.steps += 1 + n
	if !a.exhausted() {
		a.depth++
		a.evalOperation(e)
		a.depth--
	}
	if len(a.stack) != base+n { // its operands do not have the types that it needs
		a.approximate = true
		a.lump(base, n)
	}
}

// evalAs pushes the value of an expression, converted.
func (a *Analyzer) evalAs(e *sema.Expr, t *types.Type) {
	base := len(a.stack)
	a.eval(e)
	a.convert(base, e.Type, t)
}

// scalar gives the value of an expression that has one slot.
func (a *Analyzer) scalar(e *sema.Expr) ssa.Value {
	base := len(a.stack)
	a.eval(e)
	if len(a.stack) != base+1 {
		a.lump(base, 1)
	}
	v := a.stack[base]
	a.stack = a.stack[:base]
	return v
}

// condition gives what a branch on e goes by.
func (a *Analyzer) condition(e *sema.Expr) ssa.Value { return a.doubted(e, a.truth(e)) }

// truth gives the value of a bool, as far as the branches around it decide that.
func (a *Analyzer) truth(e *sema.Expr) ssa.Value {
	return a.unrelated(a.known(a.graph.Convert(a.scalar(e), e.Type.Scalar, types.Bool)))
}

// discard lowers an expression for its side effects.
func (a *Analyzer) discard(e *sema.Expr) {
	base := len(a.stack)
	a.eval(e)
	a.stack = a.stack[:base]
}

func (a *Analyzer) evalOperation(e *sema.Expr) {
	base := len(a.stack)
	switch e.Op {
	case sema.OpConstant:
		a.push(a.graph.Const(e.Value))
	case sema.OpString:
		a.pushOpaque(1, ssa.None)
	case sema.OpVariable, sema.OpField, sema.OpIndex, sema.OpSwizzle, sema.OpContents, sema.OpSubscript, sema.OpCall:
		var p place
		a.placeOf(&p, e)
		a.load(&p)
	case sema.OpHeap:
		a.push(a.graph.Opaque(a.scalar(e.Args[0]), a.heapLeaf(e)))
	case sema.OpConvert:
		a.evalAs(e.Args[0], e.Type)
	case sema.OpConstruct:
		a.construct(e)
	case sema.OpUnary:
		a.eval(e.Args[0])
		for i := base; i < len(a.stack); i++ {
			a.stack[i] = a.graph.Unary(e.Operator, e.Type.Scalar, a.stack[i])
		}
	case sema.OpBinary:
		a.eval(e.Args[0])
		a.evalAs(e.Args[1], e.Args[0].Type)
		a.binary(base, e.Operator, e.Args[0].Type.Scalar, e.Type.Scalar)
	case sema.OpLogical:
		a.logical(e)
	case sema.OpConditional:
		a.conditional(e)
	case sema.OpSelect:
		a.selection(e)
	case sema.OpComma:
		a.discard(e.Args[0])
		a.eval(e.Args[1])
	case sema.OpAssign:
		var p place
		a.evalAs(e.Args[1], e.Args[0].Type)
		a.target(&p, e.Args[0])
		a.store(&p, base)
	case sema.OpUpdate, sema.OpPostUpdate:
		a.update(e)
	case sema.OpIntrinsic:
		a.intrinsic(e)
	case sema.OpMethod:
		a.method(e)
	default:
		a.unknown(e)
	}
}

// binary replaces two operands of one type, from base on, by the result of an operator.
func (a *Analyzer) binary(base int, operator pp.Kind, operands, result types.Scalar) {
	given := operands
	if ssa.IsComparison(operator) || operator == pp.AmpAmp || operator == pp.PipePipe {
		given = types.Bool
	}
	n := (len(a.stack) - base) / 2
	for i := base; i < base+n; i++ {
		if operands == types.NoScalar {
			a.stack[i] = a.graph.Opaque(a.stack[i], a.stack[i+n])
		} else {
			a.stack[i] = a.graph.Convert(a.graph.Binary(operator, operands, a.stack[i], a.stack[i+n]), given, result)
		}
	}
	a.stack = a.stack[:base+n]
}

func (a *Analyzer) logical(e *sema.Expr) {
	first := a.condition(e.Args[0])
	goesOn := first
	if e.Operator == pp.PipePipe {
		goesOn = a.graph.Not(first)
	}
	switch goesOn {
	case ssa.False:
		a.push(first)
	case ssa.True:
		a.push(a.truth(e.Args[1]))
	default:
		j := a.fork(goesOn)
		second := a.truth(e.Args[1])
		a.otherwise(j, goesOn)
		a.rejoin(j, goesOn)
		a.push(a.graph.Binary(e.Operator, types.Bool, first, second))
	}
}

func (a *Analyzer) conditional(e *sema.Expr) {
	switch cond := a.condition(e.Args[0]); cond {
	case ssa.True:
		a.evalAs(e.Args[1], e.Type)
	case ssa.False:
		a.evalAs(e.Args[2], e.Type)
	default:
		base, n := len(a.stack), a.width(e.Type)
		j := a.fork(cond)
		a.evalAs(e.Args[1], e.Type)
		a.otherwise(j, cond)
		a.evalAs(e.Args[2], e.Type)
		a.rejoin(j, cond)
		for i := base; i < base+n; i++ {
			a.stack[i] = a.graph.Select(cond, a.stack[i], a.stack[i+n])
		}
		a.stack = a.stack[:base+n]
	}
}

func (a *Analyzer) selection(e *sema.Expr) {
	base, n := len(a.stack), a.width(e.Type)
	a.eval(e.Args[0])
	yes := len(a.stack)
	a.evalAs(e.Args[1], e.Type)
	a.evalAs(e.Args[2], e.Type)
	if yes == base {
		return
	}
	for i := range n {
		cond := a.graph.Convert(a.stack[min(base+i, yes-1)], e.Args[0].Type.Scalar, types.Bool)
		a.stack[yes+i] = a.graph.Select(a.known(cond), a.stack[yes+i], a.stack[yes+n+i])
	}
	a.stack = a.stack[:yes+n]
	a.settle(base, yes)
}

// update lowers a compound assignment, ++ or --. As in DXC, the right side comes first.
func (a *Analyzer) update(e *sema.Expr) {
	var p place
	base, stored, computed := len(a.stack), e.Args[0].Type, e.Args[1].Type
	a.eval(e.Args[1])
	a.target(&p, e.Args[0])
	old := len(a.stack)
	a.load(&p)
	updated := len(a.stack)
	a.stack = append(a.stack, a.stack[old:]...)
	a.convert(updated, stored, computed)
	a.stack = append(a.stack, a.stack[base:old]...)
	a.binary(updated, e.Operator, computed.Scalar, computed.Scalar)
	a.convert(updated, computed, stored)
	a.store(&p, updated)
	if e.Op == sema.OpPostUpdate {
		a.stack = a.stack[:updated]
		a.settle(base, old)
	} else {
		a.settle(base, updated)
	}
}
