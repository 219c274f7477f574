// Package bindtable is the plain twin of fast/bindtable, whose documentation gives
// the grammar. Its diagnostics have that package's codes and positions, and only
// a few words each. Nothing is borrowed, and goroutines may share a table while
// none of them changes it.
package bindtable

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dxabi/dxabi/fast/abi"
)

// ErrUnwritable is the error for a name that is not written as CSV.
var ErrUnwritable = errors.New("the name cannot be written in a binding table")

// An Entry is one row of a table.
type Entry struct {
	Name     string
	Class    abi.Class
	Register abi.Register
	Space    abi.Space
	Pos      abi.Position
}

type key struct {
	name  string
	class abi.Class
}

// A Table maps a name and class to a register and space. Its zero value is empty.
type Table struct {
	keys    []key // in order of first appearance
	entries map[key]Entry
}

// Set adds an entry, or replaces the one with the same name and class.
func (t *Table) Set(e Entry) {
	k := key{e.Name, e.Class}
	if t.entries == nil {
		t.entries = map[key]Entry{}
	}
	if _, ok := t.entries[k]; !ok {
		t.keys = append(t.keys, k)
	}
	t.entries[k] = e
}

// Lookup gives the entry for a name and class.
func (t *Table) Lookup(name string, class abi.Class) (Entry, bool) {
	e, ok := t.entries[key{name, class}]
	return e, ok
}

// Entries lists the entries in the order in which their keys first appeared.
func (t *Table) Entries() []Entry {
	var entries []Entry
	for _, k := range t.keys {
		entries = append(entries, t.entries[k])
	}
	return entries
}

// Apply binds the resources that have a row and no register, and warns of rows
// that match none. DXC: ApplyBindingTableFromMetadata.
func (t *Table) Apply(resources []abi.Resource) abi.Diagnostics {
	// The last resource with a key takes it. DXC has dropped the unused ones by then.
	byKey := map[key]*abi.Resource{}
	for _, unused := range []bool{true, false} {
		for i, r := range resources {
			if r.Unused == unused {
				byKey[key{r.Name, r.Class}] = &resources[i]
			}
		}
	}
	var log log
	for _, e := range t.Entries() {
		switch r := byKey[key{e.Name, e.Class}]; {
		case r == nil:
			log.warn("table-unmatched-row", e.Pos, "no such resource")
		case r.Register != abi.NoRegister: // A register in the source wins.
		case e.Register == abi.NoRegister: // Such a row sets only the space.
			r.Space = e.Space
		default:
			r.Register, r.Space, r.Binding = e.Register, e.Space, abi.BindingTable
		}
	}
	return log.shown()
}

var formula = regexp.MustCompile(`^[=+@-]`)

// CSV writes the table in DXC's dialect.
func (t *Table) CSV() (string, error) {
	number := func(n uint32) string {
		if decimal := fmt.Sprint(n); len(decimal) <= 8 {
			return decimal
		}
		return fmt.Sprintf("%#x", n)
	}
	lines := []string{"ResourceName,Binding,Space"}
	for _, e := range t.Entries() {
		switch {
		case strings.ContainsAny(e.Name, `";`), // The dialect has no way to write these.
			strings.ContainsRune(e.Name, utf8.RuneError),
			strings.ContainsFunc(e.Name, func(r rune) bool { return !unicode.IsGraphic(r) }),
			formula.MatchString(strings.TrimSpace(e.Name)):
			return "", fmt.Errorf("%q: %w", e.Name, ErrUnwritable)
		case e.Name == "", strings.ContainsAny(e.Name, ", "):
			e.Name = `"` + e.Name + `"`
		}
		lines = append(lines, fmt.Sprintf("%s,%c%s,%s", e.Name, e.Class.Letter(), number(uint32(e.Register)), number(uint32(e.Space))))
	}
	return strings.Join(lines, "\n") + "\n", nil
}

// A log is every diagnostic found.
type log abi.Diagnostics

func (l *log) fail(code abi.Code, at abi.Position, message string) {
	*l = append(*l, abi.Diagnostic{Severity: abi.SeverityError, Code: code, Pos: at, Message: message})
}

func (l *log) warn(code abi.Code, at abi.Position, message string) {
	*l = append(*l, abi.Diagnostic{Severity: abi.SeverityWarning, Code: code, Pos: at, Message: message})
}

// firstError gives nil if there are only warnings.
func (l log) firstError() *abi.Diagnostic {
	if i := slices.IndexFunc(l, func(d abi.Diagnostic) bool { return d.Severity == abi.SeverityError }); i >= 0 {
		return &l[i]
	}
	return nil
}

// shown keeps only the first few of each severity, and says if there were more.
func (l log) shown() abi.Diagnostics {
	var shown log
	counts := map[abi.Severity]int{}
	for _, d := range l {
		counts[d.Severity]++
		if counts[d.Severity] <= abi.MaxTableDiagnostics {
			shown = append(shown, d)
		}
	}
	if len(shown) < len(l) {
		shown.warn("table-more", abi.Position{File: l[0].Pos.File}, fmt.Sprint(len(l)-len(shown), " more"))
	}
	return abi.Diagnostics(shown)
}
