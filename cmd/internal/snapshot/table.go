package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A table holds the distinct values of one of a document's lists.
type table[T any] struct {
	byContent map[string]*entry[T]
	entries   []*entry[T]
}

type entry[T any] struct {
	value T
	id    id     // a number until [table.assignIDs]
	name  string // what the ID is made from
	file  string // the first, in sorted order, of the files that use it
	uses  int    // by how many shaders
	last  int    // the number of the last of them
}

// add gives the entry that equals value, which is new if there is none. A new entry's
// ID is kept in *slot. The Builder says which shader uses it, and keeps any error.
func (t *table[T]) add(b *Builder, value T, slot id, name string) *entry[T] {
	content, err := json.Marshal(value)
	b.err = cmp.Or(b.err, err)
	e := t.byContent[string(content)]
	if e == nil {
		*slot = strconv.Itoa(len(t.entries))
		e = &entry[T]{value: value, id: slot, name: name, file: b.file, last: -1}
		if t.byContent == nil {
			t.byContent = map[string]*entry[T]{}
		}
		t.byContent[string(content)], t.entries = e, append(t.entries, e)
	}
	if e.last != len(b.shaders) {
		e.file, e.uses, e.last = min(e.file, b.file), e.uses+1, len(b.shaders)
	}
	return e
}

// assignIDs names the entries and sorts them by ID. Of those with one name, the most
// used keeps it, and the others add a file that uses them and, if need be, a number.
func (t *table[T]) assignIDs() {
	slices.SortStableFunc(t.entries, func(a, b *entry[T]) int {
		return cmp.Or(strings.Compare(a.name, b.name), b.uses-a.uses, strings.Compare(a.file, b.file))
	})
	taken := map[string]int{} // for each ID, how many entries have asked for it
	for _, e := range t.entries {
		text := strings.ToValidUTF8(e.name, "?") // JSON would make other names alike
		if taken[text] > 0 && e.file != e.name {
			text += "@" + strings.ToValidUTF8(e.file, "?")
		}
		for taken[text] > 0 {
			taken[text]++
			text = fmt.Sprintf("%s#%d", text, taken[text])
		}
		taken[text], *e.id = 1, text
	}
	slices.SortFunc(t.entries, func(a, b *entry[T]) int { return strings.Compare(*a.id, *b.id) })
}
