package codeview

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A leaf is the kind of a record, or of an entry in a field list.
type leaf uint16

// The leaves, as cvinfo.h names them.
const (
	lfModifier    leaf = 0x1001
	lfPointer     leaf = 0x1002
	lfFieldList   leaf = 0x1203
	lfBitfield    leaf = 0x1205
	lfBClass      leaf = 0x1400
	lfVBClass     leaf = 0x1401
	lfIVBClass    leaf = 0x1402
	lfIndex       leaf = 0x1404
	lfVFuncTab    leaf = 0x1409
	lfFriendCls   leaf = 0x140a
	lfArray       leaf = 0x1503
	lfClass       leaf = 0x1504
	lfStructure   leaf = 0x1505
	lfUnion       leaf = 0x1506
	lfEnum        leaf = 0x1507
	lfPrecomp     leaf = 0x1509
	lfAlias       leaf = 0x150a
	lfFriendFcn   leaf = 0x150c
	lfMember      leaf = 0x150d
	lfSTMember    leaf = 0x150e
	lfMethod      leaf = 0x150f
	lfNestType    leaf = 0x1510
	lfOneMethod   leaf = 0x1511
	lfNestTypeEx  leaf = 0x1512
	lfTypeServer2 leaf = 0x1515
	lfInterface   leaf = 0x1519
	lfBInterface  leaf = 0x151a
	lfStringID    leaf = 0x1605
	lfSrcLine     leaf = 0x1606
	lfModSrcLine  leaf = 0x1607
	lfClass2      leaf = 0x1608
	lfStructure2  leaf = 0x1609
	lfUnion2      leaf = 0x160a
	lfInterface2  leaf = 0x160b
	lfChar        leaf = 0x8000
	lfShort       leaf = 0x8001
	lfUShort      leaf = 0x8002
	lfLong        leaf = 0x8003
	lfULong       leaf = 0x8004
	lfQuadword    leaf = 0x8009
	lfUQuadword   leaf = 0x800a
)

// A record is its kind, and a reader of what follows the kind.
type record struct {
	kind leaf
	reader
}

// records are numbered from 0x1000. Lower numbers stand for built-in types.
type records []record

const firstIndex = 0x1000

func (rs records) get(index uint32) (record, bool) {
	if index < firstIndex || int64(index-firstIndex) >= int64(len(rs)) {
		return record{}, false
	}
	return rs[index-firstIndex], true
}

// streamRecords gives the records of a TPI or IPI stream.
func streamRecords(stream []byte, part string) records {
	if len(stream) == 0 {
		return nil
	}
	whole := reader{stream, part, 0}
	header := reader{whole.bytes(56), part, 0}
	version, headerSize, first, _, recordBytes := header.u32(), header.u32(), header.u32(), header.u32(), header.u32()
	end := int64(headerSize) + int64(recordBytes)
	switch {
	case version != 20040203:
		fail(abi.FaultUnsupported, part, 0, "type records of version %d", version)
	case first != firstIndex:
		fail(abi.FaultCorrupt, part, 8, "the first record is numbered %#x", first)
	case end > int64(len(stream)):
		fail(abi.FaultTruncated, part, 16, "the records run past the end of the stream")
	}
	return splitRecords(stream[:end], int64(headerSize), part)
}

// splitRecords reads records from start to the end of data. Each begins with the
// length of the rest of it.
func splitRecords(data []byte, start int64, part string) (list records) {
	for rest := data[start:]; len(rest) > 0; {
		r := reader{rest, part, int64(len(data) - len(rest))}
		length := r.u16()
		if length < 2 {
			r.fail(abi.FaultCorrupt, "a record has no room for its kind")
		}
		body := reader{r.bytes(int64(length)), part, r.offset}
		kind := leaf(body.u16())
		list, rest = append(list, record{kind, body}), r.data
	}
	return list
}

// name reads a zero-terminated string.
func (r *reader) name() string {
	length := bytes.IndexByte(r.data, 0)
	if length < 0 {
		r.fail(abi.FaultTruncated, "a name does not end")
	}
	return string(r.bytes(int64(length) + 1)[:length])
}

