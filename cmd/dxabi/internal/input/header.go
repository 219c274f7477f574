package input

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/scanner"

	"github.com/dxabi/dxabi/fast/abi"
)

// An array is a container spelled in C, as dxc -Fh, fxc /Fh and xxd -i do.
type array struct {
	name string // the C variable's, if there is one
	data []byte
	err  error
}

// A cScanner reads as much of C as it takes to find lists of numbers.
type cScanner struct {
	scanner.Scanner
	token rune
}

// arraysIn finds the lists of numbers in text that start like a container, in
// bytes or in 32-bit words.
func arraysIn(file string, text []byte) (arrays []array) {
	var s cScanner
	s.Init(bytes.NewReader(text))
	// Strings are not scanned: the listing that compilers put under "#if 0" has stray quotes.
	s.Mode = scanner.ScanIdents | scanner.ScanInts | scanner.ScanComments | scanner.SkipComments
	s.Error = func(*scanner.Scanner, string) {}
	s.Filename = file
	var word, variable string
	depth, braced := 0, false // of square brackets; whether the last token was "{"
	for s.next(); s.token != scanner.EOF; {
		switch {
		case s.token == scanner.Int && depth == 0:
			if a, ok := s.array(braced); ok {
				a.name = variable
				arrays = append(arrays, a)
			}
			if len(arrays) > abi.MaxShadersInFile {
				return []array{{err: errTooMany}}
			}
			braced = false
			continue
		case s.token == scanner.Ident && depth == 0:
			word = s.TokenText()
		case s.token == '[':
			depth = 1
		case s.token == ']', s.token == ';':
			depth = 0
		case s.token == '=', s.token == '{' && !braced:
			variable, depth = word, 0
		}
		braced = s.token == '{'
		s.next()
	}
	return arrays
}

func (s *cScanner) next() { s.token = s.Scan() }

// array reads the list of numbers at the current token, and reports whether it
// starts like a container. xxd writes one without braces when it reads a pipe.
func (s *cScanner) array(braced bool) (a array, ok bool) {
	value, valid := s.number()
	words := value > math.MaxUint8
	for valid {
		switch {
		case words && value >= math.MinInt32 && value <= math.MaxUint32:
			a.data = binary.LittleEndian.AppendUint32(a.data, uint32(value))
		case !words && value >= math.MinInt8 && value <= math.MaxUint8:
			a.data = append(a.data, byte(value))
		default:
			return s.refuse(a, fmt.Sprintf("%d does not fit in an element of this array", value))
		}
		if len(a.data) == 4 && string(a.data) != "DXBC" && string(a.data) != "STAT" {
			return a, false
		}
		if s.token != ',' {
			break
		}
		if s.next(); s.token == '}' || s.token == scanner.EOF {
			break
		}
		value, valid = s.number()
	}
	if !valid || s.token != '}' && (braced || s.token != scanner.EOF) {
		return s.refuse(a, "the array does not go on with a number, a comma or '}' here")
	}
	return a, len(a.data) > 4
}

// refuse fails an array that started like a container, and passes over any other.
func (s *cScanner) refuse(a array, message string) (array, bool) {
	pos := abi.Position{File: s.Filename, Line: int32(s.Line), Column: int32(s.Column)}
	return array{err: abi.Diagnostics{{Code: CodeBadContainer, Pos: pos, Message: message}}}, len(a.data) > 4
}

// number reads an integer with its sign and suffix. It always advances.
func (s *cScanner) number() (value int64, ok bool) {
	sign := ""
	if s.token == '-' {
		sign = "-"
		s.next()
	}
	value, err := strconv.ParseInt(sign+s.TokenText(), 0, 64)
	if err != nil {
		if s.token == scanner.Int {
			s.next()
		}
		return 0, false
	}
	if s.next(); s.token == scanner.Ident && strings.Trim(s.TokenText(), "uUlL") == "" {
		s.next()
	}
	return value, true
}
