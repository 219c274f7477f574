package fast

import "github.com/dxabi/dxabi/fast/abi"

// readDXBC reads the parts of shader models 4 and 5, which have neither dx.op
// calls to list nor descriptor heaps to index.
func (r *Reflector) readDXBC() error {
	s := &r.shader
	s.Missing = abi.MissingTypes | abi.MissingOps | abi.MissingNestedUsage
	code, rdef := find(&r.file, "SHEX", "SHDR"), find(&r.file, "RDEF")
	if code.found {
		program, err := r.dxbc.Program(code.tag, code.data)
		if err != nil {
			return err
		}
		s.Stage, s.Model, s.Threads, s.Resources = program.Stage, program.Model, program.Threads, program.Resources
		s.StageState = program.State
	} else {
		s.Missing |= abi.MissingState | abi.MissingGroupShared
	}
	switch {
	case rdef.found:
		return r.readDefinitions(rdef.data)
	case !code.found:
		s.Missing |= abi.MissingResources
	}
	for i := range s.Resources {
		s.Missing |= abi.MissingNames
		if kind := s.Resources[i].Kind; kind == abi.KindCBuffer || kind == abi.KindTBuffer || kind == abi.KindStructuredBuffer {
			s.Missing |= abi.MissingLayouts
		}
	}
	return nil
}

// readDefinitions replaces the resources that the code declares by RDEF's.
func (r *Reflector) readDefinitions(data []byte) error {
	s := &r.shader
	defined, err := r.dxbc.Bindings(data, &r.names)
	if err != nil {
		return err
	}
	r.dxbc.AddAccessFlags(defined, s.Resources)
	s.Resources = defined
	complete, err := r.dxbc.AddLayouts()
	if !complete {
		s.Missing |= abi.MissingLayouts
	}
	return err
}
