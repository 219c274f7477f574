package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Scripts depend on the commands and flags in testdata/flags.txt, so no line of
// it may change. A new flag is added there by hand.
func TestFlagsAreAsReleased(t *testing.T) {
	a := &app{files: new(input.Files)}
	a.stdout, a.stderr = term.NewPair(io.Discard, io.Discard)
	var current []string
	var list func(cmd *cobra.Command)
	list = func(cmd *cobra.Command) {
		current = append(current, cmd.CommandPath())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			current = append(current, fmt.Sprintf("%s --%s %s %q", cmd.CommandPath(), f.Name, f.Value.Type(), f.DefValue))
			if f.Shorthand != "" {
				current = append(current, fmt.Sprintf("%s -%s is --%s", cmd.CommandPath(), f.Shorthand, f.Name))
			}
		})
		for _, sub := range cmd.Commands() {
			list(sub)
		}
	}
	list(a.rootCommand())

	text, err := os.ReadFile("testdata/flags.txt")
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, line := range recorded {
		if !slices.Contains(current, line) {
			t.Errorf("removed or changed: %s", line)
		}
	}
	for _, line := range current {
		if !slices.Contains(recorded, line) {
			t.Errorf("not recorded: %s", line)
		}
	}
}
