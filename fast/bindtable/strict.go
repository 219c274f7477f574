package bindtable

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A scanner reads DXC's dialect. It goes on after a bad binding or space, and
// stops at any other error.
type scanner struct {
	filler
	offset int
	line   int32
	origin int  // the column is offset-origin; carriage returns move it, as DXC does not count them
	ended  bool // the last cell ended its row
}

func (t *Table) parseStrict(file string, data []byte) report {
	text, unread, _ := bytes.Cut(data, []byte{0})
	s := scanner{filler: t.newFiller(file, text), line: 1, origin: -1}
	s.skipBlanks()
	ok := s.headings()
	plain := slices.Equal(t.columns, []column{nameColumn, bindingColumn, spaceColumn})
	for ok && s.offset < len(text) {
		if plain && !s.failed() {
			s.plainRows()
		}
		ok = s.offset == len(text) || s.row()
	}
	if !s.failed() && len(bytes.Trim(unread, "\x00 \t\r\n")) > 0 && s.room(abi.SeverityWarning) {
		s.add(abi.SeverityWarning, CodeTextAfterNUL, s.here(), "a NUL byte ends the table here; the text after it is ignored")
	}
	return s.report
}

func (s *scanner) here() place { return place{s.offset, s.line, int32(s.offset - s.origin)} }

// peek gives the next byte, or NUL at the end.
func (s *scanner) peek() byte {
	if s.offset < len(s.text) {
		return s.text[s.offset]
	}
	return 0
}

func endsRow(c byte) bool { return c == '\n' || c == '\r' || c == ';' || c == 0 }

func (s *scanner) skipSpaces() {
	for s.peek() == ' ' || s.peek() == '\t' {
		s.offset++
	}
}

// skipBlanks skips spaces and line ends.
func (s *scanner) skipBlanks() {
	for ; ; s.offset++ {
		switch s.peek() {
		case '\n':
			s.line++
			s.origin = s.offset
		case '\r':
			s.origin++
		case ' ', '\t':
		default:
			return
		}
	}
}

func (s *scanner) headings() bool {
	var seen columnSet
	for !s.ended {
		heading, ok := s.cell()
		if !ok {
			return false
		}
		// DXC reports a heading at the start of what follows it.
		c := columnOf(heading)
		switch {
		case c != ignoredColumn && seen&(1<<c) != 0:
			s.fail(CodeHeadings, s.here(), "the heading "+headings[c]+" is given twice")
			return false
		case c != ignoredColumn:
			seen |= 1 << c
		case s.room(abi.SeverityWarning):
			s.add(abi.SeverityWarning, CodeUnknownColumn, s.here(), fmt.Sprintf("the column %.80q is unknown, and ignored", heading))
		}
		s.table.columns = append(s.table.columns, c)
	}
	if seen != allColumns {
		s.fail(CodeHeadings, s.here(), seen.missing())
	}
	return seen == allColumns
}

func (s *scanner) row() bool {
	start, columns := s.here(), s.table.columns
	for i, c := range columns {
		at := s.here()
		cell, ok := s.cell()
		if !ok {
			return false
		}
		s.fill(c, cell, at)
		if s.ended && i+1 < len(columns) {
			if s.room(abi.SeverityError) {
				d := s.add(abi.SeverityError, CodeRowLength, s.here(), fmt.Sprintf("a row ended after %d of its %d cells", i+1, len(columns)))
				d.Notes = []abi.Note{{Pos: s.position(start), Message: "the row starts here", Excerpt: s.excerpt(start)}}
			}
			return false
		}
	}
	if !s.ended {
		s.fail(CodeRowLength, s.here(), fmt.Sprintf("this row has more cells than the %d headings", len(columns)))
		return false
	}
	s.commit(start)
	return true
}

// cell reads a cell and what ends it. Spaces before it are already passed.
func (s *scanner) cell() (cell []byte, ok bool) {
	if s.peek() == 0 {
		s.fail(CodeSyntax, s.here(), "the table is empty: expected the headings ResourceName,Binding,Space")
		return nil, false
	}
	quoted := s.peek() == '"'
	if quoted {
		s.offset++
	}
	start := s.offset
	for c := s.peek(); !endsRow(c) && c != '"' && (quoted || c != ','); c = s.peek() {
		s.offset++
	}
	cell = s.text[start:s.offset]
	if problem := s.closeCell(&cell, quoted); problem != "" {
		s.fail(CodeSyntax, s.here(), problem)
		return nil, false
	}
	if s.peek() == ',' {
		s.offset++
		s.skipSpaces()
	}
	s.ended = endsRow(s.peek())
	if s.ended {
		if s.peek() == ';' {
			s.offset++
		}
		s.skipBlanks()
	}
	return cell, true
}

// closeCell deals with the byte that stopped a cell's text, and says what is wrong with it.
func (s *scanner) closeCell(cell *[]byte, quoted bool) (problem string) {
	switch c := s.peek(); {
	case c == 0: // DXC trims nothing from a cell that the end of the text stops.
	case c == '"':
		s.offset++
		if !quoted {
			return "a quote may only enclose a whole cell"
		}
		s.skipSpaces()
		if s.peek() != ',' && !endsRow(s.peek()) {
			return "expected a comma or the end of the row after the closing quote"
		}
	case quoted && c != ';':
		return "the line ends inside quotes"
	default:
		*cell = bytes.TrimRight(*cell, " \t")
	}
	return ""
}
