package flow

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow/ssa"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// A space is a kind of memory. Only that of slots is followed from store to load.
type space uint8

// The spaces, with what the root of a place is in each.
const (
	inSlots     space = iota // for a static, its index among the globals
	inConstants              // the index of a static const whose value is known
	inResources              // the buffer entry of a resource or an array of them
	inUniforms               // the buffer entry of a member of a constant buffer
	inInputs                 // the index of the entry point's parameter
	inOutputs                // likewise, for the arrays of a mesh shader
	inShared                 // the index of a groupshared variable
	inDevice                 // nothing: the address says which resource or record it is in
)

// isReadOnly reports whether what a place in s holds stays the same while a shader runs.
func (s space) isReadOnly() bool { return s >= inConstants && s <= inInputs }

// A place is a variable or a part of one.
type place struct {
	typ *types.Type
	// choices are the distances from at, one of which an index picks at run time: in
	// slots, or in objects among uniforms. It is nil if there is no choice.
	choices []int32
	at      offsets
	root    int32
	address ssa.Value // the indexes and handles that lead to it
	space   space
	lanes   [4]uint8 // of a swizzle
	bits    uint8    // of a bitfield
	// The slots of the matrix that it is a row of, or a part of one.
	matrixSize uint8
	matrix     slot

	swizzled  bool
	inArray   bool
	inMatrix  bool
	shared    bool // other parts have the same slots, so a store replaces nothing
	lumped    bool // its parts have no offsets of their own
	precise   bool
	pinned    bool // each store to it stays
	modifiers types.Modifiers

	isPlainConstant bool // of a local or parameter under -Od; see [Analyzer.isPlainConstant]
}

func (a *Analyzer) slots(t *types.Type) place {
	first := a.allocate(a.width(t))
	a.giveBags(first, t)
	return place{typ: t, at: offsets{slot: int32(first)}}
}

// temporary gives a place that holds the value of e.
func (a *Analyzer) temporary(e *sema.Expr) place {
	base := len(a.stack)
	a.eval(e)
	return a.spill(e.Type, base)
}

// spill pops the stack down to base, into new slots.
func (a *Analyzer) spill(t *types.Type, base int) place {
	p := a.slots(t)
	for i, v := range a.stack[base:] {
		c := &a.cells[int(p.at.slot)+i]
		c.value = v
		if c.bag != ssa.None {
			a.graph.Put(c.bag, v)
		}
	}
	a.stack = a.stack[:base]
	return p
}

// placeOf sets p to what e refers to, or to a temporary with its value.
func (a *Analyzer) placeOf(p *place, e *sema.Expr) {
	a.steps++
	switch e.Op {
	case sema.OpVariable:
		a.variable(p, e.Var)
	case sema.OpField:
		a.placeOf(p, e.Args[0])
		a.field(p, int(e.Index))
	case sema.OpIndex:
		a.placeOf(p, e.Args[0])
		a.index(p, a.subscript(p, e.Args[1]), e.Type)
	case sema.OpSwizzle:
		a.placeOf(p, e.Args[0])
		p.swizzle(e.Lanes, e.Type)
	case sema.OpContents:
		a.contents(p, a.scalar(e.Args[0]), e.Type)
	case sema.OpSubscript:
		a.element(p, e)
	case sema.OpCall:
		a.call(p, e)
	default:
		if e.Op == sema.OpMethod && e.Name() == "Get" {
			a.element(p, e)
		} else {
			*p = a.temporary(e)
		}
	}
	if p.typ != e.Type {
		a.retype(p, e.Type)
	}
}

// target is like placeOf for what is to be written, which may be under a cast.
func (a *Analyzer) target(p *place, e *sema.Expr) {
	switch e.Op {
	case sema.OpConvert:
		a.target(p, e.Args[0])
	case sema.OpField:
		a.target(p, e.Args[0])
		a.field(p, int(e.Index))
	case sema.OpIndex:
		a.target(p, e.Args[0])
		a.index(p, a.subscript(p, e.Args[1]), e.Type)
	case sema.OpSwizzle:
		a.target(p, e.Args[0])
		p.swizzle(e.Lanes, e.Type)
	case sema.OpComma:
		a.discard(e.Args[0])
		a.target(p, e.Args[1])
	default:
		a.placeOf(p, e)
	}
	if p.typ != e.Type {
		a.retype(p, e.Type)
	}
}

