package sema

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// check gives the unit of a text, and its function named test if it has one.
func check(t testing.TB, text string, version int) (u *Unit, test *Function) {
	t.Helper()
	s := &source.Text{Preprocessor: pp.New(syntax.Words())}
	tokens, found := s.Run(fstest.MapFS{"a": {Data: []byte(text)}}, "a", pp.Config{})
	s.Reset("a")
	u = new(Unit)
	u.Check(s, tokens, Options{Version: version})
	if found.Err() != nil || s.Failed() {
		t.Fatal(text, found, s.Diagnostics())
	}
	for fn := range u.Definitions(u.intern("test")) {
		test = fn
	}
	return u, test
}

func typeName(t *types.Type) string { return string(t.AppendName(nil)) }

var opNames = map[Op]string{
	OpUnknown: "?", OpIndex: "index", OpContents: "contents", OpSubscript: "subscript", OpHeap: "heap", OpLogical: "lazy", OpConditional: "if",
	OpSelect: "select", OpComma: "comma", OpAssign: "assign", OpUpdate: "update", OpPostUpdate: "post",
}

// show spells a typed expression. A call names the line on which its function is defined.
func (u *Unit) show(e *Expr) string {
	var args []string
	for i, arg := range e.Args {
		if e.Written>>i&1 != 0 {
			args = append(args, "&"+u.show(arg))
		} else {
			args = append(args, u.show(arg))
		}
	}
	head := opNames[e.Op]
	switch e.Op {
	case OpConstant:
		return fmt.Sprint(e.Value.Float())
	case OpVariable:
		return u.text.Name(e.Var.Name)
	case OpField:
		return fmt.Sprint(args[0], ".", e.Index)
	case OpSwizzle:
		return fmt.Sprint(args[0], e.Lanes[:e.Type.Components()])
	case OpConvert:
		head = typeName(e.Type)
	case OpConstruct:
		head = "make " + typeName(e.Type)
	case OpIntrinsic, OpMethod:
		head = e.Name()
	}
	if e.Func != nil {
		head += fmt.Sprint(u.text.Name(e.Func.Result.Name), "@", u.text.Position(e.Func.Result.Pos).Line)
	}
	if e.Operator != 0 {
		head += e.Operator.String()
	}
	return head + "(" + strings.Join(args, ", ") + ")"
}

// wantExpressions checks each expression at the end of a function that head begins.
func wantExpressions(t *testing.T, version int, head string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		u, fn := check(t, head+text+"; }", version)
		list := u.Body(fn).Code.List
		x := list[len(list)-1].X
		if got := typeName(x.Type) + " " + u.show(x); got != want || u.text.Diagnostics() != nil {
			t.Errorf("%s:\nwant %s\ngot  %s %v", text, want, got, u.text.Diagnostics())
		}
	}
}

func TestConversionsAreWrittenOut(t *testing.T) {
	const head = "enum E { A = 2 }; void test(float4 v, float2 w, int i, uint n, bool b, float3x2 m, half h) {"
	wantExpressions(t, 2021, head, map[string]string{
		"v * i":           "float4 *(v, float4(i))",
		"v + w":           "float2 +(float2(v), w)",
		"i < n":           "bool <(uint(i), n)",
		"h * 2.0":         "half *(h, 2)",
		"b + b":           "int +(int(b), int(b))",
		"i << n":          "int <<(i, int(n))",
		"A | n":           "uint |(2, n)",
		"i && v.x":        "bool lazy&&(bool(i), bool(v[0]))",
		"i ? w : 1":       "float2 if(bool(i), w, float2(1))",
		"i *= 0.5":        "int update*(i, 0.5)",
		"v.zx--":          "float2 post-(v[2 0], float2(1))",
		"m._m21_m00":      "float2 m[5 0]",
		"m._12":           "float m[1]",
		"m[h]":            "float2 index(m, int(h))",
		"float3(w, i)":    "float3 make float3(w, i)",
		"w = v":           "float2 assign(w, float2(v))",
		"lerp(v, 1, h)":   "float4 lerp(v, float4(1), float4(h))",
		"sqrt(i)":         "float sqrt(float(i))",
		"dot(v, w)":       "float dot(float2(v), w)",
		"mul(m, w)":       "float3 mul(m, w)",
		"transpose(m)":    "float2x3 transpose(m)",
		"sincos(1, h, w)": "void sincos(1, &h, &w)",
		"w.xyz":           "? ?(w)",
		"(float4)w":       "float4 ?(w)",
		"++(++i)":         "int ?(i, update+(i, 1), 1)",
	})
	wantExpressions(t, 2018, head, map[string]string{
		"b && b":    "bool &&(b, b)",
		"w ? 1 : 2": "int2 select(bool2(w), int2(1), int2(2))",
	})
}

