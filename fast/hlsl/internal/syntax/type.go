package syntax

import "github.com/dxabi/dxabi/fast/hlsl/internal/pp"

// atModifier reports whether the word at hand is a modifier and not a name.
func (p *Parser) atModifier() bool {
	switch {
	case p.sym == 0 || p.sym >= kwStruct:
		return false
	case p.sym < kwGloballycoherent:
		return true
	}
	return p.peek(1).Kind == pp.Ident && p.classOf(p.sym)&isType == 0
}

func (p *Parser) atTag() bool { return p.sym >= kwStruct && p.sym <= kwEnum }

// atSpecifier reports whether the word at hand can start nothing but a type.
func (p *Parser) atSpecifier() bool {
	return p.sym <= kwDecltype && (p.sym >= kwStruct || p.atModifier())
}

// specifiers reads a type with its modifiers, up to the first declarator.
func (p *Parser) specifiers() *Type {
	t := p.typeNodes.Zero()
	t.Start = p.at
	signed := p.modifiers(t)
	switch {
	case p.sym == kwEnum:
		p.enum(t)
	case p.acceptWord(kwDecltype):
		p.expect(pp.LParen)
		t.Of = p.enclosed(pp.RParen)
	case p.atTag():
		t.Record = p.record()
	case signed && (p.tok != pp.Ident || builtinClass(p.text.Bytes(p.sym))&isType == 0):
	case p.sym == kwOperator && p.opts.Operators: // a conversion, whose type follows
	case p.tok == pp.Ident || p.tok == pp.ColonColon:
		t.Name = p.keptName(asType)
	default:
		p.expected("a type")
	}
	p.modifiers(t)
	t.End, t.Alone = p.at, p.tok == pp.Semicolon
	return t
}

// modifiers adds those at hand to t, and reports whether one is "signed" or "unsigned".
func (p *Parser) modifiers(t *Type) (signed bool) {
	for {
		if p.tok == pp.LBracket && p.peek(1).Kind == pp.LBracket {
			t.Attributes = p.attributeList(t.Attributes)
		}
		if !p.atModifier() {
			return signed
		}
		t.Modifiers |= modifiers[p.sym]
		t.Unsigned = t.Unsigned || p.sym == kwUnsigned
		signed = signed || p.sym == kwSigned || p.sym == kwUnsigned
		p.next()
	}
}

// typeID reads a type that declares no name, as in a cast.
func (p *Parser) typeID() *Type {
	t := p.specifiers()
	t.Dims, t.Alone = p.dimensions(), false
	t.End = p.at
	return t
}

// dimensions reads any "[n]" after a declarator.
func (p *Parser) dimensions() []*Expr {
	mark := p.exprLists.Mark()
	for p.tok == pp.LBracket && p.peek(1).Kind != pp.LBracket {
		p.next()
		if p.accept(pp.RBracket) {
			p.exprLists.Push(nil)
		} else {
			p.exprLists.Push(p.enclosed(pp.RBracket))
		}
	}
	return p.exprLists.Finish(mark)
}

// record reads what starts with struct, class or interface.
func (p *Parser) record() *Record {
	r := p.records.Zero()
	r.At, r.Class, r.Interface = p.at, p.sym == kwClass, p.sym == kwInterface
	p.next()
	r.Attributes = p.attributeList(nil)
	if p.tok == pp.Ident || p.tok == pp.ColonColon {
		r.Name = p.keptName(asType)
		if p.template != nil && p.followsHeader(r.At) {
			p.declare(r.Name.Sym, isType|isTemplate)
		} else {
			p.declare(r.Name.Sym, isType)
		}
		if next := p.peek(1).Kind; next == pp.LBrace || next == pp.Colon {
			p.acceptWord(kwFinal)
		}
		if p.tok != pp.LBrace && p.tok != pp.Colon {
			return r
		}
	}
	for more := p.accept(pp.Colon); more; more = p.accept(pp.Comma) {
		if p.sym >= kwPublic && p.sym <= kwProtected {
			p.next()
		}
		r.Bases = append(r.Bases, p.keptName(asType))
	}
	r.Members, r.Defined = p.block(inRecord), true
	return r
}

// followsHeader reports whether a token is the first after a template's header and any attributes.
func (p *Parser) followsHeader(at Index) bool {
	before := p.Tokens[at-1].Kind
	return before == pp.Greater || before == pp.Shr || before == pp.RBracket
}

// enum reads what starts with that word.
func (p *Parser) enum(t *Type) {
	p.next()
	scoped := p.acceptWord(kwClass) || p.acceptWord(kwStruct)
	t.Attributes = p.attributeList(t.Attributes)
	e := &Enum{At: p.at, Scoped: scoped}
	if p.tok == pp.Ident {
		if next := p.peek(1).Kind; next != pp.LBrace && next != pp.Colon && next != pp.Semicolon {
			t.Name = p.keptName(asType)
			return
		}
		e.Name = p.sym
		p.declare(e.Name, isType)
		p.next()
	}
	t.Enum = e
	if p.accept(pp.Colon) && p.enter() {
		e.Underlying = p.specifiers()
		p.text.Leave()
	}
	if !p.accept(pp.LBrace) {
		return
	}
	mark := p.enumerators.Mark()
	for more := p.tok != pp.RBrace; more; more = p.accept(pp.Comma) && p.tok != pp.RBrace {
		var value Enumerator
		value.Start = p.identifier("an enumerator")
		p.attributeList(nil)
		if p.accept(pp.Assign) {
			value.Value = p.assignment()
		}
		value.End = p.at
		if !scoped {
			p.declare(p.Tokens[value.Start].Sym, isValue)
		}
		p.enumerators.Push(value)
	}
	p.expect(pp.RBrace)
	e.Values, e.Defined = p.enumerators.Finish(mark), true
}

// attributeList reads any [attributes] and [[attributes]], and gives them after those in list.
func (p *Parser) attributeList(list []Attribute) []Attribute {
	if p.tok != pp.LBracket {
		return list
	}
	mark := p.attributes.Mark()
	p.spend(len(list))
	for _, a := range list {
		p.attributes.Push(a)
	}
	for p.tok == pp.LBracket {
		start := p.at
		p.skipGroup()
		if !p.failed() {
			p.attributesIn(Range{start, p.at})
		}
	}
	return p.attributes.Finish(mark)
}

// attributesIn pushes the attributes between a pair of brackets. It passes over
// what it does not know, as DXC does over an unknown attribute.
func (p *Parser) attributesIn(r Range) {
	depth := 0
	for at := r.Start + 1; at < r.End; at++ {
		t, before := p.Tokens[at], p.Tokens[at-1].Kind
		switch {
		case t.Kind == pp.LParen:
			depth++
		case t.Kind == pp.RParen:
			depth--
		case t.Kind == pp.Ident && depth == 0 && (before == pp.LBracket || before == pp.Comma):
			a := Attribute{Name: t.Sym, At: at}
			if p.Tokens[at+1].Kind == pp.ColonColon {
				a = Attribute{Namespace: t.Sym, Name: p.Tokens[at+2].Sym, At: at + 2}
			}
			if p.Tokens[a.At+1].Kind == pp.LParen {
				a.Args = a.At + 1
			}
			p.attributes.Push(a)
		}
	}
}
