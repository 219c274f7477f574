// Package lock chooses the rows of a binding table that pins every resource of a
// set of shaders.
//
// A new row overlaps no other row and no register written in any of the sources,
// so it stays free whichever resources a later permutation brings together. The
// one exception is a row that repeats a register written in a source.
package lock

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
)

// The codes of the diagnostics.
const (
	CodeCannotPin abi.Code = "lock-cannot-pin"  // no row can reach the resource
	CodeConflict  abi.Code = "lock-conflict"    // a source's register differs from the row
	CodeMoved     abi.Code = "lock-moved"       // the row differs from what something may rely on
	CodeOutOfDate abi.Code = "lock-out-of-date" // the table lacks a row
)

// MaxRows is the number of rows in a table that [Pin] is to extend.
const MaxRows = 1 << 19

// A Shader is what [Pin] needs to know of one.
type Shader struct {
	resources     []abi.Resource
	file          string
	rootSignature bool
	unknown       bool // its resources, or their names
}

// Summarize copies from s, which was read from file.
func Summarize(file string, s *abi.Shader) Shader {
	summary := Shader{
		file:          file,
		unknown:       s.Missing&abi.MissingResources != 0 || s.Missing&abi.MissingNames != 0 && len(s.Resources) > 0,
		rootSignature: s.RootSignature != nil || slices.ContainsFunc(s.Subobjects, func(o abi.Subobject) bool { return o.RootSignature != nil }),
	}
	if summary.unknown {
		return summary
	}
	for _, r := range s.Resources {
		r.Element, r.Fields = nil, nil
		if r.Pos.File == "" {
			r.Pos.File = file
		}
		if r.Register == abi.NoRegister {
			r.Binding = abi.BindingNone
		}
		summary.resources = append(summary.resources, r)
	}
	return summary
}

// A key is the name and class by which a row is matched to resources.
type key struct {
	name  string
	class abi.Class
}

// A pin is a key that the shaders declare, and its row.
type pin struct {
	// row has the largest count, and a register once it has been chosen.
	row abi.Resource
	old bool // the table came with the row

	written *abi.Resource // the first declaration with a register in its source
	today   *abi.Resource // the first other declaration, preferring one that has a register
	// alone means that written's register is taken in a shader that leaves it to the table.
	alone bool
}

type locker struct {
	table       *bindtable.Table
	shaders     []Shader
	autoSpace   abi.Space
	pins        map[key]*pin
	order       []*pin
	diagnostics abi.Diagnostics
	reported    map[topic]bool
}

// A topic identifies a diagnostic, so that a declaration in a shared header is not reported
// for every shader.
type topic struct {
	code abi.Code
	key  key
	pos  abi.Position
}

// Pin adds to table a row for each resource of the shaders that has none, in the order
// declared. A resource without a space goes to autoSpace. If there is an error among the
// diagnostics, the table must not be used.
func Pin(table *bindtable.Table, shaders []Shader, autoSpace abi.Space) abi.Diagnostics {
	l := locker{table: table, shaders: shaders, autoSpace: autoSpace, pins: map[key]*pin{}, reported: map[topic]bool{}}
	for i := range shaders {
		l.gather(&shaders[i])
	}
	l.choose()
	if l.separate() {
		l.choose()
	}
	for i := range shaders {
		l.review(&shaders[i])
	}
	for _, p := range l.order {
		if !p.old {
			if err := table.Set(p.row.Name, p.row.Class, p.row.Register, p.row.Space); err != nil {
				l.report(abi.Diagnostic{Code: CodeCannotPin, Message: err.Error()}, &p.row)
			}
		}
	}
	return l.diagnostics
}

func (l *locker) report(d abi.Diagnostic, about *abi.Resource) {
	if t := (topic{d.Code, key{about.Name, about.Class}, about.Pos}); !l.reported[t] {
		l.reported[t], d.Pos = true, about.Pos
		l.diagnostics = append(l.diagnostics, d)
	}
}

func warning(code abi.Code, fix, format string, args ...any) abi.Diagnostic {
	return abi.Diagnostic{Severity: abi.SeverityWarning, Code: code, Message: fmt.Sprintf(format, args...), Fix: fix}
}

// gather notes the keys of a shader, and drops the resources that no row can pin.
func (l *locker) gather(s *Shader) {
	if s.unknown {
		l.report(warning(CodeCannotPin, "give its source, or its -Fre file with --reflection",
			"its resources cannot be pinned: the container does not name them"), &abi.Resource{Pos: abi.Position{File: s.file}})
	}
	declared := map[key]int{}
	for _, r := range s.resources {
		declared[key{r.Name, r.Class}]++
	}
	s.resources = slices.DeleteFunc(s.resources, func(r abi.Resource) bool {
		switch {
		case !writable(r.Name):
			l.report(warning(CodeCannotPin, "rename it", "%q cannot be pinned: a table cannot hold its name", r.Name), &r)
		case declared[key{r.Name, r.Class}] > 1 && r.Binding != abi.BindingExplicit:
			l.report(warning(CodeCannotPin, "rename it, or write its register in the source",
				"%q cannot be pinned: a row goes by name and class, which another resource shares", r.Name), &r)
		default:
			return false
		}
		return r.Binding != abi.BindingExplicit
	})
	for i := range s.resources {
		if r := &s.resources[i]; declared[key{r.Name, r.Class}] == 1 && writable(r.Name) {
			l.declare(r)
		}
	}
}

func writable(name string) bool {
	var probe bindtable.Table
	if err := probe.Set(name, abi.ClassSRV, 0, 0); err != nil {
		return false
	}
	_, err := probe.AppendCSV(nil)
	return err == nil
}

func (l *locker) declare(r *abi.Resource) {
	p := l.pins[key{r.Name, r.Class}]
	if p == nil {
		p = &pin{row: abi.Resource{Name: r.Name, Class: r.Class, Binding: abi.BindingTable, Pos: r.Pos}}
		if e, ok := l.table.Lookup(r.Name, r.Class); ok {
			p.old, p.row.Register, p.row.Space, p.row.Pos = true, e.Register, e.Space, e.Pos
		}
		l.pins[key{r.Name, r.Class}] = p
		l.order = append(l.order, p)
	}
	p.row.Count = max(p.row.Count, r.Count, 1)
	switch {
	case r.Binding == abi.BindingExplicit:
		if p.written == nil {
			p.written = r
		}
	case p.today == nil, p.today.Register == abi.NoRegister && r.Register != abi.NoRegister:
		p.today = r
	}
}
