package findings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
)

// CodeUnusedAcceptance is the code of the warning about a comment, an entry of
// "ignore" or an entry of a baseline that accepts no finding.
const CodeUnusedAcceptance abi.Code = "unused-acceptance"

// commentMark is in every comment that accepts a finding.
const commentMark = "dxabi:"

var (
	ignoreComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?://|/\*).*?\bdxabi:\s*(?i:ignore)\b`) })
	nextCode      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\s*,?\s*)(\w[\w-]*)`) })
)

// codesInComment gives the codes of a line's comment "dxabi: ignore CODE, CODE", which
// any text may follow. If the comment has no code, it gives one that is empty.
func codesInComment(line string, pos abi.Position) (codes []project.Word) {
	if !strings.Contains(line, commentMark) {
		return nil
	}
	span := ignoreComment().FindStringIndex(line)
	if span == nil {
		return nil
	}
	for at := span[1]; ; {
		match := nextCode().FindStringSubmatch(line[at:])
		pos.Column = int32(at) + 1
		if match == nil && codes == nil {
			return []project.Word{{Pos: pos}}
		}
		if match == nil {
			return codes
		}
		code := strings.ToLower(match[2])
		if _, known := rules()[abi.Code(code)]; codes != nil && !known && !(strings.Contains(match[1], ",") && strings.Contains(code, "-")) {
			return codes // The reason starts here.
		}
		pos.Column += int32(len(match[1]))
		codes, at = append(codes, project.Word{Text: code, Pos: pos}), at+len(match[0])
	}
}

// commentsFor gives the codes that comments accept at pos: on its line, or alone on the line above.
func (l *Log) commentsFor(pos abi.Position) []project.Word {
	if l.Files == nil {
		return nil
	}
	pos.File = l.Files.InputName(pos.File)
	codes := codesInComment(l.Files.Line(pos), pos)
	pos.Line--
	if above := l.Files.Line(pos); strings.HasPrefix(strings.TrimSpace(above), "//") {
		codes = append(codes, codesInComment(above, pos)...)
	}
	return codes
}

// accepts reports whether a comment or the project accepts d, and notes each acceptance that does.
func (l *Log) accepts(d abi.Diagnostic, origin Origin) (accepted bool) {
	for _, code := range slices.Concat(l.commentsFor(d.Pos), origin.Ignore, l.Ignore) {
		if code.Text == string(d.Code) && code.Text != "" {
			if l.used == nil {
				l.used = map[project.Word]bool{}
			}
			l.used[code], accepted = true, true
		}
	}
	return accepted
}

// A Coverage says what a run has looked for. An acceptance of anything else may well be needed.
type Coverage func(code abi.Code, file string) bool

// ReportUnused warns of the acceptances that matched nothing, although the run
// looked for what they accept: comments, the given entries of "ignore", and the baseline's.
func (l *Log) ReportUnused(ignore []project.Word, comments, baseline Coverage) {
	var list abi.Diagnostics
	warn := func(pos abi.Position, message, fix string) {
		list = append(list, abi.Diagnostic{Severity: abi.SeverityWarning, Code: CodeUnusedAcceptance, Pos: pos, Message: message, Fix: fix})
	}
	review := func(code project.Word, what string) {
		if !l.used[code] && code.Text != string(CodeUnusedAcceptance) && comments(abi.Code(code.Text), code.Pos.File) {
			warn(code.Pos, fmt.Sprintf("%s accepts %q, and there is no such finding", what, code.Text), "remove it")
		}
	}
	for _, code := range ignore {
		review(code, `this entry of "ignore"`)
	}
	for _, file := range l.Files.Containing(commentMark) {
		if project.Is(file) { // A project file may mention such comments in its own comments.
			continue
		}
		for i, line := range l.Files.Lines(file) {
			for _, code := range codesInComment(line, abi.Position{File: file, Line: int32(i + 1)}) {
				if err := CheckCode(code.Text); err != nil {
					warn(code.Pos, "this comment accepts nothing: "+err.Error(), "write it as: // dxabi: ignore CODE")
				} else {
					review(code, "this comment")
				}
			}
		}
	}
	if l.Baseline != nil {
		for _, entry := range l.Baseline.finish(baseline) {
			warn(abi.Position{File: l.Baseline.Path}, "the baseline accepts "+entry.String()+", and there is no such finding any more", "run the same command with --update-baseline")
		}
	}
	l.Add(list, false)
}
