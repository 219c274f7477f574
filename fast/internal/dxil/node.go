package dxil

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/bitcode"
)

// The tags of the properties that only a node shader has.
const (
	nodeLaunch = iota + 13
	nodeProgramEntry
	nodeID
	nodeLocalRootIndex
	nodeShareInputOf
	nodeDispatchGrid
	nodeMaxRecursionDepth
	nodeInputs
	nodeOutputs
	nodeMaxDispatchGrid
)

// The tags of a node's input or output.
const (
	portTarget = iota
	portFlags
	portRecord
	portMaxRecords
	portSharesMaxRecords
	portArraySize
	portAllowSparse
)

// The tags of a record's type.
const (
	recordSize = iota
	recordGrid
	recordAlignment
)

// The flags of a node's input or output.
const (
	portIsInput          = 1
	portWritable         = 4
	portTrackSharing     = 0x100
	portGloballyCoherent = 0x200
)

// readNode gives the node that an entry point's properties describe, or nil.
func (r *Reader) readNode(list bitcode.Node) *abi.Node {
	m := &r.m
	node := abi.Node{LocalRootIndex: -1}
	for i := 0; i < list.Len() && !m.Failed(); i += 2 {
		switch m.Integer(list, i) {
		case nodeLaunch:
			node.Launch = abi.Launch(r.readEnum(list, i+1))
		case nodeProgramEntry:
			node.ProgramEntry = m.Integer(list, i+1) != 0
		case nodeID:
			node.ID = r.readNodeID(m.Child(list, i+1))
		case nodeLocalRootIndex:
			node.LocalRootIndex = int32(m.Integer(list, i+1))
		case nodeShareInputOf:
			node.ShareInputOf = r.readNodeID(m.Child(list, i+1))
		case nodeDispatchGrid:
			node.DispatchGrid = r.readTriple(m.Child(list, i+1))
		case nodeMaxDispatchGrid:
			node.MaxDispatchGrid = r.readTriple(m.Child(list, i+1))
		case nodeMaxRecursionDepth:
			node.MaxRecursionDepth = m.Integer(list, i+1)
		case nodeInputs:
			node.Input = r.readPort(m.Child(m.Child(list, i+1), 0)).NodeRecord
		case nodeOutputs:
			node.Outputs = r.readOutputs(m.Child(list, i+1))
		}
	}
	if node.Launch == abi.LaunchNone {
		return nil
	}
	return r.nodes.New(node)
}

func (r *Reader) readNodeID(n bitcode.Node) abi.NodeID {
	return abi.NodeID{Name: r.names.String(r.m.String(n, 0)), Index: r.m.Integer(n, 1)}
}

func (r *Reader) readOutputs(list bitcode.Node) []abi.NodeOutput {
	if !r.countResults(list.Len(), list.Pos) {
		return nil
	}
	outputs := r.outputs.Make(list.Len())
	for i := 0; i < len(outputs) && !r.m.Failed(); i++ {
		mark := r.m.Mark()
		outputs[i] = r.readPort(r.m.Child(list, i))
		r.m.Release(mark)
	}
	return outputs
}

// readPort reads an output, or an input, which has a part of the same tags.
func (r *Reader) readPort(list bitcode.Node) (port abi.NodeOutput) {
	m := &r.m
	for i := 0; i < list.Len() && !m.Failed(); i += 2 {
		switch m.Integer(list, i) {
		case portTarget:
			port.To = r.readNodeID(m.Child(list, i+1))
		case portFlags:
			flags := m.Integer(list, i+1)
			port.Writable = flags&portIsInput != 0 && flags&portWritable != 0
			port.TrackSharing, port.GloballyCoherent = flags&portTrackSharing != 0, flags&portGloballyCoherent != 0
		case portRecord:
			r.readRecord(&port.NodeRecord, m.Child(list, i+1))
		case portMaxRecords:
			port.MaxRecords = m.Integer(list, i+1)
		case portSharesMaxRecords:
			port.SharesMaxRecords, port.MaxRecordsOf = true, m.Integer(list, i+1)
		case portArraySize:
			port.ArraySize = abi.Count(m.Integer(list, i+1))
		case portAllowSparse:
			port.AllowSparse = m.Integer(list, i+1) != 0
		}
	}
	return port
}

func (r *Reader) readRecord(record *abi.NodeRecord, list bitcode.Node) {
	m := &r.m
	for i := 0; i < list.Len() && !m.Failed(); i += 2 {
		switch m.Integer(list, i) {
		case recordSize:
			record.Size = m.Integer(list, i+1)
		case recordAlignment:
			record.Alignment = m.Integer(list, i+1)
		case recordGrid:
			grid := m.Child(list, i+1)
			record.Grid = abi.RecordGrid{Offset: m.Integer(grid, 0), Type: r.declaredScalar(abi.Component(r.readEnum(grid, 1))), Components: m.Integer(grid, 2)}
		}
	}
}
