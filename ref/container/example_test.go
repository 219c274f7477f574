package container_test

import (
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/ref/container"
)

func ExampleParse() {
	data, err := os.ReadFile("../../corpus/layout/struct_nested.dxil")
	if err != nil {
		log.Fatal(err)
	}
	file, err := container.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	_, found := file.Find("PSV0")
	fmt.Println(found, file.Digest())
	// Output: true signed
}
