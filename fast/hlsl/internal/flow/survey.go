package flow

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A survey is what the text of a function shows without lowering it.
type survey struct {
	function *sema.Function
	body     *sema.Body // nil if it has no definition
	written  []bool     // by local: something other than its declaration may write it
	// getter is the function's only statement, if that returns a struct or an array.
	getter       *sema.Stmt
	returnsAtEnd bool // no return statement comes before the end
	outOfLine    bool // it is [noinline]
	indexesLocal bool // it has an index into a local array that is not a literal

	active  bool  // it is being lowered, so a call would be recursive
	assumed int32 // the lowering in which it has been assumed
	done    bool
}

// deepestSurvey is how far method calls are followed to see whether they write their object.
const deepestSurvey = 16

func (a *Analyzer) survey(fn *sema.Function) *survey { return a.surveyWithin(fn, deepestSurvey) }

func (a *Analyzer) surveyWithin(fn *sema.Function, depth int) *survey {
	if missing := int(fn.Index) + 1 - len(a.surveys); missing > 0 {
		a.surveys = append(a.surveys, make([]*survey, missing)...)
	}
	if s := a.surveys[fn.Index]; s != nil {
		return s
	}
	s := a.surveyArena.New(survey{function: fn, body: a.unit.Body(fn)})
	a.surveys[fn.Index] = s
	if s.body == nil {
		return s
	}
	s.written = a.flagArena.Make(max(len(s.body.Locals), len(fn.Params)))
	w := surveyor{Analyzer: a, result: s, depth: depth}
	w.statement(s.body.Code)

	last := s.body.Code
	alone := true
	for last.Kind == sema.StmtBlock && len(last.List) > 0 {
		last, alone = last.List[len(last.List)-1], alone && len(last.List) == 1
	}
	endsInReturn := last.Kind == sema.StmtReturn
	s.returnsAtEnd = w.returns == 0 || w.returns == 1 && endsInReturn
	s.outOfLine = a.unit.Attribute(fn, "noinline").Pos != 0
	if alone && endsInReturn && last.X != nil && last.X.Type == fn.Result.Type && isAggregate(last.X.Type) && !s.outOfLine && !a.isPrecise(&fn.Result) {
		s.getter = last
	}
	s.done = true
	return s
}

// A surveyor walks one function.
type surveyor struct {
	*Analyzer
	result  *survey
	depth   int
	returns int
	loops   int
	updated []int32 // the numeric locals that are assigned in loops, in the order of the text
}

func (w *surveyor) statement(s *sema.Stmt) {
	if s == nil {
		return
	}
	first, isLoop := len(w.updated), s.Kind == sema.StmtLoop || s.Kind == sema.StmtDo
	if isLoop {
		w.loops++
	}
	if s.Kind == sema.StmtReturn {
		w.returns++
	}
	w.expression(s.X)
	w.expression(s.Step)
	w.statement(s.Body)
	w.statement(s.Else)
	for _, inner := range s.List {
		w.statement(inner)
	}
	if isLoop {
		w.loops--
		w.updates[s] = w.updated[first:]
	}
}

func (w *surveyor) expression(e *sema.Expr) {
	if e == nil {
		return
	}
	if e.Op == sema.OpIndex && e.Args[0].Type.Kind == types.KindArray && literal(e.Args[1]) == nil {
		v := rootOf(e)
		w.result.indexesLocal = w.result.indexesLocal || v != nil && v.Storage == sema.Local
	}
	for i, arg := range e.Args {
		w.expression(arg)
		if !mayWrite(e, i) {
			continue
		}
		v := rootOf(arg)
		if v == nil || v.Storage != sema.Local && v.Storage != sema.Parameter || i == 0 && w.leavesObject(e) {
			continue
		}
		w.result.written[v.Index] = true
		if w.loops > 0 && v.IsNumeric() && e.Op != sema.OpCall {
			w.updated = append(w.updated, v.Index)
		}
	}
}

// leavesObject reports whether e calls a method that is known not to write its object.
func (w *surveyor) leavesObject(e *sema.Expr) bool {
	if e.Op != sema.OpCall || !e.Func.HasThis || w.depth == 0 {
		return false
	}
	callee := w.surveyWithin(e.Func, w.depth-1)
	return callee.done && !callee.written[0]
}

// mayWrite reports whether e may write the place that is one of its operands.
func mayWrite(e *sema.Expr, operand int) bool {
	switch e.Op {
	case sema.OpAssign, sema.OpUpdate, sema.OpPostUpdate:
		return operand == 0
	case sema.OpCall:
		return operand >= len(e.Func.Params) || e.Func.Params[operand].Has(types.Out)
	case sema.OpIntrinsic, sema.OpMethod:
		return e.Written>>operand&1 != 0
	}
	return e.Op == sema.OpUnknown
}

// rootOf gives the variable that a place is part of, or nil.
func rootOf(e *sema.Expr) *sema.Variable {
	for {
		switch e.Op {
		case sema.OpVariable:
			return e.Var
		case sema.OpField, sema.OpIndex, sema.OpSwizzle, sema.OpConvert:
			e = e.Args[0]
		case sema.OpComma:
			e = e.Args[1]
		default:
			return nil
		}
	}
}

// walk visits the statements in s, and the expressions of each. It leaves out the
// operands of an expression for which visit gives false.
func walk(s *sema.Stmt, statement func(*sema.Stmt), visit func(*sema.Expr) bool) {
	if s == nil {
		return
	}
	statement(s)
	walkExpression(s.X, visit)
	walkExpression(s.Step, visit)
	walk(s.Body, statement, visit)
	walk(s.Else, statement, visit)
	for _, inner := range s.List {
		walk(inner, statement, visit)
	}
}

func walkExpression(e *sema.Expr, visit func(*sema.Expr) bool) {
	if e != nil && visit(e) {
		for _, arg := range e.Args {
			walkExpression(arg, visit)
		}
	}
}

// surveyLibrary finds, once, the statics that a library's exports may read and may write.
func (a *Analyzer) surveyLibrary() {
	if a.hasLibrary {
		return
	}
	a.hasLibrary = true
	seen := map[*sema.Body]bool{nil: true}
	var pending []*sema.Body
	add := func(body *sema.Body) {
		if !seen[body] {
			seen[body], pending = true, append(pending, body)
		}
	}
	static := func(v *sema.Variable) *global {
		if v == nil || v.Storage != sema.Static {
			return new(global)
		}
		add(a.unit.Initializer(v))
		return a.describe(v)
	}
	var visit func(e *sema.Expr) bool
	visit = func(e *sema.Expr) bool {
		for i, arg := range e.Args {
			if mayWrite(e, i) {
				static(rootOf(arg)).exportsSet = true
			}
		}
		switch {
		case e.Func != nil:
			callee := a.survey(e.Func)
			a.outOfLineCall = a.outOfLineCall || callee.outOfLine
			add(callee.body)
		case e.Op == sema.OpVariable:
			static(e.Var).exportsGet = true
		case e.Op == sema.OpAssign && e.Args[0].Op == sema.OpVariable:
			walkExpression(e.Args[1], visit)
			return false
		}
		return true
	}
	for _, fn := range a.opts.Exports {
		add(a.unit.Body(fn))
	}
	for _, v := range a.unit.Startup {
		static(v)
	}
	for len(pending) > 0 {
		body := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		walk(body.Code, func(*sema.Stmt) {}, visit)
	}
}
