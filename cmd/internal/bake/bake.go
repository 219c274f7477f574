// Package bake turns inputs into the baked form: one archive of many shaders, or a
// container with its own interface embedded. docs/baked.md describes both.
package bake

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/baked"
)

// CodeCannotBake is the code of the diagnostics about a shader that was read but cannot be baked.
const CodeCannotBake abi.Code = "cannot-bake"

// One gives the baked file of a single shader.
func One(s *abi.Shader) ([]byte, error) {
	var w baked.Writer
	err := w.Add("", s)
	if err != nil {
		return nil, err
	}
	return w.Append(nil)
}

// Each reads the shaders in paths, and calls visit in order with each one and its name
// in an archive. What visit returns refuses that shader. All diagnostics go to report.
func Each(l *input.Loader, paths []string, report func(abi.Diagnostics), visit func(name string, r input.Result) error) (input.Summary, error) {
	listed, err := l.Project(paths)
	if err != nil {
		return input.Summary{}, err
	}
	l.Options.Usage = true
	names, first, refused := newNamer(paths, listed), map[string]string{}, 0
	keep := func(r input.Result) input.Result {
		if r.Shader != nil {
			r.Shader = r.Shader.Clone()
		}
		return r
	}
	summary, err := input.Each(l, paths, keep, func(r input.Result) error {
		report(r.Diagnostics)
		if r.Shader == nil {
			return nil
		}
		name, source := names.of(r), strings.TrimSpace(r.Shader.File+" "+r.Shader.Arguments)
		problems := whatIsMissing(r)
		switch other, taken := first[name]; {
		case taken && other == source: // It was named twice.
			return nil
		case taken:
			problems = append(problems, refusal(r, fmt.Errorf("its name %q is also that of %s", name, other),
				"name the folder that holds both, or give each a name in dxabi.toml"))
		case problems.Err() == nil:
			first[name] = source
			err := visit(name, r)
			if err != nil {
				problems = append(problems, refusal(r, err, ""))
			}
		}
		if problems.Err() != nil {
			refused++
		}
		report(problems)
		return nil
	})
	summary.Shaders, summary.Refused = summary.Shaders-refused, summary.Refused+refused
	return summary, err
}

func refusal(r input.Result, err error, fix string) abi.Diagnostic {
	return abi.Diagnostic{Code: CodeCannotBake, Pos: abi.Position{File: r.Name}, Message: err.Error(), Fix: fix}
}

// whatIsMissing reports now what would otherwise be a lookup that fails at run time.
func whatIsMissing(r input.Result) abi.Diagnostics {
	const fix = "bake it before it is stripped, or pass the file that -Fre wrote with --reflection"
	switch s := r.Shader; {
	case len(s.Resources) == 0:
	case s.Missing&abi.MissingNames != 0:
		return abi.Diagnostics{refusal(r, errors.New("the container is stripped, so its resources have no names"), fix)}
	case s.Missing&abi.MissingLayouts != 0:
		d := refusal(r, errors.New("the members of some buffers are not known, so they cannot be found at run time"), fix)
		d.Severity = abi.SeverityWarning
		return abi.Diagnostics{d}
	}
	return nil
}

// A namer gives shaders names that do not depend on the current folder.
type namer struct {
	paths  []string
	listed map[*project.Shader]string
}

// newNamer names a project's shaders as "lit FOG=1 TAPS=4". Where that is ambiguous
// it adds all of a shader's own arguments, and then its path.
func newNamer(paths []string, p *project.Project) namer {
	n := namer{paths, map[*project.Shader]string{}}
	if p == nil {
		return n
	}
	forms := []func(*project.Shader) []string{
		func(s *project.Shader) []string {
			words := []string{s.Name}
			for _, axis := range s.Axes {
				if !axis.Undefined {
					words = append(words, axis.Name+"="+axis.Value)
				}
			}
			return words
		},
		func(s *project.Shader) []string { return append([]string{s.Name}, s.Own...) },
		func(s *project.Shader) []string {
			return append([]string{cmp.Or(below(p.Dir, s.File), s.File)}, s.Own...)
		},
	}
	ambiguous := p.Shaders
	for _, form := range forms {
		sharing := map[string][]*project.Shader{}
		for _, s := range ambiguous {
			n.listed[s] = strings.Join(form(s), " ")
			sharing[n.listed[s]] = append(sharing[n.listed[s]], s)
		}
		ambiguous = nil
		for _, shaders := range sharing {
			if len(shaders) > 1 {
				ambiguous = append(ambiguous, shaders...)
			}
		}
	}
	return n
}

func (n namer) of(r input.Result) string {
	file := filepath.ToSlash(r.Shader.File)
	switch {
	case r.BakedName != "":
		return r.BakedName
	case n.listed[r.Listed] != "":
		return n.listed[r.Listed]
	case r.Listed != nil || r.Saved:
		return strings.TrimSpace(file + " " + r.Shader.Arguments)
	}
	for _, folder := range n.paths {
		name := below(folder, file)
		if name != "" {
			return name
		}
	}
	return path.Base(file)
}

// below gives the path of file from a folder that holds it, or else "".
func below(folder, file string) string {
	name, err := filepath.Rel(folder, file)
	if err != nil || name == "." || !filepath.IsLocal(name) {
		return ""
	}
	return filepath.ToSlash(name)
}
