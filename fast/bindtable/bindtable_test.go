package bindtable

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

const header = "ResourceName,Binding,Space\n"

func TestMessagesNameTheCause(t *testing.T) {
	for _, test := range []struct {
		dialect    Dialect
		text, want string
	}{
		{Strict, header + "a,t1,0\nb,t2,0\na,t3,0\n", `4:1: warning: "a" has a second t row`},
		{Strict, header + "a,t1,0\n\x00b,t2,0\n", "3:1: warning: a NUL byte ends the table here"},
		{Strict, header + "a,x1,0\nb,t2,one\n", `3:6: error: "one" is not a space`},
		{Strict, header + "a,t100000000,0\n", "write it in hexadecimal"},
		{Strict, header + "a,t037777777777,0\n", "more digits than DXC takes"},
		{Strict, header + "a,t0x100000000,0\n", "does not fit in 32 bits"},
		{Strict, header + "a,t1,0 ", `"0 " is not a space`},
		{Strict, header + "a,\x1b[2J,0\n", `"\x1b[2J" is not a binding`},
		{Strict, header + strings.Repeat("a,t1,0\n", 31), "warning: 10 more problems"},
		{Spreadsheet, "\ufeff" + header, "1:1: warning: read as a spreadsheet; DXC would refuse this file (it starts with a byte order mark)"},
		{Spreadsheet, "Title\nResourceName;Binding\n", "2:1: error: a table needs the headings ResourceName, Binding and Space; this one has no Space"},
		{Spreadsheet, "ResourceName;Binding;Space;space\n", "1:28: error: the heading Space is given twice"},
		{Spreadsheet, "ResourceName;Binding;Space\na;T08;0\n", `2:3: error: "t08" has a leading 0`},
		{Spreadsheet, "ResourceName;Binding;Space\na;t1\n", "2:3: error: an empty cell is not a space"},
		{Spreadsheet, "ResourceName;Binding;Space\na;t1;1.000\n", `"1.000" is not a space`},
		{Spreadsheet, "ResourceName;Binding;Space\na;t1;0;7\n", "2:8: error: this row has more cells"},
		{Spreadsheet, "ResourceName;Binding;Space\n\"a\"b;t1;0\n", "2:3: error: extraneous or missing"},
		{Spreadsheet, strings.Repeat(" ", abi.MaxSpreadsheetSize+1), "at most 4 MiB"},
		{Strict, strings.Repeat(" ", abi.MaxTableSize+1), "at most 32 MiB"},
	} {
		var table Table
		diagnostics, _ := table.Parse("t.csv", []byte(test.text), test.dialect)
		if !strings.Contains(diagnostics.Error(), test.want) {
			t.Errorf("%.80q gives\n%v\nwant %s", test.text, diagnostics, test.want)
		}
		if diagnostics.Err() != nil && table.Len() != 0 {
			t.Errorf("%.80q leaves %d rows after an error", test.text, table.Len())
		}
	}
}

func TestDiagnosticsShowTheLineAndTheOtherRow(t *testing.T) {
	diagnostics, _ := new(Table).Parse("t.csv", []byte(header+"a,t1,0\r\n  a,t3,0\r\n"), Strict)
	note := abi.Note{Pos: abi.Position{File: "t.csv", Line: 2, Column: 1}, Message: "the earlier row gave it t1, space 0"}
	if len(diagnostics) != 1 || diagnostics[0].Excerpt != "  a,t3,0" || diagnostics[0].Pos.Column != 3 || !slices.Equal(diagnostics[0].Notes, []abi.Note{note}) {
		t.Errorf("got %#v", diagnostics)
	}
}

func TestHostileNamesStayText(t *testing.T) {
	for _, name := range []string{"=1+1", " +1", "-1", "@SUM(A1)", "a\tb", "a\nb,t0,0", "a;b", `a"b`, "\x1b[2J", "a\x00", "\x9b", "\u202e"} {
		var table, back Table
		if err := table.Set(name, abi.ClassSRV, 0, 0); err != nil {
			t.Fatal(err)
		}
		if text, err := table.AppendCSV([]byte("kept")); !errors.Is(err, ErrUnwritable) || string(text) != "kept" {
			t.Errorf("AppendCSV of %q gives %q, %v", name, text, err)
		}
		if _, err := table.ExtendCSV("t.csv", []byte(header)); !errors.Is(err, ErrUnwritable) {
			t.Errorf("ExtendCSV of %q gives %v", name, err)
		}
		module := table.AppendMetadata(nil)
		back.ParseMetadata("m.ll", module)
		if _, ok := back.Lookup(name, abi.ClassSRV); !ok || bytes.Count(module, []byte("\n")) != 2 ||
			bytes.ContainsFunc(module, func(r rune) bool { return r != '\n' && (r < ' ' || r > '~') }) {
			t.Errorf("%q is written as %q", name, module)
		}
	}
}

func TestMisuse(t *testing.T) {
	var table Table
	for _, err := range []error{table.Set("", abi.ClassSRV, 0, 0), table.Set("a", abi.ClassSRV, abi.NoRegister, 0), table.Set("a", abi.ClassSRV, 0, abi.NoSpace)} {
		if !errors.Is(err, ErrInvalidEntry) {
			t.Errorf("got %v", err)
		}
	}
	if err := table.Set("a", 4, 0, 0); !errors.Is(err, ErrInvalidEntry) || table.Len() != 0 {
		t.Errorf("Set gives %v and leaves %d rows", err, table.Len())
	}
	if _, err := table.ExtendCSV("t.csv", nil); !errors.As(err, new(abi.Diagnostics)) {
		t.Errorf("extending no table gives %v", err)
	}
	if _, ok := table.Lookup("", abi.ClassSRV); ok {
		t.Error("an empty table has the empty name")
	}
}

func TestExtendKeepsLineEndsAndOldRows(t *testing.T) {
	var table Table
	table.Parse("new.csv", []byte(header+"a,t9,9\nb,t2,0\n"), Strict)
	const old = "ResourceName,Binding,Space\r\na,t1,0\r\n"
	if got, err := table.ExtendCSV("old.csv", []byte(old)); string(got) != old+"b,t2,0\r\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
