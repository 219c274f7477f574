//go:build unix

package atomicfile

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(path, []byte("old"), 0o750); err != nil {
		t.Fatal(err)
	}
	return path
}

// holdsOnly fails unless path has the contents and its folder has nothing else.
func holdsOnly(t *testing.T, path, want string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(got) != want || len(entries) != 1 {
		t.Errorf("the file holds %q, want %q; the folder holds %v", got, want, entries)
	}
}

func TestKeepsLinkAndPermissions(t *testing.T) {
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Symlink(path, link), Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	holdsOnly(t, path, "new")
	if info, _ := os.Stat(path); info.Mode() != 0o750 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestLeavesAnUnchangedFileAlone(t *testing.T) {
	path := oldFile(t)
	before, _ := os.Stat(path)
	if err := Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	if after, _ := os.Stat(path); !os.SameFile(before, after) || !after.ModTime().Equal(before.ModTime()) {
		t.Error("the file was written")
	}
	holdsOnly(t, path, "old")
}

func TestFailureLeavesTheOldFile(t *testing.T) {
	path := oldFile(t)
	err := Stream(path, func(w io.Writer) error {
		io.WriteString(w, "half")
		return &os.PathError{Op: "write", Path: "temporary", Err: syscall.ENOSPC}
	})
	if want := "cannot write " + path + ": no space left on device"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	holdsOnly(t, path, "old")
}

func TestInterruptLeavesTheOldFile(t *testing.T) {
	if path := os.Getenv("INTERRUPTED_WRITE"); path != "" {
		Stream(path, func(w io.Writer) error {
			io.WriteString(w, "half")
			number, _ := strconv.Atoi(os.Getenv("SIGNAL"))
			syscall.Kill(os.Getpid(), syscall.Signal(number))
			time.Sleep(time.Minute)
			return nil
		})
		return
	}
	for s, want := range map[syscall.Signal]string{
		syscall.SIGINT:  "signal: interrupt",
		syscall.SIGTERM: "signal: terminated",
		syscall.SIGHUP:  "signal: hangup",
		syscall.SIGPIPE: "exit status 141",
	} {
		if signal.Ignored(s) { // The child would inherit that.
			continue
		}
		path := oldFile(t)
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "INTERRUPTED_WRITE="+path, "SIGNAL="+strconv.Itoa(int(s)))
		if err := child.Run(); err == nil || err.Error() != want {
			t.Errorf("the process gave %v, want %s", err, want)
		}
		holdsOnly(t, path, "old")
	}
}
