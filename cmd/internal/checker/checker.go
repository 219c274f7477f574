// Package checker runs the checks of "dxabi check" over a set of inputs, for any
// front end. Findings go to a [findings.Log], which decides which of them to show.
package checker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// A Checker is the settings of one run. It can be run once.
type Checker struct {
	Loader        *input.Loader
	Options       check.Options // what the host brings, apart from the two files below
	Pipeline      bool          // check the inputs together, as one pipeline or state object
	RootSignature string        // the path of the host's root signature
	Subobjects    string        // the path of the host's subobjects; it implies Pipeline
	Vulkan        bool          // read each source with -spirv too, as a project's vulkan key does
	Rules         []string      // of [Rules], besides the project's
	Extras        []Extra

	Baseline       string // the path of a file of accepted findings; Run takes the project's if it is empty
	UpdateBaseline bool   // accept every finding, so that Log.Baseline can be written afterwards
	WorkingDir     string // the absolute path of the folder that relative paths start from, if there is one

	// Project is the first project among the paths, or nil. Run sets it before it reads a shader.
	Project *project.Project

	// Log has the findings after Run.
	Log findings.Log

	outcome   Outcome
	options   map[string]check.Options // Options with each root signature, by its path
	shaders   []*abi.Shader            // those that are checked together
	sources   map[string]bool          // the files that were read as shaders' sources
	pipelines pipelineShaders
	layouts   *layoutSurvey
	twins     vulkanTwins
}

// An Extra is a further check of the shaders that a run reads. Its functions are
// given only shaders that were not refused, and any of them may be nil.
type Extra struct {
	// Each is called on many goroutines at once. The shader is valid until it returns.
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
	Needs     []check.Need       // of a project that describes its device
	Finished  bool               // nothing kept the run from getting to its end
	NoProfile bool               // some source was read without -T, so only its declarations were checked
}

// Run checks the shaders in paths. Whatever is wrong with an input is a finding in
// c.Log; an error is a mistake in the settings, or finding no shader.
func (c *Checker) Run(paths []string) (Outcome, error) {
	c.Loader.Options.Ops, c.Loader.Options.Usage, c.Loader.Options.Digest = true, true, true
	c.Log.Files, c.Loader.AllWarnings = c.Loader.Files, true // The log counts what is accepted.
	defer c.Log.Flush()
	err := c.run(paths)
	if list, refused := errors.AsType[abi.Diagnostics](err); refused {
		c.Log.Add(list, true)
		err = nil
	}
	return c.outcome, err
}

func (c *Checker) run(paths []string) error {
	usable, err := c.prepare(paths)
	if err != nil || !usable {
		return err
	}
	c.outcome.Summary, err = input.Each(c.Loader, paths, c.checkOne, c.collect)
	if err != nil {
		return err
	}
	if err := c.checkPipelines(); err != nil {
		return err
	}
	if c.together() && c.outcome.Refused == 0 {
		var list abi.Diagnostics
		rootSignature := ""
		if c.Project != nil {
			rootSignature = c.Project.Shaders[0].RootSignature
		}
		c.outcome.State, list = check.Pipeline(c.shaders, c.optionsFor(rootSignature))
		c.Log.AddFrom(findings.Origin{Ignore: ignoreEntries(c.Project)}, append(list, c.twins.checkTogether(c.shaders)...))
	}
	c.layouts.report(c.Loader.Files, &c.Log)
	for _, extra := range c.Extras {
		if extra.Finish != nil {
			// These findings belong to no one shader, so an entry at any level accepts them.
			list, err := extra.Finish()
			c.Log.AddFrom(findings.Origin{Ignore: ignoreEntries(c.Project)}, list)
			if err != nil {
				return err
			}
		}
	}
	c.reportUnused()
	c.outcome.Finished = true
	return nil
}

// together reports whether all the inputs are checked as one pipeline. They are not if a
// project says which of them go together.
func (c *Checker) together() bool {
	return (c.Pipeline || c.Options.Collection || c.Subobjects != "") && (c.Project == nil || len(c.Project.Pipelines) == 0)
}

