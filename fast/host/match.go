package host

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// maxCandidates is how many host structs are named for an uncertain pair.
const maxCandidates = 4

// A hostStruct is one that might be the host's side of a pair.
type hostStruct struct {
	typ  *abi.HostType
	file *File
}

// located gives the struct with a position that is fit to show.
func (h *hostStruct) located() *abi.HostType {
	t := *h.typ
	t.Pos = h.file.place(t.Pos, "")
	return &t
}

// A likeness is how alike the names of two structs are.
type likeness uint8

const (
	unrelatedName   likeness = iota
	sameStem                 // apart from affixes; or the host's struct is named after the buffer
	sameName                 // apart from namespaces, letter case and underscores
	sameDeclaration          // one header declares both, or the user paired them
)

// A candidate is a host struct, compared with one subject.
type candidate struct {
	host *hostStruct
	name likeness
	*outcome
	faults   []fault // those of the outcome, and a wrong stride
	score    int
	sameSize bool // the two take as many 16-byte rows
	generic  bool // the name is one like Constants, which many structs have
}

func (c *candidate) agrees() bool { return !slices.ContainsFunc(c.faults, fault.isError) }

// plausible reports whether c is worth naming to the user.
func (c *candidate) plausible() bool {
	switch c.name {
	case unrelatedName:
		if c.shared < 2 {
			return c.distinctive() && c.agrees() && c.overlap() == 100
		}
		return c.distinctive() && (c.overlap() >= 50 || c.sameSize || c.agrees() && c.shared == c.shaderMembers)
	case sameStem:
		return c.shared > 0 || !c.generic && (c.resembling > 0 || c.agrees() && c.hostMembers == c.shaderMembers)
	}
	return c.shared > 0 || !c.generic || c.name == sameDeclaration
}

// convincing reports whether c would be the subject's host struct if it had no
// rival. It takes more evidence to call two structs a pair if they disagree.
func (c *candidate) convincing() bool {
	switch {
	case c.name == sameDeclaration:
		return true
	case c.agrees():
		return c.shared > 0 || c.hostMembers == c.shaderMembers
	case c.hasPointers && c.shared < c.hostMembers: // It is probably a class that the GPU never sees.
		return false
	case c.name == sameName && !c.generic:
		return c.overlap() >= 50 || c.shared > 0 && c.shared == c.hostMembers || c.nearlyAllResemble()
	case c.hasFlags: // It probably holds the settings from which the constants are made.
		return false
	case c.name != unrelatedName:
		return c.overlap() >= 60 || !c.generic && c.nearlyAllResemble()
	case c.shared == 2 && c.sharedLetters >= 12 && (c.sharedCompounds == 2 || suggestsBuffer(c.host.typ.Name)):
		return c.overlap() >= 80
	case c.shared == 2: // Two plain names are little evidence, so the types and the order must agree.
		return c.overlap() == 100 && !slices.ContainsFunc(c.faults, func(f fault) bool { return f.code == CodeType || f.code == CodeOrder })
	}
	return c.overlap() >= 75
}

// nearlyAllResemble reports whether at least two members, and two thirds of all, have a
// partner whose name is the same or alike.
func (c *candidate) nearlyAllResemble() bool {
	paired := c.shared + c.resembling
	return paired >= 2 && 3*paired >= c.shaderMembers+c.hostMembers
}

// A match is the result of looking for one subject's host struct.
type match struct {
	subject    *subject
	chosen     *candidate
	candidates []*candidate // if none was chosen
	fitting    []*candidate // all that agree with the subject and could be its partner
}

// A matcher pairs subjects with host structs.
type matcher struct {
	*Checker
	subjects []*subject
	hosts    []*hostStruct
	comparer *comparer

	byName, byMember map[string][]int // indexes of hosts, by the keys of names and stems, and of members
	shaderNames      map[string]bool  // the keys of the names of all shader structs
	problems         abi.Diagnostics  // in the pairs that the user gave
}

func newMatcher(c *Checker, subjects []*subject, hosts []*hostStruct) *matcher {
	m := &matcher{Checker: c, subjects: subjects, hosts: hosts, comparer: newComparer(c),
		byName: map[string][]int{}, byMember: map[string][]int{}, shaderNames: map[string]bool{}}
	note := func(index map[string][]int, key string, i int) {
		if list := index[key]; key != "" && (len(list) == 0 || list[len(list)-1] != i) {
			index[key] = append(list, i)
		}
	}
	for i, h := range hosts {
		name := unqualified(h.typ.Name)
		note(m.byName, nameKey(name), i)
		note(m.byName, stemKey(name), i)
		for _, member := range m.comparer.membersOf(h.typ, 0) {
			note(m.byMember, member.loose, i)
		}
	}
	for _, s := range subjects {
		m.shaderNames[nameKey(unqualified(s.name))] = true
	}
	return m
}

