package input

import (
	"bytes"
	"errors"
	"slices"

	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
)

// A listLine is a line of a list file: a source and its own dxc arguments.
type listLine struct {
	pos  abi.Position
	text []byte
}

// addList adds a job for each line of the list at path, other than empty lines
// and comments.
func (p *plan) addList(path string) {
	p.batch = true
	data, err := p.Files.Read(path)
	data = abi.DecodeText(data)
	if bytes.IndexByte(data, 0) >= 0 {
		err = errors.New("not a list of sources, which is text")
	}
	if err != nil {
		p.jobs = append(p.jobs, job{path: path, err: err})
		return
	}
	start := len(p.jobs)
	for number, text := range project.ListLines(data) {
		if len(p.jobs)-start == abi.MaxShadersInFile {
			p.jobs = append(p.jobs[:start], job{path: path, err: errTooMany})
			return
		}
		p.jobs = append(p.jobs, job{line: &listLine{abi.Position{File: DisplayName(path), Line: number, Column: 1}, text}})
	}
}

// split gives the job that the line describes. It is called only when the line is about to be
// read, since a list of words takes many times the memory of their text.
func (l *listLine) split(p *plan) job {
	file, args, err := project.SplitListLine(l.text, p.parseListed)
	if err != nil {
		d := abi.Diagnostic{Code: CodeUnreadable, Pos: l.pos, Message: err.Error()}
		if len(l.text) <= maxLineLength {
			d.Excerpt = string(l.text)
		}
		return job{path: l.pos.File, err: abi.Diagnostics{d}}
	}
	return job{path: file, listed: &project.Shader{File: file, Pos: l.pos, Own: args}}
}

// explain adds to each diagnostic which line of a list or project it is about.
func (j job) explain(list abi.Diagnostics) abi.Diagnostics {
	list = slices.Clone(list)
	for i := range list {
		if d := &list[i]; j.listed != nil && j.listed.Refusal == nil && j.listed.Pos.File != "" && d.Pos != j.listed.Pos {
			pos := j.listed.Pos
			if j.listed.Name != "" { // A line of a project is not worth quoting.
				pos.Column = 0
			}
			d.Notes = append(slices.Clip(d.Notes), abi.Note{Pos: pos, Message: "listed here"})
		}
	}
	return list
}
