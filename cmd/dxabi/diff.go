package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/pairing"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/diff"
	"github.com/spf13/cobra"
)

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [flags] OLD NEW [-- DXC-ARGS]",
		Short: "Tell whether a change to a shader breaks its host",
		Long: `List the differences between two interfaces, and exit with 1 if one of them
breaks a host that was written for OLD. OLD and NEW are each a PATH. Sets of
shaders are paired by the ends of their paths.
` + pathHelp,
		Example: `  dxabi diff old.dxil new.dxil
  dxabi diff running.dxil edited.hlsl -- -T ps_6_6 -I shaders
  dxabi reflect --json build/shaders -o snapshot.json
  dxabi diff snapshot.json build/shaders`,
	}
	loader := a.newLoader(cmd)
	loader.Saved, loader.Options = true, abi.Options{Heap: true}
	addTypeFlag(cmd, loader)
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object a line, for each pair of shaders")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, loader)
		switch {
		case err != nil:
			return err
		case len(paths) != 2:
			return usageError{fmt.Errorf("diff takes OLD and NEW, but got %s", display.Plural(len(paths), "path"))}
		case paths[0] == "-" && paths[1] == "-":
			return usageError{errors.New("only one of OLD and NEW can be standard input")}
		}
		var sides [2]diffSide
		for i := range sides {
			sides[i].path = paths[i]
			if sides[i].results, sides[i].Summary, err = loader.All(paths[i : i+1]); err != nil {
				return err
			}
			for _, r := range sides[i].results {
				a.stderr.Diagnostics(input.WithoutUnmatchedRows(r.Diagnostics))
			}
		}
		if len(loader.Types) > 0 && sides[0].Sources+sides[1].Sources+sides[0].Refused+sides[1].Refused == 0 {
			return input.ErrTypesNeedSource
		}
		if loader.OneReflection() && sides[0].compiled() && sides[1].compiled() {
			return usageError{errors.New("one --reflection file would give OLD and NEW the same members; give the extension of the file beside each, such as .refl")}
		}
		return a.diff(sides[0], sides[1], *asJSON)
	}
	return cmd
}

// A diffSide is OLD or NEW.
type diffSide struct {
	path    string
	results []input.Result
	input.Summary
}

func (s diffSide) single() bool { return len(s.results) == 1 && !s.Batch }

// whole reports whether the side's names are all known, as they are not for
// shaders refused in a snapshot, or if the path itself was refused.
func (s diffSide) whole() bool {
	return !slices.ContainsFunc(s.results, func(r input.Result) bool { return r.Shader == nil && (r.Saved || s.single()) })
}

// compiled reports whether the side is a container that was read as such.
func (s diffSide) compiled() bool {
	r := s.results[0]
	return !r.Saved && r.Shader != nil && r.Shader.Origin != abi.OriginSource
}

func (s diffSide) names() (names []pairing.Name) {
	for _, r := range s.results {
		name := pairing.Name{File: r.Name}
		if r.Shader != nil {
			name = pairing.NameOf(r.Shader)
		}
		names = append(names, name)
	}
	return names
}

// A diffOutcome is what is printed for one pair.
type diffOutcome struct {
	Version      int    `json:"version"`
	Old          string `json:"old,omitzero"`
	OldArguments string `json:"oldArguments,omitzero"`
	New          string `json:"new,omitzero"`
	NewArguments string `json:"newArguments,omitzero"`
	Breaking     bool   `json:"breaking"`
	diff.Report
}

// title names the new shader or, if that was removed, the old.
func (o *diffOutcome) title() string {
	return cmp.Or(strings.TrimSpace(o.New+" "+o.NewArguments), strings.TrimSpace(o.Old+" "+o.OldArguments))
}

