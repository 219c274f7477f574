package spirv

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// systemValues are the built-in variables (3.21) that a Direct3D signature has too.
var systemValues = map[uint32]abi.SignatureElement{
	0:    {Semantic: "SV_Position", SystemValue: abi.SystemPosition},
	7:    {Semantic: "SV_PrimitiveID", SystemValue: abi.SystemPrimitiveID},
	9:    {Semantic: "SV_RenderTargetArrayIndex", SystemValue: abi.SystemRenderTargetArrayIndex},
	10:   {Semantic: "SV_ViewportArrayIndex", SystemValue: abi.SystemViewportArrayIndex},
	15:   {Semantic: "SV_Position", SystemValue: abi.SystemPosition},
	17:   {Semantic: "SV_IsFrontFace", SystemValue: abi.SystemIsFrontFace},
	18:   {Semantic: "SV_SampleIndex", SystemValue: abi.SystemSampleIndex},
	20:   {Semantic: "SV_Coverage", SystemValue: abi.SystemCoverage},
	22:   {Semantic: "SV_Depth", SystemValue: abi.SystemDepth},
	42:   {Semantic: "SV_VertexID", SystemValue: abi.SystemVertexID},
	43:   {Semantic: "SV_InstanceID", SystemValue: abi.SystemInstanceID},
	5014: {Semantic: "SV_StencilRef", SystemValue: abi.SystemStencilRef},
}

var semanticIndex = regexp.MustCompile(`[0-9]{1,9}$`)

// A signature is an entry point's inputs or outputs, with a row for each vector.
// Locations are assigned as in Vulkan's "Location and Component Assignment".
type signature struct {
	*module
	rows      []abi.SignatureElement
	steps     int
	variable  *object
	next      abi.SignatureElement // its semantic and location
	component uint32
}

func (m *module) signature(entry instruction, stage abi.Stage, class uint32) []abi.SignatureElement {
	s := signature{module: m}
	_, variables := m.text(entry, 2)
	for _, id := range variables {
		v := m.object(id)
		if m.err != nil || v.op != "Variable" || storageClassOf(v) != class {
			continue
		}
		// Some stages see an array with an element for each vertex, which takes the locations of one.
		t, arrayed := m.valueType(v), v.has(perVertex)
		switch stage {
		case abi.StageHull:
			arrayed = !v.has(patch)
		case abi.StageDomain, abi.StageGeometry:
			arrayed = !v.has(patch) && class == input
		case abi.StageMesh:
			arrayed = class == output
		}
		if arrayed && t.isArray() {
			t = m.element(t)
		}
		s.variable, s.next = v, abi.SignatureElement{DualSource: v.decorations[index] != 0}
		if stage == abi.StagePixel && class == output {
			s.next.SystemValue = abi.SystemTarget
		}
		s.value(t, &v.target)
	}
	return s.rows
}

func (s *signature) step() bool {
	s.steps++
	if s.steps > maxSignatureSteps {
		s.fail(abi.FaultLimit, s.variable.at, "the inputs or outputs have too many members and elements")
	}
	return s.err == nil
}

func (s *signature) add(row abi.SignatureElement, value abi.Type, firstComponent uint32) {
	row.Type, row.Mask = value.Scalar, (1<<max(value.Columns, 1)-1)<<firstComponent&15
	s.rows = append(s.rows, row)
	if len(s.rows) > abi.MaxSignatureElements {
		s.fail(abi.FaultLimit, s.variable.at, "too many inputs or outputs")
	}
}

// value adds a variable, or a member of a struct. A member without a location follows the one before.
func (s *signature) value(t *object, v *target) {
	if !s.step() {
		return
	}
	if v.has(builtIn) {
		row, known := systemValues[v.decorations[builtIn]]
		for t.isArray() {
			t = s.element(t)
		}
		if known {
			row.Register = abi.NoRegister
			s.add(row, s.numeric(t, s.variable.at), 0)
		}
		return
	}
	if v.has(location) {
		s.next.Location = v.optional(location)
	}
	s.component = v.decorations[component] % 4
	name := v.name
	if v.semantic != nil {
		name = *v.semantic
	}
	if name != "" {
		// DXC names a variable after its semantic, as in in.var.TEXCOORD1.
		if _, semantic, found := strings.Cut(name, ".var."); found {
			name = semantic
		}
		digits := semanticIndex.FindString(name)
		number, _ := strconv.Atoi(digits)
		s.next.Semantic, s.next.Index = strings.TrimSuffix(name, digits), uint32(number)
	}
	s.vectors(t)
}

func (s *signature) vectors(t *object) {
	switch {
	case t.op == "TypeArray":
		for range s.length(t) {
			if !s.step() {
				return
			}
			s.vectors(s.element(t))
		}
	case t.op == "TypeStruct":
		for i, id := range t.operands[1:] {
			s.value(s.object(id), t.member(uint32(i)))
		}
	case !s.next.Location.Valid:
		s.fail(abi.FaultCorrupt, s.variable.at, "an input or output has no location")
	case t.op == "TypePointer":
		s.vector(abi.Type{Scalar: abi.ScalarUint64})
	default:
		value := s.numeric(t, s.variable.at)
		for range max(value.Rows, 1) {
			s.vector(value)
		}
	}
}

// vector adds one row. A location has four components, and a 64-bit number takes two.
func (s *signature) vector(value abi.Type) {
	s.next.Register = abi.Register(s.next.Location.Value)
	if value.Scalar.Size() < 8 {
		s.add(s.next, value, s.component)
	} else {
		s.add(s.next, value, s.component/2)
	}
	s.next.Index++
	s.next.Location.Value++
	if value.Scalar.Size() == 8 && value.Columns > 2 {
		s.next.Location.Value++
	}
}
