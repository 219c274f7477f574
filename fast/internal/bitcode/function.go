package bitcode

import "github.com/dxabi/dxabi/fast/abi"

// A FunctionID is an index into the module's functions.
type FunctionID uint32

type function struct {
	pos      Pos
	typ      TypeID
	internal bool
	symbol   record // its value's ID, then its name
}

// A Call is a direct call of a function.
type Call struct {
	Pos       Pos
	Callee    FunctionID
	Arguments [5]ValueID // the first five; those it lacks are of no value
}

// noValue is an ID that no value has.
const noValue ValueID = 1<<32 - 1

// The records of a function block, as sets of codes.
const (
	instructionCall = 34

	instructionsWithResult uint64 = 1<<2 | 1<<3 | 1<<4 | 1<<5 | 1<<6 | 1<<7 | 1<<8 | 1<<9 | 1<<16 | 1<<19 | 1<<20 |
		1<<23 | 1<<26 | 1<<27 | 1<<28 | 1<<29 | 1<<30 | 1<<37 | 1<<38 | 1<<41 | 1<<43 | 1<<46
	instructionsWithoutResult uint64 = 1<<1 | 1<<10 | 1<<11 | 1<<12 | 1<<15 | 1<<24 | 1<<31 | 1<<33 | 1<<35 |
		1<<36 | 1<<42 | 1<<44 | 1<<45
)

func (m *Module) declareFunction() {
	const linkageInternal, linkagePrivate = 3, 9
	var operands [4]uint32 // type, calling convention, whether it is only declared, linkage
	if !m.need(3) {
		return
	}
	m.fillCurrent(operands[:min(m.record.length, 4)])
	id := FunctionID(len(m.functions))
	m.values = append(m.values, Value{Kind: ValueFunction, First: uint32(id)})
	m.functions = append(m.functions, function{pos: m.record.start, typ: TypeID(operands[0]), internal: operands[3] == linkageInternal || operands[3] == linkagePrivate})
	if operands[2] == 0 {
		m.defined = append(m.defined, id)
	}
}

func (m *Module) readSymbols() {
	const codeValue = 1
	for m.nextRecord() {
		if m.record.code != codeValue || !m.need(1) {
			continue
		}
		id, _ := m.pair()
		if v := m.Value(ValueID(saturate(id))); v.Kind == ValueFunction {
			m.functions[v.First].symbol = m.record
		}
	}
}

// FunctionCount gives the number of functions, declared or defined.
func (m *Module) FunctionCount() int { return len(m.functions) }

// FunctionName gives a function's name, which is valid until the next call that gives text.
func (m *Module) FunctionName(id FunctionID) []byte {
	if text := m.name(&m.functions[id].symbol); len(text) > 0 {
		return text[1:]
	}
	return nil
}

// signature gives a function type, which older writers give by a pointer to it.
func (m *Module) signature(id TypeID, from Pos) *Type {
	t := m.Type(id, from)
	if t.Kind == TypePointer {
		t = m.Type(t.Element, t.Pos())
	}
	if t.Kind != TypeFunction {
		m.Fail(abi.FaultCorrupt, from, "type %d is not a function's", id)
	}
	return t
}

// IsInternal reports whether a function is hidden from other modules.
func (m *Module) IsInternal(id FunctionID) bool { return m.functions[id].internal }

// Result gives the type that a function returns.
func (m *Module) Result(id FunctionID) *Type {
	t := m.signature(m.functions[id].typ, m.functions[id].pos)
	return m.Type(t.Element, t.Pos())
}

// LastParameter gives the type of a function's last parameter, or its result if it has none.
func (m *Module) LastParameter(id FunctionID) *Type {
	t := m.signature(m.functions[id].typ, m.functions[id].pos)
	mark := m.Mark()
	defer m.Release(mark)
	if types := m.Members(t); len(types) > 0 {
		return m.Type(TypeID(types[len(types)-1]), t.Pos())
	}
	return &noType
}

// Defined gives the functions that have bodies, in the order of the bodies.
func (m *Module) Defined() []FunctionID { return m.defined }

// BodyCount gives the number of function bodies.
func (m *Module) BodyCount() int { return len(m.bodies) }

// Body reads the direct calls of body i. They, and the body's values, are valid until the
// next call.
func (m *Module) Body(i int) []Call {
	m.values, m.calls = m.values[:m.globals], m.calls[:0]
	m.instructions, m.inputs = m.instructions[:0], m.inputs[:0]
	if len(m.bodies) != len(m.defined) {
		m.Fail(abi.FaultCorrupt, 0, "%d functions are defined, but there are %d bodies", len(m.defined), len(m.bodies))
		return nil
	}
	f := &m.functions[m.defined[i]]
	parameters := m.signature(f.typ, f.pos).Len
	if int64(parameters) > int64(m.budget) {
		m.failEntries(f.pos)
		return nil
	}
	m.budget -= int(parameters)
	for range parameters {
		m.values = append(m.values, Value{})
	}
	for m.enter(m.bodies[i]); ; {
		switch m.next() {
		case eventRecord:
			m.readInstruction()
		case eventBlock:
			if m.found.id == blockConstants {
				m.within((*Module).readConstants)
			}
		default:
			return m.calls
		}
	}
}

func (m *Module) readInstruction() {
	switch code := m.record.code; {
	case code == instructionCall:
		m.readCall()
	case instructionsWithResult>>code&1 != 0:
		var result Value
		if m.scope == ScopeDataFlow {
			result = m.traceInstruction(true)
		}
		m.values = append(m.values, result)
	case code == instructionStore && m.scope == ScopeDataFlow:
		m.traceInstruction(false)
	case instructionsWithoutResult>>code&1 == 0:
		m.failEntry(abi.FaultUnsupported, "instruction %d is not one of DXIL's", code)
	}
}

// readCall reads attributes, flags, perhaps the callee's type, the callee and arguments.
func (m *Module) readCall() {
	const flagExplicitType = 1 << 15
	if !m.need(3) {
		return
	}
	var buffer [9]uint32
	operands := buffer[:min(m.record.length, uint32(len(buffer)))]
	m.fillCurrent(operands)
	explicit, rest := operands[1]&flagExplicitType != 0, operands[2:]
	if explicit {
		if !m.need(4) {
			return
		}
		rest = rest[1:]
	}
	var result Value
	var signature *Type
	switch callee := m.Value(m.absolute(rest[0])); {
	case callee.Kind == ValueFunction:
		f := &m.functions[callee.First]
		result, signature = Value{ValueResult, callee.First, uint32(len(m.calls))}, m.signature(f.typ, f.pos)
		call := Call{m.record.start, FunctionID(callee.First), [...]ValueID{noValue, noValue, noValue, noValue, noValue}}
		for i, argument := range rest[1:min(len(rest), 1+len(call.Arguments))] {
			call.Arguments[i] = m.absolute(argument)
		}
		m.calls = append(m.calls, call)
	case explicit:
		signature = m.signature(TypeID(operands[2]), m.record.start)
	default:
		m.failEntry(abi.FaultUnsupported, "a call is indirect and does not give its type")
		return
	}
	if m.Type(signature.Element, signature.Pos()).Kind != TypeVoid {
		m.values = append(m.values, result)
	}
}

// absolute converts an instruction's relative operand to a value's ID. For a value that is
// defined later, the subtraction wraps around.
func (m *Module) absolute(operand uint32) ValueID {
	if m.relative {
		return ValueID(uint32(len(m.values)) - operand)
	}
	return ValueID(operand)
}
