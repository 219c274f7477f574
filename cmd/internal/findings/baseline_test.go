package findings

import (
	"bytes"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

// version1 is a baseline that every later release has to open.
const version1 = `{"version": 1, "findings": [
  {"file":"a.dxil","code":"unsigned-container"},
  {"file":"a.hlsl","code":"not-covered","names":"maps","text":"Texture2D<float> maps;","count":2}
]}
`

func TestABaselineAcceptsSoManyAndNoMore(t *testing.T) {
	log := Log{Baseline: &Baseline{Relative: func(file string) string { return file }}}
	if err := log.Baseline.Decode([]byte(version1)); err != nil {
		t.Fatal(err)
	}
	for _, line := range []int32{7, 7, 8, 9} { // The second is the first again, in another permutation.
		log.Add(abi.Diagnostics{{Code: "not-covered", Pos: abi.Position{File: "a.hlsl", Line: line}, Message: `reworded: "maps"`, Excerpt: "  Texture2D<float>  maps; // why"}}, false)
	}
	if log.String() != "1 error, 0 warnings, 2 accepted" {
		t.Errorf("got %v", &log)
	}
}

func TestOtherFilesAreNoBaseline(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":2,"findings":[],"new":1}`:                 "has version 2",
		`{"version":1,"errors":0,"warnings":0,"findings":[]}`: "not a baseline",
		`{"version":1}`:     "not a baseline",
		version1 + version1: "not a baseline",
		"[" + strings.Repeat("{},", maxBaselineRows): "which is the limit",
	} {
		if err := new(Baseline).Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gives %v", text, err)
		}
	}
}

// FuzzBaseline checks that an update which looks at nothing keeps all that it read.
func FuzzBaseline(f *testing.F) {
	f.Add([]byte(version1))
	rewrite := func(text []byte) ([]byte, error) {
		b := Baseline{Update: true}
		err := b.Decode(text)
		b.finish(func(abi.Code, string) bool { return false })
		return b.Encode(), err
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		first, err := rewrite(text)
		if err != nil {
			return
		}
		if second, err := rewrite(first); err != nil || !bytes.Equal(first, second) || string(text) == version1 && string(first) != version1 {
			t.Errorf("%s\nbecomes\n%s\n%v", first, second, err)
		}
	})
}

func TestCodesInComments(t *testing.T) {
	for line, want := range map[string]string{
		"float a; // dxabi: ignore not-covered":                     "not-covered",
		"/* dxabi:ignore not-covered, heap-flag */ float a;":        "not-covered heap-flag",
		"// legacy; dxabi: ignore not-covered heap-flag -- on-disk": "not-covered heap-flag",
		"// dxabi: ignore not-covered, since the host binds it":     "not-covered",
		"// dxabi: ignore not-covered, heap-flg":                    "not-covered heap-flg",
		"dxabi: ignore not-covered":                                 "",
	} {
		var got []string
		for _, code := range codesInComment(line, abi.Position{}) {
			got = append(got, code.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestTheRowsOfABaselineAreCountedFirst(t *testing.T) {
	for _, row := range []string{"{},", "0,"} {
		err := new(Baseline).Decode([]byte(`{"version":1,"findings":[` + strings.Repeat(row, maxBaselineRows) + "{}]}"))
		if err == nil || !strings.Contains(err.Error(), "which is the limit") {
			t.Errorf("rows of %s give %v", row, err)
		}
	}
}
