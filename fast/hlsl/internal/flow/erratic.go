package flow

import (
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
)

// DXC decides two kinds of condition only sometimes:
//
//   - One that the branches around it decide, as in "if (on) { ... if (!on) ... }". It misses that
//     if it has read a resource in between, and for many shapes of comparison.
//   - One that unrolling makes constant, in a loop that it has first rewritten with flags because
//     a break or return lies deep inside.
//
// So both ways stay. A function that has such a condition is then lowered once more with each of
// them decided, only to learn whether the result is approximate.

// known gives what stands for a condition in the code at hand.
func (a *Analyzer) known(cond ssa.Value) ssa.Value {
	if a.graph.IsConstant(cond) {
		return cond
	}
	decided := a.graph.Given(a.cases, a.graph.Given(a.context, a.graph.Given(a.path, cond)))
	if decided == cond {
		return decided
	}
	return a.perhaps(cond, decided)
}

// perhaps gives what stands for a condition that DXC may find to be the constant decided.
func (a *Analyzer) perhaps(cond, decided ssa.Value) ssa.Value {
	if a.deciding {
		return decided
	}
	a.sawErratic = true
	return a.graph.Opaque(cond, ssa.None)
}

// missed gives what stands for a constant that DXC may not find, under -Od or in a rewritten loop.
func (a *Analyzer) missed(constant ssa.Value) ssa.Value {
	if a.opts.Unoptimized {
		return a.undecided(constant)
	}
	return a.perhaps(constant, constant)
}

// doubted gives what stands for the condition e, whose value is cond. Inside a loop, DXC may
// miss that it is constant.
func (a *Analyzer) doubted(e *sema.Expr, cond ssa.Value) ssa.Value {
	inLoop := a.unrolling > 0 || len(a.loops) > 0
	if (a.opts.Unoptimized && inLoop || a.rewritten) && a.graph.IsConstant(cond) && !a.isPlainConstant(e) {
		return a.unrelated(a.missed(cond))
	}
	return cond
}

// selector gives the value that a switch chooses by. DXC may miss that a variable is constant.
func (a *Analyzer) selector(e *sema.Expr) ssa.Value {
	v := a.scalar(e)
	if (a.opts.Unoptimized || a.rewritten) && a.graph.IsConstant(v) && !a.isPlainConstant(e) {
		v = a.missed(v)
	}
	return a.unrelated(v)
}

// storedAgain gives what stands for v where one path stores it, and the others leave old. If
// they are the same constant, DXC may miss that.
func (a *Analyzer) storedAgain(v, old ssa.Value) ssa.Value {
	if (a.opts.Unoptimized || a.rewritten) && v == old && a.graph.IsConstant(v) {
		return a.missed(v)
	}
	return v
}

// hasDeepExit reports whether a statement in a loop, under depth branches, leaves the loop under
// more than one. A break does so only if mayBreak is set.
func (a *Analyzer) hasDeepExit(s *sema.Stmt, depth int, mayBreak bool) bool {
	if s == nil {
		return false
	}
	a.steps++
	switch s.Kind {
	case sema.StmtReturn:
		return depth > 1
	case sema.StmtBreak:
		return depth > 1 && mayBreak
	case sema.StmtLoop, sema.StmtDo, sema.StmtSwitch:
		depth, mayBreak = depth+1, false
	case sema.StmtIf:
		depth++
		if s.X.Op == sema.OpLogical {
			depth++
		}
	}
	isDeep := func(inner *sema.Stmt) bool { return a.hasDeepExit(inner, depth, mayBreak) }
	return isDeep(s.Body) || isDeep(s.Else) || slices.ContainsFunc(s.List, isDeep)
}

// isAsSmallAs reports whether r needs no more than least, all of which it needs.
func (r *Reach) isAsSmallAs(least *Reach) bool {
	return len(r.Resources) == len(least.Resources) && len(r.Counters) == len(least.Counters) && len(r.Members) == len(least.Members) &&
		len(r.Inputs) == len(least.Inputs) && len(r.Outputs) == len(least.Outputs) && len(r.Calls) == len(least.Calls) &&
		r.Features == least.Features && r.GroupShared == least.GroupShared
}
