package dxop

import (
	"slices"
	"strings"

	table "github.com/dxabi/dxabi/fast/dxop"
)

var bytePointer, _ = Pointer(I8, 0)

// fixedStructs are DXIL's structs that do not depend on the overload.
var fixedStructs = map[string]*Type{
	"@": structOf("dx.types.Handle", bytePointer),
	"D": structOf("dx.types.Dimensions", I32, I32, I32, I32),
	"G": structOf("dx.types.splitdouble", I32, I32),
	"S": structOf("dx.types.SamplePos", F32, F32),
	"K": structOf("dx.types.ResBind", I32, I32, I32, I8),
	"A": structOf("dx.types.ResourceProperties", I32, I32),
	"H": structOf("dx.types.HitObject", bytePointer),
	"N": structOf("dx.types.NodeHandle", bytePointer),
	"n": structOf("dx.types.NodeInfo", I32, I32),
	"Q": structOf("dx.types.NodeRecordHandle", bytePointer),
	"q": structOf("dx.types.NodeRecordInfo", I32, I32),
	"2": structOf("dx.types.twoi32", I32, I32),
	"4": structOf("dx.types.fouri32", I32, I32, I32, I32),
	"C": structOf("dx.types.i32c", I32, I1),
}

// isDXILStruct reports whether name is, or may be, one that a descriptor gives.
func isDXILStruct(name string) bool {
	for _, t := range fixedStructs {
		if t.suffix == name {
			return true
		}
	}
	return strings.HasPrefix(name, "dx.types.ResRet.") || strings.HasPrefix(name, "dx.types.CBufRet.") || strings.HasPrefix(name, "dx.types.four")
}

// parse gives the types that a descriptor spells.
func (m *Module) parse(descriptor string, overload *Type) ([]*Type, error) {
	var types []*Type
	for descriptor != "" {
		rest := strings.TrimLeft(descriptor, "*")
		if rest == "" {
			return nil, table.ErrDescriptor
		}
		t := m.typeOf(rest[:1], overload)
		for stars := len(descriptor) - len(rest); stars > 0 && t != nil; stars-- {
			t, _ = Pointer(t, 0) // nil if too deep
		}
		if t == nil {
			return nil, table.ErrDescriptor
		}
		types, descriptor = append(types, t), rest[1:]
	}
	return types, nil
}

// typeOf gives the type of one letter, or nil if it has none for this overload.
func (m *Module) typeOf(letter string, o *Type) *Type {
	scalar, vector := o.isScalar(), o.element != nil
	switch {
	case scalars[letter] != nil:
		return scalars[letter]
	case fixedStructs[letter] != nil:
		return fixedStructs[letter]
	case letter == "O" && o != Void, letter == "E" && scalar:
		return o
	case letter == "E" && vector:
		return o.element
	case letter == "P" && scalar:
		return I1
	case letter == "I" && scalar:
		return I32
	case (letter == "P" || letter == "I") && vector:
		t, _ := Vector(m.typeOf(letter, o.element), o.length) // as valid as o is
		return t
	case letter == "R" && scalar: // DXC: GetResRetType. The last field is the status.
		return structOf("dx.types.ResRet."+o.suffix, o, o, o, o, I32)
	case letter == "R" && vector:
		return structOf("dx.types.ResRet."+o.suffix, o, I32)
	case letter == "F" && scalar:
		return structOf("dx.types.four"+o.suffix, o, o, o, o)
	case letter == "B" && scalar:
		return m.cbufferRow(o)
	}
	return nil
}

// cbufferRow gives 16 bytes of o (DXC: GetCBufferRetType).
func (m *Module) cbufferRow(o *Type) *Type {
	name := "dx.types.CBufRet." + o.suffix
	switch {
	case o == I64, o == F64:
		return structOf(name, o, o)
	case (o == I16 || o == F16) && !m.MinPrecision:
		return structOf(name+".8", slices.Repeat([]*Type{o}, 8)...)
	}
	return structOf(name, o, o, o, o)
}
