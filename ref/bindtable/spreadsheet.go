package bindtable

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readSaved reads a file that DXC refuses: decoded and in DXC's dialect if it can,
// or else as standard CSV.
func readSaved(file string, data []byte, strict reading) (*Table, abi.Diagnostics) {
	if len(data) > abi.MaxSpreadsheetSize {
		strict.fail("table-too-large", abi.Position{File: file}, "too large")
		return strict.result()
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return strict.result()
	}
	r := readStrict(file, text)
	if r.firstError() != nil {
		r = readSheet(file, text, r)
	}
	table, diagnostics := r.result()
	if r.firstError() != nil {
		return table, diagnostics
	}
	var refusal log
	at := strict.firstError().Pos
	if len(text) != len(data) { // DXC refuses it because of the byte order mark.
		at.Line, at.Column = 1, 1
	}
	refusal.warn("table-not-for-dxc", at, "DXC would refuse this file")
	return table, append(abi.Diagnostics(refusal), diagnostics...)
}

// A record is a row of standard CSV, or what is wrong with it.
type record struct {
	cells     []string
	places    []abi.Position
	malformed *abi.Position
}

func records(file, text string, separator rune) (all []record) {
	reader := csv.NewReader(strings.NewReader(lineEnd.ReplaceAllString(text, "\n")))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	position := func(line, column int) abi.Position {
		return abi.Position{File: file, Line: int32(line), Column: int32(column)}
	}
	for {
		cells, err := reader.Read()
		if err == io.EOF {
			return all
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			all = append(all, record{malformed: new(position(bad.Line, bad.Column))})
			continue
		}
		rec := record{cells: cells}
		for i := range cells {
			rec.places = append(rec.places, position(reader.FieldPos(i)))
		}
		all = append(all, rec)
	}
}

var (
	lineEnd   = regexp.MustCompile(`\r\n?`)
	wordBreak = regexp.MustCompile("[ \u00a0\t\n_-]")
)

const maxTitleRows = 64

// readSheet takes the first separator with which one of the first rows has all the headings.
func readSheet(file, text string, strict reading) reading {
	r := reading{anyDigits: true}
	var most int
	var closest abi.Position
	for _, separator := range ",;\t" {
		rows := records(file, text, separator)
		for i, row := range rows[:min(len(rows), maxTitleRows+1)] {
			var headings []string
			for _, cell := range row.cells {
				headings = append(headings, lowerASCII(wordBreak.ReplaceAllString(cell, "")))
			}
			switch n := countRequired(headings); {
			case n == len(required):
				r.sheet(headings, row.places, rows[i+1:])
				return r
			case n > most:
				most, closest = n, row.places[0]
			}
		}
	}
	if most == 0 || strict.firstError().Code != "table-headings" {
		return strict
	}
	r.fail("table-headings", closest, "missing heading")
	return r
}

func (r *reading) sheet(headings []string, places []abi.Position, rows []record) {
	for i, heading := range headings {
		if slices.Contains(required, heading) && slices.Index(headings, heading) < i {
			r.fail("table-headings", places[i], "repeated heading")
			return
		}
	}
	for _, row := range rows {
		if row.malformed != nil {
			r.fail("table-syntax", *row.malformed, "misplaced quote")
			return
		}
		r.sheetRow(headings, row)
	}
}

func (r *reading) sheetRow(headings []string, row record) {
	for i := len(headings); i < len(row.cells); i++ {
		if strings.TrimSpace(row.cells[i]) != "" {
			r.spoil("table-row-length", row.places[i], "too many cells")
			return
		}
	}
	under := func(heading string) (string, abi.Position) {
		if i := slices.Index(headings, heading); i < len(row.cells) {
			return strings.TrimSpace(row.cells[i]), row.places[i]
		}
		return "", row.places[len(row.places)-1]
	}
	name, _ := under("resourcename")
	binding, bindingAt := under("binding")
	space, spaceAt := under("space")
	binding, space = strings.ToLower(binding), strings.ToLower(space)
	switch {
	case name == "" && binding == "" && space == "": // An empty row.
	case binding == "" && strings.HasPrefix(row.cells[0], "#"): // A comment.
	case binding == "binding" && space == "space": // The headings again.
	default:
		e := Entry{Name: name, Pos: row.places[0]}
		r.interpret(&e, "binding", binding, bindingAt)
		// Both space1 and 1.0 are 1.
		r.interpret(&e, "space", strings.TrimSuffix(strings.TrimSpace(strings.TrimPrefix(space, "space")), ".0"), spaceAt)
		r.add(e)
	}
}
