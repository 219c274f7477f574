package pp

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/dxabi/dxabi/fast/abi"
)

type files = map[string]string

func tree(sources files) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range sources {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// spell gives tokens with one space between them.
func spell(p *Preprocessor, tokens []Token) string {
	var words []string
	for _, t := range tokens {
		if t.Kind != EOF {
			words = append(words, p.Text(t))
		}
	}
	return strings.Join(words, " ")
}

// An outcome is all that a run tells.
type outcome struct {
	Text   string
	Places []string
	Diags  abi.Diagnostics
}

func observe(p *Preprocessor, fsys fstest.MapFS, config Config) outcome {
	tokens, diags := p.Run(fsys, "main.hlsl", config)
	o := outcome{Diags: diags}
	var whole []Token
	for i, t := range tokens {
		if i < 1000 {
			o.Places = append(o.Places, fmt.Sprint(p.Position(t.Pos), p.MajorAt(i)))
		}
		if t.Kind != Deferred {
			whole = append(whole, t)
			continue
		}
		start := len(p.out)
		all, found := p.AppendBody(p.out, i, t.Pos)
		whole, o.Diags = append(whole, all[start+1:max(len(all)-2, start+1)]...), append(o.Diags, found...)
	}
	o.Text = spell(p, whole)
	return o
}

// used serves every test in turn, so that state left over from a run shows.
var used = New(nil)

// run preprocesses main.hlsl, and checks that a cache changes nothing.
func run(t testing.TB, sources files, config Config) outcome {
	t.Helper()
	fsys := tree(sources)
	config.Cache = nil
	plain := observe(used, fsys, config)
	config.Cache = new(Cache)
	for _, kept := range []string{"text", "tokens"} { // a file is tokenized when it is wanted again
		if diff := cmp.Diff(plain, observe(used, fsys, config)); diff != "" {
			t.Fatalf("a cache of %s changes the outcome (-without +with):\n%s", kept, diff)
		}
	}
	return plain
}

// expandsTo checks pairs of a source and its tokens.
func expandsTo(t *testing.T, config Config, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := run(t, files{"main.hlsl": c[0]}, config); got.Text != c[1] || got.Diags != nil {
			t.Errorf("%q\n got %s %v\nwant %s", c[0], got.Text, got.Diags, c[1])
		}
	}
}

func TestTokens(t *testing.T) {
	expandsTo(t, Config{}, [][2]string{
		{"", ""},
		{"a<<=b>>=c...d->e::f+++g&&&h!=i/=j", "a <<= b >>= c ... d -> e :: f ++ + g && & h != i /= j"},
		{"1.xxx 1.0.xx 2.rr .5e+3f 1.#INF 0x1e+1 1..x 3-1", "1 . xxx 1.0 . xx 2 . rr .5e+3f 1.#INF 0x1e+1 1. . x 3 - 1"},
		{"a/**/b /*/ c */ d // e\nf", "a b d f"},
		{`"a\"b//" 'c' "/*" x`, `"a\"b//" 'c' "/*" x`},
		{"sixteen_letters_ seventeen_letters a$b größe x\u00a0y", "sixteen_letters_ seventeen_letters a$b größe x y"},
		{"fl\\\noat \\\r\n+\\ \n= \"a\\\nb\" // c\\\n//d\ne", `float += "ab" e`},
		{"a # b\n/* */ # define A 1\nA /*\n*/ # c", "a # b 1 # c"},
		{"#define A 1 /*\n*/ 2\nA", "1 2"},
		{"#\n# // nothing\na", "a"},
		{"#define A 1\r// b\rA\r", "1"},
		{"\ufeff#define A 1\r\nA", "1"},
		{"\xff\xfea\x00 \x00b\x00", "a b"},
		{"\xfe\xff\x00a\x00 \x00b", "a b"},
	})
}

