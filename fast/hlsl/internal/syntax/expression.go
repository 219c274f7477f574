package syntax

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

// newExpr starts a node at the current token.
func (p *Parser) newExpr(kind ExprKind) *Expr {
	p.grow(1)
	e := p.exprs.Zero()
	e.Kind, e.Op, e.Start, e.At = kind, p.tok, p.at, p.at
	return e
}

// extend starts a node at the operator that follows its first operand, and reads the operator.
func (p *Parser) extend(kind ExprKind, x *Expr) *Expr {
	e := p.newExpr(kind)
	e.X, e.Start = x, x.Start
	p.next()
	return e
}

// finish ends a node. Chains such as a + b + c take no recursion here but do in
// later passes, so their height is limited.
func (p *Parser) finish(e *Expr) *Expr {
	e.End = p.at
	if e.X != nil {
		e.height = e.X.height + 1
	}
	if e.Y != nil {
		e.height = max(e.height, e.Y.height+1)
	}
	for _, arg := range e.Args {
		e.height = max(e.height, arg.height+1)
	}
	if e.height > source.MaxChain {
		p.chainTooLong()
	}
	return e
}

func (p *Parser) chainTooLong() {
	p.text.Halt(p.pos(), "operators or else-ifs are chained more than %d times, which is the limit", source.MaxChain)
	p.stop()
}

// bad stands in for an expression in a statement or declaration that has failed.
func (p *Parser) bad() *Expr { return p.finish(p.newExpr(ExprBad)) }

func (p *Parser) expression() *Expr {
	x := p.assignment()
	for p.tok == pp.Comma {
		x = p.extend(ExprBinary, x)
		x.Y = p.assignment()
		p.finish(x)
	}
	return x
}

// enclosed reads an expression and the token that closes it.
func (p *Parser) enclosed(end pp.Kind) *Expr {
	outside := p.inAngles
	p.inAngles = false
	x := p.expression()
	p.inAngles = outside
	p.expect(end)
	return x
}

// initialValue reads an expression or a list in braces.
func (p *Parser) initialValue() *Expr {
	if p.tok != pp.LBrace {
		return p.assignment()
	}
	if !p.enter() {
		return p.bad()
	}
	e, mark := p.newExpr(ExprList), p.exprLists.Mark()
	p.next()
	for more := p.tok != pp.RBrace; more; more = p.accept(pp.Comma) && p.tok != pp.RBrace {
		p.exprLists.Push(p.initialValue())
	}
	p.expect(pp.RBrace)
	e.Args = p.exprLists.Finish(mark)
	p.text.Leave()
	return p.finish(e)
}

func (p *Parser) assignment() *Expr {
	if !p.enter() {
		return p.bad()
	}
	x := p.afterOperand(p.unary())
	p.text.Leave()
	return x
}

// afterOperand reads the rest of an assignment expression that starts with x.
func (p *Parser) afterOperand(x *Expr) *Expr {
	x = p.binary(x, 1)
	switch {
	case p.tok == pp.Question:
		e := p.extend(ExprConditional, x)
		e.Args = p.exprLists.Make(3)
		e.X, e.Args[0] = nil, x
		e.Args[1] = p.enclosed(pp.Colon)
		e.Args[2] = p.assignment()
		return p.finish(e)
	case p.tok >= pp.Assign:
		e := p.extend(ExprBinary, x)
		e.Y = p.initialValue()
		return p.finish(e)
	}
	return x
}

// binary reads the operators after x that bind at least as tightly as lowest.
func (p *Parser) binary(x *Expr, lowest int) *Expr {
	for {
		precedence := p.tok.Precedence()
		if precedence < lowest || p.inAngles && (p.tok == pp.Greater || p.tok == pp.Shr) {
			return x
		}
		x = p.extend(ExprBinary, x)
		x.Y = p.binary(p.unary(), precedence+1)
		p.finish(x)
	}
}

func (p *Parser) unary() *Expr {
	if p.tok == pp.Ident && p.sym != kwSizeof || p.tok == pp.Number {
		return p.postfix(p.primary())
	}
	if !p.enter() {
		return p.bad()
	}
	defer p.text.Leave()
	switch op := p.tok; {
	case op == pp.Plus, op == pp.Minus, op == pp.Not, op == pp.Tilde, op == pp.PlusPlus, op == pp.MinusMinus:
		e := p.newExpr(ExprPrefix)
		p.next()
		e.X = p.unary()
		return p.finish(e)
	case p.sym == kwSizeof:
		return p.sizeof()
	case op != pp.LParen:
		return p.postfix(p.primary())
	case p.atCast():
		e := p.newExpr(ExprCast)
		p.next()
		e.Type = p.typeID()
		p.expect(pp.RParen)
		e.X = p.unary()
		return p.finish(e)
	}
	p.next()
	return p.postfix(p.enclosed(pp.RParen))
}

