// Package shape answers the questions about an [abi.Type] that come up wherever
// host memory is matched to a buffer: in the generator and in the packer.
package shape

import "github.com/dxabi/dxabi/fast/abi"

// Row is the size in bytes of a constant buffer's row.
const Row = 16

// A Buffer is the data that a host writes in one piece: all of a constant or
// texture buffer, or one element of a structured buffer.
type Buffer struct {
	Type   abi.Type
	Rules  abi.Rules
	Size   uint32
	Vulkan bool // it is laid out for Vulkan; Rules are then those of the corresponding Direct3D buffer
	Block  bool // Type stands for the members of a cbuffer or tbuffer block, and has its name
}

// HasLayout reports whether a resource of kind k is made of members.
func HasLayout(k abi.Kind) bool {
	return k == abi.KindCBuffer || k == abi.KindTBuffer || k == abi.KindStructuredBuffer
}

// OfResource gives the data of r, or false if r has none or its members are not
// known. That of ConstantBuffer<T> is T.
func OfResource(r *abi.Resource) (Buffer, bool) {
	switch {
	case r.Kind == abi.KindStructuredBuffer && r.Element != nil && (r.Element.Struct != nil || r.Element.Scalar != abi.ScalarNone):
		return Buffer{Type: *r.Element, Rules: abi.RulesStructured, Size: r.Stride, Vulkan: r.Vulkan.Type != abi.DescriptorNone}, true
	case !HasLayout(r.Kind) || len(r.Fields) == 0:
		return Buffer{}, false
	}
	b := Buffer{Rules: abi.RulesCBuffer, Size: r.Size, Vulkan: r.Vulkan.Type != abi.DescriptorNone}
	if f := &r.Fields[0]; len(r.Fields) == 1 && f.Name == r.Name && f.Offset == 0 && f.Type.Struct != nil && len(f.Type.Dims) == 0 {
		b.Type = f.Type
		return b, true
	}
	b.Type = abi.Type{Size: r.Size, Struct: &abi.Struct{Name: r.Name, Size: r.Size, Fields: r.Fields}}
	b.Block = true
	return b, true
}

// OfDataType gives the data of a buffer that holds d.
func OfDataType(d *abi.DataType) Buffer {
	b := Buffer{Type: d.Type, Rules: abi.RulesStructured, Size: d.Type.Size, Vulkan: d.Rules >= abi.RulesVulkanUniform}
	if d.Rules.IsUniform() {
		b.Rules = abi.RulesCBuffer
		b.Size = (b.Size + Row - 1) &^ (Row - 1)
	}
	return b
}

// Vectors gives how many vectors a matrix is stored as, and their length: its
// rows if it is row-major, or else its columns.
func Vectors(t abi.Type) (count, length int) {
	if t.Major == abi.MajorRow {
		return int(t.Rows), int(t.Columns)
	}
	return int(t.Columns), int(t.Rows)
}

// Empty reports whether t holds no number at all. It may visit a struct again
// wherever it is used, so t must be part of a shader that is Printable.
func Empty(t abi.Type) bool {
	if t.Struct == nil || len(t.Dims) > 0 && t.Elements() == 0 {
		return len(t.Dims) > 0 && t.Elements() == 0
	}
	for i := range t.Struct.Fields {
		if !Empty(t.Struct.Fields[i].Type) {
			return false
		}
	}
	return true
}
