package report

import (
	"fmt"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/bindtable"
)

// WriteBindingTable prints the rows of the table read from file. There may be
// millions, so it keeps none of them.
func WriteBindingTable(out display.Writer, file string, table *bindtable.Table) {
	fmt.Fprintf(out, "%s: %s\n", out.Paint(display.Bold, display.Safe(file)), display.Plural(table.Len(), "row"))
	writeRows(out, out.Paint, []string{"name", "class", "register", ">space"}, func(yield func([]string) bool) {
		row := make([]string, 4)
		for e := range table.All() {
			row[0], row[1] = display.Safe(string(e.Name)), e.Class.String()
			row[2], row[3] = string(e.Class.Letter())+number(e.Register), number(e.Space)
			if !yield(row) {
				return
			}
		}
	})
}
