package flow

import (
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
)

// Under -Od, DXC makes one pass to remove what constants rule out and one to remove regions that
// compute nothing. Which of them it finds depends on the shape of its code, so these rules
// keep all that it may miss, and mark the result approximate where that matters.

// unrelated gives a condition that DXC relates to no other, and may test even if no path needs that.
func (a *Analyzer) unrelated(cond ssa.Value) ssa.Value {
	if !a.opts.Unoptimized || a.graph.IsConstant(cond) || a.path == ssa.False {
		return cond
	}
	cond = a.graph.Opaque(cond, ssa.None)
	a.doubtful = append(a.doubtful, cond)
	return cond
}

// isPlainConstant reports whether e is made of literals, of static constants, and of locals and
// parameters that start with such a value and are never assigned.
func (a *Analyzer) isPlainConstant(e *sema.Expr) bool {
	switch e.Op {
	case sema.OpVariable:
		if i := a.frame.locals + int(e.Var.Index); e.Var.Storage == sema.Parameter || e.Var.Storage == sema.Local {
			return i < len(a.locals) && a.locals[i].isPlainConstant
		}
		return e.Var.Storage == sema.Static && a.describe(e.Var).place.space == inConstants
	case sema.OpConstant, sema.OpConvert, sema.OpUnary, sema.OpBinary, sema.OpLogical:
		a.steps++
		return !slices.ContainsFunc(e.Args, func(arg *sema.Expr) bool { return !a.isPlainConstant(arg) })
	}
	return false
}
