package baked

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// This file reads each record word by word, as encode.go wrote it. Reset has checked
// every reference. Go calls the functions in a composite literal from left to right.

// arenas are the memory behind a shader's lists and pointers.
type arenas struct {
	numbers       []uint32
	names         []string
	types         []abi.Type
	fields        []abi.Field
	structs       []abi.Struct
	resources     []abi.Resource
	elements      []abi.SignatureElement
	dataTypes     []abi.DataType
	specConstants []abi.SpecConstant
	ranges        []abi.DescriptorRange
	parameters    []abi.RootParameter
	samplers      []abi.StaticSampler
	roots         []abi.RootSignature
	outputs       []abi.NodeOutput
	nodes         []abi.Node
	calls         []abi.RayCall
	functions     []abi.Function
	subobjects    []abi.Subobject
}

func (a *arenas) reset() {
	*a = arenas{
		a.numbers[:0], a.names[:0], a.types[:0], a.fields[:0], a.structs[:0], a.resources[:0], a.elements[:0],
		a.dataTypes[:0], a.specConstants[:0], a.ranges[:0], a.parameters[:0], a.samplers[:0], a.roots[:0],
		a.outputs[:0], a.nodes[:0], a.calls[:0], a.functions[:0], a.subobjects[:0],
	}
}

// A cursor reads consecutive words.
type cursor struct{ rest []byte }

func (c *cursor) word() uint32 {
	value := word(c.rest, 0)
	c.rest = c.rest[4:]
	return value
}

func (c *cursor) span() span        { return span{c.word(), c.word()} }
func (c *cursor) wide() uint64      { return uint64(c.word()) | uint64(c.word())<<32 }
func (c *cursor) triple() [3]uint32 { return [3]uint32{c.word(), c.word(), c.word()} }
func (c *cursor) lod() abi.LOD      { return abi.LOD(math.Float32frombits(c.word())) }

func (c *cursor) byte() uint8 {
	value := c.rest[0]
	c.rest = c.rest[1:]
	return value
}

func (c *cursor) half() uint16 { return uint16(c.byte()) | uint16(c.byte())<<8 }

// flags reads 16 bits of flags, of which the first is bit 0.
func (c *cursor) flags(flags ...*bool) {
	bits := c.half()
	for i, flag := range flags {
		*flag = bits>>i&1 != 0
	}
}

func (c *cursor) skip(bytes int) { c.rest = c.rest[bytes:] }

func (c *cursor) optional() abi.Optional {
	value := c.word()
	if value == none {
		return abi.Optional{}
	}
	return abi.Some(value)
}

// spend counts bytes against maxExpansion, and reports whether reading may go on.
func (r *Reader) spend(bytes int64) bool {
	r.expansion += bytes
	return r.expansion <= maxExpansion
}

// open gives room for a list's items and a cursor at its first record. Past the
// limit, every list is empty.
func open[T any](r *Reader, arena *[]T, t table, s span) ([]T, cursor) {
	if s.count == 0 || !r.spend(int64(s.count)*int64(schemas[t].size)) {
		return nil, cursor{}
	}
	return wire.Extend(arena, int(s.count)), cursor{r.record(t, s.first)}
}

// openOne is open for a single record, which may be absent.
func openOne[T any](r *Reader, arena *[]T, t table, id uint32) (*T, cursor) {
	if id == none {
		return nil, cursor{}
	}
	items, c := open(r, arena, t, span{id, 1})
	if items == nil {
		return nil, c
	}
	return &items[0], c
}

func (r *Reader) text(c *cursor) string {
	offset := c.word()
	if !r.spend(0) {
		return ""
	}
	name := r.bytesOf(offset)
	if !r.spend(int64(len(name))) {
		return ""
	}
	return r.names.String(name)
}

// name reads the start of a record that C finds by name, and skips its hash links.
func (r *Reader) name(c *cursor) string {
	name := r.text(c)
	c.skip(8)
	return name
}

