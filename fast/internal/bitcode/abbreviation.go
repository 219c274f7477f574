package bitcode

import "github.com/dxabi/dxabi/fast/abi"

// An encoding is how an abbreviation stores one operand. The values are the file's.
type encoding uint8

const (
	encodingFixed encoding = 1
	encodingVBR   encoding = 2
	encodingArray encoding = 3
	encodingChar6 encoding = 4
	encodingBlob  encoding = 5
)

const char6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

// A format describes one operand. A literal is a fixed field of no width.
type format struct {
	literal  uint64
	more     uint32 // the bit that says that another chunk follows; zero if it has no chunks
	encoding encoding
	width    uint8
}

// An abbreviation describes a record: a code and other scalars, then perhaps a list.
type abbreviation struct {
	first, scalars uint32 // a range of stream.formats
	element        format // of the list; without width if there is none
	quick          bool   // the code is a literal, and no scalar is a character
}

// An abbreviationID indexes stream.abbreviations.
type abbreviationID uint16

// unabbreviated stands for a record that is one list of VBR6 numbers.
const unabbreviated abbreviationID = 0

// An abbreviationSet is the abbreviations in force in a block, in order of definition.
type abbreviationSet struct {
	count uint64
	ids   [abi.MaxBlockAbbreviations]abbreviationID
}

// operand reads one operand at pos, and gives the position after it.
func (in *input) operand(f *format, pos uint64) (value, next uint64) {
	width := uint64(f.width)
	switch f.encoding {
	case encodingVBR:
		return in.vbr(pos, width)
	case encodingChar6:
		return uint64(char6[in.load(pos)&63]), pos + 6
	}
	return f.fixed(in.load(pos)), pos + width
}

// fixed gives the literal or fixed operand at the bottom of w.
func (f *format) fixed(w uint64) uint64 { return f.literal | w&(1<<(f.width&63)-1) }

// define reads the definition of an abbreviation, and adds it to set.
func (s *stream) define(set *abbreviationSet) {
	var count uint64
	count, s.pos = s.vbr(s.pos, 5)
	switch {
	case count == 0:
		s.failEntry(abi.FaultCorrupt, "an abbreviation has no operands")
		return
	case count > abi.MaxAbbreviationOperands:
		s.failEntry(abi.FaultLimit, "an abbreviation has more than %d operands", abi.MaxAbbreviationOperands)
		return
	}
	a := abbreviation{first: uint32(len(s.formats))}
	for i := uint64(0); i < count && s.err == nil; i++ {
		f := s.format()
		if f.encoding != encodingArray {
			a.quick = (a.quick || i == 0 && f.width == 0) && f.encoding != encodingChar6
			s.formats = append(s.formats, f)
			a.scalars++
			continue
		}
		if i == 0 || i != count-2 {
			s.failEntry(abi.FaultCorrupt, "an abbreviation has an array out of place")
			break
		}
		a.element = s.format()
		if a.element.width == 0 {
			s.failEntry(abi.FaultCorrupt, "an abbreviation has an array whose elements take no room")
		}
		break
	}
	switch {
	case s.pos > s.block.end:
		s.failTruncated()
	case set.count == abi.MaxBlockAbbreviations:
		s.failEntry(abi.FaultLimit, "a block has more than %d abbreviations", abi.MaxBlockAbbreviations)
	case len(s.abbreviations) > abi.MaxBitcodeAbbreviations:
		s.failEntry(abi.FaultLimit, "the module has more than %d abbreviations", abi.MaxBitcodeAbbreviations)
	default:
		set.ids[set.count] = abbreviationID(len(s.abbreviations))
		set.count++
		s.abbreviations = append(s.abbreviations, a)
	}
}

// format reads one operand of a definition.
func (s *stream) format() format {
	w := s.load(s.pos)
	if w&1 != 0 {
		f := format{encoding: encodingFixed}
		if w&(1<<8) == 0 {
			f.literal, s.pos = w>>1&127, s.pos+9
		} else {
			f.literal, s.pos = s.vbr(s.pos+1, 8)
		}
		return f
	}
	s.pos += 4
	switch e := encoding(w >> 1 & 7); e {
	case encodingFixed, encodingVBR:
		width := w >> 4 & 15
		if w&(1<<8) == 0 {
			s.pos += 5
		} else {
			width, s.pos = s.vbr(s.pos, 5)
		}
		if width == 0 {
			return format{encoding: encodingFixed}
		}
		if width <= 32 && e == encodingFixed {
			return format{encoding: e, width: uint8(width)}
		}
		if width <= 32 && width > 1 {
			return format{encoding: e, width: uint8(width), more: 1 << (width - 1)}
		}
		s.failEntry(abi.FaultCorrupt, "an abbreviation has an operand %d bits wide", width)
	case encodingArray:
		return format{encoding: e}
	case encodingChar6:
		return format{encoding: e, width: 6}
	case encodingBlob:
		s.failEntry(abi.FaultUnsupported, "an abbreviation has a blob, which DXIL does not use")
	default:
		s.failEntry(abi.FaultCorrupt, "an abbreviation has the unknown encoding %d", e)
	}
	return format{}
}
