package parse

import (
	"cmp"
	"math"

	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// An operand is what is known of an expression.
type operand struct {
	typ   *types.Type
	root  *symbol // the variable that writing to it would change; nil for a UAV, or if not known
	node  flow.Node
	key   flow.Node // of the innermost member of root that it is in, or 0
	value int32     // where its components start among the constants, or a string's token; 0 if not constant
	parts int32     // its aggregate, or 0
	whole bool      // it is all of root

	extent  extent // where in root it is
	settled int32  // of a struct, where its components start if only some need be constant; or 0
}

// An aggregate is a global struct or array whose members are told apart, so that
// using one of its resources does not count as using the rest.
type aggregate struct {
	node  flow.Node
	parts []operand
}

// maxConstant is how many components a value may have and still be folded.
const maxConstant = 1024

// componentSteps is what each counts for, given the memory that it keeps.
const componentSteps = 4

func unknown() operand { return operand{typ: types.Unknown} }

func (x operand) isKnown() bool { return x.value != 0 || x.parts != 0 }

// within gives x as a part of outer: the member with a given key, if that is not zero.
func (x operand) within(outer operand, key flow.Node) operand {
	x.root, x.key, x.whole = outer.root, cmp.Or(key, outer.key), false
	x.extent = extent{start: outer.extent.start, count: outer.extent.count}
	return x
}

// asKnown gives a known operand apart from where and on what condition it was found.
func (x operand) asKnown(p *Parser) operand {
	return operand{typ: x.typ, value: x.value, parts: x.parts, node: p.aggregates[x.parts].node}
}

func (p *Parser) aggregate(t *types.Type, parts []operand) operand {
	a := aggregate{p.joinAll(parts), p.operandArena.Copy(parts)}
	p.aggregates = append(p.aggregates, a)
	return operand{typ: t, node: a.node, parts: int32(len(p.aggregates) - 1)}
}

func (p *Parser) scalar(c types.Constant) operand {
	x := operand{typ: p.types.Scalar(c.Scalar)}
	if c.Scalar != types.NoScalar {
		x.value = int32(len(p.constants))
		p.constants = append(p.constants, c)
	}
	return x
}

// values gives the components of a constant, or nil.
func (p *Parser) values(x operand) []types.Constant {
	if x.value == 0 || x.typ.Kind == types.KindString {
		return nil
	}
	return p.constants[x.value:][:x.typ.Components()]
}

func (p *Parser) scalarValue(x operand) (types.Constant, bool) {
	if list := p.values(x); len(list) == 1 && x.typ.IsNumeric() {
		return list[0], true
	}
	return types.Constant{}, false
}

func (p *Parser) truth(x operand) (truth, known bool) {
	c, known := p.scalarValue(x)
	return c.IsTrue(), known
}

// fold gives the constant of type t with the given components, or else fallback.
func (p *Parser) fold(fallback operand, component func(i int) types.Constant) operand {
	t, start := fallback.typ, len(p.constants)
	n := t.Components()
	if n == 0 || n > maxConstant || !p.spend(int(n)*componentSteps) {
		return fallback
	}
	p.scalars = t.AppendScalars(p.scalars[:0])
	for i, s := range p.scalars {
		c := component(i).To(s)
		if c.Scalar == types.NoScalar {
			p.constants = p.constants[:start]
			return fallback
		}
		p.constants = append(p.constants, c)
	}
	return operand{typ: t, value: int32(start)}
}

// derive gives a value of type t that is computed from x.
func (p *Parser) derive(x operand, t *types.Type) operand {
	if x.typ.HasObjects() && !t.HasObjects() && t.Kind != types.KindUnknown {
		x.node = p.graph.Content(x.node)
	}
	return operand{typ: t, node: x.node}
}

// convert gives x as a value of type t, as a cast or an assignment does.
func (p *Parser) convert(x operand, t *types.Type) operand {
	from := x.typ
	if from == t || t.Kind == types.KindArray && t.Length == types.Unsized && from.Kind == types.KindArray {
		return x
	}
	if from.Object == types.HeapItem {
		p.use(t, p.tokens[max(p.at-1, 0)].Pos)
	}
	if p.converts(from) {
		x = p.either(x, p.callMethod(kwOperators, x))
	}
	x.node = p.rebuilt(x.node, t)
	result, list := p.derive(x, t), p.values(x)
	if len(list) == 0 || len(list) > 1 && int64(len(list)) < t.Components() {
		return result
	}
	return p.fold(result, func(i int) types.Constant { return componentAs(list, from, t, i) })
}

// componentAs gives component i of a constant that is splatted or truncated to type t.
func componentAs(list []types.Constant, from, t *types.Type, i int) types.Constant {
	if from.Kind == types.KindMatrix && t.Kind == types.KindMatrix {
		i = i/int(t.Columns)*int(from.Columns) + i%int(t.Columns)
	}
	return list[min(i, len(list)-1)]
}

// construct gives the value of type t that is made of the components of items.
func (p *Parser) construct(t *types.Type, items []operand) operand {
	count, constant, typed := int64(0), true, true
	for _, item := range items {
		count = min(count+item.typ.Components(), math.MaxInt32)
		constant = constant && p.values(item) != nil
		typed = typed && item.typ.Kind != types.KindUnknown
	}
	if t.Kind == types.KindArray && t.Length == types.Unsized && typed && t.Elem.Components() > 0 {
		t = p.types.Array(t.Elem, count/t.Elem.Components())
	}
	if !constant && p.frame.this == nil && p.isMemberwise(t, items) {
		return p.aggregate(t, items)
	}
	result := operand{typ: t, node: p.rebuilt(p.joinAll(items), t)}
	if count != t.Components() {
		return result
	}
	if !constant {
		if typed {
			result.settled = p.settledList(t, items)
		}
		return result
	}
	var rest []types.Constant
	return p.fold(result, func(int) types.Constant {
		for len(rest) == 0 {
			rest, items = p.values(items[0]), items[1:]
		}
		c := rest[0]
		rest = rest[1:]
		return c
	})
}

// isMemberwise reports whether items are the members or elements of t, one for
// one, and if so converts each.
func (p *Parser) isMemberwise(t *types.Type, items []operand) bool {
	member := func(int) *types.Type { return t.Elem }
	switch {
	case t.Kind == types.KindStruct && len(t.Record.Fields) == len(items):
		member = func(i int) *types.Type { return t.Record.Fields[i].Type }
	case t.Kind != types.KindArray || t.Length != int64(len(items)):
		return false
	}
	for i, item := range items {
		if item.typ.Components() != member(i).Components() {
			return false
		}
	}
	for i, item := range items {
		items[i] = p.convert(item, member(i))
		items[i] = items[i].within(operand{}, 0)
	}
	return true
}

// part gives member or element i of x, which has type t and starts at a given component.
func (p *Parser) part(x operand, i int, t *types.Type, component int64) operand {
	result := p.derive(x, t)
	switch {
	case x.parts != 0:
		result = p.aggregates[x.parts].parts[i]
	case x.value != 0 && t.Components() > 0:
		result.value = x.value + int32(component)
	}
	return result.within(x, 0)
}
