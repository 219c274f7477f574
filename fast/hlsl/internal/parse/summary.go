package parse

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A frame is the state of the function or initializer being read.
type frame struct {
	footprint
	scope  *scope
	body   span
	this   *symbol
	result *types.Type
	fields int // where those of the struct being defined start on their stack

	control flow.Node // all that decides whether the current code runs
	steers  flow.Node // all that decides any branch
	region  region
	loops   int32
	jumps

	wary, misled bool // it is read without guesses; a guess was wrong. See [Parser.presume].

	returns  int
	returned operand // all returned values, joined
}

// jumps are the controls of the code that each kind of jump can pass over.
type jumps struct {
	onReturn, onBreak, onContinue flow.Node

	label  int  // in a switch on a constant, the token of the label jumped to; otherwise 0
	breaks bool // the innermost switch has a break
}

// A region is a stretch of code that runs, if at all, from its start to its end
// or to a jump out of it. An assignment in the region that declares a variable
// replaces its value; any other only adds to what it may hold.
type region int32

// A footprint is what running some code does besides giving a value.
type footprint struct {
	effects  flow.Node // what it writes where others can see, and under what conditions
	counters flow.Node // the buffers whose counters it uses
	uses     flow.Node // the structs that it treats as GPU data
	touches  bool      // it names a resource, a heap or such a struct
}

// An output is something that a function computes, and the parameters it takes for that.
type output struct {
	node   flow.Node
	inputs flow.Inputs
}

// A summary is all that callers need to know of a body. Parameter 0 is "this".
type summary struct {
	result, effects, counters output

	outs    []output // what each parameter holds at the end; node 0 if the caller's is unchanged
	uses    flow.Node
	known   operand     // the result, if it is a constant or an aggregate
	settled int32       // of the result; see [operand]
	steers  flow.Inputs // the parameters that branches depend on
	written flow.Inputs
	touches bool
}

// A variant is a function's summary given that some arguments are known.
type variant struct {
	args    []operand // typ is nil for the others
	summary *summary
}

// A fact is a leaf of the graph: something to report if it is reached.
type fact struct {
	resource *Resource
	features abi.Features
	external *Function
	payload  *types.Type
	use      Use
}

func (p *Parser) newFact(f fact) flow.Node {
	p.facts = append(p.facts, f)
	p.steps += visitSteps
	return p.graph.Leaf(flow.Label(len(p.facts) - 1))
}

// effect records that value leaves the shader, if the current code runs.
func (p *Parser) effect(value flow.Node) {
	if f := p.frame; !p.dead {
		f.effects = p.graph.Join(f.effects, p.graph.Join(value, f.control))
	}
}

// use records that a value of type t is handled here, which matters if it is a view of a struct.
func (p *Parser) use(t *types.Type, pos pp.Pos) {
	if elem, rules := viewed(t); elem != nil {
		p.useAs(elem, rules, pos)
	}
}

// viewed gives what t is a view of and by which rules, or nil.
func viewed(t *types.Type) (*types.Type, abi.Rules) {
	switch t = t.Innermost(); {
	case t.IsBufferView():
		return t.Elem, abi.RulesCBuffer
	case t.IsStructuredBuffer():
		return t.Elem, abi.RulesStructured
	}
	return nil, 0
}

func (p *Parser) useAs(t *types.Type, rules abi.Rules, pos pp.Pos) {
	if t = t.Innermost(); t.Kind == types.KindStruct && !p.dead {
		p.complete(t)
		p.frame.uses = p.graph.Join(p.frame.uses, p.newFact(fact{use: Use{t, rules, pos}}))
		p.frame.touches = true
	}
}

// include makes what other code does a part of the current code.
func (p *Parser) include(other footprint) {
	if f := p.frame; !p.dead && other != (footprint{}) {
		if other.effects != 0 {
			p.effect(other.effects)
		}
		f.counters = p.graph.Join(f.counters, other.counters)
		f.uses = p.graph.Join(f.uses, other.uses)
		f.touches = f.touches || other.touches
	}
}

// enterFrame starts on code with nodes of its own. The caller restores the owner that it gives.
func (p *Parser) enterFrame() flow.Owner {
	outer := p.graph.Owner
	p.owners++
	p.graph.Owner = p.owners
	p.frame.onReturn = p.graph.Variable(0)
	p.frame.control = p.frame.onReturn
	return outer
}

// summarize gives the summary of a function with a body, or nil while it is being read.
func (p *Parser) summarize(fn *Function) *summary {
	if fn.summary == nil && !fn.walking {
		fn.summary = p.walk(fn, nil)
	}
	return fn.summary
}

// walk reads a body, with those arguments fixed that have a type in known.
func (p *Parser) walk(fn *Function, known []operand) *summary {
	generic := fn.args != nil
	if generic {
		if !p.deeper() {
			return nil
		}
		defer p.shallower()
	}
	for guesses := 0; ; guesses++ {
		if s, misled := p.walkOnce(fn, known, guesses == maxGuesses); !misled {
			return s
		}
	}
}

