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
	var orderedIn, orderedOut, orderedPatch bool
	var err error
	if s.Inputs, orderedIn, err = r.readSignature(inputs, signature.In, &r.pipeline.Inputs); err != nil {
		return err
	}
	if s.Outputs, orderedOut, err = r.readSignature(outputs, signature.Out, &r.pipeline.Outputs); err != nil {
		return err
	}
	if s.PatchConstants, orderedPatch, err = r.readSignature(find(&r.file, "PSG1", "PCSG"), patchFlow, &r.pipeline.PatchConstants); err != nil {
		return err
	}
	present := inputs.found && outputs.found
	if present && orderedIn && orderedOut && orderedPatch || !mayHaveSignatures(s) {
		return nil
	}
	if module := findModule(&r.file); module.found {
		declared, err := r.dxil.Signatures(module.tag, module.data, &r.names)
		s.Inputs, s.Outputs, s.PatchConstants = declared.Inputs, declared.Outputs, declared.PatchConstants
		assumeWritten(s.Outputs)
		if patchFlow == signature.Out {
			assumeWritten(s.PatchConstants)
		}
		return err
	}
	if !present {
		s.Missing |= abi.MissingSignatures
	}
	return nil
}

func (r *Reflector) readSignature(p part, flow signature.Flow, declared *psv.Signature) (rows []abi.SignatureElement, ordered bool, err error) {
	if !p.found {
		return nil, true, nil
	}
	start := len(r.elements)
	r.elements, err = signature.Append(r.elements, p.tag, p.data, flow, &r.names)
	rows = slices.Clip(r.elements[start:])
	return rows, declared.Order(rows), err
}

// assumeWritten stands in for the usage that metadata lacks before validator 1.5,
// whose signature parts have every output written.
func assumeWritten(outputs []abi.SignatureElement) {
	if !slices.ContainsFunc(outputs, func(e abi.SignatureElement) bool { return e.Used != 0 }) {
		for i := range outputs {
			outputs[i].Used = outputs[i].Mask
		}
	}
}

func mayHaveSignatures(s *abi.Shader) bool {
	return s.Origin != abi.OriginRootSignature && (s.Stage < abi.StageCompute || s.Stage == abi.StageMesh)
}
