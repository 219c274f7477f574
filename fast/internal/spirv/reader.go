package spirv

import (
	"encoding/binary"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

const magic = 0x07230203

// The limits of docs/limits.md.
const (
	maxBound          = 1 << 22 // on IDs; the specification's own limit is one less
	maxDeclarations   = 1 << 20 // types, constants, variables, names, decorations and struct members
	maxEntryPoints    = 1 << 12
	maxScanned        = 1 << 30 // the size of the module times its number of entry points
	maxSignatureSteps = 1 << 14 // members and elements of one stage's inputs or outputs
)

// missing is what no module tells, or what the reader does not look for.
const missing = abi.MissingOps | abi.MissingHeap | abi.MissingTypes | abi.MissingFeatures | abi.MissingUsage |
	abi.MissingNestedUsage | abi.MissingState | abi.MissingGroupShared | abi.MissingCalls

// Detect reports whether data starts as a SPIR-V module does, in either byte order.
func Detect(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == magic || binary.BigEndian.Uint32(data) == magic)
}

// A Reader reads modules. The zero value is ready for use.
type Reader struct {
	part    wire.Part // holds the first error
	data    []byte    // in little-endian order
	swapped []byte
	names   *intern.Strings

	// What the scan found.
	index                 []int32 // by ID, into entities
	entities              []entity
	notes                 []note
	members               []annotations
	entries, modes, calls []instruction
	workgroupSize         instruction // the constant that overrides the modes
	variables, constants  []uint32    // IDs, in order

	// Work lists.
	described   []*abi.Struct
	dataTypes   []uint32 // IDs
	resourceIDs []uint32
	counters    map[string]uint32 // IDs, by their buffers' names
	pending     []uint32          // IDs of functions to look into
	reached     []uint32          // IDs of variables

	// The memory behind the result.
	resources     []abi.Resource
	structs       []abi.Struct
	fields        []abi.Field
	dims          []uint32
	elementTypes  []abi.Type
	types         []abi.DataType
	specConstants []abi.SpecConstant
	rows          []abi.SignatureElement
	functions     []abi.Function
	usedNames     []string
	usedIndexes   []uint32
}

// Read fills in shader from data, which [Detect] has accepted. entry picks one of
// several entry points, and may be empty.
func (r *Reader) Read(shader *abi.Shader, data []byte, entry string, names *intern.Strings) error {
	if data[0] != magic&0xff {
		r.swapped = append(r.swapped[:0], data...)
		for word := range slices.Chunk(r.swapped, 4) {
			slices.Reverse(word)
		}
		data = r.swapped
	}
	r.part, r.data, r.names = wire.NewPart(abi.FourCC{'S', 'P', 'I', 'R'}, data), data, names
	r.described, r.dataTypes, r.structs, r.fields = r.described[:0], r.dataTypes[:0], r.structs[:0], r.fields[:0]
	r.dims, r.elementTypes, r.rows = r.dims[:0], r.elementTypes[:0], r.rows[:0]
	*shader = abi.Shader{Origin: abi.OriginSPIRV, Target: abi.TargetVulkan, Missing: missing}
	r.start()
	r.scan()
	if r.part.OK() {
		r.checkFunctions()
	}
	if r.part.OK() {
		r.describeShader(shader, entry)
	}
	r.data = nil
	return r.part.Err()
}

// checkFunctions finds a module that was cut off between two functions.
func (r *Reader) checkFunctions() {
	for _, at := range r.entries {
		r.checkFunction(at, 2)
	}
	for _, at := range r.calls {
		r.checkFunction(at, 3)
	}
	switch {
	case len(r.entries) == 0:
		r.fail(abi.FaultTruncated, instruction(len(r.data)/4), "the module has no entry point")
	case len(r.entries) > maxEntryPoints || int64(len(r.entries))*int64(len(r.data)) > maxScanned:
		r.fail(abi.FaultLimit, r.entries[0], "%d entry points are too many for a module of %d bytes", len(r.entries), len(r.data))
	}
}

func (r *Reader) checkFunction(at instruction, i int) {
	if r.find(r.word(at, i)).op != opFunction {
		r.fail(abi.FaultTruncated, at, "function %d is named here, but the module does not define it", r.word(at, i))
	}
}

func (r *Reader) describeShader(shader *abi.Shader, name string) {
	entry, reachedBy := r.entries[0], int32(0)
	if len(r.entries) > 1 && name != "" {
		entry, reachedBy = r.entryNamed(name), 1
		r.reach(entry, reachedBy)
		r.entries = append(r.entries[:0], entry)
	}
	r.listResources(reachedBy)
	shader.Resources = slices.Clip(r.resources)
	for i := range shader.Resources {
		if shader.Resources[i].Name == "" {
			shader.Missing |= abi.MissingNames
		}
	}
	shader.Stage = r.stageOf(entry)
	if len(r.entries) > 1 || abi.StageRayGeneration <= shader.Stage && shader.Stage <= abi.StageCallable {
		shader.Stage, shader.Functions = abi.StageLibrary, r.describeFunctions()
	} else {
		shader.Entry, shader.Threads = r.entryName(entry), r.threads(entry, shader.Stage)
		shader.Inputs = r.signature(entry, shader.Stage, storageInput)
		shader.Outputs = r.signature(entry, shader.Stage, storageOutput)
	}
	shader.Types = r.describeDataTypes()
	shader.SpecConstants = r.describeSpecConstants()
}
