package corpus

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	refbindtable "github.com/dxabi/dxabi/ref/bindtable"
	"github.com/google/go-cmp/cmp"
)

type tableRow struct {
	Name     string    `json:"name"`
	Class    abi.Class `json:"class"`
	Register uint32    `json:"register"`
	Space    uint32    `json:"space"`
}

// eachTableReader runs test on what each twin makes of a table.
func eachTableReader(t *testing.T, path string, dialect bindtable.Dialect, test func(*testing.T, abi.Diagnostics)) {
	check := func(name string, rows []tableRow, diagnostics abi.Diagnostics) {
		t.Run(name, func(t *testing.T) {
			matchAnswer(t, path, map[string]any{"ok": diagnostics.Err() == nil, "entries": rows}, "messages")
			test(t, diagnostics)
		})
	}
	var rows []tableRow
	plain, diagnostics := refbindtable.Parse(filepath.Base(path), readFile(t, path), refbindtable.Dialect(dialect))
	for _, e := range plain.Entries() {
		rows = append(rows, tableRow{e.Name, e.Class, uint32(e.Register), uint32(e.Space)})
	}
	check("ref", rows, diagnostics)

	var table bindtable.Table
	rows = nil
	diagnostics, _ = table.Parse(filepath.Base(path), readFile(t, path), dialect)
	for e := range table.All() {
		rows = append(rows, tableRow{string(e.Name), e.Class, uint32(e.Register), uint32(e.Space)})
	}
	check("fast", rows, diagnostics)
}

func TestStrictTables(t *testing.T) {
	eachCase(t, "csv/*.csv", func(t *testing.T, path string) {
		var answer struct{ Messages string }
		if err := json.Unmarshal(readFile(t, sibling(path, ".json")), &answer); err != nil {
			t.Fatal(err)
		}
		want := regexp.MustCompile(`(?m)^\S+:\d+:\d+`).FindAllString(answer.Messages, -1)
		eachTableReader(t, path, bindtable.Strict, func(t *testing.T, diagnostics abi.Diagnostics) {
			var got []string
			for _, d := range diagnostics {
				if d.Severity == abi.SeverityError || d.Code == bindtable.CodeUnknownColumn {
					got = append(got, d.Pos.String())
				}
				if d.Severity == abi.SeverityError {
					break // as DXC does
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("positions differ from DXC's (-want +got):\n%s", diff)
			}
		})
	})
}

func TestSavedTables(t *testing.T) {
	eachCase(t, "csv_saved/*.csv", func(t *testing.T, path string) {
		_, err := new(bindtable.Table).Parse(path, readFile(t, path), bindtable.Strict)
		refused := err != nil
		eachTableReader(t, path, bindtable.Spreadsheet, func(t *testing.T, diagnostics abi.Diagnostics) {
			others := slices.ContainsFunc(diagnostics, func(d abi.Diagnostic) bool { return d.Code != bindtable.CodeNotForDXC })
			if others || refused != (len(diagnostics) == 1) {
				t.Errorf("DXC refuses it: %v; diagnostics: %v", refused, diagnostics)
			}
		})
	})
}
