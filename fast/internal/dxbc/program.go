package dxbc

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// A Program is what the tokens declare. Its resources have neither names nor members.
type Program struct {
	Stage     abi.Stage
	Model     abi.Model
	Threads   [3]uint32
	Resources []abi.Resource
	State     abi.StageState
}

// An opcode is a D3D10_SB_OPCODE_TYPE.
type opcode uint32

const (
	opCustomData    opcode = 53
	opResource      opcode = 88
	opCBuffer       opcode = 89
	opSampler       opcode = 90
	opThreadGroup   opcode = 155
	opUAVTyped      opcode = 156
	opUAVRaw        opcode = 157
	opUAVStructured opcode = 158
	opSRVRaw        opcode = 161
	opSRVStructured opcode = 162
	opIncrement     opcode = 178
	opDecrement     opcode = 179
)

// code is the state of reading tokens.
type code struct {
	tokens           wire.Part
	declared, sorted []abi.Resource
	interpolations   [inputRegisters][4]abi.Interpolation // by register and component
	uavByID          map[uint32]int                       // into declared
}

// Program reads the contents of a SHDR or SHEX part.
func (c *code) Program(tag abi.FourCC, data []byte) (Program, error) {
	c.tokens, c.declared, c.uavByID = wire.NewPart(tag, data), c.declared[:0], emptied(c.uavByID)
	clear(c.interpolations[:])
	p := &c.tokens
	header := p.Record(0, 8, "the header")
	version := header.U32(0)
	prog := Program{Stage: abi.Stage(version>>16 + 1), Model: abi.Model{Major: uint8(version >> 4 & 15), Minor: uint8(version & 15)}}
	switch {
	case !p.OK():
	case version>>16 >= uint32(abi.StageCompute):
		p.Fail(abi.FaultUnsupported, 0, "unknown program type %#x", version>>16)
	case prog.Model.Major < 4 || prog.Model.Major > 5 || prog.Model.Minor > 1:
		p.Fail(abi.FaultUnsupported, 0, "shader model %s in tokens", prog.Model)
	case header.U32(4) < 2:
		p.Fail(abi.FaultCorrupt, 4, "a length of %d tokens does not cover the header", header.U32(4))
	}
	body := p.Record(0, 4*int64(header.U32(4)), "the program")
	for at := int64(8); at < body.Len() && p.OK(); {
		token := body.U32(int(at))
		op, length := opcode(token&0x7ff), token>>24&0x7f
		if op == opCustomData {
			length = p.Within(body, at, 8, "custom data").U32(4)
		}
		if length == 0 {
			p.Fail(abi.FaultCorrupt, at, "an instruction has no length")
		}
		in := instruction{p: p, Record: p.Within(body, at, 4*int64(length), "an instruction")}
		c.interpret(op, &in, &prog)
		at += in.Len()
	}
	if prog.Stage == abi.StageGeometry {
		prog.State.Geometry.Instances = max(prog.State.Geometry.Instances, 1)
	}
	c.sorted = appendByClass(c.sorted[:0], c.declared)
	prog.Resources = c.sorted
	return prog, p.Err()
}

func (c *code) interpret(op opcode, in *instruction, prog *Program) {
	switch op {
	case opThreadGroup:
		in.extendedToken()
		prog.Threads = [3]uint32{in.token(), in.token(), in.token()}
	case opIncrement, opDecrement:
		in.extendedToken()
		in.operand()
		indexes, _ := in.operand()
		if i, found := c.uavByID[indexes[0]]; found {
			c.declared[i].Counter = true
		}
	case opResource, opCBuffer, opSampler, opUAVTyped, opUAVRaw, opUAVStructured, opSRVRaw, opSRVStructured:
		if !in.p.Spend(in.At, declarationSize) {
			return
		}
		res := &wire.Extend(&c.declared, 1)[0]
		id := in.declaration(op, res, prog.Model.AtLeast(5, 1))
		if res.Class == abi.ClassUAV {
			c.uavByID[id] = len(c.declared) - 1
		}
	default:
		c.declareState(op, in, &prog.State)
	}
}

// declarationSize is what a declaration counts for against the part's limit.
const declarationSize = 64
