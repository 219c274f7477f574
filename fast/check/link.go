package check

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A semantic identifies a signature element.
type semantic struct {
	name  string
	index uint32
}

func semanticOf(e *abi.SignatureElement) semantic { return semantic{e.Semantic, e.Index} }

func (s semantic) key() semantic { return semantic{strings.ToUpper(s.name), s.index} }

func (s semantic) String() string {
	s.name = clip(s.name)
	if s.index == 0 && strings.HasPrefix(s.key().name, "SV_") {
		return s.name
	}
	return fmt.Sprint(s.name, s.index)
}

// bySemantic indexes elements, which are of one stream.
func bySemantic(elements []abi.SignatureElement) map[semantic]*abi.SignatureElement {
	found := make(map[semantic]*abi.SignatureElement, len(elements))
	for i := range elements {
		found[semanticOf(&elements[i]).key()] = &elements[i]
	}
	return found
}

// A linkage is two stages, one after the other.
type linkage struct {
	*checker
	from, to *abi.Shader
	stream   uint32 // of from's outputs; only a geometry shader has others than 0
}

func (c *checker) link(from, to *abi.Shader, rasterizedStream uint32) {
	l := linkage{checker: c, from: from, to: to}
	if from.Stage == abi.StageGeometry {
		l.stream = rasterizedStream
	}
	if from.Stage == abi.StageAmplification {
		l.payload()
		return
	}
	for _, s := range [...]*abi.Shader{from, to} {
		if s.Missing&abi.MissingSignatures != 0 {
			c.notChecked(s, "the file does not give its inputs and outputs, so the %v shader was not linked with the %v shader", from.Stage, to.Stage)
			return
		}
	}
	if to.Stage == abi.StagePixel {
		l.position()
	}
	switch from.Stage {
	case abi.StageGeometry:
		l.elements(l.rasterizedStream(), to.Inputs)
		l.firstStream()
	case abi.StageMesh:
		l.elements(slices.Concat(from.Outputs, from.PatchConstants), to.Inputs)
	case abi.StageHull:
		l.elements(from.Outputs, to.Inputs)
		l.patchConstants()
	default:
		l.elements(from.Outputs, to.Inputs)
	}
}

// patchConstants links a hull shader's with a domain shader's. DXC, unlike FXC, compiles a
// domain shader that takes none, and the runtime refuses that (DXC issue 6629).
func (l linkage) patchConstants() {
	if len(l.to.PatchConstants) > 0 || len(l.from.PatchConstants) == 0 {
		l.elements(l.from.PatchConstants, l.to.PatchConstants)
		return
	}
	l.fail(CodeLinkUnconsumed, fileOf(l.to), "the domain shader takes no patch constants, but it must declare those of the hull shader: %s", listSemantics(l.from.PatchConstants)).
		also(fileOf(l.from), "this is the hull shader").fix("give it a parameter of the struct that the patch-constant function returns")
}

// position checks that the rasterizer, which a pixel shader turns on, gets one.
func (l linkage) position() {
	isPosition := func(e abi.SignatureElement) bool { return e.SystemValue == abi.SystemPosition }
	// If the pixel shader takes it too, it is reported as that shader's input.
	if !slices.ContainsFunc(l.rasterizedStream(), isPosition) && !slices.ContainsFunc(l.to.Inputs, isPosition) {
		l.fail(CodeLinkMissing, fileOf(l.from), "the rasterizer needs SV_Position, which the %v shader does not output", l.from.Stage).
			also(fileOf(l.to), "this pixel shader turns the rasterizer on").fix("output it from the %v shader", l.from.Stage)
	}
}

// rasterizedStream gives the outputs that a pixel shader links with.
func (l linkage) rasterizedStream() []abi.SignatureElement {
	return slices.DeleteFunc(slices.Clone(l.from.Outputs), func(e abi.SignatureElement) bool { return uint32(e.Stream) != l.stream })
}

