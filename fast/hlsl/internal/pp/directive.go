package pp

import (
	"bytes"
	"math"
	"strconv"
)

// A directive is a line that begins with #.
type directive struct {
	name     []byte
	pos      Pos // of the name
	operands int // the offset after the name
	end      int // the offset of the newline
}

// A condition is an #if whose #endif has not come.
type condition struct {
	pos            Pos
	taken, sawElse bool
}

// readDirective moves f past the directive at which it stands.
func (p *Preprocessor) readDirective(f *frame) directive {
	start := blankEnd(f.text, f.at+1)
	d := directive{pos: f.base + Pos(start), operands: identifierEnd(f.text, start)}
	d.name = f.text[start:d.operands]
	var ok bool
	d.end, ok = endOfLine(f.text, d.operands)
	if !ok {
		p.fatalf(f.base+Pos(d.end), CodeBadToken, "unterminated /* comment")
	}
	f.at = d.end
	return d
}

// operands gives the tokens after a directive's name, until the next directive.
func (p *Preprocessor) operands(f *frame, d directive) []Token {
	p.line, _ = p.tokens(p.line[:0], f, d.operands, toLineEnd)
	p.charge(d.pos, directiveWork+operandWork*len(p.line))
	return p.line
}

// directive executes the directive at which f stands.
func (p *Preprocessor) directive(f *frame) {
	d := p.readDirective(f)
	if p.stopped {
		return
	}
	switch string(d.name) {
	case "define":
		p.define(d, p.operands(f, d))
	case "undef":
		if name, ok := p.macroName(d, p.operands(f, d)); ok && p.isDefined(name.Sym) {
			p.record(macro{name: name.Sym, undefined: true})
		}
	case "if":
		p.open(f, d, p.evaluate(f, d))
	case "ifdef", "ifndef":
		p.ifDefined(f, d)
	case "elif", "else", "endif":
		if len(p.conditions) == f.conditions {
			p.errorf(d.pos, CodeBadDirective, "#%s without #if", d.name)
		} else if !p.branch(f, d) {
			p.skipBranch(f)
		}
	case "include":
		p.include(f, d)
	case "pragma":
		p.pragma(p.operands(f, d))
	case "line":
		p.markLine(f, d)
	case "error":
		p.errorf(d.pos, CodeErrorDirective, "%s", message(f, d))
	case "warning":
		p.warnf(d.pos, CodeWarningDirective, "%s", message(f, d))
	default:
		p.unnamedDirective(f, d)
	}
}

// unnamedDirective takes a # alone, and the line markers of preprocessed files.
func (p *Preprocessor) unnamedDirective(f *frame, d directive) {
	switch start := d.operands - len(d.name); {
	case start == d.end:
	case classes[f.text[start]] == classDigit:
		d.operands = start
		p.markLine(f, d)
	default:
		p.errorf(d.pos, CodeBadDirective, "invalid preprocessing directive #%s", shorten(d.name))
	}
}

// message gives the text of an #error or #warning.
func message(f *frame, d directive) string {
	text, _, _ := bytes.Cut(f.text[d.operands:], []byte("\n"))
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		return "#" + string(d.name)
	}
	return shorten(text)
}

// macroName gives the first operand of a directive that names a macro.
func (p *Preprocessor) macroName(d directive, operands []Token) (name Token, ok bool) {
	switch {
	case len(operands) == 0:
		p.errorf(d.pos, CodeBadDirective, "macro name missing after #%s", d.name)
	case operands[0].Kind != Ident:
		p.errorf(operands[0].Pos, CodeBadDirective, "macro name must be an identifier")
	default:
		return operands[0], true
	}
	return Token{}, false
}

func (p *Preprocessor) ifDefined(f *frame, d directive) {
	operands := p.operands(f, d)
	name, ok := p.macroName(d, operands)
	if ok && len(operands) > 1 {
		p.warnf(operands[1].Pos, CodeIgnored, "extra tokens at end of #%s directive", d.name)
	}
	negated := string(d.name) == "ifndef"
	if negated && len(p.conditions) == f.conditions {
		f.maybeGuard = name.Sym
	}
	p.open(f, d, ok && p.isDefined(name.Sym) != negated)
}

// open begins a condition whose first branch is taken or not.
func (p *Preprocessor) open(f *frame, d directive, taken bool) {
	p.conditions = append(p.conditions, condition{pos: d.pos, taken: taken})
	if !taken {
		p.skipBranch(f)
	}
}

// branch executes an #elif, #else or #endif of the innermost condition, and reports
// whether the text after it is read.
func (p *Preprocessor) branch(f *frame, d directive) bool {
	last := len(p.conditions) - 1
	if string(d.name) == "endif" {
		p.conditions = p.conditions[:last]
		return true
	}
	if last == f.conditions {
		f.maybeGuard = 0
	}
	c := &p.conditions[last]
	if c.sawElse {
		p.errorf(d.pos, CodeBadDirective, "#%s after #else", d.name)
	}
	c.sawElse = string(d.name) == "else"
	if c.taken {
		return false
	}
	c.taken = c.sawElse || p.evaluate(f, d)
	return c.taken
}

// skipBranch moves f to the next branch of the innermost condition that is taken,
// or past its #endif.
func (p *Preprocessor) skipBranch(f *frame) {
	for depth := 0; !p.stopped; {
		f.at = nextDirective(f.text, f.at)
		if f.at == f.size() {
			return
		}
		switch d := p.readDirective(f); string(d.name) {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "else", "endif":
			if depth == 0 && !p.stopped && p.branch(f, d) {
				return
			}
			if string(d.name) == "endif" {
				depth--
			}
		}
	}
}

// markLine executes #line.
func (p *Preprocessor) markLine(f *frame, d directive) {
	operands := p.take()
	defer func() { p.give(operands) }()
	p.expandAlone(&operands, p.operands(f, d))
	operands = append(operands, Token{Pos: d.pos}, Token{})

	number, err := strconv.ParseUint(string(p.bytes(operands[0].Sym)), 10, 31)
	if err != nil {
		p.errorf(operands[0].Pos, CodeBadDirective, "#line directive requires a number from 0 to %d", math.MaxInt32)
		return
	}
	if kind := operands[1].Kind; kind != String && kind != EOF {
		p.errorf(operands[1].Pos, CodeBadDirective, "invalid filename for #line directive")
		return
	}
	if p.config.IgnoreLineDirectives {
		return
	}
	line, _ := f.lineAt(d.end)
	mark := lineMark{offset: d.end + 1, shift: int(number) - line - 1, name: p.Position(d.pos).File}
	if operands[1].Kind == String {
		p.scratch = p.AppendString(p.scratch[:0], operands[1:2])
		p.charge(d.pos, len(p.scratch))
		if mark.name != string(p.scratch) {
			mark.name = string(p.scratch)
		}
	}
	in := &p.inclusions[f.inclusion]
	in.marks = append(in.marks, mark)
}
