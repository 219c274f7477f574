package subobject

import (
	"encoding/binary"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/rdat"
)

// A batch is the scratch memory for loading a whole part in which nothing is
// wrong. It gathers the offsets of all the names and interns them in one call,
// where ref/subobject reads each record afresh. BenchmarkSubobjects measures the gain.
type batch struct {
	rdat.RawSubobjects
	// room is how many more bytes the part may expand to, counting every name as the longest,
	// so that no batch is taken that rdat.Reader would find over the limit.
	room    int64
	names   []uint32 // offsets: each record's name, then its strings
	exports []uint32 // offsets
	handles []intern.Handle
}

const nameCost = intern.MaxPooled + 1 + 4 // with its terminator and its place in a list

// loadWhole adds every record of the part in s.rdat, or adds none and returns false.
func (s *Store) loadWhole() bool {
	b := &s.batch
	b.RawSubobjects, b.names, b.exports = s.rdat.RawSubobjects(), b.names[:0], b.exports[:0]
	count, records := s.rdat.NumSubobjects(), len(s.records)
	b.room = s.rdat.Room() - int64(count)*4*nameCost
	if b.room < 0 {
		return false
	}
	s.records = slices.Grow(s.records, count)[:records+count]
	added := s.records[records:]
	clear(added)
	if s.readRows(added) {
		b.names = append(b.names, b.exports...)
		b.handles = s.bytes.InternPool(b.handles[:0], b.Strings, b.names)
		if len(b.handles) == len(b.names) && s.nameRows(added, id(records)) {
			s.exports = append(s.exports, b.handles[len(b.handles)-len(b.exports):]...)
			return true
		}
	}
	s.records = s.records[:records]
	return false
}

// readRows fills in all of the records but their strings.
func (s *Store) readRows(records []record) bool {
	b, le := &s.batch, binary.LittleEndian
	names := slices.Grow(b.names, 4*len(records))
	for i := range records {
		row, r := (*[24]byte)(b.Rows[i*b.Stride:]), &records[i]
		kind, name, first, second := abi.SubobjectKind(le.Uint32(row[:])), le.Uint32(row[4:]), le.Uint32(row[8:]), le.Uint32(row[12:])
		r.kind = kind
		switch {
		case kind == abi.SubobjectHitGroup && first < uint32(abi.HitGroupProcedural):
			r.numbers[0] = first + 1
			names = append(names, name, second, le.Uint32(row[16:]), le.Uint32(row[20:]))
			continue
		case kind == abi.SubobjectAssociation:
			r.numbers[0] = uint32(len(s.exports) + len(b.exports))
			b.readList(second)
			r.numbers[1] = uint32(len(s.exports) + len(b.exports))
			names = append(names, name, first)
			continue
		case kind == abi.SubobjectLocalRootSignature, kind == abi.SubobjectGlobalRootSignature:
			b.room -= int64(second)
			if b.room < 0 || uint64(first)+uint64(second) > uint64(len(b.Bytes)) {
				return false
			}
			r.texts[0] = s.bytes.Intern(b.Bytes[first:][:second])
		case kind == abi.SubobjectPipelineConfig,
			kind == abi.SubobjectStateObjectConfig && abi.SubobjectFlags(first)&^stateObjectFlags == 0:
			r.numbers[0] = first
		case kind == abi.SubobjectShaderConfig,
			kind == abi.SubobjectPipelineConfig1 && abi.SubobjectFlags(second)&^pipelineFlags == 0:
			r.numbers = [2]uint32{first, second}
		default:
			return false
		}
		names = append(names, name)
	}
	b.names = names
	return b.room >= 0
}

// readList gathers a list of exports, or sets room below zero if the list is invalid.
func (b *batch) readList(ref uint32) {
	words := uint64(len(b.Indexes) / 4)
	if uint64(ref) >= words {
		b.room = -1
		return
	}
	list := b.Indexes[4*uint64(ref):]
	count := uint64(binary.LittleEndian.Uint32(list))
	b.room -= int64(count * nameCost)
	if uint64(ref)+count >= words {
		b.room = -1
	}
	for ; count > 0 && b.room >= 0; count-- {
		list = list[4:]
		b.exports = append(b.exports, binary.LittleEndian.Uint32(list))
	}
}

// nameRows gives the records that follow record n their strings and enters their
// names, or enters none if one is empty or in use.
func (s *Store) nameRows(records []record, n id) bool {
	s.coverNames(intern.Handle(s.bytes.Len()))
	handles, byName := s.batch.handles, s.byName
	at := 0
	for i := range records {
		r, name := &records[i], handles[at]
		if name == 0 || byName[name] != 0 {
			for _, entered := range records[:i] {
				byName[entered.name] = 0
			}
			return false
		}
		n++
		r.name, byName[name] = name, n
		switch r.kind {
		case abi.SubobjectHitGroup:
			r.texts[2], r.texts[1], r.texts[0] = handles[at+3], handles[at+2], handles[at+1]
			at += 4
		case abi.SubobjectAssociation:
			r.texts[0] = handles[at+1]
			at += 2
		default:
			at++
		}
	}
	return true
}
