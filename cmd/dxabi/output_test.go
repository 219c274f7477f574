package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

// hostileText would end a string, a tag or a line, or be acted on by a terminal.
const hostileText = "\x1b[2J\a\u009b\u202e\"\\</text><a>&\r\nFORGED"

// spoil adds hostileText to every name under v.
func spoil(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.Len() > 0 && !strings.HasSuffix(v.String(), hostileText) {
			v.SetString(v.String() + hostileText)
		}
	case reflect.Pointer:
		spoil(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			spoil(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			spoil(v.Field(i))
		}
	}
}

func output(args ...string) (stdout, stderr string, code exitCode) {
	var out, errs strings.Builder
	code = run(args, nil, &out, &errs)
	return out.String(), errs.String(), code
}

func TestNamesStayTextInEveryCommand(t *testing.T) {
	for _, args := range []string{
		"layout/struct_nested.dxil",
		"subobjects/material_library.dxil",
		"bindless/heap_scene.hlsl -- -T ps_6_6",
	} {
		saved, errs, _ := output(append([]string{"reflect", "--json"}, strings.Fields("../../corpus/"+args)...)...)
		var s abi.Shader
		if err := json.Unmarshal([]byte(saved), &s); err != nil {
			t.Fatal(err, errs)
		}
		spoil(reflect.ValueOf(&s))
		spoiled, _ := json.Marshal(s)
		dir := t.TempDir()
		plain, hostile := filepath.Join(dir, "plain.json"), filepath.Join(dir, "hostile.json")
		for path, text := range map[string][]byte{plain: []byte(saved), hostile: spoiled} {
			if err := os.WriteFile(path, text, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if again, _, _ := output("reflect", "--json", hostile); again != string(spoiled)+"\n" || !strings.Contains(again, "FORGED") {
			t.Errorf("%s: the names do not come back from JSON:\n%s", args, again)
		}
		for _, command := range [][]string{
			{"reflect"}, {"layout"}, {"layout", "--svg"}, {"layout", "--buffer", "absent"}, {"bindings", "lock"}, {"rootsig", "--propose"},
			{"check"}, {"check", "--pipeline"}, {"check", "--pipeline", "--json"}, {"check", "--pipeline", "--sarif"},
			{"diff", plain}, {"diff", "--json", plain}, {"gen", "--lang", "cpp"},
		} {
			shown, errs, code := output(append(command, hostile)...)
			switch {
			case code == exitUsage:
				t.Errorf("%s: %s", command, errs)
			case slices.Contains(command, "--json"), slices.Contains(command, "--sarif"):
				if !json.Valid([]byte(shown)) {
					t.Errorf("%s of %s is not JSON:\n%s", command, args, shown)
				}
				shown = ""
			case slices.Contains(command, "--svg") && code == exitOK:
				if err := xml.Unmarshal([]byte(shown), new(struct{})); err != nil || strings.Contains(shown, "<a>") {
					t.Errorf("%s of %s: %v\n%s", command, args, err, shown)
				}
			}
			if shown = "\n" + shown + errs; strings.ContainsAny(shown, "\x1b\a\u009b\u202e\r") || strings.Contains(shown, "\nFORGED") {
				t.Errorf("%s of %s lets a name out: %q", command, args, shown)
			}
		}
	}
}

// A fullDisk takes nothing.
type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestEveryCommandReportsAFailedWrite(t *testing.T) {
	t.Chdir("../../corpus")
	const shader, table = " layout/struct_nested.dxil", " csv_saved/byte_order_mark.csv"
	for _, line := range []string{
		"reflect" + shader, "reflect --json layout", "layout" + shader, "layout --svg" + shader,
		"bindings" + table, "bindings --json" + table, "bindings --csv" + table, "bindings lock" + shader,
		"check --json" + shader, "check --sarif" + shader, "gen --lang go" + shader, "diff --json" + shader + shader,
		"rootsig --propose" + shader, "ops", "ops --json", "ops Sin", "help", "--version", "completion bash",
	} {
		var errs bytes.Buffer
		if code := run(strings.Fields(line), nil, fullDisk{}, &errs); code != exitFailed || !strings.HasSuffix(errs.String(), "dxabi: error: short write\n") {
			t.Errorf("%s: status %d after %q", line, code, &errs)
		}
	}
}
