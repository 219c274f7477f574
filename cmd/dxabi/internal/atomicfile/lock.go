package atomicfile

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/interrupt"
	"github.com/rogpeppe/go-internal/lockedfile"
)

// Lock waits until no other process holds the lock on the file at path, which need not
// exist, and takes it. Hold it from reading a file until its new contents are written.
// The system releases it if the process dies.
//
// The lock is on a second file, since the first is replaced while it is held.
func Lock(path string) (unlock func(), err error) {
	target, isDescriptor, err := follow(path)
	if info, statErr := os.Stat(target); err != nil || isDescriptor || statErr == nil && !info.Mode().IsRegular() {
		return func() {}, err
	}
	name := filepath.Join(filepath.Dir(target), ".dxabi-"+filepath.Base(target)+".lock")
	for {
		file, err := lockedfile.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
		if inner, ok := err.(*os.PathError); ok {
			err = inner.Err
		}
		if err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", path, err)
		}
		held, err := file.Stat()
		if err != nil {
			file.Close()
			return nil, err
		}
		if current, err := os.Stat(name); err != nil || !os.SameFile(held, current) {
			file.Close() // The process that held it has removed it.
			continue
		}
		cancel := interrupt.Defer(func() { os.Remove(name) })
		return func() {
			cancel()
			removed := os.Remove(name) == nil
			file.Close()
			if !removed { // Windows removes a file only once nobody has it open.
				os.Remove(name)
			}
		}, nil
	}
}
