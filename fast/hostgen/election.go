package hostgen

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A position is a name in a namespace, as a variant asks for it.
type position struct {
	home *namespace
	name string
}

// elect leaves each variant with its place first in its list of places.
//
// Nearly always a variant gets its first choice. If units mean different things by
// one name, it goes to the meaning that more of them have than any other, and the
// rest move on to their next choice. In a tie nobody gets it, so that one more
// shader can never take a name over and leave the host compiling with another layout.
func (a *arranger) elect() {
	var open []*variant
	for _, u := range a.units {
		open = append(open, u.variants...)
	}
	listPlaces(open)
	holders := map[position]string{} // the content that has each
	for name := range a.top.taken {
		holders[position{nil, name}] = "a namespace"
	}
	for len(open) > 0 {
		ballots := map[position]*ballot{}
		for _, v := range open {
			for _, at := range a.claims(v) {
				if ballots[at] == nil {
					ballots[at] = &ballot{votes: map[string]int{}}
				}
				ballots[at].cast(v)
			}
		}
		for at, b := range ballots {
			if _, held := holders[at]; !held {
				holders[at] = b.winner()
			}
		}
		open = slices.DeleteFunc(open, func(v *variant) bool {
			claims := a.claims(v)
			if len(v.places) > 1 && slices.ContainsFunc(claims, func(at position) bool { return holders[at] != v.content }) {
				v.places, v.moved = v.places[1:], true
				return false
			}
			v.contested = ballots[claims[0]].contested()
			return true
		})
	}
	for _, u := range a.units {
		u.keepDependentsAtHome()
	}
}

// listPlaces gives each variant the places that it may have.
func listPlaces(variants []*variant) {
	type declared struct {
		file *sourceFile
		name string
	}
	rivals := map[declared][]*variant{} // one for each content
	for _, v := range variants {
		key := declared{v.subject.file, v.name}
		if !slices.ContainsFunc(rivals[key], func(w *variant) bool { return w.content == v.content }) && len(rivals[key]) < 3 {
			rivals[key] = append(rivals[key], v)
		}
	}
	for _, v := range variants {
		at := v.subject.origin
		inFile := position{at.file.home, v.name}
		switch others := rivals[declared{at.file, v.name}]; {
		case at.relation == relationOwn:
		case at.relation == relationCode || v.subject.kind >= subjectBinding:
			v.places = []position{inFile}
		case len(others) == 1: // only another header can have the name
			v.places = []position{{nil, v.name}, inFile}
		case len(others) == 2 && differOnlyByRules(others[0], others[1]) && v.rules == abi.RulesCBuffer:
			v.places = []position{{nil, v.name}, {nil, v.name + "CBuffer"}}
		case len(others) == 2 && differOnlyByRules(others[0], others[1]):
			v.places = []position{{nil, v.name}, {nil, v.name + "Structured"}}
		default:
			v.places = []position{{nil, v.name}}
		}
		v.places = append(v.places, position{v.unit.file.home, v.name})
	}
}

func differOnlyByRules(v, w *variant) bool {
	return v.record != nil && w.record != nil && v.rules != w.rules && sameDeclaration(v.record, w.record)
}

// claims gives the names that v takes at its first place: its own, and those of
// enumerators that are not inside their enum.
func (a *arranger) claims(v *variant) []position {
	home := v.places[0].home
	claims := []position{{home, a.spellIn(home, v.places[0].name)}}
	if v.enum == nil || v.enum.Scoped || a.dialect.enumeratorsOutside == nil {
		return claims
	}
	for _, e := range v.enum.Values {
		claims = append(claims, position{home, a.spellIn(home, a.dialect.enumeratorName(&enum{}, v.enumeratorStem(e)))})
	}
	return claims
}

// spellIn gives name as it is declared in home.
func (a *arranger) spellIn(home *namespace, name string) string {
	switch {
	case home == nil:
		return a.withPrefix(name)
	case a.dialect.flat():
		return home.name + "_" + name
	}
	return name
}

// claimIn takes name in home, or a name close to it.
func (a *arranger) claimIn(home *namespace, name string) string {
	if home == nil {
		return a.top.claim(a.spellIn(home, name))
	}
	return home.names.claim(a.spellIn(home, name))
}

// A ballot counts the units that want one name for each content.
type ballot struct {
	votes map[string]int
	owner string // the content of the unit whose namespace it is
	// idle are the contents of bindings that nothing uses. They count only if
	// nobody else wants the name.
	idle []string
}

func (b *ballot) cast(v *variant) {
	switch {
	case len(v.places) == 1 && !v.moved:
		b.owner = v.content
		b.votes[v.content]++
	case !v.unused:
		b.votes[v.content]++
	case !slices.Contains(b.idle, v.content) && len(b.idle) < 2:
		b.idle = append(b.idle, v.content)
	}
}

func (b *ballot) contested() bool { return len(b.votes) > 1 }

// winner gives "" if nobody wins.
func (b *ballot) winner() (winner string) {
	if b.owner != "" {
		return b.owner
	}
	if len(b.votes) == 0 && len(b.idle) == 1 {
		return b.idle[0]
	}
	most := 0
	for content, votes := range b.votes {
		if votes > most {
			winner, most = content, votes
		} else if votes == most {
			winner = ""
		}
	}
	return winner
}

// keepDependentsAtHome moves a header's struct into the unit's namespace if it
// contains a type that is there.
func (u *unit) keepDependentsAtHome() {
	atHome := func(v *variant) bool { return v.places[0].home == u.file.home }
	for _, v := range u.variants {
		if !atHome(v) && slices.ContainsFunc(v.needs, atHome) {
			v.places, v.moved, v.contested = v.places[len(v.places)-1:], true, false
		}
	}
}

// declare makes one declaration for each place and content.
func (a *arranger) declare() (list []*declaration) {
	type identity struct {
		position
		content string
	}
	declared := map[identity]*declaration{}
	var variants []*variant
	for _, u := range a.units {
		variants = append(variants, u.variants...)
	}
	// The first to come gets the name and gives the comment. That is the file's own
	// shader if there is one, and never a variant that lost its first choice.
	slices.SortStableFunc(variants, func(v, w *variant) int {
		return cmp.Or(compareBools(v.moved, w.moved), cmp.Compare(v.subject.origin.relation, w.subject.origin.relation))
	})
	for _, v := range variants {
		if v.moved && v.unused {
			continue
		}
		key := identity{v.places[0], v.content}
		if declared[key] == nil {
			declared[key] = a.newDeclaration(v)
			list = append(list, declared[key])
		}
		v.decl = declared[key]
	}
	return list
}

func (a *arranger) newDeclaration(v *variant) *declaration {
	at, from := v.places[0], v.subject.file
	d := &declaration{symbol: symbol{a.claimIn(at.home, at.name), at.home}, first: v, part: from.part}
	switch {
	case at.home == v.unit.file.home && from != v.unit.file:
		d.part = v.unit.file.part
		v.notes = append(v.notes, "From "+from.part.title+", as this shader has it.")
	case v.moved && at.home != nil:
		v.notes = append(v.notes, "Another file declares something else of this name.")
	case v.contested:
		v.notes = append(v.notes, "Some shaders have another "+at.name+".")
	}
	return d
}
