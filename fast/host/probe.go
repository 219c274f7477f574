package host

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// This file compares what lies at each byte. It asks what the host has at the offset
// of each of a shader's numbers, whatever structs, unions and arrays lead there.

// A verdict says how well the host's bytes hold a shader's value. Later is better.
type verdict uint8

const (
	holdsNothing verdict = iota // padding, or the end of the struct
	holdsOtherType
	holdsUnknown // a type that the debug information only declares
	holdsOtherSign
	holdsValue
)

// A probeResult is the first bad verdict on a value, or else the worst good one.
type probeResult struct {
	verdict verdict
	leaf    *abi.HostType // what the host has there
}

// A widthRule says when a host integer may hold several of the shader's.
type widthRule uint8

const (
	sameWidth   widthRule = iota // never
	packedWidth                  // if all are of one vector, as a uint64_t holds a uint2
	anyWidth                     // always
)

// A leaf is a number in a host struct, or raw storage.
type leaf struct {
	typ        *abi.HostType
	start      uint64
	bit, width uint8
	paired     bool // it is a member with a partner in the shader
}

// leavesAt gives the numbers in region that cover the byte at an offset. There are
// several in a union. A bitfield covers the whole of its integer.
func (c *comparer) leavesAt(region []*member, at uint64) (leaves []leaf) {
	for _, m := range region {
		leaves = c.appendLeaves(leaves, leaf{m.typ, m.offset, m.bit, m.width, m.partner != nil}, at)
	}
	return leaves
}

func (c *comparer) appendLeaves(leaves []leaf, l leaf, at uint64) []leaf {
	t := l.typ
	switch {
	case !c.step() || at < l.start:
		return leaves
	case t.Kind == abi.HostUnknown: // Its size is not known.
		return append(leaves, l)
	case at-l.start >= t.Size:
		return leaves
	case isRawStorage(t):
		return append(leaves, l)
	case t.Kind == abi.HostArray:
		size := max(t.Element.Size, 1)
		return c.appendLeaves(leaves, leaf{typ: t.Element, start: at - (at-l.start)%size}, at)
	case t.Kind == abi.HostStruct:
		for i := range t.Members {
			if m := &t.Members[i]; !c.label(m.Name).padding {
				leaves = c.appendLeaves(leaves, leaf{typ: m.Type, start: l.start + m.Offset, bit: m.BitOffset, width: m.BitWidth}, at)
			}
		}
		return leaves
	}
	return append(leaves, l)
}

// probe gives the verdict on a value of type t at an offset in region.
func (c *comparer) probe(region []*member, t *abi.Type, at uint64, widths widthRule) probeResult {
	p := prober{comparer: c, region: region, widths: widths, result: probeResult{verdict: holdsValue}}
	p.value(t, at)
	return p.result
}

type prober struct {
	*comparer
	region []*member
	widths widthRule
	result probeResult
}

func (p *prober) goesOn() bool { return p.result.verdict >= holdsOtherSign && p.step() }

func (p *prober) value(t *abi.Type, at uint64) {
	for i := uint64(0); i < uint64(max(t.Elements(), 1)) && t.Size > 0 && p.goesOn(); i++ {
		start := at + i*uint64(t.Stride)
		switch {
		case t.Struct != nil:
			for k := range t.Struct.Fields {
				if f := &t.Struct.Fields[k]; !p.label(f.Name).padding {
					p.value(&f.Type, start+uint64(f.Offset))
				}
			}
		case t.Rows != 0:
			count, length := shape.Vectors(*t)
			for k := 0; k < count && p.goesOn(); k++ {
				p.vector(t.Scalar, length, start+uint64(k)*uint64(t.MatrixStride))
			}
		default:
			p.vector(t.Scalar, max(int(t.Columns), 1), start)
		}
	}
}

func (p *prober) vector(s abi.Scalar, length int, start uint64) {
	size := uint64(max(s.Size(), 1))
	end := start + uint64(length)*size
	for at := start; at < end && p.goesOn(); at += size {
		best := probeResult{verdict: holdsNothing}
		for _, l := range p.leavesAt(p.region, at) {
			withinVector := start <= l.start && l.start+l.typ.Size <= end
			if v := p.judge(s, at, l, p.widths == anyWidth || p.widths == packedWidth && withinVector); v > best.verdict {
				best = probeResult{v, l.typ}
			}
		}
		if best.verdict < p.result.verdict {
			p.result = best
		}
	}
}

// judge gives the verdict on leaf l for a number of type s at an offset.
func (p *prober) judge(s abi.Scalar, at uint64, l leaf, mayBeWider bool) verdict {
	size, kind := uint64(s.Size()), l.typ.Kind
	// A host without a 16-bit float keeps its bits in an integer.
	takesBits := !isFloat(s) || s == abi.ScalarFloat16
	var holds bool
	switch {
	case kind == abi.HostUnknown:
		return holdsUnknown
	case kind == abi.HostArray: // raw storage
		holds = at+size <= l.start+l.typ.Size
	case kind == abi.HostFloat:
		holds = isFloat(s) && l.start == at && l.typ.Size == size
	case !takesBits:
	case l.typ.Size > size:
		holds = mayBeWider && kind != abi.HostBool
	case l.typ.Size < size:
		holds = p.allIntegers(at, at+size)
	case l.start == at && l.width == 0 && (kind == abi.HostInt && isUnsigned(s) || kind == abi.HostUint && isSigned(s)):
		return holdsOtherSign
	default:
		holds = l.start == at
	}
	if holds {
		return holdsValue
	}
	return holdsOtherType
}

// allIntegers reports whether small integers fill the bytes from start up to end, as
// the four channels of a colour fill a uint.
func (p *prober) allIntegers(start, end uint64) bool {
	for at := start; at < end; at++ {
		found := false
		for _, l := range p.leavesAt(p.region, at) {
			found = found || isInteger(l.typ.Kind) && (l.typ.Kind != abi.HostBool || l.width != 0)
		}
		if !found {
			return false
		}
	}
	return true
}

// isRawStorage reports whether t is an array of bytes that may hold values of any
// type. One of four or fewer is taken for the channels of a packed value.
func isRawStorage(t *abi.HostType) bool {
	return t.Kind == abi.HostArray && t.Size > 4 && t.Element.Size == 1 && (t.Element.Kind == abi.HostUint || t.Element.Kind == abi.HostInt || t.Element.Kind == abi.HostEnum)
}

func isInteger(k abi.HostKind) bool {
	return k == abi.HostInt || k == abi.HostUint || k == abi.HostEnum || k == abi.HostBool
}

func isFloat(s abi.Scalar) bool {
	return s == abi.ScalarFloat16 || s == abi.ScalarFloat32 || s == abi.ScalarFloat64 || s == abi.ScalarMin16Float
}

func isSigned(s abi.Scalar) bool {
	return s == abi.ScalarInt8 || s == abi.ScalarInt16 || s == abi.ScalarInt32 || s == abi.ScalarInt64 || s == abi.ScalarMin16Int
}

func isUnsigned(s abi.Scalar) bool {
	return s == abi.ScalarUint8 || s == abi.ScalarUint16 || s == abi.ScalarUint32 || s == abi.ScalarUint64 || s == abi.ScalarMin16Uint
}
