package input

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
)

// StdinName stands for standard input in results and messages.
const StdinName = "<stdin>"

// maxKeptSize is how many bytes of regular files a [Files] keeps.
const maxKeptSize = 64 << 20

var (
	errTooLarge = fmt.Errorf("larger than %d MB, which is the limit", abi.MaxFileSize>>20)
	errTooMany  = fmt.Errorf("more than %d shaders in one file, which is the limit", abi.MaxShadersInFile)
)

// Files is the file system as one run sees it. It notes which files were read, and
// keeps their text, so that a pipe can be read twice and a diagnostic quotes the
// text that was checked. Goroutines may share it.
type Files struct {
	// FS has the files, by their names as the user typed them. On a disk those may
	// be absolute or start with "..".
	FS fs.FS
	// Stdin is what the path "-" reads, if anything.
	Stdin io.Reader
	// StdinPath, if set, is the file that standard input stands in for, so that
	// its includes are looked for beside that.
	StdinPath string

	parent *Files // which keeps the streams, if this is a fork

	mutex    sync.Mutex
	inputs   map[string]bool
	texts    map[string]bool // the files that are or once were kept
	kept     map[string]*keptFile
	keptSize int
}

// A keptFile is the contents of a file that was read.
type keptFile struct {
	data   []byte
	stream bool // It cannot be read again, so it is never dropped.
	lines  func() []string
}

// DisplayName gives path as results and messages name it.
func DisplayName(path string) string {
	if path == "-" {
		return StdinName
	}
	return path
}

// nameOf is [DisplayName] with f.StdinPath taken into account.
func (f *Files) nameOf(path string) string {
	if path == "-" {
		return cmp.Or(f.StdinPath, StdinName)
	}
	return path
}

// clean spells name as any [fs.FS] takes it, where that cannot change its meaning.
func clean(name string) string {
	if name == "" || strings.Contains(name, "..") || strings.HasPrefix(name, "//") {
		return name
	}
	return path.Clean(name)
}

// Read gives the contents of the file at path, or of standard input if path is "-",
// up to [abi.MaxFileSize]. The caller must not change them. The error is an
// [abi.Diagnostics] that names the file.
func (f *Files) Read(path string) ([]byte, error) {
	data, err := f.read(new(bytes.Buffer), path)
	if err != nil {
		return nil, refusal(DisplayName(path), CodeUnreadable, err)
	}
	f.keep(f.nameOf(path), data, false)
	return data, nil
}

// Open implements [fs.FS].
func (f *Files) Open(name string) (fs.File, error) {
	if kept := f.lookUp(name); kept != nil {
		return memoryFile{bytes.NewReader(kept.data)}, nil
	}
	file, err := f.FS.Open(clean(name))
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		return file, nil
	}
	if err == nil && info.Size() > abi.MaxSourceSize { // The caller's own limit may spare reading it.
		f.Note(name)
		return file, nil
	}
	defer file.Close()
	var buf bytes.Buffer
	stream, err := readRest(&buf, file)
	if err != nil {
		return nil, err
	}
	f.keep(name, buf.Bytes(), stream)
	return memoryFile{bytes.NewReader(buf.Bytes())}, nil
}

// ReadFile implements [fs.ReadFileFS], up to [abi.MaxFileSize].
func (f *Files) ReadFile(name string) ([]byte, error) {
	file, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var buf bytes.Buffer
	_, err = readRest(&buf, file)
	return buf.Bytes(), err
}

// ReadDir implements [fs.ReadDirFS].
func (f *Files) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(f.FS, clean(name)) }

// Stat implements [fs.StatFS].
func (f *Files) Stat(name string) (fs.FileInfo, error) { return fs.Stat(f.FS, clean(name)) }

// Inputs gives the names of the files read so far, sorted. It leaves out standard
// input, and the files in folders that turned out to hold no shader.
func (f *Files) Inputs() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Sorted(maps.Keys(f.inputs))
}

