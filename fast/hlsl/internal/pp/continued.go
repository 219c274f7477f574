package pp

import (
	"bytes"
	"slices"
)

// swallowedLines finds the lines of code that a // comment takes in because the
// line before ends in a backslash, and gives the offset at which each begins.
// Text in Shift-JIS does this by accident: some of its characters end in that byte.
func swallowedLines(text []byte, splices []uint32) (offsets []uint32) {
	if !anyFollowsSlashes(text, splices) { // as in most files, whose splices are all in macros
		return nil
	}
	last := len(text) - len(lineEnd)
	for at := 0; at < last && len(splices) > 0; {
		n := bytes.IndexAny(text[at:last], `/"'`)
		if n < 0 {
			break
		}
		start := at + n
		if text[start] != '/' {
			at, _ = quotedEnd(text, start)
			continue
		}
		end, closed := commentEnd(text, start)
		if !closed {
			break
		}
		at = max(end, start+1)
		first, _ := slices.BinarySearch(splices, uint32(start+len("//")))
		splices = splices[first:]
		if text[start+1] == '/' && !isDirective(text[start+len("//"):end]) {
			offsets = appendFirstCode(offsets, text[:end], splices)
		}
	}
	return offsets
}

// anyFollowsSlashes reports whether the text before some splice has // on its line.
func anyFollowsSlashes(text []byte, splices []uint32) bool {
	from := 0
	for _, splice := range splices {
		line := text[from:splice]
		if bytes.IndexByte(line, '/') >= 0 && bytes.Contains(line[bytes.LastIndexByte(line, '\n')+1:], []byte("//")) {
			return true
		}
		from = max(int(splice)-1, 0) // a splice may lie between the slashes
	}
	return false
}

// isDirective reports whether a comment is a #define or the like that was commented
// out, whose author meant its other lines to go with it.
func isDirective(comment []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(comment, "/ \t"), []byte("#"))
}

// appendFirstCode appends the first of the lines beginning at splices that lies
// within text and is neither blank nor a comment itself.
func appendFirstCode(offsets []uint32, text []byte, splices []uint32) []uint32 {
	for i := 0; i < len(splices) && int(splices[i]) < len(text); i++ {
		line := text[splices[i]:]
		if i+1 < len(splices) && int(splices[i+1]) < len(text) {
			line = text[splices[i]:splices[i+1]]
		}
		code := bytes.TrimLeft(line, " \t\r")
		if len(code) > 0 && !bytes.HasPrefix(code, []byte("//")) {
			return append(offsets, splices[i]+uint32(len(line)-len(code)))
		}
	}
	return offsets
}

// warnOfSwallowedLines reports those that lie between two offsets of f.
func (p *Preprocessor) warnOfSwallowedLines(f *frame, from, to int) {
	i, _ := slices.BinarySearch(f.swallowed, uint32(from))
	for ; i < len(f.swallowed) && int(f.swallowed[i]) < to; i++ {
		d := p.warnf(f.base+Pos(f.swallowed[i]), CodeContinuedComment, "this line is part of the // comment above it, which ends in a backslash")
		if d != nil {
			d.Fix = "remove the backslash; if the comment is in Shift-JIS, save the file as UTF-8"
		}
	}
}
