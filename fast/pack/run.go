package pack

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A program is a plan without its Go type. Its operations cover the size bytes
// of the buffer and read only within the value, which is why run checks no bounds.
type program struct {
	name         string
	size, stride int
	ops          []op
}

// An op writes count pieces of size bytes, back to back from dst. They come from
// src, src+step and so on.
type op struct {
	kind           opKind
	dst, src, size int
	count, step    int
	total          int         // count times size
	bitfields      []bitfield  // of opBits
	masked         []maskedRow // of opMasked
}

type opKind uint8

// Kinds 1 to maxPadded copy that many 4-byte words and zero the rest of the row.
const (
	maxPadded = 16

	opTranspose opKind = maxPadded + iota // transpose 4×4 words
	opHalf                                // round a float32 to 16 bits
	opMasked                              // copy and mask rows from a table
	opBool                                // widen a Go bool to four bytes
	opBlocks                              // copy a few blocks
	opCopy                                // copy any number of bytes
	opZero                                // write padding
	opBits                                // put bitfields together in one integer
)

// repeats reports whether operations of kind k honour a count.
func (k opKind) repeats() bool { return k < opMasked }

const blockSize = 4 * shape.Row

// A maskedRow writes 16 bytes at dst: those at src that its masks keep, and zeros.
// Whatever comes next in the buffer may write over the zeros.
type maskedRow struct {
	dst, src  int
	low, high uint64
}

// A bitfield is a Go integer of size bytes at src, and where its bits go.
type bitfield struct {
	src, size int
	signed    bool
	shift     uint8
	mask      uint64
}

type (
	row    = [shape.Row]byte
	block  = [4]row
	matrix = [4][4]uint32
)

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// run writes the value at src to dst. Blocks and transpositions are spelled out
// because a call costs as much as they do (BenchmarkPack).
func run(ops []op, dst, src unsafe.Pointer) {
	for i := range ops {
		o := &ops[i]
		d, s := unsafe.Add(dst, o.dst), unsafe.Add(src, o.src)
		switch o.kind {
		case opMasked:
			for _, m := range o.masked {
				d, s := (*[2]uint64)(unsafe.Add(dst, m.dst)), (*[2]uint64)(unsafe.Add(src, m.src))
				d[0] = s[0] & m.low
				d[1] = s[1] & m.high
			}
		case opBlocks:
			for left := o.size; ; d, s = unsafe.Add(d, blockSize), unsafe.Add(s, blockSize) {
				(*block)(d)[0] = (*block)(s)[0]
				(*block)(d)[1] = (*block)(s)[1]
				(*block)(d)[2] = (*block)(s)[2]
				(*block)(d)[3] = (*block)(s)[3]
				if left -= blockSize; left == 0 {
					break
				}
			}
		case opTranspose:
			for at, from := 0, 0; at < o.total; at, from = at+blockSize, from+o.step {
				d, s := (*matrix)(unsafe.Add(d, at)), (*matrix)(unsafe.Add(s, from))
				d[0][0], d[0][1], d[0][2], d[0][3] = s[0][0], s[1][0], s[2][0], s[3][0]
				d[1][0], d[1][1], d[1][2], d[1][3] = s[0][1], s[1][1], s[2][1], s[3][1]
				d[2][0], d[2][1], d[2][2], d[2][3] = s[0][2], s[1][2], s[2][2], s[3][2]
				d[3][0], d[3][1], d[3][2], d[3][3] = s[0][3], s[1][3], s[2][3], s[3][3]
			}
		case 1:
			padded[[1]uint32](d, s, o.count, o.step)
		case 2:
			padded[[2]uint32](d, s, o.count, o.step)
		case 3:
			padded[[3]uint32](d, s, o.count, o.step)
		case 4:
			padded[[4]uint32](d, s, o.count, o.step)
		case 5:
			padded[[5]uint32](d, s, o.count, o.step)
		case 6:
			padded[[6]uint32](d, s, o.count, o.step)
		case 7:
			padded[[7]uint32](d, s, o.count, o.step)
		case 8:
			padded[[8]uint32](d, s, o.count, o.step)
		case 9:
			padded[[9]uint32](d, s, o.count, o.step)
		case 10:
			padded[[10]uint32](d, s, o.count, o.step)
		case 11:
			padded[[11]uint32](d, s, o.count, o.step)
		case 12:
			padded[[12]uint32](d, s, o.count, o.step)
		case 13:
			padded[[13]uint32](d, s, o.count, o.step)
		case 14:
			padded[[14]uint32](d, s, o.count, o.step)
		case 15:
			padded[[15]uint32](d, s, o.count, o.step)
		case maxPadded:
			padded[[maxPadded]uint32](d, s, o.count, o.step)
		case opHalf:
			for i := range o.count {
				*(*uint16)(unsafe.Add(d, 2*i)) = toHalf(*(*uint32)(unsafe.Add(s, i*o.step)))
			}
		case opBool:
			*(*uint32)(d) = uint32(*(*byte)(s))
		case opCopy:
			copy(bytesAt(d, o.size), bytesAt(s, o.size))
		case opZero:
			clear(bytesAt(d, o.size))
		case opBits:
			putBitfields(bytesAt(d, o.size), src, o.bitfields)
		}
	}
}

