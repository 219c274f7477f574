package baked

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"reflect"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// ErrInvalid is the error for a shader that no reader of dxabi could have given.
var ErrInvalid = errors.New("cannot be baked")

// An Entry is a shader with the name that it is found by.
type Entry struct {
	Name   string
	Shader *abi.Shader
}

type writer struct {
	tables
	stored    map[string]uint32 // from a string, struct or list to where it was stored
	structIDs map[*abi.Struct]id
	level     int
	err       error
}

// Write gives the baked file of some shaders. An error is [ErrInvalid] or [abi.ErrLimit].
func Write(entries ...Entry) ([]byte, error) {
	w := &writer{stored: map[string]uint32{}, structIDs: map[*abi.Struct]id{}}
	w.text("")
	w.shaders = each(entries, w.shader)
	link(w, w.shaders)

	h := header{Magic: magic, Version: version, TableCount: tableCount}
	size := binary.Size(h)
	for i, table := range w.inOrder() {
		h.Tables[i] = place{uint32(size), uint32(reflect.ValueOf(table).Elem().Len())}
		size += (binary.Size(table) + 3) / 4 * 4
	}
	h.Size = uint32(size)
	for i := range w.shaders {
		w.shaders[i].Position = h.Tables[tableCount-1].Offset + uint32(i*binary.Size(shader{}))
	}
	if size > abi.MaxFileSize {
		w.fail(fmt.Errorf("the file is %w (MaxFileSize)", abi.ErrLimit))
	}
	if w.err != nil {
		return nil, w.err
	}
	file := make([]byte, size)
	copy(file, encode(h))
	for i, table := range w.inOrder() {
		copy(file[h.Tables[i].Offset:], encode(table))
	}
	return file, nil
}