func TestMacros(t *testing.T) {
	const tools = "#define S(...) #__VA_ARGS__\n#define X(...) S(__VA_ARGS__)\n#define C(a,b) a##b\n#define I(x) x\n#define E\n"
	expandsTo(t, Config{}, [][2]string{
		{"#define A B\n#define B A\nA B", "A B"},
		{"#define F (x) x\nF", "( x ) x"},
		{"#define F() 1\nF F() F\n(\n)", "F 1 1"},
		{"#define F(x) [x]\nF() F((a,b)) F(F(1))", "[ ] [ ( a , b ) ] [ [ 1 ] ]"},
		{"#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1 A 2"},
		{"#define A 1\n#define A  1\nA", "1"},
		{"#define F(a) a*G\n#define G(a) F(a)\nF(2)(9)", "2 * 9 * G"},
		{tools + "#define R I(R) r\nR I(I)(1)", "R r I ( 1 )"},
		{tools + "#define L I(L\nL)", "L"},
		{tools + "#define J(x) x\n#define LATER(f) f E\nLATER(I)(1) J(LATER(I)(2)) I(LATER(I)(3))", "I ( 1 ) 2 I ( 3 )"},
		{tools + "I\n#define Z\n(1)", "I ( 1 )"},
		{tools + "I(a\n#ifdef E\nb\n#else\nc\n#endif\n)", "a b"},
		{tools + "#define N 3\nC(t,N) C(,a) C(a,) C(,) C(<,<=) C(a b,c d) C(1,e) C(N,)", "tN a a <<= a bc d 1e 3"},
		{"#define T(a,b,c) a##b##c\nT(1,,3) T(,,3) T(,2,) T(x y,,z)", "13 3 2 x yz"},
		{"#define A x ## y\n#define xy 1\nA", "1"},
		{tools + "S( a  +b /**/ \"c\\n\" '\"' ) S() S(a\nb) X(a E+I(b) I( c))", `"a +b \"c\\n\" '\"'" "" "a b" "a +b c"`},
		{"#define V(a,...) a(__VA_ARGS__)\nV(f) V(f,) V(f,1,2)", "f ( ) f ( ) f ( 1 , 2 )"},
		{"#define V(a,rest...) f(a,##rest)\nV(1) V(1,) V(1,2,3)", "f ( 1 ) f ( 1 , ) f ( 1 , 2 , 3 )"},
		{"#define V(a,...) a##,##__VA_ARGS__ b\nV(1)", "1 b"},
		{"#define TWICE(x) x x\n__COUNTER__ TWICE(__COUNTER__) __COUNTER__", "0 1 1 2"},
		{"#define L() __LINE__\n__LINE__ \\\n__LINE__ L(\n) __FILE__ __INCLUDE_LEVEL__", `2 3 4 "main.hlsl" 0`},
		{"#line 10 \"a\\\\b\"\n__LINE__ __FILE__\n# 7\n__LINE__ __FILE__ __BASE_FILE__", `10 "a\\b" 7 "a\\b" "main.hlsl"`},
		{"#define UNUSED it's @\n#pragma it's unknown\n_Pragma(\"unknown\") a", "a"},
	})
	expandsTo(t, Config{LegacyMacroExpansion: true}, [][2]string{{tools + "#define N 3\nC(t,N) S(N)", `t3 "N"`}})
	expandsTo(t, Config{IgnoreLineDirectives: true}, [][2]string{{"#line 10\n__LINE__", "2"}})
}

func TestPredefined(t *testing.T) {
	const text = "__SHADER_TARGET_STAGE __SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR __HLSL_VERSION __HLSL_ENABLE_16_BIT A F(2) B"
	expandsTo(t, Config{
		Stage: abi.StageMesh, Model: abi.Model{Major: 6, Minor: 5}, Language: 2018, Enable16BitTypes: true,
		Defines: []Define{{"A", ""}, {"F(x)", "x+1"}, {"B", "b\n#error"}},
	}, [][2]string{{text, "13 6 5 2018 1 2 + 1 b"}})
	expandsTo(t, Config{Language: 2021}, [][2]string{{text, "6 6 9 2021 __HLSL_ENABLE_16_BIT A F ( 2 ) B"}})
}

