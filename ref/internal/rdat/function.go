package rdat

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// functionRecord is DXC's RuntimeDataFunctionInfo2. Before validator 1.8 it
// ends with MinTarget.
type functionRecord struct {
	MangledName, Name          uint32
	Resources, Dependencies    uint32
	Kind                       uint32
	PayloadSize, AttributeSize uint32
	Features                   abi.Features
	Stages, MinTarget          uint32
	MinLanes, MaxLanes         uint8
	Flags                      uint16
	Info                       uint32 // for a node, its row of the node table
}

// Functions reads the function table, given what [Library.Resources] gave.
func (l *Library) Functions(resources []abi.Resource) ([]abi.Function, error) {
	var functions []abi.Function
	for _, row := range l.tables[functionTable] {
		record := wire.Decode[functionRecord](l.part, row)
		f := abi.Function{
			MangledName:   l.name(record.MangledName),
			Name:          l.name(record.Name),
			PayloadSize:   record.PayloadSize,
			AttributeSize: record.AttributeSize,
			Features:      record.Features % (1 << 40), // the higher bits are notes for DXC's linker
		}
		for _, i := range l.list(record.Resources) {
			if _, ok := l.row(resourceTable, i, row.Start); !ok {
				break
			}
			l.part.Spend(row.Start, int64(len(resources[i].Name)))
			f.Resources = append(f.Resources, resources[i].Name)
			f.ResourceIndexes = append(f.ResourceIndexes, i)
		}
		f.Dependencies = l.names(record.Dependencies)
		f.Stage = l.part.Stage(row.Start, record.Kind)
		if f.Stage == abi.StageNode && row.Len() >= 52 && record.Info != null {
			f.Threads = l.nodeThreads(record.Info, row.Start)
		}
		if err := l.done(); err != nil {
			return nil, err
		}
		functions = append(functions, f)
	}
	return functions, nil
}

// nodeThreads finds a node's NumThreads attribute, in which sizes left out are 1.
func (l *Library) nodeThreads(node uint32, at int64) [3]uint32 {
	const numThreads = 2 // a NodeFuncAttribKind
	row, ok := l.row(nodeTable, node, at)
	if !ok {
		return [3]uint32{}
	}
	info := wire.Decode[struct{ Launch, GroupSharedSize, Attributes uint32 }](l.part, row)
	for _, i := range l.list(info.Attributes) {
		row, ok := l.row(nodeAttributeTable, i, at)
		if !ok {
			break
		}
		if attribute := wire.Decode[struct{ Kind, Value uint32 }](l.part, row); attribute.Kind == numThreads {
			return [3]uint32(append(l.list(attribute.Value), 1, 1, 1))
		}
	}
	return [3]uint32{}
}
