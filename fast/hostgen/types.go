package hostgen

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A hostType is a type of the output. Every language gives it the same size and
// alignment, and none has padding that the output does not spell out.
type hostType struct {
	form
	size, align int64
	extent      int64 // up to the end of its last number
	symbol            // if the language declares it
}

// A form is what makes a host type distinct.
type form struct {
	kind          kind
	scalar        abi.Scalar // of kindScalar, kindBool and kindHalf
	elem          *hostType  // of the sequences and kindUnaligned
	count, stride int64      // of the sequences
	major         abi.Major  // of a sequence that is a matrix
	record        *record
	enum          *enum
	host          string // of kindMapped
	hlsl          string // for comments, without dimensions
	dims          string
	stem          string // what its name is made from
}

type kind uint8

const (
	kindScalar    kind = iota // a number that every language has
	kindBool                  // four bytes
	kindHalf                  // the bits of a 16-bit float
	kindMapped                // the user's
	kindStruct                //
	kindEnum                  //
	kindVector                // a sequence of up to four scalars
	kindArray                 // any other sequence without padding
	kindPadded                // a sequence with padding between its elements, and none after the last
	kindUnaligned             // the bytes of a value whose own type does not fit its place
)

// maxAlign is the most alignment that a buffer's rules ever give.
const maxAlign = shape.Row

// A place is where a value has to fit.
type place struct {
	align int64 // it may be aligned to this at most
	room  int64
}

func roundUp(n, to int64) int64 { return (n + to - 1) / to * to }

// alignmentOf gives the greatest alignment that offset has.
func alignmentOf(offset int64) int64 {
	offset |= maxAlign
	return offset & -offset
}

// element gives the place of each of count elements that together take p.
func (p place) element(count, stride int64) place {
	if count <= 1 {
		return p
	}
	return place{min(p.align, alignmentOf(stride)), min(stride, p.room-(count-1)*stride)}
}

// storedAs gives the scalar whose bytes s has in a buffer.
func storedAs(s abi.Scalar) abi.Scalar {
	switch s {
	case abi.ScalarMin16Float:
		return abi.ScalarFloat32
	case abi.ScalarMin16Int:
		return abi.ScalarInt32
	case abi.ScalarMin16Uint, abi.ScalarPackedInt8, abi.ScalarPackedUint8:
		return abi.ScalarUint32
	}
	return s
}

func isInteger(s abi.Scalar) bool {
	return s >= abi.ScalarInt16 && s <= abi.ScalarUint64 || s == abi.ScalarInt8 || s == abi.ScalarUint8
}

var scalarStems = [...]string{
	abi.ScalarBool: "Bool", abi.ScalarInt16: "Short", abi.ScalarUint16: "Ushort", abi.ScalarInt32: "Int", abi.ScalarUint32: "Uint",
	abi.ScalarInt64: "Long", abi.ScalarUint64: "Ulong", abi.ScalarFloat16: "Half", abi.ScalarFloat32: "Float", abi.ScalarFloat64: "Double",
	abi.ScalarInt8: "Sbyte", abi.ScalarUint8: "Byte",
}

func (t *hostType) isSequence() bool { return t.kind >= kindVector && t.kind <= kindPadded }

// holdsMapped reports whether t, which may be nil, is a mapped type or made of one.
func (t *hostType) holdsMapped() bool {
	return t != nil && (t.kind == kindMapped || t.elem.holdsMapped())
}

// summary says what t holds.
func (t *hostType) summary() string {
	text, parts := t.hlsl+t.dims, "elements"
	if t.major != abi.MajorNone {
		parts = t.major.String() + "s"
	}
	switch {
	case t.kind == kindUnaligned:
		return text + " where it lacks its usual alignment or tail padding"
	case t.kind == kindPadded:
		return fmt.Sprintf("%s, with its %s %d bytes apart", text, parts, t.stride)
	case t.major != abi.MajorNone:
		return fmt.Sprintf("%s, as its %s", text, parts)
	}
	return text
}

// A typer chooses host types, and makes each once.
type typer struct {
	*plan
	made map[form]*hostType
}

func (b *typer) intern(f form, size, align, extent int64) *hostType {
	t := b.made[f]
	if t == nil {
		t = &hostType{form: f, size: size, align: align, extent: extent}
		b.made[f] = t
		if f.kind != kindScalar {
			b.types = append(b.types, t)
		}
	}
	return t
}

