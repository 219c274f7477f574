package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// tessellation checks that the stages around the tessellator agree on what it is given and
// what it makes. The shaders are those of one pipeline, in order.
func (c *checker) tessellation(shaders []*abi.Shader) {
	at := slices.IndexFunc(shaders, func(s *abi.Shader) bool { return s.Stage == abi.StageHull })
	if at < 0 {
		return
	}
	hull, domain := shaders[at], shaders[at+1]
	for _, s := range shaders[at:] {
		if s.Missing&abi.MissingState != 0 && s.Stage != abi.StagePixel {
			c.notChecked(s, "the file does not give the %v shader's state, so its patches and primitives were not checked", s.Stage)
			return
		}
	}
	made, taken := hull.Tessellation, domain.Tessellation
	if differ(made.Domain, taken.Domain) {
		c.fail(CodeTessellation, fileOf(domain), "the domain shader is for the domain %q, but the hull shader is for %q", taken.Domain.String(), made.Domain.String()).
			also(fileOf(hull), "this is the hull shader").fix("give both the same [domain]")
	}
	if taken.InputControlPoints != 0 && taken.InputControlPoints != made.OutputControlPoints {
		c.fail(CodeTessellation, fileOf(domain), "the domain shader takes a patch of %d control points, but the hull shader outputs %d", taken.InputControlPoints, made.OutputControlPoints).
			also(fileOf(hull), "this is the hull shader").fix("make the length of its OutputPatch the hull shader's [outputcontrolpoints]")
	}
	if at+2 == len(shaders) || shaders[at+2].Stage != abi.StageGeometry {
		return
	}
	if geometry, primitive := shaders[at+2], primitiveOf(made.Topology); differ(geometry.Geometry.Input, primitive) {
		c.fail(CodeTessellation, fileOf(geometry), "the geometry shader takes the primitive %q, but the tessellator makes %vs", geometry.Geometry.Input.String(), primitive).
			also(fileOf(hull), "the hull shader has [outputtopology(%q)]", made.Topology.String()).fix("declare its input as %v", primitive)
	}
}

func primitiveOf(t abi.Topology) abi.Primitive {
	switch t {
	case abi.TopologyPoint:
		return abi.PrimitivePoint
	case abi.TopologyLine:
		return abi.PrimitiveLine
	case abi.TopologyTriangleCW, abi.TopologyTriangleCCW:
		return abi.PrimitiveTriangle
	}
	return abi.PrimitiveNone
}
