package build

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// rayStructs checks a ray-tracing shader's signature, and gives its payload and attributes.
func (b *Builder) rayStructs(fn *sema.Function, stage abi.Stage) (payload, attributes *abi.Type) {
	var wanted int
	switch stage {
	case abi.StageRayGeneration, abi.StageIntersection:
	case abi.StageMiss, abi.StageCallable:
		wanted = 1
	case abi.StageAnyHit, abi.StageClosestHit:
		wanted = 2
	default:
		return nil, nil
	}
	if fn.Result.Kind != types.KindVoid && b.unit.Complete(fn.Result) {
		b.text.Error(fn.Result.Pos, source.CodeEntryPoint, "a %s shader must return void, not %s", stage, fn.Result.AppendName(nil))
	}
	params := slices.Collect(fn.Parameters())
	if len(params) != wanted {
		b.text.Error(fn.Result.Pos, source.CodeEntryPoint, "a %s shader takes %s, not %d", stage, rayParameters[wanted], len(params))
		return nil, nil
	}
	if wanted >= 1 {
		if p := params[0]; !p.Has(types.In) || !p.Has(types.Out) {
			b.text.Error(p.Pos, source.CodeEntryPoint, "the first parameter of a %s shader must be inout", stage)
		}
		payload = b.rayStruct(params[0], stage)
	}
	if wanted == 2 {
		if p := params[1]; p.Has(types.Out) {
			b.text.Error(p.Pos, source.CodeEntryPoint, "the attributes of a %s shader cannot be out or inout", stage)
		}
		attributes = b.rayStruct(params[1], stage)
	}
	return payload, attributes
}

var rayParameters = [...]string{"no parameters", "1 parameter", "2 parameters"}

func (b *Builder) rayStruct(param types.Field, stage abi.Stage) *abi.Type {
	if !b.unit.Complete(param) {
		return nil
	}
	if param.Kind != types.KindStruct || param.HasObjects() {
		b.text.Error(param.Pos, source.CodeEntryPoint, "a parameter of a %s shader must be a struct of plain data, not %s", stage, param.AppendName(nil))
		return nil
	}
	if param.Components() == 0 {
		b.text.Error(param.Pos, source.CodeEntryPoint, "a parameter of a %s shader cannot be an empty struct", stage).Fix = "give it a member"
	}
	return b.structOf(param)
}
