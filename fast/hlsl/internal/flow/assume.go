package flow

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Code that is not understood, or that there is no time to lower, is assumed to use
// all that it names, directly or through the functions that it calls.

// unknown lowers an expression that was not understood.
func (a *Analyzer) unknown(e *sema.Expr) {
	a.approximate = true
	if e.Func != nil {
		a.assumeFunction(e.Func)
	}
	a.handOver(e.Args, func(int) bool { return true })
	a.pushOpaque(a.width(e.Type), ssa.None)
}

// handOver gives arguments to code that is not lowered, which may write some of them.
func (a *Analyzer) handOver(args []*sema.Expr, isWritten func(int) bool) {
	a.keep()
	for i, arg := range args {
		var p place
		base := len(a.stack)
		if isWritten(i) {
			a.target(&p, arg)
		} else {
			a.placeOf(&p, arg)
		}
		a.load(&p)
		a.keep(a.stack[base:]...)
		a.anyComponent = a.anyComponent || p.typ.Role() == types.RolePatch || p.typ.Role() == types.RoleStream
		if p.typ.HasObjects() || p.typ.Kind == types.KindUnknown {
			for _, handle := range a.stack[base:] {
				a.keep(a.leaf(leafContents, int32(handle), 0, 0))
			}
		}
		a.stack = a.stack[:base]
		if isWritten(i) && !p.space.isReadOnly() {
			p.shared = p.shared || p.typ.HasObjects() // so that it is still known which resource it may be
			a.clobber(&p, ssa.None)
		}
	}
}

// assumeEntry replaces the result of a lowering that has been given up.
func (a *Analyzer) assumeEntry(fn *sema.Function) {
	a.assumeFunction(fn)
	for _, plane := range a.unit.Attribute(fn, "clipplanes").Args {
		a.assume(&sema.Body{Code: &sema.Stmt{X: plane.Expr}})
	}
	for i := 0; i < len(a.unit.Startup); i++ {
		a.assumeVariable(a.unit.Startup[i])
	}
	a.assume(nil)
}

func (a *Analyzer) assumeFunction(fn *sema.Function) {
	a.queueFunction(fn)
	a.assume(nil)
}

func (a *Analyzer) queueFunction(fn *sema.Function) {
	switch s := a.survey(fn); {
	case s.assumed == a.run:
	case s.body == nil:
		s.assumed = a.run
		a.assumeLeaf(a.note(note{external: fn}))
	default:
		s.assumed = a.run
		a.pending = append(a.pending, s.body)
	}
}

// assume takes a body, which may be nil, and those that are pending to use all that they name.
func (a *Analyzer) assume(body *sema.Body) {
	a.approximate = true
	if body != nil {
		a.pending = append(a.pending, body)
	}
	for len(a.pending) > 0 {
		next := a.pending[len(a.pending)-1]
		a.pending = a.pending[:len(a.pending)-1]
		a.unitSteps += next.Size
		walk(next.Code, a.noteUses, a.assumeExpression)
	}
}

func (a *Analyzer) assumeLeaf(v ssa.Value) {
	if l, ok := a.graph.LeafOf(v); ok {
		a.assumed = append(a.assumed, l)
	}
}

func (a *Analyzer) assumeExpression(e *sema.Expr) bool {
	switch {
	case e.Func != nil:
		a.queueFunction(e.Func)
	case e.Op == sema.OpVariable && e.Var.Storage != sema.Local && e.Var.Storage != sema.Parameter:
		a.assumeVariable(e.Var)
	case e.Op == sema.OpHeap:
		a.assumeLeaf(a.heapLeaf(e))
	case e.Op == sema.OpMethod && usesCounter(e):
		if v := rootOf(e.Args[0]); v != nil && v.Storage == sema.Uniform && v.Member < 0 && v.Resource != nil {
			a.assumeLeaf(a.leaf(leafCounted, a.describe(v).place.root, 0, 0))
		} else {
			a.anyCounter = true
		}
	case e.Op == sema.OpIntrinsic || e.Op == sema.OpMethod:
		a.assumeLeaf(a.noteData(e))
	}
	return true
}

func (a *Analyzer) assumeVariable(v *sema.Variable) {
	g := a.describe(v)
	if g.assumed == a.run {
		return
	}
	g.assumed = a.run
	switch p := &g.place; p.space {
	case inResources, inUniforms:
		a.assumeLeaf(a.leaf(leafWhole, p.root, 0, 0))
	case inShared:
		g.readAnywhere = a.run
		a.assumeLeaf(a.leaf(leafShared, p.root, 0, 0))
	case inSlots:
		if body := a.unit.Initializer(v); body != nil {
			a.pending = append(a.pending, body)
		}
		if g.run == a.run && !v.Has(types.Const) { // otherwise it escapes when it gets its slots
			a.escape(g)
		}
	}
}
