package hlsl_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

func litShader() fstest.MapFS {
	return fstest.MapFS{
		"common/light.hlsli": {Data: []byte("struct Light { float3 position; float3 color; };")},
		"lit.hlsl": {Data: []byte(`#include "common/light.hlsli"
cbuffer Scene { float time; Light lights[LIGHTS]; };
float4 main() : SV_Target { return lights[2].color.rgbb * time; }`)},
	}
}

func ExampleReflect() {
	shader, err := hlsl.Reflect(litShader(), "lit.hlsl", "-T", "ps_6_6", "-DLIGHTS=4")
	if err != nil {
		log.Fatal(err)
	}
	scene := shader.FindResource("Scene")
	for m := range scene.Members() {
		fmt.Println(m.Offset, m.Type, m.Path())
	}
	color, _ := scene.FindMember("lights[2].color")
	fmt.Println(color.Path(), "is at", color.Offset)
	// Output:
	// 0 float time
	// 16 Light[4] lights
	// 16 float3 lights[0].position
	// 32 float3 lights[0].color
	// lights[2].color is at 96
}

func ExampleReflector_Includes() {
	var r hlsl.Reflector
	_, _, err := r.Reflect(litShader(), "lit.hlsl", hlsl.Options{Defines: []hlsl.Define{{Name: "LIGHTS", Value: "4"}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Includes())
	// Output: [common/light.hlsli]
}

func ExampleCache_Refresh() {
	files, cache := litShader(), new(hlsl.Cache)
	printSize := func() {
		var r hlsl.Reflector
		shader, _, err := r.Reflect(files, "lit.hlsl", hlsl.Options{Cache: cache, Defines: []hlsl.Define{{Name: "LIGHTS", Value: "4"}}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(shader.FindResource("Scene").Size, "bytes")
	}
	printSize()
	files["common/light.hlsli"].Data = []byte("struct Light { float3 color; };")
	fmt.Println("changed:", cache.Refresh(files))
	printSize()
	// Output:
	// 144 bytes
	// changed: [common/light.hlsli]
	// 80 bytes
}

func ExampleMacros() {
	shader := &abi.Shader{Args: []string{"-T", "ps_6_6", "-D", "TAPS=4", "/DFOG", "-DTAPS=2 * 4"}}
	fmt.Printf("%q\n", hlsl.Macros(shader))
	// Output: ["FOG" "TAPS=2 * 4"]
}
