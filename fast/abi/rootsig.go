package abi

// A RootSignature is a Direct3D 12 root signature. The values are the file's,
// whether or not the runtime would accept them. Flags that its version does not
// have are zero.
type RootSignature struct {
	Version    RootVersion     `json:"version"`
	Flags      RootFlags       `json:"flags"`
	Parameters []RootParameter `json:"parameters,omitempty"`
	Samplers   []StaticSampler `json:"samplers,omitempty"`
	Pos        Position        `json:"position,omitzero"`
}

// A RootParameter is a descriptor table, a set of root constants or a root descriptor.
type RootParameter struct {
	Type       ParameterType     `json:"type"`
	Visibility Visibility        `json:"visibility"`
	Space      uint32            `json:"space,omitzero"`    // not of a table
	Register   uint32            `json:"register,omitzero"` // not of a table
	Count      uint32            `json:"count,omitzero"`    // of 32-bit constants
	Flags      DescriptorFlags   `json:"flags,omitzero"`    // of a root descriptor
	Ranges     []DescriptorRange `json:"ranges,omitempty"`  // of a table
	Pos        Position          `json:"position,omitzero"`
}

// A DescriptorRange is a run of registers in a descriptor table.
type DescriptorRange struct {
	Class    Class           `json:"class"`
	Space    uint32          `json:"space"`
	Register uint32          `json:"register"`
	Count    Count           `json:"count"`
	Offset   Count           `json:"offset"` // descriptors before it in the table, or OffsetAppend
	Flags    DescriptorFlags `json:"flags,omitzero"`
	Pos      Position        `json:"position,omitzero"`
}

// OffsetAppend as a range's offset places it right after the range before it.
const OffsetAppend = Unbounded

// A StaticSampler is a sampler defined by the root signature itself.
type StaticSampler struct {
	Space          uint32         `json:"space"`
	Register       uint32         `json:"register"`
	Visibility     Visibility     `json:"visibility"`
	Filter         Filter         `json:"filter"`
	AddressU       AddressMode    `json:"addressU"`
	AddressV       AddressMode    `json:"addressV"`
	AddressW       AddressMode    `json:"addressW"`
	MipLODBias     LOD            `json:"mipLODBias"`
	MaxAnisotropy  uint32         `json:"maxAnisotropy"`
	ComparisonFunc ComparisonFunc `json:"comparisonFunc"`
	BorderColor    BorderColor    `json:"borderColor"`
	MinLOD         LOD            `json:"minLOD"`
	MaxLOD         LOD            `json:"maxLOD"`
	Flags          SamplerFlags   `json:"flags,omitzero"` // version 1.2
	Pos            Position       `json:"position,omitzero"`
}

// A static sampler's settings have Direct3D's values, in JSON too.
type (
	// A Filter is a D3D12_FILTER.
	Filter uint32
	// An AddressMode is a D3D12_TEXTURE_ADDRESS_MODE.
	AddressMode uint32
	// A ComparisonFunc is a D3D12_COMPARISON_FUNC.
	ComparisonFunc uint32
	// A BorderColor is a D3D12_STATIC_BORDER_COLOR.
	BorderColor uint32
	// SamplerFlags are D3D12_SAMPLER_FLAGS.
	SamplerFlags uint32
	// An LOD is a mip level or a bias to one. JSON has no number for an infinity
	// or a NaN, so those are written as strings.
	LOD float32
)

// RootFlags are D3D12_ROOT_SIGNATURE_FLAGS.
type RootFlags uint32

// The flags of a root signature.
const (
	RootAllowInputLayout RootFlags = 1 << iota
	RootDenyVertex
	RootDenyHull
	RootDenyDomain
	RootDenyGeometry
	RootDenyPixel
	RootAllowStreamOutput
	RootLocal
	RootDenyAmplification
	RootDenyMesh
	RootResourceHeapIndexed
	RootSamplerHeapIndexed
)

// DescriptorFlags are D3D12_DESCRIPTOR_RANGE_FLAGS. A root descriptor takes the
// three data flags, with the same values.
type DescriptorFlags uint32

// The flags of a range or root descriptor.
const (
	DescriptorsVolatile                  DescriptorFlags = 0x1
	DataVolatile                         DescriptorFlags = 0x2
	DataStaticWhileSetAtExecute          DescriptorFlags = 0x4
	DataStatic                           DescriptorFlags = 0x8
	DescriptorsStaticKeepingBoundsChecks DescriptorFlags = 0x10000
)
