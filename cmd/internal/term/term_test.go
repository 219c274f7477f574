package term

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dxabi/dxabi/fast/abi"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		`plain "größe" a\b`: `plain "größe" a\b`,
		"\x1b[2Jred\a":      `\x1b[2Jred\a`,
		"a\nb\r\tc":         `a\nb\r\tc`,
		"\u009b1m\u202eabc": `\u009b1m\u202eabc`,
		"\x9b\xff":          `\x9b\xff`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDiagnostics(t *testing.T) {
	var text strings.Builder
	_, errs := NewPair(&text, &text)
	errs.Diagnostics(abi.Diagnostics{{
		Code: "some-code", Pos: abi.Position{File: "a\x1b.hlsl", Line: 2, Column: 11}, Message: "bad \x1b[31m", Excerpt: "\t/* é */ x;\r",
		Notes: []abi.Note{{Pos: abi.Position{File: "b.h", Line: 1, Column: 201}, Message: "here", Excerpt: strings.Repeat("-", 400)}, {Message: "nowhere"}},
		Fix:   "mend it",
	}})
	want := `a\x1b.hlsl:2:11: error: bad \x1b[31m [some-code]
    /* é */ x;
            ^
b.h:1:201: note: here
...` + strings.Repeat("-", 200) + "...\n" + strings.Repeat(" ", 103) + `^
  note: nowhere
  fix: mend it
`
	if text.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &text, want)
	}
}

func TestStatusLineGivesWayAndOrderIsKept(t *testing.T) {
	for terminal, want := range map[bool]string{false: "one\ntwo\nthree\n", true: "one\nbar\r\x1b[Ktwo\nbar\r\x1b[Kthree\n"} {
		var screen strings.Builder
		out, errs := NewPair(&screen, &screen)
		out.terminal, errs.terminal = terminal, terminal
		fmt.Fprintln(out, "one")
		errs.Status("bar")
		fmt.Fprintln(errs, "two")
		errs.Status("bar")
		fmt.Fprintln(out, "three")
		out.Flush()
		if screen.String() != want {
			t.Errorf("terminal %v: got %q, want %q", terminal, &screen, want)
		}
	}
}

func TestJSONOnATerminalIsHarmlessAndMeansTheSame(t *testing.T) {
	var screen strings.Builder
	out, _ := NewPair(&screen, &screen)
	out.terminal = true
	fmt.Fprint(out, "\"é\u009b2J\u202e\x7f\U000e0001\"\n")
	if out.Flush(); screen.String() != `"é\u009b2J\u202e\u007f\udb40\udc01"`+"\n" {
		t.Errorf("got %q", &screen)
	}
}

func TestAnInterruptErasesTheStatusLine(t *testing.T) {
	if os.Getenv("INTERRUPTED_STATUS") != "" {
		_, errs := NewPair(os.Stdout, os.Stdout)
		errs.terminal = true
		defer errs.ClearOnInterrupt()()
		errs.Status("bar")
		self, _ := os.FindProcess(os.Getpid())
		self.Signal(syscall.SIGTERM)
		time.Sleep(time.Minute)
	}
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot signal itself")
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "INTERRUPTED_STATUS=1")
	if screen, err := child.Output(); err == nil || string(screen) != "bar"+eraseLine {
		t.Errorf("got %q and %v", screen, err)
	}
}
