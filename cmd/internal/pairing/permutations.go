package pairing

import (
	"slices"
	"strings"
)

// A macroUse says of each macro that some permutation of a file has whether it is an
// axis: whether the permutations differ in it.
type macroUse map[string]bool

// macroUses gives the use of macros in each file of a set.
func macroUses(shaders []shader) map[string]macroUse {
	type definition struct{ path, macro string }
	permutations, counts := map[string]int{}, map[definition]int{}
	for _, s := range shaders {
		permutations[s.path]++
		for macro := range strings.FieldsSeq(s.Macros) {
			counts[definition{s.path, macro}]++
		}
	}
	uses := map[string]macroUse{}
	for d, count := range counts {
		if uses[d.path] == nil {
			uses[d.path] = macroUse{}
		}
		name, _, _ := strings.Cut(d.macro, "=")
		uses[d.path][name] = uses[d.path][name] || count < permutations[d.path]
	}
	return uses
}

// pairPermutations pairs what is left of a file that has gained, lost or changed a
// macro or a whole axis, by the axes that it has on both sides. all is both sets.
func (m *matcher) pairPermutations(all [2][]shader, depth int) {
	if len(m.alone[0]) == 0 || len(m.alone[1]) == 0 {
		return
	}
	oldUses, newUses := macroUses(all[0]), macroUses(all[1])
	oneFile := func(shaders []shader) bool {
		return len(shaders) > 0 && !slices.ContainsFunc(shaders, func(s shader) bool { return s.path != shaders[0].path })
	}
	for n := depth; n > 0; n-- {
		groups := map[string][2][]shader{}
		for side, shaders := range m.alone {
			for _, s := range shaders {
				group := groups[s.end(n)]
				group[side] = append(group[side], s)
				groups[s.end(n)] = group
			}
		}
		taken := map[int]bool{}
		for _, group := range groups {
			old, new := group[0], group[1]
			if !oneFile(old) || !oneFile(new) {
				continue
			}
			was, is := oldUses[old[0].path], newUses[new[0].path]
			partners := byCommonAxes(old, was, is)
			for key, s := range byCommonAxes(new, is, was) {
				if partner, found := partners[key]; found {
					m.partner[s.index], taken[partner.index] = partner.index, true
				}
			}
		}
		m.remove(taken)
	}
}

// byCommonAxes gives one shader for each entry point and each combination of the axes that
// both sides have. Of several it takes the first with the fewest other macros switched on.
func byCommonAxes(shaders []shader, own, other macroUse) map[Name]shader {
	chosen, fewest := map[Name]shader{}, map[Name]int{}
	for _, s := range shaders {
		key, switchedOn := Name{Entry: s.Entry}, 0
		for macro := range strings.FieldsSeq(s.Macros) {
			name, value, _ := strings.Cut(macro, "=")
			otherIsAxis, common := other[name]
			switch {
			case common && (own[name] || otherIsAxis):
				key.Macros += macro + " "
			case value != "0":
				switchedOn++
			}
		}
		if least, known := fewest[key]; !known || switchedOn < least {
			chosen[key], fewest[key] = s, switchedOn
		}
	}
	return chosen
}
