package report

import (
	"fmt"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/fast/bindtable"
)

// BindingTable lays out the rows of the table read from file.
func BindingTable(file string, rows *bindtable.Table, paint func(term.Style, string) string) []byte {
	p := page{paint: paint}
	t := newTable("name", "class", "register", ">space")
	for e := range rows.All() {
		t.add(string(e.Name), e.Class.String(), fmt.Sprintf("%c%d", e.Class.Letter(), e.Register), number(e.Space))
	}
	p.section(file, term.Plural(rows.Len(), "row"), t)
	return p.text.Bytes()[1:] // A section starts with an empty line.
}
