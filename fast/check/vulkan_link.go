package check

import "github.com/dxabi/dxabi/fast/abi"

// linkLocations checks two stages of a Vulkan pipeline, one after the other. Vulkan
// matches inputs to outputs by location and component, and never looks at semantics.
func (c *checker) linkLocations(from, to *abi.Shader) {
	if (from.Missing|to.Missing)&abi.MissingSignatures != 0 {
		c.warn(CodeNotChecked, fileOf(to), "the inputs and outputs are not known, so the %v shader was not linked with the %v shader", from.Stage, to.Stage).
			fix("check the modules, or give each source its profile")
		return
	}
	byLocation, named := map[uint32][]*abi.SignatureElement{}, bySemantic(from.Outputs)
	for i := range from.Outputs {
		if e := &from.Outputs[i]; e.Location.Valid {
			byLocation[e.Location.Value] = append(byLocation[e.Location.Value], e)
		}
	}
	for i := range to.Inputs {
		input := &to.Inputs[i]
		if !input.Location.Valid || isDropped(to, input) {
			continue
		}
		var output *abi.SignatureElement
		for _, e := range byLocation[input.Location.Value] {
			if e.Mask&input.Mask != 0 && output == nil {
				output = e
			}
		}
		c.linkLocation(from, to, output, named[semanticOf(input).key()], input)
	}
}

// isDropped reports whether DXC leaves an input of a source out of its SPIR-V module, as it
// does with one that is not read.
func isDropped(s *abi.Shader, input *abi.SignatureElement) bool {
	return isVulkan(s) && s.Origin == abi.OriginSource && s.Missing&abi.MissingUsage == 0 && input.Used == 0
}

// linkLocation checks an input against the output at its location, and against the
// one with its semantic. Either may be nil.
func (c *checker) linkLocation(from, to *abi.Shader, output, namesake, input *abi.SignatureElement) {
	const fix = "declare both sides with one struct, or give each member a [[vk::location(N)]]"
	pos, location := in(to, input.Pos), input.Location.Value
	reads := sprintf("the %v shader reads %v from location %d", to.Stage, semanticOf(input), location)
	var f finding
	switch {
	case namesake != nil && namesake != output && namesake.Location.Valid && namesake.Location != input.Location && input.Semantic != "":
		f = c.fail(CodeLinkLocation, pos, "%s, but the %v shader writes it to location %d", reads, from.Stage, namesake.Location.Value)
		output = namesake
	case output == nil:
		c.fail(CodeLinkMissing, pos, "%s, which the %v shader does not write", reads, from.Stage).fix(fix)
		return
	case numberClass(output.Type) != numberClass(input.Type):
		f = c.fail(CodeLinkType, pos, "%s as %v, but the %v shader writes %v there as %v", reads, input.Type, from.Stage, semanticOf(output), output.Type)
	case input.Mask&^output.Mask != 0:
		f = c.fail(CodeLinkComponents, pos, "%s as components %v, but the %v shader writes only %v of %v there", reads, input.Mask, from.Stage, output.Mask, semanticOf(output))
	default:
		return
	}
	f.also(in(from, output.Pos), "the %v shader's output is here", from.Stage).fix(fix)
}

// numberClass gives the type that a scalar has in a module's interface.
func numberClass(s abi.Scalar) abi.Scalar {
	switch s {
	case abi.ScalarMin16Float:
		return abi.ScalarFloat32
	case abi.ScalarMin16Int:
		return abi.ScalarInt32
	case abi.ScalarMin16Uint, abi.ScalarBool:
		return abi.ScalarUint32
	}
	return s
}
