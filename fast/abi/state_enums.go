package abi

// A Primitive is what a geometry shader takes or emits, or a mesh shader emits.
type Primitive uint8

// The primitives.
const (
	PrimitiveNone Primitive = iota
	PrimitivePoint
	PrimitiveLine
	PrimitiveTriangle
	PrimitiveLineAdjacency
	PrimitiveTriangleAdjacency
)

var primitiveNames = [...]string{
	"none", "point", "line", "triangle", "lineadj", "triangleadj",
}

// String gives the name used in JSON.
func (p Primitive) String() string { return enumName(primitiveNames[:], p) }

// MarshalText implements [encoding.TextMarshaler].
func (p Primitive) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Primitive) UnmarshalText(text []byte) error {
	return parseEnum(primitiveNames[:], "primitive", text, p)
}

// A Domain is the shape of a tessellated patch. The values are those of D3D_TESSELLATOR_DOMAIN.
type Domain uint8

// The domains.
const (
	DomainNone Domain = iota
	DomainIsoline
	DomainTriangle
	DomainQuad
)

var domainNames = [...]string{
	"none", "isoline", "tri", "quad",
}

// String gives the name used in JSON.
func (d Domain) String() string { return enumName(domainNames[:], d) }

// MarshalText implements [encoding.TextMarshaler].
func (d Domain) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Domain) UnmarshalText(text []byte) error {
	return parseEnum(domainNames[:], "domain", text, d)
}

// A Partitioning is how the tessellator divides an edge. The values are those of
// D3D_TESSELLATOR_PARTITIONING.
type Partitioning uint8

// The partitionings.
const (
	PartitioningNone Partitioning = iota
	PartitioningInteger
	PartitioningPow2
	PartitioningFractionalOdd
	PartitioningFractionalEven
)

var partitioningNames = [...]string{
	"none", "integer", "pow2", "fractional_odd", "fractional_even",
}

// String gives the name used in JSON.
func (p Partitioning) String() string { return enumName(partitioningNames[:], p) }

// MarshalText implements [encoding.TextMarshaler].
func (p Partitioning) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Partitioning) UnmarshalText(text []byte) error {
	return parseEnum(partitioningNames[:], "partitioning", text, p)
}

// A Topology is what the tessellator emits. The values are those of
// D3D_TESSELLATOR_OUTPUT_PRIMITIVE.
type Topology uint8

// The topologies.
const (
	TopologyNone Topology = iota
	TopologyPoint
	TopologyLine
	TopologyTriangleCW
	TopologyTriangleCCW
)

var topologyNames = [...]string{
	"none", "point", "line", "triangle_cw", "triangle_ccw",
}

// String gives the name used in JSON.
func (t Topology) String() string { return enumName(topologyNames[:], t) }

// MarshalText implements [encoding.TextMarshaler].
func (t Topology) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Topology) UnmarshalText(text []byte) error {
	return parseEnum(topologyNames[:], "topology", text, t)
}

// An Interpolation is how the rasterizer computes a pixel shader's input. The values
// are those of D3D_INTERPOLATION_MODE.
type Interpolation uint8

// The interpolation modes.
const (
	InterpolationNone Interpolation = iota // none applies, or the input does not say
	InterpolationConstant
	InterpolationLinear
	InterpolationCentroid
	InterpolationNoPerspective
	InterpolationNoPerspectiveCentroid
	InterpolationSample
	InterpolationNoPerspectiveSample
)

var interpolationNames = [...]string{
	"none", "nointerpolation", "linear", "centroid", "noperspective", "noperspective centroid", "sample", "noperspective sample",
}

// String gives the name used in JSON.
func (i Interpolation) String() string { return enumName(interpolationNames[:], i) }

// MarshalText implements [encoding.TextMarshaler].
func (i Interpolation) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (i *Interpolation) UnmarshalText(text []byte) error {
	return parseEnum(interpolationNames[:], "interpolation mode", text, i)
}
