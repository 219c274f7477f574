package fast

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/psv"
	"github.com/dxabi/dxabi/fast/internal/signature"
)

func (r *Reflector) readSignatures() (err error) {
	s := &r.shader
	r.elements = r.elements[:0]
	inputs, outputs := find(&r.file, "ISG1", "ISGN"), find(&r.file, "OSG1", "OSG5", "OSGN")
	if s.Inputs, err = r.readSignature(inputs, signature.In, &r.pipeline.Inputs); err != nil {
		return err
	}
	if s.Outputs, err = r.readSignature(outputs, signature.Out, &r.pipeline.Outputs); err != nil {
		return err
	}
	flow := signature.Out
	if s.Stage == abi.StageDomain {
		flow = signature.In
	}
	if s.PatchConstants, err = r.readSignature(find(&r.file, "PSG1", "PCSG"), flow, &r.pipeline.PatchConstants); err != nil {
		return err
	}
	if !(inputs.found && outputs.found) && mayHaveSignatures(s) {
		s.Missing |= abi.MissingSignatures
	}
	return nil
}

func (r *Reflector) readSignature(p part, flow signature.Flow, declared *psv.Signature) (_ []abi.SignatureElement, err error) {
	if !p.found {
		return nil, nil
	}
	start := len(r.elements)
	r.elements, err = signature.Append(r.elements, p.tag, p.data, flow, &r.names)
	rows := slices.Clip(r.elements[start:])
	declared.Order(rows)
	return rows, err
}

func mayHaveSignatures(s *abi.Shader) bool {
	return s.Origin != abi.OriginRootSignature && (s.Stage < abi.StageCompute || s.Stage == abi.StageMesh)
}
