package intern

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"unsafe"
)

// The secret that keeps crafted names from colliding.
var (
	keys = [...]uint64{rand.Uint64(), rand.Uint64(), rand.Uint64(), rand.Uint64()}
	seed = maphash.MakeSeed()
)

// hash reads a name of up to 32 bytes as two or four words, which may overlap,
// where ref/intern leaves hashing to a Go map. Every factor is masked by a key,
// so input cannot be chosen to zero a product. BenchmarkIntern pays for it.
func hash(b []byte) uint32 {
	le := binary.LittleEndian
	n := len(b)
	var x, y uint64
	switch {
	case n > 32:
		return uint32(maphash.Bytes(seed, b))
	case n > 16:
		x = le.Uint64(b[n-16:])
		y = le.Uint64(b[n-8:]) ^ fold(le.Uint64(b)^keys[2], le.Uint64(b[8:])^keys[3])
	case n >= 8:
		x, y = le.Uint64(b), le.Uint64(b[n-8:])
	case n >= 4:
		x, y = uint64(le.Uint32(b)), uint64(le.Uint32(b[n-4:]))
	case n > 0:
		x = uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16
	}
	const golden = 0x9e3779b97f4a7c15 // spreads every bit into the high half
	return uint32((fold(x^keys[0], y^keys[1]) + uint64(n)) * golden >> 32)
}

// fold mixes two words by their full product.
func fold(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	return hi ^ lo
}

// view gives the bytes of s without a copy. They must not be written or kept.
func view(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