// size reads a numeric leaf. A small number stands for itself, and a larger one
// follows a leaf that gives its width.
func (r *reader) size() (n uint64) {
	switch kind := leaf(r.u16()); {
	case kind < lfChar:
		n = uint64(kind)
	case kind == lfChar:
		n = uint64(r.u8())
	case kind == lfShort || kind == lfUShort:
		n = uint64(r.u16())
	case kind == lfLong || kind == lfULong:
		n = uint64(r.u32())
	case kind == lfQuadword || kind == lfUQuadword:
		n = binary.LittleEndian.Uint64(r.bytes(8))
	default:
		r.fail(abi.FaultCorrupt, "a size is not an integer")
	}
	if n > maxTypeSize {
		r.fail(abi.FaultCorrupt, "a size of %d bytes", n)
	}
	return n
}

// A class is the record of a struct, class, interface or union.
type class struct {
	forward    bool // only a declaration; the definition has the same unique name
	fieldList  uint32
	size       uint64
	name       string
	uniqueName string
}

// class reads r if it is the record of a class.
func (r record) class() (c class, ok bool) {
	var properties uint32
	switch r.kind {
	case lfClass, lfStructure, lfInterface:
		_, properties, c.fieldList, _, _ = r.u16(), uint32(r.u16()), r.u32(), r.u32(), r.u32() // count, …, derived list, vtable shape
	case lfUnion:
		_, properties, c.fieldList = r.u16(), uint32(r.u16()), r.u32()
	case lfClass2, lfStructure2, lfInterface2:
		properties, c.fieldList, _, _, _ = r.u32(), r.u32(), r.u32(), r.u32(), r.u16()
	case lfUnion2:
		properties, c.fieldList, _ = r.u32(), r.u32(), r.u16()
	default:
		return c, false
	}
	c.forward, c.size, c.name = properties&0x80 != 0, r.size(), r.name()
	c.uniqueName = c.name
	if properties&0x200 != 0 {
		c.uniqueName = r.name()
	}
	return c, true
}

// ownName is empty for a class that the compiler named, such as Outer::<unnamed-tag>.
func (c class) ownName() string {
	scopes := strings.Split(c.name, ":")
	last := scopes[len(scopes)-1]
	if strings.HasSuffix(last, ">") && (strings.HasPrefix(last, "<unnamed-") || strings.HasPrefix(last, "<anonymous-")) {
		return ""
	}
	return c.name
}

// A field is a data member, a base class or a hidden pointer.
type field struct {
	name   string
	typ    uint32
	offset uint64
	list   reader // the record that holds it
}

// fields reads a field list. If the list goes on in another record, it gives that one's number.
func (r record) fields() (fields []field, continuation uint32) {
	for len(r.data) > 0 {
		if r.data[0] >= 0xf0 { // LF_PAD0 to LF_PAD15 align the entries.
			r.u8()
			continue
		}
		// Every entry starts with its kind, 16 bits that are mostly attributes, and a type.
		kind, attributes, typ := leaf(r.u16()), r.u16(), r.u32()
		switch kind {
		case lfMember:
			offset, name := r.size(), r.name()
			fields = append(fields, field{name, typ, offset, r.reader})
		case lfBClass, lfBInterface:
			offset := r.size()
			fields = append(fields, field{"", typ, offset, r.reader})
		case lfVFuncTab:
			fields = append(fields, field{"__vfptr", typ, 0, r.reader})
		case lfVBClass, lfIVBClass: // A virtual base has no fixed place, but the pointer that finds it has.
			pointerType, pointerOffset, _ := r.u32(), r.size(), r.size()
			fields = append(fields, field{"__vfptr", pointerType, pointerOffset, r.reader})
		case lfOneMethod:
			const introducingVirtual, pureIntroducingVirtual = 4, 6
			if property := attributes >> 2 & 7; property == introducingVirtual || property == pureIntroducingVirtual {
				r.u32() // its offset in the virtual table
			}
			r.name()
		case lfSTMember, lfMethod, lfNestType, lfNestTypeEx, lfFriendFcn:
			r.name()
		case lfFriendCls:
		case lfIndex:
			continuation = typ
		default:
			r.fail(abi.FaultUnsupported, "a field of kind %#x", kind)
		}
	}
	return fields, continuation
}
