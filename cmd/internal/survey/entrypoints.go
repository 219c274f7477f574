package survey

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
)

// This file finds entry points in a source's text, without preprocessing it, since the macros
// that a build defines are not known. What it finds are only candidates, each of which is then
// read as a shader.

// A stage is the start of a profile, such as "ps".
type stage string

// A function is a definition at a file's top level.
type function struct {
	name               string
	before, parameters string // its attributes and return type; what follows its name
	body               string
}

// An outline is the functions and structs of a file.
type outline struct {
	functions []function
	structs   map[string]string // their bodies
	code      string            // without comments and directives
	isGLSL    bool
	hasVulkan bool
}

func compile(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	notCode        = compile(`(?m)//.*|/\*(?s:.*?)\*/|^[ \t]*#(?:.*\\\r?\n)*.*`)
	glslVersion    = compile(`(?m)^\s*#\s*(version|extension)\b`)
	vulkanWord     = compile(`\b(vk\s*::|SubpassInput|__spirv__)`)
	structHead     = compile(`\bstruct\s+(\w+)[^(]*$`)
	nameAtEnd      = compile(`\w\W*\s(\w+)\s*$`)
	word           = compile(`\w+`)
	shaderName     = compile(`(?i)\bshader\s*\(\s*"(\w+)"`)
	attribute      = compile(`(?i)\b(numthreads|outputtopology|maxvertexcount|patchconstantfunc|domain|earlydepthstencil)\s*[(\]]`)
	pixelOutput    = compile(`(?i):\s*(SV_Target|SV_Depth|SV_StencilRef)`)
	threadID       = compile(`(?i):\s*SV_(DispatchThreadID|GroupThreadID|GroupID|GroupIndex)`)
	mainFunction   = compile(`\bmain\b`)
	position       = compile(`(?i):\s*SV_Position`)
	outPosition    = compile(`(?i)\bout\b[^,]*:\s*SV_Position|\)\s*:\s*SV_Position`)
	outParameter   = compile(`\bout\s+(\w+)`)
	upperCaseStage = compile(`(?:^|[^A-Z])(VS|PS|CS|GS|HS|DS|MS|AS|LIB)(?:$|[^a-z]|[A-Z])|(VS|PS|CS)(?:$|_)`)
	stageWord      = compile(`(?i)(?:^|[_.-])(vs|ps|fs|cs|gs|hs|ds|ms|as|vert|frag|comp|geom|tesc|tese|mesh|task|vertex|pixel|fragment|compute|[vpcg]sh)(?:$|[_.-])`)
)

// stageNames gives the stage for each of its names in attributes and in the names of files.
var stageNames = map[string]stage{
	"vertex": "vs", "vert": "vs", "vsh": "vs", "pixel": "ps", "fragment": "ps", "frag": "ps", "fs": "ps", "psh": "ps", "compute": "cs", "comp": "cs", "csh": "cs",
	"geometry": "gs", "geom": "gs", "gsh": "gs", "hull": "hs", "tesc": "hs", "domain": "ds", "tese": "ds", "mesh": "ms", "amplification": "as", "task": "as",
	"raygeneration": "lib", "miss": "lib", "closesthit": "lib", "anyhit": "lib", "intersection": "lib", "callable": "lib", "node": "lib",
}

// stageInName gives the stage that the name of a file or function points to, and the
// part of the name that does. Of several, the last counts.
func stageInName(name string) (found stage, part string) {
	for _, pattern := range []*regexp.Regexp{upperCaseStage(), stageWord()} {
		for rest := name; ; {
			at := pattern.FindStringSubmatchIndex(rest)
			if at == nil {
				break
			}
			if at[2] < 0 {
				at = at[2:]
			}
			part, rest = rest[at[2]:at[3]], rest[at[3]:]
		}
	}
	lower := strings.ToLower(part)
	return cmp.Or(stageNames[lower], stage(lower)), part
}

func outlineOf(text string) *outline {
	o := &outline{structs: map[string]string{}, code: notCode().ReplaceAllString(text, " "), isGLSL: glslVersion().MatchString(text)}
	o.hasVulkan = vulkanWord().MatchString(text)
	depth, start, open := 0, 0, 0
	for i, c := range []byte(o.code) {
		switch {
		case c == '{' && depth == 0:
			depth, open = 1, i
		case c == '{':
			depth++
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			o.add(o.code[start:open], o.code[open:i])
			depth, start = 0, i+1
		case depth == 0 && (c == ';' || c == '}'):
			start = i + 1
		}
	}
	return o
}

