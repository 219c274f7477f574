package hostgen

import "strings"

// An alias is a second name for a declaration at the top level.
type alias struct {
	symbol
	target *declaration
	// enumerators are the second names of the target's, if those are outside their enum.
	enumerators []string
}

// declareAliases gives each variant that kept a disputed name the one that it would
// have had otherwise, too. So that name holds however the dispute goes from then on.
// It runs after declare, and so takes no name from a declaration.
func (a *arranger) declareAliases() (list []*declaration) {
	if a.dialect.noAliases {
		return nil
	}
	declared := map[position]bool{}
	for _, u := range a.units {
		for _, v := range u.variants {
			// The last place is the shader's own namespace, and there may be hundreds of those.
			if !v.contested || v.moved || len(v.places) < 3 || declared[v.places[1]] {
				continue
			}
			at := v.places[1]
			declared[at] = true
			second := &variant{subject: v.subject, unit: u, needs: []*variant{v}}
			second.build = func(d *declaration) {
				if v.decl.group != nil && v.decl.constant == nil { // it is left out, and this says why
					d.group = &group{heading: v.decl.group.heading}
				} else {
					d.alias = a.buildAlias(d.symbol, v)
				}
			}
			list = append(list, &declaration{symbol: symbol{a.claimIn(at.home, at.name), at.home}, first: second, part: v.subject.file.part})
		}
	}
	return list
}

func (a *arranger) buildAlias(name symbol, v *variant) *alias {
	second := &alias{symbol: name, target: v.decl}
	e := v.decl.enum
	if e == nil || a.dialect.enumeratorsOutside == nil || !a.dialect.enumeratorsOutside(e) {
		return second
	}
	for _, value := range e.enumerators {
		second.enumerators = append(second.enumerators, a.claimIn(name.home, strings.TrimPrefix(value.name, a.Prefix)))
	}
	return second
}
