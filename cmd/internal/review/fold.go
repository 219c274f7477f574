package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/diff"
)

// A topic is a struct, a resource or another part of an interface, with its changes.
type topic struct {
	name     string
	isStruct bool
	shared   bool // the host includes the header that declares it
	items    []*item
	shaders  shaderSet
}

// An item is a change as it is reported once for all the shaders that have it.
type item struct {
	itemKey
	shaders      shaderSet
	consequences []*item
}

type itemKey struct {
	owner, member string
	kind          diff.Kind
	message       string
	breaking      bool
	cause         *item
}

// A shaderSet is the outcomes that have something, in order.
type shaderSet []*Outcome

func (s *shaderSet) add(o *Outcome) {
	if n := len(*s); n == 0 || (*s)[n-1] != o {
		*s = append(*s, o)
	}
}

// files gives the distinct files of the shaders, each with its number of permutations if it has several.
func (s shaderSet) files() (names []string) {
	counts := map[string]int{}
	for _, o := range s {
		counts[o.file()]++
	}
	for _, o := range s {
		switch n := counts[o.file()]; {
		case n == 1:
			names = append(names, o.file())
		case n > 1:
			names = append(names, fmt.Sprintf("%s (%d permutations)", o.file(), n))
		}
		delete(counts, o.file())
	}
	return names
}

// String reads like "200 shaders", "3 shaders of lit.hlsl", or names the one shader.
func (s shaderSet) String() string {
	switch {
	case len(s) == 1:
		return s[0].title()
	case len(s.files()) == 1:
		return display.Plural(len(s), "shader") + " of " + s[0].file()
	}
	return display.Plural(len(s), "shader")
}

// A folding is a review with everything that shaders have in common reported once.
type folding struct {
	topics []*topic
	unseen []*item
}

// maxListedFiles is the most files whose added, or whose removed, shaders each get a line.
const maxListedFiles = 5

// filesAddedAndRemoved counts the files that have a new shader, and those that have lost one.
func (r *Review) filesAddedAndRemoved() (added, removed int) {
	came, went := map[string]bool{}, map[string]bool{}
	for _, o := range r.Outcomes {
		switch {
		case o.Old == "":
			came[o.New] = true
		case o.New == "":
			went[o.Old] = true
		}
	}
	return len(came), len(went)
}

// fold gives the folding, which both the report and its summary need.
func (r *Review) fold() *folding {
	if r.folding == nil {
		r.folding = new(r.foldOutcomes())
	}
	return r.folding
}

func (r *Review) foldOutcomes() (f folding) {
	added, removed := r.filesAddedAndRemoved()
	topics, items := map[string]*topic{}, map[itemKey]*item{}
	// find gives the item for a key, and adds it to list if it is new.
	find := func(key itemKey, list *[]*item, o *Outcome) *item {
		if items[key] == nil {
			items[key] = &item{itemKey: key}
			*list = append(*list, items[key])
		}
		items[key].shaders.add(o)
		return items[key]
	}
	for _, o := range r.Outcomes {
		told := make([]*item, len(o.Changes))
		for i, root := range roots(o.Changes) {
			c := &o.Changes[i]
			key := itemKey{kind: c.Kind, message: c.Message, breaking: c.Breaking}
			key.owner, key.member = owner(c)
			if root != i && (o.Changes[root].Breaking || !c.Breaking) { // a safe line must not hide a breaking one
				key.cause = told[root]
				told[i] = find(key, &key.cause.consequences, o)
				continue
			}
			if root != i {
				key.message += ", because of " + told[root].subject()
			}
			if o.Old == "" && added <= maxListedFiles || o.New == "" && removed <= maxListedFiles {
				key.owner = cmp.Or(o.file(), key.owner)
			}
			t := topics[key.owner]
			if t == nil {
				t = &topic{name: key.owner}
				topics[key.owner], f.topics = t, append(f.topics, t)
			}
			t.isStruct, t.shared = t.isStruct || c.Struct != "", t.shared || key.member != "" && o.shared[key.owner]
			t.shaders.add(o)
			told[i] = find(key, &t.items, o)
		}
		for _, text := range o.Unseen {
			find(itemKey{message: text}, &f.unseen, o)
		}
	}
	slices.SortStableFunc(f.topics, func(a, b *topic) int { return cmp.Or(b.rank()-a.rank(), len(b.shaders)-len(a.shaders)) })
	return f
}

