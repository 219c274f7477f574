package fuzz

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fuzz/internal/program"
	reflayout "github.com/dxabi/dxabi/ref/layout"
)

// FuzzSource reads any text, with the arguments on its first line if it has good
// ones. A Reflector that has been used must answer as a new one does, also if the text is
// included, and a draft of a source with errors must say that it is not complete.
func FuzzSource(f *testing.F) {
	for _, pattern := range []string{"frontend/*.hlsl", "resources/*.hlsl", "bindless/*.hlsl", "rejected/*.hlsl", "layout/[enrt]*.hlsl", "subobjects/[aen]*.hlsl", "vulkan/[^s]*.hlsl", "vulkan/s[^e]*.hlsl"} {
		for _, text := range corpusFiles(f, pattern) {
			f.Add(string(text))
		}
	}
	bodies, err := os.ReadFile("../fast/hlsl/testdata/reach.txt")
	if err != nil {
		f.Fatal(err)
	}
	for _, block := range strings.Split(string(bodies), "\n### ")[1:] {
		f.Add("// dxc: -T ps_6_6" + block[strings.IndexByte(block, '\n'):])
	}
	for seed := range uint64(8) {
		f.Add("// dxc: -T ps_6_0\n" + program.Write(seed))
	}
	var used hlsl.Reflector
	f.Fuzz(func(t *testing.T, text string) {
		line, _, _ := strings.Cut(text, "\n")
		_, args, _ := strings.Cut(line, "dxc:")
		opts, err := hlsl.ParseArgs(strings.Fields(args), func(string) ([]byte, error) { return nil, os.ErrNotExist })
		if err != nil {
			opts = hlsl.Options{}
		}
		files := fstest.MapFS{"a.hlsl": {Data: []byte(text)}}
		want, wantDiags, _ := new(hlsl.Reflector).Reflect(files, "a.hlsl", opts)
		got, diags, _ := used.Reflect(files, "a.hlsl", opts)
		agree(t, wantDiags, diags)
		agree(t, want, got)
		if (got == nil) != (diags.Err() != nil) {
			t.Fatalf("shader %v with diagnostics %v", got, diags)
		}
		for _, d := range diags {
			if d.Code == "" || d.Message == "" {
				t.Fatalf("incomplete diagnostic %+v", d)
			}
		}
		sameWhenIncluded(t, &used, text, opts, want)
		opts.Declarations = true
		draft, err := used.Draft(files, "a.hlsl", opts)
		if err != nil || draft.Shader == nil || draft.Complete && want == nil {
			t.Fatalf("draft %+v and error %v for a source with the diagnostics %v", draft, err, wantDiags)
		}
	})
}

// sameWhenIncluded checks that a good source gives its shader as an included file too, whose
// bodies are not read until they are reached.
func sameWhenIncluded(t *testing.T, r *hlsl.Reflector, text string, opts hlsl.Options, want *abi.Shader) {
	if want == nil || strings.Contains(text, "FILE") || strings.Contains(text, "LEVEL") || strings.Contains(text, "include") {
		return
	}
	got, _, err := r.Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}, "b.hlsl": {Data: []byte(`#include "a.hlsl"`)}}, "b.hlsl", opts)
	if err != nil {
		t.Fatalf("as an included file: %v", err)
	}
	got.File = want.File
	agree(t, want, got)
}

// A sourceGen draws types, and prints each in one of the ways that HLSL can spell it.
type sourceGen struct {
	t                *rapid.T
	text             strings.Builder // the declarations so far
	native, rowMajor bool
	structs          []*reflayout.Type
	names            int
}

func (g *sourceGen) below(n int) int {
	return int(rapid.Uint64().Draw(g.t, "n")*0x9e3779b97f4a7c15>>33) % n // close to uniform
}

func (g *sourceGen) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// number spells n as a constant expression.
func (g *sourceGen) number(n int) string {
	switch name := g.name("k"); g.below(6) {
	case 0:
		fmt.Fprintf(&g.text, "static const uint %s = %d * 3 / 3;\n", name, n)
		return name
	case 1:
		fmt.Fprintf(&g.text, "enum { %[1]s_before = %[2]d, %[1]s };\n", name, n-1)
		return name
	case 2:
		return fmt.Sprintf("(sizeof(uint[%d]) >> 2)", n)
	}
	return fmt.Sprint(n)
}

func (g *sourceGen) scalar() (abi.Scalar, string) {
	for {
		s := abi.ScalarBool + abi.Scalar(g.below(int(abi.ScalarMin16Uint)))
		switch {
		case s.Size() == 2 && !g.native:
		case g.below(4) == 0 && (s == abi.ScalarFloat16 || s == abi.ScalarFloat32 && !g.native):
			return s, "half"
		default:
			return s, s.String()
		}
	}
}

