package fuzz

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
)

// A clangSource is random constant buffers, written for Clang and built for package layout.
type clangSource struct {
	*rand.Rand
	text    strings.Builder
	types   layout.Types
	structs []clangType // of the buffer at hand
	names   int
}

type clangType struct {
	name string
	typ  layout.Type
}

func (s *clangSource) name(prefix string) string {
	s.names++
	return fmt.Sprint(prefix, s.names)
}

func (s *clangSource) element() clangType {
	scalars := []struct {
		name   string
		scalar abi.Scalar
	}{
		{"bool", abi.ScalarBool}, {"short", abi.ScalarInt16}, {"unsigned int", abi.ScalarUint32}, {"long", abi.ScalarInt64},
		{"half", abi.ScalarFloat16}, {"float", abi.ScalarFloat32}, {"double", abi.ScalarFloat64},
	}
	switch one, n := scalars[s.IntN(len(scalars))], s.IntN(8); {
	case n < 2 && len(s.structs) > 0:
		return s.structs[s.IntN(len(s.structs))]
	case n < 5:
		columns := 1 + s.IntN(4)
		return clangType{fmt.Sprintf("vector<%s, %d>", one.name, columns), s.types.Vector(one.scalar, columns)}
	default:
		return clangType{one.name, s.types.Scalar(one.scalar)}
	}
}

// member gives a member, and its declaration without the semicolon.
func (s *clangSource) member() (layout.Member, string) {
	t, name, dims := s.element(), s.name("m"), ""
	for s.IntN(5) == 0 && len(dims) < 6 {
		length := 1 + s.IntN(3)
		t.typ, dims = s.types.Array(t.typ, int64(length)), fmt.Sprintf("[%d]%s", length, dims)
	}
	return layout.Member{Name: name, Type: t.typ}, t.name + " " + name + dims
}

// structure declares one with at least one member: Clang takes empty ones out before it lays out.
func (s *clangSource) structure() {
	var members []layout.Member
	name := s.name("S")
	fmt.Fprint(&s.text, "struct ", name)
	if len(s.structs) > 0 && s.IntN(3) == 0 {
		base := s.structs[s.IntN(len(s.structs))]
		members = append(members, layout.Member{Name: base.name, Type: base.typ, Base: true})
		fmt.Fprint(&s.text, " : ", base.name)
	}
	s.text.WriteString(" {")
	for range 1 + s.IntN(4) {
		m, declaration := s.member()
		members = append(members, m)
		fmt.Fprint(&s.text, " ", declaration, ";")
	}
	s.text.WriteString(" };\n")
	s.structs = append(s.structs, clangType{name, s.types.Struct(name, members)})
}

// buffer declares one. In a quarter of them, some members have a packoffset, in falling order.
func (s *clangSource) buffer(name string) (members []layout.Member) {
	s.structs = nil
	for range s.IntN(4) {
		s.structure()
	}
	fmt.Fprintf(&s.text, "cbuffer %s {", name)
	for left, placing := 1+s.IntN(8), s.IntN(4) == 0; left > 0; left-- {
		m, declaration := s.member()
		if row := left << 16; placing && s.IntN(2) == 0 {
			m.Placed, m.Offset = true, uint32(16*row)
			declaration += fmt.Sprintf(" : packoffset(c%d)", row)
		}
		members = append(members, m)
		fmt.Fprint(&s.text, " ", declaration, ";")
	}
	s.text.WriteString(" }\n")
	return members
}

// Every line that [layout.Layouter.AppendBufferLLVM] writes is in the module that Clang 21 emits.
func TestLayoutsEqualClang21(t *testing.T) {
	const compiler, buffers = "clang-21", 500
	needCompiler(t, compiler)
	s := clangSource{Rand: rand.New(rand.NewPCG(1, 0))}
	var lists [buffers][]layout.Member
	for i := range lists {
		lists[i] = s.buffer(fmt.Sprint("B", i))
	}
	var problems strings.Builder
	clang := exec.Command(compiler, "-cc1", "-triple", "dxil-pc-shadermodel6.3-library", "-x", "hlsl", "-fnative-half-type", "-w",
		"-emit-llvm", "-disable-llvm-passes", "-o", "-", "-")
	clang.Stdin, clang.Stderr = strings.NewReader(s.text.String()), &problems
	module, err := clang.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &problems)
	}
	emitted := map[string]bool{}
	for line := range strings.Lines(string(module)) {
		emitted[line] = true
	}

	var l layout.Layouter
	l.Reset(&s.types, layout.Options{Rules: layout.Clang, Enable16BitTypes: true})
	for i, members := range lists {
		text, err := l.AppendBufferLLVM(nil, fmt.Sprint("__cblayout_B", i), members)
		if err != nil {
			t.Fatalf("buffer B%d: %v", i, err)
		}
		for line := range strings.Lines(string(text)) {
			if strings.HasPrefix(line, "target(") {
				line = fmt.Sprintf("@B%d.cb = global target(\"dx.CBuffer\", %s) poison\n", i, strings.TrimSpace(line))
			}
			if !emitted[line] {
				t.Errorf("for buffer B%d, Clang does not emit %s", i, line)
			}
		}
	}
}
