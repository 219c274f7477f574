package syntax

import (
	"sort"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

// visit moves to tokens that were passed over. The caller ends with p.closeScope(0).
func (p *Parser) visit(at Index, template *Template) {
	p.context = context{template: template, place: inFunction}
	p.seek(at)
	p.declareParams(template)
}

func (p *Parser) declareParams(t *Template) {
	if t == nil || !p.spend(1+len(t.Params)) {
		return
	}
	p.declareParams(t.enclosing)
	for _, param := range t.Params {
		p.declareParam(param)
	}
}

// Params gives the parameters of a function, each a DeclPlain with one declarator,
// or else why they cannot be read.
func (p *Parser) Params(f *Function) ([]*Decl, source.Fault) {
	if f.parsed {
		return f.params, f.fault
	}
	p.visit(f.open, f.template)
	mark := p.declLists.Mark()
	p.expect(pp.LParen)
	if p.sym == kwVoid && p.peek(1).Kind == pp.RParen {
		p.next()
	}
	for more := p.tok != pp.RParen; more; more = p.accept(pp.Comma) {
		p.declLists.Push(p.parameter())
	}
	p.expect(pp.RParen)
	f.params, f.fault, f.parsed = p.declLists.Finish(mark), p.failure, true
	if p.failed() {
		f.params = nil
	}
	p.closeScope(0)
	return f.params, f.fault
}

func (p *Parser) parameter() *Decl {
	decl := p.newDecl()
	decl.Kind, decl.Start = DeclPlain, p.at
	decl.Attributes = p.attributeList(nil)
	decl.Type = p.specifiers()
	decl.Declarators = p.declarators.Make(1)
	d := &decl.Declarators[0]
	d.Name.At = decl.Start
	if p.tok == pp.Ident {
		d.Name.Sym, d.Name.At = p.sym, p.at
		p.next()
	} else if p.tok == pp.LParen {
		p.declaredName(&d.Name)
	}
	p.variable(d)
	decl.End = p.at
	return decl
}

// An appendedBody is the tokens of a [pp.Deferred], which come after the unit's.
type appendedBody struct {
	Range
	deferred Index
}

// Expand gives the tokens, with their braces, that a [pp.Deferred] stands for. They may
// have symbols that are new.
func (p *Parser) Expand(deferred Index) Range {
	start := Index(len(p.Tokens))
	tokens, found := p.text.AppendBody(p.Tokens, p.beforeMending(deferred), p.Pos(deferred))
	p.text.Add(found...)
	p.Tokens, p.appended = tokens, append(p.appended, appendedBody{Range{start, Index(len(tokens) - 1)}, deferred})
	p.growNames()
	p.text.Allow(len(tokens) - int(start))
	return Range{start, Index(len(tokens) - 1)}
}

func (p *Parser) growNames() {
	p.names = append(p.names, make([]nameClass, p.text.NumSymbols()-len(p.names))...)
}

// InSource gives where a token lies in the order of the source. That differs from its
// index only in a body that was deferred.
func (p *Parser) InSource(at Index) Index {
	if len(p.appended) == 0 || at < p.appended[0].Start {
		return at
	}
	i := sort.Search(len(p.appended), func(i int) bool { return p.appended[i].End >= at })
	if i == len(p.appended) || at < p.appended[i].Start {
		return at
	}
	return p.appended[i].deferred
}

// BodyTokens gives the tokens of a function's body. They may have symbols that are new.
func (p *Parser) BodyTokens(f *Function) Range {
	if p.Tokens[f.tokens.Start+1].Kind == pp.Deferred {
		f.tokens = p.Expand(f.tokens.Start + 1)
	}
	return f.tokens
}

// Body gives the block of a function that has one.
func (p *Parser) Body(f *Function) *Stmt {
	if f.body == nil {
		params, _ := p.Params(f)
		p.visit(p.BodyTokens(f).Start, f.template)
		for _, param := range params {
			p.declare(param.Declarators[0].Name.Sym, isValue)
		}
		f.body = p.statement()
		p.closeScope(0)
	}
	return f.body
}

// Value gives the expression or list in an initializer.
func (p *Parser) Value(in *Initializer) *Expr {
	if in.value == nil {
		p.visit(in.Start, in.template)
		in.value = p.initialValue()
		if p.at != in.End {
			p.expected(`";"`)
		}
		if p.failed() {
			in.value = p.exprs.New(Expr{Range: in.Range, At: in.Start, Fault: p.failure})
		}
		p.closeScope(0)
	}
	return in.value
}

// Arguments gives the arguments of an attribute, or else why they cannot be read.
func (p *Parser) Arguments(a Attribute) ([]*Expr, source.Fault) {
	if a.Args == 0 {
		return nil, 0
	}
	p.visit(a.Args, nil)
	args := p.arguments()
	if p.failed() {
		return nil, p.failure
	}
	return args, 0
}

// TypeNamed gives the type that text spells, or nil. Its tokens follow the unit's.
func (p *Parser) TypeNamed(text string) *Type {
	start := len(p.Tokens)
	p.Tokens = append(p.Tokens[:start:start], p.text.Tokenize(text)...)
	p.growNames()
	p.visit(Index(start), nil)
	t := p.typeID()
	p.closeScope(0)
	if p.failed() || p.tok != pp.EOF {
		return nil
	}
	return t
}
