package input

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/baked"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// A reader is one goroutine's reusable state.
type reader struct {
	*plan
	file, reflection      bytes.Buffer
	containers            fast.Reflector
	sources, sourcesAgain hlsl.Reflector
	bindings              bindtable.Table
	baked                 baked.Reader
}

// A kind is what a file's extension suggests that it is. Content decides where
// it can, but nothing in HLSL tells it from the other text in a folder.
type kind uint8

const (
	kindOther kind = iota
	kindContainer
	kindSource
	kindC
	kindJSON
)

func kindOf(path string) kind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".dxil", ".dxbc", ".cso", ".spv":
		return kindContainer
	case ".hlsl", ".fx":
		return kindSource
	case ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".c", ".cc", ".cpp", ".cxx":
		return kindC
	case ".json", ".jsonl", ".ndjson":
		return kindJSON
	}
	return kindOther
}

// read yields the shaders in j's file, or its refusal. It yields nothing for a
// file of another kind found in a folder.
func (r *reader) read(j job, deliver func(Result)) {
	if j.skip {
		return
	}
	if j.line != nil {
		j = j.line.split(r.plan)
	}
	if kindOf(j.path) == kindSource || j.listed != nil && kindOf(j.path) == kindOther {
		r.withinBudget(j.path, func() { r.readFile(j, deliver) })
	} else {
		r.readFile(j, deliver)
	}
}

func (r *reader) readFile(j job, deliver func(Result)) {
	yield := func(result Result) {
		result.Listed = j.listed
		if j.listed != nil {
			result.Diagnostics = r.withoutAccepted(result.Diagnostics, j.listed.Ignore)
		}
		deliver(result)
	}
	name := r.Files.nameOf(j.path)
	kind := kindOf(name)
	var data []byte
	if j.err == nil {
		data, j.err = r.load(j, kind)
	}
	if j.err != nil {
		yield(Result{Name: name, Diagnostics: j.explain(refusal(name, CodeUnreadable, j.err))})
		return
	}
	if !j.found {
		r.Files.Note(name)
	}
	if !j.found && baked.Detect(data) {
		r.readBaked(name, data, yield)
		return
	}
	if fast.Detect(data) || kind == kindContainer {
		yield(r.container(j, name, data))
		return
	}
	if kind == kindSource {
		yield(r.source(j, name, data))
		return
	}
	text := abi.DecodeText(data)
	if j.found && kind == kindJSON && r.Saved && isSaved(text) || !j.found && savedStart().Match(text) {
		readSaved(name, text, yield)
		return
	}
	if j.found && kind != kindC {
		return
	}
	if len(text) == 0 || bytes.IndexByte(text, 0) >= 0 {
		if !j.found {
			yield(r.container(j, name, data)) // which says what kind of binary file it is
		}
		return
	}
	arrays, foreign := arraysIn(name, text)
	for _, a := range arrays {
		yield(r.array(j, name, a))
	}
	if len(arrays) > 0 || j.found {
		return
	}
	result := r.source(j, name, data)
	if result.Shader == nil && foreign != nil {
		result = r.container(j, name, foreign) // which names the bytecode
	}
	yield(result)
}

// load gives the contents of j's file. Of a file in a folder that can only be a
// container it reads just the start, unless it is one.
func (r *reader) load(j job, kind kind) ([]byte, error) {
	if !j.found || kind != kindOther && (kind != kindJSON || r.Saved) {
		return r.Files.read(&r.file, j.path)
	}
	file, err := r.Files.FS.Open(clean(j.path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r.file.Reset()
	_, err = r.file.ReadFrom(io.LimitReader(file, 64))
	if err == nil && fast.Detect(r.file.Bytes()) {
		_, err = readRest(&r.file, file)
	}
	return r.file.Bytes(), err
}

// array reads one of the containers in a C header.
func (r *reader) array(j job, file string, a array) Result {
	name := strings.TrimSuffix(file+"#"+a.name, "#")
	if a.err != nil {
		return Result{Name: name, Diagnostics: refusal(name, CodeBadContainer, a.err)}
	}
	return r.container(j, name, a.data)
}
