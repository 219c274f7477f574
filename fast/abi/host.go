package abi

import "strconv"

// A HostKind says what a [HostType] is.
type HostKind uint8

// The kinds of host type.
const (
	HostUnknown HostKind = iota // only declared in the debug information, or not data at all
	HostBool
	HostInt
	HostUint
	HostEnum
	HostFloat
	HostPointer
	HostArray  // also a SIMD vector
	HostStruct // also a class or a union
)

// A HostType is a type of the host program, as its compiler laid it out. Types
// form a graph without cycles, since what a pointer points to is not recorded.
type HostType struct {
	Kind HostKind
	// Name is the host's name for the type, with its namespaces where they are
	// known. It is empty for an array or struct that has none.
	Name string
	Size uint64 // in bytes, as sizeof gives it

	Element *HostType    // of an array, which has Size/Element.Size of them
	Members []HostMember // of a struct, in the order declared; those of a union overlap
	Pos     Position     // of a struct's definition, if it is known
}

// A HostMember is a data member or a base class of a [HostType].
type HostMember struct {
	Name   string // empty for a base class and for an anonymous struct or union
	Offset uint64 // in bytes, from the start of its struct
	// A bitfield is BitWidth bits from BitOffset, counted from the lowest bit of
	// the byte at Offset. BitWidth is zero for other members.
	BitOffset, BitWidth uint8
	Type                *HostType
	Pos                 Position // zero if it is not known: CodeView does not record it
}

// String gives the name of t, or describes an array as in "float[4][4]".
func (t *HostType) String() string {
	dims := ""
	for ; t.Name == "" && t.Element != nil; t = t.Element {
		dims += "[" + strconv.FormatUint(t.Size/max(t.Element.Size, 1), 10) + "]"
	}
	if t.Name == "" {
		return "unnamed struct" + dims
	}
	return t.Name + dims
}

// A HostFilter chooses the structs that a reader of debug information decodes.
// It gets the name of a struct and the names of the struct's own data members.
// It must not keep or change them.
type HostFilter func(name []byte, members [][]byte) bool
