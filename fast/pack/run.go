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
	first        *op // of ops, or nil if the buffer has no bytes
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
	next           *op
	nextDst        int // next.dst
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
// Whatever comes next in the buffer may write over the zeros. Once the program is
// linked, dst is that of the next row.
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
	halves = struct{ low, high uint64 } // of a row
	block  = [4]row
	matrix = [4][4]uint32
)

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// run does next and the operations after it, from the value at src to dst.
//
// Two things here are for speed, which BenchmarkPack measures. The common kinds make no
// function call, since a call costs as much as their work. And each offset in dst is read
// one step ahead, since
// a processor may hold back every load until it knows where earlier stores go.
func run(next *op, dst, src unsafe.Pointer) {
	// padded copies count pieces, each of some whole rows and then a row of 1 to
	// 4 words. As a closure it is inlined, so each call is a loop without branches.
	padded := func(d, s unsafe.Pointer, count, step, rows, words int) {
		for ; ; d, s = unsafe.Add(d, (rows+1)*shape.Row), unsafe.Add(s, step) {
			if rows > 0 {
				*(*row)(d) = *(*row)(s)
			}
			if rows > 1 {
				(*[2]row)(d)[1] = (*[2]row)(s)[1]
			}
			if rows > 2 {
				(*[3]row)(d)[2] = (*[3]row)(s)[2]
			}
			padRow(unsafe.Add(d, rows*shape.Row), unsafe.Add(s, rows*shape.Row), words)
			count--
			if count == 0 {
				return // before a pointer leaves its object
			}
		}
	}
	for at := 0; next != nil; {
		o := next
		d, s := unsafe.Add(dst, at), unsafe.Add(src, o.src)
		next, at = o.next, o.nextDst
		switch o.kind {
		case opMasked:
			for _, m := range o.masked {
				s := (*halves)(unsafe.Add(src, m.src))
				*(*halves)(d) = halves{s.low & m.low, s.high & m.high}
				d = unsafe.Add(dst, m.dst)
			}
		case opBlocks:
			for left := o.size; ; d, s = unsafe.Add(d, blockSize), unsafe.Add(s, blockSize) {
				(*block)(d)[0] = (*block)(s)[0]
				(*block)(d)[1] = (*block)(s)[1]
				(*block)(d)[2] = (*block)(s)[2]
				(*block)(d)[3] = (*block)(s)[3]
				left -= blockSize
				if left == 0 {
					break
				}
			}
		case opTranspose:
			for left := o.count; ; d, s = unsafe.Add(d, blockSize), unsafe.Add(s, o.step) {
				to, m := (*[4]halves)(d), (*matrix)(s)
				to[0] = halves{join(m[0][0], m[1][0]), join(m[2][0], m[3][0])}
				to[1] = halves{join(m[0][1], m[1][1]), join(m[2][1], m[3][1])}
				to[2] = halves{join(m[0][2], m[1][2]), join(m[2][2], m[3][2])}
				to[3] = halves{join(m[0][3], m[1][3]), join(m[2][3], m[3][3])}
				left--
				if left == 0 {
					break
				}
			}
		case 1:
			padded(d, s, o.count, o.step, 0, 1)
		case 2:
			padded(d, s, o.count, o.step, 0, 2)
		case 3:
			padded(d, s, o.count, o.step, 0, 3)
		case 4:
			padded(d, s, o.count, o.step, 0, 4)
		case 5:
			padded(d, s, o.count, o.step, 1, 1)
		case 6:
			padded(d, s, o.count, o.step, 1, 2)
		case 7:
			padded(d, s, o.count, o.step, 1, 3)
		case 8:
			padded(d, s, o.count, o.step, 1, 4)
		case 9:
			padded(d, s, o.count, o.step, 2, 1)
		case 10:
			padded(d, s, o.count, o.step, 2, 2)
		case 11:
			padded(d, s, o.count, o.step, 2, 3)
		case 12:
			padded(d, s, o.count, o.step, 2, 4)
		case 13:
			padded(d, s, o.count, o.step, 3, 1)
		case 14:
			padded(d, s, o.count, o.step, 3, 2)
		case 15:
			padded(d, s, o.count, o.step, 3, 3)
		case maxPadded:
			padded(d, s, o.count, o.step, 3, 4)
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

func join(low, high uint32) uint64 { return uint64(low) | uint64(high)<<32 }

// padRow writes a row of 1 to 4 words from src, and then zeros.
func padRow(dst, src unsafe.Pointer, words int) {
	switch words {
	case 1:
		*(*halves)(dst) = halves{uint64(*(*uint32)(src)), 0}
	case 2:
		*(*halves)(dst) = halves{*(*uint64)(src), 0}
	case 3:
		*(*halves)(dst) = halves{*(*uint64)(src), uint64((*[3]uint32)(src)[2])}
	default:
		*(*row)(dst) = *(*row)(src)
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
