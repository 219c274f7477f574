package dxil

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// node reads the properties that a work graph's shader has besides those of other stages.
// It gives nil for a shader without a launch type. DXC: DxilMDHelper::EmitDxilNodeState.
func (r *reader) node(properties bitcode.Node) *abi.Node {
	const launch, programEntry, id, localRootIndex, shareInputOf, grid, maxRecursion, inputs, outputs, maxGrid = 13, 14, 15, 16, 17, 18, 19, 20, 21, 22
	n := &abi.Node{LocalRootIndex: -1}
	for tag, value := range r.tags(properties) {
		switch tag {
		case launch:
			n.Launch = abi.Launch(value.enum())
		case programEntry:
			n.ProgramEntry = value.flag()
		case id:
			n.ID = r.nodeID(value.child())
		case localRootIndex:
			n.LocalRootIndex = int32(value.integer())
		case shareInputOf:
			n.ShareInputOf = r.nodeID(value.child())
		case grid:
			n.DispatchGrid = value.triple()
		case maxGrid:
			n.MaxDispatchGrid = value.triple()
		case maxRecursion:
			n.MaxRecursionDepth = value.integer()
		case inputs: // A list, though a node has at most one.
			n.Input = r.port(r.Child(value.child(), 0)).NodeRecord
		case outputs:
			n.Outputs = nil
			for output := range r.resultsIn(value.child(), 0) {
				n.Outputs = append(n.Outputs, r.port(output))
			}
		}
	}
	if n.Launch == abi.LaunchNone {
		return nil
	}
	return n
}

// nodeID reads {name arrayIndex}.
func (r *reader) nodeID(n bitcode.Node) abi.NodeID {
	return abi.NodeID{Name: r.String(n, 0), Index: r.Integer(n, 1)}
}

// port reads an output, or an input, which has a part of the same tags. DXC: LoadDxilNodeIOState.
func (r *reader) port(list bitcode.Node) (p abi.NodeOutput) {
	const target, flags, record, maxRecords, sharedWith, arraySize, allowSparse = 0, 1, 2, 3, 4, 5, 6
	for tag, value := range r.tags(list) {
		switch tag {
		case target:
			p.To = r.nodeID(value.child())
		case flags: // DXC: NodeIOFlags. Every output can be written.
			const input, readWrite, trackSharing, globallyCoherent = 0x1, 0x4, 0x100, 0x200
			bits := value.integer()
			p.Writable = bits&(input|readWrite) == input|readWrite
			p.TrackSharing, p.GloballyCoherent = bits&trackSharing != 0, bits&globallyCoherent != 0
		case record:
			r.recordType(&p.NodeRecord, value.child())
		case maxRecords:
			p.MaxRecords = value.integer()
		case sharedWith:
			p.SharesMaxRecords, p.MaxRecordsOf = true, value.integer()
		case arraySize:
			p.ArraySize = abi.Count(value.integer())
		case allowSparse:
			p.AllowSparse = value.flag()
		}
	}
	return p
}

// recordType reads what is known of a record's struct. DXC: LoadDxilNodeRecordType.
func (r *reader) recordType(record *abi.NodeRecord, list bitcode.Node) {
	const size, dispatchGrid, alignment = 0, 1, 2
	for tag, value := range r.tags(list) {
		switch tag {
		case size:
			record.Size = value.integer()
		case alignment:
			record.Alignment = value.integer()
		case dispatchGrid: // {offset componentType components}
			n := value.child()
			record.Grid.Offset = r.Integer(n, 0)
			record.Grid.Type = r.declaredScalar(abi.Component(r.operand(n, 1).enum()))
			record.Grid.Components = r.Integer(n, 2)
		}
	}
}
