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
	"github.com/dxabi/dxabi/fast/hlsl"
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
	func(s *scope) []string { return hlsl.Macros(s.Shader) },
	func(s *scope) []string { return []string{"sm" + s.Model.String()} },
	func(s *scope) []string { return []string{checksum(path.Ext(baseName(s.File)) + " " + s.Arguments)} },
}

func stageWords(s *scope) []string {
	if s.Stage == abi.StageNone {
		return nil
	}
	return []string{s.Stage.String()}
}

// nameStems names each scope of the plain form after its file, and after what
// tells it from the others of that name. None of those keeps the bare name, and a
// name says nothing of the others. So a new shader may make a name disappear, which
// the host's compiler reports, but cannot take it over with other registers.
func (p *plan) nameStems() {
	files := map[string][]*scope{}
	for _, s := range p.scopes {
		s.stem = s.fileStem()
		files[s.stem] = append(files[s.stem], s)
	}
	for _, alike := range files {
		groups := map[string][]*scope{}
		for _, s := range alike {
			groups[folderOf(s.File)] = append(groups[folderOf(s.File)], s)
		}
		for folder, end := range folderEnds(slices.Collect(maps.Keys(groups))) {
			for _, s := range groups[folder] {
				s.stem, s.folder = withFolder(s.stem, end)
			}
			tellApart(groups[folder], traits)
		}
	}
	stems := newTable(nil)
	for _, s := range p.scopes {
		s.stem = stems.claim(shorten(s.stem))
	}
}

// fileStem names s after its file, or after its array in a C header.
func (s *scope) fileStem() string { return pascal(s.bareName()) }

// bareName is fileStem as the file spells it.
func (s *scope) bareName() string {
	name := baseName(s.File)
	if _, array, inHeader := strings.Cut(name, "#"); inHeader {
		name = array
	}
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), s.Entry, "shader")
}

func folderOf(file string) string {
	file, _, _ = strings.Cut(strings.ReplaceAll(file, `\`, "/"), "#")
	return path.Dir(file)
}

// folderEnds gives as much of the end of each folder's path as it takes to tell
// them all apart, which is nothing for a single folder.
func folderEnds(folders []string) map[string]string {
	ends, distinct := map[string]string{folders[0]: ""}, map[string]bool{"": true}
	for depth := 1; depth <= maxFolders && len(distinct) < len(folders); depth++ {
		clear(distinct)
		for _, folder := range folders {
			ends[folder] = folderEnd(folder, depth)
			distinct[ends[folder]] = true
		}
	}
	return ends
}

// withFolder puts the end of a folder's path before stem. It also gives that end
// as it is shown in comments.
func withFolder(stem, end string) (qualified, shown string) {
	switch end {
	case "":
		return stem, ""
	case ".":
		return "Top" + stem, ""
	}
	return pascal(end + "/" + stem), end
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
			uses[word]++
			if uses[word] == len(alike) {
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
	return spellMacro(word)
}

// spellMacro gives NAME or NAME=VALUE as part of a name.
func spellMacro(macro string) string {
	return pascal(snake(strings.Replace(macro, "=-", "=minus_", 1)))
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
