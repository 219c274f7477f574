package fuzz

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fuzz/internal/bitwriter"
	"github.com/dxabi/dxabi/ref"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

// bitcodeContainer gives a container whose only part is a program.
func bitcodeContainer(part []byte) []byte {
	data := append([]byte("DXBC"), make([]byte, 16)...)
	for _, word := range []int{1, 44 + len(part), 1, 36, 'D' | 'X'<<8 | 'I'<<16 | 'L'<<24, len(part)} {
		data = binary.LittleEndian.AppendUint32(data, uint32(word))
	}
	return append(data, part...)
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
	data, opts := bitcodeContainer(part), abi.Options{Ops: calls, Heap: calls}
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
	for _, pattern := range []string{"bindless/*.dxil", "ops/[ghmt]*.dxil", "containers/library*.dxil"} {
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
		agree(t, want, got, cmpopts.IgnoreFields(abi.Shader{}, "Origin", "Missing", "Parts"), cmpopts.IgnoreFields(abi.Type{}, "Uncounted"))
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
