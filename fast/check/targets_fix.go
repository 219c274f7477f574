package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
)

// The search for a fix stops at these limits, and the finding then gives general advice.
const (
	maxReordered = 32   // members of a struct for which another order is sought
	maxTrials    = 600  // layouts tried for one struct
	maxPadded    = 1024 // members of a struct for which padding is sought
	maxPaddings  = 24
)

var layoutFlags = [...]struct {
	layout abi.VulkanLayout
	flag   string
}{{abi.VulkanLayoutDX, "-fvk-use-dx-layout"}, {abi.VulkanLayoutScalar, "-fvk-use-scalar-layout"}}

// A trial lays out variations of one struct under both targets.
type trial struct {
	data   sharedData // with the form of that struct
	stride bool       // its stride must agree too
	types  layout.Types
	tried  int
}

// remedy gives ways to make a struct agree that have been tried under both targets.
func remedy(d *disagreement, data sharedData, current abi.VulkanLayout) string {
	t := &trial{data: data, stride: d.hasStride}
	t.data.form = d.form
	members := t.types.ImportFields(d.direct3D.Fields)
	// What reflection loses, or #ifdef changes, can make the members here differ from the source's.
	faithful := t.try(members, current).matches(d)
	var ways []string
	if faithful && d.form != formElement && !slices.ContainsFunc(members, func(m layout.Member) bool { return m.Placed }) {
		if order := t.reorder(members, current); order != nil {
			ways = append(ways, "order the members as "+namesOf(order))
		} else if padding := t.pad(members, current); padding != nil {
			ways = append(ways, "add "+strings.Join(padding, ", "))
		}
	}
	if ways == nil {
		ways = append(ways, generalRemedy(d))
	}
	for _, other := range layoutFlags {
		if result := t.try(members, other.layout); faithful && other.layout != current && result.agrees() && result.isValid(other.layout) {
			ways = append(ways, "compile for Vulkan with "+other.flag)
			break
		}
	}
	return strings.Join(ways, "; or ")
}

func generalRemedy(d *disagreement) string {
	switch {
	case d.form == formElement:
		return "use a type whose vectors have 1, 2 or 4 components, such as float4 for float3"
	case d.form == formStruct && slices.ContainsFunc(d.vulkan.Fields, func(f abi.Field) bool { return f.Placed }):
		return "replace vk::offset, which Direct3D ignores, with padding members"
	}
	return "declare the member that differs, or the one before it, with vectors of 4 components, as in float4 or float4x4"
}

func namesOf(members []layout.Member) string {
	var names []string
	for _, m := range members {
		if !m.Base {
			names = append(names, m.Name)
		}
	}
	return strings.Join(names, ", ")
}

// An outcome is the result of a trial. Its structs are nil if there is no such layout.
type outcome struct {
	sharedData
	first *disagreement
}

func (t *trial) try(members []layout.Member, vulkan abi.VulkanLayout) outcome {
	t.tried++
	uniform, rules := vulkan.Rules()
	if t.data.isUniform {
		rules = uniform
	}
	o := outcome{sharedData: t.data}
	o.direct3D, o.vulkan = t.layOut(members, t.data.rules), t.layOut(members, rules)
	if o.exists() {
		compareData(o.sharedData, func(d *disagreement) { o.first = d })
	}
	return o
}

func (t *trial) layOut(members []layout.Member, rules abi.Rules) abi.Type {
	var l layout.Layouter
	l.Reset(&t.types, layout.Options{Rules: layout.Rules(rules), TrustOffsets: true})
	if t.data.form == formBuffer {
		fields, _, err := l.Fields(members)
		if err != nil {
			return abi.Type{}
		}
		return structOf("", fields, 0)
	}
	array, _ := l.Describe(t.types.Array(t.types.Struct("", members), 2))
	if !t.stride {
		array.Stride = 0
	}
	return abi.Type{Stride: array.Stride, Struct: array.Struct}
}

func (o outcome) exists() bool { return o.direct3D.Struct != nil && o.vulkan.Struct != nil }
func (o outcome) agrees() bool { return o.exists() && o.first == nil }

func (o outcome) matches(d *disagreement) bool {
	return o.first != nil && slices.Equal(o.first.differences, d.differences)
}

func (o outcome) isValid(vulkan abi.VulkanLayout) bool {
	return newBlockValidator(vulkan).resource(&abi.Resource{Fields: o.vulkan.Struct.Fields}) == nil
}

// reorder gives an order under which the targets agree, as near to the present one as
// a depth-first search finds it, or nil.
func (t *trial) reorder(members []layout.Member, vulkan abi.VulkanLayout) []layout.Member {
	if len(members) > maxReordered || slices.ContainsFunc(members, func(m layout.Member) bool { return m.Bitfield }) {
		return nil
	}
	var extend func(placed, rest []layout.Member) []layout.Member
	extend = func(placed, rest []layout.Member) []layout.Member {
		for i, m := range rest {
			isRepeat := slices.ContainsFunc(rest[:i], func(other layout.Member) bool { return other.Type == m.Type })
			if isRepeat || i > 0 && rest[0].Base || t.tried > maxTrials {
				continue
			}
			next := append(slices.Clip(placed), m)
			result := t.try(next, vulkan)
			switch {
			case len(rest) == 1 && result.agrees() && result.isValid(vulkan):
				return next
			case len(rest) == 1, !result.exists(), result.first != nil && result.first.firstMoved != "":
				continue
			}
			if order := extend(next, slices.Delete(slices.Clone(rest), i, i+1)); order != nil {
				return order
			}
		}
		return nil
	}
	return extend(nil, members)
}

// pad describes the members to add so that the targets agree, or gives nil. It moves
// the first member that differs to the later of its two offsets, and goes on from there.
func (t *trial) pad(members []layout.Member, vulkan abi.VulkanLayout) (added []string) {
	members = slices.Clone(members)
	for len(added) <= maxPaddings && len(members) <= maxPadded {
		result := t.try(members, vulkan)
		if result.agrees() && result.isValid(vulkan) {
			return added
		}
		if result.first == nil || result.first.direct3D != result.direct3D.Struct {
			return nil
		}
		// The padding goes before member i, and fills the bytes from start to end.
		a, b := result.direct3D.Struct.Fields, result.vulkan.Struct.Fields
		i := slices.IndexFunc(members, func(m layout.Member) bool { return m.Name == result.first.firstMoved })
		var end uint32
		where := "at the end"
		switch {
		case len(a) != len(members) || len(b) != len(members), i == 0:
			return nil
		case i > 0:
			end, where = max(a[i].Offset, b[i].Offset), sprintf("before %q", members[i].Name)
		default:
			i, end = len(members), max(result.direct3D.Stride, result.vulkan.Stride)
		}
		start := a[i-1].Offset + a[i-1].Type.Size
		if end <= start {
			return nil
		}
		pad := padding(start, end)
		name := fmt.Sprint("pad", len(added))
		members = slices.Insert(members, i, layout.Member{Name: name, Type: t.types.Import(pad)})
		added = append(added, fmt.Sprintf("%s %s %s", pad.Name(), name, where))
	}
	return nil
}

// padding gives the largest type that fills bytes from start towards end, within one row.
func padding(start, end uint32) abi.Type {
	if start%4 != 0 || end-start < 4 {
		return abi.Type{Scalar: abi.ScalarUint16}
	}
	words := uint16(min(end-start, 16-start%16) / 4)
	if words == 1 {
		words = 0
	}
	return abi.Type{Scalar: abi.ScalarUint32, Columns: words}
}
