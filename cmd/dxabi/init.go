package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/atomicfile"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/cmd/internal/survey"
	"github.com/spf13/cobra"
)

var errProjectExists = errors.New(project.FileName + " exists already, and init never replaces one")

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write dxabi.toml from what the current folder holds",
		Long: `Write a commented dxabi.toml in the current folder. It imports the ShaderMake
configs and Visual Studio projects under it, and lists the entry points of the
other sources. Include folders are worked out from the #includes that fail.
What was guessed and what was skipped is printed. docs/project.md has the keys.`,
		Example: `  dxabi init && dxabi check`,
		Args:    cobra.NoArgs,
	}
	loader := &input.Loader{Files: a.files, Progress: a.stderr.ProgressBar()}
	cmd.Flags().StringVar(&loader.Configuration, "configuration", "", configurationHelp)
	cmd.RunE = func(*cobra.Command, []string) error {
		unlock, err := atomicfile.Lock(project.FileName)
		if err != nil {
			return err
		}
		defer unlock()
		if _, err := os.Lstat(project.FileName); err == nil {
			return errProjectExists
		}
		result, err := survey.Run(loader)
		if result != nil {
			a.printSurvey(result, err == nil)
		}
		if err != nil {
			return err
		}
		if _, err := os.Lstat(project.FileName); err == nil { // A large tree takes a while.
			return errProjectExists
		}
		if err := atomicfile.Write(project.FileName, result.Text); err != nil {
			return err
		}
		fmt.Fprintf(a.stderr, "wrote %s with %s; now run \"dxabi check\"\n", project.FileName, display.Plural(result.Shaders, "shader"))
		return nil
	}
	return cmd
}

// printSurvey says what init found, guessed and skipped. If that is all in the file too, long lists are cut short.
func (a *app) printSurvey(r *survey.Result, written bool) {
	const shown = 10
	var skipped []string
	for _, skip := range r.Skipped {
		skipped = append(skipped, skip.Path+": "+skip.Reason)
	}
	print := func(style display.Style, label string, lines []string) {
		for i, line := range lines {
			if written && i == shown && len(lines) > shown+1 {
				fmt.Fprintf(a.stderr, "%s %d more, which %s shows\n", a.stderr.Paint(style, label), len(lines)-shown, project.FileName)
				return
			}
			fmt.Fprintln(a.stderr, a.stderr.Paint(style, label), display.Safe(line))
		}
	}
	print(display.Green, "found:", r.Found)
	print(display.Cyan, "guessed:", r.Guessed)
	print(display.Yellow, "skipped:", skipped)
}