func (a *app) diff(old, new diffSide, asJSON bool) error {
	pairs, many := []pairing.Pair{{}}, !old.single() || !new.single()
	if many {
		pairs = pairing.Sets(old.names(), new.names())
	}
	oldWhole, newWhole := old.whole(), new.whole()
	tally := diffTally{refused: old.Refused + new.Refused}
	for _, pair := range pairs {
		if new.single() && !new.results[0].Saved { // one shader is held to its entry in a set
			if pair.Old < 0 {
				return fmt.Errorf("%s has no shader that goes with %s", old.path, new.path)
			}
			if pair.New < 0 {
				continue
			}
		}
		if pair.Old < 0 && !oldWhole || pair.New < 0 && !newWhole {
			continue
		}
		outcome, err := comparePair(old, new, pair)
		if err != nil {
			a.stderr.Diagnostics(abi.Diagnostics{{Pos: abi.Position{File: outcome.title()}, Message: err.Error()}})
			tally.refused++
		} else if outcome != nil {
			tally.add(outcome)
			a.printOutcome(outcome, many, asJSON)
		}
	}
	if !asJSON || many {
		fmt.Fprintln(a.stderr, tally.summary(many))
	}
	if tally.breaking+tally.refused > 0 {
		return errReported
	}
	return nil
}

// comparePair gives no outcome if a side was refused.
func comparePair(old, new diffSide, pair pairing.Pair) (*diffOutcome, error) {
	outcome := &diffOutcome{Version: abi.FormatVersion}
	var was, is *abi.Shader
	if pair.Old >= 0 {
		if was = old.results[pair.Old].Shader; was == nil {
			return nil, nil
		}
		outcome.Old, outcome.OldArguments = was.File, was.Arguments
	}
	if pair.New >= 0 {
		if is = new.results[pair.New].Shader; is == nil {
			return nil, nil
		}
		outcome.New, outcome.NewArguments = is.File, is.Arguments
	}
	switch {
	case was == nil:
		outcome.Changes = []diff.Change{{Kind: diff.Added, Path: "shader", Message: "added, with nothing in OLD to compare it to"}}
	case is == nil:
		outcome.Changes = []diff.Change{{Breaking: true, Kind: diff.Removed, Path: "shader", Message: "removed"}}
	default:
		report, err := diff.Shaders(was, is)
		if err != nil {
			return outcome, err
		}
		outcome.Report = *report
	}
	outcome.Breaking = outcome.Report.Breaking()
	return outcome, nil
}

func (a *app) printOutcome(o *diffOutcome, named, asJSON bool) {
	if asJSON {
		json.NewEncoder(a.stdout).Encode(o)
		return
	}
	prefix := ""
	if named {
		prefix = a.stdout.Paint(display.Bold, display.Safe(o.title())+":") + " "
	}
	for _, change := range o.Changes {
		label := a.stdout.Paint(display.Green, "safe:")
		if change.Breaking {
			label = a.stdout.Paint(display.Red, "breaking:")
		}
		fmt.Fprintf(a.stdout, "%s%s %s\n", prefix, label, display.Safe(change.String()))
	}
	for _, unseen := range o.Unseen {
		fmt.Fprintf(a.stdout, "%s%s %s\n", prefix, a.stdout.Paint(display.Yellow, "not compared:"), unseen)
	}
}

type diffTally struct{ shaders, breaking, safe, unseen, refused int }

func (t *diffTally) add(o *diffOutcome) {
	t.shaders++
	t.unseen += len(o.Unseen)
	for _, change := range o.Changes {
		if change.Breaking {
			t.breaking++
		} else {
			t.safe++
		}
	}
}

func (t diffTally) summary(many bool) string {
	text := fmt.Sprintf("%s, %d safe", display.Plural(t.breaking, "breaking change"), t.safe)
	switch {
	case t.shaders == 0:
		text = "nothing was compared"
	case t.breaking+t.safe == 0 && t.unseen+t.refused > 0:
		text = "no differences in what could be compared"
	case t.breaking+t.safe == 0:
		text = "no change"
	}
	if many {
		text = display.Plural(t.shaders, "shader") + ": " + text
	}
	if t.refused > 0 {
		text += "; " + display.Plural(t.refused, "input") + " refused"
	}
	return text
}
