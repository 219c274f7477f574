package main

import (
	"io"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/atomicfile"
	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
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
