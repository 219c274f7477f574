package sema

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

type scopeKind uint8

const (
	namespaceScope scopeKind = iota
	recordScope              // of a struct or enum
	argumentScope            // binds a template's parameters
	functionScope            // what a body declares, for the methods of its local structs
)

// A scope holds names. They are kept in [Unit.names] and [Unit.members].
type scope struct {
	parent        *scope
	name          string      // qualified; empty for the global scope
	record        *types.Type // the struct or enum
	also          []*scope    // bases, or namespaces named by using directives
	dependentBase *scope      // the base that depends on a template's arguments, or nil
	pending       *template   // the struct is an instance of this, and has no members yet
	visited       int         // the last search that came here
	id            int32
	kind          scopeKind
	generic       bool // is or is within an argumentScope
	builtin       bool // the language declares names in it
	hasBuffer     bool // a namespace whose buffers' members, though global, can be qualified with it
	defining      bool // the members of its struct are being checked, or have been
}

type symbolKind uint8

// The kinds of symbol. Those from typeSymbol on can start a type's name.
const (
	variableSymbol symbolKind = iota
	constantSymbol            // an enumerator or a template's argument
	heapSymbol
	fieldSymbol    // of a struct
	functionSymbol // one overload
	intrinsicSymbol
	typeSymbol
	namespaceSymbol
	templateSymbol // of a struct or alias
)

// A symbol is what a name stands for.
type symbol struct {
	types.Declared
	next     *symbol // the earlier symbol of this name in this scope, or the local that it hides
	scope    *scope  // of a namespace; the struct's, of a field
	variable *Variable
	function *function
	builtin  *Builtin
	value    types.Constant // of a constant; zero if its type says why that is not known
	name     pp.Symbol
	at       syntax.Index // the token that declares it
	index    int32        // of a field or heap, or a template's handle
	frame    int32        // of a local
	kind     symbolKind
	isAlias  bool // of a type: it is declared by typedef or using
	ended    bool // of a function: the block whose using declaration named it is over
}

// A binding is all that is known of one name. Finding it takes no hashing, which
// is what most look-ups come to (BenchmarkSource).
type binding struct {
	local, global, builtin *symbol
	methods                *function // of any struct, linked by sameName
	member                 *symbol   // the latest in the first scope, other than the global one, to declare it
	memberScope            int32     // the id of that scope; any other's are in [Unit.members]
	classified             bool      // builtin has been worked out
}

// isMember reports whether some scope other than the global one declares the name.
func (b *binding) isMember() bool { return b.member != nil }

type memberKey struct {
	scope int32
	name  pp.Symbol
}

// A filter says which symbols a look-up sees.
type filter symbolKind

const (
	anySymbol = filter(variableSymbol)
	typesOnly = filter(typeSymbol)
)

func (f filter) passes(sym *symbol) bool { return sym.kind >= symbolKind(f) }

func (u *Unit) newScope(kind scopeKind, parent *scope, name string) *scope {
	s := u.scopeArena.New(scope{kind: kind, parent: parent, name: name, id: int32(len(u.scopes))})
	s.generic = kind == argumentScope || parent != nil && parent.generic
	u.scopes = append(u.scopes, s)
	return s
}

// scopeOf gives the scope of a struct or enum, having completed it if it is an instance.
func (u *Unit) scopeOf(t *types.Type) *scope {
	if t.Object == types.HitObject {
		return u.hitObjectScope()
	}
	if t.Kind != types.KindStruct && t.Kind != types.KindEnum {
		return u.nowhere
	}
	u.complete(t)
	return u.scopes[t.Record.Scope]
}

// namespace gives the innermost namespace that is or holds s.
func (s *scope) namespace() *scope {
	for s.kind != namespaceScope {
		s = s.parent
	}
	return s
}

// isShared reports whether what s declares can be named from anywhere, once and for all.
func (s *scope) isShared() bool {
	for s.kind == recordScope {
		s = s.parent
	}
	return s.kind == namespaceScope
}

// qualify gives the full name of something declared in a scope.
func (u *Unit) qualify(in *scope, name pp.Symbol) string {
	return u.text.Strings.String(u.spell(in, name))
}

// maxNameLength cuts the names of types, which can double with each template.
const maxNameLength = 1024

func (u *Unit) spell(in *scope, name pp.Symbol) []byte {
	u.spelling = append(u.spelling[:0], in.name[:min(len(in.name), maxNameLength)]...)
	if in.name != "" {
		u.spelling = append(u.spelling, "::"...)
	}
	u.spelling = append(u.spelling, u.text.Bytes(name)...)
	return u.spelling
}

// own gives the latest symbol that a scope itself declares by a name.
func (u *Unit) own(in *scope, name pp.Symbol) *symbol {
	switch b := &u.names[name]; {
	case in == u.global:
		return b.global
	case !b.isMember() || b.memberScope == in.id:
		return b.member
	}
	return u.members[memberKey{in.id, name}]
}

func (u *Unit) newSymbol(sym symbol) *symbol {
	u.numSymbols++
	if u.numSymbols > abi.MaxSourceNames {
		u.text.TooManyNames(u.pos(sym.at))
	}
	return u.symbols.New(sym)
}

// add puts a symbol in a scope.
func (u *Unit) add(in *scope, sym symbol) *symbol {
	sym.next = u.own(in, sym.name)
	s, b := u.newSymbol(sym), &u.names[sym.name]
	switch {
	case sym.name == 0 || in == u.nowhere:
	case in == u.global:
		b.global = s
	case !b.isMember() || b.memberScope == in.id:
		b.member, b.memberScope = s, in.id
	default:
		u.members[memberKey{in.id, sym.name}] = s
	}
	return s
}

