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
)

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
