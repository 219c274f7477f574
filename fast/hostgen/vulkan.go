package hostgen

import (
	"fmt"
	"strconv"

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

// isUniform reports whether rules are those of a constant buffer, on either target.
func isUniform(rules abi.Rules) bool {
	return rules == abi.RulesCBuffer || rules == abi.RulesVulkanUniform || rules == abi.RulesStd140 || rules == abi.RulesDXUniform
}
