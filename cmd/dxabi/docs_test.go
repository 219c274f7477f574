package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDocs runs the console blocks of the README and docs/, each page in a folder
// of its own that has the corpus. The lines under a command are its output, in
// which "..." stands for any lines. "$ cat FILE" creates FILE if it is not there.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the commands in the docs are written for bash")
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	scripts := t.TempDir()
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if script := scriptOf(string(text)); script != "" {
			if err := os.WriteFile(filepath.Join(scripts, filepath.Base(page)+".txtar"), []byte(script), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	params := scriptParams(t, scripts)
	params.Cmds["shown"] = shownCommand
	testscript.Run(t, params)
}

var consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")

func scriptOf(page string) string {
	var commands, files strings.Builder
	n := 0
	for _, block := range consoleBlock.FindAllStringSubmatch(strings.ReplaceAll(page, "\r\n", "\n"), -1) {
		for _, step := range strings.Split("\n"+strings.ReplaceAll(block[1], "\\\n", ""), "\n$ ")[1:] {
			command, output, _ := strings.Cut(step, "\n")
			n++
			fmt.Fprintf(&commands, "shown '%s' .want/%d\n", strings.ReplaceAll(command, "'", "''"), n)
			fmt.Fprintf(&files, "-- .want/%d --\n%s\n", n, strings.TrimRight(output, "\n"))
		}
	}
	if n == 0 {
		return ""
	}
	return "symlink corpus -> $CORPUS\n" + commands.String() + files.String()
}

// shownCommand runs a shell command and compares what it prints with a file. "echo $?"
// gives the exit status of the command before.
func shownCommand(ts *testscript.TestScript, _ bool, args []string) {
	command, want := args[0], strings.TrimRight(ts.ReadFile(args[1]), "\n")
	if file, ok := strings.CutPrefix(command, "cat "); ok && !strings.ContainsAny(file, " *") {
		if _, err := os.Stat(ts.MkAbs(file)); err != nil {
			ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(file)), 0o777))
			ts.Check(os.WriteFile(ts.MkAbs(file), []byte(want+"\n"), 0o666))
		}
	}
	ts.Check(ts.Exec("bash", "-c", "exec 2>&1; (exit $(cat .status 2>/dev/null)); "+command+"\necho $? >.status"))
	var pattern strings.Builder
	for line := range strings.SplitSeq(want, "\n") {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(strings.TrimRight(line, " ")) + ` *\r?\n`)
		}
	}
	if got := strings.TrimRight(ts.ReadFile("stdout"), "\n") + "\n"; !regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(got) {
		ts.Fatalf("the docs show:\n%s", want)
	}
}

func TestLinksInTheDocs(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	link := regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]+)?\)`)
	for _, page := range append(pages, "../../README.md", "../../corpus/README.md") {
		text, _ := os.ReadFile(page)
		for _, m := range link.FindAllSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(m[1]))); err != nil {
				t.Errorf("%s links to %s, which is not there", page, m[1])
			}
		}
	}
}
