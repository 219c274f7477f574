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
