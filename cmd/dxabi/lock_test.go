package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

func TestLocksAtOnceLoseNoRow(t *testing.T) {
	t.Chdir(t.TempDir())
	const runs = 8
	var group sync.WaitGroup
	for i := range runs {
		source := fmt.Sprintf("%d.hlsl", i)
		if err := os.WriteFile(source, fmt.Appendf(nil, "Texture2D texture%d;", i), 0o666); err != nil {
			t.Fatal(err)
		}
		group.Go(func() {
			if _, errs, code := output("bindings", "lock", "-o", "table.csv", source); code != exitOK {
				t.Error(errs)
			}
		})
	}
	group.Wait()
	table, _ := os.ReadFile("table.csv")
	if entries, _ := os.ReadDir("."); strings.Count(string(table), "texture") != runs || len(entries) != runs+1 {
		t.Errorf("the folder has %v, and the table:\n%s", entries, table)
	}
}
