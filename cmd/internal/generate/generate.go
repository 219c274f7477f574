package generate

import (
	"errors"

	"github.com/dxabi/dxabi/cmd/internal/checker"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/hostgen"
)

// ErrRefused is the error of a run in which an input could not be read. The
// diagnostics that [Request.Run] has shown say why.
var ErrRefused = errors.New("an input was refused")

// A run is one call of [Request.Run].
type run struct {
	loader  *input.Loader
	show    func(abi.Diagnostics)
	options hostgen.Options
	shaders []*abi.Shader
	listed  map[*project.Shader]*abi.Shader
	roots   map[string]*abi.RootSignature // by path
}

// Run reads the shaders in paths and returns the generated files. Without Split
// there is one, and it has no name. show is given the warnings, and the errors in
// the inputs. An error in the request itself matches [input.ErrUsage].
func (r *Request) Run(loader *input.Loader, paths []string, show func(abi.Diagnostics)) ([]hostgen.File, error) {
	options, err := r.options()
	if err != nil {
		return nil, mistake{err}
	}
	options.Names, err = r.readNames(loader.Files)
	if err != nil {
		return nil, err
	}
	loader.Options.Heap, loader.Declarations = true, r.Compact || r.AssertsOnly
	g := &run{loader: loader, show: show, options: options, listed: map[*project.Shader]*abi.Shader{}, roots: map[string]*abi.RootSignature{}}
	if r.Rootsig != "" {
		g.options.RootSignature, err = g.rootSignature(r.Rootsig)
		if err != nil {
			return nil, err
		}
	}
	if err := g.load(paths); err != nil {
		return nil, err
	}
	if err := g.addPipelines(paths); err != nil {
		return nil, err
	}
	return g.generate(r.Split)
}

func (g *run) load(paths []string) error {
	results, summary, err := g.loader.All(paths)
	if err != nil {
		return err
	}
	for _, r := range results {
		if len(results) == 1 {
			r.Diagnostics = input.WithoutUnmatchedRows(r.Diagnostics)
		}
		g.show(r.Diagnostics)
	}
	if summary.Refused > 0 {
		return ErrRefused
	}
	for _, r := range results {
		g.shaders, g.listed[r.Listed] = append(g.shaders, r.Shader), r.Shader
		if r.Listed == nil || r.Listed.RootSignature == "" || g.options.RootSignature != nil {
			continue
		}
		r.Shader.RootSignature, err = g.rootSignature(r.Listed.RootSignature)
		if err != nil {
			return err
		}
	}
	return nil
}

// rootSignature reads each file once. It refuses a root signature that the runtime would
// refuse, since a register could be in two of its parameters.
func (g *run) rootSignature(path string) (*abi.RootSignature, error) {
	if rs := g.roots[path]; rs != nil {
		return rs, nil
	}
	rs, err := checker.ReadRootSignature(g.loader.Files, path, 0)
	if err != nil {
		return nil, err
	}
	rs.Pos.File, g.roots[path] = path, rs
	return rs, check.Shader(&abi.Shader{RootSignature: rs}, check.Options{}).Err()
}

func (g *run) generate(split bool) (files []hostgen.File, err error) {
	var warnings abi.Diagnostics
	if split {
		files, warnings, err = hostgen.GenerateFiles(g.shaders, g.options)
	} else {
		files = make([]hostgen.File, 1)
		files[0].Source, warnings, err = hostgen.Generate(g.shaders, g.options)
	}
	switch {
	case errors.Is(err, hostgen.ErrOptions):
		return nil, mistake{err}
	case err != nil:
		return nil, err
	}
	g.show(warnings)
	return files, nil
}
