package container

import (
	"encoding/binary"
	"math/bits"

	"github.com/dxabi/dxabi/fast/abi"
)

const (
	digestSize = 16
	blockSize  = 64
)

// Digest verifies the checksum in the header, which takes hashing the whole
// container. Bare parts have none, and give [abi.DigestUnchecked]. The variant
// that Microsoft's debug tools write counts as signed too.
//
// The checksum shows that a validator passed these bytes and that they have not
// been damaged since. Anyone can compute it, so it is no proof of authorship.
func (f *File) Digest() abi.Digest {
	if f.bare || f.data == nil {
		return abi.DigestUnchecked
	}
	stored := [digestSize]byte(f.data[digestAt:])
	switch {
	case filledWith(stored, 0):
		return abi.DigestUnsigned
	case isBypass(stored):
		return abi.DigestBypassed
	}
	state, rest, size := f.hashBlocks()
	if stored == state.finishRetail(rest, size) || stored == state.finish(rest, size<<4|15, size<<2|1<<28) {
		return abi.DigestSigned
	}
	return abi.DigestCorrupt
}

// isBypass reports whether digest is one of the two values that tell the runtime
// to skip the check. The second is for preview shader models.
func isBypass(digest [digestSize]byte) bool { return filledWith(digest, 1) || filledWith(digest, 2) }

func filledWith(digest [digestSize]byte, b byte) bool {
	for _, c := range digest {
		if c != b {
			return false
		}
	}
	return true
}

// Sum computes the checksum that a validator would write at offset 4 of the
// container. It is zero for bare parts.
func (f *File) Sum() (sum [16]byte) {
	if f.bare || f.data == nil {
		return sum
	}
	state, rest, size := f.hashBlocks()
	return state.finishRetail(rest, size)
}

// hashBlocks hashes the complete 64-byte blocks of the bytes that the checksum covers.
// It returns the bytes left over, and the number of bytes covered.
func (f *File) hashBlocks() (state md5State, rest []byte, size uint32) {
	rest = f.data[versionAt:]
	size = uint32(len(rest))
	state = md5State{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}
	for ; len(rest) >= blockSize; rest = rest[blockSize:] {
		state.add((*[blockSize]byte)(rest))
	}
	return state, rest, size
}

func (s md5State) finishRetail(rest []byte, size uint32) [digestSize]byte {
	return s.finish(rest, size<<3, size<<1|1)
}

// finish is where the checksum departs from MD5: its last block starts and ends
// with a word made from the size.
func (s md5State) finish(rest []byte, first, last uint32) (sum [digestSize]byte) {
	var block [blockSize]byte
	if len(rest) < blockSize-8 {
		block[4+copy(block[4:], rest)] = 0x80
	} else {
		block[copy(block[:], rest)] = 0x80
		s.add(&block)
		clear(block[:])
	}
	binary.LittleEndian.PutUint32(block[:], first)
	binary.LittleEndian.PutUint32(block[blockSize-4:], last)
	s.add(&block)
	for i, word := range s {
		binary.LittleEndian.PutUint32(sum[4*i:], word)
	}
	return sum
}

// An md5State is the four words of RFC 1321. Package crypto/md5 does not give
// access to them without its own padding, and refuses to work in FIPS 140-only mode.
type md5State [4]uint32

// add hashes one block. Each loop is a round of RFC 1321, section 3.4, written
// out where ref/container has one loop and a switch. BenchmarkDigest measures the gain.
func (s *md5State) add(block *[blockSize]byte) {
	var x [16]uint32
	for i := range x {
		x[i] = binary.LittleEndian.Uint32(block[4*i:])
	}
	a, b, c, d := s[0], s[1], s[2], s[3]
	for i := 0; i < 16; i += 4 {
		a = b + bits.RotateLeft32(a+x[i]+sines[i]+(d^b&(c^d)), 7)
		d = a + bits.RotateLeft32(d+x[i+1]+sines[i+1]+(c^a&(b^c)), 12)
		c = d + bits.RotateLeft32(c+x[i+2]+sines[i+2]+(b^d&(a^b)), 17)
		b = c + bits.RotateLeft32(b+x[i+3]+sines[i+3]+(a^c&(d^a)), 22)
	}
	for i := 16; i < 32; i += 4 {
		a = b + bits.RotateLeft32(a+x[(5*i+1)&15]+sines[i]+c&^d+b&d, 5)
		d = a + bits.RotateLeft32(d+x[(5*i+6)&15]+sines[i+1]+b&^c+a&c, 9)
		c = d + bits.RotateLeft32(c+x[(5*i+11)&15]+sines[i+2]+a&^b+d&b, 14)
		b = c + bits.RotateLeft32(b+x[5*i&15]+sines[i+3]+d&^a+c&a, 20)
	}
	for i := 32; i < 48; i += 4 {
		a = b + bits.RotateLeft32(a+x[(3*i+5)&15]+sines[i]+(c^d^b), 4)
		d = a + bits.RotateLeft32(d+x[(3*i+8)&15]+sines[i+1]+(b^c^a), 11)
		c = d + bits.RotateLeft32(c+x[(3*i+11)&15]+sines[i+2]+(a^b^d), 16)
		b = c + bits.RotateLeft32(b+x[(3*i+14)&15]+sines[i+3]+(d^a^c), 23)
	}
	for i := 48; i < 64; i += 4 {
		a = b + bits.RotateLeft32(a+x[7*i&15]+sines[i]+(c^(b|^d)), 6)
		d = a + bits.RotateLeft32(d+x[(7*i+7)&15]+sines[i+1]+(b^(a|^c)), 10)
		c = d + bits.RotateLeft32(c+x[(7*i+14)&15]+sines[i+2]+(a^(d|^b)), 15)
		b = c + bits.RotateLeft32(b+x[(7*i+5)&15]+sines[i+3]+(d^(c|^a)), 21)
	}
	*s = md5State{s[0] + a, s[1] + b, s[2] + c, s[3] + d}
}

// sines[i] is the integer part of 2³² × |sin(i+1)|.
var sines = [64]uint32{
	0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
	0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
	0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
	0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
	0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
	0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
	0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
	0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
}
