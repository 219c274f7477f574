package fuzz

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	bw "github.com/dxabi/dxabi/fuzz/internal/bitwriter"
	"github.com/dxabi/dxabi/ref"
	"pgregory.net/rapid"
)

func mustReflectBitcode(t failer, build func(s *bw.Shader)) *abi.Shader {
	t.Helper()
	shader, err := reflectBitcode(t, new(fast.Reflector), plainBitcode(bitcodeOf(build)), false)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return shader
}

// reflectBitcodeStruct gives the fields of a buffer whose one member is a struct of a name.
func reflectBitcodeStruct(t failer, name string) []abi.Field {
	t.Helper()
	return mustReflectBitcode(t, func(s *bw.Shader) {
		inner := s.Annotate(s.Struct(name, bw.Float), 4, s.Member("x", 0))
		bindBitcodeMember(s, abi.KindCBuffer, s.Annotate(s.Struct("struct.Outer", inner), 4, s.Member("Light", 0)))
	}).Resources[0].Fields[0].Type.Struct.Fields
}

func TestBitcodeStructNames(t *testing.T) {
	for llvm, want := range map[string]string{
		"struct.BufferInfo":                  "BufferInfo",
		"struct.Texture2DHandle<float>":      "Texture2DHandle<float>",
		"struct.Mine::Buffer":                "Mine::Buffer",
		"dx.alignment.legacy.struct.Sky.3.1": "Sky",
		"hostlayout.class.tangent2":          "tangent2",
		"struct.anon.12":                     "",
		"struct.Pair<vector<unsigned long long, 2>, matrix<short, 3, 4> >": "Pair<uint64_t2, int16_t3x4>",
		"struct.Box<Box<vector<float, 12> >, shortcut>":                    "Box<Box<vector<float, 12>>, shortcut>",
	} {
		agree(t, want, reflectBitcodeStruct(t, llvm)[0].Type.Struct.Name)
	}
	for llvm, want := range map[string]bool{"struct.Light": true, "struct.A<int>::Light<B::C>": true, "struct.Light::Cone": false, "struct.Spot<Light>": false} {
		agree(t, want, reflectBitcodeStruct(t, llvm)[0].Base)
	}
	for _, llvm := range []string{"class.Buffer<float>", "class.RWTexture2D.4", "struct.SamplerState", "struct.RasterizerOrderedByteAddressBuffer"} {
		agree(t, 0, len(reflectBitcodeStruct(t, llvm)))
	}
}

func TestTwinsSpellBitcodeStructNamesAlike(t *testing.T) {
	pieces := []string{"vector<", "matrix<", "<", ">", " >", ", 3", ", 5", ", 2>", "unsigned ", "int", "short", "long long", "float", "::", ".", "7", "Light", "RW", "Buffer", "struct.", "anon", "é"}
	rapid.Check(t, func(t *rapid.T) {
		name := ""
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces") {
			name += piece
		}
		reflectBitcodeStruct(t, name)
		reflectBitcodeStruct(t, "S<"+name)
	})
}

func TestBitcodeOfADoublingStructIsAGraph(t *testing.T) {
	for kind, leaf := range map[abi.Kind]func(*bw.Shader) bw.Type{
		abi.KindCBuffer:          func(*bw.Shader) bw.Type { return bw.Float },
		abi.KindStructuredBuffer: func(s *bw.Shader) bw.Type { return s.Struct("struct.Empty") },
	} {
		r := mustReflectBitcode(t, func(s *bw.Shader) { bindBitcodeMember(s, kind, nestBitcodeStructs(s, leaf(s), 120, "a", "b")) }).Resources[0]
		typ, levels := r.Element, 0
		if typ == nil {
			typ = &r.Fields[0].Type
		}
		for ; typ.Struct != nil && len(typ.Struct.Fields) == 2; levels++ {
			if typ.Struct.Fields[0].Type.Struct != typ.Struct.Fields[1].Type.Struct {
				t.Fatalf("%s: the members at level %d do not share their struct", kind, levels)
			}
			typ = &typ.Struct.Fields[0].Type
		}
		agree(t, 120, levels)
	}
}

func TestBitcodeLiftsTheMembersOfANamelessStruct(t *testing.T) {
	float := abi.Type{Scalar: abi.ScalarFloat32, Size: 4}
	got := mustReflectBitcode(t, func(s *bw.Shader) {
		inner := s.Annotate(s.Struct("struct.anon", bw.Float, bw.Float), 8, s.Member("a", 0), s.Member("b", 4))
		bindBitcodeMember(s, abi.KindCBuffer, s.Annotate(s.Struct("struct.S", bw.Float, inner), 24, s.Member("x", 0), s.Member("", 16)))
	}).Resources[0].Fields[0].Type.Struct.Fields
	agree(t, []abi.Field{{Name: "x", Type: float}, {Name: "a", Offset: 16, Type: float}, {Name: "b", Offset: 20, Type: float}}, got)
}

func TestBitcodeOfAPackedStructHasNoPadding(t *testing.T) {
	for packed, want := range [][2]uint32{{8, 16}, {4, 12}} {
		module := bitcodeOf(func(s *bw.Shader) {
			bindBitcodeMember(s, abi.KindStructuredBuffer, s.Annotate(s.Struct("struct.S", bw.I32, bw.I64), 16, s.Member("a", 0), s.Member("b", 8)))
		})
		types := module.Find(bw.BlockTypes).Entries
		types[slices.IndexFunc(types, func(e bw.Entry) bool { return e.Code == 20 })].Operands[0] = uint64(packed)
		got, err := reflectBitcode(t, new(fast.Reflector), plainBitcode(module), false)
		if err != nil {
			t.Fatal(err)
		}
		element := got.Resources[0].Element
		agree(t, want, [2]uint32{element.Struct.Fields[1].Offset, element.Size})
	}
}

