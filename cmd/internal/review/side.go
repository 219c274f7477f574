package review

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/pairing"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/cmd/internal/snapshot"
	"github.com/dxabi/dxabi/fast/abi"
)

// A Side is the old or the new set of shaders.
type Side struct {
	Name    string           // for messages
	Project *project.Project // nil if the side is not one
	Results []input.Result
	input.Summary

	selected bool // it is only the part of a project that was asked for
}

// Load reads a side, and keeps of each shader only what it uses.
func Load(l *input.Loader, paths []string) (Side, error) {
	return load(l, paths, func(*project.Project, *input.Result) error { return nil })
}

// Snapshot reads shaders and gives their snapshot, which lacks any that were refused.
// The side has their diagnostics, but not the shaders. A project's files are named from
// its folder, so that the snapshot is the same wherever the command is run.
func Snapshot(l *input.Loader, paths []string) ([]byte, Side, error) {
	var b snapshot.Builder
	side, err := load(l, paths, func(p *project.Project, r *input.Result) error {
		shader := r.Shader
		r.Shader = nil
		if p != nil && r.Listed != nil {
			relative, _ := filepath.Rel(p.Dir, shader.File) // empty if only one is absolute
			shader.File = cmp.Or(relative, shader.File)
		}
		return b.Add(shader)
	})
	if err != nil {
		return nil, side, err
	}
	data, err := b.Bytes()
	return data, side, err
}

// load calls take for each result that has a shader, before it is kept.
func load(l *input.Loader, paths []string, take func(*project.Project, *input.Result) error) (side Side, err error) {
	trim := func(r input.Result) input.Result {
		trimmed := input.Result{Name: r.Name, Diagnostics: r.Diagnostics, Listed: r.Listed, Saved: r.Saved, Closing: r.Closing}
		if r.Shader != nil {
			trimmed.Shader = snapshot.Used(r.Shader)
		}
		return trimmed
	}
	side.Project, err = l.Project(paths)
	if err != nil {
		return side, err
	}
	side.selected = side.Project != nil && len(l.Select) > 0
	rootSignatures := hostRootSignatures{}
	side.Name = strings.Join(paths, ", ")
	side.Summary, err = input.Each(l, paths, trim, func(r input.Result) (err error) {
		if r.Shader != nil {
			err = cmp.Or(rootSignatures.attach(l.Files, &r), take(side.Project, &r))
		}
		if !r.Closing { // its warnings about binding tables are left to check
			side.Results = append(side.Results, r)
		}
		return err
	})
	return side, err
}

// Diagnostics gives those of a single input. Of a set it gives each error once, and
// leaves the warnings to check.
func (s Side) Diagnostics() (list abi.Diagnostics) {
	type key struct {
		pos     abi.Position
		message string
	}
	told := map[key]bool{}
	for _, r := range s.Results {
		for _, d := range input.WithoutUnmatchedRows(r.Diagnostics) {
			k := key{d.Pos, d.Message}
			if !told[k] && (s.single() || d.Severity == abi.SeverityError) {
				told[k], list = true, append(list, d)
			}
		}
	}
	return list
}

func (s Side) single() bool { return len(s.Results) == 1 && !s.Batch }

// namesAreKnown is false if a shader was refused in a saved file, or if the path itself was.
func (s Side) namesAreKnown() bool {
	return !slices.ContainsFunc(s.Results, func(r input.Result) bool { return r.Shader == nil && (r.Saved || s.single()) })
}

// shader gives the shader at an index of a [pairing.Pair]. It is nil for -1, and also
// for one that was refused, which is reported.
func (s Side) shader(index int) (shader *abi.Shader, refused bool) {
	if index < 0 {
		return nil, false
	}
	return s.Results[index].Shader, s.Results[index].Shader == nil
}

func (s Side) names() (names []pairing.Name) {
	for _, r := range s.Results {
		name := pairing.Name{File: r.Name}
		if r.Shader != nil {
			name = pairing.NameOf(r.Shader)
		}
		names = append(names, name)
	}
	return names
}
