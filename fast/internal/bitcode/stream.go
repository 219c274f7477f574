package bitcode

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// The entries that every block has, by their abbreviation IDs in the file.
const (
	entryEnd           = 0
	entryBlock         = 1
	entryDefinition    = 2
	entryUnabbreviated = 3
	entryAbbreviated   = 4
)

// A blockID is a kind of block.
type blockID uint64

const (
	blockInfo      blockID = 0
	blockModule    blockID = 8
	blockConstants blockID = 11
	blockFunction  blockID = 12
	blockSymbols   blockID = 14
	blockMetadata  blockID = 15
	blockTypes     blockID = 17
	blockOther     blockID = 18 // stands for all higher ones, none of which is read
)

// A span is where a block lies.
type span struct {
	id         blockID
	width      uint64 // of its entries' IDs
	start, end uint64
}

// A block is one that is being read.
type block struct {
	span
	abbreviations abbreviationSet
	definitions   *abbreviationSet // where its definitions go, if not to itself
}

// An event is what next found.
type event uint8

const (
	eventEnd event = iota // of the block, or an error
	eventRecord
	eventBlock
)

// A stream walks the entries of nested blocks.
type stream struct {
	input
	pos    uint64
	block  block
	budget int // entries left

	record  record                              // the last one found; its start is that of any entry
	scalars [abi.MaxAbbreviationOperands]uint64 // of record, if it is abbreviated, from its code on
	found   span                                // the last block found

	abbreviations []abbreviation
	formats       []format
	inherited     [blockOther + 1]abbreviationSet // from BLOCKINFO

	tag  abi.FourCC
	base int64 // the bitcode's offset in its part
	err  *abi.FormatError
}

// How many abbreviations DXC defines in a module, and how many scalars they have.
const usualAbbreviations, usualFormats = 32, 72

func (s *stream) reset(tag abi.FourCC, base int64, data []byte) {
	s.input, s.tag, s.base, s.err = newInput(data), tag, base, nil
	s.pos, s.budget = 0, abi.MaxBitcodeEntries
	s.block = block{span: span{id: blockOther, width: 2, end: 8 * uint64(len(data))}}
	s.formats = slices.Grow(s.formats[:0], usualFormats)
	s.abbreviations = append(slices.Grow(s.abbreviations[:0], usualAbbreviations), abbreviation{element: format{encoding: encodingVBR, width: 6}})
	for i := range s.inherited {
		s.inherited[i].count = 0
	}
}

// Err gives the first error, a [*abi.FormatError], or nil.
func (s *stream) Err() error {
	if s.err == nil {
		return nil
	}
	return s.err
}

// Failed reports whether there has been an error.
func (s *stream) Failed() bool { return s.err != nil }

// Fail records an error, unless there has been one.
func (s *stream) Fail(fault abi.Fault, at Pos, detail string, args ...any) {
	if s.err == nil {
		s.err = &abi.FormatError{Fault: fault, Part: s.tag, Offset: s.base + int64(at/8), Detail: fmt.Sprintf(detail, args...)}
	}
	s.budget = 0 // which stops next
}

// failEntry records an error at the current entry. If reading has passed the block's end, it
// reports that instead, since the values read are meaningless.
func (s *stream) failEntry(fault abi.Fault, detail string, args ...any) {
	if s.pos > s.block.end {
		s.failTruncated()
	}
	s.Fail(fault, s.record.start, detail, args...)
}

func (s *stream) failTruncated() {
	s.Fail(abi.FaultTruncated, s.record.start, "a bitcode entry runs past the end of its block, or a number in it has no end")
}

func (s *stream) failEntries(at Pos) {
	s.Fail(abi.FaultLimit, at, "the bitcode has more than %d entries", abi.MaxBitcodeEntries)
}

