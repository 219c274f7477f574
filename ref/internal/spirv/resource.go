package spirv

import (
	"math"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

func storageClassOf(variable *object) uint32 { return variable.operands[2] }

// valueType gives the type of what a variable holds.
func (m *module) valueType(variable *object) *object {
	pointer := m.object(variable.operands[0])
	if variable.op != "Variable" || pointer.op != "TypePointer" {
		m.fail(abi.FaultUnsupported, variable.at, "a variable is not a typed pointer")
		return &object{}
	}
	return m.object(pointer.operands[2])
}

// resources describes those of the variables that a program binds, and gives the variable of each.
func (m *module) resources(variables []*object) (list []abi.Resource, bound []*object) {
	described := map[*object]*abi.Resource{}
	named := map[string]*object{}
	for _, v := range variables {
		switch class := storageClassOf(v); {
		case m.err != nil, v.has(builtIn):
		case class == shaderRecordBuffer:
			m.addDataType(m.valueType(v))
		case class == uniformConstant, class == uniform, class == storageBuffer, class == pushConstant:
			described[v], bound = m.resource(v), append(bound, v)
			named[described[v].Name] = v
		}
	}
	// A structured buffer's counter is a block of its own. A decoration leads to it, or else DXC's name for it.
	isCounter := map[*object]bool{}
	for _, v := range bound {
		r := described[v]
		counter := named["counter.var."+r.Name]
		if v.has(counterBuffer) {
			counter = m.object(v.decorations[counterBuffer])
		}
		if r.Kind == abi.KindStructuredBuffer && described[counter] != nil && described[counter].Kind == abi.KindTBuffer {
			r.Counter, r.Vulkan.CounterBinding, isCounter[counter] = true, abi.Some(counter.decorations[binding]), true
		}
	}
	bound = slices.DeleteFunc(bound, func(v *object) bool { return isCounter[v] })
	for _, v := range bound {
		list = append(list, *described[v])
	}
	return list, bound
}

func (m *module) resource(v *object) *abi.Resource {
	r := &abi.Resource{Name: v.name, Space: abi.NoSpace, Register: abi.NoRegister, Count: 1, GloballyCoherent: v.has(coherent)}
	t := m.valueType(v)
	for ; t.isArray(); t = m.element(t) {
		r.Count = abi.Count(min(uint64(r.Count)*uint64(m.length(t)), math.MaxUint32))
	}
	if r.Count == 0 {
		r.Count = abi.Unbounded
	}
	if storageClassOf(v) != pushConstant {
		r.Vulkan = abi.VulkanBinding{Set: v.decorations[descriptorSet], Binding: v.decorations[binding], InputAttachment: v.optional(inputAttachmentIndex)}
		if !v.has(binding) {
			m.fail(abi.FaultUnsupported, v.at, "a uniform has no binding")
		}
	}
	switch {
	case t.op == "TypeStruct" && storageClassOf(v) != uniformConstant:
		m.block(r, v, t)
	case t.op == "TypeSampler":
		r.Class, r.Kind, r.Vulkan.Type = abi.ClassSampler, abi.KindSampler, abi.DescriptorSampler
	case t.op == "TypeAccelerationStructure":
		r.Class, r.Kind, r.Vulkan.Type = abi.ClassSRV, abi.KindRTAccelerationStructure, abi.DescriptorAccelerationStructure
	case t.op == "TypeImage":
		m.image(r, t)
	case t.op == "TypeSampledImage" && m.element(t).op == "TypeImage":
		m.image(r, m.element(t))
		if r.Vulkan.Type == abi.DescriptorSampledImage {
			r.Vulkan.Type = abi.DescriptorCombinedImageSampler
		}
	default:
		m.fail(abi.FaultUnsupported, v.at, "unknown kind of descriptor")
	}
	return r
}

// The values of Dim (3.8).
const dim1D, dim2D, dim3D, dimCube, dimBuffer, dimSubpassData = 0, 1, 2, 3, 5, 6

var (
	singleImages = map[uint32]abi.Kind{
		dim1D: abi.KindTexture1D, dim2D: abi.KindTexture2D, dim3D: abi.KindTexture3D, dimCube: abi.KindTextureCube,
		dimBuffer: abi.KindTypedBuffer, dimSubpassData: abi.KindTexture2D,
	}
	arrayedImages = map[uint32]abi.Kind{dim1D: abi.KindTexture1DArray, dim2D: abi.KindTexture2DArray, dimCube: abi.KindTextureCubeArray}
	multisampled  = map[abi.Kind]abi.Kind{abi.KindTexture2D: abi.KindTexture2DMS, abi.KindTexture2DArray: abi.KindTexture2DMSArray}
	channels      = map[abi.Scalar]abi.Component{
		abi.ScalarFloat16: abi.ComponentF16, abi.ScalarFloat32: abi.ComponentF32, abi.ScalarFloat64: abi.ComponentF64,
		abi.ScalarInt16: abi.ComponentI16, abi.ScalarInt32: abi.ComponentI32, abi.ScalarInt64: abi.ComponentI64,
		abi.ScalarUint16: abi.ComponentU16, abi.ScalarUint32: abi.ComponentU32, abi.ScalarUint64: abi.ComponentU64,
	}
)

// image reads OpTypeImage, whose operands are the result, the sampled type, Dim, Depth,
// Arrayed, MS, Sampled and the format. Sampled is 2 for an image that is used without a sampler.
func (m *module) image(r *abi.Resource, t *object) {
	dim, withoutSampler := t.operands[2], t.operands[6] == 2
	r.Kind, r.Component = singleImages[dim], channels[scalarOf(m.element(t))]
	if t.operands[4] != 0 {
		r.Kind = arrayedImages[dim]
	}
	if t.operands[5] != 0 && multisampled[r.Kind] != abi.KindInvalid {
		r.Kind = multisampled[r.Kind]
	}
	if r.Kind == abi.KindInvalid {
		m.fail(abi.FaultUnsupported, t.at, "unknown shape of image")
	}
	switch {
	case dim == dimSubpassData:
		r.Class, r.Vulkan.Type = abi.ClassSRV, abi.DescriptorInputAttachment
	case dim == dimBuffer && withoutSampler:
		r.Class, r.Vulkan.Type = abi.ClassUAV, abi.DescriptorStorageTexelBuffer
	case dim == dimBuffer:
		r.Class, r.Vulkan.Type = abi.ClassSRV, abi.DescriptorUniformTexelBuffer
	case withoutSampler:
		r.Class, r.Vulkan.Type = abi.ClassUAV, abi.DescriptorStorageImage
	default:
		r.Class, r.Vulkan.Type = abi.ClassSRV, abi.DescriptorSampledImage
	}
}

// block describes a buffer or push constants. Before SPIR-V 1.3 a storage buffer is in the
// Uniform class, and its struct is decorated as a BufferBlock.
func (m *module) block(r *abi.Resource, v, t *object) {
	s := m.structOf(t)
	if m.err != nil {
		return
	}
	// The members of a cbuffer, or of a GLSL block without an instance name, are the buffer's
	// own. Otherwise there is a variable, which is its only field.
	r.Fields, r.Size = s.Fields, (s.Size+15)/16*16
	variable := []abi.Field{{Name: v.name, Type: abi.Type{Size: s.Size, Struct: s}}}
	if v.name == "" || v.name == strings.TrimPrefix(t.name, "type.") {
		variable = s.Fields
	}
	if v.name == "" {
		r.Name = s.Name
	}
	switch {
	case storageClassOf(v) == pushConstant:
		r.Class, r.Kind, r.Vulkan.Type, r.Fields, r.Size = abi.ClassCBV, abi.KindCBuffer, abi.DescriptorPushConstant, variable, (s.Size+3)/4*4
		return
	case storageClassOf(v) == uniform && !t.has(bufferBlock):
		r.Class, r.Kind, r.Vulkan.Type, r.Fields = abi.ClassCBV, abi.KindCBuffer, abi.DescriptorUniformBuffer, variable
		return
	}
	r.Class, r.Vulkan.Type = abi.ClassSRV, abi.DescriptorStorageBuffer
	for i := range s.Fields {
		if !v.has(nonWritable) && !t.member(uint32(i)).has(nonWritable) {
			r.Class = abi.ClassUAV
		}
	}
	isJustAnArray := len(s.Fields) == 1 && s.Fields[0].Offset == 0 && m.element(t).op == "TypeRuntimeArray"
	switch {
	case isJustAnArray && strings.HasSuffix(t.name, "ByteAddressBuffer"):
		r.Kind, r.Fields, r.Size = abi.KindRawBuffer, nil, 0
	case isJustAnArray:
		array := m.element(t)
		element := m.layout(m.element(array), t.member(0), array.at)
		r.Kind, r.Fields, r.Size, r.Element, r.Stride = abi.KindStructuredBuffer, nil, 0, &element, array.decorations[arrayStride]
		if element.Struct != nil && element.Dims == nil && element.Size < r.Stride { // The padding counts as the struct's own.
			element.Size, element.Struct = r.Stride, &abi.Struct{Name: element.Struct.Name, Size: r.Stride, Fields: element.Struct.Fields}
		}
	case strings.HasPrefix(t.name, "type.TextureBuffer."):
		r.Kind, r.Fields = abi.KindTBuffer, variable
	default:
		r.Kind = abi.KindTBuffer
	}
}
