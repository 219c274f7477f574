package ref

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/dxil"
)

// companion takes names and layouts from what dxc -Fre wrote beside the container.
func (r *reflection) companion() error {
	if len(r.opts.Reflection) == 0 {
		return nil
	}
	if !r.file.hasModule() {
		return foreign("the container has no code to compare it with")
	}
	f, err := open(r.opts.Reflection)
	if err != nil {
		return inCompanion(err)
	}
	if !f.hasModule() {
		return foreign("it is not of shader model 6")
	}
	m, err := f.module()
	if err != nil {
		return inCompanion(err)
	}
	if err := r.checkCompanion(f, m); err != nil {
		return err
	}
	r.metadata, r.Resources = m, m.Resources
	r.Missing &^= abi.MissingNames | abi.MissingLayouts | abi.MissingUsage
	r.Missing |= m.Missing
	return nil
}

// checkCompanion compares what both files hold, since no identifier ties them.
func (r *reflection) checkCompanion(f file, m dxil.Module) error {
	if m.Stage != r.metadata.Stage || m.Model != r.Model {
		return foreign("it is for %s %s, not %s %s", m.Stage, m.Model, r.Stage, r.Model)
	}
	if m.Entry.Threads != r.Threads {
		return foreign("its thread group size is %v, not %v", m.Entry.Threads, r.Threads)
	}
	if len(m.Resources) != len(r.Resources) {
		return foreign("it has %d resources, not %d", len(m.Resources), len(r.Resources))
	}
	if !bytes.Equal(f.part("RDAT"), r.file.part("RDAT")) {
		return foreign("its functions or subobjects differ")
	}
	for i, theirs := range m.Resources {
		if !strippedTo(theirs, r.Resources[i]) {
			return foreign("its resource %q differs from the container's in registers, kind or size", theirs.Name)
		}
	}
	return nil
}

// strippedTo reports whether stripping the reflection of full could give bare.
func strippedTo(full, bare abi.Resource) bool {
	if bare.Kind == abi.KindTBuffer { // Its size is stripped along with its members.
		bare.Size = full.Size
	}
	return sameSlot(full, bare) && full.Count == bare.Count && full.Kind == bare.Kind && full.Size == bare.Size && full.Stride == bare.Stride
}

func sameSlot(a, b abi.Resource) bool {
	return a.Class == b.Class && a.Space == b.Space && a.Register == b.Register
}

func foreign(format string, args ...any) error {
	reason := fmt.Sprintf(format, args...)
	return &abi.FormatError{Fault: abi.FaultWrongKind, Detail: "the reflection file belongs to another shader: " + reason}
}

func inCompanion(err error) error {
	var e *abi.FormatError
	if errors.As(err, &e) {
		e.Detail = "in the reflection file: " + e.Detail
	}
	return err
}
