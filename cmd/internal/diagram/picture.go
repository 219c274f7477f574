package diagram

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Picture is one buffer or type as data, for a front end that does its own drawing.
// Its text is safe to print.
type Picture struct {
	Title  string
	Sides  []Side // one, or two if it is compared
	Notes  []string
	Orders []Order
}

// A Side is a picture's layout under one target.
type Side struct {
	Target abi.Target
	Totals string
	Rows   []Row
}

// A Row is 16 bytes, or else a fold that stands for many rows.
type Row struct {
	Offset uint64
	Fold   string
	Cells  []Cell
}

// A Cell is the part of a value, or of a gap, that is in one row.
type Cell struct {
	From, To     int    // bytes within the row
	Offset, Size uint64 // of the whole value; of one vector, for a matrix
	Padding      bool
	Path, Type   string
	Colour       int // the index of the outermost member
	Unused       bool
	Moved        bool           // it lies elsewhere on the other side
	Declared     []abi.Position // of its member, and then of those that it lies in
}

// An Order is a smaller arrangement of the members of a buffer or of a struct in it.
type Order struct {
	Summary string
	Names   []string    // in the new order, without a base class
	Members []abi.Field // in the order in which they are declared
}

// Pictures gives the buffers and types of s, each beside the one of the same name in
// vulkan if that is not nil. The note says why there may be nothing to see.
func Pictures(s, vulkan *abi.Shader) (pictures []Picture, note string, err error) {
	first, err := newDrawing().sheet(s)
	if err != nil {
		return nil, "", err
	}
	others := map[string][]figure{}
	if vulkan != nil {
		second, err := newDrawing().sheet(vulkan)
		if err != nil {
			return nil, "", err
		}
		for i, name := range Names(vulkan) {
			others[name] = append(others[name], second.figures[i])
		}
	}
	for i, name := range Names(s) {
		f := first.figures[i]
		p := Picture{Title: f.title, Notes: f.overlaps}
		if len(others[name]) == 0 {
			p.Sides = []Side{sideOf(s.Target, f)}
		} else {
			other := others[name][0]
			others[name] = others[name][1:]
			p.Notes = slices.Concat(p.Notes, markMoved(f.spans, other.spans, "Direct3D", "Vulkan"))
			p.Sides = []Side{sideOf(s.Target, f), sideOf(vulkan.Target, other)}
		}
		for _, o := range f.orders {
			p.Orders = append(p.Orders, Order{o.summary, o.names, o.members})
		}
		pictures = append(pictures, p)
	}
	return pictures, first.note, nil
}

func sideOf(target abi.Target, f figure) Side {
	side := Side{Target: target, Totals: f.totals}
	for _, r := range f.rows {
		out := Row{Offset: r.offset, Fold: r.fold}
		for _, c := range r.cells {
			cell := Cell{
				From: c.from, To: c.to, Offset: c.start, Size: c.end - c.start, Padding: c.kind == padding,
				Path: c.path(), Type: c.typ, Colour: c.colour, Unused: c.unused, Moved: c.marked, Declared: c.declared,
			}
			if cell.Size == 0 { // The gaps share one span, which has no place of its own.
				cell.Offset, cell.Size = r.offset+uint64(c.from), uint64(c.to-c.from)
				cell.Path = cmp.Or(cell.Path, "padding")
			}
			out.Cells = append(out.Cells, cell)
		}
		side.Rows = append(side.Rows, out)
	}
	return side
}
