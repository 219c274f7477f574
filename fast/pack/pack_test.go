package pack_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/pack"
)

var (
	uint1   = abi.Type{Scalar: abi.ScalarUint32, Size: 4}
	uint2   = abi.Type{Scalar: abi.ScalarUint32, Columns: 2, Size: 8}
	uint2x2 = abi.Type{Scalar: abi.ScalarUint32, Rows: 2, Columns: 2, Major: abi.MajorColumn, MatrixStride: 16, Size: 24}
	grid    = abi.Type{Scalar: abi.ScalarUint32, Dims: []uint32{2, 3}, Stride: 4, Size: 24}
)

func field(name string, offset uint32, t abi.Type) abi.Field {
	return abi.Field{Name: name, Offset: offset, Type: t}
}

func structOf(fields ...abi.Field) abi.Type { return abi.Type{Struct: &abi.Struct{Fields: fields}} }

func cbuffer(fields ...abi.Field) *abi.Resource {
	return &abi.Resource{Name: "C", Kind: abi.KindCBuffer, Size: 32, Fields: fields}
}

// writes checks the words that v gives in r. Those after want must be zero.
func writes[T any](t *testing.T, r *abi.Resource, v T, want ...uint32) {
	t.Helper()
	plan, err := pack.CompileResource[T](r)
	if err != nil {
		t.Fatal(err)
	}
	dst := bytes.Repeat([]byte{0xff}, plan.Size())
	if err := plan.Write(dst, &v); err != nil {
		t.Fatal(err)
	}
	got := make([]uint32, len(dst)/4)
	if _, err := binary.Decode(dst, binary.LittleEndian, got); err != nil {
		t.Fatal(err)
	}
	if want = append(want, make([]uint32, len(got)-len(want))...); !slices.Equal(got, want) {
		t.Errorf("%T: got %v, want %v", v, got, want)
	}
}

func TestNames(t *testing.T) {
	r := cbuffer(field("light_count", 0, uint1), field("g_seed", 4, uint1), field("pad", 8, uint1), field("Sky::level", 12, uint1), field("none", 16, structOf()))
	writes(t, r, struct {
		Level      uint32
		Random     uint32   `hlsl:"g_seed"`
		_          struct{} `hlsl:"pad"`
		Note       string   `hlsl:"-"`
		Fog        uint32   `hlsl:",optional"`
		LightCount uint32
		private    int
	}{Level: 3, Random: 2, LightCount: 1, Fog: 9, private: 9}, 1, 2, 0, 3)
}

func TestBasesAndEmbedding(t *testing.T) {
	type Light struct{ Color uint32 }
	type reach struct{ Range uint32 }
	base := abi.Field{Name: "Light", Base: true, Type: structOf(field("color", 0, uint1))}
	r := cbuffer(field("C", 0, structOf(base, field("range", 4, uint1)))) // ConstantBuffer<Spot> C
	writes(t, r, struct{ Range, Color uint32 }{2, 1}, 1, 2)
	writes(t, r, struct {
		Light
		reach
	}{Light{1}, reach{2}}, 1, 2)
}

func TestShapes(t *testing.T) {
	type point struct{ X, Y uint32 }
	writes(t, cbuffer(field("v", 4, uint2)), struct{ V point }{point{1, 2}}, 0, 1, 2)
	writes(t, cbuffer(field("m", 0, uint2x2)), struct{ M [2]point }{[2]point{{1, 2}, {3, 4}}}, 1, 3, 0, 0, 2, 4)
	writes(t, cbuffer(field("m", 0, uint2x2)), struct {
		M [4]uint32 `hlsl:",rows"`
	}{[4]uint32{1, 2, 3, 4}}, 1, 3, 0, 0, 2, 4)
	writes(t, cbuffer(field("g", 0, grid)), struct{ G [6]uint32 }{[6]uint32{1, 2, 3, 4, 5, 6}}, 1, 2, 3, 4, 5, 6)
}

