package pp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/dxabi/dxabi/fast/abi"
)

// A source is the text of a file, ready for the lexer. It does not change.
type source struct {
	text      []byte      // UTF-8 without continuations, ending in lineEnd
	splices   []uint32    // the offsets at which a backslash and a newline were taken out
	swallowed []uint32    // the offsets of code that a continued comment hides
	tokens    *fileTokens // of a cached file
}

func (s *source) size() int { return len(s.text) - len(lineEnd) }

var (
	errTooLarge = fmt.Errorf("the source is larger than the limit of %d MB, with its includes", abi.MaxSourceSize>>20)
	errFolder   = errors.New("it is a folder")
)

// A loader reads sources into memory that it uses again after reset.
type loader struct {
	texts   []byte
	splices []uint32
}

func (l *loader) reset() { l.texts, l.splices = l.texts[:0], l.splices[:0] }

func (l *loader) load(fsys fs.FS, name string) (source, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return source{}, err
	}
	defer f.Close()
	start := len(l.texts)
	texts, room := bytes.NewBuffer(l.texts), int64(abi.MaxSourceSize-start)
	if size, err := texts.ReadFrom(io.LimitReader(f, room+1)); size > room {
		return source{}, errTooLarge
	} else if err != nil {
		if info, statErr := f.Stat(); statErr == nil && info.IsDir() {
			err = errFolder
		}
		return source{}, err
	}
	l.texts = append(texts.Bytes()[:start], abi.DecodeText(texts.Bytes()[start:])...)
	endLinesWithLF(l.texts[start:])
	firstSplice := len(l.splices)
	size := l.joinLines(l.texts[start:])
	l.texts = append(l.texts[:start+size], lineEnd...)
	s := source{text: l.texts[start:], splices: l.splices[firstSplice:]}
	s.swallowed = swallowedLines(s.text, s.splices)
	return s, nil
}

// endLinesWithLF turns each carriage return that ends a line alone into a
// newline. The others are white space to the lexer.
func endLinesWithLF(text []byte) {
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 {
			return
		}
		if i+1 == len(text) || text[i+1] != '\n' {
			text[i] = '\n'
		}
		text = text[i+1:]
	}
}

// joinLines takes the continuations out of text, notes where they were, and
// returns the new length. As in Clang, blanks may follow the backslash.
func (l *loader) joinLines(text []byte) int {
	size, from := 0, 0 // text[:size] is done, and text[from:] is yet to be moved
	for at := 0; ; {
		n := bytes.IndexByte(text[at:], '\\')
		if n < 0 {
			break
		}
		backslash := at + n
		for at = backslash + 1; at < len(text) && classes[text[at]] == classSpace; {
			at++
		}
		if at < len(text) && text[at] == '\n' {
			size += copy(text[size:], text[from:backslash])
			from = at + 1
			l.splices = append(l.splices, uint32(size))
		}
	}
	if from == 0 {
		return len(text)
	}
	return size + copy(text[size:], text[from:])
}
