package bindtable_test

import (
	"fmt"
	"log"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
)

func ExampleTable_Parse() {
	var table bindtable.Table
	diagnostics, _ := table.Parse("t.csv", []byte("ResourceName,Binding,Space\nFrame,b0,0\nalbedo,t010,1\n"), bindtable.Strict)
	if err := diagnostics.Err(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(diagnostics)
	albedo, ok := table.Lookup("albedo", abi.ClassSRV)
	fmt.Println(albedo.Register, albedo.Space, ok)
	// Output:
	// t.csv:3:8: warning: "t010" is read as octal, which makes it 8
	// 8 1 true
}

func ExampleTable_AppendCSV() {
	var table bindtable.Table
	saved := "Resource Name;Binding;Space\r\n;;\r\nalbedo;T3;space1\r\nfar;U100000000;0\r\n"
	if _, err := table.Parse("saved.csv", []byte(saved), bindtable.Spreadsheet); err != nil {
		log.Fatal(err)
	}
	clean, err := table.AppendCSV(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(clean))
	// Output:
	// ResourceName,Binding,Space
	// albedo,t3,1
	// far,u0x5f5e100,0
}

func ExampleTable_ExtendCSV() {
	var table bindtable.Table
	if err := table.Set("normal", abi.ClassSRV, 4, 1); err != nil {
		log.Fatal(err)
	}
	longer, err := table.ExtendCSV("t.csv", []byte("Binding,Space,ResourceName,Owner\nt3,1,albedo,materials"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(longer))
	// Output:
	// Binding,Space,ResourceName,Owner
	// t3,1,albedo,materials
	// t4,1,normal,""
}

func ExampleTable_Apply() {
	var table bindtable.Table
	text := "ResourceName,Binding,Space\nalbedo,t3,1\nnormal,t4,1\nnormal,u0,0\nAlbedo,t5,1\n"
	if _, err := table.Parse("t.csv", []byte(text), bindtable.Strict); err != nil {
		log.Fatal(err)
	}
	resources := []abi.Resource{
		{Name: "albedo", Register: abi.NoRegister, Space: abi.NoSpace},
		{Name: "normal", Register: 9, Binding: abi.BindingExplicit},
	}
	fmt.Println(table.Apply(resources))
	for _, r := range resources {
		fmt.Println(r.Name, r.Register, r.Space, r.Binding)
	}
	// Output:
	// t.csv:4:1: warning: the u row for "normal" matches no resource: that one takes a t register
	// t.csv:5:1: warning: the t row for "Albedo" matches no resource; did you mean "albedo"?
	// albedo 3 1 table
	// normal 9 0 explicit
}

func ExampleTable_AppendMetadata() {
	var table bindtable.Table
	text := "ResourceName,Binding,Space\nalbedo,t3,1\nFrame,b0,0xFFFFFFF0\n"
	if _, err := table.Parse("t.csv", []byte(text), bindtable.Strict); err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(table.AppendMetadata([]byte(`!0 = !{!"dxc"}`))))
	// Output:
	// !0 = !{!"dxc"}
	// !dx.binding.table = !{!1, !2}
	// !1 = !{!"Frame", i32 2, i32 0, i32 -16}
	// !2 = !{!"albedo", i32 0, i32 3, i32 1}
}

func ExampleTable_ParseMetadata() {
	const module = `
!dx.binding.table = !{!5}
!5 = !{!"output", i32 1, i32 2, i32 0}
`
	var table bindtable.Table
	if err := table.ParseMetadata("shader.ll", []byte(module)); err != nil {
		log.Fatal(err)
	}
	for e := range table.All() {
		fmt.Printf("%s %c%d space%d\n", e.Name, e.Class.Letter(), e.Register, e.Space)
	}
	// Output: output u2 space0
}
