package diagram

import (
	"io"
)

// Measures of two grids side by side, in pixels.
const (
	pairByteWidth = 34
	pairGridWidth = rowSize * pairByteWidth
	pairGap       = 28
)

// WriteComparisonSVG draws the comparisons as one image that refers to nothing
// outside itself. The values that differ have a red outline.
func WriteComparisonSVG(out io.Writer, list []Comparison) error {
	d := newDrawing()
	p := svgPage{y: pageMargin / 2, byteWidth: pairByteWidth, width: gridLeft + 2*pairGridWidth + pairGap + pageMargin}
	for _, c := range list {
		p.pairFigure(d.pairFigure(c))
	}
	return p.flush(out)
}

func (p *svgPage) pairFigure(f pairFigure) {
	lefts := [2]int{gridLeft, gridLeft + pairGridWidth + pairGap}
	p.heading(f.title, f.verdict)
	p.y += lineHeight
	for i, left := range lefts {
		p.text(left+2, p.y, asLabel, head(f.headings[i], chars(pairGridWidth, 12)))
	}
	p.rulers(lefts[:]...)
	for _, line := range f.lines {
		p.offset(line.offset)
		for i, left := range lefts {
			if line.rows[i] != nil {
				p.row(left, line.rows[i])
			} else if line.folded[i] {
				p.text(left+textInset, p.baseline(), asFaint, "⋮")
			}
		}
		p.y += rowHeight
	}
	for _, note := range f.notes {
		for _, line := range wrapWords(note, chars(p.width-2*pageMargin, 12)) {
			p.line(pageMargin, "", line)
		}
	}
	p.y += pageMargin
}
