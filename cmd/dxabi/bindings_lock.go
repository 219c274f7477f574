package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/atomicfile"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/lock"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/spf13/cobra"
)

func (a *app) lockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock [flags] [PATH...] [-- DXC-ARGS]",
		Short: "Write a binding table that pins every declared resource",
		Long: `Write a table for dxc -import-binding-table that gives every resource of the
shaders a register of its own, unused ones too, so that registers stop shifting
between entry points and permutations.

The rows of an existing table are kept and new ones added after them. That table
is the one that -import-binding-table names or else the output file.
` + pathHelp,
		Example: `  dxabi bindings lock -o bindings.csv lighting.hlsl -- -T ps_6_6 -E main
  dxabi bindings lock -o bindings.csv @permutations.txt
  dxabi bindings lock --check -o bindings.csv shaders`,
	}
	loader := a.newLoader(cmd)
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE`, keeping the rows that it has")
	check := cmd.Flags().Bool("check", false, "write nothing, and fail if the table lacks a row")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, loader)
		if err != nil {
			return err
		}
		if *output == "-" {
			*output = ""
		}
		return a.lock(loader, paths, *output, *check)
	}
	return cmd
}

func (a *app) lock(loader *input.Loader, paths []string, output string, check bool) error {
	opts, err := loader.CompilerOptions()
	if err != nil {
		return err
	}
	if opts.BindingTableDefine != "" {
		return usageError{errors.New("dxc ignores a table file when given -binding-table-define; leave that out")}
	}
	if output != "" && !check { // Another run may be adding its rows, as under make -j.
		unlock, err := atomicfile.Lock(output)
		if err != nil {
			return err
		}
		defer unlock()
	}
	old, err := a.readLockFile(cmp.Or(opts.BindingTable, output), output)
	if err != nil {
		return err
	}
	// The shaders are read as dxc compiles them today: with the table, if there is one.
	loader.Args = slices.Concat(loader.Args, []string{"-import-binding-table", old.path})
	loader.Unassigned = true // A resource that finds no free register will get one from its new row.
	shaders, err := a.loadForLock(loader, paths)
	if err != nil {
		return err
	}
	kept := old.table.Len()
	diagnostics := lock.Pin(&old.table, shaders, opts.AutoBindingSpace)
	if err := diagnostics.Err(); err != nil {
		return err
	}
	a.stderr.Diagnostics(diagnostics)
	if check {
		return old.lacks(kept)
	}
	if err := a.writeLockFile(old, output); err != nil {
		return err
	}
	if output != "" {
		fmt.Fprintf(a.stderr, "%s: %s kept, %d added\n", display.Safe(output), display.Plural(kept, "row"), old.table.Len()-kept)
	}
	return nil
}

// A lockFile is the table that a run starts from. Its path is empty if there is none.
type lockFile struct {
	path        string
	text        []byte
	spreadsheet bool
	table       bindtable.Table
}

// readLockFile reads the table at path, which need not exist if it is the output.
func (a *app) readLockFile(path, output string) (*lockFile, error) {
	info, err := os.Stat(path)
	if path == "" || filepath.Clean(path) == filepath.Clean(output) && (errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0) {
		return &lockFile{}, nil
	}
	f := &lockFile{path: path}
	f.text, err = a.files.Read(path)
	if err != nil {
		return nil, err
	}
	diagnostics, err := parseTable(&f.table, path, f.text, bindtable.Spreadsheet)
	if err != nil {
		return nil, err
	}
	if f.table.Len() > lock.MaxRows {
		message := fmt.Sprintf("the table has more than %d rows, which is the limit for bindings lock", lock.MaxRows)
		return nil, abi.Diagnostics{{Code: bindtable.CodeTooLarge, Pos: abi.Position{File: path}, Message: message}}
	}
	f.spreadsheet = len(diagnostics) > 0 && diagnostics[0].Code == bindtable.CodeNotForDXC
	if f.spreadsheet {
		diagnostics[0].Fix = "" // This command rewrites it.
	}
	a.stderr.Diagnostics(diagnostics)
	return f, nil
}

// loadForLock keeps what Pin needs of each shader. It drops the shaders' warnings about the
// old table, which either have been reported already or do not apply to a shared table.
func (a *app) loadForLock(loader *input.Loader, paths []string) (shaders []lock.Shader, err error) {
	type loaded struct {
		shader      lock.Shader
		diagnostics abi.Diagnostics
	}
	summary, err := input.Each(loader, paths, func(r input.Result) (l loaded) {
		l.diagnostics = slices.DeleteFunc(slices.Clone(r.Diagnostics), input.IsTableWarning)
		if r.Shader != nil {
			l.shader = lock.Summarize(r.Name, r.Shader)
		}
		return l
	}, func(l loaded) error {
		a.stderr.Diagnostics(l.diagnostics)
		shaders = append(shaders, l.shader)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return shaders, a.finish(summary)
}

// lacks gives an error if dxc would refuse the file or if the table has grown
// past the rows that were kept.
func (f *lockFile) lacks(kept int) error {
	var missing abi.Diagnostics
	lacking := func(message string) {
		missing = append(missing, abi.Diagnostic{Code: lock.CodeOutOfDate, Pos: abi.Position{File: f.path}, Message: message})
	}
	if f.spreadsheet {
		lacking("the table has to be rewritten for dxc")
	}
	for e := range f.table.All() {
		kept--
		if kept < 0 {
			lacking(fmt.Sprintf("%q has no %c row", e.Name, e.Class.Letter()))
		}
	}
	return missing.Err()
}

// writeLockFile adds to the old text where dxc accepts that, so that its notes stay.
func (a *app) writeLockFile(f *lockFile, output string) (err error) {
	var text []byte
	if f.path == "" || f.spreadsheet {
		text, err = f.table.AppendCSV(nil)
	} else {
		text, err = f.table.ExtendCSV(f.path, f.text)
	}
	if err != nil {
		return err
	}
	if f.spreadsheet && sameFile(f.path, output) {
		if err := a.backUpTable(output, f.text); err != nil {
			return err
		}
	}
	if sameFile(f.path, output) {
		return a.updateFile(output, writing(text))
	}
	return a.writeFile(output, text)
}
