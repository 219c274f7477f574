package spirv

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// value gives an integer constant that fits in 32 bits. A specialization constant has its default.
func (r *Reader) value(id uint32) (n uint32, known bool) {
	c := r.find(id)
	if c.op != opConstant && c.op != opSpecConstant {
		return c.computed, c.isComputed
	}
	return r.word(c.definition, 3), r.length(c.definition) == 4 || r.word(c.definition, 4) == 0
}

// constant gives a length or size, which the instruction user needs.
func (r *Reader) constant(id uint32, user instruction) uint32 {
	n, known := r.value(id)
	if !known {
		r.fail(abi.FaultUnsupported, user, "a length or size is not a 32-bit constant, or is an expression that dxabi cannot evaluate")
		return 1
	}
	return n
}

// compute evaluates an OpSpecConstantOp, if it is integer arithmetic on two operands.
func (r *Reader) compute(at instruction) (uint32, bool) {
	if r.length(at) != 6 {
		return 0, false
	}
	a, knownA := r.value(r.word(at, 4))
	b, knownB := r.value(r.word(at, 5))
	const add, subtract, multiply, divide, signedDivide, shiftRight, shiftLeft = 128, 130, 132, 134, 135, 194, 196
	switch op := r.word(at, 3); {
	case !knownA || !knownB:
	case op == add:
		return a + b, true
	case op == subtract:
		return a - b, true
	case op == multiply:
		return a * b, true
	case op == divide && b != 0:
		return a / b, true
	case op == signedDivide && b != 0:
		return uint32(int32(a) / int32(b)), true
	case op == shiftRight:
		return a >> b, true
	case op == shiftLeft:
		return a << b, true
	}
	return 0, false
}

func (r *Reader) describeSpecConstants() []abi.SpecConstant {
	r.specConstants = r.specConstants[:0]
	for _, id := range r.constants {
		c := r.find(id)
		if !c.has(specID) {
			continue
		}
		out := abi.SpecConstant{Name: r.names.String(r.nameOf(&c.annotations)), ID: c.values[specID], Type: r.scalarOf(r.operand(c, 1))}
		switch {
		case out.Type == abi.ScalarNone:
			r.fail(abi.FaultUnsupported, c.definition, "a specialization constant is of a type that dxabi does not know")
		case c.op == opSpecConstantTrue:
			out.Bits = 1
		case c.op == opSpecConstant && out.Type.Size() == 8 && r.length(c.definition) > 4:
			out.Bits = uint64(r.word(c.definition, 4))<<32 | uint64(r.word(c.definition, 3))
		case c.op == opSpecConstant:
			out.Bits = uint64(r.word(c.definition, 3)) & (1<<(8*out.Type.Size()) - 1)
		}
		r.specConstants = append(r.specConstants, out)
	}
	return slices.Clip(r.specConstants)
}
