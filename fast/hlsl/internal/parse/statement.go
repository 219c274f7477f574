package parse

import (
	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// An ending says how a statement can finish.
type ending uint8

const (
	proceeds ending = iota // it may go on to the next
	jumpsOut               // it always breaks, continues or returns
	returns                // it always returns
)

func (p *Parser) statement() ending {
	if !p.enter() {
		return proceeds
	}
	start := p.at
	end := p.statementProper()
	if p.failure != 0 {
		p.mention(p.failure)
		p.seek(start)
		if p.skipStatement(); p.failure == 0 {
			p.assumeUsed(span{start, p.at})
		}
		end = proceeds
	}
	p.leave()
	return end
}

// assumeUsed takes code that was not understood to use all that it names.
func (p *Parser) assumeUsed(code span) {
	for _, t := range p.tokens[code.start:code.end] {
		if t.Kind != pp.Ident || !p.spend(1) {
			continue
		}
		e := entity{name: t.Sym}
		if e.sym, e.owner = p.lookup(t.Sym, anySymbol); e.sym != nil && e.sym.kind <= fieldSymbol {
			p.opaque([]operand{p.read(e.sym, e.owner)})
		}
		base, first := len(p.candidates), len(p.chosen)
		p.gatherOverloads(&e, nil)
		p.gatherMethods(t.Sym)
		p.chooseAll(p.candidates[base:])
		for _, fn := range p.chosen[first:] {
			p.effect(p.invoke(fn, []operand{unknown()}).node)
		}
		p.candidates, p.chosen = p.candidates[:base], p.chosen[:first]
	}
}

func (p *Parser) statementProper() ending {
	p.skipAttributes()
	f := p.frame
	switch word := p.sym; {
	case p.tok == pp.LBrace:
		return p.compound(proceeds)
	case word == kwIf:
		return p.ifStatement()
	case word == kwFor:
		p.forStatement()
	case word == kwWhile:
		p.next()
		p.expect(pp.LParen)
		p.loop(pp.RParen)
	case word == kwDo:
		p.doStatement()
	case word == kwSwitch:
		return p.switchStatement()
	case word == kwReturn:
		p.returnStatement()
		return returns
	case word == kwBreak:
		f.breaks = true
		return p.jump(f.onBreak)
	case word == kwContinue:
		return p.jump(f.onContinue)
	case word == kwDiscard:
		p.next()
		p.effect(0)
		p.expect(pp.Semicolon)
	case p.accept(pp.Semicolon), p.aliasOrAssertion():
	default:
		p.simple()
		p.expect(pp.Semicolon)
	}
	return proceeds
}

// compound reads a block. Unless it starts as one that proceeds, only a label leads into it.
func (p *Parser) compound(end ending) ending {
	locals := len(p.locals)
	p.expect(pp.LBrace)
	for p.until(pp.RBrace) {
		switch at := p.at; {
		case p.sym == kwCase || p.sym == kwDefault:
			if p.label(); p.frame.label == 0 || p.frame.label == at {
				end = proceeds
				p.newRegion()
			}
		case end == proceeds:
			end = p.statement()
		default:
			p.skipStatement()
		}
	}
	p.dropLocals(locals)
	return end
}

// label reads "case x:" and gives x, or reads "default:".
func (p *Parser) label() operand {
	x := unknown()
	if !p.acceptWord(kwDefault) {
		p.next()
		x = p.assignment()
	}
	p.expect(pp.Colon)
	return x
}

func (p *Parser) newRegion() {
	p.regions++
	p.frame.region = p.regions
}

// A position is the control and region of some code, to be restored after a branch.
type position struct {
	control flow.Node
	region  region
}

// branch starts code that runs only on a condition.
func (p *Parser) branch(condition flow.Node) position {
	f := p.frame
	before := position{f.control, f.region}
	f.control = p.graph.Join(f.control, condition)
	f.steers = p.graph.Join(f.steers, condition)
	p.newRegion()
	return before
}

func (p *Parser) merge(before position) {
	p.frame.control, p.frame.region = before.control, before.region
}

func (p *Parser) jump(target flow.Node) ending {
	p.next()
	if p.expect(pp.Semicolon); target != 0 {
		p.graph.Assign(target, p.frame.control)
	}
	return jumpsOut
}

func (p *Parser) returnStatement() {
	f := p.frame
	if p.next(); p.tok != pp.Semicolon {
		x := p.convert(p.expression(), f.result)
		x.node = p.graph.Join(f.returned.node, p.graph.Join(p.moved(x, f.result), f.control))
		f.returned = x
		f.returns++
	}
	p.graph.Assign(f.onReturn, f.control)
	p.expect(pp.Semicolon)
}

// substatement reads the body of a branch or loop, which is a block even without braces.
func (p *Parser) substatement() ending {
	locals := len(p.locals)
	end := p.statement()
	p.dropLocals(locals)
	return end
}

// ifStatement reads a chain of "else if" in a loop, since one can be very long.
func (p *Parser) ifStatement() ending {
	before, locals := position{p.frame.control, p.frame.region}, len(p.locals)
	defer p.dropLocals(locals)
	defer p.merge(before)
	for end := returns; ; {
		p.next()
		p.expect(pp.LParen)
		condition := p.simple()
		p.expect(pp.RParen)
		switch truth, known := p.truth(condition); {
		case known && truth:
			if end = min(end, p.substatement()); p.acceptWord(kwElse) {
				p.skipStatement()
			}
			return end
		case known:
			p.skipStatement()
		default:
			p.branch(condition.node)
			end = min(end, p.substatement())
			p.newRegion()
		}
		if !p.acceptWord(kwElse) {
			return proceeds
		}
		if p.skipAttributes(); p.sym != kwIf {
			return min(end, p.substatement())
		}
	}
}

func (p *Parser) forStatement() {
	locals := len(p.locals)
	p.next()
	if p.expect(pp.LParen); p.tok != pp.Semicolon {
		p.simple()
	}
	p.expect(pp.Semicolon)
	p.loop(pp.Semicolon)
	if p.opts.Version >= 2021 { // before that, the variable outlives its loop
		p.dropLocals(locals)
	}
}

// loop reads a for or while statement from its condition, which ends at the given token.
func (p *Parser) loop(end pp.Kind) {
	locals := len(p.locals)
	never := p.tok != end && p.neverHolds()
	f := p.frame
	before, jumps := p.enterLoop()
	if p.tok != end {
		p.repeatOn(p.simple().node)
	}
	if p.expect(end); end == pp.Semicolon {
		if p.tok != pp.RParen {
			p.expression()
		}
		p.expect(pp.RParen)
	}
	if p.newRegion(); never {
		p.skipStatement()
	} else {
		p.substatement()
	}
	f.jumps = jumps
	f.loops--
	p.merge(before)
	p.dropLocals(locals)
}

// neverHolds looks ahead at whether a loop's condition is false from the start.
func (p *Parser) neverHolds() bool {
	start, dead, locals := p.cursor, p.dead, len(p.locals)
	p.dead = true
	truth, known := p.truth(p.simple())
	p.dead = dead
	p.dropLocals(locals)
	p.rewind(start)
	return known && !truth
}

func (p *Parser) enterLoop() (position, jumps) {
	f := p.frame
	before, outer := p.branch(0), f.jumps
	f.control = p.graph.Variable(f.control)
	f.onBreak, f.onContinue = f.control, f.control
	f.loops++
	return before, outer
}

// repeatOn makes the whole of the current loop depend on a condition.
func (p *Parser) repeatOn(condition flow.Node) {
	p.graph.Assign(p.frame.onBreak, condition)
	p.frame.steers = p.graph.Join(p.frame.steers, condition)
}

func (p *Parser) doStatement() {
	before, jumps := p.enterLoop()
	p.next()
	if p.substatement(); !p.acceptWord(kwWhile) {
		p.expected(`"while"`)
	}
	p.expect(pp.LParen)
	p.repeatOn(p.expression().node)
	p.expect(pp.RParen)
	p.expect(pp.Semicolon)
	p.frame.jumps = jumps
	p.frame.loops--
	p.merge(before)
}

func (p *Parser) switchStatement() ending {
	f, locals := p.frame, len(p.locals)
	p.next()
	p.expect(pp.LParen)
	selector := p.simple()
	p.expect(pp.RParen)
	before, outer := p.branch(selector.node), f.jumps
	f.control = p.graph.Variable(f.control)
	f.onBreak, f.breaks, f.label = f.control, false, 0
	if value, ok := p.scalarValue(selector); ok && p.tok == pp.LBrace {
		f.label = p.labelFor(value)
	}
	end := p.compound(jumpsOut)
	if f.label == 0 || f.breaks || end != returns {
		end = proceeds
	}
	f.jumps = outer
	p.merge(before)
	p.dropLocals(locals)
	return end
}

// labelFor looks ahead for the label that a switch on value jumps to. It gives
// -1 if there is none, and 0 if it cannot tell.
func (p *Parser) labelFor(value types.Constant) int {
	defer p.rewind(p.cursor)
	found := -1
	for p.next(); p.until(pp.RBrace); {
		switch at := p.at; p.sym {
		case kwDefault:
			found = at
			p.label()
		case kwCase:
			c, ok := p.scalarValue(p.label())
			if !ok {
				return 0
			}
			if c.To(value.Scalar) == value {
				return at
			}
		default:
			p.skipStatement()
		}
	}
	if p.failed() {
		return 0
	}
	return found
}

// simple reads an expression or the declaration of variables, and gives the last value.
func (p *Parser) simple() operand {
	d, ok := p.tryType()
	switch {
	case ok:
	case p.tok == pp.Ident && p.peek().Kind == pp.Ident && p.sym > kwStaticCast:
		d = p.specifiers() // of a type that is not declared
	default:
		return p.expression()
	}
	last := unknown()
	for more := p.tok != pp.Semicolon; more; more = p.accept(pp.Comma) {
		last = p.local(d)
	}
	return last
}

// local reads the declarator of a local variable.
func (p *Parser) local(specified types.Declared) operand {
	d := declarator{Declared: specified, at: p.at}
	d.name = p.identifier("a name")
	if p.tok == pp.LParen { // a prototype
		p.skipGroup()
		return unknown()
	}
	d.Type = p.dimensions(d.Type)
	p.annotations(&d)
	p.complete(d.Type)
	p.checkGlobalOnly(&d, false)
	v := p.addLocal(symbol{name: d.name, at: d.at, Declared: d.Declared, node: p.graph.Variable(0), fixed: d.Has(types.Const)})
	v.shared = d.Has(types.Static) && !v.fixed
	if p.tok == pp.LBrace && d.HasObjects() { // an effect's state block
		p.skipGroup()
	}
	if p.accept(pp.Assign) {
		x := p.initial(d.Type)
		if d.Kind == types.KindArray || d.Kind == types.KindUnknown && d.Fault() == 0 {
			v.Type = x.typ
		}
		if p.graph.Assign(v.node, p.moved(x, v.Type)); !v.shared && x.isKnown() {
			v.known = x.asKnown(p)
		} else if !v.shared && x.typ == v.Type {
			v.settled = x.settled
		}
	}
	p.use(v.Type, p.tokens[d.at].Pos)
	return p.readLocal(v)
}
