package bitcode

// An Op is what an instruction does, as far as reflection tells them apart.
type Op uint8

// The operations.
const (
	OpAdd Op = iota
	OpSubtract
	OpMultiply
	OpShiftLeft
	OpOr
	OpChoose  // a phi or select, whose operands are the values that it may give
	OpExtract // a member of its one operand
	OpAccess  // a load, store, atomic operation, cast or address computation on its one operand
)

// An Instruction is one of a function body, other than a call.
type Instruction struct {
	Op       Op
	Member   uint32  // the index that OpExtract takes
	Result   ValueID // of no value for a store
	from, to uint32  // its operands, in Module.inputs
}

// Instructions gives those of the last body that was read under [ScopeDataFlow].
func (m *Module) Instructions() []Instruction { return m.instructions }

// Operands gives the values that an instruction takes.
func (m *Module) Operands(in *Instruction) []ValueID { return m.inputs[in.from:in.to] }

// The records of a function block that traceInstruction decodes.
const (
	instructionBinary          = 2
	instructionCast            = 3
	instructionPhi             = 16
	instructionLoad            = 20
	instructionExtract         = 26
	instructionSelect          = 29
	instructionAtomicUpdate    = 38
	instructionAddress         = 43
	instructionStore           = 44
	instructionCompareExchange = 46
)

// traceInstruction records the current instruction if it is of interest and has the
// operands that it should, and gives the value that stands for its result.
func (m *Module) traceInstruction(hasResult bool) Value {
	in := Instruction{Op: OpAccess, Result: noValue, from: uint32(len(m.inputs))}
	var buffer [4]uint32
	head := buffer[:min(m.record.length, uint32(len(buffer)))]
	switch code := m.record.code; code {
	case instructionPhi:
		in.Op = OpChoose
		m.tracePhi()
	case instructionCast, instructionLoad, instructionStore, instructionAtomicUpdate, instructionCompareExchange:
		if len(head) > 0 {
			m.fillCurrent(head[:1])
			m.inputs = append(m.inputs, m.absolute(head[0]))
		}
	case instructionAddress: // in bounds, the type pointed to, the pointer, indexes
		if len(head) > 2 {
			m.fillCurrent(head[:3])
			m.inputs = append(m.inputs, m.absolute(head[2]))
		}
	case instructionBinary, instructionSelect, instructionExtract:
		m.fillCurrent(head)
		m.traceTyped(&in, head)
	}
	in.to = uint32(len(m.inputs))
	if in.from == in.to {
		return Value{}
	}
	if hasResult {
		in.Result = ValueID(len(m.values))
	}
	m.instructions = append(m.instructions, in)
	return Value{Kind: ValueInstruction, First: uint32(len(m.instructions) - 1)}
}

// traceTyped decodes an instruction whose first operand is followed by its type if it
// is defined later.
func (m *Module) traceTyped(in *Instruction, operands []uint32) {
	if len(operands) < 2 {
		return
	}
	first, rest := m.absolute(operands[0]), operands[1:]
	if uint64(first) >= uint64(len(m.values)) {
		rest = rest[1:]
	}
	switch {
	case len(rest) == 0:
	case m.record.code == instructionExtract:
		in.Op, in.Member = OpExtract, rest[0]
		m.inputs = append(m.inputs, first)
	case m.record.code == instructionSelect:
		in.Op = OpChoose
		m.inputs = append(m.inputs, first, m.absolute(rest[0]))
	case len(rest) > 1:
		if op, known := binaryOp(rest[1]); known {
			in.Op = op
			m.inputs = append(m.inputs, first, m.absolute(rest[0]))
		}
	}
}

func binaryOp(code uint32) (op Op, known bool) {
	switch code {
	case 0, 1, 2:
		return OpAdd + Op(code), true
	case 7:
		return OpShiftLeft, true
	case 11:
		return OpOr, true
	}
	return 0, false
}

// tracePhi decodes a type, then pairs of a value and a block. A relative value has its
// sign in the lowest bit.
func (m *Module) tracePhi() {
	mark := m.Mark()
	operands := m.operands(&m.record)
	for i := 1; i+1 < len(operands); i += 2 {
		operand := operands[i]
		if m.relative {
			sign := -(operand & 1)
			operand = operand>>1 ^ sign - sign
		}
		m.inputs = append(m.inputs, m.absolute(operand))
	}
	m.Release(mark)
}
