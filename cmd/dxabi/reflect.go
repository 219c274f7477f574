package main

import (
	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/report"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/spf13/cobra"
)

func (a *app) reflectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reflect [flags] [PATH...] [-- DXC-ARGS]",
		Short: "Print a shader's interface",
		Long: `Print the resources, registers, buffer layouts, signatures, root signature and
ray-tracing subobjects of each shader.
` + pathHelp,
		Example: `  dxabi reflect shader.dxil
  dxabi reflect shaders/objectPS.hlsl -- -T ps_6_6 -E main -I shaders -DSHADOWS=1
  dxabi reflect --type Material --type Frame:cbuffer shared.h
  dxabi reflect --reflection shader.refl stripped.dxil
  dxabi reflect --json build/shaders -o snapshot.json`,
	}
	loader := a.newLoader(cmd)
	addTypeFlag(cmd, loader)
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object a line, with everything that --all adds")
	all := cmd.Flags().BoolP("all", "a", false, "also read a container's code and checksum: dx.op calls, heap views and digest")
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE`, and only if every input is read")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, loader)
		if err != nil {
			return err
		}
		loader.Options.Usage = true
		if *asJSON || *all {
			loader.Options = abi.Options{Ops: true, Heap: true, Usage: true, Digest: true}
		}
		return a.withOutput(*output, func(out *term.Writer) error { return a.reflect(out, loader, paths, *asJSON) })
	}
	return cmd
}

func (a *app) reflect(out *term.Writer, loader *input.Loader, paths []string, asJSON bool) error {
	type printed struct {
		text        []byte
		diagnostics abi.Diagnostics
		unprintable bool
	}
	print := func(r input.Result) printed {
		p := printed{diagnostics: r.Diagnostics}
		var err error
		switch {
		case r.Shader == nil:
		case asJSON:
			p.text, err = r.Shader.MarshalJSON()
		default:
			p.text, err = report.Shader(r.Shader, out.Paint)
		}
		p.unprintable = err != nil
		if p.unprintable {
			p.diagnostics = append(p.diagnostics, abi.Diagnostic{Pos: abi.Position{File: r.Name}, Message: err.Error()})
		}
		return p
	}
	unprintable, first := 0, true
	summary, err := input.Each(loader, paths, print, func(p printed) (err error) {
		a.stderr.Diagnostics(p.diagnostics)
		if p.unprintable {
			unprintable++
		}
		if p.text == nil {
			return nil
		}
		if asJSON {
			p.text = append(p.text, '\n')
		} else if !first {
			out.Write([]byte("\n"))
		}
		first = false
		_, err = out.Write(p.text)
		return err
	})
	if err != nil {
		return err
	}
	summary.Shaders, summary.Refused = summary.Shaders-unprintable, summary.Refused+unprintable
	return a.finish(summary)
}
