package bitcode

// A Variable is a global variable.
type Variable struct {
	Pos          Pos
	Type         TypeID // of its value
	AddressSpace uint32
}

// Variables gives the global variables of a module that was read under [ScopeDataFlow].
func (m *Module) Variables() []Variable { return m.variables }

// declareVariable reads a type, then flags that hold the address space. DXIL's writers
// always give the type of the value, not that of the pointer to it.
func (m *Module) declareVariable() {
	if !m.need(2) {
		return
	}
	typ, flags := m.pair()
	m.values = append(m.values, Value{Kind: ValueVariable, First: uint32(len(m.variables))})
	m.variables = append(m.variables, Variable{m.record.start, TypeID(saturate(typ)), saturate(flags) >> 2})
}

// maxAccessChain is how many loads, casts and address computations are followed back to a
// variable. DXC's code has at most four.
const maxAccessChain = 8

// VariableOf gives the index of the global variable that a value is, points into or was
// loaded from.
func (m *Module) VariableOf(id ValueID) (index int, found bool) {
	for range maxAccessChain {
		switch v := m.Value(id); {
		case v.Kind == ValueVariable:
			return int(v.First), true
		case v.Kind == ValueAddress:
			id = ValueID(v.First)
		case v.Kind == ValueInstruction && m.instructions[v.First].Op == OpAccess:
			id = m.inputs[m.instructions[v.First].from]
		default:
			return 0, false
		}
	}
	return 0, false
}
