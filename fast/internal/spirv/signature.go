package spirv

import (
	"bytes"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// builtIns are the built-in variables that have a row in a Direct3D signature too.
var builtIns = [...]struct {
	number   uint32
	semantic string
	value    abi.SystemValue
}{
	{0, "SV_Position", abi.SystemPosition}, {7, "SV_PrimitiveID", abi.SystemPrimitiveID},
	{9, "SV_RenderTargetArrayIndex", abi.SystemRenderTargetArrayIndex}, {10, "SV_ViewportArrayIndex", abi.SystemViewportArrayIndex},
	{15, "SV_Position", abi.SystemPosition}, {17, "SV_IsFrontFace", abi.SystemIsFrontFace}, {18, "SV_SampleIndex", abi.SystemSampleIndex},
	{20, "SV_Coverage", abi.SystemCoverage}, {22, "SV_Depth", abi.SystemDepth}, {42, "SV_VertexID", abi.SystemVertexID},
	{43, "SV_InstanceID", abi.SystemInstanceID}, {5014, "SV_StencilRef", abi.SystemStencilRef},
}

// A signatureWalk is the state of listing an entry point's inputs or outputs.
type signatureWalk struct {
	first    int // of its rows in Reader.rows
	steps    int
	variable instruction
	row      abi.SignatureElement // the next row, as far as it is known
	shift    uint32               // its first component
}

// signature lists the inputs or the outputs of an entry point.
func (r *Reader) signature(entry instruction, stage abi.Stage, class storageClass) []abi.SignatureElement {
	w := signatureWalk{first: len(r.rows)}
	name, _ := r.text(entry, 3)
	for i := 4 + len(name)/4; i < r.length(entry) && r.part.OK(); i++ {
		v := r.find(r.word(entry, i))
		if v.op != opVariable || storageClass(r.word(v.definition, 3)) != class {
			continue
		}
		t := r.pointee(v)
		if isArray(t) && isPerVertex(v, stage, class) {
			t = r.operand(t, 2)
		}
		w.variable, w.shift = v.definition, 0
		w.row = abi.SignatureElement{DualSource: v.values[blendIndex] != 0}
		if stage == abi.StagePixel && class == storageOutput {
			w.row.SystemValue = abi.SystemTarget
		}
		semantic := r.nameOf(&v.annotations)
		if v.semantic != 0 {
			semantic, _ = r.text(v.semantic, 3)
		}
		r.addValue(&w, t, &v.annotations, semantic)
	}
	return slices.Clip(r.rows[w.first:])
}

// isPerVertex reports whether the outermost array of a variable has an element for
// each vertex or primitive, which takes no locations.
func isPerVertex(v *entity, stage abi.Stage, class storageClass) bool {
	switch stage {
	case abi.StageHull:
		return !v.has(patch)
	case abi.StageDomain, abi.StageGeometry:
		return class == storageInput && !v.has(patch)
	case abi.StageMesh:
		return class == storageOutput
	}
	return v.has(perVertex)
}

// addValue adds the rows of a variable, or of a member of its struct.
func (r *Reader) addValue(w *signatureWalk, t *entity, a *annotations, name []byte) {
	if !r.step(w) {
		return
	}
	if a.has(builtIn) {
		r.addBuiltIn(w, t, a.values[builtIn])
		return
	}
	if a.has(location) {
		w.row.Location = a.optional(location)
	}
	w.shift = a.values[component] & 3
	if len(name) > 0 {
		w.row.Semantic, w.row.Index = r.splitSemantic(name)
	}
	r.addRows(w, t)
}

// step reports whether the walk may go on to one more value.
func (r *Reader) step(w *signatureWalk) bool {
	w.steps++
	if w.steps > maxSignatureSteps {
		r.fail(abi.FaultLimit, w.variable, "the inputs or outputs have more than %d members and elements", maxSignatureSteps)
	}
	return r.part.OK()
}

// splitSemantic takes the semantic and its index from a name such as in.var.TEXCOORD1.
func (r *Reader) splitSemantic(name []byte) (semantic string, index uint32) {
	if _, after, found := bytes.Cut(name, []byte(".var.")); found {
		name = after
	}
	end := max(len(bytes.TrimRight(name, "0123456789")), len(name)-9)
	for _, digit := range name[end:] {
		index = 10*index + uint32(digit-'0')
	}
	return r.names.String(name[:end]), index
}

func (r *Reader) addRows(w *signatureWalk, t *entity) {
	switch {
	case t.op == opTypeArray:
		for n := r.arrayLength(t); n > 0 && r.step(w); n-- {
			r.addRows(w, r.operand(t, 2))
		}
		return
	case t.op == opTypeStruct:
		members := r.membersOf(t)
		for i := 0; i < len(members) && r.part.OK(); i++ {
			r.addValue(w, r.operand(t, 2+i), &members[i], r.nameOf(&members[i]))
		}
		return
	case !w.row.Location.Valid:
		r.fail(abi.FaultCorrupt, w.variable, "an input or output has no location")
		return
	}
	value := abi.Type{Scalar: abi.ScalarUint64}
	if t.op != opTypePointer {
		r.numeric(t, w.variable, &value)
	}
	shift, locations := w.shift, uint32(1)
	if value.Scalar.Size() == 8 {
		shift, locations = shift/2, uint32(value.Columns/3)+1
	}
	for i := uint16(0); i < max(value.Rows, 1) && r.part.OK(); i++ {
		w.row.Register, w.row.Type, w.row.Mask = abi.Register(w.row.Location.Value), value.Scalar, maskOf(&value)<<shift&15
		r.addRow(w, w.row)
		w.row.Index++
		w.row.Location.Value += locations
	}
}

func maskOf(t *abi.Type) abi.Mask { return 1<<max(t.Columns, 1) - 1 }

func (r *Reader) addBuiltIn(w *signatureWalk, t *entity, number uint32) {
	for _, b := range &builtIns {
		if b.number != number {
			continue
		}
		for isArray(t) {
			t = r.operand(t, 2)
		}
		var value abi.Type
		r.numeric(t, w.variable, &value)
		r.addRow(w, abi.SignatureElement{Semantic: b.semantic, Register: abi.NoRegister, Mask: maskOf(&value), Type: value.Scalar, SystemValue: b.value})
	}
}

func (r *Reader) addRow(w *signatureWalk, row abi.SignatureElement) {
	if len(r.rows)-w.first == abi.MaxSignatureElements {
		r.fail(abi.FaultLimit, w.variable, "there are more than %d inputs or outputs", abi.MaxSignatureElements)
	}
	r.rows = append(r.rows, row)
}
