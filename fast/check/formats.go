package check

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/dxgi"
)

// An InputElement is a D3D12_INPUT_ELEMENT_DESC.
type InputElement struct {
	Semantic  string // without its index
	Index     uint32
	Format    string // a DXGI_FORMAT, with or without that prefix
	Slot      uint32
	Offset    uint32 // or AppendAligned
	Instanced bool
	Pos       abi.Position
}

// AppendAligned is the offset of an element that follows the one before it in its slot.
const AppendAligned = 1<<32 - 1

// A RenderTarget is one of a pipeline's RTVFormats.
type RenderTarget struct {
	Format string // a DXGI_FORMAT, with or without that prefix; UNKNOWN for none
	Pos    abi.Position
}

// The limits of Direct3D 12.
const (
	maxInputElements = 32
	maxInputSlots    = 32
	maxRenderTargets = 8
)

// hostFormats checks the host's input layout and render targets against a pipeline's shaders.
func (c *checker) hostFormats(shaders []*abi.Shader, opts Options) {
	stage := func(stage abi.Stage) *abi.Shader {
		i := slices.IndexFunc(shaders, func(s *abi.Shader) bool { return s.Stage == stage })
		if i < 0 {
			return nil
		}
		if shaders[i].Missing&abi.MissingSignatures != 0 {
			c.notChecked(shaders[i], "the file does not give its inputs and outputs, so they were not checked against the host's formats")
			return nil
		}
		return shaders[i]
	}
	if opts.InputLayout != nil {
		c.inputLayout(opts.InputLayout, stage(abi.StageVertex))
	}
	if opts.RenderTargets != nil {
		c.renderTargets(opts.RenderTargets, stage(abi.StagePixel))
	}
}

// A placedElement is an input element whose format and offset are worked out.
type placedElement struct {
	*InputElement
	format     dxgi.Format // zero if it is not one for vertices
	start, end uint64
}

func (e placedElement) semantic() semantic { return semantic{e.Semantic, e.Index} }

// inputLayout checks a layout, and then that it serves the vertex shader, which may be nil.
func (c *checker) inputLayout(layout []InputElement, vertex *abi.Shader) {
	if len(layout) > maxInputElements {
		c.fail(CodeInputLayout, layout[maxInputElements].Pos, "the input layout has %d elements, and the most is %d", len(layout), maxInputElements).
			fix("pack some together, or read them from a buffer")
		return
	}
	var placed []placedElement
	for i := range layout {
		placed = append(placed, c.placeElement(&layout[i], placed))
	}
	if vertex == nil {
		return
	}
	inputs := slices.DeleteFunc(slices.Clone(vertex.Inputs), func(e abi.SignatureElement) bool {
		return e.SystemValue != abi.SystemNone || e.Register == abi.NoRegister && !e.Location.Valid || isDropped(vertex, &e)
	})
	find := func(input *abi.SignatureElement) int {
		return slices.IndexFunc(placed, func(e placedElement) bool { return e.semantic().key() == semanticOf(input).key() })
	}
	// A module that is stripped, or is not DXC's, has no semantics.
	anyNamed := slices.ContainsFunc(inputs, func(e abi.SignatureElement) bool { return find(&e) >= 0 })
	if vertex.Origin == abi.OriginSPIRV && len(inputs) > 0 && len(placed) > 0 && !anyNamed {
		c.warn(CodeNotChecked, fileOf(vertex), "no input of the module is named as an element of the input layout is, so the two were not compared").
			also(layout[0].Pos, "the input layout is here").fix("give each element the name that dxabi reflect shows for its input")
		return
	}
	for i := range inputs {
		input := &inputs[i]
		switch at := find(input); {
		case at < 0:
			f := c.fail(CodeInputMissing, in(vertex, input.Pos), "the vertex shader takes %v, which the input layout does not have", semanticOf(input)).
				fix("add an element for it, or remove it from the shader: the runtime asks for it even if it is not read")
			if len(layout) > 0 {
				f.also(layout[0].Pos, "the input layout is here")
			}
		case placed[at].format.Name != "" && !sameKind(placed[at].format, input.Type):
			e := placed[at]
			c.warn(CodeFormatKind, e.Pos, "the input layout gives %v the format %s, which holds %s, but the vertex shader takes it as %v", e.semantic(), e.format.Name, numbersIn(e.format), input.Type).
				also(in(vertex, input.Pos), "the shader's input is here").fix("use %s, or change the input's type: the bits are not converted", formatsFor(input.Type))
		}
	}
}

