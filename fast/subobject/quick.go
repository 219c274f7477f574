package subobject

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/rdat"
)

// A quickLoader adds good records of the three kinds that libraries have by the
// hundred. A part names each string by its offset, and mostly several times, so
// it measures and hashes one only when it first meets the offset, where
// ref/subobject reads every record afresh. BenchmarkSubobjects pays for it.
type quickLoader struct {
	store *Store
	rdat.RawSubobjects
	seen []seenName // a cache, by the low bits of the offset; a power of two of them
	room int64      // what the part may yet expand by; negative once a record is given up
}

type seenName struct {
	ref    uint32 // the offset plus one, so that a zero entry is the null reference
	size   uint32 // with its terminator
	handle intern.Handle
}

func (q *quickLoader) reset(s *Store) {
	q.store, q.RawSubobjects = s, s.rdat.RawSubobjects()
	// Few names are shorter than 8 bytes, so few share an entry.
	n := 1 << bits.Len(uint(min(len(q.Strings), 1<<20)/nameSpacing))
	q.seen = slices.Grow(q.seen[:0], n)[:n]
	clear(q.seen)
}

const nameSpacing = 8

// load adds the records from i up to the first that it leaves to rdat.Reader,
// whose index it gives.
func (q *quickLoader) load(i int) int {
	before := q.store.rdat.Room()
	left := before
	for q.room = left; i < q.Rows.Len() && q.add((*[24]byte)(q.Rows.Row(i).Data)); i++ {
		left = q.room
	}
	q.store.rdat.Spend(before - left)
	return i
}

func (q *quickLoader) add(row *[24]byte) bool {
	s, le := q.store, binary.LittleEndian
	kind, first, second := abi.SubobjectKind(le.Uint32(row[:])), le.Uint32(row[8:]), le.Uint32(row[12:])
	// In rdat.Reader's order, so that it is charged for any work that is given up here.
	name, exports := q.name(le.Uint32(row[4:])), len(s.exports)
	var number0, number1 uint32
	var text0, text1, text2 intern.Handle
	switch {
	case kind == abi.SubobjectHitGroup && first < uint32(abi.HitGroupProcedural):
		number0 = first + 1
		text0, text1, text2 = q.name(second), q.name(le.Uint32(row[16:])), q.name(le.Uint32(row[20:]))
	case kind == abi.SubobjectAssociation:
		text0 = q.name(first)
		q.exports(second)
		number0, number1 = uint32(exports), uint32(len(s.exports))
	case kind == abi.SubobjectLocalRootSignature && uint64(first)+uint64(second) <= uint64(len(q.Bytes)):
		if q.room -= int64(second); q.room >= 0 {
			text0 = s.bytes.Intern(q.Bytes[first : first+second])
		}
	default:
		return false
	}
	if q.room < 0 || name == 0 || s.named(name) != 0 {
		s.exports = s.exports[:exports]
		return false
	}
	r := s.link(name, kind)
	r.numbers[0], r.numbers[1] = number0, number1
	r.texts[0], r.texts[1], r.texts[2] = text0, text1, text2
	return true
}

func (q *quickLoader) exports(ref uint32) {
	words := uint64(len(q.Indexes) / 4)
	if uint64(ref) >= words {
		q.room = -1
		return
	}
	list := q.Indexes[4*ref:]
	count := uint64(binary.LittleEndian.Uint32(list))
	if q.room -= int64(4 * count); uint64(ref)+count >= words {
		q.room = -1
	}
	for ; count > 0 && q.room >= 0; count-- {
		list = list[4:]
		q.store.exports = append(q.store.exports, q.name(binary.LittleEndian.Uint32(list)))
	}
}

func (q *quickLoader) name(ref uint32) intern.Handle {
	entry := &q.seen[int(ref/nameSpacing)&(len(q.seen)-1)]
	if entry.ref == ref+1 {
		q.room -= int64(entry.size)
		return entry.handle
	}
	text := q.Strings[min(uint64(ref), uint64(len(q.Strings))):]
	n := -1
	if q.room >= 0 {
		n = bytes.IndexByte(text, 0)
	}
	if q.room -= int64(n + 1); n < 0 || q.room < 0 {
		q.room = -1
		return 0
	}
	h := q.store.bytes.Intern(text[:n])
	entry.ref, entry.size, entry.handle = ref+1, uint32(n+1), h
	return h
}