// rank puts topics with a breaking change first.
func (t *topic) rank() int {
	if slices.ContainsFunc(t.items, func(i *item) bool { return i.breaking }) {
		return 1
	}
	return 0
}

// needsHeading is false for a topic that changed only as a whole, whose lines name it themselves.
func (t *topic) needsHeading() bool {
	return slices.ContainsFunc(t.items, func(i *item) bool { return i.member != "" })
}

func (t *topic) title() string {
	if t.isStruct {
		return "struct " + t.name
	}
	return t.name
}

func (i *item) subject() string {
	if i.member == "" {
		return i.owner
	}
	return i.owner + "." + i.member
}

// maxNamed is the most things that a line names before it counts them instead.
const maxNamed = 3

// effects sums up the consequences, as in "moves sun and time, and changes the size of frame".
func (i *item) effects() string {
	var moved, resized []string
	seen := map[itemKey]bool{}
	for _, c := range i.consequences {
		key, name := itemKey{owner: c.owner, member: c.member, kind: c.kind}, c.subject()
		if c.owner == i.owner && c.member != "" {
			name = c.member
		}
		switch {
		case seen[key]:
		case c.kind == diff.Moved:
			moved = append(moved, name)
		default:
			resized = append(resized, name)
		}
		seen[key] = true
	}
	var parts []string
	if len(moved) > 0 {
		parts = append(parts, "moves "+listOf(moved, maxNamed))
	}
	if len(resized) > 0 {
		parts = append(parts, "changes the size of "+listOf(resized, maxNamed))
	}
	return strings.Join(parts, ", and ")
}

// listOf gives "a, b and c", or with more than most names "a, b and 5 more".
func listOf(names []string, most int) string {
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), fmt.Sprintf("%d more", len(names)-most+1))
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// Summary reads like: 200 shaders: 1 breaking change, 2 safe. For a set it counts
// each cause once, and not its consequences.
func (r *Review) Summary() string {
	counts, unseen := map[bool]int{}, false
	for _, o := range r.Outcomes {
		unseen = unseen || len(o.Unseen) > 0
		for i := 0; i < len(o.Changes) && !r.folded; i++ {
			counts[o.Changes[i].Breaking]++
		}
	}
	if r.folded {
		for _, t := range r.fold().topics {
			for _, i := range t.items {
				counts[i.breaking]++
			}
		}
	}
	var text string
	switch {
	case len(r.Outcomes) == 0:
		text = "nothing was compared"
	case len(counts) > 0:
		text = fmt.Sprintf("%s, %d safe", display.Plural(counts[true], "breaking change"), counts[false])
	case unseen || r.refused > 0:
		text = "no differences in what could be compared"
	case len(r.BothRead) > 0:
		text = "no change, outside the files that both sides read"
	default:
		text = "no change"
	}
	if r.many {
		text = display.Plural(len(r.Outcomes), "shader") + ": " + text
	}
	if r.refused > 0 {
		text += "; " + display.Plural(r.refused, "input") + " refused"
	}
	return text
}

// BothReadNote says which files both sides read, or is empty if there are none.
func (r *Review) BothReadNote(expand bool) string {
	if len(r.BothRead) == 0 {
		return ""
	}
	most := 2 * maxNamed
	if expand {
		most = len(r.BothRead)
	}
	return "both sides read " + listOf(r.BothRead, most) + " from the same place, so a change there cannot show"
}
