package codeview

import (
	"encoding/binary"

	"github.com/dxabi/dxabi/fast/abi"
)

// A leaf is the kind of a record or of an entry in a field list. In cvinfo.h the
// names start with LF_.
type leaf uint16

const (
	leafModifier       leaf = 0x1001
	leafPointer        leaf = 0x1002
	leafFieldList      leaf = 0x1203
	leafBitfield       leaf = 0x1205
	leafBase           leaf = 0x1400
	leafVirtualBase    leaf = 0x1401
	leafIndirectBase   leaf = 0x1402
	leafContinuation   leaf = 0x1404
	leafVTablePointer  leaf = 0x1409
	leafFriendClass    leaf = 0x140a
	leafArray          leaf = 0x1503
	leafClass          leaf = 0x1504
	leafStruct         leaf = 0x1505
	leafUnion          leaf = 0x1506
	leafEnum           leaf = 0x1507
	leafPrecompiled    leaf = 0x1509
	leafAlias          leaf = 0x150a
	leafFriendFunction leaf = 0x150c
	leafMember         leaf = 0x150d
	leafStaticMember   leaf = 0x150e
	leafOverloads      leaf = 0x150f
	leafNestedType     leaf = 0x1510
	leafMethod         leaf = 0x1511
	leafNestedTypeEx   leaf = 0x1512
	leafTypeServer     leaf = 0x1515
	leafInterface      leaf = 0x1519
	leafBaseInterface  leaf = 0x151a
	leafString         leaf = 0x1605
	leafSourceLine     leaf = 0x1606
	leafModuleLine     leaf = 0x1607
	leafClass2         leaf = 0x1608
	leafStruct2        leaf = 0x1609
	leafUnion2         leaf = 0x160a
	leafInterface2     leaf = 0x160b
)

func (l leaf) isAggregate() bool {
	return leafClass <= l && l <= leafUnion || l == leafInterface || leafClass2 <= l && l <= leafInterface2
}

// A typeIndex is the number of a record, or below firstIndex that of a built-in type.
type typeIndex uint32

const firstIndex = 0x1000

// A table finds the records of a stream by number.
type table struct {
	stream
	offsets []uint32
}

func (t *table) has(i typeIndex) bool {
	return i >= firstIndex && uint64(i-firstIndex) < uint64(len(t.offsets))
}

func (t *table) end() typeIndex { return firstIndex + typeIndex(len(t.offsets)) }

// index finds where each record from start up to end begins.
func (r *Reader) index(t *table, start, end int64) {
	mark := len(r.scratch)
	for at := start; at < end; {
		length := int64(2)
		if at+2 <= end {
			length = int64(binary.LittleEndian.Uint16(r.bytes(&t.stream, at, 2)))
			r.scratch = r.scratch[:mark]
		}
		if length < 2 {
			r.fail(abi.FaultCorrupt, t.tag, at, "a record of %d bytes has no room for its kind", length)
			return
		}
		if at+2+length > end {
			r.fail(abi.FaultTruncated, t.tag, at, "a record runs past the end of its stream")
			return
		}
		t.offsets = append(t.offsets, uint32(at))
		at += 2 + length
	}
}

// A record is one that is being read.
type record struct {
	cursor
	kind leaf
	at   int64
}

// record starts reading record i, which t has.
func (r *Reader) record(t *table, i typeIndex) record {
	at := int64(t.offsets[i-firstIndex])
	length := binary.LittleEndian.Uint16(r.bytes(&t.stream, at, 2))
	body := r.bytes(&t.stream, at+2, int64(length))
	return record{cursor{data: body[2:]}, leaf(binary.LittleEndian.Uint16(body)), at}
}

// intact reports whether all has gone well, the reading of rec from t included.
func (r *Reader) intact(t *table, rec *record) bool {
	if rec.bad != 0 {
		r.fail(rec.bad, t.tag, rec.at, "a record of kind %#x is malformed", uint16(rec.kind))
	}
	return r.err == nil
}

