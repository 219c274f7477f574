package pp

import (
	"bytes"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/dxabi/dxabi/fast/abi"
)

// An extent says how far one call of the lexer goes.
type extent uint8

const (
	toDirective    extent = iota // to the next directive's #, or to just after a ") {"
	toLineEnd                    // to the newline
	toClosingBrace               // to just after the "}" of a "{" that comes before
)

// A lexer turns text into tokens.
type lexer struct {
	symbols
	sawInvalid bool
}

// lex appends the tokens of text from offset at, and returns the offset at which
// it stopped. Text ends in lineEnd, and its first byte has position base. It also
// stops past [abi.MaxTokens] or [abi.MaxSpellings].
func (l *lexer) lex(dst []Token, text []byte, at int, base Pos, until extent) ([]Token, int) {
	last := len(text) - len(lineEnd)
	lineStart, gap := -1, flags(0) // lineStart is the length of dst when the line began
	if until == toDirective && at == 0 {
		lineStart, gap = len(dst), spaced
	}
	for braces := 1; len(dst) <= abi.MaxTokens && len(l.entries) <= abi.MaxSpellings; {
		c := text[at]
		if c == ' ' {
			at, gap = at+1, spaced
			c = text[at]
		}
		start, kind, sym := at, alone[c], Symbol(0)
		switch classes[c] {
		case classAlone:
			at++
		case classBrace:
			at++
			if kind == LBrace {
				braces++
			} else {
				braces--
			}
			opensBody := c == '{' && len(dst) > 0 && dst[len(dst)-1].Kind == RParen && text[at] != '#'
			if until == toDirective && opensBody || until == toClosingBrace && braces == 0 {
				return append(dst, Token{Kind: kind, flags: gap, Pos: base + Pos(start)}), at
			}
		case classLetter:
			at = identifierEnd(text, at)
			kind, sym = Ident, l.intern(text, start, at)
		case classSpace:
			at, gap = spacesEnd(text, at+1), spaced
			continue
		case classNewline:
			if until == toLineEnd || at >= last {
				return dst, at
			}
			at, gap, lineStart = spacesEnd(text, at+1), spaced, len(dst)
			continue
		case classSlash:
			if end, ok := commentEnd(text, at); !ok {
				kind, sym, at = Invalid, l.intern(text, at, at+2), last
				l.sawInvalid = true
			} else if end > at {
				at, gap = end, spaced
				continue
			} else {
				kind, at = operator(text, at)
			}
		case classOperator:
			if c == '#' && lineStart == len(dst) {
				return dst, at
			}
			if c != '.' || classes[text[at+1]] != classDigit {
				kind, at = operator(text, at)
				break
			}
			fallthrough
		case classDigit:
			at = numberEnd(text, at)
			kind, sym = Number, l.intern(text, start, at)
		default:
			kind, at = uncommonToken(text, at)
			if kind == EOF {
				gap = spaced
				continue
			}
			sym = l.intern(text, start, at)
			l.sawInvalid = l.sawInvalid || kind == Invalid
		}
		dst = append(dst, Token{Kind: kind, flags: gap, Sym: sym, Pos: base + Pos(start)})
		gap = 0
	}
	return dst, at
}

// A class tells the lexer what a byte can begin.
type class uint8

const (
	classOther class = iota
	classAlone       // punctuation that is never part of a longer token
	classBrace
	classLetter
	classSpace
	classNewline
	classSlash
	classOperator
	classDigit
)

var classes = [256]class{
	'(': classAlone, ')': classAlone, '[': classAlone, ']': classAlone, '{': classBrace,
	'}': classBrace, ';': classAlone, ',': classAlone, '?': classAlone, '~': classAlone,
	' ': classSpace, '\t': classSpace, '\r': classSpace, '\v': classSpace, '\f': classSpace,
	0: classSpace, '\n': classNewline, '/': classSlash,
	':': classOperator, '.': classOperator, '#': classOperator, '+': classOperator,
	'-': classOperator, '*': classOperator, '%': classOperator, '&': classOperator,
	'|': classOperator, '^': classOperator, '!': classOperator, '<': classOperator,
	'>': classOperator, '=': classOperator,
	'0': classDigit, classDigit, classDigit, classDigit, classDigit,
	classDigit, classDigit, classDigit, classDigit, classDigit,
	'_': classLetter, '$': classLetter,
	'A': classLetter, classLetter, classLetter, classLetter, classLetter, classLetter, classLetter,
	classLetter, classLetter, classLetter, classLetter, classLetter, classLetter, classLetter,
	classLetter, classLetter, classLetter, classLetter, classLetter, classLetter, classLetter,
	classLetter, classLetter, classLetter, classLetter, classLetter,
	'a': classLetter, classLetter, classLetter, classLetter, classLetter, classLetter, classLetter,
	classLetter, classLetter, classLetter, classLetter, classLetter, classLetter, classLetter,
	classLetter, classLetter, classLetter, classLetter, classLetter, classLetter, classLetter,
	classLetter, classLetter, classLetter, classLetter, classLetter,
}

