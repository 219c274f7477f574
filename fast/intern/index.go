package intern

import "math/bits"

// An index is a list of entries, numbered from 1, that finds them by their hash.
// It has an open-addressed table that is at most half full, where ref/intern has
// a map. A number is less than the table's length, so it takes only a slot's low
// bits; the rest hold the same bits of the hash, and most mismatches are detected without
// reading the entry.
type index[V span | string] struct {
	slots   []uint32   // a power of two of them, or none; 0 is free
	entries []entry[V] // entry n is at n-1; there is capacity for half as many as slots
}

type entry[V span | string] struct {
	value V
	hash  uint32
}

const minSlots = 64

// next searches from slot at for an entry that may have a hash. It gives the
// entry's number and slot, or 0 and the free slot that ends the search. A search
// starts with at equal to the hash, and there must be slots.
func next(slots []uint32, hash, at uint32) (n, stop uint32) {
	for mask := uint32(len(slots) - 1); ; at++ {
		if slot := slots[at&mask]; slot == 0 || slot^hash <= mask {
			return slot & mask, at & mask
		}
	}
}

// full reports whether grow must come before a search that may end in add.
func (x *index[V]) full() bool { return 2*len(x.entries) >= len(x.slots) }

// add numbers a new entry and puts it in the free slot that a search ended at.
func (x *index[V]) add(value V, hash, at uint32) uint32 {
	n := len(x.entries)
	x.entries = x.entries[:n+1]
	e := &x.entries[n]
	e.value, e.hash = value, hash
	x.slots[at] = hash&-uint32(len(x.slots)) | uint32(n+1)
	return uint32(n + 1)
}

// grow doubles the table.
func (x *index[V]) grow() {
	size := max(2*len(x.slots), minSlots)
	if size > cap(x.slots) {
		x.slots = make([]uint32, size)
		x.entries = append(make([]entry[V], 0, size/2), x.entries...)
	} else {
		x.slots = x.slots[:size]
		clear(x.slots)
	}
	mask := uint32(size - 1)
	for i := range x.entries {
		hash := x.entries[i].hash
		at := hash
		for x.slots[at&mask] != 0 {
			at++
		}
		x.slots[at&mask] = hash&^mask | uint32(i+1)
	}
}

// reset forgets every entry. It leaves a table that would have just held them,
// so that a similar use need not grow it and one huge use does not slow every
// later reset.
func (x *index[V]) reset() {
	size := max(1<<bits.Len(uint(2*len(x.entries))), minSlots)
	x.slots = x.slots[:min(size, len(x.slots))]
	clear(x.slots)
	x.entries = x.entries[:0]
}
