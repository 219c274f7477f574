package flow

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A frame is one inlined copy of a function.
type frame struct {
	survey *survey
	locals int // where its places start among those of all frames
	result place

	returns, breaks, continues *join
}

// Result stands for an entry point's result where a parameter's index is asked for.
const Result = -1

// reserve makes room for n places, and gives where they start.
func (a *Analyzer) reserve(n int) int {
	first := len(a.locals)
	a.locals = append(a.locals, make([]place, n)...)
	a.steps += n
	return first
}

// enter lowers an entry point or an export.
func (a *Analyzer) enter(fn *sema.Function) {
	s := a.survey(fn)
	if s.body == nil {
		return
	}
	for _, plane := range a.unit.Attribute(fn, "clipplanes").Args {
		if plane.Expr != nil {
			a.keep(a.scalar(plane.Expr))
		}
	}
	first := a.reserve(len(s.body.Locals))
	for i, param := range fn.Params {
		a.locals[first+i] = a.receive(param, int32(i), s.written[i])
	}
	result := a.slots(fn.Result.Type)
	result.precise = a.isPrecise(&fn.Result)
	a.inline(s, first, result)

	a.path = ssa.True
	a.send(&result, Result)
	for i, param := range fn.Params {
		if p := a.locals[first+i]; param.Has(types.Out) && p.space == inSlots && param.Kind != types.KindObject {
			a.send(&p, int32(i))
		}
	}
}

// receive gives the place of an entry point's parameter.
func (a *Analyzer) receive(param *sema.Variable, index int32, isWritten bool) place {
	base, input := len(a.stack), place{typ: param.Type, space: inInputs, root: index}
	switch {
	case param.Has(types.GroupShared):
		return place{typ: param.Type, space: inDevice}
	case param.Has(types.Vertices | types.Primitives | types.Indices):
		return place{typ: param.Type, space: inOutputs, root: index}
	case param.Kind == types.KindObject:
		a.push(a.leaf(leafParameter, index, 0, 0))
	case param.Has(types.Out) && !param.Has(types.In):
	case !param.Has(types.Out) && !isWritten:
		return input
	default:
		a.load(&input)
	}
	p := a.spill(param.Type, base)
	p.precise, p.pinned = a.isPrecise(&param.Field), param.Has(types.Out)
	return p
}

// send makes the value of an entry point's result or out parameter leave the shader.
func (a *Analyzer) send(p *place, index int32) {
	base := len(a.stack)
	a.load(p)
	a.store(&place{typ: p.typ, space: inOutputs, root: index}, base)
	a.stack = a.stack[:base]
}

// inline lowers a function's body. Its parameters have their places, from first on.
func (a *Analyzer) inline(s *survey, first int, result place) {
	caller, context, path := a.frame, a.context, a.path
	a.context, a.path = a.graph.And(context, path), ssa.True
	end := a.open()
	a.frame = frame{survey: s, locals: first, result: result, returns: end}
	if s.returnsAtEnd {
		a.frame.returns = nil
	}
	s.active = true
	a.statement(s.body.Code)
	s.active = false
	a.close(end)
	if a.path == ssa.False && !a.exhausted() { // it loops for ever
		path = ssa.False
	}
	a.frame, a.context, a.path = caller, context, path
}

// call lowers a call, and sets result to a place that holds what it gives.
func (a *Analyzer) call(result *place, e *sema.Expr) {
	fn := e.Func
	s := a.survey(fn)
	if s.body == nil || s.active || a.thrifty() || len(e.Args) != len(fn.Params) {
		a.callUnseen(result, e, s)
		return
	}
	if a.path == ssa.False {
		*result = a.slots(e.Type)
		return
	}
	// The places of out arguments follow those of the callee's variables.
	first := a.reserve(len(s.body.Locals) + len(e.Args))
	targets := first + len(s.body.Locals)
	if s.getter == nil {
		*result = a.slots(fn.Result.Type)
		result.precise = a.isPrecise(&fn.Result)
	}
	top := a.top
	var p, target place // declared inside a loop, they would go to the heap
	for i := range e.Args {
		p, target = place{}, place{}
		a.pass(&p, &target, e, i, s)
		a.locals[first+i], a.locals[targets+i] = p, target
	}
	switch {
	case s.getter != nil:
		a.callGetter(result, s, first)
		top = a.top // the result may be in a temporary
	case s.outOfLine:
		a.callOutOfLine(result, fn, first)
	default:
		a.inline(s, first, *result)
	}
	for i := range e.Args {
		if a.locals[targets+i].typ != nil {
			base := len(a.stack)
			p, target = a.locals[first+i], a.locals[targets+i]
			a.load(&p)
			a.convert(base, p.typ, target.typ)
			a.store(&target, base)
			a.stack = a.stack[:base]
		}
	}
	result.precise = false
	a.locals, a.top = a.locals[:first], top
}

