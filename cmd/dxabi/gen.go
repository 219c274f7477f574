package main

import (
	"errors"
	"os"

	"github.com/dxabi/dxabi/cmd/internal/generate"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/hostgen"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// genFlags describe one output of gen.
type genFlags struct {
	generate.Request
	check bool
	// written is set by [app.updateGenerated] to the paths of the output's files, changed or not.
	written []string
}

func (a *app) genCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen [--compact] --lang go|cpp|rust|csharp [flags] [PATH...] [-- DXC-ARGS]",
		Short: "Generate host structs and bindings",
		Long: `Write host code with a struct for each buffer and nested type of the shaders,
padded and asserted to have their layout, and with their bindings, root
signatures, thread groups, vertex inputs and shader records.

--compact gives the form that is meant to be checked in: each declaration once,
a namespace for each shader, permutations merged, and the source's enums,
constants and comments. Without it, all types stand side by side and every
permutation has loose constants.

With no output named, it writes or checks the project's [[generate]] entries.
` + pathHelp,
		Example: `  dxabi gen --compact -o shaders.h shaders/blur.hlsl shaders/tone.hlsl -- -T cs_6_6
  dxabi gen --compact --split --lang rust --map glam --bytemuck -o src/shaders dxabi.toml
  dxabi gen --compact --lang cpp --map directxmath --namespace gfx --type Material shared.h
  dxabi gen --compact --check -o Shaders.g.cs build/shaders
  dxabi gen --asserts-only --include frame.h --only Frame --naming snake_case scene.dxil`,
	}
	loader := a.newLoader(cmd)
	addTypeFlag(cmd, loader)
	var f genFlags
	f.register(cmd.Flags())
	var deps depfile
	deps.register(cmd.Flags())
	completeFlag(cmd, "lang", "go", "cpp", "rust", "csharp")
	completeFlag(cmd, "map", "directxmath", "glam", "numerics")
	completeFlag(cmd, "content", "all", "types", "bindings")
	completeFlag(cmd, "naming", "snake_case", "camelCase", "PascalCase")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, loader)
		if err != nil {
			return err
		}
		return a.genAll(cmd, loader, paths, &f, &deps)
	}
	return cmd
}

func (f *genFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.Lang, "lang", "", "the `LANGUAGE`: go, cpp, rust or csharp (default: by the extension of -o)")
	flags.StringVarP(&f.Output, "output", "o", "", "write to `FILE`, unless it is up to date")
	flags.BoolVar(&f.check, "check", false, "write nothing, and fail if the file of -o is not up to date")
	flags.StringVar(&f.Namespace, "namespace", "", "the `NAME` of the Go package, the C++ or C# namespace, or a Rust module around everything")
	flags.StringVar(&f.Prefix, "prefix", "", "start every name with `WORD`, so that files can share a Go package or C# namespace")
	flags.BoolVar(&f.QualifyConflicts, "qualify-conflicts", false, "where shaders mean different types by one name, start each with its shader's name")
	flags.StringVar(&f.Rootsig, "rootsig", "", "take root parameter indices from the host's root signature in `FILE`: text, serialized, or in a container")
	flags.StringArrayVar(&f.Maps, "map", nil, "use your own types: directxmath, glam, numerics, or `HLSL=HOST`[@ALIGN[:SIZE]]; repeatable")
	flags.StringArrayVar(&f.Includes, "include", nil, "include this C++ `HEADER`; repeatable")
	flags.BoolVar(&f.AssertsOnly, "asserts-only", false, "write only assertions about the C++ structs that you have")
	flags.StringArrayVar(&f.Rename, "rename", nil, "with --asserts-only, `TYPE[.MEMBER]=YOURS`, or =- to leave it out; repeatable")
	flags.StringVar(&f.Renames, "renames", "", "a `FILE` with one value of --rename on each line")
	flags.StringVar(&f.Naming, "naming", "", "with --asserts-only, the `RULE` for your members' names: snake_case, camelCase or PascalCase, or with affixes such as m_camelCase")
	flags.BoolVar(&f.Compact, "compact", false, "write each declaration once, with a namespace for each shader and its permutations merged")
	flags.StringVar(&f.Contents, "content", "all", "with --compact, `WHAT` to write: all, types or bindings")
	flags.StringArrayVar(&f.Only, "only", nil, "with --compact or --asserts-only, just this `TYPE` and those that it contains; repeatable")
	flags.BoolVar(&f.Split, "split", false, "with --compact, write one file for each source file into the folder of -o")
	flags.BoolVar(&f.Bytemuck, "bytemuck", false, "in Rust, derive bytemuck's Pod and Zeroable")
	flags.BoolVar(&f.SDL, "sdl", false, "also write the resource counts that SDL_CreateGPUShader asks for")
}

// gen writes or checks one output.
func (a *app) gen(loader *input.Loader, paths []string, f *genFlags) error {
	files, err := a.generate(loader, paths, f)
	if err != nil {
		return err
	}
	return a.updateGenerated(f, files)
}

// generate reads the inputs of one output and gives its files, without writing them.
func (a *app) generate(loader *input.Loader, paths []string, f *genFlags) ([]hostgen.File, error) {
	toStdout := f.Output == "" || f.Output == "-"
	switch {
	case f.check && toStdout:
		return nil, usageError{errors.New("--check needs the file to check: name it with -o")}
	case f.Split && toStdout:
		return nil, usageError{errors.New("--split needs a folder for its files: name it with -o")}
	case f.Language() == hostgen.Go && f.Namespace == "":
		f.Namespace = os.Getenv("GOPACKAGE")
	}
	f.WorkingDir, _ = os.Getwd() // Without it, paths stay as they are.
	files, err := f.Run(loader, paths, a.stderr.Diagnostics)
	if errors.Is(err, generate.ErrRefused) {
		return nil, errReported
	}
	return files, err
}
