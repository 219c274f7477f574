package baked

import (
	"fmt"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// This file writes each record word by word, in the order of its struct in dxabi.h.

func fourBytes(a, b, c, d uint8) uint32 {
	return uint32(a) | uint32(b)<<8 | uint32(c)<<16 | uint32(d)<<24
}

// bytesAndFlags packs two bytes and 16 bits of flags, of which the first is bit 0.
func bytesAndFlags(a, b uint8, flags ...bool) uint32 {
	return fourBytes(a, b, 0, 0) | flagBits(flags...)<<16
}

func flagBits(flags ...bool) (bits uint32) {
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	return bits
}

func orNone(o abi.Optional) uint32 {
	if !o.Valid {
		return none
	}
	return o.Value
}

func (w *Writer) putShader(name string, s *abi.Shader) {
	w.putName(name)
	w.put(0, w.text(s.File), w.text(s.Arguments), w.text(s.Entry),
		fourBytes(uint8(s.Origin), uint8(s.Target), uint8(s.VulkanLayout), uint8(s.Stage)),
		bytesAndFlags(s.Model.Major, s.Model.Minor, s.Approximate, s.PayloadQualifiers),
		uint32(s.Missing|notStored), w.rootSignature(s.RootSignature))
	w.putSpan(w.signature(s.Inputs))
	w.putSpan(w.signature(s.Outputs))
	w.putSpan(w.signature(s.PatchConstants))
	w.putSpan(w.resources(s.Resources))
	w.putSpan(w.dataTypes(s.Types))
	w.putSpan(w.specConstants(s.SpecConstants))
	w.putSpan(w.functions(s.Functions, len(s.Resources)))
	w.putSpan(w.subobjects(s.Subobjects))
	w.putState(stateOfShader(s))
}

func (w *Writer) putState(s entryState) {
	w.put(s.threads[:]...)
	w.putWide(uint64(*s.features))
	g, t := &s.Geometry, &s.Tessellation
	w.put(*s.payloadSize, w.typeID(*s.payload), s.GroupSharedSize, s.WaveSize.Min, s.WaveSize.Max, s.WaveSize.Preferred,
		g.MaxVertices, g.Instances, t.InputControlPoints, t.OutputControlPoints, s.Mesh.MaxVertices, s.Mesh.MaxPrimitives,
		fourBytes(uint8(g.Input), uint8(g.Output), uint8(t.Domain), uint8(t.Partitioning)),
		bytesAndFlags(uint8(t.Topology), uint8(s.Mesh.Topology), s.EarlyDepthStencil, s.SampleFrequency, s.ViewID))
}

func (w *Writer) signature(elements []abi.SignatureElement) span {
	start := len(w.stack)
	for i := range elements {
		e := &elements[i]
		w.put(w.text(e.Semantic), e.Index, uint32(e.Register), uint32(e.SystemValue), e.Stream, orNone(e.Location),
			fourBytes(uint8(e.Mask), uint8(e.Used), uint8(e.Type), uint8(e.Interpolation)), flagBits(e.DualSource))
	}
	return w.store(tableElements, start)
}

func (w *Writer) resources(resources []abi.Resource) span {
	start := len(w.stack)
	for i := range resources {
		r := &resources[i]
		w.putName(r.Name)
		fields, v := uint32(none), &r.Vulkan
		if len(r.Fields) > 0 {
			fields = w.members("", r.Size, r.Fields)
		}
		w.put(fourBytes(uint8(r.Class), uint8(r.Kind), uint8(r.Binding), uint8(r.Component)),
			bytesAndFlags(uint8(r.Feedback), uint8(v.Type), r.Unused, r.DynamicIndex, r.Comparison, r.Counter, r.GloballyCoherent, r.RasterizerOrdered),
			uint32(r.Space), uint32(r.Register), uint32(r.Count), r.Size, r.Stride, r.Samples,
			v.Set, v.Binding, orNone(v.CounterBinding), orNone(v.InputAttachment), fields, w.typeID(r.Element))
		w.putWide(uint64(w.hasher.Resource(r)))
	}
	return w.storeNamed(tableResources, start)
}

func (w *Writer) dataTypes(types []abi.DataType) span {
	start := len(w.stack)
	for i := range types {
		d := &types[i]
		w.putName(d.Name)
		w.put(w.typeID(&d.Type), bytesAndFlags(uint8(d.Rules), 0, d.Unused))
		w.putWide(uint64(w.hasher.DataType(d)))
	}
	return w.storeNamed(tableDataTypes, start)
}

func (w *Writer) specConstants(constants []abi.SpecConstant) span {
	start := len(w.stack)
	for i := range constants {
		c := &constants[i]
		w.putName(c.Name)
		w.put(c.ID, uint32(c.Type))
		w.putWide(c.Bits)
	}
	return w.storeNamed(tableSpecConstants, start)
}

func (w *Writer) typeID(t *abi.Type) uint32 {
	if t == nil {
		return none
	}
	if len(t.Dims) > abi.MaxArrayDims {
		w.fail(fmt.Errorf("an array of %d dimensions is %w (MaxArrayDims)", len(t.Dims), abi.ErrLimit))
	}
	start := len(w.stack)
	w.put(t.Size, t.Stride, t.MatrixStride, t.Elements())
	w.putSpan(w.numbers(t.Dims))
	w.put(w.structID(t.Struct), fourBytes(uint8(t.Scalar), uint8(t.Major), t.Uncounted, 0), uint32(t.Rows)|uint32(t.Columns)<<16)
	return w.store(tableTypes, start).first
}

func (w *Writer) structID(s *abi.Struct) uint32 {
	if s == nil {
		return none
	}
	id, seen := w.structs[s]
	if !seen {
		id = w.members(s.Name, s.Size, s.Fields)
		w.structs[s] = id
	}
	return id
}

// members stores a struct. Its fields are stored with it and not as a list that
// another struct could share, so that a reader checks each field only once.
func (w *Writer) members(name string, size uint32, fields []abi.Field) uint32 {
	if w.depth == maxDepth {
		w.failTooDeep()
	}
	if w.err != nil {
		return none
	}
	start, depth := len(w.stack), uint32(1)
	nameID := w.text(name)
	w.put(nameID, size)
	fieldsStart := len(w.stack)
	w.depth++
	for i := range fields {
		f := &fields[i]
		w.putName(f.Name)
		typeID := w.typeID(&f.Type)
		w.put(typeID, f.Offset, bytesAndFlags(f.BitOffset, f.BitWidth, f.Unused, f.DynamicIndex, f.Base, f.Placed))
		depth = max(depth, w.depthOfType(typeID)+1)
	}
	w.depth--
	if depth > maxDepth {
		w.failTooDeep()
	}

	structs, allFields := &w.tables[tableStructs], &w.tables[tableFields]
	id := uint32(structs.lists.Intern(w.stack[start:])) - 1
	if id == w.count(tableStructs) {
		firstField := w.count(tableFields)
		w.link(tableFields, w.stack[fieldsStart:])
		allFields.data = append(allFields.data, w.stack[fieldsStart:]...)
		w.stack = w.stack[:fieldsStart]
		w.put(depth, firstField, uint32(len(fields)))
		structs.data = append(structs.data, w.stack[start:]...)
	}
	w.stack = w.stack[:start]
	return id
}

func (w *Writer) failTooDeep() {
	w.fail(fmt.Errorf("structs that nest more than %d deep are %w (MaxTypeDepth)", abi.MaxTypeDepth, abi.ErrLimit))
}

func (w *Writer) depthOfType(id uint32) uint32 {
	inner := word(w.tables[tableTypes].data[id*schemas[tableTypes].size:], typeStructWord)
	if inner == none {
		return 0
	}
	return word(w.tables[tableStructs].data[inner*schemas[tableStructs].size:], depthWord)
}

func (w *Writer) numbers(values []uint32) span {
	start := len(w.stack)
	w.put(values...)
	return w.store(tableNumbers, start)
}

func (w *Writer) names(names []string) span {
	start := len(w.stack)
	for _, name := range names {
		w.put(w.text(name))
	}
	return w.store(tableNames, start)
}

func (w *Writer) rootSignature(rs *abi.RootSignature) uint32 {
	if rs == nil {
		return none
	}
	start := len(w.stack)
	w.put(uint32(rs.Version), uint32(rs.Flags))

	parameters := len(w.stack)
	for i := range rs.Parameters {
		p := &rs.Parameters[i]
		w.put(uint32(p.Type), uint32(p.Visibility), p.Register, p.Space, p.Count, uint32(p.Flags))
		ranges := len(w.stack)
		for _, r := range p.Ranges {
			w.put(uint32(r.Class), uint32(r.Count), r.Register, r.Space, uint32(r.Flags), uint32(r.Offset))
		}
		w.putSpan(w.store(tableRootRanges, ranges))
	}
	w.putSpan(w.store(tableRootParameters, parameters))

	samplers := len(w.stack)
	for i := range rs.Samplers {
		s := &rs.Samplers[i]
		w.put(uint32(s.Filter), uint32(s.AddressU), uint32(s.AddressV), uint32(s.AddressW), lodBits(s.MipLODBias),
			s.MaxAnisotropy, uint32(s.ComparisonFunc), uint32(s.BorderColor), lodBits(s.MinLOD), lodBits(s.MaxLOD),
			s.Register, s.Space, uint32(s.Visibility), uint32(s.Flags))
	}
	w.putSpan(w.store(tableStaticSamplers, samplers))
	return w.store(tableRootSignatures, start).first
}

func lodBits(l abi.LOD) uint32 { return math.Float32bits(float32(l)) }

func (w *Writer) functions(functions []abi.Function, resources int) span {
	start := len(w.stack)
	for i := range functions {
		f := &functions[i]
		for _, index := range f.ResourceIndexes {
			if int64(index) >= int64(resources) {
				w.fail(fmt.Errorf("function %.200q uses resource %d of %d, so it %w", f.Name, index, resources, ErrInvalid))
			}
		}
		w.putName(f.Name)
		w.put(w.text(f.MangledName), bytesAndFlags(uint8(f.Stage), 0, f.Internal), f.AttributeSize, w.typeID(f.Attributes))
		w.putSpan(w.numbers(f.ResourceIndexes))
		w.putSpan(w.names(f.Dependencies))
		w.put(w.node(f.Node))
		w.putState(stateOfFunction(f))
		w.putSpan(w.numbers(f.Callees))
		calls := len(w.stack)
		for _, call := range f.Calls {
			w.put(uint32(call.Kind), call.Size, w.typeID(call.Type))
		}
		w.putSpan(w.store(tableRayCalls, calls))
	}
	return w.storeNamed(tableFunctions, start)
}

func (w *Writer) node(n *abi.Node) uint32 {
	if n == nil {
		return none
	}
	start := len(w.stack)
	w.put(w.text(n.ID.Name), n.ID.Index, bytesAndFlags(uint8(n.Launch), 0, n.ProgramEntry))
	w.put(n.DispatchGrid[:]...)
	w.put(n.MaxDispatchGrid[:]...)
	w.put(n.MaxRecursionDepth, w.text(n.ShareInputOf.Name), n.ShareInputOf.Index, uint32(n.LocalRootIndex))
	w.putNodeRecord(&n.Input, false)
	outputs := len(w.stack)
	for i := range n.Outputs {
		o := &n.Outputs[i]
		w.put(w.text(o.To.Name), o.To.Index, uint32(o.ArraySize), orNone(abi.Optional{Value: o.MaxRecordsOf, Valid: o.SharesMaxRecords}))
		w.putNodeRecord(&o.NodeRecord, o.AllowSparse)
	}
	w.putSpan(w.store(tableNodeOutputs, outputs))
	return w.store(tableNodes, start).first
}

func (w *Writer) putNodeRecord(r *abi.NodeRecord, allowSparse bool) {
	w.put(r.Size, r.Alignment, r.MaxRecords, r.Grid.Offset, r.Grid.Components,
		bytesAndFlags(uint8(r.Grid.Type), 0, r.Writable, r.GloballyCoherent, r.TrackSharing, allowSparse), w.typeID(r.Type))
}

func (w *Writer) subobjects(subobjects []abi.Subobject) span {
	start := len(w.stack)
	for i := range subobjects {
		o := &subobjects[i]
		w.putName(o.Name)
		w.put(uint32(o.Kind), uint32(o.Flags), w.rootSignature(o.RootSignature), w.text(o.Subobject))
		w.putSpan(w.names(o.Exports))
		w.put(o.MaxPayloadSize, o.MaxAttributeSize, o.MaxRecursionDepth, uint32(o.Type),
			w.text(o.AnyHit), w.text(o.ClosestHit), w.text(o.Intersection))
	}
	return w.storeNamed(tableSubobjects, start)
}
