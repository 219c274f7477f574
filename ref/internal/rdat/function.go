package rdat

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// functionRecord is the start of DXC's RuntimeDataFunctionInfo.
type functionRecord struct {
	MangledName, Name          uint32
	Resources, Dependencies    uint32
	Kind                       uint32
	PayloadSize, AttributeSize uint32
	Features                   abi.Features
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
			if int64(i) >= int64(len(resources)) {
				l.part.Fail(abi.FaultCorrupt, row.Start, "a function uses resource %d, but there are %d", i, len(resources))
				break
			}
			l.part.Spend(row.Start, int64(len(resources[i].Name)))
			f.Resources = append(f.Resources, resources[i].Name)
			f.ResourceIndexes = append(f.ResourceIndexes, i)
		}
		f.Dependencies = l.names(record.Dependencies)
		f.Stage = wire.Stage(record.Kind)
		if err := l.done(); err != nil {
			return nil, err
		}
		functions = append(functions, f)
	}
	return functions, nil
}
