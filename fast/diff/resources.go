package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// A slot is where a resource is bound: in a register, or for Vulkan in a set.
type slot struct {
	class    abi.Class
	space    abi.Space
	register abi.Register
	vulkan   abi.VulkanBinding
}

func slotOf(r *abi.Resource) slot {
	switch r.Vulkan.Type {
	case abi.DescriptorNone:
		return registerSlot(r.Class, uint32(r.Space), uint32(r.Register))
	case abi.DescriptorPushConstant:
		return slot{vulkan: r.Vulkan}
	}
	// Every other descriptor type has the same kind of place.
	return slot{vulkan: abi.VulkanBinding{Type: abi.DescriptorSampler, Set: r.Vulkan.Set, Binding: r.Vulkan.Binding}}
}

func registerSlot(class abi.Class, space, register uint32) slot {
	return slot{class: class, space: abi.Space(space), register: abi.Register(register)}
}

func (s slot) String() string {
	first := abi.Resource{Class: s.class, Register: s.register}
	switch {
	case s.vulkan.Type != abi.DescriptorNone:
		return s.vulkan.String()
	case s.register == abi.NoRegister && s.space == abi.NoSpace:
		return "no register"
	case s.space == 0:
		return first.Registers()
	}
	return fmt.Sprintf("%s, space%d", first.Registers(), s.space)
}

// A named is a slot with the name of what is bound there.
type named struct {
	name string
	slot
}

func resourcePath(r *abi.Resource) string {
	if r.Name == "" {
		return slotOf(r).String()
	}
	return r.Name
}

func usedResources(s *abi.Shader) []abi.Resource {
	return slices.DeleteFunc(slices.Clone(s.Resources), func(r abi.Resource) bool { return r.Unused })
}

func (c *comparison) resources() {
	if !c.sees(abi.MissingResources) {
		return
	}
	m := c.matchResources()
	// A resource that comes or goes shifts the automatic registers of its class.
	shifted := map[abi.Class]string{}
	for r := range m.added {
		what := r.TypeName() + " at " + slotOf(r).String()
		c.record(breaks, Added, resourcePath(r), "", what, "new "+what+", which must be bound")
		shifted[r.Class] = resourcePath(r)
	}
	for r := range m.removed {
		what := r.TypeName() + " at " + slotOf(r).String()
		c.record(harmless, Removed, resourcePath(r), what, "", what+" is no longer used")
		shifted[r.Class] = resourcePath(r)
	}
	for old, new := range m.pairs {
		if compare(c, breaks, Retyped, resourcePath(new), "count", countText(old.Count), countText(new.Count)) {
			shifted[new.Class] = resourcePath(new)
		}
	}
	for old, new := range m.pairs {
		path := resourcePath(new)
		if c.sees(abi.MissingNames) && old.Name != new.Name {
			c.record(harmless, Renamed, path, old.Name, new.Name, "renamed from "+old.Name)
		}
		if was, is := slotOf(old), slotOf(new); was != is && c.holdsSlots(old, new) {
			change := c.record(breaks, Moved, path, was.String(), is.String(), fmt.Sprintf("moved from %s to %s", was, is))
			if new.Binding == abi.BindingPredicted && shifted[new.Class] != path {
				change.blame(shifted[new.Class])
			}
		}
		if !c.sameKind(path, old, new) {
			continue
		}
		c.descriptor(path, &old.Vulkan, &new.Vulkan)
		c.resourceFlags(path, old, new)
		if old.Kind == new.Kind && shape.HasLayout(new.Kind) {
			c.buffer(path, old, new)
		}
	}
}

// holdsSlots reports whether both registers can be compared. Source without a
// profile has only those that are written in it.
func (c *comparison) holdsSlots(old, new *abi.Resource) bool {
	open := func(s *abi.Shader, r *abi.Resource) bool { return hasNoEntry(s) && r.Register == abi.NoRegister }
	return hasNoEntry(c.old) == hasNoEntry(c.new) || !open(c.old, old) && !open(c.new, new)
}

