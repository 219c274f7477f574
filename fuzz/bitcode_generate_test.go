package fuzz

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fuzz/internal/bitwriter"
	"pgregory.net/rapid"
)

// A bitcodeGenerator draws an interface together with a module that has it.
type bitcodeGenerator struct {
	t       *rapid.T
	shader  *bitwriter.Shader
	structs map[abi.Rules][]*abi.Struct
	aligns  map[*abi.Struct]uint32
	names   int
}

// drawBitcodeModule gives a well-formed module and what reflection must find in it.
func drawBitcodeModule(t *rapid.T) (*bitwriter.Block, *abi.Shader) {
	g := &bitcodeGenerator{t: t, shader: bitwriter.NewShader(), structs: map[abi.Rules][]*abi.Struct{}, aligns: map[*abi.Struct]uint32{}}
	s := g.shader
	s.Native16, s.Absolute = g.flip(), g.flip()
	writeBodies := g.declareFunctions()
	want := &abi.Shader{Model: abi.Model{Major: 6, Minor: uint8(g.below(10))}, Entry: g.name(), Threads: [3]uint32{1 + g.below(1024), 1 + g.below(8), 1}}
	for range g.below(7) {
		want.Resources = append(want.Resources, g.resource())
		s.Declare(want.Resources[len(want.Resources)-1])
	}
	order := []abi.Class{abi.ClassCBV, abi.ClassSampler, abi.ClassSRV, abi.ClassUAV}
	slices.SortStableFunc(want.Resources, func(a, b abi.Resource) int { return slices.Index(order, a.Class) - slices.Index(order, b.Class) })
	switch threads := s.Node(s.Ints(want.Threads[:]...)...); g.below(3) {
	case 0:
		want.Stage = abi.StageCompute
		want.WaveSize = abi.WaveSize{Min: g.number(), Max: g.number(), Preferred: g.number()}
		s.Finish("cs", want.Model, want.Entry, s.Int(4), threads, s.Int(23), s.Node(s.Ints(want.WaveSize.Min, want.WaveSize.Max, want.WaveSize.Preferred)...))
	case 1:
		want.Stage, want.PayloadSize = abi.StageMesh, g.number()
		want.Mesh = abi.Mesh{Topology: abi.PrimitiveTriangle, MaxVertices: g.number(), MaxPrimitives: g.number()}
		s.Finish("ms", want.Model, want.Entry, s.Int(9), s.Node(threads, s.Int(want.Mesh.MaxVertices), s.Int(want.Mesh.MaxPrimitives), s.Int(2), s.Int(want.PayloadSize)))
	default:
		want.Stage, want.PayloadSize = abi.StageAmplification, g.number()
		s.Finish("as", want.Model, want.Entry, s.Int(10), s.Node(threads, s.Int(want.PayloadSize)))
	}
	writeBodies(want)
	return s.Block(), want
}

// drawBitcodeEncoding gives a part that holds module, abbreviated at random.
func drawBitcodeEncoding(t *rapid.T, module *bitwriter.Block) []byte {
	choose := bitwriter.Chooser(bitwriter.Plain)
	if seed := rapid.Uint64().Draw(t, "abbreviations"); seed != 0 {
		choose = rand.New(rand.NewPCG(seed, 0)).IntN
	}
	identification := &bitwriter.Block{Kind: 13, Entries: []bitwriter.Entry{bitwriter.Record(1, 2, 3)}}
	return bitwriter.Program(bitwriter.Encode(choose, []*bitwriter.Block{identification, module}[1-choose(2):]...))
}

func (g *bitcodeGenerator) below(n uint32) uint32 { return rapid.Uint32Range(0, n-1).Draw(g.t, "n") }
func (g *bitcodeGenerator) number() uint32        { return rapid.Uint32().Draw(g.t, "number") }
func (g *bitcodeGenerator) flip() bool            { return rapid.Bool().Draw(g.t, "flip") }

func (g *bitcodeGenerator) name() string {
	g.names++
	stem := rapid.SampledFrom([]string{"x", "BufferView", "Texture2DInfo", "seven_", "$Globals", "größe", "a_rather_long_name_that_takes_several_words"}).Draw(g.t, "name")
	return fmt.Sprint(stem, g.names)
}

