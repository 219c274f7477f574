package pp

import (
	"bytes"
	"sort"

	"github.com/dxabi/dxabi/fast/abi"
)

// Positions below firstExpanded are bytes of files: each inclusion has a range of
// them. The others are tokens of macros' bodies: each expansion has a range.
const firstExpanded Pos = 1 << 31

// An inclusion is one reading of a file.
type inclusion struct {
	file  *file
	base  Pos // of its first byte
	from  Pos // of the directive that included it; 0 for the main file
	marks []lineMark
}

// A lineMark is the effect of a #line.
type lineMark struct {
	offset int // where it begins to apply
	shift  int // what it adds to line numbers
	name   string
}

// An expansion is one use of a macro.
type expansion struct {
	base      Pos // of the first token of the body
	site, end Pos // of the macro's name, and of the last token of the invocation
	macro     macroID
}

func (p *Preprocessor) inclusionAt(pos Pos) (in *inclusion, offset int) {
	in = &p.inclusions[sort.Search(len(p.inclusions), func(i int) bool { return p.inclusions[i].base > pos })-1]
	return in, int(pos - in.base)
}

func (p *Preprocessor) expansionAt(pos Pos) *expansion {
	return &p.expansions[sort.Search(len(p.expansions), func(i int) bool { return p.expansions[i].base > pos })-1]
}

// invokedAt follows a position out of macros, to the outermost invocation.
func (p *Preprocessor) invokedAt(pos Pos) Pos {
	for pos >= firstExpanded {
		pos = p.expansionAt(pos).site
	}
	return pos
}

// spelledAt follows a position into the definition of its macro.
func (p *Preprocessor) spelledAt(pos Pos) Pos {
	if pos < firstExpanded {
		return pos
	}
	e := p.expansionAt(pos)
	return p.body(e.macro)[pos-e.base].Pos
}

// Position gives the file, line and column of pos, as #line has them. For a token
// of a macro's body, that is the place of the outermost invocation.
func (p *Preprocessor) Position(pos Pos) abi.Position {
	pos = p.invokedAt(pos)
	if pos == 0 {
		return abi.Position{}
	}
	in, offset := p.inclusionAt(pos)
	line := in.file.lineAt(offset)
	name, column := in.file.name, offset-int(in.file.lines[line-1])+1
	if i := sort.Search(len(in.marks), func(i int) bool { return in.marks[i].offset > offset }); i > 0 {
		name, line = in.marks[i-1].name, line+in.marks[i-1].shift
	}
	return abi.Position{File: name, Line: int32(line), Column: int32(column)}
}

// lineAt gives the number of the line that holds an offset. Lines are counted
// only as far as anyone asks.
func (f *file) lineAt(offset int) int {
	if len(f.lines) == 0 {
		f.lines = append(f.lines, 0)
	}
	for at := int(f.lines[len(f.lines)-1]); at <= offset; {
		rest := f.text[at:]
		if f.splicesCounted < len(f.splices) {
			rest = f.text[at:f.splices[f.splicesCounted]]
		}
		if n := bytes.IndexByte(rest, '\n'); n >= 0 {
			at += n + 1
		} else {
			at += len(rest)
			f.splicesCounted++
		}
		f.lines = append(f.lines, uint32(at))
	}
	return sort.Search(len(f.lines), func(i int) bool { return int(f.lines[i]) > offset })
}

// longestExcerpt is the length of the longest line that a diagnostic quotes.
const longestExcerpt = 2000

// excerpt gives the line of source at a position in a file.
func (p *Preprocessor) excerpt(pos Pos) string {
	if pos == 0 {
		return ""
	}
	in, offset := p.inclusionAt(pos)
	n := in.file.lineAt(offset)
	line := in.file.text[in.file.lines[n-1]:in.file.lines[n]]
	if len(line) > longestExcerpt {
		return ""
	}
	if whole, ok := bytes.CutSuffix(line, []byte("\n")); ok {
		return string(bytes.TrimSuffix(whole, []byte("\r")))
	}
	return string(line) + `\`
}
