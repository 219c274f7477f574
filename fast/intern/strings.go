package intern

import (
	"strings"
	"unsafe"
)

const (
	// Strings forgets everything on reaching either bound.
	maxStrings     = 1 << 16
	maxStringBytes = 4 << 20

	// Chunks double between these sizes, so that one small use stays small.
	minChunk = 1 << 10
	maxChunk = 32 << 10
)

// Strings turns bytes into Go strings. Text that it remembers costs no
// allocation, and new text costs one for each chunk of many strings.
//
// Chunks are only ever appended to, so a string stays as it is for good. Past
// 65,536 strings or 4 MiB, Strings forgets them all and leaves their chunks to
// the collector. A string that the caller keeps holds on to its chunk of at most
// 32 KiB.
type Strings struct {
	// Package ref makes a new string each time. BenchmarkStrings measures the gain of the index.
	index index[string]
	bytes int              // the total length of its strings
	chunk *strings.Builder // a pointer, so that even a copied Strings cannot overwrite it
}

// String gives a string equal to b that does not alias it.
func (s *Strings) String(b []byte) string {
	if size := len(b); fitsQuad(size) && len(s.index.slots) > 0 {
		c := coverOf(size)
		q := c.load(&b[0])
		h := q.hash(size)
		if n, _ := next(s.index.slots, h, h); n != 0 {
			if known := s.index.entries[n-1].value; len(known) == size && q.equal(c.load(unsafe.StringData(known))) {
				return known
			}
		}
	}
	return s.stringAny(b)
}

// stringAny takes bytes of any length, known or new.
func (s *Strings) stringAny(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	if s.index.full() {
		s.index.grow()
	}
	h := hash(b)
	n, at := next(s.index.slots, h, h)
	for ; n != 0; n, at = next(s.index.slots, h, at+1) {
		if known := s.index.entries[n-1].value; known == string(b) {
			return known
		}
	}
	text := s.store(b)
	s.index.add(text, h, at)
	s.bytes += len(text)
	if len(s.index.entries) == maxStrings || s.bytes > maxStringBytes {
		clear(s.index.entries)
		s.index.reset()
		s.bytes = 0
	}
	return text
}

// store copies b to the end of the current chunk, or of a new one.
func (s *Strings) store(b []byte) string {
	if len(b) > maxChunk/8 {
		return string(b) // would waste too much of a chunk
	}
	if s.chunk == nil {
		s.chunk = new(strings.Builder)
	}
	c := s.chunk
	if len(b) > c.Cap()-c.Len() {
		size := min(max(2*c.Cap(), minChunk, len(b)), maxChunk)
		c.Reset()
		c.Grow(size)
	}
	start := c.Len()
	c.Write(b)
	return c.String()[start:]
}