// prepare reads all that shaders are checked against, and reports whether all of that is valid.
func (c *Checker) prepare(paths []string) (usable bool, err error) {
	c.Project, err = c.Loader.Project(paths)
	if err != nil {
		return false, err
	}
	for _, name := range paths {
		if c.Project != nil && isProjectFile(name) && name != paths[slices.IndexFunc(paths, project.Is)] {
			return false, fmt.Errorf("%w: check takes the settings of one project, so give %s a run of its own", input.ErrUsage, name)
		}
	}
	if err := c.readAcceptances(); err != nil {
		return false, err
	}
	if err := c.addProjectChecks(); err != nil {
		return false, err
	}
	c.addVulkanCheck()
	if c.Subobjects != "" {
		c.Options.Subobjects, usable, err = c.readSubobjects(c.Subobjects, nil)
		if !usable {
			return false, err
		}
	}
	if c.Project != nil {
		c.pipelines.expect(c.Project.Pipelines)
	}
	c.layouts, c.sources = newLayoutSurvey(), map[string]bool{}
	return c.readRootSignatures(), nil
}

// checked is one input with its findings. Its shader is a copy, or nil if none is needed.
type checked struct {
	input.Result
	origin    findings.Origin
	noProfile bool
	witness   *witness // of a source that is compared with the others
	layouts   []*variant
}

// checkOne runs on many goroutines at once.
func (c *Checker) checkOne(r input.Result) checked {
	s := r.Shader
	result := checked{Result: r, origin: findings.Origin{Refused: s == nil}}
	options, args := c.optionsFor(""), c.Loader.Args
	if listed := r.Listed; listed != nil {
		options, args = c.optionsFor(listed.RootSignature), slices.Concat(args, listed.Common, listed.Own)
		result.origin.Ignore, result.origin.Permutation = listed.Ignore, strings.Join(append([]string{r.Name}, listed.Own...), " ")
	} else if s != nil {
		result.origin.Permutation = strings.TrimSpace(s.File + " " + s.Arguments)
	}
	if r.Closing { // Its warnings belong to no one shader.
		result.origin.Ignore = ignoreEntries(c.Project)
	}
	if s == nil {
		return result
	}
	var list abi.Diagnostics
	if pipeline := c.pipelines.first[r.Listed]; pipeline != nil {
		c.pipelines.keep(r.Listed, s)
		list = c.checkMember(pipeline, r.Listed, s)
	} else if !c.together() {
		list = check.Shader(s, options)
	}
	if !c.together() && s.Origin == abi.OriginSource {
		result.noProfile = s.Stage == abi.StageNone && s.RootSignature == nil
		result.witness = &witness{cmp.Or(result.origin.Permutation, r.Name), append([]string{s.File}, r.Includes...), args, r.Listed}
		result.layouts = c.layouts.layoutsOf(s)
	}
	keep := c.together()
	for _, extra := range c.Extras {
		keep = keep || extra.InOrder != nil
		if extra.Each != nil {
			list = append(list, extra.Each(r)...)
		}
	}
	result.Diagnostics, result.Shader = slices.Concat(r.Diagnostics, list), nil
	if keep {
		result.Shader = s.Clone()
	}
	return result
}

// collect takes what checkOne gave, in the order of the inputs.
func (c *Checker) collect(r checked) error {
	c.Log.AddFrom(r.origin, r.Diagnostics)
	c.outcome.NoProfile = c.outcome.NoProfile || r.noProfile
	if r.witness != nil {
		c.sources[c.Loader.Files.InputName(r.Name)] = true
		c.layouts.add(r.witness, r.layouts)
	}
	if r.Shader == nil {
		return nil
	}
	for _, extra := range c.Extras {
		if extra.InOrder != nil {
			extra.InOrder(r.Result)
		}
	}
	if c.together() {
		c.shaders = append(c.shaders, r.Shader)
	}
	return nil
}
