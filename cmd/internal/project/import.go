package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// An importEntry is a file that lists shaders, with what the project says about it.
type importEntry struct {
	file string
	pos  abi.Position // where it is named
	args []string     // the project's and the entry's, with their paths resolved

	configuration string    // of a Visual Studio project
	properties    []Setting // likewise
	model         string    // of a ShaderMake config
	sources       string    // the folder that the sources of a config or list are relative to
}

// readImport adds the shaders of an [[import]].
func (l *loader) readImport(t *table) {
	errorsBefore := len(l.errors)
	pattern := t.required("file")
	entry := importEntry{
		pos: pattern.Pos, args: slices.Concat(l.args, l.readArgs(t).all()),
		configuration: t.word("configuration").Text, properties: t.settings("properties"),
		model: t.version("model").Text, sources: t.path("sources"),
	}
	rootSignature, ignore, excluded := t.path("rootsig"), t.words("ignore"), l.readExclusions(t)
	before := len(l.Shaders)
	for _, entry.file = range l.filesOf(pattern) {
		l.importFile(entry)
	}
	added, values := l.Shaders[before:], map[Axis]bool{}
	for _, s := range added {
		s.RootSignature, s.Ignore = rootSignature, ignore
		for _, a := range s.Axes {
			values[a] = true
		}
	}
	if len(l.errors) == errorsBefore {
		if len(added) == 0 {
			l.errorf(pattern.Pos, "%q lists no shader", pattern.Text)
		}
		excluded.check(l, values)
	}
	added = slices.DeleteFunc(added, func(s *Shader) bool { return excluded.files[s.File] || excluded.exclude(s.Axes) })
	l.Shaders = l.Shaders[:before+len(added)]
}

func (l *loader) importFile(entry importEntry) {
	text, err := l.text(entry.file)
	if err != nil {
		l.errorf(entry.pos, "%v", err)
		return
	}
	before := len(l.Shaders)
	switch strings.ToLower(path.Ext(entry.file)) {
	case ".cfg":
		l.importShaderMake(entry, string(text))
	case ".vcxproj", ".vcxitems":
		l.importVisualStudio(entry, text)
	case ".toml", ".sln", ".slnx", ".hlsl":
		l.errorf(entry.pos, "%s cannot be imported", entry.file).Fix = "import a .vcxproj, a ShaderMake .cfg or a list; a source goes under [[shader]]"
	default:
		l.importList(entry, text)
	}
	if !l.full {
		l.findAxes(l.Shaders[before:])
	}
}

// addImported adds a shader that an importer has found, and names it as ShaderMake
// names its output: by the file's stem, with any entry point other than main.
func (l *loader) addImported(s *Shader, entryPoint, suffix string) {
	if entryPoint != "" && entryPoint != "main" {
		suffix = "_" + entryPoint + suffix
	}
	s.File = l.matchCase(s.File)
	s.Name = stemOf(s.File) + suffix
	if suffix != "" {
		s.stem = stemOf(s.File)
	}
	if l.hasRoom(s.Pos, 1, len(s.Own)) {
		l.Shaders = append(l.Shaders, s)
	}
}

// addRefused adds a shader whose arguments cannot be worked out, so that the others are still read.
func (l *loader) addRefused(file string, why abi.Diagnostic) {
	l.addImported(&Shader{File: file, Pos: why.Pos, Refusal: abi.Diagnostics{why}}, "", "")
}

// importList reads a file with a source and its arguments on each line. As on the command
// line, its paths are relative to the project's folder, not to its own.
func (l *loader) importList(entry importEntry, text []byte) {
	dir := cmp.Or(entry.sources, l.Dir)
	parse := func(args []string) (hlsl.Options, error) {
		return hlsl.ParseArgs(slices.Concat(entry.args, args), func(name string) ([]byte, error) { return l.text(join(dir, name)) })
	}
	for number, line := range ListLines(text) {
		pos := abi.Position{File: entry.file, Line: number, Column: 1}
		file, words, err := SplitListLine(line, parse)
		var args arguments
		if err == nil {
			args, err = l.resolveArgs(dir, words)
		}
		switch {
		case l.full:
			return
		case err != nil:
			l.addRefused(entry.file, problem(pos, "%v", err))
		default:
			options, _ := parse(words) // A mistake in them is reported when the source is read.
			l.addImported(&Shader{File: join(dir, file), Pos: pos, Common: concat(entry.args, args.paths), Own: args.others}, options.Entry, "")
		}
	}
}

// concat is slices.Concat, but shares common if there is nothing to add.
func concat(common, more []string) []string { return append(slices.Clip(common), more...) }

// findAxes takes each macro on which the shaders of one name differ as an axis of theirs.
func (l *loader) findAxes(shaders []*Shader) {
	groups := map[string][]*Shader{}
	for _, s := range shaders {
		groups[s.Name] = append(groups[s.Name], s)
	}
	for _, group := range groups {
		if len(group) == 1 {
			continue
		}
		counts, defines := map[hlsl.Define]int{}, make([][]hlsl.Define, len(group))
		for i, s := range group {
			defines[i] = definesIn(s.Own)
			for _, d := range defines[i] {
				counts[d]++
			}
		}
		var names []string
		for d, count := range counts {
			if count < len(group) {
				names = append(names, d.Name)
			}
		}
		slices.Sort(names)
		names = slices.Compact(names)
		l.words += len(names) * len(group)
		if !l.hasRoom(group[0].Pos, 0, 0) {
			return
		}
		for i, s := range group {
			for _, name := range names {
				s.Axes = append(s.Axes, Axis{Name: name, Undefined: true})
			}
			for _, d := range defines[i] {
				if at, varies := slices.BinarySearch(names, d.Name); varies {
					s.Axes[at] = Axis{Name: d.Name, Value: d.Value}
				}
			}
		}
	}
}
