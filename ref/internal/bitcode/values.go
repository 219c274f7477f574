package bitcode

// A ValueID is an index into the values: the module's, then those of one function.
type ValueID uint32

// A Value is what is known of a constant, a global or the result of an instruction.
type Value struct {
	IsInteger bool      // a constant one, or the zero of any type
	Integer   uint32    // its low bits
	IsZero    bool      // written as the zero of its type
	Elements  []ValueID // of a constant aggregate
	ResultOf  *Function // the function whose call gave it
	function  *Function
}

func (m *Module) readConstant(r record) {
	const setType, null, integer, aggregate = 1, 2, 4, 7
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
