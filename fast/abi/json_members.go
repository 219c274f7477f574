package abi

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"
)

// Each method here writes the members of one type's object, in the order of its struct tags.

func (w *jsonWriter) shader(s *Shader) {
	w.optionalString("file", s.File)
	w.optionalString("arguments", s.Arguments)
	writeListByTags(w, "args", s.Args)
	writeEnum(w, "origin", s.Origin)
	writeOptional(w, "missing", s.Missing)
	w.optionalBool("approximate", s.Approximate)
	writeEnum(w, "target", s.Target)
	writeEnum(w, "vulkanLayout", s.VulkanLayout)
	writeEnum(w, "stage", s.Stage)
	if s.Model != (Model{}) {
		w.key("model").word(s.Model.String())
	}
	w.optionalString("entry", s.Entry)
	w.position(s.Pos)
	writeOptional(w, "threads", s.Threads)
	writeOptional(w, "features", s.Features)
	w.stageState(&s.StageState)
	writeObjects(w, "inputs", s.Inputs, (*jsonWriter).signatureElement)
	writeObjects(w, "outputs", s.Outputs, (*jsonWriter).signatureElement)
	writeObjects(w, "patchConstants", s.PatchConstants, (*jsonWriter).signatureElement)
	w.optionalNumber("payloadSize", s.PayloadSize)
	writeObject(w, "payload", s.Payload, (*jsonWriter).typ)
	w.optionalBool("payloadQualifiers", s.PayloadQualifiers)
	writeObjects(w, "resources", s.Resources, (*jsonWriter).resource)
	writeObject(w, "rootSignature", s.RootSignature, (*jsonWriter).rootSignature)
	writeListByTags(w, "functions", s.Functions)
	writeListByTags(w, "subobjects", s.Subobjects)
	writeListByTags(w, "types", s.Types)
	writeListByTags(w, "specConstants", s.SpecConstants)
	writeListByTags(w, "enums", s.Enums)
	writeListByTags(w, "constants", s.Constants)
	writeObjects(w, "ops", s.Ops, (*jsonWriter).op)
	writeListByTags(w, "heap", s.Heap)
	writeObjects(w, "parts", s.Parts, (*jsonWriter).part)
	writeEnum(w, "digest", s.Digest)
}

func (w *jsonWriter) position(p Position) {
	if p == (Position{}) {
		return
	}
	w.key("position").mark('{')
	w.optionalString("file", p.File)
	if p.Line != 0 {
		w.text = strconv.AppendInt(w.key("line").text, int64(p.Line), 10)
	}
	if p.Column != 0 {
		w.text = strconv.AppendInt(w.key("column").text, int64(p.Column), 10)
	}
	w.mark('}')
}

func (w *jsonWriter) stageState(s *StageState) {
	writeOptional(w, "geometry", s.Geometry)
	writeOptional(w, "tessellation", s.Tessellation)
	writeOptional(w, "mesh", s.Mesh)
	writeOptional(w, "waveSize", s.WaveSize)
	w.optionalNumber("groupSharedSize", s.GroupSharedSize)
	w.optionalBool("earlyDepthStencil", s.EarlyDepthStencil)
	w.optionalBool("sampleFrequency", s.SampleFrequency)
	w.optionalBool("viewID", s.ViewID)
}

func (w *jsonWriter) signatureElement(e *SignatureElement) {
	w.key("semantic").string(e.Semantic)
	w.key("index").number(e.Index)
	w.key("register").numberOrMinusOne(uint32(e.Register))
	w.key("mask").number(uint32(e.Mask))
	w.optionalNumber("used", uint32(e.Used))
	writeEnum(w, "type", e.Type)
	writeEnum(w, "systemValue", e.SystemValue)
	w.optionalNumber("stream", e.Stream)
	writeEnum(w, "interpolation", e.Interpolation)
	writeOptional(w, "location", e.Location)
	w.optionalBool("dualSource", e.DualSource)
	w.position(e.Pos)
}

func (w *jsonWriter) resource(r *Resource) {
	w.optionalString("name", r.Name)
	w.key("class").word(r.Class.String())
	w.key("kind").word(r.Kind.String())
	w.key("space").numberOrMinusOne(uint32(r.Space))
	w.key("register").numberOrMinusOne(uint32(r.Register))
	w.key("count").numberOrMinusOne(uint32(r.Count))
	writeEnum(w, "binding", r.Binding)
	w.optionalBool("unused", r.Unused)
	writeOptional(w, "vulkan", r.Vulkan)
	writeEnum(w, "component", r.Component)
	w.optionalNumber("samples", r.Samples)
	writeEnum(w, "feedback", r.Feedback)
	w.optionalBool("comparison", r.Comparison)
	w.optionalBool("counter", r.Counter)
	w.optionalBool("globallyCoherent", r.GloballyCoherent)
	w.optionalBool("rasterizerOrdered", r.RasterizerOrdered)
	w.optionalBool("dynamicIndex", r.DynamicIndex)
	w.optionalNumber("size", r.Size)
	w.optionalNumber("stride", r.Stride)
	writeObject(w, "element", r.Element, (*jsonWriter).typ)
	writeObjects(w, "fields", r.Fields, (*jsonWriter).field)
	w.position(r.Pos)
	if hash := w.hasher.Resource(r); hash != 0 {
		w.key("layoutHash").mark('"')
		w.text = append(hex.AppendEncode(w.text, binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(hash))), '"')
	}
}

