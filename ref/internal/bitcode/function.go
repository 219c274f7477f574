package bitcode

import (
	"iter"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Function is one that is declared or defined.
type Function struct {
	Pos      Pos
	Defined  bool
	Internal bool // hidden from other modules
	typ      TypeID
	symbol   record // its value's ID, then its name
}

// A Call is a direct call of a function.
type Call struct {
	Pos       Pos
	Callee    *Function
	arguments []ValueID
}

// Argument gives argument i of a call. Nothing is known of one that it lacks.
func (m *Module) Argument(c *Call, i int) Value {
	if i >= len(c.arguments) {
		return Value{}
	}
	return m.Value(c.arguments[i])
}

func (m *Module) readSymbol(r record) {
	const value = 1
	if r.code == value && m.need(r, 1) {
		if f := m.Value(ValueID(r.index(0))).function; f != nil {
			f.symbol = r
		}
	}
}

// FunctionName gives a function's name.
func (m *Module) FunctionName(f *Function) string {
	if text := m.look(f.symbol).text(); text != "" {
		return text[1:]
	}
	return ""
}

// signature gives a function type, which older writers give by a pointer to it.
func (m *Module) signature(id TypeID, from Pos) *Type {
	t := m.Type(id, from)
	if t.Kind == TypePointer {
		t = m.Element(t)
	}
	if t.Kind != TypeFunction {
		m.Fail(abi.FaultCorrupt, from, "type %d is not a function's", id)
	}
	return t
}

// Result gives the type that a function returns.
func (m *Module) Result(f *Function) *Type { return m.Element(m.signature(f.typ, f.Pos)) }

// LastParameter gives the type of a function's last parameter, or its result if it has none.
func (m *Module) LastParameter(f *Function) *Type {
	t := m.signature(f.typ, f.Pos)
	if types := m.Members(t); len(types) > 0 {
		return m.Type(types[len(types)-1], t.Pos)
	}
	return &Type{}
}

// A Body is the code of a function.
type Body struct {
	Function     *Function
	Calls        []*Call        // the direct ones
	Instructions []*Instruction // under [ScopeDataFlow]
}

// Bodies yields the function bodies, which come in the order in which
// the functions were defined. A body is read whole first, since an instruction may use a
// later one's result, and its values are the module's while it is yielded.
func (m *Module) Bodies() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		var defined []*Function
		for _, f := range m.Functions {
			if f.Defined {
				defined = append(defined, f)
			}
		}
		if len(m.bodies) > 0 && len(m.bodies) != len(defined) {
			m.Fail(abi.FaultCorrupt, 0, "%d functions are defined, but there are %d bodies", len(defined), len(m.bodies))
		}
		globals := len(m.values)
		for i := 0; i < len(m.bodies) && !m.Failed(); i++ {
			m.values = m.values[:globals]
			body := m.readBody(defined[i], m.bodies[i])
			if m.Failed() || !yield(body) {
				return
			}
		}
	}
}

// readBody numbers a function's parameters, its constants, then its instructions' results.
func (m *Module) readBody(f *Function, contents block) Body {
	body := Body{Function: f}
	parameters := m.signature(f.typ, f.Pos).Len
	m.countEntries(parameters, f.Pos)
	if m.Failed() {
		return body
	}
	m.values = append(m.values, make([]Value, parameters)...)
	m.walk(contents, func(r record) {
		var in *Instruction
		if m.scope == ScopeDataFlow {
			in = m.instruction(r)
		}
		if in != nil {
			body.Instructions = append(body.Instructions, in)
		}
		switch r.code {
		case 34:
			call := m.readCall(r)
			if call != nil {
				body.Calls = append(body.Calls, call)
			}
		case 2, 3, 9, 28, // arithmetic, casts, comparisons
			5, 29, 16, // select, phi
			6, 7, 8, 26, 27, // elements of vectors and aggregates
			4, 30, 43, 19, 20, 41, 23, // addresses, alloca, loads, va_arg
			37, 38, 46: // atomics
			m.values = append(m.values, Value{Instruction: in})
		case 1, 33, 35, // the number of basic blocks, debug locations
			10, 11, 12, 15, 31, // terminators
			24, 42, 44, 45, 36: // stores, fence
		default:
			m.Fail(abi.FaultUnsupported, r.pos, "instruction %d is not one of DXIL's", r.code)
		}
	}, func(b block) {
		if b.kind == blockConstants {
			m.walk(b, m.readConstant, nil)
		}
	})
	return body
}

// readCall reads attributes, flags, perhaps the callee's type, the callee and arguments.
// It gives nil for an indirect call.
func (m *Module) readCall(r record) *Call {
	if !m.need(r, 3) {
		return nil
	}
	explicitType, first := r.index(1)&(1<<15) != 0, 2
	if explicitType {
		first++
	}
	if !m.need(r, first+1) {
		return nil
	}
	var ids []ValueID
	for i := first; i < len(r.operands); i++ {
		ids = append(ids, m.operand(r.index(i)))
	}
	call := &Call{r.pos, m.Value(ids[0]).function, ids[1:]}
	var signature *Type
	switch {
	case call.Callee != nil:
		signature = m.signature(call.Callee.typ, call.Callee.Pos)
	case explicitType:
		call, signature = nil, m.signature(TypeID(r.index(2)), r.pos)
	default:
		m.Fail(abi.FaultUnsupported, r.pos, "a call is indirect and does not give its type")
		return nil
	}
	if m.Element(signature).Kind != TypeVoid {
		m.values = append(m.values, Value{Call: call})
	}
	return call
}
