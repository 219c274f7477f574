package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/checker"
	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/hostcheck"
	"github.com/dxabi/dxabi/cmd/internal/report"
	"github.com/spf13/cobra"
)

// A checkRun is one use of the check command.
type checkRun struct {
	*app
	checker.Checker
	host          hostcheck.Settings
	hostCoverage  string
	asJSON, sarif bool
}

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] [PATH...] [-- DXC-ARGS]",
		Short: "Find what DXC or the runtime would refuse",
		Long: `Check each shader or, with --pipeline, all of them as one raster, mesh or
ray-tracing pipeline. In a project, each of its pipelines is checked too.
Errors are what DXC or the runtime refuses, and warnings what DXC lets through.
docs/findings.md explains the code after each finding.
` + pathHelp,
		Example: `  dxabi check
  dxabi check --select opaque --baseline known.json
  dxabi check build/shaders
  dxabi check shader.hlsl -- -T ps_6_6 -E main
  dxabi check --host build/engine.pdb build/shaders
  dxabi check --vulkan shader.hlsl -- -T cs_6_6 -fvk-t-shift 100 all
  dxabi check --rootsig engine.rootsig --pipeline vs.dxil ps.dxil
  dxabi check --pipeline --subobjects host.hlsl camera.dxil materials.dxil
  dxabi check --werror --ignore unsigned-container --sarif @shaders.txt > dxabi.sarif`,
	}
	c := &checkRun{app: a, Checker: checker.Checker{Loader: a.newLoader(cmd)}}
	flags := cmd.Flags()
	flags.BoolVar(&c.Pipeline, "pipeline", false, "check the inputs together, as one pipeline or state object")
	flags.BoolVar(&c.Options.Collection, "collection", false, "like --pipeline, but allow what a ray-tracing collection may leave unresolved")
	flags.StringVar(&c.RootSignature, "rootsig", "", "check against the host's root signature in `FILE`: text, serialized, or in a container")
	flags.StringVar(&c.Subobjects, "subobjects", "", "like --pipeline, with the host's subobjects declared in `FILE`: HLSL or a library")
	addHostFlags(cmd, &c.host, "compare the shaders' structs with")
	flags.BoolVar(&c.Vulkan, "vulkan", false, "also check each source under -spirv, and that one host struct serves both targets")
	flags.StringSliceVar(&c.Rules, "rule", nil, "also report findings with this `CODE`: "+strings.Join(checker.Rules, ", "))
	flags.BoolVar(&c.Log.Werror, "werror", false, "treat warnings as errors")
	flags.StringSliceVar(&c.Log.Ignored, "ignore", nil, "leave out findings with this `CODE`; repeatable, or a list with commas")
	flags.StringVar(&c.Baseline, "baseline", "", "leave out the findings that `FILE` accepts")
	flags.BoolVar(&c.UpdateBaseline, "update-baseline", false, "write the baseline so that it accepts exactly the findings of this run")
	flags.BoolVar(&c.asJSON, "json", false, "also print the findings to standard output as one JSON object")
	flags.BoolVar(&c.sarif, "sarif", false, "also print the findings to standard output as SARIF 2.1.0")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, c.Loader)
		if err != nil {
			return err
		}
		c.Log.Keep, c.Log.Show = c.asJSON || c.sarif, c.stderr.Diagnostics
		c.addHostCheck(paths)
		c.WorkingDir, _ = os.Getwd() // Without it, paths stay as they are.
		outcome, err := c.Run(paths)
		if err != nil {
			return err
		}
		if c.UpdateBaseline && outcome.Finished {
			if err := c.writeFile(c.Baseline, c.Log.Baseline.Encode()); err != nil {
				return err
			}
		}
		return c.conclude(outcome, findings.SARIF{Version: cmd.Root().Version, Subject: strings.TrimPrefix(paths[0], "@")})
	}
	return cmd
}

// conclude prints the summary and what goes to standard output, and gives the verdict.
func (c *checkRun) conclude(outcome checker.Outcome, sarif findings.SARIF) (err error) {
	if outcome.NoProfile {
		fmt.Fprintln(c.stderr, `note: without a profile, only declarations are checked; give one with "-- -T ps_6_6 -E main"`)
	}
	fmt.Fprint(c.stderr, c.hostCoverage)
	if _, err := c.stderr.Write(report.Needs(outcome.Needs, c.stderr.Paint)); err != nil {
		return err
	}
	if outcome.Batch || c.UpdateBaseline {
		fmt.Fprintf(c.stderr, "%v; %v\n", outcome.Summary, &c.Log)
	}
	switch {
	case c.asJSON:
		err = c.Log.WriteJSON(c.stdout, outcome.State)
	case c.sarif:
		root, _ := folderWith(".git")
		sarif.Relative = c.RelativeTo(root)
		err = c.Log.WriteSARIF(c.stdout, sarif)
	case outcome.State != nil && c.Log.Errors == 0:
		_, err = c.stdout.Write(report.StateObject(outcome.State, c.stdout.Paint))
	}
	if err == nil && c.Log.Errors > 0 {
		return errReported
	}
	return err
}
