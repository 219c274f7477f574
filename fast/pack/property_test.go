package pack

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"sort"
	"testing"
	"unsafe"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A pairing is an HLSL type, a Go type that suits it, and a naive writer that
// gives the Go value random contents and writes them one number at a time.
type pairing struct {
	hlsl  abi.Type
	typ   reflect.Type
	tag   string
	write func(dst []byte, v reflect.Value)
}

type generator struct {
	*rand.Rand
	rows bool // arrays and matrices are padded to rows, as in a constant buffer
}

func putInteger(dst []byte, size uint32, v uint64) {
	for i := range size {
		dst[i] |= byte(v >> (8 * i))
	}
}

func (g generator) fill(v reflect.Value) uint64 {
	switch {
	case v.Kind() == reflect.Bool:
		n := g.Uint64N(2)
		v.SetBool(n == 1)
		return n
	case v.CanInt():
		v.SetInt(int64(g.Uint64()))
		return uint64(v.Int())
	case v.CanUint():
		v.SetUint(g.Uint64())
		return v.Uint()
	}
	v.SetFloat(math.Ldexp(g.NormFloat64(), g.IntN(50)-30))
	if v.Kind() == reflect.Float32 {
		return uint64(math.Float32bits(float32(v.Float())))
	}
	return math.Float64bits(v.Float())
}

func (g generator) scalar() pairing {
	choices := []struct {
		scalar abi.Scalar
		value  any
	}{
		{abi.ScalarFloat32, float32(0)}, {abi.ScalarUint32, uint32(0)}, {abi.ScalarBool, false}, {abi.ScalarInt32, int32(0)},
		{abi.ScalarBool, uint32(0)}, {abi.ScalarFloat64, 0.0}, {abi.ScalarFloat16, float32(0)}, {abi.ScalarFloat16, uint16(0)},
		{abi.ScalarInt16, int16(0)}, {abi.ScalarUint64, uint64(0)}, {abi.ScalarMin16Float, float32(0)},
	}
	c := choices[g.IntN(1+g.IntN(len(choices)))]
	return pairing{hlsl: abi.Type{Scalar: c.scalar, Size: c.scalar.Size()}, typ: reflect.TypeOf(c.value), write: func(dst []byte, v reflect.Value) {
		bits := g.fill(v)
		if c.scalar == abi.ScalarFloat16 && v.CanFloat() {
			bits = uint64(nearestHalf(v.Float()))
		}
		putInteger(dst, c.scalar.Size(), bits)
	}}
}

func (g generator) stride(size uint32) uint32 {
	if g.rows {
		return (size + 15) &^ 15
	}
	return size
}

func (g generator) vector() pairing {
	s, n := g.scalar(), 1+g.IntN(4)
	return pairing{
		hlsl: abi.Type{Scalar: s.hlsl.Scalar, Columns: uint16(n), Size: s.hlsl.Size * uint32(n)},
		typ:  reflect.ArrayOf(n, s.typ),
		write: func(dst []byte, v reflect.Value) {
			for i := range n {
				s.write(dst[i*int(s.hlsl.Size):], v.Index(i))
			}
		},
	}
}

func (g generator) matrix() pairing {
	s, rows, columns := g.scalar(), min(4, 1+g.IntN(7)), min(4, 1+g.IntN(7))
	p := pairing{hlsl: abi.Type{Scalar: s.hlsl.Scalar, Rows: uint16(rows), Columns: uint16(columns), Major: abi.MajorColumn}}
	count, length := columns, rows
	if g.IntN(2) == 0 {
		p.hlsl.Major, count, length = abi.MajorRow, rows, columns
	}
	p.hlsl.MatrixStride = g.stride(uint32(length) * s.hlsl.Size)
	p.hlsl.Size = uint32(count-1)*p.hlsl.MatrixStride + uint32(length)*s.hlsl.Size
	p.typ = reflect.ArrayOf(rows, reflect.ArrayOf(columns, s.typ))
	at := func(v reflect.Value, r, c int) reflect.Value { return v.Index(r).Index(c) }
	switch g.IntN(4) {
	case 0:
		p.tag, p.typ = ",columns", reflect.ArrayOf(columns, reflect.ArrayOf(rows, s.typ))
		at = func(v reflect.Value, r, c int) reflect.Value { return v.Index(c).Index(r) }
	case 1:
		p.tag, p.typ = ",columns", reflect.ArrayOf(rows*columns, s.typ)
		at = func(v reflect.Value, r, c int) reflect.Value { return v.Index(c*rows + r) }
	}
	t := p.hlsl
	p.write = func(dst []byte, v reflect.Value) {
		for r := range rows {
			for c := range columns {
				offset := c*int(t.MatrixStride) + r*int(s.hlsl.Size)
				if t.Major == abi.MajorRow {
					offset = r*int(t.MatrixStride) + c*int(s.hlsl.Size)
				}
				s.write(dst[offset:], at(v, r, c))
			}
		}
	}
	return p
}

func (g generator) array(e pairing) pairing {
	n, stride := 1+g.IntN(5), g.stride(e.hlsl.Size)
	if e.hlsl.Stride != 0 {
		stride = e.hlsl.Stride * e.hlsl.Elements()
	}
	p := e
	p.hlsl.Dims = append([]uint32{uint32(n)}, e.hlsl.Dims...)
	p.hlsl.Stride = stride / max(1, e.hlsl.Elements())
	p.hlsl.Size += uint32(n-1) * stride
	p.typ = reflect.ArrayOf(n, e.typ)
	p.write = func(dst []byte, v reflect.Value) {
		for i := range n {
			e.write(dst[i*int(stride):], v.Index(i))
		}
	}
	return p
}

