package rdat

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// featureMask drops the flags from bit 40 up, which are notes for DXC's linker.
const featureMask = 1<<40 - 1

// AppendFunctions appends the function table to list, given what
// [Reader.AppendResources] gave. The functions' own lists are valid until Reset.
func (r *Reader) AppendFunctions(list []abi.Function, resources []abi.Resource, names *intern.Strings) ([]abi.Function, error) {
	added := wire.Extend(&list, r.functions.Len())
	for i := 0; i < len(added) && r.part.OK(); i++ {
		row, f := r.functions.Row(i), &added[i]
		f.MangledName = names.String(r.name(row.U32(0)))
		f.Name = names.String(r.name(row.U32(4)))
		r.usedResources(f, row, resources)
		dependencies := r.list(row.U32(12))
		f.Dependencies = r.names.Make(dependencies.Len())
		for j := range f.Dependencies {
			f.Dependencies[j] = names.String(r.name(dependencies.Row(j).U32(0)))
		}
		f.Stage = wire.Stage(row.U32(16))
		f.PayloadSize, f.AttributeSize = row.U32(20), row.U32(24)
		f.Features = (abi.Features(row.U32(32))<<32 | abi.Features(row.U32(28))) & featureMask
	}
	return list, r.part.Err()
}

func (r *Reader) usedResources(f *abi.Function, row wire.Record, resources []abi.Resource) {
	list := r.list(row.U32(8))
	f.Resources, f.ResourceIndexes = r.names.Make(list.Len()), r.used.Make(list.Len())
	for j := range f.Resources {
		i := list.Row(j).U32(0)
		if uint64(i) >= uint64(len(resources)) {
			r.part.Fail(abi.FaultCorrupt, row.At, "a function uses resource %d, but there are %d", i, len(resources))
			return
		}
		if !r.part.Spend(row.At, int64(len(resources[i].Name))) {
			return
		}
		f.Resources[j], f.ResourceIndexes[j] = resources[i].Name, i
	}
}
