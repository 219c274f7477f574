package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/report"
	"github.com/dxabi/dxabi/cmd/internal/rootfile"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/spf13/cobra"
)

// A checkRun is one use of the check command.
type checkRun struct {
	*app
	loader                  *input.Loader
	pipeline, asJSON, sarif bool
	rootsigPath, hostPath   string

	options check.Options
	log     findings.Log
	sources findings.Sources
	state   *check.StateObject

	saidNoProfile bool
}

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] PATH... [-- DXC-ARGS]",
		Short: "Find what DXC or the runtime would refuse",
		Long: `Check each shader or, with --pipeline, all of them as one raster, mesh or
ray-tracing pipeline. Errors are what DXC or the runtime refuses, and warnings
what DXC lets through. docs/findings.md explains the code after each finding.
` + pathHelp,
		Example: `  dxabi check build/shaders
  dxabi check shader.hlsl -- -T ps_6_6 -E main
  dxabi check --rootsig engine.rootsig --pipeline vs.dxil ps.dxil
  dxabi check --pipeline --subobjects host.hlsl camera.dxil materials.dxil
  dxabi check --werror --ignore unsigned-container --sarif @shaders.txt > dxabi.sarif`,
	}
	c := &checkRun{app: a, loader: a.newLoader(cmd)}
	flags := cmd.Flags()
	flags.BoolVar(&c.pipeline, "pipeline", false, "check the inputs together, as one pipeline or state object")
	flags.BoolVar(&c.options.Collection, "collection", false, "like --pipeline, but allow what a ray-tracing collection may leave unresolved")
	flags.StringVar(&c.rootsigPath, "rootsig", "", "check against the host's root signature in `FILE`: text, serialized, or in a container")
	flags.StringVar(&c.hostPath, "subobjects", "", "like --pipeline, with the host's subobjects declared in `FILE`: HLSL or a library")
	flags.BoolVar(&c.log.Werror, "werror", false, "treat warnings as errors")
	flags.StringSliceVar(&c.log.Ignored, "ignore", nil, "leave out findings with this `CODE`; repeatable, or a list with commas")
	flags.BoolVar(&c.asJSON, "json", false, "also print the findings to standard output as one JSON object")
	flags.BoolVar(&c.sarif, "sarif", false, "also print the findings to standard output as SARIF 2.1.0")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, c.loader)
		if err != nil {
			return err
		}
		c.loader.Options = abi.Options{Ops: true, Digest: true}
		c.log.Keep = c.asJSON || c.sarif
		err = c.run(paths)
		if list, refused := errors.AsType[abi.Diagnostics](err); refused {
			c.show(checked{list: list, refused: true}) // so that JSON and SARIF have it too
		} else if err != nil {
			return err
		}
		return c.conclude(cmd.Root().Version)
	}
	return cmd
}

// run prints the findings as they come. An error is what keeps it from going on.
func (c *checkRun) run(paths []string) error {
	usable, err := c.readHost()
	switch {
	case err != nil || !usable:
		return err
	case c.pipeline || c.options.Collection || c.hostPath != "":
		return c.together(paths)
	}
	summary, err := input.Each(c.loader, paths, c.checkOne, func(r checked) error {
		c.show(r)
		return nil
	})
	if err == nil && summary.Batch {
		fmt.Fprintf(c.stderr, "%v; %v\n", summary, &c.log)
	}
	return err
}

// checked is the diagnostics of one input.
type checked struct {
	list      abi.Diagnostics
	refused   bool
	noProfile bool // source that was read without -T
}

func (c *checkRun) checkOne(r input.Result) checked {
	if r.Shader == nil {
		return checked{list: r.Diagnostics, refused: true}
	}
	list := check.Shader(r.Shader, c.options)
	for i := range list {
		if arguments := r.Shader.Arguments; arguments != "" {
			list[i].Notes = append(list[i].Notes, abi.Note{Message: "in " + r.Shader.File + " " + arguments})
		}
	}
	noProfile := r.Shader.Origin == abi.OriginSource && r.Shader.Stage == abi.StageNone && r.Shader.RootSignature == nil
	return checked{list: slices.Concat(r.Diagnostics, list), noProfile: noProfile}
}

func (c *checkRun) show(r checked) {
	c.sources.Quote(r.list)
	c.stderr.Diagnostics(c.log.Add(r.list, r.refused))
	if r.noProfile && !c.saidNoProfile {
		c.saidNoProfile = true
		fmt.Fprintln(c.stderr, `note: without a profile, only declarations are checked; give one with "-- -T ps_6_6 -E main"`)
	}
}

// readHost reads the host's root signature and subobjects, and reports whether
// they are fit to check shaders against.
func (c *checkRun) readHost() (usable bool, err error) {
	if c.rootsigPath != "" {
		rs, err := c.readRootSignature(c.rootsigPath, 0)
		if err != nil {
			return false, err
		}
		list := check.Shader(&abi.Shader{RootSignature: rs}, check.Options{})
		if c.show(checked{list: list, refused: true}); list.Err() != nil {
			return false, nil
		}
		c.options.RootSignature = rs
	}
	if c.hostPath == "" {
		return true, nil
	}
	loader := input.Loader{Args: append(slices.Clip(c.loader.Args), "-T", "lib_6_9"), Stdin: c.stdin, Stderr: c.stderr}
	libraries, usable, err := c.readAll(&loader, []string{c.hostPath})
	for _, library := range libraries {
		for _, o := range library.Subobjects {
			if o.Pos.File == "" {
				o.Pos.File = library.File
			}
			c.options.Subobjects = append(c.options.Subobjects, o)
		}
	}
	return usable, err
}

// readAll is [app.loadAll] with the diagnostics treated as findings.
func (c *checkRun) readAll(loader *input.Loader, paths []string) (shaders []*abi.Shader, complete bool, err error) {
	results, summary, err := loader.All(paths)
	for _, r := range results {
		if c.show(checked{list: r.Diagnostics, refused: r.Shader == nil}); r.Shader != nil {
			shaders = append(shaders, r.Shader)
		}
	}
	return shaders, err == nil && summary.Refused == 0, err
}

func (c *checkRun) together(paths []string) error {
	shaders, complete, err := c.readAll(c.loader, paths)
	if !complete {
		return err
	}
	var list abi.Diagnostics
	c.state, list = check.Pipeline(shaders, c.options)
	c.show(checked{list: list})
	return nil
}

// conclude writes what goes to standard output, and gives the verdict.
func (c *checkRun) conclude(version string) (err error) {
	switch {
	case c.asJSON:
		err = c.log.WriteJSON(c.stdout, c.state)
	case c.sarif:
		err = c.log.WriteSARIF(c.stdout, version)
	case c.state != nil && c.log.Errors == 0:
		_, err = c.stdout.Write(report.StateObject(c.state, c.stdout.Paint))
	}
	if err == nil && c.log.Errors > 0 {
		return errReported
	}
	return err
}

// readRootSignature reads a file that holds one, in any form.
func (a *app) readRootSignature(path string, version abi.RootVersion) (*abi.RootSignature, error) {
	data, err := input.ReadFile(path, a.stdin)
	if err != nil {
		return nil, err
	}
	return rootfile.Read(input.DisplayName(path), data, version)
}
