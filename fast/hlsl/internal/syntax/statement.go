package syntax

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

func (p *Parser) newStmt(kind StmtKind) *Stmt {
	p.grow(2)
	s := p.stmts.Zero()
	s.Kind, s.Start, s.End = kind, p.at, p.at
	return s
}

// statement reads one. If it cannot, it moves past it.
func (p *Parser) statement() *Stmt {
	s := p.newStmt(StmtBad)
	if p.failed() || !p.enter() {
		return s
	}
	s.Attributes = p.attributeList(nil)
	p.statementAfterAttributes(s)
	if p.failed() {
		*s = Stmt{Range: s.Range, Fault: p.failure}
		p.seek(s.Start)
		p.skipStatement()
	}
	s.End = p.at
	p.text.Leave()
	return s
}

func (p *Parser) statementAfterAttributes(s *Stmt) {
	switch word := p.sym; {
	case p.tok == pp.LBrace:
		p.compound(s)
	case p.accept(pp.Semicolon):
		s.Kind = StmtBlock
	case word >= kwIf && word <= kwDiscard && word != kwElse:
		scope := len(p.hidden)
		p.next()
		p.control(s, word)
		p.closeScope(scope)
	case word == kwTypedef, word == kwUsing, word == kwStaticAssert, word == kwCStaticAssert:
		s.Kind, s.Decl = StmtDecl, p.newDecl()
		p.aliasOrAssertion(s.Decl)
		s.Decl.Range = Range{s.Start, p.at}
	case p.atNameInParentheses():
		p.variables(s)
		p.expect(pp.Semicolon)
	default:
		p.simple(s)
		p.expect(pp.Semicolon)
	}
}

func (p *Parser) compound(s *Stmt) {
	mark, scope := p.stmtLists.Mark(), len(p.hidden)
	p.next()
	for p.tok != pp.RBrace && p.tok != pp.EOF {
		p.stmtLists.Push(p.statement())
	}
	p.expect(pp.RBrace)
	s.Kind, s.List = StmtBlock, p.stmtLists.Finish(mark)
	p.closeScope(scope)
}

// control reads the rest of a statement that starts with a keyword.
func (p *Parser) control(s *Stmt, word pp.Symbol) {
	switch word {
	case kwIf:
		p.ifChain(s)
	case kwFor:
		p.forLoop(s)
	case kwWhile:
		s.Kind, s.Cond = StmtFor, p.condition()
		s.Body = p.statement()
	case kwSwitch:
		s.Kind, s.Cond = StmtSwitch, p.condition()
		s.Body = p.statement()
	case kwDo:
		s.Kind, s.Body = StmtDo, p.statement()
		if !p.acceptWord(kwWhile) {
			p.expected(`"while"`)
		}
		p.expect(pp.LParen)
		s.X = p.enclosed(pp.RParen)
		p.expect(pp.Semicolon)
	case kwCase, kwDefault:
		s.Kind = StmtCase
		if word == kwCase {
			s.X = p.assignment()
		}
		p.expect(pp.Colon)
	default:
		s.Kind = StmtBreak + StmtKind(word-kwBreak)
		if word == kwReturn && p.tok != pp.Semicolon {
			s.X = p.expression()
		}
		p.expect(pp.Semicolon)
	}
}

// ifChain reads "else if" in a loop, since a chain can be longer than statements may nest.
func (p *Parser) ifChain(first *Stmt) {
	for s, links := first, 0; ; links++ {
		s.Kind, s.Cond = StmtIf, p.condition()
		s.Body = p.statement()
		if !p.acceptWord(kwElse) {
			break
		}
		start, next := p.cursor, p.newStmt(StmtIf)
		next.Attributes = p.attributeList(nil)
		if !p.acceptWord(kwIf) {
			p.rewind(start)
			s.Else = p.statement()
			break
		}
		s.Else, s = next, next
		if links == source.MaxChain {
			p.chainTooLong()
		}
	}
	for s := first.Else; s != nil && s.Kind == StmtIf; s = s.Else {
		s.End = p.at
	}
}

func (p *Parser) forLoop(s *Stmt) {
	s.Kind = StmtFor
	p.expect(pp.LParen)
	s.Init = p.clause(pp.Semicolon)
	s.Cond = p.clause(pp.Semicolon)
	if !p.accept(pp.RParen) {
		s.X = p.enclosed(pp.RParen)
	}
	s.Body = p.statement()
}

// condition reads "(...)".
func (p *Parser) condition() *Stmt {
	p.expect(pp.LParen)
	if p.tok == pp.RParen {
		p.expected("an expression")
	}
	return p.clause(pp.RParen)
}

// clause reads an expression, a declaration or nothing, and the token that ends it.
func (p *Parser) clause(end pp.Kind) *Stmt {
	if p.accept(end) {
		return nil
	}
	s := p.newStmt(StmtExpr)
	p.simple(s)
	s.End = p.at
	p.expect(end)
	return s
}

// simple reads an expression or the declaration of variables.
func (p *Parser) simple(s *Stmt) {
	if !p.atDeclaration() {
		s.Kind, s.X = StmtExpr, p.expression()
		return
	}
	p.variables(s)
}

// atNameInParentheses reports whether a statement such as "float (x) = 1;" is at hand. Without
// an initializer it looks like a call, so the type must be one that no function can be named after.
func (p *Parser) atNameInParentheses() bool {
	if p.tok != pp.Ident || p.peek(1).Kind != pp.LParen || p.peek(2).Kind != pp.Ident || p.peek(3).Kind != pp.RParen {
		return false
	}
	if p.peek(4).Kind == pp.Assign {
		return p.classOf(p.sym)&isType != 0
	}
	next := p.peek(4).Kind
	return (next == pp.Semicolon || next == pp.LBracket) && p.sym != kwVoid && p.isNumeric(p.sym)
}

func (p *Parser) variables(s *Stmt) {
	d := p.newDecl()
	s.Kind, s.Decl, d.Start, d.Attributes = StmtDecl, d, p.at, s.Attributes
	p.declaratorList(d, p.specifiers())
	d.End = p.at
}

// atDeclaration reports whether a type and then a name are at hand.
func (p *Parser) atDeclaration() bool {
	switch next := p.peek(1).Kind; {
	case p.tok != pp.Ident && p.tok != pp.ColonColon:
		return false
	case p.atSpecifier():
		return true
	case p.sym >= kwIf && p.sym <= lastKeyword:
		return false
	case p.tok == pp.Ident && next != pp.Less && next != pp.ColonColon:
		return next == pp.Ident || next == pp.LBracket && p.peek(2).Kind == pp.LBracket
	}
	defer p.rewind(p.cursor)
	_, ok := p.skipName(true)
	return ok && p.tok == pp.Ident
}