func TestConditions(t *testing.T) {
	for _, expression := range []string{
		"1+2*3 == 7", "(1+2)*3 == 9", "7-2-1 == 4", "-7/2 == -3 && -7%2 == -1", "1<<40 > 0", "-8>>1 == -4",
		"-1 < 0", "-1 > 0u", "0xFFFFFFFFFFFFFFFF > 0", "-1u>>63 == 1", "-2/2u > 1", "(1 ? -1 : 0u) > 0", "~0 == -1",
		"(6&3|8^1) == 11", "010 == 8 && 0b11 == 3 && 0x1fULL == 31", `'a' == 97 && '\n' == 10 && '\xff' < 0 && '\101' == 65`,
		"1 <= 1 && 1 >= 1 && 1 != 2 && !(2 <= 1) && !(1 >= 2) && !(1 < 1)", "1 || 1/0", "!(0 && 1%0)", "0 ? 1/0 : 0 ? 0 : 1",
		"true && !false && !UNDEFINED", "defined A && defined(A) && !defined B", "HAS_A", "F(A) == 3", "(0, 1)", "defined __LINE__",
		`__has_include("main.hlsl") && !__has_include(<main.hlsl>) && !__has_include("no.h")`,
	} {
		prefix := "#define A 2\n#define F(x) x+1\n#define HAS_A defined(A)\n#if "
		expandsTo(t, Config{}, [][2]string{
			{prefix + expression + "\nyes\n#else\nno\n#endif", "yes"},
			{prefix + "!(" + expression + ")\nyes\n#else\nno\n#endif", "no"},
		})
	}
	expandsTo(t, Config{}, [][2]string{
		{"#if 0\na\n#elif 0\nb\n#elif 1\nc\n#elif 1/0\nd\n#else\ne\n#endif\nf", "c f"},
		{"#if 0\n#if 1/0\n#else\n#bad\n#endif\n#error no\n#else\na\n#endif", "a"},
		{"#if 0\n/*\n#endif\n*/ it's /*\n \"/*\" // /*\n a #endif\n/* */ # endif\nb", "b"},
		{"#if 0\n#define A /*\n#endif\n*/\n#endif\nb", "b"},
	})
}

func TestErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"#error  it's wrong ", "1:2: error: it's wrong"},
		{"#warning careful", "1:2: warning: careful"},
		{"#import <a>", "1:2: error: invalid preprocessing directive #import"},
		{"#endif", "1:2: error: #endif without #if"},
		{"#if 1\n#else\n#elif 1\n#endif", "3:2: error: #elif after #else"},
		{"\n#if 0\n", "2:2: error: unterminated conditional"},
		{"#if\n#endif", "1:4: error: expected value"},
		{"#if 1 2\n#endif", "1:7: error: token is not a valid binary operator"},
		{"#if (1\n#endif", "1:7: error: expected ')'"},
		{"#if 1/0\n#endif", "1:6: error: division by zero"},
		{"#if 1.0\n#endif", "1:5: error: '1.0' in a preprocessor expression is not an integer"},
		{"#if defined 1\n#endif", "1:5: error: expected a macro name"},
		{"#if defined(A\n#endif", "1:13: error: missing ')'"},
		{"#if __has_feature(x)\n#endif", "1:5: warning: __has_feature is taken to be 0"},
		{"#ifdef\n#endif", "1:2: error: macro name missing"},
		{"#ifdef A || B\n#endif", "1:10: warning: extra tokens"},
		{"#define 1", "1:9: error: macro name must be an identifier"},
		{"#define defined", "1:9: error: 'defined' cannot"},
		{"#define F(a,a)", "1:13: error: duplicate macro parameter"},
		{"#define F(a,)", "1:13: error: expected a parameter name"},
		{"#define F(...,a)", "1:14: error: missing ')'"},
		{"#define F(a) #b", "1:14: error: '#' is not followed"},
		{"#define A a ##", "1:13: error: '##' cannot appear"},
		{"#define A 1\n#define A 2", "2:9: warning: 'A' macro redefined"},
		{"#define F(a,b)\nF(1)", "2:1: error: too few arguments"},
		{"#define F(a,b)\nF(1,2,3)", "2:1: error: too many arguments"},
		{"#define F()\nF(1)", "2:1: error: too many arguments"},
		{"#define F(a)\nF(1", "2:1: error: unterminated invocation"},
		{"#define F(a)\nF(\n#include \"a\"\n)", "3:2: error: #include within"},
		{"#define C(a,b) a##b\nC(/,/)", "2:1: error: pasting formed '//'"},
		{"a \"b\nc", "1:3: error: missing terminating \" character"},
		{"a @", `1:3: error: stray "@"`},
		{"a /* b", "1:3: error: unterminated /* comment"},
		{"#pragma a /* b", "1:11: error: unterminated /* comment"},
		{"#line x", "1:7: error: #line directive requires a number"},
		{"#line 1 x", "1:9: error: invalid filename"},
		{"#include a", `1:2: error: expected "FILENAME"`},
		{"#include \"a.h\"\n#error", "1:10: error: 'a.h' file not found"},
		{"#pragma pack_matrix(rows)", "1:9: error: expected (row_major)"},
		{"#pragma push_macro(\"A\")", "1:9: warning: #pragma push_macro has no effect"},
		{"_Pragma", "1:1: error: missing '('"},
	} {
		diags := run(t, files{"main.hlsl": c[0]}, Config{}).Diags
		if len(diags) != 1 || !strings.HasPrefix(diags[0].Error(), "main.hlsl:"+c[1]) {
			t.Errorf("%q\n got %v\nwant %s", c[0], diags, c[1])
		}
	}
}

