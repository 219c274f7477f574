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
}

func (c *checker) link(from, to *abi.Shader) {
	l := linkage{c, from, to}
	if from.Stage == abi.StageAmplification {
		l.payload()
		return
	}
	for _, s := range [...]*abi.Shader{from, to} {
		if s.Missing&abi.MissingSignatures != 0 {
			c.warn(CodeNotChecked, fileOf(s), "the file does not give its inputs and outputs, so the %v shader was not linked with the %v shader", from.Stage, to.Stage).
				fix("check the whole container")
			return
		}
	}
	if to.Stage == abi.StagePixel {
		l.position()
	}
	switch from.Stage {
	case abi.StageGeometry:
		l.elements(l.rasterizedStream(), to.Inputs)
	case abi.StageMesh:
		l.elements(slices.Concat(from.Outputs, from.PatchConstants), to.Inputs)
	case abi.StageHull:
		l.elements(from.Outputs, to.Inputs)
		l.elements(from.PatchConstants, to.PatchConstants)
	default:
		l.elements(from.Outputs, to.Inputs)
	}
}

// position checks that the rasterizer, which a pixel shader turns on, gets one.
func (l linkage) position() {
	isPosition := func(e abi.SignatureElement) bool { return e.SystemValue == abi.SystemPosition }
	// If the pixel shader takes it too, it is reported as that shader's input.
	if !slices.ContainsFunc(l.from.Outputs, isPosition) && !slices.ContainsFunc(l.to.Inputs, isPosition) {
		l.fail(CodeLinkMissing, fileOf(l.from), "the rasterizer needs SV_Position, which the %v shader does not output", l.from.Stage).
			also(fileOf(l.to), "this pixel shader turns the rasterizer on").fix("output it from the %v shader", l.from.Stage)
	}
}

// rasterizedStream gives the outputs of the geometry shader that reach the pixel
// shader. The host may choose any stream, so it is the one that links best.
func (l linkage) rasterizedStream() (best []abi.SignatureElement) {
	const streams = 4
	fewest := 0
	for stream := range streams {
		outputs := slices.DeleteFunc(slices.Clone(l.from.Outputs), func(e abi.SignatureElement) bool { return int(e.Stream) != stream })
		trial := linkage{new(checker), l.from, l.to}
		trial.elements(outputs, l.to.Inputs)
		faults := len(slices.DeleteFunc(trial.list, func(d abi.Diagnostic) bool { return d.Severity != abi.SeverityError }))
		if len(outputs) > 0 && (best == nil || faults < fewest) {
			best, fewest = outputs, faults
		}
	}
	return best
}

func (l linkage) payload() {
	sent, taken := l.from.PayloadSize, l.to.PayloadSize
	if sent == taken || sent == 0 && l.from.Origin == abi.OriginSource || taken == 0 && l.to.Origin == abi.OriginSource {
		return // from source, zero may mean unknown
	}
	l.add(errorIf(taken != 0), CodeMeshPayload, fileOf(l.to), "the mesh shader takes a payload of %d bytes, and the amplification shader sends %d", taken, sent).
		also(fileOf(l.from), "this is the amplification shader").fix("use one struct for DispatchMesh and the mesh shader's payload")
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
	const sameStruct = "declare the same elements in the same order in both stages, best with one shared struct"
	byName := l.from.Stage == abi.StageMesh || e.Register == abi.NoRegister || out.Register == abi.NoRegister
	have, want := bits.OnesCount8(uint8(out.Mask)), bits.OnesCount8(uint8(e.Mask))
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
		mismatch(CodeLinkRegister, location(e), location(out)).fix(sameStruct)
	case want < have && (l.from.Stage == abi.StageMesh || l.from.Stage == abi.StageHull):
		mismatch(CodeLinkComponents, components(want), components(have)).fix("give it one type in both stages: after a %v shader, none may be left out", l.from.Stage)
	case !byName && l.from.Origin != abi.OriginSource && l.from.Origin != abi.OriginNone && e.Used&e.Mask&^out.Used != 0:
		l.warn(CodeLinkUnwritten, in(l.to, e.Pos), "the %v shader reads %v.%v, which the %v shader declares but never writes", l.to.Stage, semanticOf(e), e.Used&e.Mask&^out.Used, l.from.Stage).
			also(in(l.from, out.Pos), "the %v shader's output is here", l.from.Stage).fix("write it in the %v shader", l.from.Stage)
	}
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
