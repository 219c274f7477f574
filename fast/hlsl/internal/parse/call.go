package parse

import (
	"slices"

	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// argumentList reads "(...)" onto the stack of operands, after this. The caller drops them.
func (p *Parser) argumentList(this operand) []operand {
	base, outside := len(p.operands), p.inAngles
	p.operands, p.inAngles = append(p.operands, this), false
	p.expect(pp.LParen)
	for more := p.tok != pp.RParen; more; more = p.accept(pp.Comma) {
		x := p.assignment()
		p.operands = append(p.operands, x)
	}
	p.expect(pp.RParen)
	p.inAngles = outside
	return p.operands[base:]
}

func (p *Parser) dropOperands(list []operand) { p.operands = p.operands[:len(p.operands)-len(list)] }

// call reads the arguments of a call to what e names, on the object this if it is a method.
func (p *Parser) call(e *entity, this operand) operand {
	args := p.argumentList(this)
	result := p.callWith(e, args)
	p.dropOperands(args)
	return result
}

// callWith resolves and makes a call. args[0] is the object.
func (p *Parser) callWith(e *entity, args []operand) operand {
	builtin := p.builtin(e.name)
	if builtin != nil && (builtin.kind != intrinsicSymbol || e.owner != nil && e.owner.kind == recordScope) {
		builtin = nil
	}
	base := len(p.candidates)
	p.gatherOverloads(e, args[1:])
	candidates := p.candidates[base:]
	defer func() { p.candidates = p.candidates[:base] }()

	first := len(p.chosen)
	exact := p.choose(candidates, e.args, args[1:])
	if len(p.chosen) == first && builtin == nil {
		p.chooseAll(candidates)
	}
	chosen := p.chosen[first:]
	defer func() { p.chosen = p.chosen[:first] }()

	switch {
	case len(chosen) == 0 && builtin == nil:
		return p.opaque(args)
	case len(chosen) == 0:
		return p.intrinsic(builtin.intrinsic, args[1:])
	case builtin != nil && !exact: // an overload of a built-in function, which may fit better
		return p.either(p.invokeAll(chosen, args), p.intrinsic(builtin.intrinsic, args[1:]))
	}
	return p.invokeAll(chosen, args)
}

// gatherOverloads pushes the functions that a call may mean.
func (p *Parser) gatherOverloads(e *entity, args []operand) {
	if e.qualifier == p.nowhere { // a method of a type that is not known
		p.gatherMethods(e.name)
		return
	}
	if e.sym != nil && e.sym.kind == functionSymbol {
		p.gatherFrom(e.owner, e.name)
	}
	if !p.names[e.name].isMember || e.owner != nil && e.owner.kind == recordScope {
		return
	}
	p.steps++
	stamp := p.steps
	if e.qualifier != nil {
		p.gatherUsed(e.qualifier, e.name, stamp)
		return
	}
	if !p.enclosedBy(e.owner) || e.owner == p.global {
		p.gatherFrom(p.global, e.name)
		for in := p.scope; in != nil; in = in.parent {
			p.gatherUsed(in, e.name, stamp)
		}
	}
	for _, arg := range args { // the namespaces of the arguments' types
		if r := arg.typ.Record; arg.typ.Kind == types.KindStruct || arg.typ.Kind == types.KindEnum {
			in := p.scopes[r.Scope]
			for in.kind != namespaceScope {
				in = in.parent
			}
			if in != e.owner {
				p.gatherFrom(in, e.name)
			}
		}
	}
}

func (p *Parser) enclosedBy(outer *scope) bool {
	in := p.scope
	for in != nil && in != outer {
		in = in.parent
	}
	return in != nil
}

func (p *Parser) gatherFrom(in *scope, name pp.Symbol) {
	for sym := p.own(in, name); sym != nil && p.spend(1); sym = sym.next {
		if sym.function != nil && !sym.function.special && p.visible(sym, in) {
			p.candidates = append(p.candidates, sym.function)
		}
	}
}

// gatherUsed pushes the functions of the namespaces that a scope uses.
func (p *Parser) gatherUsed(in *scope, name pp.Symbol, stamp int) {
	for _, other := range in.also {
		if p.steps++; other.visited != stamp && other.kind == namespaceScope && p.enter() {
			other.visited = stamp
			p.gatherFrom(other, name)
			p.gatherUsed(other, name, stamp)
			p.leave()
		}
	}
}

func (p *Parser) gatherMethods(name pp.Symbol) {
	for f := p.names[name].methods; f != nil && p.spend(1); f = f.sameName {
		p.candidates = append(p.candidates, f)
	}
}

// choose pushes the overloads that fit best, or all that fit if an argument's
// type is not known. It reports whether one needs no conversion.
func (p *Parser) choose(candidates []*function, explicit []*types.Type, args []operand) bool {
	unsure := slices.ContainsFunc(args, func(x operand) bool { return x.typ.Kind == types.KindUnknown })
	first, best := len(p.chosen), ^types.Cost(0)
	for _, f := range candidates {
		fn, cost := p.fit(f, explicit, args)
		if fn == nil {
			continue
		}
		if cost <<= 1; f.template != nil { // loses a tie
			cost++
		}
		if unsure = unsure || fn.broken; cost < best && !unsure {
			p.chosen = p.chosen[:first]
		}
		if best = min(best, cost); cost == best || unsure {
			p.addChosen(first, fn)
		}
	}
	return best <= 1 && !unsure
}

func (p *Parser) addChosen(first int, fn *Function) {
	if fn = p.definition(fn); p.spend(len(p.chosen)-first) && !slices.Contains(p.chosen[first:], fn) {
		p.chosen = append(p.chosen, fn)
	}
}

// chooseAll pushes every overload, for a call that none was seen to fit.
func (p *Parser) chooseAll(candidates []*function) {
	first := len(p.chosen)
	for _, f := range candidates {
		if f.template == nil {
			p.addChosen(first, p.typed(f))
			continue
		}
		args := p.typeArena.Make(len(f.template.params))
		for i := range args {
			args[i] = types.Unknown
		}
		p.addChosen(first, p.instantiate(f, args))
	}
}

// fit gives the function, or the instance of it, that takes args, and at what cost.
func (p *Parser) fit(f *function, explicit []*types.Type, args []operand) (*Function, types.Cost) {
	fn := p.typed(f)
	if !p.spend(len(args)) || f.template == nil && len(explicit) > 0 {
		return nil, 0
	}
	if !fn.broken && (len(args) < fn.required || len(args) > len(fn.params)) {
		return nil, 0
	}
	if f.template != nil {
		if fn = p.deduceCall(fn, explicit, args); fn == nil {
			return nil, 0
		}
	}
	var total types.Cost
	for i := range min(len(args), len(fn.params)) {
		cost, ok := types.ConversionCost(args[i].typ, fn.params[i].Type)
		if !ok && !p.converts(args[i].typ) {
			return nil, 0
		}
		total += cost
	}
	return fn, total
}

// converts reports whether t has a conversion operator.
func (p *Parser) converts(t *types.Type) bool {
	if t.Kind != types.KindStruct || p.names[kwOperators].methods == nil {
		return false
	}
	sym, _ := p.member(p.scopeOf(t), kwOperators, anySymbol)
	return sym != nil
}

// deduceCall gives the instance of a function template for a call, or nil.
func (p *Parser) deduceCall(pattern *Function, explicit []*types.Type, args []operand) *Function {
	t := pattern.decl.template
	if len(explicit) > len(t.params) || !p.spend(len(t.params)) {
		return nil
	}
	deduced := p.typeArena.Make(len(t.params))
	for i := range min(len(args), len(pattern.params)) {
		actual := args[i].typ
		if actual.Scalar.IsLiteral() {
			continue // the other arguments decide
		}
		for want := pattern.params[i].Type; !p.deduce(t, want, actual, deduced) && actual.Kind == types.KindStruct; {
			if actual = p.baseOf(actual); actual == nil {
				break
			}
		}
	}
	for i := range min(len(args), len(pattern.params)) {
		if actual := args[i].typ; actual.Scalar.IsLiteral() {
			p.deduce(t, pattern.params[i].Type, p.types.Like(actual, actual.Scalar.Concrete()), deduced)
		}
	}
	copy(deduced, explicit)
	fn := p.instantiate(pattern.decl, deduced)
	if fn == nil || fn.Result.Fault() != 0 && !fn.broken || slices.ContainsFunc(deduced, func(t *types.Type) bool { return t.Fault() != 0 }) {
		return nil // substitution failed, as with enable_if
	}
	return fn
}

func (p *Parser) baseOf(t *types.Type) *types.Type {
	if p.complete(t); len(t.Record.Fields) == 0 || !t.Record.Fields[0].Base {
		return nil
	}
	return t.Record.Fields[0].Type
}

// invokeAll calls each function that a call may mean.
func (p *Parser) invokeAll(chosen []*Function, args []operand) operand {
	result := p.invoke(chosen[0], args)
	for _, fn := range chosen[1:] {
		result = p.either(result, p.invoke(fn, args))
	}
	return result
}

// either gives a value that is a or b.
func (p *Parser) either(a, b operand) operand {
	if a.typ != b.typ {
		a.typ = types.Unknown
	}
	return operand{typ: a.typ, node: p.graph.Join(a.node, b.node)}
}

// invoke calls a function. args[0] is the object.
func (p *Parser) invoke(fn *Function, args []operand) operand {
	result := operand{typ: fn.Result.Type}
	if p.dead || !p.enter() {
		return result
	}
	defer p.leave()
	if !fn.hasBody() {
		result.node = p.invokeUndefined(fn, args)
		return result
	}
	s := p.summarize(fn)
	if s == nil || fn.broken { // recursion, which DXC refuses
		p.opaque(args)
		if s == nil {
			return result
		}
	}
	base := len(p.operands)
	args = p.withDefaults(fn, args)
	s = p.specialize(fn, s, args)
	args = p.passed(fn, args)
	p.apply(fn, s, args)
	result.settled = s.settled
	if result.node = p.whole(p.gather(s.result, args), result.typ); s.known.typ != nil {
		result = s.known
	}
	p.operands = p.operands[:base]
	return result
}

// withDefaults gives args with the defaults of those left out, on the stack if there are any.
func (p *Parser) withDefaults(fn *Function, args []operand) []operand {
	if len(args) > len(fn.params) {
		return args
	}
	base := len(p.operands)
	p.operands = append(p.operands, args...)
	for i := len(args) - 1; i < len(fn.params); i++ {
		x := unknown()
		if fallback := p.fallback(fn, i); fallback != nil {
			x = p.evaluate(fallback)
		}
		p.operands = append(p.operands, x)
	}
	return p.operands[base:]
}

// passed gives args as the callee gets them, on the stack if that differs: which
// members of a struct are read is for its code to say.
func (p *Parser) passed(fn *Function, args []operand) []operand {
	if !slices.ContainsFunc(args, func(x operand) bool { return x.typ.Innermost().Kind == types.KindStruct }) {
		return args
	}
	base := len(p.operands)
	for i, arg := range args {
		arg.node = p.moved(arg, fn.inputType(i))
		p.operands = append(p.operands, arg)
	}
	return p.operands[base:]
}

// inputType gives the type of the object for 0, and from 1 on those of the parameters.
func (fn *Function) inputType(i int) *types.Type {
	switch record := fn.decl.scope.record; {
	case i == 0 && record != nil:
		return record
	case i > 0 && i <= len(fn.params):
		return fn.params[i-1].Type
	}
	return types.Unknown
}

// fallback gives the default of a parameter, which may be on a prototype.
func (p *Parser) fallback(fn *Function, i int) *initializer {
	if fn.params[i].fallback == nil && fn.prototype != nil {
		return fn.prototype.params[i].fallback
	}
	return fn.params[i].fallback
}

// apply does in the current code what a summary says that a call does.
func (p *Parser) apply(fn *Function, s *summary, args []operand) {
	p.include(footprint{effects: p.gather(s.effects, args), counters: p.gather(s.counters, args), uses: s.uses, touches: s.touches})
	p.frame.steers = p.graph.Join(p.frame.steers, p.gather(output{inputs: s.steers}, args))
	for i, out := range s.outs[:min(len(s.outs), len(args))] {
		if t := fn.inputType(i); out.node != 0 {
			p.modify(args[i], p.storable(operand{typ: t, node: p.whole(p.gather(out, args), t)}, args[i]))
		}
	}
}

// gather gives an output of a function as it is for the given arguments.
func (p *Parser) gather(out output, args []operand) flow.Node {
	node := out.node
	for i := 0; i < len(args) && out.inputs != 0; i++ {
		if out.inputs.Has(i) {
			node = p.graph.Join(node, args[i].node)
		}
	}
	p.steps += len(args) / 2
	return node
}

// invokeUndefined calls an interface's method, or a function of another library.
func (p *Parser) invokeUndefined(fn *Function, args []operand) flow.Node {
	node := p.opaque(args).node
	if record := fn.decl.scope.record; record == nil || !record.Record.Interface {
		if fn.external == 0 {
			fn.external = p.newFact(fact{external: fn})
		}
		p.effect(fn.external)
		return node
	}
	for f := p.names[fn.decl.name].methods; f != nil && p.spend(1); f = f.sameName {
		if f.body != (span{}) && f.template == nil {
			node = p.graph.Join(node, p.invoke(p.typed(f), args).node)
		}
	}
	return node
}

// opaque calls something that may do anything with its arguments.
func (p *Parser) opaque(args []operand) operand {
	node := p.joinAll(args)
	p.effect(node)
	for _, arg := range args {
		if arg.root != nil {
			p.modify(arg, node)
		}
	}
	return operand{typ: types.Unknown, node: node}
}

func (p *Parser) joinAll(list []operand) (node flow.Node) {
	for _, x := range list {
		node = p.graph.Join(node, x.node)
	}
	return node
}