// firstStream warns of a pixel shader that fits a later stream only. The specification allows
// that, but vkd3d-proton's tests expect the runtime to match against stream 0 whichever is rasterized.
func (l linkage) firstStream() {
	if l.stream == 0 {
		return
	}
	first := linkage{checker: &checker{}, from: l.from, to: l.to}
	first.elements(first.rasterizedStream(), l.to.Inputs)
	if first.list.Err() != nil {
		l.warn(CodeLinkMissing, fileOf(l.to), "the pixel shader does not fit stream 0, which the runtime is reported to match it against even when stream %d is rasterized", l.stream).
			also(fileOf(l.from), "this is the geometry shader").fix("make the rasterized stream the geometry shader's first")
	}
}

func (l linkage) payload() {
	const fix = "use one struct for DispatchMesh and the mesh shader's payload"
	sent, taken := l.from.PayloadSize, l.to.PayloadSize
	var f finding
	switch how := contrastData(taken, sent, l.to.Payload, l.from.Payload); {
	case how == "" || sent == 0 && l.from.Origin == abi.OriginSource: // From source, zero means that no DispatchMesh was found.
	case sent == taken:
		f = l.warn(CodeMeshPayload, fileOf(l.to), "the payload that the mesh shader takes is not the one that the amplification shader sends: %s", how)
	case taken == 0:
		f = l.warn(CodeMeshPayload, fileOf(l.to), "the mesh shader takes no payload, and the amplification shader sends %d bytes", sent)
	default:
		f = l.fail(CodeMeshPayload, fileOf(l.to), "the mesh shader takes a payload of %d bytes, and the amplification shader sends %d", taken, sent)
	}
	f.also(fileOf(l.from), "this is the amplification shader").fix(fix)
}

func (l linkage) elements(outputs, inputs []abi.SignatureElement) {
	written := bySemantic(outputs)
	for i := range inputs {
		if out := written[semanticOf(&inputs[i]).key()]; out != nil {
			l.pair(out, &inputs[i])
		} else {
			l.missing(outputs, &inputs[i])
		}
	}
	if l.to.Stage != abi.StageDomain {
		return
	}
	taken := bySemantic(inputs)
	for i := range outputs {
		if out := &outputs[i]; taken[semanticOf(out).key()] == nil {
			// A domain shader that takes no control points at all may pass.
			l.add(errorIf(len(inputs) > 0), CodeLinkUnconsumed, in(l.from, out.Pos), "the hull shader outputs %v, which the domain shader does not declare, and their signatures must be equal", semanticOf(out)).
				also(fileOf(l.to), "this is the domain shader").fix("use the same structs in both shaders")
		}
	}
}

// missing handles an input that the stage before does not output.
func (l linkage) missing(outputs []abi.SignatureElement, e *abi.SignatureElement) {
	switch e.SystemValue {
	case abi.SystemIsFrontFace, abi.SystemSampleIndex, abi.SystemCoverage, abi.SystemInnerCoverage, abi.SystemBarycentrics, abi.SystemShadingRate:
		if l.to.Stage == abi.StagePixel {
			return // the rasterizer supplies these
		}
	case abi.SystemPrimitiveID:
		if l.from.Stage != abi.StageGeometry && l.from.Stage != abi.StageMesh {
			return // generated for the first stage that sees whole primitives
		}
	}
	if e.Register == abi.NoRegister {
		return // it does not come through a register
	}
	f := l.fail(CodeLinkMissing, in(l.to, e.Pos), "the %v shader takes %v, which the %v shader does not output", l.to.Stage, semanticOf(e), l.from.Stage).
		fix("output it from the %v shader, or remove it from the %v shader", l.from.Stage, l.to.Stage)
	if f.kept() {
		f.note(fileOf(l.from), "the %v shader outputs %s", l.from.Stage, listSemantics(outputs))
		if other := bySemantic(l.from.Outputs)[semanticOf(e).key()]; other != nil && l.from.Stage == abi.StageGeometry {
			f.fix("it is in stream %d, and stream %d is rasterized: make its stream the first parameter, or name it as the pipeline's rasterized-stream", other.Stream, l.stream)
		}
	}
}

