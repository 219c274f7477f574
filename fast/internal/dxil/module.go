package dxil

import (
	"math"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// A Module is what a program's metadata says of its interface.
type Module struct {
	Stage       abi.Stage
	Model       abi.Model
	Entry       string         // empty for a library
	Threads     [3]uint32      // of a compute, mesh or amplification shader
	PayloadSize uint32         // of a mesh or amplification shader
	Resources   []abi.Resource // CBVs, samplers, SRVs, then UAVs
	Missing     abi.Missing    // names or layouts

	groups []group // of a library's entry points, sorted by name
}

// A group is the thread group of an entry point.
type group struct {
	entry       string
	threads     [3]uint32
	payloadSize uint32
}

// ThreadsOf gives the thread group size of a library's entry point, or zeros.
func (m *Module) ThreadsOf(entry string) [3]uint32 {
	i, found := slices.BinarySearchFunc(m.groups, entry, func(g group, entry string) int { return strings.Compare(g.entry, entry) })
	if !found {
		return [3]uint32{}
	}
	return m.groups[i].threads
}

// A Reader reads programs. The zero value is ready for use.
type Reader struct {
	m       bitcode.Module
	names   *intern.Strings
	results int64

	module   Module
	native16 bool       // 16-bit types are what they say, not minimum precision
	narrow   narrowSize // see narrowScalar
	types    []typeInfo // by TypeID
	spelling []byte

	resources []abi.Resource
	groups    []group
	rows      []abi.SignatureElement
	fields    arena[abi.Field]
	structs   arena[abi.Struct]
	elements  arena[abi.Type]
	dims      arena[uint32]

	roles []role // by FunctionID
	uses  []use
	ops   []abi.Op
	heap  []abi.HeapView
}

// The operands of an entry point, and the tags of its properties.
const (
	entryName       = 1
	entrySignatures = 2
	entryResources  = 3
	entryProperties = 4

	propertyFlags         = 0
	propertyThreads       = 4
	propertyMesh          = 9
	propertyAmplification = 10

	flagNative16 = 1 << 23
)

// Module reads the interface of the program in a part, whose tag only labels errors.
// The result lasts until the next call of Module.
func (r *Reader) Module(tag abi.FourCC, part []byte, names *intern.Strings) (Module, error) {
	if err := r.open(tag, part, bitcode.ScopeMetadata); err != nil {
		return Module{}, err
	}
	r.names, r.module, r.narrow = names, Module{}, narrowUnknown
	r.fields.reset()
	r.structs.reset()
	r.elements.reset()
	r.dims.reset()

	r.readModel(r.m.Child(r.required("dx.shaderModel"), 0))
	entries := r.required("dx.entryPoints")
	entry := r.m.Child(entries, 0)
	if g := r.readProperties(r.m.Child(entry, entryProperties)); r.module.Stage != abi.StageLibrary {
		r.module.Entry, r.module.Threads, r.module.PayloadSize = names.String(r.m.String(entry, entryName)), g.threads, g.payloadSize
	} else {
		r.readGroups(entries)
	}
	r.indexAnnotations()
	r.readResources(r.m.Child(entry, entryResources))
	if r.m.Failed() {
		return Module{}, r.m.Err()
	}
	return r.module, nil
}

// required gives named metadata that every module has.
func (r *Reader) required(name string) bitcode.Node {
	named := r.m.Named(name)
	if named.Len() == 0 {
		r.m.Fail(abi.FaultCorrupt, 0, "the module has no %s", name)
	}
	return named
}

func (r *Reader) readModel(n bitcode.Node) {
	r.module.Stage = stageOf(r.m.String(n, 0))
	major, minor := r.m.Integer(n, 1), r.m.Integer(n, 2)
	if r.module.Stage == abi.StageNone || max(major, minor) > math.MaxUint8 {
		r.m.Fail(abi.FaultUnsupported, n.Pos, "unknown shader model %.16q %d.%d", r.m.String(n, 0), major, minor)
	}
	r.module.Model = abi.Model{Major: uint8(major), Minor: uint8(minor)}
}

func stageOf(profile []byte) abi.Stage {
	switch string(profile) {
	case "ps":
		return abi.StagePixel
	case "vs":
		return abi.StageVertex
	case "gs":
		return abi.StageGeometry
	case "hs":
		return abi.StageHull
	case "ds":
		return abi.StageDomain
	case "cs":
		return abi.StageCompute
	case "lib":
		return abi.StageLibrary
	case "ms":
		return abi.StageMesh
	case "as":
		return abi.StageAmplification
	}
	return abi.StageNone
}

// readProperties gives an entry point's thread group, and sets native16.
func (r *Reader) readProperties(list bitcode.Node) (g group) {
	const meshPayload, amplificationPayload = 4, 1
	r.native16 = false
	for i := 0; i < list.Len() && !r.m.Failed(); i += 2 {
		switch r.m.Integer(list, i) {
		case propertyFlags:
			r.native16 = r.m.Integer(list, i+1)&flagNative16 != 0
		case propertyThreads:
			g.threads = r.readThreads(r.m.Child(list, i+1))
		case propertyMesh:
			state := r.m.Child(list, i+1)
			g.threads, g.payloadSize = r.readThreads(r.m.Child(state, 0)), r.m.Integer(state, meshPayload)
		case propertyAmplification:
			state := r.m.Child(list, i+1)
			g.threads, g.payloadSize = r.readThreads(r.m.Child(state, 0)), r.m.Integer(state, amplificationPayload)
		}
	}
	return g
}

func (r *Reader) readThreads(n bitcode.Node) (threads [3]uint32) {
	for i := range threads {
		threads[i] = r.m.Integer(n, i)
	}
	return threads
}

// readGroups reads a library's entry points. The first is none, but holds the module's flags.
func (r *Reader) readGroups(entries bitcode.Node) {
	native16 := r.native16
	r.groups = r.groups[:0]
	r.yield(entries.Len(), entries.Pos)
	for i := 1; i < entries.Len() && !r.m.Failed(); i++ {
		mark := r.m.Mark()
		entry := r.m.Child(entries, i)
		if g := r.readProperties(r.m.Child(entry, entryProperties)); g.threads != [3]uint32{} {
			g.entry = r.names.String(r.m.String(entry, entryName))
			r.groups = append(r.groups, g)
		}
		r.m.Release(mark)
	}
	slices.SortStableFunc(r.groups, func(a, b group) int { return strings.Compare(a.entry, b.entry) })
	r.native16, r.module.groups = native16, r.groups
}
