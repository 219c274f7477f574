package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/atomicfile"
	"github.com/dxabi/dxabi/cmd/internal/term"
	"github.com/spf13/cobra"
)

// withOutput has write print to standard output or, if path names a file, to
// that. The file changes only if write succeeds.
func (a *app) withOutput(path string, write func(*term.Writer) error) error {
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

// keepInputs refuses an --output that is one of the command's inputs. Only
// bindings --csv writes what it reads, and may do so in place.
func keepInputs(cmd *cobra.Command, args []string) error {
	path, _ := cmd.Flags().GetString("output") // empty for a command without the flag
	output, err := os.Stat(path)
	if inPlace, _ := cmd.Flags().GetBool("csv"); inPlace || err != nil || !output.Mode().IsRegular() {
		return nil
	}
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args = args[:dash]
	}
	reflection, _ := cmd.Flags().GetString("reflection")
	for _, arg := range append(slices.Clip(args), reflection) {
		if sameFile(strings.TrimPrefix(arg, "@"), path) {
			return fmt.Errorf("-o %s would overwrite an input", path)
		}
	}
	// A list, a folder or an #include may lead to it, and only rootsig writes HLSL.
	if isHLSL := slices.Contains([]string{".hlsl", ".hlsli", ".fx", ".fxh"}, strings.ToLower(filepath.Ext(path))); isHLSL && !strings.Contains(cmd.CommandPath(), " rootsig") {
		return fmt.Errorf("-o %s would overwrite a shader's source", path)
	}
	return nil
}
