package bitcode

import (
	"encoding/binary"
	"math/bits"
)

// A Pos is a number of bits from the start of the bitcode.
type Pos uint32

// input is bitcode that can be read a word at a time from any bit, where the twin
// reads bit by bit. Past its end it reads as zeros, so a record is read whole and
// then checked once.
type input struct {
	data   []byte
	tailAt uint64 // the first byte of tail
	tail   uint64 // the last eight bytes, or all of them if there are fewer
}

func newInput(data []byte) input {
	at := max(len(data)-8, 0)
	var tail [8]byte
	copy(tail[:], data[at:])
	return input{data, uint64(at), binary.LittleEndian.Uint64(tail[:])}
}

// load gives at least 57 bits from pos on.
func (in *input) load(pos uint64) uint64 {
	i := pos >> 3
	if i < in.tailAt {
		return binary.LittleEndian.Uint64(in.data[i:i+8]) >> (pos & 7)
	}
	return in.tail >> (pos - in.tailAt*8)
}

// maxChunks is the length of the longest number, which is what 64 bits take in VBR2.
const maxChunks = 64

// vbr reads a number in chunks of 2 to 32 bits, and gives the position after it. For a number
// of more than maxChunks chunks, that position is past the end of any input.
func (in *input) vbr(pos, width uint64) (value, next uint64) {
	more := uint64(1) << ((width - 1) & 63)
	for shift := uint64(0); shift < maxChunks*(width-1); shift += width - 1 {
		w := in.load(pos)
		value |= w & (more - 1) << shift
		pos += width
		if w&more == 0 {
			return value, pos
		}
	}
	return 0, 1 << 40
}

// skipVBR gives the position after n numbers, or some position past end.
func (in *input) skipVBR(pos, width, n, end uint64) uint64 {
	for ; n > 0 && pos <= end; n-- {
		_, pos = in.vbr(pos, width)
	}
	return pos
}

// shortVBR6 decodes the VBR6 number at the bottom of w without a branch. The result
// holds only if it has one or two chunks, which is when w&longVBR6 != longVBR6.
func shortVBR6(w uint64) (value, width uint64) {
	more := -(w >> 5 & 1)
	return w&31 | w>>1&(31<<5)&more, 6 + 6&more
}

// longVBR6 is the continuation bits of two VBR6 chunks.
const longVBR6 = 1<<5 | 1<<11

// lanes has the lowest bit of each of the nine VBR6 chunks that one load holds.
const lanes = (1<<54 - 1) / 63

// skipVBR6 is skipVBR for the commonest width. One multiplication counts the numbers
// that have ended by each of nine chunks.
func (in *input) skipVBR6(start, count, end uint64) uint64 {
	pos, n := start, count
	for n > 0 && pos <= end {
		ended := (^in.load(pos) >> 5 & lanes) * lanes
		total := ended >> 48 & 63
		if n <= total {
			reached := (ended + (32-n)*lanes) & (lanes << 5)
			return pos + uint64(bits.TrailingZeros64(reached)) + 1
		}
		if total == 0 { // A long number, perhaps too long.
			return in.skipVBR(start, 6, count, end)
		}
		n -= total
		pos += 54
	}
	return pos
}

// fillVBR6 decodes len(dst) VBR6 numbers from pos, up to four for each load.
func (in *input) fillVBR6(dst []uint32, pos uint64) {
	var w uint64
	for i := range dst {
		if i&3 == 0 {
			w = in.load(pos)
		}
		if w&longVBR6 == longVBR6 {
			var value uint64
			value, pos = in.vbr(pos, 6)
			dst[i], w = saturate(value), in.load(pos)
			continue
		}
		value, width := shortVBR6(w)
		dst[i] = uint32(value)
		w >>= width & 63
		pos += width
	}
}

// saturate narrows an index or a count so that one out of range stays so.
func saturate(v uint64) uint32 { return uint32(min(v, 1<<32-1)) }

func align32(pos uint64) uint64 { return (pos + 31) &^ 31 }