func (r *Reader) readShader(c *cursor, s *abi.Shader) {
	c.skip(16) // the name, hash links and position
	s.File, s.Arguments, s.Entry = r.text(c), r.text(c), r.text(c)
	s.Origin, s.Target, s.VulkanLayout, s.Stage = abi.Origin(c.byte()), abi.Target(c.byte()), abi.VulkanLayout(c.byte()), abi.Stage(c.byte())
	s.Model = abi.Model{Major: c.byte(), Minor: c.byte()}
	c.flags(&s.Approximate, &s.PayloadQualifiers)
	s.Missing, s.RootSignature = abi.Missing(c.word()), r.rootSignature(c.word())
	s.Inputs, s.Outputs, s.PatchConstants = r.signature(c.span()), r.signature(c.span()), r.signature(c.span())
	s.Resources, s.Types, s.SpecConstants = r.resources(c.span()), r.dataTypes(c.span()), r.specConstants(c.span())
	s.Functions, s.Subobjects = r.functions(c.span(), s.Resources), r.subobjects(c.span())
	r.readState(c, stateOfShader(s))
}

func (r *Reader) readState(c *cursor, s entryState) {
	*s.threads, *s.features, *s.payloadSize, *s.payload = c.triple(), abi.Features(c.wide()), c.word(), r.optionalType(c.word())
	s.GroupSharedSize, s.WaveSize = c.word(), abi.WaveSize{Min: c.word(), Max: c.word(), Preferred: c.word()}
	g, t := &s.Geometry, &s.Tessellation
	g.MaxVertices, g.Instances, t.InputControlPoints, t.OutputControlPoints = c.word(), c.word(), c.word(), c.word()
	s.Mesh.MaxVertices, s.Mesh.MaxPrimitives = c.word(), c.word()
	g.Input, g.Output, t.Domain, t.Partitioning = abi.Primitive(c.byte()), abi.Primitive(c.byte()), abi.Domain(c.byte()), abi.Partitioning(c.byte())
	t.Topology, s.Mesh.Topology = abi.Topology(c.byte()), abi.Primitive(c.byte())
	c.flags(&s.EarlyDepthStencil, &s.SampleFrequency, &s.ViewID)
}

func (r *Reader) signature(s span) []abi.SignatureElement {
	elements, c := open(r, &r.arenas.elements, tableElements, s)
	for i := range elements {
		elements[i] = abi.SignatureElement{
			Semantic: r.text(&c), Index: c.word(), Register: abi.Register(c.word()), SystemValue: abi.SystemValue(c.word()),
			Stream: c.word(), Location: c.optional(), Mask: abi.Mask(c.byte()), Used: abi.Mask(c.byte()),
			Type: abi.Scalar(c.byte()), Interpolation: abi.Interpolation(c.byte()), DualSource: c.word()&1 != 0,
		}
	}
	return elements
}

func (r *Reader) resources(s span) []abi.Resource {
	resources, c := open(r, &r.arenas.resources, tableResources, s)
	for i := range resources {
		res := &resources[i]
		v := &res.Vulkan
		res.Name = r.name(&c)
		res.Class, res.Kind, res.Binding, res.Component = abi.Class(c.byte()), abi.Kind(c.byte()), abi.Binding(c.byte()), abi.Component(c.byte())
		res.Feedback, v.Type = abi.Feedback(c.byte()), abi.DescriptorType(c.byte())
		c.flags(&res.Unused, &res.DynamicIndex, &res.Comparison, &res.Counter, &res.GloballyCoherent, &res.RasterizerOrdered)
		res.Space, res.Register, res.Count = abi.Space(c.word()), abi.Register(c.word()), abi.Count(c.word())
		res.Size, res.Stride, res.Samples = c.word(), c.word(), c.word()
		v.Set, v.Binding, v.CounterBinding, v.InputAttachment = c.word(), c.word(), c.optional(), c.optional()
		members := r.structOf(c.word())
		if members != nil {
			res.Fields = members.Fields
		}
		res.Element = r.optionalType(c.word())
		c.skip(8) // the layout hash, which the fields determine
	}
	return resources
}

func (r *Reader) dataTypes(s span) []abi.DataType {
	types, c := open(r, &r.arenas.dataTypes, tableDataTypes, s)
	for i := range types {
		d := &types[i]
		d.Name = r.name(&c)
		r.readType(c.word(), &d.Type)
		d.Rules = abi.Rules(c.byte())
		c.skip(1)
		c.flags(&d.Unused)
		c.skip(8) // the layout hash
	}
	return types
}

