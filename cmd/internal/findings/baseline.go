package findings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/jsonlist"
	"github.com/dxabi/dxabi/fast/abi"
)

// CodeBadBaseline is the code of the error for a baseline that cannot be read.
const CodeBadBaseline abi.Code = "bad-baseline"

const (
	baselineVersion = 1
	maxBaselineSize = 32 << 20
	maxBaselineRows = 250_000
)

// A fingerprint identifies a finding. It stays the same when other lines of the file are
// edited or the message is reworded, so it has no line number.
type fingerprint struct {
	File  string   `json:"file,omitzero"`
	Code  abi.Code `json:"code"`
	Names string   `json:"names,omitzero"` // those that the message quotes, sorted
	Text  string   `json:"text,omitzero"`  // of its line, without comments and with single spaces
}

var (
	quotedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|\B'[^' ]+'\B`) })
	comment    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`//.*|/\*.*?\*/`) })
)

// fingerprint gives that of d, with its file as relative names it.
func (l *Log) fingerprint(d abi.Diagnostic, relative func(string) string) fingerprint {
	names := quotedName().FindAllString(d.Message, -1)
	for i, name := range names {
		names[i] = name[1 : len(name)-1]
	}
	if strings.HasPrefix(string(d.Code), "host-") && len(d.Notes) > 0 {
		// The message starts with the struct or member, and the host's line may not be known.
		subject, _, _ := strings.Cut(d.Message, " ")
		names = append(names, subject)
	}
	slices.Sort(names)
	line := d.Excerpt
	if line == "" && l.Files != nil {
		line = l.Files.Line(d.Pos)
	}
	f := fingerprint{
		Code: d.Code, Names: strings.ToValidUTF8(strings.Join(slices.Compact(names), " "), "?"),
		Text: strings.ToValidUTF8(strings.Join(strings.Fields(comment().ReplaceAllString(line, " ")), " "), "?"),
	}
	if d.Pos.File != "" {
		f.File = strings.ToValidUTF8(relative(d.Pos.File), "?")
	}
	return f
}

func (f fingerprint) String() string {
	text := string(f.Code)
	if f.Names != "" {
		text += fmt.Sprintf(" for %q", f.Names)
	}
	if f.File != "" {
		text += " in " + f.File
	}
	return text
}

func (f fingerprint) compare(g fingerprint) int {
	return cmp.Or(cmp.Compare(f.File, g.File), cmp.Compare(f.Code, g.Code), cmp.Compare(f.Names, g.Names), cmp.Compare(f.Text, g.Text))
}

// A Baseline is a file of accepted findings.
type Baseline struct {
	Path string
	// Relative gives the name of a file relative to the baseline's folder, with slashes.
	Relative func(file string) string
	// Update accepts every finding, so that Encode gives a baseline of this run.
	Update bool

	unmatched, matched map[fingerprint]int
}

// A baselineFile is the stored form.
type baselineFile struct {
	Version  int           `json:"version"`
	Findings []baselineRow `json:"findings"`
}

type baselineRow struct {
	fingerprint
	Count int32 `json:"count,omitzero"` // of findings with the fingerprint, if more than one
}

// Decode reads the contents of b's file. Those of an empty file accept nothing.
// The error is an [abi.Diagnostics].
func (b *Baseline) Decode(data []byte) error {
	b.unmatched, b.matched = map[fingerprint]int{}, map[fingerprint]int{}
	refuse := func(format string, args ...any) error {
		return abi.Diagnostics{{Code: CodeBadBaseline, Pos: abi.Position{File: b.Path}, Message: fmt.Sprintf(format, args...)}}
	}
	text := bytes.TrimSpace(abi.DecodeText(data))
	switch {
	case len(text) == 0:
		return nil
	case len(data) > maxBaselineSize || jsonlist.Measure(text).Items > maxBaselineRows:
		return refuse("the baseline is larger than %d MB or %d findings, which is the limit", maxBaselineSize>>20, maxBaselineRows)
	}
	var file baselineFile
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // The output of check --json looks much like a baseline.
	err := decoder.Decode(&file)
	switch {
	case file.Version > baselineVersion:
		return refuse("the baseline has version %d, and this dxabi reads version %d", file.Version, baselineVersion)
	case err != nil:
		return refuse("this is not a baseline, as --update-baseline writes it: %v", err)
	case file.Version < 1 || file.Findings == nil || decoder.InputOffset() < int64(len(text)):
		return refuse(`this is not a baseline, which is one object with "version" and "findings"`)
	}
	for _, row := range file.Findings {
		b.unmatched[row.fingerprint] += int(max(row.Count, 1))
	}
	return nil
}

// Encode gives the findings that b has accepted in this run, and those that the run
// did not look for. They are sorted and one to a line, so that changes merge well.
func (b *Baseline) Encode() []byte {
	text := fmt.Appendf(nil, `{"version": %d, "findings": [`, baselineVersion)
	for i, f := range slices.SortedFunc(maps.Keys(b.matched), fingerprint.compare) {
		row := baselineRow{fingerprint: f}
		if b.matched[f] > 1 {
			row.Count = int32(min(b.matched[f], 1<<30))
		}
		var line bytes.Buffer
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		encoder.Encode(row) // It has only strings and a number.
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(text, "\n  "...), bytes.TrimSpace(line.Bytes())...)
	}
	return append(text, "\n]}\n"...)
}

// match reports whether b accepts one more finding with the fingerprint. An update
// accepts a new one only if mayAdd is set.
func (b *Baseline) match(f fingerprint, mayAdd bool) bool {
	switch {
	case b.unmatched[f] > 0:
		b.unmatched[f]--
	case !b.Update || !mayAdd:
		return false
	}
	b.matched[f]++
	return true
}

// finish keeps the entries that the run did not look for, and gives the others that matched
// nothing. An update drops those silently.
func (b *Baseline) finish(covers Coverage) (stale []fingerprint) {
	for _, f := range slices.SortedFunc(maps.Keys(b.unmatched), fingerprint.compare) {
		switch {
		case b.unmatched[f] == 0:
		case !covers(f.Code, f.File):
			b.matched[f] += b.unmatched[f]
		case !b.Update:
			stale = append(stale, f)
		}
	}
	clear(b.unmatched)
	return stale
}
