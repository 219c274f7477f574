package fuzz

import (
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	bw "github.com/dxabi/dxabi/fuzz/internal/bitwriter"
	"pgregory.net/rapid"
)

// A drawnLoad reads one member of a buffer, which is no struct.
type drawnLoad struct {
	offset  uint32
	dynamic bool // its row is the sum of a constant and an unknown value
	choice  bool // its row passes through a select before the number is taken out
}

// loadingModule gives a shader whose code makes loads of 2-byte numbers from its one buffer.
func loadingModule(buffer abi.Resource, loads []drawnLoad, native16, absolute, byBinding bool) *bw.Block {
	s := bw.NewShader()
	s.Native16, s.Absolute = native16, absolute
	create := s.Function("dx.op.createHandle", false, bw.I32, bw.I32)
	read := s.Function("dx.op.cbufferLoadLegacy.f16", false, s.Struct("dx.types.CBufRet.f16.8", slices.Repeat([]bw.Type{bw.Half}, 8)...), bw.I32)
	s.Function("main", true, bw.Void, bw.I32)
	s.Declare(buffer)
	s.Finish("ps", abi.Model{Major: 6}, "main")

	b := s.Body(1)
	unknown, cbv := b.Next()-1, b.Int(uint32(abi.ClassCBV))
	arguments := []bw.Value{b.Int(57), cbv, b.Int(0)}
	if byBinding {
		register := b.Int(uint32(buffer.Register))
		arguments = []bw.Value{b.Int(217), b.Aggregate(register, register, b.Int(uint32(buffer.Space)), cbv)}
	}
	opcode, rows := b.Int(59), []bw.Value{}
	for _, l := range loads {
		rows = append(rows, b.Int(l.offset/16))
	}
	operand := func(v bw.Value) uint64 {
		if absolute {
			return v
		}
		return b.Next() - v
	}
	instruction := func(code uint64, operands ...uint64) bw.Value {
		b.Instruction(bw.Record(code, operands...), true)
		return b.Next() - 1
	}
	const binary, add, choose, extract = 2, 0, 29, 26
	handle := b.Call(create, true, arguments...)
	b.Call(read, true, opcode, handle, unknown) // Nothing is taken from this row, so it counts for nothing.
	for i, l := range loads {
		row := rows[i]
		if l.dynamic {
			row = instruction(binary, operand(unknown), operand(row), add)
		}
		result := b.Call(read, true, opcode, handle, row)
		if l.choice {
			result = instruction(choose, operand(unknown), operand(result), operand(unknown))
		}
		instruction(extract, operand(result), uint64(l.offset%16/2))
	}
	return s.Block()
}

func propUsedMembers(used *fast.Reflector) func(*rapid.T) {
	return func(t *rapid.T) {
		g := &bitcodeGenerator{t: t, shader: bw.NewShader(), structs: map[abi.Rules][]*abi.Struct{}, aligns: map[*abi.Struct]uint32{}}
		g.shader.Native16 = g.flip()
		contents := g.record(abi.RulesCBuffer, 0)
		buffer := abi.Resource{Name: "C", Class: abi.ClassCBV, Kind: abi.KindCBuffer, Space: abi.Space(g.below(3)), Register: abi.Register(g.below(3)),
			Count: 1, Size: bitcodeRoundUp(contents.Size, 16), Fields: contents.Fields}

		// Each load is from the first element of any arrays around its member.
		var loads []drawnLoad
		read, wantDynamic := map[uint32]bool{}, false
		abi.Walk(buffer.Fields, func(m abi.Member) bool {
			inArray := false
			for at := &m; at != nil; at = at.Parent {
				inArray = inArray || len(at.Type.Dims) > 0
			}
			if m.Type.Struct == nil && g.flip() {
				l := drawnLoad{m.Offset, inArray && g.flip(), g.flip()}
				loads, read[m.Offset], wantDynamic = append(loads, l), true, wantDynamic || l.dynamic
			}
			return true
		})
		module := loadingModule(buffer, loads, g.shader.Native16, g.flip(), g.flip())
		s, err := reflectBitcode(t, used, drawBitcodeEncoding(t, module), true)
		if err != nil {
			t.Fatal(err)
		}
		agree(t, []any{abi.Missing(0), false, wantDynamic}, []any{s.Missing & (abi.MissingUsage | abi.MissingNestedUsage), s.Approximate, s.Resources[0].DynamicIndex})
		abi.Walk(s.Resources[0].Fields, func(m abi.Member) bool {
			unused := false
			for at := &m; at != nil; at = at.Parent {
				unused = unused || at.Unused
			}
			// Without DXC's marks the code decides, except that an only member always counts as used.
			if m.Type.Struct == nil && unused == read[m.Offset] && (unused || len(loads) > 0) {
				t.Fatalf("%s at offset %d: unused is %v after %+v", m.Path(), m.Offset, unused, loads)
			}
			return true
		})
	}
}

func TestBitcodeMarksTheMembersThatAreLoaded(t *testing.T) {
	rapid.Check(t, propUsedMembers(new(fast.Reflector)))
}

func FuzzUsedMembers(f *testing.F) {
	f.Add(slices.Repeat(bitcodeParts(f, "ops/math*.dxil", "DXIL")[0], 4))
	f.Fuzz(rapid.MakeFuzz(propUsedMembers(new(fast.Reflector))))
}

// The constant part of after[i - 1] lies in the member before the array.
func TestBitcodeIndexBeforeItsArray(t *testing.T) {
	row := abi.Type{Scalar: abi.ScalarFloat32, Columns: 4, Size: 16}
	array := abi.Type{Scalar: abi.ScalarFloat32, Columns: 4, Size: 48, Stride: 16, Dims: []uint32{3}}
	for _, before := range []abi.Type{row, array} {
		buffer := abi.Resource{Name: "C", Class: abi.ClassCBV, Kind: abi.KindCBuffer, Count: 1, Size: before.Size + 64, Fields: []abi.Field{
			{Name: "before", Type: before}, {Name: "after", Offset: before.Size, Type: array}, {Name: "idle", Offset: before.Size + 48, Type: row},
		}}
		module := loadingModule(buffer, []drawnLoad{{offset: before.Size - 16, dynamic: true}}, false, false, false)
		s, err := reflectBitcode(t, new(fast.Reflector), plainBitcode(module), true)
		if err != nil {
			t.Fatal(err)
		}
		fields := s.Resources[0].Fields
		agree(t, []bool{true, false, true}, []bool{s.Approximate, fields[1].Unused, fields[2].Unused})

		s, _ = reflectBitcode(t, new(fast.Reflector), plainBitcode(module), false)
		agree(t, []bool{true, false}, []bool{s.Missing&abi.MissingUsage != 0, s.Resources[0].Fields[2].Unused})
	}
}
