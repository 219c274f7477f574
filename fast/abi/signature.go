package abi

// A SignatureElement is one row of a stage's input, output or patch-constant
// signature. An array or matrix has one element for each register.
type SignatureElement struct {
	Semantic    string      `json:"semantic"` // compared without regard to letter case
	Index       uint32      `json:"index"`
	Register    Register    `json:"register"` // NoRegister for a value that takes none, such as SV_Depth
	Mask        Mask        `json:"mask"`
	Used        Mask        `json:"used,omitzero"` // components read (of an input) or written (of an output)
	Type        Scalar      `json:"type,omitzero"`
	SystemValue SystemValue `json:"systemValue,omitzero"`
	Stream      uint32      `json:"stream,omitzero"` // of a geometry shader's output
	// Interpolation is known for what a pixel shader reads, and for DXIL's other stages too.
	Interpolation Interpolation `json:"interpolation,omitzero"`
	// Location is Vulkan's. Built-in values, and all elements for Direct3D, have none.
	Location Optional `json:"location,omitzero"`
	// DualSource marks the second output of a Vulkan pixel shader at one location, for dual-source blending.
	DualSource bool     `json:"dualSource,omitzero"`
	Pos        Position `json:"position,omitzero"`
}

// A Mask is a set of a register's components: x is 1, y 2, z 4 and w 8.
type Mask uint8

// String gives the components as in "xyz".
func (m Mask) String() string {
	var letters []byte
	for i, c := range []byte("xyzw") {
		if m>>i&1 != 0 {
			letters = append(letters, c)
		}
	}
	return string(letters)
}

// A SystemValue is what the pipeline makes of a signature element. The values
// are those of D3D_NAME.
type SystemValue uint32

// The system values.
const (
	SystemNone                   SystemValue = 0
	SystemPosition               SystemValue = 1
	SystemClipDistance           SystemValue = 2
	SystemCullDistance           SystemValue = 3
	SystemRenderTargetArrayIndex SystemValue = 4
	SystemViewportArrayIndex     SystemValue = 5
	SystemVertexID               SystemValue = 6
	SystemPrimitiveID            SystemValue = 7
	SystemInstanceID             SystemValue = 8
	SystemIsFrontFace            SystemValue = 9
	SystemSampleIndex            SystemValue = 10
	SystemQuadEdgeTessFactor     SystemValue = 11
	SystemQuadInsideTessFactor   SystemValue = 12
	SystemTriEdgeTessFactor      SystemValue = 13
	SystemTriInsideTessFactor    SystemValue = 14
	SystemLineDetailTessFactor   SystemValue = 15
	SystemLineDensityTessFactor  SystemValue = 16
	SystemBarycentrics           SystemValue = 23
	SystemShadingRate            SystemValue = 24
	SystemCullPrimitive          SystemValue = 25
	SystemTarget                 SystemValue = 64
	SystemDepth                  SystemValue = 65
	SystemCoverage               SystemValue = 66
	SystemDepthGreaterEqual      SystemValue = 67
	SystemDepthLessEqual         SystemValue = 68
	SystemStencilRef             SystemValue = 69
	SystemInnerCoverage          SystemValue = 70
)

var systemValueNames = [...]string{
	SystemNone: "none", SystemPosition: "position", SystemClipDistance: "clipDistance",
	SystemCullDistance: "cullDistance", SystemRenderTargetArrayIndex: "renderTargetArrayIndex",
	SystemViewportArrayIndex: "viewportArrayIndex", SystemVertexID: "vertexID",
	SystemPrimitiveID: "primitiveID", SystemInstanceID: "instanceID",
	SystemIsFrontFace: "isFrontFace", SystemSampleIndex: "sampleIndex",
	SystemQuadEdgeTessFactor:   "quadEdgeTessFactor",
	SystemQuadInsideTessFactor: "quadInsideTessFactor",
	SystemTriEdgeTessFactor:    "triEdgeTessFactor", SystemTriInsideTessFactor: "triInsideTessFactor",
	SystemLineDetailTessFactor:  "lineDetailTessFactor",
	SystemLineDensityTessFactor: "lineDensityTessFactor", SystemBarycentrics: "barycentrics",
	SystemShadingRate: "shadingRate", SystemCullPrimitive: "cullPrimitive", SystemTarget: "target",
	SystemDepth: "depth", SystemCoverage: "coverage", SystemDepthGreaterEqual: "depthGreaterEqual",
	SystemDepthLessEqual: "depthLessEqual", SystemStencilRef: "stencilRef",
	SystemInnerCoverage: "innerCoverage",
}

// String gives the name used in JSON.
func (s SystemValue) String() string { return enumName(systemValueNames[:], s) }

// MarshalText implements [encoding.TextMarshaler].
func (s SystemValue) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *SystemValue) UnmarshalText(text []byte) error {
	return parseEnum(systemValueNames[:], "system value", text, s)
}
