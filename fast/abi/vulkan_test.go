package abi_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dxabi/dxabi/fast/abi"
)

func TestVulkanSurvivesJSON(t *testing.T) {
	want := &abi.Shader{
		Origin: abi.OriginSPIRV, Target: abi.TargetVulkan, VulkanLayout: abi.VulkanLayoutScalar,
		Inputs:    []abi.SignatureElement{{Semantic: "A", Location: abi.Some(0)}, {Semantic: "SV_Position"}},
		Resources: []abi.Resource{{Name: "b", Vulkan: abi.VulkanBinding{Type: abi.DescriptorStorageBuffer, Binding: 1, CounterBinding: abi.Some(0)}}},
		Types: []abi.DataType{{Name: "Bits", Rules: abi.RulesScalar, Type: abi.Type{Struct: &abi.Struct{Fields: []abi.Field{
			{Name: "low", BitWidth: 3, Type: abi.Type{Scalar: abi.ScalarUint32}},
			{Name: "high", BitOffset: 3, BitWidth: 5, Joined: true, Type: abi.Type{Scalar: abi.ScalarUint32}},
		}}}}},
		SpecConstants: []abi.SpecConstant{{Name: "gain", ID: 3, Type: abi.ScalarFloat16, Bits: 0xbe00}},
	}
	data, err := json.Marshal(want.Clone())
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{`"vulkan":{"type":"storageBuffer","set":0,"binding":1,"counterBinding":0}`, `"location":0`, `"bitfields":[{"name":"high"`, `"default":"-1.5"`} {
		if strings.Count(string(data), part) != 1 {
			t.Errorf("want %s once in %s", part, data)
		}
	}
	var got *abi.Shader
	if err := json.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
