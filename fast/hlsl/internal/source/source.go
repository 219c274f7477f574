// Package source is what the stages of the HLSL front end know of the text they
// work on: its names, its positions, and the diagnostics found in it so far.
//
// A [Text] serves one goroutine. The strings and diagnostics that it gives out
// belong to the caller.
package source

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/intern"
)

// A Text is one preprocessed translation unit.
type Text struct {
	*pp.Preprocessor
	Strings intern.Strings

	file     string
	findings []*finding // pointers, since working out the fix of one may add others
	shown    []*finding // in the order in which they were first shown
	known    map[place]Fault
	errors   int
	warnings int
	budget
}

// A Fault is something that was not understood, in a place where that may not
// matter. It becomes an error if [Text.Raise] finds that it does. Zero is none.
type Fault int32

type finding struct {
	abi.Diagnostic
	pos   pp.Pos // if not zero, the diagnostic is yet to be located
	shown bool
}

type place struct {
	pos  pp.Pos
	code abi.Code
}

// Reset starts on the unit whose main file is named file.
func (t *Text) Reset(file string) {
	clear(t.findings)
	clear(t.shown)
	clear(t.known)
	t.shown, t.budget = t.shown[:0], budget{steps: abi.MaxParseSteps}
	t.file, t.findings, t.errors, t.warnings = file, t.findings[:0], 0, 0
}

// Name gives the spelling of a symbol.
func (t *Text) Name(sym pp.Symbol) string { return t.Strings.String(t.Bytes(sym)) }

// Failed reports whether there has been an error.
func (t *Text) Failed() bool { return t.errors > 0 }

// Full reports whether there are as many errors as are worth reporting.
func (t *Text) Full() bool { return t.errors >= abi.MaxSourceDiagnostics }

// Add records diagnostics that are complete.
func (t *Text) Add(list ...abi.Diagnostic) {
	for _, d := range list {
		t.findings = append(t.findings, &finding{Diagnostic: d})
		t.show(Fault(len(t.findings)), d.Severity)
	}
}

// Error reports an error at pos, or in the main file as a whole if pos is zero.
// The result may be given notes and a fix.
func (t *Text) Error(pos pp.Pos, code abi.Code, format string, args ...any) *abi.Diagnostic {
	return t.show(t.Fault(pos, code, format, args...), abi.SeverityError)
}

// Warn is like [Text.Error] for a warning.
func (t *Text) Warn(pos pp.Pos, code abi.Code, format string, args ...any) *abi.Diagnostic {
	return t.show(t.Fault(pos, code, format, args...), abi.SeverityWarning)
}

// Fault records a problem without showing it. One place has one fault of each
// code, however many instances of a template run into it.
func (t *Text) Fault(pos pp.Pos, code abi.Code, format string, args ...any) Fault {
	if f, ok := t.known[place{pos, code}]; ok && pos != 0 {
		return f
	}
	if t.known == nil {
		t.known = map[place]Fault{}
	}
	d := abi.Diagnostic{Code: code, Pos: abi.Position{File: t.file}, Message: fmt.Sprintf(format, args...)}
	t.findings = append(t.findings, &finding{Diagnostic: d, pos: pos})
	t.known[place{pos, code}] = Fault(len(t.findings))
	return Fault(len(t.findings))
}

// Mention shows a fault as a warning, unless it is already an error.
func (t *Text) Mention(f Fault) *abi.Diagnostic { return t.show(f, abi.SeverityWarning) }

// Raise makes a fault an error.
func (t *Text) Raise(f Fault) *abi.Diagnostic { return t.show(f, abi.SeverityError) }

// show reports a fault. If it was reported before, or the limit on diagnostics is reached, the
// diagnostic that it returns is a dummy.
func (t *Text) show(fault Fault, severity abi.Severity) *abi.Diagnostic {
	f, count := t.findings[fault-1], &t.errors
	if severity == abi.SeverityWarning {
		count = &t.warnings
	}
	if f.shown && f.Severity <= severity || *count >= abi.MaxSourceDiagnostics {
		return new(abi.Diagnostic)
	}
	*count++
	if f.pos != 0 {
		f.Diagnostic, f.pos = t.Errorf(f.pos, f.Code, "%s", f.Message), 0
	}
	if !f.shown {
		t.shown = append(t.shown, f)
	}
	f.shown, f.Severity = true, severity
	return &f.Diagnostic
}

// Also adds to d a note about another place involved.
func (t *Text) Also(d *abi.Diagnostic, pos pp.Pos, format string, args ...any) {
	if pos != 0 && d.Code != "" {
		d.Notes = append(d.Notes, t.Note(pos, fmt.Sprintf(format, args...)))
	}
}

// Diagnostics gives what has been shown, in the order found.
func (t *Text) Diagnostics() (list abi.Diagnostics) {
	for _, f := range t.shown {
		list = append(list, f.Diagnostic)
	}
	return list
}

// Locate completes a diagnostic from another package with its lines of text and
// its chain of includes. Its positions are looked for among places, and it is
// put at fallback if it has none.
func (t *Text) Locate(d abi.Diagnostic, fallback pp.Pos, places []pp.Pos) abi.Diagnostic {
	if t.Full() {
		return d
	}
	find := func(want abi.Position) pp.Pos {
		for _, pos := range slices.Backward(places) { // it is most likely a recent one
			if pos != 0 && t.Position(pos) == want {
				return pos
			}
		}
		return 0
	}
	for i, note := range d.Notes {
		if pos := find(note.Pos); pos != 0 {
			d.Notes[i] = t.Note(pos, note.Message)
		}
	}
	pos := fallback
	if d.Pos != (abi.Position{}) {
		pos = find(d.Pos)
	} else {
		d.Pos.File = t.file
	}
	if pos != 0 {
		located := t.Errorf(pos, d.Code, "")
		d.Pos, d.Excerpt, d.Notes = located.Pos, located.Excerpt, append(located.Notes, d.Notes...)
	}
	return d
}
