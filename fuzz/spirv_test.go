package fuzz

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
	"github.com/dxabi/dxabi/fuzz/internal/build"
	"github.com/dxabi/dxabi/ref"
	reflayout "github.com/dxabi/dxabi/ref/layout"
)

// spirvTwins reflects data by both twins, which must agree on the result or else on
// the fault and its offset.
func spirvTwins(t failer, data []byte, opts abi.Options) (*abi.Shader, error) {
	t.Helper()
	want, wantErr := ref.ReflectWith(data, opts)
	input := slices.Clone(data)
	got, err := containerReflector.ReflectWith(input, opts)
	clear(input) // a result must not alias it
	agree(t, wantErr, err, cmpopts.IgnoreFields(abi.FormatError{}, "Detail"))
	agree(t, want, got)
	return want, err
}

func spirvSeeds(t testing.TB) [][]byte {
	return append(corpusFiles(t, "vulkan/[^s]*.spv"), spirvSample(false), spirvSample(true))
}

func FuzzSPIRV(f *testing.F) {
	for _, data := range spirvSeeds(f) {
		f.Add(data, "")
	}
	f.Add(spirvSample(true), "fill")
	f.Fuzz(func(t *testing.T, data []byte, entry string) { spirvTwins(t, data, abi.Options{Entry: entry}) })
}

// TestSPIRVTwinsAgreeOnDamage changes whole words, which reaches further than changing bytes.
func TestSPIRVTwinsAgreeOnDamage(t *testing.T) {
	seeds := append(spirvSeeds(t), slices.Repeat([][]byte{spirvSample(false), spirvSample(true)}, 6)...)
	rapid.Check(t, func(t *rapid.T) {
		g := &layoutGen{t: t}
		for range 10 {
			data := slices.Clone(layoutPick(g, seeds...))
			for range g.between(1, 3) {
				at := 4 * g.between(1, len(data)/4-1)
				old := binary.LittleEndian.Uint32(data[at:])
				word := layoutPick(g, old+1, old-1, old+1<<16, old-1<<16, old&^0xffff|uint32(g.between(20, 72)), uint32(g.between(0, 45)), 1<<32-1)
				binary.LittleEndian.PutUint32(data[at:], word)
			}
			spirvTwins(t, data, abi.Options{Entry: layoutPick(g, "", "", "fill", "shade")})
		}
	})
}

// A layout that is written as decorations reads back the same.
func TestSPIRVLayoutsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var types layout.Types
		var l layout.Layouter
		g := newLayoutGen(t, &types, false, vulkanRules...)
		l.Reset(&types, g.opts)
		want, err := l.Describe(g.structure().fast)
		if err != nil {
			t.Fatal(err)
		}
		var m spirvModule
		m.variable("constants", 9, m.layout(want))
		m.entry(5, "main")
		got, err := spirvTwins(t, m.bytes(), abi.Options{})
		if err != nil && g.opts.Rules == layout.DXUniform {
			t.Skip("the arrays of DXC's wide matrices overlap")
		} else if err != nil {
			t.Fatal(err)
		}
		ignored := []cmp.Option{cmpopts.IgnoreFields(abi.Type{}, "Scalar"), cmpopts.IgnoreFields(abi.Field{}, "Pos", "Base", "BitOffset", "BitWidth", "Joined")}
		for _, s := range g.structs { // A member without a name takes room, but may have no field.
			if slices.ContainsFunc(s.ref.Members, func(m reflayout.Member) bool { return m.Name == "" }) {
				ignored = append(ignored, cmpopts.IgnoreFields(abi.Type{}, "Size"), cmpopts.IgnoreFields(abi.Struct{}, "Size"))
			}
		}
		agree(t, want, got.Resources[0].Fields[0].Type, ignored...)
	})
}

