package intern

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"unsafe"
)

// The secret that keeps crafted names from colliding. Every factor of a hash is
// masked by a key, so input cannot be chosen to zero a product.
var (
	keys = [...]uint64{rand.Uint64(), rand.Uint64(), rand.Uint64(), rand.Uint64()}
	seed = maphash.MakeSeed()
)

// A quad is a name of 8 to 32 bytes as four words that overlap to cover it. Most names
// have that length, and are hashed, compared and copied in that form, with no call
// and no branch on their length, where ref/intern leaves it all to a Go map.
// BenchmarkIntern and BenchmarkBindingTable measure the gain.
type quad struct{ a, b, c, d uint64 }

func fitsQuad(n int) bool { return uint(n-8) <= 24 }

// A cover is where a quad's last three words lie in a name of some length.
type cover struct{ b, c, d uint }

func coverOf(n int) cover {
	last := uint(n - 8)
	third := (last + 1) * 11 / 32
	return cover{third, last - third, last}
}

// load gives the eight bytes at an offset from p, which the caller knows to exist.
func load(p *byte, at uint) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(p), at))[:])
}

// store writes q to as many bytes from p as c was made for.
func (c cover) store(p *byte, q quad) {
	base := unsafe.Pointer(p)
	binary.LittleEndian.PutUint64((*[8]byte)(base)[:], q.a)
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(base, c.b))[:], q.b)
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(base, c.c))[:], q.c)
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(base, c.d))[:], q.d)
}

func (c cover) load(p *byte) quad {
	return quad{load(p, 0), load(p, c.b), load(p, c.c), load(p, c.d)}
}

func (q quad) equal(r quad) bool { return (q.a^r.a)|(q.b^r.b)|(q.c^r.c)|(q.d^r.d) == 0 }

func (q quad) hash(n int) uint32 {
	return spread(fold(q.a^keys[0], q.b^keys[1]) + fold(q.c^keys[2], q.d^keys[3]) + uint64(n))
}

// hash takes a name of any length.
func hash(b []byte) uint32 {
	n := len(b)
	var x uint64
	switch {
	case fitsQuad(n):
		return coverOf(n).load(&b[0]).hash(n)
	case n > 32:
		return uint32(maphash.Bytes(seed, b))
	case n >= 4:
		x = uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<32
	case n > 0:
		x = uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16
	}
	return spread(fold(x^keys[0], uint64(n)^keys[1]))
}

// fold mixes two words by their full product.
func fold(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	return hi ^ lo
}

// spread gives 32 bits that depend on all of x.
func spread(x uint64) uint32 { return uint32(x * 0x9e3779b97f4a7c15 >> 32) }

// view gives the bytes of s without a copy. They must not be written or kept.
func view(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
