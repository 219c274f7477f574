package abi

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
)

// A LayoutHash stands for the way that data is laid out. It covers each
// member's name, offset, scalar type, shape, matrix order, element count, stride
// and bits, and the size of the whole. Without the names, two members of one type
// could change places unseen. It leaves out registers and the names of types and
// buffers, and is the same on every machine and in every release. docs/json.md
// gives the definition.
type LayoutHash uint64

// LayoutHash gives the hash of a constant, texture or structured buffer's
// layout, or zero if r has no members or they are not known.
func (r *Resource) LayoutHash() LayoutHash {
	switch {
	case len(r.Fields) > 0:
		return structHashes{}.ofFields(r.Size, r.Fields)
	case r.Kind == KindStructuredBuffer && r.Element != nil && (r.Element.Struct != nil || r.Element.Scalar != ScalarNone):
		return structHashes{}.ofElement(r.Stride, *r.Element)
	}
	return 0
}

// LayoutHash gives the hash of d's layout: the same as that of a
// StructuredBuffer or ConstantBuffer of the type, according to d's rules.
func (d *DataType) LayoutHash() LayoutHash {
	size := d.Type.Size
	if d.Rules == RulesCBuffer {
		size = (size + 15) &^ 15
	}
	return structHashes{}.ofElement(size, d.Type)
}

// String gives the hash as 16 hexadecimal digits.
func (h LayoutHash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

// MarshalText implements [encoding.TextMarshaler].
func (h LayoutHash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *LayoutHash) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*h = LayoutHash(n)
	return err
}

type structHashes map[*Struct]LayoutHash

func (m structHashes) ofElement(size uint32, t Type) LayoutHash {
	return m.ofFields(size, []Field{{Type: t}})
}

func (m structHashes) ofFields(size uint32, fields []Field) LayoutHash {
	text := fmt.Appendf(nil, "%d\n", size)
	for i := range fields {
		f := &fields[i]
		t := &f.Type
		var name string
		switch {
		case t.Struct != nil:
			name = m.ofStruct(t.Struct).String()
		case f.BitWidth != 0:
			name = fmt.Sprintf("bits%d:%d", f.BitOffset, f.BitWidth)
			if t.Scalar == ScalarInt16 || t.Scalar == ScalarInt32 || t.Scalar == ScalarInt64 {
				name = "s" + name
			}
		default:
			name = t.Name()
		}
		text = fmt.Appendf(text, "%d %s %s %d %d", f.Offset, name, t.Major, t.Elements(), t.Stride)
		if len(fields) > 1 && !f.Base { // an only member may be named after its buffer, and a base after its type
			text = append(append(text, ' '), f.Name...)
		}
		text = append(text, '\n')
	}
	sum := sha256.Sum256(text)
	return LayoutHash(binary.BigEndian.Uint64(sum[:]))
}

func (m structHashes) ofStruct(s *Struct) LayoutHash {
	h, seen := m[s]
	if !seen {
		m[s] = 0 // ends the walk of a struct that contains itself
		h = m.ofFields(0, s.Fields)
		m[s] = h
	}
	return h
}
