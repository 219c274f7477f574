package dxil

import (
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
	"github.com/dxabi/dxabi/fast/internal/signature"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// An EntryPoint is what the metadata says of a shader's function.
type EntryPoint struct {
	Name        string
	Threads     [3]uint32 // of a compute, mesh, amplification or node shader
	PayloadSize uint32    // of a mesh or amplification shader
	State       abi.StageState
	Node        *abi.Node

	native16 bool
	isPixel  bool // in a library
}

// The operands of an entry point.
const (
	entryName       = 1
	entrySignatures = 2
	entryResources  = 3
	entryProperties = 4
)

// The tags of an entry point's properties. Those of nodes are in node.go.
const (
	propertyFlags         = 0
	propertyGeometry      = 1
	propertyDomain        = 2
	propertyHull          = 3
	propertyThreads       = 4
	propertyKind          = 8
	propertyMesh          = 9
	propertyAmplification = 10
	propertyWaveSize      = 11
	propertyWaveRange     = 23
)

// The shader flags.
const (
	flagEarlyDepthStencil = 1 << 3
	flagViewID            = 1 << 21
	flagNative16          = 1 << 23
)

// readEntryPoint reads the properties of an entry point into e, which must be zero.
// Only a library's can be nodes, and readNode reads what those have besides.
func (r *Reader) readEntryPoint(e *EntryPoint, entry bitcode.Node) (properties bitcode.Node) {
	m := &r.m
	list := m.Child(entry, entryProperties)
	for i := 0; i < list.Len() && !m.Failed(); i += 2 {
		switch tag := m.Integer(list, i); tag {
		case propertyFlags:
			flags := m.Integer(list, i+1)
			e.native16, e.State.EarlyDepthStencil, e.State.ViewID = flags&flagNative16 != 0, flags&flagEarlyDepthStencil != 0, flags&flagViewID != 0
		case propertyKind:
			e.isPixel = wire.Stage(m.Integer(list, i+1)) == abi.StagePixel
		case propertyThreads:
			e.Threads = r.readTriple(m.Child(list, i+1))
		case propertyGeometry, propertyDomain, propertyHull, propertyMesh, propertyAmplification, propertyWaveSize, propertyWaveRange:
			r.readState(e, tag, m.Child(list, i+1))
		}
	}
	return list
}

func (r *Reader) readState(e *EntryPoint, tag uint32, n bitcode.Node) {
	const meshLine, meshTriangle = 1, 2
	m := &r.m
	switch tag {
	case propertyGeometry:
		e.State.Geometry = abi.Geometry{
			Input: wire.InputPrimitive(m.Integer(n, 0)), MaxVertices: m.Integer(n, 1),
			Output: wire.OutputPrimitive(m.Integer(n, 3)), Instances: m.Integer(n, 4),
		}
	case propertyDomain:
		e.State.Tessellation = abi.Tessellation{Domain: abi.Domain(r.readEnum(n, 0)), InputControlPoints: m.Integer(n, 1)}
	case propertyHull:
		e.State.Tessellation = abi.Tessellation{
			InputControlPoints: m.Integer(n, 1), OutputControlPoints: m.Integer(n, 2), Domain: abi.Domain(r.readEnum(n, 3)),
			Partitioning: abi.Partitioning(r.readEnum(n, 4)), Topology: abi.Topology(r.readEnum(n, 5)),
		}
	case propertyMesh:
		e.Threads = r.readTriple(m.Child(n, 0))
		e.State.Mesh = abi.Mesh{MaxVertices: m.Integer(n, 1), MaxPrimitives: m.Integer(n, 2)}
		switch m.Integer(n, 3) {
		case meshLine:
			e.State.Mesh.Topology = abi.PrimitiveLine
		case meshTriangle:
			e.State.Mesh.Topology = abi.PrimitiveTriangle
		}
		e.PayloadSize = m.Integer(n, 4)
	case propertyAmplification:
		e.Threads, e.PayloadSize = r.readTriple(m.Child(n, 0)), m.Integer(n, 1)
	case propertyWaveSize:
		e.State.WaveSize = abi.WaveSize{Min: m.Integer(n, 0)}
	case propertyWaveRange:
		sizes := r.readTriple(n)
		e.State.WaveSize = abi.WaveSize{Min: sizes[0], Max: sizes[1], Preferred: sizes[2]}
	}
}

func (r *Reader) readTriple(n bitcode.Node) (numbers [3]uint32) {
	for i := range numbers {
		numbers[i] = r.m.Integer(n, i)
	}
	return numbers
}

// readLibraryEntries reads a library's entry points. The first is not a function: it holds
// the module's flags and resources. Ray-tracing shaders have no state, and are left out.
func (r *Reader) readLibraryEntries(entries bitcode.Node) {
	r.entries = r.entries[:0]
	r.countResults(entries.Len(), entries.Pos)
	for i := 1; i < entries.Len() && !r.m.Failed(); i++ {
		mark := r.m.Mark()
		entry := r.m.Child(entries, i)
		var e EntryPoint
		e.Node = r.readNode(r.readEntryPoint(&e, entry))
		if e.isPixel {
			e.State.SampleFrequency = r.runsPerSample(r.m.Child(r.m.Child(entry, entrySignatures), 0))
		}
		if e.Threads != [3]uint32{} || e.State != (abi.StageState{}) || e.Node != nil {
			e.Name = r.names.String(r.m.String(entry, entryName))
			r.entries = append(r.entries, e)
		}
		r.m.Release(mark)
	}
	slices.SortStableFunc(r.entries, func(a, b EntryPoint) int { return strings.Compare(a.Name, b.Name) })
	r.module.entries = r.entries
}

// runsPerSample reports whether one of a pixel shader's inputs is for a single sample.
func (r *Reader) runsPerSample(inputs bitcode.Node) bool {
	for i := 0; i < inputs.Len() && !r.m.Failed(); i++ {
		element := r.m.Child(inputs, i)
		mode := abi.Interpolation(r.readEnum(element, elementInterpolation))
		if signature.IsPerSample(mode, systemValue(r.m.Integer(element, elementSemantic), 0, 1)) {
			return true
		}
	}
	return false
}
