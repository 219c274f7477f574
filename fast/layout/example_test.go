package layout_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
)

func ExampleLayouter_Buffer() {
	var types layout.Types
	members := []layout.Member{
		{Name: "uv", Type: types.Vector(abi.ScalarFloat32, 2)},
		{Name: "normal", Type: types.Vector(abi.ScalarFloat32, 3)},
		{Name: "weights", Type: types.Array(types.Scalar(abi.ScalarFloat32), 3)},
	}
	var l layout.Layouter
	l.Reset(&types, layout.Options{Rules: layout.CBuffer})
	buffer, err := l.Buffer(members)
	if err != nil {
		log.Fatal(err)
	}
	for i, p := range buffer.Members {
		fmt.Printf("%s: offset %d, size %d, stride %d\n", members[i].Name, p.Offset, p.Size, p.Stride)
	}
	fmt.Println(buffer.Size)
	// Output:
	// uv: offset 0, size 8, stride 0
	// normal: offset 16, size 12, stride 0
	// weights: offset 32, size 36, stride 16
	// 68
}

func ExampleLayouter_Type() {
	var types layout.Types
	particle := types.Struct("Particle", []layout.Member{
		{Name: "velocity", Type: types.Vector(abi.ScalarFloat32, 2)},
		{Name: "position", Type: types.Vector(abi.ScalarFloat32, 3)},
	})
	var l layout.Layouter
	for _, rules := range []layout.Rules{layout.Structured, layout.CBuffer} {
		l.Reset(&types, layout.Options{Rules: rules})
		got, err := l.Type(particle)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(got.Members[1].Offset, got.Size)
	}
	// Output:
	// 8 20
	// 16 28
}

func ExampleLayouter_Fields() {
	var types layout.Types
	var l layout.Layouter
	l.Reset(&types, layout.Options{Rules: layout.CBuffer})
	fields, size, err := l.Fields([]layout.Member{
		{Name: "exposure", Type: types.Scalar(abi.ScalarFloat32)},
		{Name: "world", Type: types.Matrix(abi.ScalarFloat32, 3, 4, abi.MajorRow), Placed: true, Offset: 32}, // packoffset(c2)
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range fields {
		fmt.Println(f.Type, f.Name, f.Offset)
	}
	fmt.Println(size)
	// Output:
	// float exposure 80
	// row_major float3x4 world 32
	// 96
}

// A struct from a structured buffer, as it would be in a constant buffer.
func ExampleTypes_Import() {
	reflected := abi.Type{Struct: &abi.Struct{Name: "Kernel", Fields: []abi.Field{
		{Name: "taps", Type: abi.Type{Scalar: abi.ScalarFloat32, Dims: []uint32{4}, Size: 16, Stride: 4}},
	}}}
	var types layout.Types
	var l layout.Layouter
	l.Reset(&types, layout.Options{Rules: layout.CBuffer})
	kernel, err := l.Describe(types.Import(reflected))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kernel.Size, kernel.Struct.Fields[0].Type.Stride)
	// Output: 52 16
}

func ExampleLayouter_AppendBufferLLVM() {
	var types layout.Types
	float := types.Scalar(abi.ScalarFloat32)
	light := types.Struct("Light", []layout.Member{{Name: "color", Type: types.Vector(abi.ScalarFloat32, 3)}})
	spot := types.Struct("ns::Spot", []layout.Member{{Name: "Light", Type: light, Base: true}, {Name: "angle", Type: float}})
	var l layout.Layouter
	l.Reset(&types, layout.Options{Rules: layout.Clang})
	text, err := l.AppendBufferLLVM(nil, "Scene", []layout.Member{
		{Name: "spots", Type: types.Array(spot, 2)},
		{Name: "fog", Type: types.Struct("", []layout.Member{{Name: "on", Type: types.Scalar(abi.ScalarBool)}})},
		{Name: "time", Type: float, Placed: true, Offset: 4},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", text)
	// Output:
	// %"ns::Spot" = type <{ <3 x float>, float }>
	// %anon = type <{ i32 }>
	// %Scene = type <{ [2 x target("dx.Layout", %"ns::Spot", 16, 0, 12)], target("dx.Layout", %anon, 4, 0), float }>
	// target("dx.Layout", %Scene, 52, 16, 48, 4)
}

func ExampleError() {
	var types layout.Types
	var l layout.Layouter
	l.Reset(&types, layout.Options{Rules: layout.CBuffer})
	_, err := l.Buffer([]layout.Member{
		{Name: "tint", Type: types.Vector(abi.ScalarFloat32, 4), Placed: true, Offset: 0},
		{Name: "tiling", Type: types.Vector(abi.ScalarFloat32, 2), Placed: true, Offset: 8},
	})
	if e, ok := errors.AsType[*layout.Error](err); ok {
		fmt.Println(e, errors.Is(e, layout.ErrOverlap), e.Member.Index, e.Other.Index)
	}
	// Output: "tiling" overlaps "tint" true 1 0
}
