package hostgen

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// An inputElement is one row of a table of vertex inputs.
type inputElement struct {
	VertexInput
	format   vertexFormat
	offset   uint32
	location uint32 // on Vulkan
}

func inputTable(inputs []inputElement, of *tuple) value {
	var rows []value
	for _, in := range inputs {
		perInstance := uint32(0)
		if in.Instanced {
			perInstance = 1
		}
		fields := []value{
			textValue(valueCText, in.Semantic), unsignedValue(in.Index), unsignedValue(in.format.value), unsignedValue(in.offset),
			unsignedValue(in.Slot), unsignedValue(perInstance),
		}
		row := of.of(fields[:len(of.fields)]...)
		row.comment = "DXGI_FORMAT_" + in.format.name
		rows = append(rows, row)
	}
	return listValue(rows)
}

// addInputs gives the scope the layout that holds its inputs as they are declared:
// one after another in one buffer, in formats that need no conversion.
func (c *collector) addInputs() {
	s := c.scope
	if s.Missing&abi.MissingSignatures != 0 {
		s.notes = append(s.notes, "The vertex inputs of "+s.title()+" are not known.")
		return
	}
	vertex := &abi.Struct{}
	for _, in := range s.suppliedInputs() {
		declared := abi.Type{Scalar: in.Type, Columns: uint16(bits.OnesCount8(uint8(in.Mask & 15)))}
		format, ok := findVertexFormat(losslessFormat(declared))
		if !ok {
			c.fail(CodeBadLayout, abi.Position{File: s.File}, "no vertex format holds the %v of the input %q", declared, in.Semantic)
			return
		}
		element := inputElement{VertexInput{Semantic: in.Semantic, Index: in.Index}, format, vertex.Size, in.Location.Value}
		f := element.field()
		if in.Type == abi.ScalarBool {
			f.Type.Scalar = abi.ScalarBool
		}
		s.inputs, vertex.Fields = append(s.inputs, element), append(vertex.Fields, f)
		vertex.Size += uint32(roundUp(tightSize(f.Type), 4))
	}
	if len(s.inputs) > 0 {
		s.vertexSize = vertex.Size
		r := c.addStruct(vertex, &record{role: roleVertex, rules: abi.RulesStructured, stem: s.entryStem() + "Vertex"})
		r.exactSize = int64(vertex.Size)
	}
}

// suppliedInputs gives the inputs that come from vertex buffers: as they are
// declared, or on Vulkan by location.
func (s *scope) suppliedInputs() []abi.SignatureElement {
	inputs := slices.DeleteFunc(slices.Clone(s.Inputs), func(in abi.SignatureElement) bool {
		if s.Target == abi.TargetVulkan {
			return !in.Location.Valid
		}
		return in.SystemValue == abi.SystemVertexID || in.SystemValue == abi.SystemInstanceID || in.Register == abi.NoRegister
	})
	slices.SortStableFunc(inputs, func(a, b abi.SignatureElement) int { return cmp.Compare(a.Location.Value, b.Location.Value) })
	return inputs
}

func (in inputElement) field() abi.Field {
	name := snake(in.Semantic)
	if in.Index != 0 {
		name += fmt.Sprint(in.Index)
	}
	return abi.Field{Name: name, Offset: in.offset, Type: in.format.stored}
}

// addInputLayout gives the scope a pipeline's input layout, and a struct for each slot.
func (c *collector) addInputLayout(inputs []VertexInput) {
	const largestVertex = 2048 // D3D12_REQ_MULTI_ELEMENT_STRUCTURE_SIZE_IN_BYTES
	s := c.scope
	slots, ends := map[uint32]*abi.Struct{}, map[uint32]int64{}
	for _, in := range inputs {
		format, ok := findVertexFormat(in.Format)
		if !ok {
			c.fail(CodeBadLayout, abi.Position{}, "the input %q of %s has the format %q, which is no vertex format", in.Semantic, s.title(), in.Format)
			return
		}
		size := tightSize(format.stored)
		offset := roundUp(ends[in.Slot], min(size, 4))
		if in.Offset.Valid {
			offset = int64(in.Offset.Value)
		}
		ends[in.Slot] = offset + size
		if offset+size > largestVertex {
			c.fail(CodeBadLayout, abi.Position{}, "the input %q of %s ends past %d bytes, the size of the largest vertex", in.Semantic, s.title(), largestVertex)
			return
		}
		if slots[in.Slot] == nil {
			slots[in.Slot] = &abi.Struct{}
		}
		element, vertex := inputElement{in, format, uint32(offset), 0}, slots[in.Slot]
		s.inputs = append(s.inputs, element)
		// Two semantics may read the same bytes, which the struct holds once.
		f := commented(element.field(), format.name)
		if !slices.ContainsFunc(vertex.Fields, func(g abi.Field) bool { return g.Offset == f.Offset && tightSize(g.Type) == size }) {
			vertex.Fields = append(vertex.Fields, f)
		}
		vertex.Size = max(vertex.Size, uint32(roundUp(offset+size, min(size, 4))))
	}
	for _, slot := range slices.Sorted(maps.Keys(slots)) {
		r := &record{role: roleVertex, rules: abi.RulesStructured, stem: "Vertex", about: fmt.Sprintf("slot %d of the input layout of %s", slot, s.title())}
		if slot != 0 {
			r.stem = fmt.Sprint("VertexSlot", slot)
		}
		c.addStruct(slots[slot], r)
	}
}

// losslessFormat names the format that holds an input without conversion, if
// there is one.
func losslessFormat(t abi.Type) string {
	scalar, kind := storedAs(t.Scalar), "UINT"
	switch scalar {
	case abi.ScalarFloat16, abi.ScalarFloat32:
		kind = "FLOAT"
	case abi.ScalarInt16, abi.ScalarInt32:
		kind = "SINT"
	case abi.ScalarInt8, abi.ScalarUint8: // which no shader can take as an input
		return ""
	}
	if t.Columns == 3 && scalar.Size() == 2 { // there is no R16G16B16
		t.Columns = 4
	}
	var channels strings.Builder
	for _, channel := range "RGBA"[:t.Columns] {
		fmt.Fprintf(&channels, "%c%d", channel, 8*scalar.Size())
	}
	return channels.String() + "_" + kind
}
