package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
)

// stageOrder is the order in which data passes through the stages that a
// pipeline state object can have.
var stageOrder = [...]abi.Stage{
	abi.StageCompute, abi.StageAmplification, abi.StageMesh,
	abi.StageVertex, abi.StageHull, abi.StageDomain, abi.StageGeometry, abi.StagePixel,
}

// stages checks a compute, raster or mesh pipeline. It reorders shaders.
func (c *checker) stages(shaders []*abi.Shader, opts Options) {
	slices.SortStableFunc(shaders, func(a, b *abi.Shader) int {
		return slices.Index(stageOrder[:], a.Stage) - slices.Index(stageOrder[:], b.Stage)
	})
	own := make([]*signature, len(shaders))
	for i, s := range shaders {
		own[i] = c.shader(s)
	}
	host := c.hostSignature(opts.RootSignature)
	if !c.sequence(shaders) {
		return
	}
	for i := 1; i < len(shaders); i++ {
		c.link(shaders[i-1], shaders[i], opts.RasterizedStream)
	}
	if last := shaders[len(shaders)-1]; last.Stage == abi.StagePixel {
		c.unwrittenTargets(last, opts.RenderTargets)
	}
	c.tessellation(shaders)
	c.mixedCompilers(shaders)
	if first := shaders[0]; first.Stage == abi.StageMesh && first.PayloadSize != 0 {
		c.warn(CodeMeshPayload, fileOf(first), "the mesh shader takes a payload of %d bytes, and no amplification shader sends one", first.PayloadSize).
			fix("add the amplification shader, or remove the payload")
	}
	shared := host
	if host == nil {
		shared = c.sharedSignature(shaders, own)
	}
	for i, s := range shaders {
		if shared != nil && (own[i] == nil || host != nil && !host.equal(own[i])) {
			c.bind(s, shared)
		}
	}
	c.registerConflicts(shaders, shared)
}

// mixedCompilers finds FXC's bytecode beside DXIL. A mesh pipeline cannot have it at all. For
// other pipelines no specification says so, though engines report that creation fails.
func (c *checker) mixedCompilers(shaders []*abi.Shader) {
	old := slices.IndexFunc(shaders, func(s *abi.Shader) bool { return s.Origin == abi.OriginDXBC })
	modern := slices.IndexFunc(shaders, func(s *abi.Shader) bool { return s.Origin == abi.OriginDXIL || s.Stage == abi.StageMesh })
	if old < 0 || modern < 0 {
		return
	}
	a, b := shaders[old], shaders[modern]
	c.add(errorIf(b.Stage == abi.StageMesh || b.Stage == abi.StageAmplification), CodeMixedCompilers, fileOf(a),
		"the %v shader is FXC's bytecode, but the %v shader is DXIL, and one pipeline cannot have both", a.Stage, b.Stage).
		also(fileOf(b), "this is the %v shader", b.Stage).fix("compile the %v shader with DXC", a.Stage)
}

// sequence reports whether the sorted shaders make one pipeline.
func (c *checker) sequence(shaders []*abi.Shader) bool {
	const fix = "give the shaders of one pipeline: compute; [amplification] mesh [pixel]; or vertex [hull domain] [geometry] [pixel]"
	before := abi.StageNone
	for i, s := range shaders {
		switch {
		case s.Stage > abi.StageNode: // It is reported as not understood.
		case !slices.Contains(stageOrder[:], s.Stage):
			c.fail(CodeStages, fileOf(s), "this is not a stage of a pipeline").fix("give -T and -E for each source, in a list file")
		case follows(before, s.Stage):
			before = s.Stage
			continue
		case i == 0:
			c.fail(CodeStages, fileOf(s), "a pipeline cannot start with a %v shader", s.Stage).fix(fix)
		default:
			c.fail(CodeStages, fileOf(s), "a %v shader cannot follow a %v shader in one pipeline", s.Stage, before).
				also(fileOf(shaders[i-1]), "this is the %v shader", before).fix(fix)
		}
		return false
	}
	if before == abi.StageHull || before == abi.StageAmplification {
		c.fail(CodeStages, fileOf(shaders[len(shaders)-1]), "a pipeline cannot end with the %v stage", before).fix(fix)
		return false
	}
	return true
}

