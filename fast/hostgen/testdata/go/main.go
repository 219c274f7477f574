package main

import (
	"bufio"
	"fmt"
	"math"
	"math/bits"
	"os"
	"unsafe"

	"probe/kit"
	"probe/usage"
)

var out = bufio.NewWriter(os.Stdout)

func memory[T any](v *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

func ones[T any](v *T) {
	for i := range memory(v) {
		memory(v)[i] = 0xff
	}
}

func report[T any](v *T) { reportBytes(memory(v)) }

func reportBytes(data []byte) {
	first, count := -1, 0
	for i, b := range data {
		if b != 0 && first < 0 {
			first = 8*i + bits.TrailingZeros8(b)
		}
		count += bits.OnesCount8(b)
	}
	clear(data)
	fmt.Fprintln(out, first, count, len(data))
}

func main() {
	half := usage.Float16Of
	frame := usage.Frame{
		Lit:    usage.Bool32Of(true),
		Halves: [4]usage.Float16{half(1.5), half(-0.1), half(65520), half(1e-7)},
		More:   [2]usage.Float16{half(float32(math.NaN())), half(-1e-5)},
	}
	frame.Weights.Assign(1, 2)
	frame.Time.Set(0.5)
	frame.SetBias(-3)
	frame.SetMesh(0xfabc)
	uv := usage.SceneInputElements[1]
	fmt.Fprintf(out, "%x ", frame.Bytes())
	fmt.Fprintln(out, frame.Mesh(), frame.Bias(), frame.Time.Get(), usage.SceneFrameRegister, uv.Semantic, uv.Index, uv.Format, uv.Offset)

	lamp := kit.Lamp{Kind: kit.LampKind_Spot, Flags: uint32(kit.LampLit | kit.LampShadows)}
	fmt.Fprint(out, lamp.Kind, lamp.Flags, kit.MaxLamps, kit.Gain, unsafe.Sizeof(kit.Blur_ParamsTaps8{}))
	for _, binding := range kit.Tone_Bindings {
		fmt.Fprintf(out, " %s:%d:%d", binding.Name, binding.ShaderRegister, binding.RootParameter)
	}
	normal := kit.OpaquePipeline_InputElements[1]
	fmt.Fprintln(out, "", normal.Format, normal.Slot, unsafe.Sizeof(kit.OpaquePipeline_VertexSlot1{}), unsafe.Sizeof(kit.Rays_HitRecord{}), kit.Tone_RootSignature[0])
	probes()
	out.Flush()
}
