package fast

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// readCompanion takes names and layouts from what dxc -Fre wrote beside the
// container. No identifier ties the two, so all that both hold is compared.
func (r *Reflector) readCompanion(data []byte, hasModule bool) error {
	if !hasModule {
		return errForeign("the container has no code to compare it with")
	}
	if err := r.companion.Reset(data); err != nil {
		return inCompanion(err)
	}
	module := findModule(&r.companion)
	if !module.found {
		return errForeign("it is not of shader model 6")
	}
	s := &r.shader
	r.resources = append(r.resources[:0], s.Resources...) // the next module takes their memory
	m, err := r.dxil.Module(module.tag, module.data, &r.names)
	switch {
	case err != nil:
		return inCompanion(err)
	case m.Stage != r.module.Stage || m.Model != s.Model:
		return errForeign("it is for %s %s, not %s %s", m.Stage, m.Model, s.Stage, s.Model)
	case m.Entry.Threads != s.Threads:
		return errForeign("its thread group size is %v, not %v", m.Entry.Threads, s.Threads)
	case len(m.Resources) != len(r.resources):
		return errForeign("it has %d resources, not %d", len(m.Resources), len(r.resources))
	case !bytes.Equal(find(&r.companion, "RDAT").data, find(&r.file, "RDAT").data):
		return errForeign("its functions or subobjects differ")
	}
	for i := range m.Resources {
		if a := &m.Resources[i]; !strippedTo(a, &r.resources[i]) {
			return errForeign("its resource %q differs from the container's in registers, kind or size", a.Name)
		}
	}
	r.module, s.Resources = m, m.Resources
	s.Missing = s.Missing&^(abi.MissingNames|abi.MissingLayouts|abi.MissingUsage) | m.Missing
	return nil
}

// strippedTo reports whether stripping full could give bare. A texture buffer loses its size.
func strippedTo(full, bare *abi.Resource) bool {
	return sameSlot(full, bare) && full.Kind == bare.Kind && full.Count == bare.Count &&
		full.Stride == bare.Stride && (full.Size == bare.Size || full.Kind == abi.KindTBuffer)
}

func sameSlot(a, b *abi.Resource) bool {
	return a.Class == b.Class && a.Space == b.Space && a.Register == b.Register
}

func errForeign(format string, args ...any) error {
	return &abi.FormatError{Fault: abi.FaultWrongKind, Detail: "the reflection file belongs to another shader: " + fmt.Sprintf(format, args...)}
}

// inCompanion marks an error as being in the reflection file, not in the container.
func inCompanion(err error) error {
	if e, ok := errors.AsType[*abi.FormatError](err); ok {
		e.Detail = "in the reflection file: " + e.Detail
	}
	return err
}
