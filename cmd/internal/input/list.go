package input

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A listLine is a line of a list file: a source and its own dxc arguments.
type listLine struct {
	pos  abi.Position
	text []byte
	args []string // once it is split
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
	pos := abi.Position{File: DisplayName(path), Line: 1, Column: 1}
	start := len(p.jobs)
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\n', c == '\r' && (i+1 == len(data) || data[i+1] != '\n'):
			pos.Line++
		case c > ' ':
			first := i
			for i+1 < len(data) && data[i+1] != '\n' && data[i+1] != '\r' {
				i++
			}
			if c == '#' {
				continue
			}
			if len(p.jobs)-start == abi.MaxShadersInFile {
				p.jobs = append(p.jobs[:start], job{path: path, err: errTooMany})
				return
			}
			p.jobs = append(p.jobs, job{line: &listLine{pos: pos, text: data[first : i+1]}})
		}
	}
}

// split gives the job that the line describes. It waits until the line's turn,
// since words take many times the room of their text.
func (l listLine) split(p *plan) job {
	j := job{path: l.pos.File, line: &l}
	refuse := func(message, excerpt string) job {
		j.err = abi.Diagnostics{{Code: CodeUnreadable, Pos: l.pos, Message: message, Excerpt: excerpt}}
		return j
	}
	if len(l.text) > abi.MaxArgumentsSize {
		return refuse(fmt.Sprintf("the line is longer than %d MB, which is the limit", abi.MaxArgumentsSize>>20), "")
	}
	text := strings.TrimRight(string(l.text), " \t\f\v")
	words, closed := splitWords(text)
	if len(words) > abi.MaxArguments {
		return refuse(fmt.Sprintf("the line has more than %d arguments, which is the limit", abi.MaxArguments), "")
	}
	words = p.sourceFirst(words)
	j.path, l.args = forwardSlashes(words[0]), words[1:]
	if len(words) > 1 && words[1] == "--" {
		l.args = words[2:]
	}
	if !closed {
		return refuse("a quotation mark is not closed", text)
	}
	return j
}

// sourceFirst turns a line pasted from a build, which starts with dxc or with one
// of its arguments, into a source and its arguments. Any other stays as it is.
func (p *plan) sourceFirst(words []string) []string {
	program := strings.ToLower(words[0][strings.LastIndexAny(words[0], `/\`)+1:])
	args := words
	if program == "dxc" || program == "dxc.exe" {
		args = words[1:]
	} else if strings.IndexAny(words[0], "-/@") != 0 || p.Files.isFile(words[0]) {
		return words
	}
	options, _ := p.parseListed(args) // A mistake in them is reported when the source is read.
	switch i := slices.Index(args, options.File); {
	case options.File == "":
		return words
	case i < 0: // A response file names it.
		return slices.Concat([]string{options.File}, args)
	default:
		return slices.Concat(args[i:i+1], args[:i], args[i+1:])
	}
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
// Unlike in a shell, a backslash is itself, as Windows paths need, except before
// a quotation mark: there two stand for one, and an odd one makes the mark literal.
// It stops once past [abi.MaxArguments].
func splitWords(line string) (words []string, closed bool) {
	var word []byte
	quoted, started := false, false
	for i := 0; i < len(line) && len(words) < abi.MaxArguments; i++ {
		switch c := line[i]; {
		case c == '\\':
			count := len(line[i:]) - len(strings.TrimLeft(line[i:], `\`))
			kept := count
			beforeQuote := strings.HasPrefix(line[i+count:], `"`)
			if beforeQuote {
				kept /= 2
			}
			word, started = append(word, line[i:i+kept]...), true
			i += count - 1
			if beforeQuote && count%2 == 1 {
				word = append(word, '"')
				i++
			}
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
