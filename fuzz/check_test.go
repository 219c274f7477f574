package fuzz

import (
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/rootsig"
	"pgregory.net/rapid"
)

// checkDrawShader gives a shader whose own resources do not overlap, in few
// enough registers that those of two shaders often do.
func checkDrawShader(t *rapid.T) *abi.Shader {
	upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "value") }
	s := &abi.Shader{
		Stage: rapid.SampledFrom([]abi.Stage{
			abi.StageVertex, abi.StagePixel, abi.StageHull, abi.StageDomain, abi.StageGeometry,
			abi.StageMesh, abi.StageAmplification, abi.StageCompute, abi.StageLibrary,
		}).Draw(t, "stage"),
		Features: abi.Features(upTo(3)) * abi.FeatureResourceHeapIndexing,
		Inputs:   make([]abi.SignatureElement, upTo(1)),
	}
	kinds := [][]abi.Kind{
		abi.ClassSRV: {abi.KindTexture2D, abi.KindTBuffer, abi.KindRawBuffer}, abi.ClassUAV: {abi.KindTypedBuffer, abi.KindStructuredBuffer},
		abi.ClassCBV: {abi.KindCBuffer}, abi.ClassSampler: {abi.KindSampler},
	}
	for class := range abi.ClassSampler + 1 {
		for space := range abi.Space(upTo(2)) {
			next := abi.Register(0)
			for range rapid.SampledFrom([]int{1, 2, 3, 20}).Draw(t, "resources") {
				r := abi.Resource{
					Name: string(rune('a' + upTo(1))), Class: class, Kind: rapid.SampledFrom(kinds[class]).Draw(t, "kind"),
					Space: space, Register: next + abi.Register(upTo(2)), Count: abi.Count(max(1, upTo(3))),
				}
				s.Resources, next = append(s.Resources, r), r.Register+abi.Register(r.Count)
			}
			if upTo(3) == 3 {
				s.Resources[len(s.Resources)-1].Count = abi.Unbounded
			}
		}
	}
	if s.Stage == abi.StageLibrary {
		f := abi.Function{Name: "f", Stage: rapid.SampledFrom([]abi.Stage{abi.StageMiss, abi.StagePixel}).Draw(t, "function"), Features: s.Features}
		for i := range s.Resources {
			f.ResourceIndexes = append(f.ResourceIndexes, uint32(i))
		}
		s.Functions = []abi.Function{f}
	}
	return s
}

// Whatever is proposed passes the check without so much as a warning, also after
// a trip through its text, and needs each of its parameters.
func TestProposalsPassTheCheck(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shaders := rapid.SliceOfN(rapid.Custom(checkDrawShader), 1, 5).Draw(t, "shaders")
		proposal, err := rootsig.Propose(shaders)
		agree(t, nil, err)
		text, err := rootsig.Format(proposal)
		agree(t, nil, err)
		rs, err := rootsig.Parse(text, rootsig.ParseOptions{})
		agree(t, nil, err)
		findings := func() (all abi.Diagnostics) {
			for _, s := range shaders {
				all = append(all, check.Shader(s, check.Options{RootSignature: rs})...)
			}
			return all
		}
		if all := findings(); len(all) > 0 {
			t.Fatalf("%s\n%v", text, all)
		}
		if n := len(rs.Parameters); n > 0 {
			i := rapid.IntRange(0, n-1).Draw(t, "dropped")
			if rs.Parameters = slices.Delete(rs.Parameters, i, i+1); len(findings()) == 0 {
				t.Fatalf("parameter %d of %s is not needed", i, text)
			}
		}
	})
}

// FuzzCheck holds that any two containers that can be read can be checked, and
// that the verdict on them as a pipeline does not depend on their order.
func FuzzCheck(f *testing.F) {
	files := corpusFiles(f, "pipelines/*/*.dxil")
	for i := 1; i < len(files); i++ {
		f.Add(files[i-1], files[i])
	}
	for _, data := range corpusFiles(f, "rootsig/*.dxil") {
		f.Add(data, files[0])
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		a, errA := new(fast.Reflector).ReflectWith(first, abi.Options{Ops: true})
		b, errB := new(fast.Reflector).ReflectWith(second, abi.Options{Ops: true})
		if errA != nil || errB != nil {
			return
		}
		check.Shader(a, check.Options{RootSignature: b.RootSignature})
		check.Pipeline([]*abi.Shader{a}, check.Options{Subobjects: b.Subobjects, Collection: true})
		_, forward := check.Pipeline([]*abi.Shader{a, b}, check.Options{})
		_, backward := check.Pipeline([]*abi.Shader{b, a}, check.Options{})
		if (forward.Err() == nil) != (backward.Err() == nil) {
			t.Fatalf("one order gives\n%v\nand the other\n%v", forward, backward)
		}
	})
}
