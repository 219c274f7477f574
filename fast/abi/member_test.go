package abi_test

import (
	"fmt"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

// frame is ConstantBuffer<Frame> frame, where Frame has a base and an array of structs.
func frame() *abi.Resource {
	float := func(n uint16) abi.Type { return abi.Type{Scalar: abi.ScalarFloat32, Columns: n, Size: 4 * uint32(n)} }
	light := &abi.Struct{Name: "Light", Size: 28, Fields: []abi.Field{{Name: "at", Type: float(3)}, {Name: "color", Offset: 16, Type: float(3)}}}
	base := &abi.Struct{Name: "Base", Size: 16, Fields: []abi.Field{{Name: "size", Type: float(2)}, {Name: "jitter", Offset: 8, Type: float(2)}}}
	return &abi.Resource{Name: "frame", Kind: abi.KindCBuffer, Fields: []abi.Field{{Name: "frame", Type: abi.Type{Size: 224, Struct: &abi.Struct{Name: "Frame", Fields: []abi.Field{
		{Name: "Base", Base: true, Type: abi.Type{Size: 16, Struct: base}},
		{Name: "lights", Offset: 16, Type: abi.Type{Size: 188, Stride: 32, Dims: []uint32{2, 3}, Struct: light}},
		{Name: "size", Offset: 208, Type: float(4)},
	}}}}}}
}

func ExampleResource_Members() {
	for m := range frame().Members() {
		fmt.Println(m.Offset, m.Path())
	}
	// Output:
	// 0 size
	// 8 jitter
	// 16 lights
	// 16 lights[0][0].at
	// 32 lights[0][0].color
	// 208 size
}

func ExampleResource_FindMember() {
	shader := &abi.Shader{Resources: []abi.Resource{*frame()}}
	m, found := shader.FindResource("frame").FindMember("lights[1][2].color")
	fmt.Println(found, m.Type, m.Offset)
	// Output: true float3 192
}

func ExampleWalk() {
	abi.Walk(frame().Fields, func(m abi.Member) bool {
		fmt.Println(m.Offset, m.Path())
		return len(m.Type.Dims) == 0 && !m.Base
	})
	// Output:
	// 0 frame
	// 0 frame.Base
	// 16 frame.lights
	// 208 frame.size
}

func TestFindMember(t *testing.T) {
	for path, want := range map[string]string{
		"jitter":                   "jitter: float2 at 8, 8 bytes",
		"size":                     "size: float4 at 208, 16 bytes",
		"frame":                    "frame: Frame at 0, 224 bytes",
		"frame.jitter":             "frame.jitter: float2 at 8, 8 bytes",
		"lights":                   "lights: Light[2][3] at 16, 188 bytes",
		"lights[1]":                "lights[1]: Light[3] at 112, 92 bytes",
		"lights[1][1]":             "lights[1][1]: Light at 144, 28 bytes",
		"frame.lights[0][2].color": "frame.lights[0][2].color: float3 at 96, 12 bytes",
	} {
		m, found := frame().FindMember(path)
		if got := fmt.Sprintf("%s: %v at %d, %d bytes", m.Path(), m.Type, m.Offset, m.Type.Size); !found || got != want {
			t.Errorf("got %v and %q, want %q", found, got, want)
		}
	}
	for _, path := range []string{"", ".", "Base", "jitter.", "jitter[0]", "lights.at", "lights[1].at", "lights[2]", "lights[0][3]",
		"lights[]", "lights[-1]", "lights[+1]", "lights[0", "lights[0]1]", "lights[4294967296]", "Jitter"} {
		if m, found := frame().FindMember(path); found {
			t.Errorf("%q gave %v", path, m)
		}
	}
	if r := new(abi.Shader).FindResource("frame"); r != nil {
		t.Errorf("an empty shader has %v", r)
	}
}

func TestMembersStopsWhenAsked(t *testing.T) {
	var last string
	for m := range frame().Members() {
		last = m.Name
		if m.Name == "at" {
			break
		}
	}
	if last != "at" {
		t.Errorf("stopped at %q", last)
	}
}
