package bench

import (
	"fmt"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	refbindtable "github.com/dxabi/dxabi/ref/bindtable"
)

// tableParse gives the work of parsing data into a table that it empties first.
func tableParse(t testing.TB, table *bindtable.Table, data []byte, rows int) func() {
	return func() {
		if diagnostics, _ := table.Parse("table.csv", data, bindtable.Strict); diagnostics != nil || table.Len() != rows {
			t.Fatalf("%d rows, want %d: %v", table.Len(), rows, diagnostics)
		}
	}
}

func BenchmarkBindingTable(b *testing.B) {
	data := corpusFiles(b, "bench/table_10k.csv")[0]
	b.Run("impl=ref", warmLoop(func() { refbindtable.Parse("table.csv", data, refbindtable.Strict) }))
	b.Run("impl=fast", warmLoop(tableParse(b, new(bindtable.Table), data, 10_000)))
}

// tableOfSize writes a table of n rows, each in the given format.
func tableOfSize(n int, headings, format string) []byte {
	data := []byte(headings)
	for i := range n {
		data = fmt.Appendf(data, format, i, i%100, i%8)
	}
	return data
}

// BenchmarkBindingTableQuoted measures the rows that have no short cut.
func BenchmarkBindingTableQuoted(b *testing.B) {
	data := tableOfSize(10_000, "ResourceName, Binding, Space;", `"g_texture%d", t%d, %d;`)
	b.Run("impl=fast", warmLoop(tableParse(b, new(bindtable.Table), data, 10_000)))
}

func BenchmarkBindingTableGrowth(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		data := tableOfSize(n, "ResourceName,Binding,Space\n", "g_texture%d,t%d,%d\n")
		b.Run(fmt.Sprintf("rows=%d/impl=fast", n), func(b *testing.B) {
			growthLoop(b, tableParse(b, new(bindtable.Table), data, n))
		})
	}
}

func TestBindingTableAllocatesNothing(t *testing.T) {
	var table bindtable.Table
	noAllocs(t, tableParse(t, &table, corpusFiles(t, "bench/table_10k.csv")[0], 10_000))
	noAllocs(t, tableParse(t, &table, tableOfSize(100, "Resourcename, Binding, Space;", `"g_a_long_name_for_texture_number_%d", t%#x, %d;`), 100))

	windows := tableOfSize(100, "ResourceName,Binding,Space\r\n", "\"g_texture%d\",t%d,%d\r\n")
	noAllocs(t, func() {
		_, err := table.Parse("table.csv", windows, bindtable.Spreadsheet)
		setErr := table.Set("g_output", abi.ClassUAV, 1, 2)
		if _, found := table.Lookup("g_output", abi.ClassUAV); !found || err != nil || setErr != nil {
			t.Fatal(found, err, setErr)
		}
	})

	var resources []abi.Resource
	for e := range table.All() {
		resources = append(resources, abi.Resource{Name: string(e.Name), Class: e.Class, Register: abi.NoRegister})
	}
	var text []byte
	noAllocs(t, func() {
		var err error
		if text, err = table.AppendCSV(text[:0]); err != nil {
			t.Fatal(err)
		}
		text = table.AppendMetadata(text[:0])
		if table.ParseMetadata("module.ll", text) != nil || table.Apply(resources) != nil {
			t.Fatal("the table did not survive as metadata")
		}
	})
}
