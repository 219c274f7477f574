package fast

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/baked"
)

// aboutResources are the missing items that an embedded interface supplies.
const aboutResources = abi.MissingNames | abi.MissingLayouts | abi.MissingUsage | abi.MissingNestedUsage

// readEmbedded gives a stripped container the names, layouts and usage that
// "dxabi bake --embed" put in its private data. Any other private data is ignored.
func (r *Reflector) readEmbedded() error {
	s := &r.shader
	if s.Missing&(abi.MissingNames|abi.MissingLayouts|abi.MissingUsage) == 0 {
		return nil
	}
	data, found := baked.Embedded(find(&r.file, "PRIV").data)
	if !found {
		return nil
	}
	err := r.embedded.Reset(data)
	if err != nil {
		return err
	}
	if r.embedded.Len() != 1 {
		return errEmbeddedForeign()
	}
	full, err := r.embedded.Shader(0)
	if err != nil {
		return err
	}
	if !describesStripped(full, s) {
		return errEmbeddedForeign()
	}
	s.Resources, s.Missing = full.Resources, s.Missing&^aboutResources|full.Missing&aboutResources
	return nil
}

// describesStripped compares what stripping leaves. FXC's code declares resources
// differently from its reflection, so only those of DXIL are compared.
func describesStripped(full, bare *abi.Shader) bool {
	same := full.Origin == bare.Origin && full.Stage == bare.Stage && full.Model == bare.Model && full.Threads == bare.Threads
	if bare.Origin != abi.OriginDXIL {
		return same
	}
	same = same && len(full.Resources) == len(bare.Resources)
	for i := 0; same && i < len(full.Resources); i++ {
		same = strippedTo(&full.Resources[i], &bare.Resources[i])
	}
	return same
}

func errEmbeddedForeign() error {
	return &abi.FormatError{Fault: abi.FaultCorrupt, Part: abi.FourCC{'P', 'R', 'I', 'V'}, Detail: "the embedded interface belongs to another shader"}
}