// add takes what stands before a pair of braces, and what is in them.
func (o *outline) add(head, body string) {
	if match := structHead().FindStringSubmatch(head); match != nil {
		o.structs[match[1]] += body
		return
	}
	// The parameters are the last parentheses.
	depth, open := 0, -1
	for i := strings.LastIndexByte(head, ')'); i >= 0 && open < 0; i-- {
		switch head[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 {
			open = i
		}
	}
	if open < 0 {
		return
	}
	if match := nameAtEnd().FindStringSubmatchIndex(head[:open]); match != nil && head[match[2]:match[3]] != "register" {
		o.functions = append(o.functions, function{head[match[2]:match[3]], head[:match[2]], head[open:], body})
	}
}

// stageByAttributes gives the stage that a function's attributes imply, or "".
func stageByAttributes(f function) stage {
	if match := shaderName().FindStringSubmatch(f.before); match != nil {
		return stageNames[strings.ToLower(match[1])]
	}
	has := map[string]bool{}
	for _, match := range attribute().FindAllStringSubmatch(f.before, -1) {
		has[strings.ToLower(match[1])] = true
	}
	switch {
	case has["patchconstantfunc"]:
		return "hs"
	case has["domain"]:
		return "ds"
	case has["maxvertexcount"]:
		return "gs"
	case has["outputtopology"]:
		return "ms"
	case has["numthreads"] && strings.Contains(f.body, "DispatchMesh"):
		return "as"
	case has["numthreads"]:
		return "cs"
	case has["earlydepthstencil"]:
		return "ps"
	}
	return ""
}

// stageBySemantics gives the stage that a function's outputs imply, or "".
func stageBySemantics(f function, files []*outline) stage {
	types := word().FindAllString(f.before, -1)
	types = types[max(len(types)-1, 0):]
	for _, match := range outParameter().FindAllStringSubmatch(f.parameters, -1) {
		types = append(types, match[1])
	}
	members := membersOf(types, files)
	switch {
	case pixelOutput().MatchString(f.parameters + members):
		return "ps"
	case outPosition().MatchString(f.parameters) || position().MatchString(members):
		return "vs"
	case threadID().MatchString(f.parameters): // A macro may hold the attribute.
		return "cs"
	}
	return ""
}

// membersOf gives the bodies of the structs among some names.
func membersOf(names []string, files []*outline) (members string) {
	for _, o := range files {
		for _, name := range names {
			members += o.structs[name]
		}
	}
	return members
}

// onlyTakesPosition reports whether a function is like a pixel shader of a depth pass,
// which takes a position and outputs nothing.
func onlyTakesPosition(f function, files []*outline) bool {
	words := word().FindAllString(f.parameters, -1)
	return slices.Contains(strings.Fields(f.before), "void") && !slices.Contains(words, "out") && !slices.Contains(words, "inout") &&
		position().MatchString(f.parameters+membersOf(words, files))
}

// isCalled reports whether a function is called in a file's code.
func (o *outline) isCalled(name string) bool {
	call := regexp.MustCompile(`\b` + name + `\s*\(`)
	return slices.ContainsFunc(o.functions, func(f function) bool { return strings.Contains(f.body, name) && call.MatchString(f.body) })
}

// A candidate is a function that may be an entry point, with its likeliest stage first.
type candidate struct {
	name    string
	stages  []stage
	guessed bool // some definition of it has no attribute that tells its stage
}

// candidatesIn gives those of a source, whose outline is the first of files. The others
// are its includes, which count if it has no entry point of its own.
func candidatesIn(file string, files []*outline) (found []candidate) {
	byFile, _ := stageInName(path.Base(file))
	for i, o := range files {
		if i == 1 && found != nil {
			break
		}
		for _, f := range o.functions {
			s := stageByAttributes(f)
			if s == "lib" {
				return []candidate{{name: "main", stages: []stage{s}}}
			}
			guessed := s == ""
			if guessed {
				s = stageBySemantics(f, files)
				byName, _ := stageInName(f.name)
				if s == "" && (byName == "ps" || f.name == "main" && byFile == "") && onlyTakesPosition(f, files) {
					s = "ps"
				}
				if f.name == "main" {
					s = cmp.Or(s, byFile, "cs") // Only a compute shader can have no semantics.
				} else if strings.Contains(strings.ToLower(f.name), "main") || len(f.name) == 2 {
					s = cmp.Or(s, byName)
				}
				if s == "" || f.name != "main" && (files[0].isCalled(f.name) || o.isCalled(f.name)) {
					continue
				}
			}
			at := slices.IndexFunc(found, func(c candidate) bool { return c.name == f.name })
			if at < 0 {
				at, found = len(found), append(found, candidate{name: f.name})
			}
			found[at].guessed = found[at].guessed || guessed
			if !slices.Contains(found[at].stages, s) {
				found[at].stages = append(found[at].stages, s)
			}
			if s != byFile && i > 0 && f.name != "main" { // A header's entry points serve only the files that are named for them.
				found = slices.Delete(found, at, at+1)
			}
		}
	}
	// A macro may hide a function's head, and the branches of an #if can leave braces unbalanced.
	hasMain := func(o *outline) bool { return mainFunction().MatchString(o.code) }
	if found == nil && (hasMain(files[0]) || byFile != "" && slices.ContainsFunc(files, hasMain)) {
		return []candidate{{name: "main", stages: []stage{cmp.Or(byFile, "cs")}}}
	}
	for i, c := range found {
		// Under #if, main may be several functions; and only its file's name tells a vertex shader without a position.
		switch {
		case c.name != "main" || byFile == "" || byFile == "lib":
		case len(c.stages) > 1 || c.guessed && files[0].functions == nil:
			found[i].stages = slices.Insert(slices.DeleteFunc(c.stages, func(s stage) bool { return s == byFile }), 0, byFile)
		case files[0].functions == nil && c.stages[0] != byFile: // An attribute says more than a name, which may end in PS by chance.
			found[i].stages = append(c.stages, byFile)
		}
	}
	return found
}

// guessedModel is the shader model of every guessed profile but a work graph's.
const guessedModel = "6_6"

// findEntryPoints adds those of the sources that no import lists.
func (s *surveyor) findEntryPoints() {
	outlines := map[string]*outline{}
	outlineFor := func(file string) *outline {
		if outlines[file] == nil {
			text, _ := s.loader.Files.ReadFile(file) // Reading it as a shader says what is wrong.
			outlines[file] = outlineOf(string(abi.DecodeText(text[:min(len(text), abi.MaxSourceSize)])))
		}
		return outlines[file]
	}
	var sources []*entry
	for _, file := range s.sources {
		if !s.covered[file] && !outlineFor(file).isGLSL {
			sources = append(sources, &entry{file: file})
		}
	}
	s.readWithIncludes(sources) // to learn what each includes

	var trials []*entry
	alternatives, included := map[*entry][]stage{}, map[string]bool{}
	for _, source := range sources {
		s.knowsVulkan = s.knowsVulkan || outlineFor(source.file).hasVulkan
		for _, file := range source.includes {
			included[file], s.knowsVulkan = true, s.knowsVulkan || outlineFor(file).hasVulkan
		}
	}
	for _, source := range sources {
		files := []*outline{outlineFor(source.file)}
		for _, file := range source.includes {
			files = append(files, outlineFor(file))
		}
		candidates := candidatesIn(source.file, files)
		if candidates == nil && !included[source.file] {
			s.skip(source.file, cmp.Or(source.failure, "it has no plain entry point"))
		}
		for _, c := range candidates {
			e := &entry{file: source.file, name: c.name, profile: string(c.stages[0]) + "_" + guessedModel, includeDirs: slices.Clip(source.includeDirs)}
			if c.stages[0] == "lib" && strings.Contains(strings.ToLower(files[0].code), "nodelaunch") {
				e.profile = "lib_6_8"
			}
			if s.knowsVulkan && slices.Contains(vulkanExtensions, strings.ToLower(path.Ext(e.file))) {
				e.flags = []string{"-spirv"}
			}
			trials, alternatives[e] = append(trials, e), c.stages[1:]
		}
	}
	s.tryEntryPoints(trials)
	for _, e := range trials {
		for _, other := range alternatives[e] {
			if e.failures == 0 {
				break
			}
			trial := *e
			trial.profile = string(other) + "_" + guessedModel
			s.tryEntryPoints([]*entry{&trial})
			if trial.failures == 0 {
				*e = trial
			}
		}
		if e.failures == 0 {
			s.shaders = append(s.shaders, e)
		} else {
			s.skip(e.file, "as "+e.profile+" -E "+e.name+": "+e.failure)
		}
	}
}
