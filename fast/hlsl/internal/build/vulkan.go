package build

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// The files named vulkan follow DXC's SPIR-V back end, mostly its DeclResultIdMapper. First
// the entry points are analyzed to find what is used. Then each resource is described,
// bindings are assigned, and the list is changed into the one that the module has.

// Vulkan holds the flags that apply under -spirv.
type Vulkan struct {
	Layout       abi.VulkanLayout
	MinorVersion int // of SPIR-V
	EntryName    string

	Shifts    map[RegisterKey]uint32 // by letter and space; NoSpace stands for all
	AutoShift bool                   // the shifts apply to automatic bindings too
	Registers map[RegisterKey]Slot   // -fvk-bind-register, which replaces all other ways
	Globals   *Slot
	Heaps     [numHeaps]*Slot

	NativeHeaps         bool // the descriptor heaps take no bindings
	FlattenArrays       bool
	KeepUnused          bool
	LegacyMatrixOrder   bool
	AlphabeticLocations bool
}

// A RegisterKey is a register in its space.
type RegisterKey struct {
	Letter byte
	Space  abi.Space
	Number uint32
}

// A Slot is a binding in its set.
type Slot struct{ Set, Binding uint32 }

// A Heap is one of the arrays of descriptors that stand in for Direct3D's heaps.
type Heap uint8

// The heaps, in the order in which they are given bindings.
const (
	ResourceHeap Heap = iota
	SamplerHeap
	CounterHeap
	numHeaps
)

// finishVulkan completes a shader whose entry points have been analyzed.
func (b *Builder) finishVulkan() {
	s, v := &b.shader, b.opts.Vulkan
	s.Target, s.VulkanLayout = abi.TargetVulkan, v.Layout
	if s.Entry != "" {
		s.Entry = cmp.Or(v.EntryName, s.Entry)
	}
	for i, r := range b.declared {
		if b.text.Full() {
			return
		}
		s.Resources[i].Unused = s.Resources[i].Unused && !v.KeepUnused
		b.describeForVulkan(&s.Resources[i], r)
	}
	b.markMembers()
	b.checkCopiedBuffers()
	uses := b.walkAsDXC()
	heaps := b.heapResources(uses)
	if !b.text.Failed() {
		b.assignBindings(uses, heaps)
		b.checkCombined()
	}
	b.dataTypes()
	if !b.text.Failed() {
		b.listAsModule(heaps)
		b.pointedTypes()
	}
	if v.LegacyMatrixOrder && slices.ContainsFunc(s.Types, func(d abi.DataType) bool { return d.Rules == abi.RulesStructured }) {
		e := b.text.Error(0, source.CodeVulkanUnsupported, "dxabi does not follow -fspv-use-legacy-buffer-matrix-order, which changes what Load<T> reads")
		e.Fix = "drop the flag, and declare the matrices row_major"
	}
}

var saysNothing = sema.VulkanResource{VulkanAttributes: new(types.VulkanAttributes), Space: abi.NoSpace}

// vulkanOf gives what r says about its binding. $Globals, and a part of a struct, say nothing.
func vulkanOf(r *sema.Resource) *sema.VulkanResource {
	if r.Vulkan == nil {
		return &saysNothing
	}
	return r.Vulkan
}

func (b *Builder) describeForVulkan(out *abi.Resource, r *sema.Resource) {
	v := vulkanOf(r)
	out.Vulkan.InputAttachment = v.InputAttachment
	switch {
	case v.Role == sema.RoleSpecConstant, v.Role == sema.RoleResourceStruct:
	case r.Type == nil || r.Type.IsBufferView():
		b.describeBlock(out, r, v.Role)
	default:
		b.describeDescriptor(out, r.Type, r)
	}
	if r.Buffer != nil && (out.Vulkan.Type == abi.DescriptorUniformBuffer || out.Vulkan.Type == abi.DescriptorStorageBuffer) {
		b.text.Error(r.Pos, source.CodeVulkanUnsupported, "for Vulkan, DXC does not support a buffer such as %q inside a struct", r.Name).Fix = "declare it on its own"
	}
	if v.Combined {
		out.Vulkan.Type = abi.DescriptorCombinedImageSampler
	}
}

// memberName gives the name of a buffer's member, which in a module has no namespace.
func (b *Builder) memberName(m *sema.Member) string {
	if b.opts.Vulkan == nil {
		return m.FullName
	}
	return m.FullName[strings.LastIndexByte(m.FullName, ':')+1:]
}

