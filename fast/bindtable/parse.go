package bindtable

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Dialect says which files [Table.Parse] takes.
type Dialect uint8

// The dialects.
const (
	// Spreadsheet is Strict for every file that DXC accepts. It reads another as a
	// spreadsheet may have saved it, with a warning that DXC would refuse it: with
	// a byte order mark, in UTF-16, separated by semicolons or tabs, with title
	// rows, empty rows, doubled quotes, "Resource Name", "T0" or "space1".
	Spreadsheet Dialect = iota
	// Strict is DXC's dialect. The first error has the line and column that DXC gives.
	Strict
)

// Parse replaces the table's entries with those in data. The file name is for
// positions. It returns the file's warnings and errors. If any is an error, err is the
// same list and the table is empty.
func (t *Table) Parse(file string, data []byte, dialect Dialect) (diagnostics abi.Diagnostics, err error) {
	diagnostics = t.parse(file, data, dialect)
	return diagnostics, diagnostics.Err()
}

func (t *Table) parse(file string, data []byte, dialect Dialect) abi.Diagnostics {
	if len(data) > abi.MaxTableSize {
		t.Reset()
		return abi.Diagnostics{tooLarge(file, "a binding table", abi.MaxTableSize)}
	}
	r := t.parseStrict(file, data)
	if r.failed() && dialect == Spreadsheet {
		r = t.parseSaved(r, data)
	}
	if r.failed() {
		t.Reset()
	}
	return r.diagnostics()
}

func tooLarge(file, what string, limit int) abi.Diagnostic {
	return abi.Diagnostic{
		Code: CodeTooLarge, Pos: abi.Position{File: file},
		Message: fmt.Sprintf("%s may be at most %d MiB", what, limit>>20),
	}
}

// newFiller empties the table and returns a filler for text.
func (t *Table) newFiller(file string, text []byte) filler {
	t.Reset()
	t.file, t.columns = file, t.columns[:0]
	return filler{report: report{file: file, text: text}, table: t}
}
