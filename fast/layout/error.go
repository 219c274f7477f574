package layout

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/dxabi/dxabi/fast/abi"
)

// The kinds of [Error], for errors.Is.
var (
	ErrInvalid     = errors.New("invalid member")
	ErrArrayLength = errors.New("invalid array length")
	ErrBitfield    = errors.New("invalid bitfield")
	ErrMisaligned  = errors.New("misaligned offset")
	ErrOverlap     = errors.New("overlapping members")
	ErrUnsupported = errors.New("not possible under these rules")
	ErrTooLarge    = errors.New("too large")
	ErrTooDeep     = errors.New("nested too deeply")
)

// The codes of [Error.Diagnostic], one for each kind.
const (
	CodeInvalid     abi.Code = "invalid-member"
	CodeArrayLength abi.Code = "array-length"
	CodeBitfield    abi.Code = "invalid-bitfield"
	CodeMisaligned  abi.Code = "packoffset-misaligned"
	CodeOverlap     abi.Code = "packoffset-overlap"
	CodeUnsupported abi.Code = "unsupported-layout"
	CodeTooLarge    abi.Code = "type-too-large"
	CodeTooDeep     abi.Code = "type-too-deep"
)

// An Error is why a type or buffer has no layout: the first fault in the order
// of declaration, looking into each member's type before the member itself.
type Error struct {
	Err    error  // one of the Err variables
	Struct string // the name of the innermost struct that has Member; empty for a buffer
	Member Ref    // at fault; its Index is -1 if the type asked for is, and none of its members
	Other  Ref    // with [ErrOverlap], the member declared earlier

	fault fault
}

// A Ref names a member of a struct or buffer.
type Ref struct {
	Name  string
	Index int // among its parent's members
	Pos   abi.Position
}

// Error reads like: "tiling" overlaps "tint".
func (e *Error) Error() string {
	text := "the type"
	switch {
	case e.Member.Name != "":
		text = strconv.Quote(e.Member.Name)
	case e.Member.Index >= 0:
		text = fmt.Sprintf("unnamed member %d", e.Member.Index)
	}
	if e.Struct != "" {
		text += " in " + strconv.Quote(e.Struct)
	}
	_, reason, _ := e.fault.meaning()
	if e.fault == faultOverlap {
		reason += " " + strconv.Quote(e.Other.Name)
	}
	return text + " " + reason
}

// Unwrap gives e.Err.
func (e *Error) Unwrap() error { return e.Err }

// Diagnostic gives e as an error at the position of its member.
func (e *Error) Diagnostic() abi.Diagnostic {
	code, _, _ := e.fault.meaning()
	d := abi.Diagnostic{Code: code, Pos: e.Member.Pos, Message: e.Error()}
	if e.fault == faultOverlap {
		d.Notes = []abi.Note{{Pos: e.Other.Pos, Message: strconv.Quote(e.Other.Name) + " is placed here"}}
	}
	return d
}

// A fault is an error in one byte, as the tables store it. [fault.at] makes the [Error].
type fault uint8

const (
	faultNone fault = iota
	faultNoType
	faultNoTypes
	faultScalar
	faultVectorLength
	faultMatrixSize
	faultMajor
	faultUnmarked
	faultRules
	faultBase
	faultNotInStruct
	faultPlacedInStruct
	faultLength
	faultBitfieldType
	faultBitfieldWidth
	faultMidRow
	faultUnaligned
	faultStraddles
	faultComponents
	faultOverlap
	faultLongVector
	faultLongVectorInVulkan
	faultPacked
	faultIntegerMatrix
	faultMinimum
	faultResource
	faultMatrix
	faultBitfieldInClang
	faultStructuredBuffer
	faultNotClang
	faultTooLarge
	faultFieldCount
	faultDepth
	faultDims
)

