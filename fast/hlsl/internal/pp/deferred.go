package pp

import (
	"slices"
	"sort"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// Most of what an engine's shader includes is the bodies of functions that it never calls. So
// such a body is only searched for its closing brace, and stands in the output as one Deferred
// token until [Preprocessor.AppendBody] asks for it (BenchmarkSource). That is sound if the body
// ends at that brace once it is expanded, and if expanding it changes nothing outside it.

// A deferredBody is the text between a function's braces.
type deferredBody struct {
	index  int     // of its token in the output
	macros macroID // how many had been defined by then
}

// deferBody is called just after the ") {" in a file. It moves f to the closing
// brace, and makes a Deferred token the input, if it can.
func (p *Preprocessor) deferBody(f *frame) bool {
	if f.inclusion == 0 || p.inArguments || p.sawUnsafeMacro || f.at < f.searched || len(f.swallowed) > 0 || !p.atFunctionBody() {
		return false
	}
	end, ok := f.closingBrace()
	if !ok {
		f.searched = end
		return false
	}
	p.deferred = append(p.deferred, deferredBody{len(p.out), macroID(len(p.macros))})
	p.run = append(p.run[:0], Token{Kind: Deferred, Pos: f.base + Pos(f.at)})
	p.in, f.at = p.run, end
	return true
}

// closingBrace finds the end of the body at which f stands, or else where it gave up.
func (f *frame) closingBrace() (end int, ok bool) {
	if s := f.cachedSpan(f.at, toClosingBrace); s != nil {
		return int(s.end), true
	}
	return closingBrace(f.text, f.at)
}

// atFunctionBody reports whether the output ends in a name, a list in parentheses and "{",
// as it does after a function's parameters and not after "if (...)" or "register(...)".
func (p *Preprocessor) atFunctionBody() bool {
	out := p.out
	if len(out) < 2 || out[len(out)-1].Kind != LBrace || out[len(out)-2].Kind != RParen {
		return false
	}
	for i, depth := len(out)-2, 0; i > 0; i-- {
		switch out[i].Kind {
		case RParen:
			depth++
		case LParen:
			depth--
			if depth == 0 {
				return out[i-1].Kind == Ident && !slices.Contains(p.words.beforeBlock[:], out[i-1].Sym)
			}
		case LBrace, RBrace, Semicolon:
			return false
		}
	}
	return false
}

// bodyBytes gives what a byte adds to the number of open parentheses, or else needsLook.
var bodyBytes = func() (table [256]int8) {
	for c := range table {
		if classes[c] == classOther {
			table[c] = needsLook
		}
	}
	for _, c := range "{}/#_\x00" {
		table[c] = needsLook
	}
	table['('], table[')'] = 1, -1
	return table
}()

const needsLook = 2

// closingBrace finds the end of the body that starts at text[at], or else where it gave up. It
// fails on a body with a directive, a literal in quotes, a stray character, a name that starts as
// __COUNTER__ or _Pragma does, or a brace that may be part of a macro's argument: one within
// parentheses, or after a ")" that closes nothing.
func closingBrace(text []byte, at int) (end int, ok bool) {
	for braces, parentheses, fewest := 1, 0, 0; ; at++ {
		for ; bodyBytes[text[at]] != needsLook; at++ {
			parentheses += int(bodyBytes[text[at]])
			fewest = min(fewest, parentheses)
		}
		switch c := text[at]; {
		case c == '_':
			next := text[at+1]
			if !isInName(text[at-1]) && (next == '_' || next == 'P' || !isInName(next)) {
				return at, false
			}
		case c == '/':
			end, closed := commentEnd(text, at)
			if !closed {
				return len(text), false
			}
			at = max(at, end-1)
		case c != '{' && c != '}' || parentheses != 0 || fewest < 0:
			return at, false
		case c == '{':
			braces++
		default:
			braces--
			if braces == 0 {
				return at, true
			}
		}
	}
}

func isInName(c byte) bool { return classes[c] == classLetter || classes[c] == classDigit }

// isSafeToDefer reports whether a macro with this body leaves the brackets around it as they
// are, has no effect, and expands the same whenever that is done.
func (p *Preprocessor) isSafeToDefer(body []Token) bool {
	braces, parentheses := 0, 0
	for _, t := range body {
		switch t.Kind {
		case LParen:
			parentheses++
		case RParen:
			parentheses--
		case LBrace:
			braces++
		case RBrace:
			braces--
		case Ident:
			if p.mayStartBuiltin(t.Sym) {
				return false
			}
		}
		if braces < 0 || parentheses < 0 || parentheses > 0 && (t.Kind == LBrace || t.Kind == RBrace) {
			return false
		}
	}
	return braces == 0 && parentheses == 0
}

// mayStartBuiltin reports whether a name is, or can be pasted into, that of a built-in macro
// whose expansion has an effect or depends on when it is done.
func (p *Preprocessor) mayStartBuiltin(name Symbol) bool {
	text := p.bytes(name)
	return text[0] == '_' && slices.ContainsFunc(builtinNames[macroIncludeLevel:], func(builtin string) bool {
		return strings.HasPrefix(builtin, string(text))
	})
}

// AppendBody appends the tokens that a Deferred one stands for, with their braces, and EOF.
// That token is at pos, and had the given index in what [Preprocessor.Run] returned. After an
// error, the body is empty.
func (p *Preprocessor) AppendBody(dst []Token, index int, pos Pos) ([]Token, abi.Diagnostics) {
	in, offset := p.inclusionAt(pos)
	p.run, _ = p.lex(append(p.run[:0], Token{Kind: LBrace, Pos: pos - 1}), in.file.text, offset, in.base, toClosingBrace)
	p.checkLength(p.run, pos)
	errors := p.errors
	p.out, p.visibleMacros = dst, p.deferred[sort.Search(len(p.deferred), func(i int) bool { return p.deferred[i].index >= index })].macros
	p.expandAlone(&p.out, p.run)
	p.checkOutput(p.out[len(dst):])
	if p.errors > errors || p.stopped {
		p.out = append(p.out[:len(dst)], Token{Kind: LBrace, Pos: pos - 1}, Token{Kind: RBrace, Pos: pos})
	}
	p.out, p.visibleMacros = append(p.out, Token{Kind: EOF, Pos: pos}), allMacros
	return p.out, p.takeDiagnostics()
}
