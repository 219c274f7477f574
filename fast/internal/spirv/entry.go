package spirv

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

func (r *Reader) entryName(entry instruction) string {
	name, _ := r.text(entry, 3)
	return r.names.String(name)
}

func (r *Reader) entryNamed(name string) instruction {
	found, count := r.entries[0], 0
	for _, entry := range r.entries {
		if r.entryName(entry) == name {
			found, count = entry, count+1
		}
	}
	if count != 1 {
		var names []string
		for _, entry := range r.entries[:min(len(r.entries), 20)] {
			names = append(names, r.entryName(entry))
		}
		r.fail(abi.FaultWrongKind, r.entries[0], "%d entry points are named %q; the module has %.100q", count, name, names)
	}
	return found
}

func (r *Reader) stageOf(entry instruction) abi.Stage {
	switch model := r.word(entry, 1); {
	case model <= 5:
		return [...]abi.Stage{abi.StageVertex, abi.StageHull, abi.StageDomain, abi.StageGeometry, abi.StagePixel, abi.StageCompute}[model]
	case model == 5267, model == 5364:
		return abi.StageAmplification
	case model == 5268, model == 5365:
		return abi.StageMesh
	case 5313 <= model && model <= 5318:
		return abi.StageRayGeneration + abi.Stage(model-5313)
	}
	r.fail(abi.FaultUnsupported, entry, "execution model %d is not a stage of Vulkan", r.word(entry, 1))
	return abi.StageNone
}

// threads gives the size of an entry point's workgroup.
func (r *Reader) threads(entry instruction, stage abi.Stage) (size [3]uint32) {
	if stage != abi.StageCompute && stage != abi.StageMesh && stage != abi.StageAmplification {
		return size
	}
	at := r.workgroupSize
	for i := 0; at == 0 && i < len(r.modes); i++ {
		if r.word(r.modes[i], 1) == r.word(entry, 2) {
			at = r.modes[i]
		}
	}
	for i := 0; at != 0 && i < len(size); i++ {
		size[i] = r.word(at, 3+i)
		if at == r.workgroupSize || r.word(at, 2) == modeLocalSizeID {
			size[i] = r.constant(size[i], at)
		}
	}
	return size
}

// reach marks the functions and variables that an entry point uses, and lists the
// variables in r.reached.
func (r *Reader) reach(entry instruction, mark int32) {
	r.pending, r.reached = r.pending[:0], r.reached[:0]
	r.visit(r.word(entry, 2), mark)
	for next := 0; next < len(r.pending); next++ {
		for at := r.find(r.pending[next]).definition; r.opcode(at) != opFunctionEnd; at += instruction(r.length(at)) {
			first, end := 3, 0
			switch r.opcode(at) {
			case opStore, opCopyMemory:
				first, end = 1, 3
			case opLoad, opAccessChain, opInBoundsAccessChain, opPtrAccessChain, opArrayLength, opImageTexelPointer, opCopyObject:
				end = 4
			case opFunctionCall, opSelect, opPhi:
				end = r.length(at)
			}
			for i := first; i < min(end, r.length(at)); i++ {
				r.visit(r.word(at, i), mark)
			}
		}
	}
}

func (r *Reader) visit(id uint32, mark int32) {
	switch e := r.find(id); {
	case e.reachedBy == mark:
	case e.op == opFunction:
		e.reachedBy, r.pending = mark, append(r.pending, id)
	case e.op == opVariable, e.op == opUntypedVariable:
		e.reachedBy, r.reached = mark, append(r.reached, id)
	}
}

// describeFunctions gives each entry point as a function of a library.
func (r *Reader) describeFunctions() []abi.Function {
	r.functions, r.usedNames, r.usedIndexes = r.functions[:0], r.usedNames[:0], r.usedIndexes[:0]
	for i := 0; i < len(r.entries) && r.part.OK(); i++ {
		entry, first := r.entries[i], len(r.usedIndexes)
		f := abi.Function{Name: r.entryName(entry), Stage: r.stageOf(entry)}
		f.Threads = r.threads(entry, f.Stage)
		r.reach(entry, int32(i)+2)
		for _, id := range r.reached {
			if index := r.find(id).resource; index != 0 {
				r.usedIndexes = append(r.usedIndexes, uint32(index-1))
			}
		}
		if len(r.usedIndexes) > maxDeclarations {
			r.fail(abi.FaultLimit, entry, "the entry points use resources more than %d times in all", maxDeclarations)
		}
		f.ResourceIndexes = slices.Clip(r.usedIndexes[first:])
		slices.Sort(f.ResourceIndexes)
		f.Resources = wire.Extend(&r.usedNames, len(f.ResourceIndexes))
		for k, index := range f.ResourceIndexes {
			f.Resources[k] = r.resources[index].Name
		}
		r.functions = append(r.functions, f)
	}
	return slices.Clip(r.functions)
}
