package dxbc

import (
	"encoding/binary"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// The declarations of a stage's state.
const (
	dclOutputTopology      opcode = 92
	dclInputPrimitive      opcode = 93
	dclMaxOutputVertices   opcode = 94
	dclInputPS             opcode = 98
	dclInputPSGenerated    opcode = 99
	dclInputPSInterpreted  opcode = 100
	dclGlobalFlags         opcode = 106
	dclInputControlPoints  opcode = 147
	dclOutputControlPoints opcode = 148
	dclTessDomain          opcode = 149
	dclTessPartitioning    opcode = 150
	dclTessOutputPrimitive opcode = 151
	dclSharedRaw           opcode = 159
	dclSharedStructured    opcode = 160
	dclGSInstanceCount     opcode = 206
)

// An inputComponent is a component of one of a pixel shader's 32 input registers.
type inputComponent struct {
	register  abi.Register
	component int
}

// peek gives token i of an instruction, or zero if it has no such token.
func (in *instruction) peek(i int64) token {
	if 4*i >= in.span.Len() {
		return 0
	}
	return token(binary.LittleEndian.Uint32(in.p.Data[in.span.Start+4*i:]))
}

// declareState reads a declaration of the stage's state, and skips any other instruction.
func (prog *Program) declareState(op opcode, in *instruction) {
	first, s := in.peek(0), &prog.State
	addShared := func(size uint64) { s.GroupSharedSize = uint32(min(uint64(s.GroupSharedSize)+size, math.MaxUint32)) }
	switch op {
	case dclInputPrimitive:
		s.Geometry.Input = wire.InputPrimitives[first.bits(11, 16)]
	case dclOutputTopology:
		s.Geometry.Output = wire.StreamTopologies[first.bits(11, 16)]
	case dclMaxOutputVertices:
		s.Geometry.MaxVertices = uint32(in.peek(1))
	case dclGSInstanceCount:
		s.Geometry.Instances = uint32(in.peek(1))
	case dclGlobalFlags:
		s.EarlyDepthStencil = first.bit(13)
	case dclInputControlPoints:
		s.Tessellation.InputControlPoints = first.bits(11, 16)
	case dclOutputControlPoints:
		s.Tessellation.OutputControlPoints = first.bits(11, 16)
	case dclTessDomain:
		s.Tessellation.Domain = abi.Domain(first.bits(11, 12))
	case dclTessPartitioning:
		s.Tessellation.Partitioning = abi.Partitioning(first.bits(11, 13))
	case dclTessOutputPrimitive:
		s.Tessellation.Topology = abi.Topology(first.bits(11, 13))
	case dclSharedRaw: // operand, register, size
		addShared(uint64(in.peek(3)))
	case dclSharedStructured: // operand, register, stride, count
		addShared(uint64(in.peek(3)) * uint64(in.peek(4)))
	case dclInputPS, dclInputPSGenerated, dclInputPSInterpreted: // operand with a mask, register
		for component := range 4 {
			if register := abi.Register(in.peek(2)); in.peek(1).bit(4+component) && register < 32 {
				prog.interpolations[inputComponent{register, component}] = abi.Interpolation(first.bits(11, 14))
			}
		}
	}
}

// Interpolation gives the mode that is declared for a pixel shader's input. None is
// declared for an input that is not read.
func (prog *Program) Interpolation(e abi.SignatureElement) abi.Interpolation {
	for component := range 4 {
		if mode := prog.interpolations[inputComponent{e.Register, component}]; e.Mask>>component&1 == 1 && mode != abi.InterpolationNone {
			return mode
		}
	}
	return abi.InterpolationNone
}
