package rootsig

import (
	"math"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A keyword is a name for a value in the text language. Letter case is ignored.
type keyword struct {
	name  string
	value uint32
}

// A vocabulary is the keywords that one argument takes.
type vocabulary struct {
	what     string
	keywords []keyword
}

func (v vocabulary) value(name string) (uint32, bool) {
	for _, k := range v.keywords {
		if len(k.name) == len(name) && strings.EqualFold(k.name, name) {
			return k.value, true
		}
	}
	return 0, false
}

func (v vocabulary) name(value uint32) (string, bool) {
	for _, k := range v.keywords {
		if k.value == value {
			return k.name, true
		}
	}
	return "", false
}

// split names the flags that are set, and gives those it has no name for.
func (v vocabulary) split(flags uint32) (names string, unknown uint32) {
	var list []string
	for _, k := range v.keywords {
		if flags&k.value != 0 {
			list, flags = append(list, k.name), flags&^k.value
		}
	}
	return strings.Join(list, " | "), flags
}

var (
	rootFlagWords = vocabulary{"a root flag", []keyword{
		{"ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", uint32(abi.RootAllowInputLayout)},
		{"DENY_VERTEX_SHADER_ROOT_ACCESS", uint32(abi.RootDenyVertex)},
		{"DENY_HULL_SHADER_ROOT_ACCESS", uint32(abi.RootDenyHull)},
		{"DENY_DOMAIN_SHADER_ROOT_ACCESS", uint32(abi.RootDenyDomain)},
		{"DENY_GEOMETRY_SHADER_ROOT_ACCESS", uint32(abi.RootDenyGeometry)},
		{"DENY_PIXEL_SHADER_ROOT_ACCESS", uint32(abi.RootDenyPixel)},
		{"ALLOW_STREAM_OUTPUT", uint32(abi.RootAllowStreamOutput)},
		{"LOCAL_ROOT_SIGNATURE", uint32(abi.RootLocal)},
		{"DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", uint32(abi.RootDenyAmplification)},
		{"DENY_MESH_SHADER_ROOT_ACCESS", uint32(abi.RootDenyMesh)},
		{"CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", uint32(abi.RootResourceHeapIndexed)},
		{"SAMPLER_HEAP_DIRECTLY_INDEXED", uint32(abi.RootSamplerHeapIndexed)},
	}}
	descriptorFlagWords = vocabulary{"a root descriptor's flag", []keyword{
		{"DATA_VOLATILE", uint32(abi.DataVolatile)},
		{"DATA_STATIC_WHILE_SET_AT_EXECUTE", uint32(abi.DataStaticWhileSetAtExecute)},
		{"DATA_STATIC", uint32(abi.DataStatic)},
	}}
	rangeFlagWords = vocabulary{"a range's flag", []keyword{
		{"DESCRIPTORS_VOLATILE", uint32(abi.DescriptorsVolatile)},
		{"DATA_VOLATILE", uint32(abi.DataVolatile)},
		{"DATA_STATIC_WHILE_SET_AT_EXECUTE", uint32(abi.DataStaticWhileSetAtExecute)},
		{"DATA_STATIC", uint32(abi.DataStatic)},
		{"DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", uint32(abi.DescriptorsStaticKeepingBoundsChecks)},
	}}
	visibilityWords = vocabulary{"a visibility", []keyword{
		{"SHADER_VISIBILITY_ALL", 0}, {"SHADER_VISIBILITY_VERTEX", 1},
		{"SHADER_VISIBILITY_HULL", 2}, {"SHADER_VISIBILITY_DOMAIN", 3},
		{"SHADER_VISIBILITY_GEOMETRY", 4}, {"SHADER_VISIBILITY_PIXEL", 5},
		{"SHADER_VISIBILITY_AMPLIFICATION", 6}, {"SHADER_VISIBILITY_MESH", 7},
	}}
	rangeWords = vocabulary{"a range", []keyword{
		{"CBV", uint32(abi.ClassCBV)}, {"SRV", uint32(abi.ClassSRV)},
		{"UAV", uint32(abi.ClassUAV)}, {"Sampler", uint32(abi.ClassSampler)},
	}}
	addressWords = vocabulary{"an address mode", []keyword{
		{"TEXTURE_ADDRESS_WRAP", 1}, {"TEXTURE_ADDRESS_MIRROR", 2}, {"TEXTURE_ADDRESS_CLAMP", 3},
		{"TEXTURE_ADDRESS_BORDER", 4}, {"TEXTURE_ADDRESS_MIRROR_ONCE", 5},
	}}
	comparisonWords = vocabulary{"a comparison function", []keyword{
		{"COMPARISON_NONE", 0}, {"COMPARISON_NEVER", 1}, {"COMPARISON_LESS", 2},
		{"COMPARISON_EQUAL", 3}, {"COMPARISON_LESS_EQUAL", 4}, {"COMPARISON_GREATER", 5},
		{"COMPARISON_NOT_EQUAL", 6}, {"COMPARISON_GREATER_EQUAL", 7}, {"COMPARISON_ALWAYS", 8},
	}}
	borderWords = vocabulary{"a border colour", []keyword{
		{"STATIC_BORDER_COLOR_TRANSPARENT_BLACK", 0}, {"STATIC_BORDER_COLOR_OPAQUE_BLACK", 1},
		{"STATIC_BORDER_COLOR_OPAQUE_WHITE", 2}, {"STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT", 3},
		{"STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT", 4},
	}}

	// A filter's name is a reduction and then a way of sampling; its value is
	// the sum of theirs.
	reductionWords = [...]keyword{
		{"FILTER_", 0}, {"FILTER_COMPARISON_", filterComparison},
		{"FILTER_MINIMUM_", 0x100}, {"FILTER_MAXIMUM_", 0x180},
	}
	samplingWords = vocabulary{"a filter", []keyword{
		{"MIN_MAG_MIP_POINT", 0}, {"MIN_MAG_POINT_MIP_LINEAR", 0x1},
		{"MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4}, {"MIN_POINT_MAG_MIP_LINEAR", 0x5},
		{"MIN_LINEAR_MAG_MIP_POINT", 0x10}, {"MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11},
		{"MIN_MAG_LINEAR_MIP_POINT", 0x14}, {"MIN_MAG_MIP_LINEAR", 0x15}, {"ANISOTROPIC", 0x55},
	}}
)

const (
	filterReduction  = 0x180 // the bits of a filter that choose its reduction
	filterComparison = 0x80
	// filterAnisotropicMipPoint is in d3d12.h, but the text language has no name for it.
	filterAnisotropicMipPoint = 0x54
)

func filterValue(name string) (abi.Filter, bool) {
	for _, r := range reductionWords {
		if n := len(r.name); len(name) > n && strings.EqualFold(name[:n], r.name) {
			if sampling, ok := samplingWords.value(name[n:]); ok {
				return abi.Filter(r.value | sampling), true
			}
		}
	}
	return 0, false
}

func filterName(f abi.Filter) (string, bool) {
	sampling, ok := samplingWords.name(uint32(f &^ filterReduction))
	return reductionWords[f&filterReduction/filterComparison].name + sampling, ok
}

// defaultSampler is what StaticSampler(s0) means.
var defaultSampler = abi.StaticSampler{
	Filter: 0x55, AddressU: 1, AddressV: 1, AddressW: 1, MaxAnisotropy: 16,
	ComparisonFunc: 4, BorderColor: 2, MaxLOD: math.MaxFloat32,
}
