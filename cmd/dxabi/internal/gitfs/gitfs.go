// Package gitfs shows the disk as it would be with another git revision checked out,
// without touching the work tree. It runs the git command.
package gitfs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// An FS takes names as the operating system does: absolute, or from the current folder.
// What git does not track because it is outside the repository or ignored, such as an
// SDK's header or a generated one, comes from the disk. Goroutines may share it.
type FS struct {
	mutex    sync.Mutex
	root     *revision
	cwd      string
	fromDisk map[string]bool
	exempt   []string // the names given to TakeFromDisk
}

// Open gives the revision of the repository that the current folder is in.
func Open(rev string) (*FS, error) {
	top, err := git(".", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	root, err := openRevision(RealPath(strings.TrimSpace(top)), rev)
	if err != nil {
		return nil, err
	}
	return &FS{root: root, cwd: RealPath("."), fromDisk: map[string]bool{}}, nil
}

// Close ends the git processes.
func (f *FS) Close() { f.root.close() }

// TakeFromDisk makes one name stand for the file in the work tree. Call it before sharing f.
func (f *FS) TakeFromDisk(name string) { f.exempt = append(f.exempt, filepath.Clean(name)) }

// FromDisk gives the names of the files that were opened on the disk, sorted.
func (f *FS) FromDisk() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Sorted(maps.Keys(f.fromDisk))
}

// RealPath makes a path on the disk absolute, and resolves the links in as much of it as exists.
func RealPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if real, err := filepath.EvalSymlinks(name); err == nil {
		return real
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(RealPath(parent), filepath.Base(name))
	}
	return name
}

// maxLinks is the most symbolic links that one name may lead through.
const maxLinks = 40

// find gives the node at a name. If that is nil, the name is for the disk, where it is onDisk.
func (f *FS) find(name string) (n *node, onDisk string, err error) {
	name = filepath.Clean(name)
	if slices.Contains(f.exempt, name) {
		return nil, name, nil
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(f.cwd, name)
	}
	for range maxLinks {
		inside, ok := f.root.relative(name)
		if !ok {
			inside, ok = f.root.relative(RealPath(name))
		}
		if !ok {
			return nil, name, nil
		}
		n, link, err := f.root.lookUp(inside)
		if link == "" {
			return n, name, err
		}
		name = link
	}
	return nil, "", errors.New("too many symbolic links")
}

// Open implements [fs.FS].
func (f *FS) Open(name string) (fs.File, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	n, onDisk, err := f.find(name)
	if err == nil && n == nil {
		file, err := os.Open(onDisk)
		if err == nil {
			f.fromDisk[name] = true
		}
		return file, err
	}
	var data []byte
	if err == nil && !n.IsDir() {
		data, err = n.owner.read(n)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file{bytes.NewReader(data), n}, nil
}

// Stat implements [fs.StatFS].
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	n, onDisk, err := f.find(name)
	switch {
	case err != nil:
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	case n == nil:
		return os.Stat(onDisk)
	}
	return n, nil
}

// ReadDir implements [fs.ReadDirFS]. A tracked folder lists only what is tracked.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	n, onDisk, err := f.find(name)
	switch {
	case err != nil:
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	case n == nil:
		return os.ReadDir(onDisk)
	case !n.IsDir():
		return nil, fmt.Errorf("%s is not a folder", name)
	}
	var entries []fs.DirEntry
	for _, child := range slices.Sorted(maps.Keys(n.children)) {
		entries = append(entries, fs.FileInfoToDirEntry(n.children[child]))
	}
	return entries, nil
}

type file struct {
	*bytes.Reader
	node *node
}

func (f file) Read(p []byte) (int, error) {
	if f.node.IsDir() {
		return 0, errors.New("it is a folder")
	}
	return f.Reader.Read(p)
}

func (f file) Stat() (fs.FileInfo, error) { return f.node, nil }

func (file) Close() error { return nil }
