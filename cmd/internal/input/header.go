package input

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
)

// An array is a container or SPIR-V module spelled in C, as dxc -Fh, fxc /Fh,
// glslang --vn and xxd -i do.
type array struct {
	name string // the C variable's, if there is one
	data []byte
	err  error
}

// arraysIn finds the lists of numbers in text that start like a container, in
// bytes or in 32-bit words. It also gives the start of any list of other bytecode.
func arraysIn(file string, text []byte) (arrays []array, foreign []byte) {
	s := cScanner{file: file, text: text}
	var word, variable []byte
	scratch := make([]byte, 0, 8) // Most numbers start no container.
	depth, last := 0, cEnd        // of square brackets; the token before this one
	for s.next(); s.token != cEnd; {
		switch {
		case s.token == cNumber && depth == 0 && last != ',' && last != '-': // a container inside a list is only a part of it
			if a, ok := s.array(last == '{', scratch[:0]); ok {
				a.name = string(variable)
				if len(a.data) <= cap(scratch) {
					a.data = slices.Clone(a.data)
				}
				arrays = append(arrays, a)
			} else if isForeign(a.data) {
				foreign = append(foreign[:0], a.data...)
			}
			if len(arrays) > abi.MaxShadersInFile {
				return []array{{err: errTooMany}}, nil
			}
			last = cNumber
			continue
		case s.token == ',':
			s.plainBytes(nil, false)
		case s.token == cWord && depth == 0:
			word = s.spelling()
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

// isForeign reports whether start is the first word of a Direct3D 9 shader.
func isForeign(start []byte) bool {
	return len(start) == 4 && start[1]-1 < 3 && start[2] >= 0xfe && start[3] == 0xff
}

// array reads the list of numbers at the current token, and reports whether it
// starts like a container. xxd writes one without braces when it reads a pipe.
func (s *cScanner) array(braced bool, into []byte) (a array, ok bool) {
	a.data = into
	value, valid := s.number()
	words := value > math.MaxUint8
	for valid {
		switch {
		case words && value >= math.MinInt32 && value <= math.MaxUint32:
			a.data = binary.LittleEndian.AppendUint32(a.data, uint32(value))
		case !words && value >= math.MinInt8 && value <= math.MaxUint8:
			a.data = append(a.data, byte(value))
		case len(a.data) <= 4:
			return array{}, false
		default:
			return s.refuse(a, fmt.Sprintf("%d does not fit in an element of this array", value))
		}
		if len(a.data) == 4 && string(a.data) != "STAT" && !fast.Detect(a.data) {
			return a, false
		}
		if s.token != ',' {
			break
		}
		if len(a.data) == 4 { // Growing a large array bit by bit would take several times its size.
			size := s.commasAhead()
			if words {
				size *= 4
			}
			if size > abi.MaxFileSize {
				message := fmt.Sprintf("the array is larger than %d MB, which is the limit", abi.MaxFileSize>>20)
				tooLarge := abi.Diagnostics{{Code: CodeUnreadable, Pos: s.position(), Message: message}}
				s.end = s.measured
				s.next()
				return array{err: tooLarge}, true
			}
			a.data = slices.Grow(a.data, size)
		}
		if !words && len(a.data) >= 4 {
			a.data = s.plainBytes(a.data, true)
		}
		s.next()
		if s.token == '}' || s.token == cEnd {
			break
		}
		value, valid = s.number()
	}
	if !valid || s.token != '}' && (braced || s.token != cEnd) {
		return s.refuse(a, "the array does not go on with a number, a comma or '}' here")
	}
	return a, len(a.data) > 4
}

// refuse fails an array that started like a container, and skips any other.
func (s *cScanner) refuse(a array, message string) (array, bool) {
	if len(a.data) <= 4 {
		return array{}, false
	}
	return array{err: abi.Diagnostics{{Code: CodeBadContainer, Pos: s.position(), Message: message}}}, true
}
