package layout

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

func named(types ...Type) (members []Member) {
	for i, t := range types {
		members = append(members, Member{Name: string(rune('a' + i)), Type: t})
	}
	return members
}

func offsets(l Layout) (list []uint32) {
	for _, p := range l.Members {
		list = append(list, p.Offset)
	}
	return list
}

// These are quirks that a container hides the cause of, so that the corpus
// cannot show them. The offsets are those of DXC v1.9.2607.
func TestQuirksThatOnlySourceShows(t *testing.T) {
	var ts Types
	half, float := ts.Scalar(abi.ScalarFloat16), ts.Scalar(abi.ScalarFloat32)
	rowMajor := named(float, ts.Matrix(abi.ScalarFloat32, 2, 1, abi.MajorRow), float, ts.Matrix(abi.ScalarFloat32, 1, 2, abi.MajorRow))
	for name, c := range map[string]struct {
		opts    Options
		members []Member
		want    []uint32
	}{
		"16-bit enum": {Options{Rules: CBuffer, Enable16BitTypes: true}, named(half, ts.Enum(abi.ScalarUint16)), []uint32{0, 4}},
		"narrowed min16": {
			Options{Rules: CBuffer, Enable16BitTypes: true},
			named(half, ts.Scalar(abi.ScalarMin16Float), half, ts.Scalar(abi.ScalarMin16Int), half, ts.Vector(abi.ScalarMin16Float, 3)),
			[]uint32{0, 4, 6, 8, 10, 16},
		},
		"order forgotten":           {Options{Rules: CBuffer}, rowMajor, []uint32{0, 4, 24, 32}},
		"order forgotten with -Zpr": {Options{Rules: CBuffer, RowMajor: true}, rowMajor, []uint32{0, 16, 36, 40}},
	} {
		var l Layouter
		l.Reset(&ts, c.opts)
		if got, err := l.Type(ts.Struct("S", c.members)); err != nil || !slices.Equal(offsets(got), c.want) {
			t.Errorf("%s: offsets %v (%v), want %v", name, offsets(got), err, c.want)
		}
	}
}

func TestWhereClangDiffers(t *testing.T) {
	var ts Types
	float := ts.Scalar(abi.ScalarFloat32)
	derived := ts.Struct("D", []Member{{Name: "B", Type: ts.Struct("B", named(float)), Base: true}, {Name: "own", Type: float}})
	for rules, want := range map[Rules]struct {
		offsets []uint32
		first   string
	}{CBuffer: {[]uint32{0, 4, 4}, "B"}, Clang: {[]uint32{0, 16, 16}, "a"}} {
		var l Layouter
		l.Reset(&ts, Options{Rules: rules})
		if got, err := l.Buffer(named(float, ts.Struct("Empty", nil), float)); err != nil || !slices.Equal(offsets(got), want.offsets) {
			t.Errorf("rules %d: an empty struct gives %v (%v), want %v", rules, offsets(got), err, want.offsets)
		}
		if got, err := l.Describe(derived); err != nil || got.Struct.Fields[0].Name != want.first || got.Struct.Fields[1].Offset != 4 {
			t.Errorf("rules %d: a derived struct gives %+v (%v)", rules, got.Struct, err)
		}
	}
}

func TestASecondUseHasItsOwnOffsets(t *testing.T) {
	var ts Types
	var l Layouter
	l.Reset(&ts, Options{Rules: Clang})
	members := named(ts.Scalar(abi.ScalarFloat32))
	for offset, want := range map[uint32]string{0: "%B, 4, 0)\n", 36: "%B, 40, 36)\n"} {
		members[0].Placed, members[0].Offset = true, offset
		if text, err := l.AppendBufferLLVM(nil, "B", members); err != nil || !strings.HasSuffix(string(text), want) {
			t.Errorf("at %d: %s (%v)", offset, text, err)
		}
	}
}

