package build

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// Tokens writes SHDR or SHEX: the declarations of the resources and threads of s,
// among other instructions for a reader to step over. A counter shows only in
// an instruction that uses it, as with an append buffer.
func Tokens(s *abi.Shader) Part {
	const customData, threadGroup, increment, ret = 53, 155, 178, 62
	ranged := s.Model.AtLeast(5, 1)
	body := Words(customData|3<<11, 6, 88, 89, 90, 155)
	var uses []byte
	for i, r := range s.Resources {
		body = append(body, declaration(r, uint32(i), ranged)...)
		if !r.Counter {
			continue
		}
		result := []uint32{1<<31 | 3<<12 | 2<<20 | 3<<25, 1, 0, 2, 1 << 20, 0} // x0[r0 + 2], with a modifier
		uav := []uint32{30<<12 | 1<<20, uint32(r.Register)}
		if ranged {
			uav = []uint32{30<<12 | 2<<20 | 2<<25, uint32(i), 1 << 20, 0} // U(i)[r0]
		}
		uses = append(uses, Instruction(increment, append(result, uav...)...)...)
	}
	if s.Threads != [3]uint32{} {
		body = append(body, Instruction(threadGroup, s.Threads[:]...)...)
	}
	return Program(s.Stage, s.Model, slices.Concat(body, uses, Instruction(ret)))
}

// Program puts a header before instructions.
func Program(stage abi.Stage, model abi.Model, body []byte) Part {
	tag := "SHDR"
	if model.AtLeast(5, 0) {
		tag = "SHEX"
	}
	version := uint32(stage-1)<<16 | uint32(model.Major<<4|model.Minor)
	return Part{tag, append(Words(version, uint32(2+len(body)/4)), body...)}
}

// Instruction writes an opcode token, with the length filled in, and what follows it.
func Instruction(opcode uint32, rest ...uint32) []byte {
	return append(Words(opcode|uint32(1+len(rest))<<24), Words(rest...)...)
}

func declaration(r abi.Resource, id uint32, ranged bool) []byte {
	opcode, detail := declarationOpcode(r)
	indexes := []uint32{uint32(r.Register)}
	switch {
	case ranged:
		indexes, detail = []uint32{id, uint32(r.Register), upper(r)}, append(detail, uint32(r.Space))
	case r.Class == abi.ClassCBV:
		indexes, detail = append(indexes, detail...), nil
	}
	file := map[abi.Class]uint32{abi.ClassSampler: 6, abi.ClassSRV: 7, abi.ClassCBV: 8, abi.ClassUAV: 30}[r.Class]
	return Instruction(opcode, slices.Concat([]uint32{file<<12 | uint32(len(indexes))<<20}, indexes, detail)...)
}

func declarationOpcode(r abi.Resource) (opcode uint32, detail []uint32) {
	typed, raw, structured := 88|r.Samples<<16, uint32(161), uint32(162)
	if r.Class == abi.ClassUAV {
		flags := bit(r.GloballyCoherent, 16) | bit(r.RasterizerOrdered, 17)
		typed, raw, structured = 156|flags, 157|flags, 158|flags
	}
	switch r.Kind {
	case abi.KindCBuffer:
		return 89, []uint32{r.Size / 16}
	case abi.KindSampler:
		return 90 | bit(r.Comparison, 11), nil
	case abi.KindTBuffer:
		return typed | 1<<11, []uint32{0x6666}
	case abi.KindRawBuffer:
		return raw, nil
	case abi.KindStructuredBuffer:
		return structured, []uint32{r.Stride}
	}
	dimension := number(r.Kind, 1, abi.KindTypedBuffer, abi.KindTexture1D, abi.KindTexture2D, abi.KindTexture2DMS, abi.KindTexture3D,
		abi.KindTextureCube, abi.KindTexture1DArray, abi.KindTexture2DArray, abi.KindTexture2DMSArray, abi.KindTextureCubeArray)
	return typed | dimension<<11, []uint32{0x1111 * returnType(r.Component)}
}

func returnType(c abi.Component) uint32 {
	return number(c, 1, abi.ComponentUNormF32, abi.ComponentSNormF32, abi.ComponentI32, abi.ComponentU32,
		abi.ComponentF32, abi.ComponentInvalid, abi.ComponentF64)
}