func TestChainOfNotes(t *testing.T) {
	got := run(t, files{
		"main.hlsl": "#define INNER \\\r\n  a @ \\\r\n b\r\n#include \"a.h\"",
		"a.h":       "#define OUTER INNER\n#line 20 \"b.h\"\n x OUTER\r\n",
	}, Config{}).Diags
	at := func(file string, line, column int32) abi.Position {
		return abi.Position{File: file, Line: line, Column: column}
	}
	want := abi.Diagnostics{{
		Code: CodeBadToken, Pos: at("b.h", 20, 4), Message: `stray "@" in the source`, Excerpt: " x OUTER",
		Notes: []abi.Note{
			{Pos: at("a.h", 1, 15), Message: "expanded from macro 'OUTER'", Excerpt: "#define OUTER INNER"},
			{Pos: at("main.hlsl", 2, 5), Message: "expanded from macro 'INNER'", Excerpt: `  a @ \`},
			{Pos: at("main.hlsl", 4, 10), Message: "in the file included here", Excerpt: `#include "a.h"`},
		},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPackMatrix(t *testing.T) {
	got := run(t, files{"main.hlsl": `#define ORDER row_major
#define AFTER(x) c x
a
#pragma pack_matrix(ORDER)
b AFTER(_Pragma("pack_matrix(column_major)")) d`}, Config{})
	want := []string{"main.hlsl:3:1 none", "main.hlsl:5:1 row", "main.hlsl:5:3 row", "main.hlsl:5:47 column", "main.hlsl:5:48 column"}
	if diff := cmp.Diff(want, got.Places); diff != "" {
		t.Error(diff)
	}
}

func TestReservedWords(t *testing.T) {
	p := New([]string{"", "struct", "true"})
	for range 2 {
		tokens, _ := p.Run(tree(files{"main.hlsl": "x true struct"}), "main.hlsl", Config{})
		if tokens[1].Sym != 2 || tokens[2].Sym != 1 || tokens[0].Sym != p.Intern("x") || int(tokens[0].Sym) >= p.NumSymbols() {
			t.Errorf("got %v", tokens)
		}
	}
	if got := spell(p, p.Tokenize("ns::T<__LINE__>")); got != "ns :: T < __LINE__ >" {
		t.Errorf("Tokenize gives %s", got)
	}
}

func TestMacroAsString(t *testing.T) {
	p := New(nil)
	p.Run(tree(files{"main.hlsl": "#define S(x) #x\n#define RS \"a\\tb\" \\\n  \"c\\\nd\" S(e) f g"}), "main.hlsl", Config{})
	if _, defined, _ := p.ExpandMacro("S"); defined {
		t.Error("a macro with parameters was expanded")
	}
	tokens, _, _ := p.ExpandMacro("RS")
	if got := string(p.AppendString(nil, tokens)); got != "a\tbcdef g" {
		t.Errorf("got %q", got)
	}
	for offset, want := range []string{"2:13", "2:14", "2:16", "3:4", "4:1", "2:9"} {
		if got := p.Position(p.AppendStringPositions(nil, tokens)[offset]).String(); got != "main.hlsl:"+want {
			t.Errorf("byte %d is at %s, want %s", offset, got, want)
		}
	}
}

func TestParseInteger(t *testing.T) {
	for text, want := range map[string]Integer{
		"0": {Decimal: true}, "12uL": {12, true, true, true}, "0X1fllu": {31, true, true, false}, "017": {Value: 15},
		"18446744073709551615": {Value: 1<<64 - 1, Decimal: true},
	} {
		if got, ok := ParseInteger([]byte(text)); !ok || got != want {
			t.Errorf("%s gives %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "08", "0x", "1f", "1.0", "1uu", "1lul", "1lL", "18446744073709551616", "0x10000000000000000"} {
		if got, ok := ParseInteger([]byte(text)); ok {
			t.Errorf("%s gives %v", text, got)
		}
	}
}
