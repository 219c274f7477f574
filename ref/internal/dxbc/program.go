package dxbc

import (
	"encoding/binary"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// A Program is what the tokens declare. Its resources have neither names nor members.
type Program struct {
	Stage     abi.Stage
	Model     abi.Model
	Threads   [3]uint32
	Resources []abi.Resource
	State     abi.StageState

	interpolations map[inputComponent]abi.Interpolation
}

// A token is 32 bits of a program.
type token uint32

// bits gives the field from bit low to bit high, inclusive.
func (t token) bits(low, high int) uint32 { return uint32(t) << (31 - high) >> (31 - high + low) }

func (t token) bit(n int) bool { return t.bits(n, n) == 1 }

// An opcode is a D3D10_SB_OPCODE_TYPE.
type opcode uint32

const (
	customData            opcode = 53
	dclResource           opcode = 88
	dclConstantBuffer     opcode = 89
	dclSampler            opcode = 90
	dclThreadGroup        opcode = 155
	dclUAVTyped           opcode = 156
	dclUAVRaw             opcode = 157
	dclUAVStructured      opcode = 158
	dclResourceRaw        opcode = 161
	dclResourceStructured opcode = 162
	immAtomicAlloc        opcode = 178
	immAtomicConsume      opcode = 179
)

// ReadProgram reads the contents of a SHDR or SHEX part.
func ReadProgram(tag string, data []byte) (Program, error) {
	p := &wire.Part{Tag: abi.FourCC([]byte(tag)), Data: data}
	prog, body := readHeader(p)
	prog.interpolations = map[inputComponent]abi.Interpolation{}
	uavs := map[uint32]int{} // from the number that instructions use, to a resource
	for at := int64(8); at < body.End && p.Err == nil; {
		op, in := instructionAt(p, body, at)
		at = in.span.End
		switch op {
		case dclThreadGroup:
			in.takeExtended()
			for axis := range prog.Threads {
				prog.Threads[axis] = uint32(in.take())
			}
		case dclConstantBuffer, dclSampler, dclResource, dclResourceRaw, dclResourceStructured, dclUAVTyped, dclUAVRaw, dclUAVStructured:
			p.Spend(in.span.Start, 64)
			res, id := in.declaration(op, prog.Model)
			if res.Class == abi.ClassUAV {
				uavs[id] = len(prog.Resources)
			}
			prog.Resources = append(prog.Resources, res)
		case immAtomicAlloc, immAtomicConsume: // The only sign of an append or consume buffer.
			in.takeExtended()
			in.operand() // the result
			uav := append(in.operand(), 0)[0]
			if i, declared := uavs[uav]; declared {
				prog.Resources[i].Counter = true
			}
		default:
			prog.declareState(op, in)
		}
	}
	if prog.Stage == abi.StageGeometry && prog.State.Geometry.Instances == 0 {
		prog.State.Geometry.Instances = 1
	}
	prog.Resources = byClass(prog.Resources)
	return prog, p.Err
}

func readHeader(p *wire.Part) (Program, wire.Span) {
	header := wire.Read[struct {
		Version token
		Length  uint32
	}](p, p.All(), 0, "the header")
	stages := map[uint32]abi.Stage{
		0: abi.StagePixel, 1: abi.StageVertex, 2: abi.StageGeometry, 3: abi.StageHull, 4: abi.StageDomain, 5: abi.StageCompute,
	}
	prog := Program{
		Stage: stages[header.Version.bits(16, 31)],
		Model: abi.Model{Major: uint8(header.Version.bits(4, 7)), Minor: uint8(header.Version.bits(0, 3))},
	}
	if prog.Stage == abi.StageNone {
		p.Fail(abi.FaultUnsupported, 0, "unknown program type %#x", header.Version.bits(16, 31))
	}
	switch prog.Model.String() {
	case "4.0", "4.1", "5.0", "5.1":
	default:
		p.Fail(abi.FaultUnsupported, 0, "shader model %s in tokens", prog.Model)
	}
	if header.Length < 2 {
		p.Fail(abi.FaultCorrupt, 4, "a length of %d tokens does not cover the header", header.Length)
	}
	return prog, p.Sub(p.All(), 0, 4*int64(header.Length), "the program")
}

func instructionAt(p *wire.Part, body wire.Span, at int64) (opcode, *instruction) {
	first := token(binary.LittleEndian.Uint32(p.Data[at:]))
	op, length := opcode(first.bits(0, 10)), first.bits(24, 30)
	if op == customData { // which may be longer than 127 tokens
		length = wire.Read[[2]uint32](p, body, at, "custom data")[1]
	}
	if length == 0 {
		p.Fail(abi.FaultCorrupt, at, "an instruction has no length")
	}
	return op, &instruction{p: p, span: p.Sub(body, at, 4*int64(length), "an instruction")}
}
