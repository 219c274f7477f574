package fuzz

import (
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fuzz/internal/build"
	"github.com/dxabi/dxabi/ref"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

const containerNoCode = abi.MissingTypes | abi.MissingOps | abi.MissingHeap | abi.MissingLayouts |
	abi.MissingNestedUsage | abi.MissingState | abi.MissingGroupShared | abi.MissingCalls

// containerComesBack writes parts in any order, beside one of an unknown kind, and expects want.
func containerComesBack(t *rapid.T, want *abi.Shader, parts ...build.Part) {
	t.Helper()
	parts = rapid.Permutation(append(parts, build.Part{Tag: "ODD\x00", Data: []byte{1, 2, 3}})).Draw(t, "order")
	want.Parts = nil
	at := uint32(32 + 4*len(parts))
	for _, p := range parts {
		size := uint32(len(p.Data))
		want.Parts = append(want.Parts, abi.Part{Tag: abi.FourCC([]byte(p.Tag)), Offset: at + 8, Size: size, Unknown: p.Tag == "ODD\x00"})
		at += 8 + size
	}
	agree(t, want, containerShader(t, parts...))
}

func TestPipelinePartsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, version := containerPipeline.Draw(t, "shader").Clone(), rapid.IntRange(0, 4).Draw(t, "version")
		if version == 0 { // which has neither the order of declaration nor the stage
			s.Inputs, s.Outputs, s.PatchConstants = containerByRegister(s.Inputs), containerByRegister(s.Outputs), nil
		}
		parts := []build.Part{
			build.PSV(s, version), build.Features(s.Features),
			build.Signature("ISG1", containerByRegister(s.Inputs), false),
			build.Signature("OSG1", containerByRegister(s.Outputs), true),
			build.Signature("PSG1", containerByRegister(s.PatchConstants), s.Stage != abi.StageDomain),
		}
		s.Origin, s.Missing = abi.OriginDXIL, containerNoCode|abi.MissingNames
		containerForget(s, version)
		containerComesBack(t, s, parts...)
	})
}

// containerForget drops what a version of PSV0 does not have.
func containerForget(s *abi.Shader, version int) {
	if version < 3 {
		s.Entry = ""
	}
	if version < 2 {
		s.Threads = [3]uint32{}
		for i, r := range s.Resources {
			implied := r.Class >= abi.ClassCBV || r.Kind == abi.KindStructuredBuffer || r.Kind == abi.KindRawBuffer && r.Class == abi.ClassUAV
			if !implied {
				s.Resources[i].Kind = abi.KindInvalid
			}
		}
	}
	if version < 1 {
		s.Stage, s.PayloadSize = abi.StageNone, 0
	}
}

func TestRuntimeDataComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := containerLibrary.Draw(t, "library").Clone()
		part := build.RDAT(s, rapid.Bool().Draw(t, "long"))
		s.Origin, s.Missing = abi.OriginDXIL, containerNoCode
		containerComesBack(t, s, part)
	})
}

func containerSortByClass(resources []abi.Resource) {
	order := []abi.Class{abi.ClassCBV, abi.ClassSampler, abi.ClassSRV, abi.ClassUAV}
	slices.SortStableFunc(resources, func(a, b abi.Resource) int { return slices.Index(order, a.Class) - slices.Index(order, b.Class) })
}

func TestFXCPartsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := containerFXCShader.Draw(t, "shader").Clone()
		s.Inputs = []abi.SignatureElement{{Semantic: "TEXCOORD", Index: 2, Register: 1, Mask: 7, Used: 3, Type: abi.ScalarFloat32}}
		outputs := containerPick(t, "outputs", "OSGN", "OSG5", "OSG1")
		for name, value := range map[string]abi.SystemValue{
			"SV_TARGET": abi.SystemTarget, "SV_Depth": abi.SystemDepth, "sv_coverage": abi.SystemCoverage, "SV_StencilRef": abi.SystemStencilRef,
			"SV_DepthLessEqual": abi.SystemDepthLessEqual, "SV_DepthGreaterEqual": abi.SystemDepthGreaterEqual,
		} {
			s.Outputs = append(s.Outputs, abi.SignatureElement{Semantic: name, SystemValue: value, Mask: 3, Used: 1, Type: abi.ScalarUint32})
		}
		if outputs != "OSGN" {
			s.Outputs[0].Stream = 2
		}
		stripped := []build.Part{
			build.Tokens(s), build.Features(s.Features), build.Signature("ISGN", s.Inputs, false), build.Signature(outputs, s.Outputs, true),
		}
		whole := append(slices.Clone(stripped), build.RDEF(s))
		containerSortByClass(s.Resources)
		s.Origin, s.Missing = abi.OriginDXBC, abi.MissingTypes|abi.MissingOps|abi.MissingNestedUsage
		if s.Stage == abi.StageGeometry {
			s.Geometry.Instances = 1
		}
		containerComesBack(t, s, whole...)

		for i := range s.Resources {
			r := &s.Resources[i]
			if s.Missing |= abi.MissingNames; r.Fields != nil || r.Stride != 0 {
				s.Missing |= abi.MissingLayouts
			}
			if r.Name, r.Fields, r.Element = "", nil, nil; r.Kind == abi.KindTBuffer {
				r.Size = 0
			}
		}
		containerComesBack(t, s, stripped...)
	})
}

// A diff of an FXC build against a DXC build is of use only if equal layouts come
// out equal, down to the sizes and strides that RDEF leaves to be worked out.
func TestRDEFFollowsDXCsConventions(t *testing.T) {
	compared := 0
	for _, pattern := range []string{"layout/*.dxil", "resources/*.dxil"} {
		for _, data := range corpusFiles(t, pattern) {
			s, err := ref.Reflect(data)
			if err != nil {
				t.Fatal(err)
			}
			s.Stage, s.Model = abi.StagePixel, abi.Model{Major: 5, Minor: 1}
			s.Resources = slices.DeleteFunc(s.Resources, func(r abi.Resource) bool { return !containerFXCHas(r) })
			got := containerShader(t, build.RDEF(s), build.Tokens(s))
			agree(t, s.Resources, got.Resources, cmpopts.IgnoreFields(abi.Field{}, "Placed"))
			compared += len(s.Resources)
		}
	}
	if compared < 250 {
		t.Errorf("only %d resources were compared", compared)
	}
}

// containerFXCHas reports whether FXC could have written r.
func containerFXCHas(r abi.Resource) bool {
	switch {
	case r.Kind > abi.KindTBuffer, r.Register == abi.NoRegister, r.Class == abi.ClassUAV && r.Samples != 0:
		return false
	case r.Kind == abi.KindStructuredBuffer:
		return containerFXCHasType(*r.Element)
	case r.Element != nil:
		return r.Element.Scalar >= abi.ScalarInt32 && r.Element.Scalar <= abi.ScalarUint32 || r.Element.Scalar == abi.ScalarFloat32 && r.Element.Columns != 1
	}
	return containerFXCHasType(abi.Type{Struct: &abi.Struct{Fields: r.Fields}})
}

func containerFXCHasType(t abi.Type) bool {
	if t.Struct == nil {
		return build.HasScalar(t.Scalar) && t.Columns <= 4 && len(t.Dims) <= 1
	}
	return len(t.Dims) <= 1 && !slices.ContainsFunc(t.Struct.Fields, func(f abi.Field) bool { return f.BitWidth != 0 || !containerFXCHasType(f.Type) })
}
