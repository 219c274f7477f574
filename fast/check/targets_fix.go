package check

import (
	"cmp"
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
	maxRetyped   = 32 // members that might be given another type
)

var layoutFlags = [...]struct {
	layout abi.VulkanLayout
	flag   string
}{{abi.VulkanLayoutDX, "-fvk-use-dx-layout"}, {abi.VulkanLayoutScalar, "-fvk-use-scalar-layout"}}

// A structUse is a kind of place in which a struct lies.
type structUse struct {
	rules     abi.Rules // Direct3D's
	isUniform bool      // Vulkan lays it out as a uniform buffer
	hasStride bool      // its stride must agree too
}

// usesOf gives the kinds of place that hold each struct. A fix has to work in all of them.
func usesOf(pairs []sharedData) map[structIdentity][]structUse {
	uses := map[structIdentity][]structUse{}
	for _, data := range pairs {
		note := func(t *abi.Type) {
			if t.Struct == nil {
				return
			}
			key, use := identityOf(t.Struct), structUse{data.rules, data.isUniform, t.Stride != 0 && (t.Dims == nil || t.Elements() > 1)}
			if !slices.Contains(uses[key], use) {
				uses[key] = append(uses[key], use)
			}
		}
		note(&data.direct3D)
		eachField(data.direct3D.Struct, map[*abi.Struct]bool{}, func(f *abi.Field) { note(&f.Type) })
	}
	return uses
}

// eachField visits the members of s and of the structs in it, once for each struct.
func eachField(s *abi.Struct, seen map[*abi.Struct]bool, visit func(*abi.Field)) {
	if s == nil || seen[s] {
		return
	}
	seen[s] = true
	for i := range s.Fields {
		visit(&s.Fields[i])
		eachField(s.Fields[i].Type.Struct, seen, visit)
	}
}

// A trial lays out variations of one struct under both targets.
type trial struct {
	form  dataForm
	uses  []structUse
	types layout.Types
	tried int
}

// remedy gives ways to make a struct agree that have been tried under both targets.
func remedy(d *disagreement, data sharedData, uses []structUse, current abi.VulkanLayout) string {
	reported := structUse{data.rules, data.isUniform, d.hasStride}
	t := &trial{form: d.form, uses: []structUse{reported}}
	for _, use := range uses {
		if use != reported && d.form == formStruct {
			t.uses = append(t.uses, use)
		}
	}
	members := t.types.ImportFields(d.direct3D.Fields)
	// What reflection loses, or #ifdef changes, can make the members here differ from the source's.
	faithful := t.tryIn(reported, members, current).matches(d)
	var way string
	if faithful && d.form != formElement && !slices.ContainsFunc(members, func(m layout.Member) bool { return m.Placed }) {
		way = t.rewrite(d.direct3D.Fields, members, current)
	}
	way = cmp.Or(way, generalRemedy(d))
	for _, other := range layoutFlags {
		if faithful && other.layout != current && t.works(members, other.layout) && !(other.layout == abi.VulkanLayoutDX && mayNotBeCopied(data)) {
			return way + "; or compile for Vulkan with " + other.flag
		}
	}
	return way
}

// rewrite describes the cheapest change to a struct that works, or gives "".
func (t *trial) rewrite(fields []abi.Field, members []layout.Member, vulkan abi.VulkanLayout) string {
	if order := t.reorder(members, vulkan); order != nil {
		return "order the members as " + namesOf(order)
	}
	var steps []string
	padding, works := t.pad(members, vulkan)
	if !works {
		steps, padding = t.retype(fields, members, vulkan)
	}
	if padding != nil {
		steps = append(steps, "add "+strings.Join(padding, ", "))
	}
	return strings.Join(steps, ", and ")
}

