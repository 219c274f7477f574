package hostgen

import "github.com/dxabi/dxabi/fast/abi"

// sdlCountNames follow the fields of SDL_GPUShaderCreateInfo. The last two are
// those that SDL_GPUComputePipelineCreateInfo adds.
var sdlCountNames = [...]string{
	"numSamplers", "numStorageTextures", "numStorageBuffers", "numUniformBuffers",
	"numReadWriteStorageTextures", "numReadWriteStorageBuffers",
}

// sdlCounts gives the values for sdlCountNames, or nil for a stage that SDL lacks.
//
// SDL_GPU numbers sampled textures, storage textures and storage buffers in one
// sequence, with a sampler for each sampled texture. So each count runs from the
// end of the kind before it to the last slot of its own kind, which stays right
// when the compiler has dropped an unused resource in between.
func (s *scope) sdlCounts() []value {
	if s.Stage != abi.StageVertex && s.Stage != abi.StagePixel && s.Stage != abi.StageCompute {
		return nil
	}
	var samplers, textures, buffers, uniforms, writtenTextures, writtenBuffers uint32 // where each kind ends
	for i := range s.bindings {
		b := &s.bindings[i]
		slot := uint32(b.Register)
		if b.onVulkan() {
			slot = b.Vulkan.Binding
		}
		if slot == uint32(abi.NoRegister) || b.Count == abi.Unbounded || b.isPushConstants() {
			continue
		}
		isBuffer := b.Kind == abi.KindTypedBuffer || b.Kind == abi.KindRawBuffer || b.Kind == abi.KindStructuredBuffer || b.Kind == abi.KindTBuffer
		end := &textures
		switch {
		case b.Class == abi.ClassSampler || b.Vulkan.Type == abi.DescriptorCombinedImageSampler:
			end = &samplers
		case b.Class == abi.ClassCBV:
			end = &uniforms
		case b.Class == abi.ClassUAV && isBuffer:
			end = &writtenBuffers
		case b.Class == abi.ClassUAV:
			end = &writtenTextures
		case isBuffer:
			end = &buffers
		}
		*end = max(*end, slot+uint32(b.Count))
	}
	textures = max(textures, samplers)
	var counts []value
	for _, n := range []uint32{samplers, textures - samplers, max(buffers, textures) - textures, uniforms,
		writtenTextures, max(writtenBuffers, writtenTextures) - writtenTextures} {
		counts = append(counts, unsignedValue(n))
	}
	return counts
}