func (g *bitcodeGenerator) resource() abi.Resource {
	r := abi.Resource{Name: g.name(), Kind: abi.Kind(1 + g.below(18)), Space: abi.Space(g.number()), Register: abi.Register(g.number()), Count: 1}
	if g.flip() {
		r.Kind = []abi.Kind{abi.KindCBuffer, abi.KindStructuredBuffer, abi.KindTBuffer}[g.below(3)]
	}
	if g.flip() {
		r.Count = abi.Count(g.number())
	}
	switch r.Kind {
	case abi.KindSampler:
		r.Class, r.Comparison = abi.ClassSampler, g.flip()
		return r
	case abi.KindCBuffer, abi.KindTBuffer:
		s := g.record(abi.RulesCBuffer, 0)
		if r.Fields, r.Size = s.Fields, bitcodeRoundUp(s.Size, 16); r.Kind == abi.KindCBuffer {
			r.Class = abi.ClassCBV
		}
		return r
	case abi.KindStructuredBuffer:
		element, _ := g.typ(abi.RulesStructured, 0)
		r.Element, r.Stride = &element, element.Size
	case abi.KindFeedbackTexture2D, abi.KindFeedbackTexture2DArray:
		r.Feedback = abi.FeedbackMinMip + abi.Feedback(g.below(2))
	case abi.KindRawBuffer, abi.KindRTAccelerationStructure:
	default:
		scalar, columns := g.scalar(), g.below(5)
		r.Element = &abi.Type{Scalar: scalar, Columns: uint16(columns), Size: scalar.Size() * max(columns, 1)}
		r.Component = bitwriter.Component(scalar)
	}
	if g.flip() {
		r.Class, r.GloballyCoherent, r.Counter, r.RasterizerOrdered = abi.ClassUAV, g.flip(), g.flip(), g.flip()
	} else {
		r.Samples = g.below(9)
	}
	return r
}

func bitcodeRoundUp(n, unit uint32) uint32 { return (n + unit - 1) / unit * unit }

func (g *bitcodeGenerator) scalar() abi.Scalar {
	scalars := []abi.Scalar{abi.ScalarMin16Float, abi.ScalarMin16Int, abi.ScalarMin16Uint}
	if g.shader.Native16 {
		scalars = []abi.Scalar{abi.ScalarFloat16, abi.ScalarInt16, abi.ScalarUint16}
	}
	scalars = append(scalars, abi.ScalarFloat32, abi.ScalarFloat64, abi.ScalarBool, abi.ScalarInt32, abi.ScalarUint32,
		abi.ScalarInt64, abi.ScalarUint64, abi.ScalarPackedInt8, abi.ScalarPackedUint8)
	return rapid.SampledFrom(scalars).Draw(g.t, "scalar")
}

// typ gives a type and its natural alignment.
func (g *bitcodeGenerator) typ(rules abi.Rules, depth int) (t abi.Type, align uint32) {
	row := uint32(1) // what elements and major vectors are padded to
	if rules == abi.RulesCBuffer {
		row = 16
	}
	switch shape, known := g.below(5), g.structs[rules]; {
	case shape == 4 && len(known) > 0:
		t.Struct = rapid.SampledFrom(known).Draw(g.t, "struct")
	case shape >= 3 && depth < 2:
		t.Struct = g.record(rules, depth+1)
		g.structs[rules] = append(g.structs[rules], t.Struct)
	case shape == 2:
		vectors, length := 1+g.below(4), 1+g.below(4)
		t = abi.Type{Scalar: g.scalar(), Major: abi.MajorRow, Rows: uint16(vectors), Columns: uint16(length)}
		if g.flip() {
			t.Major, t.Rows, t.Columns = abi.MajorColumn, t.Columns, t.Rows
		}
		t.MatrixStride = bitcodeRoundUp(length*t.Scalar.Size(), row)
		t.Size = (vectors-1)*t.MatrixStride + length*t.Scalar.Size()
	default:
		t = abi.Type{Scalar: g.scalar(), Columns: uint16(g.below(5))}
		t.Size = t.Scalar.Size() * uint32(max(t.Columns, 1))
	}
	if align = t.Scalar.Size(); t.Struct != nil {
		t.Size, align = t.Struct.Size, g.aligns[t.Struct]
	}
	if t.Size < 1000 && g.flip() {
		t.Dims, t.Stride = rapid.SliceOfN(rapid.Uint32Range(1, 4), 1, 3).Draw(g.t, "dims"), bitcodeRoundUp(t.Size, row)
		t.Size += (t.Elements() - 1) * t.Stride
	}
	return t, align
}

