package check

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/dxop"
)

// ops finds dx.op calls that the shader's model or stage does not have. A
// library's calls are not told apart by function, so there an operation need
// only suit one of its stages, and a plain function may be called from any.
func (c *checker) ops(s *abi.Shader) {
	var stages []abi.Stage
	for _, f := range s.Functions {
		if !slices.Contains(stages, f.Stage) {
			stages = append(stages, f.Stage)
		}
	}
	if stages == nil {
		stages = []abi.Stage{s.Stage}
	}
	for i, call := range s.Ops {
		op, known := dxop.Lookup(call.Opcode)
		if !known || i > 0 && s.Ops[i-1].Opcode == call.Opcode {
			continue
		}
		if !s.Model.AtLeast(op.Model.Major, op.Model.Minor) {
			c.warn(CodeOpModel, fileOf(s), "the shader calls %s (opcode %d), which needs shader model %v, but it is compiled for %v", op.Name, op.Opcode, op.Model, s.Model).
				fix("compile for shader model %v or later", op.Model)
		}
		if !slices.ContainsFunc(stages, op.Stages.Has) && !slices.Contains(stages, abi.StageLibrary) {
			c.warn(CodeOpStage, fileOf(s), "the %v shader calls %s (opcode %d), which is only for these stages: %v", s.Stage, op.Name, op.Opcode, op.Stages).
				fix("move the call to one of those stages")
		}
	}
}
