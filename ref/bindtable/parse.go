package bindtable

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Dialect says which files [Parse] takes.
type Dialect uint8

// The dialects.
const (
	Spreadsheet Dialect = iota // DXC's, or failing that a spreadsheet's
	Strict                     // DXC's
)

// Parse reads a table. If there is an error among the diagnostics, it is empty.
func Parse(file string, data []byte, dialect Dialect) (*Table, abi.Diagnostics) {
	var r reading
	if len(data) > abi.MaxTableSize {
		r.fail("table-too-large", abi.Position{File: file}, "too large")
		return &Table{}, r.shown()
	}
	r = readStrict(file, string(data))
	if r.firstError() != nil && dialect == Spreadsheet {
		return readSaved(file, data, r)
	}
	return r.result()
}

// A reading is a table being read, in either dialect.
type reading struct {
	log
	table     Table
	anyDigits bool // a number need only fit in 32 bits
	failed    bool // there was a bad binding or space
}

func (r *reading) result() (*Table, abi.Diagnostics) {
	if r.firstError() != nil {
		return &Table{}, r.shown()
	}
	return &r.table, r.shown()
}

func (r *reading) add(e Entry) {
	if r.failed {
		return
	}
	if _, ok := r.table.Lookup(e.Name, e.Class); ok {
		r.warn("table-duplicate-row", e.Pos, "replaces an earlier row")
	}
	r.table.Set(e)
}

func (r *reading) spoil(code abi.Code, at abi.Position, message string) {
	r.failed = true
	r.fail(code, at, message)
}

var (
	required = []string{"resourcename", "binding", "space"}
	classes  = map[string]abi.Class{"t": abi.ClassSRV, "u": abi.ClassUAV, "b": abi.ClassCBV, "s": abi.ClassSampler}
)

// interpret puts the cell under a heading into e.
func (r *reading) interpret(e *Entry, heading, cell string, at abi.Position) {
	switch heading {
	case "resourcename":
		e.Name = cell
	case "binding":
		class, ok := classes[cell[:min(1, len(cell))]]
		if !ok {
			r.spoil("table-binding", at, "no register letter")
			return
		}
		e.Class, e.Register = class, abi.Register(r.number("table-binding", cell[1:], at))
	case "space":
		e.Space = abi.Space(r.number("table-space", cell, at))
	}
}

// The spellings of a number. DXC: StringRef::getAsInteger, which allots each
// significant digit a whole number of bits, and ToUnsigned32, which refuses more
// than 32 of those.
var spellings = []struct {
	pattern         *regexp.Regexp
	base, maxDigits int
	looksDecimal    bool
}{
	{regexp.MustCompile(`^(0|[1-9][0-9]*)$`), 10, 8, false},
	{regexp.MustCompile(`^0x([0-9a-fA-F]+)$`), 16, 8, false},
	{regexp.MustCompile(`^0b([01]+)$`), 2, 32, false},
	{regexp.MustCompile(`^0o([0-7]+)$`), 8, 10, false},
	{regexp.MustCompile(`^0([0-7]+)$`), 8, 10, true},
}

func (r *reading) number(code abi.Code, text string, at abi.Position) uint32 {
	for _, s := range spellings {
		match := s.pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		digits := strings.TrimLeft(match[1], "0")
		value, _ := new(big.Int).SetString("0"+digits[:min(len(digits), 33)], s.base)
		switch {
		case value.BitLen() > 32, len(digits) > s.maxDigits && !r.anyDigits:
			r.spoil("table-range", at, "out of range")
		case s.looksDecimal && len(digits) > 1:
			r.warn("table-octal", at, "read as octal")
		}
		return uint32(value.Uint64())
	}
	r.spoil(code, at, "not a number")
	return 0
}

// A parser reads DXC's dialect a byte at a time. DXC: ParseBindingTable.
type parser struct {
	reading
	rest     string
	at       abi.Position
	rowEnded bool
}

