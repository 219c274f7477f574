package fuzz

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	refbindtable "github.com/dxabi/dxabi/ref/bindtable"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var (
	tableWording   = cmpopts.IgnoreFields(abi.Diagnostic{}, "Message", "Excerpt", "Notes", "Fix")
	tablePositions = cmpopts.IgnoreFields(refbindtable.Entry{}, "Pos")
)

func tableEntries(table *bindtable.Table) (entries []refbindtable.Entry) {
	for e := range table.All() {
		entries = append(entries, refbindtable.Entry{Name: string(e.Name), Class: e.Class, Register: e.Register, Space: e.Space, Pos: e.Pos})
	}
	return entries
}

func tablesAgree(t failer, want *refbindtable.Table, got *bindtable.Table, wantSaid, diagnostics abi.Diagnostics) {
	t.Helper()
	if !slices.EqualFunc(wantSaid, diagnostics, func(a, b abi.Diagnostic) bool {
		return a.Severity == b.Severity && a.Code == b.Code && a.Pos == b.Pos
	}) {
		agree(t, wantSaid, diagnostics, tableWording)
	}
	entries := want.Entries()
	if !slices.Equal(entries, tableEntries(got)) || got.Len() != len(entries) {
		t.Fatalf("ref has %+v, fast has %d: %+v", entries, got.Len(), tableEntries(got))
	}
	for _, e := range entries {
		for class := range abi.ClassSampler + 1 {
			w, wantOK := want.Lookup(e.Name, class)
			if g, ok := got.Lookup(e.Name, class); ok != wantOK || g.Register != w.Register || g.Space != w.Space {
				t.Fatalf("Lookup(%q, %v) = %+v, %v, want %+v, %v", e.Name, class, g, ok, w, wantOK)
			}
		}
	}
}

// tableAgrees compares the twins on one file, and reads back what they write.
func tableAgrees(t failer, used *bindtable.Table, data []byte) {
	strict, strictSaid := refbindtable.Parse("t.csv", data, refbindtable.Strict)
	tablesAgree(t, strict, used, strictSaid, tableSaid(used.Parse("t.csv", data, bindtable.Strict)))
	want, wantSaid := refbindtable.Parse("t.csv", data, refbindtable.Spreadsheet)
	tablesAgree(t, want, used, wantSaid, tableSaid(used.Parse("t.csv", data, bindtable.Spreadsheet)))
	if strictSaid.Err() == nil {
		tablesAgree(t, strict, used, strictSaid, wantSaid) // What DXC accepts means what it means to DXC.
		tableExtends(t, data, strict.Entries())
	}
	tableWritesAgree(t, want, used)
}

func tableWritesAgree(t failer, want *refbindtable.Table, got *bindtable.Table) {
	var back bindtable.Table
	wantText, wantErr := want.CSV()
	text, err := got.AppendCSV(nil)
	if wantText != string(text) || errors.Is(wantErr, refbindtable.ErrUnwritable) != errors.Is(err, bindtable.ErrUnwritable) {
		t.Fatalf("ref writes %q, %v; fast writes %q, %v", wantText, wantErr, text, err)
	}
	if err == nil {
		agree(t, abi.Diagnostics{}, tableSaid(back.Parse("", text, bindtable.Strict)))
		agree(t, want.Entries(), tableEntries(&back), tablePositions)
	}
	module := got.AppendMetadata(nil)
	agree(t, want.WithMetadata(""), string(module))
	agree(t, string(module), string(got.AppendMetadata(module)))
	agree(t, abi.Diagnostics{}, tableErrors(back.ParseMetadata("", module)))
	agree(t, want.Entries(), tableEntries(&back), tablePositions, cmpopts.SortSlices(func(a, b refbindtable.Entry) bool {
		return a.Name < b.Name || a.Name == b.Name && a.Class < b.Class
	}))
}

// tableExtends adds a row to a file that DXC accepts, which must keep its meaning.
func tableExtends(t failer, data []byte, entries []refbindtable.Entry) {
	added := refbindtable.Entry{Name: fmt.Sprint("row, number ", len(data)), Class: abi.ClassUAV, Register: 7, Space: 1 << 30}
	var table bindtable.Table
	agree(t, nil, table.Set(added.Name, added.Class, added.Register, added.Space))
	longer, err := table.ExtendCSV("t.csv", data)
	if err != nil {
		t.Fatalf("ExtendCSV: %v", err)
	}
	got, diagnostics := refbindtable.Parse("t.csv", longer, refbindtable.Strict)
	agree(t, nil, diagnostics.Err())
	agree(t, append(entries, added), got.Entries(), tablePositions)
}

