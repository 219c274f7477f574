package pack_test

import (
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/pack"
)

// The shader has:
//
//	struct Spark { float2 drift; float3 origin; float heat[2]; };
//	StructuredBuffer<Spark> sparks;
//	ConstantBuffer<Spark> leader;
type Spark struct {
	Drift  [2]float32
	Origin [3]float32
	Heat   [2]float32
}

func sparkShader() *abi.Shader {
	data, err := os.ReadFile("../../corpus/reported/structured_packs_tight.dxil")
	if err != nil {
		log.Fatal(err)
	}
	shader, err := new(fast.Reflector).Reflect(data)
	if err != nil {
		log.Fatal(err)
	}
	return shader
}

func Example() {
	plan, err := pack.Compile[Spark](sparkShader(), "leader")
	if err != nil {
		log.Fatal(err)
	}
	mapped := make([]byte, plan.Size())
	if err := plan.Write(mapped, &Spark{Origin: [3]float32{1, 1, 1}, Heat: [2]float32{2, 2}}); err != nil {
		log.Fatal(err)
	}
	for row := range 4 {
		fmt.Printf("%x\n", mapped[16*row:][:16])
	}
	// Output:
	// 00000000000000000000000000000000
	// 0000803f0000803f0000803f00000000
	// 00000040000000000000000000000000
	// 00000040000000000000000000000000
}

func ExamplePlan_WriteSlice() {
	plan, err := pack.Compile[Spark](sparkShader(), "sparks")
	if err != nil {
		log.Fatal(err)
	}
	mapped := make([]byte, 100*plan.Stride())
	fmt.Println(plan.WriteSlice(mapped, make([]Spark, 100)))
	fmt.Println(plan.WriteSlice(mapped, make([]Spark, 101)))
	// Output:
	// <nil>
	// pack: short destination: "sparks" needs 2828 bytes, and there are 2800
}

func ExampleCompileResource() {
	type Stale struct {
		Drift, Origin, Heat [2]float32
	}
	shader := sparkShader()
	for i := range shader.Resources {
		if r := &shader.Resources[i]; r.Kind == abi.KindCBuffer {
			_, err := pack.CompileResource[Stale](r)
			fmt.Println(err)
		}
	}
	// Output:
	// pack: wrong type: "leader.origin" is "float3", which takes an array or struct of 3 numbers, but Stale.Origin is [2]float32
}

func ExampleCompileType() {
	// Reflecting source lists such types in Shader.Types.
	index := abi.DataType{Name: "Index", Type: abi.Type{Scalar: abi.ScalarUint16, Size: 2}}
	plan, err := pack.CompileType[uint16](&index)
	if err != nil {
		log.Fatal(err)
	}
	mapped := make([]byte, 4)
	err = plan.WriteSlice(mapped, []uint16{1, 2})
	fmt.Println(mapped, err)
	// Output: [1 0 2 0] <nil>
}
