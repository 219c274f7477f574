package dxil

import (
	"math"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/arena"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// A Module is what a program's metadata says of its interface.
type Module struct {
	Stage             abi.Stage
	Model             abi.Model
	Entry             EntryPoint     // zero for a library
	Resources         []abi.Resource // CBVs, samplers, SRVs, then UAVs
	Missing           abi.Missing    // names, layouts or usage
	PayloadQualifiers bool

	entries []EntryPoint // of a library, sorted by name
}

// EntryPoint gives what a library's metadata says of a function, or nil if that is nothing.
func (m *Module) EntryPoint(name string) *EntryPoint {
	i, found := slices.BinarySearchFunc(m.entries, name, func(e EntryPoint, name string) int { return strings.Compare(e.Name, name) })
	if !found {
		return nil
	}
	return &m.entries[i]
}

// A Reader reads programs. The zero value is ready for use.
type Reader struct {
	m       bitcode.Module
	names   *intern.Strings
	results int64

	module   Module
	native16 bool       // 16-bit types are native, not minimum precision
	narrow   narrowSize // see narrowScalar
	types    []typeInfo // by TypeID
	spelling []byte

	resources []abi.Resource
	entries   []EntryPoint
	rows      []abi.SignatureElement
	fields    arena.Arena[abi.Field]
	structs   arena.Arena[abi.Struct]
	elements  arena.Arena[abi.Type]
	dims      arena.Arena[uint32]
	nodes     arena.Arena[abi.Node]
	outputs   arena.Arena[abi.NodeOutput]

	roles []role // by FunctionID
	uses  []use
	ops   []abi.Op
	heap  []abi.HeapView
	usage usage
}

// Module reads the interface of the program in a part, whose tag only labels errors.
// The result is valid until the next call of Module.
func (r *Reader) Module(tag abi.FourCC, part []byte, names *intern.Strings) (Module, error) {
	if err := r.open(tag, part, bitcode.ScopeMetadata); err != nil {
		return Module{}, err
	}
	r.names, r.module = names, Module{}
	r.fields.Reset()
	r.structs.Reset()
	r.elements.Reset()
	r.dims.Reset()
	r.nodes.Reset()
	r.outputs.Reset()

	r.readModel(r.m.Child(r.required("dx.shaderModel"), 0))
	entries := r.required("dx.entryPoints")
	entry := r.m.Child(entries, 0)
	r.readEntryPoint(&r.module.Entry, entry)
	r.native16 = r.module.Entry.native16
	if r.module.Stage == abi.StageLibrary {
		r.module.Entry = EntryPoint{}
		r.readLibraryEntries(entries)
		r.module.PayloadQualifiers = r.m.Named("dx.dxrPayloadAnnotations").Len() > 0
	} else {
		r.module.Entry.Name = names.String(r.m.String(entry, entryName))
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
	if max(major, minor) > math.MaxUint8 {
		r.m.Fail(abi.FaultUnsupported, n.Pos, "unknown shader model %.16q %d.%d", r.m.String(n, 0), major, minor)
	}
	r.module.Model = abi.Model{Major: uint8(major), Minor: uint8(minor)}
}

// StageUnknown is the stage of a module whose profile is not one that is known.
const StageUnknown abi.Stage = math.MaxUint8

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
	return StageUnknown
}
