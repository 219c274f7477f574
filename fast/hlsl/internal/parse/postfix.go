package parse

import (
	"bytes"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (p *Parser) postfix(x operand) operand {
	for {
		switch p.tok {
		case pp.Dot, pp.Arrow:
			p.next()
			x = p.access(x)
		case pp.LBracket:
			p.next()
			x = p.index(x, p.enclosed(pp.RBracket))
		case pp.LParen:
			args := p.argumentList(x)
			x = p.callMethod(operatorName(pp.LParen), args...)
			p.dropOperands(args)
		case pp.PlusPlus, pp.MinusMinus:
			p.next()
			x = p.step(x)
		default:
			return x
		}
		if !p.spend(0) {
			return x
		}
	}
}

// contents gives a ConstantBuffer<T> as the T that it stands for, and anything else as it is.
func (p *Parser) contents(x operand) operand {
	if !x.typ.IsBufferView() {
		return x
	}
	inner := p.derive(x, x.typ.Elem)
	inner.parts = x.parts
	return inner
}

// callMethod applies an operator that a struct, args[0], may define.
func (p *Parser) callMethod(name pp.Symbol, args ...operand) operand {
	base := len(p.operands)
	p.operands = append(p.operands, args...)
	list := p.operands[base:]
	defer p.dropOperands(list)
	list[0] = p.contents(list[0])
	e := entity{name: name, qualifier: p.scopeOf(list[0].typ)}
	if e.sym, e.owner = p.member(e.qualifier, name, anySymbol); e.sym != nil {
		return p.callWith(&e, list)
	}
	result := operand{typ: types.Unknown, node: p.joinAll(list)}
	if list[0].typ.Kind == types.KindUnknown && p.names[name].methods != nil {
		return p.either(result, p.callWith(&e, list))
	}
	if free := (entity{name: name}); p.names[name].global != nil || p.names[name].isMember {
		if free.sym, free.owner = p.lookup(name, anySymbol); free.sym != nil && free.owner.kind != recordScope {
			p.operands = append(append(p.operands[:base], operand{typ: types.Void}), args...)
			result = p.either(result, p.callWith(&free, p.operands[base:]))
			p.operands = p.operands[:base+len(list)]
		}
	}
	return result
}

func (p *Parser) index(x, i operand) operand {
	t, length := x.typ, int64(x.typ.Columns)
	var elem *types.Type
	switch {
	case t.Kind == types.KindArray:
		elem, length = t.Elem, t.Length
	case t.Kind == types.KindMatrix:
		elem, length = p.types.Numeric(t.Scalar, 0, int(t.Columns)), int64(t.Rows)
	case t.IsNumeric():
		elem = p.types.Scalar(t.Scalar)
	case t.Kind == types.KindObject && !t.IsBufferView():
		if elem = t.Elem; elem == nil || t.Role() == types.RoleOpaque && bytes.HasSuffix([]byte(t.Object.Traits().Name), []byte("Array")) {
			elem = types.Unknown
		}
		x.root = nil // writing here writes to the resource
	default:
		result := p.callMethod(operatorName(pp.LBracket), x, i)
		if t.Kind == types.KindUnknown {
			result.root = x.root
		}
		return result
	}
	if c, ok := p.scalarValue(i); ok && x.isKnown() && c.Int() >= 0 && c.Int() < length {
		return p.part(x, int(c.Int()), elem, c.Int()*elem.Components())
	}
	x.node = p.moved(x, t)
	result := p.derive(x, elem)
	result.node = p.whole(p.graph.Join(result.node, i.node), elem)
	return result.within(x, 0)
}

// access reads what follows a ".".
func (p *Parser) access(x operand) operand {
	x = p.contents(x)
	if p.acceptWord(kwTemplate); x.typ.Kind == types.KindStruct {
		return p.accessStruct(x)
	}
	pos := p.pos()
	e := entity{name: p.memberName(), qualifier: p.nowhere}
	name := p.text.Bytes(e.name)
	if x.typ.IsNumeric() {
		return p.swizzle(x, name)
	}
	if p.tok == pp.Less && (string(name) == "Load" || string(name) == "Store" || p.names[e.name].isTemplate && p.atCallWithArguments()) {
		e.args = p.functionArguments()
	}
	switch {
	case p.tok == pp.LParen && x.typ.Kind == types.KindObject:
		args := p.argumentList(x)
		defer p.dropOperands(args)
		return p.builtinMethod(name, e.args, args, pos)
	case p.tok == pp.LParen:
		args := p.argumentList(x)
		defer p.dropOperands(args)
		p.builtinMethod(name, e.args, args, pos)
		return p.either(p.opaque(args), p.callWith(&e, args))
	case x.typ.Kind == types.KindObject && (e.name == kwMips || e.name == kwSample):
		return operand{typ: p.types.Array(x.typ, types.Unsized), node: x.node}
	case x.typ.Kind == types.KindArray && e.name == kwLength && x.typ.Length > 0:
		return p.scalar(types.Integer(types.Uint, x.typ.Length))
	}
	return operand{typ: types.Unknown, node: x.node, root: x.root}
}

// atCallWithArguments looks ahead for "<...>(".
func (p *Parser) atCallWithArguments() bool {
	defer p.rewind(p.cursor)
	return p.skipAngles() && p.tok == pp.LParen
}

func (p *Parser) accessStruct(x operand) operand {
	e := entity{qualifier: p.scopeOf(x.typ)}
	if p.peek().Kind == pp.ColonColon { // x.Base::member
		e = p.name(anySymbol)
	} else {
		p.nameComponent(&e, anySymbol)
	}
	switch {
	case e.sym != nil && e.sym.kind == fieldSymbol:
		return p.readField(x, e.sym, e.owner)
	case e.sym != nil && e.sym.kind < fieldSymbol:
		return p.read(e.sym, e.owner)
	case p.tok == pp.LParen:
		return p.call(&e, x)
	}
	return operand{typ: types.Unknown, node: x.node, root: x.root}
}

// swizzle gives the components of a scalar, vector or matrix that a name such as
// xy or _m00_m11 selects.
func (p *Parser) swizzle(x operand, name []byte) operand {
	count := len(name)
	if x.typ.Kind == types.KindMatrix {
		count = bytes.Count(name, []byte("_"))
	}
	result := operand{typ: types.Unknown, node: x.node}
	switch {
	case count == 1:
		result.typ = p.types.Scalar(x.typ.Scalar)
	case count >= 2 && count <= 4:
		result.typ = p.types.Numeric(x.typ.Scalar, 0, count)
	}
	if list := p.values(x); list != nil && x.typ.Kind != types.KindMatrix {
		result = p.fold(result, func(i int) types.Constant {
			if at := bytes.IndexByte([]byte("xyzwrgba"), name[i]); at >= 0 && at%4 < len(list) {
				return list[at%4]
			}
			return types.Constant{}
		})
	}
	return result.within(x, 0)
}

// builtinMethod calls a method of a built-in object, args[0].
func (p *Parser) builtinMethod(name []byte, explicit []*types.Type, args []operand, pos pp.Pos) operand {
	object := args[0]
	has := func(prefix string) bool { return bytes.HasPrefix(name, []byte(prefix)) }
	t, pure := p.methodResult(object.typ, name)
	switch {
	case has("Load") && len(explicit) == 1:
		t = explicit[0]
		p.useAs(t, abi.RulesStructured, pos)
	case has("Store") && len(explicit) == 1:
		p.useAs(explicit[0], abi.RulesStructured, pos)
	case has("Store") && len(args) == 3 && object.typ.Object.Traits().Kind == abi.KindRawBuffer:
		p.useAs(args[2].typ, abi.RulesStructured, pos)
	case has("IncrementCounter"), has("DecrementCounter"), has("Append"), has("Consume"):
		p.include(footprint{counters: object.node})
	}
	if object.typ.Role() == types.RoleResource {
		args[0].root = nil
	}
	if !pure {
		p.opaque(args)
	}
	result := operand{typ: t, node: p.graph.Content(p.joinAll(args))}
	for i, arg := range args[1:] {
		isStatus := i > 0 && i == len(args)-2 && arg.typ.Kind == types.KindScalar && arg.typ.Scalar == types.Uint
		mayBeLevel := i == 0 && len(args) > 3 && arg.root == nil // the one argument of GetDimensions that it does not write
		if isStatus && arg.root != nil && arg.root.kind != uniformSymbol || has("GetDimensions") && !mayBeLevel {
			p.modify(arg, result.node)
		}
	}
	return result
}

// methodResult gives the type of a built-in method, and whether it changes nothing but its arguments.
func (p *Parser) methodResult(object *types.Type, name []byte) (t *types.Type, pure bool) {
	has := func(prefix string) bool { return bytes.HasPrefix(name, []byte(prefix)) }
	elem := object.Elem
	if elem == nil {
		elem = types.Unknown
	}
	switch {
	case has("IncrementCounter"), has("DecrementCounter"):
		return p.types.Scalar(types.Uint), false
	case has("Consume"), string(name) == "Get":
		return elem, false
	case object.Role() != types.RoleResource:
		return p.queryResult(name), false
	case has("SampleCmp"), has("CalculateLevelOfDetail"):
		return p.types.Scalar(types.Float), true
	case has("Load") && object.Elem == nil:
		if last := name[len(name)-1]; last >= '2' && last <= '4' {
			return p.types.Numeric(types.Uint, 0, int(last-'0')), true
		}
		return p.types.Scalar(types.Uint), true
	case has("Load"), has("Sample"):
		return elem, true
	case has("GatherRaw"):
		return types.Unknown, true
	case has("Gather"):
		return p.types.Numeric(elem.Scalar, 0, 4), true
	case has("GetSamplePosition"):
		return p.types.Numeric(types.Float, 0, 2), true
	}
	return types.Void, has("GetDimensions")
}

// queryResult gives the type of a method of a ray query or hit object, by how its name ends.
func (p *Parser) queryResult(name []byte) *types.Type {
	ends := func(suffix string) bool { return bytes.HasSuffix(name, []byte(suffix)) }
	switch {
	case ends("Index"), ends("ID"), ends("Status"), ends("Type"), ends("Flags"):
		return p.types.Scalar(types.Uint)
	case ends("Proceed"), ends("FrontFace"), ends("NonOpaque"):
		return p.types.Scalar(types.Bool)
	case ends("RayT"), ends("TMin"):
		return p.types.Scalar(types.Float)
	case ends("Barycentrics"):
		return p.types.Numeric(types.Float, 0, 2)
	case ends("Origin"), ends("Direction"):
		return p.types.Numeric(types.Float, 0, 3)
	}
	return types.Unknown
}
