package project

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/pelletier/go-toml/v2/unstable"
)

// version is that of the project file's format.
const version = 1

// readProject reads dxabi.toml. A new key also goes in docs/dxabi.schema.json and docs/project.md.
func (l *loader) readProject() {
	text, err := l.text(l.File)
	if err != nil {
		l.errorf(abi.Position{File: l.File}, "%v", err)
		return
	}
	root := l.parseTOML(text)
	if root == nil {
		return
	}
	t := &table{value: root, l: l}
	if !l.readVersion(t) {
		return
	}
	l.args = l.readArgs(t).all()
	l.RootSignature, l.Ignore = t.path("rootsig"), t.words("ignore")
	l.Baseline, l.Rules = t.path("baseline"), t.words("rules")
	for _, pattern := range t.words("shared-headers") {
		l.SharedHeaders = append(l.SharedHeaders, l.filesOf(pattern)...)
	}
	l.readHost(t)
	l.readVulkan(t)
	t.each("device", l.readDevice)
	t.each("shader", l.readShader)
	t.each("import", l.readImport)
	l.readPipelines(t)
	t.each("generate", l.readGenerate)
	t.refuseUnknown(0)
	for _, s := range l.Shaders {
		s.RootSignature = cmp.Or(s.RootSignature, l.RootSignature)
	}
}

func (l *loader) readVersion(t *table) bool {
	n, present := t.number("version")
	switch {
	case l.errors != nil:
	case !present:
		l.errorf(t.pos, `the file has no "version"`).Fix = "start it with: version = 1"
		return true // Reading goes on, so that its other mistakes are reported too.
	case n != version:
		l.errorf(t.byKey["version"].pos, "the file has version %d, and this dxabi reads version %d", n, version).Fix = "use a later release of dxabi"
	}
	return l.errors == nil
}

// readArgs reads dxc's arguments at any level.
func (l *loader) readArgs(t *table) arguments {
	args, err := l.resolveArgs(l.Dir, t.strings("args"))
	if err != nil {
		l.errorf(t.byKey["args"].pos, "%v", err)
	}
	return args
}

// filesOf gives the files that a path or a pattern stands for, of which there must be some.
func (l *loader) filesOf(pattern Word) []string {
	files := l.glob(l.Dir, pattern.Text)
	switch name := l.Path(pattern.Text); {
	case files != nil || pattern.Text == "":
	case isPattern(pattern.Text):
		l.errorf(pattern.Pos, "%q matches no file", pattern.Text).Fix = "paths count from the folder of " + l.File
	case l.exists(name):
		l.errorf(pattern.Pos, "%q is a folder", pattern.Text).Fix = "name its files with a pattern, such as " + cleanPath(pattern.Text) + "/**/*.hlsl"
	case l.matchCase(name) != name:
		return []string{l.matchCase(name)}
	default:
		l.errorf(pattern.Pos, "there is no file %q", pattern.Text).Fix = "paths count from the folder of " + l.File
	}
	return files
}

func (l *loader) readHost(t *table) {
	for _, file := range t.words("host") {
		// The host may not have been built yet, which matters only to the check that reads it.
		files := l.glob(l.Dir, file.Text)
		if files == nil {
			files = []string{l.Path(file.Text)}
		}
		l.Host.Files = append(l.Host.Files, files...)
	}
	l.Host.Flags, l.Host.Pairs, l.Host.Exclude = t.strings("host-flags"), t.settings("host-pairs"), t.words("host-exclude")
}

func (l *loader) readVulkan(t *table) {
	v := t.byKey["vulkan"]
	if v != nil && v.kind == unstable.Bool {
		if t.boolean("vulkan") {
			l.Vulkan = []string{}
		}
		return
	}
	args, err := l.resolveArgs(l.Dir, t.strings("vulkan"))
	if err == nil {
		_, err = hlsl.ParseArgs(append([]string{"-spirv"}, args.others...), nil)
	}
	switch {
	case err != nil:
		l.errorf(v.pos, "%v", err)
	case v != nil:
		l.Vulkan = append([]string{}, args.all()...)
	}
}

func (l *loader) readDevice(t *table) {
	l.Device = Device{Pos: t.pos, Model: t.version("model"), Features: t.words("features")}
	l.Device.BindingTier, _ = t.number("binding-tier")
}

func (l *loader) readGenerate(t *table) {
	g := Generate{Pos: t.pos, Output: l.Path(t.required("output").Text), Args: l.readArgs(t).all(), Ignore: t.words("ignore")}
	for _, name := range t.words("select") {
		g.Select = append(g.Select, name.Text)
		if _, err := l.Select([]string{name.Text}); err != nil && l.errors == nil {
			l.errorf(name.Pos, "%v", err)
		}
	}
	for _, item := range t.items {
		if !slices.Contains(t.known, item.key.Text) {
			g.Flags = append(g.Flags, l.setting(t.get(item.key.Text)))
		}
	}
	if slices.ContainsFunc(l.Generate, func(other Generate) bool { return other.Output == g.Output }) {
		l.errorf(t.pos, "an earlier entry writes %s too", g.Output)
	}
	l.Generate = append(l.Generate, g)
}
