package container_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/dxabi/dxabi/fast/container"
)

func ExampleDetect() {
	data, err := os.ReadFile("../../corpus/containers/struct_nested_reflection_only.dxil")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(container.Detect(data), container.Detect([]byte("float4 main() : SV_Target { return 1; }")))
	// Output: true false
}

func ExampleFile() {
	data, err := os.ReadFile("../../corpus/containers/struct_nested_stripped.dxil")
	if err != nil {
		log.Fatal(err)
	}
	var f container.File
	if err := f.Reset(data); err != nil {
		log.Fatal(err)
	}
	for _, part := range f.Parts() {
		fmt.Println(part.Tag, len(f.Contents(part)))
	}
	_, found := f.Find("RTS0")
	fmt.Println("root signature:", found)
	// Output:
	// SFI0 8
	// ISG1 52
	// OSG1 52
	// PSV0 168
	// HASH 20
	// DXIL 1592
	// root signature: false
}

func ExampleFile_Sum() {
	data, err := os.ReadFile("../../corpus/containers/struct_nested_unsigned.dxil")
	if err != nil {
		log.Fatal(err)
	}
	var f container.File
	if err := f.Reset(data); err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Digest())
	sum := f.Sum()
	copy(data[4:], sum[:])
	fmt.Println(f.Digest())
	// Output:
	// unsigned
	// signed
}

func ExampleBuilder() {
	data, err := os.ReadFile("../../corpus/layout/struct_nested.dxil")
	if err != nil {
		log.Fatal(err)
	}
	var f container.File
	if err := f.Reset(data); err != nil {
		log.Fatal(err)
	}
	var b container.Builder
	b.Load(&f)
	b.Remove("STAT")
	b.Set("PRIV", []byte("build 1234"))
	edited, err := b.Append(nil)
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(container.Sign(edited), f.Reset(edited)); err != nil {
		log.Fatal(err)
	}
	for _, part := range f.Parts() {
		fmt.Print(part.Tag, " ")
	}
	fmt.Println(f.Digest())
	// Output: SFI0 ISG1 OSG1 PSV0 HASH DXIL PRIV signed
}
