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

// byteColumns is the width of one byte in a terminal.
const byteColumns = 5

// Neighbouring members take turns at these.
var textColours = [...]display.Style{"36", "32", "35", "34"}

// WriteText draws shaders for a terminal.
func WriteText(out display.Writer, shaders []*abi.Shader) error {
	for i, s := range shaders {
		drawn, err := (&drafter{budget: abi.MaxDrawnValues}).sheet(s)
		if err != nil {
			return err
		}
		p := textPage{paint: out.Paint}
		if len(shaders) > 1 {
			p.paragraph(p.paint(display.Cyan, drawn.file))
		}
		for _, f := range drawn.figures {
			p.figure(f)
		}
		if drawn.note != "" {
			p.paragraph(drawn.note)
		}
		if i == 0 {
			p.Next(1) // the blank line before the first paragraph
		}
		if _, err := p.WriteTo(out); err != nil {
			return err
		}
	}
	return nil
}

type textPage struct {
	bytes.Buffer
	paint func(display.Style, string) string
}

func (p *textPage) paragraph(line string) { p.WriteString("\n" + line + "\n") }

func (p *textPage) figure(f figure) {
	p.paragraph(p.paint(display.Bold, f.title) + ": " + f.totals)
	if len(f.rows) == 0 {
		return
	}
	margin := max(len(strconv.FormatUint(f.rows[len(f.rows)-1].offset, 10)), 4) + 1
	ruler := fmt.Sprintf("%*s %-[3]*[4]s%-[3]*[5]s%-[3]*[6]s+12", margin, "", 4*byteColumns, "+0", "+4", "+8")
	p.WriteString(p.paint(display.Dim, ruler) + "\n")
	for _, r := range f.rows {
		fmt.Fprintf(p, "%s │%s\n", p.paint(display.Dim, fmt.Sprintf("%*d", margin, r.offset)), p.row(r))
	}
	for _, sentence := range f.overlaps {
		p.WriteString("  " + p.paint(display.Yellow, sentence) + "\n")
	}
	for _, o := range f.orders {
		p.WriteString("  " + p.paint(display.Green, o.claim+":") + "\n")
		for _, line := range wrap(o.names, rowSize*byteColumns) {
			p.WriteString("    " + line + "\n")
		}
	}
}

// row gives the cells of r and then what they have no room for: the structs that
// they are members of, and the names that were cut.
func (p *textPage) row(r row) string {
	if r.fold != "" {
		const width = rowSize*byteColumns - 1
		text := " ⋮ " + tail(r.fold, width-3)
		return p.paint(display.Dim, text) + spaces(text, width) + "│"
	}
	var line strings.Builder
	var notes []string
	for _, c := range r.cells {
		line.WriteString(p.cell(c) + "│")
		if c.kind == value && utf8.RuneCountInString(c.label()) > c.columns() {
			notes = append(notes, c.path())
		} else if c.parent != "" {
			notes = append(notes, c.parent)
		}
	}
	if notes != nil {
		line.WriteString(strings.Repeat(" ", (rowSize-r.cells[len(r.cells)-1].to)*byteColumns+1))
		line.WriteString(p.paint(display.Dim, strings.Join(slices.Compact(notes), ", ")))
	}
	return line.String()
}

func (c cell) columns() int { return (c.to-c.from)*byteColumns - 1 }

func (c cell) label() string {
	if c.parent != "" {
		return "." + c.name
	}
	return c.name
}

func (p *textPage) cell(c cell) string {
	width := c.columns()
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
	if name = head(name, width); utf8.RuneCountInString(name+typ) > width {
		typ = ""
	}
	return p.paint(textColours[c.colour%len(textColours)], name) + p.paint(display.Dim, typ) + spaces(name+typ, width)
}

// spaces gives what fills text out to width.
func spaces(text string, width int) string {
	return strings.Repeat(" ", max(width-utf8.RuneCountInString(text), 0))
}

// wrap gives names with commas between, in lines of at most width where it can.
func wrap(names []string, width int) (lines []string) {
	for i, name := range names {
		if i < len(names)-1 {
			name += ","
		}
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+name) < width {
			lines[last] += " " + name
		} else {
			lines = append(lines, name)
		}
	}
	return lines
}