// describeBlock lays out a buffer of members. In $Globals, DXC first places those that
// have a register, in the order of their registers.
func (b *Builder) describeBlock(out *abi.Resource, r *sema.Resource, role sema.VulkanRole) {
	out.Vulkan.Type = abi.DescriptorUniformBuffer
	kind := out.Kind
	switch {
	case role != sema.RoleDescriptor:
		out.Vulkan.Type, kind = abi.DescriptorPushConstant, abi.KindStructuredBuffer
	case kind == abi.KindTBuffer:
		out.Vulkan.Type = abi.DescriptorStorageBuffer
	}
	order := make([]int, len(r.Members))
	for i := range order {
		order[i] = i
	}
	if r == b.unit.Resources[0] {
		rank := func(i int) int64 {
			if r.Members[i].PlacedAt == 0 {
				return math.MaxInt64
			}
			return int64(r.Members[i].Offset)
		}
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(rank(i), rank(j)) })
	}
	b.members = b.members[:0]
	for _, i := range order {
		m := &r.Members[i]
		member := b.unit.Layouts.VulkanMember(m.Field, b.memberName(m))
		member.Placed, member.Offset = m.PlacedAt != 0, m.Offset
		if member.Placed {
			b.checkComponent(m)
		}
		b.members = append(b.members, member)
	}
	fields, end, err := b.unit.Layouts.VulkanBuffer(b.members, sema.VulkanRules(b.opts.Vulkan.Layout, kind))
	if err != nil {
		b.text.Add(b.unit.Layouts.Explain(err, r.Pos))
		return
	}
	out.Fields, out.Size = fields, (end+15)&^15
	if out.Vulkan.Type == abi.DescriptorPushConstant {
		out.Size = (end + 3) &^ 3
	}
	if !slices.IsSorted(order) && len(fields) == len(order) {
		out.Fields = make([]abi.Field, len(fields))
		for k, i := range order {
			out.Fields[i] = fields[k]
		}
	}
}

// describeDescriptor describes a resource of type t that is not a block of members.
func (b *Builder) describeDescriptor(out *abi.Resource, t *types.Type, r *sema.Resource) {
	isUAV := out.Class == abi.ClassUAV
	out.Vulkan.Type = abi.DescriptorSampledImage
	switch {
	case out.Kind == abi.KindStructuredBuffer, out.Kind == abi.KindRawBuffer:
		out.Vulkan.Type = abi.DescriptorStorageBuffer
	case out.Kind == abi.KindSampler:
		out.Vulkan.Type = abi.DescriptorSampler
	case out.Kind == abi.KindRTAccelerationStructure:
		out.Vulkan.Type = abi.DescriptorAccelerationStructure
	case out.Kind == abi.KindTypedBuffer && isUAV:
		out.Vulkan.Type = abi.DescriptorStorageTexelBuffer
	case out.Kind == abi.KindTypedBuffer:
		out.Vulkan.Type = abi.DescriptorUniformTexelBuffer
	case isUAV:
		out.Vulkan.Type = abi.DescriptorStorageImage
	case t.Object.IsSubpassInput():
		out.Vulkan.Type = abi.DescriptorInputAttachment
	case t.Object.IsSampledTexture():
		out.Vulkan.Type = abi.DescriptorCombinedImageSampler
	}
	if out.Kind != abi.KindStructuredBuffer {
		b.describeTyped(out, t)
		b.checkTypedForVulkan(out, r)
		return
	}
	out.RasterizerOrdered = t.Object.Traits().Ordered
	declared := types.Declared{Type: t.Elem, Modifiers: t.Norm}
	if !b.unit.Complete(types.Field{Declared: declared, Pos: r.Pos}) {
		return
	}
	element, stride, ok := b.unit.Layouts.VulkanElement(declared, sema.VulkanRules(b.opts.Vulkan.Layout, out.Kind), r.Pos)
	if ok {
		out.Element, out.Stride = b.elements.New(element), stride
	}
}

// checkTypedForVulkan applies DXC's checks of a texture that is not an array, whether or not it is used.
func (b *Builder) checkTypedForVulkan(out *abi.Resource, r *sema.Resource) {
	switch {
	case out.Count != 1 || r.Buffer != nil:
	case out.Feedback != abi.FeedbackNone:
		b.text.Error(r.Pos, source.CodeVulkanUnsupported, "for Vulkan, DXC does not support the feedback texture %q", r.Name).Fix = "declare it only if __spirv__ is not defined"
	case out.Element != nil && out.Element.Scalar == abi.ScalarFloat16 && !r.Type.Object.IsVulkanOnly():
		b.text.Error(r.Pos, source.CodeVulkanUnsupported, "for Vulkan, the elements of %q cannot be 16-bit floats", r.Name).Fix = "declare them as float"
	}
}

