package layout

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// An Importer gives the types that reflected types are layouts of, with one
// [Type] for each [abi.Struct]. Make one with Importer{}.
type Importer map[*abi.Struct]*Type

// Type imports from, which must not contain itself.
func (im Importer) Type(from abi.Type) *Type {
	t := &Type{Kind: Scalar, Scalar: from.Scalar, Rows: int(from.Rows), Columns: int(from.Columns), Major: from.Major}
	switch {
	case from.Struct != nil:
		if im[from.Struct] == nil {
			im[from.Struct] = &Type{Kind: Struct, Name: from.Struct.Name, Members: im.Fields(from.Struct.Fields)}
		}
		t = im[from.Struct]
	case from.Rows > 0:
		t.Kind = Matrix
	case from.Columns > 0:
		t.Kind = Vector
	}
	for _, length := range slices.Backward(from.Dims) {
		t = &Type{Kind: Array, Element: t, Length: int64(length)}
	}
	return t
}

// Fields imports the members of a buffer or struct.
func (im Importer) Fields(fields []abi.Field) []Member {
	var members []Member
	for _, f := range fields {
		m := Member{Name: f.Name, Type: im.Type(f.Type), Base: f.Base, Bitfield: f.BitWidth > 0, Bits: uint32(f.BitWidth), Pos: f.Pos}
		if f.Placed {
			m.Placed, m.Offset = true, f.Offset
		}
		members = append(members, m)
	}
	return members
}
