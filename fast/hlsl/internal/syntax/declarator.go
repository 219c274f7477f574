package syntax

import (
	"bytes"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
)

// function reads what follows a function's name, but passes over its parameters and body.
func (p *Parser) function(d *Declarator) {
	f := p.functions.Zero()
	d.Func, f.open, f.template = f, p.at, p.template
	if p.tok != pp.LParen {
		p.expect(pp.LParen)
	}
	p.skipGroup()
	d.Dims = p.dimensions()
	p.acceptWord(kwConst)
	p.annotationList(d, false)
	if p.tok == pp.LBrace {
		f.tokens.Start = p.at
		p.skipGroup()
		f.tokens.End = p.at
	}
}

// variable reads what follows a variable's name. Outside a function, it passes over the initializer.
func (p *Parser) variable(d *Declarator) {
	d.Dims = p.dimensions()
	p.annotationList(d, p.place == inRecord)
	if !p.accept(pp.Assign) {
		return
	}
	if p.sym == kwSamplerState && p.peek(1).Kind == pp.LBrace { // an effect's
		p.next()
		p.skipGroup()
		return
	}
	in := p.initializers.Zero()
	d.Init, in.Start, in.template = in, p.at, p.template
	if p.place == inFunction {
		in.value = p.initialValue()
	} else {
		p.skipExpression()
	}
	in.End = p.at
}

// skipStateBlock skips the braces that follow an object in an effect.
func (p *Parser) skipStateBlock(t *Type) {
	if p.tok == pp.LBrace && t.Name != nil && !p.isNumeric(t.Name.Sym) {
		p.skipGroup()
	}
}

// annotationList reads semantics, registers and the like.
func (p *Parser) annotationList(d *Declarator, mayBeBitfield bool) {
	mark := p.annotations.Mark()
	for {
		switch {
		case p.tok == pp.LBracket:
			d.Attributes = p.attributeList(d.Attributes)
		case p.accept(pp.Less): // an effect's annotations
			for p.tok != pp.Greater && p.tok != pp.GreaterEqual && p.tok != pp.EOF {
				p.skipRest()
				if p.tok == pp.RBrace {
					p.expected(`">"`)
				}
			}
			p.closeAngle()
		case p.accept(pp.Colon):
			p.grow(1)
			p.annotations.Push(p.annotation(mayBeBitfield))
		default:
			d.Annotations = p.annotations.Finish(mark)
			return
		}
	}
}

func (p *Parser) annotation(mayBeBitfield bool) Annotation {
	a := Annotation{At: p.at}
	switch next := p.peek(1).Kind; {
	case p.sym == kwRegister:
		p.register(&a)
	case p.sym == kwPackoffset:
		p.next()
		p.expect(pp.LParen)
		a.Kind, a.Word = Packoffset, p.identifier("a row such as c0")
		if p.accept(pp.Dot) {
			a.Component = p.identifier("x, y, z or w")
		}
		p.expect(pp.RParen)
	case (p.sym == kwRead || p.sym == kwWrite) && next == pp.LParen:
		a.Kind = Access
		p.next()
		p.skipGroup()
	case p.tok == pp.Ident && (!mayBeBitfield || next == pp.Semicolon || next == pp.Comma || next == pp.Colon):
		a.Kind, a.Word = Semantic, p.identifier("a semantic") // even if a constant has that name, as in DXC
	case mayBeBitfield:
		a.Kind, a.Width = BitWidth, p.assignment()
	default:
		p.expected("a semantic, register or packoffset")
	}
	return a
}

func (p *Parser) register(a *Annotation) {
	a.Kind = Register
	p.next()
	p.expect(pp.LParen)
	if isProfile(p.text.Bytes(p.sym)) {
		a.Profile = p.identifier("a profile")
		p.expect(pp.Comma)
	}
	if !bytes.HasPrefix(p.text.Bytes(p.sym), []byte("space")) {
		a.Word = p.identifier("a register such as t0")
		if p.tok == pp.LBracket {
			a.Subscript = p.at
			p.skipGroup()
		}
		if !p.accept(pp.Comma) {
			p.expect(pp.RParen)
			return
		}
	}
	a.Space = p.identifier("a space such as space1")
	p.expect(pp.RParen)
}

// isProfile reports whether word is like ps or ps_5_0.
func isProfile(word []byte) bool {
	return len(word) >= 2 && word[1] == 's' && (len(word) == 2 || word[2] == '_')
}
