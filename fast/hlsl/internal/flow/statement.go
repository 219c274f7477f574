package flow

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
)

// statement lowers s, if it is there and can be reached.
func (a *Analyzer) statement(s *sema.Stmt) {
	if s == nil || a.path == ssa.False || a.exhausted() {
		return
	}
	a.steps++
	a.depth++
	a.noteUses(s)
	top := a.top
	switch s.Kind {
	case sema.StmtBlock:
		for _, inner := range s.List {
			a.statement(inner)
		}
	case sema.StmtExpr:
		a.discard(s.X)
	case sema.StmtDeclare:
		top = a.declare(s)
	case sema.StmtIf:
		a.branch(s)
	case sema.StmtLoop, sema.StmtDo:
		a.loop(s)
	case sema.StmtSwitch:
		a.dispatch(s)
	case sema.StmtBreak:
		a.jump(a.frame.breaks)
	case sema.StmtContinue:
		a.jump(a.frame.continues)
	case sema.StmtReturn:
		a.giveBack(s.X)
	case sema.StmtDiscard: // the shader goes on as a helper lane
		a.keep()
	}
	a.top = top
	a.depth--
}

// noteUses records the structs that a reached statement treats as GPU data.
func (a *Analyzer) noteUses(s *sema.Stmt) {
	if len(s.Uses) > 0 && a.seenUses[s] != a.run {
		a.seenUses[s] = a.run
		a.uses = append(a.uses, s.Uses...)
	}
}

// declare starts the life of a variable, and gives the first slot that is free after it.
func (a *Analyzer) declare(s *sema.Stmt) slot {
	v, top := s.Var, a.top
	if v.Storage != sema.Local {
		a.declareStatic(s)
		return top
	}
	index := a.frame.locals + int(v.Index)
	p := a.slots(v.Type)
	p.precise = a.isPrecise(&v.Field)
	a.locals[index], top = p, a.top
	if isAggregate(v.Type) && a.shapeOf(v.Type).hasArray {
		a.declareArray(s, &p)
	}
	if s.X == nil {
		return top
	}
	a.locals[index].isPlainConstant = a.opts.Unoptimized && !a.frame.survey.written[v.Index] && a.isPlainConstant(s.X)
	base := len(a.stack)
	if isAggregate(v.Type) && s.X.Type == v.Type && !a.frame.survey.written[v.Index] {
		var from place
		a.placeOf(&from, s.X)
		if from.space.isReadOnly() {
			a.locals[index] = from // another name for it, which saves a copy
			return top
		}
		a.load(&from)
	} else {
		a.evalAs(s.X, v.Type)
	}
	a.store(&p, base)
	a.stack = a.stack[:base]
	return top
}

func (a *Analyzer) branch(s *sema.Stmt) {
	switch cond := a.condition(s.X); cond {
	case ssa.True:
		a.statement(s.Body)
	case ssa.False:
		a.statement(s.Else)
	default:
		j := a.fork(cond)
		a.statement(s.Body)
		a.otherwise(j, cond)
		a.statement(s.Else)
		a.rejoin(j, cond)
	}
}

// dispatch lowers a switch. Each label joins the path from the selector with the one that falls through.
func (a *Analyzer) dispatch(s *sema.Stmt) {
	selector := a.selector(s.X)
	a.noteTest(selector)
	equals := func(label *sema.Stmt) ssa.Value {
		scalar := s.X.Type.Scalar
		return a.graph.Binary(pp.Equal, scalar, selector, a.graph.Const(label.X.Value.To(scalar)))
	}
	matches := func(label *sema.Stmt) ssa.Value {
		if a.graph.IsConstant(selector) {
			return equals(label)
		}
		match := equals(label)
		if a.graph.IsConstant(match) { // DXC rules out such a case only sometimes
			match = a.undecided(match)
		}
		match = a.known(match)
		if a.graph.IsConstant(match) {
			return match
		}
		return a.graph.With(match, selector) // which hides it from the conditions in the case
	}
	base, unmatched, hasDefault := len(a.stack), ssa.True, false
	for _, inner := range s.List {
		switch {
		case inner.Kind == sema.StmtDeclare && inner.Var.Storage == sema.Local: // a later case can see it
			a.locals[a.frame.locals+int(inner.Var.Index)] = a.slots(inner.Var.Type)
		case inner.Kind == sema.StmtCase && inner.X == nil:
			hasDefault = true
		case inner.Kind == sema.StmtCase:
			a.push(matches(inner))
			unmatched = a.graph.And(unmatched, a.graph.Not(a.stack[len(a.stack)-1]))
		}
	}
	if !a.graph.IsConstant(unmatched) {
		unmatched = a.graph.With(unmatched, selector)
	}
	a.steps += len(s.List)
	outer, end, arm := a.frame.breaks, a.open(), a.open()
	a.frame.breaks, a.path = end, ssa.False
	if !a.graph.IsConstant(selector) {
		end.first = ssa.Value(a.graph.Len())
	}
	next, cases := base, a.cases
	for _, inner := range s.List {
		switch {
		case inner.Kind == sema.StmtDeclare && inner.Var.Storage == sema.Local:
			a.initializeInCase(inner)
		case inner.Kind != sema.StmtCase:
			a.statement(inner)
		case inner.X == nil:
			a.enterCase(arm, unmatched)
			a.cases = cases
		default:
			a.enterCase(arm, a.stack[next])
			if !a.graph.IsConstant(selector) {
				a.cases = a.graph.And(cases, equals(inner))
			}
			next++
		}
	}
	if !hasDefault {
		a.enterCase(arm, unmatched)
	}
	a.close(arm)
	a.close(end)
	a.frame.breaks, a.stack, a.cases = outer, a.stack[:base], cases
}

func (a *Analyzer) enterCase(arm *join, matches ssa.Value) {
	if matches == ssa.False {
		return
	}
	a.graph.Cost++
	a.addEdge(arm, a.path)
	a.undo(arm)
	a.path = a.graph.And(arm.entry, matches)
	a.addEdge(arm, a.path)
	a.merge(arm)
}

// initializeInCase lowers the declaration of a variable whose slots belong to the whole switch.
func (a *Analyzer) initializeInCase(s *sema.Stmt) {
	if a.path == ssa.False {
		return
	}
	a.noteUses(s)
	if s.X != nil {
		p, base := a.locals[a.frame.locals+int(s.Var.Index)], len(a.stack)
		p.precise = a.isPrecise(&s.Var.Field)
		a.evalAs(s.X, p.typ)
		a.store(&p, base)
		a.stack = a.stack[:base]
	}
}

// giveBack lowers a return statement.
func (a *Analyzer) giveBack(x *sema.Expr) {
	if x != nil {
		result, base := a.frame.result, len(a.stack)
		a.evalAs(x, result.typ)
		a.store(&result, base)
		a.stack = a.stack[:base]
	}
	a.jump(a.frame.returns)
}
