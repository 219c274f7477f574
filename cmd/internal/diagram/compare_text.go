package diagram

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/display"
)

// pairByteColumns is the width of one byte where two grids share a terminal.
const pairByteColumns = 3

// WriteComparisonText draws each comparison as two grids side by side. An
// exclamation mark stands between the rows that differ.
func WriteComparisonText(out display.Writer, list []Comparison) error {
	for i, c := range list {
		p := textPage{paint: out.Paint, byteColumns: pairByteColumns}
		p.pairFigure(newDrawing().pairFigure(c))
		if err := p.flush(out, i == 0); err != nil {
			return err
		}
	}
	return nil
}

func (p *textPage) pairFigure(f pairFigure) {
	p.paragraph(p.paint(display.Bold, f.title) + ": " + f.verdict)
	if len(f.lines) == 0 {
		return
	}
	const width = rowSize*pairByteColumns + 1
	margin := marginFor(f.lines[len(f.lines)-1].offset)
	left := head(f.headings[0], width)
	fmt.Fprintf(p, "%*s %s%s   %s\n", margin, "", p.paint(display.Cyan, left), spaces(left, width), p.paint(display.Cyan, f.headings[1]))
	for _, line := range f.lines {
		marked, between := line.marked(), "   "
		if len(marked) > 0 {
			between = " " + p.paint(display.Red, "!") + " "
		}
		text := p.offset(line.offset, margin) + " " + p.sideOfLine(&line, 0) + between + p.sideOfLine(&line, 1)
		if len(marked) > 0 {
			text += " " + p.paint(display.Dim, strings.Join(marked, ", "))
		} else if r := line.rows[0]; r != nil && len(r.cells) > 0 && r.cells[0].parent != "" {
			text += " " + p.paint(display.Dim, r.cells[0].path()) // The cell has only the last part of it.
		}
		p.WriteString(strings.TrimRight(text, " ") + "\n")
	}
	for _, note := range f.notes {
		for _, line := range wrapWords(note, 2*width) {
			p.WriteString("  " + p.paint(display.Yellow, line) + "\n")
		}
	}
}

// sideOfLine gives one side of a line, at the full width of a grid.
func (p *textPage) sideOfLine(line *pairLine, i int) string {
	r := line.rows[i]
	if line.folded[i] {
		r = &row{fold: " "}
	}
	if r == nil {
		return strings.Repeat(" ", rowSize*p.byteColumns+1)
	}
	return "│" + p.cells(r) + p.restOfRow(r)
}
