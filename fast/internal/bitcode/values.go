package bitcode

// A ValueID is an index into the values: the module's, then those of one function.
type ValueID uint32

// A ValueKind is what is known of a value.
type ValueKind uint8

// The kinds of value.
const (
	ValueOther    ValueKind = iota
	ValueZero               // the zero of any type
	ValueInteger            // First is its low 32 bits
	ValuePair               // an aggregate of the values First and Second
	ValueFunction           // First is its FunctionID
	ValueResult             // of a call of the FunctionID First, which is call Second of its body

	// The rest appear only under [ScopeDataFlow].

	ValueQuad        // an aggregate of four values, which [Module.Quad] gives
	ValueVariable    // First is its index among the variables
	ValueAddress     // a constant cast of, or address within, the value First
	ValueInstruction // the result of instruction First of its body
)

// A Value is a constant, a global or the result of an instruction.
type Value struct {
	Kind          ValueKind
	First, Second uint32
}

// Integer gives the low 32 bits of v, if it is a constant integer.
func (v Value) Integer() (n uint32, ok bool) {
	return v.First, v.Kind == ValueInteger || v.Kind == ValueZero
}

// The records of a constants block.
const (
	constantSetType         = 1
	constantNull            = 2
	constantInteger         = 4
	constantAggregate       = 7
	constantCast            = 11
	constantAddress         = 12
	constantAddressInBounds = 20
)

func (m *Module) readConstants() {
	for m.nextRecord() {
		var v Value
		switch m.record.code {
		case constantSetType:
			continue
		case constantNull:
			v.Kind = ValueZero
		case constantInteger:
			m.need(1)
			n, _ := m.pair()
			sign := -(n & 1)
			v.Kind, v.First = ValueInteger, uint32(n>>1^sign-sign)
		case constantAggregate:
			if m.record.length == 2 {
				first, second := m.pair()
				v = Value{ValuePair, saturate(first), saturate(second)}
			} else if m.record.length == 4 && m.scope == ScopeDataFlow {
				v = m.readQuad()
			}
		case constantCast, constantAddress, constantAddressInBounds:
			if m.record.length >= 3 && m.scope == ScopeDataFlow {
				var operands [3]uint32 // the kind of cast or the type pointed to, the operand's type, the operand
				m.fillCurrent(operands[:])
				v = Value{Kind: ValueAddress, First: operands[2]}
			}
		}
		m.values = append(m.values, v)
	}
}

func (m *Module) readQuad() Value {
	var operands [4]uint32
	m.fillCurrent(operands[:])
	for _, id := range operands {
		m.elements = append(m.elements, ValueID(id))
	}
	return Value{Kind: ValueQuad, First: uint32(len(m.elements) - len(operands))}
}

// Quad gives the elements of v, which is of kind [ValueQuad].
func (m *Module) Quad(v Value) [4]ValueID { return [4]ValueID(m.elements[v.First:]) }

// Value gives a value. Nothing is known of one that is not defined.
func (m *Module) Value(id ValueID) Value {
	if uint64(id) < uint64(len(m.values)) {
		return m.values[id]
	}
	return Value{}
}
