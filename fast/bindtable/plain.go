package bindtable

import (
	"encoding/binary"
	"math/bits"

	"github.com/dxabi/dxabi/fast/abi"
)

// This file is a short cut through scanner.row, which ref/bindtable does not have.
// It reads eight bytes at a time, so that the lengths of names and numbers cause
// no branches. BenchmarkBindingTable measures the gain.

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// plainRows reads rows of the form name,t12,3 up to the first of another form,
// and leaves the last few bytes of the text.
func (s *scanner) plainRows() {
	t, text := s.table, s.text
	for s.offset+24 <= len(text) {
		start := s.offset
		comma := start + plainLength((*[24]byte)(text[start:]))
		for comma-start >= 24 && comma < len(text) && stops(uint64(text[comma]))&0x80 == 0 {
			comma++
		}
		if comma+24 > len(text) {
			return
		}
		rest := (*[24]byte)(text[comma:])
		class := classOfLetter[rest[1]]
		first := binary.LittleEndian.Uint64(rest[2:])
		n := digitCount(first)
		second := binary.LittleEndian.Uint64(rest[3+n:])
		m := digitCount(second)
		end := rest[3+n+m]
		if rest[0] != ',' || class == 0 || rest[2+n] != ',' || end != '\n' && end != '\r' || notDecimal(first, n)|notDecimal(second, m) != 0 {
			return
		}

		register, space := decimal(first, n), decimal(second, m)
		if name := t.names.Intern(text[start:comma]); int(name) == len(t.latest) { // a new name
			t.rows = append(t.rows, row{})
			r := &t.rows[len(t.rows)-1]
			r.name, r.class, r.register, r.space = name, class-1, abi.Register(register), abi.Space(space)
			r.line, r.column = s.line, int32(start-s.origin)
			t.latest = append(t.latest, rowID(len(t.rows)))
		} else {
			s.name, s.class, s.register, s.space = text[start:comma], class-1, register, space
			s.commit(s.here())
		}

		s.offset = comma + int(3+n+m)
		if end == '\n' && rest[4+n+m] > ' ' {
			s.line, s.origin = s.line+1, s.offset
			s.offset++
		} else {
			s.skipBlanks()
		}
	}
}

// stops sets the high bit of the first byte that is a semicolon or no greater than
// a comma, as are all that mean something in a cell, and perhaps of later ones.
func stops(word uint64) uint64 {
	return ((word - ones*(','+1)) | (word ^ ones*';' - ones)) &^ word & highs
}

// plainLength counts the bytes before the first stop, up to all 24.
func plainLength(text *[24]byte) int {
	a := bits.TrailingZeros64(stops(binary.LittleEndian.Uint64(text[:])))
	b := bits.TrailingZeros64(stops(binary.LittleEndian.Uint64(text[8:])))
	c := bits.TrailingZeros64(stops(binary.LittleEndian.Uint64(text[16:])))
	// The next word counts only if this one has no stop, which makes its count 64.
	return (a + (b+c&-(b>>6))&-(a>>6)) >> 3
}

// digitCount counts the decimal digits that start word, up to seven.
func digitCount(word uint64) uint {
	word ^= ones * '0'
	return uint(bits.TrailingZeros64((word+ones*(0x80-10)|word)&highs|1<<63)) >> 3 & 7
}

// notDecimal is nonzero if the n digits that start word are none, or if they are
// several and start with a zero.
func notDecimal(word uint64, n uint) uint64 {
	leadingZero := (word&15 - 1) >> 63
	return (uint64(n)-1)>>63 | leadingZero&((1-uint64(n))>>63)
}

// decimal gives the value of the n digits that start word, summing them in pairs,
// fours and eights.
func decimal(word uint64, n uint) uint32 {
	word = word << ((64 - 8*n) & 63) & (ones * 15)
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return uint32(word * (10000<<32 + 1) >> 32)
}
