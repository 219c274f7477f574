package psv

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// resourceTypes is what each PSVResourceType says of a resource. A typed view
// may be any texture, and a raw SRV may be an acceleration structure.
var resourceTypes = [...]struct {
	class   abi.Class
	kind    abi.Kind
	counter bool
}{
	1: {abi.ClassSampler, abi.KindSampler, false},
	2: {abi.ClassCBV, abi.KindCBuffer, false},
	3: {abi.ClassSRV, abi.KindInvalid, false},
	4: {abi.ClassSRV, abi.KindInvalid, false},
	5: {abi.ClassSRV, abi.KindStructuredBuffer, false},
	6: {abi.ClassUAV, abi.KindInvalid, false},
	7: {abi.ClassUAV, abi.KindRawBuffer, false},
	8: {abi.ClassUAV, abi.KindStructuredBuffer, false},
	9: {abi.ClassUAV, abi.KindStructuredBuffer, true},
}

// AppendResources appends the resources of a PSV0 part to list. Before validator
// 1.6 the part has no kinds, and one that the type does not imply is left invalid.
func AppendResources(list []abi.Resource, data []byte) ([]abi.Resource, error) {
	p := wire.NewPart(tag, data)
	_, table, _ := readFront(&p)
	added := wire.Extend(&list, table.Len())
	for i := 0; i < len(added) && p.OK(); i++ {
		row, res := table.Row(i), &added[i]
		number := row.U32(0)
		if number == 0 || number >= uint32(len(resourceTypes)) {
			p.Fail(abi.FaultUnsupported, row.At, "unknown resource type %d", number)
			break
		}
		t := resourceTypes[number]
		res.Class, res.Kind, res.Counter = t.class, t.kind, t.counter
		if kind := row.U32(16); kind != 0 {
			res.Kind = wire.Kind(kind)
		}
		p.Bind(res, row.At, row.U32(4), row.U32(8), row.U32(12))
	}
	return list, p.Err()
}