func TestSPIRVFromOtherCompilers(t *testing.T) {
	s, err := spirvTwins(t, spirvSample(false), abi.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := []string{fmt.Sprintln(s.Stage, s.Entry, s.SpecConstants[0].Name, s.SpecConstants[0].ID, s.SpecConstants[0].Default())}
	describe := func(fields []abi.Field) {
		for _, f := range fields {
			got = append(got, fmt.Sprintln(f.Name, f.Offset, f.Type, f.Type.Stride))
		}
	}
	for _, r := range s.Resources {
		got = append(got, fmt.Sprintln(r.Name, r.TypeName(), r.Vulkan.Type, r.Vulkan))
		describe(r.Fields)
	}
	describe(s.Types[0].Type.Struct.Fields)
	for _, e := range slices.Concat(s.Inputs, s.Outputs) {
		got = append(got, fmt.Sprintln(e.Semantic, e.Index, e.Location, e.Type, e.Mask))
	}
	agree(t, []string{
		"geometry shade taps 7 3\n",
		"Queue buffer storageBuffer set 1, binding 2\n", "head 0 uint64_t 0\n", "items 8 float2[0] 8\n",
		"maps TextureCubeArray<f32>[5] combinedImageSampler set 0, binding 0\n",
		"next 0 uint64_t 0\n", "kind 8 uint8_t 0\n",
		"far 0 {1 true} double xyz\n", "turn 0 {3 true} float xy\n", "turn 1 {4 true} float xy\n",
		"outUV 1 {4 true} float zw\n", "SV_Position 0 {0 false} float xyzw\n",
	}, got)

	swapped := spirvSample(false)
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	want := s
	s, _ = spirvTwins(t, swapped, abi.Options{})
	agree(t, want, s)
}

func TestSPIRVEntryPoints(t *testing.T) {
	s, err := spirvTwins(t, spirvSample(true), abi.Options{})
	if err != nil {
		t.Fatal(err)
	}
	agree(t, []abi.Function{
		{Name: "shade", Stage: abi.StageGeometry, Resources: []string{"maps"}, ResourceIndexes: []uint32{1}},
		{Name: "fill", Stage: abi.StageCompute, Threads: [3]uint32{3, 2, 1}, Resources: []string{"Queue"}, ResourceIndexes: []uint32{0}},
		{Name: "miss", Stage: abi.StageMiss},
	}, s.Functions)
	s, err = spirvTwins(t, spirvSample(true), abi.Options{Entry: "fill"})
	if err != nil || s.Stage != abi.StageCompute || len(s.Resources) != 1 || s.Resources[0].Name != "Queue" {
		t.Errorf("got %+v, %v", s, err)
	}
	_, err = spirvTwins(t, spirvSample(true), abi.Options{Entry: "main"})
	if err == nil {
		t.Error("an entry point that the module lacks was accepted")
	}
}

func TestSPIRVCutAnywhereIsTruncated(t *testing.T) {
	data := corpusFiles(t, "vulkan/counters.spv")[0]
	for size := 4; size < len(data); size += 2 {
		_, err := spirvTwins(t, data[:size], abi.Options{})
		if e, ok := errors.AsType[*abi.FormatError](err); !ok || e.Fault != abi.FaultTruncated {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestSPIRVErrorsHaveTheirOffsets(t *testing.T) {
	check := func(name string, data []byte, fault abi.Fault, offset int64) {
		_, err := spirvTwins(t, data, abi.Options{})
		if e, ok := errors.AsType[*abi.FormatError](err); !ok || e.Fault != fault || e.Offset != offset {
			t.Errorf("%s: got %v, want %v at %#x", name, err, fault, offset)
		}
	}
	check("huge bound", build.Words(0x07230203, 0x10000, 0, 1<<32-1, 0), abi.FaultLimit, 12)
	for name, c := range map[string]struct {
		fault abi.Fault
		write func(m *spirvModule) int64
	}{
		"struct in itself": {abi.FaultCorrupt, func(m *spirvModule) int64 { id := m.id(); return m.op(30, id, id) }},
		"cycle of two":     {abi.FaultCorrupt, func(m *spirvModule) int64 { id := m.id(); return m.op(29, id, m.typ(30, id)) }},
		"ID past bound":    {abi.FaultCorrupt, func(m *spirvModule) int64 { return m.op(5, 1000, "x") }},
		"open string":      {abi.FaultCorrupt, func(m *spirvModule) int64 { return m.op(5, m.id(), 0x41414141) }},
		"too deep": {abi.FaultLimit, func(m *spirvModule) int64 {
			inner := m.float()
			for range abi.MaxTypeDepth {
				inner = m.typ(30, inner)
			}
			return m.op(30, m.id(), inner)
		}},
		"no offset": {abi.FaultCorrupt, func(m *spirvModule) int64 {
			id := m.id()
			at := m.op(30, id, m.float())
			m.variable("b", 2, id, 33, 0)
			return at
		}},
	} {
		var m spirvModule
		offset := c.write(&m)
		m.entry(5, "main")
		check(name, m.bytes(), c.fault, offset)
	}
}