func (g generator) bitfield(shift, width uint8) pairing {
	typ := reflect.TypeOf([]any{false, int8(0), uint8(0), int16(0), uint32(0), 0}[g.IntN(6)])
	return pairing{hlsl: abi.Type{Scalar: abi.ScalarUint32, Size: 4}, typ: typ, write: func(dst []byte, v reflect.Value) {
		putInteger(dst, 4, g.fill(v)%(1<<width)<<shift)
	}}
}

func (g generator) member(depth int) (p pairing) {
	switch n := g.IntN(7); {
	case n < 2:
		p = g.scalar()
	case n < 4:
		p = g.vector()
	case n < 6 || depth == 0:
		p = g.matrix()
	default:
		p = g.structure(depth - 1)
	}
	for len(p.hlsl.Dims) < 2 && g.IntN(4) == 0 {
		p = g.array(p)
	}
	return p
}

func (g generator) structure(depth int) pairing {
	s := &abi.Struct{}
	var members []pairing
	add := func(p pairing, f abi.Field) {
		f.Name, f.Offset, f.Type = fmt.Sprint("m_", len(members)), s.Size, p.hlsl
		members, s.Fields = append(members, p), append(s.Fields, f)
	}
	for range 1 + g.IntN(6) {
		s.Size += []uint32{0, 0, 0, 2, 4, g.stride(s.Size) - s.Size}[g.IntN(6)]
		if g.IntN(10) == 0 {
			width := 1 + uint8(g.IntN(30))
			add(g.bitfield(0, width), abi.Field{BitWidth: width})
			add(g.bitfield(width, 2), abi.Field{BitOffset: width, BitWidth: 2})
			s.Size += 4
			continue
		}
		p := g.member(depth)
		add(p, abi.Field{})
		s.Size += p.hlsl.Size
	}
	var fields []reflect.StructField
	for i, p := range members {
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("M", i), Type: p.typ, Tag: reflect.StructTag(`hlsl:"` + p.tag + `"`)})
	}
	if g.IntN(3) == 0 {
		fields = append(fields, reflect.StructField{Name: "Skipped", Type: reflect.TypeFor[[3]byte](), Tag: `hlsl:"-"`})
		g.Shuffle(len(fields), reflect.Swapper(fields))
	}
	return pairing{hlsl: abi.Type{Struct: s, Size: s.Size}, typ: reflect.StructOf(fields), write: func(dst []byte, v reflect.Value) {
		for i, p := range members {
			p.write(dst[s.Fields[i].Offset:], v.FieldByName(fmt.Sprint("M", i)))
		}
	}}
}

func checkAgainstNaiveWriter(t *testing.T, seed uint64) {
	g := generator{rand.New(rand.NewPCG(seed, 0)), seed%3 != 0}
	root := g.structure(2)
	buffer := shape.Buffer{Type: root.hlsl, Size: g.stride(root.hlsl.Size)}
	var p program
	if err := p.compile(buffer, root.typ); err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	// The value's own padding is not zero, and the destination has guards.
	v, guard := reflect.New(root.typ), bytes.Repeat([]byte{0xa5}, 32)
	copy(bytesAt(v.UnsafePointer(), int(root.typ.Size())), bytes.Repeat([]byte{1}, int(root.typ.Size())))
	want := bytes.Join([][]byte{guard, make([]byte, buffer.Size), guard}, nil)
	root.write(want[len(guard):], v.Elem())
	got := bytes.Repeat(guard[:1], len(want))
	run(p.first, unsafe.Pointer(&got[len(guard)]), v.UnsafePointer())
	if !bytes.Equal(got, want) {
		t.Fatalf("seed %d, %v:\n got %x\nwant %x", seed, root.typ, got, want)
	}
}

func TestEqualsNaiveWriter(t *testing.T) {
	for seed := range uint64(1500) {
		checkAgainstNaiveWriter(t, seed)
	}
}

func FuzzEqualsNaiveWriter(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkAgainstNaiveWriter)
}

// halfValue gives the magnitude that bits stand for, taking infinity as 65536.
func halfValue(bits int) float64 {
	if bits < 1<<10 {
		return math.Ldexp(float64(bits), -24)
	}
	return math.Ldexp(float64(1<<10+bits%(1<<10)), bits>>10-25)
}

// nearestHalf finds the nearest 16-bit float by search.
func nearestHalf(f float64) uint16 {
	bits := sort.Search(0x7c00, func(bits int) bool {
		middle := (halfValue(bits) + halfValue(bits+1)) / 2
		return math.Abs(f) < middle || math.Abs(f) == middle && bits%2 == 0
	})
	if math.Signbit(f) {
		bits |= 0x8000
	}
	return uint16(bits)
}

func TestHalfRounding(t *testing.T) {
	for bits := range 0x7c00 {
		middle := math.Float32bits(float32((halfValue(bits) + halfValue(bits+1)) / 2))
		for _, f := range []uint32{middle - 1, middle, middle + 1, middle | 1<<31} {
			if got, want := toHalf(f), nearestHalf(float64(math.Float32frombits(f))); got != want {
				t.Fatalf("toHalf(%#x) = %#x, want %#x", f, got, want)
			}
		}
	}
	for f, want := range map[uint32]uint16{0: 0, 0x7f800000: 0x7c00, 0xff800000: 0xfc00, 0x7f800001: 0x7e00} {
		if got := toHalf(f); got != want {
			t.Errorf("toHalf(%#x) = %#x, want %#x", f, got, want)
		}
	}
}
