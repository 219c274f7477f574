package diagram

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Comparison is two layouts of the same data, to be drawn side by side.
type Comparison struct {
	name, title string
	sides       [2]side
	// notes say how the sides differ. If byName is set they are left to be found by
	// comparing the members that have the same name.
	notes   []string
	byName  bool
	remarks []string // warnings, which are no difference
}

// A side is one layout in a comparison.
type side struct {
	label  string
	size   uint32
	fields []abi.Field
	marks  []uint64 // the offsets of the values to highlight
}

// Name gives the name of the buffer or type that c compares.
func (c Comparison) Name() string { return c.name }

// Compare pairs the buffers and types of two shaders by name, and leaves out those
// that only one has. The labels name the two sides, such as Direct3D and Vulkan.
func Compare(left, right *abi.Shader, leftLabel, rightLabel string) ([]Comparison, error) {
	for _, s := range [...]*abi.Shader{left, right} {
		if err := checkPrintable(s); err != nil {
			return nil, err
		}
	}
	others := map[string][]subject{}
	for _, sub := range subjects(right) {
		others[sub.name] = append(others[sub.name], sub)
	}
	var list []Comparison
	for _, a := range subjects(left) {
		if len(others[a.name]) == 0 {
			continue
		}
		b := others[a.name][0]
		others[a.name] = others[a.name][1:]
		c := Comparison{name: a.name, title: a.title, byName: true, sides: [2]side{
			{label: clean(leftLabel), size: a.size, fields: a.fields},
			{label: clean(rightLabel), size: b.size, fields: b.fields},
		}}
		if a.sizeIsStride && a.size != b.size {
			c.notes = []string{fmt.Sprintf("The stride is %d in %s and %d in %s.", a.size, c.sides[0].label, b.size, c.sides[1].label)}
		}
		list = append(list, c)
	}
	return list, nil
}

// A pairFigure is a comparison ready to be drawn as text or SVG. Its text is safe to print.
type pairFigure struct {
	title, verdict string
	headings       [2]string
	lines          []pairLine
	notes          []string
}

// A pairLine is the rows of the two sides at one offset. A side has none there if
// it has ended, or if the offset is within one of its folds.
type pairLine struct {
	offset uint64
	rows   [2]*row
	folded [2]bool
}

// marked gives the paths of the highlighted values that start in l.
func (l *pairLine) marked() (paths []string) {
	for _, r := range l.rows {
		if r == nil {
			continue
		}
		for _, c := range r.cells {
			if c.marked && c.start >= l.offset && !slices.Contains(paths, c.path()) {
				paths = append(paths, c.path())
			}
		}
	}
	return paths
}

func (d *drawing) pairFigure(c Comparison) pairFigure {
	f := pairFigure{title: c.title, verdict: "the layouts agree"}
	var lists [2]*spanList
	for i, s := range c.sides {
		f.headings[i] = fmt.Sprintf("%s: %d bytes", s.label, s.size)
		lists[i] = d.spans(s.fields, coloursOf(s.fields))
		for k := range lists[i].spans {
			v := &lists[i].spans[k]
			v.marked = slices.ContainsFunc(s.marks, func(at uint64) bool { return v.start <= at && at < v.end })
		}
	}
	if c.byName {
		f.notes = markMoved(lists[0].spans, lists[1].spans, c.sides[0].label, c.sides[1].label)
	}
	f.notes = append(f.notes, c.notes...)
	if len(f.notes) > 0 {
		f.verdict = "the layouts differ"
	} else if c.byName && (lists[0].truncated || lists[1].truncated) {
		f.verdict = "too large to compare here"
	}
	f.notes = append(f.notes, c.remarks...)
	rows := [2][]row{lists[0].rows(c.sides[0].size), lists[1].rows(c.sides[1].size)}
	for len(rows[0])+len(rows[1]) > 0 {
		line := pairLine{offset: 1 << 63}
		for _, rest := range rows {
			if len(rest) > 0 {
				line.offset = min(line.offset, rest[0].offset)
			}
		}
		for i, rest := range rows {
			if len(rest) > 0 && rest[0].offset == line.offset {
				line.rows[i], rows[i] = &rest[0], rest[1:]
			} else {
				line.folded[i] = line.offset < uint64(c.sides[i].size)
			}
		}
		f.lines = append(f.lines, line)
	}
	return f
}

// markMoved marks the values that both sides have, but at different offsets or with
// different sizes. It gives a sentence about the first of them.
func markMoved(left, right []span, leftLabel, rightLabel string) (notes []string) {
	// A matrix has a span for each of its vectors, all with one path.
	others := map[string][]*span{}
	for i := range right {
		if right[i].kind == value {
			others[right[i].path()] = append(others[right[i].path()], &right[i])
		}
	}
	for i := range left {
		a, path := &left[i], left[i].path()
		if a.kind != value || len(others[path]) == 0 {
			continue
		}
		b := others[path][0]
		others[path] = others[path][1:]
		if a.start == b.start && a.end == b.end {
			continue
		}
		a.marked, b.marked = true, true
		switch {
		case notes != nil:
		case a.start != b.start:
			notes = []string{fmt.Sprintf("%s (%s) is at %d in %s and at %d in %s.", path, a.typ, a.start, leftLabel, b.start, rightLabel)}
		default:
			notes = []string{fmt.Sprintf("%s (%s) has %d bytes at %d in %s and %d in %s.", path, a.typ, a.end-a.start, a.start, leftLabel, b.end-b.start, rightLabel)}
		}
	}
	return notes
}
