package fast_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
)

func readFile(name string) []byte {
	data, err := os.ReadFile("../corpus/" + name)
	if err != nil {
		log.Fatal(err)
	}
	return data
}

func ExampleReflector_Reflect() {
	var r fast.Reflector // reuse it for every shader
	shader, err := r.Reflect(readFile("layout/struct_nested.dxil"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(shader.Stage, shader.Model, shader.Entry)
	for _, res := range shader.Resources {
		fmt.Printf("%c%d %s, %d bytes\n", res.Class.Letter(), res.Register, res.Name, res.Size)
		for _, field := range res.Fields {
			fmt.Printf("%4d %s %s\n", field.Offset, field.Type, field.Name)
		}
	}
	// Output:
	// pixel 6.0 main
	// b0 TerrainMaterial, 176 bytes
	//    0 float tiling
	//   16 UvTransform macro
	//   28 float macroStrength
	//   32 Terrain terrain
	//  172 float wetness
}

func ExampleReflector_Reflect_badInput() {
	var r fast.Reflector
	_, err := r.Reflect(readFile("layout/struct_nested.dxil")[:1000])
	if e, ok := errors.AsType[*abi.FormatError](err); ok && e.Fault == abi.FaultTruncated {
		fmt.Println(e)
	}
	// Output: header+0x18: truncated: the container takes 3892 bytes, but the file has 1000
}

// A build with -Qstrip_reflect keeps its names in the file that -Fre wrote.
func ExampleReflector_ReflectWith() {
	var r fast.Reflector
	shader, err := r.ReflectWith(readFile("containers/struct_nested_stripped.dxil"), abi.Options{
		Reflection: readFile("containers/struct_nested_reflection_only.dxil"),
		Ops:        true,
		Digest:     true,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(shader.Resources[0].Name, shader.Ops[0].Function, shader.Digest)
	fmt.Println("missing:", shader.Missing)
	// Output:
	// TerrainMaterial dx.op.loadInput.f32 signed
	// missing: heap, types, nestedUsage, groupShared, calls
}

func ExampleReflector_Bindings() {
	var r fast.Reflector
	bindings, err := r.Bindings(readFile("layout/texture_buffer_view_arrays.dxil"))
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range bindings {
		fmt.Printf("%c%d, space%d: %d of %s\n", b.Class.Letter(), b.Register, b.Space, b.Count, b.Kind)
	}
	// Output:
	// t0, space0: 1 of Texture2D
	// t1, space0: 1 of Texture2D
	// t2, space0: 3 of TBuffer
	// t1, space1: 2 of TBuffer
}

func ExampleReflect() {
	shader, err := fast.Reflect(readFile("layout/struct_nested.dxil")) // the result is ours to keep
	if err != nil {
		log.Fatal(err)
	}
	scroll, found := shader.FindResource("TerrainMaterial").FindMember("terrain.detail[1].scroll")
	fmt.Println(found, scroll.Type, "at", scroll.Offset)
	// Output: true float2 at 160
}
