// Package findings gathers the diagnostics of a check, and writes them as JSON
// or SARIF.
package findings

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
)

// A Log applies the user's settings to diagnostics, and counts what is left.
type Log struct {
	Ignored []string // codes to drop
	Werror  bool     // warnings become errors
	Keep    bool     // keep the findings, for WriteJSON or WriteSARIF

	// Show, if not nil, is given the findings that are left.
	Show func(abi.Diagnostics)

	Host *HostCoverage // set if the host's structs were checked

	Errors, Warnings int
	kept             abi.Diagnostics
	seen             map[identity]bool
}

// An identity makes one finding of a fault in a header that many shaders include.
type identity struct {
	severity abi.Severity
	code     abi.Code
	pos      abi.Position
	message  string
}

// maxSeen keeps memory flat over any number of shaders, at the cost of a repeat.
const maxSeen = 1 << 14

// Add counts the diagnostics of one input and shows them. The errors of
// an input that was refused cannot be ignored, since nothing of it was checked.
func (l *Log) Add(list abi.Diagnostics, refused bool) {
	var shown abi.Diagnostics
	for _, d := range list {
		id := identity{d.Severity, d.Code, d.Pos, d.Message}
		if l.seen[id] || slices.Contains(l.Ignored, string(d.Code)) && !(refused && d.Severity == abi.SeverityError) {
			continue
		}
		if l.seen == nil || len(l.seen) == maxSeen {
			l.seen = map[identity]bool{}
		}
		l.seen[id] = true
		if l.Werror {
			d.Severity = abi.SeverityError
		}
		if d.Severity == abi.SeverityError {
			l.Errors++
		} else {
			l.Warnings++
		}
		shown = append(shown, d)
	}
	if l.Keep {
		l.kept = append(l.kept, shown...)
	}
	if l.Show != nil {
		l.Show(shown)
	}
}

// String reads like: 1 error, 2 warnings.
func (l *Log) String() string {
	return display.Plural(l.Errors, "error") + ", " + display.Plural(l.Warnings, "warning")
}

// WriteJSON writes the findings as one object, with the state object if there is one.
func (l *Log) WriteJSON(w io.Writer, state *check.StateObject) error {
	return json.NewEncoder(w).Encode(struct {
		Version     int                `json:"version"`
		Errors      int                `json:"errors"`
		Warnings    int                `json:"warnings"`
		Findings    abi.Diagnostics    `json:"findings"`
		StateObject *check.StateObject `json:"stateObject,omitzero"`
		Host        *HostCoverage      `json:"host,omitzero"`
	}{abi.FormatVersion, l.Errors, l.Warnings, append(abi.Diagnostics{}, l.kept...), state, l.Host})
}
