// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/interrupt"
)

// Write makes data the contents of the file at path, as [Stream] does.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream makes what fill writes the contents of the file at path. It goes to a
// temporary file that is then renamed over the old one, so a failure leaves the
// old file whole and nothing else behind. So does an interrupt, which ends the
// program. A file that already has those contents is left alone, so that builds
// see no change. Permissions and symbolic links are kept.
func Stream(path string, fill func(io.Writer) error) error {
	err := stream(path, fill)
	if inner, ok := err.(*fs.PathError); ok {
		return fmt.Errorf("cannot write %s: %w", path, inner.Err) // inner may name the temporary file
	}
	return err
}

func stream(path string, fill func(io.Writer) error) error {
	path, isDescriptor, err := follow(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !isDescriptor:
		return replace(path, nil, fill)
	case err != nil:
		return err
	case isDescriptor || !old.Mode().IsRegular(): // A device, a pipe or a file that the shell opened must not be renamed over.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		return fill(file)
	}
	return replace(path, old, fill)
}

func replace(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	name := filepath.Join(filepath.Dir(path), ".dxabi-"+rand.Text())
	var opened atomic.Pointer[os.File]
	discard := func() {
		opened.Load().Close() // Windows removes no open file.
		os.Remove(name)
	}
	defer interrupt.Defer(discard)()
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	opened.Store(temp)
	defer discard()

	if err := fill(temp); err != nil {
		return err
	}
	if old != nil {
		if sameContents(path, name) {
			return nil
		}
		if err := temp.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	return os.Rename(name, path)
}

func sameContents(a, b string) bool {
	sumA, errA := checksum(a)
	sumB, errB := checksum(b)
	return errA == nil && errB == nil && sumA == sumB
}

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return string(hash.Sum(nil)), err
}
