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
	entries [2048]struct {
		key    uint32
		handle Handle
	}
	base uint32 // for the next pool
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
	for i, offset := range offsets {
		if uint(offset) >= uint(len(pool)) {
			return dst[:len(dst)+i]
		}
		entry := &cache.entries[offset/8%uint32(len(cache.entries))] // Few names are shorter than 8 bytes.
		if entry.key != base+offset {
			h := noString
			if len(pool)-int(offset) >= 32 {
				h = in.addQuad((*[32]byte)(pool[offset:]))
			}
			if h == noString {
				if h = in.internTerminated(pool[offset:]); h == noString {
					return dst[:len(dst)+i]
				}
			}
			entry.key, entry.handle = base+offset, h
		}
		handles[i] = entry.handle
	}
	return dst[:len(dst)+len(offsets)]
}

const noString = ^Handle(0)

// internTerminated interns the start of text, up to a NUL.
func (in *Interner) internTerminated(text []byte) Handle {
	if n := bytes.IndexByte(text[:min(len(text), MaxPooled+1)], 0); n >= 0 {
		return in.Intern(text[:n])
	}
	return noString
}

// zeroBytes sets the high bit of the first zero byte in a word, and perhaps of later ones.
func zeroBytes(w uint64) uint64 { return (w - 0x0101010101010101) &^ w & 0x8080808080808080 }

// addQuad is internTerminated for a new name of 8 to 31 bytes at the start of
// window, and gives noString for anything else. Finding the end with no call, in
// the same function as the rest, is paid for by BenchmarkSubobjects.
func (in *Interner) addQuad(window *[32]byte) Handle {
	p := &window[0]
	size, zeros := 8, zeroBytes(load(p, 8))
	if zeros == 0 {
		if size, zeros = 16, zeroBytes(load(p, 16)); zeros == 0 {
			size, zeros = 24, zeroBytes(load(p, 24))
		}
	}
	start := len(in.text)
	if zeros == 0 || zeroBytes(load(p, 0)) != 0 || cap(in.text)-start < len(window) || in.index.full() {
		return noString
	}
	size += bits.TrailingZeros64(zeros) >> 3
	c := coverOf(size)
	q := c.load(p)
	c.store(&in.text[:start+1][start], q) // past the end, until it proves new
	h := q.hash(size)
	n, at := next(in.index.slots, h, h)
	if n != 0 {
		return noString
	}
	in.text = in.text[:start+size]
	return Handle(in.index.add(span{start, size}, h, at))
}
