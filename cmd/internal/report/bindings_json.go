package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
)

// WriteBindingTableJSON is [WriteBindingTable] as one JSON object.
func WriteBindingTableJSON(out io.Writer, file string, table *bindtable.Table) {
	fmt.Fprintf(out, `{"version":%d,"file":"`, abi.FormatVersion)
	writeEscaped(out, []byte(file))
	io.WriteString(out, `","entries":[`)
	opening := []byte(`,{"name":"`)
	from := 1 // The first has no comma.
	var rest []byte
	for e := range table.All() {
		out.Write(opening[from:])
		from = 0
		writeEscaped(out, e.Name)
		rest = append(append(rest[:0], `","class":"`...), e.Class.String()...)
		rest = strconv.AppendUint(append(rest, `","register":`...), uint64(e.Register), 10)
		rest = strconv.AppendUint(append(rest, `,"space":`...), uint64(e.Space), 10)
		rest = strconv.AppendInt(append(rest, `,"line":`...), int64(e.Pos.Line), 10)
		out.Write(append(rest, '}'))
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
