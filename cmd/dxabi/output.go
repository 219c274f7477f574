package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/atomicfile"
	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/spf13/cobra"
)

// withOutput has write print to standard output or, if path names a file, to
// that. The file changes only if write succeeds, and never if the run read it.
func (a *app) withOutput(path string, write func(*term.Writer) error) error {
	return a.updateFile(path, func(out *term.Writer) error {
		if err := write(out); err != nil { // It may read further inputs.
			return err
		}
		return a.refuseInput(path)
	})
}

// updateFile is withOutput for a file that the run means to read and then replace.
func (a *app) updateFile(path string, write func(*term.Writer) error) error {
	if path == "" || path == "-" {
		return write(a.stdout)
	}
	return atomicfile.Stream(path, func(file io.Writer) error {
		out := term.NewFile(file)
		if err := write(out); err != nil {
			return err
		}
		return out.Flush()
	})
}

// writeFile is withOutput for contents that are at hand.
func (a *app) writeFile(path string, data []byte) error { return a.withOutput(path, writing(data)) }

func writing(data []byte) func(*term.Writer) error {
	return func(out *term.Writer) error {
		_, err := out.Write(data)
		return err
	}
}

// refuseInput gives an error if one of paths is, under any name, a file that the run has read.
func (a *app) refuseInput(paths ...string) error {
	type output struct {
		path string
		info os.FileInfo
	}
	bySize := map[int64][]output{} // This spares comparing every input with every output.
	for _, path := range paths {
		info, err := os.Stat(path)
		if path != "-" && err == nil && info.Mode().IsRegular() {
			bySize[info.Size()] = append(bySize[info.Size()], output{path, info})
		}
	}
	if len(bySize) == 0 {
		return nil
	}
	var found error
	compare := func(info os.FileInfo, err error) {
		if err != nil {
			return
		}
		for _, o := range bySize[info.Size()] {
			if os.SameFile(info, o.info) {
				found = fmt.Errorf("-o %s would overwrite an input", o.path)
			}
		}
	}
	if stdin, redirected := a.files.Stdin.(*os.File); redirected {
		compare(stdin.Stat())
	}
	for _, name := range a.files.Inputs() {
		compare(os.Stat(name))
	}
	return found
}

// keepInputs refuses, before any work is done, an --output that the command line
// names as an input or that is a shader's source. Only bindings --csv writes what
// it reads, and may do so in place.
func keepInputs(cmd *cobra.Command, args []string) error {
	path, _ := cmd.Flags().GetString("output") // empty for a command without the flag
	inPlace, _ := cmd.Flags().GetBool("csv")
	output, err := os.Stat(path)
	if inPlace || err != nil || !output.Mode().IsRegular() {
		return nil
	}
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args = args[:dash]
	}
	if slices.ContainsFunc(args, func(arg string) bool { return sameFile(strings.TrimPrefix(arg, "@"), path) }) {
		return fmt.Errorf("-o %s would overwrite an input", path)
	}
	isHLSL := slices.Contains([]string{".hlsl", ".hlsli", ".fx", ".fxh"}, strings.ToLower(filepath.Ext(path)))
	if isHLSL && !strings.Contains(cmd.CommandPath(), " rootsig") { // Only rootsig writes HLSL.
		return fmt.Errorf("-o %s would overwrite a shader's source", path)
	}
	return nil
}
