package dxop_test

import (
	"fmt"
	"log"

	"github.com/dxabi/dxabi/ref/dxop"
)

func ExampleModule_DeclareName() {
	var module dxop.Module
	sin, err := module.DeclareName("Sin", dxop.F32)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sin.Name, sin.Signature())
	// Output: dx.op.unary.f32 float (i32, float)
}
