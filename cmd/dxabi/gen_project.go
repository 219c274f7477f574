package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hostgen"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A depfile says where to list the files that gen has read, for Make and Ninja.
type depfile struct {
	path    string
	targets []string
}

func (d *depfile) register(flags *pflag.FlagSet) {
	flags.StringVar(&d.path, "depfile", "", "also write `FILE`, which tells Make or Ninja what the output depends on")
	flags.StringArrayVar(&d.targets, "depfile-target", nil, "the `TARGET` of the depfile's rule, if it is not the output; repeatable")
}

// text gives the rule. Each input also gets an empty rule, so that Make goes on if it is deleted.
func (d *depfile) text(inputs []string) []byte {
	escaper := strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$")
	escape := func(names []string) (escaped []string) {
		for _, name := range names {
			escaped = append(escaped, escaper.Replace(filepath.ToSlash(name)))
		}
		return escaped
	}
	inputs = escape(inputs)
	text := fmt.Appendf(nil, "%s:", strings.Join(escape(d.targets), " "))
	for _, name := range inputs {
		text = fmt.Appendf(text, " \\\n  %s", name)
	}
	text = append(text, '\n')
	for _, name := range inputs {
		text = fmt.Appendf(text, "\n%s:\n", name)
	}
	return text
}

// genAll writes or checks the output that the flags describe or, if they describe none,
// those of the project. Then it writes the depfile.
func (a *app) genAll(cmd *cobra.Command, loader *input.Loader, paths []string, f *genFlags, deps *depfile) error {
	p, err := loader.Project(paths)
	if err != nil {
		return err
	}
	bare := p != nil && len(paths) == 1
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		bare = bare && slices.Contains([]string{"check", "depfile", "depfile-target", "configuration", "reflection"}, flag.Name)
	})
	switch {
	case deps.path == "" && deps.targets != nil:
		return usageError{errors.New("--depfile-target goes with --depfile")}
	case bare && p.Generate == nil:
		return usageError{fmt.Errorf("%s has no [[generate]] entry; add one, or name an output with -o", p.File)}
	case bare:
		f.written, err = a.genProject(loader, p, f.check)
	case deps.path != "" && deps.targets == nil && cmp.Or(f.Output, "-") == "-":
		return usageError{errors.New("--depfile needs a target: name the output with -o")}
	default:
		err = a.gen(loader, paths, f)
	}
	if err != nil || deps.path == "" || f.check {
		return err
	}
	if slices.ContainsFunc(f.written, func(output string) bool { return sameFile(output, deps.path) }) {
		return fmt.Errorf("--depfile %s would overwrite the output", deps.path)
	}
	if deps.targets == nil {
		deps.targets = f.written
	}
	// A pipe is nothing that a build can watch, and a rule cannot hold a line break.
	inputs := slices.DeleteFunc(a.files.Inputs(), func(name string) bool {
		info, err := a.files.Stat(name)
		return err != nil || !info.Mode().IsRegular() || strings.ContainsAny(name, "\r\n")
	})
	return a.writeFile(deps.path, deps.text(inputs))
}

// checkEntries gives the mistakes in a project's [[generate]] entries, whose keys are gen's flags.
func checkEntries(p *project.Project) error {
	var mistakes abi.Diagnostics
	for _, entry := range p.Generate {
		mistakes = append(mistakes, applyEntry(p, entry, new(input.Loader), new(genFlags))...)
	}
	return mistakes.Err()
}

// genProject writes or checks every [[generate]] entry, and gives the files. An entry
// that fails does not stop the others. All entries read their inputs before any is
// written, so that one entry cannot replace a file that a later one reads.
func (a *app) genProject(base *input.Loader, p *project.Project, check bool) (written []string, err error) {
	outputs := make([]struct {
		flags genFlags
		files []hostgen.File
		err   error
	}, len(p.Generate))
	for i, entry := range p.Generate {
		loader, out := *base, &outputs[i]
		applyEntry(p, entry, &loader, &out.flags) // A project with a mistake here is refused when it is loaded.
		out.flags.check = check
		out.files, out.err = a.generate(&loader, []string{p.File}, &out.flags)
	}
	for i, entry := range p.Generate {
		f, failure := &outputs[i].flags, outputs[i].err
		if failure == nil && !check { // git keeps no empty folder, so a fresh checkout lacks one that has only generated files.
			failure = os.MkdirAll(filepath.Dir(entry.Output), 0o777)
		}
		if failure == nil {
			failure = a.updateGenerated(f, outputs[i].files)
		}
		list, isDiagnostics := errors.AsType[abi.Diagnostics](failure)
		if failure != nil && !isDiagnostics && !errors.Is(failure, errReported) {
			list = abi.Diagnostics{{Pos: entry.Pos, Message: strings.TrimPrefix(failure.Error(), input.ErrUsage.Error()+": ")}}
		}
		if failure != nil {
			a.stderr.Diagnostics(list)
			err = errReported
		}
		written = append(written, f.written...)
	}
	return written, err
}

// applyEntry sets up a loader and flags as an entry says, and gives its mistakes.
func applyEntry(p *project.Project, entry project.Generate, loader *input.Loader, f *genFlags) (mistakes abi.Diagnostics) {
	cmd := new(cobra.Command)
	f.register(cmd.Flags())
	addTypeFlag(cmd, loader)
	known := map[string]*pflag.Flag{}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { known[flag.Name] = flag })
	delete(known, "check")
	mistake := func(at project.Word, message, fix string) {
		mistakes = append(mistakes, abi.Diagnostic{Code: project.CodeBadProject, Pos: at.Pos, Message: message, Fix: fix})
	}
	for _, s := range entry.Flags {
		flag := known[s.Key.Text]
		switch {
		case flag == nil:
			mistake(s.Key, fmt.Sprintf("unknown key %q", s.Key.Text), cmp.Or(project.Suggest(s.Key.Text, slices.Sorted(maps.Keys(known))), `the keys here are the flags that "dxabi gen --help" lists`))
			continue
		case len(s.Values) != 1 && flag.Value.Type() != "stringArray":
			mistake(s.Key, fmt.Sprintf("%q takes one value", s.Key.Text), "")
			continue
		}
		for _, value := range s.Values {
			if flag.Name == "rootsig" || flag.Name == "renames" {
				value = p.Path(value)
			}
			if cmd.Flags().Set(flag.Name, value) != nil {
				mistake(s.Key, fmt.Sprintf("%q takes a %s, not %q", s.Key.Text, flag.Value.Type(), value), "")
			}
		}
	}
	for _, code := range entry.Ignore {
		if err := findings.CheckCode(code.Text); err != nil {
			mistake(code, err.Error(), "")
		}
	}
	f.Output, f.Compact = entry.Output, f.Compact || !known["compact"].Changed && !f.AssertsOnly
	loader.Select, loader.Ignore, loader.Args = entry.Select, entry.Ignore, slices.Concat(loader.Args, entry.Args)
	return mistakes
}
