package main

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestSARIFIsValid(t *testing.T) {
	schema := sarifSchema(t)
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
		log, err := jsonschema.UnmarshalJSON(&out)
		if err == nil {
			err = schema.Validate(log)
		}
		if err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

// sarifSchema compiles a schema of what SARIF 2.1.0 and GitHub's code scanning require
// of the properties that dxabi writes.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	if schema.Validate(map[string]any{"version": "2.0", "runs": []any{}}) == nil {
		t.Fatal("the schema accepts a log of another version")
	}
	return schema
}

// Every code that check can print has a row in docs/findings.md, and no other does.
func TestEveryFindingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	documented, declared := map[string]bool{}, map[string]bool{}
	for _, m := range regexp.MustCompile("(?m)^\\| `([a-z][a-z-]+)` \\|").FindAllSubmatch(page, -1) {
		documented[string(m[1])] = true
	}
	constant := regexp.MustCompile(`abi\.Code += "([a-z-]+)"|return "([a-z-]+)", .*, Err\w+`) // layout pairs its codes with errors
	collect := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(path)
		for _, m := range constant.FindAllSubmatch(source, -1) {
			code := string(m[1]) + string(m[2])
			if declared[code] = true; !documented[code] {
				t.Errorf("%s, of %s, has no row", code, path)
			}
		}
		return err
	}
	for _, dir := range []string{"check", "host", "rootsig", "hlsl", "layout", "resource", "bindtable", "../cmd/internal/input", "../cmd/internal/project", "../cmd/internal/checker", "../cmd/internal/findings"} {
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
