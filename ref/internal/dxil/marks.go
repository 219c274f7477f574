package dxil

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// markBuffers marks the members of each constant buffer by the loads from it.
func (r *reader) markBuffers(s *abi.Shader, u *bufferUse) {
	if u.untraced {
		return
	}
	for _, buffer := range u.buffers {
		loads, stray := distinct(u.loads[buffer]), false
		for _, l := range loads {
			buffer.DynamicIndex = buffer.DynamicIndex || l.dynamic
			if l.dynamic && len(buffer.Fields) > 0 && !r.startsInArray(buffer.Fields, l.offset) {
				stray, s.Approximate = true, true
			}
		}
		fields := r.mark(buffer.Fields, loads, stray)
		for i := range fields { // A member that DXC's reflection marks as used stays used.
			if s.Missing&abi.MissingUsage == 0 && !buffer.Fields[i].Unused {
				fields[i].Unused = false
			}
		}
		buffer.Fields = fields
	}
	s.Missing &^= abi.MissingUsage | abi.MissingNestedUsage
}

func distinct(loads []load) (kept []load) {
	seen := map[load]bool{}
	for _, l := range loads {
		if !seen[l] {
			seen[l], kept = true, append(kept, l)
		}
	}
	return kept
}

// hasRows reports whether code can choose among the rows of a type at run time.
func hasRows(t abi.Type) bool { return len(t.Dims) > 0 || t.Major != abi.MajorNone }

func contains(f abi.Field, offset uint32) bool {
	return f.Offset <= offset && uint64(offset) < uint64(f.Offset)+uint64(f.Type.Size)
}

// startsInArray reports whether the constant part of a dynamic load tells which member is
// indexed. It does not for array[i - 1], whose constant part lies in the member before:
// in something that has no rows, or in another array's last element. Such a load is stray.
func (r *reader) startsInArray(fields []abi.Field, offset uint32) bool {
	if !r.CountSteps(len(fields)) {
		return false
	}
	for _, f := range fields {
		switch {
		case !contains(f, offset):
		case f.Type.Elements() > 1:
			lastElement := uint64(f.Type.Elements()-1) * uint64(f.Type.Stride)
			return uint64(offset-f.Offset) < lastElement
		case hasRows(f.Type):
			return true
		case f.Type.Struct != nil:
			return r.startsInArray(f.Type.Struct.Fields, offset-f.Offset)
		}
	}
	return false
}

// mark gives a copy of fields in which those that no load reaches are unused. If there is
// a stray load, every array and matrix may be read, at any depth.
func (r *reader) mark(fields []abi.Field, loads []load, stray bool) []abi.Field {
	r.countResults(len(fields)+len(loads), 0)
	fields = slices.Clone(fields)
	for i := 0; i < len(fields) && !r.Failed(); i++ {
		f, dynamic := &fields[i], false
		var inside []load // from the start of the member, or of one of its elements
		for _, l := range loads {
			if !contains(*f, l.offset) {
				continue
			}
			dynamic, l.offset = dynamic || l.dynamic, l.offset-f.Offset
			if f.Type.Stride != 0 { // The outermost array is taken to be the one that is indexed.
				l = load{offset: l.offset % f.Type.Stride}
			}
			inside = append(inside, l)
		}
		r.CountSteps(len(inside))
		f.Unused, f.DynamicIndex = false, false
		switch {
		case stray && hasRows(f.Type):
			continue
		case len(inside) == 0 && !(stray && f.Type.Struct != nil):
			f.Unused = true
		case f.Type.Struct != nil:
			own := *f.Type.Struct
			own.Fields = r.mark(own.Fields, distinct(inside), stray)
			f.Type.Struct = &own
		}
		f.DynamicIndex = dynamic && hasRows(f.Type)
	}
	return fields
}
