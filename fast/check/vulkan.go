package check

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// The codes of findings about Vulkan. Its pipelines can also cause CodeStages and the codes
// that start with CodeLink.
const (
	CodeBindingCollision   abi.Code = "vulkan-binding-collision"
	CodeBindingMismatch    abi.Code = "vulkan-binding-mismatch"
	CodePushConstantsLarge abi.Code = "vulkan-push-constants"
	CodeVulkanLayout       abi.Code = "vulkan-layout-invalid"
	CodeLinkLocation       abi.Code = "vulkan-link-location"
	CodeTargetsDiffer      abi.Code = "vulkan-layout-differs"
)

// leastPushConstants is the smallest maxPushConstantsSize that a device may have before Vulkan 1.4.
const leastPushConstants = 128

func isVulkan(s *abi.Shader) bool { return s.Target == abi.TargetVulkan }

// vulkanShader checks a SPIR-V module, or a source that was read with -spirv.
func (c *checker) vulkanShader(s *abi.Shader) {
	layouts := newBlockValidator(s.VulkanLayout)
	for i := range s.Resources {
		r := &s.Resources[i]
		if r.Unused {
			continue
		}
		if r.Vulkan.Type == abi.DescriptorPushConstant && r.Size > leastPushConstants {
			c.warn(CodePushConstantsLarge, in(s, r.Pos), "the push constants %q take %d bytes, and a device need have only %d", r.Name, r.Size, leastPushConstants).
				fix("move some to a uniform buffer, or require a larger maxPushConstantsSize; Vulkan 1.4 has 256")
		}
		for _, p := range layouts.resource(r) {
			c.add(errorIf(s.Stage != abi.StageNone), CodeVulkanLayout, in(s, place(p.pos, r.Pos)), "%s, so validation refuses the module", p.text).
				also(in(s, r.Pos), "in %q", r.Name).fix("%s", p.fix)
		}
	}
	reported := map[[2]descriptor]bool{}
	for _, indexes := range resourceGroups(s) {
		c.collisions(s, descriptorsOf(nil, s, indexes), reported)
	}
}

// resourceGroups gives the sets of resources that must fit one pipeline layout. The
// entry points of a module may belong to different pipelines, unless they trace rays.
func resourceGroups(s *abi.Shader) (groups [][]uint32) {
	for i := range s.Functions {
		if f := &s.Functions[i]; slices.Contains(stageOrder[:], f.Stage) {
			groups = append(groups, f.ResourceIndexes)
		}
	}
	if groups == nil {
		return [][]uint32{allResources(s)}
	}
	return groups
}

func allResources(s *abi.Shader) []uint32 {
	indexes := make([]uint32, len(s.Resources))
	for i := range indexes {
		indexes[i] = uint32(i)
	}
	return indexes
}

// A descriptor is a resource at its binding, or the counter of one at the counter's.
type descriptor struct {
	*abi.Resource
	shader    *abi.Shader
	at        abi.VulkanBinding
	isCounter bool
}

// String reads like: the uniformBuffer "View" (b0).
func (d descriptor) String() string {
	text := sprintf("the %v %q", d.at.Type, d.Name)
	if d.isCounter {
		text = sprintf("the counter of %q", d.Name)
	} else if d.Register != abi.NoRegister {
		text += " (" + d.Registers() + ")"
	}
	return text
}

func (d descriptor) pos() abi.Position { return in(d.shader, d.Pos) }

// descriptorsOf appends those of the resources at the indexes that are used.
func descriptorsOf(list []descriptor, s *abi.Shader, indexes []uint32) []descriptor {
	for _, i := range indexes {
		if int64(i) >= int64(len(s.Resources)) || s.Resources[i].Unused {
			continue
		}
		r := &s.Resources[i]
		list = append(list, descriptor{r, s, abi.VulkanBinding{Type: r.Vulkan.Type, Set: r.Vulkan.Set, Binding: r.Vulkan.Binding}, false})
		if counter := r.Vulkan.CounterBinding; counter.Valid {
			list = append(list, descriptor{r, s, abi.VulkanBinding{Type: abi.DescriptorStorageBuffer, Set: r.Vulkan.Set, Binding: counter.Value}, true})
		}
	}
	return list
}

