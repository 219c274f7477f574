package corpus

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// A containerReader is one of the twins.
type containerReader struct {
	reflect  func([]byte, abi.Options) (*abi.Shader, error)
	bindings func([]byte) ([]abi.Resource, error)
}

func containerTwins(t *testing.T, test func(*testing.T, containerReader)) {
	var r fast.Reflector
	t.Run("ref", func(t *testing.T) { test(t, containerReader{ref.ReflectWith, ref.Bindings}) })
	t.Run("fast", func(t *testing.T) { test(t, containerReader{r.ReflectWith, r.Bindings}) })
}

func (r containerReader) read(t *testing.T, path string, opts abi.Options) *abi.Shader {
	t.Helper()
	s, err := r.reflect(readFile(t, path), opts)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return s.Clone()
}

func containerPaths(t *testing.T) []string {
	return append(glob(t, "*/*.dxil"), glob(t, "pipelines/*/*.dxil")...)
}

func containerEqual(t *testing.T, want, got any, opts ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmp.Options(opts)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestContainerAnswers(t *testing.T) {
	containerTwins(t, func(t *testing.T, r containerReader) {
		for _, path := range containerPaths(t) {
			t.Run(filepath.ToSlash(path), func(t *testing.T) {
				s := r.read(t, path, abi.Options{Ops: true, Heap: true, Usage: true})
				if exists(sibling(path, ".json")) {
					matchAnswer(t, path, s)
				}
				containerCheckBindings(t, r, path, s)
				for _, f := range s.Functions {
					for i, index := range f.ResourceIndexes {
						if name := s.Resources[index].Name; name != f.Resources[i] {
							t.Errorf("%s uses %s, but its index is that of %s", f.Name, f.Resources[i], name)
						}
					}
				}
			})
		}
	})
}

// containerCheckBindings holds what PSV0 or RDAT says to what the bitcode did.
func containerCheckBindings(t *testing.T, r containerReader, path string, s *abi.Shader) {
	bindings, err := r.bindings(readFile(t, path))
	if err != nil || len(bindings) != len(s.Resources) {
		t.Fatalf("%d bindings of %d resources: %v", len(bindings), len(s.Resources), err)
	}
	for i, got := range bindings {
		want := s.Resources[i]
		if want.Register == abi.NoRegister && want.Count == abi.Unbounded {
			want.Count = 1
		}
		if got.Kind == abi.KindInvalid && strings.Contains(path, "validator_1_") {
			want.Kind = abi.KindInvalid
		}
		if s.Stage != abi.StageLibrary && !strings.Contains(path, "reflection_only") { // from PSV0
			want.Name = ""
		}
		if got.Name != want.Name || got.Class != want.Class || got.Kind != want.Kind || got.Counter != want.Counter ||
			got.Space != want.Space || got.Register != want.Register || got.Count != want.Count {
			t.Errorf("binding %d is %+v, want %+v", i, got, want)
		}
	}
}

// DXC's own reflection fails on this container, so the values are from its source.
func TestArraysOfTextureBuffers(t *testing.T) {
	palette := &abi.Struct{Name: "Palette", Size: 68, Fields: []abi.Field{
		{Name: "colors", Type: abi.Type{Scalar: abi.ScalarFloat32, Columns: 4, Size: 64, Stride: 16, Dims: []uint32{4}}},
		{Name: "gamma", Offset: 64, Type: abi.Type{Scalar: abi.ScalarFloat32, Size: 4}},
	}}
	holding := func(name string) []abi.Field {
		return []abi.Field{{Name: name, Type: abi.Type{Struct: palette, Size: 68}}}
	}
	want := []abi.Resource{
		{Name: "indices", Kind: abi.KindTexture2D, Count: 1, Component: abi.ComponentU32, Element: &abi.Type{Scalar: abi.ScalarUint32, Size: 4}},
		{Name: "mask", Kind: abi.KindTexture2D, Register: 1, Count: 1, Component: abi.ComponentF32, Element: &abi.Type{Scalar: abi.ScalarFloat32, Size: 4}},
		{Name: "palettes", Kind: abi.KindTBuffer, Register: 2, Count: 3, Size: 80, Fields: holding("palettes")},
		{Name: "overrides", Kind: abi.KindTBuffer, Space: 1, Register: 1, Count: 2, Size: 80, Fields: holding("overrides")},
	}
	containerTwins(t, func(t *testing.T, r containerReader) {
		containerEqual(t, want, r.read(t, "layout/texture_buffer_view_arrays.dxil", abi.Options{}).Resources)
	})
}

// DXC's own reflection fails on this one too.
func TestRootSignaturesThatDXCNeverChecked(t *testing.T) {
	functions := []abi.Function{
		{Name: "HeatmapRayGen", MangledName: "\x01?HeatmapRayGen@@YAXXZ", Stage: abi.StageRayGeneration, Resources: []string{"Heatmap"}, ResourceIndexes: []uint32{0}},
		{Name: "ClearHeatmapCS", MangledName: "ClearHeatmapCS", Stage: abi.StageCompute, Threads: [3]uint32{64, 1, 1}, Resources: []string{"Heatmap"}, ResourceIndexes: []uint32{0}},
	}
	subobjects := []abi.Subobject{
		{Name: "PlaceholderGlobals", Kind: abi.SubobjectGlobalRootSignature, RootSignature: &abi.RootSignature{
			Version:    abi.RootVersion11,
			Parameters: []abi.RootParameter{{Type: abi.ParameterCBV}, {Type: abi.ParameterTable}, {Type: abi.ParameterSRV}},
		}},
		{Name: "RasterLocals", Kind: abi.SubobjectLocalRootSignature, RootSignature: &abi.RootSignature{
			Version: abi.RootVersion11, Flags: 0x40 | 0x80, // stream output, local
			Parameters: []abi.RootParameter{{Type: abi.ParameterCBV, Register: 1, Visibility: abi.VisibilityPixel}},
		}},
	}
	containerTwins(t, func(t *testing.T, r containerReader) {
		s := r.read(t, "subobjects/unchecked_signatures.dxil", abi.Options{})
		containerEqual(t, functions, s.Functions, cmpopts.IgnoreFields(abi.Function{}, "Features"))
		containerEqual(t, subobjects, s.Subobjects)
	})
}

func TestWhatEachBuildLacks(t *testing.T) {
	const unasked = abi.MissingTypes | abi.MissingOps | abi.MissingHeap | abi.MissingNestedUsage | abi.MissingGroupShared | abi.MissingCalls
	all := abi.Options{Ops: true, Heap: true, Usage: true, Digest: true}
	containerTwins(t, func(t *testing.T, r containerReader) {
		for _, c := range []struct {
			name    string
			opts    abi.Options
			missing abi.Missing
			digest  abi.Digest
		}{
			{"struct_nested_debug", abi.Options{}, unasked, abi.DigestUnchecked},
			{"struct_nested_debug", abi.Options{Ops: true}, unasked &^ abi.MissingOps, abi.DigestUnchecked},
			{"struct_nested_debug", abi.Options{Heap: true}, unasked &^ abi.MissingHeap, abi.DigestUnchecked},
			{"struct_nested_validator_1_0", all, abi.MissingTypes, abi.DigestSigned},
			{"struct_nested_debug", all, abi.MissingTypes, abi.DigestSigned},
			{"struct_nested_unsigned", all, abi.MissingTypes, abi.DigestUnsigned},
			{"struct_nested_stripped", all, abi.MissingTypes | abi.MissingNames | abi.MissingLayouts, abi.DigestSigned},
			{"library_raytracing_stripped", all, abi.MissingTypes | abi.MissingLayouts, abi.DigestSigned},
			{"struct_nested_reflection_only", all, unasked | abi.MissingRootSignature | abi.MissingFeatures, abi.DigestUnchecked},
		} {
			s := r.read(t, "containers/"+c.name+".dxil", c.opts)
			if s.Origin != abi.OriginDXIL || s.Missing != c.missing || s.Digest != c.digest || (len(s.Ops) == 0) != (c.missing&abi.MissingOps != 0) {
				t.Errorf("%s: %v with %d ops lacks %q and is %v; want %q and %v", c.name, s.Origin, len(s.Ops), s.Missing, s.Digest, c.missing, c.digest)
			}
		}
	})
}

// Builds without signature parts or their order have them read from the metadata.
func TestSignaturesAreAlikeInEveryBuild(t *testing.T) {
	containerTwins(t, func(t *testing.T, r containerReader) {
		want := r.read(t, "layout/struct_nested.dxil", abi.Options{})
		for _, path := range glob(t, "containers/struct_nested_*.dxil") {
			got := r.read(t, path, abi.Options{})
			containerEqual(t, want.Inputs, got.Inputs, cmpopts.IgnoreFields(abi.SignatureElement{}, "Used"))
			containerEqual(t, want.Outputs, got.Outputs)
		}
	})
}

func TestStrippedContainerWithItsReflection(t *testing.T) {
	containerTwins(t, func(t *testing.T, r containerReader) {
		for _, stripped := range glob(t, "containers/*_stripped.dxil") {
			name := strings.TrimSuffix(stripped, "stripped.dxil")
			for _, reflection := range glob(t, "containers/*_reflection_only.dxil") {
				got, err := r.reflect(readFile(t, stripped), abi.Options{Ops: true, Reflection: readFile(t, reflection)})
				if !strings.HasPrefix(reflection, name) {
					if e, ok := errors.AsType[*abi.FormatError](err); !ok || e.Fault != abi.FaultWrongKind {
						t.Errorf("%s with %s: %v", stripped, reflection, err)
					}
					continue
				}
				if err != nil {
					t.Fatal(err)
				}
				got = got.Clone()
				containerEqual(t, r.read(t, name+"unsigned.dxil", abi.Options{Ops: true}), got, cmpopts.IgnoreFields(abi.Shader{}, "Parts"))
			}
		}
	})
}

// Shaders of one stage and model differ in little but their resources.
func TestReflectionOfASimilarShaderIsRefused(t *testing.T) {
	containerTwins(t, func(t *testing.T, r containerReader) {
		for _, pair := range [][2]string{
			{"containers/struct_nested_stripped.dxil", "layout/array_tail_packing.dxil"},
			{"containers/struct_nested_stripped.dxil", "layout/struct_empty.dxil"},
			{"containers/auto_allocation_classes_stripped.dxil", "resources/uav_counters.dxil"},
			{"containers/library_raytracing_stripped.dxil", "containers/library_raytracing_validator_1_4.dxil"},
		} {
			_, err := r.reflect(readFile(t, pair[0]), abi.Options{Reflection: readFile(t, pair[1])})
			if err == nil || !strings.Contains(err.Error(), "another shader") {
				t.Errorf("%s with %s: %v", pair[0], pair[1], err)
			}
		}
	})
}

func TestEveryTruncationIsAnError(t *testing.T) {
	var r fast.Reflector
	for _, path := range containerPaths(t) {
		data := readFile(t, path)
		var betweenParts []int // where a -Fre file cannot be told from a whole one
		if strings.Contains(path, "reflection_only") {
			s, _ := r.Reflect(data)
			for _, p := range s.Parts {
				betweenParts = append(betweenParts, int(p.Offset+p.Size))
			}
		}
		for size := range len(data) {
			if slices.Contains(betweenParts, size) {
				continue
			}
			cut := data[:size:size]
			_, err := r.Reflect(cut)
			errs := []error{err}
			if size < 256 || size%16 == 0 || size > len(data)-16 { // All three start with the same header.
				_, registers := r.Bindings(cut)
				_, plain := ref.Reflect(cut)
				errs = append(errs, registers, plain)
			}
			for _, err := range errs {
				if _, ok := errors.AsType[*abi.FormatError](err); !ok {
					t.Fatalf("%s cut to %d of %d bytes gives %v", path, size, len(data), err)
				}
			}
		}
	}
}