// pass sets p to the place of a parameter. If that is to be copied back, it sets target to where.
func (a *Analyzer) pass(p, target *place, call *sema.Expr, index int, callee *survey) {
	base, arg, param := len(a.stack), call.Args[index], call.Func.Params[index]
	isThis := param.Index == 0 && callee.function.HasThis
	switch {
	case isThis || param.Has(types.GroupShared), param.Has(types.Vertices | types.Primitives | types.Indices):
		a.target(p, arg)
		if p.typ != param.Type {
			a.retype(p, param.Type)
		}
		return
	case param.Has(types.Out):
		a.target(target, arg)
		if target.space == inSlots && target.at.slot >= 0 && target.typ == param.Type && !target.lumped && isPassedOnce(call, index) {
			*p, *target = *target, place{} // like DXC, pass the local itself
			p.precise = p.precise || a.isPrecise(&param.Field)
			return
		}
		if param.Has(types.In) || target.space == inSlots && target.typ == param.Type {
			a.load(target)
			a.convert(base, target.typ, param.Type)
		}
	case isAggregate(param.Type) && arg.Type == param.Type && !callee.written[param.Index]:
		a.placeOf(p, arg)
		if p.space.isReadOnly() {
			return
		}
		a.load(p)
	default:
		a.evalAs(arg, param.Type)
	}
	if a.isPrecise(&param.Field) {
		a.precise = append(a.precise, a.stack[base:]...)
	}
	*p = a.spill(param.Type, base)
	p.precise = a.isPrecise(&param.Field)
	p.isPlainConstant = a.opts.Unoptimized && !callee.written[param.Index] && a.isPlainConstant(arg)
}

// isPassedOnce reports whether no other out argument of a call is part of the same variable as one is.
func isPassedOnce(call *sema.Expr, index int) bool {
	const mostCompared = 64
	if len(call.Args) > mostCompared {
		return false
	}
	v := rootOf(call.Args[index])
	for i, arg := range call.Args {
		if i != index && mayWrite(call, i) && rootOf(arg) == v {
			return false
		}
	}
	return true
}

// callGetter lowers a function that only returns a struct, without copying one that is
// read-only. Engines reach their largest constant buffers so.
func (a *Analyzer) callGetter(result *place, s *survey, first int) {
	caller := a.frame
	a.frame = frame{survey: s, locals: first}
	a.noteUses(s.body.Code)
	a.noteUses(s.getter)
	s.active = true
	a.depth++
	a.placeOf(result, s.getter.X)
	a.depth--
	s.active, a.frame = false, caller
	if !result.space.isReadOnly() {
		base := len(a.stack)
		a.load(result)
		*result = a.spill(result.typ, base)
	}
}

// callOutOfLine lowers a call that DXC leaves as one. All that goes in or comes out is
// computed, and nothing is known of it on the other side.
func (a *Analyzer) callOutOfLine(result *place, fn *sema.Function, first int) {
	cross := func(p place) {
		base := len(a.stack)
		a.load(&p)
		a.keep(a.stack[base:]...)
		for i := base; i < len(a.stack); i++ {
			a.stack[i] = a.graph.Either(a.stack[i], ssa.None)
		}
		if p.space == inSlots {
			a.store(&p, base)
		}
		a.stack = a.stack[:base]
	}
	for i := range fn.Params {
		cross(a.locals[first+i])
	}
	a.outOfLine++
	a.inline(a.survey(fn), first, *result)
	a.outOfLine--
	cross(*result)
	for i, param := range fn.Params {
		if param.Has(types.Out) {
			cross(a.locals[first+i])
		}
	}
}

// callUnseen lowers a call of a function that has no body, or whose body is not to be lowered.
func (a *Analyzer) callUnseen(result *place, e *sema.Expr, callee *survey) {
	if callee.body == nil {
		a.keep(a.note(note{external: e.Func}))
	} else {
		a.assumeFunction(e.Func)
	}
	a.handOver(e.Args, func(i int) bool { return i >= len(e.Func.Params) || e.Func.Params[i].Has(types.Out) })
	*result = a.slots(e.Type)
	a.clobber(result, ssa.None)
}
