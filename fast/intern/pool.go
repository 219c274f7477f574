package intern

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
)

// MaxPooled is the length of the longest string that [Interner.InternPool] takes.
const MaxPooled = 255

// A poolCache remembers handles by their offset in a pool. Its keys are offsets
// plus base, which moves past them all for each pool, so it need not be cleared.
type poolCache struct {
	entries [2048]poolEntry
	base    uint32 // for the next pool
}

type poolEntry struct {
	key    uint32
	handle Handle
}

// entry gives the place for an offset. Few names are shorter than 8 bytes.
func (c *poolCache) entry(offset uint32) *poolEntry {
	return &c.entries[offset/8%uint32(len(c.entries))]
}

// InternPool interns the NUL-terminated strings at the given offsets of a string
// pool, as binary formats have them, and appends their handles to dst. It stops
// early at an offset that does not start a string of at most [MaxPooled] bytes.
// It is quicker than a call of [Interner.Intern] for each, the more so where
// offsets repeat.
func (in *Interner) InternPool(dst []Handle, pool []byte, offsets []uint32) []Handle {
	pool = pool[:min(len(pool), math.MaxInt32)]
	if in.pooled == nil || in.pooled.base > math.MaxInt32 {
		in.pooled = &poolCache{base: 1}
	}
	cache, base := in.pooled, in.pooled.base
	cache.base += uint32(len(pool))
	dst = slices.Grow(dst, len(offsets))
	handles := dst[len(dst):][:len(offsets)]
	for i := in.addQuads(handles, pool, offsets, base, 0); i < len(offsets); i = in.addQuads(handles, pool, offsets, base, i+1) {
		text := pool[min(uint(offsets[i]), uint(len(pool))):]
		size := bytes.IndexByte(text[:min(len(text), MaxPooled+1)], 0)
		if size < 0 {
			return dst[:len(dst)+i]
		}
		handles[i] = in.Intern(text[:size])
		*cache.entry(offsets[i]) = poolEntry{base + offsets[i], handles[i]}
	}
	return dst[:len(dst)+len(offsets)]
}

// zeroBytes sets the high bit of the first zero byte in a word, and perhaps of later ones.
func zeroBytes(w uint64) uint64 { return (w - 0x0101010101010101) &^ w & 0x8080808080808080 }

// addQuads gives handles to the offsets from the ith on, while each is in the cache
// or starts a new name of 8 to 31 bytes, and returns the index of the first other.
// It makes no call, where ref/intern takes each name to a map. BenchmarkSubobjects
// measures the gain of that and of the cache.
func (in *Interner) addQuads(handles []Handle, pool []byte, offsets []uint32, base uint32, i int) int {
	const window = 32
	handles = handles[:len(offsets)]
	cache, room := in.pooled, min((cap(in.text)-len(in.text))/window, len(in.index.slots)/2-len(in.index.entries))
	for ; uint(i) < uint(len(offsets)); i++ {
		offset := offsets[i]
		if uint64(offset)+window > uint64(len(pool)) {
			break
		}
		entry := cache.entry(offset)
		if entry.key == base+offset {
			handles[i] = entry.handle
			continue
		}
		p := &pool[offset]
		size, zeros := 8, zeroBytes(load(p, 8))
		if zeros == 0 {
			size, zeros = 16, zeroBytes(load(p, 16))
			if zeros == 0 {
				size, zeros = 24, zeroBytes(load(p, 24))
			}
		}
		room--
		if zeros == 0 || zeroBytes(load(p, 0)) != 0 || room < 0 {
			break
		}
		size += bits.TrailingZeros64(zeros) >> 3
		c, start := coverOf(size), len(in.text)
		q := c.load(p)
		c.store(&in.text[:start+1][start], q) // past the end, until it proves new
		h := q.hash(size)
		n, at := next(in.index.slots, h, h)
		if n != 0 {
			break
		}
		in.text = in.text[:start+size]
		handle := Handle(in.index.add(span{start, size}, h, at))
		entry.key, entry.handle, handles[i] = base+offset, handle, handle
	}
	return i
}
