package bitcode

// A ValueID is an index into the values: the module's, then those of one function.
type ValueID uint32

// A Value is what is known of a constant, a global or the result of an instruction.
type Value struct {
	IsInteger   bool         // a constant one, or the zero of any type
	Integer     uint32       // its low bits
	IsZero      bool         // written as the zero of its type
	Elements    []ValueID    // of a constant aggregate
	Call        *Call        // that gave it
	Instruction *Instruction // that gave it, under [ScopeDataFlow]

	function *Function
	variable *Variable
	base     *ValueID // of a constant cast or address
}

func (m *Module) readConstant(r record) {
	const setType, null, integer, aggregate, cast, address, addressInBounds = 1, 2, 4, 7, 11, 12, 20
	var v Value
	switch {
	case r.code == setType:
		return
	case r.code == null:
		v = Value{IsInteger: true, IsZero: true}
	case r.code == integer && m.need(r, 1): // the sign in the lowest bit, then the magnitude
		v = Value{IsInteger: true, Integer: uint32(r.operands[0] / 2)}
		if r.operands[0]%2 == 1 {
			v.Integer = -v.Integer
		}
	case (r.code == cast || r.code == address || r.code == addressInBounds) && len(r.operands) >= 3:
		v.base = new(ValueID(r.index(2))) // after the kind of cast or the type pointed to, and its own type
	case r.code == aggregate:
		for i := range r.operands {
			v.Elements = append(v.Elements, ValueID(r.index(i)))
		}
	}
	m.values = append(m.values, v)
}

// Value gives a value. Nothing is known of one that is not defined.
func (m *Module) Value(id ValueID) Value {
	if int64(id) >= int64(len(m.values)) {
		return Value{}
	}
	return m.values[id]
}