// retype makes p a place of another type: its start if that has the type, or else all of it as a lump.
func (a *Analyzer) retype(p *place, t *types.Type) {
	for p.typ != t && t.Kind == types.KindStruct && p.typ.Kind == types.KindStruct && startsWith(p.typ, t) {
		a.field(p, 0)
	}
	old := p.typ
	p.inMatrix = p.inMatrix || old.Kind == types.KindMatrix
	isPrefix := old.IsNumeric() && old.Scalar == t.Scalar && a.width(t) <= a.width(old) && (t.Rows == 1 || t.Columns == old.Columns)
	if old != t && !isPrefix && !p.lumped && (old.Kind != types.KindObject || t.Kind != types.KindObject) {
		if p.space == inSlots && p.swizzled {
			a.choose(p, a.width(old), func(i int) int32 { return int32(p.lanes[i]) })
		} else if p.space == inSlots {
			a.choose(p, a.width(old), func(i int) int32 { return int32(i) })
		}
		p.shared, p.lumped, p.swizzled = true, true, false
	}
	p.typ = t
}

// startsWith reports whether the first field of a struct, or the first of that, and so on, has a type.
func startsWith(t, part *types.Type) bool {
	for t != part && t.Kind == types.KindStruct && len(t.Record.Fields) > 0 {
		t = t.Record.Fields[0].Type
	}
	return t == part
}

func (a *Analyzer) variable(p *place, v *sema.Variable) {
	if v.Storage != sema.Local && v.Storage != sema.Parameter {
		*p = a.global(v).place
		return
	}
	if i := a.frame.locals + int(v.Index); i < len(a.locals) && a.locals[i].typ != nil {
		*p = a.locals[i]
		return
	}
	*p = a.slots(v.Type) // its declaration has not been understood
	a.clobber(p, ssa.None)
}

// advance moves p to a part of itself.
func (p *place) advance(by offsets) {
	if !p.lumped {
		first := p.at.slot + by.slot // that of a static is negative
		p.at = p.at.plus(by)
		p.at.slot = first
	}
}

func (a *Analyzer) field(p *place, index int) {
	if p.typ.Kind != types.KindStruct || index >= len(p.typ.Record.Fields) {
		a.retype(p, types.Unknown)
		return
	}
	s, f := a.shapeOf(p.typ), &p.typ.Record.Fields[index]
	if s.coarse || s.folded && p.space == inSlots {
		p.shared, p.lumped, a.approximate = true, true, true
	}
	p.advance(s.fields[index])
	p.typ, p.modifiers, p.precise = f.Type, f.Modifiers, p.precise || a.isPrecise(f)
	if f.Bitfield {
		p.bits = uint8(min(f.Bits, 64))
	}
}

func (p *place) swizzle(lanes [4]uint8, t *types.Type) {
	if p.swizzled {
		for i, lane := range lanes {
			lanes[i] = p.lanes[lane&3]
		}
	}
	p.inMatrix = p.inMatrix || p.typ.Kind == types.KindMatrix
	p.typ, p.lanes, p.swizzled = t, lanes, !p.lumped
}

// subscript gives the value of an index into p. Without optimization, DXC may only
// find one to be constant after it has put a local array in memory.
func (a *Analyzer) subscript(p *place, index *sema.Expr) ssa.Value {
	v := a.scalar(index)
	if a.opts.Unoptimized && p.space == inSlots && p.typ.Kind == types.KindArray && literal(index) == nil {
		return a.graph.Opaque(v, ssa.None)
	}
	return v
}

// index makes p an element of itself, of type t.
func (a *Analyzer) index(p *place, index ssa.Value, t *types.Type) {
	whole, length, stride := p.typ, int64(p.typ.Columns), a.size(t)
	switch whole.Kind {
	case types.KindArray:
		length, p.inArray = whole.Length, true
		if a.shapeOf(whole).folded && p.space == inSlots {
			stride.slot, p.shared = 0, true
			a.approximate = a.approximate || a.graph.IsConstant(index)
		}
	case types.KindMatrix:
		length, p.inMatrix = int64(whole.Rows), true
		if p.space == inSlots && !p.lumped {
			p.matrix, p.matrixSize = slot(p.at.slot), uint8(a.width(whole))
		}
	case types.KindVector, types.KindScalar:
	default:
		a.retype(p, types.Unknown)
	}
	p.typ = t
	c, isConstant := a.graph.Constant(index)
	switch n := c.Int(); {
	case p.lumped:
		p.address = a.graph.Gather(p.address, index)
	case !isConstant || n < 0 || n >= length && length > 0:
		a.indexAtRunTime(p, index, whole, length, stride)
	case p.swizzled:
		p.lanes[0] = p.lanes[n]
	default:
		p.advance(stride.times(n))
	}
}