func FuzzBindingTable(f *testing.F) {
	for _, pattern := range []string{"csv/*.csv", "csv_saved/*.csv", "bindings/*.csv"} {
		for _, data := range corpusFiles(f, pattern) {
			f.Add(data)
		}
	}
	f.Add([]byte("Binding,Space,ResourceName\nt1,0,a  "))
	f.Add([]byte("ResourceName,Binding,Space\n" + strings.Repeat("a,t010,0\n", 15) + strings.Repeat("a,x,y\n", 15)))
	var used bindtable.Table
	f.Fuzz(func(t *testing.T, data []byte) { tableAgrees(t, &used, data) })
}

func FuzzBindingMetadata(f *testing.F) {
	f.Add("!dx.binding.table = !{!7, !3, !7} ; two\r\n!3 = distinct !{!\"a\\22\\\\\\q\", i32 2, i32 -1, i32 4294967295}\n!7 = !{!\"\", i32 3, i32 0, i32 0}")
	f.Add("!llvm.ident = !{!0}\n!dx.binding.table = !{}\n!0 = !{!\"dxc\"}")
	f.Add("!dx.binding.table = !{!0, !1}\n!0 = !{!\"a\", i32 0, i32 1, i32 0}\n!1 = !{!\"a\", i32 0, i32 2, i32 0}\n")
	f.Add("!dx.binding.table = !{!0}\n!0 = !{!\"a\", i32 4, i32 0, i32 0}\n")
	f.Add("!dx.binding.table = !{!0}\n!dx.binding.table = !{}\n")
	f.Add("!dx.binding.table = !{!0,}\n")
	f.Add("!dx.binding.table = !{!9}\n")
	var used bindtable.Table
	f.Fuzz(func(t *testing.T, module string) {
		want, diagnostics := refbindtable.ParseMetadata("m.ll", module)
		tablesAgree(t, want, &used, diagnostics, tableErrors(used.ParseMetadata("m.ll", []byte(module))))
		want.Set(refbindtable.Entry{Name: "added", Register: 1})
		agree(t, nil, used.Set("added", abi.ClassSRV, 1, 0))
		agree(t, want.WithMetadata(module), string(used.AppendMetadata([]byte(module))))
		tableWritesAgree(t, want, &used)
	})
}

func tableOneOf(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }

// Nearly valid tables get past the headings, which mutated bytes rarely do.
func TestBindingTableTwinsAgree(t *testing.T) {
	numbers := []string{"0", "1", "12", "99999999", "010", "0x1f", "0b1", "0o17", "00", "0xffffffff", "100000000", "08", "", "0X1", "1.0", "037777777777"}
	var used bindtable.Table
	rapid.Check(t, func(t *rapid.T) {
		columns := strings.Split(tableOneOf(t, "ResourceName,Binding,Space", "space,BINDING,resourcename", "Note,Resource Name,Binding,Space", "ResourceName,Binding,Space,Note"), ",")
		comma := tableOneOf(t, ",", ",", " , ", ";", "\t")
		text := tableOneOf(t, "", "", "\n", "\ufeff", "Title\n") + strings.Join(columns, comma)
		for range rapid.IntRange(0, 6).Draw(t, "rows") {
			text += tableOneOf(t, "\n", "\r\n", "\r", ";", ",\n", " \n\n ")
			var cells []string
			for _, heading := range columns {
				cell := tableOneOf(t, "albedo", "a", "g_shadowCascadeDepthArray", "$Globals", "température", "a b", `" a,b "`, "", "=1", "a;b", `a"b`)
				switch strings.ToLower(heading) {
				case "binding":
					cell = tableOneOf(t, "t", "b", "u", "s", "T") + tableOneOf(t, numbers...)
				case "space":
					cell = tableOneOf(t, numbers...)
				}
				cells = append(cells, cell)
			}
			text += strings.Join(cells, comma)
		}
		tableAgrees(t, &used, []byte(text+tableOneOf(t, "\n", "", " ", "\n\x00more", `,"`)))
	})
}

var tableEntry = rapid.Custom(func(t *rapid.T) refbindtable.Entry {
	number := rapid.OneOf(rapid.Uint32Max(9), rapid.Uint32(), rapid.Just(uint32(abi.NoRegister)))
	return refbindtable.Entry{
		Name:     tableOneOf(t, "a", "A", "albedo", "$Globals", "material.detail.1"),
		Class:    abi.Class(rapid.IntRange(0, 3).Draw(t, "class")),
		Register: abi.Register(number.Draw(t, "register")),
		Space:    abi.Space(number.Draw(t, "space")),
	}
})

