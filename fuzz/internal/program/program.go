// Package program writes random HLSL programs that DXC compiles, and that are full
// of dead and live code. Each read of a texture or of a constant buffer's member is of
// a new one, so what a compiler keeps shows which expressions it found to matter.
package program

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Args are dxc's arguments for the programs.
var Args = []string{"-T", "ps_6_0", "-E", "main"}

const prelude = `RWBuffer<float> log : register(u1);
static const bool ON = true, OFF = false;
static const int QUALITY = %d;
static const float HALF = 0.5, NONE = 0;
static bool debug = false;
static int level = %d;
static float carried = 0;
struct Surface {
  float2 tint; float gloss; int mode;
  float sum() { return tint.x + gloss; }
  void polish(float by) { gloss *= by; }
};
`

// A scope has the expressions that name what can be read and written, by type.
type scope struct {
	floats, vectors, arrays, surfaces []string
	ints                              []string // constants in some calls, and not in others
	counters                          []string // of loops
	canLeave, canContinue             bool     // by break, and by continue
	result                            string   // the function's type
}

// A function is one that later ones may call.
type function struct {
	name string
	kind int // 0 returns a float, 1 has an out float, 2 has an inout Surface
}

type writer struct {
	*rand.Rand
	text            strings.Builder
	textures, knobs int
	names           int
	functions       []function
}

// Write gives the program for a seed.
func Write(seed uint64) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range w.IntN(4) {
		w.function()
	}
	const inputs = "float4 position : SV_Position, float4 a : A, float3 b : B, nointerpolation int pick : PICK"
	w.line("float main(%s) : SV_Target {\nint2 at = position.xy;\nfloat sum = position.z;", inputs)
	s := w.statements(scope{floats: []string{"sum"}, ints: []string{"QUALITY", "level"}, result: "main"}, 3+w.IntN(5), 3)
	w.line("return sum + %s + %s;\n}", w.one(s.floats), w.one(s.floats))

	var head strings.Builder
	for i := range w.textures {
		fmt.Fprintf(&head, "Texture2D<float> t%d;\n", i)
	}
	head.WriteString("cbuffer Knobs { int count; int choice;")
	for i := range w.knobs {
		fmt.Fprintf(&head, " float c%d;", i)
	}
	return head.String() + " };\n" + fmt.Sprintf(prelude, w.IntN(4), w.IntN(4)) + w.text.String()
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *writer) one(list []string) string { return list[w.IntN(len(list))] }

func (w *writer) oneOf(list ...string) string { return w.one(list) }

