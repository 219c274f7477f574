package main

import (
	"github.com/dxabi/dxabi/cmd/internal/review"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/spf13/cobra"
)

func (a *app) snapshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot [flags] [PATH...] [-- DXC-ARGS]",
		Short: "Save the shaders' interfaces in a small file to commit",
		Long: `Write each distinct struct and interface once, sorted and without positions, so
that a change to one struct changes a few lines. "dxabi diff" reads the file.
` + pathHelp,
		Example: `  dxabi snapshot -o shaders.snap
  dxabi diff shaders.snap`,
	}
	loader := a.newLoader(cmd)
	loader.Options = abi.Options{Heap: true, Usage: true}
	addTypeFlag(cmd, loader)
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE` instead of standard output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, loader)
		if err != nil {
			return err
		}
		data, side, err := review.Snapshot(loader, paths)
		a.stderr.Diagnostics(side.Diagnostics())
		if err == nil && side.Refused == 0 {
			err = a.writeFile(*output, data)
		}
		if err != nil {
			return err
		}
		return a.finish(side.Summary)
	}
	return cmd
}
