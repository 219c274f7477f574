package display

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dxabi/dxabi/fast/abi"
)

// excerptReach is how many bytes of a long source line are shown on either side of the caret.
const excerptReach = 100

// Diagnostics prints each of list as Clang would, followed by its notes and fix.
func Diagnostics(w Writer, list abi.Diagnostics) {
	for _, d := range list {
		style := Red
		if d.Severity == abi.SeverityWarning {
			style = Yellow
		}
		message := Safe(d.Message)
		if d.Code != "" {
			message += " " + w.Paint(Dim, "["+string(d.Code)+"]")
		}
		text := diagnosticLine(w, d.Pos, w.Paint(style, d.Severity.String()+":"), message, d.Excerpt)
		for _, n := range d.Notes {
			text += diagnosticLine(w, n.Pos, w.Paint(Cyan, "note:"), Safe(n.Message), n.Excerpt)
		}
		if d.Fix != "" {
			text += fmt.Sprintf("  %s %s\n", w.Paint(Green, "fix:"), Safe(d.Fix))
		}
		fmt.Fprint(w, text)
	}
}

func diagnosticLine(w Writer, pos abi.Position, label, message, excerpt string) string {
	place := "  "
	if pos != (abi.Position{}) {
		place = w.Paint(Bold, Safe(pos.String())+":") + " "
	}
	text := place + label + " " + message + "\n"
	if excerpt == "" || pos.Column < 1 {
		return text
	}
	at := min(int(pos.Column)-1, len(excerpt))
	before, after := excerpt[:at], strings.TrimRight(excerpt[at:], "\r\n")
	if len(before) > excerptReach {
		before = "..." + strings.ToValidUTF8(before[len(before)-excerptReach:], "")
	}
	if len(after) > excerptReach {
		after = strings.ToValidUTF8(after[:excerptReach], "") + "..."
	}
	before, after = SafeLines(before), SafeLines(after)
	return text + before + after + "\n" + strings.Repeat(" ", utf8.RuneCountInString(before)) + w.Paint(Green, "^") + "\n"
}
