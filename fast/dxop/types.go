package dxop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
)

// A Type is a handle to an LLVM type. Within one [Module], handles are equal
// exactly when the types are.
type Type uint32

// The types that have the same handle in every module. As an overload, Void
// means none.
const (
	Void Type = iota
	I1
	I8
	I16
	I32
	I64
	F16
	F32
	F64
	firstDerived
)

const scalarLetters = "vbchilefg" // by Type

type kind uint8

const (
	kindInvalid kind = iota
	kindVoid
	kindScalar
	kindVector
	kindPointer
	kindStruct
)

// A node is a type other than void or a scalar.
type node struct {
	kind kind
	// letter is the descriptor of one of DXIL's structs, whose name is spelled
	// only when printed; it is zero for a caller's.
	letter byte
	depth  uint16        // how many pointers lead to a type that is not one
	elem   Type          // of a vector or pointer; the overload that a DXIL struct is for
	n      uint32        // a vector's length or a pointer's address space
	name   intern.Handle // of a caller's struct
	fields span
}

// A span is a range of Module.params or Module.fields.
type span struct{ start, end uint32 }

func (s span) of(all []Type) []Type { return all[s.start:s.end:s.end] }

func appendSpan(all *[]Type, types []Type) span {
	start := uint32(len(*all))
	*all = append(*all, types...)
	return span{start, uint32(len(*all))}
}

// A derivation is how a type is made from another.
type derivation struct {
	how  uint32 // the descriptor letter, or < for a vector
	elem Type
	n    uint32
}

const (
	maxVectorLength = 1024
	maxAddressSpace = 1<<24 - 1
)

func (m *Module) node(t Type) *node { return &m.nodes[t-firstDerived] }

func (m *Module) kindOf(t Type) kind {
	switch {
	case t == Void:
		return kindVoid
	case t < firstDerived:
		return kindScalar
	case uint64(t-firstDerived) >= uint64(len(m.nodes)):
		return kindInvalid
	}
	return m.node(t).kind
}

// Vector gives a vector of 1 to 1024 scalars.
func (m *Module) Vector(element Type, length int) (Type, error) {
	if m.kindOf(element) != kindScalar || length < 1 || length > maxVectorLength {
		return Void, fmt.Errorf("%w: a vector of %d %s", ErrType, length, m.AppendType(nil, element))
	}
	return m.vector(element, uint32(length)), nil
}

func (m *Module) vector(element Type, length uint32) Type {
	return m.derive('<', node{kind: kindVector, elem: element, n: length})
}

// Pointer gives a pointer into an address space, of which 0 is the default.
func (m *Module) Pointer(target Type, addressSpace uint32) (Type, error) {
	if m.kindOf(target) <= kindVoid || addressSpace > maxAddressSpace || m.depthOf(target) >= abi.MaxTypeDepth {
		return Void, fmt.Errorf("%w: a pointer to %s in address space %d", ErrType, m.AppendType(nil, target), addressSpace)
	}
	return m.pointer(target, addressSpace), nil
}

func (m *Module) pointer(target Type, addressSpace uint32) Type {
	return m.derive('*', node{kind: kindPointer, elem: target, n: addressSpace, depth: uint16(m.depthOf(target)) + 1})
}

func (m *Module) depthOf(t Type) int {
	if t < firstDerived {
		return 0
	}
	return int(m.node(t).depth)
}

// derive interns a vector or pointer.
func (m *Module) derive(how uint32, n node) Type {
	key := derivation{how, n.elem, n.n}
	t, ok := m.derived[key]
	if !ok {
		t = m.add(n)
		m.remember(key, t)
	}
	return t
}

func (m *Module) remember(key derivation, t Type) {
	if m.derived == nil {
		m.derived = map[derivation]Type{}
	}
	m.derived[key] = t
}

func (m *Module) add(n node) Type {
	m.nodes = append(m.nodes, n)
	return firstDerived + Type(len(m.nodes)-1)
}

// Struct gives a struct of the caller's own, such as "struct.Payload". A second call with
// the name must give the same fields. The structs that descriptors stand for
// come from [Module.Type] instead.
func (m *Module) Struct(name string, fields ...Type) (Type, error) {
	switch {
	case !validName(name):
		return Void, fmt.Errorf("%w: %q", ErrName, name)
	case isDXILStruct(name):
		return Void, fmt.Errorf("%w: %q is one of DXIL's structs", ErrName, name)
	}
	for i, f := range fields {
		if m.kindOf(f) <= kindVoid {
			return Void, fmt.Errorf("%w: field %d of %q", ErrType, i, name)
		}
	}
	h := m.structNames.InternString(name)
	if int(h) > len(m.ownStructs) {
		m.ownStructs = append(m.ownStructs, m.add(node{kind: kindStruct, name: h, fields: appendSpan(&m.fields, fields)}))
	}
	t := m.ownStructs[h-1]
	if !slices.Equal(m.node(t).fields.of(m.fields), fields) {
		return Void, fmt.Errorf("%w: %q already has other fields", ErrConflict, name)
	}
	return t, nil
}

// validName reports whether LLVM can hold name.
func validName(name string) bool { return name != "" && !strings.Contains(name, "\x00") }
