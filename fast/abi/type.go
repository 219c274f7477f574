package abi

import (
	"math"
	"strconv"
)

// A Type is a type as laid out under one set of rules: a scalar, vector, matrix
// or struct, or an array of one of them.
type Type struct {
	Scalar Scalar // ScalarNone for a struct
	Major  Major  // MajorNone unless a matrix
	// A scalar has neither rows nor columns, a vector only columns, and a matrix
	// both, as HLSL spells it: float3x4 has three rows in either order.
	Rows, Columns uint16
	// Uncounted is how many of the innermost Dims DXC's reflection leaves out of its
	// count of elements, by mistake: with 16-bit types it takes float2x2[4] for one
	// matrix. It changes "elements" in JSON, which is DXC's count, and nothing else.
	Uncounted uint8

	// Size runs from the first byte to the end of the last value, through all of
	// an array's elements. In a constant buffer the next member may start there,
	// so nothing is rounded up; in a structured buffer a struct has tail padding.
	Size uint32
	// Stride is the distance between an array's innermost elements, and
	// MatrixStride that between a matrix's rows if it is row-major or else its
	// columns. Each is zero for other types.
	Stride, MatrixStride uint32

	Dims   []uint32 // an array's dimensions, outermost first
	Struct *Struct
}

// A Struct is the members of a struct type. Types may share one, so they form a
// graph without cycles that can be far smaller than the tree it stands for:
// remember the structs visited, or walk no more than [MaxPrintedFields].
//
// [Field.Unused] and [Field.DynamicIndex] belong to one use of a struct. A use with such
// marks has a Struct of its own, so two pointers may stand for the same HLSL type.
type Struct struct {
	Name   string // qualified by its namespaces; empty if it has none or is not known
	Size   uint32 // of one value, in the sense of [Type.Size]
	Fields []Field
	Source *StructSource // nil unless declarations were asked for
}

// A Field is a member of a buffer or struct.
type Field struct {
	Name   string
	Offset uint32 // from the start of its parent
	// A bitfield is BitWidth bits from BitOffset, counted from the lowest bit of
	// the integer of type Type at Offset. BitWidth is zero for other members.
	BitOffset, BitWidth uint8
	// Joined is set under Vulkan for a bitfield in the integer of the field before it. A
	// module has one member for that integer, so JSON lists such a field inside the first.
	Joined bool
	Base   bool // a base class: the first field, named after its type
	Placed bool // its offset is written in the source, by packoffset, register(cN) or vk::offset
	// Unused is set for a member of a constant buffer that no reached code reads. On a
	// struct it stands for all the members, which are then not marked themselves. A
	// member of an array's elements is unused if it is read in none of them.
	// See [MissingUsage] and [MissingNestedUsage].
	Unused bool
	// DynamicIndex is set for an array or matrix in a constant buffer whose rows are
	// chosen by an index that is only known at run time. Of nested arrays, a container
	// shows only the outermost.
	DynamicIndex bool
	Type         Type
	Pos          Position
	Source       *FieldSource // nil unless declarations were asked for and say more of it
}

// Elements gives the product of an array's dimensions, at most 2³²-1, or zero if
// t is not an array.
func (t Type) Elements() uint32 {
	if len(t.Dims) == 0 {
		return 0
	}
	n := uint64(1)
	for _, d := range t.Dims {
		n = min(n*uint64(d), math.MaxUint32)
	}
	return uint32(n)
}

// Name gives the HLSL name of t without its dimensions, such as float3x4 or Light.
func (t Type) Name() string {
	switch {
	case t.Struct != nil && t.Struct.Name == "":
		return "struct"
	case t.Struct != nil:
		return t.Struct.Name
	case t.Rows != 0 || t.Columns != 0:
		return string(t.appendNumericName(make([]byte, 0, 32)))
	}
	return t.Scalar.String()
}

// appendNumericName appends the name of a scalar, vector or matrix.
func (t *Type) appendNumericName(text []byte) []byte {
	text = append(text, t.Scalar.String()...)
	if t.Rows != 0 {
		text = append(strconv.AppendUint(text, uint64(t.Rows), 10), 'x')
	}
	if t.Rows != 0 || t.Columns != 0 {
		text = strconv.AppendUint(text, uint64(t.Columns), 10)
	}
	return text
}

// String gives t as in "row_major float3x4[2]". Column-major, HLSL's default, is
// not spelled out.
func (t Type) String() string {
	text := t.Name()
	if t.Major == MajorRow {
		text = "row_major " + text
	}
	for _, d := range t.Dims {
		text += "[" + strconv.FormatUint(uint64(d), 10) + "]"
	}
	return text
}
