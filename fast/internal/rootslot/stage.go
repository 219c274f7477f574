package rootslot

import "github.com/dxabi/dxabi/fast/abi"

// Access gives the visibility that serves only the given stage, and the root
// flag that shuts it out. Compute and ray-tracing shaders have neither: they see
// what is visible to all.
func Access(stage abi.Stage) (abi.Visibility, abi.RootFlags) {
	switch stage {
	case abi.StageVertex:
		return abi.VisibilityVertex, abi.RootDenyVertex
	case abi.StageHull:
		return abi.VisibilityHull, abi.RootDenyHull
	case abi.StageDomain:
		return abi.VisibilityDomain, abi.RootDenyDomain
	case abi.StageGeometry:
		return abi.VisibilityGeometry, abi.RootDenyGeometry
	case abi.StagePixel:
		return abi.VisibilityPixel, abi.RootDenyPixel
	case abi.StageAmplification:
		return abi.VisibilityAmplification, abi.RootDenyAmplification
	case abi.StageMesh:
		return abi.VisibilityMesh, abi.RootDenyMesh
	}
	return abi.VisibilityAll, 0
}

// Meet reports whether some stage sees both visibilities.
func Meet(a, b abi.Visibility) bool {
	return a == b || a == abi.VisibilityAll || b == abi.VisibilityAll
}

// Audience reads like "every stage" or "the pixel stage".
func Audience(v abi.Visibility) string {
	if v == abi.VisibilityAll {
		return "every stage"
	}
	return "the " + v.String() + " stage"
}

// HeapFlags gives the root flags that shaders with these features need.
func HeapFlags(f abi.Features) (flags abi.RootFlags) {
	if f&abi.FeatureResourceHeapIndexing != 0 {
		flags |= abi.RootResourceHeapIndexed
	}
	if f&abi.FeatureSamplerHeapIndexing != 0 {
		flags |= abi.RootSamplerHeapIndexed
	}
	return flags
}

// TakesLocals reports whether a function of a library may have a local root
// signature as well as a global one.
func TakesLocals(stage abi.Stage) bool {
	return stage >= abi.StageLibrary && stage <= abi.StageCallable || stage == abi.StageNode
}

// FirstVertexInput gives an element that the input assembler has to supply, if
// s is a vertex shader with one.
func FirstVertexInput(s *abi.Shader) *abi.SignatureElement {
	for i := range s.Inputs {
		if s.Stage == abi.StageVertex && s.Inputs[i].SystemValue == abi.SystemNone {
			return &s.Inputs[i]
		}
	}
	return nil
}
