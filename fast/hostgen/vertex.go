package hostgen

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// An inputElement is the part of a D3D12_INPUT_ELEMENT_DESC that follows from
// the shader, for one vertex buffer that holds the inputs as they are declared.
type inputElement struct {
	semantic      string
	index, offset uint32
	format        uint32 // a DXGI_FORMAT
	comment       string
}

// addInputs gives the scope its input table, and a struct that matches it.
func (c *collector) addInputs() {
	s := c.scope
	if s.Missing&abi.MissingSignatures != 0 {
		s.notes = append(s.notes, "The vertex inputs of "+s.title()+" are not known.")
		return
	}
	vertex := &abi.Struct{}
	for _, in := range s.Inputs {
		if in.SystemValue == abi.SystemVertexID || in.SystemValue == abi.SystemInstanceID || in.Register == abi.NoRegister {
			continue
		}
		declared := abi.Type{Scalar: in.Type, Columns: uint16(bits.OnesCount8(uint8(in.Mask & 15)))}
		t, format, formatName := vertexFormat(declared)
		if format == 0 {
			c.fail(CodeBadLayout, abi.Position{File: s.File}, "no vertex format holds the %v of the input %q", declared, in.Semantic)
			return
		}
		s.inputs = append(s.inputs, inputElement{in.Semantic, in.Index, vertex.Size, format, formatName})
		name := snake(in.Semantic)
		if in.Index != 0 {
			name += fmt.Sprint(in.Index)
		}
		vertex.Fields = append(vertex.Fields, abi.Field{Name: name, Offset: vertex.Size, Type: t})
		vertex.Size += uint32(roundUp(tightSize(t), 4))
	}
	if len(s.inputs) > 0 {
		c.addStruct(vertex, roleVertex, abi.RulesStructured).exactSize = int64(vertex.Size)
		g := group{comment: "The size of a vertex that holds every input"}
		g.add("VertexStride", vertex.Size)
		s.addGroup(g)
	}
}

// vertexFormat gives the DXGI_FORMAT that holds an input without conversion, or
// zero, and the type of that format's data.
func vertexFormat(t abi.Type) (stored abi.Type, format uint32, name string) {
	var byLength [5]uint32
	var suffix string
	switch t.Scalar = storedAs(t.Scalar); t.Scalar {
	case abi.ScalarFloat32:
		byLength, suffix = [...]uint32{0, 41, 16, 6, 2}, "FLOAT"
	case abi.ScalarUint32, abi.ScalarBool:
		byLength, suffix = [...]uint32{0, 42, 17, 7, 3}, "UINT"
	case abi.ScalarInt32:
		byLength, suffix = [...]uint32{0, 43, 18, 8, 4}, "SINT"
	case abi.ScalarFloat16:
		byLength, suffix = [...]uint32{0, 54, 34, 0, 10}, "FLOAT"
	case abi.ScalarUint16:
		byLength, suffix = [...]uint32{0, 57, 36, 0, 12}, "UINT"
	case abi.ScalarInt16:
		byLength, suffix = [...]uint32{0, 59, 38, 0, 14}, "SINT"
	}
	if t.Columns == 3 && t.Scalar.Size() == 2 { // there is no R16G16B16
		t.Columns = 4
	}
	format = byLength[t.Columns]
	var channels strings.Builder
	for _, channel := range "RGBA"[:t.Columns] {
		fmt.Fprintf(&channels, "%c%d", channel, 8*t.Scalar.Size())
	}
	if t.Columns == 1 {
		t.Columns = 0
	}
	return t, format, "DXGI_FORMAT_" + channels.String() + "_" + suffix
}
