// Package baked is the plain twin of [github.com/dxabi/dxabi/fast/baked]. The structs in
// this file are the format's records, byte for byte, as docs/baked.md describes them.
//
// Results belong to the caller, and any number of goroutines may read one [File].
package baked

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

const (
	version      = 1
	none         = math.MaxUint32
	maxDepth     = abi.MaxTypeDepth + 1
	maxExpansion = 64 << 20
	tableCount   = 20
)

var magic = abi.FourCC{'D', 'X', 'A', 'B'}

type header struct {
	Magic                     abi.FourCC
	Version, Size, TableCount uint32
	Tables                    [tableCount]place
}

// A place is where a table is in the file.
type place struct{ Offset, Count uint32 }

// tables are the contents of a file.
type tables struct {
	strings        []byte
	numbers        []uint32
	names          []text
	types          []typeRecord
	fields         []field
	structs        []structRecord
	resources      []resource
	elements       []element
	dataTypes      []dataType
	specConstants  []specConstant
	rootRanges     []rootRange
	rootParameters []rootParameter
	staticSamplers []staticSampler
	rootSignatures []rootSignature
	nodeOutputs    []nodeOutput
	nodes          []node
	rayCalls       []rayCall
	functions      []function
	subobjects     []subobject
	shaders        []shader
}

// inOrder gives a pointer to each table's slice, in the order of the header.
func (t *tables) inOrder() [tableCount]any {
	return [...]any{
		&t.strings, &t.numbers, &t.names, &t.types, &t.fields, &t.structs, &t.resources, &t.elements, &t.dataTypes,
		&t.specConstants, &t.rootRanges, &t.rootParameters, &t.staticSamplers, &t.rootSignatures, &t.nodeOutputs,
		&t.nodes, &t.rayCalls, &t.functions, &t.subobjects, &t.shaders,
	}
}

type (
	// A text is the offset of a string that ends with a zero byte.
	text uint32
	// An id is the index of a record. In some places it may be none.
	id uint32
	// A list is consecutive records of one table.
	list struct{ First, Count uint32 }
	// A named is the start of each record that can be found by name. Bucket and Next count from 1.
	named struct {
		Name         text
		Bucket, Next uint32
	}
	// flags are up to 16 booleans. The comment on each use lists them from bit 0.
	flags uint16
)

func (n *named) links() *named { return n }

type typeRecord struct {
	Size, Stride, MatrixStride, Elements uint32
	Dims                                 list
	Struct                               id
	Scalar                               abi.Scalar
	Major                                abi.Major
	Uncounted, _                         uint8
	Rows, Columns                        uint16
}

type field struct {
	named
	Type                id
	Offset              uint32
	BitOffset, BitWidth uint8
	Flags               flags // unused, dynamic index, base, placed
}

type structRecord struct {
	Name        text
	Size, Depth uint32
	Fields      list
}

type resource struct {
	named
	Class                                         abi.Class
	Kind                                          abi.Kind
	BindingOrigin                                 abi.Binding
	Component                                     abi.Component
	Feedback                                      abi.Feedback
	DescriptorType                                abi.DescriptorType
	Flags                                         flags // unused, dynamic index, comparison, counter, globally coherent, rasterizer ordered
	Space                                         abi.Space
	Register                                      abi.Register
	Count                                         abi.Count
	Size, Stride, Samples                         uint32
	Set, Binding, CounterBinding, InputAttachment uint32
	Fields, Element                               id
	LayoutHash                                    abi.LayoutHash
}

type element struct {
	Semantic         text
	Index            uint32
	Register         abi.Register
	SystemValue      abi.SystemValue
	Stream, Location uint32
	Mask, Used       abi.Mask
	Scalar           abi.Scalar
	Interpolation    abi.Interpolation
	Flags            flags // dual source
	_                uint16
}

type dataType struct {
	named
	Type       id
	Rules      abi.Rules
	_          uint8
	Flags      flags // unused
	LayoutHash abi.LayoutHash
}

