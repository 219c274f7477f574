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
	path       string
	structName string // of the struct that declares what is compared
	room       uint32 // the bytes it had in the old layout, up to whatever came next
}

// members compares the members of a buffer or struct: first what was removed,
// added and retyped, then the moves that follow from that.
func (c *comparison) members(in scope, old, new []abi.Field) {
	old, new = flatten(nil, old, 0), flatten(nil, new, 0)
	m, before := newMatching(old, new), occupiedBy(old)
	pairBy(m, func(f *abi.Field) string { return f.Name })
	pairBy(m, func(f *abi.Field) string { return location(f) + " " + shape(&f.Type) }) // a rename in place

	record := func(v verdict, kind Kind, f *abi.Field, was, is, message string) *Change {
		change := c.record(v, kind, in.path+"."+f.Name, was, is, message)
		change.Struct = in.structName
		return change
	}
	var causes []cause
	for f := range m.removed {
		was := fieldType(f) + " at offset " + location(f)
		causes = append(causes, cause{extentOf(f).start, record(breaks, Removed, f, was, "", "removed, was "+was).Path})
	}
	for f := range m.added {
		is, e := fieldType(f)+" at offset "+location(f), extentOf(f)
		if e.end <= 8*uint64(in.room) && !before.overlaps(e) {
			record(harmless, Added, f, "", is, "added as "+is+", in former padding")
		} else {
			causes = append(causes, cause{e.start, record(breaks, Added, f, "", is, "added as "+is).Path})
		}
	}
	for was, is := range m.pairs {
		if was.Name != is.Name {
			record(harmless, Renamed, is, was.Name, is.Name, "renamed from "+was.Name)
		}
		start := len(c.Changes)
		c.member(scope{in.path + "." + is.Name, in.structName, before.roomAt(was.Offset, in.room)}, was, is)
		if path := c.firstBreaking(start); path != "" {
			causes = append(causes, cause{extentOf(is).start, path})
		}
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Compare(a.at, b.at) })
	for was, is := range m.pairs {
		if from, to := location(was), location(is); from != to {
			change := record(breaks, Moved, is, from, to, fmt.Sprintf("moved from offset %s to %s", from, to))
			if len(causes) > 0 && causes[0].at < max(extentOf(was).start, extentOf(is).start) && causes[0].path != change.Path {
				change.Cause = causes[0].path
			}
		}
	}
}

// A cause is a change that can move the members after it.
type cause struct {
	at   uint64 // in bits
	path string
}

func (c *comparison) member(in scope, old, new *abi.Field) {
	switch {
	case old.BitWidth == 0 && new.BitWidth == 0:
		c.value(in, &old.Type, &new.Type)
	case old.BitWidth != new.BitWidth, old.Type.Scalar != new.Type.Scalar && c.both(abi.OriginSource): // containers lose the sign
		c.retyped(in, fieldType(old), fieldType(new))
	}
}

func (c *comparison) retyped(in scope, was, is string) {
	c.record(breaks, Retyped, in.path, was, is, fmt.Sprintf("retyped from %s to %s", was, is)).Struct = in.structName
}

// value compares the types of one member or element.
func (c *comparison) value(in scope, old, new *abi.Type) {
	start := len(c.Changes)
	own := func(changed bool) {
		if changed {
			c.Changes[len(c.Changes)-1].Struct = in.structName
		}
	}
	switch {
	case old.Scalar != new.Scalar, old.Rows != new.Rows, max(old.Columns, 1) != max(new.Columns, 1), !sameDims(old, new):
		c.retyped(in, old.String(), new.String())
	case old.Major != new.Major:
		own(compare(c, breaks, Retyped, in.path, "matrix order", old.Major.String()+"_major", new.Major.String()+"_major"))
	case old.Rows != 0:
		own(compare(c, breaks, Resized, in.path, "matrix stride", old.MatrixStride, new.MatrixStride))
	}
	if old.Struct != nil && new.Struct != nil {
		if was, is := old.Struct.Name, new.Struct.Name; !alike(was, is) && c.old.Origin == c.new.Origin {
			c.record(harmless, Renamed, in.path, was, is, fmt.Sprintf("struct renamed from %s to %s", was, is)).Struct = in.structName
		}
		inner := scope{in.path, new.Struct.Name, in.room}
		if len(new.Dims) > 0 {
			inner.path += "[]"
		}
		if old.Elements() > 1 {
			last := uint64(old.Elements()-1) * uint64(old.Stride) // what follows may be packed into the last element's tail
			inner.room = uint32(min(uint64(old.Stride), uint64(in.room)-min(last, uint64(in.room))))
		}
		c.members(inner, old.Struct.Fields, new.Struct.Fields)
	}
	if cause := c.firstBreaking(start); old.Elements() > 1 && new.Elements() > 1 && old.Stride != new.Stride && cause != in.path {
		own(compare(c, breaks, Resized, in.path, "array stride", old.Stride, new.Stride))
		c.blameLast(cause)
	}
}

// sameDims reports whether two types index alike. FXC's containers keep only the
// product of an array's dimensions.
func sameDims(old, new *abi.Type) bool {
	return slices.Equal(old.Dims, new.Dims) || (len(old.Dims) == 1 || len(new.Dims) == 1) && old.Elements() == new.Elements()
}

// flatten appends fields to list with the members of a base class in its place,
// since a host sees no difference.
func flatten(list, fields []abi.Field, offset uint32) []abi.Field {
	for _, f := range fields {
		if f.Offset += offset; f.Base && f.Type.Struct != nil {
			list = flatten(list, f.Type.Struct.Fields, f.Offset)
		} else {
			list = append(list, f)
		}
	}
	return list
}

// shape describes a type without the name of its struct.
func shape(t *abi.Type) string {
	return fmt.Sprint(t.Scalar, t.Major, t.Rows, t.Columns, t.Elements())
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
		end = uint32(o[next].start / 8)
	}
	return end - min(offset, end)
}
