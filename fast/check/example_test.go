package check_test

import (
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/rootsig"
)

func mustReflect(path string) *abi.Shader {
	data, err := os.ReadFile("../../corpus/" + path)
	if err != nil {
		log.Fatal(err)
	}
	shader, err := new(fast.Reflector).Reflect(data)
	if err != nil {
		log.Fatal(err)
	}
	return shader
}

func ExampleShader() {
	host, err := rootsig.Parse("DescriptorTable(SRV(t0)), StaticSampler(s2, space=1)", rootsig.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	shader := mustReflect("reported/sampler_comparison_none.dxil")
	for _, d := range check.Shader(shader, check.Options{RootSignature: host}) {
		fmt.Printf("%s: %s\nfix: %s\n", d.Code, d.Message, d.Fix)
	}
	// Output:
	// not-covered: the pixel shader uses SamplerState "stretch" (s2), which the host's root signature does not cover: the nearest is the static sampler s2 in space 1, whose space is 1, not 0
	// fix: make the spaces agree, or add DescriptorTable(Sampler(s2))
}

func ExamplePipeline() {
	libraries := []*abi.Shader{mustReflect("pipelines/payload_too_large/scene.dxil")}
	_, findings := check.Pipeline(libraries, check.Options{})
	fmt.Println(findings[0].Message)

	// The host's subobjects override the library's. A subobject.Store can list them.
	host := []abi.Subobject{{Name: "HostSizes", Kind: abi.SubobjectShaderConfig, MaxPayloadSize: 20, MaxAttributeSize: 8}}
	state, findings := check.Pipeline(libraries, check.Options{Subobjects: host})
	fmt.Println(len(findings), state.PayloadSize, state.Exports[0].ShaderConfig)
	// Output:
	// "ProbeMiss" takes a payload of 20 bytes, and its shader config "SceneSizes" allows 16
	// 0 20 HostSizes
}
