package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/spf13/cobra"
)

// pathHelp ends the help of the commands that read shaders.
const pathHelp = `
A PATH is a compiled container or SPIR-V module, HLSL source, a C header with
containers as arrays, saved "reflect --json" output, a baked file, a folder of
shaders, "-" for standard input, or @LIST: a file with a source and its own dxc
arguments on each line (paths in it count from the current folder). It may also
be a project: dxabi.toml, a ShaderMake .cfg or a .vcxproj. With no PATH,
dxabi.toml is looked for from the current folder upwards.
Arguments after "--" are dxc's and apply to every source.`

const configurationHelp = "read Visual Studio projects in the configuration `NAME`, such as Release or \"Debug|x64\""

// newLoader returns a loader of shaders, and gives cmd the flags that every
// reader of shaders has.
func (a *app) newLoader(cmd *cobra.Command) *input.Loader {
	l := &input.Loader{Files: a.files, Progress: a.stderr.ProgressBar()}
	l.ProjectLoaded = func(p *project.Project) error {
		a.stderr.Once = true
		a.stderr.MSVC = a.stderr.MSVC || slices.ContainsFunc(p.Shaders, func(s *project.Shader) bool { return input.ForMSBuild(s.Common) })
		return checkEntries(p)
	}
	cmd.Flags().StringVar(&l.Reflection, "reflection", "",
		"the -Fre `FILE` of a stripped container, or the extension (.refl) of one beside each container")
	cmd.Flags().StringSliceVar(&l.Select, "select", nil, "read only the project's shader or pipeline called `NAME`, which may have wildcards; repeatable")
	cmd.Flags().StringVar(&l.Configuration, "configuration", "", configurationHelp)
	cmd.Flags().StringVar(&a.files.StdinPath, "stdin-path", "", "take standard input for the text of `FILE`, so that its includes are found")
	return l
}

func addTypeFlag(cmd *cobra.Command, l *input.Loader) {
	cmd.Flags().StringArrayVar(&l.Types, "type", nil,
		"also lay out the struct `NAME[:cbuffer]` from source, by structured-buffer rules unless told; repeatable")
}

// takePaths gives l the compiler arguments after "--" and returns the paths
// before it. If there are none, it returns the path of the project file.
func takePaths(cmd *cobra.Command, args []string, l *input.Loader) ([]string, error) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, l.Args = args[:dash], args[dash:]
	}
	for _, arg := range l.Args {
		if name, isFile := strings.CutPrefix(arg, "@"); isFile {
			text, _ := l.Files.ReadFile(name) // The loader reports a failure.
			if errs, ok := cmd.ErrOrStderr().(*term.Writer); ok && input.ForMSBuild(strings.Fields(string(abi.DecodeText(text)))) {
				errs.MSVC = true
			}
		}
		if name, long := strings.CutPrefix(arg, "--"); long && name != "help" && cmd.Flags().Lookup(name) != nil {
			return nil, usageError{fmt.Errorf(`%s is a flag of dxabi's: put it before "--"`, arg)}
		}
	}
	switch {
	case l.Files.StdinPath != "" && len(args) == 0:
		args = []string{"-"}
	case l.Files.StdinPath != "" && !slices.Contains(args, "-"):
		return nil, usageError{errors.New("--stdin-path names the text on standard input, but no PATH is -")}
	case len(args) == 0:
		path, found := findProject()
		if !found {
			return nil, usageError{errors.New(`no input: name a file or a folder, or - for standard input, or run "dxabi init" to write a dxabi.toml`)}
		}
		args = []string{path}
	}
	return args, nil
}

// findProject gives the path of the project file in the current folder or the nearest one above it.
func findProject() (path string, found bool) {
	dir, found := folderWith(project.FileName)
	return filepath.ToSlash(filepath.Join(dir, project.FileName)), found
}

// loadAll reads every shader in paths and prints the diagnostics. It fails if
// any input is refused or there is no shader.
func (a *app) loadAll(l *input.Loader, paths []string) ([]*abi.Shader, error) {
	results, summary, err := l.All(paths)
	if err != nil {
		return nil, err
	}
	var shaders []*abi.Shader
	for _, r := range results {
		if len(results) == 1 {
			r.Diagnostics = input.WithoutUnmatchedRows(r.Diagnostics)
		}
		a.stderr.Diagnostics(r.Diagnostics)
		shaders = append(shaders, r.Shader)
	}
	if summary.Refused > 0 {
		return nil, errReported
	}
	return shaders, nil
}

// finish ends a run over many inputs: it prints the summary if a folder or list
// was read, and fails if an input was refused.
func (a *app) finish(summary input.Summary) error {
	if summary.Batch {
		fmt.Fprintln(a.stderr, summary)
	}
	if summary.Refused > 0 {
		return errReported
	}
	return nil
}
