package report

import (
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
)

// WriteBindingTableJSON is [WriteBindingTable] as one JSON object.
func WriteBindingTableJSON(out io.Writer, file string, table *bindtable.Table) {
	fmt.Fprintf(out, `{"version":%d,"file":"`, abi.FormatVersion)
	writeEscaped(out, []byte(file))
	io.WriteString(out, `","entries":[`)
	opening := `{"name":"`
	for e := range table.All() {
		io.WriteString(out, opening)
		writeEscaped(out, e.Name)
		fmt.Fprintf(out, `","class":"%s","register":%d,"space":%d,"line":%d}`, e.Class.String(), uint32(e.Register), uint32(e.Space), e.Pos.Line)
		opening = `,{"name":"`
	}
	io.WriteString(out, "]}\n")
}

// writeEscaped writes the inside of a JSON string a piece at a time, since escapes
// can make it six times as long.
func writeEscaped(out io.Writer, text []byte) {
	const piece = 4096
	for len(text) > 0 {
		n := min(len(text), piece)
		for n < min(len(text), piece+utf8.UTFMax-1) && !utf8.RuneStart(text[n]) {
			n++
		}
		quoted, _ := json.Marshal(string(text[:n])) // A string cannot fail.
		out.Write(quoted[1 : len(quoted)-1])
		text = text[n:]
	}
}
