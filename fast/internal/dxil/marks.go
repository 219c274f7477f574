package dxil

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// markBuffers marks the members of each constant buffer by the loads from it.
func (r *Reader) markBuffers(s *abi.Shader) {
	u := &r.usage
	if u.untraced {
		return
	}
	loads := u.sortFrom(0)
	for i := 0; i < u.bufferCount && !r.m.Failed(); i++ {
		res, n := &s.Resources[i], 0
		for ; n < len(loads) && loads[n].buffer == bufferID(i); n++ {
			res.DynamicIndex = res.DynamicIndex || loads[n].dynamic
		}
		stray := res.DynamicIndex && len(res.Fields) > 0 && r.anyStray(res.Fields, loads[:n])
		s.Approximate = s.Approximate || stray
		marked, _ := r.mark(res.Fields, loads[:n], stray)
		if s.Missing&abi.MissingUsage == 0 {
			for j := range marked {
				marked[j].Unused = marked[j].Unused && res.Fields[j].Unused
			}
		}
		res.Fields, loads = marked, loads[n:]
	}
	s.Missing &^= abi.MissingUsage | abi.MissingNestedUsage
}

// sortFrom sorts the loads from an index on, drops their repeats, and gives them.
func (u *usage) sortFrom(start int) []load {
	slices.SortFunc(u.loads[start:], func(a, b load) int {
		if order := cmp.Or(cmp.Compare(a.buffer, b.buffer), cmp.Compare(a.offset, b.offset)); order != 0 || a.dynamic == b.dynamic {
			return order
		}
		if a.dynamic {
			return 1
		}
		return -1
	})
	u.loads = u.loads[:start+len(slices.Compact(u.loads[start:]))]
	return u.loads[start:]
}

// hasRows reports whether code can choose among the rows of a type at run time.
func hasRows(t *abi.Type) bool { return len(t.Dims) > 0 || t.Major != abi.MajorNone }

// anyStray reports whether the constant part of some dynamic load fails to say which
// member is indexed.
func (r *Reader) anyStray(fields []abi.Field, loads []load) (stray bool) {
	for _, l := range loads {
		if l.dynamic && !r.startsInArray(fields, l.offset) {
			stray = true
		}
	}
	return stray
}

// startsInArray reports whether an offset lies in a matrix, or in an array and before
// its last element.
func (r *Reader) startsInArray(fields []abi.Field, offset uint32) bool {
	if !r.m.CountSteps(len(fields)) {
		return false
	}
	for i := range fields {
		t, inner := &fields[i].Type, offset-fields[i].Offset
		switch {
		case offset < fields[i].Offset || inner >= t.Size:
		case hasRows(t):
			n := t.Elements()
			return n < 2 || uint64(inner) < uint64(n-1)*uint64(t.Stride)
		case t.Struct != nil:
			return r.startsInArray(t.Struct.Fields, inner)
		}
	}
	return false
}

// mark gives a copy of fields that is marked by loads, which are sorted, and reports whether
// it has any mark. stray says that some dynamic load could not be tied to a member, so any
// array, matrix or struct may be read.
func (r *Reader) mark(fields []abi.Field, loads []load, stray bool) (marked []abi.Field, hasMarks bool) {
	if !r.countResults(len(fields)+len(loads), 0) {
		return nil, false
	}
	marked = r.usage.fields.Copy(fields)
	for i := 0; i < len(marked) && !r.m.Failed(); i++ {
		f := &marked[i]
		inside := loads[firstAt(loads, uint64(f.Offset)):firstAt(loads, uint64(f.Offset)+uint64(f.Type.Size))]
		if !r.m.CountSteps(len(inside)) {
			break
		}
		hidden := stray && (hasRows(&f.Type) || f.Type.Struct != nil)
		f.Unused = len(inside) == 0 && !hidden
		f.DynamicIndex = hasRows(&f.Type) && !stray && slices.ContainsFunc(inside, func(l load) bool { return l.dynamic })
		if f.Type.Struct != nil && !f.Unused && !(stray && hasRows(&f.Type)) {
			hasMarks = r.markStruct(f, inside, stray) || hasMarks
		}
		hasMarks = hasMarks || f.Unused || f.DynamicIndex
	}
	return marked, hasMarks
}

// markStruct gives f a marked struct of its own, unless that would have no mark. The
// elements of an array are marked as one.
func (r *Reader) markStruct(f *abi.Field, loads []load, stray bool) (hasMarks bool) {
	u, start := &r.usage, len(r.usage.loads)
	for _, l := range loads {
		l.offset -= f.Offset
		if f.Type.Stride != 0 {
			l.offset, l.dynamic = l.offset%f.Type.Stride, false
		}
		u.loads = append(u.loads, l)
	}
	fields, hasMarks := r.mark(f.Type.Struct.Fields, u.sortFrom(start), stray)
	u.loads = u.loads[:start]
	if hasMarks {
		f.Type.Struct = u.structs.New(*f.Type.Struct)
		f.Type.Struct.Fields = fields
	}
	return hasMarks
}

// firstAt gives the index of the first load at or after an offset.
func firstAt(loads []load, offset uint64) int {
	i, _ := slices.BinarySearchFunc(loads, offset, func(l load, offset uint64) int { return cmp.Compare(uint64(l.offset), offset) })
	return i
}
