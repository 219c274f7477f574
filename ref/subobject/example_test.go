package subobject_test

import (
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/ref/subobject"
)

func ExampleStore_Load() {
	data, err := os.ReadFile("../../corpus/subobjects/material_library.dxil")
	if err != nil {
		log.Fatal(err)
	}
	var store subobject.Store
	if err := store.Load(data); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(store.All()))
	// Output: 110
}