// checkCombined refuses one half of a combined image sampler without the other.
func (b *Builder) checkCombined() {
	type half struct {
		at        Slot
		isSampler bool
	}
	halves := map[half]bool{}
	halfOf := func(i int) half {
		out := &b.shader.Resources[i]
		return half{Slot{out.Vulkan.Set, out.Vulkan.Binding}, out.Class == abi.ClassSampler}
	}
	for i, r := range b.declared {
		if vulkanOf(r).Combined {
			halves[halfOf(i)] = true
		}
	}
	for i, r := range b.declared {
		if h := halfOf(i); vulkanOf(r).Combined && !halves[half{h.at, !h.isSampler}] {
			e := b.text.Error(r.Pos, source.CodeAttribute, "%q is half of a combined image sampler, but there is no other half at %v", r.Name, b.shader.Resources[i].Vulkan)
			e.Fix = "give a texture and a sampler vk::combinedImageSampler and the same binding"
		}
	}
}

// listAsModule changes the resources into those that a module has: what takes no
// descriptor moves elsewhere, structs and flattened arrays are split, and heaps are added.
func (b *Builder) listAsModule(heaps []heapResource) {
	s := &b.shader
	var list []abi.Resource
	became := make([][]uint32, len(s.Resources)) // the new indexes of each
	add := func(from int, r abi.Resource) {
		became[from], list = append(became[from], uint32(len(list))), append(list, r)
	}
	var pushConstants *sema.Resource
	for i, r := range b.declared {
		switch v, out := vulkanOf(r), s.Resources[i]; {
		case v.Role == sema.RoleSpecConstant:
			s.SpecConstants = append(s.SpecConstants, specConstant(&out, r, b.unit.Layouts.Stored(r.Members[0].Scalar)))
		case v.Role == sema.RoleShaderRecord:
			s.Types = append(s.Types, shaderRecord(&out, sema.VulkanRules(s.VulkanLayout, abi.KindStructuredBuffer)))
		case v.Role == sema.RoleResourceStruct:
			splitter := structSplitter{Builder: b, parts: v.Parts, next: out.Vulkan, binding: out.Binding, add: add}
			splitter.split(v.Declared, r.Name)
		case v.Role == sema.RolePushConstant && pushConstants != nil:
			b.text.Also(b.text.Error(r.Pos, source.CodeAttribute, "a shader can have only one block of push constants"), pushConstants.Pos, "the other is here")
		case v.Role == sema.RolePushConstant:
			pushConstants, out.Binding = r, abi.BindingNone
			add(i, out)
		case r.Buffer == nil && b.isDescriptor(r):
			b.flatten(out, v.Declared, func(part abi.Resource) { add(i, part) })
		}
	}
	for i := range s.Functions {
		f := &s.Functions[i]
		old := f.ResourceIndexes
		f.ResourceIndexes, f.Resources = nil, nil
		for _, index := range old {
			f.ResourceIndexes = append(f.ResourceIndexes, became[index]...)
		}
		for k, heap := range heaps {
			if f.Features&heap.feature() != 0 {
				f.ResourceIndexes = append(f.ResourceIndexes, uint32(len(list)+k))
			}
		}
		slices.Sort(f.ResourceIndexes)
		f.ResourceIndexes = slices.Compact(f.ResourceIndexes)
	}
	for _, heap := range heaps {
		list = append(list, heap.Resource)
	}
	for i := range s.Functions {
		for _, index := range s.Functions[i].ResourceIndexes {
			s.Functions[i].Resources = append(s.Functions[i].Resources, list[index].Name)
		}
	}
	s.Resources = list
}

// isDescriptor reports whether DXC makes a variable with a binding of r.
func (b *Builder) isDescriptor(r *sema.Resource) bool {
	v := vulkanOf(r)
	switch {
	case v.Role != sema.RoleDescriptor:
		return v.Role == sema.RoleResourceStruct
	case r.Type == nil:
		return len(r.Members) > 0
	}
	return !v.InputAttachment.Valid || b.opts.Stage == abi.StagePixel || b.opts.Stage == abi.StageNone
}

// flatten gives r to add or, under -fspv-flatten-resource-arrays, each element of it with
// a binding of its own and one index, however many dimensions its declared type t has.
func (b *Builder) flatten(r abi.Resource, t *types.Type, add func(abi.Resource)) {
	if !b.opts.Vulkan.FlattenArrays || t == nil || t.Kind != types.KindArray || r.Count == abi.Unbounded {
		add(r)
		return
	}
	element := r
	element.Count = 1
	for i := range int64(r.Count) {
		element.Name = r.Name + "[" + strconv.FormatInt(i, 10) + "]"
		if len(r.Fields) == 1 { // The one member of a ConstantBuffer<T> has the buffer's name.
			element.Fields = []abi.Field{r.Fields[0]}
			element.Fields[0].Name = element.Name
		}
		add(element)
		element.Vulkan.Binding++
		if element.Vulkan.CounterBinding.Valid {
			element.Vulkan.CounterBinding.Value++
		}
	}
}

