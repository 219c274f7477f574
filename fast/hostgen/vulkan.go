package hostgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// vulkanDescriptorType gives the VkDescriptorType of t, which is not push constants.
func vulkanDescriptorType(t abi.DescriptorType) uint32 {
	switch t {
	case abi.DescriptorInputAttachment:
		return 10
	case abi.DescriptorAccelerationStructure:
		return 1000150000
	}
	return uint32(t) - 1
}

func descriptorEnumerators() (list []enumerator) {
	for t := abi.DescriptorSampler; t < abi.DescriptorPushConstant; t++ {
		list = append(list, enumerator{name: pascal(t.String()), number: strconv.Itoa(int(vulkanDescriptorType(t)))})
	}
	return list
}

// vulkanStages are the VkShaderStageFlagBits.
var vulkanStages = map[abi.Stage]uint32{
	abi.StageVertex: 0x1, abi.StageHull: 0x2, abi.StageDomain: 0x4, abi.StageGeometry: 0x8, abi.StagePixel: 0x10,
	abi.StageCompute: 0x20, abi.StageAmplification: 0x40, abi.StageMesh: 0x80,
	abi.StageRayGeneration: 0x100, abi.StageAnyHit: 0x200, abi.StageClosestHit: 0x400, abi.StageMiss: 0x800,
	abi.StageIntersection: 0x1000, abi.StageCallable: 0x2000,
}

// vulkanStageFlags gives the stage of s, or those of a library's entry points.
func vulkanStageFlags(s *abi.Shader) value {
	flags := vulkanStages[s.Stage]
	for i := range s.Functions {
		flags |= vulkanStages[s.Functions[i].Stage]
	}
	return value{scalar: abi.ScalarUint32, text: fmt.Sprintf("%#x", flags)}
}

func (b *binding) onVulkan() bool { return b.Vulkan.Type != abi.DescriptorNone }

func (b *binding) isPushConstants() bool { return b.Vulkan.Type == abi.DescriptorPushConstant }

// attributeTable gives a VkVertexInputAttributeDescription for each input, all of
// which are in formats that need no conversion.
func attributeTable(inputs []inputElement, of *tuple) value {
	var rows []value
	for _, in := range inputs {
		t := in.format.stored
		// VkFormat lists R, RG, RGB and RGBA in turn, each as UINT, SINT and SFLOAT. At 16
		// bits, four normalized and scaled formats come before each three.
		first, step := uint32(98), uint32(3) // VK_FORMAT_R32_UINT
		if t.Scalar.Size() == 2 {
			first, step = 74, 7 // VK_FORMAT_R16_UINT
		}
		channels, kind, _ := strings.Cut(strings.Replace(in.format.name, "FLOAT", "SFLOAT", 1), "_")
		format := first + step*uint32(max(t.Columns, 1)-1) + uint32(slices.Index([]string{"UINT", "SINT", "SFLOAT"}, kind))
		row := of.of(unsignedValue(in.location), unsignedValue(0), unsignedValue(format), unsignedValue(in.offset))
		row.comment = commentText(in.Semantic) + ", VK_FORMAT_" + channels + "_" + kind
		rows = append(rows, row)
	}
	return listValue(rows)
}

// isUniform reports whether rules are those of a constant buffer, on either target.
func isUniform(rules abi.Rules) bool {
	return rules == abi.RulesCBuffer || rules == abi.RulesVulkanUniform || rules == abi.RulesStd140 || rules == abi.RulesDXUniform
}
