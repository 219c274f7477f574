// Dxabi tells you the binary interface of a Direct3D 12 shader, from a compiled
// container or from HLSL, and checks it, diffs it and generates host structs.
//
// Run "dxabi help" for the commands. It exits with 0 if all is well, 1 for
// refused input or a finding, and 2 for a mistake in the command line.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
)

func main() { os.Exit(int(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))) }

type exitCode int

const (
	exitOK exitCode = iota
	exitFailed
	exitUsage
)

// errReported makes a command exit with 1 once it has printed why.
var errReported = errors.New("failure already reported")

// A usageError is a mistake in the command line.
type usageError struct{ error }

// An app is one run of the program. A failed write to stdout is remembered and
// reported at the end, so commands need not check each one.
type app struct {
	files          *input.Files // everything is read through it, so that no input is overwritten
	stdout, stderr *term.Writer
	started        bool // cobra accepted the command line
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) exitCode {
	a := &app{files: &input.Files{FS: disk{}, Stdin: stdin}}
	a.stdout, a.stderr = term.NewPair(stdout, stderr)
	a.stderr.MSVC = input.ForMSBuild(args)
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if flushErr := a.stdout.Flush(); flushErr != nil {
		err, a.started = flushErr, true // no mistake in the command line, even of help
	}
	if err == nil {
		return exitOK
	}
	if list, ok := errors.AsType[abi.Diagnostics](err); ok {
		a.stderr.Diagnostics(list)
	} else if !errors.Is(err, errReported) {
		fmt.Fprintf(a.stderr, "dxabi: %s %s\n", a.stderr.Paint(display.Red, "error:"), display.SafeLines(err.Error()))
	}
	if _, ok := errors.AsType[usageError](err); ok || !a.started || errors.Is(err, input.ErrUsage) {
		fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}
