// Package checker runs the checks of "dxabi check" over a set of inputs, for any
// front end. Findings go to a [findings.Log], which decides which of them to show.
package checker

import (
	"errors"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/cmd/internal/rootfile"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// A Checker is the settings of one run. It can be run once.
type Checker struct {
	Loader        *input.Loader
	Options       check.Options // what the host brings; Run adds the two files below
	Pipeline      bool          // check the inputs together, as one pipeline or state object
	RootSignature string        // the path of the host's root signature
	Subobjects    string        // the path of the host's subobjects; it implies Pipeline
	Extras        []Extra

	// Project is the first project among the paths, or nil. Run sets it before it reads a shader.
	Project *project.Project

	// Log has the findings after Run.
	Log findings.Log

	outcome Outcome
}

// An Extra is a further check of the shaders that a run reads. Its functions are
// given only shaders that were not refused, and any of them may be nil.
type Extra struct {
	// Each is called on many goroutines at once. The shader lasts until it returns.
	Each func(input.Result) abi.Diagnostics
	// InOrder is called on Run's goroutine in the order of the inputs. It may keep
	// the shader, but must not change it.
	InOrder func(input.Result)
	// Finish is called after the last shader.
	Finish func() (abi.Diagnostics, error)
}

// An Outcome is what a run learnt, apart from its findings.
type Outcome struct {
	input.Summary
	State     *check.StateObject // of a ray-tracing pipeline without errors
	NoProfile bool               // some source was read without -T, so only its declarations were checked
}

// Run checks the shaders in paths. Whatever is wrong with an input is a finding in
// c.Log; an error is a mistake in the settings, or finding no shader.
func (c *Checker) Run(paths []string) (Outcome, error) {
	c.Loader.Options.Ops, c.Loader.Options.Digest = true, true
	err := c.run(paths)
	if list, refused := errors.AsType[abi.Diagnostics](err); refused {
		c.report(list, true)
		err = nil
	}
	return c.outcome, err
}

func (c *Checker) run(paths []string) error {
	var err error
	c.Project, err = c.Loader.Project(paths)
	if err != nil {
		return err
	}
	c.addProjectChecks()
	usable, err := c.readHost()
	if err != nil || !usable {
		return err
	}
	together := c.Pipeline || c.Options.Collection || c.Subobjects != ""
	keep := together || slices.ContainsFunc(c.Extras, func(e Extra) bool { return e.InOrder != nil })
	var shaders []*abi.Shader
	c.outcome.Summary, err = input.Each(c.Loader, paths, func(r input.Result) checked { return c.checkOne(r, !together, keep) }, func(r checked) error {
		c.report(r.Diagnostics, r.refused)
		c.outcome.NoProfile = c.outcome.NoProfile || r.noProfile
		if r.Shader == nil {
			return nil
		}
		for _, extra := range c.Extras {
			if extra.InOrder != nil {
				extra.InOrder(r.Result)
			}
		}
		if together {
			shaders = append(shaders, r.Shader)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := c.checkPipelines(); err != nil {
		return err
	}
	if together && c.outcome.Refused == 0 {
		var list abi.Diagnostics
		c.outcome.State, list = check.Pipeline(shaders, c.Options)
		c.report(list, false)
	}
	for _, extra := range c.Extras {
		if extra.Finish != nil {
			list, err := extra.Finish()
			c.report(list, false)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// checked is one input with its findings. Its shader is a copy, or nil if none is needed.
type checked struct {
	input.Result
	refused, noProfile bool
}

func (c *Checker) checkOne(r input.Result, alone, keep bool) checked {
	s := r.Shader
	if s == nil {
		return checked{Result: r, refused: true}
	}
	var list abi.Diagnostics
	if alone {
		list = check.Shader(s, c.Options)
	}
	for _, extra := range c.Extras {
		if extra.Each != nil {
			list = append(list, extra.Each(r)...)
		}
	}
	for i := range list {
		if s.Arguments != "" {
			list[i].Notes = append(list[i].Notes, abi.Note{Message: "in " + s.File + " " + s.Arguments})
		}
	}
	r.Diagnostics, r.Shader = slices.Concat(r.Diagnostics, list), nil
	if keep {
		r.Shader = s.Clone()
	}
	return checked{Result: r, noProfile: alone && s.Origin == abi.OriginSource && s.Stage == abi.StageNone && s.RootSignature == nil}
}

func (c *Checker) report(list abi.Diagnostics, refused bool) {
	c.Loader.Files.Quote(list)
	c.Log.Add(list, refused)
}

// ReadRootSignature reads a file that holds one, in any form.
func ReadRootSignature(files *input.Files, path string, version abi.RootVersion) (*abi.RootSignature, error) {
	data, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	return rootfile.Read(input.DisplayName(path), data, version)
}

// readHost reads the host's root signature and subobjects, and reports whether
// they are fit to check shaders against.
func (c *Checker) readHost() (usable bool, err error) {
	if c.RootSignature != "" {
		rs, err := ReadRootSignature(c.Loader.Files, c.RootSignature, 0)
		if err != nil {
			return false, err
		}
		list := check.Shader(&abi.Shader{RootSignature: rs}, check.Options{})
		c.report(list, true)
		if list.Err() != nil {
			return false, nil
		}
		c.Options.RootSignature = rs
	}
	if c.Subobjects == "" {
		return true, nil
	}
	loader := input.Loader{Files: c.Loader.Files, Args: append(slices.Clip(c.Loader.Args), "-T", "lib_6_9"), AllExports: true}
	results, summary, err := loader.All([]string{c.Subobjects})
	for _, r := range results {
		c.report(r.Diagnostics, r.Shader == nil)
		if r.Shader == nil {
			continue
		}
		for _, o := range r.Shader.Subobjects {
			if o.Pos.File == "" {
				o.Pos.File = r.Shader.File
			}
			c.Options.Subobjects = append(c.Options.Subobjects, o)
		}
	}
	return summary.Refused == 0, err
}
