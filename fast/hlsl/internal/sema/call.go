package sema

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (u *Unit) arguments(list []*syntax.Expr) []*Expr {
	args := u.exprLists.Make(len(list))
	for i, arg := range list {
		args[i] = u.expr(arg)
	}
	return args
}

// call checks a call of a function, a method, a type or an object.
func (u *Unit) call(e *syntax.Expr) *Expr {
	callee := e.X
	var object *Expr
	switch callee.Kind {
	case syntax.ExprType:
		return u.constructor(u.typeOf(callee.Type).Type, e)
	case syntax.ExprName:
		n := callee.Named()
		found := u.resolve(&n, anySymbol)
		switch {
		case found.Type != nil:
			return u.constructor(found.Type, e)
		case found.sym != nil && found.sym.kind <= fieldSymbol:
			object = u.valueOf(&found)
		case found.owner != nil && found.owner.kind == recordScope:
			return u.callFunction(&found, u.this(u.pos(callee.At)), u.arguments(e.Args))
		default:
			return u.callFunction(&found, nil, u.arguments(e.Args))
		}
	case syntax.ExprMember:
		return u.callMember(e)
	default:
		object = u.expr(callee)
	}
	return u.callObject(object, e)
}

// callObject applies operator().
func (u *Unit) callObject(object *Expr, e *syntax.Expr) *Expr {
	return u.callOperator(pp.LParen, e.At, u.prepend(object, u.arguments(e.Args)))
}

func (u *Unit) prepend(first *Expr, rest []*Expr) []*Expr {
	if first == nil {
		return rest
	}
	list := u.exprLists.Make(1 + len(rest))
	list[0] = first
	copy(list[1:], rest)
	return list
}

func (u *Unit) constructor(t *types.Type, e *syntax.Expr) *Expr {
	u.complete(t)
	args := u.arguments(e.Args)
	if len(args) == 1 {
		return u.cast(args[0], t, u.pos(e.At))
	}
	return u.construct(t, args, u.pos(e.At))
}

// callMember checks "x.name(...)".
func (u *Unit) callMember(e *syntax.Expr) *Expr {
	callee := e.X
	object := u.contents(u.expr(callee.X))
	if object.Type.Kind == types.KindStruct && object.Type.Record.Pointee != nil {
		return u.dereference(object, e)
	}
	if object.Type.Kind == types.KindStruct {
		found := u.memberOf(object.Type, callee)
		if found.sym != nil && found.sym.kind == fieldSymbol {
			return u.callObject(u.fieldOf(object, found.sym, u.pos(callee.At)), e)
		}
		return u.callFunction(&found, object, u.arguments(e.Args))
	}
	n := callee.Named()
	found := entity{name: n.Sym, at: n.At, qualifier: u.nowhere, args: u.argumentTypes(n.Args)}
	args := u.arguments(e.Args)
	if object.Type.Kind == types.KindObject {
		return u.builtinMethod(&found, object, args)
	}
	if isKnown(object.Type) {
		return u.unknownOf(types.Unknown, u.pos(n.At), u.prepend(object, args))
	}
	return u.callFunction(&found, object, args)
}

// callFunction resolves a call to what e names. object is nil unless that may be a method.
func (u *Unit) callFunction(e *entity, object *Expr, args []*Expr) *Expr {
	builtin := u.intrinsicFor(e)
	if builtin != nil && e.sym.kind == intrinsicSymbol && !u.names[e.name].isMember() {
		return u.intrinsic(builtin, e, args)
	}
	base, first := len(u.candidates), len(u.chosen)
	defer func() { u.candidates, u.chosen = u.candidates[:base], u.chosen[:first] }()
	u.gatherOverloads(e, args)
	u.choose(u.candidates[base:], e, args)
	chosen, pos := u.chosen[first:], u.pos(e.at)

	switch {
	case builtin != nil && (len(chosen) == 0 || u.surelyFits(builtin, args)): // DXC then looks no further
		return u.intrinsic(builtin, e, args)
	case len(u.candidates) == base && e.sym == nil && object == nil:
		u.missing(e, source.CodeUndeclared, undeclaredName)
	case len(u.candidates) == base && e.sym == nil:
		u.missing(e, source.CodeUndeclared, notAMember)
	case len(chosen) == 1 && e.qualifier != u.nowhere && !u.isVirtual(chosen[0]):
		return u.invoke(chosen[0], object, args, pos)
	}
	mark, t := u.exprLists.Mark(), commonResult(chosen)
	for _, arg := range u.prepend(object, args) {
		u.exprLists.Push(arg)
	}
	if len(chosen) == 0 || u.isVirtual(chosen[0]) {
		if len(chosen) > 0 {
			u.gatherMethods(e.name, e.at)
		}
		u.pushAnyOf(base, e.at)
	}
	for _, fn := range chosen {
		u.pushMayCall(fn, pos)
	}
	return u.unknownOf(t, pos, u.exprLists.Finish(mark))
}

