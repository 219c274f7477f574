package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/atomicfile"
	"github.com/spf13/cobra"
)

// version is set by scripts/release. Other builds take theirs from the module.
var version string

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "dxabi",
		Short: "The binary interface of Direct3D 12 shaders",
		Long: `dxabi tells you the binary interface of a Direct3D 12 or Vulkan shader, from a
compiled file or from HLSL, and checks it, diffs it and generates host structs.

Compiler arguments follow "--" and are spelled as for dxc.
Exit status: 0 fine, 1 refused input or a finding, 2 a mistake in the command line.`,
		Example: `  dxabi init && dxabi check
  dxabi reflect shader.dxil
  dxabi reflect shader.hlsl -- -T ps_6_6 -E main -I shaders
  dxabi check --pipeline vs.dxil ps.dxil
  dxabi gen --lang cpp -o shader.h shader.dxil
  dxabi diff --git main`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		root.Version = info.Main.Version
	}
	root.SetIn(a.files.Stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	root.AddCommand(a.initCommand())
	root.AddCommand(a.reflectCommand())
	root.AddCommand(a.checkCommand(), a.rootsigCommand())
	root.AddCommand(a.layoutCommand())
	root.AddCommand(a.genCommand())
	root.AddCommand(a.bakeCommand())
	root.AddCommand(a.opsCommand())
	root.AddCommand(a.diffCommand(), a.snapshotCommand())
	root.AddCommand(a.bindingsCommand())

	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if strings.Contains(cmd.Use, "DXC-ARGS") && strings.HasPrefix(err.Error(), "unknown shorthand flag") {
			return fmt.Errorf(`%w; arguments for dxc follow "--"`, err)
		}
		return err
	})
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		_, _, err := root.Find(topic)
		return err
	}
	addCompletionCommand(root)
	a.noteStart(root)
	return root
}

// noteStart lets run tell cobra's own errors, which are all about usage, from a command's.
func (a *app) noteStart(cmd *cobra.Command) {
	if body := cmd.RunE; body != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if path, _ := cmd.Flags().GetString("output"); atomicfile.IsStdout(path) {
				cmd.Flags().Set("output", "-")
			}
			if err := keepInputs(cmd, args); err != nil {
				return err
			}
			a.started = true
			return body(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		a.noteStart(sub)
	}
}
