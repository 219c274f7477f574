package diagram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A row is 16 bytes, fewer at the end of a structured element, or else a fold:
// one line for many rows of one span.
type row struct {
	offset uint64
	cells  []cell
	fold   string // what a fold stands for; its one cell gives the kind and colour
}

// A cell is the part of a span that is in one row.
type cell struct {
	*span
	from, to int // bytes within the row
}

// spans lists the values of fields, from the lowest offset.
func (d *drawing) spans(fields []abi.Field, colours map[string]int) *spanList {
	l := &spanList{drawing: d}
	l.addMembers(span{}, fields, colours)
	slices.SortStableFunc(l.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return l
}

// rows arranges the spans in a buffer of size bytes.
func (l *spanList) rows(size uint32) []row {
	gap := span{kind: padding}
	if l.truncated { // Any gap may hold values that were not listed.
		gap = span{kind: elided, name: "not drawn", typ: fmt.Sprintf("past the limit of %d values", abi.MaxDrawnValues)}
	}
	var g grid
	for i := range l.spans {
		s := &l.spans[i]
		g.fill(&gap, min(s.start, uint64(size)))
		g.fill(s, min(s.end, uint64(size)))
	}
	g.fill(&gap, uint64(size))
	return g.rows
}

// A grid is rows that are filled from the first byte on.
type grid struct {
	rows []row
	end  uint64
}

// fill gives s the bytes from the last that was filled up to end.
func (g *grid) fill(s *span, end uint64) {
	for first := true; g.end < end; first = false {
		from, whole := g.end%rowSize, (end-g.end)/rowSize
		if from == 0 && (s.kind == elided && whole > 0 || s.kind == padding && whole > 2 || !first && whole > 3) {
			g.rows = append(g.rows, row{g.end, []cell{{s, 0, rowSize}}, foldText(s, whole)})
			g.end += whole * rowSize
			continue
		}
		if from == 0 {
			g.rows = append(g.rows, row{offset: g.end})
		}
		n, last := min(end-g.end, rowSize-from), &g.rows[len(g.rows)-1]
		last.cells = append(last.cells, cell{s, int(from), int(from + n)})
		g.end += n
	}
}

func foldText(s *span, rows uint64) string {
	switch s.kind {
	case padding:
		return fmt.Sprintf("%d rows of padding", rows)
	case elided:
		return s.path() + ": " + s.typ
	}
	return fmt.Sprintf("%s: %d more rows", s.path(), rows)
}