func (g *sourceGen) numeric() (*reflayout.Type, string) {
	s, text := g.scalar()
	t := &reflayout.Type{Scalar: s}
	rows, columns, short := 1+g.below(4), 1+g.below(4), g.below(2) == 0
	switch g.below(3) {
	case 0:
		return t, text
	case 1:
		if t.Kind, t.Columns = reflayout.Vector, columns; short {
			return t, fmt.Sprint(text, columns)
		}
		return t, fmt.Sprintf("vector<%s, %s>", text, g.number(columns))
	}
	t.Kind, t.Rows, t.Columns, t.Major = reflayout.Matrix, rows, columns, abi.MajorColumn+abi.Major(g.below(2))
	if short {
		text = fmt.Sprintf("%s%dx%d", text, rows, columns)
	} else {
		text = fmt.Sprintf("matrix<%s, %s, %s>", text, g.number(rows), g.number(columns))
	}
	if (t.Major == abi.MajorRow) != g.rowMajor || g.below(2) == 0 {
		text = t.Major.String() + "_major " + text
	}
	return t, text
}

// member draws a member, and gives its declaration.
func (g *sourceGen) member() (reflayout.Member, string) {
	t, text := g.numeric()
	if len(g.structs) > 0 && g.below(4) == 0 {
		t = g.structs[g.below(len(g.structs))]
		text = t.Name
	}
	dims := ""
	for g.below(4) == 0 && len(dims) < 20 {
		n := 1 + g.below(3)
		t, dims = &reflayout.Type{Kind: reflayout.Array, Element: t, Length: int64(n)}, "["+g.number(n)+"]"+dims
	}
	switch alias := g.name("T"); g.below(8) {
	case 0:
		fmt.Fprintf(&g.text, "typedef %s %s%s;\n", text, alias, dims)
		text, dims = alias, ""
	case 1:
		fmt.Fprintf(&g.text, "namespace N { using %s = %s%s; }\n", alias, text, dims)
		text, dims = "N::"+alias, ""
	}
	m := reflayout.Member{Name: g.name("m"), Type: t}
	return m, fmt.Sprintf("\t%s %s%s;\n", text, m.Name, dims)
}

func (g *sourceGen) structure() *reflayout.Type {
	t := &reflayout.Type{Kind: reflayout.Struct, Name: g.name("S")}
	text := "struct " + t.Name
	if len(g.structs) > 0 && g.below(3) == 0 {
		base := g.structs[g.below(len(g.structs))]
		t.Members, text = append(t.Members, reflayout.Member{Name: base.Name, Type: base, Base: true}), text+" : "+base.Name
	}
	text += " {\n"
	for range g.below(6) {
		m, line := g.member()
		switch g.below(10) {
		case 0:
			m.Type, m.Bitfield, m.Bits = &reflayout.Type{Scalar: abi.ScalarUint32}, true, uint32(1+g.below(32))
			line = fmt.Sprintf("\tuint %s : %d;\n", m.Name, m.Bits)
		case 1:
			line += fmt.Sprintf("\tstatic const int %s = 1; float %s() { return 0; }\n", g.name("k"), g.name("f"))
		}
		t.Members, text = append(t.Members, m), text+line
	}
	g.text.WriteString(text + "};\n")
	g.structs = append(g.structs, t)
	return t
}

// Types printed as HLSL come back laid out as the specification lays them out.
func TestSourceLayouts(t *testing.T) {
	var r hlsl.Reflector
	rapid.Check(t, func(t *rapid.T) {
		g := &sourceGen{t: t}
		g.native, g.rowMajor = g.below(2) == 0, g.below(3) == 0
		for range g.below(4) {
			g.structure()
		}
		element, body := g.structure(), ""
		var members []reflayout.Member
		for range 1 + g.below(8) {
			m, line := g.member()
			members, body = append(members, m), body+line
		}
		text := fmt.Sprintf("%scbuffer C {\n%s}\nStructuredBuffer<%s> b;\n", g.text.String(), body, element.Name)
		t.Log(text)
		s, diags, _ := r.Reflect(fstest.MapFS{"a.hlsl": {Data: []byte(text)}}, "a.hlsl", hlsl.Options{Enable16BitTypes: g.native, RowMajor: g.rowMajor})
		if len(diags) > 0 {
			t.Fatal(diags)
		}

		opts := reflayout.Options{Rules: reflayout.CBuffer, Enable16BitTypes: g.native, RowMajor: g.rowMajor}
		fields, size, err := reflayout.New(opts).Fields(members)
		if err != nil {
			t.Fatal(err)
		}
		opts.Rules = reflayout.Structured
		described, err := reflayout.New(opts).Describe(element)
		if err != nil {
			t.Fatal(err)
		}
		anywhere := cmpopts.IgnoreTypes(abi.Position{})
		agree(t, fields, s.Resources[0].Fields, anywhere)
		agree(t, &described, s.Resources[1].Element, anywhere)
		agree(t, [2]uint32{size, described.Size}, [2]uint32{s.Resources[0].Size, s.Resources[1].Stride})
	})
}