func (p *Parser) walkOnce(fn *Function, known []operand, wary bool) (s *summary, misled bool) {
	fn.walking = true
	saved := p.visit(fn.decl.body.start, p.newScope(functionScope, fn.scope, fn.scope.name))
	outer, base, f := p.enterFrame(), len(p.locals), p.frame
	p.quiet = fn.broken || slices.ContainsFunc(fn.args, func(t *types.Type) bool { return t.Kind == types.KindUnknown })
	f.scope, f.result, f.returned.typ = p.scope, fn.Result.Type, types.Unknown
	f.body, f.wary = fn.decl.body, wary
	p.declareParameters(fn, known)
	p.use(fn.Result.Type, fn.Result.Pos)
	p.statement()
	s = p.conclude(p.locals[base:][:len(fn.params)+1])
	p.dropLocals(base)
	p.graph.Owner, fn.walking = outer, false
	p.resume(saved)
	return s, f.misled
}

func (p *Parser) declareParameters(fn *Function, known []operand) {
	declare := func(i int, name pp.Symbol, d types.Declared) *symbol {
		v := symbol{name: name, Declared: d, node: p.graph.Parameter(i), escapes: d.Has(types.Out), shared: d.Has(types.GroupShared)}
		switch {
		case i >= len(known):
		case known[i].settled != 0:
			v.settled, v.fixed = known[i].settled, true
		case known[i].typ != nil:
			v.known, v.fixed = known[i], true
		}
		return p.addLocal(v)
	}
	p.frame.this = declare(0, kwThis, types.Declared{Type: fn.inputType(0), Modifiers: types.In | types.Out})
	for i, param := range fn.params {
		declare(i+1, param.Name, param.Declared)
		p.use(param.Type, param.Pos)
	}
	p.spend(len(fn.params))
}

// conclude sums up the body that has just been read.
func (p *Parser) conclude(params []*symbol) *summary {
	f, g := p.frame, &p.graph
	of := func(node flow.Node, path flow.Path) output { return output{node, g.Inputs(node, path)} }
	s := p.summaryArena.New(summary{
		result: of(f.returned.node, flow.Values), effects: of(f.effects, flow.Values), counters: of(f.counters, flow.Identities),
		steers: g.Inputs(f.steers, flow.Values), outs: p.outputArena.Make(len(params)), uses: f.uses, touches: f.touches,
	})
	for i, param := range params {
		if param.written {
			s.written |= flow.Input(i)
		}
		if param.written && param.escapes && p.searched() {
			s.outs[i] = of(param.node, flow.Values)
		}
	}
	if f.returns == 1 && f.returned.isKnown() {
		s.known = f.returned.asKnown(p)
	} else if f.returns == 1 && f.returned.typ == f.result {
		s.settled = f.returned.settled
	}
	p.searched()
	return s
}

// searched counts the graph's searches as work, and reports whether to go on.
func (p *Parser) searched() bool {
	steps := p.graph.Steps / 2
	p.graph.Steps = 0
	return p.spend(steps)
}

// The bounds on reading a function again for known arguments. Past them it is
// taken to reach what it does for any arguments.
const (
	maxVariants  = 16
	maxFoldedLen = 200 // tokens of a function that is run only for its constant result
)

// specialize gives fn's summary for these arguments. DXC inlines every call, so
// a constant argument can remove a branch, and a struct's resources are told apart.
func (p *Parser) specialize(fn *Function, general *summary, args []operand) *summary {
	fixed := p.worthFixing(fn, general, args)
	if fixed == 0 || fn.walking {
		return general
	}
	base := len(p.operands)
	defer func() { p.operands = p.operands[:base] }()
	for i, arg := range args {
		var known operand
		if fixed.Has(i) {
			if i > 0 {
				arg = p.convert(arg, fn.params[i-1].Type)
			}
			if arg.isKnown() {
				known = arg.asKnown(p)
			} else if arg.settled != 0 && arg.typ == fn.inputType(i) {
				known = operand{typ: arg.typ, settled: arg.settled}
			}
		}
		p.operands = append(p.operands, known)
	}
	known := p.operands[base:]
	for _, v := range fn.variants {
		if slices.EqualFunc(v.args, known, p.sameKnown) {
			return v.summary
		}
	}
	if len(fn.variants) == maxVariants {
		return general
	}
	v := variant{args: p.operandArena.Copy(known)}
	if v.summary = p.walk(fn, v.args); v.summary == nil {
		return general
	}
	fn.variants = append(fn.variants, v)
	return v.summary
}

// worthFixing gives the known arguments that may change what fn reaches or returns.
func (p *Parser) worthFixing(fn *Function, general *summary, args []operand) flow.Inputs {
	if len(args) != len(fn.params)+1 || len(args) > 63 {
		return 0
	}
	var constants, aggregates flow.Inputs
	touches := general.touches
	for i, arg := range args {
		switch {
		case arg.parts != 0:
			aggregates |= flow.Input(i)
		case arg.value != 0 && arg.typ.Kind != types.KindString, arg.settled != 0:
			constants |= flow.Input(i)
		}
		touches = touches || arg.typ.HasObjects()
	}
	foldable := general.result.inputs&^constants == 0 && !general.touches && fn.Result.Kind != types.KindVector &&
		fn.Result.IsNumeric() && fn.decl.body.end-fn.decl.body.start <= maxFoldedLen
	switch {
	case foldable:
		constants &= general.result.inputs
	case touches:
		constants &= general.steers
	default:
		constants = 0
	}
	return (constants | aggregates) &^ general.written
}

func (p *Parser) sameKnown(a, b operand) bool {
	return a.typ == b.typ && a.parts == b.parts && (a.typ == nil || a.parts != 0 || a.isKnown() == b.isKnown() && slices.Equal(p.settledValues(a), p.settledValues(b)))
}
