package flow

import (
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// convert replaces the value from base on by one of another type.
func (a *Analyzer) convert(base int, from, to *types.Type) {
	if from == to {
		return
	}
	have, want := len(a.stack)-base, a.width(to)
	switch {
	case want == 0, from.Kind == types.KindObject && to.Kind == types.KindObject:
		a.stack = a.stack[:base+want]
	case from.IsBufferView() && isAggregate(to):
		var p place
		a.contents(&p, a.stack[base], from.Elem)
		a.stack = a.stack[:base]
		a.load(&p)
		a.convert(base, from.Elem, to)
	case from.IsNumeric() && have == 1:
		v := a.stack[base]
		a.stack = a.stack[:base]
		a.splat(v, from.Scalar, to)
	case from.IsNumeric() && to.IsNumeric() && want <= have:
		columns := int(to.Columns) // of a row of from, as far as they count
		if from.Kind == types.KindMatrix && to.Kind == types.KindMatrix && to.Columns <= from.Columns && to.Rows <= from.Rows {
			columns = int(from.Columns)
		}
		for i := range want {
			v := a.stack[base+i/int(to.Columns)*columns+i%int(to.Columns)]
			a.stack[base+i] = a.graph.Convert(v, from.Scalar, to.Scalar)
		}
		a.stack = a.stack[:base+want]
	case startsWith(from, to) && want <= have && !a.shapeOf(from).folded:
		a.stack = a.stack[:base+want]
	case a.isFlat(from) && a.isFlat(to) && (want <= have || have == 1):
		a.scalars = from.AppendScalars(a.scalars[:0])
		a.recast(base, to)
	default:
		a.lump(base, want)
	}
}

// recast replaces the values from base on, whose types are in a.scalars, by the
// components of a flat type. The last is repeated if there are too few.
func (a *Analyzer) recast(base int, to *types.Type) {
	have := len(a.scalars)
	a.scalars = to.AppendScalars(a.scalars)
	a.steps += len(a.scalars)
	for i, s := range a.scalars[have:] {
		source := min(i, have-1)
		a.push(a.graph.Convert(a.stack[base+source], a.scalars[source], s))
	}
	a.settle(base, base+have)
}

// splat pushes a value of type t, each of whose components is v.
func (a *Analyzer) splat(v ssa.Value, from types.Scalar, t *types.Type) {
	base, n := len(a.stack), a.width(t)
	a.steps += 1 + n
	switch {
	case n == 0:
	case t.IsNumeric():
		v = a.graph.Convert(v, from, t.Scalar)
		for range n {
			a.push(v)
		}
	case t.Kind == types.KindArray:
		a.splat(v, from, t.Elem)
		for i := base; len(a.stack) < base+n; i++ {
			a.push(a.stack[i])
		}
	case t.Kind == types.KindStruct && !a.shapeOf(t).folded && !a.exhausted():
		for i := range t.Record.Fields {
			a.splat(v, from, t.Record.Fields[i].Type)
		}
	case t.Kind == types.KindObject:
		a.push(ssa.Undefined)
	default:
		a.pushOpaque(n, v)
	}
}

func (a *Analyzer) pushZeros(t *types.Type) { a.splat(ssa.False, types.Bool, t) }

// construct lowers a constructor or an initializer list.
func (a *Analyzer) construct(e *sema.Expr) {
	base, flat := len(a.stack), a.isFlat(e.Type)
	for _, arg := range e.Args {
		start := len(a.stack)
		a.eval(arg)
		flat = flat && a.isFlat(arg.Type)
		for i := start; e.Type.IsNumeric() && arg.Type.IsNumeric() && i < len(a.stack); i++ {
			a.stack[i] = a.graph.Convert(a.stack[i], arg.Type.Scalar, e.Type.Scalar)
		}
	}
	if !flat || len(a.stack)-base != a.width(e.Type) {
		a.lump(base, a.width(e.Type))
		return
	}
	a.scalars = a.scalars[:0]
	for _, arg := range e.Args {
		if t := arg.Type; e.Type.IsNumeric() && t.IsNumeric() {
			for range a.width(t) {
				a.scalars = append(a.scalars, e.Type.Scalar)
			}
		} else {
			a.scalars = t.AppendScalars(a.scalars)
		}
	}
	a.recast(base, e.Type)
	a.truncateBitfields(base, e.Type)
}

// truncateBitfields cuts the members of a struct that has just been made down to their bits.
func (a *Analyzer) truncateBitfields(base int, t *types.Type) {
	for i := 0; t.Kind == types.KindStruct && i < len(t.Record.Fields); i++ {
		if f := &t.Record.Fields[i]; f.Bitfield && f.Bits > 0 {
			at := base + int(a.shapeOf(t).fields[i].slot)
			a.stack[at] = a.truncate(a.stack[at], &place{typ: f.Type, bits: uint8(min(f.Bits, 64))})
		}
	}
}
