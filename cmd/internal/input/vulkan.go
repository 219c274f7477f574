package input

import "slices"

// WithoutSPIRV gives dxc's arguments for Direct3D. The flags that apply only to Vulkan stay,
// so that adding -spirv gives the same arguments again.
func WithoutSPIRV(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-spirv" })
}
