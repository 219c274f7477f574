package dxil

import (
	"math"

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
	r.names, r.module, r.native16, r.narrow = names, Module{}, false, narrowUnknown
	r.fields.reset()
	r.structs.reset()
	r.elements.reset()
	r.dims.reset()

	r.readModel(r.required("dx.shaderModel"))
	entry := r.required("dx.entryPoints")
	if r.module.Stage != abi.StageLibrary {
		r.module.Entry = names.String(r.m.String(entry, entryName))
	}
	r.readProperties(r.m.Child(entry, entryProperties))
	r.indexAnnotations()
	r.readResources(r.m.Child(entry, entryResources))
	if r.m.Failed() {
		return Module{}, r.m.Err()
	}
	return r.module, nil
}

// required gives the first node of named metadata that every module has.
func (r *Reader) required(name string) bitcode.Node {
	named := r.m.Named(name)
	if named.Len() == 0 {
		r.m.Fail(abi.FaultCorrupt, 0, "the module has no %s", name)
	}
	return r.m.Child(named, 0)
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

func (r *Reader) readProperties(list bitcode.Node) {
	for i := 0; i < list.Len() && !r.m.Failed(); i += 2 {
		switch tag, stage := r.m.Integer(list, i), r.module.Stage; {
		case tag == propertyFlags:
			r.native16 = r.m.Integer(list, i+1)&flagNative16 != 0
		case tag == propertyThreads && stage == abi.StageCompute:
			r.readThreads(r.m.Child(list, i+1))
		case tag == propertyMesh && stage == abi.StageMesh:
			r.readGroup(r.m.Child(list, i+1), 4)
		case tag == propertyAmplification && stage == abi.StageAmplification:
			r.readGroup(r.m.Child(list, i+1), 1)
		}
	}
}

// readGroup reads a mesh or amplification shader's state, given where its payload size is.
func (r *Reader) readGroup(state bitcode.Node, payload int) {
	r.readThreads(r.m.Child(state, 0))
	r.module.PayloadSize = r.m.Integer(state, payload)
}

func (r *Reader) readThreads(n bitcode.Node) {
	for i := range r.module.Threads {
		r.module.Threads[i] = r.m.Integer(n, i)
	}
}
