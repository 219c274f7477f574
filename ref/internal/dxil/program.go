package dxil

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

const headerSize = 24

// IsProgram reports whether a part starts with a DXIL program header. FXC's STAT does not.
func IsProgram(part []byte) bool {
	return len(part) >= headerSize && string(part[8:12]) == "DXIL"
}

// A program is a module that is being read.
type program struct {
	*bitcode.Module
	results int
}

func open(tag abi.FourCC, part []byte, scope bitcode.Scope) (*program, error) {
	refuse := func(fault abi.Fault, offset int64, detail string, args ...any) (*program, error) {
		return nil, &abi.FormatError{Fault: fault, Part: tag, Offset: offset, Detail: fmt.Sprintf(detail, args...)}
	}
	if len(part) < headerSize {
		return refuse(abi.FaultTruncated, 0, "a program header does not fit in %d bytes", len(part))
	}
	if !IsProgram(part) {
		return refuse(abi.FaultCorrupt, 8, "the program header does not say DXIL")
	}
	start, size := 8+int64(binary.LittleEndian.Uint32(part[16:])), int64(binary.LittleEndian.Uint32(part[20:]))
	if start+size > int64(len(part)) {
		return refuse(abi.FaultTruncated, 16, "%d bytes of bitcode at %#x do not fit in %d bytes", size, start, len(part))
	}
	m := bitcode.Read(tag, start, part[start:start+size], scope)
	return &program{Module: m}, m.Err()
}

// countResults counts n more resources, members or operations towards the limit.
func (p *program) countResults(n int, at bitcode.Pos) {
	if p.results += n; p.results > abi.MaxBitcodeResults {
		p.Fail(abi.FaultLimit, at, "the module has more than %d resources, members or operations", abi.MaxBitcodeResults)
	}
}

// size narrows a size or an offset.
func (p *program) size(n uint64, at bitcode.Pos) uint32 {
	if n > math.MaxUint32 {
		p.Fail(abi.FaultLimit, at, "a type takes 4 GiB or more")
	}
	return uint32(n)
}

// wholeRows rounds a size up to the rows of a constant buffer.
func (p *program) wholeRows(n uint32, at bitcode.Pos) uint32 {
	return p.size(roundUp(uint64(n), 16), at)
}

func roundUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }

// eachTag gives visit each tag of a list, and the index of its value.
func (p *program) eachTag(list bitcode.Node, visit func(tag uint32, value int)) {
	for i := 0; i < len(list.Refs) && !p.Failed(); i += 2 {
		visit(p.Integer(list, i), i+1)
	}
}

// enum reads a value of an enumeration that later versions may extend.
func (p *program) enum(n bitcode.Node, i int) uint8 {
	value := p.Integer(n, i)
	if value >= math.MaxUint8 {
		p.Fail(abi.FaultCorrupt, n.Pos, "operand %d of a metadata node is out of range: %d", i, value)
	}
	return uint8(value)
}
