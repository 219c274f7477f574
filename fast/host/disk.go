package host

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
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
// or start if there is none. CodeView records only the lines of structs.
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

// staleWarnings tells of each file that is older than a source which defines one of
// the structs that were looked at, or a type in them.
func staleWarnings(matches []*match) (list abi.Diagnostics) {
	type use struct {
		file   *File
		source string
	}
	warned, seen, checked := map[*File]bool{}, map[*abi.HostType]bool{}, map[use]bool{}
	var visit func(*File, *abi.HostType)
	visit = func(f *File, t *abi.HostType) {
		if t == nil || seen[t] || warned[f] || f.modified.IsZero() {
			return
		}
		seen[t] = true
		if u := (use{f, t.Pos.File}); !checked[u] && !strings.HasPrefix(u.source, `\\`) { // A share may be another machine's.
			checked[u] = true
			if info, err := os.Stat(u.source); err == nil && info.ModTime().After(f.modified) {
				warned[f] = true
				list = append(list, abi.Diagnostic{Severity: abi.SeverityWarning, Code: CodeStale, Pos: abi.Position{File: f.name},
					Message: fmt.Sprintf("the debug information is older than %s, so its structs may be out of date", f.place(t.Pos, "").File),
					Fix:     "build the host again"})
			}
		}
		visit(f, t.Element)
		for i := range t.Members {
			visit(f, t.Members[i].Type)
		}
	}
	for _, m := range matches {
		if m.chosen != nil {
			visit(m.chosen.host.file, m.chosen.host.typ)
		}
		for _, c := range m.candidates {
			visit(c.host.file, c.host.typ)
		}
	}
	return list
}
