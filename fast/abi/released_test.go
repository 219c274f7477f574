package abi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// What a release wrote must read back whole in every later one, which may only add keys.
func TestSavedJSONOfVersion1(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.jsonl")
	if err != nil || len(text) == 0 {
		t.Fatalf("no saved shaders: %v", err)
	}
	for line := range bytes.Lines(text) {
		var shader Shader
		var saved, again map[string]any
		if err := json.Unmarshal(line, &shader); err != nil {
			t.Fatal(err)
		}
		written, err := json.Marshal(shader)
		if err != nil {
			t.Fatal(err)
		}
		json.Unmarshal(line, &saved)
		json.Unmarshal(written, &again)
		delete(saved, "version")
		holds(t, shader.File, saved, again)
	}
}

func holds(t *testing.T, at string, saved, again any) {
	switch saved := saved.(type) {
	case map[string]any:
		object, _ := again.(map[string]any)
		for key, value := range saved {
			holds(t, at+"."+key, value, object[key])
		}
	case []any:
		list, ok := again.([]any)
		if !ok || len(list) != len(saved) {
			t.Fatalf("%s was %v and is %v", at, saved, again)
		}
		for i := range saved {
			holds(t, fmt.Sprintf("%s[%d]", at, i), saved[i], list[i])
		}
	default:
		if saved != again {
			t.Errorf("%s was %v and is %v", at, saved, again)
		}
	}
}

func TestTheDocsGiveEveryLimit(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	documented := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(Max\\w+)` \\| ([\\d,]+)( MB)? \\|").FindAllStringSubmatch(string(page), -1) {
		n, _ := strconv.Atoi(strings.ReplaceAll(row[2], ",", ""))
		if row[3] != "" {
			n <<= 20
		}
		documented[row[1]] = strconv.Itoa(n)
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "limits.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	limits, err := new(types.Config).Check("abi", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range limits.Scope().Names() {
		if value := limits.Scope().Lookup(name).(*types.Const).Val(); value.Kind() != constant.Int || value.String() != documented[name] {
			t.Errorf("%s is %v, but the docs say %q", name, value, documented[name])
		}
		delete(documented, name)
	}
	if len(documented) > 0 {
		t.Errorf("the docs have limits that the code does not: %v", documented)
	}
}
