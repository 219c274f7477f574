package hlsl_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

func ExampleReflector_Reflect() {
	files := fstest.MapFS{"tint.hlsl": {Data: []byte(`
cbuffer Material : register(b1) { float3 tint; float2 tiling; };
Texture2D detail;
Texture2D albedo;
float4 main(float2 uv : TEXCOORD) : SV_Target { return albedo[uv * tiling] * tint.x; }`)}}

	var r hlsl.Reflector
	shader, _, err := r.Reflect(files, "tint.hlsl", hlsl.Options{Stage: abi.StagePixel, Model: abi.Model{Major: 6}})
	if err != nil {
		log.Fatal(err)
	}
	for _, res := range shader.Resources {
		if res.Unused {
			fmt.Println(res.Name, "is unused, at", res.Pos)
			continue
		}
		fmt.Printf("%s is %c%d (%v)\n", res.Name, res.Class.Letter(), res.Register, res.Binding)
		for _, f := range res.Fields {
			fmt.Println(" ", f.Offset, f.Type, f.Name)
		}
	}
	// Output:
	// Material is b1 (explicit)
	//   0 float3 tint
	//   16 float2 tiling
	// detail is unused, at tint.hlsl:3:11
	// albedo is t0 (predicted)
}

// A header needs no profile and no entry point.
func ExampleReflector_Reflect_types() {
	files := fstest.MapFS{"scene.h": {Data: []byte("struct Light { float3 color; float2 cone; };")}}

	var r hlsl.Reflector
	shader, _, err := r.Reflect(files, "scene.h", hlsl.Options{Types: []hlsl.TypeRequest{
		{Name: "Light", Rules: abi.RulesStructured},
		{Name: "Light", Rules: abi.RulesCBuffer},
	}})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range shader.Types {
		fmt.Println(t.Name, t.Rules, t.Type.Size)
	}
	// Output:
	// Light structured 20
	// Light cbuffer 24
}
