package layout

import "github.com/dxabi/dxabi/fast/abi"

// This file has the rules of DXC's SPIR-V back end: AlignmentSizeCalculator for sizes
// and alignments, and LowerTypeVisitor for offsets and types. All are variations on
// OpenGL's std140.

func (l *Layouter) isVulkan() bool { return l.opts.Rules >= VulkanUniform }

// alignsToRows reports whether arrays, structs and matrices are aligned to at least 16 bytes.
func (l *Layouter) alignsToRows() bool {
	return l.opts.Rules == VulkanUniform || l.opts.Rules == Std140 || l.opts.Rules == DXUniform
}

// isTight reports whether everything is aligned as its scalars are.
func (l *Layouter) isTight() bool { return l.opts.Rules == ScalarBlock || l.opts.Rules == DXStorage }

// isRelaxed reports whether a vector may follow a scalar in its row.
func (l *Layouter) isRelaxed() bool {
	return l.opts.Rules == VulkanUniform || l.opts.Rules == VulkanStorage || l.opts.Rules == DXUniform
}

// vulkanScalar gives the type of t's numbers. Every enum is an int.
func (l *Layouter) vulkanScalar(t *Type) abi.Scalar {
	if t.Kind == Enum {
		return abi.ScalarInt32
	}
	return l.stored(t).Scalar
}

func (t *Type) isFloat() bool {
	switch t.Scalar {
	case abi.ScalarFloat16, abi.ScalarFloat32, abi.ScalarFloat64, abi.ScalarMin16Float:
		return true
	}
	return false
}

func (t *Type) components() uint64 { return uint64(max(t.Rows, 1) * max(t.Columns, 1)) }

// isTrueMatrix reports whether t has several rows and several columns.
func (t *Type) isTrueMatrix() bool { return t.Kind == Matrix && t.Rows > 1 && t.Columns > 1 }

// isSeveralVectors reports whether t is stored as more than one vector. A matrix of one
// row or column is a vector, except that DXUniform gives each of its vectors a row.
func (l *Layouter) isSeveralVectors(t *Type) bool {
	count, _ := t.vectors(t.Major)
	return t.isTrueMatrix() || t.Kind == Matrix && l.opts.Rules == DXUniform && count > 1
}

// std140Alignment is that of a vector: its size, where three components count as four.
func std140Alignment(length, width uint64) uint64 {
	if length == 3 {
		return 4 * width
	}
	return length * width
}

func (l *Layouter) vulkanMatrixStride(t *Type) uint64 {
	_, length := t.vectors(t.Major)
	width := uint64(l.vulkanScalar(t).Size())
	switch {
	case l.isTight():
		return length * width
	case l.alignsToRows():
		return roundUp(std140Alignment(length, width), rowSize)
	}
	return std140Alignment(length, width)
}

func (l *Layouter) layVulkanNumeric(t *Type) (*laid, error) {
	switch {
	case !t.valid():
		return nil, ErrInvalid
	case t.Columns > 4, t.Scalar == abi.ScalarPackedInt8, t.Scalar == abi.ScalarPackedUint8:
		return nil, ErrUnsupported
	case t.isTrueMatrix() && !t.isFloat() && t.Major == abi.MajorColumn:
		// SPIR-V has only matrices of floats. DXC stores another as an array of its rows.
		return nil, ErrUnsupported
	}
	width := uint64(l.vulkanScalar(t).Size())
	if !l.isSeveralVectors(t) {
		s := &laid{size: t.components() * width, room: t.components() * width, alignment: width}
		if !l.isTight() && l.opts.Rules != DXUniform {
			s.alignment = std140Alignment(t.components(), width)
		}
		return s, nil
	}
	count, length := t.vectors(t.Major)
	stride := l.vulkanMatrixStride(t)
	s := &laid{size: (count-1)*stride + length*width, room: count * stride, alignment: stride}
	switch {
	case l.isTight():
		s.alignment = width
	case l.opts.Rules == DXUniform:
		// The next member may follow the last vector. Quirk, short matrix: the others count
		// as 16 bytes each, although three or four doubles take 32.
		s.room = (count-1)*rowSize + length*width
	}
	return s, nil
}

func (l *Layouter) layVulkanArray(t *Type, element *laid) (*laid, error) {
	s := *element
	s.dims, s.members = element.dims+1, nil
	room := element.room
	if l.alignsToRows() {
		s.alignment = roundUp(s.alignment, rowSize)
		if room == 0 {
			room = s.alignment
		}
	}
	step := roundUp(room, s.alignment)
	last := step * uint64(t.Length-1)
	s.size, s.room = last+element.size, last+step
	if l.opts.Rules == DXUniform { // As in Direct3D, the last element is not padded.
		s.room = last + room
	}
	if t.Element.Kind != Array {
		s.stride = step
	}
	if max(s.size, s.room) > maxSize {
		return nil, ErrTooLarge
	}
	return &s, nil
}

// placeForVulkan gives where a member goes after end (DXC: alignUsingHLSLRelaxedLayout).
func (l *Layouter) placeForVulkan(end uint64, t *Type, part *laid) uint64 {
	if !l.isRelaxed() || !t.isNumeric() || l.isSeveralVectors(t) {
		return roundUp(end, part.alignment)
	}
	if width := uint64(l.vulkanScalar(t).Size()); width <= 4 {
		return inRow(end, part.room, width)
	}
	return inRow(end, part.room, part.alignment)
}

