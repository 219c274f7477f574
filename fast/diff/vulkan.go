package diff

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// acrossTargets compares a Direct3D shader with a Vulkan one. Their bindings and
// signatures have nothing in common, so it only asks whether one host struct serves both.
func (c *comparison) acrossTargets() {
	c.Unseen = append(c.Unseen, "bindings, inputs and outputs are unseen: one shader is for Direct3D and the other for Vulkan, so only buffer layouts are compared")
	if !c.sees(abi.MissingNames | abi.MissingLayouts | abi.MissingResources) {
		c.Unseen = append(c.Unseen, "buffer layouts are unseen: buffers are matched by name, and a shader lacks its names or members")
		return
	}
	buffers := func(s *abi.Shader) []abi.Resource {
		return slices.DeleteFunc(usedResources(s), func(r abi.Resource) bool { return !shape.HasLayout(r.Kind) })
	}
	m := newMatching(buffers(c.old), buffers(c.new))
	pairBy(m, func(r *abi.Resource) string { return r.Name })
	for r := range m.removed {
		c.Unseen = append(c.Unseen, fmt.Sprintf("the layout of %q is unseen: the new shader has no such buffer", r.Name))
	}
	for r := range m.added {
		c.Unseen = append(c.Unseen, fmt.Sprintf("the layout of %q is unseen: the old shader has no such buffer", r.Name))
	}
	for old, new := range m.pairs {
		if (old.Kind == abi.KindStructuredBuffer) == (new.Kind == abi.KindStructuredBuffer) {
			c.buffer(new.Name, old, new)
		} else {
			c.Unseen = append(c.Unseen, fmt.Sprintf("the layout of %q is unseen: it is a structured buffer in only one shader", new.Name))
		}
	}
}

// oneIsSPIRV reports whether a SPIR-V module is compared with something else. A module
// has no booleans, bitfields or minimum precision, and has arrays for some matrices,
// so types are then compared by the bytes that they take.
func (c *comparison) oneIsSPIRV() bool {
	return (c.old.Origin == abi.OriginSPIRV) != (c.new.Origin == abi.OriginSPIRV)
}

// storedAlike reports whether two types differ only in how a module or a target spells them.
func (c *comparison) storedAlike(old, new *abi.Type) bool {
	if c.old.Target == c.new.Target {
		return c.oneIsSPIRV() && sameBytes(old, new)
	}
	direct3D, vulkan := *old, *new
	if c.old.Target == abi.TargetVulkan {
		direct3D, vulkan = vulkan, direct3D
	}
	// An enum is an int for Vulkan, and may be a uint for Direct3D.
	if direct3D.Scalar == abi.ScalarUint32 && vulkan.Scalar == abi.ScalarInt32 && direct3D.Columns == 0 {
		vulkan.Scalar = abi.ScalarUint32
	}
	return sameBytes(&direct3D, &vulkan)
}

// droppedFromModule reports whether e, an input of s that the other shader lacks, is
// one that s does not read and that DXC therefore leaves out of a module.
func (c *comparison) droppedFromModule(s *abi.Shader, e *abi.SignatureElement) bool {
	return c.oneIsSPIRV() && s.Origin != abi.OriginSPIRV && s.Missing&abi.MissingUsage == 0 && e.Used == 0
}

// sameBytes reports whether two types other than structs put the same kind of number
// at the same offsets, in the same order.
func sameBytes(old, new *abi.Type) bool {
	return old.Struct == nil && new.Struct == nil && storedAs(old.Scalar) == storedAs(new.Scalar) && slices.Equal(axesOf(old), axesOf(new))
}

func storedAs(s abi.Scalar) abi.Scalar {
	switch s {
	case abi.ScalarBool:
		return abi.ScalarUint32
	case abi.ScalarMin16Float, abi.ScalarMin16Int, abi.ScalarMin16Uint:
		return sortOf(s)
	}
	return s
}

// An axis is one index of a type: how many values it takes, and the bytes between them.
type axis struct{ count, stride uint32 }

// axesOf gives the axes of an array's elements, a matrix's rows and the columns, in
// that order. It leaves out those of one value, and joins those that form one run.
func axesOf(t *abi.Type) (axes []axis) {
	rowStride, columnStride := t.MatrixStride, t.Scalar.Size()
	if t.Major == abi.MajorColumn {
		rowStride, columnStride = columnStride, rowStride
	}
	for _, a := range [...]axis{{t.Elements(), t.Stride}, {uint32(t.Rows), rowStride}, {uint32(t.Columns), columnStride}} {
		last := len(axes) - 1
		switch {
		case a.count <= 1:
		case last >= 0 && axes[last].stride == a.count*a.stride:
			axes[last] = axis{axes[last].count * a.count, a.stride}
		default:
			axes = append(axes, a)
		}
	}
	return axes
}

// wholeIntegers replaces the bitfields that share an integer by that integer, under
// the name of the first, as a SPIR-V module has it. One that starts an integer among
// the other shader's members stays, so that it is seen to have moved.
func wholeIntegers(fields, others []abi.Field) []abi.Field {
	starts := map[string]bool{}
	for i := range others {
		starts[others[i].Name] = others[i].BitOffset == 0
	}
	fields = slices.DeleteFunc(slices.Clone(fields), func(f abi.Field) bool { return f.BitOffset != 0 && !starts[f.Name] })
	for i := range fields {
		fields[i].BitWidth = 0
	}
	return fields
}

// descriptor compares what Vulkan knows of two resources besides their bindings.
func (c *comparison) descriptor(path string, old, new *abi.VulkanBinding) {
	compare(c, breaks, Retyped, path, "descriptor type", old.Type, new.Type)
	compare(c, verdict(new.CounterBinding.Valid), Moved, path, "binding of the counter", optionalText(old.CounterBinding), optionalText(new.CounterBinding))
	compare(c, breaks, Moved, path, "input attachment index", optionalText(old.InputAttachment), optionalText(new.InputAttachment))
}

func optionalText(n abi.Optional) string {
	if !n.Valid {
		return "none"
	}
	return fmt.Sprint(n.Value)
}

// specConstants compares specialization constants. Vulkan ignores a value that the
// host gives for an ID that is gone, and takes the default for a new one.
func (c *comparison) specConstants() {
	m := newMatching(c.old.SpecConstants, c.new.SpecConstants)
	if c.sees(abi.MissingNames) {
		pairBy(m, func(k *abi.SpecConstant) string { return k.Name })
	}
	pairBy(m, func(k *abi.SpecConstant) uint32 { return k.ID })
	path := func(k *abi.SpecConstant) string {
		if k.Name == "" {
			return fmt.Sprint("specialization constant ", k.ID)
		}
		return "specialization constant " + k.Name
	}
	describe := func(k *abi.SpecConstant) string { return fmt.Sprintf("%v with ID %d", k.Type, k.ID) }
	for k := range m.added {
		c.record(harmless, Added, path(k), "", describe(k), "added as "+describe(k))
	}
	for k := range m.removed {
		c.record(harmless, Removed, path(k), describe(k), "", "removed, was "+describe(k))
	}
	for old, new := range m.pairs {
		compare(c, breaks, Moved, path(new), "ID", old.ID, new.ID)
		if !compare(c, breaks, Retyped, path(new), "type", old.Type, new.Type) {
			compare(c, harmless, Changed, path(new), "default", old.Default(), new.Default())
		}
	}
}
