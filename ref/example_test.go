package ref_test

import (
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/ref"
)

func ExampleReflect() {
	data, err := os.ReadFile("../corpus/layout/struct_nested.dxil")
	if err != nil {
		log.Fatal(err)
	}
	shader, err := ref.Reflect(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(shader.Stage, shader.Resources[0].Name, shader.Resources[0].Size)
	// Output: pixel TerrainMaterial 176
}

func ExampleBindings() {
	data, err := os.ReadFile("../corpus/layout/struct_nested.dxil")
	if err != nil {
		log.Fatal(err)
	}
	bindings, err := ref.Bindings(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bindings[0].Class, bindings[0].Register)
	// Output: cbv 0
}