// matchAll gives a match for each subject, and for those structs within unpaired
// subjects that have a host struct of their own.
func (m *matcher) matchAll() (matches []*match) {
	queue, queued := slices.Clone(m.subjects), map[subjectKey]bool{}
	for _, s := range queue {
		queued[s.subjectKey] = true
	}
	for i := 0; i < len(queue); i++ {
		if byHand := m.pairedByHand(queue[i]); byHand != nil {
			matches = append(matches, byHand...)
			continue
		}
		found := m.choose(queue[i], m.candidates(queue[i]))
		if element := queue[i].wrappedElement(); element != nil && found.chosen == nil && found.candidates == nil && !m.excludes(element.name) {
			if byHand := m.pairedByHand(element); byHand != nil {
				matches = append(matches, byHand...)
				continue
			}
			if direct := m.choose(element, m.candidates(element)); direct.chosen != nil {
				found = direct
			}
		}
		if found.chosen != nil || !found.subject.nested {
			matches = append(matches, found)
		}
		if found.chosen != nil {
			continue
		}
		for _, inner := range queue[i].inner() {
			if !queued[inner.subjectKey] && !m.excludes(inner.name) {
				queued[inner.subjectKey] = true
				queue = append(queue, inner)
			}
		}
	}
	yieldToBetterPartners(matches)
	return matches
}

// yieldToBetterPartners gives up a pair that differs in its members if its host
// struct fits another shader's declaration better. Many shaders call their
// constants by the same name.
func yieldToBetterPartners(matches []*match) {
	type fit struct {
		*candidate
		pos abi.Position
	}
	fits := map[*hostStruct][]fit{}
	for _, m := range matches {
		for _, c := range m.fitting {
			fits[c.host] = append(fits[c.host], fit{c, m.subject.pos})
		}
	}
	for _, m := range matches {
		c := m.chosen
		if c == nil || c.agrees() || c.name == sameDeclaration {
			continue
		}
		better := func(other fit) bool {
			if other.pos == m.subject.pos { // Permutations of one declaration all expect the same host struct.
				return false
			}
			return other.name > c.name || other.overlap() > c.overlap() && c.shared < c.shaderMembers ||
				c.name == unrelatedName && other.overlap() >= c.overlap()
		}
		if slices.ContainsFunc(fits[c.host], better) {
			m.chosen, m.candidates = nil, []*candidate{c}
		}
	}
}

