package dxil

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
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

// A reader reads one Module.
type reader struct {
	*program
	out         Module
	native16    bool // 16-bit types are what they say, not minimum precision
	annotations map[*bitcode.Type]bitcode.Ref

	// What is worked out once for each struct, so that one which doubles at every level
	// costs linear time. A nil value is being worked on.
	names   map[*bitcode.Type]string
	extents map[*bitcode.Type]*extent
	layouts map[layoutKey]*abi.Struct
	heights map[*abi.Struct]int // the levels of structs, itself included
}

// ReadModule reads the interface of the program in a part, whose tag only labels errors.
func ReadModule(tag abi.FourCC, part []byte) (Module, error) {
	p, err := open(tag, part, bitcode.ScopeMetadata)
	if err != nil {
		return Module{}, err
	}
	r := &reader{
		program:     p,
		annotations: map[*bitcode.Type]bitcode.Ref{},
		names:       map[*bitcode.Type]string{},
		extents:     map[*bitcode.Type]*extent{},
		layouts:     map[layoutKey]*abi.Struct{},
		heights:     map[*abi.Struct]int{},
	}
	r.readModel(r.required("dx.shaderModel"))
	entry := r.required("dx.entryPoints")
	if r.out.Stage != abi.StageLibrary {
		r.out.Entry = r.String(entry, 1)
	}
	r.readProperties(r.Child(entry, 4))
	r.findAnnotations()
	r.readResources(r.Child(entry, 3))
	if r.Failed() {
		return Module{}, r.Err()
	}
	return r.out, nil
}

// required gives the first node of named metadata that every module has.
func (r *reader) required(name string) bitcode.Node {
	named := r.Named(name)
	if len(named.Refs) == 0 {
		r.Fail(abi.FaultCorrupt, 0, "the module has no %s", name)
	}
	return r.Child(named, 0)
}

func (r *reader) readModel(n bitcode.Node) {
	profile, major, minor := r.String(n, 0), r.Integer(n, 1), r.Integer(n, 2)
	stage, known := map[string]abi.Stage{
		"ps": abi.StagePixel, "vs": abi.StageVertex, "gs": abi.StageGeometry, "hs": abi.StageHull,
		"ds": abi.StageDomain, "cs": abi.StageCompute, "lib": abi.StageLibrary, "ms": abi.StageMesh,
		"as": abi.StageAmplification,
	}[profile]
	if !known || major > math.MaxUint8 || minor > math.MaxUint8 {
		r.Fail(abi.FaultUnsupported, n.Pos, "unknown shader model %.16q %d.%d", profile, major, minor)
	}
	r.out.Stage, r.out.Model = stage, abi.Model{Major: uint8(major), Minor: uint8(minor)}
}

func (r *reader) readProperties(list bitcode.Node) {
	const flags, threads, mesh, amplification = 0, 4, 9, 10
	r.eachTag(list, func(tag uint32, value int) {
		switch {
		case tag == flags:
			r.native16 = r.Integer(list, value)&(1<<23) != 0
		case tag == threads && r.out.Stage == abi.StageCompute:
			r.out.Threads = r.threads(r.Child(list, value))
		case tag == mesh && r.out.Stage == abi.StageMesh:
			state := r.Child(list, value)
			r.out.Threads, r.out.PayloadSize = r.threads(r.Child(state, 0)), r.Integer(state, 4)
		case tag == amplification && r.out.Stage == abi.StageAmplification:
			state := r.Child(list, value)
			r.out.Threads, r.out.PayloadSize = r.threads(r.Child(state, 0)), r.Integer(state, 1)
		}
	})
}

func (r *reader) threads(n bitcode.Node) [3]uint32 {
	return [3]uint32{r.Integer(n, 0), r.Integer(n, 1), r.Integer(n, 2)}
}
