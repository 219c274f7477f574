// Package survey writes a first project file from what a source tree holds. It imports
// the files that list shaders, finds the entry points of other sources, and tries each
// guess by reading the shader, so that what it writes can be checked at once.
package survey

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
)

// maxFiles is how many files of a tree are looked at.
const maxFiles = 1_000_000

// A Result is a project file, and how it came about.
type Result struct {
	Text    []byte
	Shaders int      // how many permutations it lists
	Found   []string // a sentence for each import, and one for the entry points
	Guessed []string // a sentence for each guess
	Skipped []Skip
}

// A Skip is a file or folder that the project leaves out, or of which a part cannot be read.
type Skip struct{ Path, Reason string }

// A surveyor is the state of one call of Run.
type surveyor struct {
	Result
	loader *input.Loader
	count  int                 // of the files seen
	byName map[string][]string // all files, by their names in lower case

	lists, sources []string        // the files that may list shaders, and those that may be one
	covered        map[string]bool // the sources that an import lists
	knowsVulkan    bool            // one of the other sources, or a file that it includes, has Vulkan's attributes or types
	imports        []*entry
	shaders        []*entry
}

// An entry is an [[import]], or one entry point of a source.
type entry struct {
	file           string
	profile, name  string   // of an entry point
	sourceDir      string   // of a ShaderMake config whose sources are not beside it
	includeDirs    []string // that it was found to need
	flags          []string // likewise
	listed         []*project.Shader
	includes       []string // the files that it included when it was last read
	failure        string   // why its first shader that fails does so
	failures       int
	missingInclude *abi.Diagnostic
}

// Run surveys the current folder of l's files. It fails if it finds no shader.
func Run(l *input.Loader) (*Result, error) {
	s := &surveyor{loader: l, byName: map[string][]string{}, covered: map[string]bool{}}
	s.walk(".", true)
	if s.count > maxFiles {
		return nil, fmt.Errorf("the folder has more than %d files, which is the limit; run init in the folder of the shaders", maxFiles)
	}
	s.findImports()
	s.findEntryPoints()
	if s.imports == nil && s.shaders == nil {
		return &s.Result, errors.New("found no ShaderMake config, Visual Studio project or HLSL entry point that can be read")
	}
	s.write()
	return &s.Result, nil
}

// foreignFolders are the names, in lower case, of the folders that hold other people's code.
var foreignFolders = []string{"third_party", "thirdparty", "third-party", "3rdparty", "external", "externals", "extern", "vendor", "packages", "node_modules", "vcpkg_installed"}

// HLSL sources have these extensions. Those that Vulkan programs use are GLSL's too.
var (
	direct3DExtensions = []string{".hlsl", ".fx", ".vsh", ".psh", ".csh", ".gsh"}
	vulkanExtensions   = []string{".vert", ".frag", ".comp", ".geom", ".tesc", ".tese", ".mesh", ".task", ".rgen", ".rmiss", ".rchit", ".rahit", ".rint", ".rcall"}
)

// walk notes the files under dir. Those that are not the engine's own serve only as includes.
func (s *surveyor) walk(dir string, own bool) (hasHLSL bool) {
	entries, err := s.loader.Files.ReadDir(dir)
	if err != nil {
		s.skip(dir, err.Error())
	}
	for _, e := range entries {
		name, lower := path.Join(dir, e.Name()), strings.ToLower(e.Name())
		s.count++
		switch ext := path.Ext(lower); {
		case s.count > maxFiles:
			return hasHLSL
		case strings.HasPrefix(lower, "."):
		case e.IsDir():
			_, err := s.loader.Files.Stat(path.Join(name, "CMakeCache.txt"))
			foreign := err == nil || slices.Contains(foreignFolders, lower)
			inside := s.walk(name, own && !foreign)
			if own && foreign && inside {
				s.skip(name, "the folder seems to hold a build or other people's code")
			}
			hasHLSL = hasHLSL || inside
		case e.Type().IsRegular() || e.Type() == fs.ModeSymlink && s.isFile(name):
			s.byName[lower], hasHLSL = append(s.byName[lower], name), hasHLSL || ext == ".hlsl"
			if own && (ext == ".cfg" || ext == ".vcxproj") {
				s.lists = append(s.lists, name)
			} else if own && (slices.Contains(direct3DExtensions, ext) || slices.Contains(vulkanExtensions, ext)) {
				s.sources = append(s.sources, name)
			}
		}
	}
	return hasHLSL
}

func (s *surveyor) isFile(name string) bool {
	info, err := s.loader.Files.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func (s *surveyor) skip(path, reason string) { s.Skipped = append(s.Skipped, Skip{path, reason}) }

// findImports takes the configs and Visual Studio projects that list shaders of their own.
func (s *surveyor) findImports() {
	for _, file := range s.lists {
		p, err := project.Load(s.loader.Files, file, project.Options{Configuration: s.loader.Configuration})
		if err != nil {
			// Most files of these kinds have nothing to do with shaders.
			text, _ := s.loader.Files.ReadFile(file)
			if list, _ := errors.AsType[abi.Diagnostics](err); strings.Contains(string(abi.DecodeText(text)), "<FxCompile Include") {
				s.skip(file, list[len(list)-1].Message)
			}
			continue
		}
		e := &entry{file: file, listed: p.Shaders}
		first := slices.IndexFunc(e.listed, func(shader *project.Shader) bool { return shader.Refusal == nil })
		isConfig := strings.EqualFold(path.Ext(file), ".cfg")
		if first >= 0 && isConfig && !s.isFile(e.listed[first].File) {
			s.moveSources(e, e.listed[first].File)
		}
		switch {
		case first < 0 && !isConfig:
			s.skip(file, e.listed[0].Refusal[0].Message)
		case first < 0:
		case slices.ContainsFunc(e.listed, func(shader *project.Shader) bool { return !s.covered[shader.File] }):
			s.tryImport(e)
		default:
			s.skip(file, "another import lists the same shaders")
		}
	}
}

// moveSources looks for the folder that ShaderMake is given as --sourceDir, by one of a config's sources.
func (s *surveyor) moveSources(e *entry, source string) {
	dir := path.Dir(e.file)
	relative := func(file string) string { return strings.TrimPrefix(file, dir+"/") }
	e.sourceDir = s.folderOf(relative(source), e.file)
	if e.sourceDir != "" {
		for _, shader := range e.listed {
			shader.File = path.Join(e.sourceDir, relative(shader.File))
		}
		s.Guessed = append(s.Guessed, fmt.Sprintf("the sources of %s are in %s", e.file, e.sourceDir))
	}
}

// tryImport keeps an import, unless so few of its shaders can be read that the build
// cannot be using it. Its sources are then looked at like any others.
func (s *surveyor) tryImport(e *entry) {
	s.readWithIncludes([]*entry{e})
	switch {
	case 2*e.failures > len(e.listed):
		s.skip(e.file, fmt.Sprintf("%d of its %d shaders cannot be read; the first: %s", e.failures, len(e.listed), e.failure))
		return
	case e.failures > 0:
		s.skip(e.file, fmt.Sprintf("it is imported, but check will refuse %d of its %d shaders; the first: %s", e.failures, len(e.listed), e.failure))
	}
	s.imports = append(s.imports, e)
	for _, shader := range e.listed {
		s.covered[shader.File] = true
	}
}
