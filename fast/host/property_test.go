package host_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/host"
	"pgregory.net/rapid"
)

var sampleCount = flag.Int("samples", 200, "how many random structs to compile")

// A sample is a random shader struct with a right host struct, and a wrong one.
type sample struct {
	name         string
	shader       *abi.Shader
	right, wrong string
	code         abi.Code
	subject      string // how the finding starts
}

// A hostMember is one declaration of a host struct, after some bytes of padding.
type hostMember struct {
	field   abi.Field
	padding uint32
	typ     string // with %s for the name
	name    string
	size    uint32
}

var memberTypes = []string{"float %s", "uint %s", "int %s", "bool %s", "float2 %s", "float3 %s", "float4 %s", "uint2 %s", "int4 %s", "double %s", "uint16_t %s",
	"float4x4 %s", "float3x3 %s", "row_major float3x4 %s", "float2x4 %s", "float %s[3]", "float2 %s[2]", "float3 %s[5]", "float4 %s[2][3]", "uint %s[2]", "Inner %s", "Inner %s[2]", "bits"}

// drawShader gives the source of a buffer. In a constant buffer it puts a whole row
// after an array, matrix or struct, since no host type leaves out their last padding.
func drawShader(t *rapid.T, name string, structured bool) string {
	var members []string
	for k, typ := range rapid.SliceOfN(rapid.SampledFrom(memberTypes), 5, 9).Draw(t, "types") {
		member := fmt.Sprintf("%sField%d", strings.ToLower(name), k)
		if typ == "bits" {
			members = append(members, fmt.Sprintf("uint %[1]sLow : 5; uint %[1]sHigh : 9; float %[1]sAfter;", member))
			continue
		}
		members = append(members, fmt.Sprintf(typ+";", member))
		if !structured && strings.ContainsAny(typ, "x[I") {
			members = append(members, fmt.Sprintf("float4 %sRow;", member))
		}
	}
	source := fmt.Sprintf("struct Inner { float2 first; uint second; };\nstruct %s {\n%s\n};\n", name, strings.Join(members, "\n"))
	if structured {
		return source + "StructuredBuffer<" + name + "> buffer;"
	}
	return source + fmt.Sprintf(rapid.SampledFrom([]string{"ConstantBuffer<%s> buffer;", "cbuffer Wrapper { %s wrapped; };"}).Draw(t, "buffer"), name)
}

var hostScalars = map[abi.Scalar]string{abi.ScalarFloat32: "float", abi.ScalarUint32: "unsigned", abi.ScalarInt32: "int", abi.ScalarBool: "int",
	abi.ScalarFloat64: "double", abi.ScalarUint16: "unsigned short"}

// drawHostType gives a type with the layout of f. It may fill up to room bytes.
func drawHostType(t *rapid.T, f abi.Field, room uint32, mayAlign bool) (typ string, size uint32) {
	scalar, width, length := hostScalars[f.Type.Scalar], f.Type.Scalar.Size(), uint32(max(f.Type.Columns, 1))
	dims, count := "", max(f.Type.Elements(), 1)
	for _, n := range f.Type.Dims {
		dims += fmt.Sprintf("[%d]", n)
	}
	switch {
	case f.BitWidth != 0:
		return fmt.Sprintf("unsigned %%s : %d", f.BitWidth), 4
	case f.Type.Struct != nil && f.Type.Stride == 16:
		return "PaddedInner %s" + dims, 16 * count
	case f.Type.Struct != nil:
		return "Inner %s" + dims, 12 * count
	case f.Type.Rows != 0:
		vectors := uint32(f.Type.Columns)
		if f.Type.Major == abi.MajorRow {
			vectors = uint32(f.Type.Rows)
		}
		return fmt.Sprintf("Matrix<%d, %d> %%s", vectors, f.Type.MatrixStride/4), vectors * f.Type.MatrixStride
	case dims != "":
		length = f.Type.Stride / width
	case scalar == "float" && room >= 16 && rapid.Bool().Draw(t, "wide"):
		length = 4
	}
	forms := []string{fmt.Sprintf("%s %%s%s[%d]", scalar, dims, length), fmt.Sprintf("Vector<%s, %d> %%s%s", scalar, length, dims), fmt.Sprintf("Derived<%s, %d> %%s%s", scalar, length, dims)}
	if length == 1 {
		forms = []string{scalar + " %s" + dims}
	} else if scalar == "float" && length == 4 && f.Offset%16 == 0 && mayAlign {
		forms = append(forms, "Simd %s"+dims)
	}
	return rapid.SampledFrom(forms).Draw(t, "form"), count * length * width
}

