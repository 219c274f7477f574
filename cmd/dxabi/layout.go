package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/cmd/internal/diagram"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/hostcheck"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/spf13/cobra"
)

func (a *app) layoutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "layout [flags] [PATH...] [-- DXC-ARGS]",
		Short: "Draw buffers as 16-byte rows, with their padding",
		Long: `Draw each constant buffer, structured element and bindless type as 16-byte rows.
Padding is shown and totalled, long arrays are folded, and where another order
of members would be smaller, that order is given.
` + pathHelp,
		Example: `  dxabi layout shader.dxil
  dxabi layout --buffer Frame shader.hlsl -- -T ps_6_6 -E main
  dxabi layout --type Material --type Frame:cbuffer shared.h
  dxabi layout --host build/engine.pdb --buffer Frame shader.dxil
  dxabi layout --vulkan shader.hlsl -- -T cs_6_6
  dxabi layout --svg -o layout.svg shader.dxil`,
	}
	loader := a.newLoader(cmd)
	addTypeFlag(cmd, loader)
	asSVG := cmd.Flags().Bool("svg", false, "write one self-contained SVG image")
	only := cmd.Flags().StringArray("buffer", nil, "draw only the buffer or type called `NAME`; repeatable")
	var hostSettings hostcheck.Settings
	addHostFlags(cmd, &hostSettings, "draw the shaders' structs beside")
	vulkan := cmd.Flags().Bool("vulkan", false, "draw each source's Direct3D and Vulkan layouts side by side")
	cmd.MarkFlagsMutuallyExclusive("vulkan", "host")
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, loader)
		if err != nil {
			return err
		}
		if *vulkan {
			list, err := a.compareTargets(loader, paths, *only)
			if err != nil {
				return err
			}
			return a.drawComparisons(list, *output, *asSVG)
		}
		shaders, err := a.loadAll(loader, paths)
		if err != nil {
			return err
		}
		shaders, err = keepBuffers(shaders, *only)
		if err != nil {
			return err
		}
		if len(hostSettings.Files) > 0 {
			list, err := a.compareWithHost(hostSettings, loader, paths, shaders)
			if err != nil {
				return err
			}
			return a.drawComparisons(list, *output, *asSVG)
		}
		return a.withOutput(*output, func(out *term.Writer) error {
			if *asSVG {
				return diagram.WriteSVG(out, shaders)
			}
			return diagram.WriteText(out, shaders)
		})
	}
	return cmd
}

// drawComparisons writes them to the file at output, or to standard output.
func (a *app) drawComparisons(list []diagram.Comparison, output string, asSVG bool) error {
	return a.withOutput(output, func(out *term.Writer) error {
		if asSVG {
			return diagram.WriteComparisonSVG(out, list)
		}
		return diagram.WriteComparisonText(out, list)
	})
}

// keepBuffers drops all but the named buffers and types, and the shaders that
// have none of them, unless there are no names.
func keepBuffers(shaders []*abi.Shader, names []string) ([]*abi.Shader, error) {
	if len(names) == 0 {
		return shaders, nil
	}
	var present []string
	for _, s := range shaders {
		present = append(present, diagram.Names(s)...)
		s.Resources = slices.DeleteFunc(s.Resources, func(r abi.Resource) bool { return !slices.Contains(names, r.Name) })
		s.Types = slices.DeleteFunc(s.Types, func(t abi.DataType) bool { return !slices.Contains(names, t.Name) })
	}
	for _, name := range names {
		if !slices.Contains(present, name) {
			slices.Sort(present)
			present = slices.Compact(present)
			const shown = 20
			if len(present) > shown {
				present = append(present[:shown], "...")
			}
			return nil, fmt.Errorf("no buffer or type is called %q among [%s]", name, display.Safe(strings.Join(present, " ")))
		}
	}
	return slices.DeleteFunc(shaders, func(s *abi.Shader) bool { return len(diagram.Names(s)) == 0 }), nil
}