// choose takes the best of the candidates for s, unless that is in doubt.
func (m *matcher) choose(s *subject, list []*candidate) *match {
	slices.SortStableFunc(list, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	// A header's struct is in the debug information once for each object, and under each of its typedefs.
	var distinct []*candidate
	for _, c := range list {
		if !slices.ContainsFunc(distinct, func(d *candidate) bool { return m.comparer.sameLayout(c.host.typ, d.host.typ) }) {
			distinct = append(distinct, c)
		}
	}
	found := &match{subject: s, fitting: slices.DeleteFunc(list, func(c *candidate) bool { return !c.agrees() || !c.convincing() })}
	if i := slices.IndexFunc(distinct, (*candidate).convincing); i >= 0 {
		best := distinct[i]
		if !slices.ContainsFunc(distinct, func(c *candidate) bool { return c != best && m.rivals(c, best) }) {
			found.chosen = best
			return found
		}
	}
	found.candidates = distinct[:min(len(distinct), maxCandidates)]
	return found
}

// rivals reports whether c leaves doubt about the verdict that best would give.
func (m *matcher) rivals(c, best *candidate) bool {
	switch {
	case !c.convincing() || c.agrees() && best.agrees():
		return false
	case c.score == best.score, best.agrees() && twoLayoutsOfOne(c.host.typ, best.host.typ):
		return true
	}
	// The struct with the shader's name may be the CPU's own, beside one made for the GPU.
	return c.agrees() && best.name != sameDeclaration && c.overlap() >= best.overlap() &&
		c.name < best.name && !m.shaderNames[nameKey(unqualified(c.host.typ.Name))]
}

// twoLayoutsOfOne reports whether two structs come from one definition. A PDB that MSVC
// updates in place keeps the layouts of earlier builds, and one that agrees may be such.
func twoLayoutsOfOne(a, b *abi.HostType) bool {
	return a.Name != "" && a.Name == b.Name && a.Pos == b.Pos && a.Pos.File != ""
}

// pairedByHand gives a match for each host struct that the user named for s.
func (m *matcher) pairedByHand(s *subject) (matches []*match) {
	for _, shaderName := range slices.Sorted(maps.Keys(m.Pairs)) {
		if !answersTo(s.name, shaderName) && !slices.Contains(s.aliases, shaderName) {
			continue
		}
		for _, hostName := range m.Pairs[shaderName] {
			var list []*candidate
			for _, h := range m.hosts {
				if answersTo(h.typ.Name, hostName) {
					list = append(list, m.compare(s, h, sameDeclaration))
				}
			}
			if list == nil {
				m.problems = append(m.problems, abi.Diagnostic{Code: CodePair, Pos: s.pos,
					Message: fmt.Sprintf("%q is paired with %q, but the host's debug information has no such struct", shaderName, hostName),
					Fix:     "correct the name, or give the file that defines the struct"})
			}
			matches = append(matches, m.choose(s, list))
		}
	}
	return matches
}

// candidates gives the host structs that resemble s by name or by members.
func (m *matcher) candidates(s *subject) (list []*candidate) {
	likenesses := map[int]likeness{}
	fields := fieldsOf(s.members.Fields, 0)
	shared, named := map[int]int{}, 0
	for _, f := range fields {
		if !f.padding {
			named++
			for _, i := range m.byMember[f.loose] {
				shared[i]++
			}
		}
	}
	for i, count := range shared {
		if count >= min(named, 2) {
			likenesses[i] = unrelatedName
		}
	}
	for _, name := range append([]string{s.name}, s.aliases...) {
		name = unqualified(name)
		for _, i := range slices.Concat(m.byName[stemKey(name)], m.byName[nameKey(name)]) {
			likenesses[i] = sameStem
		}
	}
	key := nameKey(unqualified(s.name))
	for i, h := range m.hosts {
		like, related := likenesses[i]
		if !related {
			continue
		}
		if like == sameStem && nameKey(unqualified(h.typ.Name)) == key {
			like = sameName
			if sameFile(s.members.Fields[len(s.members.Fields)-1].Pos, h.typ.Pos) {
				like = sameDeclaration
			}
		}
		if c := m.compare(s, h, like); c.plausible() {
			list = append(list, c)
		}
	}
	return list
}

// atStartOf gives h moved to where the members of s start, if those are push constants
// that leave room for another stage's, and h has only this stage's.
func (m *matcher) atStartOf(s *subject, h *hostStruct) *hostStruct {
	first := &s.members.Fields[0]
	if !s.pushed || first.Offset == 0 {
		return h
	}
	members := m.comparer.membersOf(h.typ, 0)
	if len(members) == 0 || members[0].loose != labelOf(first.Name).loose {
		return h
	}
	moved := *h.typ
	moved.Size += uint64(first.Offset)
	moved.Members = []abi.HostMember{{Offset: uint64(first.Offset), Type: h.typ}}
	return &hostStruct{&moved, h.file}
}

func (m *matcher) compare(s *subject, h *hostStruct, name likeness) *candidate {
	h = m.atStartOf(s, h)
	m.comparer.module = s.module
	c := &candidate{host: h, name: name, generic: isGeneric(h.typ.Name), outcome: m.comparer.compare(s.name, s.members, h.typ)}
	c.faults = c.outcome.faults
	if s.stride != 0 && uint64(s.stride) != h.typ.Size && c.agrees() {
		c.faults = append(slices.Clip(c.faults), m.comparer.strideFault(s, h.typ))
	}
	c.sameSize = roundUp(h.typ.Size, rowSize) == roundUp(uint64(s.members.Size), rowSize)
	c.score = c.overlap() + [...]int{0, 15, 30, 200}[name]
	if name >= sameName && s.name != unqualified(s.name) && answersTo(h.typ.Name, s.name) {
		c.score += 10 // The namespaces agree too.
	}
	if c.agrees() && strings.HasSuffix(s.name, ">") {
		c.score += 5 // Of a template's instances, this one has the same arguments.
	}
	return c
}
