package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/checker"
	"github.com/dxabi/dxabi/cmd/internal/diagram"
	"github.com/dxabi/dxabi/cmd/internal/hostcheck"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/host"
	"github.com/spf13/cobra"
)

// addHostFlags gives cmd the flags that name the host. The help of --host starts with action.
func addHostFlags(cmd *cobra.Command, s *hostcheck.Settings, action string) {
	cmd.Flags().StringArrayVar(&s.Files, "host", nil,
		action+" the host's structs in `FILE`: a PDB, a binary with debug information, or a C or C++ file to compile; repeatable")
	cmd.Flags().StringArrayVar(&s.Flags, "host-flag", nil, "pass `FLAG` to the C++ compiler that --host runs, as in --host-flag=-Iinclude; repeatable")
}

// addHostCheck adds the check of the host's structs, if the flags or the project ask for it.
func (c *checkRun) addHostCheck(paths []string) {
	p, _ := c.Loader.Project(paths) // Run reports the error.
	run := hostcheck.New(c.host, p, c.files)
	if run == nil {
		return
	}
	c.Extras = append(c.Extras, checker.Extra{
		Each: func(r input.Result) abi.Diagnostics {
			run.Add(r.Shader)
			return nil
		},
		Finish: func() (abi.Diagnostics, error) {
			report, err := run.Finish(host.Open)
			if err != nil {
				return nil, err
			}
			c.hostCoverage, c.Log.Host = hostcheck.Coverage(report), hostcheck.CoverageJSON(report)
			return report.Findings, nil
		},
	})
}

// compareWithHost gives the drawings of layout --host, and prints the coverage and
// the findings that the drawings do not show.
func (a *app) compareWithHost(s hostcheck.Settings, l *input.Loader, paths []string, shaders []*abi.Shader) ([]diagram.Comparison, error) {
	p, err := l.Project(paths)
	if err != nil {
		return nil, err
	}
	run := hostcheck.New(s, p, a.files)
	if run == nil {
		return nil, usageError{errors.New("--host needs the name of a file")}
	}
	for _, shader := range shaders {
		run.Add(shader)
	}
	report, err := run.Finish(host.Open)
	if err != nil {
		return nil, err
	}
	a.stderr.Diagnostics(slices.DeleteFunc(report.Findings, func(d abi.Diagnostic) bool { return d.Code != host.CodeStale && d.Code != host.CodePair }))
	if paired, total := report.Coverage(); paired < total || total == 0 {
		fmt.Fprint(a.stderr, hostcheck.Coverage(report))
	}
	return hostcheck.Comparisons(report), nil
}