func tableTwins(t *rapid.T) (*refbindtable.Table, *bindtable.Table) {
	want, got := new(refbindtable.Table), new(bindtable.Table)
	for _, e := range rapid.SliceOfN(tableEntry, 0, 12).Draw(t, "entries") {
		valid := e.Register != abi.NoRegister && e.Space != abi.NoSpace
		if valid {
			want.Set(e)
		}
		agree(t, valid, got.Set(e.Name, e.Class, e.Register, e.Space) == nil)
	}
	return want, got
}

func TestBindingTableSurvivesASpreadsheet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, got := tableTwins(t)
		tableWritesAgree(t, want, got)
		comma, newline := tableOneOf(t, ",", ";", "\t"), tableOneOf(t, "\n", "\r\n", "\r")
		rows := []string{`Our "bindings"`, "", "Resource Name|Binding|Space|Notes"}
		for _, e := range want.Entries() {
			binding := fmt.Sprintf("%c%d", e.Class.Letter(), e.Register)
			rows = append(rows, fmt.Sprintf(`%s|%s|%d|"see ""x""; y"`, e.Name, strings.ToUpper(binding), e.Space), "|||")
		}
		text := strings.ReplaceAll(strings.Join(rows, newline), "|", comma)
		if rapid.Bool().Draw(t, "UTF-16") {
			text, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		}
		diagnostics := tableSaid(got.Parse("t.csv", []byte(text), bindtable.Spreadsheet))
		if len(diagnostics) != 1 || diagnostics[0].Code != bindtable.CodeNotForDXC {
			t.Fatalf("want one warning, got %v", diagnostics)
		}
		agree(t, want.Entries(), tableEntries(got), tablePositions)
	})
}

func TestBindingTableApply(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plain, fast := tableTwins(t)
		var before []abi.Resource
		for _, e := range rapid.SliceOfN(tableEntry, 0, 12).Draw(t, "resources") {
			r := abi.Resource{Name: e.Name, Class: e.Class, Register: abi.NoRegister, Space: e.Space, Unused: rapid.Bool().Draw(t, "unused")}
			if rapid.Bool().Draw(t, "explicit") {
				r.Register = e.Register
			}
			before = append(before, r)
		}
		want, got := slices.Clone(before), slices.Clone(before)
		agree(t, plain.Apply(want), fast.Apply(got), tableWording)
		agree(t, want, got)
		for i, r := range before {
			if r.Register != abi.NoRegister {
				agree(t, r, got[i])
			}
		}
	})
}

// Names and numbers of every length meet the reader of plain rows at every
// alignment, and then one byte at a time is spoiled.
func TestBindingTablePlainRows(t *testing.T) {
	var used bindtable.Table
	rapid.Check(t, func(t *rapid.T) {
		number := func() string {
			return fmt.Sprint(rapid.IntRange(1e8, 1e9-1).Draw(t, "digits"))[:rapid.IntRange(1, 8).Draw(t, "length")]
		}
		text := "ResourceName,Binding,Space\n"
		for range 8 {
			name := strings.Repeat("g_Texture", 5)[:rapid.IntRange(0, 45).Draw(t, "name")]
			text += name + "," + tableOneOf(t, "t", "u", "b", "s") + number() + "," + number() + tableOneOf(t, "\n", "\r\n", "\n\n", "\n ")
		}
		data := []byte(text)
		for range 12 {
			want, diagnostics := refbindtable.Parse("t.csv", data, refbindtable.Strict)
			tablesAgree(t, want, &used, diagnostics, tableSaid(used.Parse("t.csv", data, bindtable.Strict)))
			data = []byte(text)
			data[rapid.IntRange(27, len(data)-1).Draw(t, "at")] = rapid.SampledFrom([]byte("0:/;,\" \t\r\n\x00-\xbb\xac\xb0\xff")).Draw(t, "byte")
		}
	})
}

// tableSaid gives what Parse says, or nothing if its error does not go with that.
func tableSaid(diagnostics abi.Diagnostics, err error) abi.Diagnostics {
	if err != nil || diagnostics.Err() != nil {
		return tableErrors(err)
	}
	return diagnostics
}

func tableErrors(err error) abi.Diagnostics {
	list, _ := errors.AsType[abi.Diagnostics](err)
	return list
}
