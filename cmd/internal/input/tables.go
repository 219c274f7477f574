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

// sharedTables parses each binding table of a run over many files once, and holds back the
// warnings about it. Each is then given once, and a row is unmatched only if no shader has its
// resource. A nil *sharedTables shares nothing and holds nothing back.
type sharedTables struct {
	files *Files
	mutex sync.Mutex
	uses  map[string]*tableUse // by file
}

// A tableUse is a table, and what the shaders that were read with it have in all.
type tableUse struct {
	table     *bindtable.Table // nil if it has errors, which each shader then reports
	warnings  abi.Diagnostics
	declared  map[rowKey]bool
	unmatched bool // a row that matches nothing is worth a warning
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

// parsed gives the table in file, or nil if it is not shared or has errors.
func (t *sharedTables) parsed(file string) *bindtable.Table {
	if t == nil || file == "" {
		return nil
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	use := t.uses[file]
	if use == nil {
		use = &tableUse{declared: map[rowKey]bool{}}
		t.uses[file] = use
		table := new(bindtable.Table)
		text, err := t.files.Read(file)
		if err == nil {
			use.warnings, err = table.Parse(file, text, bindtable.Spreadsheet)
		}
		if err == nil {
			use.table = table
		}
	}
	return use.table
}

// note records that shader, which may be nil, was read with the table in file. If it lists all
// that it declares, a row that matches nothing in the whole run will cause a warning.
func (t *sharedTables) note(file string, shader *abi.Shader, listsAll bool) {
	if t.parsed(file) == nil || shader == nil {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	use := t.uses[file]
	for _, r := range shader.Resources {
		use.declared[rowKey{r.Name, r.Class}] = true
	}
	use.unmatched = use.unmatched || listsAll
}

// heldWarnings gives what was held back. Unless every input was read, any row may
// be for one that was not.
func (t *sharedTables) heldWarnings(allRead bool) (list abi.Diagnostics) {
	if t == nil {
		return nil
	}
	for _, file := range slices.Sorted(maps.Keys(t.uses)) {
		if use := t.uses[file]; use.table != nil {
			list = append(list, use.warnings...)
			if use.unmatched && allRead {
				list = append(list, use.table.Apply(use.resources())...)
			}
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
