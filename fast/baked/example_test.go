package baked_test

import (
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/baked"
)

func Example() {
	data, err := os.ReadFile("../../corpus/layout/struct_nested.dxil")
	if err != nil {
		log.Fatal(err)
	}
	shader, err := fast.Reflect(data)
	if err != nil {
		log.Fatal(err)
	}

	var w baked.Writer
	if err := w.Add("terrain", shader); err != nil {
		log.Fatal(err)
	}
	file, err := w.Append(nil)
	if err != nil {
		log.Fatal(err)
	}

	var r baked.Reader
	if err := r.Reset(file); err != nil {
		log.Fatal(err)
	}
	shader, err = r.Shader(0)
	if err != nil {
		log.Fatal(err)
	}
	scroll, _ := shader.FindResource("TerrainMaterial").FindMember("terrain.detail[1].scroll")
	fmt.Println(r.Name(0), scroll.Offset)
	// Output: terrain 160
}
