package ref

import (
	"bytes"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/baked"
)

// embedded takes a stripped container's resources from the interface that
// "dxabi bake --embed" put in its private data.
func (r *reflection) embedded() error {
	stripped := r.Missing&abi.MissingNames != 0 || r.Missing&abi.MissingLayouts != 0 || r.Missing&abi.MissingUsage != 0
	data := r.file.part("PRIV")
	for range 3 { // Up to three zero bytes align the baked file.
		data = bytes.TrimPrefix(data, []byte{0})
	}
	if !stripped || !baked.Detect(data) {
		return nil
	}
	mismatch := &abi.FormatError{Fault: abi.FaultCorrupt, Part: fourCC("PRIV"), Detail: "the embedded interface belongs to another shader"}
	f, err := baked.Parse(data)
	if err != nil {
		return err
	}
	if f.Len() != 1 {
		return mismatch
	}
	full, err := f.Shader(0)
	switch {
	case err != nil:
		return err
	case full.Origin != r.Origin, full.Stage != r.Stage, full.Model != r.Model, full.Threads != r.Threads:
		return mismatch
	case r.Origin == abi.OriginDXIL && !slices.EqualFunc(full.Resources, r.Resources, strippedTo):
		return mismatch // FXC's code declares resources differently from its reflection, so those are not compared.
	}
	r.Resources = full.Resources
	for _, item := range []abi.Missing{abi.MissingNames, abi.MissingLayouts, abi.MissingUsage, abi.MissingNestedUsage} {
		r.Missing = r.Missing&^item | full.Missing&item
	}
	return nil
}
