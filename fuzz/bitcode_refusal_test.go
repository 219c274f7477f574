package fuzz

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	bw "github.com/dxabi/dxabi/fuzz/internal/bitwriter"
)

// bitcodeOf gives a pixel shader with what build adds.
func bitcodeOf(build func(s *bw.Shader)) *bw.Block {
	s := bw.NewShader()
	build(s)
	s.Finish("ps", abi.Model{Major: 6}, "main")
	return s.Block()
}

func plainBitcode(module *bw.Block) []byte { return bw.Program(bw.Encode(bw.Plain, module)) }

// bindBitcodeMember adds a buffer of a kind whose one member, or element, is of type t.
func bindBitcodeMember(s *bw.Shader, kind abi.Kind, t bw.Type, tags ...bw.Ref) {
	r := abi.Resource{Name: "b", Kind: kind, Count: 1, Size: 16, Stride: 4}
	if kind == abi.KindCBuffer {
		r.Class = abi.ClassCBV
	}
	s.Bind(r, s.Annotate(s.Struct("b", t), 4, s.Member("m", 0, tags...)))
}

// nestBitcodeStructs wraps t in structs, each with members of these names at offset zero.
func nestBitcodeStructs(s *bw.Shader, t bw.Type, levels int, names ...string) bw.Type {
	var notes []bw.Ref
	for _, name := range names {
		notes = append(notes, s.Member(name, 0))
	}
	for range levels {
		t = s.Annotate(s.Struct("struct.S", slices.Repeat([]bw.Type{t}, len(names))...), 4, notes...)
	}
	return t
}

func wantBitcodeRefusal(t *testing.T, err error, fault abi.Fault, cause string) {
	t.Helper()
	if e, ok := errors.AsType[*abi.FormatError](err); !ok || e.Fault != fault || e.Part.String() != "DXIL" || !strings.Contains(e.Detail, cause) {
		t.Errorf("got %v, want %s in DXIL: %s", err, fault, cause)
	}
}