func TestErrorsNameTheMember(t *testing.T) {
	var ts Types
	float, uint := ts.Scalar(abi.ScalarFloat32), ts.Scalar(abi.ScalarUint32)
	placed := func(t Type, offset uint32) Member { return Member{Name: "x", Type: t, Placed: true, Offset: offset} }
	plain := func(t Type) Member { return Member{Name: "x", Type: t} }
	inStruct := func(m Member) Member { return Member{Name: "s", Type: ts.Array(ts.Struct("S", []Member{m}), 2)} }
	deep, wide := float, float
	for range abi.MaxTypeDepth + 1 {
		deep, wide = ts.Struct("S", []Member{plain(deep)}), ts.Array(wide, 1)
	}
	for _, c := range []struct {
		rules   Rules
		member  Member
		kind    error
		code    abi.Code
		message string
	}{
		{CBuffer, placed(float, 0), ErrOverlap, "packoffset-overlap", `"x" overlaps "first"`},
		{CBuffer, placed(ts.Array(float, 1), 20), ErrMisaligned, "packoffset-misaligned", `"x" is an array, struct or matrix`},
		{CBuffer, placed(ts.Scalar(abi.ScalarFloat64), 20), ErrMisaligned, "packoffset-misaligned", `"x" is placed at an offset that is not`},
		{CBuffer, placed(ts.Vector(abi.ScalarFloat32, 3), 24), ErrMisaligned, "packoffset-misaligned", `"x" would cross`},
		{CBuffer, placed(ts.Vector(abi.ScalarFloat16, 4), 20), ErrMisaligned, "packoffset-misaligned", `"x" has more components`},
		{CBuffer, placed(float, 1<<32-16), ErrTooLarge, "type-too-large", `"x" reaches past 4 GiB`},
		{CBuffer, plain(ts.Array(float, 1<<28)), ErrTooLarge, "type-too-large", `"x" reaches past 4 GiB`},
		{CBuffer, plain(ts.Array(float, 0)), ErrArrayLength, "array-length", `"x" is an array whose length`},
		{CBuffer, inStruct(plain(ts.Array(float, -1))), ErrArrayLength, "array-length", `"x" in "S" is an array whose length`},
		{CBuffer, inStruct(placed(float, 0)), ErrInvalid, "invalid-member", `"x" in "S" has a packoffset`},
		{CBuffer, inStruct(Member{Type: uint, Bitfield: true, Bits: 33}), ErrBitfield, "invalid-bitfield", `unnamed member 0 in "S" is a bitfield that is wider`},
		{CBuffer, Member{Name: "x", Type: float, Offset: 32}, ErrInvalid, "invalid-member", `"x" has Bits without Bitfield, or an Offset`},
		{CBuffer, inStruct(Member{Name: "x", Type: uint, Bits: 4}), ErrInvalid, "invalid-member", `"x" in "S" has Bits without`},
		{CBuffer, plain(ts.Scalar(abi.ScalarNone)), ErrInvalid, "invalid-member", `"x" is made of an unknown scalar`},
		{CBuffer, plain(ts.Vector(abi.ScalarFloat32, 0)), ErrInvalid, "invalid-member", `"x" is a vector whose length`},
		{CBuffer, inStruct(plain(ts.Matrix(abi.ScalarFloat32, 5, 4, abi.MajorRow))), ErrInvalid, "invalid-member", `"x" in "S" is a matrix whose rows`},
		{CBuffer, plain(ts.Matrix(abi.ScalarFloat32, 4, 4, abi.MajorNone)), ErrInvalid, "invalid-member", `"x" is a matrix that is neither`},
		{CBuffer, plain(1 << 30), ErrInvalid, "invalid-member", `"x" has no valid type`},
		{CBuffer, plain(ts.Resource(1 << 30)), ErrInvalid, "invalid-member", `"x" has no valid type`},
		{CBuffer, inStruct(plain(1 << 30)), ErrInvalid, "invalid-member", `"x" in "S" has no valid type`},
		{CBuffer, plain(ts.Vector(abi.ScalarFloat32, 5)), ErrUnsupported, "unsupported-layout", `"x" is a vector of more than 4`},
		{CBuffer, plain(deep), ErrTooDeep, "type-too-deep", `"x" in "S" nests structs more than 128 deep`},
		{CBuffer, plain(wide), ErrTooDeep, "type-too-deep", `"x" has more than 32 dimensions`},
		{Clang, plain(ts.Matrix(abi.ScalarFloat32, 2, 2, abi.MajorRow)), ErrUnsupported, "unsupported-layout", `"x" is a matrix`},
		{Clang, inStruct(Member{Name: "x", Type: uint, Bitfield: true, Bits: 1}), ErrUnsupported, "unsupported-layout", `"x" in "S" is a bitfield`},
		{Structured, plain(float), ErrUnsupported, "unsupported-layout", `the type is a constant buffer`},
	} {
		var l Layouter
		l.Reset(&ts, Options{Rules: c.rules})
		_, err := l.Buffer([]Member{{Name: "first", Type: float, Placed: true}, c.member})
		e, ok := errors.AsType[*Error](err)
		if !ok || !errors.Is(err, c.kind) || e.Diagnostic().Code != c.code || !strings.HasPrefix(e.Diagnostic().Message, c.message) {
			t.Errorf("got %v, want %s (%v, %s)", err, c.message, c.kind, c.code)
		}
	}
}

func TestLiftingAnonymousStructsIsBounded(t *testing.T) {
	var ts Types
	typ := ts.Struct("", named(ts.Scalar(abi.ScalarFloat32)))
	for range 28 {
		typ = ts.Struct("", []Member{{Type: typ}, {Type: typ}})
	}
	var l Layouter
	l.Reset(&ts, Options{Rules: Structured})
	if _, err := l.Describe(typ); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "members to write out") {
		t.Errorf("got %v", err)
	}
}

func TestEqualDescriptionsHaveEqualHandles(t *testing.T) {
	var ts Types
	build := func(name string, length int64) Type {
		return ts.Struct(name, named(ts.Array(ts.Matrix(abi.ScalarFloat32, 3, 4, abi.MajorRow), length)))
	}
	if first := build("S", 2); first != build("S", 2) || first == build("T", 2) || first == build("S", 3) {
		t.Error("handles do not follow descriptions")
	}
}

func TestLayouterFollowsItsTypes(t *testing.T) {
	var ts Types
	var l Layouter
	if _, err := l.Type(1); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), "until Reset") {
		t.Errorf("without types: %v", err)
	}
	l.Reset(&ts, Options{Rules: CBuffer})
	for _, s := range []abi.Scalar{abi.ScalarFloat32, abi.ScalarFloat64} {
		ts.Reset()
		if got, err := l.Describe(ts.Struct("S", named(ts.Scalar(s)))); err != nil || got.Size != s.Size() || got.Struct.Fields[0].Type.Scalar != s {
			t.Errorf("%s after a reset of the types: %+v (%v)", s, got, err)
		}
	}
}

func TestImportRefusesAStructThatContainsItself(t *testing.T) {
	loop := &abi.Struct{Name: "Loop"}
	loop.Fields = []abi.Field{{Name: "again", Type: abi.Type{Struct: loop}}}
	var ts Types
	var l Layouter
	l.Reset(&ts, Options{Rules: CBuffer})
	if _, err := l.Type(ts.Import(abi.Type{Struct: loop})); !errors.Is(err, ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
