package dxil

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// A bufferID is the index of a constant buffer among the shader's resources.
type bufferID int32

const (
	unknownBuffer bufferID = -1 - iota
	heapBuffer
)

// A slotOfBuffer is where a constant buffer's registers start: its space, then its register.
type slotOfBuffer struct {
	slot   uint64
	buffer bufferID
}

// A load is the reading of one number from a constant buffer. If it is dynamic, an amount
// that is only known at run time is added to its offset.
type load struct {
	buffer  bufferID
	offset  uint32
	dynamic bool
}

// An index is an integer, split into its constant part and whether it also has a part that is
// only known at run time.
type index struct {
	constant uint32
	dynamic  bool
}

// indexBuffers notes how code may name each of the shader's constant buffers, which come
// first among its resources and in the order of the module's own list.
func (r *Reader) indexBuffers(s *abi.Shader) {
	u, m := &r.usage, &r.m
	u.bySlot, u.byVariable = u.bySlot[:0], filled(u.byVariable, len(m.Variables()), unknownBuffer)
	list := m.Child(m.Child(m.Child(m.Named("dx.entryPoints"), 0), entryResources), int(abi.ClassCBV))
	for i := 0; i < len(s.Resources) && s.Resources[i].Class == abi.ClassCBV && !m.Failed(); i++ {
		res, mark := &s.Resources[i], m.Mark()
		u.bySlot = append(u.bySlot, slotOfBuffer{uint64(res.Space)<<32 | uint64(res.Register), bufferID(i)})
		if variable, found := m.VariableOf(m.ValueOf(m.Child(list, i), resourceSymbol)); found {
			u.byVariable[variable] = bufferID(i)
		}
		m.Release(mark)
	}
	u.bufferCount = len(u.bySlot)
	slices.SortStableFunc(u.bySlot, func(a, b slotOfBuffer) int { return cmp.Compare(a.slot, b.slot) })
}

// traceLoads lists the numbers that the body takes out of rows of constant buffers.
func (r *Reader) traceLoads() {
	u, instructions := &r.usage, r.m.Instructions()
	u.indexes, u.visited = u.indexes[:0], filled(u.visited, len(instructions), 0)
	for i := range instructions {
		u.indexes = append(u.indexes, r.evaluate(&instructions[i]))
	}
	for i := range u.calls {
		if opcode, isOp := r.operation(&u.calls[i]); isOp && opcode == opCBufferLoad {
			u.untraced = true // Its offsets are those of another layout.
		}
	}
	for i := 0; i < len(instructions) && !r.m.Failed(); i++ {
		if instructions[i].Op == bitcode.OpExtract {
			r.traceExtraction(&instructions[i], uint32(i+1))
		}
	}
}

// indexOf gives a value as an index. One that is not yet evaluated has no constant part.
func (r *Reader) indexOf(id bitcode.ValueID) index {
	v := r.m.Value(id)
	if n, constant := v.Integer(); constant {
		return index{n, false}
	}
	if v.Kind == bitcode.ValueInstruction && int(v.First) < len(r.usage.indexes) {
		return r.usage.indexes[v.First]
	}
	return index{0, true}
}

func (r *Reader) evaluate(in *bitcode.Instruction) index {
	if in.Op > bitcode.OpChoose {
		return index{0, true}
	}
	operands := r.m.Operands(in)
	a := r.indexOf(operands[0])
	if in.Op == bitcode.OpChoose {
		for _, id := range operands[1:] {
			b := r.indexOf(id)
			a = index{min(a.constant, b.constant), a.dynamic || a != b}
		}
		return a
	}
	b := r.indexOf(operands[1])
	switch dynamic := a.dynamic || b.dynamic; {
	case in.Op == bitcode.OpAdd:
		return index{a.constant + b.constant, dynamic}
	case in.Op == bitcode.OpOr:
		return index{a.constant | b.constant, dynamic}
	case in.Op == bitcode.OpSubtract && dynamic:
		return index{a.constant, true}
	case dynamic:
		return index{0, true}
	case in.Op == bitcode.OpSubtract:
		return index{a.constant - b.constant, false}
	case in.Op == bitcode.OpMultiply:
		return index{a.constant * b.constant, false}
	}
	return index{a.constant << b.constant, false}
}

