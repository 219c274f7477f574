package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

// parse gives a parser that has read text, and the declarations.
func parse(t testing.TB, text string) (*Parser, []*Decl) {
	t.Helper()
	s := &source.Text{Preprocessor: pp.New(Words())}
	tokens, found := s.Run(fstest.MapFS{"a": {Data: []byte(text)}}, "a", pp.Config{})
	if found.Err() != nil {
		t.Fatal(found)
	}
	s.Reset("a")
	p := new(Parser)
	return p, p.Parse(s, tokens, Options{Operators: true})
}

// spell gives the tokens of a range.
func (p *Parser) spell(r Range) string {
	var words []string
	for _, t := range p.Tokens[r.Start:r.End] {
		words = append(words, p.text.Text(t))
	}
	return strings.Join(words, " ")
}

func (p *Parser) showName(n Name) string {
	text := p.text.Name(n.Sym)
	if n.Qualifier != nil {
		text = p.showName(*n.Qualifier) + "::" + text
	}
	if n.HasArgs {
		text += "<" + p.showAll(n.Args) + ">"
	}
	return text
}

func (p *Parser) showAll(list []*Expr) string {
	var items []string
	for _, e := range list {
		items = append(items, p.show(e))
	}
	return strings.Join(items, " ")
}

// show gives an expression with every node in parentheses.
func (p *Parser) show(e *Expr) string {
	switch e.Kind {
	case ExprName:
		return p.showName(e.Named())
	case ExprType:
		return "'" + p.spell(e.Type.Range) + "'"
	case ExprMember:
		return p.show(e.X) + "." + p.showName(e.Named())
	case ExprIndex:
		return p.show(e.X) + "[" + p.show(e.Y) + "]"
	case ExprCall:
		return "(call " + p.showAll(append([]*Expr{e.X}, e.Args...)) + ")"
	case ExprCast:
		return "(cast '" + p.spell(e.Type.Range) + "' " + p.show(e.X) + ")"
	case ExprSizeof:
		return "(sizeof " + p.show(e.X) + ")"
	case ExprPrefix:
		return "(" + e.Op.String() + p.show(e.X) + ")"
	case ExprPostfix:
		return "(" + p.show(e.X) + e.Op.String() + ")"
	case ExprBinary:
		return "(" + p.show(e.X) + " " + e.Op.String() + " " + p.show(e.Y) + ")"
	case ExprConditional:
		return "(? " + p.showAll(e.Args) + ")"
	case ExprList:
		return "{" + p.showAll(e.Args) + "}"
	}
	return p.spell(e.Range)
}

func lastFunction(decls []*Decl) *Function { return decls[len(decls)-1].Declarators[0].Func }

func TestExpressions(t *testing.T) {
	const head = `struct S { float3 T; }; typedef int I; float g; template <int N> int f(int); struct Both {}; Both Both;
		template <class T> void test(int p, int I2) { int local; { int I; } return `
	for text, want := range map[string]string{
		"1 + 2 * 3 - 4":           "((1 + (2 * 3)) - 4)",
		"a = b += c ? d, e : g":   "(a = (b += (? c (d , e) g)))",
		"a || b && c | d == e":    "(a || (b && (c | (d == e))))",
		"-a++ + ~!b[1].x":         "((-(a++)) + (~(!b[1].x)))",
		"(I) - p * 2":             "((cast 'I' (-p)) * 2)",
		"(T) - p":                 "(cast 'T' (-p))",
		"(g) - p":                 "(g - p)",
		"(Both) - p":              "(Both - p)",
		"(Both)(p)":               "(cast 'Both' p)",
		"(p)(1)":                  "(call p 1)",
		"(Unknown)p":              "(cast 'Unknown' p)",
		"(float[2])g":             "(cast 'float [ 2 ]' g)",
		"(g[2]) - 1":              "(g[2] - 1)",
		"(const unsigned int)g":   "(cast 'const unsigned int' g)",
		"(unsigned int(g))":       "(call 'unsigned int' g)",
		"(vector<I, 2>)g":         "(cast 'vector < I , 2 >' g)",
		"f<1>(2)":                 "(call f<1> 2)",
		"f<(1 > 2)>(3)":           "(call f<(1 > 2)> 3)",
		"g < 1 > (2)":             "((g < 1) > 2)",
		"b.Load<vector<I, 2>>(0)": "(call b.Load<vector<I 2>> 0)",
		"b.Load < 2":              "(b.Load < 2)",
		"T::template h<I[2]>()":   "(call T::h<'I [ 2 ]'>)",
		"sizeof(I) * sizeof g":    "((sizeof 'I') * (sizeof g))",
		"sizeof(g) - 1":           "((sizeof g) - 1)",
		"static_cast<I>(g).x":     "(cast 'I' g).x",
		"sample + line":           "(sample + line)",
		"a = { 1, { 2, }, }":      "(a = {1 {2}})",
	} {
		p, decls := parse(t, head+text+"; }")
		body := p.Body(lastFunction(decls)).List
		if s := body[len(body)-1]; s.Kind != StmtReturn || p.show(s.X) != want {
			t.Errorf("%s: want %s, got %+v", text, want, s)
		}
	}
}

func TestLocalNamesHideTypes(t *testing.T) {
	p, decls := parse(t, "typedef int I; void f() { int I; return (I) - 1; }")
	if got := p.show(p.Body(lastFunction(decls)).List[1].X); got != "(I - 1)" {
		t.Errorf("got %s", got)
	}
}