func TestBitcodeStreamRefusals(t *testing.T) {
	define := func(w *bw.Writer, count uint64, formats ...uint64) { // each is an encoding, then any width << 3
		w.ID(2)
		w.VBR(count, 5)
		for _, f := range formats {
			if w.Fixed(f&7<<1, 4); f&7 == 1 || f&7 == 2 {
				w.VBR(f>>3, 5)
			}
		}
	}
	const fixed8, vbr6, array = 1 | 8<<3, 2 | 6<<3, 3
	hugeArray := func(element, count uint64) func(*bw.Writer) {
		return func(w *bw.Writer) { define(w, 3, fixed8, array, element); w.ID(4); w.Fixed(2, 8); w.VBR(count, 6) }
	}
	for name, c := range map[string]struct {
		write func(w *bw.Writer)
		fault abi.Fault
		cause string
	}{
		"huge operand count": {func(w *bw.Writer) { w.ID(3); w.VBR(2, 6); w.VBR(math.MaxUint64, 6) }, abi.FaultTruncated, "past the end"},
		"endless number": {func(w *bw.Writer) {
			w.ID(3)
			w.VBR(2, 6)
			w.VBR(1, 6)
			for range 64 {
				w.Fixed(32, 6)
			}
			w.VBR(0, 6)
		}, abi.FaultTruncated, "no end"},
		"huge fixed array": {hugeArray(fixed8, 1<<61), abi.FaultTruncated, "past the end"},
		"huge vbr array":   {hugeArray(vbr6, 1<<32), abi.FaultTruncated, "past the end"},
		"huge block":       {func(w *bw.Writer) { w.ID(1); w.VBR(9, 8); w.VBR(3, 4); w.Align(); w.Fixed(math.MaxUint32, 32) }, abi.FaultTruncated, "past the end"},
		"narrow block":     {func(w *bw.Writer) { w.ID(1); w.VBR(9, 8); w.VBR(1, 4); w.Align(); w.Fixed(0, 32) }, abi.FaultCorrupt, "1 bits wide"},
		"early end":        {func(w *bw.Writer) { w.ID(0); w.Align() }, abi.FaultCorrupt, "before its stated length"},
		"undefined ID":     {func(w *bw.Writer) { w.ID(4) }, abi.FaultCorrupt, "abbreviation 4 is not defined"},
		"empty definition": {func(w *bw.Writer) { define(w, 0) }, abi.FaultCorrupt, "no operands"},
		"long definition":  {func(w *bw.Writer) { define(w, 1<<40) }, abi.FaultLimit, "more than 32 operands"},
		"array as code":    {func(w *bw.Writer) { define(w, 2, array, fixed8) }, abi.FaultCorrupt, "out of place"},
		"array of nothing": {hugeArray(1, 1<<40), abi.FaultCorrupt, "take no room"},
		"vbr1":             {func(w *bw.Writer) { define(w, 1, 2|1<<3) }, abi.FaultCorrupt, "1 bits wide"},
		"fixed33":          {func(w *bw.Writer) { define(w, 1, 1|33<<3) }, abi.FaultCorrupt, "33 bits wide"},
		"blob":             {func(w *bw.Writer) { define(w, 2, fixed8, 5) }, abi.FaultUnsupported, "blob"},
		"unknown encoding": {func(w *bw.Writer) { define(w, 1, 7) }, abi.FaultCorrupt, "unknown encoding 7"},
		"many definitions": {func(w *bw.Writer) {
			for range abi.MaxBlockAbbreviations + 1 {
				define(w, 1, fixed8)
			}
		}, abi.FaultLimit, "a block has more than"},
	} {
		t.Run(name, func(t *testing.T) {
			module := bitcodeOf(func(*bw.Shader) {})
			module.Add(bw.Entry{Raw: c.write})
			_, err := reflectBitcode(t, new(fast.Reflector), plainBitcode(module), false)
			wantBitcodeRefusal(t, err, c.fault, c.cause)
		})
	}
	t.Run("many definitions in all", func(t *testing.T) {
		module, constants := bitcodeOf(func(*bw.Shader) {}), &bw.Block{Kind: bw.BlockConstants}
		constants.Add(slices.Repeat([]bw.Entry{{Raw: func(w *bw.Writer) { define(w, 1, 4) }}}, 64)...)
		module.Add(slices.Repeat([]bw.Entry{{Block: constants}}, abi.MaxBitcodeAbbreviations/64+1)...)
		_, err := reflectBitcode(t, new(fast.Reflector), plainBitcode(module), false)
		wantBitcodeRefusal(t, err, abi.FaultLimit, "the module has more than")
	})
}

