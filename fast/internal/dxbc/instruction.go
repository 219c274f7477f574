package dxbc

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// An instruction is a cursor over the tokens of one instruction.
type instruction struct {
	wire.Record
	p    *wire.Part
	next int64
}

func (in *instruction) token() uint32 {
	in.next += 4
	return in.p.Within(in.Record, in.next-4, 4, "an instruction's next token").U32(0)
}

// extendedToken gives an opcode or operand token, and skips its extensions.
func (in *instruction) extendedToken() uint32 {
	first := in.token()
	for last := first; last>>31 != 0; {
		last = in.token()
	}
	return first
}

// operand gives the constant parts of a register's indexes, and their number.
// An instruction has at most 127 tokens, which bounds the recursion.
func (in *instruction) operand() (indexes [3]uint32, count int) {
	token := in.extendedToken()
	count = int(token >> 20 & 3)
	for i := range count {
		const constant, relative, both = 0, 2, 3
		form := token >> (22 + 3*i) & 7
		if form != constant && form != relative && form != both {
			in.p.Fail(abi.FaultUnsupported, in.At, "a register index of form %d", form)
		}
		if form != relative {
			indexes[i] = in.token()
		}
		if form != constant {
			in.operand()
		}
	}
	return indexes, count
}

// declaration fills in res, and gives the number that instructions know it by.
// From model 5.1 on, it is of a range of registers and ends with their space.
func (in *instruction) declaration(op opcode, res *abi.Resource, ranged bool) (id uint32) {
	token := in.extendedToken()
	indexes, count := in.operand()
	want := 1
	switch {
	case ranged:
		want = 3
	case op == opCBuffer:
		want = 2
	}
	if count != want {
		in.p.Fail(abi.FaultCorrupt, in.At, "a declared register has %d indexes, not %d", count, want)
	}
	switch op {
	case opCBuffer:
		rows := indexes[1]
		if ranged {
			rows = in.token()
		}
		if rows >= 1<<28 {
			in.p.Fail(abi.FaultCorrupt, in.At, "a constant buffer of %d rows", rows)
		}
		res.Class, res.Kind, res.Size = abi.ClassCBV, abi.KindCBuffer, 16*rows
		res.DynamicIndex = token>>11&1 != 0
	case opSampler:
		res.Class, res.Kind, res.Comparison = abi.ClassSampler, abi.KindSampler, token>>11&15 == 1
	case opResource, opUAVTyped:
		in.typed(token, op, res)
	case opSRVRaw, opUAVRaw:
		res.Kind = abi.KindRawBuffer
	case opSRVStructured, opUAVStructured:
		res.Kind, res.Stride = abi.KindStructuredBuffer, in.token()
	}
	if op >= opUAVTyped && op <= opUAVStructured {
		res.Class = abi.ClassUAV
		res.GloballyCoherent, res.RasterizerOrdered = token>>16&1 != 0, token>>17&1 != 0
		res.Counter = op == opUAVStructured && token>>23&1 != 0
	}
	if ranged {
		in.p.Bind(res, in.At, in.token(), indexes[1], indexes[2])
	} else {
		res.Register, res.Count = abi.Register(indexes[0]), 1
	}
	return indexes[0]
}

// tokenDimensions are by D3D10_SB_RESOURCE_DIMENSION.
var tokenDimensions = [32]abi.Kind{
	1: abi.KindTypedBuffer, abi.KindTexture1D, abi.KindTexture2D, abi.KindTexture2DMS,
	abi.KindTexture3D, abi.KindTextureCube, abi.KindTexture1DArray, abi.KindTexture2DArray,
	abi.KindTexture2DMSArray, abi.KindTextureCubeArray,
}

func (in *instruction) typed(token uint32, op opcode, res *abi.Resource) {
	returns := in.token() & 15
	res.Kind, res.Component = tokenDimensions[token>>11&31], returnTypes[returns].component
	switch {
	case res.Kind == abi.KindInvalid:
		in.p.Fail(abi.FaultUnsupported, in.At, "unknown resource dimension %d", token>>11&31)
	case op != opResource:
	case res.Kind == abi.KindTypedBuffer && returns == returnMixed:
		res.Kind = abi.KindTBuffer
	case isMultisampled(res.Kind):
		res.Samples = token >> 16 & 127
	}
}