func TestStatements(t *testing.T) {
	p, decls := parse(t, `void f(int a) {
		Unknown<int> x; a < 2; N::T y = 1, z; N::v = 2; const int c = 1; struct L { int i; } l; typedef int I;
		[unroll] for (int i = 0; ; ) ; if (int k = a) break; else if (a) continue; else discard;
		do {} while (a); switch (a) { case 1: default: return; } a + ; while (a) a--; if (a +) { x; } else y; ; }`)
	var kinds []StmtKind
	list := p.Body(lastFunction(decls)).List
	for _, s := range list {
		kinds = append(kinds, s.Kind)
	}
	want := []StmtKind{StmtDecl, StmtExpr, StmtDecl, StmtExpr, StmtDecl, StmtDecl, StmtDecl, StmtFor, StmtIf, StmtDo, StmtSwitch, StmtBad, StmtFor, StmtBad, StmtBlock}
	if !slices.Equal(kinds, want) {
		t.Fatalf("want %v\ngot  %v", want, kinds)
	}
	if bad := list[13]; p.spell(bad.Range) != "if ( a + ) { x ; } else y ;" || bad.Fault == 0 {
		t.Errorf("got %+v", bad)
	}
	if chain := list[8]; chain.Cond.Kind != StmtDecl || chain.Else.Body.Kind != StmtContinue || chain.Else.Else.Kind != StmtDiscard || chain.Else.End != chain.End {
		t.Errorf("got %+v", chain)
	}
}

func TestDeclarationsResumeAfterErrors(t *testing.T) {
	p, decls := parse(t, "float a b; struct S { int * p; int q; }; } technique T { pass {} } cbuffer C { float c; } static int d = 1 int e;")
	var got []string
	for _, d := range decls {
		got = append(got, fmt.Sprint(d.Kind, " ", p.spell(d.Range)))
	}
	want := []string{"0 float a b ;", "2 struct S { int * p ; int q ; } ;", "0 }", "1 technique T { pass { } }", "8 cbuffer C { float c ; }", "0 static int d = 1 int e ;"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	if members := decls[1].Type.Record.Members; len(members) != 2 || members[0].Fault == 0 || members[1].Kind != DeclPlain {
		t.Errorf("got %+v", members)
	}
	if p.text.Failed() {
		t.Errorf("what to report is for the next pass to say, but got %v", p.text.Diagnostics())
	}
}

func TestAttributesAndAnnotations(t *testing.T) {
	p, decls := parse(t, "[[vk::binding(1, 2), other]] [plain] Texture2D [[late]] t[2][] : NAME : register(ps, t1[3], space2) [[last]];")
	d, one := decls[0], decls[0].Declarators[0]
	var got []string
	for _, a := range slices.Concat(d.Attributes, d.Type.Attributes, one.Attributes) {
		args, _ := p.Arguments(a)
		got = append(got, fmt.Sprintf("%s::%s(%s)", p.text.Name(a.Namespace), p.text.Name(a.Name), p.showAll(args)))
	}
	if want := []string{"vk::binding(1 2)", "::other()", "::plain()", "::late()", "::last()"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	r := one.Annotations[1]
	if len(one.Dims) != 2 || one.Dims[1] != nil || one.Annotations[0].Kind != Semantic || p.spell(Range{r.Profile, r.Space + 1}) != "ps , t1 [ 3 ] , space2" || r.Subscript != r.Word+1 {
		t.Errorf("got %+v", one)
	}
}

func TestBodiesAreParsedOnceWhenAskedFor(t *testing.T) {
	p, decls := parse(t, "static int x = 1 + ; void f(int a = 2) { return; }")
	in, f := decls[0].Declarators[0].Init, lastFunction(decls)
	if in.value != nil || f.parsed || f.body != nil {
		t.Fatal("something was parsed before it was asked for")
	}
	body := p.Body(f)
	params, _ := p.Params(f)
	if p.Body(f) != body || len(params) != 1 || p.show(p.Value(params[0].Declarators[0].Init)) != "2" {
		t.Errorf("got %+v and %+v", body, params)
	}
	if bad := p.Value(in); bad.Kind != ExprBad || bad.Fault == 0 || p.spell(bad.Range) != "1 +" {
		t.Errorf("got %+v", bad)
	}
}

func TestUnclosedBraceEndsBeforeTheNextDeclaration(t *testing.T) {
	p, decls := parse(t, "void f() {\n  if (x) {\n}\nfloat a;\nstruct S {\n  int b;\nfloat c;")
	found := p.text.Diagnostics()
	if len(decls) != 4 || len(decls[2].Type.Record.Members) != 1 || len(found) != 2 || found[0].Pos.Line != 1 || found[1].Pos.Line != 5 {
		t.Errorf("got %d declarations and %v", len(decls), found)
	}
}

func TestChainsAreLimited(t *testing.T) {
	for _, link := range []string{"a + ", "if (a) ; else "} {
		for extra, halts := range []bool{false, true} {
			p, decls := parse(t, "void f() {"+strings.Repeat(link, source.MaxChain+2*extra)+"a; }")
			p.Body(lastFunction(decls))
			if p.text.Halted() != halts {
				t.Errorf("%q with %d more: got %v", link, 2*extra, p.text.Diagnostics())
			}
		}
	}
}
