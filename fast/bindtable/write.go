package bindtable

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// ErrUnwritable is the error for a name that is not written as CSV: one with a
// quote or semicolon, which DXC's dialect cannot hold; one with a control
// character or invalid UTF-8; or one that a spreadsheet would run as a formula.
// No name that HLSL allows is among them.
var ErrUnwritable = errors.New("the name cannot be written in a binding table")

// AppendCSV appends the table in DXC's dialect, in the order of [Table.All].
// On [ErrUnwritable] it returns dst as it was.
func (t *Table) AppendCSV(dst []byte) ([]byte, error) {
	out := append(dst, "ResourceName,Binding,Space\n"...)
	for e := range t.All() {
		if err := checkName(e.Name); err != nil {
			return dst, err
		}
		out = append(appendRow(out, e, []column{nameColumn, bindingColumn, spaceColumn}), '\n')
	}
	return out, nil
}

// ExtendCSV gives a copy of text, a table in DXC's dialect, followed by a row for
// each entry whose name and class it lacks. The new rows follow its columns and
// line ends, so notes in other columns are kept. The error is [ErrUnwritable], or
// the [abi.Diagnostics] of text.
func (t *Table) ExtendCSV(file string, text []byte) ([]byte, error) {
	var old Table
	if _, err := old.Parse(file, text, Strict); err != nil {
		return nil, err
	}
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	var rows []byte
	for e := range t.All() {
		if _, ok := old.Lookup(string(e.Name), e.Class); ok {
			continue
		}
		if err := checkName(e.Name); err != nil {
			return nil, err
		}
		rows = append(appendRow(rows, e, old.columns), newline...)
	}
	if len(rows) == 0 {
		return bytes.Clone(text), nil
	}
	// The new rows go before the NUL, after which DXC reads nothing.
	read, _, _ := bytes.Cut(text, []byte{0})
	return append(append(endLastRow(bytes.Clone(read), newline), rows...), text[len(read):]...), nil
}

// endLastRow ends text with a line end. A cell that runs to the end of the text may
// leave its quotes open and keeps its trailing spaces, so it is put in quotes.
func endLastRow(text []byte, newline string) []byte {
	row := text[bytes.LastIndexAny(text, ";\r\n")+1:]
	cell := bytes.TrimLeft(row[bytes.LastIndexByte(row, ',')+1:], " \t")
	switch {
	case bytes.Count(row, []byte(`"`))%2 == 1:
		text = append(text, '"')
	case !bytes.Contains(cell, []byte(`"`)) && len(bytes.TrimRight(cell, " \t")) < len(cell):
		text = append(slices.Insert(text, len(text)-len(cell), '"'), '"')
	}
	if text[len(text)-1] != '\n' {
		text = append(text, newline...)
	}
	return text
}

func checkName(name []byte) error {
	trimmed := bytes.TrimSpace(name)
	formula := len(trimmed) > 0 && bytes.ContainsAny(trimmed[:1], "=+-@")
	if formula || bytes.ContainsFunc(name, func(r rune) bool {
		return r == '"' || r == ';' || r == utf8.RuneError || !unicode.IsGraphic(r)
	}) {
		return fmt.Errorf("%.80q: %w", name, ErrUnwritable)
	}
	return nil
}

func appendRow(dst []byte, e Entry, columns []column) []byte {
	for i, c := range columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		switch c {
		case nameColumn:
			dst = appendText(dst, e.Name)
		case bindingColumn:
			dst = appendNumber(append(dst, e.Class.Letter()), uint32(e.Register))
		case spaceColumn:
			dst = appendNumber(dst, uint32(e.Space))
		default:
			dst = appendText(dst, nil)
		}
	}
	return dst
}

// appendText quotes an empty cell too, since DXC takes a bare one at the end of a
// row for a trailing comma.
func appendText(dst, text []byte) []byte {
	if len(text) > 0 && !bytes.ContainsAny(text, ", ") {
		return append(dst, text...)
	}
	return append(append(append(dst, '"'), text...), '"')
}

// appendNumber turns to hexadecimal where DXC would refuse the decimal digits.
func appendNumber(dst []byte, n uint32) []byte {
	if n > 99_999_999 {
		return strconv.AppendUint(append(dst, "0x"...), uint64(n), 16)
	}
	return strconv.AppendUint(dst, uint64(n), 10)
}
