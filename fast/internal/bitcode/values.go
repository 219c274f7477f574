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
	ValueResult             // of a call of the FunctionID First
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
	constantSetType   = 1
	constantNull      = 2
	constantInteger   = 4
	constantAggregate = 7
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
			}
		}
		m.values = append(m.values, v)
	}
}

// Value gives a value. Nothing is known of one that is not defined.
func (m *Module) Value(id ValueID) Value {
	if uint64(id) < uint64(len(m.values)) {
		return m.values[id]
	}
	return Value{}
}
