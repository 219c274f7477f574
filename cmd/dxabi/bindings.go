package main

import (
	"encoding/json"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/input"
	"github.com/dxabi/dxabi/cmd/dxabi/internal/report"
	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/spf13/cobra"
)

func (a *app) bindingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bindings [flags] TABLE.csv",
		Short: "Read a binding table, or write one that pins registers",
		Long: `Print a binding table, as dxc -import-binding-table takes it, and warn of rows
that probably do not mean what they seem to. A table saved by a spreadsheet is
read too, and --csv rewrites it for dxc. "-" is standard input.`,
		Example: `  dxabi bindings table.csv
  dxabi bindings --strict --json table.csv
  dxabi bindings --csv -o table.csv exported.csv
  dxabi bindings lock -o table.csv shaders/lighting.hlsl -- -T ps_6_6`,
		Args: cobra.ExactArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	asCSV := cmd.Flags().Bool("csv", false, "print a clean table that dxc accepts")
	strict := cmd.Flags().Bool("strict", false, "refuse whatever dxc refuses")
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE`")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		data, err := input.ReadFile(args[0], a.stdin)
		if err != nil {
			return err
		}
		dialect := bindtable.Spreadsheet
		if *strict {
			dialect = bindtable.Strict
		}
		var table bindtable.Table
		file := input.DisplayName(args[0])
		said := table.Parse(file, data, dialect)
		if err := said.Err(); err != nil {
			return err
		}
		a.stderr.Diagnostics(said)
		return a.withOutput(*output, func(out *term.Writer) error {
			var text []byte
			switch {
			case *asJSON:
				text, err = tableJSON(file, &table)
			case *asCSV:
				text, err = table.AppendCSV(nil)
			default:
				text = report.BindingTable(file, &table, out.Paint)
			}
			out.Write(text)
			return err
		})
	}
	cmd.AddCommand(a.lockCommand())
	return cmd
}

func tableJSON(file string, table *bindtable.Table) ([]byte, error) {
	type entry struct {
		Name     string    `json:"name"`
		Class    abi.Class `json:"class"`
		Register uint32    `json:"register"`
		Space    uint32    `json:"space"`
		Line     int32     `json:"line"`
	}
	entries := make([]entry, 0, table.Len())
	for e := range table.All() {
		entries = append(entries, entry{string(e.Name), e.Class, uint32(e.Register), uint32(e.Space), e.Pos.Line})
	}
	text, err := json.Marshal(struct {
		Version int     `json:"version"`
		File    string  `json:"file"`
		Entries []entry `json:"entries"`
	}{abi.FormatVersion, file, entries})
	return append(text, '\n'), err
}
