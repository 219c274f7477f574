// Package review compares two sets of shaders for a person to read. It pairs the shaders,
// reports each cause once however many shaders it affects, and writes the result as text,
// Markdown or JSON.
package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/pairing"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/diff"
)

// An Outcome is the comparison of one pair of shaders, and a line of diff --json.
type Outcome struct {
	Version      int    `json:"version"`
	Old          string `json:"old,omitzero"`
	OldArguments string `json:"oldArguments,omitzero"`
	New          string `json:"new,omitzero"`
	NewArguments string `json:"newArguments,omitzero"`
	Breaking     bool   `json:"breaking"`
	diff.Report

	shared map[string]bool // the structs and buffers that the host's compiler sees too
}

// file is that of the new shader or, if that was removed, of the old.
func (o *Outcome) file() string { return cmp.Or(o.New, o.Old) }

func (o *Outcome) title() string {
	return cmp.Or(strings.TrimSpace(o.New+" "+o.NewArguments), strings.TrimSpace(o.Old+" "+o.OldArguments))
}

// A Review is the comparison of two sides.
type Review struct {
	Outcomes []*Outcome
	Errors   abi.Diagnostics // of the pairs that could not be compared
	// BothRead are the files that both sides read, so that no change in them can show.
	// The caller sets it.
	BothRead []string

	refused int  // inputs and pairs
	many    bool // either side is a set
	folded  bool // the new side is a set

	folding *folding // made when first needed
}

// Compare pairs the shaders of two sides and compares each pair. isShared, which may be nil,
// identifies the headers that the host includes as well.
func Compare(old, new Side, isShared func(file string) bool) (*Review, error) {
	r := &Review{refused: old.Refused + new.Refused, many: !old.single() || !new.single()}
	pairs := []pairing.Pair{{}}
	if r.many {
		pairs = pairing.Sets(old.names(), new.names())
	}
	oneOfASet := new.single() && !new.Results[0].Saved // one shader is compared with its entry in a set
	r.folded = r.many && !oneOfASet
	// What a side lacks was added or removed only if all of that side is known.
	oldKnown := old.namesAreKnown() && (!old.selected || new.selected)
	newKnown := new.namesAreKnown() && (!new.selected || old.selected)
	for _, pair := range pairs {
		was, oldRefused := old.shader(pair.Old)
		is, newRefused := new.shader(pair.New)
		switch {
		case oneOfASet && pair.Old < 0:
			return nil, fmt.Errorf("%s has no shader that goes with %s", old.Name, new.Name)
		case oldRefused, newRefused, was == nil && !oldKnown, is == nil && (!newKnown || oneOfASet):
		default:
			r.add(was, is, isShared)
		}
	}
	return r, nil
}

// add compares two shaders, one of which may be nil.
func (r *Review) add(was, is *abi.Shader, isShared func(file string) bool) {
	o := &Outcome{Version: abi.FormatVersion}
	if was != nil {
		o.Old, o.OldArguments = was.File, was.Arguments
	}
	if is != nil {
		o.New, o.NewArguments = is.File, is.Arguments
	}
	switch {
	case was == nil:
		o.Changes = []diff.Change{{Kind: diff.Added, Path: wholeShader, Message: "added, with nothing in OLD to compare it to"}}
	case is == nil:
		o.Changes = []diff.Change{{Breaking: true, Kind: diff.Removed, Path: wholeShader, Message: "removed"}}
	default:
		report, err := diff.Shaders(withHostRootSignature(was, is), withHostRootSignature(is, was))
		if err != nil {
			r.Errors = append(r.Errors, abi.Diagnostic{Pos: abi.Position{File: o.title()}, Message: err.Error()})
			r.refused++
			return
		}
		o.Report = *report
		if isShared != nil && len(o.Changes) > 0 {
			o.shared = sharedNames(is, isShared)
			o.excuseShared()
		}
	}
	o.Breaking = o.Report.Breaking()
	r.Outcomes = append(r.Outcomes, o)
}

// wholeShader is the path of a change to the shader itself.
const wholeShader = "shader"

// Failed reports whether a change is breaking or something could not be compared.
func (r *Review) Failed() bool {
	return r.refused > 0 || slices.ContainsFunc(r.Outcomes, func(o *Outcome) bool { return o.Breaking })
}

// Many reports whether either side is a set of shaders.
func (r *Review) Many() bool { return r.many }
