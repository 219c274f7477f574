package diff

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/dxabi/dxabi/fast/abi"
)

// A scope is a value being compared: a buffer, a member or an array's element.
type scope struct {
	path        string
	structName  string // of the struct that declares what is compared
	room        uint32 // the bytes it had in the old layout, up to whatever came next
	comparesUse bool   // both shaders say which of its members are read
}

// members compares the members of a buffer or struct in the order of their
// offsets, so that a change comes before the moves that follow from it. It gives
// the path of the change that shifted the end, if there is one.
func (c *comparison) members(in scope, old, new []abi.Field) (cause string) {
	old, new = flatten(old), flatten(new)
	if c.oneIsSPIRV() {
		old, new = wholeIntegers(old, new), wholeIntegers(new, old)
	}
	before := occupiedBy(old)
	if !c.sees(abi.MissingLayouts) && (slices.ContainsFunc(old, isNameless) || slices.ContainsFunc(new, isNameless)) {
		packed := func(f abi.Field) bool { return f.BitWidth != 0 || isNameless(f) }
		old, new = slices.DeleteFunc(old, packed), slices.DeleteFunc(new, packed)
	}
	record := func(v verdict, kind Kind, f *abi.Field, was, is, message string) *Change {
		change := c.record(v, kind, in.path+"."+f.Name, was, is, message)
		change.Struct = in.structName
		return change
	}
	for _, p := range pairMembers(old, new) {
		var shift string
		switch was, is := p.old, p.new; {
		case is == nil:
			what := fieldType(was) + " at offset " + location(was)
			shift = record(breaks, Removed, was, what, "", "removed, was "+what).Path
		case was == nil:
			what := fieldType(is) + " at offset " + location(is)
			if e := extentOf(is); e.end <= 8*uint64(in.room) && !before.overlaps(e) {
				record(harmless, Added, is, "", what, "added as "+what+", in former padding")
			} else {
				shift = record(breaks, Added, is, "", what, "added as "+what).Path
			}
		default:
			if was.Name != is.Name && (c.sees(abi.MissingNames) || !alike(was.Name, is.Name)) {
				record(harmless, Renamed, is, was.Name, is.Name, "renamed from "+was.Name)
			}
			if in.comparesUse && was.Unused != is.Unused {
				record(harmless, Changed, is, useText(was), useText(is), "was "+useText(was)+", and is now "+useText(is))
			}
			inner := scope{path: in.path + "." + is.Name, structName: in.structName, room: before.roomAt(was.Offset, in.room)}
			inner.comparesUse = in.comparesUse && c.sees(abi.MissingNestedUsage) && !was.Unused && !is.Unused
			shift = c.member(inner, was, is)
			if from, to := location(was), location(is); from != to {
				record(breaks, Moved, is, from, to, fmt.Sprintf("moved from offset %s to %s", from, to)).blame(cause)
				break
			}
			cause = "" // what keeps its place absorbs any shift before it
			if extentOf(was) == extentOf(is) {
				shift = ""
			}
		}
		cause = cmp.Or(cause, shift)
	}
	return cause
}

func useText(f *abi.Field) string {
	if f.Unused {
		return "unread"
	}
	return "read"
}

// isNameless reports whether f is the integer of bitfields that a container has lost.
func isNameless(f abi.Field) bool { return f.Name == "" }

// A memberPair is a member before and after. One that came or went has a nil side.
type memberPair struct {
	old, new *abi.Field
	at       uint64 // the later of its offsets, in bits
}

func pairMembers(old, new []abi.Field) (pairs []memberPair) {
	m := newMatching(old, new)
	pairBy(m, func(f *abi.Field) string { return f.Name })
	pairBy(m, func(f *abi.Field) string { return location(f) + " " + shapeOf(&f.Type) }) // a rename in place
	for f := range m.removed {
		pairs = append(pairs, memberPair{f, nil, extentOf(f).start})
	}
	for f := range m.added {
		pairs = append(pairs, memberPair{nil, f, extentOf(f).start})
	}
	for was, is := range m.pairs {
		pairs = append(pairs, memberPair{was, is, max(extentOf(was).start, extentOf(is).start)})
	}
	slices.SortStableFunc(pairs, func(a, b memberPair) int { return cmp.Compare(a.at, b.at) })
	return pairs
}

// member is value for a member, which may be a bitfield.
func (c *comparison) member(in scope, old, new *abi.Field) (cause string) {
	switch {
	case old.BitWidth == 0 && new.BitWidth == 0:
		return c.value(in, &old.Type, &new.Type)
	case old.BitWidth != new.BitWidth, old.Type.Scalar != new.Type.Scalar:
		return c.alter(in, Retyped, "retyped", fieldType(old), fieldType(new)).Path
	}
	return ""
}

// alter records a breaking change to the value in scope.
func (c *comparison) alter(in scope, kind Kind, verb, was, is string) *Change {
	change := c.record(breaks, kind, in.path, was, is, fmt.Sprintf("%s from %s to %s", verb, was, is))
	change.Struct = in.structName
	return change
}

