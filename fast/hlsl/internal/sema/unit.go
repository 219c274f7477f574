// Package sema gives a syntax tree its meaning.
package sema

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Options are the settings that change the language.
type Options struct {
	Version     int // as in __HLSL_VERSION
	Native16Bit bool
	RowMajor    bool
	LongVectors bool // vectors may have more than four components
}

// A Unit is a translation unit whose declarations have been checked. Bodies are
// checked when they are first asked for.
type Unit struct {
	// Resources are all that the unit declares, in order, after $Globals, which
	// may have no members. A cbuffer comes after what is nested in it.
	Resources []*Resource
	// Globals are the variables that are neither locals nor parameters. The list
	// grows as bodies and instances of templates are checked.
	Globals []*Variable
	// Startup are the statics whose initializers may do more than give a value.
	Startup []*Variable
	// Types makes the unit's types, and Layouts lays them out.
	Types   types.Table
	Layouts types.Layouts
}

// Body gives the checked code of a function, or nil if it has no definition. It
// does not check the functions that the code calls.
func (u *Unit) Body(fn *Function) *Body { return nil }

// Initializer gives the checked initializer of a static that is declared outside
// functions, or nil if it has none.
func (u *Unit) Initializer(v *Variable) *Body { return nil }

// Value gives the components of a const variable whose initializer is constant,
// or nil. The caller must not change them.
func (u *Unit) Value(v *Variable) []types.Constant { return nil }

// Attribute gives the last attribute with a name, in any letter case, of a function
// or its prototypes.
func (u *Unit) Attribute(fn *Function, name string) Attribute { return Attribute{} }

// Halted reports whether a limit has been passed, after which nothing more is checked.
func (u *Unit) Halted() bool { return false }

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
