// Package types holds HLSL's types and constants: what they are, how they convert, and how
// they are converted for package layout.
//
// Types come from a [Table], within which equal types are equal pointers. They
// are valid until its Reset, and a Table serves one goroutine.
package types

import (
	"math"
	"strconv"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/internal/arena"
	"github.com/dxabi/dxabi/fast/layout"
)

// A Kind is a class of types.
type Kind uint8

// The kinds. The last three occur only among a template's arguments.
const (
	KindUnknown Kind = iota // not worked out
	KindVoid
	KindString
	KindScalar
	KindVector
	KindMatrix
	KindEnum
	KindArray
	KindStruct
	KindObject
	KindValue     // the integer Length
	KindParameter // a parameter that is to be deduced
	KindPattern   // a template applied to arguments that hold parameters
	KindTemplate  // a template as the argument of another
)

// Unsized is the length of an array declared with [].
const Unsized = math.MinInt64

// A Type is a type without its qualifiers.
type Type struct {
	Elem    *Type   // of an array or object; nil if an object has none
	Record  *Record // of a struct, enum or pattern
	Length  int64   // of an array; an object's number of samples or points, or its flags
	fault   source.Fault
	Rows    uint16 // 1 for a scalar, enum or vector
	Columns uint16 // 1 for a scalar or enum
	Kind    Kind
	Scalar  Scalar // also what underlies an enum
	Object  Object
	Norm    Modifiers // Unorm or Snorm, of an object's element; under -spirv also its matrix order
}

// The types that need no table. Nothing changes them.
var (
	Unknown = &Type{}
	Void    = &Type{Kind: KindVoid}
	String  = &Type{Kind: KindString}
)

// Modifiers are the keywords around a declaration's type.
type Modifiers uint32

// The modifiers.
const (
	Const Modifiers = 1 << iota
	Static
	GroupShared
	Export
	Extern
	Inline
	In
	Out
	RowMajor
	ColumnMajor
	Unorm
	Snorm
	GloballyCoherent
	Linear
	Centroid
	NoInterpolation
	NoPerspective
	Sample
	Primitive // point, line, triangle, lineadj or triangleadj
	Indices
	Vertices
	Primitives
	Payload
	Precise
	Dependent // not a keyword: the type is written in terms of a template's parameters
	Bare      // not a keyword: it is a template's name without "<>"
	Ignored   // one that has no bearing on the interface

	// Qualifiers are the modifiers that a typedef keeps.
	Qualifiers = Const | RowMajor | ColumnMajor | Unorm | Snorm | GloballyCoherent
)

// A Declared is a type with the modifiers that it was written with.
type Declared struct {
	*Type
	Modifiers Modifiers
}

// Has reports whether d has any of the modifiers m.
func (d Declared) Has(m Modifiers) bool { return d.Modifiers&m != 0 }

// A Field is a member of a struct or buffer, or a parameter. A base class is a
// field that comes before the others.
type Field struct {
	Declared
	Name     pp.Symbol
	Semantic pp.Symbol
	Vulkan   *VulkanAttributes // nil if it has none, and always without -spirv
	Pos      pp.Pos
	Bits     uint32
	Bitfield bool
	Base     bool
}

// A Record is the identity of a struct or enum, and its members.
type Record struct {
	Name     string // qualified, with its template arguments
	Pos      pp.Pos
	Fields   []Field
	Scope    int32   // package sema's handle for the names declared in it
	Template int32   // package sema's handle for the template that it is an instance of, or zero
	Args     []*Type // of that template
	Pointee  *Type   // what it points to, if it is a vk::BufferPointer
	Fault    source.Fault

	Complete     bool
	Interface    bool
	RayPayload   bool // it has [raypayload]
	TrackSharing bool // it has [NodeTrackRWInputSharing]
	Class        bool // it was defined with the keyword class
	Unsigned     bool // an enum that is an int in expressions, but is stored as a uint

	hasObjects bool
	hasOthers  bool // it has a member that is not made of resources alone
	depth      int
	components int64
	laidOut    [numWidths]layout.Type
}

