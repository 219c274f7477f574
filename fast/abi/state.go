package abi

// A StageState is what an entry point fixes about its stage of the pipeline. What does
// not apply to the stage is zero. See [MissingState] and [MissingGroupShared].
type StageState struct {
	Geometry     Geometry     `json:"geometry,omitzero"`
	Tessellation Tessellation `json:"tessellation,omitzero"`
	Mesh         Mesh         `json:"mesh,omitzero"`
	WaveSize     WaveSize     `json:"waveSize,omitzero"`
	// GroupSharedSize is the size in bytes of the groupshared variables that are used.
	GroupSharedSize uint32 `json:"groupSharedSize,omitzero"`

	EarlyDepthStencil bool `json:"earlyDepthStencil,omitzero"` // a pixel shader has [earlydepthstencil]
	SampleFrequency   bool `json:"sampleFrequency,omitzero"`   // a pixel shader runs once for each sample
	ViewID            bool `json:"viewID,omitzero"`            // it reads SV_ViewID
}

// A Geometry is the state of a geometry shader.
type Geometry struct {
	Input       Primitive `json:"input"`
	Output      Primitive `json:"output"` // a point, or a strip of lines or triangles
	MaxVertices uint32    `json:"maxVertices"`
	Instances   uint32    `json:"instances"` // 1 without [instance]
}

// A Tessellation is the state of a hull or domain shader. A domain shader has only
// Domain and InputControlPoints.
type Tessellation struct {
	Domain              Domain       `json:"domain"`
	InputControlPoints  uint32       `json:"inputControlPoints"` // zero if it takes no patch
	OutputControlPoints uint32       `json:"outputControlPoints,omitzero"`
	Partitioning        Partitioning `json:"partitioning,omitzero"`
	Topology            Topology     `json:"topology,omitzero"`
}

// A Mesh is the state of a mesh shader.
type Mesh struct {
	Topology      Primitive `json:"topology"`
	MaxVertices   uint32    `json:"maxVertices"`
	MaxPrimitives uint32    `json:"maxPrimitives"`
}

// A WaveSize is the number of lanes that [WaveSize] asks for. A single size is Min alone.
type WaveSize struct {
	Min       uint32 `json:"min"`
	Max       uint32 `json:"max,omitzero"`
	Preferred uint32 `json:"preferred,omitzero"`
}
