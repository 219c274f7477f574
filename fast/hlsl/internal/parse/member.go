package parse

import (
	flow "github.com/dxabi/dxabi/fast/hlsl/internal/parse/graph"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// DXC splits structs into their members, and drops what is stored in one that
// nothing reads. Here each member of each struct type has a key in the graph.
// Reading the member depends on the key, and a store into it is a gate.
//
// So that a use which is not understood errs on the safe side, an operand that
// is a struct depends on the keys of all its members. Only code that keeps the
// struct's type, or picks a member, takes those away.

// whole gives the node of an operand of type t that is read from storage.
func (p *Parser) whole(stored flow.Node, t *types.Type) flow.Node {
	if t = t.Innermost(); t.Kind != types.KindStruct || stored == 0 {
		return stored
	}
	return p.graph.Whole(stored, p.keysOf(t))
}

// moved gives what to store of x, in a place of type t that is read by way of [Parser.whole].
func (p *Parser) moved(x operand, t *types.Type) flow.Node {
	if x.typ != t || t.Innermost().Kind != types.KindStruct {
		return x.node
	}
	return p.graph.Unread(x.node)
}

// rebuilt gives the node of a value of type t that is made of other things' components.
func (p *Parser) rebuilt(from flow.Node, t *types.Type) flow.Node {
	if from == 0 || t.Innermost().Kind != types.KindStruct {
		return from
	}
	return p.graph.Variable(from) // out of the reach of Unread
}

// storable gives what to store of x in a place. Others may read all of it, unless
// that is a local.
func (p *Parser) storable(x, place operand) flow.Node {
	if v := place.root; v == nil || v.kind != localSymbol || v.shared {
		return x.node
	}
	return p.moved(x, place.typ)
}

// keysOf gives a node that depends on the keys of all that is in a struct.
func (p *Parser) keysOf(t *types.Type) flow.Node {
	s := p.scopeOf(t)
	if s.keys == 0 {
		s.keys = p.graph.Variable(0)
	}
	if !s.nestedKeys && t.Record.Complete && !p.halted {
		s.nestedKeys = true
		for _, f := range t.Record.Fields {
			if inner := f.Innermost(); inner.Kind == types.KindStruct {
				p.graph.Assign(s.keys, p.keysOf(inner))
			}
		}
	}
	return s.keys
}

// keyOf gives the key of a field, or 0 if it has none.
func (p *Parser) keyOf(field *symbol) flow.Node {
	if field.origin != nil || field.Kind == types.KindUnknown {
		return 0
	}
	if field.node == 0 {
		field.node = p.graph.Variable(0)
		p.graph.Assign(p.keysOf(field.scope.record), field.node)
	}
	return field.node
}

// readField gives a field of x, which owner declares: its struct or a base of that.
func (p *Parser) readField(x operand, field *symbol, owner *scope) operand {
	return p.settleField(p.pickField(x, field, owner), x, field)
}

func (p *Parser) pickField(x operand, field *symbol, owner *scope) operand {
	for x.isKnown() && x.typ.Kind == types.KindStruct && x.typ != owner.record {
		base := p.baseOf(x.typ)
		if base == nil {
			break
		}
		x = p.part(x, 0, base, 0)
	}
	key := p.keyOf(field)
	if !x.isKnown() || x.typ != owner.record || int(field.index) >= len(x.typ.Record.Fields) || key == 0 {
		if key != 0 && x.node != 0 {
			x.node = p.graph.Join(p.moved(x, x.typ), key)
		}
		result := p.derive(x, field.Type)
		result.node = p.whole(result.node, field.Type)
		return result.within(x, key)
	}
	fields, component := x.typ.Record.Fields, int64(0)
	if fields[field.index].Bitfield {
		x.value, x.parts = 0, 0
	}
	for i := 0; x.value != 0 && i < int(field.index); i++ {
		component += fields[i].Components()
		p.steps++
	}
	return p.part(x, int(field.index), field.Type, component).within(x, key)
}