// Finish completes a struct. It reports whether its nesting is within the limit.
func (r *Record) Finish(fields []Field) bool {
	r.Fields, r.Complete = fields, true
	for _, f := range fields {
		r.hasObjects = r.hasObjects || f.HasObjects()
		r.hasOthers = r.hasOthers || !f.HoldsOnlyResources()
		r.components = min(r.components+f.Components(), math.MaxInt32)
		if r.Fault == 0 {
			r.Fault = f.Fault()
		}
		if inner := f.Innermost(); inner.Kind == KindStruct {
			r.depth = max(r.depth, inner.Record.depth)
		}
	}
	r.depth++
	return r.depth <= abi.MaxTypeDepth
}

// IsNumeric reports whether t is a scalar, vector, matrix or enum.
func (t *Type) IsNumeric() bool { return t.Scalar != NoScalar }

// Innermost gives t without its array dimensions.
func (t *Type) Innermost() *Type {
	for t.Kind == KindArray {
		t = t.Elem
	}
	return t
}

// Fault gives the first thing in t that was not understood.
func (t *Type) Fault() source.Fault {
	for t.Elem != nil {
		t = t.Elem
	}
	if t.Record != nil {
		return t.Record.Fault
	}
	return t.fault
}

// HasObjects reports whether t is or holds a resource or another built-in object.
func (t *Type) HasObjects() bool {
	t = t.Innermost()
	return t.Kind == KindObject || t.Kind == KindStruct && t.Record.hasObjects
}

// Components gives the number of scalars and objects in t, at most 2³¹-1.
func (t *Type) Components() int64 {
	switch t.Kind {
	case KindArray:
		return min(min(max(t.Length, 0), math.MaxInt32)*t.Elem.Components(), math.MaxInt32)
	case KindStruct:
		return t.Record.components
	case KindObject, KindString:
		return 1
	}
	return int64(t.Rows) * int64(t.Columns)
}

// AppendScalars appends the type of each of t's components.
func (t *Type) AppendScalars(list []Scalar) []Scalar {
	switch {
	case t.Components() == 0:
	case t.Kind == KindStruct:
		for i := range t.Record.Fields {
			list = t.Record.Fields[i].AppendScalars(list)
		}
	case t.Kind == KindArray:
		for range t.Length {
			list = t.Elem.AppendScalars(list)
		}
	default:
		for range t.Components() {
			list = append(list, t.Scalar)
		}
	}
	return list
}

// AppendName appends t as HLSL spells it.
func (t *Type) AppendName(text []byte) []byte {
	number := func(prefix string, n int64) { text = strconv.AppendInt(append(text, prefix...), n, 10) }
	switch t.Kind {
	case KindScalar:
		return append(text, scalars[t.Scalar].name...)
	case KindVector:
		number(scalars[t.Scalar].name, int64(t.Columns))
	case KindMatrix:
		number(scalars[t.Scalar].name, int64(t.Rows))
		number("x", int64(t.Columns))
	case KindStruct, KindEnum, KindTemplate:
		return append(text, t.Record.Name...)
	case KindArray:
		text = t.Innermost().AppendName(text)
		for ; t.Kind == KindArray; t = t.Elem {
			number("[", max(t.Length, 0))
			text = append(text, ']')
		}
	case KindObject:
		text = append(text, t.Object.Traits().Name...)
		if t.Elem == nil {
			return text
		}
		text = append(t.Elem.AppendName(append(text, '<')), '>')
	case KindValue:
		number("", t.Length)
	case KindVoid:
		return append(text, "void"...)
	default:
		return append(text, '?')
	}
	return text
}

// A Table makes types. Call Reset before use.
type Table struct {
	types   arena.Arena[Type]
	records arena.Arena[Record]
	derived map[derivedKey]*Type
	values  [64]*Type               // the small template arguments and sizes
	small   [numScalars][5][5]*Type // by rows and columns, 0 where the type has none
}