func refusal[T any](r *abi.Resource) error {
	_, err := pack.CompileResource[T](r)
	return err
}

func lookUp(s abi.Shader) error {
	_, err := pack.Compile[struct{ A uint32 }](&s, "C")
	return err
}

func TestRefusals(t *testing.T) {
	a := cbuffer(field("a", 0, uint1))
	doubled := uint1
	for range 40 {
		doubled = structOf(field("a", 0, doubled), field("b", 0, doubled))
	}
	type (
		misspelt struct {
			A uint32 `hlsl:",colums"`
		}
		twice struct{ AB, Ab uint32 }
	)
	for _, c := range []struct {
		err, kind error
		text      string
	}{
		{refusal[struct{}](a), pack.ErrMissing, `"C.a"`},
		{refusal[struct{ A, B uint32 }](a), pack.ErrMissing, "T.B"},
		{refusal[struct{ A uint32 }](cbuffer(field("a", 0, uint1), field("_a", 4, uint1))), pack.ErrMissing, `"C._a"`},
		{refusal[struct{ A int }](a), pack.ErrType, `"C.a" is "uint", which takes uint32, but T.A is int`},
		{refusal[*struct{ A uint32 }](a), pack.ErrType, "a struct"},
		{refusal[misspelt](a), pack.ErrType, `"colums"`},
		{refusal[twice](cbuffer(field("ab", 0, uint1))), pack.ErrType, "twice.AB and twice.Ab"},
		{refusal[struct{ A [3]uint32 }](cbuffer(field("a", 0, uint2))), pack.ErrType, "2 numbers"},
		{refusal[struct{ A [4]uint32 }](cbuffer(field("a", 0, uint2x2))), pack.ErrType, "flat matrix"},
		{refusal[struct{ A [2][3]uint32 }](cbuffer(field("a", 0, uint2x2))), pack.ErrType, "[2][2] numbers"},
		{refusal[struct{ A [3][2]uint32 }](cbuffer(field("a", 0, grid))), pack.ErrType, "same length"},
		{refusal[struct{ A []uint32 }](cbuffer(field("a", 0, grid))), pack.ErrType, "same length"},
		{refusal[struct{ A float32 }](cbuffer(abi.Field{Name: "a", BitWidth: 3, Type: uint1})), pack.ErrType, "an integer"},
		{refusal[struct{ A uint32 }](cbuffer(abi.Field{Name: "a", BitWidth: 33, Type: uint1})), pack.ErrNoLayout, "bits"},
		{refusal[struct{ A uint32 }](cbuffer(field("a", 0, abi.Type{}))), pack.ErrNoLayout, "not known"},
		{refusal[struct{ A uint32 }](cbuffer(field("a", 30, uint1))), pack.ErrNoLayout, "past the 32 bytes"},
		{refusal[struct{ A, B uint32 }](cbuffer(field("a", 0, uint1), field("b", 2, uint1))), pack.ErrNoLayout, `"C.b" overlaps "C.a"`},
		{refusal[struct{}](cbuffer(field("a", 0, doubled))), pack.ErrNoLayout, "limit"},
		{refusal[struct{}](cbuffer()), pack.ErrNoLayout, "not known"},
		{lookUp(abi.Shader{}), pack.ErrNoLayout, `no buffer or type called "C"`},
		{lookUp(abi.Shader{Missing: abi.MissingNames}), pack.ErrNoLayout, "stripped"},
		{lookUp(abi.Shader{Resources: []abi.Resource{*a, *a}}), pack.ErrNoLayout, "several"},
		{lookUp(abi.Shader{Types: []abi.DataType{{Name: "C", Type: abi.Type{Size: 1 << 31}}}}), pack.ErrNoLayout, "2 GiB"},
	} {
		if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.text) {
			t.Errorf("got %v, want %v with %s", c.err, c.kind, c.text)
		}
	}
}