// spirvInteger gives the type that holds a bitfield in the module.
func (l *Layouter) spirvInteger(t *Type) abi.Scalar {
	switch l.vulkanScalar(t) {
	case abi.ScalarBool, abi.ScalarMin16Uint:
		return abi.ScalarUint32
	case abi.ScalarMin16Int:
		return abi.ScalarInt32
	}
	return l.vulkanScalar(t)
}

// layVulkanStruct places the members of a struct (DXC: populateLayoutInformation).
func (l *Layouter) layVulkanStruct(t *Type) (*laid, error) {
	if s := l.structs[t]; s != nil {
		return s, nil
	}
	s := &laid{alignment: 1, depth: 1}
	var parts []*laid
	var end uint64
	for i, m := range t.Members {
		part, err := l.lay(m.Type)
		if err == nil {
			err = l.checkInStruct(m, i, part)
		}
		if err != nil {
			return nil, blame(err, t.Name, t.Members, i)
		}
		offset, bit := l.placeForVulkan(end, m.Type, part), uint64(0)
		switch {
		case m.Placed: // vk::offset is obeyed, whatever it overlaps.
			offset = uint64(m.Offset)
		case m.Bitfield && i > 0 && t.Members[i-1].Bitfield && l.spirvInteger(m.Type) == l.spirvInteger(t.Members[i-1].Type):
			// Bitfields of one type share an integer. One of no bits does not end it.
			used := uint64(s.members[i-1].BitOffset) + uint64(t.Members[i-1].Bits)
			if used+uint64(m.Bits) <= 8*part.room {
				offset, bit = uint64(s.members[i-1].Offset), used
			}
		}
		end = offset + part.room
		if end > maxSize {
			return nil, blame(ErrTooLarge, t.Name, t.Members, i)
		}
		placement := part.at(offset)
		placement.BitOffset = uint8(bit)
		s.members, parts = append(s.members, placement), append(parts, part)
		s.alignment, s.depth = max(s.alignment, part.alignment), max(s.depth, part.depth+1)
	}
	if l.alignsToRows() {
		s.alignment = roundUp(s.alignment, rowSize)
	}
	err := l.measureVulkanStruct(s, t, parts)
	if err != nil {
		return nil, err
	}
	l.structs[t] = s
	return s, nil
}

// measureVulkanStruct gives a struct its size. DXC goes through the members a second
// time for that (getAlignmentAndSize), and not in quite the same way.
func (l *Layouter) measureVulkanStruct(s *laid, t *Type, parts []*laid) error {
	var usedBits uint64
	for i, m := range t.Members {
		room := parts[i].room
		// Quirk, remeasured bitfields: here they share only if they are declared alike, so
		// that a bool after a uint counts as another integer.
		alike := i > 0 && t.Members[i-1].Bitfield && t.Members[i-1].Type.Kind == m.Type.Kind && t.Members[i-1].Type.Scalar == m.Type.Scalar
		usedBits += uint64(m.Bits)
		if m.Bitfield && alike && usedBits <= 8*room {
			room = 0
		} else {
			usedBits = uint64(m.Bits)
		}
		switch {
		case m.Placed:
			s.room = uint64(m.Offset) + room
		case room > 0: // Quirk, remeasured empty member: here it is not aligned.
			s.room = l.placeForVulkan(s.room, m.Type, parts[i]) + room
		}
		s.size = max(s.size, uint64(s.members[i].Offset)+parts[i].size)
		if max(s.size, roundUp(s.room, s.alignment)) > maxSize {
			return blame(ErrTooLarge, t.Name, t.Members, i)
		}
	}
	if l.opts.Rules != DXUniform { // Only under DXUniform may the next member lie in a struct's padding.
		s.room = roundUp(s.room, s.alignment)
	}
	return nil
}

// layVulkanBuffer places each member after the one before it. A packoffset may skip
// bytes, but not go back.
func (l *Layouter) layVulkanBuffer(members []Member) (Layout, error) {
	var layout Layout
	var end uint64
	for i, m := range members {
		part, err := l.lay(m.Type)
		if err == nil {
			err = l.checkInBuffer(m, part)
		}
		if err != nil {
			return Layout{}, blame(err, "", members, i)
		}
		offset := l.placeForVulkan(end, m.Type, part)
		if m.Placed {
			offset = uint64(m.Offset)
		}
		switch {
		case offset < end && !l.opts.TrustOffsets:
			return Layout{}, overlapError(members, i, i-1)
		case offset+max(part.room, part.size) > maxSize:
			return Layout{}, blame(ErrTooLarge, "", members, i)
		}
		end = offset + part.room
		layout.Size, layout.Members = max(layout.Size, uint32(offset+part.size)), append(layout.Members, part.at(offset))
	}
	return layout, nil
}

// describeVulkanNumeric completes out with the type that t has in the module (DXC: lowerType).
func (l *Layouter) describeVulkanNumeric(out abi.Type, t *Type) (abi.Type, error) {
	out.Scalar = l.vulkanScalar(t)
	count, length := t.vectors(t.Major)
	switch {
	case t.isTrueMatrix() && t.isFloat():
		out.Major, out.Rows, out.Columns, out.MatrixStride = t.Major, uint16(t.Rows), uint16(t.Columns), uint32(l.vulkanMatrixStride(t))
		return out, nil
	case l.isSeveralVectors(t): // Any other matrix of several vectors is an array of them.
		out.Dims, out.Stride = append(out.Dims, uint32(count)), uint32(l.vulkanMatrixStride(t))
	default:
		length = t.components()
	}
	if length > 1 { // A vector of one is a scalar.
		out.Columns = uint16(length)
	}
	if len(out.Dims) > abi.MaxArrayDims {
		return abi.Type{}, blameType(ErrTooDeep)
	}
	return out, nil
}
