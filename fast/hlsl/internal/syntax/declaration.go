package syntax

import (
	"bytes"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
)

func (p *Parser) newDecl() *Decl {
	p.grow(2)
	return p.decls.Zero()
}

// declarations pushes those up to a "}" or the end of the file, resuming after
// each that it cannot read.
func (p *Parser) declarations() {
	for p.tok != pp.RBrace && p.tok != pp.EOF && p.enter() {
		if !p.accept(pp.Semicolon) {
			p.declLists.Push(p.declaration())
		}
		p.text.Leave()
	}
}

// block reads declarations between braces.
func (p *Parser) block(in place) []*Decl {
	p.expect(pp.LBrace)
	if p.failed() {
		return nil
	}
	mark, outer, inAngles := p.declLists.Mark(), p.place, p.inAngles
	p.place, p.inAngles = in, false
	p.declarations()
	p.place, p.inAngles = outer, inAngles
	if !p.accept(pp.RBrace) {
		p.neverClosed()
	}
	return p.declLists.Finish(mark)
}

// declaration reads one outside a function. If it cannot, it moves past it.
func (p *Parser) declaration() *Decl {
	d, template, scope := p.newDecl(), p.template, len(p.hidden)
	d.Start = p.at
	for p.sym == kwTemplate && p.peek(1).Kind == pp.Less {
		d.Template = p.templateHeader(d.Template)
	}
	p.declarationAfterHeaders(d)
	p.template = template
	p.closeScope(scope)
	if p.failed() {
		*d = Decl{Range: d.Range, Fault: p.failure, Template: d.Template}
		p.seek(d.Start)
		p.skipRest()
	}
	d.End = p.at
	return d
}

func (p *Parser) declarationAfterHeaders(d *Decl) {
	d.Attributes, d.Kind = p.attributeList(nil), DeclEmpty
	for p.sym == kwShared && (p.peek(1).Sym == kwCbuffer || p.peek(1).Sym == kwTbuffer) { // as effects had it
		p.next()
	}
	switch member := p.place == inRecord; {
	case p.accept(pp.Semicolon):
	case p.sym == kwTemplate && p.peek(1).Kind == pp.Less && d.Template == nil: // attributes came first
		d.Template = p.templateHeader(nil)
		d.Attributes = p.attributeList(d.Attributes)
		p.plain(d, p.specifiers())
	case p.sym == kwTemplate: // an explicit instantiation
		p.skipRest()
	case p.sym == kwNamespace && !member:
		p.namespace(d)
	case (p.sym == kwCbuffer || p.sym == kwTbuffer) && !member:
		p.buffer(d)
	case p.sym >= kwPublic && p.sym <= kwProtected && member:
		p.next()
		p.expect(pp.Colon)
	case p.aliasOrAssertion(d):
	case p.atTechnique():
		for p.tok != pp.LBrace && p.tok != pp.EOF {
			p.next()
		}
		p.skipGroup()
	default:
		p.plain(d, p.specifiers())
	}
}

// aliasOrAssertion reads a declaration that can stand anywhere, if one is at hand.
func (p *Parser) aliasOrAssertion(d *Decl) bool {
	switch p.sym {
	case kwTypedef:
		p.next()
		p.typedef(d)
	case kwUsing:
		p.next()
		p.using(d)
	case kwStaticAssert, kwCStaticAssert:
		d.Kind = DeclEmpty
		p.next()
		p.skipGroup()
	default:
		return false
	}
	return true
}

func (p *Parser) atTechnique() bool {
	if p.tok != pp.Ident || p.sym <= lastKeyword {
		return false
	}
	word := p.text.Bytes(p.sym)
	return word[0]|0x20 == 't' && bytes.EqualFold(bytes.TrimRight(word, "01"), []byte("technique")) && p.classOf(p.sym)&isType == 0
}

func (p *Parser) namespace(d *Decl) {
	p.next()
	if p.peek(1).Kind != pp.Assign {
		d.Kind, d.Name = DeclNamespace, p.keptName(asDeclarator)
		d.Members = p.block(inNamespace)
		return
	}
	d.Kind, d.Declarators = DeclNamespaceAlias, p.oneName("a name")
	p.expect(pp.Assign)
	d.Name = p.keptName(asType)
	p.expect(pp.Semicolon)
}

// oneName reads an identifier as the only declarator of a declaration.
func (p *Parser) oneName(what string) []Declarator {
	list := p.declarators.Make(1)
	list[0].Name.Sym = p.sym
	list[0].Name.At = p.identifier(what)
	return list
}

