package dxil

import (
	"cmp"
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

	groups map[string][3]uint32
}

// ThreadsOf gives the thread group size of a library's entry point, or zeros.
func (m *Module) ThreadsOf(entry string) [3]uint32 { return m.groups[entry] }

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
	r.readModel(r.Child(r.required("dx.shaderModel"), 0))
	entries := r.required("dx.entryPoints")
	entry := r.Child(entries, 0)
	properties := r.properties(r.Child(entry, 4))
	if r.native16 = properties.native16; r.out.Stage == abi.StageLibrary {
		r.out.groups = r.groups(entries)
	} else {
		r.out.Entry, r.out.Threads, r.out.PayloadSize = r.String(entry, 1), properties.threads, properties.payloadSize
	}
	r.findAnnotations()
	r.readResources(r.Child(entry, 3))
	if r.Failed() {
		return Module{}, r.Err()
	}
	return r.out, nil
}

// required gives named metadata that every module has.
func (r *reader) required(name string) bitcode.Node {
	named := r.Named(name)
	if len(named.Refs) == 0 {
		r.Fail(abi.FaultCorrupt, 0, "the module has no %s", name)
	}
	return named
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

// The properties of an entry point.
type properties struct {
	native16    bool
	threads     [3]uint32
	payloadSize uint32
}

func (r *reader) properties(list bitcode.Node) (p properties) {
	const flags, threads, mesh, amplification = 0, 4, 9, 10
	r.eachTag(list, func(tag uint32, value int) {
		switch tag {
		case flags:
			p.native16 = r.Integer(list, value)&(1<<23) != 0
		case threads:
			p.threads = r.threads(r.Child(list, value))
		case mesh:
			state := r.Child(list, value)
			p.threads, p.payloadSize = r.threads(r.Child(state, 0)), r.Integer(state, 4)
		case amplification:
			state := r.Child(list, value)
			p.threads, p.payloadSize = r.threads(r.Child(state, 0)), r.Integer(state, 1)
		}
	})
	return p
}

func (r *reader) threads(n bitcode.Node) [3]uint32 {
	return [3]uint32{r.Integer(n, 0), r.Integer(n, 1), r.Integer(n, 2)}
}

// groups gives the thread group sizes of a library's entry points. Of two of one name,
// the first counts.
func (r *reader) groups(entries bitcode.Node) map[string][3]uint32 {
	groups := map[string][3]uint32{}
	r.countResults(len(entries.Refs), entries.Pos)
	for i := 1; i < len(entries.Refs) && !r.Failed(); i++ {
		entry := r.Child(entries, i)
		if threads := r.properties(r.Child(entry, 4)).threads; threads != [3]uint32{} {
			name := r.String(entry, 1)
			groups[name] = cmp.Or(groups[name], threads)
		}
	}
	return groups
}
