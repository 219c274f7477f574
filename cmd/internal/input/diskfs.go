package input

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
)

// A diskFS is the real file system, by paths as the user typed them, with one
// file that has been read already and may have come from a pipe.
type diskFS struct {
	name string
	data []byte
}

func (d diskFS) Open(name string) (fs.File, error) {
	if name == d.name {
		return memoryFile{bytes.NewReader(d.data)}, nil
	}
	return os.Open(name)
}

func (diskFS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// ReadFile reads from the disk, up to the limit on a file's size.
func (diskFS) ReadFile(name string) ([]byte, error) {
	var buf bytes.Buffer
	err := readDisk(&buf, name)
	return buf.Bytes(), err
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

func (memoryFile) Close() error { return nil }
