package dxil

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// header is DXC's DxilProgramHeader, with which a part starts.
type header struct {
	Version, Words uint32
	Magic          [4]byte // "DXIL"
	DXILVersion    uint32
	Offset, Size   uint32 // of the bitcode, whose offset counts from Magic
}

const magicOffset = 8

func readHeader(part []byte) (h header, fits bool) {
	_, err := binary.Decode(part, binary.LittleEndian, &h)
	return h, err == nil
}

// IsProgram reports whether a part starts with a DXIL program header. FXC's STAT does not.
func IsProgram(part []byte) bool {
	h, fits := readHeader(part)
	return fits && string(h.Magic[:]) == "DXIL"
}

// A reader reads one module.
type reader struct {
	*bitcode.Module
	missing     abi.Missing
	native16    bool // 16-bit types are native, not minimum precision
	annotations map[*bitcode.Type]bitcode.Ref
	names       map[*bitcode.Type]string

	// See limits.go.
	structs
	results int
}

// open finds the bitcode in a part, and reads the blocks of a scope.
func open(tag abi.FourCC, part []byte, scope bitcode.Scope) (*reader, error) {
	refuse := func(fault abi.Fault, offset int64, detail string, args ...any) (*reader, error) {
		return nil, &abi.FormatError{Fault: fault, Part: tag, Offset: offset, Detail: fmt.Sprintf(detail, args...)}
	}
	h, fits := readHeader(part)
	start, size := magicOffset+int64(h.Offset), int64(h.Size)
	switch {
	case !fits:
		return refuse(abi.FaultTruncated, 0, "a program header does not fit in %d bytes", len(part))
	case !IsProgram(part):
		return refuse(abi.FaultCorrupt, magicOffset, "the program header does not say DXIL")
	case start+size > int64(len(part)):
		return refuse(abi.FaultTruncated, 16, "%d bytes of bitcode at %#x do not fit in %d bytes", size, start, len(part))
	}
	r := &reader{
		Module:      bitcode.Read(tag, start, part[start:start+size], scope),
		annotations: map[*bitcode.Type]bitcode.Ref{},
		names:       map[*bitcode.Type]string{},
		structs:     structs{layouts: map[layoutKey]*abi.Struct{}, heights: map[*abi.Struct]int{}, extents: map[*bitcode.Type]*extent{}},
	}
	return r, r.Err()
}

// required gives named metadata that every module has.
func (r *reader) required(name string) bitcode.Node {
	named := r.Named(name)
	if len(named.Refs) == 0 {
		r.Fail(abi.FaultCorrupt, 0, "the module has no %s", name)
	}
	return named
}

// An operand is one operand of a metadata node, to be read as what the format says it is.
type operand struct {
	r     *reader
	node  bitcode.Node
	index int
}

func (r *reader) operand(n bitcode.Node, index int) operand { return operand{r, n, index} }

func (o operand) integer() uint32     { return o.r.Integer(o.node, o.index) }
func (o operand) flag() bool          { return o.integer() != 0 }
func (o operand) text() string        { return o.r.String(o.node, o.index) }
func (o operand) child() bitcode.Node { return o.r.Child(o.node, o.index) }

// enum reads a value of an enumeration that later versions may extend.
func (o operand) enum() uint8 {
	value := o.integer()
	if value >= math.MaxUint8 {
		o.r.Fail(abi.FaultCorrupt, o.node.Pos, "operand %d of a metadata node is out of range: %d", o.index, value)
	}
	return uint8(value)
}

// triple reads a node of three integers.
func (o operand) triple() [3]uint32 {
	n := o.child()
	return [3]uint32{o.r.Integer(n, 0), o.r.Integer(n, 1), o.r.Integer(n, 2)}
}

// tags yields the pairs of a list of tags and values, which is how DXIL's records grow.
func (r *reader) tags(list bitcode.Node) iter.Seq2[uint32, operand] {
	return func(yield func(uint32, operand) bool) {
		for i := 0; i < len(list.Refs) && !r.Failed(); i += 2 {
			if !yield(r.Integer(list, i), r.operand(list, i+1)) {
				return
			}
		}
	}
}

// wholeRows rounds a size up to the 16-byte rows of a constant buffer.
func (r *reader) wholeRows(n uint32, at bitcode.Pos) uint32 {
	return r.size(roundUp(uint64(n), 16), at)
}

func roundUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }
