package fuzz

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
	reflayout "github.com/dxabi/dxabi/ref/layout"
	"pgregory.net/rapid"
)

// layoutFault gives either twin's error in one form.
func layoutFault(err error) any {
	if e, ok := errors.AsType[*layout.Error](err); ok {
		return []any{e.Err.Error(), e.Struct, e.Member, e.Other}
	}
	if e, ok := errors.AsType[*reflayout.Error](err); ok {
		return []any{e.Err.Error(), e.Struct, layout.Ref(e.Member), layout.Ref(e.Other)}
	}
	return err
}

func layoutFromRef(l reflayout.Layout) layout.Layout {
	out := layout.Layout{Size: l.Size, Stride: l.Stride}
	for _, p := range l.Members {
		out.Members = append(out.Members, layout.Placement(p))
	}
	return out
}

func layoutAgreeOnType(t failer, ref *reflayout.Layouter, fast *layout.Layouter, typ layoutPair) {
	t.Helper()
	want, wantErr := ref.Type(typ.ref)
	got, err := fast.Type(typ.fast)
	agree(t, []any{layoutFromRef(want), layoutFault(wantErr)}, []any{got, layoutFault(err)})

	wantType, wantErr := ref.Describe(typ.ref)
	gotType, err := fast.Describe(typ.fast)
	agree(t, []any{wantType, layoutFault(wantErr)}, []any{gotType, layoutFault(err)})

	wantText, wantErr := ref.LLVM(typ.ref)
	text, err := fast.AppendLLVM(nil, typ.fast)
	agree(t, []any{wantText, layoutFault(wantErr)}, []any{string(text), layoutFault(err)})
}

func layoutAgreeOnBuffer(t failer, ref *reflayout.Layouter, fast *layout.Layouter, ms layoutMembers) {
	t.Helper()
	want, wantErr := ref.Buffer(ms.ref)
	got, err := fast.Buffer(ms.fast)
	agree(t, []any{layoutFromRef(want), layoutFault(wantErr)}, []any{got, layoutFault(err)})

	wantFields, wantSize, wantErr := ref.Fields(ms.ref)
	fields, size, err := fast.Fields(ms.fast)
	agree(t, []any{wantFields, wantSize, layoutFault(wantErr)}, []any{fields, size, layoutFault(err)})

	wantText, wantErr := ref.BufferLLVM("B", ms.ref)
	text, err := fast.AppendBufferLLVM(nil, "B", ms.fast)
	agree(t, []any{wantText, layoutFault(wantErr)}, []any{string(text), layoutFault(err)})
}

// layoutTwinsAgree compares all that the twins give, over rounds that reuse
// fast's memory and add types between calls.
func layoutTwinsAgree(t *rapid.T) {
	layoutTwinsAgreeUnder(t, layout.CBuffer, layout.CBuffer, layout.Structured, layout.Clang)
}

func layoutTwinsAgreeUnder(t *rapid.T, rules ...layout.Rules) {
	var types layout.Types
	var fast layout.Layouter
	for range 2 {
		types.Reset()
		g := newLayoutGen(t, &types, rapid.Bool().Draw(t, "faulty"), rules...)
		if g.errs() {
			g.opts.Rules = layout.DXStorage + 1
		}
		ref := reflayout.New(g.refOptions())
		fast.Reset(&types, g.opts)
		for _, placing := range []bool{false, true} {
			layoutAgreeOnBuffer(t, ref, &fast, g.buffer(placing))
			layoutAgreeOnType(t, ref, &fast, g.structure())
			layoutAgreeOnType(t, ref, &fast, g.anyType())
		}
	}
}

func TestLayoutTwinsAgree(t *testing.T) { rapid.Check(t, layoutTwinsAgree) }

func FuzzLayout(f *testing.F) {
	for seed := range byte(8) {
		f.Add(layoutNoise(seed))
	}
	f.Fuzz(rapid.MakeFuzz(layoutTwinsAgree))
}

// layoutNoise is enough bytes for a property to run on.
func layoutNoise(seed byte) []byte {
	noise := make([]byte, 32<<10)
	rand.NewChaCha8([32]byte{seed}).Read(noise)
	return noise
}

// TestLayoutTwinsAgreeAtTheLimits wraps a float in one way, again and again.
func TestLayoutTwinsAgreeAtTheLimits(t *testing.T) {
	var types layout.Types
	structOf := func(inner layoutPair, names ...string) layoutPair {
		var ms layoutMembers
		for _, name := range names {
			ms.add(reflayout.Member{Name: name}, inner)
		}
		return layoutPair{&reflayout.Type{Kind: reflayout.Struct, Members: ms.ref}, types.Struct("", ms.fast)}
	}
	for name, c := range map[string]struct {
		wrap  func(layoutPair) layoutPair
		sound int // how often it can be done
		want  error
	}{
		"depth":    {func(p layoutPair) layoutPair { return structOf(p, "a") }, abi.MaxTypeDepth, layout.ErrTooDeep},
		"doubling": {func(p layoutPair) layoutPair { return structOf(p, "a", "b") }, 27, layout.ErrTooLarge},
		"dimensions": {func(p layoutPair) layoutPair {
			return layoutPair{&reflayout.Type{Kind: reflayout.Array, Element: p.ref, Length: 1}, types.Array(p.fast, 1)}
		}, abi.MaxArrayDims, layout.ErrTooDeep},
	} {
		t.Run(name, func(t *testing.T) {
			var fast layout.Layouter
			fast.Reset(&types, layout.Options{Rules: layout.Clang})
			typ := layoutPair{&reflayout.Type{Kind: reflayout.Vector, Scalar: abi.ScalarFloat32, Columns: 4}, types.Vector(abi.ScalarFloat32, 4)}
			for n := 1; n <= 300; n++ {
				typ = c.wrap(typ)
				if _, err := fast.Type(typ.fast); n <= c.sound && err != nil || n > c.sound && !errors.Is(err, c.want) {
					t.Fatalf("wrapped %d times: %v", n, err)
				}
				if n == c.sound || n == c.sound+1 || n == 300 {
					layoutAgreeOnType(t, reflayout.New(reflayout.Options{Rules: reflayout.Clang}), &fast, typ)
				}
			}
		})
	}
}

// TestLayoutTwinsAgreeOnBulk repeats one member until the buffer, or its
// description and text, would pass a limit.
func TestLayoutTwinsAgreeOnBulk(t *testing.T) {
	var types layout.Types
	var floats layoutMembers
	float := layoutPair{&reflayout.Type{Scalar: abi.ScalarFloat32}, types.Scalar(abi.ScalarFloat32)}
	for range abi.MaxPrintedFields / 50 {
		floats.add(reflayout.Member{Name: "f"}, float)
	}
	for _, typ := range []layoutPair{
		{&reflayout.Type{Kind: reflayout.Struct, Members: floats.ref}, types.Struct("", floats.fast)},
		{&reflayout.Type{Kind: reflayout.Array, Element: float.ref, Length: 1 << 27}, types.Array(float.fast, 1<<27)},
	} {
		var ms layoutMembers
		for range 52 {
			ms.add(reflayout.Member{}, typ)
		}
		var fast layout.Layouter
		fast.Reset(&types, layout.Options{Rules: layout.Clang})
		layoutAgreeOnBuffer(t, reflayout.New(reflayout.Options{Rules: reflayout.Clang}), &fast, ms)
		_, _, fieldsErr := fast.Fields(ms.fast)
		if _, err := fast.AppendBufferLLVM(nil, "B", ms.fast); !errors.Is(err, layout.ErrTooLarge) || !errors.Is(fieldsErr, layout.ErrTooLarge) {
			t.Errorf("got %v and %v", fieldsErr, err)
		}
	}
}

// layoutProperty checks a property of sound buffers and structs. It is given
// their members, and a function that lays out any part of them in the same way.
func layoutProperty(t *testing.T, check func(g *layoutGen, ms layoutMembers, layOut func([]layout.Member) layout.Layout)) {
	rapid.Check(t, func(t *rapid.T) {
		var types layout.Types
		var l layout.Layouter
		g := newLayoutGen(t, &types, false, layout.CBuffer, layout.CBuffer, layout.Structured, layout.Clang)
		l.Reset(&types, g.opts)
		ms := g.buffer(false)
		for _, direct := range []bool{false, true} {
			if direct && g.opts.Rules == layout.Structured {
				break
			}
			check(g, ms, func(members []layout.Member) layout.Layout {
				got, err := l.Type(types.Struct("", members))
				if direct {
					got, err = l.Buffer(members)
				}
				if err != nil {
					t.Fatal(err)
				}
				got.Members = slices.Clone(got.Members)
				return got
			})
		}
	})
}

func TestLayoutMembersNeverOverlap(t *testing.T) {
	layoutProperty(t, func(g *layoutGen, ms layoutMembers, layOut func([]layout.Member) layout.Layout) {
		got, end := layOut(ms.fast), uint32(0)
		for i, p := range got.Members {
			if p.Offset < end || p.Offset+p.Size > got.Size {
				g.t.Fatalf("member %d is at %+v, after %d, in %d bytes", i, p, end, got.Size)
			}
			end = p.Offset + p.Size
		}
	})
}

func TestLayoutBitfieldsNeverOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var types layout.Types
		var l layout.Layouter
		var ms layoutMembers
		g := newLayoutGen(t, &types, false, layout.CBuffer, layout.Structured)
		g.bitfields(&ms)
		g.bitfields(&ms)
		l.Reset(&types, g.opts)
		got, err := l.Describe(types.Struct("", ms.fast))
		if err != nil {
			t.Fatal(err)
		}
		end := uint32(0)
		for _, f := range got.Struct.Fields {
			start := 8*f.Offset + uint32(f.BitOffset)
			if start < end || uint32(f.BitOffset+f.BitWidth) > 8*f.Type.Size {
				t.Fatalf("%+v follows bit %d", f, end)
			}
			end = start + uint32(f.BitWidth)
		}
	})
}

// The exception is a structured buffer among constants, which a struct does not align.
func TestLayoutNothingThatFitsARowStraddlesOne(t *testing.T) {
	layoutProperty(t, func(g *layoutGen, ms layoutMembers, layOut func([]layout.Member) layout.Layout) {
		for i, p := range layOut(ms.fast).Members {
			if g.opts.Rules != layout.Structured && ms.ref[i].Type.Kind != reflayout.Resource && p.Size <= 16 && p.Offset%16+p.Size > 16 {
				g.t.Fatalf("member %d straddles a row: %+v", i, p)
			}
		}
	})
}

func TestLayoutAppendingMovesNoEarlierMember(t *testing.T) {
	layoutProperty(t, func(g *layoutGen, ms layoutMembers, layOut func([]layout.Member) layout.Layout) {
		n := g.between(0, len(ms.fast))
		agree(g.t, layOut(ms.fast).Members[:n], layOut(ms.fast[:n]).Members)
	})
}

func TestLayoutOwnOffsetsChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var types layout.Types
		var l layout.Layouter
		g := newLayoutGen(t, &types, false, layout.CBuffer, layout.Clang)
		l.Reset(&types, g.opts)
		ms := g.buffer(false)
		plain, err := l.Buffer(ms.fast)
		if err != nil {
			t.Fatal(err)
		}
		// Keep the members whose offsets packoffset can express, last first.
		var placed []layout.Member
		var want []layout.Placement
		for i, p := range slices.Backward(plain.Members) {
			typ := ms.ref[i].Type
			if p.Offset%16 == 0 || p.Offset%4 == 0 && typ.Kind <= reflayout.Vector && int(p.Offset%16)+4*typ.Columns <= 16 {
				m := ms.fast[i]
				m.Placed, m.Offset = true, p.Offset
				placed, want = append(placed, m), append(want, p)
			}
		}
		got, err := l.Buffer(placed)
		agree(t, []any{want, nil}, []any{got.Members, layoutFault(err)})
		if len(placed) == len(ms.fast) {
			agree(t, plain.Size, got.Size)
		}
	})
}

// TestLayoutImportsAgree goes from a description back to a type.
func TestLayoutImportsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var types layout.Types
		var l layout.Layouter
		g := newLayoutGen(t, &types, false, layout.CBuffer, layout.Structured)
		l.Reset(&types, g.opts)
		described, err := l.Describe(g.structure().fast)
		if err != nil {
			t.Fatal(err)
		}
		want, wantErr := reflayout.New(g.refOptions()).Describe(reflayout.Importer{}.Type(described))
		got, err := l.Describe(types.Import(described))
		agree(t, []any{want, layoutFault(wantErr)}, []any{got, layoutFault(err)})
	})
}
