package parse

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A template is that of a struct, alias or function, or a specialization of a struct's.
type template struct {
	name   pp.Symbol
	at     int
	handle int32
	scope  *scope // where it is declared
	params []templateParameter
	body   int // the bases or "{" of a struct, or an alias's type; 0 if only declared
	alias  bool

	instances       instance
	specializations []*template
	outside         []outsideMethod

	// Of a specialization.
	arguments int           // where its "<" is
	pattern   []*types.Type // those arguments, in terms of its parameters
}

type templateParameter struct {
	name        pp.Symbol
	placeholder *types.Type
	typeAt      int // where the type of a value starts; 0 for a type
	fallback    int // where its default starts, or 0
}

// An outsideMethod is a method of a struct template, defined after the struct.
type outsideMethod struct {
	header *template // names the struct's parameters
	method *function
}

// An instance is a node in the tree of a template's argument lists.
type instance struct {
	declared types.Declared
	function *Function
}

type instanceKey struct {
	before *instance
	arg    *types.Type
}

func (p *Parser) instanceOf(t *template, args []*types.Type) *instance {
	node := &t.instances
	for _, arg := range args {
		next := p.instances[instanceKey{node, arg}]
		if next == nil {
			next = new(instance)
			p.instances[instanceKey{node, arg}] = next
			p.steps += visitSteps
		}
		node = next
	}
	return node
}

// templateDeclaration reads what starts with "template". outer is the header
// before it, in the definition of a member template outside its struct.
func (p *Parser) templateDeclaration(outer *template) {
	if p.next(); p.tok != pp.Less { // an explicit instantiation
		p.skipRest()
		return
	}
	t := &template{scope: p.scope}
	quiet := p.quiet
	p.scope, p.quiet = p.newScope(argumentScope, p.scope, p.scope.name), true
	p.templateParameters(t)
	switch attributes := p.skipAttributes(); {
	case p.sym == kwTemplate && outer == nil:
		p.templateDeclaration(t)
	case p.acceptWord(kwUsing):
		t.at, t.alias = p.at, true
		t.name = p.identifier("a name")
		p.expect(pp.Assign)
		t.body = p.at
		p.skipRest()
		p.addTemplate(t)
	case p.sym == kwStruct || p.sym == kwClass:
		p.structTemplate(t)
	default:
		p.functionTemplate(t, outer, attributes)
	}
	p.scope, p.quiet = t.scope, quiet
}

// templateParameters reads them, and declares each as something to be deduced.
func (p *Parser) templateParameters(t *template) {
	p.expect(pp.Less)
	p.inAngles = true
	for more := p.tok != pp.Greater; more && p.spend(visitSteps); more = p.accept(pp.Comma) {
		param := templateParameter{placeholder: p.types.New(types.KindParameter, types.Record{Scope: int32(len(t.params))})}
		if p.atTypeParameter() {
			p.next()
		} else {
			param.typeAt = p.at
			p.specifiers()
		}
		if p.tok == pp.Ident {
			param.name = p.identifier("a name")
		}
		if p.accept(pp.Assign) {
			param.fallback = p.at
			p.skipDefault()
		}
		t.params = append(t.params, param)
		p.bindParameter(p.scope, param, param.placeholder)
	}
	p.inAngles = false
	p.closeAngle()
}

// atTypeParameter tells "typename T" from "typename T::type N".
func (p *Parser) atTypeParameter() bool {
	if p.sym != kwTypename && p.sym != kwClass {
		return false
	}
	after := p.tokens[min(p.at+2, len(p.tokens)-1)].Kind
	return p.peek().Kind != pp.Ident || after != pp.ColonColon && after != pp.Less
}

func (p *Parser) skipDefault() {
	p.modifiers()
	p.skipExpression()
}

func (p *Parser) bindParameter(in *scope, param templateParameter, arg *types.Type) {
	switch {
	case param.typeAt == 0:
		p.add(in, symbol{kind: typeSymbol, name: param.name, Declared: types.Declared{Type: arg}})
	case arg.Kind != types.KindValue:
		p.add(in, constant(param.name, 0, operand{typ: arg}))
	default:
		saved := p.visit(param.typeAt, in)
		t := p.specifiers().Type
		p.resume(saved)
		p.add(in, constant(param.name, 0, p.convert(p.scalar(types.Integer(types.LiteralInt, arg.Length)), t)))
	}
}

// bindAll gives a scope in which t's parameters stand for args. Where an
// argument is nil it is set to the default; the result is nil if there is none.
func (p *Parser) bindAll(t *template, parent *scope, args []*types.Type) *scope {
	in := p.newScope(argumentScope, parent, parent.name)
	for i, param := range t.params {
		if args[i] == nil {
			if param.fallback == 0 {
				return nil
			}
			saved := p.visit(param.fallback, in)
			p.inAngles, p.quiet = true, true
			args[i] = p.templateArgument().Type
			p.resume(saved)
		}
		p.steps += visitSteps
		p.bindParameter(in, param, args[i])
	}
	return in
}

