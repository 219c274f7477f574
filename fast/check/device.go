package check

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
)

// A Device is the least capable GPU that must run the shaders. What is zero or nil is not checked.
type Device struct {
	Model       abi.Model
	Features    []string // the optional features that it has, from [FeatureNames]
	BindingTier int      // its D3D12_RESOURCE_BINDING_TIER, from 1 to 3
	Pos         abi.Position
}

// The optional features that a stage needs.
const (
	featureRaytracing  = "raytracing"
	featureMeshShaders = "meshShaders"
	featureWorkGraphs  = "workGraphs"
)

// alwaysPresent are the flags of a container that every Direct3D 12 device meets, or that
// count towards the binding tier.
const alwaysPresent = abi.FeatureRawBuffersVia4X | abi.FeatureMinimumPrecision | abi.FeatureShaderExtensions |
	abi.FeatureLevel9ComparisonFiltering | abi.FeatureUAVsAtEveryStage | abi.FeatureResourceHeapIndexing | abi.FeatureSamplerHeapIndexing

// FeatureNames lists the optional features that a [Device] can have.
func FeatureNames() []string {
	const named = abi.FeatureExtendedCommandInfo<<1 - 1 - abi.FeatureSamplerHeapIndexing<<1
	return append([]string{featureRaytracing, featureMeshShaders, featureWorkGraphs}, flagNames(named)...)
}

func flagNames(flags abi.Features) (names []string) {
	for flags &^= alwaysPresent; flags != 0; flags &= flags - 1 {
		names = append(names, (flags & -flags).String())
	}
	return names
}

// featuresOf lists the optional features that s is known to need.
func featuresOf(s *abi.Shader) []string {
	stages := []abi.Stage{s.Stage}
	for i := range s.Functions {
		stages = append(stages, s.Functions[i].Stage)
	}
	var names []string
	if slices.ContainsFunc(stages, isRayStage) {
		names = append(names, featureRaytracing)
	}
	if slices.Contains(stages, abi.StageMesh) || slices.Contains(stages, abi.StageAmplification) {
		names = append(names, featureMeshShaders)
	}
	if slices.Contains(stages, abi.StageNode) {
		names = append(names, featureWorkGraphs)
	}
	return append(names, flagNames(s.Features)...)
}

func isRayStage(stage abi.Stage) bool {
	return stage >= abi.StageRayGeneration && stage <= abi.StageCallable
}

// tierLimits are the most descriptors of each class in a stage's tables, for tiers 1 and 2
// ("Levels of Hardware Support"). Tier 3 has no limits. Tier 1 has only 8 UAVs at feature level 11_0.
var tierLimits = [...]map[abi.Class]uint64{
	{abi.ClassCBV: 14, abi.ClassSRV: 128, abi.ClassUAV: 64, abi.ClassSampler: 16},
	{abi.ClassCBV: 14, abi.ClassUAV: 64},
}

// A tierNeed is a resource binding tier, with the reason for it.
type tierNeed struct {
	tier    int
	reason  string // the rest of a sentence about the shader
	certain bool   // false if a root signature could bind some of the resources outside tables
}

// bindingTierOf gives the lowest tier for s under a root signature. If that is nil, it counts
// the shader's own resources.
func bindingTierOf(s *abi.Shader, rs *abi.RootSignature) tierNeed {
	if rootslot.HeapFlags(s.Features) != 0 {
		return tierNeed{3, "indexes a descriptor heap", true}
	}
	counts, holder := map[abi.Class]uint64{}, "uses"
	if rs == nil {
		for _, r := range usedResources(nil, s) {
			counts[r.Class] += uint64(r.Count)
		}
	} else {
		holder = "has a root signature whose tables hold"
		visibility, _ := rootslot.Access(s.Stage)
		for _, p := range rs.Parameters {
			for _, r := range p.Ranges {
				if r.Class == abi.ClassUAV || p.Visibility == abi.VisibilityAll || p.Visibility == visibility {
					counts[r.Class] += uint64(r.Count)
				}
			}
		}
	}
	for tier, limits := range slices.Backward(tierLimits[:]) {
		for _, class := range [...]abi.Class{abi.ClassCBV, abi.ClassSRV, abi.ClassUAV, abi.ClassSampler} {
			switch most, limited := limits[class]; {
			case !limited || counts[class] <= most:
			case counts[class] >= uint64(abi.Unbounded):
				return tierNeed{tier + 2, fmt.Sprintf("%s an unbounded array of %c registers", holder, class.Letter()), true}
			default:
				return tierNeed{tier + 2, fmt.Sprintf("%s %d %c registers", holder, counts[class], class.Letter()), rs != nil}
			}
		}
	}
	return tierNeed{tier: 1, certain: true}
}

// device checks that the least capable GPU can run s. rs is its root signature, or nil.
func (c *checker) device(s *abi.Shader, rs *abi.RootSignature, d *Device) {
	if d == nil || s.Stage == abi.StageNone {
		return
	}
	const here = "the device is described here"
	if d.Model != (abi.Model{}) && !d.Model.AtLeast(s.Model.Major, s.Model.Minor) && s.Model != linkingModel {
		c.fail(CodeDevice, fileOf(s), "the shader is compiled for shader model %v, and the device has only %v", s.Model, d.Model).
			also(d.Pos, here).fix("compile it for %v, or raise the device's model", d.Model)
	}
	for _, name := range featuresOf(s) {
		if d.Features != nil && !slices.Contains(d.Features, name) {
			c.fail(CodeDevice, fileOf(s), "the shader needs the optional feature %q, which the device does not have", name).
				also(d.Pos, here).fix("do without it, or add it to the device's features")
		}
	}
	if d.Features != nil && (s.Origin == abi.OriginSource || s.Missing&abi.MissingFeatures != 0) {
		c.warn(CodeNotChecked, d.Pos, "of the device's features, only those of a stage were checked for shaders that are not whole containers, since the others depend on the compiled code").
			fix("check the compiled shaders too")
	}
	if d.BindingTier == 0 || d.BindingTier > len(tierLimits) {
		return
	}
	if need := bindingTierOf(s, rs); need.tier > d.BindingTier {
		c.add(errorIf(need.certain), CodeDevice, fileOf(s), "the shader %s, which needs resource binding tier %d, and the device has tier %d", need.reason, need.tier, d.BindingTier).
			also(d.Pos, here).fix("bind fewer descriptors through tables, or raise the device's binding tier")
	}
}
