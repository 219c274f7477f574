package bindtable

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// Apply gives each resource that has no register yet the register and space of
// its row, and labels it [abi.BindingTable]. A space that the resource had is
// lost, as in DXC. Of resources that share a name and class, only the last gets
// the row, and a used one comes before any unused one.
//
// It returns a warning for each row that matches no resource. It does not look
// for overlaps, which resource.Assigner does.
func (t *Table) Apply(resources []abi.Resource) abi.Diagnostics {
	// targets holds, for each row, the index of its resource plus one.
	targets := slices.Grow(t.order[:0], len(t.rows))[:len(t.rows)]
	clear(targets)
	t.order = targets
	for i := range resources {
		if id := t.findString(resources[i].Name, resources[i].Class); id != 0 {
			if before := targets[id-1]; before == 0 || resources[before-1].Unused || !resources[i].Unused {
				targets[id-1] = i + 1
			}
		}
	}
	warnings := report{file: t.file}
	for i, target := range targets {
		row := &t.rows[i]
		if target == 0 {
			if warnings.room(abi.SeverityWarning) {
				warnings.add(abi.SeverityWarning, CodeUnmatchedRow, place{0, row.line, row.column}, t.unmatched(row, resources))
			}
		} else if r := &resources[target-1]; r.Register == abi.NoRegister {
			r.Register, r.Space = row.register, row.space
			if r.Register != abi.NoRegister {
				r.Binding = abi.BindingTable
			}
		}
	}
	return warnings.diagnostics()
}

// unmatched builds the warning for a row without a resource, with the likely cause.
func (t *Table) unmatched(row *row, resources []abi.Resource) string {
	name := string(t.names.Bytes(row.name))
	message := fmt.Sprintf("the %c row for %.80q matches no resource", row.class.Letter(), name)
	for i := range resources {
		switch r := &resources[i]; {
		case r.Name == name:
			return fmt.Sprintf("%s: that one takes a %c register", message, r.Class.Letter())
		case strings.EqualFold(r.Name, strings.TrimSpace(name)):
			return fmt.Sprintf("%s; did you mean %.80q?", message, r.Name)
		}
	}
	return message
}

// SetMatching makes t a copy of those rows of from that match one of resources. Applying
// t to them then binds them as from would, in a time that does not grow with from.
// It only reads from, so goroutines may share that.
func (t *Table) SetMatching(from *Table, resources []abi.Resource) {
	t.Reset()
	t.file = from.file
	for i := range resources {
		if id := from.findString(resources[i].Name, resources[i].Class); id != 0 {
			source := &from.rows[id-1]
			r, _ := t.slot(t.names.InternString(resources[i].Name), source.class)
			r.register, r.space, r.line, r.column = source.register, source.space, source.line, source.column
		}
	}
}
