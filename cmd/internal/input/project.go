package input

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
)

// Project gives the first project among paths, cut down to what l.Select names, or nil if
// there is none. The loader reads each project once, so the results of [Each] refer to this one.
func (l *Loader) Project(paths []string) (*project.Project, error) {
	i := slices.IndexFunc(paths, l.isProject)
	if i < 0 {
		return nil, nil
	}
	p, err := l.loadProject(paths[i])
	if err != nil {
		return nil, err
	}
	selected, err := p.Select(l.Select)
	if err != nil {
		return nil, fmt.Errorf("%w: --select: %w", ErrUsage, err)
	}
	return selected, nil
}

func (l *Loader) isProject(path string) bool {
	if !project.Is(path) {
		return false
	}
	info, err := l.Files.Stat(path)
	return err == nil && !info.IsDir()
}

func (l *Loader) loadProject(path string) (*project.Project, error) {
	key := loadedProject{l.Files, path}
	if p := l.projects[key]; p != nil {
		return p, nil
	}
	p, err := project.Load(l.Files, path, project.Options{Args: l.Args, Configuration: l.Configuration})
	if err == nil && l.ProjectLoaded != nil {
		err = l.ProjectLoaded(p)
	}
	if list, ok := errors.AsType[abi.Diagnostics](err); ok {
		l.Files.Quote(list)
		return nil, list
	}
	if l.projects == nil {
		l.projects = map[loadedProject]*project.Project{}
	}
	l.projects[key] = p
	return p, err
}

// A loadedProject is the key of a project that a loader has read. A copy of the loader may be given other files.
type loadedProject struct {
	files *Files
	path  string
}

// addProject adds a job for each selected shader of the project at path.
func (p *plan) addProject(path string) error {
	selected, err := p.Project([]string{path})
	if err != nil {
		return err
	}
	p.batch, p.hasProject, p.warnings = true, true, append(p.warnings, selected.Warnings...)
	p.ignore = append(p.ignore, selected.Ignore...)
	p.warnings = p.withoutAccepted(p.warnings, nil)
	p.Files.Quote(p.warnings)
	p.addListed(selected.Shaders)
	return nil
}

func (p *plan) addListed(shaders []*project.Shader) {
	for _, s := range shaders {
		p.jobs = append(p.jobs, job{path: s.File, listed: s, err: s.Refusal.Err()})
	}
}

// withoutAccepted drops the warnings that a shader's own "ignore" or the run's accepts.
func (p *plan) withoutAccepted(list abi.Diagnostics, own []project.Word) abi.Diagnostics {
	if p.AllWarnings {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), func(d abi.Diagnostic) bool {
		accepts := func(code project.Word) bool { return code.Text == string(d.Code) }
		return d.Severity == abi.SeverityWarning && slices.ContainsFunc(slices.Concat(own, p.ignore, p.Ignore), accepts)
	})
}