func (r *Reader) specConstants(s span) []abi.SpecConstant {
	constants, c := open(r, &r.arenas.specConstants, tableSpecConstants, s)
	for i := range constants {
		constants[i] = abi.SpecConstant{Name: r.name(&c), ID: c.word(), Type: abi.Scalar(c.word()), Bits: c.wide()}
	}
	return constants
}

func (r *Reader) optionalType(id uint32) *abi.Type {
	if id == none {
		return nil
	}
	t := &wire.Extend(&r.arenas.types, 1)[0]
	r.readType(id, t)
	return t
}

func (r *Reader) readType(id uint32, t *abi.Type) {
	r.spend(int64(schemas[tableTypes].size))
	c := cursor{r.record(tableTypes, id)}
	t.Size, t.Stride, t.MatrixStride = c.word(), c.word(), c.word()
	c.skip(4) // the number of elements, which the dimensions determine
	t.Dims, t.Struct = r.numbers(c.span()), r.structOf(c.word())
	t.Scalar, t.Major, t.Uncounted = abi.Scalar(c.byte()), abi.Major(c.byte()), c.byte()
	c.skip(1)
	t.Rows, t.Columns = c.half(), c.half()
}

func (r *Reader) structOf(id uint32) *abi.Struct {
	if id == none {
		return nil
	}
	known := r.structs[id]
	if known != nil {
		return known
	}
	s, c := openOne(r, &r.arenas.structs, tableStructs, id)
	if s == nil {
		return nil
	}
	r.structs[id] = s
	s.Name, s.Size = r.text(&c), c.word()
	c.skip(4) // the depth
	s.Fields, c = open(r, &r.arenas.fields, tableFields, c.span())
	for i := range s.Fields {
		f := &s.Fields[i]
		f.Name = r.name(&c)
		r.readType(c.word(), &f.Type)
		f.Offset, f.BitOffset, f.BitWidth = c.word(), c.byte(), c.byte()
		c.flags(&f.Unused, &f.DynamicIndex, &f.Base, &f.Placed)
	}
	return s
}

func (r *Reader) numbers(s span) []uint32 {
	values, c := open(r, &r.arenas.numbers, tableNumbers, s)
	for i := range values {
		values[i] = c.word()
	}
	return values
}

func (r *Reader) nameList(s span) []string {
	names, c := open(r, &r.arenas.names, tableNames, s)
	for i := range names {
		names[i] = r.text(&c)
	}
	return names
}

func (r *Reader) rootSignature(id uint32) *abi.RootSignature {
	rs, c := openOne(r, &r.arenas.roots, tableRootSignatures, id)
	if rs != nil {
		*rs = abi.RootSignature{
			Version: abi.RootVersion(c.word()), Flags: abi.RootFlags(c.word()),
			Parameters: r.rootParameters(c.span()), Samplers: r.staticSamplers(c.span()),
		}
	}
	return rs
}

func (r *Reader) rootParameters(s span) []abi.RootParameter {
	parameters, c := open(r, &r.arenas.parameters, tableRootParameters, s)
	for i := range parameters {
		parameters[i] = abi.RootParameter{
			Type: abi.ParameterType(c.word()), Visibility: abi.Visibility(c.word()), Register: c.word(), Space: c.word(),
			Count: c.word(), Flags: abi.DescriptorFlags(c.word()), Ranges: r.rootRanges(c.span()),
		}
	}
	return parameters
}

func (r *Reader) rootRanges(s span) []abi.DescriptorRange {
	ranges, c := open(r, &r.arenas.ranges, tableRootRanges, s)
	for i := range ranges {
		ranges[i] = abi.DescriptorRange{
			Class: abi.Class(c.word()), Count: abi.Count(c.word()), Register: c.word(), Space: c.word(),
			Flags: abi.DescriptorFlags(c.word()), Offset: abi.Count(c.word()),
		}
	}
	return ranges
}

func (r *Reader) staticSamplers(s span) []abi.StaticSampler {
	samplers, c := open(r, &r.arenas.samplers, tableStaticSamplers, s)
	for i := range samplers {
		samplers[i] = abi.StaticSampler{
			Filter: abi.Filter(c.word()), AddressU: abi.AddressMode(c.word()), AddressV: abi.AddressMode(c.word()), AddressW: abi.AddressMode(c.word()),
			MipLODBias: c.lod(), MaxAnisotropy: c.word(), ComparisonFunc: abi.ComparisonFunc(c.word()), BorderColor: abi.BorderColor(c.word()),
			MinLOD: c.lod(), MaxLOD: c.lod(), Register: c.word(), Space: c.word(),
			Visibility: abi.Visibility(c.word()), Flags: abi.SamplerFlags(c.word()),
		}
	}
	return samplers
}

