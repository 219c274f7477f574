package layout_test

import (
	"fmt"
	"log"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/layout"
)

func ExampleLayouter_Buffer() {
	float3 := &layout.Type{Kind: layout.Vector, Scalar: abi.ScalarFloat32, Columns: 3}
	members := []layout.Member{{Name: "wind", Type: float3}, {Name: "sun", Type: float3}}
	buffer, err := layout.New(layout.Options{Rules: layout.CBuffer}).Buffer(members)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(buffer.Members[1].Offset, buffer.Size)
	// Output: 16 28
}
