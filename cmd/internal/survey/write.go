package survey

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/project"
)

const header = `#:schema https://raw.githubusercontent.com/dxabi/dxabi/main/docs/dxabi.schema.json
# The shaders of this tree, for dxabi. Paths count from this file's folder.
# https://github.com/dxabi/dxabi/blob/main/docs/project.md explains the keys.
version = 1

# dxc's arguments for every shader. Add those of your build: macros, and flags that
# change layouts, such as -Zpr and -enable-16bit-types.
`

const options = `
# rootsig = "engine.rootsig"     # the host's root signature
# host = ["build/engine.pdb"]    # compare the host's own structs with the shaders'
`

const footer = `
# Shaders that run together are checked against each other.
# [[pipeline]]
# name = "opaque"
# shaders = ["mesh", "lit"]      # by the stems of their files, unless they have a name

# What a bare "dxabi gen" writes, in the compact form.
# [[generate]]
# output = "src/shaders.h"
`

// quote gives a TOML string.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

// list gives a TOML array, on one line if that is short.
func list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	if line := "[" + strings.Join(quoted, ", ") + "]"; len(line) <= 100 {
		return line
	}
	return "[\n  " + strings.ReplaceAll(strings.Join(quoted, ",\n  "), "\"-I\",\n  ", `"-I", `) + ",\n]"
}

func oneOrList(texts []string) string {
	if len(texts) == 1 {
		return quote(texts[0])
	}
	return list(texts)
}

// shareIncludeDirs takes the include folders out of the entries if all that have some have the same.
func shareIncludeDirs(entries []*entry) (shared []string) {
	for _, e := range entries {
		if e.includeDirs != nil && shared != nil && !slices.Equal(e.includeDirs, shared) {
			return nil
		}
		if e.includeDirs != nil {
			shared = e.includeDirs
		}
	}
	for _, e := range entries {
		e.includeDirs = nil
	}
	return shared
}

// A group is entry points that one [[shader]] can list.
type group struct {
	*entry
	files, names []string
}

// groupsOf joins the files that have the same entry point, and then the entry points of one file.
func groupsOf(entries []*entry) (groups []*group) {
	byKey := map[string]*group{}
	for _, e := range entries {
		key := strings.Join(append(e.args(), e.profile, e.name), "\n")
		if byKey[key] == nil {
			byKey[key] = &group{entry: e, names: []string{e.name}}
			groups = append(groups, byKey[key])
		}
		byKey[key].files = append(byKey[key].files, e.file)
	}
	clear(byKey)
	return slices.DeleteFunc(groups, func(g *group) bool {
		key := strings.Join(slices.Concat(g.args(), []string{g.profile}, g.files), "\n")
		if first := byKey[key]; first != nil {
			first.names = append(first.names, g.name)
			return true
		}
		byKey[key] = g
		return false
	})
}

// patternFor gives a pattern that matches files, with the few others that it matches too.
// So a new file of the same kind is found by itself. Without such a pattern it gives files.
func (s *surveyor) patternFor(files []string) (patterns, excluded []string) {
	if len(files) < 3 {
		return files, nil
	}
	dir := files[0]
	for _, file := range files {
		dir = commonFolders(dir, file)
	}
	if slices.ContainsFunc(files, func(file string) bool { return strings.Contains(file[len(dir):], "/") }) {
		dir += "**/"
	}
	ext := path.Ext(files[0])
	_, part := stageInName(strings.TrimSuffix(path.Base(files[0]), ext))
	for _, name := range []string{"*", "*" + part, "*_" + part, "*" + part + "*"} {
		matched := project.Glob(s.loader.Files, dir+name+ext)
		others := slices.DeleteFunc(slices.Clone(matched), func(file string) bool { return slices.Contains(files, file) })
		var missed []string
		for _, file := range files {
			if _, found := slices.BinarySearch(matched, file); !found {
				missed = append(missed, file)
			}
		}
		if exceptions := len(others) + len(missed); 3*exceptions < len(files) && (patterns == nil || exceptions < len(patterns)-1+len(excluded)) {
			patterns, excluded = append([]string{dir + name + ext}, missed...), others
		}
	}
	if patterns == nil {
		return files, nil
	}
	return patterns, excluded
}