func readStrict(file, data string) reading {
	text, unread, _ := strings.Cut(data, "\x00") // A NUL is the end of the text.
	p := parser{rest: text, at: abi.Position{File: file, Line: 1, Column: 1}}
	p.skip(" \t\r\n")
	headings, ok := p.headings()
	for ok && p.rest != "" {
		ok = p.row(headings)
	}
	if p.firstError() == nil && strings.Trim(unread, "\x00 \t\r\n") != "" {
		p.warn("table-text-after-nul", p.at, "the rest is ignored")
	}
	return p.reading
}

// sees reports whether the next byte is one of set.
func (p *parser) sees(set string) bool { return p.rest != "" && strings.IndexByte(set, p.rest[0]) >= 0 }

func (p *parser) seesRowEnd() bool { return p.rest == "" || p.sees("\r\n;") }

func (p *parser) advance() {
	switch {
	case p.rest == "":
		return
	case p.sees("\n"):
		p.at.Line, p.at.Column = p.at.Line+1, 1
	case !p.sees("\r"): // A carriage return is neither a line nor a column.
		p.at.Column++
	}
	p.rest = p.rest[1:]
}

func (p *parser) skip(set string) {
	for p.sees(set) {
		p.advance()
	}
}

func (p *parser) headings() (headings []string, ok bool) {
	for !p.rowEnded {
		cell, ok := p.cell()
		if !ok {
			return nil, false
		}
		heading := lowerASCII(cell)
		switch {
		case !slices.Contains(required, heading):
			p.warn("table-unknown-column", p.at, "unknown column")
		case slices.Contains(headings, heading):
			p.fail("table-headings", p.at, "repeated heading")
			return nil, false
		}
		headings = append(headings, heading)
	}
	if countRequired(headings) < len(required) {
		p.fail("table-headings", p.at, "missing heading")
		return nil, false
	}
	return headings, true
}

func countRequired(headings []string) (n int) {
	for _, heading := range required {
		if slices.Contains(headings, heading) {
			n++
		}
	}
	return n
}

func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, s)
}

func (p *parser) row(headings []string) bool {
	e := Entry{Pos: p.at}
	for i, heading := range headings {
		at := p.at
		cell, ok := p.cell()
		if !ok {
			return false
		}
		p.interpret(&e, heading, cell, at)
		if last := i == len(headings)-1; p.rowEnded != last {
			p.fail("table-row-length", p.at, "too few cells, or too many")
			return false
		}
	}
	p.add(e)
	return true
}

// cell reads a cell and its delimiter.
func (p *parser) cell() (cell string, ok bool) {
	cell, problem := p.cellText()
	if problem != "" {
		p.fail("table-syntax", p.at, problem)
		return "", false
	}
	if !p.seesRowEnd() {
		p.advance()
		p.skip(" \t")
	}
	// A row also ends here after a comma, so its last cell cannot be bare and empty.
	p.rowEnded = p.seesRowEnd()
	if p.rowEnded {
		p.advance()
		p.skip(" \t\r\n")
	}
	return cell, true
}

func (p *parser) cellText() (cell, problem string) {
	if p.rest == "" {
		return "", "empty table"
	}
	quoted := p.sees(`"`)
	if quoted {
		p.advance()
	}
	var text []byte
	for {
		switch {
		case p.rest == "": // Quotes may be left open, and spaces are kept.
			return string(text), ""
		case quoted && p.sees("\r\n"):
			return "", "line end inside quotes"
		case p.seesRowEnd(), !quoted && p.sees(","): // A semicolon ends the row even inside quotes.
			return strings.TrimRight(string(text), " \t"), ""
		case !quoted && p.sees(`"`):
			p.advance()
			return "", "quote inside a cell"
		case p.sees(`"`):
			p.advance()
			p.skip(" \t")
			if !p.sees(",") && !p.seesRowEnd() {
				return "", "text after the closing quote"
			}
			return string(text), ""
		}
		text = append(text, p.rest[0])
		p.advance()
	}
}
