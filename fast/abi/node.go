package abi

import "strconv"

// A Node is a shader's place in a work graph. Its thread group size, wave size and
// groupshared size are those of its [Function].
type Node struct {
	ID           NodeID `json:"id"` // the function's name and 0 without [NodeID]
	Launch       Launch `json:"launch"`
	ProgramEntry bool   `json:"programEntry,omitzero"` // it has [NodeIsProgramEntry]
	// A broadcasting node has a fixed DispatchGrid, or else a MaxDispatchGrid and a
	// grid in each input record.
	DispatchGrid      [3]uint32 `json:"dispatchGrid,omitzero"`
	MaxDispatchGrid   [3]uint32 `json:"maxDispatchGrid,omitzero"`
	MaxRecursionDepth uint32    `json:"maxRecursionDepth,omitzero"`
	ShareInputOf      NodeID    `json:"shareInputOf,omitzero"`
	// LocalRootIndex is its [NodeLocalRootArgumentsTableIndex], or -1 if it has none.
	LocalRootIndex int32 `json:"localRootIndex"`

	Input   NodeRecord   `json:"input,omitzero"`
	Outputs []NodeOutput `json:"outputs,omitempty"` // in the order of the parameters
}

// A NodeID names a node. The nodes of one name form an array.
type NodeID struct {
	Name  string `json:"name"`
	Index uint32 `json:"index,omitzero"`
}

// String gives the ID as in "Shade", or "Shade[2]" if its index is not zero.
func (id NodeID) String() string {
	if id.Index == 0 {
		return id.Name
	}
	return id.Name + "[" + strconv.FormatUint(uint64(id.Index), 10) + "]"
}

// A NodeRecord describes the records that a node takes, or sends to one output.
type NodeRecord struct {
	Size       uint32 `json:"size,omitzero"` // zero for an empty input or output
	Alignment  uint32 `json:"alignment,omitzero"`
	MaxRecords uint32 `json:"maxRecords,omitzero"`
	// Grid is the member with the semantic SV_DispatchGrid, if there is one.
	Grid RecordGrid `json:"grid,omitzero"`

	Writable         bool `json:"writable,omitzero"` // an input of one of the RW types
	GloballyCoherent bool `json:"globallyCoherent,omitzero"`
	TrackSharing     bool `json:"trackSharing,omitzero"` // its struct has [NodeTrackRWInputSharing]

	// Type is the record's struct, laid out as in a structured buffer. Only source has it.
	Type *Type    `json:"layout,omitzero"`
	Pos  Position `json:"position,omitzero"`
}

// A RecordGrid is where a record holds the size of a dispatch grid.
type RecordGrid struct {
	Offset     uint32 `json:"offset"`
	Components uint32 `json:"components"` // 1 to 3
	Type       Scalar `json:"type"`
}

// A NodeOutput is an edge of a work graph.
type NodeOutput struct {
	To NodeID `json:"to"` // for an array, its first node
	NodeRecord
	// ArraySize is the number of nodes in an output array, which may be [Unbounded].
	// It is zero for an output to one node.
	ArraySize   Count `json:"arraySize,omitzero"`
	AllowSparse bool  `json:"allowSparse,omitzero"` // the nodes need not exist
	// SharesMaxRecords is set if its limit is that of the output at index MaxRecordsOf.
	SharesMaxRecords bool   `json:"sharesMaxRecords,omitzero"`
	MaxRecordsOf     uint32 `json:"maxRecordsOf,omitzero"`
}

// A Launch is how a node's records become threads. The values are DXIL's.
type Launch uint8

// The launch types.
const (
	LaunchNone Launch = iota
	LaunchBroadcasting
	LaunchCoalescing
	LaunchThread
	LaunchMesh
)

var launchNames = [...]string{
	"none", "broadcasting", "coalescing", "thread", "mesh",
}

// String gives the name used in JSON.
func (l Launch) String() string { return enumName(launchNames[:], l) }

// MarshalText implements [encoding.TextMarshaler].
func (l Launch) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (l *Launch) UnmarshalText(text []byte) error {
	return parseEnum(launchNames[:], "launch type", text, l)
}
