package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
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
		cells[i] = term.Safe(cell)
	}
	t.rows = append(t.rows, cells)
}

// section prints t under a title and its details, unless there is nothing to say.
func (p *page) section(title, details string, t table) {
	if len(t.rows) == 0 && details == "" {
		return
	}
	if details != "" {
		details = ": " + term.Safe(details)
	}
	fmt.Fprintf(&p.text, "\n%s%s\n", p.paint(term.Bold, term.Safe(title)), details)
	if len(t.rows) == 0 {
		return
	}
	widths := make([]int, len(t.rows[0]))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(cell), maxColumnWidth))
		}
	}
	numeric := make([]bool, len(widths))
	for i := range t.headings {
		if t.headings[i], numeric[i] = strings.CutPrefix(t.headings[i], ">"); widths[i] > 0 {
			widths[i] = max(widths[i], len(t.headings[i]))
		}
	}
	if t.headings != nil {
		p.text.WriteString(p.paint(term.Dim, formatRow(t.headings, widths, numeric)) + "\n")
	}
	for _, row := range t.rows {
		p.text.WriteString(formatRow(row, widths, numeric) + "\n")
	}
}

func formatRow(cells []string, widths []int, numeric []bool) string {
	var line strings.Builder
	for i, cell := range cells {
		if widths[i] == 0 {
			continue
		}
		padding := strings.Repeat(" ", max(0, widths[i]-utf8.RuneCountInString(cell)))
		if numeric[i] {
			line.WriteString("  " + padding + cell)
		} else {
			line.WriteString("  " + cell + padding)
		}
	}
	return strings.TrimRight(line.String(), " ")
}

func number[N ~uint8 | ~uint32](n N) string { return strconv.FormatUint(uint64(n), 10) }

// unlessZero gives an empty cell for zero.
func unlessZero(n uint32) string {
	if n == 0 {
		return ""
	}
	return number(n)
}
