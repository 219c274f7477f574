package rdat

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// The bits of DXC's DxilResourceFlag that the model has.
const (
	flagGloballyCoherent = 1 << iota
	flagCounter
	flagRasterizerOrdered
)

// AppendResources appends the resource table to list.
func (r *Reader) AppendResources(list []abi.Resource, names *intern.Strings) ([]abi.Resource, error) {
	p := &r.part
	added := wire.Extend(&list, r.resources.Len())
	for i := 0; i < len(added) && p.OK(); i++ {
		row, res := r.resources.Row(i), &added[i]
		class, flags := row.U32(0), row.U32(28)
		if class > uint32(abi.ClassSampler) {
			p.Fail(abi.FaultUnsupported, row.At, "unknown resource class %d", class)
		}
		res.Class, res.Kind = abi.Class(class), wire.Kind(row.U32(4))
		p.Bind(res, row.At, row.U32(12), row.U32(16), row.U32(20))
		res.Name = names.String(r.name(row.U32(24)))
		res.GloballyCoherent = flags&flagGloballyCoherent != 0
		res.Counter = flags&flagCounter != 0
		res.RasterizerOrdered = flags&flagRasterizerOrdered != 0
	}
	return list, p.Err()
}