// Reset forgets every type.
func (tb *Table) Reset() {
	tb.types.Reset()
	tb.records.Reset()
	if tb.derived == nil {
		tb.derived = map[derivedKey]*Type{}
	}
	clear(tb.derived)
	clear(tb.small[:])
	clear(tb.values[:])
}

// A derivedKey is a type without a record. It has no padding, so it is hashed in one go.
type derivedKey struct {
	length int64
	shape  uint64
	elem   *Type
}

func (tb *Table) intern(t Type) *Type {
	shape := uint64(t.Norm)<<40 | uint64(t.Columns)<<24 | uint64(t.Object)<<16 | uint64(t.Scalar)<<8 | uint64(t.Kind)
	key := derivedKey{t.Length, shape, t.Elem}
	known := tb.derived[key]
	if known == nil {
		known = tb.types.New(t)
		tb.derived[key] = known
	}
	return known
}

// Numeric gives a matrix, or a vector if rows is 0, or a scalar if columns is 0 too.
func (tb *Table) Numeric(s Scalar, rows, columns int) *Type {
	if columns <= 4 && tb.small[s][rows][columns] != nil {
		return tb.small[s][rows][columns]
	}
	t := Type{Kind: KindMatrix, Scalar: s, Rows: uint16(max(rows, 1)), Columns: uint16(max(columns, 1))}
	switch {
	case s == NoScalar:
		return Unknown
	case columns == 0:
		t.Kind = KindScalar
	case rows == 0:
		t.Kind = KindVector
	}
	if columns > 4 {
		return tb.intern(t)
	}
	tb.small[s][rows][columns] = tb.types.New(t)
	return tb.small[s][rows][columns]
}

// Scalar gives a scalar type.
func (tb *Table) Scalar(s Scalar) *Type { return tb.Numeric(s, 0, 0) }

// Like gives the type with the shape of t and the scalar s.
func (tb *Table) Like(t *Type, s Scalar) *Type {
	switch t.Kind {
	case KindScalar, KindEnum:
		return tb.Numeric(s, 0, 0)
	case KindVector:
		return tb.Numeric(s, 0, int(t.Columns))
	case KindMatrix:
		return tb.Numeric(s, int(t.Rows), int(t.Columns))
	}
	return Unknown
}

// Array gives an array type.
func (tb *Table) Array(elem *Type, length int64) *Type {
	if elem.Kind == KindUnknown {
		return elem
	}
	return tb.intern(Type{Kind: KindArray, Elem: elem, Length: length})
}

// Object gives a built-in object type.
func (tb *Table) Object(o Object, elem *Type, norm Modifiers, length int64) *Type {
	return tb.intern(Type{Kind: KindObject, Object: o, Elem: elem, Norm: norm, Length: length})
}

// Value gives the template argument n.
func (tb *Table) Value(n int64) *Type {
	if uint64(n) >= uint64(len(tb.values)) {
		return tb.intern(Type{Kind: KindValue, Length: n})
	}
	if tb.values[n] == nil {
		tb.values[n] = tb.types.New(Type{Kind: KindValue, Length: n})
	}
	return tb.values[n]
}

// Faulty gives a type that is unknown because of a fault.
func (tb *Table) Faulty(f source.Fault) *Type { return tb.types.New(Type{fault: f}) }

// New gives a struct, parameter or pattern that differs from every other type.
func (tb *Table) New(kind Kind, r Record) *Type {
	return tb.types.New(Type{Kind: kind, Record: tb.records.New(r)})
}

// NewEnum gives an enumeration that differs from every other type.
func (tb *Table) NewEnum(underlying Scalar, r Record) *Type {
	t := tb.New(KindEnum, r)
	t.Scalar, t.Rows, t.Columns = underlying, 1, 1
	return t
}
