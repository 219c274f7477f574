package dxil

import (
	"encoding/binary"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// The offsets of the program header's fields.
const (
	headerMagic         = 8 // the bitcode's offset counts from here
	headerBitcodeOffset = 16
	headerBitcodeSize   = 20
	headerSize          = 24
)

// IsProgram reports whether a part starts with a DXIL program header. FXC's STAT does not.
func IsProgram(part []byte) bool {
	return len(part) >= headerSize && string(part[headerMagic:headerMagic+4]) == "DXIL"
}

// open reads the module in a part.
func (r *Reader) open(tag abi.FourCC, part []byte, scope bitcode.Scope) error {
	if len(part) < headerSize {
		return &abi.FormatError{Fault: abi.FaultTruncated, Part: tag,
			Detail: fmt.Sprintf("a program header does not fit in %d bytes", len(part))}
	}
	if !IsProgram(part) {
		return &abi.FormatError{Fault: abi.FaultCorrupt, Part: tag, Offset: headerMagic,
			Detail: "the program header does not say DXIL"}
	}
	start := headerMagic + int64(binary.LittleEndian.Uint32(part[headerBitcodeOffset:]))
	size := int64(binary.LittleEndian.Uint32(part[headerBitcodeSize:]))
	if start+size > int64(len(part)) {
		return &abi.FormatError{Fault: abi.FaultTruncated, Part: tag, Offset: headerBitcodeOffset,
			Detail: fmt.Sprintf("%d bytes of bitcode at %#x do not fit in %d bytes", size, start, len(part))}
	}
	r.results = 0
	r.m.Read(tag, start, part[start:start+size], scope)
	return r.m.Err()
}

// countResults counts n more results, and reports whether the total is still within
// [abi.MaxBitcodeResults].
func (r *Reader) countResults(n int, at bitcode.Pos) bool {
	r.results += int64(n)
	if r.results > abi.MaxBitcodeResults {
		r.m.Fail(abi.FaultLimit, at, "the module has more than %d resources, members or operations", abi.MaxBitcodeResults)
	}
	return !r.m.Failed()
}
