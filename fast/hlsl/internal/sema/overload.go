package sema

import (
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// gatherOverloads pushes the functions that a call may mean.
func (u *Unit) gatherOverloads(e *entity, args []*Expr) {
	if e.qualifier == u.nowhere { // a method of a type that is not known
		u.gatherMethods(e.name, e.at)
		return
	}
	u.secondPhase = u.scope.generic && (e.sym != nil && !u.visible(e.sym, e.owner) || slices.ContainsFunc(args, isUntyped))
	defer func() { u.secondPhase = false }()
	if e.sym != nil && e.sym.kind == functionSymbol {
		u.gatherFrom(e.owner, e.name, e.at)
	}
	if e.owner != nil && e.owner.kind == recordScope {
		return
	}
	u.numSearches++
	switch {
	case e.qualifier != nil:
		u.gatherUsed(e.qualifier, e)
	case u.names[e.name].isMember(), u.scope.generic:
		u.gatherUnqualified(e, args)
	}
}

// gatherUnqualified pushes the functions that using directives and the arguments' namespaces add.
func (u *Unit) gatherUnqualified(e *entity, args []*Expr) {
	if !u.enclosedBy(e.owner) || e.owner == u.global {
		if e.owner != u.global {
			u.gatherFrom(u.global, e.name, e.at)
		}
		for in := u.scope; in != nil; in = in.parent {
			u.gatherUsed(in, e)
		}
	}
	u.secondPhase = u.scope.generic
	u.numSearches++
	for _, arg := range args {
		u.gatherAssociated(arg.Type, e)
	}
}

func isUntyped(x *Expr) bool { return !isKnown(x.Type) }

// gatherAssociated pushes the functions of the namespaces of a type, its bases and its
// template arguments. Vectors, matrices and objects are templates of the global one.
func (u *Unit) gatherAssociated(t *types.Type, e *entity) {
	if t == nil || !u.spend(e.at, 1) || !u.enter(e.at) {
		return
	}
	defer u.text.Leave()
	in := u.global
	switch t = t.Innermost(); t.Kind {
	case types.KindVector, types.KindMatrix:
	case types.KindObject:
		u.gatherAssociated(t.Elem, e)
	case types.KindStruct, types.KindEnum:
		own := u.scopes[t.Record.Scope]
		if own.visited == u.numSearches {
			return
		}
		own.visited, in = u.numSearches, own.namespace()
		for _, base := range own.also {
			u.gatherAssociated(base.record, e)
		}
		for _, arg := range t.Record.Args {
			u.gatherAssociated(arg, e)
		}
	default:
		return
	}
	if in.visited != u.numSearches && (in != e.owner || u.secondPhase) {
		in.visited = u.numSearches
		u.gatherFrom(in, e.name, e.at)
	}
}

func (u *Unit) enclosedBy(outer *scope) bool {
	in := u.scope
	for in != nil && in != outer {
		in = in.parent
	}
	return in != nil
}

func (u *Unit) gatherFrom(in *scope, name pp.Symbol, at syntax.Index) {
	for sym := u.own(in, name); sym != nil && u.spend(at, 1); sym = sym.next {
		if f := sym.function; f != nil && !f.special && !f.outside && u.visible(sym, in) {
			u.candidates = append(u.candidates, f)
		}
	}
}

// gatherUsed pushes the functions of the namespaces that a scope uses.
func (u *Unit) gatherUsed(in *scope, e *entity) {
	for _, other := range in.also {
		if u.spend(e.at, 1) && other.visited != u.numSearches && other.kind == namespaceScope && u.enter(e.at) {
			other.visited = u.numSearches
			u.gatherFrom(other, e.name, e.at)
			u.gatherUsed(other, e)
			u.text.Leave()
		}
	}
}

func (u *Unit) gatherMethods(name pp.Symbol, at syntax.Index) {
	for f := u.names[name].methods; f != nil && u.spend(at, 1); f = f.sameName {
		if !f.outside {
			u.candidates = append(u.candidates, f)
		}
	}
}

// choose pushes the definitions of the overloads that fit best, or of all that fit
// if an argument's type is not known.
func (u *Unit) choose(candidates []*function, e *entity, args []*Expr) {
	unsure := e.qualifier == u.nowhere || slices.ContainsFunc(args, isUntyped)
	first, lowest := len(u.chosen), ^types.Cost(0)
	var best *function
	for _, f := range candidates {
		fn, cost := u.fit(f, e, args)
		if fn == nil {
			continue
		}
		cost <<= 1
		if f.template != nil { // loses a tie
			cost++
		}
		unsure = unsure || fn.broken
		switch {
		case unsure:
		case cost < lowest, cost == lowest && u.isMoreSpecialized(f, best):
			u.chosen, lowest, best = u.chosen[:first], cost, f
		case cost > lowest, u.isMoreSpecialized(best, f):
			continue
		}
		fn = u.definition(fn)
		if u.spend(e.at, len(u.chosen)-first) && !slices.Contains(u.chosen[first:], fn) {
			u.chosen = append(u.chosen, fn)
		}
	}
}

// fit gives the function, or the instance of it, that takes args, and at what cost.
func (u *Unit) fit(f *function, e *entity, args []*Expr) (*Function, types.Cost) {
	fn := u.typed(f)
	if !u.spend(e.at, len(args)) || f.template == nil && len(e.args) > 0 {
		return nil, 0
	}
	if !fn.broken && (len(args) < fn.required || len(args) > len(fn.written)) {
		return nil, 0
	}
	if f.template != nil {
		fn = u.deduceCall(fn, e.args, args)
		if fn == nil {
			return nil, 0
		}
	}
	var total types.Cost
	params := fn.explicit()
	for i, arg := range args[:min(len(args), len(params))] {
		cost, ok := u.passingCost(arg, params[i])
		if !ok {
			return nil, 0
		}
		total += cost
	}
	return fn, total
}

// userCost outweighs every built-in conversion.
const userCost types.Cost = 1 << 56

// passingCost prices an argument. That of an out parameter is converted the other way.
func (u *Unit) passingCost(arg *Expr, param *Variable) (types.Cost, bool) {
	if arg.Type == param.Type {
		return 0, true
	}
	u.complete(arg.Type)
	u.complete(param.Type)
	in, fitsIn := types.ConversionCost(arg.Type, param.Type)
	if param.Has(types.Out) && arg.Type.IsNumeric() && param.IsNumeric() {
		out, fitsOut := types.ConversionCost(param.Type, arg.Type)
		if param.Has(types.In) {
			return in + out, fitsIn && fitsOut
		}
		return out, fitsOut
	}
	if fitsIn {
		return in, true
	}
	if u.sameLayout(arg.Type, param.Type) {
		return userCost, true
	}
	base := len(u.candidates)
	converts := u.conversions(arg.Type)
	u.candidates = u.candidates[:base]
	return userCost, converts
}

// sameLayout reports whether two structs have the same scalars in the same order, so that DXC passes one for the other.
func (u *Unit) sameLayout(a, b *types.Type) bool {
	n := a.Components()
	if a.Kind != types.KindStruct || b.Kind != types.KindStruct || n != b.Components() || n > maxConstant || !u.text.Spend(a.Record.Pos, int(n)) {
		return false
	}
	u.scalars = b.AppendScalars(a.AppendScalars(u.scalars[:0]))
	return slices.Equal(u.scalars[:len(u.scalars)/2], u.scalars[len(u.scalars)/2:])
}
