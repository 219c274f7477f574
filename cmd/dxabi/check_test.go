package main

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

func TestSARIFIsValid(t *testing.T) {
	t.Chdir(t.TempDir())
	const source = "/* é */ cbuffer C : register(b0) { float4 a; };\n[RootSignature(\"CBV(b1)\")] float4 main() : SV_Target { return a; }"
	for name, text := range map[string]string{
		"a b#1.hlsl":   source,
		"clean.hlsl":   "float4 main() : SV_Target { return 1; }",
		"hostile.hlsl": "#error [x](https://example.com) {0} \x1b[31m",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for file, want := range map[string][]string{
		"a b#1.hlsl":   {`"uri": "a%20b%231.hlsl"`, `"ruleId": "not-covered"`, `"level": "error"`, `"startColumn": 17`, `"relatedLocations"`, `\nFix: `},
		"clean.hlsl":   {`"results": []`},
		"hostile.hlsl": {`[x\\](https`, `{{0}}`},
		"absent.hlsl":  {`"ruleId": "unreadable-input"`},
	} {
		var out bytes.Buffer
		run([]string{"check", "--sarif", file, "--", "-T", "ps_6_0"}, nil, &out, io.Discard)
		for _, text := range want {
			if !strings.Contains(out.String(), text) {
				t.Errorf("%s: no %s in\n%s", file, text, &out)
			}
		}
		// The validator sees the log only through its structs, which drop unknown keys.
		strict := json.NewDecoder(bytes.NewReader(out.Bytes()))
		strict.DisallowUnknownFields()
		var log sarif.Report
		if err := strict.Decode(&log); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		if err := log.Validate(); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

// Every code that check can print has a row in docs/findings.md, and no other does.
func TestEveryFindingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	documented, declared := map[string]bool{}, map[string]bool{}
	for _, m := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|").FindAllSubmatch(page, -1) {
		documented[string(m[1])] = true
	}
	constant := regexp.MustCompile(`abi\.Code += "([a-z-]+)"`)
	collect := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(path)
		for _, m := range constant.FindAllSubmatch(source, -1) {
			if declared[string(m[1])] = true; !documented[string(m[1])] {
				t.Errorf("%s, of %s, has no row", m[1], path)
			}
		}
		return err
	}
	for _, dir := range []string{"check", "rootsig", "hlsl", "layout", "resource", "bindtable", "../cmd/dxabi/internal/input"} {
		if err := filepath.WalkDir(filepath.Join("../../fast", dir), collect); err != nil {
			t.Fatal(err)
		}
	}
	for code := range documented {
		if !declared[code] {
			t.Errorf("%s has a row, but there is no such code", code)
		}
	}
}
