package pp

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// longestPath is the length of the longest name in an #include.
const longestPath = 4096

var errTooManyIncludes = fmt.Errorf("the source has more than the limit of %d includes", abi.MaxIncludes)

// A file is a source, with the state that one run keeps about it.
type file struct {
	source
	name, dir string
	once      bool
	guard     Symbol // the macro that makes including it do nothing

	blocks     []block  // as far as lines have been counted
	renumbered []Symbol // of a cached file: this run's number for each spelling
}

// A finder locates files, and reads each once in a run.
type finder struct {
	loader
	fsys        fs.FS
	includeDirs []string
	searchDirs  []string // of the search in progress
	searches    int
	commandText []byte

	files    []*file          // all made so far, for use again
	numFiles int              // how many belong to this run
	byPath   map[string]*file // nil for a path with no file
	byFolded map[string]*file // by path in lower case
	folders  map[string]folder
}

// A folder maps names in lower case to the entries that have them.
type folder map[string][]string

func (n *finder) reset(fsys fs.FS, includeDirs []string) {
	n.loader.reset()
	for _, f := range n.files[:n.numFiles] {
		*f = file{blocks: f.blocks[:0], renumbered: f.renumbered[:0]}
	}
	n.fsys, n.numFiles, n.searches, n.folders = fsys, 0, 0, nil
	if n.byPath == nil {
		n.byPath, n.byFolded = map[string]*file{}, map[string]*file{}
	}
	clear(n.byPath)
	clear(n.byFolded)
	n.includeDirs = n.includeDirs[:0]
	for _, dir := range includeDirs {
		n.includeDirs = append(n.includeDirs, cleanPath(forwardSlashes(dir)))
	}
}

func (n *finder) newFile(name string, s source) *file {
	if n.numFiles == len(n.files) {
		n.files = append(n.files, new(file))
	}
	f := n.files[n.numFiles]
	n.numFiles++
	f.source, f.name, f.dir = s, name, cleanPath(name[:strings.LastIndexByte(name, '/')+1])
	return f
}

func forwardSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// cleanPath is path.Clean, but keeps the two slashes of //server/share.
func cleanPath(name string) string {
	if strings.HasPrefix(name, "//") {
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || len(name) > 2 && name[1:3] == ":/"
}

func joinPath(dir, name string) string {
	switch dir {
	case ".":
		return cleanPath(name)
	case "/":
		return cleanPath("/" + name)
	}
	return cleanPath(dir + "/" + name)
}

// file reads the file at a clean path.
func (p *Preprocessor) file(name string) (*file, error) {
	if f := p.byPath[name]; f != nil {
		return f, nil
	}
	var s source
	var err error
	if p.config.Cache != nil {
		s, err = p.config.Cache.load(p.fsys, name)
	} else {
		s, err = p.load(p.fsys, name)
	}
	if err != nil {
		return nil, err
	}
	// Where the file system ignores letter case, two spellings are one file, and
	// #pragma once has to know.
	folded := strings.ToLower(name)
	f := p.byFolded[folded]
	if f == nil || !bytes.Equal(f.text, s.text) {
		f = p.newFile(name, s)
		p.byFolded[folded] = f
	}
	p.byPath[name] = f
	return f, nil
}

// candidate is like file, but gives nil and no error if a search should go on.
func (p *Preprocessor) candidate(name string) (*file, error) {
	if f, known := p.byPath[name]; known {
		return f, nil
	}
	f, err := p.file(name)
	if err == nil || errors.Is(err, errTooLarge) || errors.Is(err, fs.ErrPermission) {
		return f, err
	}
	// Systems have many ways to say that a path leads nowhere.
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errFolder) {
		if _, statErr := fs.Stat(p.fsys, name); statErr == nil {
			return nil, err
		}
	}
	p.byPath[name] = nil
	return nil, nil
}

// find looks for a header as DXC does: a name in quotes beside the current file,
// then beside each file that led to it, and any name in the folders of -I. Failing
// that, it looks again without regard to letter case, as Windows would.
func (p *Preprocessor) find(h header) (*file, error) {
	p.searches++
	if p.searches > abi.MaxIncludes {
		return nil, errTooManyIncludes
	}
	name := forwardSlashes(h.name)
	dirs := p.searchPath(isAbsolute(name), h.angled)
	if !p.charge(h.pos, min(len(dirs), abi.MaxArguments)*(pathWork+2*len(name))) {
		return nil, fs.ErrNotExist
	}
	for _, dir := range dirs {
		if f, err := p.candidate(joinPath(dir, name)); f != nil || err != nil {
			return f, err
		}
	}
	for _, dir := range dirs {
		actual, err := p.matchCase(joinPath(dir, name), h.pos)
		if err != nil {
			return nil, err
		}
		if actual == "" {
			continue
		}
		if f, err := p.candidate(actual); f != nil || err != nil {
			p.warnf(h.pos, CodeIncludeCase, "'%s' differs in letter case from the file '%s', so DXC finds it only where the file system ignores case", h.name, actual)
			return f, err
		}
	}
	return nil, fs.ErrNotExist
}

func (p *Preprocessor) searchPath(absolute, angled bool) []string {
	dirs := p.searchDirs[:0]
	if absolute {
		dirs = append(dirs, ".")
	} else {
		for i := len(p.frames) - 1; i >= 0 && !angled; i-- {
			dirs = append(dirs, p.frames[i].dir)
		}
		dirs = append(dirs, p.includeDirs...)
	}
	p.searchDirs = dirs
	return slices.Compact(dirs)
}

// matchCase gives the path that differs from name at most in letter case, or ""
// if there is none.
func (p *Preprocessor) matchCase(name string, pos Pos) (string, error) {
	if !p.charge(pos, pathWork+2*len(name)) {
		return "", nil
	}
	dir, base := path.Split(name)
	if base == "" || base == ".." || base == "." || dir == "" && strings.HasSuffix(base, ":") {
		return name, nil
	}
	dir = cleanPath(dir)
	entries := p.list(dir)
	if entries == nil {
		var err error
		dir, err = p.matchCase(dir, pos)
		if dir == "" {
			return "", err
		}
		entries = p.list(dir)
	}
	switch matches := entries[strings.ToLower(base)]; {
	case len(matches) == 0:
		return "", nil
	case slices.Contains(matches, base):
		return joinPath(dir, base), nil
	case len(matches) == 1:
		return joinPath(dir, matches[0]), nil
	default:
		return "", fmt.Errorf("it could be '%s' or '%s', which differ only in letter case", joinPath(dir, matches[0]), joinPath(dir, matches[1]))
	}
}

// list gives the entries of a folder, or nil if it cannot be read.
func (n *finder) list(dir string) folder {
	names, known := n.folders[dir]
	if known {
		return names
	}
	if entries, err := fs.ReadDir(n.fsys, dir); err == nil {
		names = folder{}
		for _, e := range entries {
			folded := strings.ToLower(e.Name())
			names[folded] = append(names[folded], e.Name())
		}
	}
	if n.folders == nil {
		n.folders = map[string]folder{}
	}
	n.folders[dir] = names
	return names
}
