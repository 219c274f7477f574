package checker

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/rootfile"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// ReadRootSignature reads a file that holds one, in any form.
func ReadRootSignature(files *input.Files, path string, version abi.RootVersion) (*abi.RootSignature, error) {
	data, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	return rootfile.Read(input.DisplayName(path), data, version)
}

// readRootSignatures reads those that the command line or else the project names, and reports
// whether all are valid.
func (c *Checker) readRootSignatures() (usable bool) {
	paths := []string{c.RootSignature}
	if c.Project != nil && c.RootSignature == "" {
		for _, s := range c.Project.Shaders {
			paths = append(paths, s.RootSignature)
		}
		for _, pipeline := range c.Project.Pipelines {
			paths = append(paths, pipeline.RootSignature)
		}
	}
	c.options, usable = map[string]check.Options{"": c.Options.Prepare()}, true
	for _, path := range paths {
		if _, known := c.options[path]; known {
			continue
		}
		rs, err := ReadRootSignature(c.Loader.Files, path, 0)
		list, _ := errors.AsType[abi.Diagnostics](err)
		if err == nil {
			list = check.Shader(&abi.Shader{RootSignature: rs}, check.Options{})
		} else if list == nil {
			list = abi.Diagnostics{{Code: input.CodeUnreadable, Pos: abi.Position{File: path}, Message: err.Error()}}
		}
		c.Log.Add(list, true)
		options := c.Options
		if list.Err() == nil {
			options.RootSignature = rs
		}
		c.options[path], usable = options.Prepare(), usable && list.Err() == nil
	}
	return usable
}

// optionsFor gives c.Options with the root signature at a path of the project, unless
// the command line names one.
func (c *Checker) optionsFor(rootSignature string) check.Options {
	options, known := c.options[cmp.Or(c.RootSignature, rootSignature)]
	if !known { // The shader is not of c.Project, but of a later one among the paths.
		return c.options[""]
	}
	return options
}

// readSubobjects reads the host's subobjects from a source, with further arguments, or a library.
func (c *Checker) readSubobjects(path string, args []string) (subobjects []abi.Subobject, usable bool, err error) {
	loader := input.Loader{Files: c.Loader.Files, Args: slices.Concat(c.Loader.Args, args, []string{"-T", "lib_6_9"}), AllExports: true}
	results, summary, err := loader.All([]string{path})
	for _, r := range results {
		c.Log.Add(r.Diagnostics, r.Shader == nil)
		if r.Shader == nil {
			continue
		}
		for _, o := range r.Shader.Subobjects {
			o.Pos.File = cmp.Or(o.Pos.File, r.Shader.File)
			subobjects = append(subobjects, o)
		}
	}
	return subobjects, err == nil && summary.Refused == 0, err
}
