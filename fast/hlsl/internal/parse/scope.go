package parse

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

type scopeKind uint8

const (
	namespaceScope scopeKind = iota
	recordScope              // of a struct or enum
	argumentScope            // binds a template's parameters
	functionScope            // the types that a body declares, for the methods of those types
)

// A scope holds names. They are kept in [Parser.members], or for the global
// scope in [Parser.names].
type scope struct {
	parent     *scope
	name       string      // qualified; empty for the global scope
	record     *types.Type // the struct or enum
	also       []*scope    // bases, or namespaces named by using directives
	pending    *template   // the struct is an instance of this, and has not been read yet
	id         int32
	visited    int       // the last search that came here, as a count of steps
	keys       flow.Node // of a struct: see [Parser.keysOf]
	nestedKeys bool      // keys takes in those of the structs inside it
	kind       scopeKind
	generic    bool // is or is within an argumentScope
}

type symbolKind uint8

// The kinds of symbol. Those from typeSymbol on can start a type's name.
const (
	localSymbol     symbolKind = iota // also a parameter
	staticSymbol                      // also groupshared
	uniformSymbol                     // a resource, or a member of a buffer
	constantSymbol                    // an enumerator or a template's argument
	fieldSymbol                       // of a struct
	functionSymbol                    // one overload
	intrinsicSymbol                   // a built-in function
	typeSymbol
	namespaceSymbol
	templateSymbol // of a struct or alias
)

// A symbol is what a name stands for.
type symbol struct {
	types.Declared
	next *symbol // the earlier symbol of this name in this scope, or the local that it hides
	name pp.Symbol
	at   int // the token that declares it
	kind symbolKind

	isAlias bool // of a type: it is declared by typedef or using

	scope    *scope       // of a namespace; the struct's, of a field
	function *function    // of a function
	origin   *symbol      // what a using declaration names
	initial  *initializer // of a static
	index    int32        // of a field, or a template's handle

	// Of variables.
	known    operand   // its value, while that is a constant or an aggregate
	settled  int32     // see [operand]
	frame    *frame    // the function that a local belongs to
	node     flow.Node // all that it may hold; a field's key
	region   region    // where it was declared
	loops    int32     // how many loops it was declared in
	fixed    bool      // it is never written
	written  bool
	presumed bool // see [Parser.presume]
	escapes  bool // the caller sees what is written to it
	shared   bool // other functions or threads see what is written to it

	intrinsic intrinsic
}

// A binding is all that is known of one name. Finding it takes no hashing, which
// is what most look-ups come to (BenchmarkSource).
type binding struct {
	local, global, builtin *symbol
	methods                *function // of any struct, linked by sameName
	isMember               bool      // of some scope other than the global one
	isTemplate             bool      // in some scope
	writes                 uint8     // see [Parser.mayBeWritten]
	classified             bool      // builtin has been worked out
}

type memberKey struct {
	scope int32
	name  pp.Symbol
}

// A filter says which symbols a look-up sees.
type filter symbolKind

const (
	anySymbol = filter(localSymbol)
	typesOnly = filter(typeSymbol)
)

func (p *Parser) newScope(kind scopeKind, parent *scope, name string) *scope {
	s := p.scopeArena.New(scope{kind: kind, parent: parent, name: name, id: int32(len(p.scopes))})
	s.generic = kind == argumentScope || parent != nil && parent.generic
	p.scopes = append(p.scopes, s)
	return s
}

// scopeOf gives the scope of a struct or enum, having read it if it is an instance.
func (p *Parser) scopeOf(t *types.Type) *scope {
	if t.Kind != types.KindStruct && t.Kind != types.KindEnum {
		return p.nowhere
	}
	p.complete(t)
	return p.scopes[t.Record.Scope]
}

// qualify gives the full name of something declared in a scope.
func (p *Parser) qualify(in *scope, name pp.Symbol) string {
	return p.text.Strings.String(p.spell(in, name))
}

// maxNameLength cuts the names of types, which can double with each template.
const maxNameLength = 1024

func (p *Parser) spell(in *scope, name pp.Symbol) []byte {
	p.spelling = append(p.spelling[:0], in.name[:min(len(in.name), maxNameLength)]...)
	if in.name != "" {
		p.spelling = append(p.spelling, "::"...)
	}
	p.spelling = append(p.spelling, p.text.Bytes(name)...)
	return p.spelling
}

// own gives the latest symbol that a scope itself declares by a name.
func (p *Parser) own(in *scope, name pp.Symbol) *symbol {
	switch b := &p.names[name]; {
	case in == p.global:
		return b.global
	case b.isMember:
		return p.members[memberKey{in.id, name}]
	}
	return nil
}

func (p *Parser) newSymbol(sym symbol) *symbol {
	if p.declared++; p.declared > abi.MaxSourceNames {
		p.halt("more than %d names are declared, which is the limit", abi.MaxSourceNames)
	}
	return p.symbolArena.New(sym)
}

