// Package project reads the files that list an engine's shaders: dxabi.toml, and the
// ShaderMake configs, Visual Studio projects and lists that it imports.
// docs/project.md describes them.
//
// Every path in a [Project] is a name in the file system that it was loaded from, with
// slashes. So it is relative to the current folder, not to the project's.
package project

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// FileName is the name by which a project file is found.
const FileName = "dxabi.toml"

// The codes of the diagnostics.
const (
	CodeBadProject   abi.Code = "bad-project"
	CodeNotEvaluated abi.Code = "not-evaluated"
)

// The limits on a project, besides [abi.MaxShadersInFile] permutations.
const (
	maxProjectSize = 2 << 20  // bytes of the project file
	maxXMLSize     = 4 << 20  // bytes of an MSBuild file
	maxListSize    = 16 << 20 // bytes of a config, a list or a response file
	maxWords       = 8 << 20  // arguments of all permutations together
	maxDiagnostics = 50
)

// A Project is a set of shaders with what the host program brings to them.
type Project struct {
	File, Dir string
	Shaders   []*Shader // every permutation, in the order written
	Pipelines []*Pipeline
	Generate  []Generate

	RootSignature string   // the path of the one for every shader that names none
	Ignore        []Word   // codes of findings that are accepted everywhere
	Baseline      string   // the path of a file of accepted findings
	Rules         []Word   // opt-in rules
	SharedHeaders []string // the paths of headers that the host program includes too
	Host          Host
	Device        Device
	// Vulkan has the further arguments under which sources are compiled for Vulkan.
	// It is nil if they are not, and may be empty otherwise.
	Vulkan []string

	Warnings abi.Diagnostics // about what an importer had to leave out
}

// A Word is a string of the project file, with its place.
type Word struct {
	Text string
	Pos  abi.Position
}

// A Setting is a key whose name is the user's choice, with its values as text.
type Setting struct {
	Key    Word
	Values []string
}

// A Shader is one permutation of a source, or one compiled file.
type Shader struct {
	Name string // for pipelines and --select; the permutations of a shader share it
	File string
	Pos  abi.Position // where it is listed

	// dxc's arguments are Common followed by Own. Own tells this permutation from
	// others, and has no paths, so it is the same from any current folder.
	Common, Own []string
	Axes        []Axis
	// ForVulkan, if not nil, has the Common and Own that apply when -spirv is added.
	ForVulkan *Shader

	RootSignature string // a path, or empty
	// Inherits says that RootSignature is not the shader's own, but that of the first pipeline that has it.
	Inherits bool
	Ignore   []Word // besides the project's

	// Refusal says why its arguments could not be worked out. It cannot be read then.
	Refusal abi.Diagnostics

	stem string // a second name, if the first has more than the file's stem
}

// An Axis is a macro on which permutations differ, with its value in one of them.
type Axis struct {
	Name, Value string
	Undefined   bool
}

// A Pipeline is shaders that run together.
type Pipeline struct {
	Name string
	Pos  abi.Position
	// Shaders has the permutations of each name that the pipeline lists.
	Shaders [][]*Shader

	RootSignature string // its own, else that of one of its shaders, else the project's
	Subobjects    string // the path of the host's subobjects
	Ignore        []Word
	// Targets and Inputs are nil where the project does not give them.
	Targets []Word // the DXGI formats of the render targets
	Inputs  []Input
	// RasterizedStream is the geometry shader's stream that reaches the pixel shader.
	RasterizedStream uint32
}

// An Input is an element of a pipeline's input layout.
type Input struct {
	Pos       abi.Position
	Semantic  string // as written, so it may end in its index
	Format    Word
	Slot      uint32
	Offset    uint32
	HasOffset bool // Otherwise it follows the element before it in its slot.
	Instanced bool
}

// A Generate is a file that "dxabi gen" writes.
type Generate struct {
	Pos    abi.Position
	Output string
	Select []string // the shaders and pipelines that it is for; all if empty
	Args   []string // further arguments for dxc
	Ignore []Word
	// Flags are the other keys, which are flags of gen and have not been checked. A
	// value that is a path still has to go through [Project.Path].
	Flags []Setting
}

// A Host says where the host program's own structs are, and how they pair with the shaders'.
type Host struct {
	Files   []string  // binaries with debug information, headers or sources
	Flags   []string  // for the C++ compiler, as written: paths in them are relative to Project.Dir
	Pairs   []Setting // a shader's struct, and the host's structs for it
	Exclude []Word    // structs that are not compared
}

// A Device is the least capable GPU that must run the shaders. Its values have not been checked.
type Device struct {
	Pos         abi.Position // zero if the project names no device
	Model       Word
	Features    []Word // nil if not given
	BindingTier uint32 // zero if not given
}

// Options are what the command line says about reading a project.
type Options struct {
	Args          []string // dxc's arguments for every source, which a ShaderMake config can test
	Configuration string   // of Visual Studio projects; it overrides the project file's
}

