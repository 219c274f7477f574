package syntax

import "github.com/dxabi/dxabi/fast/hlsl/internal/pp"

// skipGroup skips the "(", "[" or "{" at hand, and all up to its partner.
func (p *Parser) skipGroup() {
	if p.tok != pp.LParen && p.tok != pp.LBracket && p.tok != pp.LBrace {
		p.expected("an opening bracket")
		return
	}
	open, depth := p.tok, 0
	rest := p.Tokens[p.at:]
	for i := range rest {
		switch rest[i].Kind {
		case open:
			depth++
		case open + 1:
			depth--
			if depth == 0 {
				p.spend(i / skippedPerStep)
				p.seek(p.at + Index(i) + 1)
				return
			}
		}
	}
	p.spend(len(rest) / skippedPerStep)
	if open == pp.LBrace {
		p.neverClosed()
	}
	p.fail("this %q is never closed", open)
}

// skippedPerStep is how many tokens can be passed over in the time of one step.
const skippedPerStep = 8

// skipAngles skips template arguments, if the "<" at hand can start some.
func (p *Parser) skipAngles() bool {
	start := p.cursor
	for depth := 0; p.spend(1); {
		switch p.tok {
		case pp.Less:
			depth++
		case pp.Greater:
			depth--
		case pp.Shr:
			if depth == 1 {
				p.tok = pp.Greater
				return true
			}
			depth -= 2
		case pp.LParen, pp.LBracket:
			p.skipGroup()
			continue
		case pp.RParen, pp.RBracket, pp.LBrace, pp.RBrace, pp.Semicolon, pp.EOF:
			p.rewind(start)
			return false
		}
		p.next()
		if depth <= 0 {
			return true
		}
	}
	return false
}

// skipExpression skips an initializer. It stops where
// one operand follows another, so that a missing ";" cannot hide a declaration.
func (p *Parser) skipExpression() {
	start := p.at
	for afterOperand := false; ; {
		switch p.tok {
		case pp.LParen, pp.LBracket, pp.LBrace:
			afterOperand = p.tok != pp.LParen // which may be a cast
			p.skipGroup()
			continue
		case pp.Ident:
			if afterOperand {
				return
			}
			name := p.sym
			p.next()
			if name == kwCompile && p.tok == pp.Ident { // compile ps_3_0 main()
				p.next()
			} else {
				afterOperand = name != kwSizeof && name != kwUnsigned && name != kwTypename && name != kwTemplate
			}
			if p.tok == pp.Less && (p.classOf(name)&isTemplate != 0 || name == kwStaticCast) {
				p.skipAngles()
			}
			continue
		case pp.Comma, pp.Semicolon, pp.RParen, pp.RBracket, pp.RBrace, pp.EOF:
			if p.at == start {
				p.expected("an expression")
			}
			return
		}
		afterOperand = p.tok == pp.Number || p.tok == pp.String || p.tok == pp.Char
		p.next()
	}
}

// skipRest skips what is left of a declaration or simple statement: up to
// its ";", or the end of its braces, or the "}" around it.
func (p *Parser) skipRest() {
	for initialized := false; ; {
		switch p.tok {
		case pp.EOF, pp.RBrace:
			return
		case pp.Semicolon:
			p.next()
			return
		case pp.LBrace:
			p.skipGroup()
			if !initialized && !p.atDeclarator() {
				p.accept(pp.Semicolon)
				return
			}
		case pp.Assign:
			initialized = true
			fallthrough
		default:
			p.next()
		}
	}
}

// atDeclarator tells the x of "struct {...} x;" from the start of something new.
func (p *Parser) atDeclarator() bool {
	next := p.peek(1).Kind
	return p.tok == pp.Ident && (p.sym < kwTypedef || p.sym > lastKeyword) &&
		(next == pp.Semicolon || next == pp.Comma || next == pp.Assign || next == pp.LBracket || next == pp.Colon)
}

// skipStatement skips a statement that is not understood.
func (p *Parser) skipStatement() {
	if !p.enter() {
		return
	}
	defer p.text.Leave()
	for {
		p.attributeList(nil)
		switch word := p.sym; word {
		case kwIf, kwFor, kwWhile, kwSwitch:
			p.next()
			p.skipGroup()
			p.skipStatement()
			if word == kwIf && p.acceptWord(kwElse) {
				continue
			}
		case kwCase, kwDefault:
			for p.tok != pp.RBrace && p.tok != pp.EOF && !p.accept(pp.Colon) && !p.accept(pp.Semicolon) {
				p.next()
			}
		case kwDo:
			p.next()
			p.skipStatement()
			p.skipRest()
		default:
			if p.tok == pp.LBrace {
				p.skipGroup()
			} else {
				p.skipRest()
			}
		}
		return
	}
}

// skipName skips a name with its qualifiers and template arguments, and gives
// what it may be. If eager, an undeclared name may have arguments too.
func (p *Parser) skipName(eager bool) (c class, ok bool) {
	for qualified := p.accept(pp.ColonColon); p.tok == pp.Ident && p.spend(1); qualified = true {
		c = p.classOf(p.sym)
		if qualified {
			p.acceptWord(kwTemplate)
			c = p.memberClass(p.sym)
		}
		p.next()
		if p.tok == pp.Less && (c&isTemplate != 0 || eager && c&isValue == 0) && !p.skipAngles() {
			break
		}
		if !p.accept(pp.ColonColon) {
			return c, true
		}
	}
	return 0, false
}

// skipParenthesizedType skips "(", what could be a type, and ")". It gives
// what that may be.
func (p *Parser) skipParenthesizedType() (c class, ok bool) {
	p.next()
	if p.acceptWord(kwDecltype) {
		p.skipGroup()
		c, ok = isType, !p.failed()
	} else if p.atSpecifier() {
		for p.tok == pp.Ident || p.tok == pp.ColonColon {
			_, ok = p.skipName(true)
			if !ok {
				return 0, false
			}
		}
		c = isType
	} else {
		c, ok = p.skipName(false)
	}
	for ok && c&isType != 0 && (p.tok == pp.LBracket || p.atModifier()) {
		if !p.accept(pp.Ident) {
			p.skipGroup()
		}
	}
	return c, ok && p.accept(pp.RParen)
}
