package pp

import (
	"bytes"
	"iter"
	"math/bits"
	"strings"
)

// An Integer is the meaning of an integer literal.
type Integer struct {
	Value    uint64
	Unsigned bool // it has the suffix u
	Long     bool // it has the suffix l or ll
	Decimal  bool
}

// ParseInteger reads the text of a Number. It fails on a floating literal, on a
// wrong digit or suffix, and on a value that needs more than 64 bits.
func ParseInteger(text []byte) (n Integer, ok bool) {
	digits := bytes.TrimRight(text, "uUlL")
	suffix := text[len(digits):]
	long := bytes.Trim(suffix, "uU")
	switch string(long) {
	case "", "l", "L", "ll", "LL":
		n.Long, n.Unsigned = len(long) > 0, len(suffix) > len(long)
	default:
		return Integer{}, false
	}
	base := uint64(10)
	if len(digits) > 1 && digits[0] == '0' {
		switch digits[1] {
		case 'x', 'X':
			base, digits = 16, digits[2:]
		case 'b', 'B':
			base, digits = 2, digits[2:]
		default:
			base = 8
		}
	}
	for _, c := range digits {
		high, low := bits.Mul64(n.Value, base)
		n.Value = low + digitValue(c)
		if digitValue(c) >= base || high != 0 || n.Value < low {
			return Integer{}, false
		}
	}
	n.Decimal = base == 10
	return n, len(digits) > 0 && len(suffix) <= len(long)+1
}

// digitValue gives the value of a hexadecimal digit, and 16 for any other byte.
func digitValue(c byte) uint64 {
	switch lower := c | 0x20; {
	case c >= '0' && c <= '9':
		return uint64(c - '0')
	case lower >= 'a' && lower <= 'f':
		return uint64(lower-'a') + 10
	}
	return 16
}

// CharValue gives the value of a Char. As in Clang, one character is signed, and
// several make a big-endian int.
func (p *Preprocessor) CharValue(t Token) int64 {
	var v int32
	count := 0
	for _, c := range unquoted(p.bytes(t.Sym)) {
		v = v<<8 | int32(c)
		count++
	}
	if count == 1 {
		return int64(int8(v))
	}
	return int64(v)
}

// unquoted yields the bytes that a literal in quotes stands for, each with the
// offset in the literal at which it is written.
func unquoted(literal []byte) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		for at := 1; at < len(literal)-1; {
			c, size := literal[at], 1
			if c == '\\' && at+2 < len(literal) {
				c, size = unescape(literal[at : len(literal)-1])
			}
			if !yield(at, c) {
				return
			}
			at += size
		}
	}
}

// unescape reads the escape sequence that begins text.
func unescape(text []byte) (c byte, size int) {
	if i := strings.IndexByte("abefnrtv", text[1]); i >= 0 {
		return "\a\b\x1b\f\n\r\t\v"[i], 2
	}
	base, first, end := uint64(8), 1, min(4, len(text))
	if text[1] == 'x' {
		base, first, end = 16, 2, len(text)
	}
	for size = first; size < end && digitValue(text[size]) < base; size++ {
		c = c*byte(base) + byte(digitValue(text[size]))
	}
	if size == first {
		return text[1], 2
	}
	return c, size
}

// AppendString appends the text that adjacent string literals stand for. Tokens of
// other kinds are spelled out, as DXC does for the macro of -rootsig-define.
func (p *Preprocessor) AppendString(dst []byte, tokens []Token) []byte {
	for i, t := range tokens {
		if t.Kind != String {
			dst = p.appendBare(dst, tokens, i)
			continue
		}
		for _, c := range unquoted(p.bytes(t.Sym)) {
			dst = append(dst, c)
		}
	}
	return dst
}

// appendBare appends a token that is not a string literal, with its space.
func (p *Preprocessor) appendBare(dst []byte, tokens []Token, i int) []byte {
	if i > 0 && tokens[i].flags&spaced != 0 && tokens[i-1].Kind != String {
		dst = append(dst, ' ')
	}
	return p.appendSpelling(dst, tokens[i])
}

// AppendStringPositions appends where each byte of [Preprocessor.AppendString]'s
// text is written, which may be in a #define, and then where the text ends.
func (p *Preprocessor) AppendStringPositions(dst []Pos, tokens []Token) []Pos {
	var end Pos
	for i, t := range tokens {
		if t.Kind != String {
			p.scratch = p.appendBare(p.scratch[:0], tokens, i)
			for range p.scratch {
				dst = append(dst, t.Pos)
			}
			end = t.Pos
			continue
		}
		literal := p.bytes(t.Sym)
		start, step := p.writtenAt(t)
		for at := range unquoted(literal) {
			dst = append(dst, start+step*Pos(at))
		}
		end = start + step*Pos(len(literal)-1)
	}
	return append(dst, end)
}

// writtenAt gives the position of a token's first byte, and the step of 1 to the
// next. One that is written nowhere, as when # made it, has the step 0.
func (p *Preprocessor) writtenAt(t Token) (start, step Pos) {
	if pos := p.spelledAt(t.Pos); pos != 0 {
		if in, offset := p.inclusionAt(pos); bytes.HasPrefix(in.file.text[offset:], p.bytes(t.Sym)) {
			return pos, 1
		}
	}
	return t.Pos, 0
}