// isVirtual reports whether fn is the method of an interface.
func (u *Unit) isVirtual(fn *Function) bool {
	record := fn.decl.scope.record
	return record != nil && record.Record.Interface && !fn.HasBody()
}

// commonResult gives the type that all of list return, or an unknown one.
func commonResult(list []*Function) *types.Type {
	if len(list) == 0 || slices.ContainsFunc(list, func(fn *Function) bool { return fn.Result.Type != list[0].Result.Type }) {
		return types.Unknown
	}
	return list[0].Result.Type
}

func (u *Unit) pushMayCall(fn *Function, pos pp.Pos) {
	if fn != nil && !u.isVirtual(fn) {
		x := u.unknown(types.Unknown, pos)
		x.Func = fn
		u.exprLists.Push(x)
	}
}

// pushAnyOf pushes a possible call of each candidate from base on, and drops them.
func (u *Unit) pushAnyOf(base int, at syntax.Index) {
	for i := base; i < len(u.candidates) && u.spend(at, visitSteps); i++ {
		f := u.candidates[i]
		fn := u.typed(f)
		if f.template != nil {
			args := u.typeLists.Make(len(f.template.params))
			for i := range args {
				args[i] = types.Unknown
			}
			fn = u.instantiate(f, args)
		}
		u.pushMayCall(u.definition(fn), u.pos(at))
	}
	u.candidates = u.candidates[:base]
}

// invoke gives the call of a function that fits args.
func (u *Unit) invoke(fn *Function, object *Expr, args []*Expr, pos pp.Pos) *Expr {
	u.complete(fn.Result.Type)
	params := fn.explicit()
	x := u.newExpr(OpCall, fn.Result.Type, pos)
	x.Func, x.Args = fn, u.exprLists.Make(len(fn.Params))
	passed := x.Args
	understood := !fn.broken && len(args) <= len(params) && isKnown(x.Type)
	if fn.HasThis && object != nil {
		passed[0], passed = u.toBase(object, fn.Params[0].Type), passed[1:]
	}
	for i := 0; i < len(params) && understood; i++ {
		switch param := params[i]; {
		case i >= len(args):
			passed[i] = u.defaultArgument(fn, i)
		case param.Has(types.Out) || param.Has(types.GroupShared):
			passed[i] = cmp.Or(u.toBase(args[i], param.Type), args[i])
		default:
			passed[i] = u.convert(args[i], param.Type)
		}
	}
	if !understood || slices.Contains(x.Args, nil) {
		x.Op, x.Args = OpUnknown, u.prepend(object, args)
		return x
	}
	if object != nil && !fn.HasThis && object.Op != OpUnknown {
		return u.after(object, x)
	}
	return x
}

// defaultArgument checks the default of a parameter, which may be on a prototype, or gives nil.
func (u *Unit) defaultArgument(fn *Function, i int) *Expr {
	owner := fn
	if fn.written[i].Declarators[0].Init == nil && fn.prototype != nil && !fn.prototype.broken {
		owner = fn.prototype
	}
	for sym := u.own(fn.decl.scope, fn.decl.name()); sym != nil && owner.written[i].Declarators[0].Init == nil && u.spend(sym.at, 1); sym = sym.next {
		if f := sym.function; f != nil && f.template == nil && sameParameters(u.typed(f), fn) {
			owner = f.typed
		}
	}
	in := owner.written[i].Declarators[0].Init
	if in == nil || !u.enter(in.Start) {
		return nil
	}
	defer u.text.Leave()
	saved := u.visit(in.Start, owner.scope)
	u.code = saved.code
	u.spend(in.Start, int(in.End-in.Start))
	x := u.initialValue(u.parser.Value(in), fn.explicit()[i].Type)
	u.context = saved
	return x
}
