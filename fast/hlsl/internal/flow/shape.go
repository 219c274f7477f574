package flow

import (
	"math"

	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// The bounds past which a type is not split up.
const (
	widestArray  = 256     // slots; the elements of a wider one share theirs
	widestStruct = 4096    // slots; a wider one has a single slot
	mostMembers  = 1 << 16 // at all depths; a struct with more counts as one member
)

// offsets measure a type, or the start of a field, in the four ways that places need.
type offsets struct {
	slot      int32
	component int32 // scalars and objects, in the order of an initializer list
	object    int32
	// member numbers the members at all depths in preorder, from the type itself as 0.
	// The elements of an array share their numbers with it.
	member int32
}

// A shape says how an array or struct is split up.
type shape struct {
	size   offsets
	fields []offsets
	// folded is set for an array whose elements share slots, and for a struct with one slot.
	folded     bool
	hasFolded  bool // it or a part of it is folded
	hasPrecise bool
	hasArray   bool  // it is or holds one
	bytes      int32 // without padding
	coarse     bool  // its members have no numbers of their own
}

func isAggregate(t *types.Type) bool { return t.Kind == types.KindArray || t.Kind == types.KindStruct }

// saturate keeps a count within an int32.
func saturate(n int64) int32 { return int32(min(n, math.MaxInt32)) }

func (o offsets) plus(p offsets) offsets {
	sum := func(x, y int32) int32 { return saturate(int64(x) + int64(y)) }
	return offsets{sum(o.slot, p.slot), sum(o.component, p.component), sum(o.object, p.object), sum(o.member, p.member)}
}

// times gives where element n of an array starts, if o is the size of one.
func (o offsets) times(n int64) offsets {
	n = min(n, math.MaxInt32)
	return offsets{saturate(n * int64(o.slot)), saturate(n * int64(o.component)), saturate(n * int64(o.object)), 0}
}

// width gives the number of slots that a value of a type takes.
func (a *Analyzer) width(t *types.Type) int {
	if t.IsNumeric() {
		return int(t.Rows) * int(t.Columns)
	}
	return int(a.size(t).slot)
}

func (a *Analyzer) size(t *types.Type) offsets {
	switch {
	case t.IsNumeric():
		n := int32(t.Rows) * int32(t.Columns)
		return offsets{slot: n, component: n, member: 1}
	case isAggregate(t):
		return a.shapeOf(t).size
	case t.Kind == types.KindVoid:
		return offsets{}
	case t.Kind == types.KindObject:
		return offsets{1, 1, 1, 1}
	}
	return offsets{slot: 1, component: 1, member: 1}
}

// bytes gives the room that the scalars of a type take.
func (a *Analyzer) bytes(t *types.Type) int32 {
	if isAggregate(t) {
		return a.shapeOf(t).bytes
	}
	return int32(t.Rows) * int32(t.Columns) * int32(a.unit.Layouts.Stored(t.Scalar).Size())
}

// shapeOf gives the shape of an array or struct.
func (a *Analyzer) shapeOf(t *types.Type) *shape {
	s := a.shapes[t]
	if s != nil {
		return s
	}
	s = a.shapeArena.New(shape{})
	a.shapes[t] = s
	if t.Kind == types.KindArray {
		a.measureArray(s, t)
	} else {
		a.measureStruct(s, t)
	}
	s.hasFolded = s.hasFolded || s.folded
	return s
}

func (a *Analyzer) measureArray(s *shape, t *types.Type) {
	element := a.size(t.Elem)
	s.size = element.times(max(t.Length, 1))
	s.size.member, s.hasArray = element.member, true
	s.bytes = saturate(int64(a.bytes(t.Elem)) * int64(saturate(max(t.Length, 0))))
	s.folded = t.Length < 1 || t.Length > widestArray || s.size.slot > widestArray
	if s.folded {
		s.size.slot = element.slot
	}
	a.inherit(s, t.Elem)
}

func (a *Analyzer) measureStruct(s *shape, t *types.Type) {
	s.fields, s.size.member = a.fieldArena.Make(len(t.Record.Fields)), 1
	for i := range t.Record.Fields {
		f := &t.Record.Fields[i]
		s.fields[i], s.size = s.size, s.size.plus(a.size(f.Type))
		s.hasPrecise, s.bytes = s.hasPrecise || a.isPrecise(f), saturate(int64(s.bytes)+int64(a.bytes(f.Type)))
		a.inherit(s, f.Type)
	}
	s.coarse = s.size.member > mostMembers
	if s.coarse {
		s.size.member = 1
	}
	s.folded = s.coarse || s.size.slot > widestStruct
	if s.folded {
		s.size.slot = 1
	}
}

func (a *Analyzer) inherit(s *shape, part *types.Type) {
	if isAggregate(part) {
		inner := a.shapeOf(part)
		s.hasFolded, s.hasPrecise = s.hasFolded || inner.hasFolded, s.hasPrecise || inner.hasPrecise
		s.hasArray = s.hasArray || inner.hasArray
	}
}

// isFlat reports whether a type has a slot for each of its components.
func (a *Analyzer) isFlat(t *types.Type) bool {
	return t.Kind != types.KindUnknown && (!isAggregate(t) || !a.shapeOf(t).hasFolded)
}
