package abi

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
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
func (r *Resource) LayoutHash() LayoutHash { return new(LayoutHasher).Resource(r) }

// LayoutHash gives the hash of d's layout: the same as that of a
// StructuredBuffer or ConstantBuffer of the type, according to d's rules.
func (d *DataType) LayoutHash() LayoutHash { return new(LayoutHasher).DataType(d) }

// A LayoutHasher computes layout hashes without allocating, once it has grown. It
// remembers each [Struct] by its address, so call Reset before using it on the next
// result of a reused reader. The zero value is ready for use.
type LayoutHasher struct {
	structs map[*Struct]LayoutHash
	text    []byte // the text being hashed, with that of each nested struct stacked on it
}

// Reset forgets the structs that h has seen.
func (h *LayoutHasher) Reset() { clear(h.structs) }

// Resource gives [Resource.LayoutHash].
func (h *LayoutHasher) Resource(r *Resource) LayoutHash {
	switch {
	case len(r.Fields) > 0:
		return h.ofFields(r.Size, r.Fields)
	case r.Kind == KindStructuredBuffer && r.Element != nil && (r.Element.Struct != nil || r.Element.Scalar != ScalarNone):
		return h.ofElement(r.Stride, *r.Element)
	}
	return 0
}

// DataType gives [DataType.LayoutHash].
func (h *LayoutHasher) DataType(d *DataType) LayoutHash {
	size := d.Type.Size
	if d.Rules.IsUniform() {
		size = (size + 15) &^ 15
	}
	return h.ofElement(size, d.Type)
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

func (h *LayoutHasher) ofElement(size uint32, t Type) LayoutHash {
	return h.ofFields(size, []Field{{Type: t}})
}

func (h *LayoutHasher) ofFields(size uint32, fields []Field) LayoutHash {
	start := len(h.text)
	h.writeNumber("", size)
	for i := range fields {
		f := &fields[i]
		h.writeNumber("\n", f.Offset)
		h.write(" ")
		h.writeType(f)
		h.write(" ")
		h.write(f.Type.Major.String())
		h.writeNumber(" ", f.Type.Elements())
		h.writeNumber(" ", f.Type.Stride)
		if len(fields) > 1 && !f.Base { // an only member may be named after its buffer, and a base after its type
			h.write(" ")
			h.write(f.Name)
		}
	}
	h.write("\n")
	sum := sha256.Sum256(h.text[start:])
	h.text = h.text[:start]
	return LayoutHash(binary.BigEndian.Uint64(sum[:]))
}

func (h *LayoutHasher) writeType(f *Field) {
	switch t := &f.Type; {
	case t.Struct != nil:
		var sum [8]byte
		binary.BigEndian.PutUint64(sum[:], uint64(h.ofStruct(t.Struct)))
		h.text = hex.AppendEncode(h.text, sum[:])
	case f.BitWidth != 0:
		if t.Scalar == ScalarInt16 || t.Scalar == ScalarInt32 || t.Scalar == ScalarInt64 {
			h.write("s")
		}
		h.writeNumber("bits", uint32(f.BitOffset))
		h.writeNumber(":", uint32(f.BitWidth))
	default:
		h.text = t.appendNumericName(h.text)
	}
}

func (h *LayoutHasher) write(text string) { h.text = append(h.text, text...) }

func (h *LayoutHasher) writeNumber(prefix string, n uint32) {
	h.text = strconv.AppendUint(append(h.text, prefix...), uint64(n), 10)
}

func (h *LayoutHasher) ofStruct(s *Struct) LayoutHash {
	hash, seen := h.structs[s]
	if seen {
		return hash
	}
	if h.structs == nil {
		h.structs = map[*Struct]LayoutHash{}
	}
	h.structs[s] = 0 // ends the walk of a struct that contains itself
	hash = h.ofFields(0, s.Fields)
	h.structs[s] = hash
	return hash
}
