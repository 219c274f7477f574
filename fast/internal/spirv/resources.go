package spirv

import (
	"bytes"
	"math"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

// counterPrefix starts the name that DXC gives the counter of a structured buffer.
const counterPrefix = "counter.var."

// pointee gives the type of a variable's value.
func (r *Reader) pointee(v *entity) *entity {
	pointer := r.operand(v, 1)
	if v.op != opVariable || pointer.op != opTypePointer {
		r.fail(abi.FaultUnsupported, v.definition, "a variable's type is undefined, or is not a typed pointer")
		return &r.entities[0]
	}
	return r.operand(pointer, 3)
}

// listResources describes the variables that a program binds. With reachedBy, it
// takes only those that are marked as reached by that entry point.
func (r *Reader) listResources(reachedBy int32) {
	r.resources, r.resourceIDs = r.resources[:0], r.resourceIDs[:0]
	for _, id := range r.variables {
		v := r.find(id)
		if !r.part.OK() || v.has(builtIn) || reachedBy != 0 && v.reachedBy != reachedBy {
			continue
		}
		switch class := storageClass(r.word(v.definition, 3)); class {
		case storageShaderRecord:
			r.addDataType(r.pointee(v))
		case storageUniformConstant, storageUniform, storageStorageBuffer, storagePushConstant:
			r.describeResource(v, class, &wire.Extend(&r.resources, 1)[0])
			v.resource, r.resourceIDs = int32(len(r.resources)), append(r.resourceIDs, id)
		}
	}
	if r.part.OK() {
		r.joinCounters()
	}
}

func (r *Reader) describeResource(v *entity, class storageClass, out *abi.Resource) {
	out.Name, out.Space, out.Register = r.names.String(r.nameOf(&v.annotations)), abi.NoSpace, abi.NoRegister
	out.GloballyCoherent = v.has(coherent)
	t, count := r.pointee(v), uint64(1)
	for ; isArray(t); t = r.operand(t, 2) {
		count = min(count*uint64(r.arrayLength(t)), math.MaxUint32)
	}
	out.Count = abi.Count(count)
	if count == 0 {
		out.Count = abi.Unbounded
	}
	if class != storagePushConstant {
		out.Vulkan = abi.VulkanBinding{Set: v.values[descriptorSet], Binding: v.values[binding], InputAttachment: v.optional(inputAttachment)}
		if !v.has(binding) {
			r.fail(abi.FaultUnsupported, v.definition, "the uniform %q has no binding, so this is not a module for Vulkan", out.Name)
		}
	}
	switch {
	case t.op == opTypeStruct && class != storageUniformConstant:
		r.describeBlock(v, t, class, out)
	case t.op == opTypeSampler:
		out.Class, out.Kind, out.Vulkan.Type = abi.ClassSampler, abi.KindSampler, abi.DescriptorSampler
	case t.op == opTypeAccelerationStructure:
		out.Kind, out.Vulkan.Type = abi.KindRTAccelerationStructure, abi.DescriptorAccelerationStructure
	case t.op == opTypeImage:
		r.describeImage(t, abi.DescriptorSampledImage, out)
	case t.op == opTypeSampledImage && r.operand(t, 2).op == opTypeImage:
		r.describeImage(r.operand(t, 2), abi.DescriptorCombinedImageSampler, out)
	default:
		r.fail(abi.FaultUnsupported, v.definition, "the uniform %q is not a kind of descriptor that dxabi knows", out.Name)
	}
}

const dimBuffer, dimSubpass = 5, 6

// imageKinds are by Dim, and then by whether the image is arrayed.
var imageKinds = [...][2]abi.Kind{
	{abi.KindTexture1D, abi.KindTexture1DArray}, {abi.KindTexture2D, abi.KindTexture2DArray}, {abi.KindTexture3D},
	{abi.KindTextureCube, abi.KindTextureCubeArray}, dimBuffer: {abi.KindTypedBuffer}, dimSubpass: {abi.KindTexture2D},
}

var components = [abi.ScalarUint8 + 1]abi.Component{
	abi.ScalarInt16: abi.ComponentI16, abi.ScalarUint16: abi.ComponentU16, abi.ScalarInt32: abi.ComponentI32, abi.ScalarUint32: abi.ComponentU32,
	abi.ScalarInt64: abi.ComponentI64, abi.ScalarUint64: abi.ComponentU64, abi.ScalarFloat16: abi.ComponentF16, abi.ScalarFloat32: abi.ComponentF32,
	abi.ScalarFloat64: abi.ComponentF64,
}

func (r *Reader) describeImage(t *entity, sampled abi.DescriptorType, out *abi.Resource) {
	at := t.definition
	dim, multisampled, storage := r.word(at, 3), r.word(at, 6) != 0, r.word(at, 7) == 2
	if dim < uint32(len(imageKinds)) {
		out.Kind = imageKinds[dim][min(r.word(at, 5), 1)]
	}
	switch {
	case out.Kind == abi.KindInvalid:
		r.fail(abi.FaultUnsupported, at, "an image is of a shape that dxabi does not know")
	case multisampled && out.Kind == abi.KindTexture2D:
		out.Kind = abi.KindTexture2DMS
	case multisampled && out.Kind == abi.KindTexture2DArray:
		out.Kind = abi.KindTexture2DMSArray
	}
	out.Component, out.Vulkan.Type = components[r.scalarOf(r.operand(t, 2))], sampled
	switch {
	case dim == dimSubpass:
		out.Vulkan.Type = abi.DescriptorInputAttachment
	case dim == dimBuffer && storage:
		out.Class, out.Vulkan.Type = abi.ClassUAV, abi.DescriptorStorageTexelBuffer
	case dim == dimBuffer:
		out.Vulkan.Type = abi.DescriptorUniformTexelBuffer
	case storage:
		out.Class, out.Vulkan.Type = abi.ClassUAV, abi.DescriptorStorageImage
	}
}

func (r *Reader) describeBlock(v, t *entity, class storageClass, out *abi.Resource) {
	s, typeName := r.describeStruct(t), r.nameOf(&t.annotations)
	if !r.part.OK() {
		return
	}
	// A block with a name of its own is given as ConstantBuffer<T> is: as one field.
	isVariable := out.Name != "" && string(bytes.TrimPrefix(typeName, []byte("type."))) != out.Name
	if out.Name == "" {
		out.Name = s.Name
	}
	out.Class, out.Kind, out.Vulkan.Type = abi.ClassCBV, abi.KindCBuffer, abi.DescriptorUniformBuffer
	out.Fields, out.Size = s.Fields, (s.Size+15)&^15
	switch {
	case class == storagePushConstant:
		out.Vulkan.Type, out.Size = abi.DescriptorPushConstant, (s.Size+3)&^3
	case class == storageStorageBuffer || t.has(bufferBlock):
		r.describeStorageBlock(v, t, out)
		isVariable = isVariable && out.Kind == abi.KindTBuffer && bytes.HasPrefix(typeName, []byte("type.TextureBuffer."))
	}
	if isVariable {
		out.Fields = wire.Extend(&r.fields, 1)
		out.Fields[0].Name, out.Fields[0].Type.Size, out.Fields[0].Type.Struct = out.Name, s.Size, s
	}
}

func (r *Reader) describeStorageBlock(v, t *entity, out *abi.Resource) {
	members := r.membersOf(t)
	out.Class, out.Kind, out.Vulkan.Type = abi.ClassSRV, abi.KindTBuffer, abi.DescriptorStorageBuffer
	if t.isWritable && !v.has(nonWritable) {
		out.Class = abi.ClassUAV
	}
	if len(members) != 1 || out.Fields[0].Offset != 0 || r.operand(t, 2).op != opTypeRuntimeArray {
		return
	}
	out.Kind, out.Fields, out.Size = abi.KindRawBuffer, nil, 0
	if bytes.HasSuffix(r.nameOf(&t.annotations), []byte("ByteAddressBuffer")) {
		return
	}
	array := r.operand(t, 2)
	out.Kind, out.Stride, out.Element = abi.KindStructuredBuffer, array.values[arrayStride], &wire.Extend(&r.elementTypes, 1)[0]
	r.describe(r.operand(array, 2), &members[0], array.definition, out.Element)
	if e := out.Element; e.Struct != nil && e.Dims == nil && e.Size < out.Stride { // As for Direct3D, the struct has the padding.
		padded := &wire.Extend(&r.structs, 1)[0]
		*padded = *e.Struct
		e.Struct, e.Size, padded.Size = padded, out.Stride, out.Stride
	}
}

// joinCounters makes each counter a property of its buffer, and removes it from the
// resources. A module pairs them by a decoration or else, if it is DXC's, by name.
func (r *Reader) joinCounters() {
	clear(r.counters)
	for i := range r.resources {
		if owner, isCounter := strings.CutPrefix(r.resources[i].Name, counterPrefix); isCounter {
			if r.counters == nil {
				r.counters = map[string]uint32{}
			}
			r.counters[owner] = r.resourceIDs[i]
		}
	}
	joined := false
	for i := range r.resources {
		out, v := &r.resources[i], r.find(r.resourceIDs[i])
		if out.Kind != abi.KindStructuredBuffer {
			continue
		}
		id := v.values[counterBuffer]
		if !v.has(counterBuffer) {
			id = r.counters[out.Name]
		}
		if counter := r.find(id); counter.resource != 0 && r.resources[counter.resource-1].Kind == abi.KindTBuffer {
			out.Counter, out.Vulkan.CounterBinding = true, abi.Some(counter.values[binding])
			counter.isCounter, joined = true, true
		}
	}
	if !joined {
		return
	}
	kept := 0
	for i, id := range r.resourceIDs {
		v := r.find(id)
		v.resource = 0
		if !v.isCounter {
			r.resources[kept] = r.resources[i]
			kept++
			v.resource = int32(kept)
		}
	}
	r.resources = r.resources[:kept]
}
