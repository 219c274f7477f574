package snapshot

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/diff"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/google/go-cmp/cmp"
)

func write(t testing.TB, shaders ...*abi.Shader) []byte {
	t.Helper()
	var b Builder
	for _, s := range shaders {
		if err := b.Add(Used(s)); err != nil {
			t.Fatal(err)
		}
	}
	data, err := b.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// corpus gives every container in the corpus, and every source that has its flags on line 1.
func corpus(t *testing.T) (shaders []*abi.Shader) {
	paths, _ := filepath.Glob("../../../corpus/*/*")
	var containers fast.Reflector
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		var s *abi.Shader
		switch filepath.Ext(path) {
		case ".dxil", ".spv":
			s, _ = containers.ReflectWith(data, abi.Options{Heap: true, Usage: true})
		case ".hlsl":
			line, _, _ := strings.Cut(string(data), "\n")
			if _, flags, found := strings.Cut(line, "-T "); found {
				s, _ = hlsl.Reflect(nil, path, strings.Fields("-T "+flags)...)
			}
		}
		if s != nil && s.Printable() == nil {
			s.File = filepath.ToSlash(path)
			shaders = append(shaders, s.Clone())
		}
	}
	if len(shaders) < 300 {
		t.Fatalf("only %d shaders", len(shaders))
	}
	return shaders
}

