package fast

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/psv"
	"github.com/dxabi/dxabi/fast/internal/signature"
)

// readSignatures gives what DXC's reflection takes from the module's metadata.
// The signature parts, in PSV0's order, say the same for far less work
// (BenchmarkReflect), so the metadata is read only where they fall short.
func (r *Reflector) readSignatures() error {
	s := &r.shader
	inputs, outputs := find(&r.file, "ISG1", "ISGN"), find(&r.file, "OSG1", "OSG5", "OSGN")
	patchFlow := signature.Out
	if s.Stage == abi.StageDomain {
		patchFlow = signature.In
	}
	r.elements = r.elements[:0]
	var wholeIn, wholeOut, wholePatch bool
	var err error
	s.Inputs, wholeIn, err = r.readSignature(inputs, signature.In, &r.pipeline.Inputs)
	if err != nil {
		return err
	}
	s.Outputs, wholeOut, err = r.readSignature(outputs, signature.Out, &r.pipeline.Outputs)
	if err != nil {
		return err
	}
	s.PatchConstants, wholePatch, err = r.readSignature(find(&r.file, "PSG1", "PCSG"), patchFlow, &r.pipeline.PatchConstants)
	if err != nil {
		return err
	}
	present := inputs.found && outputs.found
	if present && wholeIn && wholeOut && wholePatch || !mayHaveSignatures(s) {
		return nil
	}
	if module := findModule(&r.file); module.found {
		declared, err := r.dxil.Signatures(module.tag, module.data, &r.names)
		s.Inputs, s.Outputs, s.PatchConstants = declared.Inputs, declared.Outputs, declared.PatchConstants
		assumeWritten(s)
		return err
	}
	if !present {
		s.Missing |= abi.MissingSignatures
	}
	return nil
}

// readSignature also reports whether the rows have their order and types.
func (r *Reflector) readSignature(p part, flow signature.Flow, declared *psv.Signature) (rows []abi.SignatureElement, whole bool, err error) {
	if !p.found {
		return nil, true, nil
	}
	start := len(r.elements)
	r.elements, err = signature.Append(r.elements, p.tag, p.data, flow, &r.names)
	rows = slices.Clip(r.elements[start:])
	whole = declared.Order(rows)
	for i := range rows {
		whole = whole && rows[i].Type != abi.ScalarNone
	}
	return rows, whole, err
}

// assumeWritten stands in for the usage that metadata lacks before validator 1.5,
// whose signature parts have every output written.
func assumeWritten(s *abi.Shader) {
	used := func(e abi.SignatureElement) bool { return e.Used != 0 }
	if slices.ContainsFunc(s.Inputs, used) || slices.ContainsFunc(s.Outputs, used) || slices.ContainsFunc(s.PatchConstants, used) {
		return
	}
	for i := range s.Outputs {
		s.Outputs[i].Used = s.Outputs[i].Mask
	}
	for i := 0; i < len(s.PatchConstants) && s.Stage != abi.StageDomain; i++ {
		s.PatchConstants[i].Used = s.PatchConstants[i].Mask
	}
}

func mayHaveSignatures(s *abi.Shader) bool {
	return s.Origin != abi.OriginRootSignature && (s.Stage < abi.StageCompute || s.Stage == abi.StageMesh)
}

// describePixelInputs adds the interpolation modes that FXC keeps in its code, and finds
// whether the inputs make the shader run once for each sample.
func (r *Reflector) describePixelInputs() {
	s := &r.shader
	for i := range s.Inputs {
		e := &s.Inputs[i]
		if s.Origin == abi.OriginDXBC {
			e.Interpolation = r.dxbc.Interpolation(e.Register, e.Mask)
		}
		s.SampleFrequency = s.SampleFrequency || signature.IsPerSample(e.Interpolation, e.SystemValue)
	}
}
