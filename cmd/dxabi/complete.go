package main

import (
	"strings"

	"github.com/dxabi/dxabi/fast/dxop"
	"github.com/spf13/cobra"
)

// addCompletionCommand adds cobra's, which by itself answers an unknown shell
// with its help and status 0.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() } // so that cobra validates the arguments
}

// completeFlag has a shell offer values for the flag, instead of files.
func completeFlag(cmd *cobra.Command, flag string, values ...string) {
	cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// completeOp offers the operations whose names start with prefix.
func completeOp(_ *cobra.Command, args []string, prefix string) (names []string, _ cobra.ShellCompDirective) {
	for op := range dxop.All() {
		if len(args) == 0 && strings.HasPrefix(op.Name, prefix) {
			names = append(names, op.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
