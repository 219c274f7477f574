package hostgen

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// traits are what may tell the shaders of one file apart, in the order in which
// they are tried. Each gives distinct words.
var traits = []func(*scope) []string{
	func(s *scope) []string {
		if s.Entry == "" || s.Entry == "main" {
			return stageWords(s)
		}
		return []string{s.Entry}
	},
	stageWords,
	func(s *scope) []string { return definesOf(s.Arguments) },
	func(s *scope) []string { return []string{"sm" + s.Model.String()} },
}

func stageWords(s *scope) []string {
	if s.Stage == abi.StageNone {
		return nil
	}
	return []string{s.Stage.String()}
}

// definesOf gives the macros that compiler arguments define, sorted, each as NAME
// or NAME=VALUE. A value ends at its first blank.
func definesOf(arguments string) []string {
	defines := map[string]string{}
	list := strings.Fields(arguments)
	for i, word := range list {
		if !strings.HasPrefix(word, "-D") && !strings.HasPrefix(word, "/D") {
			continue
		}
		define := word[len("-D"):]
		if define == "" && i+1 < len(list) {
			define = list[i+1]
		}
		if name, _, _ := strings.Cut(define, "="); isIdentifier(name) { // unlike the rest of a path such as /Data/x
			defines[name] = define
		}
	}
	return slices.Sorted(maps.Values(defines))
}

// nameStems names each scope after its file, and what tells it from the others of
// that file. A number is the last resort.
func (p *plan) nameStems() {
	files := map[string][]*scope{}
	for _, s := range p.scopes {
		name := baseName(s.File)
		if _, array, inHeader := strings.Cut(name, "#"); inHeader {
			name = array
		}
		s.stem = pascal(cmp.Or(strings.TrimSuffix(name, path.Ext(name)), s.Entry, "shader"))
		files[s.stem] = append(files[s.stem], s)
	}
	for _, alike := range files {
		tellApart(alike, traits)
	}
	stems := newTable(nil)
	for _, s := range p.scopes {
		s.stem = stems.claim(shorten(s.stem))
	}
}

// tellApart adds to each of alike the words of the first trait that not all of them
// have, and goes on to the next trait with those that are alike still.
func tellApart(alike []*scope, traits []func(*scope) []string) {
	if len(alike) == 1 || len(traits) == 0 {
		return
	}
	uses := map[string]int{}
	for _, s := range alike {
		for _, word := range traits[0](s) {
			uses[word]++
		}
	}
	groups := map[string][]*scope{}
	for _, s := range alike {
		own := slices.DeleteFunc(traits[0](s), func(word string) bool { return uses[word] == len(alike) })
		var suffix strings.Builder
		for _, word := range own {
			suffix.WriteString(spellTrait(s, word))
			if word != s.Stage.String() { // which a summary has anyway
				s.permutation = append(s.permutation, word)
			}
		}
		s.stem += suffix.String()
		groups[s.stem] = append(groups[s.stem], s)
	}
	for _, group := range groups {
		tellApart(group, traits[1:])
	}
}

// spellTrait gives word as part of a name. Only an entry point keeps its
// abbreviations, since those of several macros would run together.
func spellTrait(s *scope, word string) string {
	if word == s.Entry {
		return pascal(word)
	}
	return pascal(snake(strings.Replace(word, "=-", "=minus_", 1)))
}

// shorten ends a stem that is too long with a checksum of all of it. It leaves
// room for what is put after a stem.
func shorten(stem string) string {
	const longest = maxName - 40
	if len(stem) <= longest {
		return stem
	}
	return fmt.Sprintf("%sX%08x", stem[:longest-9], crc32.ChecksumIEEE([]byte(stem)))
}
