package main

import (
	"encoding/json"

	"github.com/dxabi/dxabi/cmd/internal/oplist"
	"github.com/spf13/cobra"
)

func (a *app) opsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ops [flags] [NAME|OPCODE]",
		Short: "List DXIL's operations, or show one's declarations",
		Long: `List DXIL's operations with the first shader model and the stages that have them.
Given an opcode, an operation's name or a dx.op function, show its declarations
as LLVM text. Among the overloads, v8 stands for a vector of any length, udt for
a pointer to any struct, and object for any resource.`,
		Example: `  dxabi ops
  dxabi ops SampleLevel
  dxabi ops 57
  dxabi ops --json dx.op.unary`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeOp,
	}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON array, with every overload")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ops := oplist.All()
		if len(args) > 0 {
			var err error
			ops, err = oplist.Find(args[0])
			if err != nil {
				return err
			}
		}
		if !*asJSON && len(args) == 0 {
			return oplist.WriteTable(a.stdout, ops)
		}
		entries, err := oplist.Declare(ops)
		if err != nil {
			return err
		}
		if !*asJSON {
			return oplist.WriteDeclarations(a.stdout, entries)
		}
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(entries)
	}
	return cmd
}
