package dxil

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

type layoutKey struct {
	t     *bitcode.Type
	rules abi.Rules
}

// checkDescent fails if a struct is met inside itself, or reaches too deep.
func (r *reader) checkDescent(t *bitcode.Type, started bool, depth int) {
	if started {
		r.Fail(abi.FaultCorrupt, t.Pos, "a struct contains itself")
	}
	if depth > abi.MaxTypeDepth {
		r.Fail(abi.FaultLimit, t.Pos, "structs nest more than %d deep", abi.MaxTypeDepth)
	}
}

// layOut gives a struct's layout. At depth 0 it is a constant buffer's list of members.
func (r *reader) layOut(t *bitcode.Type, rules abi.Rules, depth int) *abi.Struct {
	key := layoutKey{t, rules}
	s, started := r.layouts[key]
	if s != nil {
		r.checkDescent(t, false, depth+r.heights[s]-1)
		return s
	}
	s = &abi.Struct{}
	if r.checkDescent(t, started, depth); r.Failed() {
		return s
	}
	r.layouts[key], r.heights[s] = nil, 1
	if depth > 0 && !isObject(r.name(t)) {
		s.Name = respell(r.name(t))
	}
	members, notes := r.Members(t), r.Node(r.annotations[t], t.Pos)
	if len(notes.Refs) == 0 {
		r.checkEmpty(t, members)
	} else if s.Size = r.Integer(notes, 0); s.Size != 0 && len(notes.Refs) > 1 {
		r.addMembers(s, key, members, notes, depth)
	}
	if rules == abi.RulesStructured {
		s.Size = uint32(r.measureStruct(t, depth).size)
	}
	r.layouts[key] = s
	return s
}

// checkEmpty notes that layouts are missing if a struct without an annotation holds
// numbers. An empty one has none, and older compilers pad it with a byte.
func (r *reader) checkEmpty(t *bitcode.Type, members []bitcode.TypeID) {
	r.countResults(len(members), t.Pos)
	for _, member := range members {
		leaf, _ := r.unwrap(r.Type(member, t.Pos))
		if isByte := leaf.Kind == bitcode.TypeInteger && leaf.Len == 8; !isByte && leaf.Kind != bitcode.TypeStruct {
			r.out.Missing |= abi.MissingLayouts
		}
	}
}

func (r *reader) addMembers(s *abi.Struct, of layoutKey, members []bitcode.TypeID, notes bitcode.Node, depth int) {
	if n := len(notes.Refs) - 1; n != len(members) && n != len(members)+1 {
		r.Fail(abi.FaultCorrupt, notes.Pos, "a struct of %d members has %d annotations", len(members), n)
	}
	r.countResults(len(members), notes.Pos)
	var end uint64 // of the members so far, under structured rules
	for i := 0; i < len(members) && !r.Failed(); i++ {
		a := r.annotation(r.Child(notes, i+1))
		f := abi.Field{Name: a.name, Offset: a.offset}
		if of.rules == abi.RulesStructured {
			e := r.measure(members[i], of.t, depth)
			f.Offset = r.size(e.offsetIn(of.t, end), a.pos)
			end = uint64(f.Offset) + e.size
		}
		member := r.Type(members[i], of.t.Pos)
		if leaf, _ := r.unwrap(member); a.component == abi.ComponentInvalid && leaf.Kind == bitcode.TypeStruct && isObject(r.name(leaf)) {
			continue // A resource is no part of the data.
		}
		f.Type = r.describe(member, a, of.rules, depth)
		s.Size = max(s.Size, r.size(uint64(f.Offset)+uint64(f.Type.Size), a.pos))
		r.heights[s] = max(r.heights[s], r.heights[f.Type.Struct]+1)
		s.Fields = append(s.Fields, r.fieldsFor(f, a, i == 0 && depth > 0)...)
	}
}

// fieldsFor gives the fields that a member stands for.
func (r *reader) fieldsFor(member abi.Field, a annotation, mayBeBase bool) []abi.Field {
	oneStruct := member.Type.Struct != nil && len(member.Type.Dims) == 0
	switch {
	case a.bitfields != bitcode.Null:
		return r.bitfields(member, r.Node(a.bitfields, a.pos))
	case member.Type.Struct == nil && member.Name == "": // The debug module loses the bitfields in it.
		r.out.Missing |= abi.MissingLayouts
	case oneStruct && member.Name == "": // Its members are its parent's.
		var lifted []abi.Field
		r.countResults(len(member.Type.Struct.Fields), a.pos)
		for _, f := range member.Type.Struct.Fields {
			f.Offset, f.Base = r.size(uint64(member.Offset)+uint64(f.Offset), a.pos), false
			lifted = append(lifted, f)
		}
		return lifted
	case oneStruct && mayBeBase: // Nothing marks a base but that it is named after its type.
		member.Base = member.Name == identifier(member.Type.Struct.Name)
	}
	return []abi.Field{member}
}

// bitfields gives the bitfields that share an integer, from its lowest bit up.
func (r *reader) bitfields(storage abi.Field, list bitcode.Node) (fields []abi.Field) {
	if t := storage.Type; t.Struct != nil || t.Columns != 0 || len(t.Dims) != 0 {
		r.Fail(abi.FaultCorrupt, list.Pos, "bitfields are stored in something other than a scalar")
	}
	r.countResults(len(list.Refs), list.Pos)
	var bit uint64
	for i := 0; i < len(list.Refs) && !r.Failed(); i++ {
		a, f := r.annotation(r.Child(list, i)), storage
		if a.bitWidth == 0 || bit+uint64(a.bitWidth) > 8*uint64(storage.Type.Size) {
			r.Fail(abi.FaultCorrupt, a.pos, "bitfield %.64q, of %d bits from bit %d, does not fit its integer", a.name, a.bitWidth, bit)
		}
		f.Name, f.BitOffset, f.BitWidth = a.name, uint8(bit), uint8(a.bitWidth)
		if own := r.declaredScalar(a.component); own.Size() == storage.Type.Size {
			f.Type.Scalar = own
		}
		fields, bit = append(fields, f), bit+uint64(a.bitWidth)
	}
	return fields
}