// declare puts a symbol in the current scope or block.
func (u *Unit) declare(sym symbol) {
	if u.scope.kind == functionScope {
		if sym.kind != variableSymbol || sym.Has(types.Static) || sym.Has(types.Const) && sym.Kind == types.KindScalar && !sym.Scalar.IsFloat() {
			u.add(u.scope, sym)
		}
		u.addLocal(sym)
		return
	}
	kept := u.add(u.scope, sym)
	if old := kept.next; old != nil && clash(old, kept) {
		u.redefined(sym.name, u.pos(sym.at), u.pos(old.at))
	}
}

// clash reports whether one scope cannot declare both. A struct's name, unlike a
// typedef's, may also be a variable's, and a typedef may be repeated.
func clash(old, sym *symbol) bool {
	if old.kind == typeSymbol && sym.kind == typeSymbol {
		known := old.Fault() == 0 && sym.Fault() == 0 && old.Kind != types.KindUnknown && sym.Kind != types.KindUnknown
		return known && old.Type != sym.Type && (old.isAlias || sym.isAlias)
	}
	exclusive := func(s *symbol) bool { return s.kind != typeSymbol || s.isAlias }
	return exclusive(old) && exclusive(sym)
}

func (u *Unit) redefined(name pp.Symbol, pos, earlier pp.Pos) {
	d := u.text.Error(pos, source.CodeRedefinition, "redefinition of %q", u.text.Bytes(name))
	u.text.Also(d, earlier, "the previous definition is here")
}

func (u *Unit) addLocal(sym symbol) {
	b := &u.names[sym.name]
	sym.next, sym.frame = b.local, u.frame
	b.local = u.newSymbol(sym)
	u.locals = append(u.locals, b.local)
}

// dropLocals ends a block that began with n locals.
func (u *Unit) dropLocals(n int) {
	for _, sym := range slices.Backward(u.locals[n:]) {
		u.names[sym.name].local = sym.next
	}
	u.locals = u.locals[:n]
}

// lookup finds what an unqualified name means at a token, and the scope that declares it.
func (u *Unit) lookup(name pp.Symbol, at syntax.Index, want filter) (*symbol, *scope) {
	b := &u.names[name]
	for sym := b.local; sym != nil && sym.frame == u.frame; sym = sym.next {
		if want.passes(sym) {
			return sym, u.scope
		}
		u.spend(at, 1)
	}
	in := u.scope
	if !b.isMember() && !u.usesBuiltin {
		in = u.global
		if b.global == nil { // as for most, which are the language's own
			return u.builtinFor(name, want)
		}
	}
	sym, owner := u.outward(in, name, at, want)
	if sym != nil {
		return sym, owner
	}
	if u.scope.generic { // a call may find it by its arguments
		u.secondPhase = true
		sym, owner = u.outward(in, name, at, want)
		u.secondPhase = false
	}
	if sym != nil && (u.builtin(name) == nil || sym.kind == functionSymbol && owner.kind == namespaceScope) {
		return sym, owner
	}
	return u.builtinFor(name, want)
}

// outward finds a name in a scope or in those around it.
func (u *Unit) outward(in *scope, name pp.Symbol, at syntax.Index, want filter) (*symbol, *scope) {
	for _, from := range [...]*scope{in, u.aroundBuffer} { // inside a buffer, the global scope comes first
		for in := from; in != nil; in = in.parent {
			sym, owner := u.member(in, name, at, want)
			if sym != nil && in.dependentBase != nil && !u.secondPhase {
				if inherited, _ := u.member(in.dependentBase, name, at, want); inherited == sym {
					continue
				}
			}
			// The function's own names were among the locals, while their blocks lasted.
			if sym != nil && (u.code == nil || owner != u.code.scope || sym.kind == functionSymbol) {
				return sym, owner
			}
		}
	}
	return nil, nil
}

func (u *Unit) builtinFor(name pp.Symbol, want filter) (*symbol, *scope) {
	if sym := u.builtin(name); sym != nil && want.passes(sym) {
		return sym, u.global
	}
	return nil, nil
}

// member finds a name in a scope, in its bases, or in the namespaces that it uses.
func (u *Unit) member(in *scope, name pp.Symbol, at syntax.Index, want filter) (*symbol, *scope) {
	u.numSearches++
	return u.search(in, name, at, want)
}

func (u *Unit) search(in *scope, name pp.Symbol, at syntax.Index, want filter) (*symbol, *scope) {
	var found *symbol
	steps := 1
	for sym := u.own(in, name); sym != nil; sym = sym.next {
		steps++
		if want.passes(sym) && u.visible(sym, in) {
			found = sym
			if sym.kind < typeSymbol { // a variable hides a struct, whichever came first
				break
			}
		}
	}
	if found == nil && in.builtin {
		found = u.builtinMember(in, name, want)
	}
	if !u.spend(at, steps) || found != nil || len(in.also) == 0 || !u.enter(at) {
		return found, in
	}
	defer u.text.Leave()
	in.visited = u.numSearches
	for _, other := range in.also {
		if !u.spend(at, 1) || other.visited == u.numSearches {
			continue
		}
		if sym, owner := u.search(other, name, at, want); sym != nil {
			return sym, owner
		}
	}
	return nil, nil
}

func (u *Unit) visible(sym *symbol, in *scope) bool {
	return !sym.ended && (sym.at <= u.lookupLimit || in.kind != namespaceScope || u.secondPhase)
}
