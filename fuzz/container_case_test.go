package fuzz

import (
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fuzz/internal/build"
)

func TestOutputsCountAsWrittenWhereNoUsageIsRecorded(t *testing.T) {
	s, err := containerTwins(t, containerWith(t, "containers/struct_nested_validator_1_0.dxil", build.Part{Tag: "STAT"}), abi.Options{})
	agree(t, nil, err)
	agree(t, [2]abi.Mask{0, 15}, [2]abi.Mask{s.Inputs[0].Used, s.Outputs[0].Used})
}

func TestRowsThatPSV0LacksComeLast(t *testing.T) {
	row := func(register abi.Register) abi.SignatureElement {
		return abi.SignatureElement{Semantic: "A", Register: register, Mask: 1, Type: abi.ScalarFloat32}
	}
	declared := &abi.Shader{Stage: abi.StagePixel, Inputs: []abi.SignatureElement{row(7), row(2)}}
	s := containerShader(t, build.PSV(declared, 1), build.Signature("ISG1", []abi.SignatureElement{row(0), row(1), row(2)}, false))
	agree(t, []abi.SignatureElement{row(2), row(0), row(1)}, s.Inputs)
}

func TestRDEFMembersThatAreNotData(t *testing.T) {
	const list, empty, texture, double, super, unnamed = 0x7c, 0xa0, 0xb0, 0xc0, 0xd0, 24
	data := containerRDEF(slices.Concat(
		build.Words(5, 0, 3<<16, list), build.Words(super, empty, 0, unnamed, texture, 0, unnamed, double, 8),
		build.Words(5, 0, 0, 0), build.Words(4|7<<16, 0, 0, 0), build.Words(39<<16, 1|1<<16, 0, 0), []byte("$super\x00")))
	s, err := containerTwins(t, data, abi.Options{})
	agree(t, nil, err)
	want := &abi.Struct{Size: 16, Fields: []abi.Field{{Offset: 8, Type: abi.Type{Scalar: abi.ScalarFloat64, Size: 8}}}}
	agree(t, want, s.Resources[0].Fields[0].Type.Struct)

	const rdefAt = 44
	s, err = containerTwins(t, containerPatched(data, rdefAt+88, 1<<32-1), abi.Options{}) // a variable without an offset
	agree(t, nil, err)
	agree(t, []abi.Field{}, s.Resources[0].Fields)

	s, err = containerTwins(t, containerPatched(data, rdefAt, 0), abi.Options{}) // no buffer for the binding
	agree(t, nil, err)
	agree(t, "layouts, signatures, ops, types, nestedUsage, state, groupShared", s.Missing.String())
}

func TestDoublesAlignStructuredBuffersOfFXC(t *testing.T) {
	pair := &abi.Struct{Name: "Pair", Size: 16, Fields: []abi.Field{
		{Name: "wide", Type: abi.Type{Scalar: abi.ScalarFloat64, Size: 8}},
		{Name: "narrow", Offset: 8, Type: abi.Type{Scalar: abi.ScalarFloat32, Size: 4}},
	}}
	want := &abi.Shader{Stage: abi.StagePixel, Model: abi.Model{Major: 5}, Resources: []abi.Resource{
		{Name: "pairs", Kind: abi.KindStructuredBuffer, Count: 1, Stride: 16, Element: &abi.Type{Struct: pair, Size: 16}},
		{Name: "doubles", Kind: abi.KindTypedBuffer, Register: 1, Count: 1, Component: abi.ComponentF64},
	}}
	agree(t, want.Resources, containerShader(t, build.RDEF(want), build.Tokens(want)).Resources)
}

func TestBindingsRefuseWhatIsNoContainer(t *testing.T) {
	for _, data := range [][]byte{nil, build.Container()[:31], build.Container()} {
		if _, err := containerTwins(t, data, abi.Options{}); err == nil {
			t.Errorf("%q was reflected", data)
		}
		if _, err := containerReflector.Bindings(data); err == nil {
			t.Errorf("%q has bindings", data)
		}
	}
}
