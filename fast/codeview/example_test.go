package codeview_test

import (
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/fast/codeview"
)

func ExampleReader_PDB() {
	pdb, err := os.ReadFile("../../corpus/host/renderer.pdb")
	if err != nil {
		log.Fatal(err)
	}
	var r codeview.Reader
	structs, err := r.PDB(pdb, func(name []byte, _ [][]byte) bool { return string(name) == "gfx::Weather" })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(structs[0].Pos)
	for _, m := range structs[0].Members {
		fmt.Println(m.Offset, m.Type, m.Name)
	}
	// Output:
	// C:\engine\renderer.cpp:19
	// 0 gfx::Vec2 wind
	// 8 gfx::Vec4 rain_color
	// 24 float wetness
}
