package intern_test

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/intern"
)

func ExampleInterner() {
	var names intern.Interner
	albedo := names.InternString("albedo")
	normal := names.InternString("normal")
	fmt.Println(albedo, normal, names.Intern([]byte("albedo")))
	fmt.Printf("%s of %d\n", names.Bytes(normal), names.Len())
	// Output:
	// 1 2 1
	// normal of 2
}

func ExampleStrings() {
	var names intern.Strings
	buffer := []byte("albedo")
	name := names.String(buffer)
	copy(buffer, "normal") // the string does not alias the buffer
	fmt.Println(name, names.String(buffer))
	// Output: albedo normal
}

func ExampleInterner_InternPool() {
	var names intern.Interner
	pool := []byte("\x00albedo\x00normal\x00")
	fmt.Println(names.InternPool(nil, pool, []uint32{8, 1, 0, 8}))
	// Output: [1 2 0 1]
}
