package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// findings collects the diagnostics of one check, up to [abi.MaxFindings] of each kind.
type findings struct {
	list   abi.Diagnostics
	counts map[findingKind]tally
}

type findingKind struct {
	code     abi.Code
	severity abi.Severity
}

type tally struct{ count, last int }

// A finding adds to the latest diagnostic. It does nothing if that was dropped.
type finding struct{ d *abi.Diagnostic }

func (f *findings) fail(code abi.Code, pos abi.Position, format string, args ...any) finding {
	return f.add(abi.SeverityError, code, pos, format, args...)
}

func (f *findings) warn(code abi.Code, pos abi.Position, format string, args ...any) finding {
	return f.add(abi.SeverityWarning, code, pos, format, args...)
}

func (f *findings) add(severity abi.Severity, code abi.Code, pos abi.Position, format string, args ...any) finding {
	if f.counts == nil {
		f.counts = map[findingKind]tally{}
	}
	kind := findingKind{code, severity}
	t := f.counts[kind]
	if t.count >= abi.MaxFindings {
		if t.count == abi.MaxFindings {
			finding{&f.list[t.last]}.note(abi.Position{}, "more findings of this kind are not listed")
			f.counts[kind] = tally{t.count + 1, t.last}
		}
		return finding{}
	}
	f.counts[kind] = tally{t.count + 1, len(f.list)}
	f.list = append(f.list, abi.Diagnostic{Severity: severity, Code: code, Pos: pos, Message: sprintf(format, args...)})
	return finding{&f.list[len(f.list)-1]}
}

// adopt adds another package's diagnostic. If that names no file, it gets the position home.
func (f *findings) adopt(d abi.Diagnostic, home abi.Position) finding {
	added := f.add(d.Severity, d.Code, place(d.Pos, home), "%s", d.Message)
	if added.kept() {
		added.d.Notes, added.d.Fix = d.Notes, d.Fix
	}
	return added
}

func (f finding) kept() bool { return f.d != nil }

func (f finding) fix(format string, args ...any) finding {
	if f.kept() {
		f.d.Fix = sprintf(format, args...)
	}
	return f
}

func (f finding) note(pos abi.Position, format string, args ...any) finding {
	if f.kept() {
		f.d.Notes = append(f.d.Notes, abi.Note{Pos: pos, Message: sprintf(format, args...)})
	}
	return f
}

// also adds a note that points at the other side of a mismatch, unless that would add nothing.
func (f finding) also(pos abi.Position, format string, args ...any) finding {
	if f.kept() && pos != f.d.Pos && pos != (abi.Position{}) {
		f.note(pos, format, args...)
	}
	return f
}

// maxQuoted is the length at which a name is cut in a finding, where it may be
// repeated hundreds of times.
const maxQuoted = 2048

func clip(text string) string {
	if len(text) <= maxQuoted {
		return text
	}
	return strings.ToValidUTF8(text[:maxQuoted], "") + "..."
}

// sprintf is [fmt.Sprintf] with each string clipped.
func sprintf(format string, args ...any) string {
	clipped := slices.Clone(args)
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			clipped[i] = clip(text)
		}
	}
	return fmt.Sprintf(format, clipped...)
}

// errorIf gives an error for what is certain to be refused, and else a warning.
func errorIf(certain bool) abi.Severity {
	if certain {
		return abi.SeverityError
	}
	return abi.SeverityWarning
}

// place gives pos, or home if pos is empty. If pos lacks only its file, that is taken from home.
func place(pos, home abi.Position) abi.Position {
	if pos == (abi.Position{}) {
		return home
	}
	pos.File = cmp.Or(pos.File, home.File)
	return pos
}

func fileOf(s *abi.Shader) abi.Position { return abi.Position{File: s.File} }

// in gives a place in s: pos if it has one, and else the file.
func in(s *abi.Shader, pos abi.Position) abi.Position { return place(pos, fileOf(s)) }
