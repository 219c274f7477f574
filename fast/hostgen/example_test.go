package hostgen_test

import (
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hostgen"
)

func ExampleGenerate() {
	data, err := os.ReadFile("../../corpus/reported/structured_packs_tight.dxil")
	if err != nil {
		log.Fatal(err)
	}
	shader, err := new(fast.Reflector).Reflect(data)
	if err != nil {
		log.Fatal(err)
	}
	shader.File = "scene.dxil"
	source, _, err := hostgen.Generate([]*abi.Shader{shader}, hostgen.Options{Language: hostgen.Go})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", regexp.MustCompile(`(?s)type SparkCBuffer .*?}`).Find(source))
	// Output:
	// type SparkCBuffer struct {
	// 	Drift  [2]float32 // float2
	// 	_      [8]byte
	// 	Origin [3]float32 // float3
	// 	_      [4]byte
	// 	Heat   PaddedFloatArray2 // float[2]
	// 	_      [12]byte
	// }
}

func ExamplePreset() {
	mappings, language, err := hostgen.Preset("numerics")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(language, mappings[0].HLSL, mappings[0].Host)
	// Output: csharp float2 System.Numerics.Vector2
}
