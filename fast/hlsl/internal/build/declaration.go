package build

import (
	"strconv"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// declarations lists the enums and constants, if they are asked for.
func (b *Builder) declarations() {
	if !b.opts.Declarations {
		return
	}
	for _, e := range b.unit.Enums {
		r := e.Type.Record
		out := abi.Enum{Name: r.Name, Scope: e.Scope, Scoped: e.Scoped, Scalar: b.storedScalar(e.Type), Comment: b.text.Comment(r.Pos), Pos: b.text.Position(r.Pos)}
		for _, v := range e.Values {
			if v.Value.Scalar != types.NoScalar {
				out.Values = append(out.Values, abi.Enumerator{Name: b.text.Name(v.Name), Value: number(v.Value, out.Scalar), Comment: b.text.Comment(v.Pos)})
			}
		}
		if r.Fault == 0 && len(out.Values) == len(e.Values) {
			b.shader.Enums = append(b.shader.Enums, out)
		}
	}
	for _, c := range b.unit.Constants {
		if c.Innermost().IsNumeric() {
			b.constant(c)
		}
	}
}

func (b *Builder) constant(c sema.Constant) {
	values := b.unit.Value(c.Variable)
	if values == nil {
		return
	}
	t := c.Innermost()
	out := abi.Constant{Name: b.text.Name(c.Name), Scalar: b.storedScalar(t), Enum: t.EnumName(), Comment: b.text.Comment(c.Pos), Pos: b.text.Position(c.Pos)}
	if c.Scope != "" {
		out.Name = c.Scope + "::" + out.Name
	}
	switch t.Kind {
	case types.KindMatrix:
		out.Rows, out.Columns = t.Rows, t.Columns
	case types.KindVector:
		out.Columns = t.Columns
	}
	for array := c.Type; array.Kind == types.KindArray; array = array.Elem {
		out.Dims = append(out.Dims, uint32(array.Length))
	}
	for _, v := range values {
		out.Values = append(out.Values, number(v, out.Scalar))
	}
	b.shader.Constants = append(b.shader.Constants, out)
}

func (b *Builder) storedScalar(t *types.Type) abi.Scalar {
	if t.Kind == types.KindEnum && t.Record.Unsigned {
		return abi.ScalarUint32
	}
	return b.unit.Layouts.Stored(t.Scalar)
}

// number spells a value that is stored as s.
func number(c types.Constant, s abi.Scalar) abi.Number {
	switch {
	case s == abi.ScalarBool:
		return abi.Number(strconv.FormatBool(c.IsTrue()))
	case s == abi.ScalarFloat64:
		return abi.Number(strconv.FormatFloat(c.Float(), 'g', -1, 64))
	case c.Scalar.IsFloat():
		return abi.Number(strconv.FormatFloat(c.Float(), 'g', -1, 32))
	case s == abi.ScalarUint32:
		return abi.Number(strconv.FormatUint(uint64(uint32(c.Int())), 10))
	case s == abi.ScalarUint64:
		return abi.Number(strconv.FormatUint(uint64(c.Int()), 10))
	}
	return abi.Number(strconv.FormatInt(c.Int(), 10))
}
