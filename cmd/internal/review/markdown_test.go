package review

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/diff"
)

func TestACommentThatIsCutStillTellsItsFirstChange(t *testing.T) {
	r := &Review{many: true, folded: true}
	for i := range 5000 {
		file := fmt.Sprintf("shaders/pass%d.hlsl", i)
		changes := []diff.Change{{Breaking: true, Kind: diff.Removed, Path: "frame.time", Message: "removed"}}
		r.Outcomes = append(r.Outcomes, &Outcome{Old: file, New: file, Report: diff.Report{Changes: changes}})
	}
	text := r.Markdown(true)
	if !strings.Contains(text, "`frame.time`: removed") || !strings.Contains(text, "does not fit") || strings.Contains(text, "<details>") {
		t.Errorf("got %.500q", text)
	}
}
