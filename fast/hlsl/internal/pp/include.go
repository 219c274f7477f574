package pp

import (
	"bytes"
	"errors"
	"io/fs"

	"github.com/dxabi/dxabi/fast/abi"
)

// A header is the operand of an #include.
type header struct {
	name   string // as written
	angled bool
	pos    Pos
}

// openMain reads the file that a run begins with.
func (p *Preprocessor) openMain(name string) *file {
	f, err := p.file(cleanPath(name))
	if err != nil {
		p.reportUnreadable(0, name, err).Pos.File = name
		return nil
	}
	f.name = name
	return f
}

func (p *Preprocessor) reportUnreadable(pos Pos, name string, err error) *abi.Diagnostic {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && p.config.SkipMissingIncludes:
		return p.errorf(pos, CodeFileNotFound, "'%s' file not found", name)
	case errors.Is(err, fs.ErrNotExist):
		return p.fatalf(pos, CodeFileNotFound, "'%s' file not found", name)
	case errors.Is(err, errTooLarge), errors.Is(err, errTooManyIncludes):
		return p.fatalf(pos, CodeLimit, "%v", err)
	}
	return p.fatalf(pos, CodeUnreadableFile, "cannot read '%s': %v", name, err)
}

// include executes #include.
func (p *Preprocessor) include(f *frame, d directive) {
	h, ok := writtenHeader(f, d)
	if !ok {
		p.beginAlone(p.operands(f, d))
		h, ok = p.readHeader(d.pos)
		p.endAlone()
	}
	switch {
	case !ok:
		p.stopped = true
	case p.inArguments:
		p.fatalf(d.pos, CodeBadDirective, "#include within a macro's arguments is not supported")
	case len(p.frames) >= abi.MaxIncludeDepth:
		p.fatalf(h.pos, CodeLimit, "#include nested too deeply: the limit is %d", abi.MaxIncludeDepth)
	default:
		if target, err := p.find(h); err != nil {
			p.reportMissing(h, err)
		} else if !target.once && !p.isDefined(target.guard) {
			p.enter(target, h.pos)
		}
	}
}

func (p *Preprocessor) reportMissing(h header, err error) {
	fix := ""
	if h.angled && errors.Is(err, fs.ErrNotExist) {
		fix = "name its folder with -I; DXC's own headers are in include/hlsl of its release"
		if _, err := p.find(header{name: h.name, pos: h.pos}); err == nil {
			fix = `use "quotes": <angle brackets> search only the folders given with -I`
		}
	}
	p.reportUnreadable(h.pos, h.name, err).Fix = fix
}

// writtenHeader reads a name that is written out in the directive. That is not a
// token: a backslash in it is no escape, and // is no comment.
func writtenHeader(f *frame, d directive) (header, bool) {
	at := blankEnd(f.text, d.operands)
	closer := byte('"')
	if f.text[at] == '<' {
		closer = '>'
	} else if f.text[at] != '"' {
		return header{}, false
	}
	size := bytes.IndexByte(f.text[at+1:d.end], closer)
	if size <= 0 || size > longestPath {
		return header{}, false
	}
	return header{name: string(f.text[at+1:][:size]), angled: closer == '>', pos: f.base + Pos(at)}, true
}

// readHeader reads a name from the input, where macros may make it.
func (p *Preprocessor) readHeader(operator Pos) (header, bool) {
	next := p.nextExpanded
	if p.nextIs(Less) && p.in[0].Pos < firstExpanded {
		next = p.next
	}
	t := next()
	h := header{angled: t.Kind == Less, pos: p.invokedAt(t.Pos)}
	var name []byte
	if t.Kind == String {
		quoted := p.bytes(t.Sym)
		name = quoted[1 : len(quoted)-1]
	} else if h.angled {
		for t = next(); t.Kind != Greater && t.Kind != EOF && len(name) <= longestPath; t = next() {
			if t.flags&spaced != 0 {
				name = append(name, ' ')
			}
			name = p.appendSpelling(name, t)
		}
	}
	if len(name) == 0 || len(name) > longestPath || t.Kind == EOF {
		p.errorf(operator, CodeBadDirective, `expected "FILENAME" or <FILENAME>, of 1 to %d bytes`, longestPath)
		return header{}, false
	}
	h.name = string(name)
	return h, true
}

// hasInclude reads the operand of __has_include and looks for the file.
func (p *Preprocessor) hasInclude(name Token) bool {
	if !p.expect(LParen, name) {
		return false
	}
	if p.inHasInclude {
		p.fatalf(name.Pos, CodeMacroArguments, "%s within its own operand", p.bytes(name.Sym))
		return false
	}
	p.inHasInclude = true
	h, ok := p.readHeader(name.Pos)
	p.inHasInclude = false
	if !ok || !p.expect(RParen, name) {
		return false
	}
	_, err := p.find(h)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.reportUnreadable(h.pos, h.name, err)
	}
	return err == nil
}
