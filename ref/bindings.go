package ref

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/dxbc"
	"github.com/dxabi/dxabi/ref/internal/psv"
	"github.com/dxabi/dxabi/ref/internal/rdat"
)

// Bindings lists the class, space, register and count of each resource in a
// container, from the smallest part that has them. The other fields are set as
// far as that part goes. An error is an [*abi.FormatError].
func Bindings(data []byte) ([]abi.Resource, error) {
	f, err := open(data)
	if err != nil {
		return nil, err
	}
	resources, err := f.bindings()
	if err != nil {
		return nil, err
	}
	return resources, nil
}

func (f file) bindings() ([]abi.Resource, error) {
	origin, err := f.origin()
	switch {
	case err != nil || origin == abi.OriginRootSignature:
		return nil, err
	case f.has("RDAT"):
		library, err := rdat.Open(f.part("RDAT"))
		if err != nil {
			return nil, err
		}
		return library.Resources()
	case f.has("PSV0"):
		return psv.Resources(f.part("PSV0"))
	case f.hasModule():
		m, err := f.module()
		return m.Resources, err
	case f.has("RDEF"):
		return dxbc.ReadBindings(f.part("RDEF"))
	case f.has("SHEX", "SHDR"):
		tag := f.first("SHEX", "SHDR")
		program, err := dxbc.ReadProgram(tag, f.part(tag))
		return program.Resources, err
	}
	return nil, unsupported("the container holds only stage signatures")
}
