package diagram

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"unicode/utf8"

	"github.com/dxabi/dxabi/fast/abi"
)

// Measures, in pixels.
const (
	soloByteWidth = 48
	rowHeight     = 26
	lineHeight    = 20
	gridLeft      = 76
	pageMargin    = 20
	textInset     = 7
)

// chars gives how many characters fit in pixels. Monospaced fonts are 0.6 em wide.
func chars(pixels, fontSize int) int { return max(pixels*100/(61*fontSize), 1) }

// Members get these colours in turn, as fill and outline. Red is kept for padding and differences.
var svgColours = [...][2]string{
	{"#dbeafe", "#7aa7e9"}, {"#dcfce7", "#6cc08b"}, {"#ede9fe", "#a695ea"},
	{"#fef3c7", "#dcb74f"}, {"#cffafe", "#5fbccb"}, {"#e2e8f0", "#94a3b8"}, {"#ecfccb", "#9cc455"},
}

const svgHead = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" aria-label="Buffer layout"
 font-family="ui-monospace, 'Cascadia Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="12" fill="#0f172a">
<defs><pattern id="padding" width="7" height="7" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
<rect width="7" height="7" fill="#fff5f5"/><rect width="2" height="7" fill="#fbb6b6"/></pattern></defs>
<rect width="%[1]d" height="%[2]d" rx="8" fill="#ffffff"/>
`

// Attributes of text.
const (
	asTitle  = ` font-size="14" font-weight="bold"`
	asFaint  = ` fill="#556378"`
	asLabel  = ` font-weight="bold"`
	asAdvice = ` fill="#15803d" font-weight="bold"`
	atEnd    = ` text-anchor="end"`
)

// WriteSVG draws shaders as one image that refers to nothing outside itself.
func WriteSVG(out io.Writer, shaders []*abi.Shader) error {
	d := drawing{valuesLeft: abi.MaxDrawnValues, drawOrders: true}
	p := svgPage{y: pageMargin / 2, byteWidth: soloByteWidth, width: gridLeft + rowSize*soloByteWidth + pageMargin}
	for _, s := range shaders {
		drawn, err := d.sheet(s)
		if err != nil {
			return err
		}
		if len(shaders) > 1 {
			p.line(pageMargin, asFaint, drawn.file)
		}
		for _, f := range drawn.figures {
			p.figure(f)
		}
		if drawn.note != "" {
			p.line(pageMargin, asFaint, drawn.note)
			p.y += pageMargin
		}
	}
	return p.flush(out)
}

type svgPage struct {
	bytes.Buffer
	width, byteWidth int
	y                int // how far down it is filled
}

func (p *svgPage) flush(out io.Writer) error {
	_, err := fmt.Fprintf(out, svgHead+"%[3]s</svg>\n", p.width, p.y, p.Bytes())
	return err
}

func (p *svgPage) text(x, y int, attributes, text string) {
	fmt.Fprintf(p, "<text x=\"%d\" y=\"%d\"%s>%s</text>\n", x, y, attributes, html.EscapeString(text))
}

func (p *svgPage) line(x int, attributes, text string) {
	p.y += lineHeight
	p.text(x, p.y, attributes, head(text, chars(p.width-pageMargin-x, 12)))
}

func (p *svgPage) heading(title, subtitle string) {
	p.line(pageMargin, asTitle, head(title, chars(p.width-2*pageMargin, 14)))
	p.line(pageMargin, asFaint, subtitle)
}

func (p *svgPage) figure(f figure) {
	p.heading(f.title, f.totals)
	p.grid(f.rows)
	for _, sentence := range f.overlaps {
		p.line(pageMargin, "", sentence)
	}
	for _, o := range f.orders {
		p.y += lineHeight / 3
		p.line(pageMargin, asAdvice, o.summary+":")
		for _, line := range wrapList(o.names, chars(p.width-2*pageMargin, 12)) {
			p.line(pageMargin, "", line)
		}
		p.grid(o.rows)
	}
	p.y += pageMargin
}

func (p *svgPage) grid(rows []row) {
	if len(rows) == 0 {
		return
	}
	p.rulers(gridLeft)
	for i := range rows {
		p.offset(rows[i].offset)
		p.row(gridLeft, &rows[i])
		p.y += rowHeight
	}
}

// rulers numbers the bytes above the grids that start at lefts.
func (p *svgPage) rulers(lefts ...int) {
	p.y += lineHeight
	for _, left := range lefts {
		for b := 0; b < rowSize; b += 4 {
			p.text(left+b*p.byteWidth+2, p.y, asFaint+` font-size="10"`, fmt.Sprintf("+%d", b))
		}
	}
	p.y += 4
}

func (p *svgPage) offset(offset uint64) {
	p.text(gridLeft-textInset, p.baseline(), asFaint+atEnd+` font-size="11"`, fmt.Sprint(offset))
}

func (p *svgPage) row(left int, r *row) {
	for _, c := range r.cells {
		p.cell(left, c, r)
	}
}

func (p *svgPage) baseline() int { return p.y + rowHeight/2 + 4 }

// cell draws c, with its full name, type and place as a tooltip.
func (p *svgPage) cell(left int, c cell, r *row) {
	x, width := left+c.from*p.byteWidth, (c.to-c.from)*p.byteWidth
	colour, outline := svgColours[c.colour%len(svgColours)], ""
	tooltip := fmt.Sprintf("%s: %s, %d bytes at %d", c.path(), c.typ, c.end-c.start, c.start)
	switch {
	case c.kind == padding:
		colour, tooltip = [2]string{"url(#padding)", "#f3a5a5"}, "padding"
	case c.kind == elided || r.fold != "":
		colour[0], outline, tooltip = "#ffffff", ` stroke-dasharray="4 3"`, c.path()+": "+c.typ
	}
	group := "<g>"
	if c.marked {
		colour[1], outline = "#dc2626", outline+` stroke-width="2"`
	} else if c.unused {
		group, tooltip = `<g opacity="0.45">`, tooltip+", unused"
	}
	fmt.Fprintf(p, "%s<title>%s</title><rect x=\"%d.5\" y=\"%d.5\" width=\"%d\" height=\"%d\" rx=\"3\" fill=\"%s\" stroke=\"%s\"%s/>\n",
		group, html.EscapeString(tooltip), x+1, p.y+1, width-3, rowHeight-3, colour[0], colour[1], outline)
	room := chars(width-2*textInset, 12)
	switch {
	case r.fold != "":
		p.text(x+textInset, p.baseline(), asFaint, tail("⋮ "+r.fold, room))
	case c.kind == elided:
		p.text(x+textInset, p.baseline(), asFaint, "…")
	case c.kind == value:
		name := head(c.name, room)
		if utf8.RuneCountInString(c.name) < room {
			name = tail(c.path(), room)
		}
		p.text(x+textInset, p.baseline(), "", name)
		if utf8.RuneCountInString(name+c.typ) < room {
			p.text(x+width-textInset, p.baseline(), asFaint+atEnd+` font-size="11"`, c.typ)
		}
	}
	p.WriteString("</g>\n")
}