func TestSlices(t *testing.T) {
	type pair struct{ A, B uint32 }
	for _, c := range []struct {
		name               string
		rules              abi.Rules
		a, b, size, stride uint32
	}{
		{"verbatim", abi.RulesStructured, 0, 4, 8, 8},
		{"swapped", abi.RulesStructured, 4, 0, 8, 8},
		{"padded", abi.RulesStructured, 0, 4, 12, 12},
		{"constants", abi.RulesCBuffer, 0, 4, 8, 256},
	} {
		data := abi.DataType{Name: "Pair", Rules: c.rules, Type: structOf(field("a", c.a, uint1), field("b", c.b, uint1))}
		data.Type.Size = c.size
		plan, err := pack.Compile[pair](&abi.Shader{Types: []abi.DataType{data}}, "Pair")
		if err != nil || plan.Stride() != int(c.stride) {
			t.Fatalf("%s: plan %v, error %v", c.name, plan, err)
		}
		values, untouched := []pair{{1, 2}, {3, 4}}, bytes.Repeat([]byte{0xff}, 2*int(c.stride)+1)
		dst := bytes.Clone(untouched)
		for _, err := range []error{plan.WriteSlice(dst[:len(dst)-2], values), plan.Write(dst[:plan.Size()-1], &values[0])} {
			if !errors.Is(err, pack.ErrShort) || !strings.Contains(err.Error(), "Pair") || !bytes.Equal(dst, untouched) {
				t.Errorf("%s: a short destination gave %v and %x", c.name, err, dst)
			}
		}
		allocs := testing.AllocsPerRun(10, func() {
			one, two := pair{5, 6}, [...]pair{{1, 2}, {3, 4}}
			err = errors.Join(plan.WriteSlice(nil, nil), plan.Write(dst, &one), plan.WriteSlice(dst, two[:]))
		})
		want := make([]byte, len(dst))
		want[c.a], want[c.b], want[c.stride+c.a], want[c.stride+c.b], want[2*c.stride] = 1, 2, 3, 4, 0xff
		if err != nil || allocs != 0 || !bytes.Equal(dst, want) {
			t.Errorf("%s: error %v, %v allocations, wrote %x", c.name, err, allocs, dst)
		}
	}
}

// padsRows writes an array of structs that each hold the words of one W.
func padsRows[W any](t *testing.T) {
	t.Helper()
	const elements = 4
	var v struct{ Items [elements]struct{ Words W } }
	words := uint32(binary.Size(v.Items[0]) / 4)
	stride := (words + 3) / 4 * 16
	item := structOf(field("words", 0, abi.Type{Scalar: abi.ScalarUint32, Dims: []uint32{words}, Stride: 4, Size: 4 * words}))
	item.Dims, item.Stride = []uint32{elements}, stride
	var numbers []byte
	want := make([]uint32, elements*stride/4)
	for i := range elements * words {
		numbers = binary.LittleEndian.AppendUint32(numbers, 1+i)
		want[i/words*stride/4+i%words] = 1 + i
	}
	if _, err := binary.Decode(numbers, binary.LittleEndian, &v); err != nil {
		t.Fatal(err)
	}
	writes(t, &abi.Resource{Kind: abi.KindCBuffer, Size: elements * stride, Fields: []abi.Field{field("items", 0, item)}}, v, want...)
}

func TestElementsOfEveryLengthArePadded(t *testing.T) {
	for _, test := range []func(*testing.T){
		padsRows[[1]uint32], padsRows[[2]uint32], padsRows[[3]uint32], padsRows[[4]uint32], padsRows[[5]uint32], padsRows[[6]uint32],
		padsRows[[7]uint32], padsRows[[8]uint32], padsRows[[9]uint32], padsRows[[10]uint32], padsRows[[11]uint32], padsRows[[12]uint32],
		padsRows[[13]uint32], padsRows[[14]uint32], padsRows[[15]uint32], padsRows[[16]uint32], padsRows[[17]uint32],
	} {
		test(t)
	}
}
