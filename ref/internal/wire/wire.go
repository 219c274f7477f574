package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Part is the contents of one part, and the state of reading them.
type Part struct {
	Tag   abi.FourCC
	Data  []byte
	Err   error // the first failure, an *abi.FormatError
	spent int64
}

// A Span is the bytes of a part from Start up to End.
type Span struct{ Start, End int64 }

// Len gives the number of bytes in s.
func (s Span) Len() int64 { return s.End - s.Start }

// All gives the span of the whole part.
func (p *Part) All() Span { return Span{0, int64(len(p.Data))} }

// Fail records a failure, unless there is an earlier one.
func (p *Part) Fail(fault abi.Fault, at int64, format string, args ...any) {
	if p.Err == nil {
		p.Err = &abi.FormatError{Fault: fault, Part: p.Tag, Offset: at, Detail: fmt.Sprintf(format, args...)}
	}
}

// Spend counts size bytes against the limit on a part's expansion.
func (p *Part) Spend(at, size int64) {
	p.spent += size
	if p.spent > abi.MaxPartExpansion {
		p.Fail(abi.FaultLimit, at, "the part's tables and names come to more than %d bytes (MaxPartExpansion)", abi.MaxPartExpansion)
	}
}

// Sub gives size bytes from offset at of outer.
func (p *Part) Sub(outer Span, at, size int64, what string) Span {
	inner := Span{outer.Start + at, outer.Start + at + size}
	if inner.End > outer.End {
		p.Fail(abi.FaultTruncated, inner.Start, "%s takes %d bytes, but %d are left", what, size, max(outer.End-inner.Start, 0))
	}
	if p.Err != nil {
		return Span{}
	}
	return inner
}

// Decode reads a T from the start of s. Formats grow by adding fields to the
// end of their records, so the 32-bit words that s does not hold are zero.
func Decode[T any](p *Part, s Span) T {
	var value T
	padded := make([]byte, binary.Size(value))
	copy(padded, p.Data[s.Start:s.Start+s.Len()/4*4])
	binary.Decode(padded, binary.LittleEndian, &value) // cannot fail: padded has T's size
	return value
}

// Read reads a whole T from offset at of outer.
func Read[T any](p *Part, outer Span, at int64, what string) T {
	var value T
	return Decode[T](p, p.Sub(outer, at, int64(binary.Size(value)), what))
}

// Table gives the spans of count records, stride bytes apart, from offset at of
// outer. The place and stride of an empty table are not looked at.
func (p *Part) Table(outer Span, at int64, count, stride, minStride uint32, what string) []Span {
	if count == 0 || p.Err != nil {
		return nil
	}
	start := outer.Start + at
	left := max(outer.End-start, 0)
	switch {
	case stride < minStride:
		p.Fail(abi.FaultCorrupt, start, "%s take at least %d bytes each, not %d", what, minStride, stride)
	case int64(count) > left/int64(stride):
		p.Fail(abi.FaultTruncated, start, "%d %s do not fit in %d bytes", count, what, left)
	default:
		p.Spend(start, int64(count)*int64(stride))
	}
	if p.Err != nil {
		return nil
	}
	rows := make([]Span, count)
	for i := range rows {
		rows[i] = Span{start, start + int64(stride)}
		start = rows[i].End
	}
	return rows
}

// Name gives the text from offset at of outer up to the next zero byte.
func (p *Part) Name(outer Span, at uint32) string {
	start := outer.Start + int64(at)
	p.Spend(start, 1)
	if p.Err != nil {
		return ""
	}
	text, _, ended := bytes.Cut(p.Data[min(start, outer.End):outer.End], []byte{0})
	if !ended {
		p.Fail(abi.FaultTruncated, start, "a name does not end within the bytes that hold it")
	}
	p.Spend(start, int64(len(text)))
	if p.Err != nil {
		return ""
	}
	return string(text)
}

// A Range is registers as every part but RDEF spells them. Upper is inclusive.
type Range struct{ Space, Lower, Upper uint32 }

// Bind sets the registers of res.
func (p *Part) Bind(res *abi.Resource, at int64, r Range) {
	res.Space, res.Register = abi.Space(r.Space), abi.Register(r.Lower)
	switch {
	case r.Lower == math.MaxUint32: // No register: DXC adds the count to -1 all the same.
		res.Count = abi.Count(r.Upper + 2)
	case r.Upper == math.MaxUint32:
		res.Count = abi.Unbounded
	case r.Upper >= r.Lower:
		res.Count = abi.Count(r.Upper - r.Lower + 1)
	default:
		p.Fail(abi.FaultCorrupt, at, "a range of registers runs from %d back to %d", r.Lower, r.Upper)
	}
}

// Kind converts a DXIL::ResourceKind. One that has no name keeps its number, up to 255.
func Kind(kind uint32) abi.Kind {
	if kind > math.MaxUint8 {
		return math.MaxUint8
	}
	return abi.Kind(kind)
}

// Stage converts a DXIL::ShaderKind, which starts with the pixel shader.
func Stage(kind uint32) abi.Stage {
	if kind >= math.MaxUint8 {
		return math.MaxUint8
	}
	return abi.StagePixel + abi.Stage(kind)
}

// InputPrimitives are by D3D_PRIMITIVE. The patches of control points are left out.
var InputPrimitives = map[uint32]abi.Primitive{
	1: abi.PrimitivePoint, 2: abi.PrimitiveLine, 3: abi.PrimitiveTriangle, 6: abi.PrimitiveLineAdjacency, 7: abi.PrimitiveTriangleAdjacency,
}

// StreamTopologies are by D3D_PRIMITIVE_TOPOLOGY: a list of points, or a strip.
var StreamTopologies = map[uint32]abi.Primitive{1: abi.PrimitivePoint, 3: abi.PrimitiveLine, 5: abi.PrimitiveTriangle}
