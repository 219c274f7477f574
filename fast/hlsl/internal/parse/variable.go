package parse

import (
	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// read gives the value of a variable or constant that owner declares.
func (p *Parser) read(sym *symbol, owner *scope) operand {
	if sym.origin != nil {
		sym = sym.origin
	}
	switch sym.kind {
	case localSymbol:
		return p.readLocal(sym)
	case staticSymbol:
		return p.readStatic(sym)
	case uniformSymbol:
		x := sym.known
		x.root, p.frame.touches = sym, true
		return x
	case fieldSymbol:
		return p.readField(p.this(), sym, owner)
	}
	return sym.known
}

func (p *Parser) this() operand {
	if p.frame.this == nil {
		return unknown()
	}
	return p.readLocal(p.frame.this)
}

func (p *Parser) readLocal(v *symbol) operand {
	x := v.known
	// A loop may write to the variable further on, and come back here.
	stale := (x.typ != nil || v.settled != 0) && v.loops < p.frame.loops && !v.fixed && p.isWrittenAgain(v.name)
	if x.typ == nil || stale {
		x = operand{typ: v.Type, node: p.whole(v.node, v.Type)}
	}
	if x.root, x.whole = v, true; x.typ == v.Type && canSettle(v.Type) {
		if x.extent, x.settled = (extent{0, uint8(v.Components()), true}), v.settled; stale {
			x.settled = p.presume(v)
		}
	}
	return x
}

func (p *Parser) readStatic(v *symbol) operand {
	x := operand{typ: v.Type}
	if v.initial != nil {
		x = p.evaluate(v.initial)
		if v.Has(types.Const) || x.value != 0 && x.typ.Kind == types.KindScalar && !p.mayBeWritten(v.name) {
			return x
		}
	}
	if v.node == 0 {
		v.node = p.graph.Variable(x.node)
	}
	return operand{typ: x.typ, node: p.whole(v.node, x.typ), root: v}
}

// mayBeWritten reports whether anything by a name is in a place where it could be
// written, other than in one declaration with an initializer.
func (p *Parser) mayBeWritten(name pp.Symbol) bool {
	p.survey()
	return p.names[name].writes > 1
}

// isWrittenAgain is like [Parser.mayBeWritten] for the function being read.
func (p *Parser) isWrittenAgain(name pp.Symbol) bool {
	body := p.frame.body
	if p.localWrites[bodyName{body.start, 0}] == 0 && p.spend(body.end-body.start) {
		p.localWrites[bodyName{body.start, 0}] = 1 // marks the body as counted
		for i := body.start + 1; i < body.end; i++ {
			if p.couldWrite(i) {
				p.localWrites[bodyName{body.start, p.tokens[i].Sym}]++
			}
		}
	}
	return p.localWrites[bodyName{body.start, name}] != 1
}

type bodyName struct {
	body int
	name pp.Symbol
}

// survey looks over all the tokens, once, for what holds of the unit as a whole.
func (p *Parser) survey() {
	if p.surveyed {
		return
	}
	p.surveyed, p.hasPrecise = true, p.tokens[0].Sym == kwPrecise
	for i := 1; i < len(p.tokens)-1; i++ {
		t := p.tokens[i]
		if p.couldWrite(i) {
			p.names[t.Sym].writes = min(p.names[t.Sym].writes+1, 2)
		}
		p.hasPrecise = p.hasPrecise || t.Sym == kwPrecise
	}
}

// couldWrite reports whether a token, neither first nor last, is a name that may be written there.
func (p *Parser) couldWrite(at int) bool {
	if p.tokens[at].Kind != pp.Ident {
		return false
	}
	word, before, after := p.tokens[max(at-2, 0)].Sym, p.tokens[at-1].Kind, p.tokens[at+1].Kind
	switch after {
	case pp.PlusPlus, pp.MinusMinus, pp.Dot, pp.LBracket:
		return true
	case pp.Comma, pp.RParen: // an out argument
		if before == pp.Comma || before == pp.ColonColon || before == pp.Dot || before == pp.RParen || before == pp.LParen && word != kwIf {
			return true
		}
	}
	return after >= pp.Assign || before == pp.PlusPlus || before == pp.MinusMinus
}

// assign stores a value in what an operand refers to.
func (p *Parser) assign(to, value operand) {
	v := to.root
	value.node = p.storable(value, to)
	if p.dead || !to.whole || !p.isReplaceable(v) {
		p.store(to, value)
		return
	}
	v.written, v.node, v.known, v.settled = true, p.graph.Variable(value.node), operand{}, 0
	switch {
	case value.typ != v.Type:
	case value.isKnown():
		v.known = value.asKnown(p)
	default:
		v.settled = value.settled
	}
}

// isReplaceable reports whether a store here does away with what a local held in that place.
func (p *Parser) isReplaceable(v *symbol) bool {
	return !v.shared && !v.escapes && v.region == p.frame.region && v.Kind != types.KindUnknown
}

// modify stores in what an operand refers to, or in a part of it, or only maybe.
func (p *Parser) modify(to operand, value flow.Node) { p.store(to, operand{node: value}) }

// store is like [Parser.modify]. If x has a type, all of what to refers to becomes x.
func (p *Parser) store(to, x operand) {
	v := to.root
	if p.dead {
		return
	}
	value := p.graph.Join(x.node, p.moved(to, to.typ)) // for any index on the way there
	stored := p.graph.Gate(p.graph.Join(value, p.frame.control), to.key)
	switch {
	case to.typ.Kind == types.KindUnknown || v == nil:
		p.effect(value)
	case v.kind == staticSymbol && v.node != 0 && !v.Has(types.GroupShared) && !p.opts.Library:
		p.frame.effects = p.graph.Join(p.frame.effects, p.graph.Gate(stored, v.node)) // if it is ever read
	case v.shared:
		p.effect(value)
	}
	if v == nil || v.kind == uniformSymbol || v.fixed && v.Has(types.Const) {
		return
	}
	p.resettle(to, x)
	v.written, v.known = true, operand{}
	if !v.shared || v.HasObjects() { // what is in a shared one is reached anyway
		p.graph.Assign(v.node, stored)
	}
}

// An initializer is that of a static or a parameter, read when it is first needed.
type initializer struct {
	footprint
	at    int
	scope *scope
	value operand // only its type, until it has been read
	begun bool
}

func (p *Parser) newInitializer(at int, in *scope, t *types.Type) *initializer {
	return p.lazyArena.New(initializer{at: at, scope: in, value: operand{typ: t}})
}

// evaluate gives an initializer's value, and takes on what it does.
func (p *Parser) evaluate(in *initializer) operand {
	if !in.begun && p.enter() {
		in.begun = true
		saved := p.visit(in.at, in.scope)
		outer := p.enterFrame()
		p.quiet = false
		p.use(in.value.typ, p.pos())
		x := p.initial(in.value.typ)
		if p.tok != pp.Semicolon && p.tok != pp.Comma && p.tok != pp.RParen {
			p.expect(pp.Semicolon)
		}
		if p.failure != 0 {
			p.mention(p.failure)
			p.seek(in.at)
			p.skipExpression()
			p.assumeUsed(span{in.at, p.at})
			x = operand{typ: in.value.typ}
		}
		x = x.within(operand{}, 0)
		in.value, in.footprint, p.graph.Owner = x, p.frame.footprint, outer
		p.resume(saved)
		p.leave()
	}
	p.include(in.footprint)
	return in.value
}

// initial reads the initial value of a variable of type t. An array without a
// size takes it from there.
func (p *Parser) initial(t *types.Type) operand {
	p.complete(t)
	if p.tok != pp.LBrace {
		x := p.assignment()
		if t.Kind == types.KindUnknown && t.Fault() == 0 { // auto
			if x.typ.Scalar.IsLiteral() {
				return p.convert(x, p.types.Like(x.typ, x.typ.Scalar.Concrete()))
			}
			return x
		}
		return p.convert(x, t)
	}
	base := len(p.operands)
	p.initializerList()
	x := p.construct(t, p.operands[base:])
	p.operands = p.operands[:base]
	return x
}

// initializerList pushes the items of a list. Inner braces mean nothing in HLSL.
func (p *Parser) initializerList() {
	if !p.enter() {
		return
	}
	for p.next(); p.tok != pp.RBrace && p.tok != pp.EOF; {
		if p.tok == pp.LBrace {
			p.initializerList()
		} else {
			x := p.assignment()
			p.operands = append(p.operands, x)
		}
		if !p.accept(pp.Comma) {
			break
		}
	}
	p.expect(pp.RBrace)
	p.leave()
}
