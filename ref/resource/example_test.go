package resource_test

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/resource"
)

func ExampleAssign() {
	resources := []abi.Resource{
		{Name: "albedo", Class: abi.ClassSRV, Count: 1, Register: abi.NoRegister},
		{Name: "shadows", Class: abi.ClassSRV, Count: 4, Register: 0},
	}
	conflicts := resource.Assign(resources, resource.Options{})
	fmt.Println(resources[0].Registers(), len(conflicts))
	// Output: t4 0
}
