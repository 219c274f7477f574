package syntax

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// An Index is the place of a token in [Parser.Tokens]. Where a part of a
// declaration may be left out, zero says that it is.
type Index int32

// A Range is the tokens from Start up to, but not including, End.
type Range struct{ Start, End Index }

// A Name is a name with its qualifiers and template arguments.
type Name struct {
	Qualifier *Name   // what stands before the last "::", or nil
	Args      []*Expr // a type among them is an ExprName or an ExprType
	Sym       pp.Symbol
	At        Index
	Global    bool // "::" and nothing else stands before it
	HasArgs   bool // "<" follows it
}

// A Type is a type as written, with its modifiers. At most one of Name, Record,
// Enum and Of is set; none is for a bare "unsigned".
type Type struct {
	Range
	Name       *Name
	Record     *Record
	Enum       *Enum
	Of         *Expr   // the operand of __decltype
	Dims       []*Expr // only where no name is declared, as in a cast; see [Declarator]
	Attributes []Attribute
	Modifiers  types.Modifiers
	Unsigned   bool
	Alone      bool // ";" follows it, so it declares only itself
}

// A Record is a struct, class or interface: its definition, or only its name.
type Record struct {
	Name       *Name // nil if it has none
	Bases      []*Name
	Members    []*Decl
	Attributes []Attribute
	At         Index // of the keyword
	Defined    bool
	Class      bool
	Interface  bool
}

// An Enum is the declaration of an enumeration.
type Enum struct {
	Underlying *Type // or nil
	Values     []Enumerator
	Name       pp.Symbol
	At         Index // of the name
	Scoped     bool
	Defined    bool
}

// An Enumerator is one name of an [Enum].
type Enumerator struct {
	Range       // starts at the name
	Value *Expr // or nil
}

// An Attribute is one such as [numthreads(8, 8, 1)] or [[vk::binding(0)]].
type Attribute struct {
	Namespace, Name pp.Symbol
	At              Index // of the name
	Args            Index // of the "(", for [Parser.Arguments]
}

// A DeclKind is a class of declarations.
type DeclKind uint8

// The kinds of declaration.
const (
	DeclBad            DeclKind = iota // not understood, for the reason Fault
	DeclEmpty                          // has no bearing on anything, as static_assert or a technique
	DeclPlain                          // Type and Declarators: variables, functions, or only a struct or enum
	DeclTypedef                        // Type and Declarators; also "using A = T"
	DeclNamespace                      // Name, in which A::B opens both, and Members
	DeclNamespaceAlias                 // namespace Declarators[0] = Name
	DeclUsingNamespace                 // Name
	DeclUsing                          // Name
	DeclCBuffer                        // Declarators[0] and Members
	DeclTBuffer                        // likewise
)

// A Decl is a declaration.
type Decl struct {
	Range
	Kind        DeclKind
	Fault       source.Fault
	Template    *Template // the last header before it, or nil
	Attributes  []Attribute
	Type        *Type
	Name        *Name
	Declarators []Declarator
	Members     []*Decl
}

// A Template is a header such as "template <typename T, uint N = 4>".
type Template struct {
	Params []TemplateParam
	// Before is the header just before it, in the definition of a member template
	// outside its struct.
	Before *Template

	enclosing *Template // the next whose parameters are in scope
}

// A TemplateParam is one parameter of a [Template].
type TemplateParam struct {
	Name       pp.Symbol
	Type       *Type // of a value; nil for a type
	Default    *Expr // or nil
	IsTemplate bool  // it stands for a template of a type
}

// A Declarator is one name that a declaration declares, with all that follows it.
type Declarator struct {
	Name        Name    // its Sym is zero for a bitfield or parameter without one
	Dims        []*Expr // outermost first; nil stands for []
	Annotations []Annotation
	Attributes  []Attribute
	Init        *Initializer // or nil
	Func        *Function    // nil for a variable
}

// An AnnotationKind says what follows a ":" in a declarator.
type AnnotationKind uint8

// The kinds of annotation.
const (
	Semantic   AnnotationKind = iota // Word
	Register                         // register([Profile,] Word[Subscript] [, Space]) or register(Space)
	Packoffset                       // packoffset(Word[.Component])
	BitWidth                         // Width
	Access                           // read(...) or write(...) on a member of a ray payload
)

// An Annotation is a semantic, a register or the like.
type Annotation struct {
	Width *Expr
	Kind  AnnotationKind

	At, Profile, Word, Subscript, Space, Component Index
}

// An Initializer is the value after a declarator's "=". See [Parser.Value].
type Initializer struct {
	Range
	value    *Expr
	template *Template
}

// A Function is what follows a function's name. See [Parser.Params] and [Parser.Body].
type Function struct {
	tokens   Range // of the body; empty for a prototype
	open     Index // of the "("
	template *Template
	params   []*Decl
	fault    source.Fault
	parsed   bool // params and fault are set
	body     *Stmt
}

// HasBody reports whether f is a definition.
func (f *Function) HasBody() bool { return f.tokens.End != 0 }

// An ExprKind is a class of expressions.
type ExprKind uint8

// The kinds of expression.
const (
	ExprBad         ExprKind = iota // not understood, for the reason Fault
	ExprLiteral                     // the token At: a number, a character, true or false, or the first of adjacent strings
	ExprName                        // see [Expr.Named]
	ExprType                        // Type, where an expression could stand too
	ExprThis                        // this
	ExprMember                      // X, ".", and [Expr.Named]
	ExprIndex                       // X[Y]
	ExprCall                        // X(Args); X may be a type
	ExprCast                        // (Type)X or static_cast<Type>(X)
	ExprSizeof                      // sizeof X; X may be a type
	ExprPrefix                      // Op X
	ExprPostfix                     // X Op
	ExprBinary                      // X Op Y, also for assignments and the comma
	ExprConditional                 // Args[0] ? Args[1] : Args[2]
	ExprList                        // { Args }
)

// An Expr is an expression. Parentheses leave no node.
type Expr struct {
	Range
	X, Y  *Expr
	Args  []*Expr
	Type  *Type
	Name  *Name // nil if the name is the plain identifier Sym
	Sym   pp.Symbol
	At    Index // the token that tells it from its operands: the operator, name or literal
	Fault source.Fault
	Kind  ExprKind
	Op    pp.Kind

	height int32 // of the tree below it
}

// Named gives the name in an ExprName or ExprMember.
func (e *Expr) Named() Name {
	if e.Name != nil {
		return *e.Name
	}
	return Name{Sym: e.Sym, At: e.At}
}

// A StmtKind is a class of statements.
type StmtKind uint8

// The kinds of statement. Cond is a StmtExpr or a StmtDecl.
const (
	StmtBad    StmtKind = iota // not understood, for the reason Fault
	StmtBlock                  // List; also the empty statement
	StmtExpr                   // X
	StmtDecl                   // Decl
	StmtIf                     // if (Cond) Body else Else
	StmtFor                    // for (Init; Cond; X) Body; also while (Cond) Body
	StmtDo                     // do Body while (X)
	StmtSwitch                 // switch (Cond) Body
	StmtCase                   // the label "case X:", or "default:" if X is nil
	StmtBreak
	StmtContinue
	StmtReturn // X
	StmtDiscard
)

// A Stmt is a statement. A part that is left out is nil.
type Stmt struct {
	Range
	Kind                   StmtKind
	Fault                  source.Fault
	X                      *Expr
	Decl                   *Decl
	Init, Cond, Body, Else *Stmt
	List                   []*Stmt
	Attributes             []Attribute
}