// A structSplitter gives the resources in a struct their names and bindings, which follow
// the struct's own (spirv-opt: DescriptorScalarReplacement).
type structSplitter struct {
	*Builder
	parts   []*sema.Resource // those that are left, one for each element of an array
	next    abi.VulkanBinding
	binding abi.Binding
	add     func(from int, r abi.Resource)
}

func (s *structSplitter) split(t *types.Type, name string) {
	switch {
	case !t.HasObjects():
	case t.Kind == types.KindStruct:
		for _, f := range t.Record.Fields {
			s.split(f.Type, name+"."+s.unit.Layouts.FieldName(f))
		}
	case t.Kind == types.KindArray && t.Innermost().Kind == types.KindStruct:
		for i := range t.Components() / max(t.Innermost().Components(), 1) { // All dimensions are one.
			s.split(t.Innermost(), name+"["+strconv.FormatInt(i, 10)+"]")
		}
	case int64(len(s.parts)) >= t.Components() && t.Components() > 0:
		elements := s.parts[:t.Components()]
		from := elements[max(slices.IndexFunc(elements, func(e *sema.Resource) bool { return !s.shader.Resources[e.Index].Unused }), 0)].Index
		r := s.shader.Resources[from]
		r.Name, r.Count, r.Binding, r.Vulkan.Set, r.Vulkan.Binding = name, abi.Count(len(elements)), s.binding, s.next.Set, s.next.Binding
		s.add(from, r)
		s.parts = s.parts[len(elements):]
		s.next.Binding += uint32(len(elements))
	}
}

func specConstant(out *abi.Resource, r *sema.Resource, scalar abi.Scalar) abi.SpecConstant {
	c := abi.SpecConstant{Name: r.Name, ID: r.Vulkan.ConstantID.Value, Type: scalar, Bits: uint64(uint32(r.Vulkan.Default.Int())), Pos: out.Pos}
	if r.Members[0].Scalar.IsFloat() {
		c.Bits = uint64(math.Float32bits(float32(r.Vulkan.Default.Float())))
	}
	return c
}

// shaderRecord gives the data of a shader record buffer, which takes no descriptor.
func shaderRecord(out *abi.Resource, rules abi.Rules) abi.DataType {
	data := abi.DataType{Name: out.Name, Rules: rules, Uses: []abi.Position{out.Pos}, Unused: out.Unused}
	data.Type = abi.Type{Size: out.Size, Struct: &abi.Struct{Name: out.Name, Size: out.Size, Fields: out.Fields}}
	if len(out.Fields) == 1 && out.Fields[0].Name == out.Name && out.Fields[0].Type.Struct != nil {
		data.Name, data.Type = out.Fields[0].Type.Name(), out.Fields[0].Type
	}
	return data
}

// requestedRules gives those of the target for a type that is asked for as a constant
// buffer or as a structured buffer's element.
func (b *Builder) requestedRules(rules abi.Rules) abi.Rules {
	switch {
	case b.opts.Vulkan == nil || types.IsVulkan(rules):
		return rules
	case rules == abi.RulesCBuffer:
		return sema.VulkanRules(b.opts.Vulkan.Layout, abi.KindCBuffer)
	}
	return sema.VulkanRules(b.opts.Vulkan.Layout, abi.KindStructuredBuffer)
}

// pointedTypes lists the structs that the buffers' vk::BufferPointers lead to.
func (b *Builder) pointedTypes() {
	rules := sema.VulkanRules(b.opts.Vulkan.Layout, abi.KindStructuredBuffer)
	listed := map[string]bool{}
	for _, d := range b.shader.Types {
		listed[d.Name] = listed[d.Name] || d.Rules == rules
	}
	for i := 0; i < len(b.unit.Layouts.Pointees()) && !b.text.Full(); i++ {
		t := b.unit.Layouts.Pointees()[i]
		if t.Kind != types.KindStruct || listed[t.Record.Name] {
			continue
		}
		listed[t.Record.Name] = true
		described, _ := b.layOut(t, rules, t.Record.Pos)
		b.shader.Types = append(b.shader.Types, abi.DataType{Name: t.Record.Name, Rules: rules, Type: described})
	}
}
