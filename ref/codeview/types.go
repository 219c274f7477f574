package codeview

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// The limits of docs/limits.md.
const (
	maxTypeSize  = 1 << 48
	maxTypes     = 1 << 21
	maxDepth     = 512
	maxPath      = 4096
	maxExpansion = 64
)

// A decoder turns type records into host types.
type decoder struct {
	records     records
	definitions map[string]uint32        // by unique name
	decoded     map[uint32]*abi.HostType // nil while a type is being decoded

	fieldBytesLeft int64
	types, members int
}

func newDecoder(list records, size int) *decoder {
	return &decoder{records: list, definitions: map[string]uint32{}, decoded: map[uint32]*abi.HostType{}, fieldBytesLeft: maxExpansion * int64(size)}
}

// chosen decodes the classes that keep chooses.
func (d *decoder) chosen(keep abi.HostFilter) (structs []*abi.HostType) {
	var indexes []uint32
	for i, r := range d.records {
		if r.kind == lfTypeServer2 || r.kind == lfPrecomp {
			r.fail(abi.FaultUnsupported, "the types are in another file")
		}
		c, ok := r.class()
		if !ok || c.forward {
			continue
		}
		index := firstIndex + uint32(i)
		d.definitions[c.uniqueName] = index // An incremental link leaves old definitions before the current one.
		var names [][]byte
		for _, f := range d.fields(c.fieldList, r.reader) {
			if f.name != "" {
				names = append(names, []byte(f.name))
			}
		}
		if keep([]byte(c.ownName()), names) {
			indexes = append(indexes, index)
		}
	}
	for _, index := range indexes {
		structs = append(structs, d.typeOf(index, reader{part: "TYPE"}, 0))
	}
	return structs
}

// fields gives those of a field list and its continuations, which have ever lower
// numbers. A class without members may have list 0.
func (d *decoder) fields(index uint32, referrer reader) (all []field) {
	for limit := uint32(math.MaxUint32); index != 0; {
		list, ok := d.records.get(index)
		if !ok || index >= limit || list.kind != lfFieldList {
			referrer.fail(abi.FaultCorrupt, "record %#x cannot be the field list", index)
		}
		d.fieldBytesLeft -= 4 + int64(len(list.data))
		if d.fieldBytesLeft < 0 {
			list.fail(abi.FaultLimit, "field lists are shared too often")
		}
		fields, continuation := list.fields()
		all, limit, index, referrer = append(all, fields...), index, continuation, list.reader
	}
	return all
}

func (d *decoder) newType(t abi.HostType, referrer reader) *abi.HostType {
	d.types++
	if d.types > maxTypes {
		referrer.fail(abi.FaultLimit, "too many types")
	}
	return &t
}

// typeOf decodes a type once.
func (d *decoder) typeOf(index uint32, referrer reader, depth int) *abi.HostType {
	if index < firstIndex {
		return d.newType(builtin(index), referrer)
	}
	r, exists := d.records.get(index)
	t, seen := d.decoded[index]
	switch {
	case !exists:
		referrer.fail(abi.FaultCorrupt, "type %#x does not exist", index)
	case seen && t == nil:
		referrer.fail(abi.FaultCorrupt, "type %#x contains itself", index)
	case seen:
		return t
	case depth >= maxDepth:
		referrer.fail(abi.FaultLimit, "types nest too deeply")
	}
	d.decoded[index] = nil
	t = d.decode(r, depth+1)
	d.decoded[index] = t
	return t
}

