package report

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dxabi/dxabi/cmd/internal/display"
)

// maxColumnWidth keeps one very long name from padding every other row.
const maxColumnWidth = 60

// A table is rows of text. Columns that are empty in every row are left out.
type table struct {
	headings []string // one that starts with ">" is over a column of numbers
	rows     [][]string
}

func newTable(headings ...string) table { return table{headings: headings} }

// add appends a row, whose cells may hold any text.
func (t *table) add(cells ...string) {
	for i, cell := range cells {
		cells[i] = display.Safe(cell)
	}
	t.rows = append(t.rows, cells)
}

// section prints t under a title and its details, unless there is nothing to say.
func (p *page) section(title, details string, t table) {
	if len(t.rows) == 0 && details == "" {
		return
	}
	if p.collect != nil {
		p.collect(Section{display.Safe(title), display.Safe(details), t.headings, t.rows})
		return
	}
	if details != "" {
		details = ": " + display.Safe(details)
	}
	fmt.Fprintf(&p.text, "\n%s%s\n", p.paint(display.Bold, display.Safe(title)), details)
	writeRows(&p.text, p.paint, t.headings, slices.Values(t.rows))
}

// writeRows prints rows of safe text in columns. It goes through them twice.
func writeRows(w io.Writer, paint func(display.Style, string) string, headings []string, rows iter.Seq[[]string]) {
	var widths []int
	for row := range rows {
		if widths == nil {
			widths = make([]int, len(row))
		}
		for i, cell := range row {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(cell), maxColumnWidth))
		}
	}
	if widths == nil {
		return
	}
	numeric := make([]bool, len(widths))
	for i := range headings {
		headings[i], numeric[i] = strings.CutPrefix(headings[i], ">")
		if widths[i] > 0 {
			widths[i] = max(widths[i], len(headings[i]))
		}
	}
	if headings != nil {
		fmt.Fprintln(w, paint(display.Dim, string(appendRow(nil, headings, widths, numeric))))
	}
	var line []byte
	for row := range rows {
		line = append(appendRow(line[:0], row, widths, numeric), '\n')
		w.Write(line)
	}
}

var spaces = strings.Repeat(" ", maxColumnWidth)

func appendRow(line []byte, cells []string, widths []int, numeric []bool) []byte {
	for i, cell := range cells {
		if widths[i] == 0 {
			continue
		}
		first, second := cell, spaces[:max(0, widths[i]-utf8.RuneCountInString(cell))]
		if numeric[i] {
			first, second = second, first
		}
		line = append(append(append(line, "  "...), first...), second...)
	}
	return bytes.TrimRight(line, " ")
}

func number[N ~uint8 | ~uint32](n N) string { return strconv.FormatUint(uint64(n), 10) }

// unlessZero gives an empty cell for zero.
func unlessZero(n uint32) string {
	if n == 0 {
		return ""
	}
	return number(n)
}
