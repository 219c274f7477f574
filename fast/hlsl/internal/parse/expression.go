package parse

import (
	"bytes"
	"math"
	"strconv"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (p *Parser) expression() operand {
	x := p.assignment()
	for p.accept(pp.Comma) {
		x = p.assignment()
	}
	return x
}

// enclosed reads an expression and the bracket that closes it.
func (p *Parser) enclosed(end pp.Kind) operand {
	outside := p.inAngles
	p.inAngles = false
	x := p.expression()
	p.inAngles = outside
	p.expect(end)
	return x
}

func (p *Parser) assignment() operand {
	if !p.enter() {
		return unknown()
	}
	x := p.binary(p.unary(), 1)
	switch op := p.tok; {
	case op == pp.Question:
		x = p.conditional(x)
	case op == pp.Assign:
		p.next()
		value := p.initial(x.typ)
		p.assign(x, value)
		x = operand{typ: x.typ, node: value.node, root: x.root}
	case op > pp.Assign:
		p.next()
		x = p.update(x, op-pp.PlusAssign+pp.Plus, p.assignment())
	}
	p.leave()
	return x
}

// update applies a binary operator to a variable in place.
func (p *Parser) update(x operand, op pp.Kind, y operand) operand {
	value := p.convert(p.operate(op, x, y), x.typ)
	p.assign(x, value)
	return operand{typ: x.typ, node: value.node, root: x.root}
}

// binary reads the operators after x that bind at least as tightly as lowest.
func (p *Parser) binary(x operand, lowest int) operand {
	for {
		op := p.tok
		precedence := op.Precedence()
		if precedence < lowest || p.inAngles && (op == pp.Greater || op == pp.Shr) {
			return x
		}
		if p.next(); op == pp.AmpAmp || op == pp.PipePipe {
			x = p.logical(op, x)
		} else {
			x = p.operate(op, x, p.binary(p.unary(), precedence+1))
		}
	}
}

// logical reads what follows && or ||. They short-circuit only from HLSL 2021 on.
func (p *Parser) logical(op pp.Kind, x operand) operand {
	decides := func(x operand) bool {
		truth, known := p.truth(x)
		return known && truth == (op == pp.PipePipe)
	}
	before, dead := p.branch(x.node), p.dead
	p.dead = dead || decides(x) && p.opts.Version >= 2021
	y := p.binary(p.unary(), op.Precedence()+1)
	p.dead = dead
	p.merge(before)
	result := p.operate(op, x, y)
	if (decides(x) || decides(y)) && (result.typ.Components() == 1 || p.opts.Version >= 2021) {
		return p.scalar(types.Truth(op == pp.PipePipe))
	}
	return result
}

func (p *Parser) conditional(condition operand) operand {
	truth, known := p.truth(condition)
	before, dead, lazy := p.branch(condition.node), p.dead, known && p.opts.Version >= 2021
	p.next()
	p.dead = dead || lazy && !truth
	a := p.enclosed(pp.Colon)
	p.dead = dead || lazy && truth
	b := p.assignment()
	p.dead = dead
	p.merge(before)
	return p.selection(condition, a, b)
}

// selection gives the value of "condition ? a : b".
func (p *Parser) selection(condition, a, b operand) operand {
	t := p.types.Common(a.typ, b.typ)
	if condition.typ.Components() > 1 && t.Components() == 1 {
		t = p.types.Like(condition.typ, t.Scalar)
	}
	truth, known := p.truth(condition)
	switch {
	case known && truth:
		return p.convert(a, t)
	case known:
		return p.convert(b, t)
	}
	if t.Scalar.IsLiteral() {
		t = p.types.Like(t, t.Scalar.Concrete())
	}
	return operand{typ: t, node: p.graph.Join(condition.node, p.graph.Join(a.node, b.node))}
}

// operate applies a binary operator.
func (p *Parser) operate(op pp.Kind, x, y operand) operand {
	if !x.typ.IsNumeric() || !y.typ.IsNumeric() {
		return p.callMethod(operatorName(op), x, y)
	}
	common := p.types.Common(x.typ, y.typ)
	switch {
	case (op == pp.Shl || op == pp.Shr) && x.typ.Scalar > types.LiteralInt:
		common = p.types.Like(common, x.typ.Scalar)
	case common.Scalar == types.Bool:
		common = p.types.Like(common, types.Int)
	}
	result := operand{typ: common, node: p.graph.Join(x.node, y.node)}
	if op == pp.AmpAmp || op == pp.PipePipe || op >= pp.Less {
		result.typ = p.types.Like(common, types.Bool)
	}
	if x.value == 0 || y.value == 0 {
		if (op == pp.Amp || op == pp.Star) && (p.isZero(x) || p.isZero(y)) && (!common.Scalar.IsFloat() || p.isFastMath()) {
			return p.fold(result, func(int) types.Constant { return types.Truth(false) })
		}
		return result
	}
	a, b := p.values(x), p.values(y)
	return p.fold(result, func(i int) types.Constant {
		return componentAs(a, x.typ, common, i).To(common.Scalar).Binary(op, componentAs(b, y.typ, common, i).To(common.Scalar))
	})
}

// isFastMath reports whether DXC may take every float to be finite.
func (p *Parser) isFastMath() bool {
	p.survey()
	return !p.opts.StrictFloats && !p.hasPrecise
}

func (p *Parser) isZero(x operand) bool {
	truth, known := p.truth(x)
	return known && !truth
}

func (p *Parser) unary() operand {
	if p.tok == pp.Ident && p.sym != kwSizeof || p.tok == pp.Number {
		return p.postfix(p.primary())
	}
	if !p.enter() {
		return unknown()
	}
	defer p.leave()
	switch op := p.tok; {
	case op == pp.Plus || op == pp.Minus || op == pp.Not || op == pp.Tilde:
		p.next()
		return p.prefix(op, p.unary())
	case op == pp.PlusPlus || op == pp.MinusMinus:
		p.next()
		return p.step(p.unary())
	case p.acceptWord(kwSizeof):
		return p.sizeof()
	case p.accept(pp.LParen):
		if t, ok := p.parenthesizedType(); ok {
			pos := p.pos()
			return p.cast(p.unary(), t, pos)
		}
		return p.postfix(p.enclosed(pp.RParen))
	}
	return p.postfix(p.primary())
}

// parenthesizedType reads a type and ")", if that is what follows a "(".
func (p *Parser) parenthesizedType() (*types.Type, bool) {
	d, ok := p.tryType()
	if ok {
		d.Type = p.dimensions(d.Type)
		p.complete(d.Type)
		p.expect(pp.RParen)
	}
	return d.Type, ok
}

func (p *Parser) cast(x operand, t *types.Type, pos pp.Pos) operand {
	if x.typ.Object != types.HeapItem { // which the conversion sees to
		p.use(t, pos)
	}
	return p.convert(x, t).within(x, 0) // a cast can be an out argument
}

func (p *Parser) prefix(op pp.Kind, x operand) operand {
	if !x.typ.IsNumeric() {
		return p.callMethod(operatorName(op), x)
	}
	s := x.typ.Scalar
	if op == pp.Not {
		s = types.Bool
	} else if s == types.Bool {
		s = types.Int
	}
	result := operand{typ: p.types.Like(x.typ, s), node: x.node}
	if list := p.values(x); list != nil {
		return p.fold(result, func(i int) types.Constant { return list[i].To(s).Unary(op) })
	}
	return result
}

// step applies ++ or --.
func (p *Parser) step(x operand) operand {
	p.modify(x, 0)
	return operand{typ: x.typ, node: x.node, root: x.root}
}

func (p *Parser) sizeof() operand {
	start, dead := p.cursor, p.dead
	t, isType := types.Unknown, false
	if p.accept(pp.LParen) {
		t, isType = p.parenthesizedType()
	}
	if !isType {
		p.rewind(start)
		p.dead = true
		t = p.unary().typ
		p.dead = dead
	}
	if p.complete(t); t.Fault() != 0 {
		return operand{typ: p.types.Faulty(t.Fault())}
	}
	if size, ok := p.Layouts.SizeOf(t); ok {
		return p.scalar(types.Integer(types.Uint, int64(size)))
	}
	return operand{typ: p.types.Scalar(types.Uint)}
}

func (p *Parser) primary() operand {
	var x operand
	switch {
	case p.tok == pp.Number:
		x = p.scalar(p.number(p.text.Bytes(p.sym)))
	case p.tok == pp.Char:
		x = p.scalar(types.Integer(types.LiteralInt, p.text.CharValue(p.tokens[p.at])))
	case p.tok == pp.String:
		x = operand{typ: types.String, value: int32(p.at)}
		for p.peek().Kind == pp.String {
			p.next()
		}
	case p.sym == kwTrue || p.sym == kwFalse:
		x = p.scalar(types.Truth(p.sym == kwTrue))
	case p.sym == kwThis:
		x = p.this()
	case p.sym == kwStaticCast:
		return p.staticCast()
	case p.sym == kwUnsigned || p.sym == kwTypename:
		return p.constructor(p.specifiers().Type)
	case p.tok == pp.Ident || p.tok == pp.ColonColon:
		return p.named()
	default:
		p.expected("an expression")
		return unknown()
	}
	p.next()
	return x
}

func (p *Parser) staticCast() operand {
	pos := p.pos()
	p.next()
	p.expect(pp.Less)
	t := p.typeID().Type
	p.complete(t)
	p.closeAngle()
	p.expect(pp.LParen)
	return p.cast(p.enclosed(pp.RParen), t, pos)
}

// named reads a variable, a call or a constructor.
func (p *Parser) named() operand {
	if v := p.names[p.sym].local; v != nil && v.frame == p.frame && v.kind == localSymbol && v.origin == nil && p.peek().Kind != pp.ColonColon {
		p.next()
		return p.readLocal(v)
	}
	switch e := p.name(anySymbol); {
	case e.Type != nil:
		return p.constructor(e.Type)
	case e.sym != nil && e.sym.kind <= fieldSymbol:
		return p.read(e.sym, e.owner)
	case p.tok != pp.LParen:
		if e.through != nil && e.through.Fault() != 0 {
			return operand{typ: p.types.Faulty(e.through.Fault())}
		}
		if e.sym == nil {
			p.undeclared = e.name
		}
		return unknown()
	case e.owner != nil && e.owner.kind == recordScope:
		return p.call(&e, p.this())
	default:
		return p.call(&e, operand{typ: types.Void})
	}
}

func (p *Parser) constructor(t *types.Type) operand {
	pos := p.pos()
	p.complete(t)
	args := p.argumentList(unknown())
	defer p.dropOperands(args)
	if len(args) == 2 {
		return p.cast(args[1], t, pos)
	}
	return p.construct(t, args[1:])
}

// number gives the value of a literal, or none if it is not a valid one.
func (p *Parser) number(text []byte) types.Constant {
	if n, ok := pp.ParseInteger(text); ok {
		return types.Integer(p.integerType(n), int64(n.Value))
	}
	s := types.LiteralFloat
	if p.opts.Version > 2021 {
		s = types.Float
	}
	if bytes.HasSuffix(text, []byte("#INF")) {
		return types.Real(s, math.Inf(1))
	}
	digits := text[:len(text)-1]
	switch text[len(text)-1] | 0x20 {
	case 'f':
		s = types.Float
	case 'l':
		s = types.Double
	case 'h':
		s = types.ScalarNamed([]byte("half"), p.opts.Native16Bit)
	default:
		digits = text
	}
	f, err := strconv.ParseFloat(string(digits), 64)
	if err != nil && !math.IsInf(f, 0) {
		return types.Constant{}
	}
	return types.Real(s, f)
}

func (p *Parser) integerType(n pp.Integer) types.Scalar {
	wide := n.Long || n.Value > math.MaxUint32
	switch {
	case n.Unsigned && wide, n.Value > math.MaxInt64:
		return types.Uint64
	case n.Unsigned:
		return types.Uint
	case !n.Long && p.opts.Version <= 2021:
		return types.LiteralInt
	case wide || n.Value > math.MaxInt32 && n.Decimal:
		return types.Int64
	case n.Value > math.MaxInt32:
		return types.Uint
	}
	return types.Int
}