var reasons = [...]string{
	faultNoType:             "has no valid type",
	faultNoTypes:            "cannot be laid out until Reset has given the Layouter its Types",
	faultScalar:             "is made of an unknown scalar",
	faultVectorLength:       "is a vector whose length is not from 1 to 1024",
	faultMatrixSize:         "is a matrix whose rows or columns are not from 1 to 4",
	faultMajor:              "is a matrix that is neither row-major nor column-major",
	faultUnmarked:           "has Bits without Bitfield, or an Offset without Placed",
	faultRules:              "cannot be laid out under unknown rules",
	faultBase:               "cannot be a base: that is a struct, and the first member",
	faultNotInStruct:        "is a base or bitfield, which only a struct can have",
	faultPlacedInStruct:     "has a packoffset, which only a member of a constant buffer can have",
	faultLength:             "is an array whose length is not positive",
	faultBitfieldType:       "is a bitfield whose type is not bool, an integer or an enum",
	faultBitfieldWidth:      "is a bitfield that is wider than its type, or has a name and no bits",
	faultMidRow:             "is an array, struct or matrix, so it must be placed at component x",
	faultUnaligned:          "is placed at an offset that is not a multiple of 4 and of its scalar's size",
	faultStraddles:          "would cross a 16-byte row from where it is placed",
	faultComponents:         "has more components than follow where it is placed; DXC counts them as 4 bytes each",
	faultOverlap:            "overlaps",
	faultLongVector:         "is a vector of more than 4 elements, which a constant buffer cannot hold",
	faultLongVectorInVulkan: "is a vector of more than 4 elements, which DXC does not support for Vulkan",
	faultPacked:             "has a packed 8-bit type, which DXC cannot lay out for Vulkan; use uint",
	faultIntegerMatrix:      "is a column-major matrix of integers or bools, which DXC does not support for Vulkan; make it row_major",
	faultMinimum:            "has minimum precision, which Clang's rules do not cover",
	faultResource:           "is a resource, which cannot be stored in this data",
	faultMatrix:             "is a matrix, which Clang's rules do not cover",
	faultBitfieldInClang:    "is a bitfield, which Clang's rules do not cover",
	faultStructuredBuffer:   "is a constant buffer, which structured rules do not cover; choose CBuffer or Clang",
	faultNotClang:           "has an LLVM layout type only as a struct or buffer under Clang's rules",
	faultTooLarge:           "reaches past 4 GiB, which is the limit",
}

func (f fault) meaning() (code abi.Code, reason string, kind error) {
	switch {
	case f == faultFieldCount:
		return CodeTooLarge, fmt.Sprintf("makes more than %d members to write out, which is the limit", abi.MaxPrintedFields), ErrTooLarge
	case f == faultDepth:
		return CodeTooDeep, fmt.Sprintf("nests structs more than %d deep, which is the limit", abi.MaxTypeDepth), ErrTooDeep
	case f == faultDims:
		return CodeTooDeep, fmt.Sprintf("has more than %d dimensions, which is the limit", abi.MaxArrayDims), ErrTooDeep
	case f <= faultPlacedInStruct:
		return CodeInvalid, reasons[f], ErrInvalid
	case f == faultLength:
		return CodeArrayLength, reasons[f], ErrArrayLength
	case f <= faultBitfieldWidth:
		return CodeBitfield, reasons[f], ErrBitfield
	case f <= faultComponents:
		return CodeMisaligned, reasons[f], ErrMisaligned
	case f == faultOverlap:
		return CodeOverlap, reasons[f], ErrOverlap
	case f <= faultNotClang:
		return CodeUnsupported, reasons[f], ErrUnsupported
	}
	return CodeTooLarge, reasons[f], ErrTooLarge
}

func (f fault) at(parent string, member Ref) *Error {
	_, _, kind := f.meaning()
	return &Error{Err: kind, Struct: parent, Member: member, fault: f}
}

func refTo(members []Member, i int) Ref { return Ref{members[i].Name, i, members[i].Pos} }

// explain follows the fault of t, the type of member, down to the innermost
// member that has it.
func (l *Layouter) explain(t Type, parent string, member Ref) error {
	f := l.shapeOf(t).fault
	for t, _ = l.types.lookup(t); t != 0 && l.shapes[t].fault != faultNone; {
		if n := &l.types.nodes[t]; n.kind != kindStruct {
			t = n.elem
			continue
		}
		r := l.types.record(t)
		members, i := l.types.members[r.first:r.end], int(l.shapes[t].faultyMember)
		t, parent, member = members[i].Type, r.name, refTo(members, i)
	}
	return f.at(parent, member)
}
