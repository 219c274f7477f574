package sema

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// An Op says what an [Expr] computes from its Args.
type Op uint8

// The operations. An expression is a place, and so can be written, if it is an
// OpVariable or OpSubscript, or an OpField, OpIndex, OpSwizzle or OpConvert of a place.
const (
	// OpUnknown is code that was not understood. It may read and write any of Args
	// and, if Func is not nil, call that with any arguments. Several functions are
	// further OpUnknowns among Args. Its type may be unknown; that of no other
	// operation is, though a variable's may be.
	OpUnknown Op = iota

	OpConstant // the scalar or enumerator Value
	OpString   // a string literal
	OpVariable // Var

	OpField    // field Index of the struct Args[0]; a base is a field
	OpIndex    // an element of an array or vector, or a row of a matrix: Args[0][Args[1]]
	OpSwizzle  // the components Lanes of Args[0], one for each component of Type; a matrix's count row by row
	OpContents // the T in Args[0], which is a ConstantBuffer<T> or TextureBuffer<T>
	// OpSubscript is an element of the built-in object Args[0], at Args[1]. With
	// mips[i][j] or sample[i][j], it has both indexes.
	OpSubscript
	OpHeap // the descriptor Args[0] of the heap that Feature names; an OpConvert gives it a resource's type

	// OpConvert gives Args[0] the type Type. One component is repeated, a matrix
	// made a smaller one keeps its top left, and anything else keeps its first components.
	OpConvert
	// OpConstruct makes a value of the components of all Args in order, each
	// converted to the scalar type of the component that it becomes.
	OpConstruct

	OpUnary  // Operator, one of + - ~ !, on each component. Args[0] has the type of the result
	OpBinary // Operator on each pair of components. Both Args have one type. && and || evaluate both
	// OpLogical is the && or || of HLSL 2021 on two bools, which evaluates Args[1]
	// only if Args[0] does not decide.
	OpLogical
	// OpConditional is the ?: of HLSL 2021, which evaluates Args[1] or Args[2] by the bool Args[0].
	OpConditional
	// OpSelect is select, and the ?: of earlier versions: it evaluates all three, and
	// picks each component by that of Args[0], which may also be one bool for all.
	OpSelect
	OpComma // evaluates Args[0], and gives Args[1]

	OpAssign // stores Args[1], which has its type, in the place Args[0], and gives that value
	// OpUpdate is a compound assignment or a prefix ++ or --. It converts the place
	// Args[0] to the type of Args[1], applies Operator, converts back, stores that and gives it.
	OpUpdate
	OpPostUpdate // is like OpUpdate, but gives the value from before

	// OpCall calls Func with one of Args for each of its Params, defaults included.
	// The argument of an out or inout parameter is a place that may have another
	// type; the others are converted.
	OpCall
	// OpIntrinsic calls the built-in function Name. The arguments of one that works
	// on each component, such as min or lerp, and those of dot, are converted to one
	// type, and those of mul to one scalar type. The others are left as written.
	OpIntrinsic
	// OpMethod calls the method Name of the built-in object Args[0], with arguments
	// as written. Get and Get(i) of a node's records are places.
	OpMethod
)

// An Expr is an expression with its names resolved, its type worked out and its
// conversions written out.
type Expr struct {
	Type *types.Type
	Args []*Expr
	Var  *Variable
	Func *Function
	// Builtin describes an OpIntrinsic or OpMethod.
	Builtin *Builtin
	Value   types.Constant
	Pos     pp.Pos
	Index   int32
	Lanes   [4]uint8
	// Written has bit i set if an OpIntrinsic or OpMethod writes the place Args[i]
	// as an out or inout argument. It never has the bit of a method's object.
	Written  uint16
	Op       Op
	Operator pp.Kind
}

// Name gives the name of the built-in function or method that e calls. It has its
// namespace or class if it needs one: "dx::HitObject::TraceRay", "vk::RawBufferLoad".
func (e *Expr) Name() string { return e.Builtin.Name }

// Feature gives what an OpHeap needs of the device.
func (e *Expr) Feature() abi.Features {
	if e.Index == samplerHeap {
		return abi.FeatureSamplerHeapIndexing
	}
	return abi.FeatureResourceHeapIndexing
}

// The values of Index in an OpHeap.
const (
	resourceHeap = iota
	samplerHeap
)

// A StmtKind is a class of statements.
type StmtKind uint8

// The kinds of statement. A condition is converted to bool.
const (
	StmtBlock   StmtKind = iota // List, in order; also the empty statement
	StmtExpr                    // evaluates X
	StmtDeclare                 // starts the life of Var, with the value X unless that is nil. Var may be static
	StmtIf                      // if (X) Body else Else; Else may be nil
	// StmtLoop is for (; X; Step) Body, where X and Step may be nil. What a for
	// statement starts with comes before it in a block.
	StmtLoop
	StmtDo     // do Body while (X)
	StmtSwitch // on X, to one of the StmtCases in List
	StmtCase   // a label with the OpConstant X, of the selector's type; X is nil for default
	StmtBreak
	StmtContinue
	StmtReturn // X is converted to the result's type, or nil
	StmtDiscard
)

// A Hint is the attribute of a loop or branch.
type Hint uint8

// The hints.
const (
	HintNone Hint = iota
	HintUnroll
	HintLoop
	HintBranch
	HintFlatten
)

// A Stmt is a statement.
type Stmt struct {
	X, Step    *Expr
	Body, Else *Stmt
	List       []*Stmt
	Var        *Variable
	// Uses are the structs that its own expressions and declarations treat as GPU
	// data. They count if the statement can be reached.
	Uses   []Use
	Pos    pp.Pos
	Unroll int32 // the argument of [unroll(n)], or zero
	Kind   StmtKind
	Hint   Hint
}

// A Body is the checked code of a function, or of the initializer of a static.
type Body struct {
	// Code is a block, whose Uses are those of the signature. For an initializer it
	// is the StmtDeclare of the variable.
	Code *Stmt
	// Locals are the function's Params and then its local variables, each at its Index.
	Locals []*Variable
	// Size is the number of tokens that it was written in.
	Size int
}

// A Use is a place where a struct is GPU data.
type Use struct {
	Type  *types.Type
	Rules abi.Rules
	Pos   pp.Pos
}