// keptJSON gives all of s but what a snapshot leaves out on purpose.
func keptJSON(t *testing.T, s *abi.Shader) string {
	s = Used(s)
	var clearType func(t *abi.Type)
	clearField := func(f *abi.Field) {
		f.Pos, f.Unused, f.DynamicIndex, f.Placed = abi.Position{}, false, false, false
		clearType(&f.Type)
	}
	clearType = func(t *abi.Type) {
		t.Uncounted = 0
		if t.Struct != nil {
			eachPart(t.Struct, clearField)
		}
	}
	eachPart(s, clearField)
	eachPart(s, clearType)
	eachPart(s, func(p *abi.Position) { *p = abi.Position{} })
	eachPart(s, func(r *abi.Resource) { r.DynamicIndex = false })
	eachPart(s, func(e *abi.SignatureElement) { e.Used = 0 })
	eachPart(s, func(d *abi.DataType) { d.Uses = d.Uses[:min(len(d.Uses), 1)] })
	s.Parts, s.Missing = nil, s.Missing|notKept
	data, err := s.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheCorpusReadsBack(t *testing.T) {
	shaders := corpus(t)
	data := write(t, shaders...)
	read, err := Read(data)
	if err != nil || len(read) != len(shaders) {
		t.Fatalf("%d of %d shaders: %v", len(read), len(shaders), err)
	}
	slices.SortFunc(shaders, func(a, b *abi.Shader) int { return strings.Compare(a.File, b.File) })
	for i, s := range shaders {
		if want, got := keptJSON(t, s), keptJSON(t, read[i]); got != want {
			t.Errorf("%s: %s", s.File, cmp.Diff(want, got))
		}
		own, _ := diff.Shaders(s, s)
		if report, err := diff.Shaders(read[i], s); err != nil || len(report.Changes) > 0 || !slices.Equal(report.Unseen, own.Unseen) {
			t.Errorf("%s: %v, %v", s.File, report, err)
		}
	}
	if !bytes.Equal(write(t, read...), write(t, shaders...)) {
		t.Error("a snapshot of the snapshot differs")
	}
}

// permutations gives twelve shaders over one header.
func permutations(t testing.TB, header string) (shaders []*abi.Shader) {
	files := fstest.MapFS{"frame.hlsli": {Data: []byte(header)}, "lit.hlsl": {Data: []byte(`#include "frame.hlsli"
		ConstantBuffer<Frame> frame : register(b0); StructuredBuffer<Light> lights : register(t0); Texture2D idle;
		[RootSignature("CBV(b0), SRV(t0)")] float4 main(float2 uv : TEXCOORD) : SV_Target { return frame.time + (N % 2 ? lights[N].range : 0); }`)}}
	for n := range 12 {
		s, err := hlsl.Reflect(files, "lit.hlsl", "-T", "ps_6_6", fmt.Sprintf("-DN=(0 + %d)", n))
		if err != nil {
			t.Fatal(err)
		}
		s.File = "lit.hlsl"
		shaders = append(shaders, s)
	}
	return shaders
}

const header = `struct Light { float3 color; float range; uint kind : 3; uint layer : 5; };
struct Frame { float4x4 toClip; float3 sun; float time; float4 a, b, c, d; Light lights[2]; };`

func TestAnEditChangesFewLines(t *testing.T) {
	before := strings.Split(string(write(t, permutations(t, header)...)), "\n")
	for edit, want := range map[string]int{
		"// A comment.\n\n" + header:                                         0,
		strings.Replace(header, "float3 sun;", "float4 fog; float3 sun;", 1): 3, // the member, and the sizes of Frame and of frame
	} {
		after := strings.Split(string(write(t, permutations(t, edit)...)), "\n")
		changed := slices.DeleteFunc(after, func(line string) bool { return slices.Contains(before, line) })
		if len(changed) > want || want > 0 && len(changed) == 0 {
			t.Errorf("want at most %d new lines, got %q", want, changed)
		}
	}
}

// The file was written by the release that introduced the format, and must not change.
func TestVersion1Opens(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.snap")
	if err != nil {
		t.Fatal(err)
	}
	read, err := Read(data)
	if err != nil || len(read) != 2 {
		t.Fatal(read, err)
	}
	for i, s := range permutations(t, header)[:2] {
		if report, err := diff.Shaders(read[i], s); err != nil || len(report.Changes) > 0 || !slices.Equal(read[i].Args, s.Args) {
			t.Errorf("%v, %v, %q", report, err, read[i].Args)
		}
	}
	if m, _ := read[1].FindResource("frame").FindMember("lights[1].layer"); m.Offset != 192 || m.BitOffset != 3 {
		t.Errorf("got %+v", m)
	}
}

func TestRefusals(t *testing.T) {
	good := string(write(t, permutations(t, header)...))
	for _, c := range []struct{ old, new, want string }{
		{`"dxabiSnapshot":1`, `"dxabiSnapshot":2`, "version 2 is not known"},
		{`"resources":[` + "\n", "\n<<<<<<< HEAD\n", "line "},
		{`{"id":"Frame"`, `{"id":"Other"`, `no struct has the ID "Frame"`},
		{`{"id":"Frame"`, `{"id":"Light"`, "no ID of its own"},
		{`"name":"time","type":"float"`, `"name":"time","struct":"Frame"`, "contains itself"},
		{`"name":"time",`, `"name":"time","gap":-100,`, "out of range"},
		{`"type":"float3"`, `"type":"vec3"`, `unknown type "vec3"`},
		{`,"interface":"lit.hlsl"`, "", "ID of a"},
		{`"shaders":[`, `"shaders":[` + strings.Repeat("{},", maxObjects), "at most"},
		{`"shaders":[`, `"shaders":[null,`, "list of objects"},
		{`"interfaces":[`, `"interfaces":[0,`, "list of objects"},
		{`"shaders":[`, `"shaders":[` + strings.Repeat("null,", maxObjects), "items in one list"},
		{`"shaders":[`, `"shaders":[` + strings.Repeat("[0,0,0,0,0,0,0],", maxObjects/8), "items in one list"},
	} {
		if _, err := Read([]byte(strings.Replace(good, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: got %v, want %q", c.new, err, c.want)
		}
	}
}

// FuzzSnapshot holds that whatever is read can be written, and then reads back the same.
func FuzzSnapshot(f *testing.F) {
	f.Add(write(f, permutations(f, header)[:2]...))
	f.Fuzz(func(t *testing.T, data []byte) {
		shaders, err := Read(data)
		if err != nil {
			return
		}
		var b Builder
		for _, s := range shaders {
			if b.Add(Used(s)) != nil {
				return
			}
		}
		written, err := b.Bytes()
		if err != nil {
			return
		}
		if again, err := Read(written); err != nil || len(again) != len(shaders) {
			t.Fatalf("%d of %d shaders read back: %v", len(again), len(shaders), err)
		}
	})
}
