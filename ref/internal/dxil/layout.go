package dxil

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// memberStruct gives the layout of a struct that is a member or an element.
func (r *reader) memberStruct(t *bitcode.Type, rules abi.Rules) *abi.Struct {
	defer r.descend()()
	return r.layoutOf(t, rules)
}

// inBuffer reports whether the current struct is a constant buffer's own list of members.
func (r *reader) inBuffer() bool { return r.depth == 0 }

// layOut fills in s from an LLVM struct and its annotation, which is {size member*}. The
// size is that in a constant buffer; in a structured buffer it is LLVM's.
func (r *reader) layOut(s *abi.Struct, t *bitcode.Type, rules abi.Rules) {
	if !r.inBuffer() && !isObject(r.name(t)) {
		s.Name = respell(r.name(t))
	}
	members, notes := r.Members(t), r.Node(r.annotations[t], t.Pos)
	if len(notes.Refs) == 0 {
		r.checkEmpty(t, members)
	} else {
		s.Size = r.Integer(notes, 0)
	}
	if s.Size != 0 && len(notes.Refs) > 1 {
		r.addMembers(s, t, rules, members, notes)
	}
	if rules == abi.RulesStructured {
		s.Size = uint32(r.extentOfStruct(t).size)
	}
}

// checkEmpty notes that layouts are missing if a struct without an annotation holds
// numbers. An empty struct has no annotation, and older compilers pad it with a byte.
func (r *reader) checkEmpty(t *bitcode.Type, members []bitcode.TypeID) {
	r.countResults(len(members), t.Pos)
	for _, member := range members {
		leaf, _ := r.unwrap(r.Type(member, t.Pos))
		isByte := leaf.Kind == bitcode.TypeInteger && leaf.Len == 8
		if !isByte && leaf.Kind != bitcode.TypeStruct {
			r.missing |= abi.MissingLayouts
		}
	}
}

// addMembers pairs each of LLVM's members with its annotation. A template's arguments may
// follow the last.
func (r *reader) addMembers(s *abi.Struct, t *bitcode.Type, rules abi.Rules, members []bitcode.TypeID, notes bitcode.Node) {
	if n := len(notes.Refs) - 1; n != len(members) && n != len(members)+1 {
		r.Fail(abi.FaultCorrupt, notes.Pos, "a struct of %d members has %d annotations", len(members), n)
	}
	r.countResults(len(members), notes.Pos)
	var end uint64  // of the members so far, in a structured buffer
	var used []bool // by field
	anyUsed := false
	for i := 0; i < len(members) && !r.Failed(); i++ {
		a := r.annotation(r.Child(notes, i+1))
		anyUsed = anyUsed || a.used
		f := abi.Field{Name: a.name, Offset: a.offset}
		if rules == abi.RulesStructured { // The annotation's offset is that in a constant buffer.
			e := r.measure(members[i], t.Pos)
			f.Offset = r.size(e.offsetIn(t, end), a.pos)
			end = uint64(f.Offset) + e.size
		}
		member := r.Type(members[i], t.Pos)
		if r.isResource(member, a) { // It is no part of the data.
			continue
		}
		f.Type = r.describe(member, a, rules)
		r.noteMember(s, f.Type)
		s.Size = max(s.Size, r.size(uint64(f.Offset)+uint64(f.Type.Size), a.pos))
		fields := r.fieldsFor(f, a, i == 0 && !r.inBuffer())
		s.Fields = append(s.Fields, fields...)
		used = append(used, slices.Repeat([]bool{a.used}, len(fields))...)
	}

	// DXC marks the members that are read, if they are a buffer's own and there are several
	// (UpdateCBufferUsage). Before validator 1.5 it marks none.
	switch {
	case !r.inBuffer() || len(members) < 2:
	case anyUsed:
		for i := range s.Fields {
			s.Fields[i].Unused = !used[i]
		}
	default:
		r.missing |= abi.MissingUsage
	}
}

// isResource reports whether a member is a texture, buffer or sampler, or an array of them.
func (r *reader) isResource(member *bitcode.Type, a annotation) bool {
	leaf, _ := r.unwrap(member)
	return a.component == abi.ComponentInvalid && leaf.Kind == bitcode.TypeStruct && isObject(r.name(leaf))
}

// fieldsFor gives the fields that a member stands for.
func (r *reader) fieldsFor(member abi.Field, a annotation, mayBeBase bool) []abi.Field {
	oneStruct := member.Type.Struct != nil && len(member.Type.Dims) == 0
	switch {
	case a.bitfields != bitcode.Null: // Bitfields share one integer.
		return r.bitfields(member, r.Node(a.bitfields, a.pos))
	case member.Type.Struct == nil && member.Name == "": // The debug module keeps only that integer.
		r.missing |= abi.MissingLayouts
	case oneStruct && member.Name == "": // The members of a nameless struct are its parent's.
		var lifted []abi.Field
		r.countResults(len(member.Type.Struct.Fields), a.pos)
		for _, f := range member.Type.Struct.Fields {
			f.Offset, f.Base = r.size(uint64(member.Offset)+uint64(f.Offset), a.pos), false
			lifted = append(lifted, f)
		}
		return lifted
	case oneStruct && mayBeBase: // A base class is a first member that is named after its type.
		member.Base = member.Name == identifier(member.Type.Struct.Name)
	}
	return []abi.Field{member}
}

// bitfields gives the bitfields that share an integer, from its lowest bit up.
func (r *reader) bitfields(storage abi.Field, list bitcode.Node) (fields []abi.Field) {
	if t := storage.Type; t.Struct != nil || t.Columns != 0 || len(t.Dims) != 0 {
		r.Fail(abi.FaultCorrupt, list.Pos, "bitfields are stored in something other than a scalar")
	}
	var bit uint64
	for n := range r.resultsIn(list, 0) {
		a, f := r.annotation(n), storage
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
