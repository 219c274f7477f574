package fuzz

import (
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
	"pgregory.net/rapid"
)

var vulkanRules = []layout.Rules{
	layout.VulkanUniform, layout.VulkanStorage, layout.Std140, layout.Std430, layout.ScalarBlock, layout.DXUniform, layout.DXStorage,
}

func vulkanLayoutTwinsAgree(t *rapid.T) { layoutTwinsAgreeUnder(t, vulkanRules...) }

func TestVulkanLayoutTwinsAgree(t *testing.T) { rapid.Check(t, vulkanLayoutTwinsAgree) }

func FuzzVulkanLayout(f *testing.F) {
	for seed := range byte(8) {
		f.Add(layoutNoise(seed))
	}
	f.Fuzz(rapid.MakeFuzz(vulkanLayoutTwinsAgree))
}

// Scalar layout is how engines share structured buffers between the targets. It holds
// for all numbers but enums, which are always 32 bits wide in SPIR-V.
func TestScalarLayoutIsThatOfStructuredBuffers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var types layout.Types
		g := newLayoutGen(t, &types, false, layout.ScalarBlock, layout.DXStorage)
		typ := types.Scalar(abi.ScalarFloat32)
		var all []layout.Type
		for range 3 {
			members := []layout.Member{{Name: "inner", Type: types.Array(typ, int64(g.between(1, 3)))}}
			for range g.between(1, 5) {
				members = append(members, layout.Member{Name: "m", Type: types.Matrix(g.scalar(), g.extent(), g.extent(), abi.MajorRow)})
			}
			typ = types.Struct("S", members)
			all = append(all, typ, types.Array(typ, 2))
		}
		numbers := func(opts layout.Options) (list []uint32) {
			var l layout.Layouter
			l.Reset(&types, opts)
			for _, typ := range all {
				got, err := l.Type(typ)
				if err != nil {
					t.Fatal(err)
				}
				list = append(list, got.Stride)
				for _, p := range got.Members {
					list = append(list, p.Offset)
				}
			}
			return list
		}
		agree(t, numbers(layout.Options{Rules: layout.Structured, Enable16BitTypes: g.opts.Enable16BitTypes}), numbers(g.opts))
	})
}
