package bindtable

import (
	"errors"
	"fmt"
	"iter"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
)

// ErrInvalidEntry is the error for an entry that could bind nothing: one with no
// name, an unknown class, [abi.NoRegister] or [abi.NoSpace].
var ErrInvalidEntry = errors.New("invalid entry")

// An Entry is one row of a table.
type Entry struct {
	Name     []byte // borrowed from the table, read-only
	Class    abi.Class
	Register abi.Register
	Space    abi.Space
	Pos      abi.Position // of the row, if it was parsed
}

// A Table maps a resource's name and class to a register and space. Its zero
// value is an empty table.
type Table struct {
	file  string
	names intern.Interner
	rows  []row
	// The rows of one name form a list, where ref/bindtable has a map. latest
	// holds each list's head, by the name's handle. BenchmarkBindingTable measures the gain.
	latest []rowID

	// Scratch memory.
	columns []column
	order   []int
	nodes   []node
	text    []byte
}

// A rowID is an index into Table.rows plus one, or zero for none.
type rowID uint32

type row struct {
	name         intern.Handle
	sibling      rowID // an earlier row with the same name
	register     abi.Register
	space        abi.Space
	line, column int32
	class        abi.Class
}

// Len gives the number of entries.
func (t *Table) Len() int { return len(t.rows) }

// Reset empties the table and keeps its memory.
func (t *Table) Reset() {
	t.names.Reset()
	t.file, t.rows, t.latest = "", t.rows[:0], t.latest[:0]
}

// Set adds an entry, or replaces the one with the same name and class. The error
// is [ErrInvalidEntry].
func (t *Table) Set(name string, class abi.Class, register abi.Register, space abi.Space) error {
	switch {
	case name == "":
		return fmt.Errorf("%w: it has no name", ErrInvalidEntry)
	case class > abi.ClassSampler:
		return fmt.Errorf("%w: %.80q has the unknown class %d", ErrInvalidEntry, name, uint8(class))
	case register == abi.NoRegister || space == abi.NoSpace:
		return fmt.Errorf("%w: %.80q has no register or no space", ErrInvalidEntry, name)
	}
	r, _ := t.slot(t.names.InternString(name), class)
	r.register, r.space, r.line, r.column = register, space, 0, 0
	return nil
}

// Lookup gives the entry for a name and class. Names are case-sensitive.
func (t *Table) Lookup(name string, class abi.Class) (Entry, bool) {
	if id := t.findString(name, class); id != 0 {
		return t.entry(&t.rows[id-1]), true
	}
	return Entry{}, false
}

// All yields the entries in the order in which their keys first appeared.
func (t *Table) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := 0; i < len(t.rows) && yield(t.entry(&t.rows[i])); i++ {
		}
	}
}

func (t *Table) entry(r *row) Entry {
	return Entry{t.names.Bytes(r.name), r.class, r.register, r.space, t.position(r)}
}

func (t *Table) position(r *row) abi.Position {
	if r.line == 0 {
		return abi.Position{}
	}
	return abi.Position{File: t.file, Line: r.line, Column: r.column}
}

func (t *Table) findString(name string, class abi.Class) rowID {
	if h, ok := t.names.FindString(name); ok {
		return t.find(h, class)
	}
	return 0
}

func (t *Table) find(name intern.Handle, class abi.Class) rowID {
	if int(name) >= len(t.latest) {
		return 0
	}
	id := t.latest[name]
	for id != 0 && t.rows[id-1].class != class {
		id = t.rows[id-1].sibling
	}
	return id
}

// slot gives the row for a key, adding one if need be, and whether it was there.
func (t *Table) slot(name intern.Handle, class abi.Class) (r *row, existed bool) {
	if id := t.find(name, class); id != 0 {
		return &t.rows[id-1], true
	}
	for int(name) >= len(t.latest) {
		t.latest = append(t.latest, 0)
	}
	t.rows = append(t.rows, row{name: name, class: class, sibling: t.latest[name]})
	t.latest[name] = rowID(len(t.rows))
	return &t.rows[len(t.rows)-1], false
}