func (p *Parser) addTemplate(t *template) {
	t.handle = int32(len(p.templates))
	p.templates = append(p.templates, t)
	p.names[t.name].isTemplate = true
	p.add(t.scope, symbol{kind: templateSymbol, name: t.name, at: t.at, index: t.handle})
}

func (p *Parser) structTemplate(t *template) {
	p.next()
	p.skipAttributes()
	in := t.scope
	for p.peek().Kind == pp.ColonColon && p.tok == pp.Ident { // a specialization from outside the namespace
		sym, _ := p.member(in, p.sym, typesOnly)
		if sym == nil || sym.kind != namespaceSymbol {
			break
		}
		in = sym.scope
		p.next()
		p.next()
	}
	t.at = p.at
	t.name = p.identifier("a name")
	var primary *template
	if sym := p.own(in, t.name); sym != nil && sym.kind == templateSymbol && sym.index > 0 {
		primary = p.templates[sym.index]
	}
	if p.tok == pp.Less {
		t.arguments = p.at
		t.pattern = p.functionArguments()
	}
	if p.acceptWord(kwFinal); p.tok == pp.Colon || p.tok == pp.LBrace {
		t.body = p.at
		for p.tok != pp.LBrace && p.tok != pp.EOF {
			p.next()
		}
		p.skipGroup()
	}
	switch p.expect(pp.Semicolon); {
	case p.failed():
	case primary == nil:
		p.addTemplate(t)
	case t.arguments != 0:
		primary.specializations = append(primary.specializations, t)
	case t.body != 0 && primary.body != 0:
		p.redefined(t.name, p.tokens[t.at].Pos, p.tokens[primary.at].Pos)
	case t.body != 0 && len(t.params) == len(primary.params):
		for i := range t.params {
			t.params[i].fallback = max(t.params[i].fallback, primary.params[i].fallback)
		}
		primary.params, primary.body = t.params, t.body
	}
}

// applyTemplate reads the arguments, if any, of a template that names a type.
func (p *Parser) applyTemplate(handle int32, pos pp.Pos) types.Declared {
	var args []types.Declared
	mods := types.Bare
	if p.tok == pp.Less {
		pos, mods = p.peek().Pos, 0
		args = p.templateArguments()
		defer p.dropArguments(args)
	}
	if handle < 0 {
		return types.Declared{Type: p.builtinInstance(handle, args, pos), Modifiers: mods}
	}
	t := p.templates[handle]
	full := p.typeArena.Make(len(t.params))
	for i, arg := range args[:min(len(args), len(full))] {
		full[i] = arg.Type
	}
	if !p.deeper() {
		return types.Declared{Type: types.Unknown}
	}
	defer p.shallower()
	if len(args) > len(full) || len(args) < len(full) && p.bindAll(t, t.scope, full) == nil {
		return types.Declared{Type: p.faulty(pos, source.CodeInvalidType, "wrong number of template arguments for %q", p.text.Bytes(t.name))}
	}
	if dependent := p.dependentInstance(handle, full); dependent != nil && !t.alias {
		return types.Declared{Type: dependent}
	}
	known := p.instanceOf(t, full)
	switch {
	case known.declared.Type != nil:
	case t.alias:
		saved := p.visit(t.body, p.bindAll(t, t.scope, full))
		known.declared = aliased(p.ordered(p.typeID(), t.body))
		if p.expect(pp.Semicolon); p.failed() {
			known.declared.Type = p.types.Faulty(p.failure)
		}
		p.resume(saved)
	default:
		known.declared.Type = p.newInstance(t, full)
	}
	return known.declared
}

// deeper guards the instantiation of a template. If it succeeds, call shallower.
func (p *Parser) deeper() bool {
	if p.templateDepth >= abi.MaxTemplateDepth {
		p.halt("templates are instantiated more than %d deep, which is the limit", abi.MaxTemplateDepth)
	}
	if !p.spend(visitSteps) {
		return false
	}
	p.templateDepth++
	return true
}

func (p *Parser) shallower() { p.templateDepth-- }

// newInstance makes a struct whose members are read when they are first needed.
func (p *Parser) newInstance(t *template, args []*types.Type) *types.Type {
	name := append(p.spell(t.scope, t.name), '<')
	for i, arg := range args {
		if i > 0 {
			name = append(name, ", "...)
		}
		if name = arg.AppendName(name); len(name) > maxNameLength {
			name = append(name[:maxNameLength], "..."...)
			break
		}
	}
	p.spelling = append(name, '>')
	p.steps += len(name) / skippedPerStep
	record := p.newRecord(t.scope, p.text.Strings.String(p.spelling), p.tokens[t.at].Pos)
	record.Record.Template, record.Record.Args = t.handle, args
	p.scopes[record.Record.Scope].pending = t
	return record
}

// complete reads the members of t, if it is an instance of a template or an array of one.
func (p *Parser) complete(t *types.Type) {
	if t = t.Innermost(); t.Kind != types.KindStruct || t.Record.Complete {
		return
	}
	s := p.scopes[t.Record.Scope]
	primary := s.pending
	if primary == nil || !p.deeper() {
		return
	}
	defer p.shallower()
	s.pending = nil
	chosen, args := p.specialization(primary, t.Record.Args)
	if chosen.body == 0 {
		s.pending = primary
		return
	}
	s.parent, s.generic = p.bindAll(chosen, primary.scope, args), true
	p.add(s, symbol{kind: typeSymbol, name: primary.name, Declared: types.Declared{Type: t}})
	saved := p.visit(chosen.body, s)
	p.quiet = false
	p.define(t)
	p.resume(saved)
}

