package dxil

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
	"github.com/dxabi/dxabi/ref/internal/signature"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// An EntryPoint is what the metadata says of a shader's function.
type EntryPoint struct {
	Name        string
	Threads     [3]uint32 // of a compute, mesh, amplification or node shader
	PayloadSize uint32    // of a mesh or amplification shader
	State       abi.StageState
	Node        *abi.Node

	native16 bool
	stage    abi.Stage // in a library
}

// An entry point is {function name signatures resources properties}.
const (
	entryName       = 1
	entrySignatures = 2
	entryResources  = 3
	entryProperties = 4
)

// entryPoint reads the properties that any stage may have. DXC: LoadDxilEntryProperties.
func (r *reader) entryPoint(properties bitcode.Node) (e EntryPoint) {
	const flags, geometry, domain, hull, threads, kind, mesh, amplification, waveSize, waveRange = 0, 1, 2, 3, 4, 8, 9, 10, 11, 23
	for tag, value := range r.tags(properties) {
		switch tag {
		case flags: // DXC: ShaderFlags
			bits := value.integer()
			e.State.EarlyDepthStencil = bits>>3&1 == 1
			e.State.ViewID = bits>>21&1 == 1
			e.native16 = bits>>23&1 == 1
		case kind:
			e.stage = wire.Stage(value.integer())
		case threads:
			e.Threads = value.triple()
		case geometry: // {inputPrimitive maxVertices activeStreams topology instances}
			n, g := value.child(), &e.State.Geometry
			g.Input, g.MaxVertices = wire.InputPrimitives[r.Integer(n, 0)], r.Integer(n, 1)
			g.Output, g.Instances = wire.StreamTopologies[r.Integer(n, 3)], r.Integer(n, 4)
		case domain: // {domain inputControlPoints}
			n := value.child()
			e.State.Tessellation = abi.Tessellation{Domain: abi.Domain(r.operand(n, 0).enum()), InputControlPoints: r.Integer(n, 1)}
		case hull: // {patchConstantFunction inputControlPoints outputControlPoints domain partitioning topology maxFactor}
			n, t := value.child(), &e.State.Tessellation
			t.InputControlPoints, t.OutputControlPoints = r.Integer(n, 1), r.Integer(n, 2)
			t.Domain = abi.Domain(r.operand(n, 3).enum())
			t.Partitioning = abi.Partitioning(r.operand(n, 4).enum())
			t.Topology = abi.Topology(r.operand(n, 5).enum())
		case mesh: // {threads maxVertices maxPrimitives topology payloadSize}
			n, m := value.child(), &e.State.Mesh
			e.Threads, m.MaxVertices, m.MaxPrimitives = r.operand(n, 0).triple(), r.Integer(n, 1), r.Integer(n, 2)
			m.Topology = map[uint32]abi.Primitive{1: abi.PrimitiveLine, 2: abi.PrimitiveTriangle}[r.Integer(n, 3)]
			e.PayloadSize = r.Integer(n, 4)
		case amplification: // {threads payloadSize}
			n := value.child()
			e.Threads, e.PayloadSize = r.operand(n, 0).triple(), r.Integer(n, 1)
		case waveSize: // {size}, before shader model 6.8
			e.State.WaveSize = abi.WaveSize{Min: r.Integer(value.child(), 0)}
		case waveRange: // {least most preferred}
			sizes := value.triple()
			e.State.WaveSize = abi.WaveSize{Min: sizes[0], Max: sizes[1], Preferred: sizes[2]}
		}
	}
	return e
}

// libraryEntries gives those of a library's entry points that have a thread group, state or
// a node. Of two with one name, the first counts.
func (r *reader) libraryEntries(entries bitcode.Node) map[string]EntryPoint {
	byName := map[string]EntryPoint{}
	for entry := range r.resultsIn(entries, 1) {
		properties := r.Child(entry, entryProperties)
		e := r.entryPoint(properties)
		e.Node = r.node(properties)
		if e.stage == abi.StagePixel {
			e.State.SampleFrequency = r.runsPerSample(r.Child(r.Child(entry, entrySignatures), 0))
		}
		if e.Threads == [3]uint32{} && e.State == (abi.StageState{}) && e.Node == nil {
			continue
		}
		e.Name = r.String(entry, entryName)
		if _, taken := byName[e.Name]; !taken {
			byName[e.Name] = e
		}
	}
	return byName
}

// runsPerSample reports whether one of a pixel shader's inputs is for a single sample.
func (r *reader) runsPerSample(inputs bitcode.Node) bool {
	for element := range r.children(inputs, 0) {
		var e abi.SignatureElement
		e.Interpolation = abi.Interpolation(r.operand(element, elementInterpolation).enum())
		e.SystemValue = systemValue(r.Integer(element, elementSemantic), 0, 1)
		if signature.IsPerSample(e) {
			return true
		}
	}
	return false
}