func (r *Reader) functions(s span, resources []abi.Resource) []abi.Function {
	functions, c := open(r, &r.arenas.functions, tableFunctions, s)
	for i := range functions {
		f := &functions[i]
		f.Name, f.MangledName, f.Stage = r.name(&c), r.text(&c), abi.Stage(c.byte())
		c.skip(1)
		c.flags(&f.Internal)
		f.AttributeSize, f.Attributes = c.word(), r.optionalType(c.word())
		f.ResourceIndexes, f.Dependencies, f.Node = r.numbers(c.span()), r.nameList(c.span()), r.node(c.word())
		r.readState(&c, stateOfFunction(f))
		f.Callees, f.Calls = r.numbers(c.span()), r.rayCalls(c.span())

		f.Resources = wire.Extend(&r.arenas.names, len(f.ResourceIndexes))
		for j, index := range f.ResourceIndexes {
			if index < uint32(len(resources)) {
				f.Resources[j] = resources[index].Name
			} else {
				r.badIndex = true
			}
		}
	}
	return functions
}

func (r *Reader) rayCalls(s span) []abi.RayCall {
	calls, c := open(r, &r.arenas.calls, tableRayCalls, s)
	for i := range calls {
		calls[i] = abi.RayCall{Kind: abi.RayCallKind(c.word()), Size: c.word(), Type: r.optionalType(c.word())}
	}
	return calls
}

func (r *Reader) node(id uint32) *abi.Node {
	n, c := openOne(r, &r.arenas.nodes, tableNodes, id)
	if n == nil {
		return nil
	}
	n.ID, n.Launch = abi.NodeID{Name: r.text(&c), Index: c.word()}, abi.Launch(c.byte())
	c.skip(1)
	c.flags(&n.ProgramEntry)
	n.DispatchGrid, n.MaxDispatchGrid, n.MaxRecursionDepth = c.triple(), c.triple(), c.word()
	n.ShareInputOf, n.LocalRootIndex = abi.NodeID{Name: r.text(&c), Index: c.word()}, int32(c.word())
	r.readNodeRecord(&c, &n.Input)
	n.Outputs, c = open(r, &r.arenas.outputs, tableNodeOutputs, c.span())
	for i := range n.Outputs {
		o := &n.Outputs[i]
		o.To, o.ArraySize = abi.NodeID{Name: r.text(&c), Index: c.word()}, abi.Count(c.word())
		shared := c.optional()
		o.MaxRecordsOf, o.SharesMaxRecords = shared.Value, shared.Valid
		o.AllowSparse = r.readNodeRecord(&c, &o.NodeRecord)
	}
	return n
}

func (r *Reader) readNodeRecord(c *cursor, n *abi.NodeRecord) (allowSparse bool) {
	n.Size, n.Alignment, n.MaxRecords = c.word(), c.word(), c.word()
	n.Grid = abi.RecordGrid{Offset: c.word(), Components: c.word(), Type: abi.Scalar(c.byte())}
	c.skip(1)
	c.flags(&n.Writable, &n.GloballyCoherent, &n.TrackSharing, &allowSparse)
	n.Type = r.optionalType(c.word())
	return allowSparse
}

func (r *Reader) subobjects(s span) []abi.Subobject {
	subobjects, c := open(r, &r.arenas.subobjects, tableSubobjects, s)
	for i := range subobjects {
		subobjects[i] = abi.Subobject{
			Name: r.name(&c), Kind: abi.SubobjectKind(c.word()), Flags: abi.SubobjectFlags(c.word()),
			RootSignature: r.rootSignature(c.word()), Subobject: r.text(&c), Exports: r.nameList(c.span()),
			MaxPayloadSize: c.word(), MaxAttributeSize: c.word(), MaxRecursionDepth: c.word(), Type: abi.HitGroupType(c.word()),
			AnyHit: r.text(&c), ClosestHit: r.text(&c), Intersection: r.text(&c),
		}
	}
	return subobjects
}
