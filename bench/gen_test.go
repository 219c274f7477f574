package bench

import (
	"fmt"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hostgen"
)

// BenchmarkGenerateGrowth has every name collide, and every buffer in a table.
func BenchmarkGenerateGrowth(b *testing.B) {
	for _, n := range []int{50, 500, 5000} {
		s := &abi.Shader{Stage: abi.StagePixel, RootSignature: &abi.RootSignature{Parameters: make([]abi.RootParameter, 1)}}
		table := &s.RootSignature.Parameters[0]
		for i := range uint32(n) {
			s.Resources = append(s.Resources, abi.Resource{
				Name: "Frame", Class: abi.ClassCBV, Kind: abi.KindCBuffer, Register: abi.Register(i), Count: 1, Size: 96,
				Fields: []abi.Field{
					{Name: fmt.Sprint("lights", i), Type: packArray(packLightType, 2, 32)},
					{Name: "time", Offset: 60, Type: packFloats(0, 0)},
				},
			})
			table.Ranges = append(table.Ranges, abi.DescriptorRange{Class: abi.ClassCBV, Register: i, Count: 1, Offset: abi.OffsetAppend})
		}
		for _, language := range []hostgen.Language{hostgen.Go, hostgen.CPP, hostgen.Rust, hostgen.CSharp} {
			b.Run(fmt.Sprintf("lang=%s/buffers=%d/impl=fast", language, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, _, err := hostgen.Generate([]*abi.Shader{s}, hostgen.Options{Language: language}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkGenerateCompactGrowth has one file in many permutations, each with a macro
// of its own, and an axis on which a buffer differs.
func BenchmarkGenerateCompactGrowth(b *testing.B) {
	for _, n := range []int{200, 2000, 20000} {
		var shaders []*abi.Shader
		for i := range uint32(n) {
			taps := i%4 + 1
			shaders = append(shaders, &abi.Shader{
				File: "blur.hlsl", Stage: abi.StagePixel, Args: []string{fmt.Sprint("-DTAPS=", taps), fmt.Sprint("-DOWN", i)},
				Resources: []abi.Resource{{
					Name: "Params", Class: abi.ClassCBV, Kind: abi.KindCBuffer, Count: 1, Size: 32 * taps,
					Fields: []abi.Field{{Name: "lights", Type: packArray(packLightType, taps, 32)}},
				}},
			})
		}
		b.Run(fmt.Sprintf("permutations=%d/impl=fast", n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := hostgen.Generate(shaders, hostgen.Options{Language: hostgen.CPP, Compact: true}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
