package bindtable_test

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/bindtable"
)

func ExampleParse() {
	table, diagnostics := bindtable.Parse("t.csv", []byte("ResourceName,Binding,Space\nalbedo,t3,1\n"), bindtable.Strict)
	entry, found := table.Lookup("albedo", abi.ClassSRV)
	fmt.Println(entry.Register, entry.Space, found, len(diagnostics))
	// Output: 3 1 true 0
}
