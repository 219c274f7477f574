package flow

import (
	"math"

	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// What DXC's unroller counts for an access, with the call that makes its handle. They
// are a little high, since unrolling a loop that DXC does not could lose a resource.
const (
	resourceCost = 20
	uniformCost  = 4
)

func (a *Analyzer) push(v ssa.Value) { a.stack = append(a.stack, v) }

// pushOpaque pushes n different values that depend on one.
func (a *Analyzer) pushOpaque(n int, on ssa.Value) {
	a.steps += n
	for range n {
		a.push(a.graph.Opaque(on, ssa.None))
	}
}

// gather pops the stack down to base, and gives something that depends on all that was there.
func (a *Analyzer) gather(base int) ssa.Value {
	all := a.graph.Gather(ssa.None, a.stack[base:]...)
	a.stack = a.stack[:base]
	return all
}

// settle moves the values from the given height on down to base.
func (a *Analyzer) settle(base, from int) { a.stack = append(a.stack[:base], a.stack[from:]...) }

// lane gives how far component i of p is from its start.
func (p *place) lane(i int) int32 {
	switch {
	case p.lumped:
		return 0
	case p.swizzled:
		return int32(p.lanes[i&3])
	}
	return int32(i)
}

// load pushes the value in a place.
func (a *Analyzer) load(p *place) {
	n := a.width(p.typ)
	switch {
	case p.space == inSlots:
		a.loadSlots(p, n)
	case p.space == inDevice:
		a.pushOpaque(n, p.address)
	default:
		a.loadParts(p)
	}
}

func (a *Analyzer) loadSlots(p *place, n int) {
	first := slot(p.at.slot)
	a.steps += n * (1 + len(p.choices))
	uncertain := p.shared || p.choices != nil || first < 0 && a.globals[p.root].escaped
	for i := range n {
		s := first + slot(p.lane(i))
		switch {
		case a.exhausted():
			a.push(ssa.Undefined)
		case uncertain:
			a.graph.Cost += 2
			a.push(a.graph.Either(a.graph.With(a.anyChoice(p, s), p.address), ssa.None))
		default:
			a.push(a.read(s))
		}
	}
}

// loadParts pushes what is in a space that tells members apart.
func (a *Analyzer) loadParts(p *place) {
	t := p.typ
	if !isAggregate(t) || p.lumped {
		for i := range a.width(t) {
			a.push(a.component(p, i))
		}
		return
	}
	s, base := a.shapeOf(t), len(a.stack)
	a.steps += 1 + len(s.fields)
	switch {
	case s.coarse || a.exhausted():
		part := *p
		part.shared, part.lumped = true, true
		a.loadParts(&part)
		return
	case t.Kind == types.KindStruct:
		for i := range s.fields {
			part := *p
			a.field(&part, i)
			a.loadParts(&part)
		}
	case s.folded:
		part := *p
		part.typ, part.shared, part.inArray = t.Elem, true, true
		if stride := a.size(t.Elem); p.space == inUniforms && stride.object > 0 {
			a.indexAtRunTime(&part, ssa.None, t, t.Length, stride)
		}
		a.loadParts(&part)
	default:
		part, stride := *p, a.size(t.Elem).times(1)
		part.typ, part.inArray = t.Elem, true
		for range t.Length {
			a.loadParts(&part)
			part.advance(stride)
		}
	}
	if s.folded && t.Kind == types.KindStruct {
		a.lump(base, 1)
	}
}

// lump replaces the stack above base by n values, each of which may be any that were there.
func (a *Analyzer) lump(base, n int) {
	all := ssa.None
	for _, v := range a.stack[base:] {
		all = a.graph.Either(all, v)
	}
	a.stack = a.stack[:base]
	a.steps += n
	for range n {
		a.push(a.graph.Either(all, ssa.None))
	}
}

// component gives one scalar or object of a place outside the slots.
func (a *Analyzer) component(p *place, i int) ssa.Value {
	a.steps++
	at := saturate(int64(p.at.component) + int64(p.lane(i)))
	v, exact := ssa.None, !p.shared && at < math.MaxInt32
	switch p.space {
	case inConstants:
		constants := a.globals[p.root].constants
		if exact && p.address == ssa.None && int(at) < len(constants) {
			return a.graph.Const(constants[at])
		}
		a.graph.Cost += 2
		exact = false
	case inResources:
		v = a.leaf(leafResource, p.root, 0, at)
	case inUniforms:
		if p.typ.Kind == types.KindObject {
			return a.innerResource(p)
		}
		a.graph.Cost++
		if i%4 == 0 {
			a.graph.Cost += uniformCost
		}
		exact = exact && at <= math.MaxUint16 && a.epoch <= math.MaxInt16
		v = a.leaf(leafMember, p.root, p.at.member, at&math.MaxUint16|a.epoch<<16)
	case inInputs:
		v = a.leaf(leafInput, p.root, 0, at)
	case inShared:
		v, exact = a.sharedPart(p, i), false
	default:
		exact = false
	}
	v = a.graph.With(v, p.address)
	if !exact {
		return a.graph.Either(v, ssa.None)
	}
	return v
}

// innerResource gives the handle of a resource that is declared inside a buffer's member.
func (a *Analyzer) innerResource(p *place) ssa.Value {
	inner := a.buffers[p.root].inner
	handle := func(distance int32) ssa.Value {
		if i := int(p.at.object) + int(distance); i < len(inner) && inner[i] != nil {
			return a.leaf(leafResource, a.bufferID(inner[i], 0, nil), 0, 0)
		}
		return ssa.None
	}
	if p.choices == nil && !p.lumped && handle(0) != ssa.None {
		return handle(0)
	}
	all := ssa.None
	for _, distance := range p.choices {
		all = a.graph.Either(all, handle(distance))
	}
	for i := 0; p.lumped && i < len(inner); i++ {
		all = a.graph.Either(all, handle(int32(i)-p.at.object))
	}
	a.steps += len(inner)
	if p.choices == nil {
		return a.graph.Either(all, ssa.None)
	}
	return a.graph.With(all, p.address)
}

// store writes the values on the stack from base on to a place, and leaves them there.
func (a *Analyzer) store(p *place, base int) {
	values := a.stack[base:]
	if a.path == ssa.False || a.exhausted() {
		return
	}
	if p.precise || isAggregate(p.typ) && a.shapeOf(p.typ).hasPrecise {
		a.precise = append(a.precise, values...)
	}
	switch p.space {
	case inSlots:
		a.storeSlots(p, values)
		if !p.pinned {
			return
		}
	case inShared:
		a.storeShared(p, values)
		return
	case inOutputs:
		for i, v := range values {
			if v != ssa.Undefined {
				a.keep(a.leaf(leafOutput, p.root, 0, saturate(int64(p.at.component)+int64(p.lane(i)))))
			}
		}
	}
	a.graph.Cost += len(values)
	a.keep(values...)
	a.keep(p.address)
}

func (a *Analyzer) storeSlots(p *place, values []ssa.Value) {
	first := slot(p.at.slot)
	a.steps += len(values) * (1 + len(p.choices))
	for i, v := range values {
		s := first + slot(p.lane(i))
		if p.bits != 0 {
			v = a.truncate(v, p)
		}
		if first < 0 {
			a.stores = append(a.stores, staticStore{p.root, [...]ssa.Value{v, p.address, a.context, a.path}})
		}
		a.noteStore(s, v, p.address)
		if !p.shared && p.choices == nil {
			if len(a.loops) > 0 && v == a.cell(s).value && a.graph.IsConstant(v) {
				a.unchanged = append(a.unchanged, s)
			}
			if a.path != ssa.True || a.context != ssa.True {
				v = a.storedAgain(v, a.cell(s).value)
			}
			a.write(s, v)
			continue
		}
		a.graph.Cost += 2
		all := a.graph.Either(a.anyChoice(p, s), a.graph.With(v, p.address))
		if p.choices == nil {
			a.write(s, all)
		}
		for j := 0; j < len(p.choices) && !a.exhausted(); j++ {
			chosen := s + slot(p.choices[j])
			if a.cell(chosen).bag != a.cell(s).bag {
				a.noteStore(chosen, v, p.address)
			}
			a.write(chosen, a.graph.Either(all, ssa.None))
		}
	}
}

// truncate gives what a bitfield holds after v is stored in it.
func (a *Analyzer) truncate(v ssa.Value, p *place) ssa.Value {
	c, ok := a.graph.Constant(v)
	if !ok {
		return a.graph.Opaque(v, ssa.None)
	}
	spare := 64 - p.bits
	if isSigned := types.Integer(c.Scalar, -1).Float() < 0; isSigned && p.typ.Kind != types.KindEnum {
		return a.graph.Const(types.Integer(c.Scalar, c.Int()<<spare>>spare))
	}
	return a.graph.Const(types.Integer(c.Scalar, int64(uint64(c.Int())<<spare>>spare)))
}

// clobber stores values in a place of which it is only known what they depend on.
func (a *Analyzer) clobber(p *place, on ssa.Value) {
	base := len(a.stack)
	a.pushOpaque(a.width(p.typ), on)
	a.store(p, base)
	a.stack = a.stack[:base]
}
