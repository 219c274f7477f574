package hlsl

import (
	"io/fs"
	"os"
)

// disk is the real file system, by the paths that the operating system takes.
// [os.DirFS] would refuse absolute ones and "..", which engines use.
type disk struct{}

func (disk) Open(name string) (fs.File, error) { return os.Open(name) }

func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

func diskIfNil(fsys fs.FS) fs.FS {
	if fsys == nil {
		return disk{}
	}
	return fsys
}
