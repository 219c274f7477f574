package syntax

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A class is a set of things that a name has been declared as.
type class uint8

const (
	isValue    class = 1 << iota // a variable, a member or an enumerator
	isType                       // also a template of one
	isTemplate                   // of a type or function
	classified                   // what the language means by it has been added
)

type nameClass struct {
	anywhere class
	local    class // in the current function or template; zero if it is not declared there
}

// A hiddenName is what a local declaration replaced.
type hiddenName struct {
	name  pp.Symbol
	local class
}

// declare notes what a name stands for from here on.
func (p *Parser) declare(name pp.Symbol, c class) {
	p.declared++
	if p.declared > abi.MaxSourceNames {
		p.text.TooManyNames(p.pos())
		p.stop()
	}
	if p.place == inFunction {
		p.declareLocal(name, c)
	}
	if p.place != inFunction || c != isValue {
		p.names[name].anywhere |= c
	}
}

func (p *Parser) declareLocal(name pp.Symbol, c class) {
	p.hidden = append(p.hidden, hiddenName{name, p.names[name].local})
	p.names[name].local = c
}

func (p *Parser) declareParam(param TemplateParam) {
	switch {
	case param.IsTemplate:
		p.declareLocal(param.Name, isType|isTemplate)
	case param.Type == nil:
		p.declareLocal(param.Name, isType)
	default:
		p.declareLocal(param.Name, isValue)
	}
}

// closeScope forgets the local names declared since p.hidden had a given length.
func (p *Parser) closeScope(length int) {
	for i := len(p.hidden) - 1; i >= length; i-- {
		p.names[p.hidden[i].name].local = p.hidden[i].local
	}
	p.hidden = p.hidden[:length]
}

// classOf gives what an unqualified name may be here.
func (p *Parser) classOf(name pp.Symbol) class {
	if local := p.names[name].local; local != 0 {
		return local
	}
	return p.memberClass(name)
}

// memberClass gives what a name may be after "." or "::".
func (p *Parser) memberClass(name pp.Symbol) class {
	n := &p.names[name]
	if n.anywhere&classified == 0 {
		n.anywhere |= classified | builtinClass(p.text.Bytes(name))
	}
	return n.anywhere
}

func builtinClass(name []byte) class {
	switch string(name) {
	case "vector", "matrix", "BufferPointer", "SpirvType", "SpirvOpaqueType", "integral_constant", "Literal", "is_same":
		return isType | isTemplate
	case "Load", "Store", "GetAttributes", "RawBufferLoad", "RawBufferStore", "static_pointer_cast", "reinterpret_pointer_cast":
		return isTemplate
	case "void", "RayDesc", "RAY_FLAG", "HitObject", "BuiltInTriangleIntersectionAttributes":
		return isType
	}
	if s, _, _ := types.NumericNamed(name, true); s != types.NoScalar {
		return isType
	}
	switch object := types.ObjectNamed(name); {
	case object == types.NoObject:
		return 0
	case object.Traits().Arguments == types.TakesNothing:
		return isType
	}
	return isType | isTemplate
}

// A nameUse says where a name stands, and so when a "<" after it starts arguments.
type nameUse uint8

const (
	asType       nameUse = iota // always
	asValue                     // if it may be a template
	asMember                    // likewise, after "."
	asDeclarator                // under a template header; otherwise it starts an effect's annotations
)

// name reads a name with its qualifiers and template arguments into n, which is zero.
func (p *Parser) name(n *Name, use nameUse) {
	n.Global = p.accept(pp.ColonColon)
	qualifiers := 0
	for qualified := n.Global || use == asMember; ; qualified = true {
		marked := qualified && p.acceptWord(kwTemplate)
		n.At = p.at
		n.Sym = p.unqualifiedName()
		if p.tok == pp.Less && (marked || p.takesArguments(n.Sym, use, qualified)) {
			n.Args, n.HasArgs = p.templateArguments(), true
		}
		if p.tok != pp.ColonColon || use == asType && !qualified && p.isNumeric(n.Sym) { // "float ::f()" has two names
			return
		}
		qualifiers++
		if qualifiers > abi.MaxSourceNesting {
			p.text.Halt(p.pos(), "names nest more than %d deep, which is the limit", abi.MaxSourceNesting)
			p.stop()
		}
		p.next()
		*n = Name{Qualifier: p.nameNodes.New(*n)}
	}
}

// declaredName reads the name in a declarator, around which macros often put parentheses.
func (p *Parser) declaredName(n *Name) {
	open := 0
	for p.accept(pp.LParen) {
		open++
	}
	p.name(n, asDeclarator)
	for range open {
		p.expect(pp.RParen)
	}
}

func (p *Parser) isNumeric(name pp.Symbol) bool {
	s, _, _ := types.NumericNamed(p.text.Bytes(name), true)
	return s != types.NoScalar || name == kwVoid
}

func (p *Parser) keptName(use nameUse) *Name {
	n := p.nameNodes.Zero()
	p.name(n, use)
	return n
}

// takesArguments reports whether the "<" at hand, after a name, starts template arguments.
func (p *Parser) takesArguments(name pp.Symbol, use nameUse, qualified bool) bool {
	c := p.classOf(name)
	if qualified {
		c = p.memberClass(name)
	}
	switch {
	case use == asType:
		return true
	case use == asDeclarator && p.template == nil, use != asDeclarator && c&isTemplate == 0:
		return false
	case use == asValue && c&isValue == 0:
		return true
	}
	defer p.rewind(p.cursor)
	return p.skipAngles() && (p.tok == pp.LParen || p.tok == pp.ColonColon || use == asDeclarator && p.tok == pp.Assign)
}

// unqualifiedName reads an identifier or the name of an operator.
func (p *Parser) unqualifiedName() pp.Symbol {
	if p.sym != kwOperator || !p.opts.Operators {
		return p.Tokens[p.identifier("a name")].Sym
	}
	p.next()
	op := p.tok
	switch op {
	case pp.Ident:
		return Conversion // the type converted to follows
	case pp.LParen, pp.LBracket:
		p.next()
		p.expect(op + 1)
	case pp.EOF:
		p.expected("an operator")
	default:
		p.next()
	}
	return Operator(op)
}

func (p *Parser) templateArguments() []*Expr {
	mark, outside := p.exprLists.Mark(), p.inAngles
	p.inAngles = true
	p.expect(pp.Less)
	for more := p.tok != pp.Greater && p.tok != pp.Shr; more; more = p.accept(pp.Comma) {
		p.exprLists.Push(p.templateArgument())
	}
	p.inAngles = outside
	p.closeAngle()
	return p.exprLists.Finish(mark)
}

func (p *Parser) templateArgument() *Expr {
	if !p.enter() {
		return p.bad()
	}
	defer p.text.Leave()
	if p.atSpecifier() {
		return p.typeOrConstructor()
	}
	if p.tok == pp.Ident && p.sym > lastKeyword && p.classOf(p.sym)&isType != 0 && (p.peek(1).Kind == pp.LBracket || p.peek(1).Kind == pp.Ident) {
		return p.typeOrConstructor()
	}
	return p.assignment()
}

// typeOrConstructor reads a type, or an expression that starts like "unsigned int(".
func (p *Parser) typeOrConstructor() *Expr {
	e := p.newExpr(ExprType)
	e.Type = p.typeID()
	p.finish(e)
	if p.tok != pp.LParen {
		return e
	}
	return p.afterOperand(p.postfix(e))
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
