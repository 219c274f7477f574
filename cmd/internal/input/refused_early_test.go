package input

import (
	"bytes"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
)

func TestAnArrayOfWordsMayNotOutgrowAFile(t *testing.T) {
	text := append([]byte("uint32_t a[] = {0x43425844,"), bytes.Repeat([]byte(","), abi.MaxFileSize/4)...)
	arrays, _ := arraysIn("a.h", append(text, "}; char b[] = {68,88,66,67,1};"...))
	if len(arrays) != 2 || arrays[0].err == nil || !strings.Contains(arrays[0].err.Error(), "limit") || arrays[1].name != "b" {
		t.Errorf("got %v", arrays)
	}
}

func TestLargeJSONIsMeasuredBeforeItIsDecoded(t *testing.T) {
	text := `{"version":1,"resources":[` + strings.Repeat(`{"fields":[`, 200) + `"` + strings.Repeat("x", 1<<20) + `"` + strings.Repeat("]}", 201)
	var got error
	readSaved("a.json", []byte(text), func(r Result) { got = r.Diagnostics.Err() })
	if got == nil || !strings.Contains(got.Error(), "it nests more than 128 deep") {
		t.Errorf("got %.200v", got)
	}
}
