package bitcode

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A TypeID is an index into the module's types.
type TypeID uint32

// A TypeKind is a kind of type. The values are the codes of their records.
type TypeKind uint8

// The kinds of type that reflection tells apart.
const (
	TypeVoid     TypeKind = 2
	TypeFloat    TypeKind = 3
	TypeDouble   TypeKind = 4
	TypeInteger  TypeKind = 7
	TypePointer  TypeKind = 8
	TypeHalf     TypeKind = 10
	TypeArray    TypeKind = 11
	TypeVector   TypeKind = 12
	TypeStruct   TypeKind = 20
	TypeFunction TypeKind = 21
)

// The other records of the type block.
const (
	typeCount         = 1
	typeOpaque        = 6
	typeLiteralStruct = 18
	typeStructName    = 19
)

// A Type is an entry of the type table.
type Type struct {
	Kind    TypeKind
	Packed  bool   // a struct without padding
	Len     uint32 // an integer's bits, an array's or vector's elements, a struct's members, or a function's parameters
	Element TypeID // of an array, vector or pointer, or what a function returns

	record, name record
}

// Pos gives where t is defined.
func (t *Type) Pos() Pos { return t.record.start }

func (m *Module) readTypes() {
	var name record
	for m.nextRecord() {
		switch m.record.code {
		case typeCount: // It could be wrong, so it is only a hint.
			if count, _ := m.pair(); m.record.length > 0 && len(m.types) == 0 {
				m.types = slices.Grow(m.types, int(min(count, mostReserved)))
			}
			continue
		case typeStructName:
			name = m.record
			continue
		}
		if len(m.types) == abi.MaxBitcodeTypes {
			m.failEntry(abi.FaultLimit, "the module has more than %d types", abi.MaxBitcodeTypes)
		}
		m.types = append(m.types, Type{})
		t := &m.types[len(m.types)-1]
		t.Kind, t.record = TypeKind(m.record.code), m.record
		switch t.Kind {
		case TypeInteger:
			m.need(1)
			width, _ := m.pair()
			t.Len = saturate(width)
		case TypePointer:
			m.need(1)
			element, _ := m.pair()
			t.Element = TypeID(saturate(element))
		case TypeArray, TypeVector:
			m.need(2)
			count, element := m.pair()
			t.Len, t.Element = saturate(count), TypeID(saturate(element))
		case TypeFunction:
			m.need(2)
			_, result := m.pair()
			t.Len, t.Element = m.record.length-2, TypeID(saturate(result))
		case typeOpaque:
			name = record{}
		case TypeStruct:
			t.name, name = name, record{}
			fallthrough
		case typeLiteralStruct:
			m.need(1)
			packed, _ := m.pair()
			t.Kind, t.Packed, t.Len = TypeStruct, packed != 0, m.record.length-1
		}
	}
}

// noType is what stands for a type that does not exist. Nothing writes to it.
var noType Type

// TypeCount gives the number of types.
func (m *Module) TypeCount() int { return len(m.types) }

// Type gives a type, or else records an error at the position from.
func (m *Module) Type(id TypeID, from Pos) *Type {
	if uint64(id) < uint64(len(m.types)) {
		return &m.types[id]
	}
	return m.failType(id, from)
}

func (m *Module) failType(id TypeID, from Pos) *Type {
	m.Fail(abi.FaultCorrupt, from, "type %d is not defined", id)
	return &noType
}

// Members gives the IDs of a struct's members' types, until [Module.Release].
func (m *Module) Members(t *Type) []uint32 {
	if operands := m.operands(&t.record); len(operands) > 0 {
		return operands[1:]
	}
	return nil
}

// TypeName gives a struct's name, which is valid until the next call that gives text.
func (m *Module) TypeName(t *Type) []byte { return m.name(&t.name) }
