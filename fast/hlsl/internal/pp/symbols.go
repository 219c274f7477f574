package pp

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// symbols is an open-addressed hash table that numbers spellings in the order
// first seen. It reads eight bytes at a time, so the text given to intern must be
// followed by padding.
type symbols struct {
	entries []symbol
	text    []byte
	slots   []Symbol // a power of two of them, at most a quarter in use; 0 is free
	longest int      // the size of the longest spelling
	seed    uint64   // random, so that no file can be made to collide
}

type symbol struct {
	head        uint64 // the first eight bytes, which for most spellings is all
	start, size uint32 // in text
	hash        uint32
	macro       macroID // its latest #define or #undef, if there is one
}

// padding is how many bytes may be read past the end of a spelling.
const padding = 8

// lineEnd closes any text given to the lexer, which looks for the end of its
// input only at the end of a line.
const lineEnd = "\n\x00\x00\x00\x00\x00\x00\x00\x00"

func newSymbols(slots int) symbols {
	return symbols{entries: make([]symbol, 1), slots: make([]Symbol, slots), seed: rand.Uint64()}
}

// restore makes s a copy of from, in the memory that s has.
func (s *symbols) restore(from *symbols) {
	s.entries = append(s.entries[:0], from.entries...)
	s.text = append(s.text[:0], from.text...)
	s.slots = append(s.slots[:0], from.slots...)
	s.longest, s.seed = from.longest, from.seed
}

func (s *symbols) bytes(sym Symbol) []byte {
	e := &s.entries[sym]
	return s.text[e.start : e.start+e.size : e.start+e.size]
}

func word(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at:]) }

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x, 0x9e3779b97f4a7c15)
	return high ^ low
}

// intern gives the number of text[start:end], which is not empty.
func (s *symbols) intern(text []byte, start, end int) Symbol {
	head, size := word(text, start), end-start
	if size <= 8 {
		return s.internShort(head&(^uint64(0)>>(uint(64-8*size)&63)), size)
	}
	h := mix(head ^ s.seed)
	for at := start + 8; at < end-8; at += 8 {
		h = mix(h ^ word(text, at))
	}
	hash := uint32(mix(h ^ word(text, end-8)))
	for i := hash; ; i++ {
		slot := &s.slots[i&uint32(len(s.slots)-1)]
		if *slot == 0 {
			s.text = append(s.text, text[start:end]...)
			return s.add(slot, head, size, hash)
		}
		if s.entries[*slot].hash == hash && bytes.Equal(s.bytes(*slot), text[start:end]) {
			return *slot
		}
	}
}

// internShort gives the number of a spelling that fits in one word.
func (s *symbols) internShort(head uint64, size int) Symbol {
	hash := uint32(mix(head ^ s.seed))
	for i := hash; ; i++ {
		slot := &s.slots[i&uint32(len(s.slots)-1)]
		if *slot == 0 {
			s.text = binary.LittleEndian.AppendUint64(s.text, head)[:len(s.text)+size]
			return s.add(slot, head, size, hash)
		}
		if e := &s.entries[*slot]; e.head == head && int(e.size) == size {
			return *slot
		}
	}
}

// add numbers the last size bytes of s.text.
func (s *symbols) add(slot *Symbol, head uint64, size int, hash uint32) Symbol {
	sym := Symbol(len(s.entries))
	*slot, s.longest = sym, max(s.longest, size)
	s.entries = append(s.entries, symbol{head: head, start: uint32(len(s.text) - size), size: uint32(size), hash: hash})
	if 4*len(s.entries) > len(s.slots) {
		s.grow()
	}
	return sym
}

func (s *symbols) grow() {
	s.slots = append(s.slots[:0], make([]Symbol, 2*len(s.slots))...)
	mask := uint32(len(s.slots) - 1)
	for sym := 1; sym < len(s.entries); sym++ {
		i := s.entries[sym].hash
		for s.slots[i&mask] != 0 {
			i++
		}
		s.slots[i&mask] = Symbol(sym)
	}
}
