package hlsl

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/build"
)

// isVulkanFlag reports whether a flag, without its dash, applies only under -spirv.
func isVulkanFlag(name string) bool {
	return strings.HasPrefix(name, "fvk-") || strings.HasPrefix(name, "fspv-") || name == "vkbr"
}

// spirvVersions gives the minor version of SPIR-V for each -fspv-target-env.
var spirvVersions = map[string]int{"vulkan1.0": 0, "vulkan1.1": 3, "vulkan1.1spirv1.4": 4, "vulkan1.2": 5, "vulkan1.3": 6, "universal1.5": 5}

// vulkan reads o.VulkanArgs. It gives nil without -spirv.
func (o *Options) vulkan() (*build.Vulkan, error) {
	if !o.SPIRV {
		return nil, nil
	}
	v := &build.Vulkan{Layout: abi.VulkanLayoutDefault}
	for args := o.VulkanArgs; len(args) > 0; {
		name, form := matchFlag(strings.TrimLeft(args[0], "-/"))
		count := form.separateValues("")
		if !isVulkanFlag(name) || count >= len(args) {
			return nil, badArgument("%s is not a flag for Vulkan, or lacks its values", args[0])
		}
		values := args[1 : 1+count]
		if _, joined, found := strings.Cut(args[0], "="); found {
			values = []string{joined}
		}
		err := applyVulkanFlag(v, name, values)
		if err != nil {
			return nil, err
		}
		args = args[1+count:]
	}
	switch {
	case v.Registers != nil && v.Shifts != nil:
		return nil, badArgument("a shift cannot be given together with -fvk-bind-register")
	case o.PackOptimized:
		return nil, fmt.Errorf("%w -pack-optimized: with -spirv it packs locations, which dxabi does not follow; give it the compiled module", ErrUnsupportedFlag)
	}
	return v, nil
}

func applyVulkanFlag(v *build.Vulkan, name string, values []string) (err error) {
	switch name {
	case "fvk-use-dx-layout": // Of several, DXC takes Direct3D's layout first, and then OpenGL's.
		v.Layout = abi.VulkanLayoutDX
	case "fvk-use-gl-layout":
		if v.Layout != abi.VulkanLayoutDX {
			v.Layout = abi.VulkanLayoutGL
		}
	case "fvk-use-scalar-layout":
		if v.Layout == abi.VulkanLayoutDefault {
			v.Layout = abi.VulkanLayoutScalar
		}
	case "fvk-b-shift", "fvk-t-shift", "fvk-s-shift", "fvk-u-shift":
		err = addShift(v, name, values)
	case "fvk-auto-shift-bindings":
		v.AutoShift = true
	case "fvk-bind-register", "vkbr":
		err = addBoundRegister(v, name, values)
	case "fvk-bind-globals":
		v.Globals, err = parseSlot(name, values)
	case "fvk-bind-resource-heap":
		v.Heaps[build.ResourceHeap], err = parseSlot(name, values)
	case "fvk-bind-sampler-heap":
		v.Heaps[build.SamplerHeap], err = parseSlot(name, values)
	case "fvk-bind-counter-heap":
		v.Heaps[build.CounterHeap], err = parseSlot(name, values)
	case "fspv-use-descriptor-heap", "fspv-use-emulated-heap":
		v.NativeHeaps = name == "fspv-use-descriptor-heap"
	case "fspv-flatten-resource-arrays":
		v.FlattenArrays = true
	case "fspv-preserve-bindings":
		v.KeepUnused = true
	case "fspv-use-legacy-buffer-matrix-order":
		v.LegacyMatrixOrder = true
	case "fspv-entrypoint-name=":
		v.EntryName = values[0]
	case "fvk-stage-io-order=":
		v.AlphabeticLocations = values[0] == "alpha"
		if values[0] != "alpha" && values[0] != "decl" {
			err = badArgument("-%s takes decl or alpha, not %q", name, values[0])
		}
	case "fspv-target-env=":
		minor, known := spirvVersions[values[0]]
		v.MinorVersion = minor
		if !known {
			err = badArgument("-%s takes vulkan1.0 to vulkan1.3, vulkan1.1spirv1.4 or universal1.5, not %q", name, values[0])
		}
	}
	return err
}

func parseVulkanNumber(flag, text string) (uint32, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, badArgument("-%s takes a number that is not negative, not %q", flag, text)
	}
	return uint32(n), nil
}

// parseSlot reads a binding and then a set.
func parseSlot(flag string, values []string) (*build.Slot, error) {
	binding, bindingErr := parseVulkanNumber(flag, values[0])
	set, setErr := parseVulkanNumber(flag, values[1])
	return &build.Slot{Set: set, Binding: binding}, cmp.Or(bindingErr, setErr)
}

// addShift reads the amount of a shift, and then a space or "all".
func addShift(v *build.Vulkan, flag string, values []string) error {
	key := build.RegisterKey{Letter: flag[len("fvk-")], Space: abi.NoSpace}
	amount, err := parseVulkanNumber(flag, values[0])
	if err == nil && values[1] != "all" {
		var space uint32
		space, err = parseVulkanNumber(flag, values[1])
		key.Space = abi.Space(space)
	}
	for other := range v.Shifts {
		if other.Letter == key.Letter && (other.Space == abi.NoSpace || key.Space == abi.NoSpace) {
			return badArgument("-%s with \"all\" cannot be given together with another -%[1]s", flag)
		}
	}
	if v.Shifts == nil {
		v.Shifts = map[build.RegisterKey]uint32{}
	}
	v.Shifts[key] = amount
	return err
}

// addBoundRegister reads a register such as t3, its space, and then a binding and a set.
func addBoundRegister(v *build.Vulkan, flag string, values []string) error {
	if values[0] == "" {
		return badArgument("-%s takes a register such as t3 first", flag)
	}
	number, numberErr := parseVulkanNumber(flag, values[0][1:])
	space, spaceErr := parseVulkanNumber(flag, values[1])
	slot, slotErr := parseSlot(flag, values[2:])
	if v.Registers == nil {
		v.Registers = map[build.RegisterKey]build.Slot{}
	}
	v.Registers[build.RegisterKey{Letter: values[0][0], Space: abi.Space(space), Number: number}] = *slot
	return cmp.Or(numberErr, spaceErr, slotErr)
}

// vulkanMacros gives those that DXC defines under -spirv.
func vulkanMacros(v *build.Vulkan) []Define {
	if v == nil {
		return nil
	}
	return []Define{{"__spirv__", "1"}, {"__SPIRV_MAJOR_VERSION__", "1"}, {"__SPIRV_MINOR_VERSION__", strconv.Itoa(v.MinorVersion)}}
}
