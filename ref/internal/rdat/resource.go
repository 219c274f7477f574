package rdat

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// resourceRecord is DXC's RuntimeDataResourceInfo.
type resourceRecord struct {
	Class, Kind, ID uint32
	Range           wire.Range
	Name            uint32
	Flags           uint32
}

// Resources reads the resource table.
func (l *Library) Resources() ([]abi.Resource, error) {
	const globallyCoherent, counter, rasterizerOrdered = 1, 2, 4
	var resources []abi.Resource
	for _, row := range l.tables[resourceTable] {
		record := wire.Decode[resourceRecord](l.part, row)
		if record.Class > 3 {
			l.part.Fail(abi.FaultUnsupported, row.Start, "unknown resource class %d", record.Class)
		}
		res := abi.Resource{
			Class:             abi.Class(record.Class),
			Kind:              wire.Kind(record.Kind),
			GloballyCoherent:  record.Flags&globallyCoherent != 0,
			Counter:           record.Flags&counter != 0,
			RasterizerOrdered: record.Flags&rasterizerOrdered != 0,
		}
		l.part.Bind(&res, row.Start, record.Range)
		res.Name = l.name(record.Name)
		if err := l.done(); err != nil {
			return nil, err
		}
		resources = append(resources, res)
	}
	return resources, nil
}
