package hostgen

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A sourceFile is a shader's file, a file that one includes, or a pipeline. In the
// compact form each has a namespace and a part of the output.
type sourceFile struct {
	fileKey
	name     string // without folders
	isShader bool   // its extension is no part of its stem
	isInput  bool   // it was given as a shader, not only included
	home     *namespace
	part     *sourcePart
}

type fileKey struct{ folder, stem string }

// A relation is what a file is to one shader. It decides where the file's
// declarations go, and does not depend on any other shader.
type relation uint8

const (
	relationOwn    relation = iota // the shader's own file
	relationCode                   // an included file that holds its entry point
	relationHeader                 // any other included file
)

// An origin is where a declaration stands.
type origin struct {
	file     *sourceFile
	relation relation
	line     int32
}

func cleanPath(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

func hasShaderExtension(file string) bool {
	return slices.Contains([]string{".hlsl", ".fx", ".usf", ".compute", ""}, strings.ToLower(path.Ext(baseName(file))))
}

// isHeader reports whether s is a header that was read for its types alone.
func (s *scope) isHeader() bool {
	return s.Origin == abi.OriginSource && s.Stage == abi.StageNone && !hasShaderExtension(s.File)
}

// entryFiles gives the files that define the entry points of s.
func entryFiles(s *abi.Shader) nameSet {
	files := nameSet{cleanPath(s.Pos.File): true}
	for i := range s.Functions {
		if f := &s.Functions[i]; f.Stage != abi.StageLibrary {
			files[cleanPath(f.Pos.File)] = true
		}
	}
	return files
}

func (a *arranger) register(key fileKey, name string, isShader bool) *sourceFile {
	f := a.files[key]
	if f == nil {
		f = &sourceFile{fileKey: key, name: name, isShader: isShader, home: &namespace{}, part: &sourcePart{}}
		a.files[key] = f
	}
	return f
}

// relativeFolder gives the folder of file as it is reached from the working directory,
// or as file spells it if there is no way from there.
func (a *arranger) relativeFolder(file string) string {
	folder := folderOf(file)
	relative, err := filepath.Rel(a.WorkingDir, filepath.FromSlash(folder))
	if err != nil {
		return folder
	}
	return filepath.ToSlash(relative)
}

// inputFile gives the file of s.
func (a *arranger) inputFile(s *scope) *sourceFile {
	if s.isHeader() {
		return a.includedFile(s.File)
	}
	f := a.register(fileKey{a.relativeFolder(s.File), pascalApart(s.bareName())}, cmp.Or(baseName(s.File), s.Entry, "the shader"), true)
	f.isInput = true
	return f
}

// includedFile keeps a header's extension in its stem, so that blur.hlsli and
// blur.hlsl get different namespaces.
func (a *arranger) includedFile(file string) *sourceFile {
	if f := a.included[file]; f != nil {
		return f
	}
	name := baseName(file)
	extension := path.Ext(name)
	stem := pascalApart(strings.TrimSuffix(name, extension))
	if !hasShaderExtension(name) {
		stem += "_" + pascal(strings.ToLower(extension))
	}
	a.included[file] = a.register(fileKey{a.relativeFolder(file), stem}, name, hasShaderExtension(name))
	return a.included[file]
}

// originOf gives the origin of what s declares at pos. What has no position, as
// in a container, is the shader's own.
func (a *arranger) originOf(s *scope, pos abi.Position) origin {
	if pos.File == "" {
		return origin{file: s.file}
	}
	o, known := s.origins[pos.File]
	if !known {
		switch file := cleanPath(pos.File); {
		case file == cleanPath(s.File) && !s.isHeader():
			o = origin{file: s.file}
		case s.entryFiles[file]:
			o = origin{file: a.includedFile(pos.File), relation: relationCode}
		default:
			o = origin{file: a.includedFile(pos.File), relation: relationHeader}
		}
		s.origins[pos.File] = o
	}
	o.line = pos.Line
	return o
}

// ownerOf serves the collector: equal structs from headers are one, and those from
// different shaders' files are not.
func (a *arranger) ownerOf(s *scope, pos abi.Position) string {
	o := a.originOf(s, pos)
	if o.relation == relationHeader {
		return ""
	}
	return o.file.folder + "/" + o.file.stem
}

// nameFiles names the namespace of each file, and returns the files in the order
// of the output: included files first, and then by name.
func (a *arranger) nameFiles() []*sourceFile {
	folders := map[string][]string{}
	for key := range a.files {
		folders[key.stem] = append(folders[key.stem], key.folder)
	}
	for stem, list := range folders {
		for folder, end := range folderEnds(list) {
			f := a.files[fileKey{folder, stem}]
			qualified, shown := withFolder(stem, end)
			f.part.stem, f.part.title = shorten(qualified), strings.ReplaceAll(commentText(path.Join(shown, f.name)), "%2F", "/")
		}
	}
	files := slices.SortedFunc(maps.Values(a.files), func(f, g *sourceFile) int {
		return cmp.Or(compareBools(f.isInput, g.isInput), strings.Compare(snake(f.part.stem), snake(g.part.stem)),
			strings.Compare(f.stem, g.stem), strings.Compare(f.folder, g.folder))
	})
	namespaces := a.top
	if a.dialect.flat() { // where a namespace is no name by itself
		namespaces = newTable(nil)
	}
	for _, f := range files {
		f.home.name = namespaces.claim(a.withPrefix(a.dialect.scopeName(f.part.stem, f.isShader)))
		f.home.summary, f.home.names = f.part.title, a.top
		if !a.dialect.flat() {
			f.home.names = newTable(a.top.reserved, f.home.name)
		}
	}
	return files
}

// compareBools puts false before true.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
