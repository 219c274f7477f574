package input

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
)

// sharedTables holds back the warnings about the binding tables of a run over many
// files. Each is then given once, and a row is unmatched only if no shader has
// its resource. A nil one holds nothing back.
type sharedTables struct {
	mutex sync.Mutex
	uses  map[string]*tableUse // by file
}

// A tableUse is what the shaders that were read with one table have in all.
type tableUse struct {
	declared  map[rowKey]bool
	unmatched bool // some shader drew that warning
}

type rowKey struct {
	name  string
	class abi.Class
}

// IsTableWarning reports whether d is about the rows of a binding table, and no error.
func IsTableWarning(d abi.Diagnostic) bool {
	return d.Severity == abi.SeverityWarning && strings.HasPrefix(string(d.Code), "table-")
}

func isUnmatchedRow(d abi.Diagnostic) bool { return d.Code == bindtable.CodeUnmatchedRow }

// WithoutUnmatchedRows drops the warnings about rows that may be for other shaders.
func WithoutUnmatchedRows(list abi.Diagnostics) abi.Diagnostics {
	return slices.DeleteFunc(list, isUnmatchedRow)
}

// hold notes that shader was read with the table in file, if any, and gives list
// without the warnings about that table.
func (t *sharedTables) hold(file string, shader *abi.Shader, list abi.Diagnostics) abi.Diagnostics {
	if t == nil || file == "" || shader == nil {
		return list
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	use := t.uses[file]
	if use == nil {
		use = &tableUse{declared: map[rowKey]bool{}}
		t.uses[file] = use
	}
	for _, r := range shader.Resources {
		use.declared[rowKey{r.Name, r.Class}] = true
	}
	use.unmatched = use.unmatched || slices.ContainsFunc(list, isUnmatchedRow)
	return slices.DeleteFunc(slices.Clone(list), IsTableWarning)
}

// heldWarnings gives what was held back. Unless every input was read, any row may
// be for one that was not.
func (p *plan) heldWarnings(allRead bool) (list abi.Diagnostics) {
	if p.tables == nil {
		return nil
	}
	var table bindtable.Table
	for _, file := range slices.Sorted(maps.Keys(p.tables.uses)) {
		text := p.table
		if file != p.options.BindingTable {
			text, _ = p.Files.ReadFile(file) // a shader was read with it
		}
		warnings, err := table.Parse(file, text, bindtable.Spreadsheet)
		if err != nil {
			continue
		}
		list = append(list, warnings...)
		if use := p.tables.uses[file]; use.unmatched && allRead {
			list = append(list, table.Apply(use.resources())...)
		}
	}
	return list
}

func (u *tableUse) resources() []abi.Resource {
	var resources []abi.Resource
	for key := range u.declared {
		resources = append(resources, abi.Resource{Name: key.name, Class: key.class})
	}
	slices.SortFunc(resources, func(a, b abi.Resource) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Class, b.Class)) })
	return resources
}
