// Package pairing decides which shader of an old set is which of a new one.
package pairing

import (
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// A Name tells one shader of a set from the others.
type Name struct {
	File      string // its path, with either kind of separator
	Arguments string // of its permutation
	Entry     string
	Macros    string // those that Arguments define, which stay the same when the model or flags change
}

// NameOf gives the name of s.
func NameOf(s *abi.Shader) Name {
	macros := hlsl.Macros(s)
	for i, macro := range macros {
		if !strings.Contains(macro, "=") {
			macros[i] += "=1"
		}
	}
	return Name{s.File, s.Arguments, s.Entry, strings.Join(macros, " ")}
}

// A Pair holds indexes into the old and the new set, or -1 for a shader that only the other has.
type Pair struct{ Old, New int }

// Sets pairs old with new. The sets usually lie in different folders, and may be
// source on one side and containers on the other, so shaders are paired by the
// longest end of their paths that is unambiguous: with the extension if that
// serves, or else without. The result has the new set's order, then the rest of the old.
func Sets(old, new []Name) []Pair {
	m := matcher{partner: slices.Repeat([]int{-1}, len(new))}
	depth := 0
	for side, names := range [...][]Name{old, new} {
		seen := map[Name]int{}
		for i, n := range names {
			file := path.Clean(strings.ReplaceAll(n.File, `\`, "/"))
			m.alone[side] = append(m.alone[side], shader{i, n, file, seen[n]})
			seen[n]++
			depth = min(max(depth, 1+strings.Count(file, "/")), maxDepth)
		}
	}
	all := [2][]shader{slices.Clone(m.alone[0]), slices.Clone(m.alone[1])}
	m.pair(func(s shader) Name { return s.Name })
	for n := depth; n > 0; n-- {
		for _, end := range [...]func(shader, int) string{shader.end, shader.endWithoutExtension} {
			m.pair(func(s shader) Name { return Name{File: end(s, n), Arguments: s.Arguments, Entry: s.Entry} })
			m.pair(func(s shader) Name { return Name{File: end(s, n), Arguments: s.Arguments} })
			m.pair(func(s shader) Name { return Name{File: end(s, n), Macros: s.Macros, Entry: s.Entry} })
			m.pair(func(s shader) Name { return Name{File: end(s, n)} })
		}
	}
	m.pairPermutations(all, depth)
	var pairs []Pair
	for j, i := range m.partner {
		pairs = append(pairs, Pair{i, j})
	}
	for _, s := range m.alone[0] {
		pairs = append(pairs, Pair{s.index, -1})
	}
	return pairs
}

// maxDepth is the most parts of a path that are compared, unless all of it is equal.
const maxDepth = 16

type shader struct {
	index int
	Name
	path   string // File, cleaned and with slashes
	repeat int    // how many before it in its set have the same Name
}

// end gives the last n parts of the path.
func (s shader) end(n int) string {
	start := len(s.path)
	for ; n > 0 && start >= 0; n-- {
		start = strings.LastIndexByte(s.path[:start], '/')
	}
	return s.path[start+1:]
}

func (s shader) endWithoutExtension(n int) string {
	file, array, _ := strings.Cut(s.end(n), "#")
	return strings.TrimSuffix(file, path.Ext(file)) + "#" + array
}

type matcher struct {
	alone   [2][]shader // old and new
	partner []int       // for each new shader
}

// pair joins the shaders that have equal keys, and those of one Name in order.
// Others that share a key are left for a later one.
func (m *matcher) pair(key func(shader) Name) {
	if len(m.alone[0]) == 0 || len(m.alone[1]) == 0 {
		return
	}
	type numbered struct {
		Name
		repeat int
	}
	groups := map[numbered][2][]int{}
	for side, shaders := range m.alone {
		for _, s := range shaders {
			k := numbered{key(s), s.repeat}
			group := groups[k]
			group[side] = append(group[side], s.index)
			groups[k] = group
		}
	}
	taken := map[int]bool{}
	for _, group := range groups {
		if old, new := group[0], group[1]; len(old) == 1 && len(new) == 1 {
			m.partner[new[0]], taken[old[0]] = old[0], true
		}
	}
	m.remove(taken)
}

// remove leaves alone only the old shaders that are not taken, and the new ones without a partner.
func (m *matcher) remove(taken map[int]bool) {
	m.alone[0] = slices.DeleteFunc(m.alone[0], func(s shader) bool { return taken[s.index] })
	m.alone[1] = slices.DeleteFunc(m.alone[1], func(s shader) bool { return m.partner[s.index] >= 0 })
}
