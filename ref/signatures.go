package ref

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/dxil"
	"github.com/dxabi/dxabi/ref/internal/psv"
	"github.com/dxabi/dxabi/ref/internal/signature"
)

// signatures reads the signature parts. DXC's reflection lists their rows in
// order of declaration, which PSV0 has from validator 1.1 on. If a part is
// absent, or a row has no type or no place in PSV0, the module's metadata decides.
func (r *reflection) signatures() error {
	inputs, outputs := r.file.first("ISG1", "ISGN"), r.file.first("OSG1", "OSG5", "OSGN")
	absent, lacking := inputs == "" || outputs == "", false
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
		untyped := slices.ContainsFunc(rows, func(e abi.SignatureElement) bool { return e.Type == abi.ScalarNone })
		*s.rows, lacking = ordered, lacking || !all || untyped
	}
	switch {
	case !r.mayHaveSignatures():
	case (absent || lacking) && r.file.hasModule():
		tag := r.file.moduleTag()
		declared, err := dxil.ReadSignatures(fourCC(tag), r.file.part(tag))
		r.Inputs, r.Outputs, r.PatchConstants = declared.Inputs, declared.Outputs, declared.PatchConstants
		r.assumeWritten()
		return err
	case absent:
		r.Missing |= abi.MissingSignatures
	}
	return nil
}

// assumeWritten marks every output as written if no row has any usage. Before
// validator 1.5 the metadata has none, and that is what the signature parts say.
func (r *reflection) assumeWritten() {
	for _, e := range slices.Concat(r.Inputs, r.Outputs, r.PatchConstants) {
		if e.Used != 0 {
			return
		}
	}
	written := [][]abi.SignatureElement{r.Outputs}
	if r.Stage != abi.StageDomain {
		written = append(written, r.PatchConstants)
	}
	for _, rows := range written {
		for i, e := range rows {
			rows[i].Used = e.Mask
		}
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

// pixelInputs adds the interpolation modes that FXC keeps in its code, and finds whether
// the inputs make a pixel shader run once for each sample.
func (r *reflection) pixelInputs() error {
	if r.Stage != abi.StagePixel {
		return nil
	}
	for i, e := range r.Inputs {
		if r.Origin == abi.OriginDXBC {
			r.Inputs[i].Interpolation = r.program.Interpolation(e)
		}
	}
	r.SampleFrequency = slices.ContainsFunc(r.Inputs, signature.IsPerSample)
	return nil
}
