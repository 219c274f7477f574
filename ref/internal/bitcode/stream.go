package bitcode

import (
	"fmt"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Pos is a number of bits from the start of the bitcode.
type Pos int64

// A blockKind is what a block holds.
type blockKind uint64

const (
	blockInfo      blockKind = 0
	blockModule    blockKind = 8
	blockConstants blockKind = 11
	blockFunction  blockKind = 12
	blockSymbols   blockKind = 14
	blockMetadata  blockKind = 15
	blockTypes     blockKind = 17
	blockOther     blockKind = 18 // stands for all higher ones
)

type block struct {
	kind       blockKind
	width      uint64
	start, end Pos
}

type record struct {
	pos      Pos
	code     uint64
	operands []uint64
}

// index gives an operand that is an index or a count.
func (r record) index(i int) uint32 { return uint32(min(r.operands[i], math.MaxUint32)) }

func (r record) text() string {
	text := make([]byte, len(r.operands))
	for i := range text {
		text[i] = byte(r.index(i))
	}
	return string(text)
}

// A stream is the bitcode, and what its blocks share.
type stream struct {
	data        []byte
	inherited   map[blockKind][]abbreviation
	entries     int64 // read so far
	definitions int

	tag  abi.FourCC
	base int64 // the bitcode's offset in its part
	err  error
}

// Err gives the first error, a [*abi.FormatError], or nil.
func (s *stream) Err() error { return s.err }

// Failed reports whether there has been an error.
func (s *stream) Failed() bool { return s.err != nil }

// Fail records an error, unless there has been one.
func (s *stream) Fail(fault abi.Fault, at Pos, detail string, args ...any) {
	if s.err == nil {
		s.err = &abi.FormatError{Fault: fault, Part: s.tag, Offset: s.base + int64(at/8), Detail: fmt.Sprintf(detail, args...)}
	}
}

func (s *stream) countEntries(n uint32, at Pos) {
	s.entries += int64(n)
	if s.entries > abi.MaxBitcodeEntries {
		s.Fail(abi.FaultLimit, at, "the bitcode has more than %d entries", abi.MaxBitcodeEntries)
	}
}

// A cursor reads one block. After an error it reads zeros.
type cursor struct {
	*stream
	pos, end Pos
	entry    Pos // the start of the one being read
}

func (c *cursor) skip(bits Pos) {
	c.pos += bits
	if c.pos > c.end {
		c.Fail(abi.FaultTruncated, c.entry, "a bitcode entry runs past the end of its block")
	}
}

func (c *cursor) align() { c.skip((32 - c.pos%32) % 32) }

func (c *cursor) fixed(width uint64) (value uint64) {
	start := c.pos
	c.skip(Pos(width))
	if c.Failed() {
		return 0
	}
	for i := range Pos(width) {
		bit := start + i
		value |= uint64(c.data[bit/8]>>(bit%8)&1) << i
	}
	return value
}

func (c *cursor) vbr(width uint64) (value uint64) {
	for chunk := range uint64(64) {
		value |= c.fixed(width-1) << (chunk * (width - 1))
		if c.fixed(1) == 0 {
			return value
		}
	}
	c.Fail(abi.FaultTruncated, c.entry, "a number has no end")
	return 0
}

// block reads a block's header and steps over its contents.
func (c *cursor) block() block {
	b := block{kind: min(blockKind(c.vbr(8)), blockOther), width: c.vbr(4)}
	c.align()
	words := c.fixed(32)
	b.start = c.pos
	c.skip(32 * Pos(words))
	b.end = c.pos
	if b.width < 2 || b.width > 32 {
		c.Fail(abi.FaultCorrupt, c.entry, "a block's entries have IDs %d bits wide", b.width)
	}
	return b
}

// findModule skips the blocks before the module's.
func (s *stream) findModule() (b block) {
	c := cursor{stream: s, pos: 32, end: 8 * Pos(len(s.data))}
	for b.kind != blockModule && !s.Failed() {
		c.entry = c.pos
		if c.fixed(2) != 1 {
			s.Fail(abi.FaultCorrupt, c.entry, "the bitcode has no module")
		}
		s.countEntries(1, c.entry)
		b = c.block()
	}
	return b
}

// walk gives each record of b to onRecord, and each block in it to onBlock, until an error.
func (s *stream) walk(b block, onRecord func(record), onBlock func(block)) {
	c := cursor{stream: s, pos: b.start, end: b.end}
	abbreviations := slices.Clone(s.inherited[b.kind])
	subject := blockOther // of BLOCKINFO's definitions
	for !s.Failed() {
		c.entry = c.pos
		s.countEntries(1, c.entry)
		switch id := c.fixed(b.width); {
		case id == 0:
			c.align()
			if c.pos != b.end {
				s.Fail(abi.FaultCorrupt, c.entry, "a block ends before its stated length")
			}
			return
		case id == 1:
			if inner := c.block(); !s.Failed() && onBlock != nil {
				onBlock(inner)
			}
		case id == 2 && b.kind == blockInfo:
			s.inherited[subject] = c.define(s.inherited[subject])
		case id == 2:
			abbreviations = c.define(abbreviations)
		default:
			switch r := c.record(id, abbreviations); {
			case s.Failed():
			case b.kind != blockInfo:
				onRecord(r)
			case r.code == 1 && s.need(r, 1):
				subject = min(blockKind(r.operands[0]), blockOther)
			}
		}
	}
}

// need reports whether r has at least n operands, and fails if not.
func (s *stream) need(r record, n int) bool {
	if len(r.operands) < n {
		s.Fail(abi.FaultCorrupt, r.pos, "a record of code %d has too few operands", r.code)
	}
	return len(r.operands) >= n
}