// placeElement checks an element against the earlier ones of its layout.
func (c *checker) placeElement(element *InputElement, earlier []placedElement) placedElement {
	format, known := dxgi.Find(element.Format, dxgi.Vertex)
	e := placedElement{element, format, uint64(element.Offset), 0}
	if !known {
		c.fail(CodeInputLayout, e.Pos, "%q is not a DXGI format for vertex data", e.Format).fix("use one such as R32G32B32_FLOAT or R8G8B8A8_UNORM")
		return e
	}
	if e.Slot >= maxInputSlots {
		c.fail(CodeInputLayout, e.Pos, "%v is in slot %d, and the last is %d", e.semantic(), e.Slot, maxInputSlots-1).fix("use a lower slot")
	}
	alignment := uint64(min(format.Size(), 4))
	if e.Offset == AppendAligned {
		e.start = 0
		for _, before := range earlier {
			if before.Slot == e.Slot {
				e.start = (before.end + alignment - 1) / alignment * alignment
			}
		}
	} else if e.start%alignment != 0 {
		c.warn(CodeInputOffset, e.Pos, "%v is at offset %d, which is not a multiple of %d as %s needs", e.semantic(), e.start, alignment, format.Name).
			fix("pad the vertex before it")
	}
	e.end = e.start + uint64(format.Size())
	for _, before := range earlier {
		var f finding
		switch {
		case before.semantic().key() == e.semantic().key():
			f = c.fail(CodeInputLayout, e.Pos, "the input layout has %v twice", e.semantic()).fix("give one another index")
		case before.Slot != e.Slot:
			continue
		case before.Instanced != e.Instanced:
			f = c.fail(CodeInputLayout, e.Pos, "slot %d holds both data for each vertex and data for each instance: %v and %v", e.Slot, before.semantic(), e.semantic()).
				fix("give the instance data a slot of its own")
		case before.start < e.end && e.start < before.end:
			f = c.warn(CodeInputOffset, e.Pos, "%v, at bytes %d to %d of slot %d, overlaps %v, at bytes %d to %d", e.semantic(), e.start, e.end-1, e.Slot, before.semantic(), before.start, before.end-1).
				fix("correct its offset, or leave that out so that it follows the element before it")
		default:
			continue
		}
		f.also(before.Pos, "the other is here")
		break
	}
	return e
}

// renderTargets checks the formats, and then that they suit the pixel shader, which may be nil.
func (c *checker) renderTargets(targets []RenderTarget, pixel *abi.Shader) {
	if len(targets) > maxRenderTargets {
		c.fail(CodeRenderTarget, targets[maxRenderTargets].Pos, "the pipeline has %d render targets, and the most is %d", len(targets), maxRenderTargets).
			fix("pack some together")
		return
	}
	formats := map[uint32]dxgi.Format{} // zero for one that is reported
	for i, target := range targets {
		if !hasTarget(targets, uint32(i)) {
			continue
		}
		format, known := dxgi.Find(target.Format, dxgi.RenderTarget)
		if !known {
			c.fail(CodeRenderTarget, target.Pos, "%q is not a DXGI format for a render target", target.Format).
				fix("use a color format such as R8G8B8A8_UNORM, or UNKNOWN for a slot without one")
		}
		formats[uint32(i)] = format
	}
	if pixel == nil {
		return
	}
	for i := range pixel.Outputs {
		out := &pixel.Outputs[i]
		slot := out.Index
		if out.Location.Valid { // Vulkan goes by the location, whatever the name.
			slot = out.Location.Value
		}
		switch format, bound := formats[slot]; {
		case out.SystemValue != abi.SystemTarget || out.DualSource || neverWrites(pixel, out):
		case !bound:
			c.warn(CodeTargetMissing, in(pixel, out.Pos), "the pixel shader writes %v, but the pipeline has no render target %d", semanticOf(out), slot).
				fix("add its format to the targets, unless the value is only for dual-source blending or alpha to coverage")
		case format.Name != "" && !sameKind(format, out.Type):
			c.warn(CodeFormatKind, targets[slot].Pos, "render target %d has the format %s, which holds %s, but the pixel shader writes %v to it", slot, format.Name, numbersIn(format), out.Type).
				also(in(pixel, out.Pos), "the shader's output is here").fix("use %s, or change the output's type: the result is undefined", formatsFor(out.Type))
		}
	}
}

func hasTarget(targets []RenderTarget, slot uint32) bool {
	return uint64(slot) < uint64(len(targets)) && dxgi.Spelling(targets[slot].Format) != "UNKNOWN"
}

// integerKind gives UINT or SINT for an integer type, and "" for any other.
func integerKind(t abi.Scalar) string {
	switch t {
	case abi.ScalarBool, abi.ScalarUint16, abi.ScalarMin16Uint, abi.ScalarUint32, abi.ScalarUint64:
		return "UINT"
	case abi.ScalarInt16, abi.ScalarMin16Int, abi.ScalarInt32, abi.ScalarInt64:
		return "SINT"
	}
	return ""
}

// sameKind reports whether a shader sees a format's numbers as a type. It sees normalized
// integers as floating-point numbers.
func sameKind(f dxgi.Format, t abi.Scalar) bool {
	if kind := f.Kind(); kind == "UINT" || kind == "SINT" {
		return t == abi.ScalarNone || integerKind(t) == kind
	}
	return integerKind(t) == ""
}

func numbersIn(f dxgi.Format) string {
	switch f.Kind() {
	case "UINT":
		return "unsigned integers"
	case "SINT":
		return "signed integers"
	}
	return "floating-point numbers"
}

func formatsFor(t abi.Scalar) string {
	if kind := integerKind(t); kind != "" {
		return fmt.Sprintf("a %s format", kind)
	}
	return "a FLOAT, UNORM or SNORM format"
}