func TestObjects(t *testing.T) {
	const head = `struct S { int a; float b; }; ConstantBuffer<S> c; Texture2D<uint2> t; TextureCube q; SamplerState s; RWByteAddressBuffer r;
		void test(uint x, uint y, uint z, NodeOutputArray<S> outs) {`
	wantExpressions(t, 2021, head, map[string]string{
		"c.b":                          "float contents(c).1",
		"t.mips[x][y]":                 "uint2 subscript(t, x, y)",
		"t.Load(x, y)":                 "uint2 Load(t, x, y)",
		"t.Load(x, y, z)":              "uint2 Load(t, x, y, &z)",
		"q.Sample(s, x, y, z)":         "float4 Sample(q, s, x, y, &z)",
		"t.GatherRed(s, x, y, z)":      "uint4 GatherRed(t, s, x, y, &z)",
		"t.GetDimensions(x, y)":        "void GetDimensions(t, &x, &y)",
		"t.GetDimensions(x, y, z, x)":  "void GetDimensions(t, x, &y, &z, &x)",
		"r.Load<S>(x).a":               "int Load(r, x).0",
		"r.InterlockedAdd(x, y, z)":    "void InterlockedAdd(r, x, y, &z)",
		"s = SamplerDescriptorHeap[x]": "SamplerState assign(s, SamplerState(heap(x)))",
		"dx::HitObject::MakeNop()":     "dx::HitObject dx::HitObject::MakeNop()",
		"t.Future(x)":                  "? ?(t, x)",

		"outs[x].GetThreadNodeOutputRecords(1).Get().b": "float Get(GetThreadNodeOutputRecords(subscript(outs, x), 1)).1",
	})
}

func TestCallsAreResolved(t *testing.T) {
	const head = `int f(int a, float b = 2);
		int f(int a, float b) { return a; }
		int f(float2 a) { return 1; }
		template <class T> T g(T a) { return a; }
		template <class T> T g(vector<T, 2> a) { return a.x; }
		template <> bool g<bool>(bool a) { return a; }
		struct B { int i; int get() { return i; } static int make(); int operator[](int k) { return k; } operator float() { return 1; } };
		int B::make() { return 1; }
		struct D : B { int j; }; namespace N { struct A { int i; }; int h(A a) { return 1; } }
		float3 max(float3 a, float3 b) { return a; } int max(B a, B b) { return 1; }
		interface I { int m(); }; class C : I { int m() { return 1; } };
		int o(out float x) { return 1; }
		void test(int i, float2 v, D d, N::A a, I some) {`
	wantExpressions(t, 2021, head, map[string]string{
		"f(i)":        "int f@2(i, 2)",
		"f(v)":        "int f@3(v)",
		"g(1)":        "int g@4(1)",
		"g(v)":        "float g@5(v)",
		"g(true)":     "bool g@6(1)",
		"g<float>(i)": "float g@4(float(i))",
		"d.get()":     "int get@7(d.0)",
		"d.i + d.j":   "int +(d.0.0, d.1)",
		"B::make()":   "int make@8()",
		"d[1]":        "int operator [@7(d.0, 1)",
		"(float)d":    "float operator end of file@7(d.0)",
		"h(a)":        "int h@9(a)",
		"max(v, v)":   "float2 max(v, v)",
		"max(d, d)":   "int max@10(d.0, d.0)",
		"o(i)":        "int o@12(i)",
		"some.m()":    "int ?(some, ?m@11())",
		"f(__x)":      "int ?(?(), ?f@3(), ?f@2())",
	})
}

func TestTemplatesGiveConstants(t *testing.T) {
	const head = `template <class T> struct L { static const T size; T m; }; template <class T> const T L<T>::size = sizeof(T);
		template <> const float L<float>::size = 0.5; template <int N> static const int sum = N + sum<N - 1>; template <> static const int sum<0> = 0;
		namespace N { cbuffer C { float2 c; } } typedef struct Late Late; struct Late { int i; };
		static const bool on = true; static float3 v; static const double test = `
	for text, want := range map[string]float64{
		"sum<4>": 10, "sizeof(N::c) + sizeof(Late)": 12,
		"L<double>::size": 8, "L<float>::size": 0.5, "std::is_same<uint, dword>::value + 2 * std::is_same<int, uint>::value": 1,
		"sizeof(__decltype(v.xy))": 8, "(__decltype(1))2.5": 2, "sizeof(L<double2>::m)": 16, "on ? 0x100000000 : 0": 1 << 32,
	} {
		u, _ := check(t, head+text+";", 2021)
		if got := u.Value(u.Constants[len(u.Constants)-1].Variable); len(got) != 1 || got[0].Float() != want {
			t.Errorf("%s: want %v, got %v %v", text, want, got, u.text.Diagnostics())
		}
	}
}

