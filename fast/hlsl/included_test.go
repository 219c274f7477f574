package hlsl_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// The bodies of included functions are read after all declarations, but mean what they do at their place.
func TestIncludedBodiesAreReadAtTheirPlace(t *testing.T) {
	for name, header := range map[string]string{
		"a later overload": `
			float4 pick(float x) { return on.Load(0); }
			float4 shade() { return pick(1); }
			float4 pick(int x) { return off.Load(0); }`,
		"a later overload, from a local struct": `
			float4 pick(float x) { return on.Load(0); }
			float4 shade() { struct S { float4 get() { return pick(1); } }; S s; return s.get(); }
			float4 pick(int x) { return off.Load(0); }`,
		"a later macro": `
			#define MAP on
			float4 shade() { return MAP.Load(0); }
			#undef MAP
			#define MAP off
			#define on off`,
	} {
		files := fstest.MapFS{
			"a.hlsl": {Data: []byte("Texture2D on, off;\n#include \"a.h\"\nfloat4 main() : SV_Target { return shade(); }")},
			"a.h":    {Data: []byte(header)},
		}
		s, err := hlsl.Reflect(files, "a.hlsl", "-T", "ps_6_0")
		if err != nil || s.Resources[0].Unused || !s.Resources[1].Unused || s.Approximate {
			t.Errorf("%s: got %+v, %v", name, s, err)
		}
	}
}

func TestAMistakeInAnIncludedBodyIsReportedOnceItIsReached(t *testing.T) {
	files := fstest.MapFS{
		"a.hlsl": {Data: []byte("#include \"a.h\"\nfloat4 good() : SV_Target { return 0; }\nfloat4 bad() : SV_Target { return shade(); }")},
		"a.h":    {Data: []byte("#define SUM(a, b) a + b\nfloat4 shade() {\n  return SUM(1);\n}")},
	}
	if _, err := hlsl.Reflect(files, "a.hlsl", "-T", "ps_6_0", "-E", "good"); err != nil {
		t.Error(err)
	}
	if _, err := hlsl.Reflect(files, "a.hlsl", "-T", "ps_6_0", "-E", "bad"); err == nil || !strings.HasPrefix(err.Error(), "a.h:3:10: error: too few arguments") {
		t.Errorf("got %v", err)
	}
}

func TestBodiesAfterTooManyMistakesAreEmpty(t *testing.T) {
	files := fstest.MapFS{
		"a.hlsl": {Data: []byte("#include \"a.h\"\nfloat main() : SV_Target { return f() + g(); }")},
		"a.h":    {Data: []byte("#define M(a, b) a\nfloat f() { " + strings.Repeat("M(1); ", 30) + "return 0; }\nfloat g() { return 0; }")},
	}
	_, err := hlsl.Reflect(files, "a.hlsl", "-T", "ps_6_0")
	list, _ := errors.AsType[abi.Diagnostics](err)
	if len(list) == 0 || slices.ContainsFunc(list, func(d abi.Diagnostic) bool { return d.Code != "macro-arguments" }) {
		t.Errorf("got %v", err)
	}
}

func TestUsesInMacrosAreInTheOrderOfTheSource(t *testing.T) {
	files := fstest.MapFS{
		"a.hlsl": {Data: []byte("#include \"a.h\"\nfloat main() : SV_Target { return second() + first(); }")},
		"a.h":    {Data: []byte("struct S { float x; }; ByteAddressBuffer b;\n#define LOAD b.Load<S>(0).x\nfloat first() { return LOAD; }\nfloat second() { return LOAD; }")},
	}
	s, err := hlsl.Reflect(files, "a.hlsl", "-T", "ps_6_0")
	if err != nil || len(s.Types) != 1 || len(s.Types[0].Uses) != 2 || s.Types[0].Uses[0].Line != 3 {
		t.Errorf("got %+v, %v", s, err)
	}
}
