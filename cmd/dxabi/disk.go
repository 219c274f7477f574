package main

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/gitfs"
)

// disk is the real file system, by paths as the user typed them. [os.DirFS] would
// refuse absolute ones and "..".
type disk struct{}

func (disk) Open(name string) (fs.File, error)          { return os.Open(name) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }

// sameFile reports whether a and b are names of one file that exists.
func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// commonFiles gives the names in b of the regular files that are also in a, under any name.
func commonFiles(a, b []string) (common []string) {
	inA := map[string]bool{}
	for _, name := range a {
		inA[gitfs.RealPath(name)] = true
	}
	for _, name := range b {
		info, err := os.Stat(name)
		if err == nil && info.Mode().IsRegular() && inA[gitfs.RealPath(name)] {
			common = append(common, name)
		}
	}
	return common
}

// folderWith gives the relative path of the nearest folder, from the current one
// upwards, that has an entry of the given name. Without one it gives ".".
func folderWith(name string) (dir string, found bool) {
	for dir := "."; ; dir = filepath.Join(dir, "..") {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir, true
		}
		parent := filepath.Join(dir, "..")
		if _, err := os.Stat(parent); err != nil || sameFile(dir, parent) {
			return ".", false
		}
	}
}
