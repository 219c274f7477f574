package resource_test

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/resource"
)

func ExampleTraitsOf() {
	traits, err := resource.TraitsOf(abi.KindTextureCubeArray)
	fmt.Printf("%+v %v\n", traits, err)
	_, err = resource.TraitsOf(99)
	fmt.Println(err)
	// Output:
	// {Coordinates:4 Dimensions:3 LODDimensions:3 Offsets:0} <nil>
	// invalid resource kind 99
}

func ExampleAssigner_Assign() {
	resources := []abi.Resource{
		{Name: "shadows", Count: 4, Register: abi.NoRegister, Space: abi.NoSpace},
		{Name: "noise", Count: 1, Register: 2},
		{Name: "debug", Count: 1, Register: abi.NoRegister, Space: abi.NoSpace, Unused: true},
		{Name: "albedo", Count: 1, Register: abi.NoRegister, Space: abi.NoSpace},
	}
	var assigner resource.Assigner
	for _, conflict := range assigner.Assign(resources, resource.Options{}) {
		fmt.Println(conflict.Diagnostic(resources))
	}
	for _, r := range resources {
		fmt.Println(r.Name, int32(r.Register), r.Binding)
	}
	// Output:
	// shadows 3 predicted
	// noise 2 explicit
	// debug -1 none
	// albedo 0 predicted
}

func ExampleConflict_Diagnostic() {
	resources := []abi.Resource{
		{Name: "shadows", Count: 4, Register: 0},
		{Name: "noise", Count: 1, Register: 2, Binding: abi.BindingTable},
		{Name: "textures", Count: abi.Unbounded, Register: 5},
		{Name: "volumes", Count: abi.Unbounded, Register: abi.NoRegister},
		{Name: "probes", Count: 2, Register: abi.NoRegister},
		{Name: "far", Count: 3, Register: 0xfffffffe, Space: 1},
		{Name: "nothing"},
	}
	for _, conflict := range new(resource.Assigner).Assign(resources, resource.Options{}) {
		fmt.Println(conflict.Diagnostic(resources))
	}
	// Output:
	// error: "noise" (t2, space 0, from the binding table) overlaps "shadows" (t0 to t3, space 0)
	// error: "volumes" is a second unbounded array in the space of "textures" (t5 onwards, space 0)
	// error: no room for "probes": no gap holds it, and the space ends with "textures" (t5 onwards, space 0)
	// error: "far" (t4294967294 to t4294967296, space 1) runs past the last register
	// error: "nothing" cannot be bound: its class is srv and its count 0
}
