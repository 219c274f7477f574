package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/report"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/dxabi/dxabi/fast/container"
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
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *asJSON && *asCSV {
			return usageError{errors.New("give --json or --csv, not both")}
		}
		data, err := a.files.Read(args[0])
		if err != nil {
			return err
		}
		dialect := bindtable.Spreadsheet
		if *strict {
			dialect = bindtable.Strict
		}
		var table bindtable.Table
		file := input.DisplayName(args[0])
		warnings, err := parseTable(&table, file, data, dialect)
		if err != nil {
			return err
		}
		a.stderr.Diagnostics(warnings)
		write := a.withOutput
		if sameFile(args[0], *output) {
			write = a.updateFile
			if !*asCSV {
				return usageError{errors.New("-o would replace the table with a listing of it; add --csv to rewrite it")}
			}
			if clean, err := table.AppendCSV(nil); err != nil || bytes.Equal(clean, data) {
				return err
			}
			if err := a.backUpTable(*output, data); err != nil {
				return err
			}
		}
		return write(*output, func(out *term.Writer) error {
			switch {
			case *asJSON:
				report.WriteBindingTableJSON(out, file, &table)
			case *asCSV:
				text, err := table.AppendCSV(nil)
				out.Write(text)
				return err
			default:
				report.WriteBindingTable(out, file, &table)
			}
			return nil
		})
	}
	cmd.AddCommand(a.lockCommand())
	return cmd
}

// parseTable is Table.Parse, with plain words for a file that is no CSV at all,
// and a warning of names that look right and cannot match.
func parseTable(table *bindtable.Table, file string, data []byte, dialect bindtable.Dialect) (abi.Diagnostics, error) {
	warnings, err := table.Parse(file, data, dialect)
	refuse := func(message string) error {
		return abi.Diagnostics{{Code: bindtable.CodeSyntax, Pos: abi.Position{File: file}, Message: message}}
	}
	switch {
	case err == nil:
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, refuse("this is a workbook or an archive; save the sheet as CSV")
	case container.Detect(data):
		return nil, refuse("this is a compiled shader, not a binding table; dxabi reflect lists its registers")
	default:
		return nil, err
	}
	warned := 0
	for e := range table.All() {
		if len(bytes.TrimSpace(e.Name)) < len(e.Name) && warned < abi.MaxTableDiagnostics {
			warned++
			warnings = append(warnings, abi.Diagnostic{
				Severity: abi.SeverityWarning, Code: bindtable.CodeUnmatchedRow, Pos: e.Pos,
				Message: fmt.Sprintf("%+.80q starts or ends with a space, so it can match no resource", e.Name),
			})
		}
	}
	return warnings, nil
}

// backUpTable keeps the text of a table that is about to be rewritten.
func (a *app) backUpTable(path string, text []byte) error {
	if err := a.writeFile(path+".bak", text); err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "%s: rewriting it without titles or other columns; the old file is %[1]s.bak\n", display.Safe(path))
	return nil
}