// The token that a byte makes alone, doubled, and before an equals sign.
var (
	alone = [256]Kind{
		'(': LParen, ')': RParen, '[': LBracket, ']': RBracket, '{': LBrace, '}': RBrace,
		';': Semicolon, ',': Comma, '?': Question, '~': Tilde, ':': Colon, '.': Dot, '#': Hash,
		'+': Plus, '-': Minus, '*': Star, '/': Slash, '%': Percent, '&': Amp, '|': Pipe,
		'^': Caret, '!': Not, '<': Less, '>': Greater, '=': Assign,
	}
	doubled = [256]Kind{
		':': ColonColon, '#': HashHash, '+': PlusPlus, '-': MinusMinus, '&': AmpAmp,
		'|': PipePipe, '<': Shl, '>': Shr,
	}
	withEquals = [256]Kind{
		'+': PlusAssign, '-': MinusAssign, '*': StarAssign, '/': SlashAssign, '%': PercentAssign,
		'&': AmpAssign, '|': PipeAssign, '^': CaretAssign, '!': NotEqual, '<': LessEqual,
		'>': GreaterEqual, '=': Equal,
	}
)

// operator reads the longest punctuation at text[at].
func operator(text []byte, at int) (kind Kind, end int) {
	c, next := text[at], text[at+1]
	if classes[next] != classOperator {
		return alone[c], at + 1
	}
	switch three := string(text[at : at+3]); {
	case next == '=' && withEquals[c] != EOF:
		return withEquals[c], at + 2
	case three == "<<=":
		return ShlAssign, at + 3
	case three == ">>=":
		return ShrAssign, at + 3
	case three == "...":
		return Ellipsis, at + 3
	case next == c && doubled[c] != EOF:
		return doubled[c], at + 2
	case c == '-' && next == '>':
		return Arrow, at + 2
	}
	return alone[c], at + 1
}

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// spacesEnd skips blanks, eight at a time since indentation is long.
func spacesEnd(text []byte, at int) int {
	for {
		n := bits.TrailingZeros64(word(text, at)^' '*eachByte) / 8
		at += n
		if n < 8 {
			return at
		}
	}
}

// within sets the top bit of each byte of w that is from low to high. The top
// bits of w must be clear.
func within(w uint64, low, high byte) uint64 {
	return (w + uint64(0x80-low)*eachByte) &^ (w + uint64(0x7f-high)*eachByte)
}

// identifierEnd skips the characters of an identifier. It tests eight
// bytes at once, which saves a mispredicted branch for each name (BenchmarkSource).
func identifierEnd(text []byte, at int) int {
	for {
		w := word(text, at)
		ascii := w &^ topBits
		part := within(ascii|0x20*eachByte, 'a', 'z') | within(ascii, '0', '9') | within(ascii, '_', '_')
		n := bits.TrailingZeros64((^part|w)&topBits) / 8
		at += n
		if n == 8 {
			continue
		}
		if c := text[at]; c != '$' && c < utf8.RuneSelf {
			return at
		}
		r, size := utf8.DecodeRune(text[at:])
		if r != '$' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return at
		}
		at += size
	}
}

// numberEnd skips a preprocessing number. In HLSL that takes in the # of
// 1.#INF, and leaves out a second point and the swizzle of 1.xxx or 1.rrr.
func numberEnd(text []byte, at int) int {
	for point := false; ; at++ {
		switch c := text[at]; {
		case classes[c] == classDigit, classes[c] == classLetter && c != '$', c == '#':
		case c == '.' && !point && text[at+1] != 'x' && text[at+1] != 'r':
			point = true
		case (c == '+' || c == '-') && text[at-1]|0x20 == 'e':
		default:
			return at
		}
	}
}

// commentEnd skips the comment at text[at], if there is one, short of the
// end of its line. It fails on a comment that is never closed.
func commentEnd(text []byte, at int) (end int, ok bool) {
	if text[at] != '/' {
		return at, true
	}
	switch text[at+1] {
	case '/':
		return at + bytes.IndexByte(text[at:], '\n'), true
	case '*':
		n := bytes.Index(text[at+2:], []byte("*/"))
		return at + n + 4, n >= 0
	}
	return at, true
}

// quotedEnd skips a string or character literal, or if it is not closed,
// over the rest of its line.
func quotedEnd(text []byte, at int) (end int, closed bool) {
	quote := text[at]
	for at++; text[at] != quote; at++ {
		if text[at] == '\n' {
			return at, false
		}
		if text[at] == '\\' && text[at+1] != '\n' {
			at++
		}
	}
	return at + 1, true
}

// uncommonToken reads a literal in quotes or what is not ASCII. White space, such
// as the no-break space of text pasted from a web page, gives EOF.
func uncommonToken(text []byte, at int) (kind Kind, end int) {
	if c := text[at]; c == '"' || c == '\'' {
		switch end, closed := quotedEnd(text, at); {
		case !closed:
			return Invalid, end
		case c == '"':
			return String, end
		default:
			return Char, end
		}
	}
	switch r, size := utf8.DecodeRune(text[at:]); {
	case unicode.IsSpace(r):
		return EOF, at + size
	case unicode.IsLetter(r):
		return Ident, identifierEnd(text, at)
	default:
		return Invalid, at + size
	}
}