func (w *writer) name(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

func (w *writer) function() {
	f := function{w.name("shade"), w.IntN(3)}
	s := scope{floats: []string{"x"}, ints: []string{"mode", "mode", "QUALITY", "level"}, result: "void"}
	switch f.kind {
	case 0:
		w.line("float %s(int2 at, int mode, float x) {", f.name)
		s.result = "float"
		w.line("return %s;\n}", w.float(w.statements(s, 1+w.IntN(3), 2), 2))
	case 1:
		w.line("void %s(int2 at, int mode, float x, out float y) {\ny = %s;", f.name, w.float(s, 1))
		s.floats = append(s.floats, "y")
		w.line("y += %s;\n}", w.float(w.statements(s, 1+w.IntN(3), 2), 2))
	default:
		w.line("void %s(int2 at, int mode, float x, inout Surface s) {", f.name)
		w.statements(s.withSurface("s"), 1+w.IntN(3), 2)
		w.line("}")
	}
	w.functions = append(w.functions, f)
}

// with gives a list that does not share its end with the one of an outer scope.
func with(list []string, more ...string) []string {
	return append(list[:len(list):len(list)], more...)
}

func (s scope) withSurface(name string) scope {
	s.surfaces, s.ints = with(s.surfaces, name), with(s.ints, name+".mode")
	s.floats = with(s.floats, name+".tint.x", name+".tint.y", name+".gloss")
	return s
}

func (w *writer) statements(s scope, n, depth int) scope {
	for range n {
		if depth > 0 && w.IntN(3) == 0 {
			w.compound(s, depth-1)
		} else {
			s = w.simple(s)
		}
	}
	return s
}

func (w *writer) block(s scope, depth int, head string, args ...any) {
	w.line(head+" {", args...)
	w.statements(s, 1+w.IntN(3), depth)
	w.line("}")
}

func (w *writer) compound(s scope, depth int) {
	i := w.name("i")
	inLoop := s
	inLoop.canLeave, inLoop.canContinue, inLoop.counters = true, true, with(s.counters, i)
	switch w.IntN(8) {
	case 0, 1:
		w.block(s, depth, "if (%s)", w.condition(s))
	case 2, 3:
		w.block(s, depth, "if (%s)", w.condition(s))
		w.block(s, depth, "else")
	case 4:
		inLoop.ints = with(s.ints, i)
		w.block(inLoop, depth, "[unroll] for (int %s = 0; %[1]s < %d; %[1]s++)", i, 1+w.IntN(3))
	case 5:
		w.block(inLoop, depth, "%sfor (int %s = 0; %[2]s < %s; %[2]s++)", w.oneOf("", "[loop] "), i, w.oneOf("count", "count", "QUALITY", "2", "40"))
	default:
		w.line("switch (%s) {", w.oneOf(w.integer(s), w.integer(s), "choice"))
		s.canLeave, s.canContinue = false, false
		for _, label := range []string{"case 1:", "case 2:", "default:"} {
			w.block(s, depth, label)
			w.line("%s", w.oneOf("break;", "break;", ""))
		}
		w.line("}")
	}
}

func (w *writer) simple(s scope) scope {
	v := w.name("v")
	switch n := w.IntN(20); {
	case n == 0:
		w.line("float %s = %s;", v, w.float(s, 2))
		s.floats = with(s.floats, v)
	case n == 1:
		w.line("float3 %s = %s;", v, w.vector(s, 1))
		s.vectors, s.floats = with(s.vectors, v), with(s.floats, v+".x", v+".y", v+".z")
	case n == 2:
		w.line("float %s[2] = { %s, %s };", v, w.float(s, 1), w.float(s, 1))
		s.arrays, s.floats = with(s.arrays, v), with(s.floats, v+"[0]", v+"[1]")
	case n == 3:
		w.line("Surface %s = { %s, %s, %s, %d };", v, w.float(s, 1), w.float(s, 1), w.float(s, 1), w.IntN(3))
		s = s.withSurface(v)
	case n == 4 && len(s.surfaces) > 0:
		w.line("%s.%s;", w.one(s.surfaces), w.oneOf(fmt.Sprint("mode = ", w.IntN(3)), "polish("+w.float(s, 1)+")"))
	case n == 5 && len(s.vectors) > 0:
		w.line("%s.zx = %s.xy;", w.one(s.vectors), w.vector(s, 1))
	case n == 6:
		w.line("if (%s) %s;", w.condition(s), w.jump(s))
	case n == 7:
		w.line("%s", w.oneOf("carried = "+w.float(s, 1)+";", "log[at.x] = "+w.float(s, 1)+";", "level = "+w.integer(s)+";"))
	case n <= 10 && len(w.functions) > 0:
		s = w.call(s)
	default:
		w.line("%s %s %s;", w.one(s.floats), w.oneOf("=", "+=", "+="), w.float(s, 2))
	}
	return s
}

func (w *writer) jump(s scope) string {
	switch n := w.IntN(5); {
	case n <= 1 && s.canLeave:
		return "break"
	case n == 2 && s.canContinue:
		return "continue"
	case n == 3:
		return "discard"
	case s.result == "void":
		return "return"
	}
	return "return " + w.float(s, 1)
}

func (w *writer) call(s scope) scope {
	f := w.functions[w.IntN(len(w.functions))]
	args := fmt.Sprintf("at, %s, %s", w.integer(s), w.float(s, 1))
	switch {
	case f.kind == 0:
		w.line("%s += %s(%s);", w.one(s.floats), f.name, args)
	case f.kind == 1:
		w.line("%s(%s, %s);", f.name, args, w.one(s.floats))
	default:
		if len(s.surfaces) == 0 {
			s = s.withSurface(w.name("v"))
			w.line("Surface %s = (Surface)1;", s.surfaces[0])
		}
		w.line("%s(%s, %s);", f.name, args, w.one(s.surfaces))
	}
	return s
}