type specConstant struct {
	named
	ID, Scalar uint32
	Bits       uint64
}

type rootRange struct {
	Class           uint32
	Count           abi.Count
	Register, Space uint32
	Flags           abi.DescriptorFlags
	Offset          abi.Count
}

type rootParameter struct {
	Type                   abi.ParameterType
	Visibility             abi.Visibility
	Register, Space, Count uint32
	Flags                  abi.DescriptorFlags
	Ranges                 list
}

// The levels of detail are floats. They are held as bits, so that a NaN stays the same NaN.
type staticSampler struct {
	Filter                       abi.Filter
	AddressU, AddressV, AddressW abi.AddressMode
	MipLODBias, MaxAnisotropy    uint32
	ComparisonFunc               abi.ComparisonFunc
	BorderColor                  abi.BorderColor
	MinLOD, MaxLOD               uint32
	Register, Space              uint32
	Visibility                   abi.Visibility
	Flags                        abi.SamplerFlags
}

type rootSignature struct {
	Version              abi.RootVersion
	Flags                abi.RootFlags
	Parameters, Samplers list
}

type nodeRecord struct {
	Size, Alignment, MaxRecords, GridOffset, GridComponents uint32
	GridScalar                                              abi.Scalar
	_                                                       uint8
	Flags                                                   flags // writable, globally coherent, track sharing, allow sparse
	Type                                                    id
}

type nodeOutput struct {
	Name         text
	Index        uint32
	ArraySize    abi.Count
	MaxRecordsOf uint32
	Record       nodeRecord
}

type node struct {
	Name                          text
	Index                         uint32
	Launch                        abi.Launch
	_                             uint8
	Flags                         flags // program entry
	DispatchGrid, MaxDispatchGrid [3]uint32
	MaxRecursionDepth             uint32
	ShareInputName                text
	ShareInputIndex               uint32
	LocalRootIndex                int32
	Input                         nodeRecord
	Outputs                       list
}

type state struct {
	Threads                                 [3]uint32
	Features                                abi.Features
	PayloadSize                             uint32
	Payload                                 id
	GroupSharedSize                         uint32
	WaveMin, WaveMax, WavePreferred         uint32
	GeometryMaxVertices, GeometryInstances  uint32
	InputControlPoints, OutputControlPoints uint32
	MeshMaxVertices, MeshMaxPrimitives      uint32
	GeometryInput, GeometryOutput           abi.Primitive
	Domain                                  abi.Domain
	Partitioning                            abi.Partitioning
	TessellatorTopology                     abi.Topology
	MeshTopology                            abi.Primitive
	Flags                                   flags // early depth-stencil, sample frequency, view ID
}

type rayCall struct {
	Kind, Size uint32
	Type       id
}

type function struct {
	named
	MangledName             text
	Stage                   abi.Stage
	_                       uint8
	Flags                   flags // internal
	AttributeSize           uint32
	Attributes              id
	Resources, Dependencies list
	Node                    id
	State                   state
	Callees, Calls          list
}

type subobject struct {
	named
	Kind                                                abi.SubobjectKind
	Flags                                               abi.SubobjectFlags
	RootSignature                                       id
	Subobject                                           text
	Exports                                             list
	MaxPayloadSize, MaxAttributeSize, MaxRecursionDepth uint32
	HitGroupType                                        abi.HitGroupType
	AnyHit, ClosestHit, Intersection                    text
}

type shader struct {
	named
	Position                                                   uint32
	File, Arguments, Entry                                     text
	Origin                                                     abi.Origin
	Target                                                     abi.Target
	VulkanLayout                                               abi.VulkanLayout
	Stage                                                      abi.Stage
	Model                                                      abi.Model
	Flags                                                      flags // approximate, payload qualifiers
	Missing                                                    abi.Missing
	RootSignature                                              id
	Inputs, Outputs, PatchConstants                            list
	Resources, DataTypes, SpecConstants, Functions, Subobjects list
	State                                                      state
}
