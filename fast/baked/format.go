package baked

import (
	"bytes"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// Version is the version of the format that [Writer] writes.
const Version = 1

const (
	magic = "DXAB"

	// Offsets in the header.
	versionAt   = 4
	sizeAt      = 8
	countAt     = 12
	directoryAt = 16
	headerSize  = directoryAt + 8*uint32(tableCount)

	none = math.MaxUint32 // stands for an absent record or number

	// maxDepth allows for a buffer's own members around the most deeply nested struct.
	maxDepth = abi.MaxTypeDepth + 1
	// maxExpansion is how many bytes of records and names are read for one shader,
	// counting those that are shared again wherever they are used.
	maxExpansion = 64 << 20

	// notStored is what every baked shader is missing.
	notStored = abi.MissingOps | abi.MissingHeap
)

// A table is one of a file's arrays of records.
type table uint8

const (
	tableStrings table = iota
	tableNumbers
	tableNames
	tableTypes
	tableFields
	tableStructs
	tableResources
	tableElements
	tableDataTypes
	tableSpecConstants
	tableRootRanges
	tableRootParameters
	tableStaticSamplers
	tableRootSignatures
	tableNodeOutputs
	tableNodes
	tableRayCalls
	tableFunctions
	tableSubobjects
	tableShaders
	tableCount
)

// A schema gives the size of a table's records, and the words in them that refer to other records.
type schema struct {
	name       string
	size       uint32
	references []reference
}

// A reference is a word that holds an index, or a pair that holds a list's first index and length.
type reference struct {
	word uint32
	kind referenceKind
	to   table
}

type referenceKind uint8

const (
	required referenceKind = iota
	optional
	list
)

func text(word uint32) reference { return reference{word, required, tableStrings} }

// These are the words that the code uses other than in the order of their record.
const (
	bucketWord     = 1 // of any record that can be found by name
	nextWord       = 2
	typeDimsWord   = 5 // the number of dimensions
	typeStructWord = 6
	fieldTypeWord  = 3
	depthWord      = 2 // of a struct
	fieldsWord     = 3
	positionWord   = 3 // of a shader
)

var schemas = [tableCount]schema{
	tableStrings:        {"strings", 1, nil},
	tableNumbers:        {"numbers", 4, nil},
	tableNames:          {"names", 4, []reference{text(0)}},
	tableTypes:          {"types", 36, []reference{{4, list, tableNumbers}, {6, optional, tableStructs}}},
	tableFields:         {"fields", 24, []reference{text(0), {3, required, tableTypes}}},
	tableStructs:        {"structs", 20, []reference{text(0), {3, list, tableFields}}},
	tableResources:      {"resources", 76, []reference{text(0), {15, optional, tableStructs}, {16, optional, tableTypes}}},
	tableElements:       {"signature elements", 32, []reference{text(0)}},
	tableDataTypes:      {"data types", 28, []reference{text(0), {3, required, tableTypes}}},
	tableSpecConstants:  {"specialization constants", 28, []reference{text(0)}},
	tableRootRanges:     {"descriptor ranges", 24, nil},
	tableRootParameters: {"root parameters", 32, []reference{{6, list, tableRootRanges}}},
	tableStaticSamplers: {"static samplers", 56, nil},
	tableRootSignatures: {"root signatures", 24, []reference{{2, list, tableRootParameters}, {4, list, tableStaticSamplers}}},
	tableNodeOutputs:    {"node outputs", 44, []reference{text(0), {10, optional, tableTypes}}},
	tableNodes:          {"nodes", 88, []reference{text(0), text(10), {19, optional, tableTypes}, {20, list, tableNodeOutputs}}},
	tableRayCalls:       {"ray-tracing calls", 12, []reference{{2, optional, tableTypes}}},
	tableFunctions: {"functions", 140, []reference{
		text(0), text(3), {6, optional, tableTypes}, {7, list, tableNumbers}, {9, list, tableNames},
		{11, optional, tableNodes}, {18, optional, tableTypes}, {31, list, tableNumbers}, {33, list, tableRayCalls},
	}},
	tableSubobjects: {"subobjects", 64, []reference{
		text(0), {5, optional, tableRootSignatures}, text(6), {7, list, tableNames}, text(13), text(14), text(15),
	}},
	tableShaders: {"shaders", 184, []reference{
		text(0), text(4), text(5), text(6), {10, optional, tableRootSignatures},
		{11, list, tableElements}, {13, list, tableElements}, {15, list, tableElements},
		{17, list, tableResources}, {19, list, tableDataTypes}, {21, list, tableSpecConstants},
		{23, list, tableFunctions}, {25, list, tableSubobjects}, {33, optional, tableTypes},
	}},
}

// A span is a list of records in a table.
type span struct{ first, count uint32 }

// An entryState is what a shader and a library's function have in common.
type entryState struct {
	threads     *[3]uint32
	features    *abi.Features
	payloadSize *uint32
	payload     **abi.Type
	*abi.StageState
}

func stateOfShader(s *abi.Shader) entryState {
	return entryState{&s.Threads, &s.Features, &s.PayloadSize, &s.Payload, &s.StageState}
}

func stateOfFunction(f *abi.Function) entryState {
	return entryState{&f.Threads, &f.Features, &f.PayloadSize, &f.Payload, &f.StageState}
}

// Detect reports whether data starts like a baked file. Text does not.
func Detect(data []byte) bool {
	return len(data) >= sizeAt && string(data[:len(magic)]) == magic && data[sizeAt-1] == 0
}

// Embedded gives the baked file in a container's private data, if that is what it
// holds. Up to three zero bytes come first where the file would otherwise not be
// aligned, as after the parts of validators before 1.7.
func Embedded(private []byte) (data []byte, found bool) {
	data = bytes.TrimLeft(private, "\x00")
	return data, len(private)-len(data) < 4 && Detect(data)
}