// Note adds a file to the inputs.
func (f *Files) Note(name string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.inputs == nil {
		f.inputs = map[string]bool{}
	}
	if name != StdinName {
		f.inputs[clean(name)] = true
	}
}

// Fork gives the files of fsys, with a record of their own of what is read. A pipe or
// standard input that one of the two has read is not lost to the other.
func (f *Files) Fork(fsys fs.FS) *Files {
	return &Files{FS: fsys, Stdin: f.Stdin, StdinPath: f.StdinPath, parent: f}
}

func (f *Files) lookUp(name string) *keptFile {
	if f.parent != nil {
		if kept := f.parent.lookUp(name); kept != nil && kept.stream && name != f.StdinPath {
			return kept
		}
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.kept[clean(name)]
}

// keep notes a file as an input and keeps data, which must not change afterwards.
// Past maxKeptSize it drops other regular files, which are read again if needed.
func (f *Files) keep(name string, data []byte, stream bool) {
	if stream && f.parent != nil && name != f.StdinPath {
		f.parent.keep(name, data, true)
		return
	}
	f.Note(name)
	name = clean(name)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.kept[name] != nil {
		return
	}
	if f.kept == nil {
		f.kept, f.texts = map[string]*keptFile{}, map[string]bool{}
	}
	f.texts[name] = true
	if !stream {
		f.keptSize += len(data)
	}
	for other, kept := range f.kept {
		if f.keptSize <= maxKeptSize {
			break
		}
		if !kept.stream {
			f.keptSize -= len(kept.data)
			delete(f.kept, other)
		}
	}
	f.kept[name] = &keptFile{data, stream, sync.OnceValue(func() []string { return splitLines(data) })}
}

// read gives the contents of a file or of standard input. Those of a regular file
// that is not kept are in scratch.
func (f *Files) read(scratch *bytes.Buffer, path string) ([]byte, error) {
	name := f.nameOf(path)
	if kept := f.lookUp(name); kept != nil && (path != "-" || kept.stream) {
		return kept.data, nil
	}
	source := f.Stdin
	if path != "-" {
		file, err := f.FS.Open(clean(path))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	} else if source == nil {
		return nil, errors.New("there is no standard input")
	}
	scratch.Reset()
	stream, err := readRest(scratch, source)
	data := scratch.Bytes()
	if err == nil && (stream || path == "-") {
		*scratch = bytes.Buffer{}
		f.keep(name, data, true)
	}
	return data, err
}

// readRest appends what is left of r to buf, and reports whether r is a stream
// rather than a regular file.
func readRest(buf *bytes.Buffer, r io.Reader) (stream bool, err error) {
	// A long stream gets all its room at once: doubling up to the limit takes four times that.
	const long = abi.MaxFileSize / 8
	var size int64
	stream = true
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			size, stream = info.Size(), !info.Mode().IsRegular()
		}
	}
	if size > abi.MaxFileSize {
		return stream, errTooLarge
	}
	buf.Grow(int(size) + bytes.MinRead)
	n, err := buf.ReadFrom(io.LimitReader(r, long))
	if err == nil && n == long {
		rest := abi.MaxFileSize + 1 - buf.Len()
		if size < long {
			buf.Grow(rest + bytes.MinRead)
		}
		_, err = buf.ReadFrom(io.LimitReader(r, int64(rest)))
	}
	if err == nil && buf.Len() > abi.MaxFileSize {
		err = errTooLarge
	}
	return stream, err
}

// A memoryFile is a kept file, opened.
type memoryFile struct{ *bytes.Reader }

func (memoryFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

func (memoryFile) Close() error { return nil }

// refusal gives err as an error in the named file.
func refusal(name string, code abi.Code, err error) abi.Diagnostics {
	if list, ok := errors.AsType[abi.Diagnostics](err); ok {
		return list
	}
	if inner, ok := err.(*fs.PathError); ok && clean(inner.Path) == clean(name) {
		err = inner.Err
	}
	return abi.Diagnostics{{Code: code, Pos: abi.Position{File: name}, Message: err.Error()}}
}
