package check

import "github.com/dxabi/dxabi/fast/abi"

// knowsWrites reports whether s says which components of its outputs it writes.
func knowsWrites(s *abi.Shader) bool {
	return s.Origin == abi.OriginDXIL || s.Origin == abi.OriginDXBC || s.Origin == abi.OriginSource && s.Missing&abi.MissingUsage == 0
}

// unwrittenSystemValues refuses a source that leaves part of a system value unwritten, as DXC's
// validator does. That exempts render targets, and lets an undefined tessellation factor through.
func (c *checker) unwrittenSystemValues(s *abi.Shader) {
	if s.Origin != abi.OriginSource || !knowsWrites(s) {
		return
	}
	outputs := s.Outputs
	if s.Stage == abi.StageHull {
		outputs = s.PatchConstants
	}
	for i := range outputs {
		out := &outputs[i]
		unwritten := out.Mask &^ out.Used
		if unwritten == 0 || out.SystemValue == abi.SystemNone || out.SystemValue == abi.SystemTarget {
			continue
		}
		// The components are named as the shader names them, wherever they are in the register.
		for mask := out.Mask; mask&1 == 0; mask >>= 1 {
			unwritten >>= 1
		}
		c.add(errorIf(s.Stage != abi.StageHull), CodeLinkUnwritten, in(s, out.Pos), "the %v shader never writes %v.%v, and a system value must be written whole", s.Stage, semanticOf(out), unwritten).
			fix("write it, or remove it from the outputs")
	}
}

// unwrittenTargets finds the colors that a pixel shader declares and never writes. targets are
// the pipeline's, or nil if they are not known.
func (c *checker) unwrittenTargets(pixel *abi.Shader, targets []RenderTarget) {
	for i := range pixel.Outputs {
		out := &pixel.Outputs[i]
		if out.SystemValue == abi.SystemTarget && neverWrites(pixel, out) && (targets == nil || hasTarget(targets, out.Index)) {
			c.warn(CodeLinkUnwritten, in(pixel, out.Pos), "the pixel shader declares %v but never writes it, so a render target in that slot gets undefined values", semanticOf(out)).
				fix("write it, or remove it and clear the target's write mask")
		}
	}
}

func neverWrites(s *abi.Shader, out *abi.SignatureElement) bool {
	return knowsWrites(s) && out.Used == 0
}
