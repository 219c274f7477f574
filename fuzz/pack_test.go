package fuzz

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/pack"
	"pgregory.net/rapid"
)

// A plan's Go type is fixed when compiling, so the property draws the shader's
// side: any of these fields, in any order, as any HLSL type that suits them.
// The package's own test varies the Go type too.
type (
	packValue struct {
		A, B   uint32          `hlsl:",optional"`
		On     bool            `hlsl:",optional"`
		C      uint32          `hlsl:",optional"`
		Short  uint16          `hlsl:",optional"`
		Triple [3]uint32       `hlsl:",optional"`
		Flags  [4]bool         `hlsl:",optional"`
		Square [4][4]uint32    `hlsl:",optional"`
		Wide   [2][3]uint64    `hlsl:",optional"`
		Bones  [5][3][4]uint32 `hlsl:",optional"`
		Poses  [2][4][4]uint32 `hlsl:",optional"`
		Table  [150]uint32     `hlsl:",optional"`
		One    packItem        `hlsl:",optional"`
		Items  [6]packItem     `hlsl:",optional"`
	}
	packItem struct {
		Position [3]uint32    `hlsl:",optional"`
		Range    uint32       `hlsl:",optional"`
		Color    [2]uint32    `hlsl:",optional"`
		Lit      bool         `hlsl:",optional"`
		Basis    [3][3]uint32 `hlsl:",optional"`
	}
)

// A packDrawer draws HLSL types whose array elements and matrix vectors are
// spaced by a multiple of align.
type packDrawer struct {
	*rapid.T
	align uint32
}

func (d packDrawer) stride(size uint32) uint32 { return (size + d.align - 1) / d.align * d.align }

func (d packDrawer) typeFor(g reflect.Type) abi.Type {
	switch g.Kind() {
	case reflect.Struct:
		return d.structFor(g)
	case reflect.Array:
		return d.sequenceOf(d.typeFor(g.Elem()), g.Len())
	}
	scalar := map[reflect.Kind]abi.Scalar{
		reflect.Bool: abi.ScalarBool, reflect.Uint16: abi.ScalarUint16, reflect.Uint32: abi.ScalarUint32, reflect.Uint64: abi.ScalarUint64,
	}[g.Kind()]
	return abi.Type{Scalar: scalar, Size: scalar.Size()}
}

// sequenceOf gives n of t as a vector, a matrix or an array.
func (d packDrawer) sequenceOf(t abi.Type, n int) abi.Type {
	switch {
	case n > 4 || t.Struct != nil || t.Rows != 0 || t.Dims != nil || rapid.IntRange(0, 3).Draw(d.T, "array") == 3:
		if t.Dims == nil {
			t.Stride = d.stride(t.Size)
		}
		t.Size += uint32(n-1) * t.Stride * max(t.Elements(), 1)
		t.Dims = append([]uint32{uint32(n)}, t.Dims...)
	case t.Columns == 0:
		t.Columns, t.Size = uint16(n), uint32(n)*t.Size
	default:
		t.Rows, t.Major = uint16(n), rapid.SampledFrom([]abi.Major{abi.MajorRow, abi.MajorColumn}).Draw(d.T, "major")
		count, length := uint32(t.Rows), uint32(t.Columns)
		if t.Major == abi.MajorColumn {
			count, length = length, count
		}
		t.MatrixStride = d.stride(length * t.Scalar.Size())
		t.Size = (count-1)*t.MatrixStride + length*t.Scalar.Size()
	}
	return t
}

func (d packDrawer) structFor(g reflect.Type) abi.Type {
	fields := reflect.VisibleFields(g)
	if rapid.Bool().Draw(d.T, "shuffled") {
		fields = rapid.Permutation(fields).Draw(d.T, "order")
	}
	first := rapid.IntRange(0, len(fields)-1).Draw(d.T, "first")
	s := &abi.Struct{}
	for _, f := range fields[first:rapid.IntRange(first+1, len(fields)).Draw(d.T, "end")] {
		s.Size += rapid.SampledFrom([]uint32{0, d.stride(s.Size) - s.Size, 2, 4, 100}).Draw(d.T, "gap")
		t := d.typeFor(f.Type)
		s.Fields = append(s.Fields, abi.Field{Name: f.Name, Offset: s.Size, Type: t})
		s.Size += t.Size
	}
	return abi.Type{Struct: s, Size: s.Size}
}

// packNaively writes v as t, one number at a time.
func packNaively(dst []byte, t abi.Type, v reflect.Value) {
	part, step := t, t.Scalar.Size()
	switch {
	case len(t.Dims) > 0:
		part.Dims, step = t.Dims[1:], t.Stride*t.Elements()/t.Dims[0]
	case t.Struct != nil:
		for _, f := range t.Struct.Fields {
			packNaively(dst[f.Offset:], f.Type, v.FieldByName(f.Name))
		}
		return
	case t.Major == abi.MajorRow:
		part, step = abi.Type{Scalar: t.Scalar, Columns: t.Columns}, t.MatrixStride
	case t.Major == abi.MajorColumn:
		part = abi.Type{Scalar: t.Scalar, Dims: []uint32{uint32(t.Columns)}, Stride: t.MatrixStride}
	case t.Columns != 0:
		part.Columns = 0
	default:
		binary.Encode(dst, binary.LittleEndian, v.Interface())
		return
	}
	for i := range v.Len() {
		packNaively(dst[uint32(i)*step:], part, v.Index(i))
	}
}

func TestPackEqualsNaiveWriter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, data := packDrawer{t, 1}, abi.DataType{Name: "Data", Rules: abi.RulesStructured}
		if rapid.Bool().Draw(t, "constants") {
			d.align, data.Rules = 16, abi.RulesCBuffer
		}
		data.Type = d.structFor(reflect.TypeFor[packValue]())
		plan, err := pack.CompileType[packValue](&data)
		if err != nil {
			t.Fatal(err)
		}
		values := make([]packValue, rapid.IntRange(1, 3).Draw(t, "values"))
		contents, seed := make([]byte, binary.Size(values)), rapid.Byte().Draw(t, "contents")
		for i := range contents {
			contents[i] = seed + byte(i%251)
		}
		if _, err := binary.Decode(contents, binary.LittleEndian, values); err != nil {
			t.Fatal(err)
		}
		want := make([]byte, len(values)*plan.Stride())
		for i, v := range values {
			packNaively(want[i*plan.Stride():], data.Type, reflect.ValueOf(v))
		}
		check := func(want []byte, write func(dst []byte) error) {
			const guard = "untouched, untouched"
			got := append(bytes.Repeat([]byte{0xa5}, len(want)), guard...)
			if err := write(got); err != nil || string(got) != string(want)+guard {
				t.Fatalf("error %v\n got %x\nwant %x", err, got, want)
			}
		}
		check(want[:plan.Size()], func(dst []byte) error { return plan.Write(dst, &values[0]) })
		check(want, func(dst []byte) error { return plan.WriteSlice(dst, values) })
	})
}
