package bindtable

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A column says what the cells under one heading are.
type column uint8

const (
	nameColumn column = iota
	bindingColumn
	spaceColumn
	ignoredColumn
)

var headings = [ignoredColumn]string{"ResourceName", "Binding", "Space"}

func columnOf(heading []byte) column {
	for c, known := range headings {
		// Comparing lengths excludes Unicode letters that fold to an ASCII s.
		if len(heading) == len(known) && bytes.EqualFold(heading, []byte(known)) {
			return column(c)
		}
	}
	return ignoredColumn
}

// A columnSet has a bit for each known column.
type columnSet uint8

const allColumns columnSet = 1<<ignoredColumn - 1

// missing builds the error for missing headings.
func (s columnSet) missing() string {
	var names []string
	for c, name := range headings {
		if s&(1<<c) == 0 {
			names = append(names, name)
		}
	}
	return "a table needs the headings ResourceName, Binding and Space; this one has no " + strings.Join(names, " or ")
}

// classOfLetter is each register letter's class plus one.
var classOfLetter = [256]abi.Class{
	't': abi.ClassSRV + 1, 'u': abi.ClassUAV + 1, 'b': abi.ClassCBV + 1, 's': abi.ClassSampler + 1,
}

// A filler turns the cells that either dialect's reader finds into rows of a table.
type filler struct {
	report
	table *Table
	// lenient accepts any number of digits, if the value fits in 32 bits.
	lenient bool

	// The current row.
	name     []byte
	class    abi.Class
	register uint32
	space    uint32
}

// fill reads a cell into the current row.
func (f *filler) fill(c column, cell []byte, at place) {
	switch c {
	case nameColumn:
		f.name = cell
	case bindingColumn:
		if len(cell) == 0 || classOfLetter[cell[0]] == 0 {
			f.refuse(CodeBinding, cell, at, "is not a binding: expected b, s, t or u and a number, as in t3")
			return
		}
		f.class = classOfLetter[cell[0]] - 1
		f.register = f.number(CodeBinding, cell, cell[1:], at)
	case spaceColumn:
		f.space = f.number(CodeSpace, cell, cell, at)
	}
}

func (f *filler) refuse(code abi.Code, cell []byte, at place, why string) {
	if !f.room(abi.SeverityError) {
		return
	}
	what := "an empty cell"
	if len(cell) > 0 {
		what = fmt.Sprintf("%.80q", cell)
	}
	f.add(abi.SeverityError, code, at, what+" "+why)
}

// number reads the number that ends a cell.
func (f *filler) number(code abi.Code, cell, text []byte, at place) uint32 {
	base, digits := splitBase(text)
	bareOctal := base == 8 && len(digits) == len(text)
	value, ok := parseDigits(digits, base)
	// DXC judges the range by the most bits that so many digits could need.
	width := len(bytes.TrimLeft(digits, "0")) * bits.Len8(base-1)
	switch {
	case !ok && bareOctal && len(bytes.Trim(digits, "0123456789")) == 0:
		f.refuse(code, cell, at, "has a leading 0, so DXC reads it as octal, which has no 8 or 9; leave the 0 out")
	case !ok && code == CodeBinding:
		f.refuse(code, cell, at, "is not a binding: expected a number after the letter, as in t3")
	case !ok:
		f.refuse(code, cell, at, "is not a space: expected a number, as in 0")
	case value > math.MaxUint32:
		f.refuse(CodeRange, cell, at, "does not fit in 32 bits")
	case width > 32 && !f.lenient:
		f.refuse(CodeRange, cell, at, "has more digits than DXC takes; write it in hexadecimal")
	case bareOctal && value >= 8 && f.room(abi.SeverityWarning):
		d := f.add(abi.SeverityWarning, CodeOctal, at, fmt.Sprintf("%.80q is read as octal, which makes it %d", cell, value))
		d.Fix = "leave out the leading 0, or write 0o if octal is meant"
	}
	return uint32(value)
}

func splitBase(text []byte) (base uint8, digits []byte) {
	if len(text) < 2 || text[0] != '0' {
		return 10, text
	}
	switch text[1] {
	case 'x':
		return 16, text[2:]
	case 'b':
		return 2, text[2:]
	case 'o':
		return 8, text[2:]
	}
	return 8, text
}

// parseDigits gives 2³² for anything larger.
func parseDigits(digits []byte, base uint8) (value uint64, ok bool) {
	for _, c := range digits {
		digit := c - '0'
		if digit > 9 {
			digit = min(c|0x20-'a', 26) + 10
		}
		if digit >= base {
			return 0, false
		}
		value = min(value*uint64(base)+uint64(digit), math.MaxUint32+1)
	}
	return value, len(digits) > 0
}

// commit adds the current row, which starts at the given place, to the table. After an
// error the table is of no use, and the row may be half read.
func (f *filler) commit(at place) {
	if f.failed() {
		return
	}
	r, existed := f.table.slot(f.table.names.Intern(f.name), f.class)
	if existed {
		f.duplicate(r, at)
	}
	r.register, r.space, r.line, r.column = abi.Register(f.register), abi.Space(f.space), at.line, at.column
}

func (f *filler) duplicate(earlier *row, at place) {
	if f.room(abi.SeverityWarning) {
		d := f.add(abi.SeverityWarning, CodeDuplicateRow, at,
			fmt.Sprintf("%.80q has a second %c row, which replaces the first", f.name, f.class.Letter()))
		d.Notes = []abi.Note{{
			Pos:     f.table.position(earlier),
			Message: fmt.Sprintf("the earlier row gave it %c%d, space %d", f.class.Letter(), earlier.register, earlier.space),
		}}
	}
}