// describe fills in the sentences about what was found and guessed.
func (s *surveyor) describe() {
	var dirs, flags []string
	counts := map[string]int{}
	for _, e := range slices.Concat(s.imports, s.shaders) {
		dirs = append(dirs, e.includeDirs...)
		if text := strings.Join(e.flags, " "); text != "" {
			flags = append(flags, text)
			counts[text]++
		}
	}
	for _, e := range s.imports {
		s.Shaders += len(e.listed)
		s.Found = append(s.Found, fmt.Sprintf("%s lists %s", e.file, display.Plural(len(e.listed), "shader")))
		if strings.EqualFold(path.Ext(e.file), ".cfg") {
			s.Guessed = append(s.Guessed, "ShaderMake reads "+e.file+" with its default model, 6.5, and with no macros of its own")
		}
	}
	if s.shaders != nil {
		s.Shaders += len(s.shaders)
		s.Found = append(s.Found, display.Plural(len(s.shaders), "entry point")+" in sources that nothing lists")
		s.Guessed = append(s.Guessed, "their stages, from attributes, semantics and names; shader model 6.6; no macros")
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		s.Guessed = append(s.Guessed, "the include folder "+dir+", since an #include fails without it")
	}
	slices.Sort(flags)
	for _, text := range slices.Compact(flags) {
		s.Guessed = append(s.Guessed, fmt.Sprintf("the arguments %s for %s", text, display.Plural(counts[text], "shader")))
	}
}

// write fills in the project file's text.
func (s *surveyor) write() {
	s.describe()
	shared := entry{includeDirs: shareIncludeDirs(slices.Concat(s.imports, s.shaders))}
	text := fmt.Appendf(nil, "%sargs = %s\n%s", header, list(shared.args()), options)
	set := func(key, value string) { text = fmt.Appendf(text, "%s = %s\n", key, value) }
	setArgs := func(e *entry) {
		if args := e.args(); args != nil {
			set("args", list(args))
		}
	}
	for _, e := range s.imports {
		text = fmt.Appendf(text, "\n[[import]]                       # %s today\n", display.Plural(len(e.listed), "shader"))
		set("file", quote(e.file))
		if e.sourceDir != "" {
			set("sources", quote(e.sourceDir))
		}
		if s.loader.Configuration != "" && !strings.EqualFold(path.Ext(e.file), ".cfg") {
			set("configuration", quote(s.loader.Configuration))
		}
		setArgs(e)
	}
	if s.shaders != nil {
		text = append(text, "\n# These entry points and profiles are guesses. Add permutations as: defines = { FOG = [0, 1] }"...)
	}
	for _, g := range groupsOf(s.shaders) {
		text = append(text, "\n[[shader]]\n"...)
		patterns, excluded := s.patternFor(g.files)
		set("file", oneOrList(patterns))
		if len(excluded) > 0 {
			set("exclude", list(excluded))
		}
		set("profile", quote(g.profile))
		if !slices.Equal(g.names, []string{"main"}) {
			set("entry", oneOrList(g.names))
		}
		setArgs(g.entry)
	}
	text = append(text, footer...)
	if s.Skipped != nil {
		text = append(text, "\n# Skipped:\n"...)
	}
	slices.SortStableFunc(s.Skipped, func(a, b Skip) int { return cmp.Compare(a.Path, b.Path) })
	for _, skip := range s.Skipped {
		text = fmt.Appendf(text, "# %s\n", display.Safe(skip.Path+": "+skip.Reason))
	}
	s.Text = text
}