// Is reports whether the name of a file is that of one that [Load] reads.
func Is(name string) bool {
	return slices.Contains([]string{".toml", ".cfg", ".vcxproj", ".vcxitems"}, strings.ToLower(path.Ext(name)))
}

// Load reads a project file, or makes a project of one ShaderMake config or Visual
// Studio project. It reads no shader. Its error is an [abi.Diagnostics].
func Load(fsys fs.FS, name string, options Options) (*Project, error) {
	name = cleanPath(name)
	l := &loader{tree: newTree(fsys), options: options, Project: &Project{File: name, Dir: path.Dir(name)}}
	if strings.EqualFold(path.Ext(name), ".toml") {
		l.readProject()
	} else {
		l.importFile(importEntry{file: name, pos: abi.Position{File: name}})
	}
	if l.errors == nil && len(l.Shaders) == 0 {
		l.errorf(abi.Position{File: name}, "the file lists no shader")
	}
	if l.errors != nil {
		return nil, slices.Concat(l.Warnings, l.errors)
	}
	return l.Project, nil
}

// Path gives the name in the file system of a path that the project file has.
func (p *Project) Path(written string) string { return join(p.Dir, written) }

// isCalled reports whether a name or a pattern stands for s.
func (s *Shader) isCalled(pattern string) bool {
	return matches(pattern, s.Name) || s.stem != "" && matches(pattern, s.stem)
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched || pattern == name
}

// Select gives the project with only the named shaders and pipelines, and the
// shaders of those pipelines. A name may be a pattern. With none it gives p itself.
func (p *Project) Select(names []string) (*Project, error) {
	if len(names) == 0 {
		return p, nil
	}
	shaders, pipelines := map[*Shader]bool{}, map[*Pipeline]bool{}
	for _, name := range names {
		found := false
		for _, s := range p.Shaders {
			if s.isCalled(name) || matches(name, s.File) || matches(name, path.Base(s.File)) {
				shaders[s], found = true, true
			}
		}
		for _, pipeline := range p.Pipelines {
			if matches(name, pipeline.Name) {
				pipelines[pipeline], found = true, true
				for _, s := range slices.Concat(pipeline.Shaders...) {
					shaders[s] = true
				}
			}
		}
		if !found {
			known := shaderNames(p.Shaders)
			for _, pipeline := range p.Pipelines {
				known = append(known, pipeline.Name)
			}
			return nil, fmt.Errorf("%s has no shader or pipeline called %q; %s", p.File, name, cmp.Or(Suggest(name, known), "it has "+someOf(known)))
		}
	}
	selected := *p
	selected.Shaders = slices.DeleteFunc(slices.Clone(p.Shaders), func(s *Shader) bool { return !shaders[s] })
	selected.Pipelines = slices.DeleteFunc(slices.Clone(p.Pipelines), func(p *Pipeline) bool { return !pipelines[p] })
	return &selected, nil
}

func shaderNames(shaders []*Shader) (names []string) {
	for _, s := range shaders {
		names = append(names, s.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A loader is the state of one call of Load.
type loader struct {
	*Project
	*tree
	options Options
	args    []string // the project's, with their paths resolved
	words   int      // counted against maxWords
	full    bool     // a limit was reached, so nothing more is added
	errors  abi.Diagnostics
}

func problem(pos abi.Position, format string, args ...any) abi.Diagnostic {
	return abi.Diagnostic{Code: CodeBadProject, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// errorf records an error, and gives it so that the caller can add a fix.
func (l *loader) errorf(pos abi.Position, format string, args ...any) *abi.Diagnostic {
	d := problem(pos, format, args...)
	if len(l.errors) == maxDiagnostics {
		return &d
	}
	l.errors = append(l.errors, d)
	return &l.errors[len(l.errors)-1]
}

// hasRoom reports whether the project may grow by so many permutations of so many
// arguments each. If not, it records an error at pos.
func (l *loader) hasRoom(pos abi.Position, permutations float64, words int) bool {
	if !l.fits(pos, permutations, permutations*float64(words)) {
		return false
	}
	l.words += int(permutations) * words
	return true
}

// fits is hasRoom for the arguments of all the permutations together, and takes no room.
func (l *loader) fits(pos abi.Position, permutations, words float64) bool {
	switch {
	case l.full:
		return false
	case float64(len(l.Shaders))+permutations > abi.MaxShadersInFile:
		l.errorf(pos, "the project has more than %d permutations, which is the limit: this adds %.12g to %d", abi.MaxShadersInFile, permutations, len(l.Shaders)).Fix = "leave out the axes that do not change the interface"
	case float64(l.words)+words > maxWords:
		l.errorf(pos, "the permutations have more than %d arguments in all, which is the limit", maxWords)
	default:
		return true
	}
	l.full = true
	return false
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// VulkanArgs gives the arguments that make a source of p one for Vulkan. p may be nil.
func (p *Project) VulkanArgs() []string {
	if p == nil {
		return []string{"-spirv"}
	}
	return append([]string{"-spirv"}, p.Vulkan...)
}
