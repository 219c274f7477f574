package build

import (
	"fmt"
	"os"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

var debug = os.Getenv("UNKNOWNS") != ""
var scratchText *source.Text

// SCRATCH: takes all that is named to be used, until package flow replaces it.
type reach struct {
	Resources, Counters []*sema.Resource
	Externals           []*sema.Function
	Uses                []sema.Use
	Features            abi.Features
	Payload             *types.Type
	u                   *sema.Unit
	seen                map[any]bool
}

func (r *reach) run(u *sema.Unit, fn *sema.Function) {
	*r = reach{u: u, seen: map[any]bool{}}
	r.fn(fn)
	for _, v := range u.Startup {
		r.variable(v)
	}
}
func (r *reach) once(x any) bool {
	if r.seen[x] {
		return false
	}
	r.seen[x] = true
	return true
}
func (r *reach) fn(fn *sema.Function) {
	if !r.once(fn) {
		return
	}
	if b := r.u.Body(fn); b != nil {
		r.stmt(b.Code)
	} else {
		r.Externals = append(r.Externals, fn)
	}
}
func (r *reach) variable(v *sema.Variable) {
	if v.Storage < sema.Static || !r.once(v) {
		return
	}
	for _, x := range append([]*sema.Resource{v.Resource}, v.Inner...) {
		if x != nil && r.once(x) {
			r.Resources = append(r.Resources, x)
		}
	}
	if b := r.u.Initializer(v); b != nil {
		r.stmt(b.Code)
	}
}
func (r *reach) stmt(s *sema.Stmt) {
	if s == nil {
		return
	}
	r.Uses = append(r.Uses, s.Uses...)
	r.expr(s.X)
	r.expr(s.Step)
	r.stmt(s.Body)
	r.stmt(s.Else)
	for _, x := range s.List {
		r.stmt(x)
	}
}
func (r *reach) expr(e *sema.Expr) (unknown bool) {
	if e == nil {
		return
	}
	for _, x := range e.Args {
		if r.expr(x) && x.Func == nil {
			unknown = true
		}
	}
	if e.Var != nil {
		r.variable(e.Var)
	}
	if e.Func != nil {
		r.fn(e.Func)
	}
	switch e.Op {
	case sema.OpUnknown:
		if debug && !unknown && (e.Func == nil || e.Args != nil) {
			d := scratchText.Note(e.Pos, "")
			fmt.Fprintln(os.Stderr, "UNKNOWN", d.Pos, d.Excerpt)
		}
		return true
	case sema.OpHeap:
		r.Features |= e.Feature()
	case sema.OpIntrinsic:
		if e.Name() == "DispatchMesh" {
			r.Payload = e.Args[3].Type
		}
	case sema.OpMethod:
		switch e.Name() {
		case "Append", "Consume", "IncrementCounter", "DecrementCounter":
			x := e.Args[0]
			for x.Op == sema.OpIndex {
				x = x.Args[0]
			}
			if x.Var != nil && x.Var.Resource != nil {
				r.Counters = append(r.Counters, x.Var.Resource)
			}
		}
	}
	return unknown
}
