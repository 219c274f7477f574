// Package intern is the plain twin of fast/intern: a map from each distinct
// string or blob to its number, and a slice for the way back.
//
// It has no twin for that package's Strings, whose meaning is Go's string(b).
// Goroutines may share an Interner while none of them changes it.
package intern

import "strings"

// A Handle names one string or blob. Zero is the empty one, and the others count
// from 1 in the order first seen.
type Handle uint32

// An Interner numbers distinct strings. Its zero value is ready for use.
type Interner struct {
	handles map[string]Handle
	strings []string
}

// Intern gives the handle of s, which is a new one if s is new.
func (in *Interner) Intern(s string) Handle {
	if h, ok := in.Find(s); ok {
		return h
	}
	if in.handles == nil {
		in.handles = map[string]Handle{}
	}
	in.strings = append(in.strings, s)
	in.handles[s] = Handle(len(in.strings))
	return in.handles[s]
}

// InternPool interns the NUL-terminated strings at the given offsets of pool, up
// to the first offset that does not start one of at most 255 bytes.
func (in *Interner) InternPool(pool string, offsets []uint32) (handles []Handle) {
	for _, offset := range offsets {
		s, _, terminated := strings.Cut(pool[min(uint64(offset), uint64(len(pool))):], "\x00")
		if !terminated || len(s) > 255 {
			break
		}
		handles = append(handles, in.Intern(s))
	}
	return handles
}

// Find gives the handle of s, if it has one.
func (in *Interner) Find(s string) (Handle, bool) {
	h, ok := in.handles[s]
	return h, ok || s == ""
}

// String gives what h names, or "" if it names nothing.
func (in *Interner) String(h Handle) string {
	if h == 0 || uint64(h) > uint64(in.Len()) {
		return ""
	}
	return in.strings[h-1]
}

// Len gives the number of strings, not counting the empty one.
func (in *Interner) Len() int { return len(in.strings) }

// Reset forgets every string.
func (in *Interner) Reset() { *in = Interner{} }