// follows reports whether stage may come right after before, which is StageNone
// at the start.
func follows(before, stage abi.Stage) bool {
	switch stage {
	case abi.StageMesh:
		return before == abi.StageNone || before == abi.StageAmplification
	case abi.StageHull:
		return before == abi.StageVertex
	case abi.StageDomain:
		return before == abi.StageHull
	case abi.StageGeometry:
		return before == abi.StageVertex || before == abi.StageDomain
	case abi.StagePixel:
		return follows(before, abi.StageGeometry) || before == abi.StageGeometry || before == abi.StageMesh
	}
	return before == abi.StageNone
}

// sharedSignature gives the root signature of a pipeline for which the host
// passes none: that of any stage, for all that have one must agree.
func (c *checker) sharedSignature(shaders []*abi.Shader, own []*signature) *signature {
	first := slices.IndexFunc(own, func(sig *signature) bool { return sig != nil })
	if first < 0 {
		return nil
	}
	shared := *own[first]
	shared.name = "the " + shaders[first].Stage.String() + " shader's root signature"
	for i, sig := range own {
		if sig != nil && sig.valid && shared.valid && !sig.equal(&shared) {
			c.fail(CodeRootMismatch, sig.pos, "the %v shader's root signature differs from the %v shader's: %s",
				shaders[i].Stage, shaders[first].Stage, difference(sig.RootSignature, shared.RootSignature)).
				also(shared.pos, "the other is here").fix("compile every stage with one root signature, or have the host pass its own")
		}
	}
	return &shared
}

// registerConflicts finds a register that two stages use for different things,
// unless the root signature, which may be nil, gives each stage its own binding.
func (c *checker) registerConflicts(shaders []*abi.Shader, sig *signature) {
	var used []usedResource
	for _, s := range shaders {
		used = usedResources(used, s)
	}
	for i, j := range rootslot.Overlaps(len(used), func(i int) (rootslot.Run, abi.Visibility) { return used[i].run, abi.VisibilityAll }) {
		a, b := used[i], used[j]
		if a.shader == b.shader {
			continue
		}
		if sig != nil && sig.index(abi.VisibilityAll).Overlapping(a.run.Shared(b.run)) == nil {
			continue
		}
		if c.registerLayout(a, b, sig != nil) || sameThing(a, b) {
			continue
		}
		c.warn(CodeRegisterReused, in(b.shader, b.Pos), "%v holds %v for the %v shader, but %v for the %v shader%s",
			a.run.Shared(b.run), named{b.Resource}, b.shader.Stage, named{a.Resource}, a.shader.Stage, layoutHint(a.Resource, b.Resource)).
			also(in(a.shader, a.Pos), "the %v shader's is here", a.shader.Stage).
			fix("give them different registers, declare them alike, or bind each with its own stage's visibility")
	}
}

// sameThing reports whether one descriptor can be what both resources mean. A property that
// either input lacks is taken to match.
func sameThing(a, b usedResource) bool {
	switch {
	case differ(a.Kind, b.Kind), differ(a.Stride, b.Stride), firstDifference(a.Fields, b.Fields) >= 0:
		return false
	case len(a.Fields) > 0 && len(b.Fields) > 0 && a.Fields[0].Name == b.Fields[0].Name:
		return true // the shader never spells a cbuffer's own name
	}
	return !differ(a.Name, b.Name)
}

// differ reports whether two values are both known and not equal.
func differ[T comparable](a, b T) bool {
	var unknown T
	return a != b && a != unknown && b != unknown
}

// firstDifference gives the first member that two buffers place or type
// differently, or -1. One may have more members than the other.
func firstDifference(a, b []abi.Field) int {
	for i := range min(len(a), len(b)) {
		if x, y := &a[i], &b[i]; x.Offset != y.Offset || x.Type.Size != y.Type.Size || x.Type.Scalar != y.Type.Scalar || x.Type.Major != y.Type.Major {
			return i
		}
	}
	return -1
}