// An aggregate is the record of a struct, class or union.
type aggregate struct {
	forward   bool // it only declares the type
	fields    typeIndex
	size      uint64
	name, key []byte // the key ties a declaration to its definition
}

func (rec *record) aggregate() (a aggregate) {
	const isForward, hasUniqueName = 0x80, 0x200
	wide := rec.kind >= leafClass2 // These have 32 bits of properties, and their count of members last.
	var properties uint32
	if wide {
		properties = rec.u32()
	} else {
		properties = rec.u32() >> 16
	}
	a.forward, a.fields = properties&isForward != 0, typeIndex(rec.u32())
	if rec.kind != leafUnion && rec.kind != leafUnion2 {
		rec.take(8) // derived classes and the shape of the virtual table
	}
	if wide {
		rec.take(2)
	}
	a.size, a.name = rec.size(), rec.name()
	a.key = a.name
	if properties&hasUniqueName != 0 {
		a.key = rec.name()
	}
	return a
}

// A field is an entry of a field list that takes up room in its struct.
type field struct {
	name   []byte
	typ    typeIndex
	offset uint64
	at     int64 // of the list's record
}

// vtableName is what the hidden pointers to virtual tables are called.
var vtableName = []byte("__vfptr")

// appendFields adds those of a field list and its continuations to r.fields. The
// record that refers to the list is at offset from.
func (r *Reader) appendFields(list typeIndex, from int64) {
	for previous := r.types.end(); list != 0 && r.err == nil; {
		// A long list is written last part first, so each step leads to a lower number.
		if !r.types.has(list) || list >= previous {
			r.fail(abi.FaultCorrupt, r.types.tag, from, "the field list %#x does not exist, or continues in a circle", uint32(list))
			return
		}
		rec := r.record(&r.types, list)
		if rec.kind != leafFieldList {
			r.fail(abi.FaultCorrupt, r.types.tag, from, "record %#x is not a field list", uint32(list))
			return
		}
		r.budget -= int64(len(rec.data)) + 4
		if r.budget < 0 {
			r.fail(abi.FaultLimit, r.types.tag, rec.at, "the structs' field lists come to more than %d times the size of the type records", maxExpansion)
			return
		}
		previous, from, list = list, rec.at, r.readFieldList(&rec)
		r.intact(&r.types, &rec)
	}
}

// readFieldList adds the fields of one record, and gives the list that continues it, or 0.
func (r *Reader) readFieldList(rec *record) (next typeIndex) {
	const firstPadding = 0xf0
	for len(rec.data) > 0 {
		if rec.data[0] >= firstPadding {
			rec.data = rec.data[1:]
			continue
		}
		kind, attributes := leaf(rec.u16()), rec.u16()
		f := field{typ: typeIndex(rec.u32()), at: rec.at}
		switch kind {
		case leafMember:
			f.offset, f.name = rec.size(), rec.name()
			r.fields = append(r.fields, f)
		case leafBase, leafBaseInterface:
			f.offset = rec.size()
			r.fields = append(r.fields, f)
		case leafVTablePointer:
			f.name = vtableName
			r.fields = append(r.fields, f)
		case leafVirtualBase, leafIndirectBase: // Only the pointer to the table of bases has a fixed place.
			f.name, f.typ, f.offset = vtableName, typeIndex(rec.u32()), rec.size()
			rec.size()
			r.fields = append(r.fields, f)
		case leafMethod:
			if how := attributes >> 2 & 7; how == 4 || how == 6 { // It adds a slot to the virtual table.
				rec.take(4)
			}
			rec.name()
		case leafStaticMember, leafOverloads, leafNestedType, leafNestedTypeEx, leafFriendFunction:
			rec.name()
		case leafFriendClass:
		case leafContinuation:
			next = f.typ
		default:
			rec.stop(abi.FaultUnsupported)
		}
	}
	return next
}
