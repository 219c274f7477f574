package fuzz

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
	"github.com/dxabi/dxabi/fast/host"
)

// FuzzHostFile checks that any file gives a report or a refusal. Package host turns
// a panic into a refusal, since the standard library's readers have some; this target
// looks for hangs, exhausted memory, and panics in the comparison.
func FuzzHostFile(f *testing.F) {
	object := corpusFiles(f, "host/*.o")[0]
	f.Add(object)
	f.Add(corpusFiles(f, "host/*.obj")[0])
	f.Add(inPDB(recordedTypeSection(f)))
	f.Add(fmt.Appendf(nil, "!<arch>\n%-48s%-10d`\n%s", "a.o/", len(object), object))
	shader, err := hlsl.Reflect(nil, "../corpus/host/renderer.hlsl", "-T", "ps_6_6")
	if err != nil {
		f.Fatal(err)
	}
	var c host.Checker
	c.Add(shader)
	f.Fuzz(func(t *testing.T, data []byte) {
		report, err := c.Check(host.NewFile("host", data))
		if list, refused := errors.AsType[abi.Diagnostics](err); refused && list[0].Code == host.CodeUnreadable {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if paired, total := report.Coverage(); total != 5 || paired > total {
			t.Errorf("%d of %d structs are paired", paired, total)
		}
		for _, d := range report.Findings {
			if d.Pos.File == "" || d.Fix == "" || strings.Contains(d.Message, "%!") && !strings.Contains(string(data), "%!") {
				t.Errorf("an incomplete finding: %+v", d)
			}
		}
	})
}
