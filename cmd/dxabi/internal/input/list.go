package input

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// A listLine is a line of a list file: a source and its own dxc arguments.
type listLine struct {
	pos  abi.Position
	args []string
}

// addList adds a job for each line of the list at path, other than empty lines
// and comments.
func (p *plan) addList(path string) {
	p.batch = true
	data, err := ReadFile(path, p.Stdin)
	if data = Text(data); bytes.IndexByte(data, 0) >= 0 {
		err = errors.New("not a list of sources, which is text")
	}
	if err != nil {
		p.jobs = append(p.jobs, job{path: path, err: err})
		return
	}
	pos := abi.Position{File: DisplayName(path), Column: 1}
	start := len(p.jobs)
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))) {
		pos.Line++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if len(p.jobs)-start == abi.MaxShadersInFile {
			p.jobs = append(p.jobs[:start], job{path: path, err: errTooMany})
			return
		}
		words, closed := splitWords(line)
		words = sourceFirst(words)
		j := job{path: strings.ReplaceAll(words[0], `\`, "/"), line: &listLine{pos, words[1:]}}
		if len(words) > 1 && words[1] == "--" {
			j.line.args = words[2:]
		}
		if !closed {
			j.err = abi.Diagnostics{{Code: CodeUnreadable, Pos: pos, Message: "a quotation mark is not closed", Excerpt: line}}
		}
		p.jobs = append(p.jobs, j)
	}
}

// sourceFirst turns a line pasted from a build, which starts with dxc or with one
// of its arguments, into a source and its arguments. Any other stays as it is.
func sourceFirst(words []string) []string {
	program := strings.ToLower(words[0][strings.LastIndexAny(words[0], `/\`)+1:])
	args := words
	if program == "dxc" || program == "dxc.exe" {
		args = words[1:]
	} else if !strings.HasPrefix(words[0], "-") {
		return words
	}
	options, _ := hlsl.ParseArgs(args, diskFS{}.ReadFile) // a mistake in them is reported when the source is read
	i := slices.Index(args, options.File)
	if i < 0 {
		return words
	}
	return slices.Concat(args[i:i+1], args[:i], args[i+1:])
}

// explain adds to each diagnostic which line of the list it is about. l may be nil.
func (l *listLine) explain(list abi.Diagnostics) abi.Diagnostics {
	list = slices.Clone(list)
	for i := range list {
		if d := &list[i]; l != nil && d.Pos != l.pos {
			d.Notes = append(slices.Clip(d.Notes), abi.Note{Pos: l.pos, Message: "listed here"})
		}
	}
	return list
}

// splitWords splits a line that is not empty at blanks outside double quotes.
// Unlike in a shell, a backslash is itself, as Windows paths need, except that
// \" is a quotation mark.
func splitWords(line string) (words []string, closed bool) {
	var word []byte
	quoted, started := false, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case strings.HasPrefix(line[i:], `\"`):
			word, started = append(word, '"'), true
			i++
		case c == '"':
			quoted, started = !quoted, true
		case quoted || c != ' ' && c != '\t':
			word, started = append(word, c), true
		case started:
			words, word, started = append(words, string(word)), word[:0], false
		}
	}
	return append(words, string(word)), !quoted
}
