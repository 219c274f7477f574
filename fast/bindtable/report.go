package bindtable

import (
	"bytes"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// The codes of errors.
const (
	CodeSyntax    abi.Code = "table-syntax"     // a misplaced quote, or no text at all
	CodeHeadings  abi.Code = "table-headings"   // a heading is missing or repeated
	CodeRowLength abi.Code = "table-row-length" // too few cells, or too many
	CodeBinding   abi.Code = "table-binding"    // not a class letter and a number
	CodeSpace     abi.Code = "table-space"      // not a number
	CodeRange     abi.Code = "table-range"      // a number with too many digits
	CodeMetadata  abi.Code = "table-metadata"   // malformed !dx.binding.table
	CodeTooLarge  abi.Code = "table-too-large"  // past abi.MaxTableSize or abi.MaxSpreadsheetSize
)

// The codes of warnings.
const (
	CodeUnknownColumn abi.Code = "table-unknown-column" // a column that is ignored
	CodeDuplicateRow  abi.Code = "table-duplicate-row"  // a row that replaces an earlier one
	CodeOctal         abi.Code = "table-octal"          // such as 010, which is eight
	CodeTextAfterNUL  abi.Code = "table-text-after-nul" // rows that are never read
	CodeUnmatchedRow  abi.Code = "table-unmatched-row"  // a row for no resource of the shader
	CodeNotForDXC     abi.Code = "table-not-for-dxc"    // read as a spreadsheet; DXC would refuse it
	CodeMore          abi.Code = "table-more"           // counts those past abi.MaxTableDiagnostics
)

// A place is a position in the text being read, with the offset of a byte on its line.
type place struct {
	offset       int
	line, column int32
}

// A report collects the diagnostics for one text.
type report struct {
	file   string
	text   []byte
	list   abi.Diagnostics
	counts [2]int // by severity, those left out included
}

func (r *report) failed() bool { return r.counts[abi.SeverityError] > 0 }

// room counts a diagnostic and reports whether to add it. Asking first avoids formatting a
// million messages for a million bad rows.
func (r *report) room(s abi.Severity) bool {
	r.counts[s]++
	return r.counts[s] <= abi.MaxTableDiagnostics
}

func (r *report) add(s abi.Severity, code abi.Code, at place, message string) *abi.Diagnostic {
	r.list = append(r.list, abi.Diagnostic{
		Severity: s, Code: code, Pos: r.position(at), Message: message, Excerpt: r.excerpt(at),
	})
	return &r.list[len(r.list)-1]
}

// fail reports an error.
func (r *report) fail(code abi.Code, at place, message string) {
	if r.room(abi.SeverityError) {
		r.add(abi.SeverityError, code, at, message)
	}
}

func (r *report) position(at place) abi.Position {
	return abi.Position{File: r.file, Line: at.line, Column: at.column}
}

// excerpt gives the line at a place, unless it is too long to show. Carriage
// returns are left out, as columns do not count them.
func (r *report) excerpt(at place) string {
	const longest = 400
	start := bytes.LastIndexByte(r.text[:at.offset], '\n') + 1
	line, _, _ := bytes.Cut(r.text[start:], []byte("\n"))
	if at.line == 0 || len(line) > longest {
		return ""
	}
	return string(bytes.ReplaceAll(line, []byte("\r"), nil))
}

// diagnostics gives the list, with a last line for what was left out of it.
func (r *report) diagnostics() abi.Diagnostics {
	if more := r.counts[0] + r.counts[1] - len(r.list); more > 0 {
		r.add(abi.SeverityWarning, CodeMore, place{}, fmt.Sprintf("%d more problems in this table are not shown", more))
	}
	return r.list
}