// atCast reports whether the "(" at hand starts a cast. Only where the next token
// could also follow an operand does that depend on what the name was declared as.
func (p *Parser) atCast() bool {
	defer p.rewind(p.cursor)
	c, ok := p.skipParenthesizedType()
	switch p.tok {
	case pp.Ident, pp.Number, pp.String, pp.Char, pp.Not, pp.Tilde, pp.ColonColon:
		return ok
	case pp.LParen:
		return ok && c&isType != 0
	case pp.Plus, pp.Minus, pp.PlusPlus, pp.MinusMinus:
		return ok && c&(isType|isValue) == isType
	}
	return false
}

func (p *Parser) sizeof() *Expr {
	e := p.newExpr(ExprSizeof)
	p.next()
	start := p.cursor
	c, ok := class(0), false
	if p.tok == pp.LParen {
		c, ok = p.skipParenthesizedType()
		p.rewind(start)
	}
	switch {
	case ok && c&(isType|isValue) == isType:
		p.next()
		e.X = p.typeOrConstructor()
		p.expect(pp.RParen)
	case ok:
		p.next()
		e.X = p.postfix(p.enclosed(pp.RParen))
	default:
		e.X = p.unary()
	}
	return p.finish(e)
}

func (p *Parser) primary() *Expr {
	e := p.newExpr(ExprLiteral)
	switch {
	case p.tok == pp.Ident && (p.sym > lastKeyword || p.sym >= kwGloballycoherent && p.sym < kwStruct), p.tok == pp.ColonColon:
		e.Kind = ExprName
		p.nameIn(e, asValue)
	case p.tok == pp.Number, p.tok == pp.Char, p.sym == True, p.sym == False:
		e.Sym = p.sym
		p.next()
	case p.tok == pp.String:
		for p.tok == pp.String {
			p.next()
		}
	case p.acceptWord(This):
		e.Kind = ExprThis
	case p.acceptWord(kwStaticCast):
		p.expect(pp.Less)
		e.Kind, e.Type = ExprCast, p.typeID()
		p.closeAngle()
		p.expect(pp.LParen)
		e.X = p.enclosed(pp.RParen)
		return p.finish(e)
	case p.sym == kwUnsigned || p.sym == kwTypename || p.sym == kwDecltype:
		e.Kind, e.Type = ExprType, p.specifiers()
	case p.tok == pp.Ident && !p.isReserved():
		e.Kind = ExprName
		p.nameIn(e, asValue)
	default:
		e.Kind = ExprBad
		p.expected("an expression")
	}
	e.End = p.at
	return e
}

// isReserved tells the keywords that cannot be names from those that some version of HLSL allows.
func (p *Parser) isReserved() bool {
	return p.sym >= kwIf || p.sym == kwStruct || p.sym == kwConst || p.sym == kwStatic
}

// nameIn reads the name of an ExprName or ExprMember.
func (p *Parser) nameIn(e *Expr, use nameUse) {
	next := p.peek(1).Kind
	if p.tok == pp.Ident && next != pp.Less && next != pp.ColonColon && p.sym != kwOperator && p.sym != kwTemplate {
		e.Sym, e.At = p.sym, p.at
		p.next()
		return
	}
	var n Name
	p.name(&n, use)
	e.Sym, e.At = n.Sym, n.At
	if n.Qualifier != nil || n.Global || n.HasArgs {
		e.Name = p.nameNodes.New(n)
	}
}

func (p *Parser) postfix(x *Expr) *Expr {
	for {
		switch p.tok {
		case pp.Dot, pp.Arrow:
			x = p.extend(ExprMember, x)
			p.nameIn(x, asMember)
		case pp.LBracket:
			x = p.extend(ExprIndex, x)
			x.Y = p.enclosed(pp.RBracket)
		case pp.LParen:
			call := p.newExpr(ExprCall)
			call.X, call.Start, call.Args = x, x.Start, p.arguments()
			x = call
		case pp.PlusPlus, pp.MinusMinus:
			x = p.extend(ExprPostfix, x)
		default:
			return x
		}
		p.finish(x)
	}
}

// arguments reads "(...)".
func (p *Parser) arguments() []*Expr {
	mark, outside := p.exprLists.Mark(), p.inAngles
	p.inAngles = false
	p.expect(pp.LParen)
	for more := p.tok != pp.RParen; more; more = p.accept(pp.Comma) {
		p.exprLists.Push(p.assignment())
	}
	p.expect(pp.RParen)
	p.inAngles = outside
	return p.exprLists.Finish(mark)
}