// ofMember gives the type for m, using the mappings that fit in at.
func (b *typer) ofMember(m member, at place) *hostType {
	t, stride := m.Type, int64(m.Type.Stride)
	t.Dims, t.Scalar = nil, storedAs(t.Scalar)
	var host *hostType
	switch {
	case m.record != nil:
		host = m.record.typ
	case m.enum != nil:
		size := int64(t.Scalar.Size())
		host = b.intern(form{kind: kindEnum, enum: m.enum, hlsl: commentText(m.enum.hlsl)}, size, size, size)
		host.symbol = m.enum.symbol
	default:
		host = b.ofNumbers(t, at.element(int64(m.Type.Elements()), stride))
	}
	for i := len(m.Type.Dims) - 1; i >= 0; i-- {
		count := int64(m.Type.Dims[i])
		host = b.sequence(form{
			kind: kindArray, elem: host, count: count, stride: stride,
			hlsl: host.hlsl, dims: fmt.Sprintf("[%d]%s", count, host.dims), stem: fmt.Sprint("Array", count),
		})
		stride *= count
	}
	return host
}

// ofNumbers gives the type for a scalar, vector or matrix.
func (b *typer) ofNumbers(t abi.Type, at place) *hostType {
	if mapped := b.mapped(t, at); mapped != nil {
		return mapped
	}
	f := form{hlsl: t.Name(), stem: stemOf(t)}
	size := int64(t.Scalar.Size())
	switch {
	case t.Rows != 0:
		count, length := shape.Vectors(t)
		f.kind, f.count, f.stride, f.major = kindArray, int64(count), int64(t.MatrixStride), max(t.Major, abi.MajorColumn)
		f.elem = b.ofNumbers(abi.Type{Scalar: t.Scalar, Columns: uint16(length)}, at.element(f.count, f.stride))
	case t.Columns != 0:
		f.kind, f.count, f.stride = kindVector, int64(t.Columns), size
		f.elem = b.ofNumbers(abi.Type{Scalar: t.Scalar}, at.element(f.count, size))
		if f.count > 4 {
			f.kind = kindArray
		}
	default:
		f.scalar = t.Scalar
		if t.Scalar == abi.ScalarBool {
			f.kind = kindBool
		} else if t.Scalar == abi.ScalarFloat16 {
			f.kind = kindHalf
		}
		return b.intern(f, size, size, size)
	}
	return b.sequence(f)
}

func stemOf(t abi.Type) string {
	stem := scalarStems[t.Scalar]
	if t.Columns > 4 {
		stem += "Vector"
	}
	if t.Major == abi.MajorRow {
		stem = "RowMajor" + stem
	}
	return stem + strings.TrimPrefix(t.Name(), t.Scalar.String())
}

// mapped gives the first of the user's types for t that fits in at, or nil.
func (b *typer) mapped(t abi.Type, at place) *hostType {
	for _, m := range b.Mappings {
		if !m.matches(t) {
			continue
		}
		size, align := m.measure(t)
		extent := tightSize(t)
		if count, _ := shape.Vectors(t); t.Rows != 0 && count > 1 {
			if size != int64(count)*int64(t.MatrixStride) {
				continue // its vectors are spaced differently
			}
			extent = size - int64(t.MatrixStride) + extent/int64(count)
		}
		if size <= at.room && align <= max(at.align, int64(t.Scalar.Size())) {
			return b.intern(form{kind: kindMapped, host: m.Host, hlsl: t.Name(), stem: stemOf(t), stride: extent}, size, align, extent)
		}
	}
	return nil
}

func (b *typer) sequence(f form) *hostType {
	if f.count == 1 {
		f.stride = f.elem.size
	}
	f.elem = b.fit(f.elem, place{alignmentOf(f.stride), f.stride})
	if f.elem.size < f.stride {
		f.kind = kindPadded
	}
	last := (f.count - 1) * f.stride
	return b.intern(f, last+f.elem.size, f.elem.align, last+f.elem.extent)
}

// fit gives t, or its bare bytes if t is too large or too aligned for at.
func (b *typer) fit(t *hostType, at place) *hostType {
	if t.align <= at.align && t.size <= at.room {
		return t
	}
	return b.intern(form{kind: kindUnaligned, elem: t, hlsl: t.hlsl, dims: t.dims}, t.extent, 1, t.extent)
}
