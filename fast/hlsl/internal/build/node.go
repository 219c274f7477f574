package build

import (
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// node gives a node shader's place in a work graph, as DXC's CGHLSLMS.cpp reads it from the
// attributes of the function and of its parameters.
func (b *Builder) node(fn *sema.Function) *abi.Node {
	attribute := func(name string) sema.Attribute { return b.unit.Attribute(fn, name) }
	n := &abi.Node{
		ID:                b.nodeID(attribute("NodeID"), b.text.Name(fn.Result.Name)),
		Launch:            max(choice(b, fn, "NodeLaunch", abi.LaunchBroadcasting, abi.LaunchCoalescing, abi.LaunchThread, abi.LaunchMesh), abi.LaunchBroadcasting),
		ProgramEntry:      attribute("NodeIsProgramEntry").Pos != 0,
		DispatchGrid:      b.numbers(attribute("NodeDispatchGrid")),
		MaxDispatchGrid:   b.numbers(attribute("NodeMaxDispatchGrid")),
		MaxRecursionDepth: b.numbers(attribute("NodeMaxRecursionDepth"))[0],
		ShareInputOf:      b.nodeID(attribute("NodeShareInputOf"), ""),
		LocalRootIndex:    -1,
	}
	if index := attribute("NodeLocalRootArgumentsTableIndex"); index.Pos != 0 {
		n.LocalRootIndex = int32(b.numbers(index)[0])
	}
	params := slices.Collect(fn.Parameters())
	var outputs []int // the parameter of each
	for i, param := range params {
		switch name := param.Object.Traits().Name; {
		case strings.Contains(name, "NodeInput"):
			n.Input = b.nodeRecord(fn, i, param)
			n.Input.Writable, n.Input.GloballyCoherent = strings.HasPrefix(name, "RW"), param.Has(types.GloballyCoherent)
		case strings.HasSuffix(strings.TrimSuffix(name, "Array"), "NodeOutput"):
			outputs, n.Outputs = append(outputs, i), append(n.Outputs, b.nodeOutput(fn, i, param))
		}
	}
	for i, param := range outputs {
		name, pos := b.unit.ParameterAttributeName(fn, param, "MaxRecordsSharedWith")
		if pos == 0 {
			continue
		}
		other := slices.IndexFunc(outputs, func(j int) bool { return params[j].Name == name })
		if other < 0 || other == i {
			b.text.Error(pos, source.CodeAttribute, "MaxRecordsSharedWith must name another output of the node")
			continue
		}
		n.Outputs[i].SharesMaxRecords, n.Outputs[i].MaxRecordsOf = true, uint32(other)
	}
	return n
}

// nodeID reads ("name") or ("name", index). Without the attribute, the ID is a default name.
func (b *Builder) nodeID(attribute sema.Attribute, name string) abi.NodeID {
	id := abi.NodeID{Name: name}
	if len(attribute.Args) > 0 {
		id.Name = b.string(attribute.Args[0])
	}
	if len(attribute.Args) > 1 {
		id.Index = b.number(attribute.Args[1])
	}
	return id
}

func (b *Builder) nodeOutput(fn *sema.Function, index int, param types.Field) abi.NodeOutput {
	attribute := func(name string) sema.Attribute { return b.unit.ParameterAttribute(fn, index, name) }
	out := abi.NodeOutput{
		To:          b.nodeID(attribute("NodeID"), b.text.Name(param.Name)),
		NodeRecord:  b.nodeRecord(fn, index, param),
		ArraySize:   abi.Count(b.numbers(attribute("NodeArraySize"))[0]),
		AllowSparse: attribute("AllowSparseNodes").Pos != 0,
	}
	if attribute("UnboundedSparseNodes").Pos != 0 {
		out.ArraySize, out.AllowSparse = abi.Unbounded, true
	}
	return out
}

// nodeRecord describes the records of an input or output. An empty one has no struct.
func (b *Builder) nodeRecord(fn *sema.Function, index int, param types.Field) abi.NodeRecord {
	record := abi.NodeRecord{MaxRecords: b.numbers(b.unit.ParameterAttribute(fn, index, "MaxRecords"))[0], Pos: b.text.Position(param.Pos)}
	if param.Elem == nil {
		return record
	}
	param.Type = param.Elem
	record.Type = b.structOf(param)
	if record.Type == nil || record.Type.Struct == nil || param.Kind != types.KindStruct {
		return record
	}
	record.Size, record.TrackSharing = record.Type.Size, param.Record.TrackSharing
	seen := map[*abi.Struct]bool{}
	abi.Walk(record.Type.Struct.Fields, func(m abi.Member) (enter bool) {
		record.Alignment = max(record.Alignment, m.Type.Scalar.Size(), 1)
		enter, seen[m.Type.Struct] = !seen[m.Type.Struct], true
		return enter
	})
	record.Grid = b.dispatchGrid(param.Record, record.Type.Struct, map[*types.Record]bool{})
	return record
}

// dispatchGrid finds the member with the semantic SV_DispatchGrid in a struct, its bases or
// the structs that it holds. It is a number, a vector or an array.
func (b *Builder) dispatchGrid(declared *types.Record, laidOut *abi.Struct, seen map[*types.Record]bool) abi.RecordGrid {
	seen[declared] = true
	fields := make(map[string]*abi.Field, len(laidOut.Fields))
	for i := range laidOut.Fields {
		fields[laidOut.Fields[i].Name] = &laidOut.Fields[i]
	}
	for _, member := range declared.Fields {
		switch f := fields[b.unit.Layouts.FieldName(member)]; {
		case f == nil:
		case b.hasSemantic(member, "SV_DispatchGrid"):
			return abi.RecordGrid{Offset: f.Offset, Components: uint32(member.Components()), Type: f.Type.Scalar}
		case member.Kind == types.KindStruct && f.Type.Struct != nil && !seen[member.Record]:
			if grid := b.dispatchGrid(member.Record, f.Type.Struct, seen); grid.Components != 0 {
				grid.Offset += f.Offset
				return grid
			}
		}
	}
	return abi.RecordGrid{}
}
