package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/baked"
)

// scripts/try-library tests the C side, with the programs in examples.

func hlslInput(name, text string, args ...string) *inputFile {
	return &inputFile{name: name, data: []byte(text), args: args}
}

func expect(t *testing.T, r *result, want status, text string) {
	t.Helper()
	if r.status != want || !strings.Contains(r.text.String(), text) {
		t.Errorf("got status %d, want %d with %q:\n%s", r.status, want, text, &r.text)
	}
}

func TestIncludesComeFromTheCallback(t *testing.T) {
	var asked []string
	in := hlslInput(`C:\game\lit.hlsl`, "#include \"../shared/frame.h\"\n#include <more.h>\n", "-I", `D:\sdk`)
	in.include = func(path string) ([]byte, bool) {
		asked = append(asked, path)
		text, found := map[string]string{"C:/shared/frame.h": "cbuffer Frame { float time; };", "D:/sdk/more.h": "float x = ;"}[path]
		return []byte(text), found
	}
	r := run(func(c *call) error { return c.reflect(in) })
	expect(t, r, statusBadInput, "float x = ;")
	if !slices.Contains(asked, "C:/shared/frame.h") || r.findings[0].pos.File != "D:/sdk/more.h" || r.baked != nil {
		t.Errorf("asked for %q, and found %v", asked, r.findings)
	}
}

func TestAContainerIsBakedAndComparedWithItsBakedForm(t *testing.T) {
	data, err := os.ReadFile("../../corpus/layout/struct_nested.dxil")
	if err != nil {
		t.Fatal(err)
	}
	r := run(func(c *call) error { return c.reflect(&inputFile{data: data}) })
	if r.status != statusOK || !baked.Detect(r.baked) {
		t.Fatal(&r.text)
	}
	same := run(func(c *call) error { return c.diff(&inputFile{data: r.baked}, &inputFile{data: data}) })
	expect(t, same, statusOK, "")
	expect(t, run(func(c *call) error { return c.diff(&inputFile{data: r.baked}, &inputFile{data: data[:99]}) }), statusBadInput, "truncated")
}

func TestCheck(t *testing.T) {
	const text = `cbuffer C : register(b1) { float4 c; };
		float4 vs() : SV_Position { return c; }
		float4 ps(float4 p : SV_Position, float2 uv : UV) : SV_Target { return uv.xyxy; }`
	check := func(pipeline bool, root []*inputFile, inputs ...*inputFile) *result {
		return run(func(c *call) error { return c.check(inputs, root, pipeline) })
	}
	vs, ps := hlslInput("a.hlsl", text, "-T", "vs_6_0", "-E", "vs"), hlslInput("a.hlsl", text, "-T", "ps_6_0", "-E", "ps")
	expect(t, check(false, nil, vs, ps), statusOK, "")
	expect(t, check(true, nil, vs, ps), statusRefused, "UV")
	expect(t, check(false, []*inputFile{hlslInput("", "CBV(b0)")}, vs), statusRefused, "not-covered")
	expect(t, check(false, []*inputFile{hlslInput("", "CBV(")}, vs), statusBadInput, "error")
	expect(t, check(false, nil, vs, hlslInput("a.hlsl", "")), statusBadInput, "two different inputs")
	expect(t, check(false, nil, hlslInput("a.hlsl", text, "-T")), statusBadInput, "-T")
	expect(t, check(false, nil, nil), statusBadInput, "NULL")
	expect(t, check(false, nil), statusBadInput, "no inputs")
}

func TestAPanicOnAWorkerBecomesAResult(t *testing.T) {
	r := run(func(c *call) error {
		l, _ := c.loader([]*inputFile{hlslInput("a.hlsl", "float x;")})
		_, err := input.Each(l, nil, func(input.Result) *abi.Shader { panic("planted") }, func(*abi.Shader) error { return nil })
		return err
	})
	expect(t, r, statusInternal, "planted")
}
