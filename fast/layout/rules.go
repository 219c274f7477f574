package layout

import "github.com/dxabi/dxabi/fast/abi"

// Rules is a set of layout rules. An [abi.Rules] converts to the same set.
type Rules uint8

// The rule sets for Direct3D.
const (
	Structured = Rules(abi.RulesStructured) // DXC's, for structured buffers, Load<T> and Store<T>
	CBuffer    = Rules(abi.RulesCBuffer)    // DXC's, for constant and texture buffers
	Clang      = CBuffer + 1                // Clang's, for constant buffers
)

// DXC's rule sets for Vulkan. [abi.VulkanLayout.Rules] gives the pair that a flag selects.
const (
	VulkanUniform = Rules(abi.RulesVulkanUniform) // the default, for uniform buffers
	VulkanStorage = Rules(abi.RulesVulkanStorage) // the default, for storage buffers and push constants
	Std140        = Rules(abi.RulesStd140)        // -fvk-use-gl-layout, for uniform buffers
	Std430        = Rules(abi.RulesStd430)        // -fvk-use-gl-layout, for the others
	ScalarBlock   = Rules(abi.RulesScalar)        // -fvk-use-scalar-layout, for all buffers
	DXUniform     = Rules(abi.RulesDXUniform)     // -fvk-use-dx-layout, for uniform buffers
	DXStorage     = Rules(abi.RulesDXStorage)     // -fvk-use-dx-layout, for the others
)

// A ruleSet says how one set of rules differs from packing as in C.
type ruleSet struct {
	// aggregateMask is the least alignment, minus one, of an array's elements, a
	// struct, and the vectors of a matrix.
	aggregateMask uint8
	// wideVectors aligns a vector to its size, and one of three to the size of four.
	wideVectors bool
	// inRows aligns a member that is a vector of 16-bit or 32-bit numbers only as one
	// of them, and moves any vector that would then cross into the next 16-byte row.
	inRows bool
	// padded keeps the next member out of the padding at the end of a struct, array or matrix.
	padded bool
	// vulkan selects what all of DXC's SPIR-V output has in common: members of structs
	// may be placed, a matrix of one row or column is a vector, an enum is an int,
	// and bitfields share an integer only if their types are the same.
	vulkan bool
	// refused are the kinds of numeric type that the rules do not cover.
	refused traits
}

const notInVulkan = isLongVector | isPacked | isIntegerColumnMatrix

var ruleSets = [...]ruleSet{
	Structured:    {padded: true},
	CBuffer:       {aggregateMask: rowMask, inRows: true, refused: isLongVector},
	Clang:         {aggregateMask: rowMask, inRows: true, refused: isMinimum | isMatrix},
	VulkanUniform: {aggregateMask: rowMask, wideVectors: true, inRows: true, padded: true, vulkan: true, refused: notInVulkan},
	VulkanStorage: {wideVectors: true, inRows: true, padded: true, vulkan: true, refused: notInVulkan},
	Std140:        {aggregateMask: rowMask, wideVectors: true, padded: true, vulkan: true, refused: notInVulkan},
	Std430:        {wideVectors: true, padded: true, vulkan: true, refused: notInVulkan},
	ScalarBlock:   {padded: true, vulkan: true, refused: notInVulkan},
	DXUniform:     {aggregateMask: rowMask, inRows: true, vulkan: true, refused: notInVulkan},
	DXStorage:     {padded: true, vulkan: true, refused: notInVulkan},
}

func (r Rules) known() bool { return int(r) < len(ruleSets) }
