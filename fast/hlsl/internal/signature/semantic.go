package signature

import (
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A point is a place in the pipeline where values enter or leave a shader (DXC's
// SigPoint), or a set of them.
type point uint32

const (
	vertexIn point = 1 << iota
	vertexOut
	patchFunctionIn
	hullIn
	hullPointIn
	hullPointOut
	patchOut
	domainIn
	domainPointIn
	domainOut
	geometryVertexIn
	geometryIn
	geometryOut
	pixelIn
	pixelOut
	computeIn
	meshIn
	meshVertexOut
	meshPrimitiveOut
	amplificationIn

	betweenStages = vertexOut | hullPointIn | hullPointOut | domainPointIn | domainOut | geometryVertexIn | geometryOut | pixelIn
	patches       = patchOut | domainIn
	threadGroups  = computeIn | meshIn | amplificationIn

	interpolated   = betweenStages | meshVertexOut | meshPrimitiveOut
	takesArbitrary = interpolated | patches | vertexIn
)

// points gives the point of a parameter by its stage and role.
var points = [...][Primitives + 1]point{
	abi.StageVertex:        {Input: vertexIn, Output: vertexOut},
	abi.StageHull:          {Input: hullIn, Output: hullPointOut, Vertices: hullPointIn, PatchInput: patchFunctionIn, PatchConstant: patchOut},
	abi.StageDomain:        {Input: domainIn, Output: domainOut, Vertices: domainPointIn},
	abi.StageGeometry:      {Input: geometryIn, Output: geometryOut, Vertices: geometryVertexIn},
	abi.StagePixel:         {Input: pixelIn, Output: pixelOut},
	abi.StageCompute:       {Input: computeIn},
	abi.StageMesh:          {Input: meshIn, Output: meshVertexOut, Primitives: meshPrimitiveOut},
	abi.StageAmplification: {Input: amplificationIn},
}

func pointOf(stage abi.Stage, role Role) (point, bool) {
	if int(stage) >= len(points) {
		return 0, false
	}
	return points[stage][role], points[stage][role] != 0
}

// A side is one of a shader's three signatures.
type side uint8

const (
	inputs side = iota
	outputs
	patchConstants
	numSides
)

func (p point) side() side {
	switch p {
	case vertexOut, hullPointOut, domainOut, geometryOut, pixelOut, meshVertexOut:
		return outputs
	case patchOut, domainIn, meshPrimitiveOut:
		return patchConstants
	}
	return inputs
}

// A treatment is what a semantic means at a point. Those before target are packed
// together, and within a register they go from left to right in this order.
type treatment uint8

const (
	arbitrary   treatment = iota // it means nothing to the pipeline
	interpreted                  // the pipeline reads it
	distance                     // a clip or cull distance
	tessFactor
	generated // the pipeline may supply it
	target    // its register is its index
	unpacked  // it is in the signature, without a register
	unlisted  // it is not in the signature
	numTreatments
)

// where gives the points at which a system value has each treatment.
type where [numTreatments]point

type systemValue struct {
	name  string
	value abi.SystemValue // for a tessellation factor, that of a quad
	since uint8           // the first shader model 6.N that has it
	where where
}

// systemValues follows the table of semantic interpretations in DXC's DXIL.rst.
var systemValues = [...]systemValue{
	{"SV_VertexID", abi.SystemVertexID, 0, where{interpreted: vertexIn}},
	{"SV_InstanceID", abi.SystemInstanceID, 0, where{interpreted: vertexIn, arbitrary: betweenStages}},
	{"SV_Position", abi.SystemPosition, 0, where{arbitrary: patches | vertexIn, interpreted: betweenStages | meshVertexOut}},
	{"SV_RenderTargetArrayIndex", abi.SystemRenderTargetArrayIndex, 0, where{arbitrary: patches | vertexIn, interpreted: betweenStages | meshPrimitiveOut}},
	{"SV_ViewportArrayIndex", abi.SystemViewportArrayIndex, 0, where{arbitrary: patches | vertexIn, interpreted: betweenStages | meshPrimitiveOut}},
	{"SV_ClipDistance", abi.SystemClipDistance, 0, where{arbitrary: patches | vertexIn, distance: betweenStages | meshVertexOut}},
	{"SV_CullDistance", abi.SystemCullDistance, 0, where{arbitrary: patches | vertexIn, distance: betweenStages | meshVertexOut}},
	{"SV_OutputControlPointID", abi.SystemNone, 0, where{unlisted: hullIn}},
	{"SV_DomainLocation", abi.SystemNone, 0, where{unlisted: domainIn}},
	{"SV_PrimitiveID", abi.SystemPrimitiveID, 0, where{unlisted: patchFunctionIn | hullIn | domainIn, unpacked: geometryIn, generated: geometryOut | pixelIn, interpreted: meshPrimitiveOut}},
	{"SV_GSInstanceID", abi.SystemNone, 0, where{unlisted: geometryIn}},
	{"SV_SampleIndex", abi.SystemSampleIndex, 0, where{unpacked: pixelIn}},
	{"SV_IsFrontFace", abi.SystemIsFrontFace, 0, where{generated: geometryOut | pixelIn}},
	{"SV_Coverage", abi.SystemCoverage, 0, where{unlisted: pixelIn, unpacked: pixelOut}},
	{"SV_InnerCoverage", abi.SystemInnerCoverage, 0, where{unlisted: pixelIn}},
	{"SV_Target", abi.SystemTarget, 0, where{target: pixelOut}},
	{"SV_Depth", abi.SystemDepth, 0, where{unpacked: pixelOut}},
	{"SV_DepthLessEqual", abi.SystemDepthLessEqual, 0, where{unpacked: pixelOut}},
	{"SV_DepthGreaterEqual", abi.SystemDepthGreaterEqual, 0, where{unpacked: pixelOut}},
	{"SV_StencilRef", abi.SystemStencilRef, 0, where{unpacked: pixelOut}},
	{"SV_DispatchThreadID", abi.SystemNone, 0, where{unlisted: threadGroups}},
	{"SV_GroupID", abi.SystemNone, 0, where{unlisted: threadGroups}},
	{"SV_GroupIndex", abi.SystemNone, 0, where{unlisted: threadGroups}},
	{"SV_GroupThreadID", abi.SystemNone, 0, where{unlisted: threadGroups}},
	{"SV_TessFactor", abi.SystemQuadEdgeTessFactor, 0, where{tessFactor: patches}},
	{"SV_InsideTessFactor", abi.SystemQuadInsideTessFactor, 0, where{tessFactor: patches}},
	{"SV_ViewID", abi.SystemNone, 1, where{unlisted: vertexIn | patchFunctionIn | hullIn | domainIn | geometryIn | pixelIn | meshIn}},
	{"SV_Barycentrics", abi.SystemBarycentrics, 1, where{unpacked: pixelIn}},
	{"SV_ShadingRate", abi.SystemShadingRate, 4, where{interpreted: betweenStages | meshPrimitiveOut}},
	{"SV_CullPrimitive", abi.SystemCullPrimitive, 0, where{unlisted: pixelIn, unpacked: meshPrimitiveOut}},
	{"SV_StartVertexLocation", abi.SystemNone, 8, where{unlisted: vertexIn}},
	{"SV_StartInstanceLocation", abi.SystemNone, 8, where{unlisted: vertexIn}},
}

// legacyName translates the semantics of Direct3D 9, as -Gec does.
func legacyName(name string, at point) string {
	switch upper := strings.ToUpper(name); {
	case at == pixelOut && upper == "COLOR":
		return "SV_Target"
	case at == pixelOut && upper == "DEPTH":
		return "SV_Depth"
	case at == vertexOut && upper == "POSITION", at == pixelIn && upper == "VPOS":
		return "SV_Position"
	}
	return name
}

// interpret determines an element's treatment and interpolation, or refuses it.
func (b *builder) interpret(e *element) bool {
	if b.BackwardCompatible {
		e.name = legacyName(e.name, e.point)
	}
	allowed := where{arbitrary: takesArbitrary}
	if len(e.name) >= 3 && strings.EqualFold(e.name[:3], "SV_") {
		e.system = findSystemValue(e.name)
		if e.system == nil {
			b.fail(e.value, "%s is not a system value", e.name)
			return false
		}
		if !b.Model.AtLeast(6, e.system.since) {
			b.fail(e.value, "%s needs shader model 6.%d", e.name, e.system.since)
			return false
		}
		allowed = e.system.where
	}
	for t, points := range allowed {
		if points&e.point == 0 {
			continue
		}
		e.treatment = treatment(t)
		if e.treatment != arbitrary {
			e.name = e.system.name
		}
		e.mode, e.row = e.interpolation(), -1
		return true
	}
	what := [numSides]string{"an input", "an output", "a patch constant or a primitive's attribute"}[e.point.side()]
	b.fail(e.value, "semantic %s cannot be %s of a %v shader here", e.name, what, b.Stage)
	return false
}

// SystemValueNamed gives the system value that a semantic without its index names, if it
// names one. The value is [abi.SystemNone] for those that no signature lists.
func SystemValueNamed(name string) (abi.SystemValue, bool) {
	if v := findSystemValue(name); v != nil {
		return v.value, true
	}
	return abi.SystemNone, false
}

func findSystemValue(name string) *systemValue {
	for i := range systemValues {
		if strings.EqualFold(systemValues[i].name, name) {
			return &systemValues[i]
		}
	}
	return nil
}

// A mode is DXIL's interpolation mode. Elements that share a register share one,
// and optimized packing takes them in this order.
type mode uint8

const (
	modeNone mode = iota
	modeConstant
	modeLinear
	modeCentroid
	modeNoPerspective
	modeNoPerspectiveCentroid
	modeSample
	modeNoPerspectiveSample
)

func (e *element) interpolation() mode {
	m, scalar := e.modifiers, e.value.Scalar
	float := scalar == abi.ScalarFloat16 || scalar == abi.ScalarFloat32 || scalar == abi.ScalarFloat64 || scalar == abi.ScalarMin16Float
	switch {
	case e.point&interpolated == 0:
		return modeNone
	case e.point == meshPrimitiveOut, m&NoInterpolation != 0, m == 0 && (!float || e.value.Normalized):
		return modeConstant
	}
	modes := [...]mode{modeLinear, modeCentroid, modeSample}
	if m&NoPerspective != 0 || e.name == "SV_Position" {
		modes = [...]mode{modeNoPerspective, modeNoPerspectiveCentroid, modeNoPerspectiveSample}
	}
	switch {
	case m&Sample != 0:
		return modes[2]
	case m&Centroid != 0:
		return modes[1]
	}
	return modes[0]
}
