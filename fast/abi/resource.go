package abi

import "math"

// A Register is a number within one class and space. Its JSON form for
// [NoRegister] is -1.
type Register uint32

// A Space is a register space. Its JSON form for [NoSpace] is -1.
type Space uint32

// A Count is a number of descriptors. Its JSON form for [Unbounded] is -1.
type Count uint32

// The values that stand for no number, as in DXIL.
const (
	NoRegister Register = math.MaxUint32
	NoSpace    Space    = math.MaxUint32
	Unbounded  Count    = math.MaxUint32
)

// A Resource is a buffer, texture or sampler, or an array of one of them.
type Resource struct {
	Name     string   `json:"name,omitzero"`
	Class    Class    `json:"class"`
	Kind     Kind     `json:"kind"`
	Space    Space    `json:"space"`
	Register Register `json:"register"`
	Count    Count    `json:"count"` // the product of an array's dimensions; 1 if not an array
	Binding  Binding  `json:"binding,omitzero"`
	Unused   bool     `json:"unused,omitzero"` // declared in source, but not reached from the entry point

	// Vulkan is where Vulkan binds it, and is zero for Direct3D. Under Vulkan, Space
	// and Register hold only what a source says in register(), and the sizes,
	// strides and members below are Vulkan's.
	Vulkan VulkanBinding `json:"vulkan,omitzero"`

	Component Component `json:"component,omitzero"` // of a texture or typed buffer
	Samples   uint32    `json:"samples,omitzero"`   // of a multisampled texture, if declared
	Feedback  Feedback  `json:"feedback,omitzero"`

	Comparison        bool `json:"comparison,omitzero"` // a comparison sampler
	Counter           bool `json:"counter,omitzero"`    // a structured buffer whose counter is used
	GloballyCoherent  bool `json:"globallyCoherent,omitzero"`
	RasterizerOrdered bool `json:"rasterizerOrdered,omitzero"`
	// DynamicIndex is set for a constant buffer that is read at an offset that is only
	// known at run time. See [MissingNestedUsage].
	DynamicIndex bool `json:"dynamicIndex,omitzero"`

	Size   uint32 `json:"size,omitzero"`   // of a constant or texture buffer, rounded up to 16; of push constants, to 4
	Stride uint32 `json:"stride,omitzero"` // of a structured buffer

	// Element is the type of one element of a structured buffer, typed buffer or
	// texture, also when the resource is an array. It is nil where not known.
	Element *Type `json:"element,omitzero"`
	// Fields are the members of a constant or texture buffer.
	// ConstantBuffer<T> x has one, named x. A SPIR-V storage block that is not just
	// an array has them too; its last may be an array whose first dimension is 0,
	// which stands for a length that is set at run time.
	Fields []Field `json:"fields,omitempty"`

	Pos Position `json:"position,omitzero"`
}
