package project

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// An item is an <FxCompile>: a source that Visual Studio compiles.
type item struct {
	file  string
	pos   abi.Position
	data  metadata
	doubt *unknown // why it may not be in the project, or its file is not known
}

// shaderMetadata are the metadata that affect a shader's interface.
var shaderMetadata = []string{"excludedfrombuild", "shadertype", "shadermodel", "entrypointname", "preprocessordefinitions", "additionaloptions", "additionalincludedirectories"}

// importVisualStudio adds the FxCompile items of a project in one configuration.
func (l *loader) importVisualStudio(entry importEntry, text []byte) {
	root := l.parseXML(entry.file, text)
	if root == nil {
		return
	}
	e := &evaluation{loader: l, file: entry.file, dir: path.Dir(entry.file), global: map[string]bool{}, imported: map[string]bool{entry.file: true}}
	e.properties = map[string]property{
		"projectdir": {text: folderValue(e.dir)}, "projectname": {text: stemOf(e.file)}, "projectpath": {text: resolved + e.file},
		"msbuildprojectdirectory": {text: resolved + e.dir}, "msbuildprojectname": {text: stemOf(e.file)},
		"msbuildprojectfile": {text: path.Base(e.file)}, "msbuildprojectfullpath": {text: resolved + e.file},
		"msbuildallprojects": {}, "os": {text: "Windows_NT"},
	}
	if !e.chooseConfiguration(root, cmp.Or(l.options.Configuration, entry.configuration), entry.pos) {
		return
	}
	for _, s := range entry.properties {
		value := strings.Join(s.Values, ";")
		if strings.ContainsAny(value, `/\`) && l.exists(l.Path(value)) { // A path is relative to the project file, like any other in it.
			value = resolved + l.Path(value) + value[len(strings.TrimRight(value, `/\`)):]
		}
		e.setGlobal(s.Key.Text, value)
	}
	e.readProperties(root, nil)
	defaults := metadata{"entrypointname": {text: "main"}}
	e.eachShaderElement(e.definitions, func(el *element, doubt *unknown) { e.setMetadata(defaults, el, doubt) })
	var items []item
	e.eachShaderElement(e.items, func(el *element, doubt *unknown) { items = e.readItem(items, el, defaults, doubt) })
	for i := 0; i < len(items) && !e.full; i++ {
		e.addItem(entry, items[i])
	}
}

// chooseConfiguration sets Configuration and Platform from a name such as Release or
// Debug|x64. What the name leaves open is the first that the project lists, with x64
// before any other platform.
func (e *evaluation) chooseConfiguration(root *element, wanted string, pos abi.Position) bool {
	var listed, matching []string
	for _, group := range root.children {
		for _, el := range group.children {
			if el.name == "ProjectConfiguration" {
				listed = append(listed, el.attribute("Include"))
			}
		}
	}
	if listed == nil { // Shared items have none of their own.
		listed = []string{cmp.Or(wanted, "Debug")}
	}
	for _, name := range listed {
		if configuration, _, _ := strings.Cut(name, "|"); wanted == "" || strings.EqualFold(wanted, name) || strings.EqualFold(wanted, configuration) {
			matching = append(matching, name)
		}
	}
	if matching == nil {
		e.errorf(pos, "%s has no configuration %q", e.file, wanted).Fix = "choose among " + someOf(listed)
		return false
	}
	chosen := max(0, slices.IndexFunc(matching, func(name string) bool { return strings.HasSuffix(strings.ToLower(name), "|x64") }))
	configuration, platform, _ := strings.Cut(matching[chosen], "|")
	e.setGlobal("Configuration", configuration)
	e.setGlobal("Platform", cmp.Or(platform, "x64"))
	e.properties["platformname"] = e.properties["platform"]
	return true
}

// eachShaderElement visits the <FxCompile> elements of groups whose conditions may hold.
func (e *evaluation) eachShaderElement(groups []group, visit func(*element, *unknown)) {
	for _, g := range groups {
		holds, doubt := e.applies(g.element, metadata{}, g.doubt)
		for _, el := range g.children {
			if !holds || !strings.EqualFold(el.name, "FxCompile") {
				continue
			}
			if holds, doubt := e.applies(el, metadata{}, doubt); holds {
				visit(el, doubt)
			}
		}
	}
}

// setMetadata applies the attributes and children of an <FxCompile>.
func (e *evaluation) setMetadata(data metadata, el *element, doubt *unknown) {
	const maxMetadata = 200
	set := func(name, text string, pos abi.Position, doubt *unknown) {
		name = strings.ToLower(name)
		if len(data) < maxMetadata || slices.Contains(shaderMetadata, name) {
			value := e.valueOf(text, pos, data, doubt)
			if strings.Contains(value.text, "%(") { // A property may hold a reference to metadata.
				again := e.expand(value.text, scope{pos: pos, item: data})
				value = property{again.text, cmp.Or(value.unknown, again.unknown)}
			}
			data[name] = value
		}
	}
	for _, a := range el.attributes {
		if slices.Contains(shaderMetadata, strings.ToLower(a.Name.Local)) {
			set(a.Name.Local, a.Value, el.pos, doubt)
		}
	}
	for _, child := range el.children {
		if holds, doubt := e.applies(child, data, doubt); holds {
			set(child.name, child.text, child.pos, doubt)
		}
	}
}

// filesIn gives the files in an attribute that lists paths and patterns.
func (e *evaluation) filesIn(el *element, attribute string) (files []string, cause *unknown) {
	value := e.expand(el.attribute(attribute), scope{pos: el.pos})
	for _, name := range splitList(value.text) {
		switch {
		case strings.Contains(name, unknownMark):
		case strings.ContainsAny(name, "*?"):
			files = append(files, e.globAnyCase(e.dir, name)...)
		default:
			files = append(files, e.matchCase(join(e.dir, name)))
		}
	}
	return files, value.unknown
}

// splitList splits a value at its semicolons.
func splitList(text string) (list []string) {
	for part := range strings.SplitSeq(text, ";") {
		part = strings.TrimSpace(part)
		if part != "" {
			list = append(list, unescape(part))
		}
	}
	return list
}

// readItem applies an <FxCompile> of an item group, which adds, removes or updates items.
func (e *evaluation) readItem(items []item, el *element, defaults metadata, doubt *unknown) []item {
	if e.full {
		return nil
	}
	included, cause := e.filesIn(el, "Include")
	excluded, excludeCause := e.filesIn(el, "Exclude")
	removed, removeCause := e.filesIn(el, "Remove")
	updated, updateCause := e.filesIn(el, "Update")
	e.itemValues += len(included)*(len(pathMetadata)+len(defaults)) + (len(included)+len(updated))*len(el.children) + len(excluded) + len(removed) + len(updated)
	e.revisited += len(included)*len(excluded) + (len(items)+len(included))*(len(removed)+len(updated))
	switch {
	case e.itemValues > maxItemValues:
		e.errorf(el.pos, "the items have more than %d files and metadata in all, which is the limit", maxItemValues)
		e.full = true
		return nil
	case e.revisited > maxRevisits:
		e.errorf(el.pos, "Exclude, Remove and Update are tried on items more than %d times, which is the limit", maxRevisits)
		e.full = true
		return nil
	}
	cause = cmp.Or(cause, excludeCause, removeCause, updateCause)
	if cause != nil {
		items = append(items, item{file: e.file, pos: el.pos, doubt: cause})
	}
	for _, file := range included {
		if slices.Contains(excluded, file) {
			continue
		}
		it := item{file, el.pos, maps.Clone(defaults), doubt}
		maps.Copy(it.data, metadata{
			"identity": {text: resolved + file}, "fullpath": {text: resolved + file}, "relativedir": {text: folderValue(path.Dir(file))},
			"rootdir": {}, "directory": {text: folderValue(path.Dir(file))}, "filename": {text: stemOf(file)}, "extension": {text: path.Ext(file)},
		})
		e.setMetadata(it.data, el, nil)
		items = append(items, it)
	}
	if removed == nil && updated == nil {
		return items
	}
	for i := range items {
		if it := &items[i]; slices.Contains(updated, it.file) && it.data != nil {
			e.setMetadata(it.data, el, doubt)
		} else if slices.Contains(removed, it.file) {
			it.doubt = cmp.Or(it.doubt, doubt)
		}
	}
	return slices.DeleteFunc(items, func(it item) bool { return doubt == nil && slices.Contains(removed, it.file) })
}

// profilePrefixes has the start of a profile for each ShaderType.
var profilePrefixes = map[string]string{
	"vertex": "vs", "pixel": "ps", "geometry": "gs", "hull": "hs", "domain": "ds", "compute": "cs",
	"library": "lib", "mesh": "ms", "amplification": "as", "rootsignature": "rootsig",
}

var outputOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\s)[-/](F([cdeho]|re|rs|sh)|Vn)\s*("[^"]*"|[^\s"])+`)
})