func TestBitcodeTypeRefusals(t *testing.T) {
	type member func(s *bw.Shader) (bw.Type, []bw.Ref)
	plain := func(f func(s *bw.Shader) bw.Type) member {
		return func(s *bw.Shader) (bw.Type, []bw.Ref) { return f(s), nil }
	}
	for name, c := range map[string]struct {
		member member
		fault  abi.Fault
		cause  string
	}{
		"struct in itself": {plain(func(s *bw.Shader) bw.Type { return nestBitcodeStructs(s, s.NextType(), 1, "a") }), abi.FaultCorrupt, "contains itself"},
		"long cycle":       {plain(func(s *bw.Shader) bw.Type { return nestBitcodeStructs(s, s.Array(s.NextType()+9, 2), 9, "a") }), abi.FaultCorrupt, "contains itself"},
		"array of itself":  {plain(func(s *bw.Shader) bw.Type { return s.Array(s.NextType(), 2) }), abi.FaultCorrupt, "contains itself"},
		"undefined type":   {plain(func(s *bw.Shader) bw.Type { return 1 << 40 }), abi.FaultCorrupt, "is not defined"},
		"deep":             {plain(func(s *bw.Shader) bw.Type { return nestBitcodeStructs(s, bw.Float, 2000, "a") }), abi.FaultLimit, "nest more than"},
		"deep by steps": {plain(func(s *bw.Shader) bw.Type {
			shallow := nestBitcodeStructs(s, bw.Float, 100, "a")
			return s.Annotate(s.Struct("struct.T", shallow, nestBitcodeStructs(s, shallow, 100, "a")), 4, s.Member("a", 0), s.Member("b", 0))
		}), abi.FaultLimit, "nest more than"},
		"many dimensions": {plain(func(s *bw.Shader) bw.Type { return s.Array(bw.Float, slices.Repeat([]uint32{1}, 33)...) }), abi.FaultLimit, "dimensions"},
		"size overflows":  {plain(func(s *bw.Shader) bw.Type { return s.Array(bw.Float, 1<<16, 1<<16, 1<<16, 1<<16) }), abi.FaultLimit, "4 GiB"},
		"pointer":         {plain(func(s *bw.Shader) bw.Type { return s.Pointer(bw.Float) }), abi.FaultUnsupported, "no type that a buffer can hold"},
		"too few annotations": {plain(func(s *bw.Shader) bw.Type {
			return s.Annotate(s.Struct("struct.S", bw.Float, bw.Float), 8, s.Member("a", 0))
		}), abi.FaultCorrupt, "2 members has 1 annotations"},
		"five rows": {func(s *bw.Shader) (bw.Type, []bw.Ref) {
			return s.Vector(bw.Float, 5), []bw.Ref{s.Int(2), s.Node(s.Ints(5, 1, 2)...)}
		}, abi.FaultCorrupt, "5 rows"},
		"other vector": {func(s *bw.Shader) (bw.Type, []bw.Ref) { return s.Vector(bw.Float, 3), s.Ints(13, 4) }, abi.FaultCorrupt, "does not match"},
		"wide bitfield": {func(s *bw.Shader) (bw.Type, []bw.Ref) {
			b := s.Member("b", 0, s.Ints(12, 17)...)
			return s.Annotate(s.Struct("struct.S", bw.I32), 4, s.Member("", 0, s.Int(11), s.Node(b, b))), nil
		}, abi.FaultCorrupt, "17 bits from bit 17"},
	} {
		for _, kind := range []abi.Kind{abi.KindCBuffer, abi.KindStructuredBuffer} {
			t.Run(fmt.Sprint(name, "/", kind), func(t *testing.T) {
				module := bitcodeOf(func(s *bw.Shader) {
					typ, tags := c.member(s)
					bindBitcodeMember(s, kind, typ, tags...)
				})
				_, err := reflectBitcode(t, new(fast.Reflector), plainBitcode(module), false)
				wantBitcodeRefusal(t, err, c.fault, c.cause)
			})
		}
	}
}

func TestBitcodeOfAnInvalidResourceKind(t *testing.T) {
	for kind, fault := range map[abi.Kind]abi.Fault{abi.KindInvalid: abi.FaultCorrupt, abi.KindSampler: abi.FaultCorrupt} {
		module := bitcodeOf(func(s *bw.Shader) { bindBitcodeMember(s, kind, bw.Float) })
		_, err := reflectBitcode(t, new(fast.Reflector), plainBitcode(module), false)
		wantBitcodeRefusal(t, err, fault, "kind")
	}
}

