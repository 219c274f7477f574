package fuzz

import (
	"math"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fuzz/internal/bitwriter"
	"github.com/dxabi/dxabi/fuzz/internal/build"
	"github.com/dxabi/dxabi/ref"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

// bitcodeContainer gives a container whose only part is a program.
func bitcodeContainer(part []byte) []byte {
	return build.Container(build.Part{Tag: "DXIL", Data: part})
}

// bitcodeParts gives the contents of the corpus's parts that have a tag.
func bitcodeParts(t testing.TB, pattern, tag string) (parts [][]byte) {
	for _, data := range corpusFiles(t, pattern) {
		shader, err := new(fast.Reflector).Reflect(data)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range shader.Parts {
			if p.Tag.String() == tag {
				parts = append(parts, data[p.Offset:p.Offset+p.Size])
			}
		}
	}
	return parts
}

// reflectBitcode gives what both twins make of a program, and fails if they differ.
func reflectBitcode(t failer, used *fast.Reflector, part []byte, calls bool) (*abi.Shader, error) {
	t.Helper()
	data, opts := bitcodeContainer(part), abi.Options{Ops: calls, Heap: calls, Usage: calls}
	want, wantErr := ref.ReflectWith(data, opts)
	got, gotErr := used.ReflectWith(data, opts)
	agree(t, wantErr, gotErr)
	agree(t, want, got)
	return got, gotErr
}

func FuzzBitcode(f *testing.F) {
	for _, pattern := range []string{"layout/*_[a-i]*.dxil", "resources/*.dxil", "containers/struct_nested_*.dxil"} {
		for _, part := range bitcodeParts(f, pattern, "STAT") {
			f.Add(part, false)
		}
	}
	for _, pattern := range []string{"bindless/*.dxil", "ops/[ghmt]*.dxil", "containers/library*.dxil", "stages/[mnu]*.dxil", "layout/struct_nested.dxil"} {
		for _, part := range bitcodeParts(f, pattern, "DXIL") {
			f.Add(part, true)
		}
	}
	var used fast.Reflector
	f.Fuzz(func(t *testing.T, part []byte, calls bool) { reflectBitcode(t, &used, part, calls) })
}

func TestBitcodeGivesBackWhatWasWritten(t *testing.T) {
	var used fast.Reflector
	rapid.Check(t, func(t *rapid.T) {
		module, want := drawBitcodeModule(t)
		got, err := reflectBitcode(t, &used, drawBitcodeEncoding(t, module), true)
		if err != nil {
			t.Fatal(err)
		}
		agree(t, want, got, cmpopts.IgnoreFields(abi.Shader{}, "Origin", "Missing", "Parts"), cmpopts.IgnoreFields(abi.Field{}, "Unused"), cmpopts.IgnoreFields(abi.Type{}, "Uncounted"))
		agree(t, abi.Missing(0), got.Missing&(abi.MissingNames|abi.MissingLayouts))
	})
}

// propDamagedBitcode changes records and leaves the stream sound, so that the damage
// reaches the checks that a changed byte seldom does.
func propDamagedBitcode(used *fast.Reflector) func(*rapid.T) {
	return func(t *rapid.T) {
		module, _ := drawBitcodeModule(t)
		var records []*bitwriter.Entry
		var collect func(*bitwriter.Block)
		collect = func(b *bitwriter.Block) {
			for i, e := range b.Entries {
				if e.Block != nil {
					collect(e.Block)
				} else {
					records = append(records, &b.Entries[i])
				}
			}
		}
		collect(module)
		for range 8 {
			// Multiplying spreads rapid's small numbers over the whole module.
			r := records[rapid.Uint32().Draw(t, "record")*2654435761%uint32(len(records))]
			sound := *r
			damageBitcodeRecord(t, r)
			if _, err := reflectBitcode(t, used, drawBitcodeEncoding(t, module), true); err != nil {
				*r = sound
			}
		}
	}
}

func damageBitcodeRecord(t *rapid.T, r *bitwriter.Entry) {
	r.Operands = slices.Clone(r.Operands)
	i := rapid.IntRange(0, len(r.Operands)).Draw(t, "operand")
	switch how := rapid.IntRange(0, 7).Draw(t, "how"); {
	case how == 7 || i == len(r.Operands):
		r.Code = rapid.Uint64Range(0, 48).Draw(t, "code")
	case how == 6:
		r.Operands = r.Operands[:i]
	case how == 5:
		r.Operands[i] = rapid.SampledFrom([]uint64{0, 1 << 16, 1 << 31, math.MaxUint32, 1 << 32, 1<<32 + 1, math.MaxUint64}).Draw(t, "edge")
	default:
		r.Operands[i] += uint64(rapid.IntRange(-20, 20).Draw(t, "by"))
	}
}

func TestDamagedBitcode(t *testing.T) { rapid.Check(t, propDamagedBitcode(new(fast.Reflector))) }

func FuzzBitcodeRecords(f *testing.F) {
	for _, part := range bitcodeParts(f, "ops/math*.dxil", "DXIL") {
		f.Add(slices.Repeat(part, 4))
	}
	f.Fuzz(rapid.MakeFuzz(propDamagedBitcode(new(fast.Reflector))))
}

func TestBitcodeWithBitsFlipped(t *testing.T) {
	var used fast.Reflector
	part := bitcodeParts(t, "layout/bitfields_mixed_widths.dxil", "STAT")[0]
	for bit := 0; bit < 8*len(part); bit += 37 {
		part[bit/8] ^= 1 << (bit % 8)
		reflectBitcode(t, &used, part, false)
		part[bit/8] ^= 1 << (bit % 8)
	}
}

func TestBitcodeCutShortIsAnError(t *testing.T) {
	var used fast.Reflector
	part := bitcodeParts(t, "layout/struct_nested.dxil", "STAT")[0]
	for n := range len(part) - 24 {
		for _, cut := range [][]byte{part[:n], bitwriter.Program(part[24 : 24+n])} {
			if _, err := reflectBitcode(t, &used, cut, false); err == nil {
				t.Fatalf("no error for %d bytes of %d", len(cut), len(part))
			}
		}
	}
}

func TestBitcodeHasTheSignaturesOfTheParts(t *testing.T) {
	var whole, alone fast.Reflector
	for _, pattern := range []string{"ops/*.dxil", "pipelines/raster_*/*.dxil", "frontend/sem*.dxil", "layout/min*.dxil"} {
		programs := bitcodeParts(t, pattern, "STAT")
		for i, data := range corpusFiles(t, pattern) {
			want, _ := whole.Reflect(data)
			got, err := reflectBitcode(t, &alone, programs[i], false)
			if err != nil {
				t.Fatal(err)
			}
			agree(t, want.Inputs, got.Inputs)
			agree(t, want.Outputs, got.Outputs)
			agree(t, want.PatchConstants, got.PatchConstants)
		}
	}
}

func TestBitcodeGivesALibrarysThreadGroups(t *testing.T) {
	s := bitwriter.NewShader()
	entry := func(name string, properties ...bitwriter.Ref) bitwriter.Ref {
		return s.Node(0, s.String(name), 0, 0, s.Node(properties...))
	}
	group := func(x uint32) bitwriter.Ref { return s.Node(s.Ints(x, 2, 3)...) }
	s.Name("dx.shaderModel", s.Node(s.String("lib"), s.Int(6), s.Int(8)))
	s.Name("dx.entryPoints", entry(""), entry("trace"), entry("sort", s.Int(4), group(64)), entry("sort", s.Int(4), group(1)),
		entry("cull", s.Int(10), s.Node(group(32), s.Int(4))))
	want := &abi.Shader{Functions: []abi.Function{
		{Name: "sort", MangledName: "sort", Stage: abi.StageCompute, Threads: [3]uint32{64, 2, 3}},
		{Name: "trace", MangledName: "trace", Stage: abi.StageRayGeneration},
		{Name: "cull", MangledName: "cull", Stage: abi.StageAmplification, Threads: [3]uint32{32, 2, 3}},
	}}
	data := build.Container(build.RDAT(want, true), build.Part{Tag: "DXIL", Data: plainBitcode(s.Block())})
	for _, reflect := range []func([]byte) (*abi.Shader, error){ref.Reflect, new(fast.Reflector).Reflect} {
		got, err := reflect(data)
		if err != nil {
			t.Fatal(err)
		}
		agree(t, want.Functions, got.Functions)
	}
}