// maxCompared is how many earlier descriptors at its binding each one is compared with.
const maxCompared = 64

// sharingBindings calls compare with each descriptor and the earlier ones at its
// binding, until compare reports that it has found a fault.
func sharingBindings(list []descriptor, compare func(earlier, later descriptor) bool) {
	type slot struct {
		isPush       bool
		set, binding uint32
	}
	seen := map[slot][]descriptor{}
	for _, d := range list {
		key := slot{d.at.Type == abi.DescriptorPushConstant, d.at.Set, d.at.Binding}
		found := slices.ContainsFunc(seen[key], func(earlier descriptor) bool { return compare(earlier, d) })
		if !found && len(seen[key]) < maxCompared {
			seen[key] = append(seen[key], d)
		}
	}
}

func (c *checker) collisions(s *abi.Shader, list []descriptor, reported map[[2]descriptor]bool) {
	sharingBindings(list, func(a, b descriptor) bool {
		if a.at.Type == abi.DescriptorPushConstant || areCombined(a, b) || areBindless(a, b) {
			return false
		}
		if !reported[[2]descriptor{a, b}] {
			reported[[2]descriptor{a, b}] = true
			c.add(errorIf(s.Stage != abi.StageNone), CodeBindingCollision, b.pos(), "%v and %v are both at %v", b, a, a.at).
				also(a.pos(), "%q is declared here", a.Name).fix("%s", separate(a, b))
		}
		return true
	})
}

// areCombined reports whether a and b are the two halves of a combined image sampler.
// Vulkan lets a shader declare them apart, at the binding of one such descriptor.
func areCombined(a, b descriptor) bool {
	isImage := func(d descriptor) bool {
		return d.Class != abi.ClassSampler && (d.at.Type == abi.DescriptorSampledImage || d.at.Type == abi.DescriptorCombinedImageSampler)
	}
	return a.Class == abi.ClassSampler && isImage(b) || b.Class == abi.ClassSampler && isImage(a)
}

// areBindless reports whether a and b are views of one array of descriptors. Unbounded
// ones may even differ in type, as mutable descriptors do, but not hold samplers too.
func areBindless(a, b descriptor) bool {
	if a.Count == 1 || b.Count == 1 || a.isCounter != b.isCounter {
		return false
	}
	return a.at.Type == b.at.Type || a.Count == abi.Unbounded && b.Count == abi.Unbounded && a.Class != abi.ClassSampler && b.Class != abi.ClassSampler
}

// separate says how to give two descriptors bindings of their own.
func separate(a, b descriptor) string {
	moved := b
	if b.Class == abi.ClassCBV || a.isCounter {
		moved = a
	}
	switch {
	case moved.isCounter:
		return "give the counter a free binding with [[vk::counter_binding(N)]]"
	case a.Class != b.Class && a.Register != abi.NoRegister && b.Register != abi.NoRegister:
		return sprintf("move the %c registers past the others, as with -fvk-%[1]c-shift %d all; a shift that names a space leaves the other spaces alone",
			moved.Class.Letter(), [...]int{abi.ClassSRV: 1000, abi.ClassUAV: 2000, abi.ClassSampler: 3000}[moved.Class])
	case a.shader.Origin == abi.OriginSource:
		return sprintf("give one of them a free binding with [[vk::binding(N, %d)]]", a.at.Set)
	}
	return "give one of them another binding; with DXC, -fvk-t-shift, -fvk-u-shift and -fvk-s-shift keep b0, t0, u0 and s0 apart"
}

