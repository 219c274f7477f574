package hostgen

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
)

func reflectFile(t testing.TB, path string) *abi.Shader {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := new(fast.Reflector).ReflectWith(data, abi.Options{Heap: true})
	if err != nil {
		t.Fatal(err)
	}
	s.File = path
	return s
}

func corpusShader(t testing.TB, name string) *abi.Shader {
	return reflectFile(t, filepath.Join("..", "..", "corpus", name+".dxil"))
}

func uniqueSuffix(s *abi.Shader) string { return fmt.Sprint("_", crc32.ChecksumIEEE([]byte(s.File))) }

// corpusShaders reads the containers that have layouts, and renames their types
// so that all fit in one file.
func corpusShaders(t testing.TB, pattern string) (shaders []*abi.Shader) {
	paths, err := filepath.Glob(filepath.Join("..", "..", "corpus", pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s (%v)", pattern, err)
	}
	for _, path := range paths {
		if strings.Contains(path, "_stripped") {
			continue
		}
		s, renamed := reflectFile(t, path), map[*abi.Struct]bool{}
		var rename func(*abi.Struct)
		rename = func(st *abi.Struct) {
			if st == nil || renamed[st] {
				return
			}
			if renamed[st] = true; st.Name != "" {
				st.Name += uniqueSuffix(s)
			}
			for _, f := range st.Fields {
				rename(f.Type.Struct)
			}
		}
		for i := range s.Resources {
			r := &s.Resources[i]
			if len(r.Fields) != 1 || r.Fields[0].Name != r.Name {
				r.Name += uniqueSuffix(s)
			}
			rename(&abi.Struct{Fields: r.Fields})
			if r.Element != nil {
				rename(r.Element.Struct)
			}
		}
		shaders = append(shaders, s)
	}
	return shaders
}

func scalar(s abi.Scalar) abi.Type { return abi.Type{Scalar: s} }

func vector(s abi.Scalar, n uint16) abi.Type { return abi.Type{Scalar: s, Columns: n} }

func arrayOf(t abi.Type, stride uint32, dims ...uint32) abi.Type {
	t.Stride, t.Dims = stride, dims
	return t
}

func structOf(name string, size uint32, fields ...abi.Field) abi.Type {
	return abi.Type{Size: size, Struct: &abi.Struct{Name: name, Size: size, Fields: fields}}
}

func at(offset uint32, name string, t abi.Type) abi.Field {
	return abi.Field{Name: name, Offset: offset, Type: t}
}

func bitsAt(offset uint32, name string, s abi.Scalar, from, width uint8) abi.Field {
	return abi.Field{Name: name, Offset: offset, Type: scalar(s), BitOffset: from, BitWidth: width}
}

func cbuffer(name string, size uint32, fields ...abi.Field) abi.Resource {
	return abi.Resource{Name: name, Class: abi.ClassCBV, Kind: abi.KindCBuffer, Count: 1, Size: size, Fields: fields}
}

func structured(name string, t abi.Type) abi.Resource {
	return abi.Resource{Name: name, Kind: abi.KindStructuredBuffer, Count: 1, Stride: t.Size, Element: &t}
}

func shaderOf(file string, resources ...abi.Resource) *abi.Shader {
	return &abi.Shader{File: file, Stage: abi.StagePixel, Resources: resources}
}

var (
	float  = scalar(abi.ScalarFloat32)
	double = scalar(abi.ScalarFloat64)
	half   = scalar(abi.ScalarFloat16)
	float4 = vector(abi.ScalarFloat32, 4)
)

// awkwardShader has members in the padding that a host would give a struct, and
// vectors that a 16-byte alignment does not suit.
func awkwardShader() *abi.Shader {
	wide := structOf("Wide", 12, at(0, "time", double), at(8, "scale", float))
	narrow := structOf("Narrow", 6, at(0, "scale", float), at(4, "bias", half))
	tailed := structOf("Tailed", 20, at(0, "color", float4), at(16, "range", float))
	return shaderOf("awkward",
		cbuffer("Awkward", 144,
			at(0, "wide", wide), at(12, "afterWide", float),
			at(16, "narrows", arrayOf(narrow, 16, 2)), at(38, "afterNarrows", half),
			at(44, "time", double), at(52, "pair", vector(abi.ScalarUint32, 2)),
			at(64, "tailed", tailed), at(84, "afterTailed", float),
			at(96, "doubles", arrayOf(double, 16, 3)), bitsAt(136, "signed16", abi.ScalarInt16, 3, 9), bitsAt(140, "whole", abi.ScalarInt32, 0, 32)),
		structured("offset", structOf("Offset", 20, at(0, "weight", float), at(4, "color", float4))),
		structured("odd", structOf("Odd", 20, at(0, "color", float4), at(16, "weight", float))),
		structured("loose", structOf("Loose", 12, at(0, "time", double), at(8, "scale", float))),
		structured("bits", structOf("Bits64", 8, bitsAt(0, "low", abi.ScalarInt64, 0, 40), bitsAt(0, "high", abi.ScalarInt64, 40, 24))),
	)
}

// conflictingShaders agree on Fog. The last differs in Light and so in Frame, and
// has a struct with the name that its Light would get.
func conflictingShaders() []*abi.Shader {
	shader := func(file, member string, more ...abi.Resource) *abi.Shader {
		light, fog := structOf("Light", 4, at(0, member, float)), structOf("Fog", 4, at(0, "depth", float))
		return shaderOf(file, append([]abi.Resource{cbuffer("Frame", 32, at(0, "sun", light), at(16, "fog", fog))}, more...)...)
	}
	return []*abi.Shader{shader("a", "range"), shader("b", "range"), shader("c", "radius", structured("own", structOf("CLight", 4, at(0, "own", float))))}
}

// hostileNames are keywords, the output's own names, and text that would break
// out of an identifier, string or comment.
var hostileNames = append(strings.Fields(`type func class new self Self super crate fn mod default Default From operator
	std dxabi unsafe math near errno NULL __LINE__ _ __ a_b aB AB a__b _a 3d Bytes bytes as_bytes bits0 Bits0 _pad0 pad0 Float3 float3
	Bool32 Float16 Float16Of InputElement PaddedArray PaddedFloatArray2 Layouts System Marshal Type ToString Equals Value value
	min format Format SetFormat set_min f32 u8 Option Result Hostile hostile size_of probe`),
	"", "a\nb", "a\r", `a\`, "a??/", "*/ x /*", `"; panic("`, "`x`", "%s%d%!", "</summary>&", "\x00\x1b[2J", "é\u202e\u2028\ufeff\xff",
	"go:generate x", "+build x", "[x](y)", "a<b, c>::d", strings.Repeat("long", 100), strings.Repeat("long", 101))

func hostileShaders() (shaders []*abi.Shader) {
	var members, bitfields, uses []abi.Field
	vertex := &abi.Shader{File: "hostile", Stage: abi.StageVertex}
	for i, name := range hostileNames {
		offset := 64 * uint32(i)
		inner := structOf(name, 12, at(0, name, vector(abi.ScalarFloat32, 3)))
		members = append(members, at(offset, name, arrayOf(float, 16, 2)), at(offset+20, name, half), at(offset+24, name, scalar(abi.ScalarBool)))
		bitfields = append(bitfields, bitsAt(4*uint32(i), name, abi.ScalarInt32, 1, 5))
		uses = append(uses, at(offset, name, arrayOf(inner, 16, 2)), at(offset+32, "other", inner))
		vertex.Inputs = append(vertex.Inputs, abi.SignatureElement{Semantic: name, Mask: 3, Type: abi.ScalarFloat32})
		s := shaderOf(name, cbuffer(name, 16, at(0, name, float)))
		s.Functions = []abi.Function{{Name: name, Threads: [3]uint32{1, 1, 1}}}
		shaders = append(shaders, s)
	}
	size := 64 * uint32(len(hostileNames))
	vertex.Resources = []abi.Resource{cbuffer("Members", size, members...), cbuffer("Bitfields", size, bitfields...), cbuffer("Uses", size, uses...)}
	return append(shaders, vertex)
}

// usageShader is what the programs in testdata fill in by hand. Each then prints
// usageOutput: the bytes, and what it reads back from accessors and constants.
func usageShader() *abi.Shader {
	s := shaderOf("scene.dxil", cbuffer("Frame", 64,
		at(0, "weights", arrayOf(float, 16, 2)), at(20, "time", double), at(28, "lit", scalar(abi.ScalarBool)),
		at(32, "halves", vector(abi.ScalarFloat16, 4)), at(40, "more", vector(abi.ScalarFloat16, 2)),
		bitsAt(44, "mesh", abi.ScalarUint32, 0, 12), bitsAt(44, "bias", abi.ScalarInt32, 12, 6)))
	s.Stage, s.Resources[0].Register = abi.StageVertex, 3
	s.Inputs = []abi.SignatureElement{{Semantic: "POSITION", Mask: 7, Type: abi.ScalarFloat32}, {Semantic: "TEXCOORD", Index: 1, Mask: 3, Type: abi.ScalarFloat32}}
	return s
}

const usageOutput = "0000803f" + "000000000000000000000000" + "00000040" + "000000000000e03f" + "01000000" +
	"003e" + "66ae" + "007c" + "0200" + "007e" + "a880" + "bcda0300" + "00000000000000000000000000000000" +
	" 2748 -3 0.5 3 TEXCOORD 1 16 12"
