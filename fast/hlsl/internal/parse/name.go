package parse

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// An entity is a name as written, with what it turned out to mean.
type entity struct {
	types.Declared // its Type is nil unless the name is a type's
	name           pp.Symbol
	at             int
	sym            *symbol       // nil if the name is not declared
	owner          *scope        // what declares sym
	qualifier      *scope        // what stood before the last "::", or nil
	through        *types.Type   // the same, if it is a type
	args           []*types.Type // written after a function's name
}

// name reads a name with its qualifiers and template arguments.
func (p *Parser) name(want filter) (e entity) {
	if p.accept(pp.ColonColon) {
		e.qualifier = p.global
	}
	for {
		p.nameComponent(&e, want)
		if p.tok != pp.ColonColon || e.sym != nil && e.sym.kind < typeSymbol || e.Type != nil && e.Record == nil && e.IsNumeric() {
			return e
		}
		p.next()
		inner := entity{qualifier: p.nowhere, through: e.Type}
		switch {
		case e.Type != nil:
			inner.qualifier = p.scopeOf(e.Type)
		case e.sym != nil:
			inner.qualifier = e.sym.scope
		}
		e = inner
	}
}

func (p *Parser) nameComponent(e *entity, want filter) {
	marked := e.qualifier != nil && p.acceptWord(kwTemplate)
	e.at = p.at
	e.name = p.memberName()
	if p.tok == pp.ColonColon {
		want = typesOnly
	}
	if e.qualifier == nil {
		e.sym, e.owner = p.lookup(e.name, want)
		if p.aroundBuffer != nil && e.sym != nil && e.owner == p.global {
			p.warnIfHidden(e.name, e.at, e.sym, want)
		}
	} else if e.sym, e.owner = p.member(e.qualifier, e.name, want); e.sym == nil && e.qualifier == p.global {
		e.sym = p.builtin(e.name)
	}
	if e.owner != nil && e.owner.generic {
		p.argumentsNamed++
	}
	switch sym := e.sym; {
	case sym == nil:
		if p.tok == pp.Less && (marked || want == typesOnly || p.names[e.name].isTemplate && p.atCallWithArguments()) {
			e.args = p.functionArguments()
		}
	case sym.kind == templateSymbol:
		e.Declared = p.applyTemplate(sym.index, p.tokens[e.at].Pos)
	case sym.kind == typeSymbol && p.tok == pp.Less && sym.Record != nil && sym.Record.Template > 0 && e.owner.record == sym.Type:
		e.Declared = p.applyTemplate(sym.Record.Template, p.tokens[e.at].Pos) // within an instance, its template's name
	case sym.kind == typeSymbol:
		e.Declared = sym.Declared
	case sym.kind == functionSymbol && p.tok == pp.Less:
		e.args = p.functionArguments()
	}
}

// memberName reads an identifier or the name of an operator.
func (p *Parser) memberName() pp.Symbol {
	if p.sym != kwOperator || p.opts.Version < 2021 {
		return p.identifier("a name")
	}
	p.next()
	op := p.tok
	switch op {
	case pp.Ident:
		return kwOperators // the type converted to follows
	case pp.LParen, pp.LBracket:
		p.next()
		p.expect(op + 1)
	default:
		p.next()
	}
	return operatorName(op)
}

func operatorName(op pp.Kind) pp.Symbol { return kwOperators + pp.Symbol(op) }

// typeName reads a name that has to be a type's.
func (p *Parser) typeName() types.Declared {
	if p.tok != pp.Ident && p.tok != pp.ColonColon {
		p.expected("a type")
	}
	e := p.name(typesOnly)
	pos, text := p.tokens[e.at].Pos, p.text.Bytes(e.name)
	switch s, _, _ := p.numericNamed(text); {
	case e.Type != nil:
	case e.through != nil && e.through.Fault() != 0:
		e.Type = p.types.Faulty(e.through.Fault())
	case e.name == kwAuto, e.through != nil && (e.through.Kind == types.KindUnknown || isDependent(e.through)):
		e.Type = types.Unknown
	case s != types.NoScalar && e.qualifier == nil:
		e.Type = p.faulty(pos, source.CodeUnknownType, "unknown type name %q: it needs -enable-16bit-types", text)
	default:
		e.Type = p.faulty(pos, source.CodeUnknownType, "unknown type name %q", text)
	}
	return e.Declared
}

