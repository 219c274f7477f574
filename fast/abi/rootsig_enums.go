package abi

// A RootVersion is a version of the root signature format, as serialized.
type RootVersion uint32

// The versions.
const (
	RootVersion10 RootVersion = 1
	RootVersion11 RootVersion = 2
	RootVersion12 RootVersion = 3
)

var rootVersionNames = [...]string{
	RootVersion10: "1.0", RootVersion11: "1.1", RootVersion12: "1.2",
}

// String gives the name used in JSON.
func (r RootVersion) String() string { return enumName(rootVersionNames[:], r) }

// MarshalText implements [encoding.TextMarshaler].
func (r RootVersion) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *RootVersion) UnmarshalText(text []byte) error {
	return parseEnum(rootVersionNames[:], "root signature version", text, r)
}

// A ParameterType is a D3D12_ROOT_PARAMETER_TYPE.
type ParameterType uint32

// The types of root parameter.
const (
	ParameterTable ParameterType = iota
	ParameterConstants
	ParameterCBV
	ParameterSRV
	ParameterUAV
)

var parameterTypeNames = [...]string{
	"table", "constants", "cbv", "srv", "uav",
}

// String gives the name used in JSON.
func (p ParameterType) String() string { return enumName(parameterTypeNames[:], p) }

// MarshalText implements [encoding.TextMarshaler].
func (p ParameterType) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *ParameterType) UnmarshalText(text []byte) error {
	return parseEnum(parameterTypeNames[:], "root parameter type", text, p)
}

// A Visibility is a D3D12_SHADER_VISIBILITY.
type Visibility uint32

// The visibilities.
const (
	VisibilityAll Visibility = iota
	VisibilityVertex
	VisibilityHull
	VisibilityDomain
	VisibilityGeometry
	VisibilityPixel
	VisibilityAmplification
	VisibilityMesh
)

var visibilityNames = [...]string{
	"all", "vertex", "hull", "domain", "geometry", "pixel", "amplification", "mesh",
}

// String gives the name used in JSON.
func (v Visibility) String() string { return enumName(visibilityNames[:], v) }

// MarshalText implements [encoding.TextMarshaler].
func (v Visibility) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (v *Visibility) UnmarshalText(text []byte) error {
	return parseEnum(visibilityNames[:], "visibility", text, v)
}
