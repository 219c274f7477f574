package bitcode

// An Op is what an instruction does, as far as reflection tells them apart.
type Op string

// The operations.
const (
	OpAdd       Op = "add"
	OpSubtract  Op = "sub"
	OpMultiply  Op = "mul"
	OpShiftLeft Op = "shl"
	OpOr        Op = "or"
	OpChoose    Op = "phi or select" // Its operands are the values that it may give.
	OpExtract   Op = "extractvalue"
	OpAccess    Op = "access" // a load, store, atomic operation, cast or address computation
)

// An Instruction is one of a function body, other than a call.
type Instruction struct {
	Op       Op
	Operands []ValueID // of an access, only the pointer
	Member   uint32    // the index that OpExtract takes
}

// A Variable is a global variable.
type Variable struct {
	Pos          Pos
	Type         TypeID // of its value
	AddressSpace uint32
}

// instruction decodes a record, or gives nil if it is of no interest or lacks an operand.
func (m *Module) instruction(r record) *Instruction {
	const binary, cast, phi, load, extract, choice, update, address, store, exchange = 2, 3, 16, 20, 26, 29, 38, 43, 44, 46
	if len(r.operands) == 0 {
		return nil
	}
	first, rest := m.operand(r.index(0)), 1
	if int64(first) >= int64(len(m.values)) { // A value that is defined later is followed by its type.
		rest++
	}
	switch has := len(r.operands); {
	case r.code == cast, r.code == load, r.code == store, r.code == update, r.code == exchange:
		return &Instruction{Op: OpAccess, Operands: []ValueID{first}}
	case r.code == address && has >= 3: // in bounds, the type pointed to, the pointer, indexes
		return &Instruction{Op: OpAccess, Operands: []ValueID{m.operand(r.index(2))}}
	case r.code == extract && has > rest:
		return &Instruction{Op: OpExtract, Operands: []ValueID{first}, Member: r.index(rest)}
	case r.code == choice && has > rest:
		return &Instruction{Op: OpChoose, Operands: []ValueID{first, m.operand(r.index(rest))}}
	case r.code == binary && has > rest+1:
		if op, known := binaryOps[r.index(rest+1)]; known {
			return &Instruction{Op: op, Operands: []ValueID{first, m.operand(r.index(rest))}}
		}
	case r.code == phi:
		return m.phi(m.look(r))
	}
	return nil
}

var binaryOps = map[uint32]Op{0: OpAdd, 1: OpSubtract, 2: OpMultiply, 7: OpShiftLeft, 11: OpOr}

// phi decodes a type, then pairs of a value and a block.
func (m *Module) phi(r record) *Instruction {
	if len(r.operands) < 3 {
		return nil
	}
	in := &Instruction{Op: OpChoose}
	for i := 1; i+1 < len(r.operands); i += 2 {
		number := r.index(i)
		if m.relative { // It is signed, with the sign in the lowest bit.
			number /= 2
			if r.index(i)%2 == 1 {
				number = -number
			}
		}
		in.Operands = append(in.Operands, m.operand(number))
	}
	return in
}

// operand gives the value that an instruction means by a number.
func (m *Module) operand(number uint32) ValueID {
	if m.relative {
		return ValueID(uint32(len(m.values)) - number) // which wraps around for a later value
	}
	return ValueID(number)
}

// VariableOf gives the global variable that a value is, points into or was loaded from, or
// nil. It looks back through at most eight values.
func (m *Module) VariableOf(v Value) *Variable {
	for range 8 {
		switch {
		case v.variable != nil:
			return v.variable
		case v.base != nil:
			v = m.Value(*v.base)
		case v.Instruction != nil && v.Instruction.Op == OpAccess:
			v = m.Value(v.Instruction.Operands[0])
		}
	}
	return nil
}
