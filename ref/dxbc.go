package ref

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/dxbc"
)

// dxbc reads the parts of shader models 4 and 5. Their code has no dx.op calls to
// list, and cannot index a descriptor heap.
func (r *reflection) dxbc() error {
	r.Missing = abi.MissingTypes | abi.MissingOps | abi.MissingNestedUsage
	tag := r.file.first("SHEX", "SHDR")
	if tag == "" {
		r.Missing |= abi.MissingState | abi.MissingGroupShared
	} else {
		var err error
		r.program, err = dxbc.ReadProgram(tag, r.file.part(tag))
		if err != nil {
			return err
		}
	}
	program := r.program
	r.Stage, r.Model, r.Threads, r.StageState = program.Stage, program.Model, program.Threads, program.State
	switch {
	case r.file.has("RDEF"):
		defined, complete, err := dxbc.ReadDefinitions(r.file.part("RDEF"))
		if err != nil {
			return err
		}
		dxbc.AddAccessFlags(defined, program.Resources)
		r.Resources = defined
		if !complete {
			r.Missing |= abi.MissingLayouts
		}
	case tag != "":
		r.Resources = program.Resources
		for _, res := range r.Resources {
			r.Missing |= abi.MissingNames
			switch res.Kind {
			case abi.KindCBuffer, abi.KindTBuffer, abi.KindStructuredBuffer:
				r.Missing |= abi.MissingLayouts
			}
		}
	default:
		r.Missing |= abi.MissingResources
	}
	return nil
}