const propertyPrelude = `
template <class T, int N> struct Vector { union { T v[N]; T x; }; };
template <class T, int N> struct Derived : Vector<T, N> {};
template <int R, int C> struct Matrix { Vector<float, C> rows[R]; };
typedef float Simd __attribute__((vector_size(16)));
struct Inner { float first[2]; unsigned second; };
struct PaddedInner : Inner { float pad; };
`

// plant makes one fault in members, and gives its code and the member to blame, or -1 for the struct.
func plant(t *rapid.T, members []hostMember, structured bool) (wrong []hostMember, code abi.Code, blamed int) {
	type option struct {
		code  abi.Code
		index int
		apply func()
	}
	wrong = slices.Clone(members)
	var options []option
	if structured {
		options = append(options, option{host.CodeStride, -1, func() { wrong = append(wrong, hostMember{typ: "double %s", name: "tail_padding"}) }})
	}
	for i, m := range members {
		add := func(code abi.Code, apply func()) { options = append(options, option{code, i, apply}) }
		retype := func(code abi.Code, typ string) { add(code, func() { wrong[i].typ = typ }) }
		f := m.field.Type
		if m.field.BitWidth != 0 {
			retype(host.CodeBitfield, fmt.Sprintf("unsigned %%s : %d", m.field.BitWidth+1))
			continue
		}
		add(host.CodeOffset, func() { wrong[i].padding += 16 })
		add(host.CodeMissing, func() { wrong[i].typ = "" })
		if i+1 < len(members) && members[i+1].field.BitWidth == 0 {
			add(host.CodeOrder, func() {
				wrong[i].typ, wrong[i].name, wrong[i+1].typ, wrong[i+1].name = wrong[i+1].typ, wrong[i+1].name, m.typ, m.name
			})
		}
		switch {
		case f.Rows != 0:
			retype(host.CodeLength, fmt.Sprintf("Matrix<%d, %d> %%s", m.size/f.MatrixStride-1, f.MatrixStride/4))
		case len(f.Dims) == 1:
			for _, n := range []uint32{f.Dims[0] - 1, f.Dims[0] + 1} {
				retype(host.CodeLength, strings.Replace(m.typ, fmt.Sprintf("%%s[%d]", f.Dims[0]), fmt.Sprintf("%%s[%d]", n), 1))
			}
			if f.Struct != nil && f.Stride == 16 {
				retype(host.CodeStride, "Inner %s[2]")
			} else if length := max(f.Columns, 1); f.Struct == nil && f.Stride > 4*uint32(length) {
				retype(host.CodeStride, fmt.Sprintf("Vector<%s, %d> %%s[%d]", hostScalars[f.Scalar], length, f.Dims[0]))
			}
		case f.Scalar == abi.ScalarBool:
			retype(host.CodeType, "bool %s")
		case f.Scalar == abi.ScalarUint32:
			retype(host.CodeType, strings.Replace(m.typ, "unsigned", "float", 1))
		case f.Scalar == abi.ScalarInt32 && f.Columns == 0:
			retype(host.CodeType, "short %s")
		case f.Scalar == abi.ScalarFloat32 && strings.Contains(m.typ, "float"):
			retype(host.CodeType, strings.Replace(m.typ, "float", "int", 1))
		}
	}
	// The kind is drawn first, so that the rare ones get their share.
	var codes []abi.Code
	for _, o := range options {
		codes = append(codes, o.code)
	}
	slices.Sort(codes)
	code = rapid.SampledFrom(slices.Compact(codes)).Draw(t, "code")
	chosen := rapid.SampledFrom(slices.DeleteFunc(options, func(o option) bool { return o.code != code })).Draw(t, "fault")
	chosen.apply()
	return wrong, code, chosen.index
}

