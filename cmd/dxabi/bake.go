package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/bake"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/libdxabi/include"
	"github.com/dxabi/dxabi/fast/baked"
	"github.com/spf13/cobra"
)

type bakeFlags struct {
	output, array               string
	embed, strip, header, names bool
}

func (a *app) bakeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bake [flags] -o FILE [PATH...] [-- DXC-ARGS]",
		Short: "Write interfaces as flat bytes for a program to read at run time",
		Long: `Write the interface of each shader as flat bytes that dxabi.h reads in place,
with no parsing and no allocation. Several shaders make one archive, in which
what they share is stored once.
` + pathHelp,
		Example: `  dxabi bake --header -o dxabi.h
  dxabi bake -o lit.abi lit.dxil
  dxabi bake -o shaders.abi dxabi.toml
  dxabi bake --array lit_abi -o lit_abi.h lit.hlsl -- -T ps_6_6
  dxabi bake --embed --strip -o shipped/lit.dxil lit.dxil`,
	}
	loader := a.newLoader(cmd)
	addTypeFlag(cmd, loader)
	var f bakeFlags
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE`; with --embed and several containers, into that folder")
	flags.StringVar(&f.array, "array", "", "write C source that defines the bytes as an array called `NAME`")
	flags.BoolVar(&f.embed, "embed", false, "write the container with its interface inside, signed again if it was signed")
	flags.BoolVar(&f.strip, "strip", false, "with --embed, leave out the compiler's own reflection")
	flags.BoolVar(&f.header, "header", false, "write dxabi.h, the C header that reads baked shaders")
	flags.BoolVar(&f.names, "names", false, "print the name that dxabi_find_shader finds each shader by, and bake nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := f.validate(args)
		if err != nil {
			return usageError{err}
		}
		if f.header {
			return a.writeFile(f.output, []byte(include.Header))
		}
		paths, err := takePaths(cmd, args, loader)
		switch {
		case err != nil:
			return err
		case f.embed:
			return a.embed(loader, paths, &f)
		}
		return a.bake(loader, paths, &f)
	}
	return cmd
}

func (f *bakeFlags) validate(args []string) error {
	switch {
	case f.header && (len(args) > 0 || f.embed || f.names || f.array != ""):
		return errors.New("--header writes dxabi.h and reads no shader, so it goes only with -o")
	case f.names && (f.embed || f.array != ""):
		return errors.New("--names bakes nothing, so it cannot go with --embed or --array")
	case f.strip && !f.embed:
		return errors.New("--strip needs --embed")
	case f.array != "" && !bake.IsIdentifier(f.array):
		return fmt.Errorf("--array %q is not a C identifier, or is reserved in C or C++", f.array)
	case f.output == "" && f.array == "" && !f.header && !f.names:
		return errors.New("the output is binary: name a file with -o, or write -o - for standard output")
	}
	return nil
}

// format gives baked bytes as they are, or as C source.
func (f *bakeFlags) format(data []byte) []byte {
	if f.array == "" {
		return data
	}
	return bake.Array(f.array, data)
}

func (a *app) bake(loader *input.Loader, paths []string, f *bakeFlags) error {
	var archive baked.Writer
	var names []byte
	summary, err := bake.Each(loader, paths, a.stderr.Diagnostics, func(name string, r input.Result) error {
		names = fmt.Appendln(names, display.Safe(name))
		return archive.Add(name, r.Shader)
	})
	if err == nil {
		err = a.finish(summary)
	}
	if err != nil {
		return err
	}
	if f.names {
		return a.writeFile(f.output, names)
	}
	data, err := archive.Append(nil)
	if err != nil {
		return err
	}
	return a.writeFile(f.output, f.format(data))
}

// embed writes nothing unless every container can be edited.
func (a *app) embed(loader *input.Loader, paths []string, f *bakeFlags) error {
	type edited struct {
		name string
		data []byte
	}
	var containers []edited
	summary, err := bake.Each(loader, paths, a.stderr.Diagnostics, func(name string, r input.Result) error {
		data, err := a.files.Read(r.Name)
		if err != nil {
			return errors.New("--embed needs a container in a file of its own")
		}
		if r.Listed != nil {
			name = filepath.Base(r.Name)
		}
		data, err = bake.Embed(data, r.Shader, f.strip)
		containers = append(containers, edited{name, data})
		return err
	})
	if err == nil {
		err = a.finish(summary)
	}
	switch {
	case err != nil:
		return err
	case len(containers) == 1 && !summary.Batch:
		return a.writeFile(f.output, f.format(containers[0].data))
	case f.array != "" || f.output == "-":
		return usageError{errors.New("with --embed, several containers go into the folder that -o names, and not into one file")}
	}
	outputs := map[string][]byte{}
	for _, c := range containers {
		path := filepath.Join(f.output, c.name)
		if outputs[path] != nil {
			return fmt.Errorf("two containers would be written to %s", path)
		}
		outputs[path] = c.data
	}
	paths = slices.Sorted(maps.Keys(outputs))
	err = a.refuseInput(paths...)
	for i := 0; err == nil && i < len(paths); i++ {
		err = os.MkdirAll(filepath.Dir(paths[i]), 0o777)
		if err == nil {
			err = a.updateFile(paths[i], writing(outputs[paths[i]]))
		}
	}
	return err
}
