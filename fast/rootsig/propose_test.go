package rootsig_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/rootsig"
)

func texture(name string, space abi.Space, register abi.Register, count abi.Count) abi.Resource {
	return abi.Resource{Name: name, Class: abi.ClassSRV, Kind: abi.KindTexture2D, Space: space, Register: register, Count: count}
}

func stage(s abi.Stage, resources ...abi.Resource) *abi.Shader {
	return &abi.Shader{Stage: s, Resources: resources}
}

func TestProposedParameters(t *testing.T) {
	unused := texture("unused", 0, 9, 1)
	unused.Unused = true
	library := stage(abi.StageLibrary, texture("global", 0, 0, 1), texture("local", 1, 0, 1))
	library.Subobjects = []abi.Subobject{{Kind: abi.SubobjectLocalRootSignature, RootSignature: parse(t, "DescriptorTable(SRV(t0, space=1))")}}
	for want, shaders := range map[string][]*abi.Shader{
		"DescriptorTable(SRV(t0, numDescriptors=3), SRV(t4))": {
			stage(abi.StageCompute, texture("c", 0, 4, 1), texture("b", 0, 1, 2), texture("a", 0, 0, 1), unused)},
		"DescriptorTable(SRV(t0), VERTEX), DescriptorTable(SRV(t0), PIXEL)": {
			stage(abi.StagePixel, texture("albedo", 0, 0, 1)), stage(abi.StageVertex, texture("height", 0, 0, 1))},
		"DescriptorTable(SRV(t0, numDescriptors=4))": {
			stage(abi.StagePixel, texture("a", 0, 0, 2)), stage(abi.StageCompute, texture("b", 0, 1, 3))},
		"DescriptorTable(SRV(t2, numDescriptors=unbounded, offset=0, flags=DESCRIPTORS_VOLATILE), SRV(t0, numDescriptors=unbounded, space=1, offset=0, flags=DESCRIPTORS_VOLATILE), MESH)": {
			stage(abi.StageMesh, texture("a", 0, 2, abi.Unbounded), texture("b", 1, 0, abi.Unbounded))},
		"DescriptorTable(SRV(t0))": {library},
	} {
		rs, err := rootsig.Propose(shaders)
		if err != nil {
			t.Fatal(err)
		}
		rs.Flags = 0
		if got, err := rootsig.Format(rs); strings.ReplaceAll(got, "visibility=SHADER_VISIBILITY_", "") != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}

func TestProposedFlags(t *testing.T) {
	const tessellation = abi.RootDenyHull | abi.RootDenyDomain | abi.RootDenyGeometry
	for want, shaders := range map[abi.RootFlags][]*abi.Shader{
		abi.RootSamplerHeapIndexed: {{Stage: abi.StageCompute, Features: abi.FeatureSamplerHeapIndexing}},
		tessellation | abi.RootAllowInputLayout | abi.RootDenyVertex | abi.RootResourceHeapIndexed: {
			{Stage: abi.StageVertex, Inputs: []abi.SignatureElement{{Semantic: "POSITION"}}},
			{Stage: abi.StagePixel, Features: abi.FeatureResourceHeapIndexing}},
		tessellation | abi.RootDenyVertex | abi.RootDenyPixel | abi.RootDenyAmplification: {stage(abi.StageMesh, texture("a", 0, 0, 1))},
	} {
		if rs, err := rootsig.Propose(shaders); err != nil || rs.Flags != want {
			t.Errorf("got %+v (%v), want flags %#x", rs, err, want)
		}
	}
}

func TestProposeRefuses(t *testing.T) {
	for want, s := range map[string]*abi.Shader{
		"has no register": stage(abi.StageLibrary, texture("a", 0, abi.NoRegister, 1)),
		"reserved":        stage(abi.StagePixel, texture("a", 0xfffffff0, 0, 1)),
		"does not list":   {Stage: abi.StagePixel, Missing: abi.MissingResources},
	} {
		if _, err := rootsig.Propose([]*abi.Shader{s}); !errors.Is(err, rootsig.ErrUncoverable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