// record gives a struct. A constant buffer's offsets are whatever its annotations say.
func (g *bitcodeGenerator) record(rules abi.Rules, depth int) *abi.Struct {
	s := &abi.Struct{Name: g.name()}
	g.aligns[s] = 1
	for i := range 1 + g.below(5) {
		t, align := g.typ(rules, depth)
		f := abi.Field{Name: g.name(), Offset: bitcodeRoundUp(s.Size, align), Type: t}
		if rules == abi.RulesCBuffer {
			f.Offset += 4 * g.below(8)
		}
		if i == 0 && depth > 0 && t.Struct != nil && t.Dims == nil && g.flip() {
			f.Name, f.Base = t.Struct.Name, true
		}
		s.Size, g.aligns[s] = f.Offset+t.Size, max(g.aligns[s], align)
		if t.Size != 4 || t.Struct != nil || t.Columns != 0 || t.Dims != nil || g.flip() {
			s.Fields = append(s.Fields, f)
			continue
		}
		for bit := uint32(0); bit < 32; bit += uint32(f.BitWidth) {
			f.Name, f.BitOffset, f.BitWidth = g.name(), uint8(bit), uint8(1+g.below(32-bit))
			f.Type.Scalar = []abi.Scalar{abi.ScalarUint32, abi.ScalarInt32}[g.below(2)]
			s.Fields = append(s.Fields, f)
		}
	}
	if rules == abi.RulesStructured {
		s.Size = bitcodeRoundUp(s.Size, g.aligns[s])
	}
	return s
}

// declareFunctions gives what writes their bodies, and notes the calls in want.
func (g *bitcodeGenerator) declareFunctions() func(want *abi.Shader) {
	const i32 = bitwriter.I32
	s := g.shader
	names := []string{"dx.op.unary.f32", "dx.op.createHandleFromHeap", "dx.op.annotateHandle", "dx.op.barrier", "helper"}
	const fromHeap, annotate, barrier, helper = 1, 2, 3, 4
	for i, name := range names {
		s.Function(name, false, map[bool]bitwriter.Type{true: bitwriter.Void, false: i32}[i == barrier], i32, i32, i32)
	}
	parameters := rapid.SliceOfN(rapid.IntRange(0, 3), 1, 3).Draw(g.t, "parameters")
	for _, n := range parameters {
		s.Function(g.name(), true, bitwriter.Void, slices.Repeat([]bitwriter.Type{i32}, n)...)
	}
	return func(want *abi.Shader) {
		for _, n := range parameters {
			b, opcode := s.Body(n), g.below(300)
			view, words := g.heapView()
			op, properties := b.Int(opcode), b.Aggregate(b.Int(words[0]), b.Int(words[1]))
			call := func(callee, handle bitwriter.Value) bitwriter.Value {
				if callee != helper {
					want.Ops = append(want.Ops, abi.Op{Opcode: abi.Opcode(opcode), Function: names[callee]})
				}
				return b.Call(callee, callee != barrier, op, handle, properties)
			}
			for range g.below(8) {
				switch step := g.below(8); step {
				case 5: // The handle is made in a basic block that is written later.
					call(annotate, b.Next()+1)
					call(fromHeap, op)
					want.Heap = append(want.Heap, view)
				case 6:
					handle := call(fromHeap, op)
					b.Instruction(bitwriter.Record(44, 1, 2, 3, 0), false)
					b.Instruction(bitwriter.Record(2, 1, 2, 0), true)
					call(annotate, handle)
					want.Heap = append(want.Heap, view)
				case 7: // Not from a heap.
					call(annotate, call(helper, op))
				default:
					call(bitwriter.Value(step), op)
				}
			}
			b.Instruction(bitwriter.Record(10), false)
		}
		slices.SortFunc(want.Ops, func(a, b abi.Op) int { return cmp.Or(int(a.Opcode)-int(b.Opcode), cmp.Compare(a.Function, b.Function)) })
		slices.SortFunc(want.Heap, func(a, b abi.HeapView) int {
			return slices.Compare([]uint32{uint32(a.Class), uint32(a.Kind), a.Stride, a.Size}, []uint32{uint32(b.Class), uint32(b.Kind), b.Stride, b.Size})
		})
		want.Ops, want.Heap = slices.Compact(want.Ops), slices.Compact(want.Heap)
	}
}

// heapView gives a view and the words of its properties.
func (g *bitcodeGenerator) heapView() (v abi.HeapView, words [2]uint32) {
	v = abi.HeapView{Class: abi.Class(g.below(2)), Kind: abi.Kind(10 + g.below(5))}
	words = [2]uint32{uint32(v.Kind) | uint32(v.Class)<<12 | g.below(16)<<8, g.below(3000)}
	switch v.Kind {
	case abi.KindCBuffer:
		v.Class, v.Size = abi.ClassCBV, bitcodeRoundUp(words[1], 16)
	case abi.KindSampler:
		v.Class = abi.ClassSampler
	case abi.KindStructuredBuffer:
		v.Stride = words[1]
	}
	return v, words
}
