package hostgen

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// namingRule gives the function that spells a member by rule, or nil if rule is none.
func namingRule(rule string) func(hlsl string) string {
	for _, style := range []struct {
		sample string
		spell  func(string) string
	}{{"snake_case", snake}, {"camelCase", camel}, {"PascalCase", pascal}} {
		before, after, found := strings.Cut(rule, style.sample)
		if found && isIdentifier(rule) {
			return func(hlsl string) string { return before + style.spell(hlsl) + after }
		}
	}
	return nil
}

// selectAsserted decides which records get no assertions. It returns those of
// conflicts that still matter, since a type that is left out cannot conflict.
func (p *plan) selectAsserted(conflicts []conflict) ([]conflict, error) {
	wanted, err := p.wantedRecords()
	if err != nil {
		return nil, err
	}
	p.unasserted = map[*record]bool{}
	excluded := nameSet{}
	for _, c := range conflicts {
		excluded[c.second.hlsl] = p.Names[c.second.hlsl] == leftOut
	}
	for _, r := range p.records {
		p.unasserted[r] = len(p.Only) > 0 && !wanted[r] || excluded[r.hlsl] || r.isWrapper() && !p.asksFor(r)
	}
	return slices.DeleteFunc(conflicts, func(c conflict) bool {
		if !p.unasserted[c.second] && p.alikeAsAsserted(c.first.first, c.second) {
			p.unasserted[c.second] = true // the assertions about the first serve for both
		}
		return p.unasserted[c.second] || p.unasserted[c.first.first]
	}), nil
}

// wantedRecords gives the records that Only names, and those that they contain.
func (p *plan) wantedRecords() (map[*record]bool, error) {
	wanted := map[*record]bool{}
	for _, name := range p.Only {
		found := false
		for _, r := range p.records {
			if r.hlsl == name && r.role <= roleGlobals {
				wanted[r], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("%w: no struct or buffer of the shaders is called %q", ErrOptions, name)
		}
	}
	for _, r := range slices.Backward(p.records) { // owners first
		for _, m := range r.members {
			if wanted[r] && m.record != nil {
				wanted[m.record] = true
			}
		}
	}
	return wanted, nil
}

// isWrapper reports whether r is a cbuffer around one struct. A host has only that struct.
func (r *record) isWrapper() bool {
	if r.role != roleBlock || len(r.members) != 1 {
		return false
	}
	m := r.members[0]
	return m.record != nil && m.offset == 0 && len(m.Type.Dims) == 0
}

// asksFor reports whether Names gives r, or a member of it, a name of the host's.
func (p *plan) asksFor(r *record) bool {
	_, named := p.Names[r.hlsl]
	_, memberNamed := p.Names[r.hlsl+"."+r.members[0].Name]
	_, variantNamed := p.Names[r.hlsl+"Buffer"]
	return named || memberNamed || variantNamed
}

// isNamedBy reports whether a key of Names is about r or a member of it.
func (r *record) isNamedBy(key string) bool {
	name, _, _ := strings.Cut(key, ".")
	return name == r.hlsl || name == r.typ.name
}

// alikeAsAsserted reports whether a and b differ only inside structs that are left out.
func (p *plan) alikeAsAsserted(a, b *record) bool {
	return a.size == b.size && slices.EqualFunc(a.members, b.members, func(m, n member) bool {
		if !bytes.Equal(m.appendKey(nil), n.appendKey(nil)) {
			return false
		}
		return m.record == n.record || m.record != nil && n.record != nil && m.record.size == n.record.size && p.unasserted[n.record]
	})
}
