package pp

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// blankEnd skips white space and comments within a line.
func blankEnd(text []byte, at int) int {
	for {
		switch c := text[at]; {
		case classes[c] == classSpace:
			at++
		case c == '/':
			end, ok := commentEnd(text, at)
			if !ok || end == at {
				return at
			}
			at = end
		case c < utf8.RuneSelf:
			return at
		default:
			r, size := utf8.DecodeRune(text[at:])
			if !unicode.IsSpace(r) {
				return at
			}
			at += size
		}
	}
}

// endOfLine finds the newline that ends the line, which is a later one if a
// comment spans lines. If a comment is never closed, it gives where that opens.
func endOfLine(text []byte, at int) (end int, ok bool) {
	end = at + bytes.IndexByte(text[at:], '\n')
	if bytes.IndexByte(text[at:end], '*') < 0 {
		return end, true
	}
	for {
		switch text[at] {
		case '\n':
			return at, true
		case '"', '\'':
			at, _ = quotedEnd(text, at)
		default:
			end, ok = commentEnd(text, at)
			if !ok {
				return at, false
			}
			at = max(end, at+1)
		}
	}
}

// nextDirective finds the # of the first directive after the newline at text[at],
// or the end of the text. Only a block comment can hide one, so it looks at no
// other lines than those with a # or a /* (BenchmarkSource).
func nextDirective(text []byte, at int) int {
	last := len(text) - len(lineEnd)
	for hash := -1; at < last; {
		if hash < at {
			n := bytes.IndexByte(text[at:], '#')
			if n < 0 {
				break
			}
			hash = at + n
		}
		stop := hash
		if n := bytes.Index(text[at:hash], []byte("/*")); n >= 0 {
			stop = at + n
		}
		first := blankEnd(text, at+bytes.LastIndexByte(text[at:stop], '\n')+1)
		if text[first] == '#' {
			return first
		}
		var ok bool
		at, ok = endOfLine(text, first)
		if !ok {
			break
		}
	}
	return last
}
