package input

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
)

func TestAFileOfTooManyShadersIsRefused(t *testing.T) {
	for _, c := range []struct{ path, line string }{
		{"@-", "a.hlsl\n"},
		{"-", "{68,88,66,67,0}\n"},
		{"-", `{"version":1}` + "\n"},
	} {
		l := Loader{Files: &Files{FS: fstest.MapFS{}, Stdin: strings.NewReader(strings.Repeat(c.line, abi.MaxShadersInFile+1))}}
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

func TestALineOfAListIsBounded(t *testing.T) {
	for _, line := range []string{strings.Repeat("a ", abi.MaxArguments+1), strings.Repeat("a", abi.MaxArgumentsSize+1)} {
		if err := (&listLine{text: []byte(line)}).split(nil).err; err == nil || !strings.Contains(err.Error(), "which is the limit") {
			t.Errorf("%d bytes give %v", len(line), err)
		}
	}
}

// zeros is a stream without end.
type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestAStreamIsReadWholeOrRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes half a gigabyte")
	}
	var buf bytes.Buffer
	for size, want := range map[int]error{abi.MaxFileSize / 8: nil, abi.MaxFileSize: nil, abi.MaxFileSize + 1: errTooLarge} {
		buf.Reset()
		if _, err := readRest(&buf, io.LimitReader(zeros{}, int64(size))); err != want || buf.Len() != size {
			t.Errorf("%d bytes: read %d, with %v", size, buf.Len(), err)
		}
	}
	if buf.Cap() > abi.MaxFileSize*5/4 {
		t.Errorf("the buffer grew to %d bytes", buf.Cap())
	}
}
