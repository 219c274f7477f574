package bindtable

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// maxTitleRows is how many rows may stand above the headings, empty lines aside.
const maxTitleRows = 64

// parseSaved reads a file that DXC refuses. strict holds DXC's reasons.
func (t *Table) parseSaved(strict report, data []byte) report {
	if len(data) > abi.MaxSpreadsheetSize {
		if strict.room(abi.SeverityError) {
			strict.list = append(strict.list, tooLarge(strict.file, "a table that is not in DXC's dialect", abi.MaxSpreadsheetSize))
		}
		return strict
	}
	text := abi.DecodeText(data)
	// A byte order mark alone does not change what a file means.
	r := t.parseStrict(strict.file, text)
	if r.failed() {
		r = t.parseSheet(r, text)
	}
	if r.failed() {
		return r
	}
	refusal := strict.firstError()
	if len(text) != len(data) {
		refusal = abi.Diagnostic{Pos: abi.Position{File: strict.file, Line: 1, Column: 1}, Message: "it starts with a byte order mark"}
	}
	r.counts[abi.SeverityWarning]++
	r.list = slices.Insert(r.list, 0, abi.Diagnostic{
		Severity: abi.SeverityWarning, Code: CodeNotForDXC, Pos: refusal.Pos,
		Message: "read as a spreadsheet; DXC would refuse this file (" + refusal.Message + ")",
		Fix:     "write one that DXC accepts with: dxabi bindings --csv -o NEW.csv " + strict.file,
	})
	return r
}

func (r *report) firstError() abi.Diagnostic {
	return r.list[slices.IndexFunc(r.list, func(d abi.Diagnostic) bool { return d.Severity == abi.SeverityError })]
}

// A sheet reads standard CSV with one separator.
type sheet struct {
	filler
	csv   *csv.Reader
	lines []int // the offset of each
}

// parseSheet reads text with the first separator under which a row has the headings.
func (t *Table) parseSheet(strict report, text []byte) report {
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	s := sheet{filler: t.newFiller(strict.file, text)}
	s.lenient = true
	offset := 0
	for line := range bytes.Lines(text) {
		s.lines = append(s.lines, offset)
		offset += len(line)
	}
	var closest headingRow
	for _, separator := range ",;\t" {
		s.csv = csv.NewReader(bytes.NewReader(text))
		s.csv.Comma, s.csv.TrimLeadingSpace = separator, separator != '\t'
		s.csv.FieldsPerRecord, s.csv.ReuseRecord = -1, true
		if s.findHeadings(&closest) {
			s.rows()
			return s.report
		}
	}
	if closest.seen == 0 || strict.firstError().Code != CodeHeadings {
		return strict // It is no spreadsheet, so DXC's error is the more useful one.
	}
	s.fail(CodeHeadings, closest.at, closest.seen.missing())
	return s.report
}

// A headingRow is a row with some of the known headings.
type headingRow struct {
	seen columnSet
	at   place
}

func (s *sheet) place(line, column int) place {
	return place{s.lines[min(line, len(s.lines))-1], int32(line), int32(column)}
}

func (s *sheet) cellPlace(i int) place { return s.place(s.csv.FieldPos(i)) }

// findHeadings reads up to the first row that has all three, and otherwise keeps
// in closest the row that has most.
func (s *sheet) findHeadings(closest *headingRow) bool {
	for range maxTitleRows + 1 {
		cells, err := s.csv.Read()
		if err != nil {
			continue // A title need not be well quoted.
		}
		var seen columnSet
		columns, repeated := s.table.columns[:0], -1
		for i, cell := range cells {
			c := looseColumnOf(cell)
			if seen&(1<<c) != 0 && repeated < 0 {
				repeated = i
			}
			seen |= 1 << c & allColumns
			columns = append(columns, c)
		}
		s.table.columns = columns
		if seen == allColumns {
			if repeated >= 0 {
				s.fail(CodeHeadings, s.cellPlace(repeated), "the heading "+headings[columns[repeated]]+" is given twice")
			}
			return true
		}
		if bits.OnesCount8(uint8(seen)) > bits.OnesCount8(uint8(closest.seen)) {
			*closest = headingRow{seen, s.cellPlace(0)}
		}
	}
	return false
}

// looseColumnOf also takes headings like "Resource Name" and "resource_name".
func looseColumnOf(heading string) column {
	return columnOf(bytes.Map(func(r rune) rune {
		if strings.ContainsRune(" \u00a0\t\n_-", r) {
			return -1
		}
		return r
	}, []byte(heading)))
}

func (s *sheet) rows() {
	if s.failed() {
		return
	}
	for {
		cells, err := s.csv.Read()
		if err == io.EOF {
			return
		}
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			s.fail(CodeSyntax, s.place(malformed.Line, malformed.Column), malformed.Err.Error())
			return
		}
		s.row(cells)
	}
}

func (s *sheet) row(cells []string) {
	columns := s.table.columns
	var known [ignoredColumn]string
	last := s.cellPlace(len(cells) - 1)
	places := [...]place{last, last, last} // for the cells that a short row lacks
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		switch {
		case i >= len(columns) && cell != "":
			s.fail(CodeRowLength, s.cellPlace(i), fmt.Sprintf("this row has more cells than the %d headings", len(columns)))
			return
		case i < len(columns) && columns[i] != ignoredColumn:
			known[columns[i]], places[columns[i]] = cell, s.cellPlace(i)
		}
	}
	binding, space := strings.ToLower(known[bindingColumn]), strings.ToLower(known[spaceColumn])
	empty := known == [ignoredColumn]string{}
	comment := strings.HasPrefix(cells[0], "#") && binding == ""
	if empty || comment || binding == "binding" && space == "space" {
		return
	}
	space = strings.TrimSpace(strings.TrimPrefix(space, "space"))
	space = strings.TrimSuffix(space, ".0") // as a column of floats is saved
	s.fill(nameColumn, []byte(known[nameColumn]), places[nameColumn])
	s.fill(bindingColumn, []byte(binding), places[bindingColumn])
	s.fill(spaceColumn, []byte(space), places[spaceColumn])
	s.commit(s.cellPlace(0))
}