// next moves past the next record or nested block of the current block.
func (s *stream) next() event {
	for {
		pos, width := s.pos, s.block.width&63
		s.record.start = Pos(pos)
		s.budget--
		if s.budget < 0 {
			s.failEntries(Pos(pos))
			return eventEnd
		}
		w := s.load(pos)
		id := w & (1<<width - 1)
		pos += width
		switch {
		case id == entryUnabbreviated:
			w >>= width
			code, count := w&31, w>>6&31
			if w&longVBR6 == 0 {
				pos += 12
			} else if w&(1<<11|1<<17) == 0 && w&(1<<5) != 0 { // as in a call, whose code has two chunks
				code, count, pos = code|count<<5, w>>12&31, pos+18
			} else {
				code, pos = s.vbr(pos, 6)
				count, pos = s.vbr(pos, 6)
			}
			s.record.set(code, unabbreviated, pos, count)
			s.pos = s.skipVBR6(pos, count, s.block.end)
		case id >= entryAbbreviated:
			if id-entryAbbreviated >= s.block.abbreviations.count {
				s.pos = pos
				s.failEntry(abi.FaultCorrupt, "abbreviation %d is not defined", id)
				return eventEnd
			}
			s.skipAbbreviated(s.block.abbreviations.ids[(id-entryAbbreviated)%abi.MaxBlockAbbreviations], pos)
		case id == entryDefinition:
			s.pos = pos
			if s.block.definitions != nil {
				s.define(s.block.definitions)
			} else {
				s.define(&s.block.abbreviations)
			}
			continue
		case id == entryBlock:
			return s.skipBlock(pos)
		default:
			s.pos = align32(pos)
			if s.pos != s.block.end {
				s.failEntry(abi.FaultCorrupt, "a block ends before its stated length")
			}
			return eventEnd
		}
		if s.pos > s.block.end {
			s.failTruncated()
			return eventEnd
		}
		return eventRecord
	}
}

// nextRecord is next for a block whose nested blocks are of no interest.
func (s *stream) nextRecord() bool {
	for {
		if e := s.next(); e != eventBlock {
			return e == eventRecord
		}
	}
}

// skipAbbreviated reads a record's scalars and steps over its list.
func (s *stream) skipAbbreviated(id abbreviationID, pos uint64) {
	a := &s.abbreviations[id]
	s.record.idWidth = uint8(s.block.width)
	formats, first := s.formats[a.first:a.first+a.scalars], 0
	if a.quick {
		s.scalars[0], first = formats[0].literal, 1
	}
	for i := first; i < len(formats); i++ {
		f, w, value := &formats[i], s.load(pos), &s.scalars[i%abi.MaxAbbreviationOperands]
		if a.quick && uint32(w)&f.more == 0 {
			*value, pos = f.fixed(w), pos+uint64(f.width)
		} else {
			*value, pos = s.operand(f, pos)
		}
	}
	width, count := uint64(a.element.width), uint64(0)
	if width == 0 {
		s.record.set(s.scalars[0], id, pos, uint64(a.scalars)-1)
		s.pos = pos
		return
	}
	if w := s.load(pos); w&longVBR6 != longVBR6 {
		var size uint64
		count, size = shortVBR6(w)
		pos += size
	} else {
		count, pos = s.vbr(pos, 6)
	}
	s.record.set(s.scalars[0], id, pos, count+uint64(a.scalars)-1)
	if a.element.encoding != encodingVBR {
		s.pos = pos + uint64(saturate(count))*width
	} else {
		s.pos = s.skipVBR(pos, width, count, s.block.end)
	}
}

// skipBlock reads a block's header into s.found, and steps over it by its length.
func (s *stream) skipBlock(pos uint64) event {
	id, pos := s.vbr(pos, 8)
	width, pos := s.vbr(pos, 4)
	start := align32(pos) + 32
	s.pos = start + 32*uint64(uint32(s.load(start-32)))
	if s.pos > s.block.end || width < 2 || width > 32 {
		s.failEntry(abi.FaultCorrupt, "a block's entries have IDs %d bits wide", width)
		return eventEnd
	}
	s.found = span{min(blockID(id), blockOther), width, start, s.pos}
	return eventBlock
}

// enter starts on a block. The caller restores s.block once next has ended it.
func (s *stream) enter(b span) {
	s.pos = b.start
	s.block.span, s.block.abbreviations, s.block.definitions = b, s.inherited[b.id], nil
}

// readBlockInfo reads the abbreviations that other blocks inherit.
func (s *stream) readBlockInfo() {
	const codeSetBlock = 1
	s.block.definitions = &s.inherited[blockOther]
	for s.nextRecord() {
		if s.record.code == codeSetBlock && s.need(1) {
			id, _ := s.pair()
			s.block.definitions = &s.inherited[min(blockID(id), blockOther)]
		}
	}
}
