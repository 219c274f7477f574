package types

import (
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/layout"
)

// VulkanAttributes are the [[vk::...]] attributes of a declaration that affect the interface.
type VulkanAttributes struct {
	Binding, Set, CounterBinding, InputAttachment abi.Optional
	ConstantID, Location, Index, Offset           abi.Optional

	PushConstant, ShaderRecord, Combined, BuiltIn bool
	StorageClass                                  bool // it has vk::ext_storage_class
}

var noAttributes VulkanAttributes

// OrNone gives a, or else the attributes of a declaration that has none. They must not be changed.
func (a *VulkanAttributes) OrNone() *VulkanAttributes {
	if a == nil {
		return &noAttributes
	}
	return a
}

// IsSubpassInput reports whether o is SubpassInput or SubpassInputMS.
func (o Object) IsSubpassInput() bool { return strings.HasPrefix(o.Traits().Name, "SubpassInput") }

// IsSampledTexture reports whether o is a texture that has its own sampler, such as vk::SampledTexture2D.
func (o Object) IsSampledTexture() bool {
	return strings.HasPrefix(o.Traits().Name, "vk::SampledTexture")
}

// IsVulkanOnly reports whether the language has o only under -spirv.
func (o Object) IsVulkanOnly() bool {
	return o.IsSubpassInput() || strings.HasPrefix(o.Traits().Name, "vk::")
}

// HoldsOnlyResources reports whether t is a resource, or a struct or array of nothing
// else. As in DXC, that is true of an empty struct.
func (t *Type) HoldsOnlyResources() bool {
	t = t.Innermost()
	return t.Role() == RoleResource || t.Kind == KindStruct && !t.Record.hasOthers
}

// vulkanLayouts are the layouters for Vulkan's rule sets, each started when it is first needed.
type vulkanLayouts struct {
	byRules  [abi.RulesDecorated - abi.RulesVulkanUniform]layout.Layouter
	started  [abi.RulesDecorated - abi.RulesVulkanUniform]bool
	pointees []*Type
}

func (v *vulkanLayouts) reset() {
	clear(v.started[:])
	v.pointees = v.pointees[:0]
}

// IsVulkan reports whether rules are among those that DXC has for Vulkan.
func IsVulkan(rules abi.Rules) bool {
	return abi.RulesVulkanUniform <= rules && rules < abi.RulesDecorated
}

func (l *Layouts) vulkanLayouter(rules abi.Rules) *layout.Layouter {
	i := rules - abi.RulesVulkanUniform
	if !l.vulkan.started[i] {
		l.vulkan.started[i] = true
		l.vulkan.byRules[i].Reset(&l.types, layout.Options{Rules: layout.Rules(rules), Enable16BitTypes: l.native16Bit})
	}
	return &l.vulkan.byRules[i]
}

// Pointees gives what the vk::BufferPointers point to, of the types that have been laid
// out for Vulkan. The list grows as those are laid out in turn.
func (l *Layouts) Pointees() []*Type { return l.vulkan.pointees }

// VulkanMember is [Layouts.Member] for one of Vulkan's buffers.
func (l *Layouts) VulkanMember(f Field, name string) layout.Member {
	l.noteField("", name, f)
	return l.member(f, name, forVulkan)
}

// VulkanBuffer lays out the members of a buffer under one of Vulkan's rule sets, and
// gives the end of its last value.
func (l *Layouts) VulkanBuffer(members []layout.Member, rules abi.Rules) (fields []abi.Field, end uint32, err error) {
	fields, _, err = l.vulkanLayouter(rules).Fields(members)
	for i := range fields {
		end = max(end, fields[i].Offset+fields[i].Type.Size)
	}
	l.annotateFields("", fields)
	return fields, end, err
}

// VulkanElement lays out d as the element of an array under one of Vulkan's rule sets,
// and gives the stride. As for Direct3D, a struct is given the padding up to that.
// If there is no such layout it reports why, at pos unless a member is at fault.
func (l *Layouts) VulkanElement(d Declared, rules abi.Rules, pos pp.Pos) (element abi.Type, stride uint32, ok bool) {
	by, t := l.vulkanLayouter(rules), l.convert(d, forVulkan)
	element, err := by.Describe(t)
	var one, two layout.Layout
	if err == nil {
		one, err = by.Type(l.types.Array(t, 1))
	}
	if err == nil {
		two, err = by.Type(l.types.Array(t, 2))
	}
	if err != nil {
		l.text.Add(l.Explain(err, pos))
		return abi.Type{}, 0, false
	}
	l.annotateStruct(element.Struct)
	stride = two.Size - one.Size
	if element.Struct != nil && element.Dims == nil && element.Size < stride {
		padded := *element.Struct
		padded.Size = stride
		element.Struct, element.Size = &padded, stride
	}
	return element, stride, true
}
