package report

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
)

func TestNamesComeBackFromATablesJSON(t *testing.T) {
	names := []string{"\"}\\\n\x1b", "a" + strings.Repeat("é€😀", 5000)}
	var table bindtable.Table
	for _, name := range names {
		if err := table.Set(name, abi.ClassUAV, 1, 2); err != nil {
			t.Fatal(err)
		}
	}
	var text bytes.Buffer
	WriteBindingTableJSON(&text, names[0], &table)
	var got struct {
		File    string
		Entries []struct{ Name string }
	}
	err := json.Unmarshal(text.Bytes(), &got)
	if err != nil || got.File != names[0] || len(got.Entries) != 2 || got.Entries[0].Name != names[0] || got.Entries[1].Name != names[1] {
		t.Errorf("%v in %.300s", err, &text)
	}
}
