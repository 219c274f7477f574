package pp

import (
	"bytes"
	"cmp"
	"slices"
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

// Compare orders two positions by where their outermost invocations lie in the files that were read.
func (p *Preprocessor) Compare(a, b Pos) int {
	return cmp.Or(cmp.Compare(p.invokedAt(a), p.invokedAt(b)), cmp.Compare(a, b))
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
	line, start := in.file.lineAt(offset)
	name, column := in.file.name, offset-start+1
	if i := sort.Search(len(in.marks), func(i int) bool { return in.marks[i].offset > offset }); i > 0 {
		name, line = in.marks[i-1].name, line+in.marks[i-1].shift
	}
	return abi.Position{File: name, Line: int32(line), Column: int32(column)}
}

// A block holds, for an offset that is a multiple of blockSize, the number of newlines before it
// and where the last of them ends.
type block struct{ newlines, lineStart uint32 }

const blockSize = 256

// after gives b with the newlines in text[from:to] added.
func (b block) after(text []byte, from, to int) block {
	if n := bytes.Count(text[from:to], []byte("\n")); n > 0 {
		return block{b.newlines + uint32(n), uint32(from + bytes.LastIndexByte(text[from:to], '\n') + 1)}
	}
	return b
}

// lineAt gives the number of the line that holds an offset, and where that line starts.
// Lines are counted only as far as anyone asks.
func (f *file) lineAt(offset int) (line, start int) {
	if len(f.blocks) == 0 {
		f.blocks = append(f.blocks, block{})
	}
	for n := len(f.blocks); n <= offset/blockSize; n++ {
		f.blocks = append(f.blocks, f.blocks[n-1].after(f.text, (n-1)*blockSize, n*blockSize))
	}
	b := f.blocks[offset/blockSize].after(f.text, offset/blockSize*blockSize, offset)
	spliced := f.splicesUpTo(offset)
	if spliced > 0 {
		b.lineStart = max(b.lineStart, f.splices[spliced-1])
	}
	return 1 + int(b.newlines) + spliced, int(b.lineStart)
}

// splicesUpTo counts the continued lines that start at or before an offset.
func (f *file) splicesUpTo(offset int) int {
	n, _ := slices.BinarySearch(f.splices, uint32(offset+1))
	return n
}

// longestExcerpt is the length of the longest line that a diagnostic quotes.
const longestExcerpt = 2000

// excerpt gives the line of source at a position in a file.
func (p *Preprocessor) excerpt(pos Pos) string {
	if pos == 0 {
		return ""
	}
	in, offset := p.inclusionAt(pos)
	f := in.file
	_, start := f.lineAt(offset)
	end := min(start+longestExcerpt+1, len(f.text))
	if next := f.splicesUpTo(offset); next < len(f.splices) {
		end = min(end, int(f.splices[next]))
	}
	line := f.text[start:end]
	if n := bytes.IndexByte(line, '\n'); n >= 0 {
		line = line[:n+1]
	}
	if len(line) > longestExcerpt {
		return ""
	}
	if whole, ok := bytes.CutSuffix(line, []byte("\n")); ok {
		return string(bytes.TrimSuffix(whole, []byte("\r")))
	}
	return string(line) + `\`
}
