// Package hostcheck runs the check of a host's structs for a front end: it combines
// the command line with the project's keys, and presents the coverage.
package hostcheck

import (
	"errors"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/host"
)

// Settings are what the command line says about the host. Each list that is not
// empty takes the place of the project's.
type Settings struct {
	Files []string // an empty name stands for no file
	Flags []string // for the C++ compiler
}

// A Run is one check. Shaders are added to its [host.Checker].
type Run struct {
	host.Checker
	files    *input.Files
	paths    []string
	compiler host.Compiler
}

// New gives the run that s and p ask for, or nil if they name no host. p may be nil.
func New(s Settings, p *project.Project, files *input.Files) *Run {
	r := &Run{files: files, paths: s.Files, compiler: host.Compiler{Flags: s.Flags}}
	if p != nil {
		if len(s.Files) == 0 {
			r.paths = p.Host.Files
		}
		if len(s.Flags) == 0 {
			r.compiler = host.Compiler{Flags: p.Host.Flags, Dir: p.Dir}
		}
		r.Pairs = map[string][]string{}
		for _, pair := range p.Host.Pairs {
			r.Pairs[pair.Key.Text] = pair.Values
		}
		for _, word := range p.Host.Exclude {
			r.Exclude = append(r.Exclude, word.Text)
		}
	}
	r.paths = slices.DeleteFunc(slices.Clone(r.paths), func(path string) bool { return path == "" })
	if len(r.paths) == 0 {
		return nil
	}
	return r
}

// Finish reads the host's files with open, which is [host.Open] where there is a
// disk, and compares their structs with those of the shaders added.
func (r *Run) Finish(open func(path string, compiler *host.Compiler) (*host.File, error)) (*host.Report, error) {
	var files []*host.File
	var problems abi.Diagnostics
	for _, path := range r.paths {
		f, err := open(path, &r.compiler)
		if list, refused := errors.AsType[abi.Diagnostics](err); refused {
			problems = append(problems, list...)
			continue
		} else if err != nil {
			return nil, err
		}
		defer f.Close()
		r.files.Note(path)
		files = append(files, f)
	}
	if problems != nil {
		return nil, problems
	}
	report, err := r.Check(files...)
	if err != nil {
		return nil, err
	}
	for _, d := range report.Findings {
		r.readSource(d.Pos)
	}
	return report, nil
}

// readSource reads the host's source at pos if it is at hand, so that a finding can
// quote it and a comment in it can silence the finding.
func (r *Run) readSource(pos abi.Position) {
	if pos.Line == 0 || r.files.Lines(pos.File) != nil {
		return
	}
	if info, err := r.files.Stat(pos.File); err == nil && info.Mode().IsRegular() && info.Size() <= abi.MaxSourceSize {
		r.files.Read(pos.File) // If this fails, the finding has no excerpt.
	}
}
