package parse

import (
	"iter"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Definitions yields the functions with bodies that are neither methods nor
// templates, in order. If name is not zero, it yields only those so named.
func (p *Parser) Definitions(name pp.Symbol) iter.Seq[*Function] {
	return func(yield func(*Function) bool) {
		for _, f := range p.functions {
			if f.body != (span{}) && (name == 0 || f.name == name) && p.spend(0) && !yield(p.typed(f)) {
				return
			}
		}
	}
}

// FullName gives a function's name with its namespaces.
func (p *Parser) FullName(fn *Function) string { return p.qualify(fn.decl.scope, fn.decl.name) }

// Parameters yields the parameters of a function.
func (fn *Function) Parameters() iter.Seq[types.Field] {
	return func(yield func(types.Field) bool) {
		for i := range fn.params {
			if !yield(fn.params[i].Field) {
				return
			}
		}
	}
}

// Complete is like [Parser.Require] for the type of a parameter or result, which
// may be an instance of a template that nothing has looked into.
func (p *Parser) Complete(f types.Field) bool {
	return p.Require(p.sized(f.Type, f.Pos))
}

// declarationsOf yields a function and its prototypes.
func (p *Parser) declarationsOf(fn *Function) iter.Seq[*function] {
	return func(yield func(*function) bool) {
		for sym := p.own(fn.decl.scope, fn.decl.name); sym != nil && p.spend(1); sym = sym.next {
			f := sym.function
			if f != nil && (f == fn.decl || f.body == span{} && f.template == nil && sameParameters(p.typed(f), fn)) && !yield(f) {
				return
			}
		}
	}
}

// Modifiers gives the modifiers of a function and of its prototypes.
func (p *Parser) Modifiers(fn *Function) (mods types.Modifiers) {
	for f := range p.declarationsOf(fn) {
		mods |= f.result.Modifiers
	}
	return mods
}

// An Argument is one of an attribute, or one item of a subobject.
type Argument struct {
	Pos    pp.Pos
	Text   []pp.Token // the literals, if it is a string
	Number int64
	IsInt  bool // it is a constant number
	// Undeclared is a name in it that means nothing, or zero.
	Undeclared pp.Symbol

	node flow.Node
}

// An Attribute is one such as [numthreads(8, 8, 1)]. Its Pos is zero if there is none.
type Attribute struct {
	Pos  pp.Pos
	Args []Argument
}

// Attribute gives the last attribute with a name, in any letter case, of a function
// or its prototypes.
func (p *Parser) Attribute(fn *Function, name string) Attribute {
	for f := range p.declarationsOf(fn) {
		if attribute := p.attributeIn(f.attributes, f.scope, name); attribute.Pos != 0 {
			return attribute
		}
	}
	return Attribute{}
}

// constantList reads the items between the bracket at a token and its partner.
func (p *Parser) constantList(at int, in *scope, end pp.Kind) (list []Argument) {
	saved := p.visit(at, in)
	defer p.resume(saved)
	for p.next(); p.tok != end && p.tok != pp.EOF; {
		arg := Argument{Pos: p.pos()}
		p.undeclared = 0
		x := p.assignment()
		arg.node, arg.Undeclared = x.node, p.undeclared
		if c, ok := p.scalarValue(x); ok {
			arg.Number, arg.IsInt = c.Int(), true
		} else if x.typ.Kind == types.KindString && x.value != 0 {
			n := int32(1)
			for p.tokens[x.value+n].Kind == pp.String {
				n++
			}
			arg.Text = p.tokens[x.value:][:n]
		}
		if list = append(list, arg); !p.accept(pp.Comma) {
			break
		}
	}
	if p.expect(end); p.failure != 0 {
		p.text.Raise(p.failure)
	}
	return list
}

// A Subobject is the declaration of one.
type Subobject struct {
	Name     string
	Pos      pp.Pos
	TypeName string
	ListPos  pp.Pos
	Items    []Argument
}

func (p *Parser) subobject(d *declarator) {
	s := Subobject{Name: p.text.Name(d.name), Pos: p.tokens[d.at].Pos, TypeName: d.Object.Traits().Name}
	if d.initial == 0 || p.tokens[d.initial].Kind != pp.LBrace {
		p.text.Error(s.Pos, source.CodeSubobject, "a subobject must be given its values in braces")
	} else {
		s.ListPos, s.Items = p.tokens[d.initial].Pos, p.constantList(d.initial, p.scope, pp.RBrace)
		p.Subobjects = append(p.Subobjects, s)
	}
	d.initial = 0
	p.static(d)
}

// A Use is a place where a struct is GPU data.
type Use struct {
	Type  *types.Type
	Rules abi.Rules
	Pos   pp.Pos
}

// A Reach is what running a function needs. Its lists have no set order.
type Reach struct {
	Resources []*Resource
	Counters  []*Resource // those that may have their counters used
	Externals []*Function // called, and not defined
	Uses      []Use       // possibly with repeats
	Features  abi.Features
	Payload   *types.Type // what it gives to DispatchMesh, or nil
}

// Reach sets r, whose lists it reuses, to what a function needs when the
// pipeline or another library calls it.
func (p *Parser) Reach(r *Reach, fn *Function) {
	*r = Reach{Resources: r.Resources[:0], Counters: r.Counters[:0], Externals: r.Externals[:0], Uses: r.Uses[:0]}
	s := p.summarize(fn)
	if s == nil {
		return
	}
	live := p.graph.Join(p.graph.Join(s.effects.node, p.whole(s.result.node, fn.Result.Type)), s.uses)
	counters := s.counters.node
	for _, in := range p.startup { // their values count only if they are read, but their effects always do
		p.evaluate(in)
		live, counters = p.graph.Join(live, in.effects), p.graph.Join(counters, in.counters)
	}
	p.spend(len(p.startup))
	for _, plane := range p.Attribute(fn, "clipplanes").Args {
		live = p.graph.Join(live, plane.node)
	}
	for i, out := range s.outs {
		live = p.graph.Join(live, p.whole(out.node, fn.inputType(i)))
	}
	p.labels = p.graph.Labels(p.labels[:0], live, flow.Values)
	for _, label := range p.labels {
		switch f := &p.facts[label]; {
		case f.resource != nil:
			r.Resources = append(r.Resources, f.resource)
		case f.external != nil:
			r.Externals = append(r.Externals, f.external)
		case f.use.Type != nil:
			r.Uses = append(r.Uses, f.use)
		case f.payload != nil:
			r.Payload = f.payload
		default:
			r.Features |= f.features
		}
	}
	p.labels = p.graph.Labels(p.labels[:0], counters, flow.Identities)
	for _, label := range p.labels {
		if resource := p.facts[label].resource; resource != nil {
			r.Counters = append(r.Counters, resource)
		}
	}
	p.searched()
}

// TypeNamed gives the type that text spells at the end of the unit, or nil if
// it spells none.
func (p *Parser) TypeNamed(text string) *types.Type {
	start := len(p.tokens)
	p.tokens = append(p.tokens[:start:start], p.text.Tokenize(text)...)
	p.names = append(p.names, make([]binding, p.text.NumSymbols()-len(p.names))...)
	saved := p.visit(start, p.global)
	defer p.resume(saved)
	p.quiet, p.horizon = true, math.MaxInt
	t := p.typeID().Type
	if p.failed() || p.tok != pp.EOF || t.Kind == types.KindUnknown {
		return nil
	}
	return p.sized(t, 0)
}

// TypeNames yields the full name of each struct, and of each alias of one.
func (p *Parser) TypeNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		offer := func(in *scope, sym *symbol) bool {
			for ; sym != nil; sym = sym.next {
				if sym.kind == typeSymbol && sym.Kind == types.KindStruct && !in.generic && in.kind != functionScope {
					return yield(p.qualify(in, sym.name))
				}
			}
			return true
		}
		for i := range p.names {
			if !offer(p.global, p.names[i].global) {
				return
			}
		}
		for key, sym := range p.members {
			if !offer(p.scopes[key.scope], sym) {
				return
			}
		}
	}
}
