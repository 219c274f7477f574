package display

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
)

// msbuildCategory matches what makes MSBuild take any line of a tool's output for a
// diagnostic: "error" or "warning", perhaps a code, and a colon.
var msbuildCategory = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((?:error|warning)(?: \s*[^: ]*)?\s*):`)
})

// DiagnosticsForMSBuild prints list as MSVC would, so that MSBuild and Visual Studio
// see each diagnostic once and with its own severity. It prints no source lines,
// since a comment such as "rounding error: small" would fail the build.
func DiagnosticsForMSBuild(w io.Writer, list abi.Diagnostics) {
	for _, d := range list {
		text := fmt.Sprintf("%s: %s: %s\n", msbuildOrigin(d.Pos), strings.TrimSpace(d.Severity.String()+" "+string(d.Code)), msbuildText(d.Message))
		for _, n := range d.Notes {
			text += fmt.Sprintf("%s: note: %s\n", msbuildOrigin(n.Pos), msbuildText(n.Message))
		}
		if d.Fix != "" {
			text += "  fix: " + msbuildText(d.Fix) + "\n"
		}
		io.WriteString(w, text)
	}
}

func msbuildText(text string) string { return msbuildCategory().ReplaceAllString(Safe(text), "$1 -") }

func msbuildOrigin(pos abi.Position) string {
	file := msbuildText(pos.File)
	switch {
	case file == "":
		return "dxabi "
	case pos.Line < 1:
		return file + " "
	case pos.Column < 1:
		return fmt.Sprintf("%s(%d)", file, pos.Line)
	}
	return fmt.Sprintf("%s(%d,%d)", file, pos.Line, pos.Column)
}