func TestBitcodeBodyRefusals(t *testing.T) {
	const op, fromHeap, annotate = 0, 1, 2
	for cause, c := range map[string]struct {
		write func(b *bw.Body)
		fault abi.Fault
	}{
		"opcode of a dx.op call": {func(b *bw.Body) { b.Call(op, true, b.Next()-1) }, abi.FaultCorrupt},
		"instruction 13":         {func(b *bw.Body) { b.Instruction(bw.Record(13), false) }, abi.FaultUnsupported},
		"a call is indirect":     {func(b *bw.Body) { b.Instruction(bw.Record(34, 0, 0, 1), false) }, abi.FaultUnsupported},
		"too few operands":       {func(b *bw.Body) { b.Instruction(bw.Record(34, 0, 1<<15, 1), false) }, abi.FaultCorrupt},
		"is not a function's":    {func(b *bw.Body) { b.Instruction(bw.Record(34, 0, 1<<15, bw.Float, 1), false) }, abi.FaultCorrupt},
		"of a heap view are not": {func(b *bw.Body) { n := b.Int(1); b.Call(annotate, true, n, b.Call(fromHeap, true, n), n) }, abi.FaultCorrupt},
	} {
		s := bw.NewShader()
		for _, name := range []string{"dx.op.unary.f32", "dx.op.createHandleFromHeap", "dx.op.annotateHandle"} {
			s.Function(name, false, bw.I32, bw.I32)
		}
		s.Function("main", true, bw.Void, bw.I32)
		s.Finish("ps", abi.Model{Major: 6}, "main")
		c.write(s.Body(1))
		part := plainBitcode(s.Block())
		if _, err := reflectBitcode(t, new(fast.Reflector), part, false); err != nil {
			t.Errorf("the body was read unasked: %v", err)
		}
		_, err := reflectBitcode(t, new(fast.Reflector), part, true)
		wantBitcodeRefusal(t, err, c.fault, cause)
	}
}

func TestBitcodeWithTooManySignatureRows(t *testing.T) {
	s := bw.NewShader()
	indexes := s.Node(slices.Repeat(s.Ints(0), abi.MaxSignatureElements/2+1)...)
	element := s.Node(slices.Concat([]bw.Ref{0, s.String("UV")}, s.Ints(9, 0), []bw.Ref{indexes}, s.Ints(0, 1, 2, 0, 0))...)
	s.Name("dx.shaderModel", s.Node(s.String("vs"), s.Int(6), s.Int(0)))
	s.Name("dx.entryPoints", s.Node(0, s.String("main"), s.Node(s.Node(element, element))))
	_, err := reflectBitcode(t, new(fast.Reflector), plainBitcode(s.Block()), false)
	wantBitcodeRefusal(t, err, abi.FaultLimit, "rows")
}

// The plain twin would take seconds over these.
func TestBitcodePastTheLimits(t *testing.T) {
	for cause, build := range map[string]func() *bw.Block{
		"resources, members or operations": func() *bw.Block {
			return bitcodeOf(func(s *bw.Shader) { bindBitcodeMember(s, abi.KindCBuffer, nestBitcodeStructs(s, bw.Float, 60, "", "")) })
		},
		"operands": func() *bw.Block {
			return bitcodeOf(func(s *bw.Shader) {
				long := s.Member("m", 0, slices.Repeat(s.Ints(99, 0), 20_000)...)
				bindBitcodeMember(s, abi.KindCBuffer, s.Annotate(s.Struct("struct.S", slices.Repeat([]bw.Type{bw.Float}, 20_000)...), 4, slices.Repeat([]bw.Ref{long}, 20_000)...))
			})
		},
		"types": func() *bw.Block {
			module := bitcodeOf(func(*bw.Shader) {})
			module.Find(bw.BlockTypes).Add(bw.Entry{Raw: func(w *bw.Writer) {
				for range abi.MaxBitcodeTypes {
					w.ID(3)
					w.Fixed(2, 12) // void, without operands
				}
			}})
			return module
		},
		"entries": func() *bw.Block {
			s := bw.NewShader()
			s.Function("f", true, bw.Void, make([]bw.Type, 10_000)...)
			s.Finish("ps", abi.Model{Major: 6}, "main")
			s.Body(0)
			module := s.Block()
			definition := module.Entries[slices.IndexFunc(module.Entries, func(e bw.Entry) bool { return e.Code == 8 })]
			module.Add(slices.Repeat([]bw.Entry{definition, module.Entries[len(module.Entries)-1]}, 10_000)...)
			return module
		},
	} {
		t.Run(cause, func(t *testing.T) {
			_, err := new(fast.Reflector).ReflectWith(bitcodeContainer(plainBitcode(build())), abi.Options{Ops: true})
			wantBitcodeRefusal(t, err, abi.FaultLimit, cause)
		})
	}
}
