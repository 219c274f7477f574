package host

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// Open maps a file with debug information into memory, so that only the parts that
// are needed get read. A .dSYM folder stands for the file in it.
//
// A C or C++ header or source, known by the ending of its name, is compiled first.
// That takes a compiler: with nil, Open refuses such a file and starts no program.
// The error is an [abi.Diagnostics].
func Open(path string, compiler *Compiler) (*File, error) {
	f := &File{name: path, onDisk: true}
	f.folder, _ = os.Getwd() // Without it, positions stay absolute.
	var err error
	switch {
	case !isSource(path):
		err = f.open()
	case compiler == nil:
		err = errors.New("a header or source has to be compiled first")
	default:
		f.data, err = compiler.compile(path)
	}
	if err != nil {
		return nil, unreadable(path, err)
	}
	return f, nil
}

func (f *File) open() error {
	path := f.name
	bundle := filepath.Join(path, "Contents", "Resources", "DWARF")
	if entries, err := os.ReadDir(bundle); err == nil && len(entries) == 1 {
		path = filepath.Join(bundle, entries[0].Name())
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return &fixableError{"this is not a regular file", "give a PDB, an object, a library, an executable or a header"}
	case info.Size() == 0:
		return errors.New("the file is empty")
	case info.Size() > math.MaxInt:
		return errors.New("the file is too large for a 32-bit build of dxabi")
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	f.modified = info.ModTime()
	f.data, f.release, err = mapFile(file, int(info.Size()))
	return err
}

// place makes a position from the debug information fit to show. Given the name of a
// member, it moves the position of a struct to that member if the source is at hand.
func (f *File) place(pos abi.Position, member string) abi.Position {
	if pos.File == "" {
		return abi.Position{File: f.name}
	}
	if !f.onDisk {
		return pos
	}
	if member != "" && pos.Line > 0 {
		pos = findMember(pos, member)
	}
	if relative, err := filepath.Rel(f.folder, pos.File); err == nil && filepath.IsLocal(relative) {
		pos.File = filepath.ToSlash(relative)
	}
	return pos
}

// maxMemberDistance is how many lines after a struct's first are searched for a member.
const maxMemberDistance = 1000

// findMember gives the first place from start on where a name seems to be declared,
// or start if there is none. CodeView records only the lines of structs, and Clang no columns.
func findMember(start abi.Position, name string) abi.Position {
	info, err := os.Stat(start.File)
	if err != nil || !info.Mode().IsRegular() || info.Size() > abi.MaxSourceSize {
		return start
	}
	source, err := os.ReadFile(start.File)
	declared, badName := regexp.Compile(`^(?:[^/]*[^\w/.(])?(` + regexp.QuoteMeta(name) + `)\s*[;,\[:={]`)
	if err != nil || badName != nil {
		return start
	}
	var number int32
	for line := range bytes.Lines(source) {
		number++
		if number < start.Line || number-start.Line > maxMemberDistance {
			continue
		}
		if at := declared.FindSubmatchIndex(line); at != nil {
			return abi.Position{File: start.File, Line: number, Column: int32(at[2] + 1)}
		}
	}
	return start
}

// staleWarning gives a warning if f is older than a source that defines one of the
// structs found in it, or that the compiler read along with those.
func (f *File) staleWarning(in found) abi.Diagnostics {
	if f.modified.IsZero() {
		return nil
	}
	checked := map[string]bool{}
	for _, source := range append(definingFiles(in.structs), in.sources...) {
		if checked[source] || strings.HasPrefix(source, `\\`) { // Looking at a share would contact another machine.
			continue
		}
		checked[source] = true
		if info, err := os.Stat(source); err == nil && info.Mode().IsRegular() && info.ModTime().After(f.modified) {
			return abi.Diagnostics{{Severity: abi.SeverityWarning, Code: CodeStale, Pos: abi.Position{File: f.name},
				Message: fmt.Sprintf("the debug information is older than %s, so its structs may be out of date", f.place(abi.Position{File: source}, "").File),
				Fix:     "build the host again"}}
		}
	}
	return nil
}

// definingFiles gives the files that define some structs, and the structs in them.
func definingFiles(structs []*abi.HostType) (files []string) {
	queue, seen := slices.Clone(structs), map[*abi.HostType]bool{nil: true}
	for i := 0; i < len(queue); i++ {
		t := queue[i]
		if seen[t] {
			continue
		}
		seen[t] = true
		files, queue = append(files, t.Pos.File), append(queue, t.Element)
		for k := range t.Members {
			queue = append(queue, t.Members[k].Type)
		}
	}
	return files
}
