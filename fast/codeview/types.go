package codeview

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/hostlimit"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

type builtin struct {
	kind abi.HostKind
	size uint8
	name string
}

// builtins has the types whose index is below 0x100. The others are unknown.
var builtins = [0x100]builtin{
	0x08: {abi.HostInt, 4, "HRESULT"},
	0x10: {abi.HostInt, 1, "signed char"}, 0x20: {abi.HostUint, 1, "unsigned char"},
	0x11: {abi.HostInt, 2, "short"}, 0x21: {abi.HostUint, 2, "unsigned short"},
	0x12: {abi.HostInt, 4, "long"}, 0x22: {abi.HostUint, 4, "unsigned long"},
	0x13: {abi.HostInt, 8, "long long"}, 0x23: {abi.HostUint, 8, "unsigned long long"},
	0x14: {abi.HostInt, 16, "__int128"}, 0x24: {abi.HostUint, 16, "unsigned __int128"},
	0x30: {abi.HostBool, 1, "bool"}, 0x31: {abi.HostBool, 2, "bool"}, 0x32: {abi.HostBool, 4, "bool"}, 0x33: {abi.HostBool, 8, "bool"},
	0x40: {abi.HostFloat, 4, "float"}, 0x41: {abi.HostFloat, 8, "double"}, 0x46: {abi.HostFloat, 2, "_Float16"},
	0x68: {abi.HostInt, 1, "signed char"}, 0x69: {abi.HostUint, 1, "unsigned char"},
	0x70: {abi.HostInt, 1, "char"}, 0x71: {abi.HostUint, 2, "wchar_t"},
	0x72: {abi.HostInt, 2, "short"}, 0x73: {abi.HostUint, 2, "unsigned short"},
	0x74: {abi.HostInt, 4, "int"}, 0x75: {abi.HostUint, 4, "unsigned"},
	0x76: {abi.HostInt, 8, "long long"}, 0x77: {abi.HostUint, 8, "unsigned long long"},
	0x78: {abi.HostInt, 16, "__int128"}, 0x79: {abi.HostUint, 16, "unsigned __int128"},
	0x7a: {abi.HostUint, 2, "char16_t"}, 0x7b: {abi.HostUint, 4, "char32_t"}, 0x7c: {abi.HostUint, 1, "char8_t"},
}

func builtinType(i typeIndex) abi.HostType {
	const pointer32, pointer64 = 4, 6
	switch b, mode := builtins[i&0xff], i>>8; {
	case mode == pointer32:
		return abi.HostType{Kind: abi.HostPointer, Name: "pointer", Size: 4}
	case mode == pointer64:
		return abi.HostType{Kind: abi.HostPointer, Name: "pointer", Size: 8}
	case mode == 0 && b.size != 0:
		return abi.HostType{Kind: b.kind, Name: b.name, Size: uint64(b.size)}
	}
	return abi.HostType{Name: "unknown type"}
}

// node stores t. The record that needs it is at offset from.
func (r *Reader) node(t abi.HostType, from int64) *abi.HostType {
	if len(r.nodes) >= hostlimit.Types {
		r.fail(abi.FaultLimit, tagTypes, from, "more than %d types would have to be decoded", hostlimit.Types)
	}
	stored := &wire.Extend(&r.nodes, 1)[0]
	*stored = t
	return stored
}

// failed stands in for a type once decoding has failed. It is never returned to a caller.
var failed abi.HostType

// typeOf decodes type i, to which the record at offset from refers.
func (r *Reader) typeOf(i typeIndex, from int64, depth int) *abi.HostType {
	switch {
	case r.err != nil:
		return &failed
	case i < firstIndex:
		return r.node(builtinType(i), from)
	case !r.types.has(i):
		r.fail(abi.FaultCorrupt, tagTypes, from, "type %#x does not exist", uint32(i))
		return &failed
	}
	if slot := r.slots[i-firstIndex]; slot != 0 {
		if r.decoded[slot-1] == nil {
			r.fail(abi.FaultCorrupt, tagTypes, from, "type %#x contains itself", uint32(i))
			return &failed
		}
		return r.decoded[slot-1]
	}
	if depth >= hostlimit.Depth {
		r.fail(abi.FaultLimit, tagTypes, from, "types nest more than %d deep", hostlimit.Depth)
		return &failed
	}
	slot, mark := len(r.decoded), len(r.scratch)
	r.decoded = append(r.decoded, nil)
	r.slots[i-firstIndex] = uint32(slot + 1)
	rec := r.record(&r.types, i)
	t := r.decode(&rec, depth+1)
	r.decoded[slot], r.scratch = t, r.scratch[:mark]
	return t
}

func (r *Reader) decode(rec *record, depth int) *abi.HostType {
	t := abi.HostType{Name: "unknown type"}
	switch {
	case rec.kind == leafModifier || rec.kind == leafAlias:
		inner := typeIndex(rec.u32())
		r.intact(&r.types, rec)
		return r.typeOf(inner, rec.at, depth)
	case rec.kind == leafPointer:
		rec.take(4)
		t = abi.HostType{Kind: abi.HostPointer, Name: "pointer", Size: uint64(rec.u32() >> 13 & 0x3f)}
		r.intact(&r.types, rec)
	case rec.kind == leafEnum:
		rec.take(4)
		underlying := typeIndex(rec.u32())
		rec.take(4)
		t = abi.HostType{Kind: abi.HostEnum, Name: r.strings.String(rec.name())}
		r.intact(&r.types, rec)
		t.Size = r.typeOf(underlying, rec.at, depth).Size
	case rec.kind == leafArray:
		element := typeIndex(rec.u32())
		rec.take(4)
		t = abi.HostType{Kind: abi.HostArray, Size: rec.size()}
		r.intact(&r.types, rec)
		t.Element = r.typeOf(element, rec.at, depth)
	case rec.kind.isAggregate():
		a := rec.aggregate() // offer has checked it
		if a.forward {
			if i, defined := r.definitionOf(a.key); defined {
				return r.typeOf(i, rec.at, depth)
			}
			t.Name = r.strings.String(a.name)
			break
		}
		t = abi.HostType{Kind: abi.HostStruct, Name: r.strings.String(ownName(a.name)), Size: a.size}
		t.Members = r.membersOf(a.fields, rec.at, depth)
	}
	return r.node(t, rec.at)
}

func (r *Reader) membersOf(list typeIndex, from int64, depth int) []abi.HostMember {
	first := len(r.fields)
	r.appendFields(list, from)
	count := len(r.fields) - first
	if len(r.members)+count > hostlimit.Types {
		r.fail(abi.FaultLimit, tagTypes, from, "more than %d members would have to be decoded", hostlimit.Types)
		count = 0
	}
	members := wire.Extend(&r.members, count)
	for k := 0; k < count && r.err == nil; k++ {
		f, m := r.fields[first+k], &members[k]
		m.Name, m.Offset = r.strings.String(f.name), f.offset
		if r.types.has(f.typ) {
			mark := len(r.scratch)
			if rec := r.record(&r.types, f.typ); rec.kind == leafBitfield {
				f.typ = typeIndex(rec.u32())
				bits := rec.u16()
				m.BitWidth, m.BitOffset = uint8(bits), uint8(bits>>8)
				r.intact(&r.types, &rec)
			}
			r.scratch = r.scratch[:mark]
		}
		m.Type = r.typeOf(f.typ, f.at, depth)
	}
	r.fields = r.fields[:first]
	return members
}
