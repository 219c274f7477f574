package bitcode

import "github.com/dxabi/dxabi/fast/abi"

// A TypeID is an index into the module's types.
type TypeID uint32

// A TypeKind is a kind of type. The values are the codes of their records.
type TypeKind uint64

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

// A Type is an entry of the type table.
type Type struct {
	ID        TypeID
	Pos       Pos
	Kind      TypeKind
	Packed    bool   // a struct without padding
	Len       uint32 // an integer's bits, an array's or vector's elements, a struct's members, or a function's parameters
	ElementID TypeID // of an array, vector or pointer, or what a function returns

	record, name record
}

func (m *Module) readTypes(b block) {
	const count, opaque, literalStruct, structName = 1, 6, 18, 19
	var name record // for the next struct
	m.walk(b, func(r record) {
		t := &Type{ID: TypeID(len(m.types)), Pos: r.pos, Kind: TypeKind(r.code), record: r}
		if r.code != count && r.code != structName && len(m.types) == abi.MaxBitcodeTypes {
			m.Fail(abi.FaultLimit, r.pos, "the module has more than %d types", abi.MaxBitcodeTypes)
		}
		switch {
		case r.code == count:
			return
		case r.code == structName:
			name = r
			return
		case r.code == opaque:
			name = record{}
		case r.code == literalStruct && m.need(r, 1):
			t.Kind, t.Packed = TypeStruct, r.operands[0] != 0
		case t.Kind == TypeStruct && m.need(r, 1):
			t.Packed, t.name, name = r.operands[0] != 0, name, record{}
		case t.Kind == TypeInteger && m.need(r, 1):
			t.Len = r.index(0)
		case t.Kind == TypePointer && m.need(r, 1):
			t.ElementID = TypeID(r.index(0))
		case (t.Kind == TypeArray || t.Kind == TypeVector) && m.need(r, 2):
			t.Len, t.ElementID = r.index(0), TypeID(r.index(1))
		case t.Kind == TypeFunction && m.need(r, 2): // variadic, result, parameters
			t.Len, t.ElementID = uint32(len(r.operands)-2), TypeID(r.index(1))
		}
		if t.Kind == TypeStruct {
			t.Len = uint32(len(r.operands) - 1)
		}
		m.types = append(m.types, t)
	}, nil)
}

// Type gives a type, or else records an error at the position from.
func (m *Module) Type(id TypeID, from Pos) *Type {
	if int64(id) >= int64(len(m.types)) {
		m.Fail(abi.FaultCorrupt, from, "type %d is not defined", id)
		return &Type{}
	}
	return m.types[id]
}

// Element gives what an array, vector or pointer is of, or what a function returns.
func (m *Module) Element(t *Type) *Type { return m.Type(t.ElementID, t.Pos) }

// Members gives the types of a struct's members.
func (m *Module) Members(t *Type) (members []TypeID) {
	r := m.look(t.record)
	for i := 1; i < len(r.operands); i++ {
		members = append(members, TypeID(r.index(i)))
	}
	return members
}

// TypeName gives a struct's name.
func (m *Module) TypeName(t *Type) string { return m.look(t.name).text() }