// mayNotBeCopied reports whether DXC may make an invalid module of a buffer under -fvk-use-dx-layout.
// It does for a matrix that is stored as several one-number vectors, together with bools or bitfields.
func mayNotBeCopied(data sharedData) bool {
	var splitVector, uncopyable bool
	eachField(data.direct3D.Struct, map[*abi.Struct]bool{}, func(f *abi.Field) {
		t := &f.Type
		splitVector = splitVector || t.Major == abi.MajorColumn && t.Rows == 1 && t.Columns > 1 || t.Major == abi.MajorRow && t.Columns == 1 && t.Rows > 1
		uncopyable = uncopyable || t.Scalar == abi.ScalarBool || f.BitOffset != 0
	})
	return data.rules == abi.RulesCBuffer && splitVector && uncopyable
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

// try gives the outcome in the first use where a member has moved, or else in one that does not agree.
func (t *trial) try(members []layout.Member, vulkan abi.VulkanLayout) (worst outcome) {
	t.tried++
	for i, use := range t.uses {
		o := t.tryIn(use, members, vulkan)
		if !o.exists() || o.first != nil && o.first.firstMoved != "" {
			return o
		}
		if i == 0 || worst.agrees() {
			worst = o
		}
	}
	return worst
}

// works reports whether the targets agree in every use, with layouts that validation accepts.
func (t *trial) works(members []layout.Member, vulkan abi.VulkanLayout) bool {
	return !slices.ContainsFunc(t.uses, func(use structUse) bool {
		o := t.tryIn(use, members, vulkan)
		return !o.agrees() || !o.isValid(vulkan)
	})
}

func (t *trial) tryIn(use structUse, members []layout.Member, vulkan abi.VulkanLayout) outcome {
	uniform, rules := vulkan.Rules()
	if use.isUniform {
		rules = uniform
	}
	o := outcome{sharedData: sharedData{form: t.form}}
	o.direct3D, o.vulkan = t.layOut(members, use.rules, use.hasStride), t.layOut(members, rules, use.hasStride)
	if o.exists() {
		compareData(o.sharedData, func(d *disagreement) { o.first = d })
	}
	return o
}

func (t *trial) layOut(members []layout.Member, rules abi.Rules, hasStride bool) abi.Type {
	var l layout.Layouter
	l.Reset(&t.types, layout.Options{Rules: layout.Rules(rules), TrustOffsets: true})
	if t.form == formBuffer {
		fields, _, err := l.Fields(members)
		if err != nil {
			return abi.Type{}
		}
		return structOf("", fields, 0)
	}
	array, _ := l.Describe(t.types.Array(t.types.Struct("", members), 2))
	if !hasStride {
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
			case len(rest) == 1 && result.agrees() && t.works(next, vulkan):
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

// pad describes the members to add so that the targets agree, if there are such. It moves
// the first member that differs to the later of its two offsets, and goes on from there.
func (t *trial) pad(members []layout.Member, vulkan abi.VulkanLayout) (added []string, works bool) {
	members = slices.Clone(members)
	for len(added) <= maxPaddings && len(members) <= maxPadded {
		result := t.try(members, vulkan)
		if result.agrees() && t.works(members, vulkan) {
			return added, true
		}
		if result.first == nil || result.first.direct3D != result.direct3D.Struct {
			return nil, false
		}
		// The padding goes before member i, and fills the bytes from start to end.
		a, b := result.direct3D.Struct.Fields, result.vulkan.Struct.Fields
		i := slices.IndexFunc(members, func(m layout.Member) bool { return m.Name == result.first.firstMoved })
		var end uint32
		where := "at the end"
		switch {
		case len(a) != len(members) || len(b) != len(members), i == 0:
			return nil, false
		case i > 0:
			end, where = max(a[i].Offset, b[i].Offset), sprintf("before %q", members[i].Name)
		default:
			i, end = len(members), max(result.direct3D.Stride, result.vulkan.Stride)
		}
		start := a[i-1].Offset + a[i-1].Type.Size
		if end <= start {
			return nil, false
		}
		pad := padding(start, end)
		name := padName(members)
		members = slices.Insert(members, i, layout.Member{Name: name, Type: t.types.Import(pad)})
		added = append(added, fmt.Sprintf("%s %s %s", pad.Name(), name, where))
	}
	return nil, false
}

// padName gives the first of pad0, pad1 and so on that no member has.
func padName(members []layout.Member) string {
	for n := 0; ; n++ {
		name := fmt.Sprint("pad", n)
		if !slices.ContainsFunc(members, func(m layout.Member) bool { return m.Name == name }) {
			return name
		}
	}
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
