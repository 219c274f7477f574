package lock

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/resource"
)

// collisions gives a shader's resources as the rows bind them, and the conflicts
// that rows would cause if all were used.
func (l *locker) collisions(s *Shader) (bound []abi.Resource, conflicts []resource.Conflict) {
	// The used resources come first, so that an unused one hides no conflict between two of them.
	var unused []bool
	for _, late := range []bool{false, true} {
		for _, r := range s.resources {
			if r.Unused != late {
				continue
			}
			if r.Binding != abi.BindingExplicit {
				row := &l.pins[key{r.Name, r.Class}].row
				r.Register, r.Space, r.Binding = row.Register, row.Space, abi.BindingTable
			}
			r.Unused = false
			bound, unused = append(bound, r), append(unused, late)
		}
	}
	for _, c := range new(resource.Assigner).Assign(bound, resource.Options{Library: true}) {
		if bound[c.Resource].Binding == abi.BindingTable || c.Other >= 0 && bound[c.Other].Binding == abi.BindingTable {
			conflicts = append(conflicts, c)
		}
	}
	for i := range bound {
		bound[i].Unused = unused[i]
	}
	return bound, conflicts
}

// separate marks the new rows that repeat one source's register and so collide in
// another shader, and reports whether there are any.
func (l *locker) separate() (found bool) {
	for i := range l.shaders {
		bound, conflicts := l.collisions(&l.shaders[i])
		for _, c := range conflicts {
			for _, j := range []int{c.Resource, c.Other} {
				if j < 0 || bound[j].Binding != abi.BindingTable {
					continue
				}
				if p := l.pins[key{bound[j].Name, bound[j].Class}]; !p.old && p.written != nil {
					p.alone, found = true, true
				}
			}
		}
	}
	return found
}

// review reports where the rows collide in a shader, or differ from it.
func (l *locker) review(s *Shader) {
	bound, conflicts := l.collisions(s)
	for _, c := range conflicts {
		d := c.Diagnostic(bound)
		d.Fix = "change the row, or delete it to have it chosen again"
		if bound[c.Resource].Unused {
			d.Severity, d.Message = abi.SeverityWarning, d.Message+", which dxc refuses once both are used"
		}
		l.report(d, &bound[c.Resource])
	}
	for i := range s.resources {
		r := &s.resources[i]
		if p := l.pins[key{r.Name, r.Class}]; p != nil && (r.Register != p.row.Register || r.Space != p.row.Space) {
			l.differs(s, r, p)
		}
	}
}

func (l *locker) differs(s *Shader, r *abi.Resource, p *pin) {
	row := &p.row
	switch {
	case r.Binding == abi.BindingExplicit:
		d := warning(CodeConflict, "write the same register everywhere, or none",
			"%s keeps %s, which its source writes, though the table has %s", quoted(r), place(r), place(row))
		if p.old {
			d.Notes = []abi.Note{{Pos: row.Pos, Message: "the row is here"}}
		} else if p.alone {
			d.Notes = []abi.Note{{Pos: p.today.Pos, Message: "this one needs the row, and " + place(p.written) + " is not free in every such shader"}}
		} else {
			d.Notes = []abi.Note{{Pos: p.written.Pos, Message: "the table follows this declaration"}}
		}
		l.report(d, r)
	case p.old:
	case r.Binding == abi.BindingCompiled:
		l.report(warning(CodeMoved, "lock the source instead, which tells",
			"%s moves from %s to %s, unless its source writes its register", quoted(r), place(r), place(row)), r)
	case s.rootSignature && r.Register != abi.NoRegister:
		l.report(warning(CodeMoved, "see that the root signature covers the new register",
			"%s moves from %s to %s, in a shader with a root signature", quoted(r), place(r), place(row)), r)
	case len(l.shaders) == 1 && r.Register != abi.NoRegister: // With several shaders, registers are expected to move.
		l.report(warning(CodeMoved, "", "%s moves from %s to %s, clear of the unused resources", quoted(r), place(r), place(row)), r)
	case row.Space != r.Space && (row.Space != l.autoSpace || r.Space != abi.NoSpace):
		l.report(warning(CodeMoved, "", "%s is pinned in another space than it would get, at %s", quoted(r), place(row)), r)
	}
}

func quoted(r *abi.Resource) string { return fmt.Sprintf("%.200q", r.Name) }

// place reads like: t3 in space 1.
func place(r *abi.Resource) string {
	return fmt.Sprintf("%c%d in space %d", r.Class.Letter(), r.Register, r.Space)
}
