package pp

import (
	"sort"

	"github.com/dxabi/dxabi/fast/abi"
)

// A majorChange is a #pragma pack_matrix.
type majorChange struct {
	from  int // the index of the first token that it applies to
	major abi.Major
}

// MajorAt gives the matrix order that #pragma pack_matrix puts in force at a
// token of the last run, by its index. It is MajorNone before the first pragma.
func (p *Preprocessor) MajorAt(index int) abi.Major {
	if i := sort.Search(len(p.majors), func(i int) bool { return p.majors[i].from > index }); i > 0 {
		return p.majors[i-1].major
	}
	return abi.MajorNone
}

// pragma executes the pragmas that can change an interface. Like DXC, it passes over
// any that it does not know.
func (p *Preprocessor) pragma(operands []Token) {
	if len(operands) == 0 {
		return
	}
	switch name := operands[0]; string(p.bytes(name.Sym)) {
	case "once":
		// DXC ignores it in the main file.
		if len(p.frames) > 1 {
			p.top().once = true
		}
	case "pack_matrix":
		p.packMatrix(name, operands[1:])
	case "push_macro", "pop_macro":
		p.warnf(name.Pos, CodeIgnored, "#pragma %s has no effect: DXC ignores it", p.bytes(name.Sym))
	}
}

func (p *Preprocessor) packMatrix(name Token, operands []Token) {
	p.beginAlone(operands)
	defer p.endAlone()
	left, order, right := p.nextExpanded(), p.nextExpanded(), p.nextExpanded()
	major := abi.MajorNone
	switch string(p.bytes(order.Sym)) {
	case "row_major":
		major = abi.MajorRow
	case "column_major":
		major = abi.MajorColumn
	}
	if left.Kind != LParen || right.Kind != RParen || major == abi.MajorNone {
		p.errorf(name.Pos, CodeBadDirective, "expected (row_major) or (column_major) after pack_matrix")
	} else if extra := p.nextExpanded(); extra.Kind != EOF {
		p.warnf(extra.Pos, CodeIgnored, "extra tokens at end of #pragma pack_matrix, which DXC therefore ignores")
	} else {
		p.majors = append(p.majors, majorChange{from: len(p.out), major: major})
	}
}

// pragmaOperator executes _Pragma("..."), whose name was just read.
func (p *Preprocessor) pragmaOperator(name Token) {
	if !p.expect(LParen, name) {
		return
	}
	p.preExpanding++ // a _Pragma in the operand is an error, not a recursion
	text := p.nextExpanded()
	p.preExpanding--
	if text.Kind != String {
		p.errorf(name.Pos, CodeMacroArguments, "_Pragma takes a parenthesized string literal")
		return
	}
	if !p.expect(RParen, name) || !p.charge(name.Pos, operandWork*len(p.bytes(text.Sym))) {
		return
	}
	p.scratch = p.AppendString(p.scratch[:0], []Token{text})
	operands := p.lexScratch(p.take(), name.Pos)
	p.pragma(operands)
	p.give(operands)
}
