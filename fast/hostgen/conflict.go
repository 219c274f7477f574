package hostgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A conflict is two records that different shaders call by one name. Only the
// plain form has conflicts, since it puts all types side by side.
type conflict struct {
	first  *meaning
	second *record
	scope  *scope // the shader that has second
}

type typeName struct {
	role  role
	hlsl  string
	rules abi.Rules
}

// A meaning is what the first shader to use a name means by it. That can be
// several types, since two cbuffers of one shader may share a name.
type meaning struct {
	scope   *scope
	first   *record
	records map[*record]bool
}

// conflicts lists each use of a name that an earlier shader means something else by.
func (p *plan) conflicts() (list []conflict) {
	meanings := map[typeName]*meaning{}
	for _, s := range p.scopes {
		for _, use := range s.uses {
			r := use.record
			if r.hlsl == "" || r.role > roleBlock {
				continue
			}
			name := typeName{r.role, r.hlsl, use.rules}
			known := meanings[name]
			if known == nil {
				known = &meaning{s, r, map[*record]bool{}}
				meanings[name] = known
				other := meanings[typeName{r.role, r.hlsl, otherRules(use.rules)}]
				if other != nil && other.scope != s && !sameDeclaration(other.first, r) {
					list = append(list, conflict{other, r, s})
				}
			}
			if known.scope == s {
				known.records[r] = true
			} else if !known.records[r] {
				list = append(list, conflict{known, r, s})
			}
		}
	}
	return list
}

func otherRules(rules abi.Rules) abi.Rules {
	if rules == abi.RulesCBuffer {
		return abi.RulesStructured
	}
	return abi.RulesCBuffer
}

// reportConflicts reports each record once, and not if a struct in it is reported.
func (p *plan) reportConflicts(list []conflict) {
	reported := map[*record]bool{}
	for _, c := range list {
		r := c.second
		explained := reported[r] || r.contains(reported, map[*record]bool{})
		reported[r] = true
		if !explained {
			p.reportConflict(c)
		}
	}
}

// contains reports whether r has one of set in it, at any depth.
func (r *record) contains(set, visited map[*record]bool) bool {
	if visited[r] {
		return false
	}
	visited[r] = true
	return slices.ContainsFunc(r.members, func(m member) bool {
		return m.record != nil && (set[m.record] || m.record.contains(set, visited))
	})
}

func (p *plan) reportConflict(c conflict) {
	a, b := c.first.first, c.second
	at := 0
	for at < min(len(a.members), len(b.members)) && a.members[at].listing() == b.members[at].listing() {
		at++
	}
	d := p.fail(CodeTypeConflict, abi.Position{File: c.scope.File}, "two different types are called %q", commentText(b.hlsl))
	d.Notes = []abi.Note{a.show(c.first.scope, at), b.show(c.scope, at)}
	d.Fix = "pass --compact, which keeps each in its shader's namespace; or rename one of them, or pass --qualify-conflicts"
	if p.AssertsOnly {
		d.Fix = fmt.Sprintf("leave it out with --rename %s=-, or pass --qualify-conflicts to start each with its shader's name", commentText(b.hlsl))
	}
}

func (m member) listing() string {
	return fmt.Sprintf("%s %s @%d;", m.describe(), commentText(m.Name), m.offset)
}

// show lists the members of r around the one at which it differs from another.
func (r *record) show(s *scope, at int) abi.Note {
	const context = 4
	from, to := max(0, at-context), min(len(r.members), at+context+1)
	var parts []string
	if from > 0 {
		parts = append(parts, "...")
	}
	for _, m := range r.members[from:to] {
		parts = append(parts, m.listing())
	}
	if to < len(r.members) {
		parts = append(parts, "...")
	}
	return abi.Note{
		Pos:     r.position(r.members[min(at, len(r.members)-1)]),
		Message: fmt.Sprintf("for %s it is { %s }, %d bytes", s.title(), strings.Join(parts, " "), r.size),
	}
}
