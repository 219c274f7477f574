package intern

// A Handle names one string or blob of an [Interner]. Zero is the empty one, and
// the others count from 1 in the order first seen, so they can index a slice.
// Within one Interner, handles are equal exactly when the bytes are.
type Handle uint32

// An Interner is an arena of distinct strings and blobs.
type Interner struct {
	text   []byte // every entry, back to back
	index  index[span]
	pooled *poolCache
}

// A span is where an entry lies in Interner.text.
type span struct{ start, size int }

// Intern gives the handle of b, storing a copy if it is new.
func (in *Interner) Intern(b []byte) Handle {
	size := len(b)
	if !fitsQuad(size) || size > cap(in.text)-len(in.text) || in.index.full() {
		return in.internAny(b)
	}
	c := coverOf(size)
	q := c.load(&b[0])
	h := q.hash(size)
	n, at := next(in.index.slots, h, h)
	if n == 0 {
		start := len(in.text)
		in.text = in.text[:start+size]
		c.store(&in.text[start], q)
		return Handle(in.index.add(span{start, size}, h, at))
	}
	if known := in.index.entries[n-1].value; known.size == size && q.equal(c.load(&in.text[known.start])) {
		return Handle(n)
	}
	return in.internAny(b)
}

// internAny takes bytes of any length, makes room for them, and skips entries that only
// have the same hash.
func (in *Interner) internAny(b []byte) Handle {
	if len(b) == 0 {
		return 0
	}
	if in.index.full() {
		in.index.grow()
	}
	h := hash(b)
	n, at := in.search(b, h)
	if n == 0 {
		n = in.index.add(span{len(in.text), len(b)}, h, at)
		in.text = append(in.text, b...)
	}
	return Handle(n)
}

// search gives the number of b, or 0 and the slot that it would take.
func (in *Interner) search(b []byte, h uint32) (n, at uint32) {
	for at = h; ; at++ {
		n, at = next(in.index.slots, h, at)
		if n == 0 || string(in.Bytes(Handle(n))) == string(b) {
			return n, at
		}
	}
}

// InternString is [Interner.Intern] for a string.
func (in *Interner) InternString(s string) Handle { return in.Intern(view(s)) }

// Find gives the handle of b, if it has one, and stores nothing.
func (in *Interner) Find(b []byte) (Handle, bool) {
	if len(b) == 0 || in.Len() == 0 {
		return 0, len(b) == 0
	}
	n, _ := in.search(b, hash(b))
	return Handle(n), n != 0
}

// FindString is [Interner.Find] for a string.
func (in *Interner) FindString(s string) (Handle, bool) { return in.Find(view(s)) }

// Bytes gives the bytes that h names. They are read-only, and valid until the next
// [Interner.Reset]. It gives
// nil for zero and for a handle beyond [Interner.Len].
func (in *Interner) Bytes(h Handle) []byte {
	if i := uint(h) - 1; i < uint(len(in.index.entries)) {
		s := in.index.entries[i].value
		return in.text[s.start : s.start+s.size : s.start+s.size]
	}
	return nil
}

// Len gives the number of entries, which is also the highest handle. The empty
// string is not counted.
func (in *Interner) Len() int { return len(in.index.entries) }

// Reset forgets every entry and keeps the memory.
func (in *Interner) Reset() {
	in.text = in.text[:0]
	in.index.reset()
}
