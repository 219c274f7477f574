package bitwriter

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// The kinds of block.
const (
	BlockInfo      = 0
	BlockModule    = 8
	BlockConstants = 11
	BlockFunction  = 12
	BlockSymbols   = 14
	BlockMetadata  = 15
	BlockTypes     = 17
)

// A Block is a list of entries.
type Block struct {
	Kind    uint64
	Entries []Entry
}

// An Entry is a record, a nested block, or whatever Raw writes.
type Entry struct {
	Code     uint64
	Operands []uint64
	Block    *Block
	Raw      func(w *Writer)
}

// Record gives a record.
func Record(code uint64, operands ...uint64) Entry { return Entry{Code: code, Operands: operands} }

// Add appends entries to b.
func (b *Block) Add(entries ...Entry) { b.Entries = append(b.Entries, entries...) }

// Find gives the first block of a kind directly inside b.
func (b *Block) Find(kind uint64) *Block {
	return b.Entries[slices.IndexFunc(b.Entries, func(e Entry) bool { return e.Block != nil && e.Block.Kind == kind })].Block
}

// A Chooser picks a number below n. Always picking 0 gives a stream without abbreviations.
type Chooser func(n int) int

// Plain is the Chooser that always picks 0.
func Plain(int) int { return 0 }

// A Writer writes bits.
type Writer struct {
	data      []byte
	bits      int
	width     int // of the current block's IDs
	choose    Chooser
	inherited map[uint64][]abbreviation
}

// Fixed writes the low bits of v.
func (w *Writer) Fixed(v uint64, width int) {
	for i := range width {
		if w.bits%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.bits/8] |= byte(v>>i&1) << (w.bits % 8)
		w.bits++
	}
}

// VBR writes v in chunks.
func (w *Writer) VBR(v uint64, width int) {
	for more := true; more; v >>= width - 1 {
		more = v>>(width-1) != 0
		w.Fixed(v, width-1)
		w.Fixed(min(v>>(width-1), 1), 1)
	}
}

// ID starts an entry.
func (w *Writer) ID(id int) { w.Fixed(uint64(id), w.width) }

// Align pads to a multiple of 32 bits.
func (w *Writer) Align() { w.Fixed(0, -w.bits&31) }

// Encode gives the bitcode of top-level blocks.
func Encode(choose Chooser, blocks ...*Block) []byte {
	w := &Writer{data: []byte("BC\xc0\xde"), bits: 32, width: 2, choose: choose, inherited: map[uint64][]abbreviation{}}
	for _, b := range blocks {
		w.block(b)
	}
	return w.data
}

// Program gives the contents of a STAT or DXIL part that holds bitcode.
func Program(bitcode []byte) []byte {
	var part []byte
	for _, word := range []int{0x60, 6 + len(bitcode)/4, 'D' | 'X'<<8 | 'I'<<16 | 'L'<<24, 0x100, 16, len(bitcode)} {
		part = binary.LittleEndian.AppendUint32(part, uint32(word))
	}
	return append(part, bitcode...)
}

func (w *Writer) block(b *Block) {
	outer, width := w.width, []int{4, 3, 7, 32}[w.choose(4)]
	w.ID(1)
	w.VBR(b.Kind, 8)
	w.VBR(uint64(width), 4)
	w.Align()
	w.Fixed(0, 32)
	start := len(w.data)
	w.width = width
	if b.Kind == BlockInfo {
		w.blockInfo()
	}
	defined := slices.Clone(w.inherited[b.Kind])
	for _, e := range b.Entries {
		switch {
		case e.Raw != nil:
			e.Raw(w)
		case e.Block != nil:
			w.block(e.Block)
		default:
			defined = w.record(e, defined)
		}
	}
	w.ID(0)
	w.Align()
	w.width = outer
	binary.LittleEndian.PutUint32(w.data[start-4:], uint32(len(w.data)-start)/4)
}

// blockInfo may give each kind of block an abbreviation that fits most records.
func (w *Writer) blockInfo() {
	for _, kind := range []uint64{BlockConstants, BlockFunction, BlockSymbols, BlockMetadata, BlockTypes} {
		if w.choose(2) == 1 {
			w.unabbreviated(Record(1, kind))
			a := abbreviation{[]format{{fixed, 6}}, &format{vbr, uint64(2 + w.choose(9))}}
			w.define(a)
			w.inherited[kind] = append(w.inherited[kind], a)
		}
	}
}