func (d *decoder) decode(r record, depth int) *abi.HostType {
	switch r.kind {
	case lfModifier, lfAlias: // const, volatile and typedefs change no layout.
		inner := r.u32()
		return d.typeOf(inner, r.reader, depth)
	case lfPointer:
		_, attributes := r.u32(), r.u32()
		return d.newType(abi.HostType{Kind: abi.HostPointer, Name: "pointer", Size: uint64(attributes >> 13 & 0x3f)}, r.reader)
	case lfEnum:
		_, _, underlying, _, name := r.u16(), r.u16(), r.u32(), r.u32(), r.name() // count, properties, …, enumerators
		return d.newType(abi.HostType{Kind: abi.HostEnum, Name: name, Size: d.typeOf(underlying, r.reader, depth).Size}, r.reader)
	case lfArray:
		element, _, size := r.u32(), r.u32(), r.size() // …, the type of the index, the size in bytes
		return d.newType(abi.HostType{Kind: abi.HostArray, Size: size, Element: d.typeOf(element, r.reader, depth)}, r.reader)
	}
	c, isClass := r.class()
	definition, defined := d.definitions[c.uniqueName]
	switch {
	case !isClass:
		return d.newType(abi.HostType{Name: "unknown type"}, r.reader)
	case c.forward && defined:
		return d.typeOf(definition, r.reader, depth)
	case c.forward:
		return d.newType(abi.HostType{Name: c.name}, r.reader)
	}
	t := abi.HostType{Kind: abi.HostStruct, Name: c.ownName(), Size: c.size}
	fields := d.fields(c.fieldList, r.reader)
	d.members += len(fields)
	if d.members > maxTypes {
		r.fail(abi.FaultLimit, "too many members")
	}
	for _, f := range fields {
		member := abi.HostMember{Name: f.name, Offset: f.offset}
		if bits, ok := d.records.get(f.typ); ok && bits.kind == lfBitfield {
			f.typ, member.BitWidth, member.BitOffset = bits.u32(), bits.u8(), bits.u8()
		}
		member.Type = d.typeOf(f.typ, f.list, depth)
		t.Members = append(t.Members, member)
	}
	return d.newType(t, r.reader)
}

// addPositions reads the records that say where a class is defined. A compiler
// names the file by a string record, and a linker by an offset in fileNames.
func (d *decoder) addPositions(items records, fileNames []byte) {
	for _, r := range items {
		if r.kind != lfSrcLine && r.kind != lfModSrcLine {
			continue
		}
		t, file, line := d.decoded[r.u32()], r.u32(), r.u32()
		if t == nil || t.Kind != abi.HostStruct {
			continue
		}
		name, ok := "", false
		if r.kind == lfModSrcLine {
			name, ok = stringAt(fileNames, file)
		} else if text, exists := items.get(file); exists && text.kind == lfStringID {
			name, ok = stringAt(text.data, 4)
		}
		if ok && name != "" && len(name) <= maxPath {
			t.Pos = abi.Position{File: name, Line: int32(min(line, math.MaxInt32))}
		}
	}
}

// builtin gives a type whose index holds a mode of pointer in its high bits and a
// kind in its low eight. Most integers have two kinds, an old one and a newer one.
func builtin(index uint32) abi.HostType {
	integer := func(name string, size uint64, signed bool) abi.HostType {
		if signed {
			return abi.HostType{Kind: abi.HostInt, Name: name, Size: size}
		}
		return abi.HostType{Kind: abi.HostUint, Name: name, Size: size}
	}
	switch index >> 8 {
	case 4:
		return abi.HostType{Kind: abi.HostPointer, Name: "pointer", Size: 4}
	case 6:
		return abi.HostType{Kind: abi.HostPointer, Name: "pointer", Size: 8}
	}
	switch index {
	case 0x08:
		return integer("HRESULT", 4, true)
	case 0x70:
		return integer("char", 1, true)
	case 0x10, 0x68:
		return integer("signed char", 1, true)
	case 0x20, 0x69:
		return integer("unsigned char", 1, false)
	case 0x11, 0x72:
		return integer("short", 2, true)
	case 0x21, 0x73:
		return integer("unsigned short", 2, false)
	case 0x74:
		return integer("int", 4, true)
	case 0x75:
		return integer("unsigned", 4, false)
	case 0x12:
		return integer("long", 4, true)
	case 0x22:
		return integer("unsigned long", 4, false)
	case 0x13, 0x76:
		return integer("long long", 8, true)
	case 0x23, 0x77:
		return integer("unsigned long long", 8, false)
	case 0x14, 0x78:
		return integer("__int128", 16, true)
	case 0x24, 0x79:
		return integer("unsigned __int128", 16, false)
	case 0x71:
		return integer("wchar_t", 2, false)
	case 0x7c:
		return integer("char8_t", 1, false)
	case 0x7a:
		return integer("char16_t", 2, false)
	case 0x7b:
		return integer("char32_t", 4, false)
	case 0x30, 0x31, 0x32, 0x33:
		return abi.HostType{Kind: abi.HostBool, Name: "bool", Size: 1 << (index - 0x30)}
	case 0x46:
		return abi.HostType{Kind: abi.HostFloat, Name: "_Float16", Size: 2}
	case 0x40:
		return abi.HostType{Kind: abi.HostFloat, Name: "float", Size: 4}
	case 0x41:
		return abi.HostType{Kind: abi.HostFloat, Name: "double", Size: 8}
	}
	return abi.HostType{Name: "unknown type"}
}
