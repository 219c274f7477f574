package container

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// Digest verifies the checksum in the header. Bare parts have none, and give
// [abi.DigestUnchecked].
func (f *File) Digest() abi.Digest {
	if f.bare || f.data == nil {
		return abi.DigestUnchecked
	}
	size := uint32(len(f.data) - 20)
	retail, debug := f.Sum(), hash(f.data[20:], size*16+15, size*4|0x10000000) // ComputeHashDebug
	switch stored := f.data[4:20]; {
	case bytes.Equal(stored, make([]byte, 16)):
		return abi.DigestUnsigned
	case bytes.Equal(stored, bytes.Repeat([]byte{1}, 16)), // BYPASS
		bytes.Equal(stored, bytes.Repeat([]byte{2}, 16)): // PREVIEW_BYPASS
		return abi.DigestBypassed
	case bytes.Equal(stored, retail[:]), bytes.Equal(stored, debug[:]):
		return abi.DigestSigned
	}
	return abi.DigestCorrupt
}

// Sum computes the checksum of everything after the header's digest, as DXC's
// ComputeHashRetail does. It is zero for bare parts.
func (f *File) Sum() (sum [16]byte) {
	if f.bare || f.data == nil {
		return sum
	}
	size := uint32(len(f.data) - 20)
	return hash(f.data[20:], size*8, size*2+1)
}

// hash is MD5 with a padding of its own.
func hash(message []byte, first, last uint32) (sum [16]byte) {
	state := [4]uint32{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}
	var sines [64]uint32
	for i := range sines {
		sines[i] = uint32(math.Abs(math.Sin(float64(i+1))) * (1 << 32))
	}
	for block := range slices.Chunk(pad(message, first, last), 64) {
		for i, word := range md5Rounds(state, block, sines) {
			state[i] += word
		}
	}
	binary.Encode(sum[:], binary.LittleEndian, state) // cannot fail: the sizes are equal
	return sum
}

// pad makes whole blocks of a message. The last block starts and ends with the
// words given. The bytes left over and MD5's end marker go between those if they
// fit, and else in a block of their own.
func pad(message []byte, first, last uint32) []byte {
	whole := message[:len(message)/64*64]
	rest := append(slices.Clone(message[len(whole):]), 0x80)
	start, end := binary.LittleEndian.AppendUint32(nil, first), binary.LittleEndian.AppendUint32(nil, last)
	if len(rest) <= 56 {
		return slices.Concat(whole, start, rest, make([]byte, 56-len(rest)), end)
	}
	return slices.Concat(whole, rest, make([]byte, 64-len(rest)), start, make([]byte, 56), end)
}

// md5Rounds is the four rounds of RFC 1321, section 3.4.
func md5Rounds(state [4]uint32, block []byte, sines [64]uint32) [4]uint32 {
	shifts := [4][4]int{{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}}
	a, b, c, d := state[0], state[1], state[2], state[3]
	for i := range 64 {
		var mixed uint32
		var word int
		switch i / 16 {
		case 0:
			mixed, word = b&c|^b&d, i
		case 1:
			mixed, word = b&d|c&^d, 5*i+1
		case 2:
			mixed, word = b^c^d, 3*i+5
		case 3:
			mixed, word = c^(b|^d), 7*i
		}
		sum := a + mixed + binary.LittleEndian.Uint32(block[word%16*4:]) + sines[i]
		a, b, c, d = d, b+bits.RotateLeft32(sum, shifts[i/16][i%4]), b, c
	}
	return [4]uint32{a, b, c, d}
}
