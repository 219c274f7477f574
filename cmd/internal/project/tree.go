package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// maxFolderDepth is how many folders a search goes down, or up.
const maxFolderDepth = 64

// resolved starts a path that is a name in the file system already, and so must not be
// resolved against any folder. It is a character that XML cannot hold.
const resolved = "\x01"

// cleanPath gives a path with slashes, and keeps the two of //server/share.
func cleanPath(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(name, "//") {
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}

// join gives the name in the file system of a path that is relative to dir.
func join(dir, name string) string {
	isResolved := strings.HasPrefix(name, resolved)
	name = strings.ReplaceAll(name, resolved, "")
	if isResolved || strings.IndexAny(name, `/\`) == 0 || len(name) > 2 && name[1] == ':' {
		return cleanPath(name)
	}
	return cleanPath(strings.TrimSuffix(dir, "/") + "/" + name)
}

// A tree is a file system whose folders are listed once.
type tree struct {
	fsys    fs.FS
	folders map[string][]fs.DirEntry
	modes   map[string]fs.FileMode // fs.ModeIrregular for what is not there
}

func newTree(fsys fs.FS) *tree {
	return &tree{fsys, map[string][]fs.DirEntry{}, map[string]fs.FileMode{}}
}

func (t *tree) list(dir string) []fs.DirEntry {
	entries, known := t.folders[dir]
	if !known {
		entries, _ = fs.ReadDir(t.fsys, dir) // A folder that cannot be read matches nothing.
		t.folders[dir] = entries
	}
	return entries
}

func (t *tree) mode(name string) fs.FileMode {
	mode, known := t.modes[name]
	if !known {
		mode = fs.ModeIrregular
		if info, err := fs.Stat(t.fsys, name); err == nil {
			mode = info.Mode() & fs.ModeDir
		}
		t.modes[name] = mode
	}
	return mode
}

func (t *tree) exists(name string) bool { return t.mode(name) != fs.ModeIrregular }

func (t *tree) isFile(name string) bool { return t.mode(name) == 0 }

// text reads a text file as UTF-8, with "\n" at the ends of its lines.
func (t *tree) text(name string) ([]byte, error) {
	limit := maxListSize
	switch strings.ToLower(path.Ext(name)) {
	case ".toml":
		limit = maxProjectSize
	case ".vcxproj", ".vcxitems", ".props", ".targets":
		limit = maxXMLSize
	}
	file, err := t.fsys.Open(name)
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, int64(limit)+1))
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	text := abi.DecodeText(data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	case len(data) > limit:
		return nil, fmt.Errorf("%s is larger than %d MB, which is the limit", name, limit>>20)
	case bytes.IndexByte(text, 0) >= 0:
		return nil, fmt.Errorf("%s is not text; if it is UTF-16, save it with a byte order mark or as UTF-8", name)
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), nil
}

// matchCase gives the existing path that differs from name only in letter case, as
// Windows would find it. Without one it gives name.
func (t *tree) matchCase(name string) string {
	dir, base := path.Dir(name), path.Base(name)
	if dir == name || strings.Count(name, "/") > maxFolderDepth || t.exists(name) {
		return name
	}
	dir = t.matchCase(dir)
	for _, entry := range t.list(dir) {
		if strings.EqualFold(entry.Name(), base) {
			return path.Join(dir, entry.Name())
		}
	}
	return name
}

func isPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

// Glob gives the files that a pattern of a project file in the current folder would match, sorted.
func Glob(fsys fs.FS, pattern string) []string { return newTree(fsys).glob(".", pattern) }

// glob gives, sorted, the files that a pattern matches from dir. "**" stands for any
// number of folders. No wildcard matches a name that starts with a dot.
func (t *tree) glob(dir, pattern string) []string { return t.globWith(dir, pattern, matches) }

// globAnyCase is glob as Windows does it.
func (t *tree) globAnyCase(dir, pattern string) []string {
	return t.globWith(dir, pattern, func(pattern, name string) bool { return matches(strings.ToLower(pattern), strings.ToLower(name)) })
}

// isInput reports whether name is a file, or a link to nothing, which its reader will report.
func (t *tree) isInput(name string) bool {
	if t.exists(name) {
		return t.isFile(name)
	}
	return slices.ContainsFunc(t.list(path.Dir(name)), func(entry fs.DirEntry) bool { return entry.Name() == path.Base(name) })
}

func (t *tree) globWith(dir, pattern string, matches func(pattern, name string) bool) (files []string) {
	if whole := join(dir, pattern); t.isInput(whole) {
		return []string{whole}
	}
	pattern = strings.ReplaceAll(pattern, `\`, "/")
	wildcard := strings.IndexAny(pattern, "*?[")
	if wildcard < 0 {
		return nil
	}
	fixed := strings.LastIndexByte(pattern[:wildcard], '/') + 1
	type state struct {
		dir  string
		left int
	}
	visited := map[state]bool{}
	var walk func(dir string, parts []string)
	walk = func(dir string, parts []string) {
		if visited[state{dir, len(parts)}] {
			return
		}
		visited[state{dir, len(parts)}] = true
		switch {
		case len(parts) == 0:
			if t.isInput(dir) {
				files = append(files, dir)
			}
			return
		case !isPattern(parts[0]):
			walk(t.matchCase(path.Join(dir, parts[0])), parts[1:])
			return
		case parts[0] == "**":
			walk(dir, parts[1:])
		}
		for _, entry := range t.list(dir) {
			switch name := path.Join(dir, entry.Name()); {
			case strings.HasPrefix(entry.Name(), "."):
			case parts[0] == "**" && entry.IsDir():
				walk(name, parts)
			case parts[0] == "**" && len(parts) > 1:
			case matches(parts[0], entry.Name()):
				walk(name, parts[1:])
			}
		}
	}
	if parts := strings.Split(pattern[fixed:], "/"); len(parts) <= maxFolderDepth {
		walk(t.matchCase(join(dir, pattern[:fixed])), parts)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
