package rootsig

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxTokenLength is the size of DXC's token buffer.
const maxTokenLength = 127

// A token is a word, a number or any other one character. Its text is empty at
// the end of the input.
type token struct {
	text   string
	offset int
}

// scan gives the first token at or after offset. Only spaces separate tokens.
func scan(text string, offset int) token {
	start := skipWhile(text, offset, func(c byte) bool { return c == ' ' })
	end := start
	switch {
	case start == len(text):
	case startsNumber(text[start]):
		// A number takes in the letters after it, so that 0x10 is refused as a whole.
		for end++; end < len(text); end++ {
			c := text[end]
			if !isWordByte(c) && c != '.' && !((c == '+' || c == '-') && text[end-1]|0x20 == 'e') {
				break
			}
		}
	case isWordByte(text[start]):
		end = skipWhile(text, start, isWordByte)
	default:
		_, size := utf8.DecodeRuneInString(text[start:])
		end += size
	}
	return token{text[start:end], start}
}

func skipWhile(text string, i int, match func(byte) bool) int {
	for i < len(text) && match(text[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool      { return c-'0' < 10 }
func startsNumber(c byte) bool { return isDigit(c) || c == '+' || c == '-' || c == '.' }
func isWordByte(c byte) bool   { return isDigit(c) || (c|0x20)-'a' < 26 || c == '_' }

// is compares with a keyword or a punctuation mark.
func (t token) is(word string) bool {
	return len(t.text) == len(word) && strings.EqualFold(t.text, word)
}

// String describes the token for a message.
func (t token) String() string {
	switch t.text {
	case "":
		return "the end of the text"
	case "\t":
		return "a tab"
	case "\n", "\r":
		return "a line break"
	}
	if len(t.text) > maxTokenLength {
		return strconv.Quote(t.text[:20]) + "..., which is longer than DXC reads"
	}
	return strconv.Quote(t.text)
}

func (t token) isNumber() bool { return t.text != "" && startsNumber(t.text[0]) }

// unsigned reads a decimal integer, which may have a plus sign or leading zeros.
func (t token) unsigned() (uint32, bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(t.text, "+"), 10, 32)
	return uint32(n), err == nil && len(t.text) <= maxTokenLength
}

// isRegister reports whether the token starts as b0, t0, u0 or s0 does.
func (t token) isRegister() bool {
	return len(t.text) > 1 && strings.IndexByte("btus", t.text[0]) >= 0 && isDigit(t.text[1])
}

// register gives a register's number. DXC drops whatever follows the digits.
func (t token) register() (uint32, bool) {
	n, err := strconv.ParseUint(t.text[1:skipWhile(t.text, 1, isDigit)], 10, 32)
	return uint32(n), err == nil && len(t.text) <= maxTokenLength
}

// float reads a 32-bit integer, or a decimal fraction by way of a double.
func (t token) float() (float32, bool) {
	if !t.isNumber() || len(t.text) > maxTokenLength {
		return 0, false
	}
	if strings.Trim(t.text, "+-0123456789") == "" {
		n, err := strconv.ParseInt(t.text, 10, 64)
		return float32(n), err == nil && n >= math.MinInt32 && n <= math.MaxUint32
	}
	digits := t.text
	if last := len(digits) - 1; digits[last]|0x20 == 'f' {
		digits = digits[:last]
	}
	if strings.Trim(digits, "+-.eE0123456789") != "" {
		return 0, false
	}
	f, err := strconv.ParseFloat(digits, 64)
	mantissa, _, _ := strings.Cut(strings.ToLower(digits), "e")
	underflow := math.Abs(f) < 0x1p-1022 && strings.ContainsAny(mantissa, "123456789")
	return float32(f), err == nil && !underflow && math.Abs(f) <= math.MaxFloat32
}