func (p *Parser) buffer(d *Decl) {
	d.Kind = DeclCBuffer
	if p.sym == kwTbuffer {
		d.Kind = DeclTBuffer
	}
	p.next()
	d.Attributes = p.attributeList(d.Attributes)
	d.Declarators = p.oneName("the buffer's name")
	d.Declarators[0].Dims = p.dimensions()
	p.annotationList(&d.Declarators[0], false)
	d.Members = p.block(inNamespace)
}

func (p *Parser) typedef(d *Decl) {
	d.Kind, d.Type = DeclTypedef, p.specifiers()
	mark := p.declarators.Mark()
	for more := p.tok != pp.Semicolon; more; more = p.accept(pp.Comma) {
		name := Name{Sym: p.sym, At: p.at}
		p.identifier("a name")
		p.declare(name.Sym, isType)
		p.declarators.Push(Declarator{Name: name, Dims: p.dimensions()})
	}
	d.Declarators = p.declarators.Finish(mark)
	p.expect(pp.Semicolon)
}

func (p *Parser) using(d *Decl) {
	switch {
	case p.acceptWord(kwNamespace):
		d.Kind, d.Name = DeclUsingNamespace, p.keptName(asType)
	case p.peek(1).Kind == pp.Assign:
		d.Kind, d.Declarators = DeclTypedef, p.oneName("a name")
		p.expect(pp.Assign)
		d.Type = p.typeID()
		if d.Template != nil {
			p.declare(d.Declarators[0].Name.Sym, isType|isTemplate)
		} else {
			p.declare(d.Declarators[0].Name.Sym, isType)
		}
	default:
		p.acceptWord(kwTypename)
		d.Kind, d.Name = DeclUsing, p.keptName(asType)
	}
	p.expect(pp.Semicolon)
}

// templateHeader reads "template <...>", and puts its parameters in scope.
func (p *Parser) templateHeader(before *Template) *Template {
	t := &Template{Before: before, enclosing: p.template}
	if before != nil && before.Before != nil {
		p.fail("a declaration with more than two template headers is not understood")
	}
	p.next()
	p.expect(pp.Less)
	p.inAngles, p.template = true, t
	for more := p.tok != pp.Greater; more; more = p.accept(pp.Comma) {
		var param TemplateParam
		if p.acceptWord(kwTemplate) { // its own parameters say nothing that its argument does not
			param.IsTemplate = true
			if p.tok != pp.Less || !p.skipAngles() || !p.atTypeParameter() {
				p.expected(`"<...> class"`)
			}
			p.next()
		} else if p.atTypeParameter() {
			p.next()
		} else {
			param.Type = p.specifiers()
		}
		if p.tok == pp.Ident {
			param.Name = p.sym
			p.next()
		}
		if p.accept(pp.Assign) {
			param.Default = p.templateArgument()
		}
		t.Params = append(t.Params, param)
		p.declareParam(param)
	}
	p.inAngles = false
	p.closeAngle()
	return t
}

// atTypeParameter tells "typename T" from "typename T::type N".
func (p *Parser) atTypeParameter() bool {
	if p.sym != kwTypename && p.sym != kwClass {
		return false
	}
	after := p.peek(2).Kind
	return p.peek(1).Kind != pp.Ident || after != pp.ColonColon && after != pp.Less
}

// plain reads the declarators of variables and functions, and what ends them.
func (p *Parser) plain(d *Decl, t *Type) {
	if !p.declaratorList(d, t) {
		p.expect(pp.Semicolon)
	}
}

// declaratorList reports whether the last declarator has a body, which ends the declaration.
func (p *Parser) declaratorList(d *Decl, t *Type) (defined bool) {
	d.Kind, d.Type = DeclPlain, t
	if t.Alone && t.Name != nil && !t.Name.HasArgs && p.classOf(t.Name.Sym)&isType == 0 {
		p.expected("a name")
	}
	mark := p.declarators.Mark()
	for more := p.tok != pp.Semicolon; more; more = !defined && p.accept(pp.Comma) {
		var one Declarator
		p.grow(2)
		if p.tok == pp.Colon && p.place == inRecord {
			one.Name.At = t.Start // a bitfield without a name
		} else {
			p.declaredName(&one.Name)
		}
		if one.Name.Sym == Conversion {
			d.Type = p.typeID()
		}
		isFunction := p.tok == pp.LParen || one.Name.Sym == Conversion
		if d.Template != nil && (isFunction || one.Name.Qualifier == nil) {
			p.declare(one.Name.Sym, isTemplate)
		} else if !isFunction {
			p.declare(one.Name.Sym, isValue)
		}
		if isFunction {
			p.function(&one)
			defined = one.Func.HasBody()
		} else {
			p.variable(&one)
			p.skipStateBlock(t)
		}
		p.declarators.Push(one)
	}
	d.Declarators = p.declarators.Finish(mark)
	return defined
}