func (w *Writer) unabbreviated(e Entry) {
	w.ID(3)
	w.VBR(e.Code, 6)
	w.VBR(uint64(len(e.Operands)), 6)
	for _, v := range e.Operands {
		w.VBR(v, 6)
	}
}

// record writes e unabbreviated, by an abbreviation that fits, or by a new one.
func (w *Writer) record(e Entry, defined []abbreviation) []abbreviation {
	style := w.choose(3)
	if style == 0 {
		w.unabbreviated(e)
		return defined
	}
	values := append([]uint64{e.Code}, e.Operands...)
	i := slices.IndexFunc(defined, func(a abbreviation) bool { return a.fits(values) })
	if (style == 2 || i < 0) && len(defined) < min(1<<min(w.width, 7)-4, 64) {
		i, defined = len(defined), append(defined, w.invent(values))
		w.define(defined[i])
	}
	if i < 0 {
		w.unabbreviated(e)
		return defined
	}
	a := defined[i]
	w.ID(4 + i)
	for j, f := range a.scalars {
		w.operand(f, values[j])
	}
	if a.element != nil {
		w.VBR(uint64(len(values)-len(a.scalars)), 6)
		for _, v := range values[len(a.scalars):] {
			w.operand(*a.element, v)
		}
	}
	return defined
}

type encoding uint64

const (
	literal encoding = iota
	fixed
	vbr
	array
	char6
)

const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

type format struct {
	encoding encoding
	value    uint64 // a literal, or a width
}

func (f format) fits(values ...uint64) bool {
	return !slices.ContainsFunc(values, func(v uint64) bool {
		return f.encoding == literal && v != f.value || f.encoding == fixed && v>>f.value != 0 ||
			f.encoding == char6 && (v > 127 || strings.IndexByte(alphabet, byte(v)) < 0)
	})
}

type abbreviation struct {
	scalars []format
	element *format
}

func (a abbreviation) fits(values []uint64) bool {
	n := len(a.scalars)
	if len(values) < n || a.element == nil && len(values) > n {
		return false
	}
	for i, f := range a.scalars {
		if !f.fits(values[i]) {
			return false
		}
	}
	return a.element == nil || a.element.fits(values[n:]...)
}

// invent gives an abbreviation that fits values.
func (w *Writer) invent(values []uint64) (a abbreviation) {
	n := min([]int{1, 1, 2, 3, 30}[w.choose(5)], len(values))
	for _, v := range values[:n] {
		a.scalars = append(a.scalars, w.pick([]uint64{v}, format{literal, v}, format{fixed, 0}))
	}
	if n < len(values) || w.choose(2) == 1 {
		element := w.pick(values[n:])
		a.element = &element
	}
	return a
}

// pick gives a format that fits values.
func (w *Writer) pick(values []uint64, others ...format) format {
	narrowest := uint64(bits.Len64(slices.Max(append([]uint64{1}, values...))))
	formats := append(others, format{vbr, uint64(2 + w.choose(31))}, format{fixed, min(narrowest, 32)}, format{fixed, 8}, format{char6, 0})
	formats = slices.DeleteFunc(formats, func(f format) bool { return !f.fits(values...) })
	return formats[w.choose(len(formats))]
}

func (w *Writer) define(a abbreviation) {
	formats := slices.Clone(a.scalars)
	if a.element != nil {
		formats = append(formats, format{encoding: array}, *a.element)
	}
	w.ID(2)
	w.VBR(uint64(len(formats)), 5)
	for _, f := range formats {
		if f.encoding == literal {
			w.Fixed(1, 1)
			w.VBR(f.value, 8)
			continue
		}
		w.Fixed(uint64(f.encoding)<<1, 4)
		if f.encoding == fixed || f.encoding == vbr {
			w.VBR(f.value, 5)
		}
	}
}

func (w *Writer) operand(f format, v uint64) {
	switch f.encoding {
	case fixed:
		w.Fixed(v, int(f.value))
	case vbr:
		w.VBR(v, int(f.value))
	case char6:
		w.Fixed(uint64(strings.IndexByte(alphabet, byte(v))), 6)
	}
}
