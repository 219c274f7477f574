package input

import (
	"bytes"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// A cToken is a byte of punctuation, or one of the constants.
type cToken int

const (
	cEnd cToken = -1 - iota
	cWord
	cNumber
)

// A cScanner reads as much of C as it takes to find lists of numbers. It knows
// no strings: the listing that compilers put under "#if 0" has stray quotes.
type cScanner struct {
	file       string
	text       []byte
	token      cToken
	start, end int // of the token
	measured   int // where the last list that was measured ends

	lines, lineStart, counted int // the line ends before counted, and where the last left off
}

func (s *cScanner) spelling() []byte { return s.text[s.start:s.end] }

func (s *cScanner) next() {
	text, i := s.text, s.end
	for ; i < len(text); i++ {
		c := text[i]
		if c <= ' ' {
			continue
		}
		if c == '/' {
			if n := commentLength(text[i:]); n > 0 {
				i += n - 1
				continue
			}
		}
		s.token, s.start = cToken(c), i
		i++
		if inWord(c) {
			s.token = cWord
			if c-'0' < 10 {
				s.token = cNumber
			}
			for i < len(text) && inWord(text[i]) {
				i++
			}
		}
		s.end = i
		return
	}
	s.token, s.start, s.end = cEnd, len(text), len(text)
}

func inWord(c byte) bool { return c-'0' < 10 || c|0x20-'a' < 26 || c == '_' || c >= 0x80 }

// commentLength gives the length of the comment that text starts with, or zero.
func commentLength(text []byte) int {
	var closer string
	switch {
	case bytes.HasPrefix(text, []byte("//")):
		closer = "\n"
	case bytes.HasPrefix(text, []byte("/*")):
		closer = "*/"
	default:
		return 0
	}
	_, after, _ := bytes.Cut(text[2:], []byte(closer))
	return len(text) - len(after)
}

// position gives the place of the token.
func (s *cScanner) position() abi.Position {
	passed := s.text[s.counted:s.start]
	if i := bytes.LastIndexByte(passed, '\n'); i >= 0 {
		s.lines, s.lineStart = s.lines+bytes.Count(passed, []byte("\n")), s.counted+i+1
	}
	s.counted = s.start
	return abi.Position{File: s.file, Line: int32(s.lines + 1), Column: int32(s.start - s.lineStart + 1)}
}

// number reads an integer with its sign and suffix. It advances past any number.
func (s *cScanner) number() (value int64, ok bool) {
	negative := s.token == '-'
	if negative {
		s.next()
	}
	if s.token != cNumber {
		return 0, false
	}
	value, ok = parseInteger(s.spelling())
	s.next()
	if negative {
		value = -value
	}
	return value, ok
}

// parseInteger reads a C integer of up to 59 bits. It is several times as quick as
// strconv, and a header is little else.
func parseInteger(text []byte) (value int64, ok bool) {
	for c := text[len(text)-1] | 0x20; c == 'u' || c == 'l'; c = text[len(text)-1] | 0x20 {
		text = text[:len(text)-1] // It starts with a digit, so something is left.
	}
	base := int64(10)
	switch {
	case text[0] != '0':
	case len(text) > 2 && text[1]|0x20 == 'x':
		base, text = 16, text[2:]
	case len(text) > 2 && text[1]|0x20 == 'b':
		base, text = 2, text[2:]
	default:
		base = 8
	}
	for _, c := range text {
		digit := int64(c - '0')
		if digit > 9 {
			digit = 10 + int64(c|0x20-'a')
		}
		if digit >= base || value > math.MaxInt64>>4 {
			return 0, false
		}
		value = value*base + digit
	}
	return value, true
}

// plainBytes reads on from a comma for as long as bytes are spelled as compilers write
// them: in hexadecimal or decimal, each with a comma after it. It appends them to data if
// keep is set, and stops at a comma. A header is little else, and this is five times as
// quick as tokens (BenchmarkHeader).
func (s *cScanner) plainBytes(data []byte, keep bool) []byte {
	text, end := s.text, s.end
	for i := end; ; {
		for i < len(text) && text[i] <= ' ' {
			i++
		}
		if i+5 > len(text) {
			break
		}
		next := text[i : i+5]
		value, length := 0, 0
		if high, low := hexDigit(next[2]), hexDigit(next[3]); next[1] == 'x' && next[0] == '0' && high|low < 16 {
			value, length = high<<4|low, 4
		} else {
			for ; length < 3 && next[length]-'0' < 10; length++ {
				value = 10*value + int(next[length]-'0')
			}
			if next[0] == '0' && length > 1 { // octal
				break
			}
		}
		if length == 0 || next[length] != ',' || value > math.MaxUint8 {
			break
		}
		if keep {
			data = append(data, byte(value))
		}
		i += length + 1
		end = i
	}
	s.start, s.end = end-1, end
	return data
}

// hexDigit gives the value of a digit, or 16 for any other character.
func hexDigit(c byte) int {
	switch {
	case c-'0' < 10:
		return int(c - '0')
	case c|0x20-'a' < 6:
		return int(c|0x20-'a') + 10
	}
	return 16
}

// commasAhead counts those before the next '}'. It looks at no text twice, and gives zero instead.
func (s *cScanner) commasAhead() int {
	if s.start < s.measured {
		return 0
	}
	list, _, _ := bytes.Cut(s.text[s.start:], []byte("}"))
	s.measured = s.start + len(list)
	return bytes.Count(list, []byte(","))
}
