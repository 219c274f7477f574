package page

import (
	"fmt"

	"github.com/dxabi/dxabi/cmd/internal/diagram"
	"github.com/dxabi/dxabi/fast/abi"
)

// These are the types of package diagram, with each position as an index in [Response.Members].
type (
	picture struct {
		Name   string   `json:"name"`
		Title  string   `json:"title"`
		Sides  []side   `json:"sides"`
		Notes  []string `json:"notes,omitempty"`
		Orders []order  `json:"orders,omitempty"`
	}
	side struct {
		Target abi.Target `json:"target"`
		Totals string     `json:"totals"`
		Rows   []row      `json:"rows,omitempty"`
	}
	row struct {
		Offset uint64 `json:"offset"`
		Fold   string `json:"fold,omitzero"`
		Cells  []cell `json:"cells"`
	}
	cell struct {
		Width   int    `json:"width"`
		Offset  uint64 `json:"offset"`
		Size    uint64 `json:"size"`
		Path    string `json:"path"`
		Type    string `json:"type,omitzero"`
		Colour  int    `json:"colour,omitzero"`
		Padding bool   `json:"padding,omitzero"`
		Unused  bool   `json:"unused,omitzero"`
		Moved   bool   `json:"moved,omitzero"`
		Members []int  `json:"members,omitempty"`
	}
	order struct {
		ID      int      `json:"id,omitzero"` // for [Request.Reorder]; zero if there is no source to edit
		Summary string   `json:"summary"`
		Names   []string `json:"names"`
	}
)

func (response *Response) addPictures(r *reading) error {
	pictures, note, err := diagram.Pictures(r.shader, r.vulkan)
	switch {
	case len(pictures) == 0 && err == nil:
		response.Notes = append(response.Notes, `There is no constant or structured buffer to draw. To draw any struct, put its name under "Structs".`)
	case note != "":
		response.Notes = append(response.Notes, "This container is stripped, so its members are not known.")
	}
	indexes, cells, orders := map[abi.Position]int{}, 0, 0
	indexOf := func(pos abi.Position) int {
		index, known := indexes[pos]
		if !known {
			index, response.Members = len(response.Members), append(response.Members, pos)
			indexes[pos] = index
		}
		return index
	}
	names := diagram.Names(r.shader)
	for i, p := range pictures {
		out := picture{Name: names[i], Title: p.Title, Notes: p.Notes}
		cells++
		for _, s := range p.Sides {
			converted, count := convertSide(s, indexOf)
			out.Sides, cells = append(out.Sides, converted), cells+count
		}
		if cells > maxCells {
			return fmt.Errorf("%d more buffers are not drawn, because the limit here is %d values; dxabi layout draws more", len(pictures)-i, maxCells)
		}
		if r.isDraft { // The members that are missing would change the advice.
			p.Orders = nil
		}
		for _, o := range p.Orders {
			orders++
			advice := order{Summary: o.Summary, Names: o.Names}
			if r.shader.Origin == abi.OriginSource {
				advice.ID = orders
			}
			out.Orders = append(out.Orders, advice)
		}
		response.Pictures = append(response.Pictures, out)
	}
	return err
}

func convertSide(s diagram.Side, indexOf func(abi.Position) int) (out side, cells int) {
	out = side{Target: s.Target, Totals: s.Totals}
	for _, r := range s.Rows {
		line := row{Offset: r.Offset, Fold: r.Fold}
		for _, c := range r.Cells {
			converted := cell{c.To - c.From, c.Offset, c.Size, c.Path, c.Type, c.Colour, c.Padding, c.Unused, c.Moved, nil}
			for _, pos := range c.Declared {
				if pos.Line > 0 {
					converted.Members = append(converted.Members, indexOf(pos))
				}
			}
			line.Cells = append(line.Cells, converted)
		}
		out.Rows, cells = append(out.Rows, line), cells+len(r.Cells)
	}
	return out, cells
}
