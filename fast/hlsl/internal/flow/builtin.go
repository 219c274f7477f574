package flow

import (
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// intrinsic lowers a call of a built-in function. One that is not known to have no side
// effects stays. That includes the wave operations, which DXC keeps even if their
// results are not used.
func (a *Analyzer) intrinsic(e *sema.Expr) {
	m, isPure := mathFunctions[e.Name()]
	switch {
	case isPure && e.Written == 0 && m.lower != nil:
		m.lower(a, e, m.function)
	case isPure:
		a.builtin(e, false)
	default:
		a.builtin(e, true)
	}
}

func (a *Analyzer) method(e *sema.Expr) {
	name := e.Name()
	switch object := e.Args[0].Type; {
	case name == "Get":
		var p place
		a.element(&p, e)
		a.load(&p)
	case name == "Append" && object.Role() == types.RoleStream && len(e.Args) == 2:
		a.emit(e)
	default:
		a.builtin(e, !onlyReads(name))
	}
}

// onlyReads reports whether a method of a built-in object has no side effects.
func onlyReads(name string) bool {
	for _, prefix := range [...]string{"Sample", "Load", "Gather", "Calculate", "Candidate", "Committed", "Is", "World", "Ray", "Count"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return strings.HasPrefix(name, "Get") && !strings.HasSuffix(name, "OutputRecords") && name != "GetAttributes"
}

func usesCounter(e *sema.Expr) bool {
	switch e.Name() {
	case "IncrementCounter", "DecrementCounter", "Append", "Consume":
		return e.Args[0].Type.Role() != types.RoleStream
	}
	return false
}

// emit lowers a geometry shader's Append.
func (a *Analyzer) emit(e *sema.Expr) {
	stream, base, t := a.scalar(e.Args[0]), len(a.stack), e.Args[0].Type.Elem
	if t == nil {
		t = e.Args[1].Type
	}
	a.evalAs(e.Args[1], t)
	out := place{typ: t, space: inDevice}
	if l, ok := a.graph.LeafOf(stream); ok && l.Kind == leafParameter {
		out.space, out.root = inOutputs, l.X
	} else {
		a.approximate, a.anyComponent = true, true
	}
	a.store(&out, base)
	a.stack = a.stack[:base]
}

// builtin lowers a call whose result and out arguments depend on all that goes in.
func (a *Analyzer) builtin(e *sema.Expr, hasEffects bool) {
	base, targets := len(a.stack), len(a.locals)
	for i, arg := range e.Args {
		if !mayWrite(e, i) {
			a.argument(e, i)
			continue
		}
		var p place
		a.target(&p, arg)
		a.locals = append(a.locals, p)
		if hasEffects && (i < len(e.Args)-1 || !strings.HasPrefix(e.Name(), "Interlocked")) && e.Name() != "GetAttributes" {
			a.load(&p) // it is inout
		}
	}
	a.graph.Cost += len(a.stack) - base + 2
	if e.Op == sema.OpMethod {
		a.graph.Cost += resourceCost - 4 // some of its operands are counted
		if usesCounter(e) && len(a.stack) > base {
			a.push(a.leaf(leafCounter, int32(a.stack[base]), 0, 0))
		}
	}
	if hasEffects {
		a.push(a.noteData(e))
	}
	all := a.gather(base)
	if hasEffects {
		a.keep(all)
	}
	for i := targets; i < len(a.locals); i++ {
		p := a.locals[i]
		a.clobber(&p, all)
	}
	a.locals = a.locals[:targets]
	a.pushOpaque(a.width(e.Type), all)
}

// argument pushes what a built-in function or method takes of an argument.
func (a *Analyzer) argument(e *sema.Expr, i int) {
	base, arg := len(a.stack), e.Args[i]
	a.eval(arg)
	if n := coordinates(e, i); n > 0 && arg.Type.Kind == types.KindVector {
		a.stack = a.stack[:min(len(a.stack), base+n)]
	}
}

// coordinates gives how many components a texture's method reads of an argument, if that is its location.
func coordinates(e *sema.Expr, argument int) int {
	if e.Op != sema.OpMethod || argument != 2 || e.Args[1].Type.Kind != types.KindObject || strings.HasPrefix(e.Name(), "Write") {
		return 0
	}
	switch e.Args[0].Type.Object.Traits().Kind {
	case abi.KindTexture1D:
		return 1
	case abi.KindTexture2D, abi.KindTexture1DArray:
		return 2
	case abi.KindTexture3D, abi.KindTextureCube, abi.KindTexture2DArray:
		return 3
	}
	return 0
}

// noteData gives a leaf for the struct that a call passes to other shaders or takes
// from them, which is its last argument. It is None for other calls.
func (a *Analyzer) noteData(e *sema.Expr) ssa.Value {
	n := note{}
	switch name := strings.TrimPrefix(e.Name(), "dx::HitObject::"); {
	case name == "TraceRay" && name == e.Name():
		n.call.Kind = abi.CallTraceRay
	case name == "TraceRay":
		n.call.Kind = abi.CallHitObjectTraceRay
	case name == "ReportHit":
		n.call.Kind = abi.CallReportHit
	case name == "CallShader":
		n.call.Kind = abi.CallShader
	case name == "Invoke":
		n.call.Kind = abi.CallHitObjectInvoke
	case name == "FromRayQuery" && len(e.Args) >= 3:
		n.call.Kind = abi.CallHitObjectFromRayQuery
	case name == "GetAttributes":
		n.call.Kind = abi.CallHitObjectGetAttributes
	case name != "DispatchMesh":
		return ssa.None
	}
	if len(e.Args) == 0 {
		return ssa.None
	}
	n.call.Type, n.call.Pos = e.Args[len(e.Args)-1].Type, e.Pos
	if n.call.Type.IsBufferView() {
		n.call.Type = n.call.Type.Elem
	}
	if n.call.Type.Kind == types.KindUnknown {
		a.approximate = true
		return ssa.None
	}
	return a.note(n)
}
