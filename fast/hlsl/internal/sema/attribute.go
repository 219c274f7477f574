package sema

import (
	"bytes"
	"slices"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// An Attribute is one such as [numthreads(8, 8, 1)]. Its Pos is zero if there is none.
type Attribute struct {
	Pos  pp.Pos
	Args []Argument
}

// An Argument is one of an attribute, or one item of a subobject.
type Argument struct {
	Pos    pp.Pos
	Expr   *Expr
	Text   []pp.Token // the literals, if it is a string
	Number int64
	IsInt  bool // it is a constant number
	// Undeclared is a name in it that means nothing, or zero.
	Undeclared pp.Symbol
}

// Attribute gives the last attribute with a name, in any letter case, of a function
// or its prototypes.
func (u *Unit) Attribute(fn *Function, name string) Attribute {
	for f := range u.declarationsOf(fn) {
		if a, ok := u.attributeNamed(f.decl.Attributes, name); ok {
			return u.attribute(a, fn.scope)
		}
	}
	return Attribute{}
}

// ParameterAttribute is [Unit.Attribute] for a parameter of a function that is not a method.
func (u *Unit) ParameterAttribute(fn *Function, index int, name string) Attribute {
	if a, ok := u.attributeNamed(fn.written[index].Attributes, name); ok {
		return u.attribute(a, fn.scope)
	}
	return Attribute{}
}

// ParameterAttributeName gives the bare name that an attribute of a parameter takes, as in
// [MaxRecordsSharedWith(other)], and where that attribute is.
func (u *Unit) ParameterAttributeName(fn *Function, index int, attribute string) (pp.Symbol, pp.Pos) {
	if a, ok := u.attributeNamed(fn.written[index].Attributes, attribute); ok && a.Args != 0 {
		return u.parser.Tokens[a.Args+1].Sym, u.pos(a.At)
	}
	return 0, 0
}

func (u *Unit) attributeNamed(list []syntax.Attribute, name string) (syntax.Attribute, bool) {
	for _, a := range slices.Backward(list) {
		if word := u.text.Bytes(a.Name); len(word) == len(name) && a.Namespace == 0 && bytes.EqualFold(word, []byte(name)) {
			return a, true
		}
	}
	return syntax.Attribute{}, false
}

// attribute checks the arguments of an attribute that stands in a scope.
func (u *Unit) attribute(a syntax.Attribute, in *scope) Attribute {
	args, fault := u.parser.Arguments(a)
	if fault != 0 {
		u.text.Raise(fault)
	}
	return Attribute{u.pos(a.At), u.argumentList(args, a.At, in)}
}

func (u *Unit) argumentList(args []*syntax.Expr, at syntax.Index, in *scope) []Argument {
	saved := u.visit(at, in)
	list := make([]Argument, len(args))
	for i, e := range args {
		u.undeclared = 0
		x := u.expr(e)
		c, isInt := u.scalarValue(x)
		list[i] = Argument{Pos: u.pos(e.Start), Expr: x, Text: u.stringValue(x), Number: c.Int(), IsInt: isInt, Undeclared: u.undeclared}
	}
	u.context = saved
	return list
}

// stringValue gives the literals that x is or was initialized with, or nil.
func (u *Unit) stringValue(x *Expr) []pp.Token {
	for x != nil && x.Op == OpVariable && x.Type == types.String && x.Var.initial != nil && u.text.Spend(x.Pos, 1) {
		x = u.checkInitializer(x.Var)
	}
	if x == nil || x.Op != OpString {
		return nil
	}
	rest := u.parser.Tokens[x.Index:]
	return rest[:slices.IndexFunc(rest, func(t pp.Token) bool { return t.Kind != pp.String })]
}

// A Subobject is the declaration of one.
type Subobject struct {
	Name     string
	Pos      pp.Pos
	TypeName string
	ListPos  pp.Pos
	Items    []Argument
}

func (u *Unit) subobject(d *declarator) {
	in := d.syntax.Init
	if in == nil || u.parser.Tokens[in.Start].Kind != pp.LBrace {
		u.text.Error(d.Pos, source.CodeSubobject, "a subobject must be given its values in braces")
		return
	}
	list := u.parser.Value(in)
	if list.Fault != 0 {
		u.text.Raise(list.Fault)
		return
	}
	u.Subobjects = append(u.Subobjects, Subobject{
		Name: u.text.Name(d.Name), Pos: d.Pos, TypeName: d.Object.Traits().Name,
		ListPos: u.pos(in.Start), Items: u.argumentList(list.Args, in.Start, u.scope),
	})
}
