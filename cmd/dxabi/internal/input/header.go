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
// bytes or in 32-bit words. It also gives the start of any list of other bytecode.
func arraysIn(file string, text []byte) (arrays []array, foreign []byte) {
	var s cScanner
	s.Init(bytes.NewReader(text))
	// Strings are not scanned: the listing that compilers put under "#if 0" has stray quotes.
	s.Mode = scanner.ScanIdents | scanner.ScanInts | scanner.ScanComments | scanner.SkipComments
	s.Error = func(*scanner.Scanner, string) {}
	s.Filename = file
	var word, variable string
	depth, last := 0, rune(0) // of square brackets; the token before this one
	for s.next(); s.token != scanner.EOF; {
		switch {
		case s.token == scanner.Int && depth == 0 && last != ',' && last != '-': // a container inside a list is only a part of it
			if a, ok := s.array(last == '{'); ok {
				a.name = variable
				arrays = append(arrays, a)
			} else if isForeign(a.data) {
				foreign = a.data
			}
			if len(arrays) > abi.MaxShadersInFile {
				return []array{{err: errTooMany}}, nil
			}
			last = scanner.Int
			continue
		case s.token == scanner.Ident && depth == 0:
			word = s.TokenText()
		case s.token == '[':
			depth = 1
		case s.token == ']', s.token == ';':
			depth = 0
		case s.token == '=', s.token == '{' && last != '{':
			variable, depth = word, 0
		}
		last = s.token
		s.next()
	}
	return arrays, foreign
}

// isForeign reports whether start is the first word of SPIR-V or of a Direct3D 9 shader.
func isForeign(start []byte) bool {
	return len(start) == 4 && (string(start) == "\x03\x02\x23\x07" || start[1]-1 < 3 && start[2] >= 0xfe && start[3] == 0xff)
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
