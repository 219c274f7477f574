package baked

import (
	"encoding/binary"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// Len gives the number of shaders.
func (f *File) Len() int { return len(f.shaders) }

// Name gives the name of shader i.
func (f *File) Name(i int) string { return f.stringAt(f.shaders[i].Name) }

// A reader converts the records of one shader.
type reader struct {
	*tables
	seen      map[id]*abi.Struct
	expansion int64 // the bytes of the records and names read so far
}

// Shader reads shader i. An error is an [*abi.FormatError].
func (f *File) Shader(i int) (*abi.Shader, error) {
	r, record := &reader{tables: &f.tables, seen: map[id]*abi.Struct{}}, f.shaders[i]
	s := r.shader(record)
	if r.expansion > maxExpansion {
		return nil, fault(abi.FaultLimit, record.Position, "the shader is too large when its shared lists are written out")
	}
	for i := range s.Functions {
		function := &s.Functions[i]
		for _, index := range function.ResourceIndexes {
			if !has(s.Resources, id(index)) {
				return nil, fault(abi.FaultCorrupt, record.Position, "a function uses a resource that its shader does not have")
			}
			function.Resources = append(function.Resources, s.Resources[index].Name)
		}
	}
	return s, nil
}

// read converts a list. Past the limit on expansion, it gives nothing.
func read[From, To any](r *reader, table []From, l list, convert func(From) To) []To {
	var record From
	r.expansion += int64(l.Count) * int64(binary.Size(record))
	if r.expansion > maxExpansion {
		return nil
	}
	return each(items(table, l), convert)
}

// readOne converts a record that may be absent.
func readOne[From, To any](r *reader, table []From, i id, convert func(From) To) *To {
	if i == none {
		return nil
	}
	converted := read(r, table, list{uint32(i), 1}, convert)
	if converted == nil {
		return nil
	}
	return &converted[0]
}

func (r *reader) text(offset text) string {
	if r.expansion > maxExpansion {
		return ""
	}
	s := r.stringAt(offset)
	r.expansion += int64(len(s))
	return s
}

func (r *reader) numberList(l list) []uint32 {
	return read(r, r.numbers, l, func(n uint32) uint32 { return n })
}

func (f flags) bit(i int) bool { return f&(1<<i) != 0 }

func optional(n uint32) abi.Optional {
	if n == none {
		return abi.Optional{}
	}
	return abi.Some(n)
}

func (r *reader) shader(s shader) *abi.Shader {
	return &abi.Shader{
		File: r.text(s.File), Arguments: r.text(s.Arguments), Entry: r.text(s.Entry), Origin: s.Origin, Target: s.Target,
		VulkanLayout: s.VulkanLayout, Stage: s.Stage, Model: s.Model, Approximate: s.Flags.bit(0), PayloadQualifiers: s.Flags.bit(1), Missing: s.Missing,
		RootSignature:  readOne(r, r.rootSignatures, s.RootSignature, r.rootSignature),
		Inputs:         read(r, r.elements, s.Inputs, r.element),
		Outputs:        read(r, r.elements, s.Outputs, r.element),
		PatchConstants: read(r, r.elements, s.PatchConstants, r.element),
		Resources:      read(r, r.resources, s.Resources, r.resource),
		Types:          read(r, r.dataTypes, s.DataTypes, r.dataType),
		SpecConstants:  read(r, r.specConstants, s.SpecConstants, r.specConstant),
		Functions:      read(r, r.functions, s.Functions, r.function),
		Subobjects:     read(r, r.subobjects, s.Subobjects, r.subobject),
		Threads:        s.State.Threads, Features: s.State.Features, PayloadSize: s.State.PayloadSize,
		Payload: r.optionalType(s.State.Payload), StageState: stageState(s.State),
	}
}

func stageState(s state) abi.StageState {
	return abi.StageState{
		Geometry: abi.Geometry{Input: s.GeometryInput, Output: s.GeometryOutput, MaxVertices: s.GeometryMaxVertices, Instances: s.GeometryInstances},
		Tessellation: abi.Tessellation{
			Domain: s.Domain, InputControlPoints: s.InputControlPoints, OutputControlPoints: s.OutputControlPoints,
			Partitioning: s.Partitioning, Topology: s.TessellatorTopology,
		},
		Mesh:            abi.Mesh{Topology: s.MeshTopology, MaxVertices: s.MeshMaxVertices, MaxPrimitives: s.MeshMaxPrimitives},
		WaveSize:        abi.WaveSize{Min: s.WaveMin, Max: s.WaveMax, Preferred: s.WavePreferred},
		GroupSharedSize: s.GroupSharedSize, EarlyDepthStencil: s.Flags.bit(0), SampleFrequency: s.Flags.bit(1), ViewID: s.Flags.bit(2),
	}
}

func (r *reader) element(e element) abi.SignatureElement {
	return abi.SignatureElement{
		Semantic: r.text(e.Semantic), Index: e.Index, Register: e.Register, SystemValue: e.SystemValue, Stream: e.Stream,
		Location: optional(e.Location), Mask: e.Mask, Used: e.Used, Type: e.Scalar, Interpolation: e.Interpolation, DualSource: e.Flags.bit(0),
	}
}

func (r *reader) resource(b resource) abi.Resource {
	result := abi.Resource{
		Name: r.text(b.Name), Class: b.Class, Kind: b.Kind, Binding: b.BindingOrigin, Component: b.Component, Feedback: b.Feedback,
		Unused: b.Flags.bit(0), DynamicIndex: b.Flags.bit(1), Comparison: b.Flags.bit(2), Counter: b.Flags.bit(3),
		GloballyCoherent: b.Flags.bit(4), RasterizerOrdered: b.Flags.bit(5),
		Space: b.Space, Register: b.Register, Count: b.Count, Size: b.Size, Stride: b.Stride, Samples: b.Samples,
		Vulkan: abi.VulkanBinding{
			Type: b.DescriptorType, Set: b.Set, Binding: b.Binding,
			CounterBinding: optional(b.CounterBinding), InputAttachment: optional(b.InputAttachment),
		},
		Element: r.optionalType(b.Element),
	}
	members := r.structOf(b.Fields)
	if members != nil {
		result.Fields = members.Fields
	}
	return result
}

func (r *reader) dataType(d dataType) abi.DataType {
	return abi.DataType{Name: r.text(d.Name), Type: r.requiredType(d.Type), Rules: d.Rules, Unused: d.Flags.bit(0)}
}

func (r *reader) specConstant(c specConstant) abi.SpecConstant {
	return abi.SpecConstant{Name: r.text(c.Name), ID: c.ID, Type: abi.Scalar(c.Scalar), Bits: c.Bits}
}

func (r *reader) optionalType(i id) *abi.Type {
	return readOne(r, r.types, i, func(t typeRecord) abi.Type {
		return abi.Type{
			Size: t.Size, Stride: t.Stride, MatrixStride: t.MatrixStride, Dims: r.numberList(t.Dims), Struct: r.structOf(t.Struct),
			Scalar: t.Scalar, Major: t.Major, Uncounted: t.Uncounted, Rows: t.Rows, Columns: t.Columns,
		}
	})
}

func (r *reader) requiredType(i id) abi.Type {
	t := r.optionalType(i)
	if t == nil { // The limit has been passed, so the result will be dropped.
		return abi.Type{}
	}
	return *t
}

// structOf reads each struct once, because a type graph can stand for an exponentially larger tree.
func (r *reader) structOf(i id) *abi.Struct {
	if r.seen[i] == nil {
		r.seen[i] = readOne(r, r.structs, i, func(s structRecord) abi.Struct {
			return abi.Struct{Name: r.text(s.Name), Size: s.Size, Fields: read(r, r.fields, s.Fields, r.field)}
		})
	}
	return r.seen[i]
}

func (r *reader) field(f field) abi.Field {
	return abi.Field{
		Name: r.text(f.Name), Type: r.requiredType(f.Type), Offset: f.Offset, BitOffset: f.BitOffset, BitWidth: f.BitWidth,
		Unused: f.Flags.bit(0), DynamicIndex: f.Flags.bit(1), Base: f.Flags.bit(2), Placed: f.Flags.bit(3),
	}
}

func (r *reader) rootSignature(rs rootSignature) abi.RootSignature {
	return abi.RootSignature{
		Version: rs.Version, Flags: rs.Flags,
		Parameters: read(r, r.rootParameters, rs.Parameters, r.rootParameter),
		Samplers:   read(r, r.staticSamplers, rs.Samplers, sampler),
	}
}

func (r *reader) rootParameter(p rootParameter) abi.RootParameter {
	return abi.RootParameter{
		Type: p.Type, Visibility: p.Visibility, Register: p.Register, Space: p.Space, Count: p.Count, Flags: p.Flags,
		Ranges: read(r, r.rootRanges, p.Ranges, func(d rootRange) abi.DescriptorRange {
			return abi.DescriptorRange{Class: abi.Class(d.Class), Count: d.Count, Register: d.Register, Space: d.Space, Flags: d.Flags, Offset: d.Offset}
		}),
	}
}

func sampler(s staticSampler) abi.StaticSampler {
	lod := func(bits uint32) abi.LOD { return abi.LOD(math.Float32frombits(bits)) }
	return abi.StaticSampler{
		Filter: s.Filter, AddressU: s.AddressU, AddressV: s.AddressV, AddressW: s.AddressW, MipLODBias: lod(s.MipLODBias),
		MaxAnisotropy: s.MaxAnisotropy, ComparisonFunc: s.ComparisonFunc, BorderColor: s.BorderColor, MinLOD: lod(s.MinLOD),
		MaxLOD: lod(s.MaxLOD), Register: s.Register, Space: s.Space, Visibility: s.Visibility, Flags: s.Flags,
	}
}

func (r *reader) function(f function) abi.Function {
	return abi.Function{
		Name: r.text(f.Name), MangledName: r.text(f.MangledName), Stage: f.Stage, Internal: f.Flags.bit(0),
		AttributeSize: f.AttributeSize, Attributes: r.optionalType(f.Attributes), ResourceIndexes: r.numberList(f.Resources),
		Dependencies: read(r, r.names, f.Dependencies, r.text), Node: readOne(r, r.nodes, f.Node, r.node),
		Threads: f.State.Threads, Features: f.State.Features, PayloadSize: f.State.PayloadSize,
		Payload: r.optionalType(f.State.Payload), StageState: stageState(f.State),
		Callees: r.numberList(f.Callees), Calls: read(r, r.rayCalls, f.Calls, r.rayCall),
	}
}

func (r *reader) rayCall(c rayCall) abi.RayCall {
	return abi.RayCall{Kind: abi.RayCallKind(c.Kind), Size: c.Size, Type: r.optionalType(c.Type)}
}

func (r *reader) node(n node) abi.Node {
	return abi.Node{
		ID: abi.NodeID{Name: r.text(n.Name), Index: n.Index}, Launch: n.Launch, ProgramEntry: n.Flags.bit(0),
		DispatchGrid: n.DispatchGrid, MaxDispatchGrid: n.MaxDispatchGrid, MaxRecursionDepth: n.MaxRecursionDepth,
		ShareInputOf: abi.NodeID{Name: r.text(n.ShareInputName), Index: n.ShareInputIndex}, LocalRootIndex: n.LocalRootIndex,
		Input: r.nodeRecord(n.Input), Outputs: read(r, r.nodeOutputs, n.Outputs, r.nodeOutput),
	}
}

func (r *reader) nodeOutput(o nodeOutput) abi.NodeOutput {
	shared := optional(o.MaxRecordsOf)
	return abi.NodeOutput{
		To: abi.NodeID{Name: r.text(o.Name), Index: o.Index}, NodeRecord: r.nodeRecord(o.Record), ArraySize: o.ArraySize,
		AllowSparse: o.Record.Flags.bit(3), SharesMaxRecords: shared.Valid, MaxRecordsOf: shared.Value,
	}
}

func (r *reader) nodeRecord(n nodeRecord) abi.NodeRecord {
	return abi.NodeRecord{
		Size: n.Size, Alignment: n.Alignment, MaxRecords: n.MaxRecords, Type: r.optionalType(n.Type),
		Grid:     abi.RecordGrid{Offset: n.GridOffset, Components: n.GridComponents, Type: n.GridScalar},
		Writable: n.Flags.bit(0), GloballyCoherent: n.Flags.bit(1), TrackSharing: n.Flags.bit(2),
	}
}

func (r *reader) subobject(o subobject) abi.Subobject {
	return abi.Subobject{
		Name: r.text(o.Name), Kind: o.Kind, Flags: o.Flags, RootSignature: readOne(r, r.rootSignatures, o.RootSignature, r.rootSignature),
		Subobject: r.text(o.Subobject), Exports: read(r, r.names, o.Exports, r.text),
		MaxPayloadSize: o.MaxPayloadSize, MaxAttributeSize: o.MaxAttributeSize, MaxRecursionDepth: o.MaxRecursionDepth,
		Type: o.HitGroupType, AnyHit: r.text(o.AnyHit), ClosestHit: r.text(o.ClosestHit), Intersection: r.text(o.Intersection),
	}
}