func TestBitcodeSaysWhenAnInnerStructHasNoAnnotation(t *testing.T) {
	for member, want := range map[bw.Type]abi.Missing{bw.Float: abi.MissingLayouts, bw.I8: 0} {
		got := mustReflectBitcode(t, func(s *bw.Shader) { bindBitcodeMember(s, abi.KindCBuffer, s.Struct("struct.S", member)) })
		agree(t, want, got.Missing&abi.MissingLayouts)
	}
}

func TestBitcodeSaysWhenBitfieldsAreLost(t *testing.T) {
	got := mustReflectBitcode(t, func(s *bw.Shader) {
		bindBitcodeMember(s, abi.KindCBuffer, s.Annotate(s.Struct("struct.S", bw.I32), 4, s.Member("", 0)))
	})
	agree(t, abi.MissingLayouts, got.Missing&abi.MissingLayouts)
}

func TestBitcodeKeepsTheDimensionsThatDXCMiscounts(t *testing.T) {
	for _, c := range []struct {
		rows, columns uint16
		dims          []uint32
		uncounted     uint8
	}{{2, 2, []uint32{4}, 1}, {2, 2, []uint32{3, 2, 2}, 2}, {2, 2, []uint32{1, 4}, 2}, {1, 4, []uint32{2, 2}, 0}, {1, 3, []uint32{3, 3}, 1}, {4, 4, []uint32{4}, 0}} {
		got := mustReflectBitcode(t, func(s *bw.Shader) {
			s.Native16 = true
			s.Declare(abi.Resource{Name: "b", Kind: abi.KindStructuredBuffer, Count: 1,
				Element: &abi.Type{Scalar: abi.ScalarFloat32, Major: abi.MajorRow, Rows: c.rows, Columns: c.columns, Dims: c.dims}})
		}).Resources[0].Element
		agree(t, c.dims, got.Dims)
		agree(t, c.uncounted, got.Uncounted)
		agree(t, 4*uint32(c.rows*c.columns)*got.Elements(), got.Size)
	}
}

func TestBitcodeTypedViewsAreReadFromTheirStructsNames(t *testing.T) {
	for _, c := range []struct {
		name    string
		stored  bw.Type
		scalar  abi.Scalar
		samples uint32
	}{
		{"class.RWTexture2DMS<long long, 16>", bw.I64, abi.ScalarInt64, 16},
		{"class.RWTexture2DMS<unsigned long long, 0>", bw.I64, abi.ScalarUint64, 0},
		{"class.RWTexture2DMS<bool, 99999999999>", bw.I32, abi.ScalarBool, 0},
		{"class.RWTexture2DMS.8", bw.Double, abi.ScalarFloat64, 0},
	} {
		got := mustReflectBitcode(t, func(s *bw.Shader) {
			s.Bind(abi.Resource{Name: "t", Class: abi.ClassUAV, Kind: abi.KindTexture2DMS, Count: 2, Component: abi.ComponentU32}, s.Struct(c.name, c.stored))
		}).Resources[0]
		agree(t, c.scalar, got.Element.Scalar)
		agree(t, c.samples, got.Samples)
	}
}

func TestBitcodeOfAStructuredBufferWithoutAnnotations(t *testing.T) {
	for stride, want := range map[uint32]abi.Type{0: {Struct: &abi.Struct{Name: "S"}}, 8: {Size: 8}} {
		got := mustReflectBitcode(t, func(s *bw.Shader) {
			element := s.Struct("struct.S", []bw.Type{bw.I32, bw.I32}[:stride/4]...)
			s.Bind(abi.Resource{Name: "b", Kind: abi.KindStructuredBuffer, Count: 1, Stride: stride}, s.Struct("class.StructuredBuffer<S>", element))
		})
		agree(t, &want, got.Resources[0].Element)
		agree(t, stride != 0, got.Missing&abi.MissingLayouts != 0)
	}
}

// BenchmarkBitcodeGrowth is here for the writer's sake, which bench/ cannot import.
func BenchmarkBitcodeGrowth(b *testing.B) {
	vector := abi.Type{Scalar: abi.ScalarFloat32, Columns: 4, Size: 16}
	for _, what := range []string{"members", "resources"} {
		for _, n := range []int{40, 400, 4000} {
			data := bitcodeContainer(plainBitcode(bitcodeOf(func(s *bw.Shader) {
				buffer := abi.Resource{Name: "b", Class: abi.ClassCBV, Kind: abi.KindCBuffer, Count: 1, Size: 16 * uint32(n)}
				for i := range n {
					if name := fmt.Sprint("item", i); what == "members" {
						buffer.Fields = append(buffer.Fields, abi.Field{Name: name, Offset: 16 * uint32(i), Type: vector})
					} else {
						s.Declare(abi.Resource{Name: name, Kind: abi.KindStructuredBuffer, Register: abi.Register(i), Count: 1, Stride: 16, Element: &vector})
					}
				}
				s.Declare(buffer)
			})))
			run := func(impl string, reflect func([]byte) (*abi.Shader, error)) {
				b.Run(fmt.Sprintf("%s=%d/impl=%s", what, n, impl), func(b *testing.B) {
					for b.Loop() {
						if _, err := reflect(data); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
			run("ref", ref.Reflect)
			run("fast", new(fast.Reflector).Reflect)
		}
	}
}
