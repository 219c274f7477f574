package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/gitfs"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/cmd/internal/review"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/spf13/cobra"
)

// A diffRun is one run of the diff command.
type diffRun struct {
	*app
	loader                   *input.Loader
	revision                 string
	asJSON, markdown, expand bool
}

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [flags] (OLD [NEW] | --git REV [PATH...]) [-- DXC-ARGS]",
		Short: "Tell whether a change to the shaders breaks their host",
		Long: `List the differences between two interfaces, and exit with 1 if one of them
breaks a host that was written for OLD. OLD and NEW are each a PATH, and NEW is
the project if left out. With --git, the old side is the same PATHs, or the
project, as they are in that revision. Sets of shaders are paired by the ends of
their paths, and a cause that many shaders share is told once.
` + pathHelp,
		Example: `  dxabi diff --git main
  dxabi diff --git origin/main... --markdown    # only what this branch changes
  dxabi diff shaders.snap
  dxabi diff old.dxil new.dxil
  dxabi diff running.dxil edited.hlsl -- -T ps_6_6 -I shaders`,
	}
	d := &diffRun{app: a, loader: a.newLoader(cmd)}
	d.loader.Saved, d.loader.Options = true, abi.Options{Heap: true, Usage: true}
	addTypeFlag(cmd, d.loader)
	cmd.Flags().StringVar(&d.revision, "git", "", "read the old side from the git revision `REV`, without touching the work tree")
	cmd.Flags().BoolVar(&d.expand, "expand", false, "list each consequence and each shader of a set, instead of counting them")
	cmd.Flags().BoolVar(&d.markdown, "markdown", false, "print a comment for a pull request")
	cmd.Flags().BoolVar(&d.asJSON, "json", false, "print one JSON object a line, for each pair of shaders")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, d.loader)
		switch {
		case err != nil:
			return err
		case cmd.Flags().Changed("git"):
			return d.againstRevision(paths)
		case len(paths) == 1 && len(args) > 0 && cmd.ArgsLenAtDash() != 0:
			if projectFile, found := findProject(); found {
				return d.twoPaths(paths[0], projectFile)
			}
			fallthrough
		case len(paths) != 2:
			return usageError{errors.New("diff takes OLD and NEW, or --git REV; NEW may be left out where there is a dxabi.toml")}
		}
		return d.twoPaths(paths[0], paths[1])
	}
	return cmd
}

// oldLoader gives a loader like the new side's, which keeps its own record of the files read.
func (d *diffRun) oldLoader(fsys fs.FS) *input.Loader {
	l := *d.loader
	l.Files = d.files.Fork(fsys)
	return &l
}

func (d *diffRun) twoPaths(oldPath, newPath string) error {
	if oldPath == "-" && newPath == "-" {
		return usageError{errors.New("only one of OLD and NEW can be standard input")}
	}
	oldLoader := d.oldLoader(d.files.FS)
	old, err := d.load(oldLoader, []string{oldPath}, "")
	if err != nil {
		return err
	}
	new, err := d.load(d.loader, []string{newPath}, "")
	if err != nil {
		return err
	}
	if d.loader.OneReflection() && isCompiled(old) && isCompiled(new) {
		return usageError{errors.New("one --reflection file would give OLD and NEW the same members; give the extension of the file beside each, such as .refl")}
	}
	if sameFile(oldPath, newPath) {
		return d.compare(old, new, nil)
	}
	return d.compare(old, new, commonFiles(oldLoader.Files.Inputs(), d.files.Inputs()))
}

func (d *diffRun) againstRevision(paths []string) error {
	if slices.Contains(paths, "-") {
		return usageError{errors.New("--git cannot read standard input from a revision")}
	}
	revision, err := gitfs.Open(d.revision)
	if err != nil {
		return fmt.Errorf("--git: %w", err)
	}
	defer revision.Close()
	for _, path := range paths {
		if _, err := revision.Stat(path); errors.Is(err, fs.ErrNotExist) && filepath.Base(path) == project.FileName {
			revision.TakeFromDisk(path) // as after "dxabi init", when it is newer than the revision
		}
	}
	old, err := d.load(d.oldLoader(revision), paths, d.revision)
	if err != nil {
		return fmt.Errorf("in %s: %w", d.revision, err)
	}
	new, err := d.load(d.loader, paths, "")
	if err != nil {
		return err
	}
	return d.compare(old, new, commonFiles(revision.FromDisk(), d.files.Inputs()))
}

// load reads one side and prints its diagnostics. Positions in a revision are given
// as git writes them, REV:FILE.
func (d *diffRun) load(l *input.Loader, paths []string, revision string) (review.Side, error) {
	side, err := review.Load(l, paths)
	list := side.Diagnostics()
	for i := 0; i < len(list) && revision != ""; i++ {
		list[i].Pos.File = revision + ":" + list[i].Pos.File
	}
	d.stderr.Diagnostics(list)
	return side, err
}

// isCompiled reports whether a side is a container that was read as such.
func isCompiled(s review.Side) bool {
	r := s.Results[0]
	return !r.Saved && r.Shader != nil && r.Shader.Origin != abi.OriginSource
}

// sharedHeaders gives a test for the headers that p says the host includes too, or nil if there are none.
func sharedHeaders(p *project.Project) func(file string) bool {
	if p == nil || len(p.SharedHeaders) == 0 {
		return nil
	}
	answers := map[string]bool{}
	return func(file string) bool {
		shared, known := answers[file]
		if !known {
			shared = slices.ContainsFunc(p.SharedHeaders, func(header string) bool { return sameFile(header, file) })
			answers[file] = shared
		}
		return shared
	}
}

func (d *diffRun) compare(old, new review.Side, bothRead []string) error {
	if len(d.loader.Types) > 0 && old.Sources+new.Sources+old.Refused+new.Refused == 0 {
		return input.ErrTypesNeedSource
	}
	r, err := review.Compare(old, new, sharedHeaders(new.Project))
	if err != nil {
		return err
	}
	r.BothRead = bothRead
	d.stderr.Diagnostics(r.Errors)
	switch {
	case d.markdown:
		_, err = io.WriteString(d.stdout, r.Markdown(d.expand))
	case d.asJSON:
		err = r.WriteJSON(d.stdout)
	default:
		r.WriteText(d.stdout, d.expand)
	}
	if note := r.BothReadNote(d.expand); note != "" && !d.markdown {
		fmt.Fprintln(d.stderr, d.stderr.Paint(display.Yellow, "note:"), display.Safe(note))
	}
	if !d.markdown && (!d.asJSON || r.Many()) {
		fmt.Fprintln(d.stderr, r.Summary())
	}
	if err == nil && r.Failed() {
		return errReported
	}
	return err
}