// withoutUnknownOutputs drops the options that name an output by an unknown value, such
// as /Fd "$(OutDir)a.pdb". They do not affect the interface.
func withoutUnknownOutputs(options string) string {
	return outputOption().ReplaceAllStringFunc(options, func(option string) string {
		if strings.Contains(option, unknownMark) {
			return ""
		}
		return option
	})
}

// addItem adds an item with the arguments that Visual Studio would give the compiler.
func (e *evaluation) addItem(entry importEntry, it item) {
	values, cause := map[string]string{}, it.doubt
	for _, name := range shaderMetadata {
		value := it.data[name]
		values[name] = e.expand(value.text, scope{pos: it.pos, item: it.data}).text
		if name == "additionaloptions" {
			values[name] = withoutUnknownOutputs(values[name])
		}
		if name != "additionalincludedirectories" && (name != "additionaloptions" || strings.Contains(values[name], unknownMark)) {
			cause = cmp.Or(cause, value.unknown)
		}
	}
	shaderType := strings.ToLower(values["shadertype"])
	switch excluded, _ := booleanOf(values["excludedfrombuild"]); {
	case excluded:
		return
	case cause != nil:
		e.addRefused(it.file, abi.Diagnostic{
			Code: CodeNotEvaluated, Pos: cause.pos, Fix: unknownFix, Notes: []abi.Note{{Pos: it.pos, Message: "the shader is listed here"}},
			Message: fmt.Sprintf("cannot evaluate %.200s, on which it depends how a shader is compiled", cause.expression),
		})
		return
	case shaderType == "effect" || shaderType == "texture":
		e.warn(it.pos, fmt.Sprintf("%s is not read, since Direct3D 12 has no ShaderType %s", it.file, values["shadertype"]), "")
		return
	}
	s := &Shader{File: it.file, Pos: it.pos}
	if err := e.setArguments(s, entry, it, values); err != nil {
		e.addRefused(it.file, problem(it.pos, "%v", err))
		return
	}
	e.addImported(s, values["entrypointname"], "")
}

