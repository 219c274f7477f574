package build

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

// Partial gives what is certain of a unit that has errors. As for a header, it
// lists every resource and predicts no register. A buffer has only the members
// before the first that was refused.
func (b *Builder) Partial(text *source.Text, unit *sema.Unit, opts Options) *abi.Shader {
	for _, r := range unit.Resources {
		if r.Gap != 0 {
			r.Members = r.Members[:r.Gap-1]
		}
	}
	b.start(text, unit, opts)
	b.header()
	if opts.Vulkan != nil {
		b.describePartialForVulkan()
	} else {
		b.describeResources()
	}
	b.dataTypes()
	b.declarations()
	return &b.shader
}

// describePartialForVulkan lays out the descriptors and push constants, and drops the rest.
func (b *Builder) describePartialForVulkan() {
	s := &b.shader
	s.Target, s.VulkanLayout = abi.TargetVulkan, b.opts.Vulkan.Layout
	for i, r := range b.declared {
		if role := vulkanOf(r).Role; role == sema.RoleDescriptor || role == sema.RolePushConstant {
			b.describeForVulkan(&s.Resources[i], r)
			s.Resources[i].Binding = abi.BindingNone
		}
	}
	s.Resources = slices.DeleteFunc(s.Resources, func(r abi.Resource) bool { return r.Vulkan.Type == abi.DescriptorNone })
}
