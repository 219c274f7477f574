package host

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

const rowSize = shape.Row

func roundUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }

// elementOf gives the type of one innermost element of t, or t if it is no array.
func elementOf(t abi.Type) abi.Type {
	if len(t.Dims) > 0 {
		t.Size -= (max(t.Elements(), 1) - 1) * t.Stride
		t.Dims, t.Stride = nil, 0
	}
	return t
}

// checkValue compares the types of two members, as if both were at the host's offset.
func (k *structCheck) checkValue(f *field, m *member) *fault {
	if len(f.typ.Dims) > 0 {
		return k.checkArray(f, m)
	}
	found, _ := k.checkElement(f, m, m.typ, k.withNeighbours(m))
	return found
}

// withNeighbours gives m and the members without a partner that follow it. They may
// hold the rest of a value, as a float3 and a float serve as one float4.
func (k *structCheck) withNeighbours(m *member) []*member {
	region := []*member{m}
	for _, next := range k.members[slices.Index(k.members, m)+1:] {
		if !k.step() || next.partner != nil || next.padding {
			break
		}
		region = append(region, next)
	}
	return region
}

// checkElement compares one element of f with type h, which lies at the start of m
// and of region. An inner struct that differs gives no fault here, but is not ok.
func (k *structCheck) checkElement(f *field, m *member, h *abi.HostType, region []*member) (found *fault, ok bool) {
	t := elementOf(f.typ)
	switch {
	case h.Kind == abi.HostUnknown:
		return k.uncheckedFault(f, m, h), true
	case t.Struct != nil && h.Kind == abi.HostStruct && !k.vectorServes(f, m, h):
		return nil, k.checkInner(f, m, h)
	}
	// The host's member itself must hold the first number, whatever follows it.
	widths := sameWidth
	if h.Size <= uint64(t.Size) {
		widths = packedWidth
	}
	result := k.probe(region, &t, m.offset, widths)
	if t.Struct == nil && h.Size < uint64(t.Scalar.Size()) {
		result = probeResult{verdict: holdsOtherType, leaf: h}
	}
	switch {
	case result.verdict == holdsOtherType:
		return k.typeFault(f, m), false
	case result.verdict == holdsUnknown:
		return k.uncheckedFault(f, m, result.leaf), true
	case t.Rows != 0 && (result.verdict == holdsNothing || k.tooLarge(f, h.Size, paddedMatrixSize(t))):
		return k.sizeFault(f, m, h), false
	case result.verdict == holdsNothing || k.holdsMoreRows(f, m, h):
		return k.sizeFault(f, m, h), false
	case result.verdict == holdsOtherSign:
		return k.signFault(f, m), true
	}
	return nil, true
}

// vectorServes reports whether h is a vector that holds the numbers of f's struct. Its
// letters mean other things than a struct's do: w is no width, and r no radius.
func (k *structCheck) vectorServes(f *field, m *member, h *abi.HostType) bool {
	t := elementOf(f.typ)
	if h.Size > rowSize || stemKey(unqualified(h.Name)) == stemKey(unqualified(t.Struct.Name)) {
		return false
	}
	inner := k.compare(cmp.Or(t.Struct.Name, k.name+"."+f.name), t.Struct, h)
	return inner.shared > 0 && inner.sharedLetters == inner.shared && inner.shared < inner.shaderMembers &&
		k.probe([]*member{{offset: m.offset, typ: h}}, &t, m.offset, sameWidth).verdict == holdsValue
}

// holdsMoreRows reports whether the host has an array or a matrix of type h where the
// shader has only a scalar or a vector.
func (k *structCheck) holdsMoreRows(f *field, m *member, h *abi.HostType) bool {
	t, limit := f.typ, roundUp(uint64(f.typ.Size), rowSize)
	return t.Struct == nil && t.Rows == 0 && len(t.Dims) == 0 && k.tooLarge(f, h.Size, limit) &&
		slices.ContainsFunc(k.leavesAt([]*member{m}, m.offset+limit), func(l leaf) bool { return !isRawStorage(l.typ) })
}

// paddedMatrixSize gives the size of a matrix with the padding after its last vector.
func paddedMatrixSize(t abi.Type) uint64 {
	count, _ := shape.Vectors(t)
	return max(uint64(count)*uint64(t.MatrixStride), uint64(t.Size))
}

// tooLarge reports whether a host matrix or array of size bytes has more than the
// shader's, which has at most limit. The surplus is accepted if the shader declares
// something else in it for which the host has no member, such as a last row.
func (k *structCheck) tooLarge(f *field, size, limit uint64) bool {
	return size > limit && !slices.ContainsFunc(k.fields, func(next *field) bool {
		return k.step() && next.partner == nil && f.offset+limit <= next.offset && next.offset < f.offset+size
	})
}

