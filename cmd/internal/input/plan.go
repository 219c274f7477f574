package input

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// A plan is the files that a run reads, in order, and how to read them.
type plan struct {
	*Loader
	budget     sourceBudget
	ignore     []project.Word // at the top of the projects
	jobs       []job
	batch      bool // a folder, list or project was read
	hasProject bool
	warnings   abi.Diagnostics // about the projects
	options    hlsl.Options
	cache      *hlsl.Cache   // nil for a single file
	tables     *sharedTables // likewise
	types      *soughtTypes  // likewise, or if none is asked for
	table      []byte        // the file of -import-binding-table
}

// A job is one file.
type job struct {
	path   string
	found  bool            // in a folder, so it may well be no shader
	line   *listLine       // a line of a list, which has to be split to give path and listed
	listed *project.Shader // its entry in a list or project, if it has one
	skip   bool            // it is only counted, as skipped
	err    error           // why it cannot be read, if that is known already
}

func (l *Loader) plan(paths []string) (*plan, error) {
	options, err := l.CompilerOptions()
	if err != nil {
		return nil, err
	}
	p := &plan{Loader: l, options: options}
	if options.BindingTable != "" {
		p.table, err = l.Files.Read(options.BindingTable)
		if err != nil {
			return nil, err
		}
	}
	for _, path := range paths {
		info, err := l.Files.Stat(path)
		switch {
		case err == nil && info.IsDir():
			p.batch = true
			p.addFolder(path)
		case err == nil && project.Is(path):
			if err := p.addProject(path); err != nil {
				return nil, err
			}
		case err != nil && len(path) > 1 && path[0] == '@':
			p.addList(path[1:])
		default:
			p.jobs = append(p.jobs, job{path: path})
		}
	}
	p.addListed(l.Listed)
	if len(l.Select) > 0 && !p.hasProject && !l.Saved { // One side of a diff may be no project.
		return nil, fmt.Errorf("%w: --select picks from a project, and no PATH is one", ErrUsage)
	}
	if l.OneReflection() && len(p.jobs) > 1 {
		return nil, fmt.Errorf("%w: --reflection %s goes with one container; for several, give the extension of the file beside each, such as .refl", ErrUsage, l.Reflection)
	}
	if len(p.jobs) > 1 {
		p.cache, p.tables = new(hlsl.Cache), &sharedTables{files: l.Files, uses: map[string]*tableUse{}}
		if len(l.Types) > 0 {
			p.types = new(soughtTypes)
		}
		for i := range p.options.Types {
			p.options.Types[i].Optional = true
		}
	}
	return p, nil
}

// addFolder adds the files under folder in lexical order. It leaves out hidden
// folders, such as .git, and the "._" files in which macOS keeps attributes. It
// does not follow links to folders.
func (p *plan) addFolder(folder string) {
	entries, err := p.Files.ReadDir(folder)
	if err != nil {
		p.jobs = append(p.jobs, job{path: folder, err: err})
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."), strings.HasPrefix(entry.Name(), "._"):
		case strings.HasPrefix(entry.Name(), ".dxabi-"):
			// A run is writing it, and will remove it.
		case entry.IsDir():
			p.addFolder(path)
		case p.reflectionIsExtension() && strings.EqualFold(filepath.Ext(path), p.Reflection):
			// It is read with its container.
		case entry.Type().IsRegular():
			p.jobs = append(p.jobs, job{path: path, found: true})
		case entry.Type() == fs.ModeSymlink:
			p.addLink(path)
		}
	}
}

// addLink adds a link found in a folder, if it leads to a file. One that leads nowhere
// is refused if its name is a shader's, and otherwise counted as skipped.
func (p *plan) addLink(path string) {
	info, err := p.Files.Stat(path)
	switch kind := kindOf(path); {
	case err == nil && info.Mode().IsRegular():
		p.jobs = append(p.jobs, job{path: path, found: true})
	case err == nil:
	case (kind == kindContainer || kind == kindSource) && !strings.HasPrefix(filepath.Base(path), ".#"): // Emacs locks a file with such a link.
		p.jobs = append(p.jobs, job{path: path, err: errors.New("the symbolic link leads to no file")})
	default:
		p.jobs = append(p.jobs, job{path: path, skip: true})
	}
}

// OneReflection reports whether l.Reflection names one file rather than an extension.
func (l *Loader) OneReflection() bool { return l.Reflection != "" && !l.reflectionIsExtension() }

func (l *Loader) reflectionIsExtension() bool {
	return l.Reflection != "" && l.Reflection == filepath.Ext(l.Reflection)
}

func (f *Files) isFile(path string) bool {
	info, err := f.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
