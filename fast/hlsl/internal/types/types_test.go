package types

import (
	"math"
	"testing"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
)

// numeric gives the type with a name such as float3x4.
func numeric(t *testing.T, tb *Table, name string) *Type {
	t.Helper()
	s, rows, columns := NumericNamed([]byte(name), true)
	if s == NoScalar {
		t.Fatalf("%s is no type", name)
	}
	return tb.Numeric(s, rows, columns)
}

func newTable() *Table {
	tb := new(Table)
	tb.Reset()
	return tb
}

func TestNamesReadBack(t *testing.T) {
	tb := newTable()
	for _, name := range []string{"bool", "uint1", "float3", "min16float3x4", "double1x1", "int64_t2"} {
		if got := string(numeric(t, tb, name).AppendName(nil)); got != name {
			t.Errorf("%s is spelled %s", name, got)
		}
	}
	for _, name := range []string{"", "4", "float5", "float0", "floatx4", "float4x", "float4x5", "float44", "Float"} {
		if s, _, _ := NumericNamed([]byte(name), true); s != NoScalar {
			t.Errorf("%q is taken for a type", name)
		}
	}
	grid := tb.Array(tb.Array(numeric(t, tb, "float2"), 3), 2)
	if got := string(grid.AppendName(nil)); got != "float2[2][3]" || grid.Components() != 12 {
		t.Errorf("got %s with %d components", got, grid.Components())
	}
}

func TestEqualTypesAreOnePointer(t *testing.T) {
	tb := newTable()
	all := func() []*Type {
		float := tb.Scalar(Float)
		return []*Type{
			float, tb.Numeric(Float, 0, 1), tb.Numeric(Float, 1, 1), tb.Numeric(Float, 0, 8), tb.Numeric(Int, 0, 8),
			tb.Array(float, 8), tb.Array(float, Unsized), tb.Value(8), tb.Value(800), tb.Object(HeapItem, float, Unorm, 0), tb.Object(HeapItem, float, 0, 0),
		}
	}
	first, again := all(), all()
	for i := range first {
		for j := range again {
			if same := first[i] == again[j]; same != (i == j) {
				t.Errorf("types %d and %d: the same is %v", i, j, same)
			}
		}
	}
}

func TestComponentsSaturate(t *testing.T) {
	tb := newTable()
	huge := tb.Array(tb.Array(numeric(t, tb, "float4x4"), math.MaxInt64), math.MaxInt64)
	if n := huge.Components(); n != math.MaxInt32 {
		t.Errorf("got %d", n)
	}
}

func TestCommonType(t *testing.T) {
	tb := newTable()
	for _, c := range [][3]string{
		{"int", "float3", "float3"}, {"uint2", "int4", "uint2"}, {"uint16_t", "int64_t", "uint64_t"},
		{"bool", "int", "int"}, {"float3x4", "double4x2", "double3x2"}, {"float1", "int", "float1"},
	} {
		a, b := numeric(t, tb, c[0]), numeric(t, tb, c[1])
		if got := tb.Common(a, b); got != numeric(t, tb, c[2]) {
			t.Errorf("%s with %s gives %s, want %s", c[0], c[1], got.AppendName(nil), c[2])
		}
	}
}

func TestConversionsAreRanked(t *testing.T) {
	tb := newTable()
	for _, c := range []struct {
		from    string
		ranked  []string // from the best to the worst
		refused string
	}{
		{"float2", []string{"float2", "double2", "int2", "float"}, "float3"},
		{"int", []string{"int", "int4", "int64_t", "float"}, ""},
		{"float2x2", []string{"float2x2", "float4", "float2x1"}, "float3x2"},
	} {
		var last Cost
		for i, to := range c.ranked {
			cost, ok := ConversionCost(numeric(t, tb, c.from), numeric(t, tb, to))
			if !ok || i > 0 && cost <= last {
				t.Errorf("%s to %s costs %d, after %d; possible is %v", c.from, to, cost, last, ok)
			}
			last = cost
		}
		if c.refused != "" {
			if _, ok := ConversionCost(numeric(t, tb, c.from), numeric(t, tb, c.refused)); ok {
				t.Errorf("%s converts to %s", c.from, c.refused)
			}
		}
	}
}

func TestConstantArithmetic(t *testing.T) {
	i, u := func(n int64) Constant { return Integer(Int, n) }, func(n int64) Constant { return Integer(Uint, n) }
	for n, c := range [][2]Constant{
		{i(math.MaxInt32).Binary(pp.Plus, i(1)), i(math.MinInt32)},
		{i(-7).Binary(pp.Percent, i(2)), i(-1)},
		{i(-8).Binary(pp.Shr, i(1)), i(-4)},
		{u(-8).Binary(pp.Shr, u(1)), u(math.MaxInt32 - 3)},
		{i(1).Binary(pp.Shl, i(33)), i(2)},
		{u(-1).Binary(pp.Greater, u(1)), Truth(true)},
		{i(1).Binary(pp.Slash, i(0)), {}},
		{Real(Float, 0).Binary(pp.Slash, Real(Float, 0)), {}},
		{Real(Double, 0.1).To(Float), Real(Float, float64(float32(0.1)))},
		{Real(Float, -2.9).To(Int), i(-2)},
		{i(1 << 16).To(Bool), Truth(true)},
		{i(1 << 16).To(Uint16), Integer(Uint16, 0)},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %+v, want %+v", n, c[0], c[1])
		}
	}
}