func (w *jsonWriter) field(f *Field) {
	w.key("name").string(f.Name)
	w.key("offset").number(f.Offset)
	w.typ(&f.Type)
	w.optionalNumber("bitOffset", uint32(f.BitOffset))
	w.optionalNumber("bitWidth", uint32(f.BitWidth))
	w.optionalBool("base", f.Base)
	w.optionalBool("placed", f.Placed)
	w.optionalBool("unused", f.Unused)
	w.optionalBool("dynamicIndex", f.DynamicIndex)
	w.position(f.Pos)
	writeOptional(w, "source", f.Source)
	w.optionalBool("joined", f.Joined)
}

func (w *jsonWriter) typ(t *Type) {
	if t.Struct == nil {
		w.key("type").mark('"')
		w.text = append(t.appendNumericName(w.text), '"')
	}
	writeEnum(w, "major", t.Major)
	w.optionalNumber("size", t.Size)
	if len(t.Dims) > 0 {
		w.optionalNumber("elements", t.counted())
		w.key("dims").mark('[')
		for _, n := range t.Dims {
			w.number(n)
			w.mark(',')
		}
		w.text[len(w.text)-1] = ']'
	}
	w.optionalNumber("stride", t.Stride)
	w.optionalNumber("matrixStride", t.MatrixStride)
	if t.Struct != nil {
		w.structure(t.Struct)
	}
}

func (w *jsonWriter) structure(s *Struct) {
	w.optionalString("struct", s.Name)
	w.optionalNumber("structSize", s.Size)
	writeOptional(w, "structSource", s.Source)
	w.key("fields").mark('[')
	for rest := s.Fields; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Joined {
			n++
		}
		w.mark('{')
		w.field(&rest[0])
		writeObjects(w, "bitfields", rest[1:n], (*jsonWriter).field)
		w.mark('}')
		rest = rest[n:]
		if len(rest) > 0 {
			w.mark(',')
		}
	}
	w.mark(']')
}

func (w *jsonWriter) rootSignature(rs *RootSignature) {
	w.key("version").word(rs.Version.String())
	w.key("flags").number(uint32(rs.Flags))
	writeObjects(w, "parameters", rs.Parameters, (*jsonWriter).rootParameter)
	writeObjects(w, "samplers", rs.Samplers, (*jsonWriter).staticSampler)
	w.position(rs.Pos)
}

func (w *jsonWriter) rootParameter(p *RootParameter) {
	w.key("type").word(p.Type.String())
	w.key("visibility").word(p.Visibility.String())
	w.optionalNumber("space", p.Space)
	w.optionalNumber("register", p.Register)
	w.optionalNumber("count", p.Count)
	w.optionalNumber("flags", uint32(p.Flags))
	writeObjects(w, "ranges", p.Ranges, (*jsonWriter).descriptorRange)
	w.position(p.Pos)
}

func (w *jsonWriter) descriptorRange(r *DescriptorRange) {
	w.key("class").word(r.Class.String())
	w.key("space").number(r.Space)
	w.key("register").number(r.Register)
	w.key("count").numberOrMinusOne(uint32(r.Count))
	w.key("offset").numberOrMinusOne(uint32(r.Offset))
	w.optionalNumber("flags", uint32(r.Flags))
	w.position(r.Pos)
}

func (w *jsonWriter) staticSampler(s *StaticSampler) {
	w.key("space").number(s.Space)
	w.key("register").number(s.Register)
	w.key("visibility").word(s.Visibility.String())
	w.key("filter").number(uint32(s.Filter))
	w.key("addressU").number(uint32(s.AddressU))
	w.key("addressV").number(uint32(s.AddressV))
	w.key("addressW").number(uint32(s.AddressW))
	w.key("mipLODBias").lod(s.MipLODBias)
	w.key("maxAnisotropy").number(s.MaxAnisotropy)
	w.key("comparisonFunc").number(uint32(s.ComparisonFunc))
	w.key("borderColor").number(uint32(s.BorderColor))
	w.key("minLOD").lod(s.MinLOD)
	w.key("maxLOD").lod(s.MaxLOD)
	w.optionalNumber("flags", uint32(s.Flags))
	w.position(s.Pos)
}

// lod writes the two defaults itself.
func (w *jsonWriter) lod(l LOD) {
	switch {
	case math.Float32bits(float32(l)) == 0:
		w.mark('0')
	case l == math.MaxFloat32:
		w.text = append(w.text, "3.4028235e+38"...)
	default:
		writeByTags(w, l)
	}
}

func (w *jsonWriter) op(op *Op) {
	w.key("opcode").number(uint32(op.Opcode))
	w.key("function").string(op.Function)
}

func (w *jsonWriter) part(p *Part) {
	w.key("tag").string(p.Tag.String())
	w.key("offset").number(p.Offset)
	w.key("size").number(p.Size)
	w.optionalBool("unknown", p.Unknown)
}
