package rdat

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

const (
	// From bit 40 up, a function's feature flags are notes for DXC's linker.
	featureMask = 1<<40 - 1
	// nodeRefAt is where validator 1.8 added a reference to a node's record.
	nodeRefAt = 48
	// attributeNumThreads is a NodeFuncAttribKind.
	attributeNumThreads = 2
)

// AppendFunctions appends the function table to list, given what
// [Reader.AppendResources] gave. The functions' own lists last until Reset.
func (r *Reader) AppendFunctions(list []abi.Function, resources []abi.Resource, names *intern.Strings) ([]abi.Function, error) {
	added := wire.Extend(&list, r.functions.Len())
	for i := 0; i < len(added) && r.part.OK(); i++ {
		row, f := r.functions.Row(i), &added[i]
		f.MangledName = names.String(r.name(row.U32(0)))
		f.Name = names.String(r.name(row.U32(4)))
		r.usedResources(f, row, resources)
		dependencies := r.list(row.U32(12))
		f.Dependencies = wire.Extend(&r.names, dependencies.Len())
		for j := range f.Dependencies {
			f.Dependencies[j] = names.String(r.name(dependencies.Row(j).U32(0)))
		}
		f.Stage = r.part.Stage(row.At, row.U32(16))
		f.PayloadSize, f.AttributeSize = row.U32(20), row.U32(24)
		f.Features = (abi.Features(row.U32(32))<<32 | abi.Features(row.U32(28))) & featureMask
		if f.Stage == abi.StageNode && row.Len() >= nodeRefAt+4 {
			f.Threads = r.nodeThreads(row.U32(nodeRefAt), row.At)
		}
	}
	return list, r.part.Err()
}

func (r *Reader) usedResources(f *abi.Function, row wire.Record, resources []abi.Resource) {
	list := r.list(row.U32(8))
	f.Resources, f.ResourceIndexes = wire.Extend(&r.names, list.Len()), wire.Extend(&r.used, list.Len())
	for j := range f.Resources {
		i := list.Row(j).U32(0)
		if !r.holds(&r.resources, i, row.At, "resource") || !r.part.Spend(row.At, int64(len(resources[i].Name))) {
			return
		}
		f.Resources[j], f.ResourceIndexes[j] = resources[i].Name, i
	}
}

func (r *Reader) nodeThreads(node uint32, at int64) (threads [3]uint32) {
	if node == nullRef || !r.holds(&r.nodes, node, at, "node") {
		return threads
	}
	attributes := r.list(r.nodes.Row(int(node)).U32(8))
	for j := range attributes.Len() {
		i := attributes.Row(j).U32(0)
		if !r.holds(&r.nodeAttributes, i, at, "node attribute") {
			break
		}
		if attribute := r.nodeAttributes.Row(int(i)); attribute.U32(0) == attributeNumThreads {
			sizes := r.list(attribute.U32(4))
			threads = [3]uint32{1, 1, 1}
			for axis := range min(sizes.Len(), len(threads)) {
				threads[axis] = sizes.Row(axis).U32(0)
			}
			break
		}
	}
	return threads
}