func (a *Analyzer) indexAtRunTime(p *place, index ssa.Value, whole *types.Type, length int64, stride offsets) {
	p.address = a.graph.Apply(functionIndex, p.address, index, a.graph.Number(types.Int, int64(stride.component)))
	for i := range slot(p.matrixSize) { // DXC puts all of the matrix in memory
		p.address = a.graph.Gather(p.address, a.read(p.matrix+i))
	}
	switch {
	case p.space == inSlots && p.swizzled:
		a.choose(p, int(length), func(i int) int32 { return int32(p.lanes[i]) })
	case p.space == inSlots && stride.slot > 0:
		a.choose(p, int(length), func(i int) int32 { return int32(i) * stride.slot })
	case p.space == inUniforms && stride.object > 0:
		a.choose(p, int(min(length, abi.MaxSourceResources)), func(i int) int32 { return stride.times(int64(i)).object })
	case (p.space == inInputs || p.space == inOutputs) && whole.IsNumeric():
		*p = a.indexInCopy(*p, index, whole)
	}
	p.swizzled = false
	if p.space == inUniforms && a.picksRow(p, whole) {
		p.address = a.graph.With(p.address, a.leaf(leafDynamic, p.root, p.at.member, 0))
	}
}

// indexInCopy gives a component of an input or output that is picked at run time, for which all count.
func (a *Analyzer) indexInCopy(p place, index ssa.Value, whole *types.Type) place {
	t, base := p.typ, len(a.stack)
	p.typ = whole
	if p.space == inOutputs {
		a.clobber(&p, index)
	}
	a.load(&p)
	return place{typ: t, space: inDevice, address: a.gather(base)}
}

// picksRow reports whether an index into a constant buffer's member chooses among its 16-byte rows.
func (a *Analyzer) picksRow(p *place, whole *types.Type) bool {
	if whole.Kind == types.KindMatrix {
		return a.unit.Layouts.Major(types.Declared{Type: whole, Modifiers: p.modifiers}) == abi.MajorRow
	}
	return whole.Kind == types.KindArray && whole.Innermost().Kind != types.KindObject
}

// choose adds a choice among n distances to those of p.
func (a *Analyzer) choose(p *place, n int, distance func(int) int32) {
	old := p.choices
	if old == nil {
		old = []int32{0}
	}
	a.steps += n * len(old)
	if a.exhausted() {
		return
	}
	p.choices = a.offsets.Make(n * len(old))
	for i := range p.choices {
		p.choices[i] = old[i/n] + distance(i%n)
	}
}

// contents sets p to the struct in a ConstantBuffer<T> or TextureBuffer<T>.
func (a *Analyzer) contents(p *place, handle ssa.Value, t *types.Type) {
	if l, ok := a.graph.LeafOf(handle); ok && l.Kind == leafResource {
		*p = place{typ: t, space: inUniforms, root: l.X, address: handle}
		return
	}
	*p = place{typ: t, space: inDevice, address: a.graph.Opaque(handle, a.leaf(leafContents, int32(handle), 0, 0))}
}

// element sets p to an element of a resource, a patch or a node's records.
func (a *Analyzer) element(p *place, e *sema.Expr) {
	base := len(a.stack)
	handle := a.scalar(e.Args[0])
	for _, arg := range e.Args[1:] {
		a.eval(arg)
	}
	index := a.gather(base)
	a.graph.Cost += resourceCost
	if e.Args[0].Type.Role() == types.RolePatch {
		if l, ok := a.graph.LeafOf(handle); ok && l.Kind == leafParameter {
			*p = place{typ: e.Type, space: inInputs, root: l.X, address: a.graph.Opaque(index, ssa.None)}
			return
		}
		a.approximate, a.anyComponent = true, true
	}
	*p = place{typ: e.Type, space: inDevice, address: a.graph.Gather(index, handle)}
}
