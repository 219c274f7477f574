package sema

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// Storage says where a variable lives.
type Storage uint8

// The kinds of storage.
const (
	Local       Storage = iota
	Parameter           // also "this"
	Static              // in a namespace, a struct or a function
	GroupShared         // a groupshared parameter is a Parameter with that modifier
	Uniform             // the host supplies it: a resource, or a member of a buffer
)

// A Variable is a variable or parameter.
type Variable struct {
	types.Field
	Storage Storage
	// Index is its place in [Body.Locals] if it is a Local or Parameter, and
	// otherwise in [Unit.Globals].
	Index int32

	// Of a Uniform. Resource is the resource or array of them that it is, or else
	// the buffer in which it is Members[Member]. Member is -1 in the first case.
	Resource *Resource
	Member   int32
	// Inner has the resource that DXC splits off for each built-in object inside
	// the variable, in the order of its components, or nil for one that takes no
	// register. For a ConstantBuffer<T>, they are those inside the T. A resource
	// declared in a cbuffer is a member of it, with itself as its only Inner.
	Inner []*Resource

	initial *initializer // of a static or a constant, or nil
}

// A Function is a function or method, or an instance of a template of one.
type Function struct {
	// Result has the function's name and position, and its specifiers.
	Result types.Field
	// Params are its parameters. For a method that is not static, the first is
	// "this", which is inout.
	Params []*Variable
	// Index numbers the functions of a unit from zero.
	Index   int32
	HasThis bool

	decl     *function
	scope    *scope         // in which its syntax is checked
	written  []*syntax.Decl // its parameters, without "this"
	required int            // how many of them have no default
	args     []*types.Type  // of its template
	depth    int            // how many instances of templates led to it
	broken   bool           // its parameters could not be read

	definition *Function // nil until looked for; itself if there is no other
	prototype  *Function // what it is the definition of
	body       *Body
}

// A Resource is something that takes registers.
type Resource struct {
	Name      string
	Pos       pp.Pos
	Class     abi.Class
	Space     abi.Space    // as written, or NoSpace
	Register  abi.Register // as written, or NoRegister
	Count     abi.Count
	Type      *types.Type // of one element; nil for a cbuffer, a tbuffer and $Globals
	Members   []Member    // of a constant or texture buffer; ConstantBuffer<T> x has the one member x
	Coherent  bool
	HasStatic bool            // a buffer in which a static variable is declared
	Buffer    *Resource       // what it was declared in and split off from, or nil
	Nested    bool            // it was in a struct or array there
	Vulkan    *VulkanResource // under -spirv, of what has a declaration of its own
	Index     int             // for the caller's use

	// Gap is one more than the number of Members that come before the first declaration
	// in it that was refused, or zero if none was. The offsets of the others are not known.
	Gap int

	firstMember int // where its Members start in their list, while it is being declared
}

// A Member is a variable in a constant or texture buffer.
type Member struct {
	types.Field
	FullName string
	Offset   uint32
	PlacedAt pp.Pos // of the annotation that gives Offset, or zero
}

// An Enum is the definition of an enumeration.
type Enum struct {
	Type   *types.Type
	Scope  string // the qualified name of what declares it
	Scoped bool
	Values []Enumerator
}

// An Enumerator is one name of an [Enum]. Its Value is zero if that is not known.
type Enumerator struct {
	Name  pp.Symbol
	Pos   pp.Pos
	Value types.Constant
}

// A Constant is a static const variable.
type Constant struct {
	*Variable
	Scope string // the qualified name of what declares it
}