func (c *comparison) matchResources() *matching[abi.Resource] {
	old, new := usedResources(c.old), usedResources(c.new)
	if listsElements(c.old) != listsElements(c.new) && c.sees(abi.MissingNames) {
		old, new = joinElements(old), joinElements(new)
	}
	m := newMatching(old, new)
	if !c.sees(abi.MissingNames) {
		pairBy(m, slotOf)
		return m
	}
	pairBy(m, func(r *abi.Resource) named { return named{r.Name, slotOf(r)} })
	pairBy(m, func(r *abi.Resource) named { return named{r.Name, slot{class: r.Class}} })
	pairBy(m, func(r *abi.Resource) string { return r.Name })
	pairBy(m, func(r *abi.Resource) named { // a rename in place, which takes a place
		if r.Register == abi.NoRegister && r.Vulkan.Type == abi.DescriptorNone {
			return named{name: r.Name}
		}
		return named{slot: slotOf(r)}
	})
	return m
}

func countText(n abi.Count) string {
	if n == abi.Unbounded {
		return "unbounded"
	}
	return fmt.Sprint(n)
}

// sameKind reports whether one view could serve both resources, and records a
// change if not. What a stripped container does not say is not held against it.
func (c *comparison) sameKind(path string, old, new *abi.Resource) bool {
	same := old.Class == new.Class && alike(old.Kind, new.Kind) && alike(old.Feedback, new.Feedback) &&
		alike(old.Component, new.Component) && alike(scalarSize(old), scalarSize(new)) &&
		(old.Comparison == new.Comparison || !c.holdsFlags())
	if !same {
		was, is := old.TypeName(), new.TypeName()
		c.record(breaks, Retyped, path, was, is, fmt.Sprintf("retyped from %s to %s", was, is))
	}
	return same
}

// alike reports whether a and b are equal, or one is zero for not known.
func alike[T comparable](a, b T) bool {
	var unknown T
	return a == b || a == unknown || b == unknown
}

// scalarSize gives the bytes in a channel of a texture or typed buffer, or zero if
// that is not known. The component type does not say: it is 32-bit for 64-bit integers.
func scalarSize(r *abi.Resource) uint32 {
	if r.Element == nil || r.Kind == abi.KindStructuredBuffer {
		return 0
	}
	return r.Element.Scalar.Size()
}

// holdsFlags reports whether both shaders have the resources' declarations. A
// container without code has only what the runtime needs of them, and so has a SPIR-V module.
func (c *comparison) holdsFlags() bool {
	holds := func(s *abi.Shader) bool { return s.Origin != abi.OriginDXIL || s.Model != abi.Model{} }
	return holds(c.old) && holds(c.new) && !c.oneIsSPIRV()
}

func (c *comparison) resourceFlags(path string, old, new *abi.Resource) {
	compare(c, verdict(new.Counter), Changed, path, "use of the counter", old.Counter, new.Counter)
	if !c.holdsFlags() {
		return
	}
	if new.Class == abi.ClassSRV || c.sees(abi.MissingNames) { // a UAV's is only in the name of its type
		compare(c, verdict(new.Samples != 0), Changed, path, "sample count", old.Samples, new.Samples)
	}
	compare(c, harmless, Changed, path, "globallycoherent", old.GloballyCoherent, new.GloballyCoherent)
	compare(c, harmless, Changed, path, "rasterizer ordering", old.RasterizerOrdered, new.RasterizerOrdered)
	if scalarSize(old) != 0 && scalarSize(new) != 0 { // the host's format may lack the channels now used
		was, is := max(old.Element.Columns, 1), max(new.Element.Columns, 1)
		compare(c, is > was, Retyped, path, "number of channels", was, is)
	}
}

// listsElements reports whether s is of a model before 5.1, for which FXC lists
// each used element of an array as a resource, such as maps[2].
func listsElements(s *abi.Shader) bool { return s.Origin == abi.OriginDXBC && !s.Model.AtLeast(5, 1) }

// joinElements makes arrays of such elements, each as long as its last one needs.
func joinElements(resources []abi.Resource) (joined []abi.Resource) {
	arrays := map[named]int{}
	for _, r := range resources {
		name, subscript, _ := strings.Cut(r.Name, "[")
		index, err := strconv.ParseUint(strings.TrimSuffix(subscript, "]"), 10, 16)
		if err != nil || r.Count != 1 || abi.Register(index) > r.Register {
			joined = append(joined, r)
			continue
		}
		r.Name, r.Register, r.Count = name, r.Register-abi.Register(index), abi.Count(index)+1
		if i, found := arrays[named{name, slotOf(&r)}]; found {
			joined[i].Count, joined[i].Counter = max(joined[i].Count, r.Count), joined[i].Counter || r.Counter
		} else {
			arrays[named{name, slotOf(&r)}], joined = len(joined), append(joined, r)
		}
	}
	return joined
}
