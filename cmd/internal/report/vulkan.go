package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// vulkanResources sorts resources by set and binding, with push constants first, and lists them.
func (p *page) vulkanResources(resources []abi.Resource) {
	rank := func(r abi.Resource) int64 {
		if r.Vulkan.Type == abi.DescriptorPushConstant {
			return -1
		}
		return int64(r.Vulkan.Set)
	}
	slices.SortStableFunc(resources, func(a, b abi.Resource) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Vulkan.Binding, b.Vulkan.Binding))
	})
	t := newTable(">set", ">binding", "descriptor", "name", "type", "notes", "declared at")
	for i := range resources {
		r := &resources[i]
		set, binding := number(r.Vulkan.Set), number(r.Vulkan.Binding)
		if r.Vulkan.Type == abi.DescriptorPushConstant {
			set, binding = "-", "-"
		}
		t.add(set, binding, r.Vulkan.Type.String(), r.Name, r.TypeName(), strings.Join(vulkanNotes(r), ", "), r.Pos.String())
	}
	p.section("Resources", "", t)
}

func vulkanNotes(r *abi.Resource) (notes []string) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	note(r.Unused, "unused")
	note(r.Binding == abi.BindingPredicted, "automatic binding")
	note(r.Size != 0, "%d bytes", r.Size)
	note(r.Stride != 0, "stride %d", r.Stride)
	note(r.Vulkan.CounterBinding.Valid, "counter at binding %d", r.Vulkan.CounterBinding.Value)
	note(r.Vulkan.InputAttachment.Valid, "input attachment %d", r.Vulkan.InputAttachment.Value)
	return notes
}

func (p *page) specConstants(constants []abi.SpecConstant) {
	t := newTable(">id", "name", "type", "default")
	for _, c := range constants {
		t.add(number(c.ID), c.Name, c.Type.String(), c.Default())
	}
	p.section("Specialization constants", "", t)
}

// targetFact names the target in a report's title.
func targetFact(s *abi.Shader) string {
	if s.VulkanLayout == abi.VulkanLayoutNone {
		return "for Vulkan"
	}
	return fmt.Sprintf("for Vulkan with %v layout", s.VulkanLayout)
}
