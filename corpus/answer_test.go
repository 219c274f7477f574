package corpus

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// eachCase runs test as a subtest on every file that matches pattern, such as "*/*.dxil".
func eachCase(t *testing.T, pattern string, test func(t *testing.T, path string)) {
	t.Helper()
	for _, path := range glob(t, pattern) {
		t.Run(filepath.ToSlash(path), func(t *testing.T) { test(t, path) })
	}
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s (%v)", pattern, err)
	}
	return paths
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// sibling gives path with another extension, such as ".json".
func sibling(path, ext string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ext }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// dxcArgs returns the compiler arguments on the first line of a case's source.
func dxcArgs(t testing.TB, path string) []string {
	t.Helper()
	line, _, _ := strings.Cut(string(readFile(t, path)), "\n")
	_, args, ok := strings.Cut(line, "dxc:")
	if !ok {
		t.Fatalf("%s has no compiler arguments on its first line", path)
	}
	return strings.Fields(args)
}

// matchAnswer fails unless the JSON form of got holds the answer recorded beside
// path. It may have more keys and leave out zero values, but its lists must have
// the same items. The keys in ignore are not compared, at any depth.
func matchAnswer(t *testing.T, path string, got any, ignore ...string) {
	t.Helper()
	text, err := json.Marshal(got)
	if err != nil {
		t.Fatal(err)
	}
	var want, have any
	if err := json.Unmarshal(readFile(t, sibling(path, ".json")), &want); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &have); err != nil {
		t.Fatal(err)
	}
	want, have = align("", want, have, ignore)
	if diff := cmp.Diff(want, have); diff != "" {
		t.Errorf("differs from DXC (-want +got):\n%s", diff)
	}
}

// align brings an answer and a result to forms that are equal if the result is right.
func align(key string, want, got any, ignore []string) (any, any) {
	switch w := want.(type) {
	case map[string]any:
		g, ok := got.(map[string]any)
		if !ok {
			break
		}
		wantOut, gotOut := map[string]any{}, map[string]any{}
		for _, k := range slices.Concat(slices.Collect(maps.Keys(w)), closedKeys(w)) {
			if !slices.Contains(ignore, k) {
				wantOut[k], gotOut[k] = align(k, w[k], g[k], ignore)
			}
		}
		return wantOut, gotOut
	case []any:
		g, _ := got.([]any)
		w, g = append([]any{}, w...), append([]any{}, g...)
		if slices.Contains([]string{"resources", "functions", "subobjects", "ops", "entries", "heap"}, key) {
			named := !slices.ContainsFunc(w, func(item any) bool { return label(item) == "" })
			order := func(a, b any) int { return strings.Compare(sortKey(a, named), sortKey(b, named)) }
			slices.SortStableFunc(w, order)
			slices.SortStableFunc(g, order)
		}
		for i := range min(len(w), len(g)) {
			w[i], g[i] = align("", w[i], g[i], ignore)
		}
		return w, g
	}
	return canonical(key, want), canonical(key, got)
}

// closedKeys are those whose absence from an answer means that there is no such thing.
func closedKeys(want map[string]any) []string {
	switch {
	case want["offset"] != nil && want["name"] != nil:
		return []string{"elements", "bitWidth"}
	case want["component"] != nil && want["class"] == "srv":
		return []string{"samples"}
	case want["entry"] != nil:
		return []string{"threads", "rootSignature"}
	}
	return nil
}

func canonical(key string, value any) any {
	switch v := value.(type) {
	case string:
		if key == "semantic" {
			return strings.ToUpper(v)
		}
		if v == "" {
			return nil
		}
	case float64:
		if v == 0 {
			return nil
		}
		if strings.Contains(key, "LOD") {
			return float32(v)
		}
	case bool:
		if !v {
			return nil
		}
	}
	return value
}

func label(item any) string {
	object, ok := item.(map[string]any)
	if !ok {
		return fmt.Sprint(item)
	}
	name, _ := object["name"].(string)
	function, _ := object["function"].(string)
	return name + function
}

func sortKey(item any, named bool) string {
	var key []any
	if named {
		key = append(key, label(item))
	}
	if object, ok := item.(map[string]any); ok {
		for _, k := range []string{"class", "opcode", "space", "register", "payloadSize", "kind", "stride", "size"} {
			key = append(key, canonical(k, object[k]))
		}
		var used []string
		list, _ := object["resources"].([]any)
		for _, name := range list {
			used = append(used, label(name))
		}
		key = append(key, slices.Sorted(slices.Values(used)))
	}
	return fmt.Sprintln(key...)
}