func listSemantics(elements []abi.SignatureElement) string {
	const most = 32
	var names []string
	for i := range min(len(elements), most) {
		names = append(names, semanticOf(&elements[i]).String())
	}
	switch {
	case len(elements) == 0:
		return "nothing"
	case len(elements) > most:
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

// pair compares the two ends of one semantic. After a mesh shader they link by
// name alone; elsewhere the register and components count too.
func (l linkage) pair(out, e *abi.SignatureElement) {
	byName := l.from.Stage == abi.StageMesh || e.Register == abi.NoRegister || out.Register == abi.NoRegister
	have, want := bits.OnesCount8(uint8(out.Mask)), bits.OnesCount8(uint8(e.Mask))
	written := out.Used
	if byName { // The two may start at different components.
		written = out.Used >> bits.TrailingZeros8(uint8(out.Mask)) << bits.TrailingZeros8(uint8(e.Mask))
	}
	unwritten := e.Used & e.Mask &^ written
	mismatch := func(code abi.Code, taken, given any) finding {
		return l.fail(code, in(l.to, e.Pos), "the %v shader takes %v %v, but the %v shader outputs it %v", l.to.Stage, semanticOf(e), taken, l.from.Stage, given).
			also(in(l.from, out.Pos), "the %v shader's output is here", l.from.Stage)
	}
	switch {
	case differ(linkedType(out.Type), linkedType(e.Type)):
		mismatch(CodeLinkType, "as "+e.Type.String(), "as "+out.Type.String()).fix("give it one type in both stages")
	case want > have:
		mismatch(CodeLinkComponents, components(want), components(have)).fix("give it one type in both stages")
	case !byName && (e.Register != out.Register || e.Mask&^out.Mask != 0):
		mismatch(CodeLinkRegister, location(e), location(out)).fix("%s", l.registerFix(e))
	case want < have && (l.from.Stage == abi.StageMesh || l.from.Stage == abi.StageHull):
		mismatch(CodeLinkComponents, components(want), components(have)).fix("give it one type in both stages: after a %v shader, none may be left out", l.from.Stage)
	case knowsWrites(l.from) && unwritten != 0:
		l.warn(CodeLinkUnwritten, in(l.to, e.Pos), "the %v shader reads %v.%v, which the %v shader declares but never writes", l.to.Stage, semanticOf(e), unwritten, l.from.Stage).
			also(in(l.from, out.Pos), "the %v shader's output is here", l.from.Stage).fix("write it in the %v shader", l.from.Stage)
	}
}

// registerFix says how to bring an input back to its output's register. Elements share a
// register only if they are interpolated alike, so a mode that differs moves those after it.
func (l linkage) registerFix(moved *abi.SignatureElement) string {
	outputs := bySemantic(l.rasterizedStream())
	for i := range l.to.Inputs {
		e := &l.to.Inputs[i]
		if out := outputs[semanticOf(e).key()]; out != nil && e.SystemValue == abi.SystemNone && differ(out.Interpolation, e.Interpolation) && out.Mask != 15 {
			return sprintf("give %v one interpolation mode in both stages: it is %v in the %v shader and %v in the %v shader, and only elements of one mode share a register",
				semanticOf(e), out.Interpolation, l.from.Stage, e.Interpolation, l.to.Stage)
		}
		if e == moved {
			break
		}
	}
	return "declare the same elements in the same order in both stages, best with one shared struct"
}

// linkedType gives a type as a container's signature records it.
func linkedType(t abi.Scalar) abi.Scalar {
	if t == abi.ScalarBool {
		return abi.ScalarUint32
	}
	return t
}

func components(n int) string {
	if n == 1 {
		return "with 1 component"
	}
	return fmt.Sprintf("with %d components", n)
}

func location(e *abi.SignatureElement) string {
	return fmt.Sprintf("in register %d.%v", e.Register, e.Mask)
}
