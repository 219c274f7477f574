package layout

import "github.com/dxabi/dxabi/fast/abi"

// Import gives the type that t is a layout of, so that a reflected type can be
// laid out again under other rules or with other members. What reflection leaves
// out is lost: enums become their scalars, and resources are gone. Unlike the
// rest of this package, it allocates.
func (ts *Types) Import(t abi.Type) Type { return importer{ts, map[*abi.Struct]Type{}}.typeOf(&t, 0) }

// ImportFields is [Types.Import] for the members of a buffer or struct.
func (ts *Types) ImportFields(fields []abi.Field) []Member {
	return importer{ts, map[*abi.Struct]Type{}}.members(fields, 0)
}

type importer struct {
	*Types
	seen map[*abi.Struct]Type
}

// typeOf imports t, which is inside level structs.
func (im importer) typeOf(t *abi.Type, level int) (imported Type) {
	switch {
	case t.Struct != nil:
		var seen bool
		// A struct that is too deep to follow, or contains itself, gets the zero Type.
		imported, seen = im.seen[t.Struct]
		if !seen && level <= abi.MaxTypeDepth {
			im.seen[t.Struct] = 0
			imported = im.Struct(t.Struct.Name, im.members(t.Struct.Fields, level+1))
			im.seen[t.Struct] = imported
		}
	case t.Rows != 0:
		imported = im.Matrix(t.Scalar, int(t.Rows), int(t.Columns), t.Major)
	case t.Columns != 0:
		imported = im.Vector(t.Scalar, int(t.Columns))
	default:
		imported = im.Scalar(t.Scalar)
	}
	for i := len(t.Dims) - 1; i >= 0; i-- {
		imported = im.Array(imported, int64(t.Dims[i]))
	}
	return imported
}

func (im importer) members(fields []abi.Field, level int) []Member {
	members := make([]Member, len(fields))
	for i := range fields {
		f := &fields[i]
		members[i] = Member{Name: f.Name, Type: im.typeOf(&f.Type, level), Base: f.Base, Bitfield: f.BitWidth != 0, Bits: uint32(f.BitWidth), Pos: f.Pos}
		if f.Placed {
			members[i].Placed, members[i].Offset = true, f.Offset
		}
	}
	return members
}