func encode(value any) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, value) // This cannot fail for records of numbers.
	return data
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func each[From, To any](items []From, convert func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// once runs add unless something with the same key was stored before, and gives its place.
func (w *writer) once(key string, add func() int) uint32 {
	_, found := w.stored[key]
	if !found {
		w.stored[key] = uint32(add())
	}
	return w.stored[key]
}

func (w *writer) text(s string) text {
	if strings.Contains(s, "\x00") {
		w.fail(fmt.Errorf("a name with a zero byte %w", ErrInvalid))
	}
	return text(w.once("text "+s, func() int {
		w.strings = append(w.strings, s+"\x00"...)
		return len(w.strings) - len(s) - 1
	}))
}

// store adds a list to a table, unless an equal list is there. An empty list starts at 0.
func store[T any](w *writer, table *[]T, records ...T) list {
	if len(records) == 0 {
		return list{}
	}
	first := w.once(fmt.Sprintf("%T %s", records, encode(records)), func() int {
		*table = append(*table, records...)
		return len(*table) - len(records)
	})
	return list{first, uint32(len(records))}
}

type namedRecord[T any] interface {
	*T
	links() *named
}

// link makes a list its own hash table. Record (hash mod length) is the bucket of a
// name, and the records of one bucket form a chain in the order of the list.
func link[T any, P namedRecord[T]](w *writer, records []T) []T {
	last := map[uint32]*named{}
	for i := range records {
		record, hash := P(&records[i]).links(), fnv.New32a()
		hash.Write([]byte(w.stringAt(record.Name)))
		bucket := hash.Sum32() % uint32(len(records))
		if last[bucket] == nil {
			P(&records[bucket]).links().Bucket = uint32(i + 1)
		} else {
			last[bucket].Next = uint32(i + 1)
		}
		last[bucket] = record
	}
	return records
}

func flagsOf(values ...bool) (f flags) {
	for bit, value := range values {
		if value {
			f |= 1 << bit
		}
	}
	return f
}

func numberOrNone(value uint32, present bool) uint32 {
	if present {
		return value
	}
	return none
}

func (w *writer) shader(e Entry) shader {
	s := e.Shader
	for _, f := range s.Functions {
		for _, index := range f.ResourceIndexes {
			if uint64(index) >= uint64(len(s.Resources)) {
				w.fail(fmt.Errorf("a function that uses a resource which is not there %w", ErrInvalid))
			}
		}
	}
	return shader{
		named: named{Name: w.text(e.Name)}, File: w.text(s.File), Arguments: w.text(s.Arguments), Entry: w.text(s.Entry),
		Origin: s.Origin, Target: s.Target, VulkanLayout: s.VulkanLayout, Stage: s.Stage, Model: s.Model,
		Flags: flagsOf(s.Approximate, s.PayloadQualifiers), Missing: s.Missing | abi.MissingOps | abi.MissingHeap,
		RootSignature:  w.rootSignature(s.RootSignature),
		Inputs:         store(w, &w.elements, each(s.Inputs, w.element)...),
		Outputs:        store(w, &w.elements, each(s.Outputs, w.element)...),
		PatchConstants: store(w, &w.elements, each(s.PatchConstants, w.element)...),
		Resources:      store(w, &w.resources, link(w, each(s.Resources, w.resource))...),
		DataTypes:      store(w, &w.dataTypes, link(w, each(s.Types, w.dataType))...),
		SpecConstants:  store(w, &w.specConstants, link(w, each(s.SpecConstants, w.specConstant))...),
		Functions:      store(w, &w.functions, link(w, each(s.Functions, w.function))...),
		Subobjects:     store(w, &w.subobjects, link(w, each(s.Subobjects, w.subobject))...),
		State:          stateOf(s.Threads, s.Features, s.PayloadSize, w.typeID(s.Payload), s.StageState),
	}
}

func stateOf(threads [3]uint32, features abi.Features, payloadSize uint32, payload id, s abi.StageState) state {
	g, t := s.Geometry, s.Tessellation
	return state{
		Threads: threads, Features: features, PayloadSize: payloadSize, Payload: payload, GroupSharedSize: s.GroupSharedSize,
		WaveMin: s.WaveSize.Min, WaveMax: s.WaveSize.Max, WavePreferred: s.WaveSize.Preferred,
		GeometryMaxVertices: g.MaxVertices, GeometryInstances: g.Instances, GeometryInput: g.Input, GeometryOutput: g.Output,
		InputControlPoints: t.InputControlPoints, OutputControlPoints: t.OutputControlPoints,
		Domain: t.Domain, Partitioning: t.Partitioning, TessellatorTopology: t.Topology,
		MeshMaxVertices: s.Mesh.MaxVertices, MeshMaxPrimitives: s.Mesh.MaxPrimitives, MeshTopology: s.Mesh.Topology,
		Flags: flagsOf(s.EarlyDepthStencil, s.SampleFrequency, s.ViewID),
	}
}

func (w *writer) element(e abi.SignatureElement) element {
	return element{
		Semantic: w.text(e.Semantic), Index: e.Index, Register: e.Register, SystemValue: e.SystemValue, Stream: e.Stream,
		Location: numberOrNone(e.Location.Value, e.Location.Valid), Mask: e.Mask, Used: e.Used, Scalar: e.Type,
		Interpolation: e.Interpolation, Flags: flagsOf(e.DualSource),
	}
}

func (w *writer) resource(r abi.Resource) resource {
	v := r.Vulkan
	record := resource{
		named: named{Name: w.text(r.Name)}, Class: r.Class, Kind: r.Kind, BindingOrigin: r.Binding, Component: r.Component, Feedback: r.Feedback,
		Flags: flagsOf(r.Unused, r.DynamicIndex, r.Comparison, r.Counter, r.GloballyCoherent, r.RasterizerOrdered),
		Space: r.Space, Register: r.Register, Count: r.Count, Size: r.Size, Stride: r.Stride, Samples: r.Samples,
		DescriptorType: v.Type, Set: v.Set, Binding: v.Binding,
		CounterBinding:  numberOrNone(v.CounterBinding.Value, v.CounterBinding.Valid),
		InputAttachment: numberOrNone(v.InputAttachment.Value, v.InputAttachment.Valid),
		Fields:          none, LayoutHash: r.LayoutHash(),
	}
	if len(r.Fields) > 0 { // A buffer's members are stored as a struct without a name.
		record.Fields = w.structID(&abi.Struct{Size: r.Size, Fields: r.Fields})
	}
	record.Element = w.typeID(r.Element)
	return record
}

func (w *writer) dataType(d abi.DataType) dataType {
	return dataType{named: named{Name: w.text(d.Name)}, Type: w.typeID(&d.Type), Rules: d.Rules, Flags: flagsOf(d.Unused), LayoutHash: d.LayoutHash()}
}

func (w *writer) specConstant(c abi.SpecConstant) specConstant {
	return specConstant{named{Name: w.text(c.Name)}, c.ID, uint32(c.Type), c.Bits}
}

func (w *writer) typeID(t *abi.Type) id {
	if t == nil {
		return none
	}
	if len(t.Dims) > abi.MaxArrayDims {
		w.fail(fmt.Errorf("an array is %w (MaxArrayDims)", abi.ErrLimit))
	}
	return id(store(w, &w.types, typeRecord{
		Size: t.Size, Stride: t.Stride, MatrixStride: t.MatrixStride, Elements: t.Elements(),
		Dims: store(w, &w.numbers, t.Dims...), Struct: w.structID(t.Struct),
		Scalar: t.Scalar, Major: t.Major, Uncounted: t.Uncounted, Rows: t.Rows, Columns: t.Columns,
	}).First)
}

func (w *writer) structID(s *abi.Struct) id {
	known, seen := w.structIDs[s]
	switch {
	case seen:
		return known
	case s == nil || w.err != nil:
		return none
	case w.level == maxDepth: // This also ends the walk of a struct that contains itself.
		w.fail(fmt.Errorf("a struct is %w (MaxTypeDepth)", abi.ErrLimit))
		return none
	}
	w.level++
	record := structRecord{Name: w.text(s.Name), Size: s.Size, Depth: 1}
	fields := link(w, each(s.Fields, w.field))
	w.level--
	for _, f := range fields {
		record.Depth = max(record.Depth, w.depthOf(f)+1)
	}
	if record.Depth > maxDepth {
		w.fail(fmt.Errorf("a struct is %w (MaxTypeDepth)", abi.ErrLimit))
	}
	w.structIDs[s] = id(w.once(fmt.Sprintf("struct %s%s", encode(record), encode(fields)), func() int {
		record.Fields = list{uint32(len(w.fields)), uint32(len(fields))}
		w.fields, w.structs = append(w.fields, fields...), append(w.structs, record)
		return len(w.structs) - 1
	}))
	return w.structIDs[s]
}

func (w *writer) field(f abi.Field) field {
	return field{named{Name: w.text(f.Name)}, w.typeID(&f.Type), f.Offset, f.BitOffset, f.BitWidth, flagsOf(f.Unused, f.DynamicIndex, f.Base, f.Placed)}
}

func (w *writer) rootSignature(rs *abi.RootSignature) id {
	if rs == nil {
		return none
	}
	parameters := each(rs.Parameters, func(p abi.RootParameter) rootParameter {
		ranges := each(p.Ranges, func(r abi.DescriptorRange) rootRange {
			return rootRange{uint32(r.Class), r.Count, r.Register, r.Space, r.Flags, r.Offset}
		})
		return rootParameter{p.Type, p.Visibility, p.Register, p.Space, p.Count, p.Flags, store(w, &w.rootRanges, ranges...)}
	})
	bits := func(l abi.LOD) uint32 { return math.Float32bits(float32(l)) }
	samplers := each(rs.Samplers, func(s abi.StaticSampler) staticSampler {
		return staticSampler{
			s.Filter, s.AddressU, s.AddressV, s.AddressW, bits(s.MipLODBias), s.MaxAnisotropy, s.ComparisonFunc,
			s.BorderColor, bits(s.MinLOD), bits(s.MaxLOD), s.Register, s.Space, s.Visibility, s.Flags,
		}
	})
	record := rootSignature{rs.Version, rs.Flags, store(w, &w.rootParameters, parameters...), store(w, &w.staticSamplers, samplers...)}
	return id(store(w, &w.rootSignatures, record).First)
}

func (w *writer) function(f abi.Function) function {
	return function{
		named: named{Name: w.text(f.Name)}, MangledName: w.text(f.MangledName), Stage: f.Stage, Flags: flagsOf(f.Internal),
		AttributeSize: f.AttributeSize, Attributes: w.typeID(f.Attributes),
		Resources:    store(w, &w.numbers, f.ResourceIndexes...),
		Dependencies: store(w, &w.names, each(f.Dependencies, w.text)...),
		Node:         w.node(f.Node),
		State:        stateOf(f.Threads, f.Features, f.PayloadSize, w.typeID(f.Payload), f.StageState),
		Callees:      store(w, &w.numbers, f.Callees...),
		Calls:        store(w, &w.rayCalls, each(f.Calls, w.rayCall)...),
	}
}

func (w *writer) rayCall(c abi.RayCall) rayCall {
	return rayCall{uint32(c.Kind), c.Size, w.typeID(c.Type)}
}

func (w *writer) node(n *abi.Node) id {
	if n == nil {
		return none
	}
	return id(store(w, &w.nodes, node{
		Name: w.text(n.ID.Name), Index: n.ID.Index, Launch: n.Launch, Flags: flagsOf(n.ProgramEntry),
		DispatchGrid: n.DispatchGrid, MaxDispatchGrid: n.MaxDispatchGrid, MaxRecursionDepth: n.MaxRecursionDepth,
		ShareInputName: w.text(n.ShareInputOf.Name), ShareInputIndex: n.ShareInputOf.Index, LocalRootIndex: n.LocalRootIndex,
		Input: w.nodeRecord(n.Input, false), Outputs: store(w, &w.nodeOutputs, each(n.Outputs, w.nodeOutput)...),
	}).First)
}

func (w *writer) nodeOutput(o abi.NodeOutput) nodeOutput {
	return nodeOutput{w.text(o.To.Name), o.To.Index, o.ArraySize, numberOrNone(o.MaxRecordsOf, o.SharesMaxRecords), w.nodeRecord(o.NodeRecord, o.AllowSparse)}
}

func (w *writer) nodeRecord(r abi.NodeRecord, allowSparse bool) nodeRecord {
	return nodeRecord{
		Size: r.Size, Alignment: r.Alignment, MaxRecords: r.MaxRecords,
		GridOffset: r.Grid.Offset, GridComponents: r.Grid.Components, GridScalar: r.Grid.Type,
		Flags: flagsOf(r.Writable, r.GloballyCoherent, r.TrackSharing, allowSparse), Type: w.typeID(r.Type),
	}
}

func (w *writer) subobject(o abi.Subobject) subobject {
	return subobject{
		named{Name: w.text(o.Name)}, o.Kind, o.Flags, w.rootSignature(o.RootSignature), w.text(o.Subobject),
		store(w, &w.names, each(o.Exports, w.text)...), o.MaxPayloadSize, o.MaxAttributeSize, o.MaxRecursionDepth,
		o.Type, w.text(o.AnyHit), w.text(o.ClosestHit), w.text(o.Intersection),
	}
}
