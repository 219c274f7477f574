package ref

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/dxil"
	"github.com/dxabi/dxabi/ref/internal/psv"
	"github.com/dxabi/dxabi/ref/internal/signature"
)

// signatures reads the signature parts. DXC's reflection lists their rows in
// order of declaration, which PSV0 has from validator 1.1 on. If a part is
// absent or PSV0 does not account for a row, the module's metadata decides.
func (r *reflection) signatures() error {
	inputs, outputs := r.file.first("ISG1", "ISGN"), r.file.first("OSG1", "OSG5", "OSGN")
	absent, unordered := inputs == "" || outputs == "", false
	for _, s := range []struct {
		tag      string
		isOutput bool
		declared psv.Signature
		rows     *[]abi.SignatureElement
	}{
		{inputs, false, r.pipeline.Inputs, &r.Inputs},
		{outputs, true, r.pipeline.Outputs, &r.Outputs},
		{r.file.first("PSG1", "PCSG"), r.Stage != abi.StageDomain, r.pipeline.PatchConstants, &r.PatchConstants},
	} {
		if s.tag == "" {
			continue
		}
		rows, err := signature.Read(s.tag, r.file.part(s.tag), s.isOutput)
		if err != nil {
			return err
		}
		ordered, all := s.declared.Order(rows)
		*s.rows, unordered = ordered, unordered || !all
	}
	switch {
	case !r.mayHaveSignatures():
	case (absent || unordered) && r.file.hasModule():
		tag := r.file.moduleTag()
		declared, err := dxil.ReadSignatures(fourCC(tag), r.file.part(tag))
		r.Inputs, r.Outputs, r.PatchConstants = declared.Inputs, declared.Outputs, declared.PatchConstants
		assumeWritten(r.Outputs)
		if r.Stage != abi.StageDomain {
			assumeWritten(r.PatchConstants)
		}
		return err
	case absent:
		r.Missing |= abi.MissingSignatures
	}
	return nil
}

// assumeWritten marks every output as written if none is. Before validator 1.5
// the metadata has no usage, and that is what the signature parts say.
func assumeWritten(outputs []abi.SignatureElement) {
	for _, e := range outputs {
		if e.Used != 0 {
			return
		}
	}
	for i, e := range outputs {
		outputs[i].Used = e.Mask
	}
}

func (r *reflection) mayHaveSignatures() bool {
	switch r.Stage {
	case abi.StageVertex, abi.StageHull, abi.StageDomain, abi.StageGeometry, abi.StageMesh, abi.StagePixel:
		return true
	case abi.StageNone:
		return r.Origin != abi.OriginRootSignature
	}
	return false
}
