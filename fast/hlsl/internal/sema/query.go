package sema

import (
	"iter"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Definitions yields the functions with bodies that are neither methods nor
// templates, in order. If name is not zero, it yields only those so named.
func (u *Unit) Definitions(name pp.Symbol) iter.Seq[*Function] {
	return func(yield func(*Function) bool) {
		for _, f := range u.functions {
			if f.hasBody() && (name == 0 || f.name() == name) && !u.Halted() && !yield(u.typed(f)) {
				return
			}
		}
	}
}

// FullName gives a function's name with its namespaces.
func (u *Unit) FullName(fn *Function) string { return u.qualify(fn.decl.scope, fn.decl.name()) }

// Parameters yields the parameters of a function, without "this".
func (fn *Function) Parameters() iter.Seq[types.Field] {
	return func(yield func(types.Field) bool) {
		for _, param := range fn.explicit() {
			if !yield(param.Field) {
				return
			}
		}
	}
}

// Complete is like [Unit.Require] for the type of a parameter or result, which
// may be an instance of a template that nothing has looked into.
func (u *Unit) Complete(f types.Field) bool { return u.Require(u.sized(f.Type, f.Pos)) }

// declarationsOf yields a function and its prototypes.
func (u *Unit) declarationsOf(fn *Function) iter.Seq[*function] {
	return func(yield func(*function) bool) {
		if !yield(fn.decl) {
			return
		}
		for sym := u.own(fn.decl.scope, fn.decl.name()); sym != nil && u.spend(sym.at, 1); sym = sym.next {
			f := sym.function
			if f != nil && f != fn.decl && !f.hasBody() && f.template == nil && sameParameters(u.typed(f), fn) && !yield(f) {
				return
			}
		}
	}
}

// Modifiers gives the modifiers of a function and of its prototypes.
func (u *Unit) Modifiers(fn *Function) (mods types.Modifiers) {
	for f := range u.declarationsOf(fn) {
		mods |= f.decl.Type.Modifiers
	}
	return mods
}

// TypeNamed gives the type that text spells at the end of the unit, or nil if
// it spells none.
func (u *Unit) TypeNamed(text string) *types.Type {
	written := u.parser.TypeNamed(text)
	u.growNames()
	if written == nil {
		return nil
	}
	saved := u.visit(written.Start, u.global)
	defer func() { u.context = saved }()
	u.quiet = true
	t := u.typeOf(written).Type
	if t.Kind == types.KindUnknown {
		return nil
	}
	return u.sized(t, 0)
}

// TypeNames yields the full name of each struct, and of each alias of one.
func (u *Unit) TypeNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		offer := func(in *scope, sym *symbol) bool {
			for ; sym != nil; sym = sym.next {
				if sym.kind == typeSymbol && sym.Kind == types.KindStruct && !in.generic && in.kind != functionScope {
					return yield(u.qualify(in, sym.name))
				}
			}
			return true
		}
		for _, b := range u.names {
			if !offer(u.global, b.global) || !offer(u.scopes[b.memberScope], b.member) {
				return
			}
		}
		for key, sym := range u.members {
			if !offer(u.scopes[key.scope], sym) {
				return
			}
		}
	}
}