func TestStatementsAreNormalized(t *testing.T) {
	u, fn := check(t, `static int g; int test(int p) {
		[unroll(2 + 1)] for (int i = 0, j; i < 3; i++) { static float s = 1; }
		if (float c = p) return 1.5;
		switch (p) { case 1 + 1: default: break; } }`, 2021)
	body := u.Body(fn)
	var kinds []StmtKind
	for _, s := range body.Code.List {
		kinds = append(kinds, s.Kind)
	}
	if !slices.Equal(kinds, []StmtKind{StmtDeclare, StmtDeclare, StmtLoop, StmtDeclare, StmtIf, StmtSwitch}) {
		t.Fatalf("got %v", kinds)
	}
	loop, branch, choice := body.Code.List[2], body.Code.List[4], body.Code.List[5]
	if static := loop.Body.List[0].Var; loop.Hint != HintUnroll || loop.Unroll != 3 || static.Storage != Static || u.Globals[static.Index] != static {
		t.Errorf("got %+v", loop)
	}
	if got := u.show(branch.X) + " " + u.show(branch.Body.X) + " " + u.show(choice.List[0].X); got != "bool(assign(c, float(p))) 1 2" {
		t.Errorf("got %s", got)
	}
	for i, v := range body.Locals {
		if name := u.text.Name(v.Name); int(v.Index) != i || name != []string{"p", "i", "j", "c"}[i] {
			t.Errorf("local %d is %s at %d", i, name, v.Index)
		}
	}
}

func TestUniformsKnowWhereTheyLie(t *testing.T) {
	u, _ := check(t, "struct M { float f; Texture2D t[2]; SamplerState s; }; float a; cbuffer C { int b; cbuffer D { int d; } M m; } Buffer<uint> r;", 2021)
	var got []string
	for _, v := range u.Globals {
		line := fmt.Sprint(u.text.Name(v.Name), " ", v.Resource.Name, " ", v.Member)
		for _, inner := range v.Inner {
			line += " " + inner.Name
		}
		got = append(got, line)
	}
	if want := []string{"a $Globals 0", "b C 0", "d D 0", "m C 1 m.t.0 m.t.1 m.s", "r r -1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCodeThatIsNotUnderstoodNamesAllThatItMayUse(t *testing.T) {
	u, fn := check(t, "float a, unnamed; namespace N { static int b; }\nint f() { return 1; }\nvoid test() { future a N::b -> f; }", 2021)
	if got := u.show(u.Body(fn).Code.List[0].X); got != "?(a, b, ?f@2())" {
		t.Errorf("got %s", got)
	}
}

func TestFold(t *testing.T) {
	real := func(f float64) types.Constant { return types.Real(types.Float, f) }
	for _, c := range []struct {
		name string
		args []types.Constant
		want types.Constant
	}{
		{"round", []types.Constant{real(2.5)}, real(2)},
		{"frac", []types.Constant{real(-0.25)}, real(0.75)},
		{"step", []types.Constant{real(1), real(1)}, real(1)},
		{"lerp", []types.Constant{real(2), real(4), real(0.25)}, real(2.5)},
		{"clamp", []types.Constant{real(9), real(0), real(2)}, real(2)},
		{"sign", []types.Constant{real(-3)}, types.Integer(types.Int, -1)},
		{"countbits", []types.Constant{types.Integer(types.Int, -1)}, types.Integer(types.Uint, 32)},
		{"min", []types.Constant{types.Integer(types.Uint, -1), types.Integer(types.Uint, 1)}, types.Integer(types.Uint, 1)},
		{"sqrt", []types.Constant{real(-1)}, types.Constant{}},
		{"ddx", []types.Constant{real(1)}, types.Constant{}},
	} {
		if got := Fold(c.name, c.args); got != c.want {
			t.Errorf("%s%v: want %v, got %v", c.name, c.args, c.want, got)
		}
	}
}