// traceExtraction follows the operand of an extractvalue back, through phis and selects, to
// the calls that may give it. The stamp is different for each extraction of the body.
func (r *Reader) traceExtraction(extract *bitcode.Instruction, stamp uint32) {
	u, m := &r.usage, &r.m
	for u.pending = append(u.pending[:0], m.Operands(extract)...); len(u.pending) > 0; {
		last := len(u.pending) - 1
		v := m.Value(u.pending[last])
		u.pending = u.pending[:last]
		if v.Kind == bitcode.ValueResult {
			r.addLoad(&u.calls[v.Second], extract.Member)
		}
		if v.Kind != bitcode.ValueInstruction || u.visited[v.First] == stamp {
			continue
		}
		u.visited[v.First] = stamp
		if in := &m.Instructions()[v.First]; in.Op == bitcode.OpChoose && m.CountSteps(len(m.Operands(in))) {
			u.pending = append(u.pending, m.Operands(in)...)
		}
	}
}

// addLoad notes that a member of a call's result is used, if the call loads a row.
func (r *Reader) addLoad(call *bitcode.Call, member uint32) {
	if opcode, isOp := r.operation(call); !isOp || opcode != opCBufferLoadLegacy {
		return
	}
	u, row := &r.usage, r.m.Result(call.Callee)
	buffer := r.bufferOf(call.Arguments[1])
	switch {
	case buffer == heapBuffer:
	case buffer == unknownBuffer || row.Kind != bitcode.TypeStruct || member >= row.Len:
		u.untraced = true
	case r.countResults(1, 0):
		at := r.indexOf(call.Arguments[2])
		u.loads = append(u.loads, load{buffer, at.constant*16 + 16/row.Len*member, at.dynamic})
	}
}

// maxHandleChain is how many calls are followed from a handle back to where it is made.
const maxHandleChain = 4

// bufferOf gives the constant buffer that a handle stands for.
func (r *Reader) bufferOf(handle bitcode.ValueID) bufferID {
	u, m := &r.usage, &r.m
	for range maxHandleChain {
		v := m.Value(handle)
		if variable, found := m.VariableOf(handle); found {
			return u.byVariable[variable]
		} else if v.Kind != bitcode.ValueResult {
			break
		}
		call := &u.calls[v.Second]
		switch opcode, isOp := r.operation(call); {
		case !isOp:
		case opcode == opAnnotateHandle || opcode == opCreateHandleForLib:
			handle = call.Arguments[1]
			continue
		case opcode == opCreateHandleFromHeap:
			return heapBuffer
		case opcode == opCreateHandle:
			if id, constant := m.Value(call.Arguments[2]).Integer(); constant && uint64(id) < uint64(u.bufferCount) {
				return bufferID(id)
			}
		case opcode == opCreateHandleFromBinding:
			return r.bufferAt(m.Value(call.Arguments[1]))
		}
		break
	}
	return unknownBuffer
}

// bufferAt gives the constant buffer of a binding: its first register, last register, space and class.
func (r *Reader) bufferAt(binding bitcode.Value) bufferID {
	if binding.Kind != bitcode.ValueQuad {
		return unknownBuffer
	}
	elements := r.m.Quad(binding)
	register, ok1 := r.m.Value(elements[0]).Integer()
	space, ok2 := r.m.Value(elements[2]).Integer()
	i, found := slices.BinarySearchFunc(r.usage.bySlot, uint64(space)<<32|uint64(register), func(b slotOfBuffer, slot uint64) int { return cmp.Compare(b.slot, slot) })
	if !found || !ok1 || !ok2 {
		return unknownBuffer
	}
	return r.usage.bySlot[i].buffer
}