// value compares the types of one member or element. It gives the path of the
// change that may have altered its size, if there is one.
func (c *comparison) value(in scope, old, new *abi.Type) (cause string) {
	if c.storedAlike(old, new) {
		return ""
	}
	switch {
	case old.Scalar != new.Scalar, old.Rows != new.Rows, max(old.Columns, 1) != max(new.Columns, 1), !sameDims(old, new):
		cause = c.alter(in, Retyped, "retyped", old.String(), new.String()).Path
	case old.Major != new.Major:
		cause = c.alter(in, Retyped, "matrix order changed", old.Major.String()+"_major", new.Major.String()+"_major").Path
	case old.MatrixStride != new.MatrixStride:
		cause = c.alter(in, Resized, "matrix stride changed", fmt.Sprint(old.MatrixStride), fmt.Sprint(new.MatrixStride)).Path
	}
	if old.Struct != nil && new.Struct != nil {
		cause = cmp.Or(cause, c.structs(in, old, new))
	}
	if old.Elements() > 1 && new.Elements() > 1 && old.Stride != new.Stride && cause != in.path {
		c.alter(in, Resized, "array stride changed", fmt.Sprint(old.Stride), fmt.Sprint(new.Stride)).blame(cause)
		cause = cmp.Or(cause, in.path)
	}
	return cause
}

// structs compares two structs, or the elements of two arrays of them.
func (c *comparison) structs(in scope, old, new *abi.Type) (cause string) {
	if was, is := old.Struct.Name, new.Struct.Name; !alike(was, is) && c.old.Origin == c.new.Origin {
		c.record(harmless, Renamed, in.path, was, is, fmt.Sprintf("struct renamed from %s to %s", was, is)).Struct = in.structName
	}
	if !c.holdsMembers(old.Struct.Fields, new.Struct.Fields) {
		return ""
	}
	inner := scope{in.path, new.Struct.Name, in.room, in.comparesUse}
	if len(new.Dims) > 0 {
		inner.path += "[]"
	}
	if old.Elements() > 1 {
		last := uint64(old.Elements()-1) * uint64(old.Stride) // what follows may be packed into the last element's tail
		inner.room = uint32(min(uint64(old.Stride), uint64(in.room)-min(last, uint64(in.room))))
	}
	return c.members(inner, old.Struct.Fields, new.Struct.Fields)
}

// holdsMembers reports whether both lists are known. A shader that lacks some
// layouts may still have others.
func (c *comparison) holdsMembers(old, new []abi.Field) bool {
	holds := func(s *abi.Shader, fields []abi.Field) bool {
		return len(fields) > 0 || s.Missing&abi.MissingLayouts == 0
	}
	return holds(c.old, old) && holds(c.new, new)
}

// sameDims reports whether two types index alike. FXC's containers keep only the
// product of an array's dimensions.
func sameDims(old, new *abi.Type) bool {
	return slices.Equal(old.Dims, new.Dims) || (len(old.Dims) == 1 || len(new.Dims) == 1) && old.Elements() == new.Elements()
}

// flatten gives fields with the members of a base class in its place, since a host
// sees no difference.
func flatten(fields []abi.Field) (list []abi.Field) {
	abi.Walk(fields, func(m abi.Member) bool {
		if m.Base && m.Type.Struct != nil {
			return true
		}
		for base := m.Parent; base != nil; base = base.Parent {
			m.Unused = m.Unused || base.Unused
		}
		list = append(list, m.Field)
		return false
	})
	return list
}

// shapeOf describes a type without the name of its struct.
func shapeOf(t *abi.Type) string {
	return fmt.Sprint(t.Scalar, t.Major, t.Rows, max(t.Columns, 1), t.Elements())
}

func fieldType(f *abi.Field) string {
	if f.BitWidth != 0 {
		return fmt.Sprintf("%s : %d", f.Type, f.BitWidth)
	}
	return f.Type.String()
}

func location(f *abi.Field) string {
	if f.BitOffset != 0 {
		return fmt.Sprintf("%d, bit %d", f.Offset, f.BitOffset)
	}
	return fmt.Sprint(f.Offset)
}

// An extent is a run of bits.
type extent struct{ start, end uint64 }

func extentOf(f *abi.Field) extent {
	start := 8*uint64(f.Offset) + uint64(f.BitOffset)
	if f.BitWidth != 0 {
		return extent{start, start + uint64(f.BitWidth)}
	}
	return extent{start, start + 8*uint64(f.Type.Size)}
}

// An occupancy is the bits that members take, in order.
type occupancy []extent

func occupiedBy(fields []abi.Field) (o occupancy) {
	for i := range fields {
		if e := extentOf(&fields[i]); e.end > e.start {
			o = append(o, e)
		}
	}
	slices.SortFunc(o, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	return o
}

func (o occupancy) overlaps(e extent) bool {
	next := sort.Search(len(o), func(i int) bool { return o[i].start >= e.end })
	return e.end > e.start && next > 0 && o[next-1].end > e.start
}

// roomAt gives the bytes from offset to the next member, or else to end.
func (o occupancy) roomAt(offset, end uint32) uint32 {
	if next := sort.Search(len(o), func(i int) bool { return o[i].start > 8*uint64(offset) }); next < len(o) {
		end = min(end, uint32(o[next].start/8))
	}
	return end - min(offset, end)
}