// specialization gives the most specialized form of a template that fits args,
// with the arguments of its own parameters.
func (p *Parser) specialization(primary *template, args []*types.Type) (*template, []*types.Type) {
	best, bestArgs := primary, args
	for _, candidate := range primary.specializations {
		own := p.typeArena.Make(len(candidate.params))
		if !p.spend(1+len(own)) || !p.deduceAll(candidate, candidate.pattern, args, own) || slices.Contains(own, nil) || !p.substitutes(candidate, primary, own, args) {
			continue
		}
		if best == primary || best.body == 0 || p.deduceAll(best, best.pattern, candidate.pattern, make([]*types.Type, len(best.params))) && !p.moreSpecific(best, candidate) {
			best, bestArgs = candidate, own
		}
	}
	return best, bestArgs
}

// moreSpecific reports whether all that a fits, b fits too.
func (p *Parser) moreSpecific(a, b *template) bool {
	return p.deduceAll(b, b.pattern, a.pattern, make([]*types.Type, len(b.params)))
}

// substitutes reports whether a specialization's arguments come to args when its
// parameters are own. That settles those that could not be deduced from.
func (p *Parser) substitutes(t, primary *template, own, args []*types.Type) bool {
	saved := p.visit(t.arguments, p.bindAll(t, t.scope, own))
	p.quiet = true
	written := p.functionArguments()
	p.resume(saved)
	full := p.typeArena.Make(len(args))
	copy(full, written)
	return (len(written) >= len(full) || p.bindAll(primary, primary.scope, full) != nil) && slices.Equal(full, args)
}

func isDependent(t *types.Type) bool {
	return t.Kind == types.KindParameter || t.Kind == types.KindPattern
}

// dependentInstance gives what stands for a template applied to args, if one of
// them is still to be deduced or is unknown. Otherwise it gives nil.
func (p *Parser) dependentInstance(handle int32, args []*types.Type) *types.Type {
	if slices.ContainsFunc(args, isDependent) {
		p.steps += visitSteps
		return p.types.New(types.KindPattern, types.Record{Template: handle, Args: p.typeArena.Copy(args)})
	}
	for _, arg := range args {
		if arg.Kind == types.KindUnknown {
			return arg
		}
	}
	return nil
}

// decompose gives the template that t is an instance of, or 0, and its arguments.
func (p *Parser) decompose(t *types.Type) (int32, []*types.Type) {
	list := func(args ...*types.Type) []*types.Type { return p.typeArena.Copy(args) }
	switch t.Kind {
	case types.KindVector:
		return vectorTemplate, list(p.types.Scalar(t.Scalar), p.types.Value(int64(t.Columns)))
	case types.KindMatrix:
		return matrixTemplate, list(p.types.Scalar(t.Scalar), p.types.Value(int64(t.Rows)), p.types.Value(int64(t.Columns)))
	case types.KindArray:
		return arrayTemplate, list(t.Elem, p.types.Value(t.Length))
	case types.KindObject:
		if t.Elem == nil {
			return objectTemplate(t.Object), list(p.types.Value(t.Length), p.types.Value(0))
		}
		return objectTemplate(t.Object), list(t.Elem, p.types.Value(t.Length))
	case types.KindStruct, types.KindPattern:
		return t.Record.Template, t.Record.Args
	}
	return 0, nil
}

func (p *Parser) deduceAll(t *template, patterns, actual, deduced []*types.Type) bool {
	for i := range min(len(patterns), len(actual)) {
		if !p.deduce(t, patterns[i], actual[i], deduced) {
			return false
		}
	}
	return true
}

// deduce fills in deduced so that pattern, in terms of t's parameters, is actual.
func (p *Parser) deduce(t *template, pattern, actual *types.Type, deduced []*types.Type) bool {
	if pattern.Kind == types.KindParameter {
		i := int(pattern.Record.Scope)
		if i >= len(t.params) || t.params[i].placeholder != pattern {
			return true
		}
		if deduced[i] == nil || deduced[i].Kind == types.KindUnknown {
			deduced[i] = actual
		}
		return deduced[i] == actual || actual.Kind == types.KindUnknown
	}
	if pattern.Kind != types.KindPattern {
		return pattern == actual || pattern.Kind == types.KindUnknown || actual.Kind == types.KindUnknown
	}
	if p.steps++; !p.enter() {
		return false
	}
	defer p.leave()
	handle, args := p.decompose(actual)
	if actual.Kind == types.KindUnknown {
		handle, args = pattern.Record.Template, slices.Repeat([]*types.Type{actual}, len(pattern.Record.Args))
	}
	return handle == pattern.Record.Template && p.deduceAll(t, pattern.Record.Args, args, deduced)
}
