package intern

import "math/bits"

// An index finds entries, numbered from 1, by their hash. It is an open-addressed
// table that is at most half full, where ref/intern has a map. A number is less
// than the table's length, so it takes only a slot's low bits; the rest hold the
// same bits of the hash, and most mismatches are told without reading the entry.
type index struct {
	slots  []uint32 // a power of two of them, or none; 0 is free
	hashes []uint32 // of entry n at n-1
}

const minSlots = 64

// A probe is a search in progress.
type probe struct{ hash, at uint32 }

// next gives another entry that may have p's hash, or 0 with p at the free slot
// that ends the search. The index must have slots.
func (x *index) next(p *probe) uint32 {
	mask := uint32(len(x.slots) - 1)
	for {
		slot := x.slots[p.at&mask]
		if slot == 0 {
			return 0
		}
		p.at++
		if slot^p.hash <= mask {
			return slot & mask
		}
	}
}

// full reports whether grow must come before a search that may end in add.
func (x *index) full() bool { return 2*len(x.hashes) >= len(x.slots) }

// add numbers a new entry and puts it where p's search ended.
func (x *index) add(p probe) uint32 {
	x.hashes = append(x.hashes, p.hash)
	n, mask := uint32(len(x.hashes)), uint32(len(x.slots)-1)
	x.slots[p.at&mask] = p.hash&^mask | n
	return n
}

// grow doubles the table.
func (x *index) grow() {
	size := max(2*len(x.slots), minSlots)
	if size > cap(x.slots) {
		x.slots = make([]uint32, size)
	} else {
		x.slots = x.slots[:size]
		clear(x.slots)
	}
	mask := uint32(size - 1)
	for i, h := range x.hashes {
		at := h
		for x.slots[at&mask] != 0 {
			at++
		}
		x.slots[at&mask] = h&^mask | uint32(i+1)
	}
}

// reset forgets every entry. It leaves a table that would have just held them,
// so that a like use need not grow it and one huge use does not slow every
// later reset.
func (x *index) reset() {
	size := max(1<<bits.Len(uint(2*len(x.hashes))), minSlots)
	x.slots = x.slots[:min(size, len(x.slots))]
	clear(x.slots)
	x.hashes = x.hashes[:0]
}