// add puts a symbol in a scope.
func (p *Parser) add(in *scope, sym symbol) *symbol {
	sym.next = p.own(in, sym.name)
	s, b := p.newSymbol(sym), &p.names[sym.name]
	switch {
	case sym.name == 0 || in == p.nowhere:
	case in == p.global:
		b.global = s
	default:
		b.isMember = true
		p.members[memberKey{in.id, sym.name}] = s
	}
	return s
}

// declare puts a symbol in the current scope or block.
func (p *Parser) declare(sym symbol) *symbol {
	if p.scope.kind == functionScope {
		if sym.kind != localSymbol {
			p.add(p.scope, sym)
		}
		return p.addLocal(sym)
	}
	if old := p.own(p.scope, sym.name); old != nil && clash(old, &sym) {
		p.redefined(sym.name, p.tokens[sym.at].Pos, p.tokens[old.at].Pos)
	}
	return p.add(p.scope, sym)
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

// warnIfHidden warns when a name inside a buffer would have meant something else in the namespace around it.
func (p *Parser) warnIfHidden(name pp.Symbol, at int, found *symbol, want filter) {
	for in := p.aroundBuffer; in != nil && in != p.global; in = in.parent {
		hidden, _ := p.member(in, name, want)
		if hidden == nil {
			continue
		}
		if hidden != found && !p.warnedHidden[at] {
			p.warnedHidden[at] = true
			full := p.qualify(in, name)
			w := p.text.Warn(p.tokens[at].Pos, source.CodeNamespaceIgnored, "DXC looks up the names inside a buffer at global scope first, so %q here is not %q", p.text.Bytes(name), full)
			w.Fix = "write " + full
		}
		return
	}
}

func (p *Parser) redefined(name pp.Symbol, pos, earlier pp.Pos) {
	d := p.text.Error(pos, source.CodeRedefinition, "redefinition of %q", p.text.Bytes(name))
	p.text.Also(d, earlier, "the previous definition is here")
}

func (p *Parser) addLocal(sym symbol) *symbol {
	b := &p.names[sym.name]
	sym.next, sym.frame, sym.region, sym.loops = b.local, p.frame, p.frame.region, p.frame.loops
	b.local = p.newSymbol(sym)
	p.locals = append(p.locals, b.local)
	return b.local
}

// dropLocals ends a block that began with n locals.
func (p *Parser) dropLocals(n int) {
	for _, sym := range slices.Backward(p.locals[n:]) {
		p.names[sym.name].local = sym.next
	}
	p.locals = p.locals[:n]
}

// lookup finds what an unqualified name means here, and the scope that declares it.
func (p *Parser) lookup(name pp.Symbol, want filter) (*symbol, *scope) {
	b := &p.names[name]
	for sym := b.local; sym != nil && sym.frame == p.frame; sym = sym.next {
		if sym.kind >= symbolKind(want) {
			return sym, p.scope
		}
		p.steps++
	}
	in := p.scope
	if !b.isMember {
		in = p.global
	}
	for ; in != nil; in = in.parent {
		// The function's own types were among the locals, while their blocks lasted.
		if sym, owner := p.member(in, name, want); sym != nil && (owner != p.frame.scope || sym.kind == functionSymbol) {
			return sym, owner
		}
	}
	for in := p.aroundBuffer; in != nil; in = in.parent { // inside a buffer, the global scope came first
		if sym, owner := p.member(in, name, want); sym != nil {
			return sym, owner
		}
	}
	if sym := p.builtin(name); sym != nil && sym.kind >= symbolKind(want) {
		return sym, p.global
	}
	return nil, nil
}

// member finds a name in a scope, in its bases, or in the namespaces that it uses.
func (p *Parser) member(in *scope, name pp.Symbol, want filter) (*symbol, *scope) {
	p.steps++
	return p.search(in, name, want, p.steps)
}

func (p *Parser) search(in *scope, name pp.Symbol, want filter, stamp int) (*symbol, *scope) {
	var found *symbol
	for sym := p.own(in, name); sym != nil; sym = sym.next {
		if p.steps++; sym.kind >= symbolKind(want) && p.visible(sym, in) {
			if found = sym; sym.kind < typeSymbol { // a variable hides a struct, whichever came first
				break
			}
		}
	}
	if found != nil || len(in.also) == 0 || !p.names[name].isMember || !p.enter() {
		return found, in
	}
	defer p.leave()
	in.visited = stamp
	for _, other := range in.also {
		if p.steps++; other.visited != stamp {
			if sym, owner := p.search(other, name, want, stamp); sym != nil {
				return sym, owner
			}
		}
	}
	return nil, nil
}

func (p *Parser) visible(sym *symbol, in *scope) bool {
	return sym.at <= p.horizon || in.kind != namespaceScope
}

// mayBeTemplate reports whether a "<" after name may start template arguments.
func (p *Parser) mayBeTemplate(name pp.Symbol) bool {
	sym := p.builtin(name)
	return p.names[name].isTemplate || name == kwStaticCast || sym != nil && sym.kind == templateSymbol
}
