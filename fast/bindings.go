package fast

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/psv"
)

// Bindings lists the class, space, register and count of each resource in a
// container, in the order of [abi.Shader.Resources]. It is for engines that need
// no more at load time, and is far faster than [Reflector.Reflect]: it reads one
// small part (RDAT, PSV0 or RDEF), and code only if there is none of them.
//
// The other fields are set as far as that part has them. PSV0 has no names, and
// before validator 1.6 no kinds for typed views or raw SRVs, which are then
// [abi.KindInvalid]. In a library, an unbounded array that has no register has a
// count of 1, since RDAT spells the two alike. Neither part marks a comparison
// sampler, and PSV0 has no flag but Counter, so there false means not known.
//
// The result is valid until the next call of any of r's methods.
func (r *Reflector) Bindings(data []byte) ([]abi.Resource, error) {
	resources, err := r.bindings(data)
	if err != nil {
		return nil, err
	}
	return resources, nil
}

func (r *Reflector) bindings(data []byte) (_ []abi.Resource, err error) {
	f := &r.file
	if err := f.Reset(data); err != nil {
		return nil, err
	}
	if contents, found := f.Find("RDAT"); found {
		return r.libraryResources(contents)
	}
	if contents, found := f.Find("PSV0"); found {
		r.resources, err = psv.AppendResources(r.resources[:0], contents)
		return r.resources, err
	}
	if module := findModule(f); module.found {
		m, err := r.dxil.Module(module.tag, module.data, &r.names)
		return m.Resources, err
	}
	if contents, found := f.Find("RDEF"); found {
		return r.dxbc.Bindings(contents, &r.names)
	}
	if code := find(f, "SHEX", "SHDR"); code.found {
		program, err := r.dxbc.Program(code.tag, code.data)
		return program.Resources, err
	}
	origin, err := originOf(f)
	if origin == abi.OriginDXBC {
		err = &abi.FormatError{Fault: abi.FaultUnsupported, Detail: "the container holds only stage signatures"}
	}
	return nil, err
}