// templateArguments reads "<...>" onto the stack of arguments, and gives them.
func (p *Parser) templateArguments() []types.Declared {
	base := len(p.arguments)
	if !p.enter() {
		return nil
	}
	outside := p.inAngles
	p.inAngles = true
	p.expect(pp.Less)
	for more := p.tok != pp.Greater && p.tok != pp.Shr; more; more = p.accept(pp.Comma) {
		arg := p.templateArgument()
		p.arguments = append(p.arguments, arg)
	}
	p.inAngles = outside
	p.closeAngle()
	p.leave()
	return p.arguments[base:]
}

func (p *Parser) dropArguments(args []types.Declared) {
	p.arguments = p.arguments[:len(p.arguments)-len(args)]
}

// functionArguments reads template arguments whose qualifiers cannot matter.
func (p *Parser) functionArguments() []*types.Type {
	args := p.templateArguments()
	defer p.dropArguments(args)
	return p.bare(args)
}

func (p *Parser) bare(args []types.Declared) []*types.Type {
	list := p.typeArena.Make(len(args))
	for i, arg := range args {
		list[i] = arg.Type
	}
	return list
}

// closeAngle reads a ">", which may be the first half of a longer token.
func (p *Parser) closeAngle() {
	switch p.tok {
	case pp.Shr:
		p.tok = pp.Greater
	case pp.GreaterEqual:
		p.tok = pp.Assign
	default:
		p.expect(pp.Greater)
	}
}

func (p *Parser) templateArgument() types.Declared {
	pos := p.pos()
	d, ok := p.tryType()
	if !ok {
		if next := p.peek().Kind; p.tok == pp.Ident && (next == pp.Greater || next == pp.Shr || next == pp.Comma) && p.sym > kwStaticCast {
			if sym, _ := p.lookup(p.sym, anySymbol); sym == nil {
				return p.typeName()
			}
		}
		return types.Declared{Type: p.integerArgument("a template argument")}
	}
	d.Type = p.dimensions(d.Type)
	if order := d.Modifiers & (types.RowMajor | types.ColumnMajor); order != 0 && (order == types.RowMajor) != p.opts.RowMajor && !p.quiet {
		w := p.text.Warn(pos, source.CodeMatrixOrderDropped, "DXC drops the order of a matrix that is a template argument, and uses the default order")
		w.Fix = "make the matrix a member of a struct, and give the order there"
	}
	return d
}

// integerArgument reads a constant expression as a value, a template parameter
// that is to be deduced, or a fault.
func (p *Parser) integerArgument(what string) *types.Type {
	pos := p.pos()
	p.undeclared = 0
	x := p.assignment()
	if x.value != 0 && x.typ.Scalar.IsFloat() {
		return p.faulty(pos, source.CodeInvalidType, "%s must be an integer, not a %s", what, x.typ.AppendName(nil))
	}
	if c, ok := p.scalarValue(x); ok {
		return p.types.Value(c.Int())
	}
	if x.typ.Kind == types.KindParameter || x.typ.Kind == types.KindUnknown && x.typ.Fault() != 0 {
		return x.typ
	}
	if p.undeclared != 0 {
		return p.faulty(pos, source.CodeNotConstant, "%s must be constant, but %q is not declared: is a -D missing?", what, p.text.Bytes(p.undeclared))
	}
	if x.root != nil && x.root.kind == uniformSymbol && x.root.Has(types.Const) {
		return p.faulty(pos, source.CodeNotConstant, "%s must be constant, but %q is a uniform: declare it static const", what, p.text.Bytes(x.root.name))
	}
	return p.faulty(pos, source.CodeNotConstant, "%s must be a constant number", what)
}
