package host

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/codeview"
)

// A File is a host's file with debug information: a PDB, an object, a static or
// shared library, or an executable.
type File struct {
	name    string
	data    []byte
	release func() error // nil unless data is mapped

	// These are set for a file that Open found on disk, whose sources may be there too.
	onDisk   bool
	modified time.Time // zero if the file was compiled just now
	folder   string    // the current one, from which positions count
}

// NewFile gives the file whose contents are data, which must not change while it is
// in use. The name is only used in messages. Nothing is read from the disk for it.
func NewFile(name string, data []byte) *File { return &File{name: name, data: data} }

// Close releases the memory in which [Open] mapped the file.
func (f *File) Close() error {
	release := f.release
	f.data, f.release = nil, nil
	if release == nil {
		return nil
	}
	return release()
}

// A fixableError is a reason why a file is of no use, with what to do about it.
type fixableError struct{ message, fix string }

func (e *fixableError) Error() string { return e.message }

const howToBuild = "compile with -g (GCC, Clang) or /Z7 (MSVC, clang-cl), and do not strip the result"

var errNoDebugInfo = &fixableError{"the file has no debug information", howToBuild}

// unreadable gives err as a finding about a file.
func unreadable(name string, err error) abi.Diagnostics {
	if inner, ok := errors.AsType[*fs.PathError](err); ok && inner.Path == name {
		err = inner.Err
	}
	d := abi.Diagnostic{Code: CodeUnreadable, Pos: abi.Position{File: name}, Message: err.Error()}
	if fixable, ok := errors.AsType[*fixableError](err); ok {
		d.Fix = fixable.fix
	}
	if failed, ok := errors.AsType[*compileError](err); ok {
		d.Fix = "give the compiler the include folders and macros that the host's build uses"
		for line := range strings.Lines(failed.output) {
			d.Notes = append(d.Notes, abi.Note{Message: strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", " ")})
		}
	}
	return abi.Diagnostics{d}
}

func corrupt(format string, err error) error {
	return fmt.Errorf("the %s is truncated or corrupt: %w", format, err)
}

// found is what was read from a file.
type found struct {
	structs []*abi.HostType
	sources []string // the files that DWARF names in the units that have those
	any     bool     // it has some struct, even if none was wanted
}

// guard runs read, and turns a panic into an error. The standard library's readers
// are not hardened against corrupt files, and a mapped file faults if a linker
// shortens it meanwhile.
func guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("the file is corrupt, or changed while it was read: %v", thrown)
		}
	}()
	return read()
}

// structs decodes those that are wanted.
func (f *File) structs(w *wanted) (result found, err error) {
	err = guard(func() (err error) {
		if bytes.HasPrefix(f.data, []byte(archiveMagic)) {
			result, err = readArchive(f.data, w)
		} else {
			result, err = readBinary(f.data, w)
		}
		return err
	})
	return result, err
}

var errUnknownKind = &fixableError{"this is not a PDB, an object, a library or an executable",
	"give one of those with debug information, or a C or C++ file whose name ends in .h, .hpp, .c or .cpp"}

// readBinary reads any file but an archive.
func readBinary(data []byte, w *wanted) (found, error) {
	starts := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if bytes.HasPrefix(data, []byte(prefix)) {
				return true
			}
		}
		return false
	}
	switch {
	case starts("Microsoft C/C++ "):
		return readCodeView((*codeview.Reader).PDB, data, w)
	case starts("\x7fELF"):
		return readELF(data, w)
	case starts("\xce\xfa\xed\xfe", "\xcf\xfa\xed\xfe"):
		return readMachO(data, w)
	case starts("\xca\xfe\xba\xbe"):
		return readUniversal(data, w)
	case starts("MZ", "\x64\x86", "\x4c\x01", "\x64\xaa", "\xc4\x01"): // an image, or an object for x64, x86, ARM64 or ARM
		return readPE(data, w)
	case starts("\x00\x00\xff\xff"):
		return readBigObject(data, w)
	case starts("BC\xc0\xde", "\xde\xc0\x17\x0b"):
		return found{}, errLinkTime
	case starts("!<thin>\n"):
		return found{}, &fixableError{"a thin archive only names its objects", "give the objects, or the linked program"}
	}
	return found{}, errUnknownKind
}

var errLinkTime = &fixableError{"the object was compiled for link-time optimization, and has no layouts yet", "give the linked program or its PDB"}

func readCodeView(read func(*codeview.Reader, []byte, abi.HostFilter) ([]*abi.HostType, error), data []byte, w *wanted) (found, error) {
	f := w.newFilter()
	structs, err := read(new(codeview.Reader), data, f.keep)
	if failure, ok := errors.AsType[*abi.FormatError](err); ok && (failure.Fault == abi.FaultUnsupported || failure.Fault == abi.FaultWrongKind) {
		return found{}, errors.New(failure.Detail)
	} else if err != nil {
		return found{}, fmt.Errorf("the CodeView debug information cannot be read: %w", err)
	}
	return found{structs: structs, any: f.any}, nil
}

const archiveMagic = "!<arch>\n"

// readArchive reads the objects of a static library. Some may lack debug information.
func readArchive(data []byte, w *wanted) (all found, err error) {
	const headerSize = 60
	var longNames []byte
	objects, excuse := 0, error(errNoDebugInfo)
	for rest := data[len(archiveMagic):]; len(rest) > 0; {
		if len(rest) < headerSize {
			return all, corrupt("archive", errors.New("it ends within the header of a member"))
		}
		name := strings.TrimSpace(string(rest[:16]))
		size, err := strconv.ParseUint(strings.TrimSpace(string(rest[48:58])), 10, 64)
		if err != nil || size > uint64(len(rest)-headerSize) {
			return all, corrupt("archive", fmt.Errorf("the member at offset %d does not fit in the file", len(data)-len(rest)))
		}
		body := rest[headerSize:][:size]
		rest = rest[min(headerSize+size+size%2, uint64(len(rest))):]
		if name == "//" {
			longNames = body
		}
		name, body = memberName(name, body, longNames)
		if name == "" || strings.HasPrefix(name, "__.SYMDEF") {
			continue // a table of symbols or of names
		}
		one, err := readBinary(body, w)
		switch {
		case errors.Is(err, errLinkTime):
			excuse = err
		case errors.Is(err, errUnknownKind) || errors.Is(err, errNoDebugInfo):
		case err != nil:
			return all, fmt.Errorf("in %s: %w", name, err)
		default:
			objects++
			all.sources = append(all.sources, one.sources...)
			all.structs, all.any = append(all.structs, one.structs...), all.any || one.any
		}
	}
	if objects == 0 {
		return all, excuse
	}
	return all, nil
}

// memberName gives the name and the contents of an archive's member. The name is
// empty for the archive's own tables.
func memberName(field string, body, longNames []byte) (string, []byte) {
	if length, err := strconv.Atoi(strings.TrimPrefix(field, "#1/")); err == nil && strings.HasPrefix(field, "#1/") { // BSD puts the name first.
		length = min(max(length, 0), len(body))
		return string(bytes.TrimRight(body[:min(length, 256)], "\x00")), body[length:]
	}
	if !strings.HasPrefix(field, "/") {
		return strings.TrimSuffix(field, "/"), body
	}
	at, err := strconv.Atoi(field[1:])
	if err != nil {
		return "", body
	}
	long := longNames[min(max(at, 0), len(longNames)):]
	long = long[:min(len(long), 256)]
	if end := bytes.IndexAny(long, "\n\x00"); end >= 0 {
		long = long[:end]
	}
	return cmp.Or(strings.TrimSuffix(string(long), "/"), field), body
}
