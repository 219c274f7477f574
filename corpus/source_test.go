package corpus

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// reflectSource reflects a case with the arguments on its first line.
func reflectSource(t *testing.T, r *hlsl.Reflector, path string) (*abi.Shader, abi.Diagnostics) {
	t.Helper()
	opts, err := hlsl.ParseArgs(dxcArgs(t, path), os.ReadFile)
	if err != nil {
		t.Fatal(err)
	}
	shader, diagnostics, _ := r.Reflect(os.DirFS(filepath.Dir(path)), filepath.Base(path), opts)
	return shader, diagnostics
}

// eachCompiledSource runs test on what each source that DXC compiles gives, without its unused resources.
func eachCompiledSource(t *testing.T, test func(t *testing.T, path string, s *abi.Shader)) {
	var r hlsl.Reflector
	for _, path := range slices.Concat(glob(t, "*/*.hlsl"), glob(t, "*/*/*.hlsl")) {
		if !exists(sibling(path, ".dxil")) {
			continue
		}
		t.Run(filepath.ToSlash(path), func(t *testing.T) {
			s, diags := reflectSource(t, &r, path)
			if s == nil {
				t.Fatal(diags)
			}
			s = s.Clone()
			s.Resources = slices.DeleteFunc(s.Resources, func(r abi.Resource) bool { return r.Unused })
			test(t, path, s)
		})
	}
}

func TestSourceAnswers(t *testing.T) {
	eachCompiledSource(t, func(t *testing.T, path string, s *abi.Shader) {
		if exists(sibling(path, ".json")) {
			ignored := []string{"ops", "heap"}
			if strings.Contains(path, "noinline_") || strings.Contains(path, "library_calls") { // DXC lists internal functions; TestSourceEqualsContainer compares the rest.
				ignored = append(ignored, "functions")
			}
			matchAnswer(t, path, s, ignored...)
		}
	})
}

// The container holds more than the answers do: names of structs, sizes, strides and order.
func TestSourceEqualsContainer(t *testing.T) {
	const heaps = abi.FeatureResourceHeapIndexing | abi.FeatureSamplerHeapIndexing
	onlyWhatSourceShows := cmp.Options{
		cmpopts.EquateEmpty(), cmpopts.IgnoreTypes(abi.Position{}),
		cmp.Comparer(func(a, b abi.Features) bool { return a&heaps == b&heaps }),
		cmp.Comparer(sameSourceField),
		cmpopts.IgnoreFields(abi.Shader{}, "File", "Origin", "Missing", "Parts", "Types"),
		cmpopts.IgnoreFields(abi.Resource{}, "Binding"),
		cmpopts.IgnoreFields(abi.Function{}, "MangledName", "ResourceIndexes", "Dependencies", "Payload", "Attributes"),
		cmpopts.IgnoreFields(abi.Shader{}, "Payload", "PayloadQualifiers", "Approximate"), cmpopts.IgnoreFields(abi.NodeRecord{}, "Type"),
		cmpopts.IgnoreFields(abi.RayCall{}, "Type"),
		cmpopts.SortSlices(func(a, b abi.Function) bool { return a.Name < b.Name }),
		cmpopts.SortSlices(func(a, b abi.Subobject) bool { return a.Name < b.Name }),
		cmpopts.SortSlices(func(a, b string) bool { return a < b }),
	}
	var r fast.Reflector
	eachCompiledSource(t, func(t *testing.T, path string, got *abi.Shader) {
		want, err := r.ReflectWith(readFile(t, sibling(path, ".dxil")), abi.Options{Usage: true})
		if err != nil {
			t.Fatal(err)
		}
		if want.Missing&(abi.MissingNames|abi.MissingLayouts|abi.MissingSignatures) != 0 {
			t.Skip("the container is stripped")
		}
		inlineCallees(want)
		for i := range min(len(want.Resources), len(got.Resources)) {
			if r := &want.Resources[i]; r.Kind == abi.KindTBuffer || membersDiffer[filepath.ToSlash(path)] != "" {
				clearMarks(r.Fields)
				clearMarks(got.Resources[i].Fields)
			}
		}
		for i := range min(len(want.Inputs), len(got.Inputs)) {
			if isReadInSecret(path, want.Stage, &want.Inputs[i]) {
				want.Inputs[i].Used = got.Inputs[i].Used
			}
		}
		diff := cmp.Diff(want, got, onlyWhatSourceShows)
		if diff != "" {
			t.Errorf("differs from the container (-want +got):\n%s", diff)
		}
	})
}

