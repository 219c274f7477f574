package parse

import (
	"slices"

	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A function is a declaration of one, of which only the outline has been read.
type function struct {
	name       pp.Symbol
	at         int
	scope      *scope // what it is a member of
	result     types.Declared
	attributes span
	head       int  // where its specifiers start
	params     int  // where its "(" is
	body       span // empty for a prototype

	template *template
	explicit []*types.Type // the arguments that a specialization is written with
	special  bool          // it is a specialization of a function template

	typed    *Function // for a template, in terms of its parameters
	sameName *function // the method declared before it by that name, in any struct
}

// A Function is a function, or an instance of a function template, with its types.
type Function struct {
	// Result has the function's name and position, and its specifiers.
	Result types.Field

	decl     *function
	scope    *scope // in which its tokens are read
	params   []parameter
	required int  // parameters without defaults
	broken   bool // its parameters could not be read
	args     []*types.Type

	definition *Function // nil until looked for; itself if there is no other
	prototype  *Function // what it is the definition of
	external   flow.Node // stands for calling it, if it has no definition
	summary    *summary
	variants   []variant
	walking    bool
}

type parameter struct {
	types.Field
	fallback   *initializer
	attributes span
}

// functionDeclarator passes over a function from its "(" and declares it. It
// reports whether there was a body, which ends the declaration.
func (p *Parser) functionDeclarator(f function, e entity) bool {
	p.functionOutline(&f, e)
	if f.scope = p.scope; e.qualifier != nil {
		f.scope = e.qualifier
	}
	p.addFunction(f)
	return f.body != span{}
}

func (p *Parser) functionOutline(f *function, e entity) {
	if e.name == kwOperators {
		f.head = p.at
		f.result = p.typeID()
	}
	f.name, f.at, f.params = e.name, e.at, p.at
	if p.tok != pp.LParen {
		p.expect(pp.LParen)
	}
	p.skipGroup()
	for {
		switch {
		case p.tok == pp.LBracket:
			p.skipGroup()
		case p.acceptWord(kwConst):
		case p.accept(pp.Colon):
			if p.identifier("a semantic"); p.tok == pp.LParen {
				p.skipGroup()
			}
		case p.tok == pp.LBrace:
			f.body.start = p.at
			p.skipGroup()
			f.body.end = p.at
			return
		default:
			return
		}
	}
}

func (p *Parser) addFunction(f function) {
	if p.failed() {
		return
	}
	kept := p.functionArena.New(f)
	p.add(f.scope, symbol{kind: functionSymbol, name: f.name, at: f.at, function: kept})
	if b := &p.names[f.name]; f.scope.kind == recordScope {
		kept.sameName, b.methods = b.methods, kept
	} else if f.template == nil && !f.special {
		p.functions = append(p.functions, kept)
	}
}

// functionTemplate reads the declaration after a template's parameters, which
// are in scope. outer is the header before that one, if any.
func (p *Parser) functionTemplate(t, outer *template, attributes span) {
	f := function{head: p.at, attributes: attributes, scope: t.scope, template: t}
	f.result = p.specifiers()
	e := entity{at: p.at}
	if next := p.peek().Kind; p.sym != kwOperator && (next == pp.Less || next == pp.ColonColon) {
		e = p.name(anySymbol)
	} else if e.name = p.memberName(); p.tok == pp.Less {
		e.args = p.functionArguments()
	}
	if p.tok != pp.LParen && e.qualifier != nil && e.name != kwOperators { // the definition of a static member
		p.skipRest()
		return
	}
	if p.functionOutline(&f, e); f.body == (span{}) {
		p.expect(pp.Semicolon)
	}
	if e.through != nil && e.through.Kind == types.KindPattern && e.through.Record.Template > 0 {
		if outer == nil {
			outer, f.template = t, nil
		}
		owner := p.templates[e.through.Record.Template]
		owner.outside = append(owner.outside, outsideMethod{outer, p.functionArena.New(f)})
		return
	}
	if e.qualifier != nil {
		f.scope = e.qualifier
	} else if outer != nil {
		f.scope = outer.scope
	}
	if len(t.params) == 0 {
		f.template, f.special, f.explicit = nil, true, e.args
	}
	p.names[f.name].isTemplate = true
	p.addFunction(f)
}

// typed gives a function with its types. Those of a template hold its parameters.
func (p *Parser) typed(f *function) *Function {
	if f.typed == nil {
		var args []*types.Type
		if f.template != nil {
			args = p.typeArena.Make(len(f.template.params))
			for i, param := range f.template.params {
				args[i] = param.placeholder
			}
		}
		p.readSignature(f, args, &f.typed)
	}
	return f.typed
}

// instantiate gives the instance of a function template, or nil if an argument
// is neither given nor has a default.
func (p *Parser) instantiate(f *function, args []*types.Type) *Function {
	if slices.Contains(args, nil) && p.bindAll(f.template, f.scope, args) == nil {
		return nil
	}
	known := p.instanceOf(f.template, args)
	if known.function == nil {
		p.readSignature(f, args, &known.function)
	}
	return known.function
}

// readSignature sets *kept before it starts, since a signature can refer to itself.
func (p *Parser) readSignature(f *function, args []*types.Type, kept **Function) {
	fn := p.signatureArena.New(Function{decl: f, scope: f.scope, args: args, broken: true})
	fn.Result = types.Field{Declared: f.result, Name: f.name, Pos: p.tokens[f.at].Pos}
	if *kept = fn; !p.enter() {
		return
	}
	defer p.leave()
	if f.template != nil {
		fn.scope = p.bindAll(f.template, f.scope, args)
	}
	saved := p.visit(f.head, fn.scope)
	if p.quiet = fn.scope.generic; p.quiet {
		fn.Result.Declared = p.specifiers()
	}
	p.seek(f.params)
	p.horizon = max(p.horizon, f.params)
	p.parameterList(fn)
	result := declarator{Declared: fn.Result.Declared}
	result.Type = p.dimensions(result.Type)
	p.acceptWord(kwConst)
	p.scope = p.global // so that no semantic is taken for a bitfield's width
	p.annotations(&result)
	fn.Result.Declared, fn.Result.Semantic = p.ordered(result.Declared, f.at), result.semantic
	fn.broken = p.failed()
	if fn.broken {
		fn.Result.Type = p.types.Faulty(p.failure)
		p.mention(p.failure)
	}
	p.resume(saved)
}

func (p *Parser) parameterList(fn *Function) {
	base := len(p.parameters)
	p.expect(pp.LParen)
	for more := p.tok != pp.RParen; more; more = p.accept(pp.Comma) {
		attributes := p.skipAttributes()
		d := declarator{at: p.at}
		d.Declared = p.specifiers()
		if d.Kind == types.KindVoid && p.tok == pp.RParen {
			break
		}
		if p.tok == pp.Ident {
			d.at, d.name = p.at, p.sym
			p.next()
		}
		d.Type = p.dimensions(d.Type)
		p.scope = p.global
		p.annotations(&d)
		p.scope = fn.scope
		p.checkGlobalOnly(&d, false)
		param := parameter{Field: types.Field{Declared: p.ordered(d.Declared, d.at), Name: d.name, Semantic: d.semantic, Pos: p.tokens[d.at].Pos}}
		param.attributes = attributes
		if p.accept(pp.Assign) {
			param.fallback = p.newInitializer(p.at, fn.scope, d.Type)
			p.skipExpression()
		} else {
			fn.required = len(p.parameters) - base + 1
		}
		p.parameters = append(p.parameters, param)
	}
	p.expect(pp.RParen)
	fn.params, p.parameters = p.parameterArena.Copy(p.parameters[base:]), p.parameters[:base]
}

func (fn *Function) hasBody() bool { return fn.decl.body != span{} }

func sameParameters(a, b *Function) bool {
	return slices.EqualFunc(a.params, b.params, func(x, y parameter) bool {
		return x.Type == y.Type || x.Kind == types.KindUnknown && y.Kind == types.KindUnknown
	})
}

// definition gives the function whose body runs when fn is called: itself, a
// later definition of a prototype, or a specialization.
func (p *Parser) definition(fn *Function) *Function {
	if fn.definition != nil {
		return fn.definition
	}
	fn.definition = fn
	f := fn.decl
	if fn.hasBody() && !fn.scope.generic {
		return fn
	}
	for sym := p.own(f.scope, f.name); sym != nil && p.spend(1); sym = sym.next {
		if other := sym.function; other != nil && other != f && other.body != (span{}) {
			if found := p.defines(other, fn); found != nil && (other.special || !fn.hasBody()) {
				if fn.definition = found; other.special {
					break
				}
			}
		}
	}
	if record := f.scope.record; !fn.definition.hasBody() && record != nil && record.Record.Template > 0 {
		for _, outside := range p.templates[record.Record.Template].outside {
			if p.spend(1) && outside.method.name == f.name && len(outside.header.params) == len(record.Record.Args) {
				method := *outside.method
				method.scope = p.bindAll(outside.header, f.scope, record.Record.Args)
				method.scope.record = record
				if method.template != nil {
					method.template = &template{params: method.template.params}
				}
				if found := p.defines(p.functionArena.New(method), fn); found != nil {
					fn.definition = found
				}
			}
		}
	}
	return fn.definition
}

// defines gives other with its types, if it is a definition of fn.
func (p *Parser) defines(other *function, fn *Function) *Function {
	var found *Function
	switch t := fn.decl.template; {
	case other.special:
		found = p.typed(other)
		if len(other.explicit) > len(fn.args) || !slices.Equal(other.explicit, fn.args[:len(other.explicit)]) || found.Result.Type != fn.Result.Type {
			return nil
		}
	case other.template == nil && t == nil:
		found = p.typed(other)
	case other.template != nil && t != nil && len(other.template.params) == len(t.params):
		found = p.instantiate(other, fn.args)
	}
	if found == nil || !sameParameters(found, fn) {
		return nil
	}
	if found.prototype == nil || fn.required < found.prototype.required {
		found.prototype = fn
	}
	return found
}
