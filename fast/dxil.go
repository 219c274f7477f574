package fast

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/dxil"
	"github.com/dxabi/dxabi/fast/internal/psv"
)

// readDXIL reads the parts of shader model 6.
func (r *Reflector) readDXIL(opts abi.Options) error {
	r.shader.Missing = abi.MissingTypes | abi.MissingOps | abi.MissingHeap | abi.MissingNestedUsage | abi.MissingGroupShared | abi.MissingCalls
	if data, found := r.file.Find("PSV0"); found {
		if err := psv.Read(data, &r.pipeline); err != nil {
			return err
		}
	}
	module := findModule(&r.file)
	if err := r.readModule(module); err != nil {
		return err
	}
	if len(opts.Reflection) > 0 {
		if err := r.readCompanion(opts.Reflection, module.found); err != nil {
			return err
		}
	}
	if data, found := r.file.Find("RDAT"); found {
		if err := r.readLibrary(data, module.found); err != nil {
			return err
		}
	} else if r.shader.Stage == abi.StageLibrary {
		r.shader.Missing |= abi.MissingFunctions
	}
	if opts.Ops || opts.Heap || opts.Usage {
		return r.readCalls(opts)
	}
	return nil
}

// readModule reads a module's metadata or, if there is no module, what RDAT and PSV0 repeat of it.
func (r *Reflector) readModule(module part) (err error) {
	s := &r.shader
	if module.found {
		r.module, err = r.dxil.Module(module.tag, module.data, &r.names)
		m := &r.module
		s.Stage, s.Model, s.Entry, s.Threads, s.PayloadSize = m.Stage, m.Model, m.Entry.Name, m.Entry.Threads, m.Entry.PayloadSize
		s.Resources, s.StageState, s.PayloadQualifiers = m.Resources, m.Entry.State, m.PayloadQualifiers
		if s.Stage == dxil.StageUnknown && r.pipeline.Stage > abi.StageNode {
			s.Stage = r.pipeline.Stage
		}
		s.Missing |= m.Missing
		return err
	}
	s.Missing |= abi.MissingLayouts | abi.MissingState
	if find(&r.file, "RDAT").found {
		s.Stage = abi.StageLibrary // readLibrary gives the resources
		return nil
	}
	info := &r.pipeline
	s.Stage, s.Entry, s.Threads, s.PayloadSize = info.Stage, r.names.String(info.Entry), info.Threads, info.PayloadSize
	s.Missing |= abi.MissingNames
	r.resources, err = psv.AppendResources(r.resources[:0], find(&r.file, "PSV0").data)
	s.Resources = r.resources
	return err
}

func (r *Reflector) readCalls(opts abi.Options) error {
	code := find(&r.file, "DXIL", "ILDB")
	if !code.found {
		return nil
	}
	s := &r.shader
	var usageOf *abi.Shader
	if opts.Usage {
		usageOf = s
	}
	calls, err := r.dxil.Calls(code.tag, code.data, &r.names, usageOf)
	if opts.Ops {
		s.Ops, s.Missing = calls.Ops, s.Missing&^abi.MissingOps
	}
	if opts.Heap {
		s.Heap, s.Missing = calls.Heap, s.Missing&^abi.MissingHeap
	}
	return err
}
