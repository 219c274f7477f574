package input

import (
	"bytes"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/fast/abi"
)

func TestAFileOfTooManyShadersIsRefused(t *testing.T) {
	for _, c := range []struct{ path, line string }{
		{"@-", "a.hlsl\n"},
		{"-", "{68,88,66,67,0}\n"},
		{"-", `{"version":1}` + "\n"},
	} {
		_, stderr := term.NewPair(new(bytes.Buffer), new(bytes.Buffer))
		l := Loader{Stdin: strings.NewReader(strings.Repeat(c.line, abi.MaxShadersInFile+1)), Stderr: stderr}
		var last error
		summary, err := Each(&l, []string{c.path}, func(r Result) error { return r.Diagnostics.Err() }, func(err error) error {
			last = err
			return nil
		})
		if err != nil || summary.Refused != 1 || !strings.Contains(last.Error(), errTooMany.Error()) {
			t.Errorf("%q: got %v, %v, %v", c.line, summary, last, err)
		}
	}
}

func TestTheSizeOfSavedJSONIsBoundedByTheShader(t *testing.T) {
	text := append([]byte(`{"a":1} {"b":"`), bytes.Repeat([]byte("x"), abi.MaxSavedSize)...)
	values, stop, err := splitSaved(append(text, `"}`...))
	if len(values) != 1 || stop != 8 || err != errSavedTooLarge {
		t.Errorf("got %v, %v, %v", values, stop, err)
	}
}
