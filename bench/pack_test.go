package bench

import (
	"fmt"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/pack"
)

// packFrame is the Go side of packFrameBuffer. The camera's matrices are held as
// the shader stores them, and Sky has to be transposed.
type packFrame struct {
	View, Projection [4][4]float32 `hlsl:",columns"`
	Sky              [4][4]float32
	Normal           [3][3]float32 `hlsl:",columns"`
	Time             float32
	Eye              [3]float32
	Jitter           [2]float32
	Shadows          bool
	LightCount       uint32
	Cascades         [4][4][4]float32 `hlsl:",columns"`
	Splits           [4]float32
	Lights           [16]packLight
}

type packLight struct {
	Position [3]float32
	Range    float32
	Color    [3]float32
}

func packFloats(rows, columns uint16) abi.Type {
	t := abi.Type{Scalar: abi.ScalarFloat32, Rows: rows, Columns: columns}
	if rows != 0 {
		t.Major, t.MatrixStride = abi.MajorColumn, 16
	}
	return t
}

func packArray(t abi.Type, n, stride uint32) abi.Type {
	t.Dims, t.Stride = []uint32{n}, stride
	return t
}

var packLightType = abi.Type{Struct: &abi.Struct{Name: "Light", Size: 28, Fields: []abi.Field{
	{Name: "position", Offset: 0, Type: packFloats(0, 3)},
	{Name: "range", Offset: 12, Type: packFloats(0, 0)},
	{Name: "color", Offset: 16, Type: packFloats(0, 3)},
}}}

var packFrameBuffer = abi.Resource{Name: "Frame", Kind: abi.KindCBuffer, Size: 1104, Fields: []abi.Field{
	{Name: "view", Offset: 0, Type: packFloats(4, 4)},
	{Name: "projection", Offset: 64, Type: packFloats(4, 4)},
	{Name: "sky", Offset: 128, Type: packFloats(4, 4)},
	{Name: "normal", Offset: 192, Type: packFloats(3, 3)},
	{Name: "time", Offset: 236, Type: packFloats(0, 0)},
	{Name: "eye", Offset: 240, Type: packFloats(0, 3)},
	{Name: "jitter", Offset: 256, Type: packFloats(0, 2)},
	{Name: "shadows", Offset: 264, Type: abi.Type{Scalar: abi.ScalarBool}},
	{Name: "lightCount", Offset: 268, Type: abi.Type{Scalar: abi.ScalarUint32}},
	{Name: "cascades", Offset: 272, Type: packArray(packFloats(4, 4), 4, 64)},
	{Name: "splits", Offset: 528, Type: packArray(packFloats(0, 0), 4, 16)},
	{Name: "lights", Offset: 592, Type: packArray(packLightType, 16, 32)},
}}

func packPlan[T any](b *testing.B, r *abi.Resource) *pack.Plan[T] {
	plan, err := pack.CompileResource[T](r)
	if err != nil {
		b.Fatal(err)
	}
	return plan
}

// packBesideCopy times write beside a copy of as many bytes.
func packBesideCopy(b *testing.B, size int, write func(dst []byte) error) {
	dst, src := make([]byte, size), make([]byte, size)
	b.Run("impl=copy", func(b *testing.B) {
		b.SetBytes(int64(size))
		for b.Loop() {
			copy(dst, src)
		}
	})
	b.Run("impl=fast", func(b *testing.B) {
		b.SetBytes(int64(size))
		b.ReportAllocs()
		for b.Loop() {
			if err := write(dst); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkPack(b *testing.B) {
	plan, frame := packPlan[packFrame](b, &packFrameBuffer), new(packFrame)
	packBesideCopy(b, plan.Size(), func(dst []byte) error { return plan.Write(dst, frame) })
}

// BenchmarkPackSlice writes structured elements that each need padding.
func BenchmarkPackSlice(b *testing.B) {
	plan := packPlan[packLight](b, &abi.Resource{Kind: abi.KindStructuredBuffer, Stride: 32, Element: &packLightType})
	for _, n := range []int{100, 1000, 10000} {
		lights := make([]packLight, n)
		b.Run(fmt.Sprint("elements=", n), func(b *testing.B) {
			packBesideCopy(b, n*plan.Stride(), func(dst []byte) error { return plan.WriteSlice(dst, lights) })
		})
	}
}
