package dxbc

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// An instruction hands out its tokens in order.
type instruction struct {
	p     *wire.Part
	span  wire.Span
	taken int64
}

func (in *instruction) fail(fault abi.Fault, format string, args ...any) {
	in.p.Fail(fault, in.span.Start, format, args...)
}

func (in *instruction) take() token {
	t := token(wire.Read[uint32](in.p, in.span, 4*in.taken, "an instruction's next token"))
	in.taken++
	return t
}

// takeExtended takes an opcode or operand token. Its top bit says that an
// extension follows, and so does the extension's.
func (in *instruction) takeExtended() token {
	t := in.take()
	if t.bit(31) {
		in.takeExtended()
	}
	return t
}

// operand gives the constant part of each of a register's indexes.
func (in *instruction) operand() []uint32 {
	t := in.takeExtended()
	indexes := make([]uint32, t.bits(20, 21))
	for i := range indexes {
		switch form := t.bits(22+3*i, 24+3*i); form {
		case 0: // a constant
			indexes[i] = uint32(in.take())
		case 2: // a register
			in.operand()
		case 3: // their sum
			indexes[i] = uint32(in.take())
			in.operand()
		default:
			in.fail(abi.FaultUnsupported, "a register index of form %d", form)
		}
	}
	return indexes
}

// declaration gives a resource and the number that instructions know it by.
//
// Before model 5.1 the operand's indexes are the register and, for a constant
// buffer, its rows. In 5.1 they are an identifier and the first and last
// register, and the instruction ends with the rows, if any, and the space.
func (in *instruction) declaration(op opcode, model abi.Model) (res abi.Resource, id uint32) {
	first, indexes := in.takeExtended(), in.operand()
	is51 := model == abi.Model{Major: 5, Minor: 1}
	want := 1
	if op == dclConstantBuffer {
		want = 2
	}
	if is51 {
		want = 3
	}
	if len(indexes) != want {
		in.fail(abi.FaultCorrupt, "a declared register has %d indexes, not %d", len(indexes), want)
		return res, 0
	}
	switch {
	case op == dclConstantBuffer && is51:
		res = in.constantBuffer(uint32(in.take()))
	case op == dclConstantBuffer:
		res = in.constantBuffer(indexes[1])
	case op == dclSampler:
		res = abi.Resource{Class: abi.ClassSampler, Kind: abi.KindSampler, Comparison: first.bits(11, 14) == 1}
	default:
		res = in.view(op, first)
	}
	res.DynamicIndex = op == dclConstantBuffer && first.bit(11)
	res.Register, res.Count = abi.Register(indexes[0]), 1
	if is51 {
		in.p.Bind(&res, in.span.Start, wire.Range{Space: uint32(in.take()), Lower: indexes[1], Upper: indexes[2]})
	}
	return res, indexes[0]
}

func (in *instruction) constantBuffer(rows uint32) abi.Resource {
	if rows > math.MaxUint32/rowSize {
		in.fail(abi.FaultCorrupt, "a constant buffer of %d rows", rows)
	}
	return abi.Resource{Class: abi.ClassCBV, Kind: abi.KindCBuffer, Size: rows * rowSize}
}

func (in *instruction) view(op opcode, first token) abi.Resource {
	srv := abi.Resource{Class: abi.ClassSRV}
	uav := abi.Resource{Class: abi.ClassUAV, GloballyCoherent: first.bit(16), RasterizerOrdered: first.bit(17)}
	switch op {
	case dclResourceRaw:
		srv.Kind = abi.KindRawBuffer
		return srv
	case dclResourceStructured:
		srv.Kind, srv.Stride = abi.KindStructuredBuffer, uint32(in.take())
		return srv
	case dclUAVRaw:
		uav.Kind = abi.KindRawBuffer
		return uav
	case dclUAVStructured:
		uav.Kind, uav.Stride, uav.Counter = abi.KindStructuredBuffer, uint32(in.take()), first.bit(23)
		return uav
	}
	returns := returnType(in.take().bits(0, 3))
	kind := in.dimension(first.bits(11, 15))
	if op == dclUAVTyped {
		uav.Kind, uav.Component = kind, returns.component()
		return uav
	}
	srv.Kind, srv.Component = kind, returns.component()
	switch {
	case kind == abi.KindTexture2DMS, kind == abi.KindTexture2DMSArray:
		srv.Samples = first.bits(16, 22)
	case kind == abi.KindTypedBuffer && returns == returnMixed:
		srv.Kind = abi.KindTBuffer
	}
	return srv
}

// dimension converts a D3D10_SB_RESOURCE_DIMENSION.
func (in *instruction) dimension(number uint32) abi.Kind {
	kind, known := map[uint32]abi.Kind{
		1: abi.KindTypedBuffer, 2: abi.KindTexture1D, 3: abi.KindTexture2D, 4: abi.KindTexture2DMS,
		5: abi.KindTexture3D, 6: abi.KindTextureCube, 7: abi.KindTexture1DArray, 8: abi.KindTexture2DArray,
		9: abi.KindTexture2DMSArray, 10: abi.KindTextureCubeArray,
	}[number]
	if !known {
		in.fail(abi.FaultUnsupported, "unknown resource dimension %d", number)
	}
	return kind
}
