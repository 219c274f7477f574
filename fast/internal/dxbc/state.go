package dxbc

import (
	"math"
	"math/bits"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// The declarations of a stage's state.
const (
	opOutputTopology        opcode = 92
	opInputPrimitive        opcode = 93
	opMaxVertices           opcode = 94
	opPixelInput            opcode = 98
	opPixelInputGenerated   opcode = 99
	opPixelInputInterpreted opcode = 100
	opGlobalFlags           opcode = 106
	opInputControlPoints    opcode = 147
	opOutputControlPoints   opcode = 148
	opDomain                opcode = 149
	opPartitioning          opcode = 150
	opTessellatorOutput     opcode = 151
	opSharedRaw             opcode = 159
	opSharedStructured      opcode = 160
	opInstances             opcode = 206
)

// inputRegisters is how many registers a pixel shader's inputs may take.
const inputRegisters = 32

// declareState reads a declaration of the stage's state, and skips any other
// instruction. Most keep their value in the opcode's token, from bit 11 up.
func (c *code) declareState(op opcode, in *instruction, state *abi.StageState) {
	value := in.U32(0) >> 11
	switch op {
	case opOutputTopology:
		state.Geometry.Output = wire.OutputPrimitive(value & 63)
	case opInputPrimitive:
		state.Geometry.Input = wire.InputPrimitive(value & 63)
	case opMaxVertices:
		state.Geometry.MaxVertices = in.U32(4)
	case opInstances:
		state.Geometry.Instances = in.U32(4)
	case opGlobalFlags:
		state.EarlyDepthStencil = value&4 != 0
	case opInputControlPoints:
		state.Tessellation.InputControlPoints = value & 63
	case opOutputControlPoints:
		state.Tessellation.OutputControlPoints = value & 63
	case opDomain:
		state.Tessellation.Domain = abi.Domain(value & 3)
	case opPartitioning:
		state.Tessellation.Partitioning = abi.Partitioning(value & 7)
	case opTessellatorOutput:
		state.Tessellation.Topology = abi.Topology(value & 7)
	case opSharedRaw, opSharedStructured: // the register in two tokens, a size, and a count if structured
		size := uint64(in.U32(12))
		if op == opSharedStructured {
			size *= uint64(in.U32(16))
		}
		state.GroupSharedSize = uint32(min(uint64(state.GroupSharedSize)+size, math.MaxUint32))
	case opPixelInput, opPixelInputGenerated, opPixelInputInterpreted: // an operand with a mask, then its register
		mask, register := in.U32(4)>>4&15, in.U32(8)
		for ; mask != 0 && register < inputRegisters; mask &= mask - 1 {
			c.interpolations[register][bits.TrailingZeros32(mask)] = abi.Interpolation(value & 15)
		}
	}
}

// Interpolation gives the mode that the last program declares for a pixel shader's input.
// It declares none for an input that it does not read.
func (c *code) Interpolation(register abi.Register, mask abi.Mask) abi.Interpolation {
	for mask &= 15; mask != 0 && register < inputRegisters; mask &= mask - 1 {
		if mode := c.interpolations[register][bits.TrailingZeros8(uint8(mask))]; mode != abi.InterpolationNone {
			return mode
		}
	}
	return abi.InterpolationNone
}