func drawSample(t *rapid.T, outer *testing.T, number int) sample {
	s, structured := sample{name: fmt.Sprint("Thing", number, "Kind")}, rapid.Bool().Draw(t, "structured")
	s.shader = shaderOf(outer, drawShader(t, s.name, structured))
	typ := s.shader.Resources[0].Element
	if !structured {
		typ = &s.shader.Resources[0].Fields[0].Type
	}
	rename := rapid.SampledFrom([]func(string) string{
		func(name string) string { return name },
		func(name string) string { return strings.ToLower(strings.Replace(name, "Field", "_field_", 1)) },
		func(name string) string { return "m_" + strings.ToUpper(name[:1]) + name[1:] },
	}).Draw(t, "style")
	var members []hostMember
	var end uint32
	for i, f := range typ.Struct.Fields {
		m, next := hostMember{field: f, name: rename(f.Name), padding: max(f.Offset, end) - end}, typ.Size
		if i+1 < len(typ.Struct.Fields) {
			next = typ.Struct.Fields[i+1].Offset
		}
		m.typ, m.size = drawHostType(t, f, next-f.Offset, !structured)
		members, end = append(members, m), f.Offset+m.size
	}
	frames := []string{"struct %[1]s { %[2]s } use%[1]s;", "namespace gfx { struct Gpu%[1]sData { %[2]s } use%[1]s; }", "void use%[1]s() { struct Local { %[2]s } local; }"}
	if !structured {
		frames = append(frames, "struct alignas(256) %[1]s_cb { %[2]s } use%[1]s;")
	}
	frame := rapid.SampledFrom(frames).Draw(t, "frame")
	spell := func(members []hostMember) string {
		var body strings.Builder
		for i, m := range members {
			if m.padding > 0 {
				fmt.Fprintf(&body, "char _pad%d[%d]; ", i, m.padding)
			}
			if m.typ != "" {
				fmt.Fprintf(&body, m.typ+"; ", m.name)
			}
		}
		return fmt.Sprintf(frame, s.name, body.String()) + "\n"
	}
	wrong, code, blamed := plant(t, members, structured)
	s.right, s.wrong, s.code, s.subject = spell(members), spell(wrong), code, s.name+" "
	if blamed >= 0 {
		s.subject = s.name + "." + members[blamed].field.Name + " "
	}
	return s
}

// TestEveryPlantedFaultIsSeenAndNoOther compiles all the samples at once, so a
// failure is not shrunk. Its message has the sources.
func TestEveryPlantedFaultIsSeenAndNoOther(t *testing.T) {
	need(t)
	var samples []sample
	var c host.Checker
	right, wrong, planted := propertyPrelude, propertyPrelude, map[abi.Code]int{}
	for i := range *sampleCount {
		s := rapid.Custom(func(r *rapid.T) sample { return drawSample(r, t, i) }).Example(i)
		samples, right, wrong = append(samples, s), right+s.right, wrong+s.wrong
		planted[s.code]++
		c.Add(s.shader)
	}
	if len(planted) != 7 {
		t.Errorf("not every kind of fault was planted: %v", planted)
	}
	for name, commands := range compilers {
		t.Run(name, func(t *testing.T) {
			for _, source := range []string{right, wrong} {
				dir := folderWith(t, "host.cpp", source)
				run(t, dir, commands)
				report := mustCheck(t, &c, filepath.Join(dir, "out"))
				if paired, total := report.Coverage(); paired != len(samples) || total != paired {
					t.Errorf("%d of %d structs are paired", paired, total)
				}
				if source == right && len(report.Findings) > 0 || source == wrong && len(report.Findings) != len(samples) {
					t.Errorf("%d findings, the first of them: %v", len(report.Findings), report.Findings[:min(len(report.Findings), 3)])
				}
				for _, s := range samples {
					seen := slices.ContainsFunc(report.Findings, func(d abi.Diagnostic) bool { return d.Code == s.code && strings.HasPrefix(d.Message, s.subject) })
					if source == wrong && !seen {
						i := slices.IndexFunc(report.Pairs, func(p host.Pair) bool { return p.Name == s.name })
						t.Errorf("%s was not seen in %s\nright: %swrong: %sgot: %v", s.code, s.subject, s.right, s.wrong, report.Pairs[i].Mismatches)
					}
				}
			}
		})
	}
}