// vulkanPipeline checks the shaders of one pipeline, of which at least one is for Vulkan.
func (c *checker) vulkanPipeline(shaders []*abi.Shader) {
	if i := slices.IndexFunc(shaders, func(s *abi.Shader) bool { return !isVulkan(s) }); i >= 0 {
		c.fail(CodeStages, fileOf(shaders[i]), "this shader is for Direct3D, but others in the pipeline are for Vulkan").fix("check each target on its own")
		return
	}
	slices.SortStableFunc(shaders, func(a, b *abi.Shader) int {
		return cmp.Compare(slices.Index(stageOrder[:], a.Stage), slices.Index(stageOrder[:], b.Stage))
	})
	var all []descriptor
	for _, s := range shaders {
		c.vulkanShader(s)
		all = descriptorsOf(all, s, allResources(s))
	}
	isRaster := slices.ContainsFunc(shaders, func(s *abi.Shader) bool { return s.Stage != abi.StageLibrary })
	if isRaster && !c.sequence(shaders) {
		return
	}
	for i := 1; isRaster && i < len(shaders); i++ {
		c.linkLocations(shaders[i-1], shaders[i])
	}
	sharingBindings(all, c.disagree)
}

// disagree reports two stages that expect different things of one binding.
func (c *checker) disagree(a, b descriptor) bool {
	if a.shader == b.shader || areCombined(a, b) || areBindless(a, b) {
		return false
	}
	severity, detail := abi.SeverityError, ""
	switch {
	case a.isCounter != b.isCounter, !sameDescriptorType(a.at.Type, b.at.Type):
	case a.isCounter:
		return false
	case a.Kind != b.Kind && a.at.Type != abi.DescriptorStorageBuffer:
		detail = sprintf(": one is a %v and the other a %v", b.Kind, a.Kind)
	case differ(a.Stride, b.Stride):
		detail = sprintf(": their strides are %d and %d bytes", b.Stride, a.Stride)
	default:
		detail = contradiction(b.Resource, a.Resource)
		if detail != "" {
			break
		}
		// Names need not agree, but with automatic bindings that is the only sign of an accident.
		if !differ(a.Name, b.Name) || a.Binding != abi.BindingPredicted && b.Binding != abi.BindingPredicted {
			return false
		}
		severity, detail = abi.SeverityWarning, ": DXC numbers the bindings of each stage on its own"
	}
	c.add(severity, CodeBindingMismatch, b.pos(), "the %v shader has %v at %v, where the %v shader has %v%s", b.shader.Stage, b, a.at, a.shader.Stage, a, detail).
		also(a.pos(), "the %v shader's is here", a.shader.Stage).
		fix("declare them alike, or keep them apart: the stages of a Vulkan pipeline share their bindings and push constants")
	return true
}

// sameDescriptorType reports whether one descriptor can serve as both types.
func sameDescriptorType(a, b abi.DescriptorType) bool {
	low, high := min(a, b), max(a, b)
	return a == b || low == abi.DescriptorCombinedImageSampler && high == abi.DescriptorSampledImage ||
		low == abi.DescriptorSampler && high == abi.DescriptorCombinedImageSampler
}

// maxMembersCompared keeps a type that doubles at each level from being walked in full.
const maxMembersCompared = 4096

// contradiction describes a member that two buffers put in different places, or a
// place where one has a float and the other an integer. Either may have more members.
func contradiction(a, b *abi.Resource) string {
	leaves := func(r *abi.Resource) (list []abi.Member) {
		count := 0
		for m := range r.Members() {
			count++
			if count > maxMembersCompared {
				break
			}
			if m.Type.Struct == nil {
				list = append(list, m)
			}
		}
		return list
	}
	isFloat := func(m abi.Member) bool {
		return abi.ScalarFloat16 <= m.Type.Scalar && m.Type.Scalar <= abi.ScalarMin16Float
	}
	byPath, byOffset := map[string]abi.Member{}, map[uint32]abi.Member{}
	for _, m := range leaves(b) {
		byPath[m.Path()], byOffset[m.Offset] = m, m
	}
	for _, m := range leaves(a) {
		if other, found := byPath[m.Path()]; found && m.Name != "" && other.Offset != m.Offset {
			return sprintf(": %q is at offset %d in one and %d in the other", m.Path(), m.Offset, other.Offset)
		}
		if other, found := byOffset[m.Offset]; found && isFloat(m) != isFloat(other) {
			return sprintf(": offset %d holds %v %q in one and %v %q in the other", m.Offset, m.Type, m.Path(), other.Type, other.Path())
		}
	}
	return ""
}