func (e *evaluation) setArguments(s *Shader, entry importEntry, it item, values map[string]string) error {
	words, err := splitLine([]byte(unescape(values["additionaloptions"])))
	if err != nil {
		return fmt.Errorf("AdditionalOptions: %w", err)
	}
	args, err := e.resolveArgs(e.dir, slices.DeleteFunc(words, func(word string) bool { return word == "" }))
	if err != nil {
		return err
	}
	var common []string
	for _, dir := range splitList(values["additionalincludedirectories"]) {
		if strings.Contains(dir, unknownMark) {
			e.warnUnknown(cmp.Or(it.data["additionalincludedirectories"].unknown, &unknown{"AdditionalIncludeDirectories", it.pos}), "an include folder is left out")
		} else {
			common = append(common, "-I", e.matchCase(join(e.dir, strings.Trim(dir, `"`))))
		}
	}
	// Visual Studio's default model is 4.0_level_9_1, and FXC compiles those before 6.0.
	model, _, _ := strings.Cut(strings.TrimPrefix(cmp.Or(values["shadermodel"], "4.0"), "rootsig_"), "_level")
	if prefix := profilePrefixes[strings.ToLower(values["shadertype"])]; prefix != "" {
		s.Own = []string{"-T", prefix + "_" + strings.ReplaceAll(model, ".", "_")}
	} else if options, _ := hlsl.ParseArgs(args.others, nil); options.Stage == abi.StageNone {
		return fmt.Errorf("%s has no ShaderType that dxabi knows, such as Pixel; it has %q", it.file, values["shadertype"])
	}
	if s.Own != nil && model < "6" {
		common = append(common, "-HV", "2016") // the version that is closest to FXC's language
		args.others = slices.DeleteFunc(args.others, isFXCOnly)
	}
	s.Own = append(s.Own, flagWithValue("-E", values["entrypointname"])...)
	for _, define := range splitList(values["preprocessordefinitions"]) {
		s.Own = append(s.Own, "-D"+define)
	}
	s.Common = slices.Concat(common, args.paths, entry.args)
	s.Own = append(s.Own, args.others...)
	for i, arg := range s.Own {
		s.Own[i] = strings.ReplaceAll(arg, resolved, "")
	}
	e.words += len(s.Common)
	return nil
}

// isFXCOnly reports whether a flag is one that FXC has and DXC lacks, and that leaves the interface alone.
func isFXCOnly(flag string) bool {
	return strings.IndexAny(flag, "-/") == 0 && slices.Contains([]string{"enable_unbounded_descriptor_tables", "Gch", "Gdp", "Gpp", "Op", "compress"}, flag[1:])
}
