package parse

import (
	"bytes"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// declarations reads up to a "}" or the end of the file, resuming after each
// declaration that it cannot read.
func (p *Parser) declarations() {
	for p.tok != pp.RBrace && p.tok != pp.EOF && p.enter() {
		start := p.at
		p.declaration()
		p.leave()
		if p.failure != 0 {
			p.abandon(start)
		}
		if p.text.Full() {
			p.stop()
		}
	}
}

// abandon reports the failure of the declaration at start, and moves past it.
func (p *Parser) abandon(start int) {
	failure, record := p.failure, p.scope.record
	p.seek(start)
	switch {
	case p.halted:
	case p.sym == kwTemplate: // using it will be an error
		p.mention(failure)
	case record != nil:
		p.mention(failure)
		if record.Record.Fault == 0 {
			record.Record.Fault = failure
		}
	default:
		p.text.Raise(failure)
	}
	if p.skipRest(); p.failure != 0 { // a "{" is never closed, so nothing after it can be placed
		p.text.Raise(failure)
		p.stop()
	}
}

// block reads declarations between braces.
func (p *Parser) block() {
	open := p.cursor
	if p.expect(pp.LBrace); p.failed() {
		return
	}
	if p.declarations(); !p.accept(pp.RBrace) && !p.failed() {
		p.rewind(open)
		p.fail(`this "{" is never closed`)
	}
}

func (p *Parser) declaration() {
	attributes := p.skipAttributes()
	inRecord := p.scope.kind == recordScope
	switch {
	case p.accept(pp.Semicolon):
	case p.sym == kwNamespace && !inRecord:
		p.namespace()
	case p.sym == kwShared && (p.peek().Sym == kwCbuffer || p.peek().Sym == kwTbuffer) && !inRecord:
		p.next()
		p.bufferBlock()
	case (p.sym == kwCbuffer || p.sym == kwTbuffer) && !inRecord:
		p.bufferBlock()
	case p.sym == kwTemplate:
		p.templateDeclaration(nil)
	case p.sym >= kwPublic && p.sym <= kwProtected && inRecord:
		p.next()
		p.expect(pp.Colon)
	case p.aliasOrAssertion():
	case p.atTechnique():
		for p.tok != pp.LBrace && p.tok != pp.EOF {
			p.next()
		}
		p.skipGroup()
	default:
		head := p.at
		p.declarators(p.specifiers(), head, attributes)
	}
}

// aliasOrAssertion reads a declaration that can stand anywhere, if one is at hand.
func (p *Parser) aliasOrAssertion() bool {
	switch p.sym {
	case kwTypedef:
		p.next()
		p.typedef(p.specifiers())
	case kwUsing:
		p.using()
	case kwStaticAssert, kwCStaticAssert:
		p.next()
		p.skipGroup()
	default:
		return false
	}
	return true
}

func (p *Parser) atTechnique() bool {
	if p.tok != pp.Ident {
		return false
	}
	word := p.text.Bytes(p.sym)
	if len(word) < len("technique") || !bytes.EqualFold(bytes.TrimRight(word, "01"), []byte("technique")) {
		return false
	}
	sym, _ := p.lookup(p.sym, typesOnly)
	return sym == nil
}

func (p *Parser) namespace() {
	outer := p.scope
	p.next()
	if p.peek().Kind == pp.Assign {
		p.namespaceAlias()
		return
	}
	for more := true; more && p.spend(visitSteps); more = p.accept(pp.ColonColon) {
		p.scope = p.openNamespace()
	}
	p.block()
	p.scope = outer
}

func (p *Parser) openNamespace() *scope {
	at := p.at
	name := p.identifier("a name")
	old := p.own(p.scope, name)
	if old == nil && name == kwDx && p.scope == p.global {
		old = p.builtin(name)
	}
	if old != nil && old.kind == namespaceSymbol {
		return old.scope
	}
	s := p.newScope(namespaceScope, p.scope, p.qualify(p.scope, name))
	p.declare(symbol{kind: namespaceSymbol, name: name, at: at, scope: s})
	return s
}

func (p *Parser) namespaceAlias() {
	alias := symbol{kind: namespaceSymbol, at: p.at}
	alias.name = p.identifier("a name")
	p.expect(pp.Assign)
	alias.scope = p.namespaceName()
	p.declare(alias)
	p.expect(pp.Semicolon)
}

func (p *Parser) namespaceName() *scope {
	if e := p.name(typesOnly); e.sym != nil && e.sym.kind == namespaceSymbol {
		return e.sym.scope
	}
	return p.nowhere
}

func (p *Parser) typedef(d types.Declared) {
	first := p.at
	for more := p.tok != pp.Semicolon; more; more = p.accept(pp.Comma) {
		at := p.at
		name := p.identifier("a name")
		if d.Kind == types.KindStruct && d.Record.Name == "" && p.tok != pp.LBracket {
			d.Record.Name = p.qualify(p.scope, name)
		}
		p.alias(name, at, first, types.Declared{Type: p.dimensions(d.Type), Modifiers: d.Modifiers})
	}
	p.expect(pp.Semicolon)
}

func (p *Parser) alias(name pp.Symbol, at, first int, d types.Declared) {
	d = aliased(p.ordered(d, first))
	p.declare(symbol{kind: typeSymbol, name: name, at: at, Declared: d, isAlias: true})
}

func (p *Parser) using() {
	p.next()
	switch at := p.at; {
	case p.acceptWord(kwNamespace):
		p.scope.also = append(p.scope.also, p.namespaceName())
	case p.peek().Kind == pp.Assign:
		name := p.identifier("a name")
		p.expect(pp.Assign)
		p.alias(name, at, at, p.typeID())
	default:
		p.acceptWord(kwTypename)
		p.usingDeclaration(at)
	}
	p.expect(pp.Semicolon)
}

// usingDeclaration brings a name of another scope, with all its overloads, into this one.
func (p *Parser) usingDeclaration(at int) {
	quiet := p.quiet
	p.quiet = true // a template is named without arguments
	e := p.name(anySymbol)
	p.quiet = quiet
	for sym := e.sym; sym != nil && p.spend(visitSteps); sym = sym.next {
		same := *sym
		same.at, same.origin = at, sym
		if sym.origin != nil {
			same.origin = sym.origin
		}
		if p.scope.kind == functionScope && sym.kind != functionSymbol {
			p.addLocal(same)
		} else {
			p.add(p.scope, same)
		}
		if sym.kind != functionSymbol {
			break
		}
	}
}

// declarators reads the rest of a declaration outside a function, whose
// specifiers began at head.
func (p *Parser) declarators(specified types.Declared, head int, attributes span) {
	if p.tok == pp.Semicolon && specified.Kind == types.KindStruct && specified.Record.Name == "" && p.scope.kind == recordScope {
		p.field(&declarator{Declared: specified, at: head})
	}
	if p.tok == pp.Semicolon && specified.Kind == types.KindUnknown {
		p.expected("a name")
	}
	first := p.at
	for more := p.tok != pp.Semicolon; more; more = p.accept(pp.Comma) {
		var e entity
		if p.tok == pp.Colon && p.scope.kind == recordScope {
			e.at = head // a bitfield without a name
		} else {
			e = p.declaratorName()
		}
		if p.tok == pp.LParen || e.name == kwOperators {
			if p.functionDeclarator(function{result: specified, head: head, attributes: attributes}, e) {
				return
			}
			continue
		}
		d := declarator{Declared: specified, name: e.name, at: e.at, attributes: attributes}
		if p.variableDeclarator(&d); !p.failed() {
			p.variable(&d, e, first)
		}
	}
	p.expect(pp.Semicolon)
}

// declaratorName reads the name being declared, which is qualified in a
// definition outside its scope.
func (p *Parser) declaratorName() entity {
	if p.tok == pp.ColonColon || p.peek().Kind == pp.ColonColon {
		return p.name(anySymbol)
	}
	e := entity{at: p.at}
	e.name = p.memberName()
	return e
}

// variable declares a variable outside a function. A declaration has the matrix
// order that is in force at its first declarator.
func (p *Parser) variable(d *declarator, e entity, first int) {
	d.Declared = p.ordered(d.Declared, first)
	p.checkCoherence(d)
	role := d.Innermost().Role()
	switch {
	case !p.checkGlobalOnly(d, p.scope == p.global && p.buffer == nil):
		d.initial = 0
		p.static(d)
	case e.qualifier != nil:
		if e.sym != nil && e.sym.kind == staticSymbol && d.initial != 0 {
			e.sym.initial = p.newInitializer(d.initial, e.qualifier, d.Type)
		}
	case role == types.RoleSubobject:
		p.subobject(d)
	case d.Has(types.Static), d.Has(types.GroupShared) && p.buffer == nil,
		p.scope.kind != recordScope && (role == types.RoleEffect || d.Kind == types.KindString):
		p.static(d)
	case p.scope.kind == recordScope:
		p.field(d)
	default:
		p.uniform(d)
	}
}

func (p *Parser) static(d *declarator) {
	if p.buffer != nil {
		p.buffer.HasStatic = true
	} else if d.packoffset.pos != 0 {
		p.text.Error(d.packoffset.pos, source.CodePackoffset, "packoffset is only allowed in a cbuffer or tbuffer")
	}
	sym := symbol{kind: staticSymbol, name: d.name, at: d.at, Declared: d.Declared, shared: true}
	if d.initial != 0 {
		sym.initial = p.newInitializer(d.initial, p.scope, d.Type)
		if p.mayCall(span{d.initial, p.at}) {
			p.startup = append(p.startup, sym.initial)
		}
	}
	if wrapper := d.Innermost(); wrapper.Kind == types.KindStruct && p.spend(len(wrapper.Record.Args)) {
		for _, arg := range wrapper.Record.Args {
			if elem, rules := viewed(arg); elem != nil && elem.Kind == types.KindStruct {
				p.Wrapped = append(p.Wrapped, Use{elem, rules, p.tokens[d.at].Pos})
			}
		}
	}
	p.declare(sym)
}

// mayCall reports whether an initializer may call a method or a function of the unit's own.
func (p *Parser) mayCall(code span) bool {
	for at := code.start + 1; at < code.end; at++ {
		if name := p.tokens[at-1]; p.tokens[at].Kind == pp.LParen && name.Kind == pp.Ident && p.builtin(name.Sym) == nil {
			return true
		}
	}
	return false
}
