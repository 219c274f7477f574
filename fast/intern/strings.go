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
	known []string // entry n at n-1
	bytes int      // their total length
	index index
	chunk *strings.Builder // a pointer, so that even a copied Strings cannot overwrite it
}

// String gives a string equal to b that does not alias it.
func (s *Strings) String(b []byte) string {
	size := len(b)
	if !fitsQuad(size) || s.index.full() {
		return s.stringAny(b)
	}
	c := coverOf(size)
	q := c.load(&b[0])
	h := q.hash(size)
	p := probe{hash: h, at: h}
	for n := s.index.next(&p); n != 0; n = s.index.next(&p) {
		if known := s.known[n-1]; len(known) == size && q.equal(c.load(unsafe.StringData(known))) {
			return known
		}
	}
	return s.remember(p, b)
}

// stringAny takes bytes of any length, and makes room for them.
func (s *Strings) stringAny(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	if s.index.full() {
		s.index.grow()
	}
	h := hash(b)
	p := probe{hash: h, at: h}
	for n := s.index.next(&p); n != 0; n = s.index.next(&p) {
		if known := s.known[n-1]; known == string(b) {
			return known
		}
	}
	return s.remember(p, b)
}

func (s *Strings) remember(p probe, b []byte) string {
	text := s.store(b)
	s.index.add(p)
	s.known = append(s.known, text)
	s.bytes += len(text)
	if len(s.known) == maxStrings || s.bytes > maxStringBytes {
		clear(s.known)
		s.known, s.bytes = s.known[:0], 0
		s.index.reset()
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
