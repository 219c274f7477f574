package abi

import (
	"fmt"
	"strconv"
	"strings"
)

// A Position is a place in a text file. Line and Column count from 1, Column in
// bytes; they are zero where only the file is known.
type Position struct {
	File   string `json:"file,omitzero"`
	Line   int32  `json:"line,omitzero"`
	Column int32  `json:"column,omitzero"`
}

// String gives FILE:LINE:COL, or as much of it as is known.
func (p Position) String() string {
	text := p.File
	for _, n := range [...]int32{p.Line, p.Column} {
		if n <= 0 {
			break
		}
		text += ":" + strconv.Itoa(int(n))
	}
	return strings.TrimPrefix(text, ":")
}

// A Severity says whether a [Diagnostic] is a failure.
type Severity uint8

// The severities.
const (
	SeverityError   Severity = iota // DXC or the runtime refuses this, or dxabi cannot understand it
	SeverityWarning                 // accepted, and probably not what was meant
)

var severityNames = [...]string{
	"error", "warning",
}

// String gives the name used in JSON.
func (s Severity) String() string { return enumName(severityNames[:], s) }

// MarshalText implements [encoding.TextMarshaler].
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Severity) UnmarshalText(text []byte) error {
	return parseEnum(severityNames[:], "severity", text, s)
}

// A Code is the stable name of a kind of diagnostic, such as "register-overlap".
type Code string

// A Diagnostic is one problem in text input, or one finding of a check.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Pos      Position `json:"position,omitzero"`
	Message  string   `json:"message"`
	Excerpt  string   `json:"excerpt,omitzero"` // the source line at Pos, if it is available
	Notes    []Note   `json:"notes,omitempty"`
	Fix      string   `json:"fix,omitzero"` // how to fix it
}

// A Note points at another place involved in a [Diagnostic].
type Note struct {
	Pos     Position `json:"position,omitzero"`
	Message string   `json:"message"`
	Excerpt string   `json:"excerpt,omitzero"`
}

// Error reads like: lights.hlsl:12:18: error: "range" overlaps "color".
func (d Diagnostic) Error() string {
	if d.Pos == (Position{}) {
		return fmt.Sprintf("%s: %s", d.Severity, d.Message)
	}
	return fmt.Sprintf("%s: %s: %s", d.Pos, d.Severity, d.Message)
}

// Diagnostics is a list of problems in the order found. It is the error that
// readers of text return; errors.As recovers it.
type Diagnostics []Diagnostic

// Err returns the list as an error if it holds anything worse than a warning,
// and otherwise nil.
func (ds Diagnostics) Err() error {
	for i := range ds {
		if ds[i].Severity == SeverityError {
			return ds
		}
	}
	return nil
}

// Error gives one line for each diagnostic.
func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}