// membersDiffer has the cases whose containers say less well than their sources which members are read.
var membersDiffer = map[string]string{
	"layout/bitfields.hlsl":                   "a container shows which integer is read, and not which of its bitfields",
	"layout/bitfields_mixed_widths.hlsl":      "likewise",
	"layout/matrix_64bit.hlsl":                "DXC reads 64-bit matrices at the offsets of other members",
	"layout/matrix_single_row_or_column.hlsl": "DXC reads a matrix of one column at the offset of another member",
	"frontend/include_search_paths.hlsl":      "the offset of decalColors[n - 1] starts outside that member",
	"stages/members_of_every_width.hlsl":      "likewise that of steps[i - 1]",
}

func clearMarks(fields []abi.Field) {
	for i := range fields {
		fields[i].Unused, fields[i].DynamicIndex = false, false
		if s := fields[i].Type.Struct; s != nil {
			clearMarks(s.Fields)
		}
	}
}

// isReadInSecret reports whether DXC reads an input by an operation that it leaves out of the signature's mask.
func isReadInSecret(path string, stage abi.Stage, e *abi.SignatureElement) bool {
	byGetAttributeAtVertex := filepath.Base(path) == "pixel_derivatives.hlsl" && e.Semantic == "CORNER"
	return byGetAttributeAtVertex || e.SystemValue == abi.SystemSampleIndex || e.SystemValue == abi.SystemPrimitiveID && stage == abi.StageGeometry
}

// inlineCallees makes a container's functions look as they do from source, where every call
// counts as inlined.
func inlineCallees(s *abi.Shader) {
	var exported []abi.Function
	for i, f := range s.Functions {
		for callee := range s.Callees(i) {
			f.Resources = slices.Concat(f.Resources, callee.Resources)
		}
		f.Resources, f.Callees = slices.Compact(slices.Sorted(slices.Values(f.Resources))), nil
		if !f.Internal {
			exported = append(exported, f)
		}
	}
	s.Functions = exported
}

// sameSourceField compares all but what only source knows, faster than cmp can.
func sameSourceField(a, b abi.Field) bool {
	x, y := a.Type.Struct, b.Type.Struct
	a.Pos, a.Placed, a.Type.Struct = b.Pos, b.Placed, nil
	b.Type.Struct = nil
	if same := reflect.DeepEqual(a, b); !same || x == nil || y == nil {
		return same && x == y
	}
	return x.Name == y.Name && x.Size == y.Size && slices.EqualFunc(x.Fields, y.Fields, sameSourceField)
}

func TestSourceRejected(t *testing.T) {
	var r hlsl.Reflector
	blamed := regexp.MustCompile(`(\w+\.\w+:\d+:)\d+: (?:fatal )?error`)
	refused := func(t *testing.T, path string) {
		s, diags := reflectSource(t, &r, path)
		if s != nil || diags.Err() == nil {
			t.Fatalf("accepted, with %v", diags)
		}
		if line := blamed.FindSubmatch(readFile(t, sibling(path, ".txt"))); line != nil && !strings.Contains(diags.Error(), string(line[1])) {
			t.Errorf("DXC points at %s but the errors are:\n%v", line[1], diags)
		}
	}
	eachCase(t, "rejected/*.hlsl", refused)
	eachCase(t, "rejected_rootsig/subobject_*.hlsl", refused)
}
