package pp

import "github.com/dxabi/dxabi/fast/abi"

// A value is a number in an #if, where every type has 64 bits.
type value struct {
	bits     uint64
	unsigned bool
}

func truth(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

// An evaluator reads the expression of an #if by precedence climbing. After an
// error it sees only EOF.
type evaluator struct {
	p      *Preprocessor
	tok    Token
	end    Pos // of the line
	depth  int
	failed bool
}

// evaluate reports whether the condition of an #if or #elif holds.
func (p *Preprocessor) evaluate(f *frame, d directive) bool {
	p.beginAlone(p.operands(f, d))
	defer p.endAlone()
	e := evaluator{p: p, end: f.base + Pos(d.end)}
	e.advance()
	v := e.list(true)
	if e.tok.Kind != EOF {
		e.fail(e.tok.Pos, "token is not a valid binary operator in a preprocessor expression")
	}
	return v.bits != 0 && !e.failed
}

func (e *evaluator) advance() {
	if e.failed {
		return
	}
	e.tok = e.p.nextExpanded()
	if e.tok.Kind == EOF {
		e.tok.Pos = e.end
	}
}

func (e *evaluator) fail(pos Pos, message string) {
	if !e.failed {
		e.p.errorf(pos, CodeBadCondition, "%s", message)
	}
	e.failed, e.tok = true, Token{Kind: EOF}
}

func (e *evaluator) expect(kind Kind) {
	if e.tok.Kind != kind {
		e.fail(e.tok.Pos, "expected '"+kind.String()+"' in preprocessor expression")
	}
	e.advance()
}

// descend counts a level of nesting, which the caller takes off again.
func (e *evaluator) descend() {
	e.depth++
	if e.depth > abi.MaxConditionDepth && !e.failed {
		e.p.fatalf(e.tok.Pos, CodeLimit, "the condition nests more deeply than the limit of %d", abi.MaxConditionDepth)
		e.failed, e.tok = true, Token{Kind: EOF}
	}
}

// list reads expressions separated by commas. Here and below, live is false in an
// operand whose value is not used, where dividing by zero is no error.
func (e *evaluator) list(live bool) value {
	v := e.choice(live)
	for e.tok.Kind == Comma {
		e.advance()
		v = e.choice(live)
	}
	return v
}

func (e *evaluator) choice(live bool) value {
	test := e.binary(1, live)
	if e.tok.Kind != Question {
		return test
	}
	e.descend()
	e.advance()
	yes := e.list(live && test.bits != 0)
	e.expect(Colon)
	no := e.choice(live && test.bits == 0)
	e.depth--
	if test.bits != 0 {
		return value{yes.bits, yes.unsigned || no.unsigned}
	}
	return value{no.bits, yes.unsigned || no.unsigned}
}

func (e *evaluator) binary(precedence int, live bool) value {
	left := e.unary(live)
	for e.tok.Kind.Precedence() >= precedence {
		op := e.tok
		e.advance()
		decided := op.Kind == AmpAmp && left.bits == 0 || op.Kind == PipePipe && left.bits != 0
		right := e.binary(op.Kind.Precedence()+1, live && !decided)
		if right.bits != 0 || op.Kind != Slash && op.Kind != Percent {
			left = apply(op.Kind, left, right)
		} else if live {
			e.fail(op.Pos, "division by zero in preprocessor expression")
		}
	}
	return left
}

func (e *evaluator) unary(live bool) value {
	op := e.tok.Kind
	if op != Plus && op != Minus && op != Tilde && op != Not && op != LParen {
		v := e.operand()
		e.advance()
		return v
	}
	e.descend()
	defer func() { e.depth-- }()
	e.advance()
	if op == LParen {
		v := e.list(live)
		e.expect(RParen)
		return v
	}
	v := e.unary(live)
	switch op {
	case Minus:
		v.bits = -v.bits
	case Tilde:
		v.bits = ^v.bits
	case Not:
		v = truth(v.bits == 0)
	}
	return v
}

func (e *evaluator) operand() value {
	switch p := e.p; e.tok.Kind {
	case Ident:
		if e.tok.Sym == p.words.defined {
			return e.defined()
		}
		return truth(e.tok.Sym == p.words.truth)
	case Number:
		if n, ok := ParseInteger(p.bytes(e.tok.Sym)); ok {
			return value{n.Value, n.Unsigned || int64(n.Value) < 0}
		}
		e.fail(e.tok.Pos, "'"+p.brief(e.tok.Sym)+"' in a preprocessor expression is not an integer of at most 64 bits")
	case Char:
		return value{bits: uint64(p.CharValue(e.tok))}
	default:
		e.fail(e.tok.Pos, "expected value in preprocessor expression")
	}
	return value{}
}

// defined reads the operand of defined, which is not expanded.
func (e *evaluator) defined() value {
	name := e.p.next()
	parenthesized := name.Kind == LParen
	if parenthesized {
		name = e.p.next()
	}
	if name.Kind != Ident {
		e.fail(e.tok.Pos, "expected a macro name after 'defined'")
	} else if parenthesized && e.p.next().Kind != RParen {
		e.fail(name.Pos, "missing ')' after 'defined'")
	}
	return truth(e.p.isDefined(name.Sym))
}

// apply computes a binary operator, with C's conversions. A divisor is not zero.
func apply(op Kind, x, y value) value {
	a, b, unsigned := x.bits, y.bits, x.unsigned || y.unsigned
	switch op {
	case Plus:
		return value{a + b, unsigned}
	case Minus:
		return value{a - b, unsigned}
	case Star:
		return value{a * b, unsigned}
	case Slash, Percent:
		return value{divide(op, a, b, unsigned), unsigned}
	case Amp:
		return value{a & b, unsigned}
	case Pipe:
		return value{a | b, unsigned}
	case Caret:
		return value{a ^ b, unsigned}
	case Shl:
		return value{a << b, x.unsigned}
	case Shr:
		if x.unsigned {
			return value{a >> min(b, 63), true}
		}
		return value{bits: uint64(int64(a) >> b)}
	case AmpAmp:
		return truth(a != 0 && b != 0)
	case PipePipe:
		return truth(a != 0 || b != 0)
	}
	less := unsigned && a < b || !unsigned && int64(a) < int64(b)
	switch {
	case a == b:
		return truth(op == Equal || op == LessEqual || op == GreaterEqual)
	case less:
		return truth(op == NotEqual || op == Less || op == LessEqual)
	}
	return truth(op == NotEqual || op == Greater || op == GreaterEqual)
}

func divide(op Kind, a, b uint64, unsigned bool) uint64 {
	quotient := uint64(int64(a) / int64(b))
	if unsigned {
		quotient = a / b
	}
	if op == Percent {
		return a - quotient*b
	}
	return quotient
}