// A level is one way to see a host type as a one-dimensional array: float[3][4] is
// 3 elements of 16 bytes, and also 12 of 4.
type level struct {
	element *abi.HostType
	count   uint64
}

// levelsOf gives the levels of t from the outermost. It sees through a struct that
// only wraps an array, as std::array does. The first level is t as one element.
func levelsOf(t *abi.HostType) []level {
	levels, size := []level{{t, 1}}, t.Size
	for {
		switch {
		case t.Element != nil && t.Element.Size > 0:
			t = t.Element
			levels = append(levels, level{t, size / t.Size})
		case len(t.Members) == 1 && t.Members[0].Type.Size == t.Size:
			t = t.Members[0].Type
		default:
			return levels
		}
	}
}

// checkArray compares an array's elements, then their stride, and then their number.
func (k *structCheck) checkArray(f *field, m *member) *fault {
	if unknown := unknownElement(m.typ); unknown != nil {
		return k.uncheckedFault(f, m, unknown)
	}
	count, stride, element := uint64(f.typ.Elements()), uint64(f.typ.Stride), elementOf(f.typ)
	levels := levelsOf(m.typ)
	// Of levels that are alike, the innermost is past the arrays of one element.
	find := func(test func(level) bool) *level {
		for i, l := range slices.Backward(levels) {
			if test(l) && (i > 0 || count == 1) {
				return &levels[i]
			}
		}
		return nil
	}
	sameStride := find(func(l level) bool { return l.element.Size == stride })
	sameCount := find(func(l level) bool { return l.count == count })
	chosen := sameStride
	if sameStride == nil || sameStride.count != count {
		if k.holdsWholeArray(f, m, sameStride != nil) {
			return nil
		}
		// Four floats in each element of a float array are a packed array, not a short one.
		if sameCount != nil && (sameStride == nil || 2*uint64(element.Size) <= stride) {
			chosen = sameCount
		}
	}
	if chosen == nil {
		if element.Struct != nil && len(levels) > 1 && levels[len(levels)-1].element.Kind == abi.HostStruct {
			chosen = &levels[len(levels)-1]
		} else {
			return k.sizeFault(f, m, m.typ)
		}
	}
	first := &member{offset: m.offset, typ: chosen.element}
	found, ok := k.checkElement(f, m, chosen.element, []*member{first})
	switch {
	case !ok:
		k.failed = k.failed || found == nil && chosen.element.Size != stride
	case chosen.element.Size != stride && count > 1:
		return k.arrayStrideFault(f, m, chosen.element)
	case chosen.count < count || chosen.count > count && k.tooLarge(f, m.typ.Size, count*stride):
		return k.lengthFault(f, m, chosen.count)
	case otherDimensions(f.typ.Dims, m.typ, chosen.element):
		return k.newFault(CodeLength, f, m, k.redeclare(f, m), "at offset %d is %v in the host, but %v in the shader, so the indexes lead to other elements", f.offset, m.typ, f.typ)
	}
	return found
}

// otherDimensions reports whether t is an array of element with as many dimensions as
// dims, and one of the inner ones has another length.
func otherDimensions(dims []uint32, t, element *abi.HostType) bool {
	var lengths []uint32
	for ; t != element && t.Element != nil; t = t.Element {
		lengths = append(lengths, uint32(t.Size/max(t.Element.Size, 1)))
	}
	return t == element && len(lengths) == len(dims) && !slices.Equal(lengths[1:], dims[1:])
}

func unknownElement(t *abi.HostType) *abi.HostType {
	for t.Element != nil {
		t = t.Element
	}
	if t.Kind == abi.HostUnknown {
		return t
	}
	return nil
}

// holdsWholeArray reports whether the host has the right number at each of the
// array's bytes although its elements are others, as float[12] has for float4[3].
// If the stride is right, the last elements may be members of their own.
func (k *structCheck) holdsWholeArray(f *field, m *member, rightStride bool) bool {
	region := []*member{m}
	if rightStride {
		region = k.withNeighbours(m)
	}
	padded := uint64(f.typ.Elements()) * uint64(f.typ.Stride)
	if m.typ.Size > max(padded, uint64(f.typ.Size)) || f.typ.Struct != nil && m.typ.Element != nil && k.sharesNames(f, m) && !k.elementAgrees(f, m) {
		return false
	}
	return k.probe(region, &f.typ, m.offset, packedWidth).verdict >= holdsOtherSign
}

// elementAgrees reports whether the structs in two arrays agree, without reporting anything.
func (k *structCheck) elementAgrees(f *field, m *member) bool {
	h := m.typ
	for h.Element != nil {
		h = h.Element
	}
	return h.Size == uint64(f.typ.Stride) && !slices.ContainsFunc(k.compare(f.typ.Struct.Name, f.typ.Struct, h).faults, fault.isError)
}
