package dxil

import (
	"cmp"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// A Module is what a program's metadata says of its interface.
type Module struct {
	Stage             abi.Stage
	Model             abi.Model
	Entry             EntryPoint            // zero for a library
	Entries           map[string]EntryPoint // of a library, by name
	Resources         []abi.Resource        // CBVs, samplers, SRVs, then UAVs
	PayloadQualifiers bool
	Missing           abi.Missing // names, layouts or usage
}

// StageUnknown is the stage of a module whose profile is not one that is known.
const StageUnknown abi.Stage = math.MaxUint8

// ReadModule reads the interface of the program in a part, whose tag only labels errors.
// DXC: DxilModule::LoadDxilMetadata.
func ReadModule(tag abi.FourCC, part []byte) (Module, error) {
	r, err := open(tag, part, bitcode.ScopeMetadata)
	if err != nil {
		return Module{}, err
	}
	var m Module
	m.Stage, m.Model = r.shaderModel(r.Child(r.required("dx.shaderModel"), 0))

	// A shader has one entry point. A library has one for each shader in it, after a first
	// that holds what they share: the flags and the resources.
	entries := r.required("dx.entryPoints")
	first := r.Child(entries, 0)
	shared := r.entryPoint(r.Child(first, entryProperties))
	r.native16 = shared.native16
	if m.Stage == abi.StageLibrary {
		m.Entries = r.libraryEntries(entries)
		m.PayloadQualifiers = len(r.Named("dx.dxrPayloadAnnotations").Refs) > 0
	} else {
		m.Entry = shared
		m.Entry.Name = r.String(first, entryName)
	}

	r.findAnnotations()
	m.Resources = r.resources(r.Child(first, entryResources))
	if r.Failed() {
		return Module{}, r.Err()
	}
	m.Missing = r.missing
	return m, nil
}

var profiles = map[string]abi.Stage{
	"ps": abi.StagePixel, "vs": abi.StageVertex, "gs": abi.StageGeometry, "hs": abi.StageHull, "ds": abi.StageDomain,
	"cs": abi.StageCompute, "lib": abi.StageLibrary, "ms": abi.StageMesh, "as": abi.StageAmplification,
}

// shaderModel reads {profile major minor}.
func (r *reader) shaderModel(n bitcode.Node) (abi.Stage, abi.Model) {
	profile, major, minor := r.String(n, 0), r.Integer(n, 1), r.Integer(n, 2)
	if major > math.MaxUint8 || minor > math.MaxUint8 {
		r.Fail(abi.FaultUnsupported, n.Pos, "unknown shader model %.16q %d.%d", profile, major, minor)
	}
	return cmp.Or(profiles[profile], StageUnknown), abi.Model{Major: uint8(major), Minor: uint8(minor)}
}
