package input

import (
	"slices"
	"strings"
	"testing"
)

func TestAListTakesAnyLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		p := plan{Loader: &Loader{Files: &Files{Stdin: strings.NewReader("a.hlsl -DA" + end + end + "b.hlsl -DB" + end)}}}
		p.addList("-")
		if len(p.jobs) != 2 || p.jobs[1].line.split(&p).path != "b.hlsl" || p.jobs[1].line.pos.Line != 3 || !slices.Equal(p.jobs[0].line.split(&p).listed.Own, []string{"-DA"}) {
			t.Errorf("%q: got %+v", end, p.jobs)
		}
	}
}
