package abi

// A Subobject is a part of a ray-tracing state object that a library declares.
// Kind says which fields apply; the others are zero. The values are the file's,
// whether or not the runtime would accept them.
type Subobject struct {
	Name string        `json:"name"`
	Kind SubobjectKind `json:"kind"`

	Flags             SubobjectFlags `json:"flags,omitzero"`             // state object config, pipeline config 1
	RootSignature     *RootSignature `json:"rootSignature,omitzero"`     // global and local root signature
	Subobject         string         `json:"subobject,omitzero"`         // association: what is associated
	Exports           []string       `json:"exports,omitempty"`          // association: with what; none makes a default
	MaxPayloadSize    uint32         `json:"maxPayloadSize,omitzero"`    // shader config
	MaxAttributeSize  uint32         `json:"maxAttributeSize,omitzero"`  // shader config
	MaxRecursionDepth uint32         `json:"maxRecursionDepth,omitzero"` // both pipeline configs
	Type              HitGroupType   `json:"type,omitzero"`              // hit group
	AnyHit            string         `json:"anyHit,omitzero"`            // hit group
	ClosestHit        string         `json:"closestHit,omitzero"`        // hit group
	Intersection      string         `json:"intersection,omitzero"`      // hit group

	Pos Position `json:"position,omitzero"`
}

// SubobjectFlags are the D3D12_STATE_OBJECT_FLAGS of a state object config or
// the D3D12_RAYTRACING_PIPELINE_FLAGS of a pipeline config 1.
type SubobjectFlags uint32

// The flags of a state object config.
const (
	AllowLocalDependenciesOnExternalDefinitions SubobjectFlags = 1 << iota
	AllowExternalDependenciesOnLocalDefinitions
	AllowStateObjectAdditions
)

// The flags of a pipeline config 1.
const (
	SkipTriangles SubobjectFlags = 0x100 << iota
	SkipProceduralPrimitives
	AllowOpacityMicromaps
)

// A SubobjectKind is a D3D12_STATE_SUBOBJECT_TYPE that HLSL can declare.
type SubobjectKind uint32

// The kinds of subobject.
const (
	SubobjectStateObjectConfig   SubobjectKind = 0
	SubobjectGlobalRootSignature SubobjectKind = 1
	SubobjectLocalRootSignature  SubobjectKind = 2
	SubobjectAssociation         SubobjectKind = 8
	SubobjectShaderConfig        SubobjectKind = 9
	SubobjectPipelineConfig      SubobjectKind = 10
	SubobjectHitGroup            SubobjectKind = 11
	SubobjectPipelineConfig1     SubobjectKind = 12
)

var subobjectKindNames = [...]string{
	SubobjectStateObjectConfig:   "StateObjectConfig",
	SubobjectGlobalRootSignature: "GlobalRootSignature",
	SubobjectLocalRootSignature:  "LocalRootSignature",
	SubobjectAssociation:         "SubobjectToExportsAssociation",
	SubobjectShaderConfig:        "RaytracingShaderConfig",
	SubobjectPipelineConfig:      "RaytracingPipelineConfig", SubobjectHitGroup: "HitGroup",
	SubobjectPipelineConfig1: "RaytracingPipelineConfig1",
}

// String gives the name used in JSON.
func (s SubobjectKind) String() string { return enumName(subobjectKindNames[:], s) }

// MarshalText implements [encoding.TextMarshaler].
func (s SubobjectKind) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *SubobjectKind) UnmarshalText(text []byte) error {
	return parseEnum(subobjectKindNames[:], "subobject kind", text, s)
}

// A HitGroupType is the geometry that a hit group serves: Direct3D's value plus one.
type HitGroupType uint32

// The types of hit group.
const (
	HitGroupNone HitGroupType = iota
	HitGroupTriangle
	HitGroupProcedural
)

var hitGroupTypeNames = [...]string{
	"none", "triangle", "procedural",
}

// String gives the name used in JSON.
func (h HitGroupType) String() string { return enumName(hitGroupTypeNames[:], h) }

// MarshalText implements [encoding.TextMarshaler].
func (h HitGroupType) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *HitGroupType) UnmarshalText(text []byte) error {
	return parseEnum(hitGroupTypeNames[:], "hit group type", text, h)
}
