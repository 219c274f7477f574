package build

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A nameWalk finds the resources that a function and its callees name, outside the
// branches that a constant rules out.
type nameWalk struct {
	*Builder
	pending   []*sema.Body
	functions map[*sema.Function]bool
	globals   map[*sema.Variable]bool
	named     []*sema.Resource
	counted   []*sema.Resource
	isComplex bool // the code has a loop, or passes a struct to a function
}

// keepAsSPIRVOpt adds to b.reach what the module may keep although DXIL would not. Package
// flow follows LLVM, and spirv-opt does as well only on simple code: it often fails to see
// through loops and structs. A missing descriptor is worse than a spare one, so in such
// code every resource that is named counts as used.
func (b *Builder) keepAsSPIRVOpt(fn *sema.Function) {
	w := nameWalk{Builder: b, functions: map[*sema.Function]bool{fn: true}, globals: map[*sema.Variable]bool{}, pending: []*sema.Body{b.unit.Body(fn)}}
	for i := 0; i < len(w.pending); i++ {
		if body := w.pending[i]; body != nil && b.text.Spend(fn.Result.Pos, body.Size/16) {
			w.statement(body.Code)
		}
	}
	if !w.isComplex && !b.opts.Unoptimized {
		return
	}
	reached := map[*sema.Resource]bool{nil: true}
	for _, r := range b.reach.Resources {
		reached[r] = true
	}
	for _, r := range w.named {
		if !reached[r] {
			reached[r], b.reach.Resources = true, append(b.reach.Resources, r)
		}
	}
	b.reach.Counters = append(b.reach.Counters, w.counted...)
}

func (w *nameWalk) statement(s *sema.Stmt) {
	if s == nil {
		return
	}
	if s.Kind == sema.StmtIf {
		switch holds, isConstant := w.unit.Decides(s.X); {
		case holds:
			w.statement(s.Body)
			return
		case isConstant:
			w.statement(s.Else)
			return
		}
	}
	w.isComplex = w.isComplex || s.Kind == sema.StmtLoop || s.Kind == sema.StmtDo
	w.expression(s.X)
	w.expression(s.Step)
	w.statement(s.Body)
	w.statement(s.Else)
	for _, inner := range s.List {
		w.statement(inner)
	}
}

func (w *nameWalk) expression(e *sema.Expr) {
	if e == nil {
		return
	}
	for _, arg := range e.Args {
		w.expression(arg)
		w.isComplex = w.isComplex || e.Op == sema.OpCall && arg.Type.Innermost().Kind == types.KindStruct
	}
	if e.Func != nil && !w.functions[e.Func] {
		w.functions[e.Func], w.pending = true, append(w.pending, w.unit.Body(e.Func))
	}
	if v := e.Var; v != nil && v.Storage >= sema.Static && !w.globals[v] {
		w.globals[v], w.named = true, append(append(w.named, v.Resource), v.Inner...)
		w.pending = append(w.pending, w.unit.Initializer(v))
	}
	if usesCounter(e) && resourceIn(e.Args[0]) != nil {
		w.counted = append(w.counted, resourceIn(e.Args[0]))
	}
}
