package diagram

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/abi"
)

// soloByteColumns is the width of one byte in a grid that has the terminal to itself.
const soloByteColumns = 5

// Neighbouring members get these colours in turn.
var textColours = [...]display.Style{"36", "32", "35", "34"}

// WriteText draws shaders for a terminal.
func WriteText(out display.Writer, shaders []*abi.Shader) error {
	for i, s := range shaders {
		drawn, err := newDrawing().sheet(s)
		if err != nil {
			return err
		}
		p := textPage{paint: out.Paint, byteColumns: soloByteColumns}
		if len(shaders) > 1 {
			p.paragraph(p.paint(display.Cyan, drawn.file))
		}
		for _, f := range drawn.figures {
			p.figure(f)
		}
		if drawn.note != "" {
			p.paragraph(drawn.note)
		}
		if err := p.flush(out, i == 0); err != nil {
			return err
		}
	}
	return nil
}

type textPage struct {
	bytes.Buffer
	paint       display.Paint
	byteColumns int // the width of one byte
}

// flush writes the page. The first one has no blank line above it.
func (p *textPage) flush(out display.Writer, first bool) error {
	if first {
		p.Next(1)
	}
	_, err := p.WriteTo(out)
	return err
}

// marginFor gives the width of a column of offsets that ends with last.
func marginFor(last uint64) int { return max(len(strconv.FormatUint(last, 10)), 4) + 1 }

func (p *textPage) offset(offset uint64, margin int) string {
	return p.paint(display.Dim, fmt.Sprintf("%*d", margin, offset))
}

func (p *textPage) paragraph(line string) { p.WriteString("\n" + line + "\n") }

func (p *textPage) figure(f figure) {
	p.paragraph(p.paint(display.Bold, f.title) + ": " + f.totals)
	if len(f.rows) == 0 {
		return
	}
	margin := marginFor(f.rows[len(f.rows)-1].offset)
	ruler := fmt.Sprintf("%*s %-[3]*[4]s%-[3]*[5]s%-[3]*[6]s+12", margin, "", 4*p.byteColumns, "+0", "+4", "+8")
	p.WriteString(p.paint(display.Dim, ruler) + "\n")
	for _, r := range f.rows {
		fmt.Fprintf(p, "%s │%s\n", p.offset(r.offset, margin), p.row(&r))
	}
	for _, sentence := range f.overlaps {
		p.WriteString("  " + p.paint(display.Yellow, sentence) + "\n")
	}
	for _, o := range f.orders {
		p.WriteString("  " + p.paint(display.Green, o.summary+":") + "\n")
		for _, line := range wrapList(o.names, rowSize*p.byteColumns) {
			p.WriteString("    " + line + "\n")
		}
	}
}

// row gives the cells of r and then what they have no room for: the structs that
// they are members of, and the names that were cut.
func (p *textPage) row(r *row) string {
	var notes []string
	for _, c := range r.cells {
		if c.kind == value && utf8.RuneCountInString(c.label()) > p.columns(c) {
			notes = append(notes, c.path())
		} else if c.parent != "" {
			notes = append(notes, c.parent)
		}
	}
	if r.fold != "" || notes == nil {
		return p.cells(r)
	}
	return p.cells(r) + p.restOfRow(r) + " " + p.paint(display.Dim, strings.Join(slices.Compact(notes), ", "))
}

// cells gives those of r, each followed by a bar.
func (p *textPage) cells(r *row) string {
	if r.fold != "" {
		width := rowSize*p.byteColumns - 1
		text := " ⋮ " + tail(r.fold, width-3)
		return p.paint(display.Dim, text) + spaces(text, width) + "│"
	}
	var line strings.Builder
	for _, c := range r.cells {
		line.WriteString(p.cell(c) + "│")
	}
	return line.String()
}

// restOfRow gives the spaces that fill out a row of fewer than 16 bytes.
func (p *textPage) restOfRow(r *row) string {
	if r.fold != "" {
		return ""
	}
	return strings.Repeat(" ", (rowSize-r.cells[len(r.cells)-1].to)*p.byteColumns)
}

func (p *textPage) columns(c cell) int { return (c.to-c.from)*p.byteColumns - 1 }

func (c cell) label() string {
	if c.parent != "" {
		return "." + c.name
	}
	return c.name
}

func (p *textPage) cell(c cell) string {
	width := p.columns(c)
	switch c.kind {
	case padding:
		return p.paint(display.Yellow, strings.Repeat("░", width))
	case elided:
		return p.paint(display.Dim, " …") + spaces(" …", width)
	}
	name, typ := c.label(), " "+c.typ
	if utf8.RuneCountInString(name) < width {
		name = " " + name
	}
	name = head(name, width)
	if utf8.RuneCountInString(name+typ) > width {
		typ = ""
	}
	style := textColours[c.colour%len(textColours)]
	if c.marked {
		style = display.Red
	} else if c.unused {
		style = display.Dim
	}
	return p.paint(style, name) + p.paint(display.Dim, typ) + spaces(name+typ, width)
}

// spaces gives what fills text out to width.
func spaces(text string, width int) string {
	return strings.Repeat(" ", max(width-utf8.RuneCountInString(text), 0))
}

// wrapList gives names with commas between, in lines of at most width where it can.
func wrapList(names []string, width int) []string { return wrapWords(strings.Join(names, ", "), width) }

// wrapWords breaks text at spaces, into lines of at most width where it can.
func wrapWords(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && utf8.RuneCountInString(lines[last]+word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
