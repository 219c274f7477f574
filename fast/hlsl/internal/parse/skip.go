package parse

import "github.com/dxabi/dxabi/fast/hlsl/internal/pp"

// skipGroup passes over the "(", "[" or "{" at hand, and all up to its partner.
func (p *Parser) skipGroup() {
	if p.tok != pp.LParen && p.tok != pp.LBracket && p.tok != pp.LBrace {
		p.expected("an opening bracket")
		return
	}
	open, depth := p.tok, 0
	rest := p.tokens[p.at:]
	for i := range rest {
		switch rest[i].Kind {
		case open:
			depth++
		case open + 1:
			if depth--; depth == 0 {
				p.spend(i / skippedPerStep)
				p.seek(p.at + i + 1)
				return
			}
		}
	}
	p.spend(len(rest) / skippedPerStep)
	p.fail("this %q is never closed", open)
}

// skippedPerStep is how many tokens can be passed over in the time of one step.
const skippedPerStep = 8

// skipAngles passes over template arguments, if the "<" at hand can start some.
func (p *Parser) skipAngles() bool {
	start := p.cursor
	for depth := 0; p.spend(0); {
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
		if p.next(); depth <= 0 {
			break
		}
	}
	return true
}

// skipExpression passes over an initializer or default argument. It stops where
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
			if p.tok == pp.Less && p.mayBeTemplate(name) {
				p.skipAngles()
			}
			continue
		case pp.Greater, pp.Shr:
			if !p.inAngles {
				break
			}
			fallthrough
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

// skipRest passes over what is left of a declaration or simple statement: up to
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
			if p.skipGroup(); !initialized && !p.atDeclarator() {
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
	next := p.peek().Kind
	return p.tok == pp.Ident && (p.sym < kwTypedef || p.sym > kwStaticCast) &&
		(next == pp.Semicolon || next == pp.Comma || next == pp.Assign || next == pp.LBracket || next == pp.Colon)
}

// skipStatement passes over a statement that is never run.
func (p *Parser) skipStatement() {
	if !p.enter() {
		return
	}
	defer p.leave()
	for {
		p.skipAttributes()
		switch word := p.sym; word {
		case kwIf, kwFor, kwWhile, kwSwitch:
			p.next()
			p.skipGroup()
			p.skipStatement()
			if word == kwIf && p.acceptWord(kwElse) {
				continue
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

// A span is a range of tokens.
type span struct{ start, end int }

// skipAttributes passes over [attributes] and [[attributes]].
func (p *Parser) skipAttributes() span {
	start := p.at
	for p.tok == pp.LBracket {
		p.skipGroup()
	}
	return span{start, p.at}
}