// padded copies count values of type P, which lie step apart, and fills the last
// row of each with zeros. The compiler makes one loop without branches for each
// size of P, which BenchmarkPack and BenchmarkPackSlice pay for.
func padded[P any](dst, src unsafe.Pointer, count, step int) {
	var piece P
	size := int(unsafe.Sizeof(piece))
	whole := size &^ (shape.Row - 1)
	for {
		if size >= 16 {
			*(*row)(dst) = *(*row)(src)
		}
		if size >= 32 {
			*(*row)(unsafe.Add(dst, 16)) = *(*row)(unsafe.Add(src, 16))
		}
		if size >= 48 {
			*(*row)(unsafe.Add(dst, 32)) = *(*row)(unsafe.Add(src, 32))
		}
		switch tail := size - whole; {
		case size == 64:
			*(*row)(unsafe.Add(dst, 48)) = *(*row)(unsafe.Add(src, 48))
		case tail == 4:
			*(*uint64)(unsafe.Add(dst, whole)) = uint64(*(*uint32)(unsafe.Add(src, whole)))
			*(*uint64)(unsafe.Add(dst, whole+8)) = 0
		case tail == 8:
			*(*uint64)(unsafe.Add(dst, whole)) = *(*uint64)(unsafe.Add(src, whole))
			*(*uint64)(unsafe.Add(dst, whole+8)) = 0
		case tail == 12:
			*(*uint64)(unsafe.Add(dst, whole)) = *(*uint64)(unsafe.Add(src, whole))
			*(*uint64)(unsafe.Add(dst, whole+8)) = uint64(*(*uint32)(unsafe.Add(src, whole+8)))
		}
		if count--; count == 0 {
			return // before a pointer leaves its object
		}
		dst, src = unsafe.Add(dst, (size+shape.Row-1)&^(shape.Row-1)), unsafe.Add(src, step)
	}
}

func putBitfields(dst []byte, src unsafe.Pointer, fields []bitfield) {
	var unit uint64
	for _, f := range fields {
		var raw [8]byte
		copy(raw[:], bytesAt(unsafe.Add(src, f.src), f.size))
		v := binary.LittleEndian.Uint64(raw[:])
		if unused := 64 - 8*f.size; f.signed {
			v = uint64(int64(v<<unused) >> unused)
		}
		unit |= v & f.mask << f.shift
	}
	var raw [8]byte
	binary.LittleEndian.PutUint64(raw[:], unit)
	copy(dst, raw[:])
}

// toHalf rounds the bits of a float32 to the nearest 16-bit float, ties to even.
func toHalf(bits uint32) uint16 {
	sign, magnitude := uint16(bits>>16)&0x8000, bits&0x7fffffff
	switch {
	case magnitude > 0x7f800000: // NaN
		return sign | 0x7e00
	case magnitude >= 0x47800000: // 65536 and up
		return sign | 0x7c00
	case magnitude < 0x38800000: // subnormal: floats just above 0.5 have the same spacing
		return sign | uint16(math.Float32bits(math.Float32frombits(magnitude)+0.5))
	}
	return sign | uint16((magnitude-0x38000000+0xfff+magnitude>>13&1)>>13)
}
