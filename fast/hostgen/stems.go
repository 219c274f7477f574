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
	func(s *scope) []string { return []string{checksum(path.Ext(baseName(s.File)) + " " + s.Arguments)} },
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
// that name. None of those keeps the bare name, and a name says nothing of the
// others: so a shader that joins them may end a name, but cannot take it over,
// which would leave the host compiling with the wrong registers.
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
		for _, group := range byFolder(alike) {
			tellApart(group, traits)
		}
	}
	stems := newTable(nil)
	for _, s := range p.scopes {
		s.stem = stems.claim(shorten(s.stem))
	}
}

// byFolder groups alike by folder. If there are several, it puts before each stem
// as much of the end of the folder's path as it takes to tell them all apart.
func byFolder(alike []*scope) map[string][]*scope {
	groups := map[string][]*scope{}
	for _, s := range alike {
		file, _, _ := strings.Cut(strings.ReplaceAll(s.File, `\`, "/"), "#")
		groups[path.Dir(file)] = append(groups[path.Dir(file)], s)
	}
	if len(groups) == 1 {
		return groups
	}
	ends := map[string]bool{}
	for depth := 1; depth <= maxFolders && len(ends) < len(groups); depth++ {
		clear(ends)
		for folder, group := range groups {
			end := folderEnd(folder, depth)
			ends[end] = true
			for _, s := range group {
				s.folder = end
			}
		}
	}
	for _, s := range alike {
		if s.folder == "." {
			s.stem, s.folder = "Top"+s.stem, ""
		} else {
			s.stem = pascal(s.folder + "/" + s.stem)
		}
	}
	return groups
}

// maxFolders is the most parts of a path that go into a name.
const maxFolders = 8

func folderEnd(folder string, depth int) string {
	start := len(folder)
	for ; depth > 0 && start >= 0; depth-- {
		start = strings.LastIndexByte(folder[:start], '/')
	}
	return folder[start+1:]
}

// tellApart adds to each of alike its words of the first trait in which they
// differ, and goes on to the next trait with those that are alike still.
func tellApart(alike []*scope, traits []func(*scope) []string) {
	if len(alike) == 1 || len(traits) == 0 {
		return
	}
	uses, common := map[string]int{}, 0
	for _, s := range alike {
		for _, word := range traits[0](s) {
			if uses[word]++; uses[word] == len(alike) {
				common++
			}
		}
	}
	if common == len(uses) {
		tellApart(alike, traits[1:])
		return
	}
	isCommon := func(word string) bool { return uses[word] == len(alike) }
	groups := map[string][]*scope{}
	for _, s := range alike {
		words, rest := traits[0](s), ""
		if all := strings.Join(words, " "); len(all) > longestWords && common > 0 {
			words, rest = slices.DeleteFunc(words, isCommon), checksum(all)
		}
		var suffix strings.Builder
		for _, word := range words {
			suffix.WriteString(spellTrait(s, word))
			if word != s.Stage.String() { // which a summary has anyway
				s.permutation = append(s.permutation, word)
			}
		}
		s.stem += cmp.Or(suffix.String()+rest, "Plain")
		groups[s.stem] = append(groups[s.stem], s)
	}
	for _, group := range groups {
		tellApart(group, traits[1:])
	}
}

// longestWords is the length past which a checksum stands for the words that all have.
const longestWords = 40

func checksum(text string) string { return fmt.Sprintf("X%08x", crc32.ChecksumIEEE([]byte(text))) }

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
	return stem[:longest-9] + checksum(stem)
}
