// Package findings gathers the diagnostics of a check, leaves out those that the
// user has accepted, and writes the rest as JSON or SARIF.
package findings

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// A Log applies the user's settings to diagnostics, and counts what is left. A
// finding that many shaders share is one finding, so none is shown before [Log.Flush].
type Log struct {
	Ignored []string // codes to drop
	Werror  bool     // warnings become errors
	Keep    bool     // keep the findings, for WriteJSON or WriteSARIF

	// Show, if not nil, is given the findings that are left.
	Show func(abi.Diagnostics)
	// Files has the text that was checked, in which comments accept findings. It may be nil.
	Files *input.Files
	// Ignore are the codes that the project accepts everywhere.
	Ignore   []project.Word
	Baseline *Baseline // or nil

	Host *HostCoverage // set if the host's structs were checked

	Errors, Warnings int
	Accepted         int // findings left out by a comment, the project or the baseline

	kept    abi.Diagnostics
	seen    map[identity]*finding
	pending []*finding
	shaders int                   // how many were added
	used    map[project.Word]bool // the acceptances that have matched
}

// An Origin is what some diagnostics were found in.
type Origin struct {
	// Refused is set for an input that could not be read. Its errors cannot be
	// accepted, since nothing of it was checked.
	Refused bool
	// Pipeline is the name of a pipeline, or empty for a shader by itself.
	Pipeline string
	// Permutation is a shader's file and arguments, or the values of a pipeline's axes.
	Permutation string
	Count       int            // how many permutations of a pipeline this stands for
	Ignore      []project.Word // the codes that the project accepts here
}

// An identity is the key by which equal diagnostics are merged, so that a fault in a header
// that many shaders include is one finding.
type identity struct {
	severity abi.Severity
	code     abi.Code
	pos      abi.Position
	message  string
}

// A finding is a diagnostic with all that it was found in.
type finding struct {
	abi.Diagnostic
	inBaseline     bool
	shown, counted bool // as left in, and as accepted

	shaders               int
	firstShader, lastSeen string
	pipelines             []string // their names
	firstPermutation      string   // of the first pipeline
	permutations          int      // of the first pipeline
}

// maxSeen bounds how many findings are remembered, so that memory does not grow with the
// number of shaders. Past it, a finding may be repeated.
const maxSeen = 1 << 16

// Add takes diagnostics that belong to no one permutation.
func (l *Log) Add(list abi.Diagnostics, refused bool) { l.AddFrom(Origin{Refused: refused}, list) }

// AddFrom takes the diagnostics of one shader or pipeline.
func (l *Log) AddFrom(origin Origin, list abi.Diagnostics) {
	if origin.Pipeline == "" && origin.Permutation != "" {
		l.shaders++
	}
	for _, d := range list {
		if l.seen == nil || len(l.seen) == maxSeen {
			l.Flush()
			l.seen = map[identity]*finding{}
		}
		acceptable := !origin.Refused || d.Severity != abi.SeverityError
		accepted := acceptable && l.accepts(d, origin)
		ignored := acceptable && slices.Contains(l.Ignored, string(d.Code))
		id := identity{d.Severity, d.Code, d.Pos, d.Message}
		f := l.seen[id]
		if f == nil {
			f = new(finding)
			l.seen[id] = f
		}
		if acceptable && !accepted && !f.inBaseline && !f.shown && l.Baseline != nil && d.Code != CodeUnusedAcceptance {
			f.inBaseline = l.Baseline.match(l.fingerprint(d, l.Baseline.Relative), !ignored)
		}
		switch {
		case ignored:
		case accepted || acceptable && f.inBaseline:
			if !f.counted {
				f.counted = true
				l.Accepted++
			}
		default:
			l.note(f, d, origin)
		}
	}
}

// note counts a finding the first time, and adds the origin to it.
func (l *Log) note(f *finding, d abi.Diagnostic, origin Origin) {
	if !f.shown {
		if l.Werror {
			d.Severity = abi.SeverityError
		}
		if d.Severity == abi.SeverityError {
			l.Errors++
		} else {
			l.Warnings++
		}
		f.Diagnostic, f.shown, l.pending = d, true, append(l.pending, f)
	}
	switch {
	case origin.Pipeline != "":
		if f.pipelines == nil {
			f.firstPermutation = origin.Permutation
		}
		if len(f.pipelines) == 0 || f.pipelines[len(f.pipelines)-1] != origin.Pipeline {
			f.pipelines = append(f.pipelines, origin.Pipeline)
		}
		if len(f.pipelines) == 1 {
			f.permutations += origin.Count
		}
	case origin.Permutation != f.lastSeen && origin.Permutation != "":
		if f.shaders == 0 {
			f.firstShader = origin.Permutation
		}
		f.shaders, f.lastSeen = f.shaders+1, origin.Permutation
	}
}

// Flush shows the findings so far.
func (l *Log) Flush() {
	var list abi.Diagnostics
	for _, f := range l.pending {
		d := f.Diagnostic
		d.Notes = append(slices.Clip(d.Notes), l.origins(f)...)
		list = append(list, d)
	}
	l.pending = nil
	if l.Files != nil {
		l.Files.Quote(list)
	}
	if l.Keep {
		l.kept = append(l.kept, list...)
	}
	if l.Show != nil {
		l.Show(list)
	}
}

// origins says in which shaders and pipelines f was found.
func (l *Log) origins(f *finding) (notes []abi.Note) {
	if f.shaders > 1 {
		notes = append(notes, abi.Note{Message: "in " + f.firstShader + ", and in " + display.Plural(f.shaders-1, "other shader")})
	} else if f.shaders == 1 && f.firstShader != f.Pos.File && (l.shaders > 1 || strings.Contains(f.firstShader, " -")) {
		notes = append(notes, abi.Note{Message: "in " + f.firstShader})
	}
	if f.pipelines == nil {
		return notes
	}
	text := "in the pipeline " + strconv.Quote(f.pipelines[0])
	if f.permutations > 1 {
		text += fmt.Sprintf(", in %d permutations", f.permutations)
	}
	switch {
	case f.firstPermutation != "" && f.permutations > 1:
		text += ", the first with " + f.firstPermutation
	case f.firstPermutation != "":
		text += ", with " + f.firstPermutation
	}
	const named = 5
	if others := f.pipelines[1:]; len(others) > named {
		text += fmt.Sprintf("; also in %s and %d more", strings.Join(others[:named], ", "), len(others)-named)
	} else if len(others) > 0 {
		text += "; also in " + strings.Join(others, ", ")
	}
	return append(notes, abi.Note{Message: text})
}

// String reads like: 1 error, 2 warnings, 3 accepted.
func (l *Log) String() string {
	text := display.Plural(l.Errors, "error") + ", " + display.Plural(l.Warnings, "warning")
	if l.Accepted > 0 {
		text += fmt.Sprintf(", %d accepted", l.Accepted)
	}
	return text
}

// WriteJSON writes the findings as one object, with the state object if there is one.
func (l *Log) WriteJSON(w io.Writer, state *check.StateObject) error {
	return json.NewEncoder(w).Encode(struct {
		Version     int                `json:"version"`
		Errors      int                `json:"errors"`
		Warnings    int                `json:"warnings"`
		Accepted    int                `json:"accepted,omitzero"`
		Findings    abi.Diagnostics    `json:"findings"`
		StateObject *check.StateObject `json:"stateObject,omitzero"`
		Host        *HostCoverage      `json:"host,omitzero"`
	}{abi.FormatVersion, l.Errors, l.Warnings, l.Accepted, append(abi.Diagnostics{}, l.kept...), state, l.Host})
}
