package abi

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
)

// A Target is the graphics API whose rules a [Shader]'s layouts and bindings follow.
type Target uint8

// The targets.
const (
	TargetDirect3D Target = iota
	TargetVulkan          // a SPIR-V module, or source read with -spirv
)

var targetNames = [...]string{"direct3d", "vulkan"}

// String gives the name used in JSON.
func (t Target) String() string { return enumName(targetNames[:], t) }

// MarshalText implements [encoding.TextMarshaler].
func (t Target) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Target) UnmarshalText(text []byte) error {
	return parseEnum(targetNames[:], "target", text, t)
}

// A VulkanLayout is one of the four ways in which DXC lays out buffers for Vulkan.
type VulkanLayout uint8

// The Vulkan layouts.
const (
	VulkanLayoutNone    VulkanLayout = iota // not Vulkan, or a SPIR-V module, which does not say
	VulkanLayoutDefault                     // no flag
	VulkanLayoutGL                          // -fvk-use-gl-layout
	VulkanLayoutScalar                      // -fvk-use-scalar-layout
	VulkanLayoutDX                          // -fvk-use-dx-layout
)

var vulkanLayoutNames = [...]string{"none", "default", "gl", "scalar", "dx"}

// Rules gives the rule sets for uniform buffers and for storage buffers. Push
// constants and shader records follow the second.
func (v VulkanLayout) Rules() (uniform, storage Rules) {
	switch v {
	case VulkanLayoutDefault:
		return RulesVulkanUniform, RulesVulkanStorage
	case VulkanLayoutGL:
		return RulesStd140, RulesStd430
	case VulkanLayoutScalar:
		return RulesScalar, RulesScalar
	case VulkanLayoutDX:
		return RulesDXUniform, RulesDXStorage
	}
	return RulesDecorated, RulesDecorated
}

// String gives the name used in JSON.
func (v VulkanLayout) String() string { return enumName(vulkanLayoutNames[:], v) }

// MarshalText implements [encoding.TextMarshaler].
func (v VulkanLayout) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (v *VulkanLayout) UnmarshalText(text []byte) error {
	return parseEnum(vulkanLayoutNames[:], "Vulkan layout", text, v)
}

// A VulkanBinding is where a Vulkan program binds a [Resource]. An array of
// descriptors takes one binding, however long it is.
type VulkanBinding struct {
	Type DescriptorType `json:"type"`
	// Set and Binding are zero for push constants, which have neither.
	Set     uint32 `json:"set"`
	Binding uint32 `json:"binding"`
	// CounterBinding is that of a structured buffer's counter, which is a storage
	// buffer of its own in the same set.
	CounterBinding Optional `json:"counterBinding,omitzero"`
	// InputAttachment is an input attachment's index in its subpass.
	InputAttachment Optional `json:"inputAttachment,omitzero"`
}

// String gives the place as in "set 0, binding 3", or "push constants".
func (b VulkanBinding) String() string {
	if b.Type == DescriptorPushConstant {
		return "push constants"
	}
	return fmt.Sprintf("set %d, binding %d", b.Set, b.Binding)
}

// PushConstantRange gives the offset and size of the VkPushConstantRange that a block
// of push constants needs. The offset is not 0 if the first member is placed later, as
// when two stages share the push constants.
func (r *Resource) PushConstantRange() (offset, size uint32) {
	fields := r.Fields
	if len(fields) == 1 && fields[0].Offset == 0 && fields[0].Type.Struct != nil {
		fields = fields[0].Type.Struct.Fields
	}
	offset = r.Size
	for i := range fields {
		offset = min(offset, fields[i].Offset&^3)
	}
	return offset, r.Size - offset
}

// A DescriptorType is a VkDescriptorType, or stands for push constants.
type DescriptorType uint8

// The descriptor types. Up to DescriptorStorageBuffer, each is Vulkan's value plus one.
const (
	DescriptorNone DescriptorType = iota // not a Vulkan resource
	DescriptorSampler
	DescriptorCombinedImageSampler
	DescriptorSampledImage
	DescriptorStorageImage
	DescriptorUniformTexelBuffer
	DescriptorStorageTexelBuffer
	DescriptorUniformBuffer
	DescriptorStorageBuffer
	DescriptorInputAttachment
	DescriptorAccelerationStructure
	DescriptorPushConstant
)

var descriptorTypeNames = [...]string{
	"none", "sampler", "combinedImageSampler", "sampledImage", "storageImage", "uniformTexelBuffer",
	"storageTexelBuffer", "uniformBuffer", "storageBuffer", "inputAttachment", "accelerationStructure",
	"pushConstant",
}

// String gives the name used in JSON.
func (d DescriptorType) String() string { return enumName(descriptorTypeNames[:], d) }

// MarshalText implements [encoding.TextMarshaler].
func (d DescriptorType) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *DescriptorType) UnmarshalText(text []byte) error {
	return parseEnum(descriptorTypeNames[:], "descriptor type", text, d)
}

// An Optional is a number that may be absent, as the zero value is. In JSON it is
// the number, or its key is left out.
type Optional struct {
	Value uint32
	Valid bool
}

// Some gives the Optional that holds n.
func Some(n uint32) Optional { return Optional{n, true} }

// MarshalJSON writes the number, or null if there is none.
func (o Optional) MarshalJSON() ([]byte, error) {
	if !o.Valid {
		return []byte("null"), nil
	}
	return json.Marshal(o.Value)
}

// UnmarshalJSON reads what [Optional.MarshalJSON] wrote.
func (o *Optional) UnmarshalJSON(data []byte) error {
	*o = Optional{Valid: string(data) != "null"}
	return json.Unmarshal(data, &o.Value)
}

// A SpecConstant is a specialization constant: a value that a Vulkan program may
// set when it creates a pipeline.
type SpecConstant struct {
	Name string `json:"name,omitzero"`
	ID   uint32 `json:"id"`
	Type Scalar `json:"type"`
	// Bits is the default value as it lies in memory, in the lowest Type.Size() bytes.
	Bits uint64   `json:"bits"`
	Pos  Position `json:"position,omitzero"`
}

// Default gives the default value as text, such as "true", "-3" or "0.5".
func (c SpecConstant) Default() string {
	switch c.Type {
	case ScalarBool:
		return strconv.FormatBool(c.Bits != 0)
	case ScalarInt8:
		return strconv.Itoa(int(int8(c.Bits)))
	case ScalarInt16:
		return strconv.Itoa(int(int16(c.Bits)))
	case ScalarInt32, ScalarMin16Int:
		return strconv.Itoa(int(int32(c.Bits)))
	case ScalarInt64:
		return strconv.FormatInt(int64(c.Bits), 10)
	case ScalarFloat16:
		return strconv.FormatFloat(halfValue(uint16(c.Bits)), 'g', -1, 32)
	case ScalarFloat32, ScalarMin16Float:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(c.Bits))), 'g', -1, 32)
	case ScalarFloat64:
		return strconv.FormatFloat(math.Float64frombits(c.Bits), 'g', -1, 64)
	}
	return strconv.FormatUint(c.Bits, 10)
}

// halfValue gives the value of a 16-bit floating-point number.
func halfValue(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	value := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		value = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction != 0:
		return math.NaN()
	case exponent == 31:
		value = math.Inf(1)
	}
	if bits>>15 != 0 {
		return -value
	}
	return value
}

// MarshalJSON adds "default" to the fields of c.
func (c SpecConstant) MarshalJSON() ([]byte, error) {
	type plain SpecConstant
	return json.Marshal(struct {
		plain
		Default string `json:"default"`
	}{plain(c), c.Default()})
}
