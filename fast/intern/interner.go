package intern

// A Handle names one string or blob of an [Interner]. Zero is the empty one, and
// the others count from 1 in the order first seen, so they can index a slice.
// Within one Interner, handles are equal exactly when the bytes are.
type Handle uint32

// An Interner is an arena of distinct strings and blobs.
type Interner struct {
	text  []byte // every entry, back to back
	ends  []int  // handle h is text[ends[h-1]:ends[h]]; empty, or ends[0] is 0
	index index
}

// Intern gives the handle of b, storing a copy if it is new.
func (in *Interner) Intern(b []byte) Handle {
	size, start := len(b), len(in.text)
	if !fitsQuad(size) || size > cap(in.text)-start || in.index.full() {
		return in.internAny(b)
	}
	c := coverOf(size)
	q := c.load(&b[0])
	h := q.hash(size)
	p := probe{hash: h, at: h}
	for n := in.index.next(&p); n != 0; n = in.index.next(&p) {
		if at := in.ends[n-1]; in.ends[n]-at == size && q.equal(c.load(&in.text[at])) {
			return Handle(n)
		}
	}
	in.text = in.text[:start+size]
	to := &in.text[start]
	store(to, 0, q.a)
	store(to, c.b, q.b)
	store(to, c.c, q.c)
	store(to, c.d, q.d)
	in.ends = append(in.ends, start+size)
	return Handle(in.index.add(p))
}

// internAny takes bytes of any length, and makes room for them.
func (in *Interner) internAny(b []byte) Handle {
	if len(b) == 0 {
		return 0
	}
	if in.index.full() {
		in.grow()
	}
	h := hash(b)
	p := probe{hash: h, at: h}
	for n := in.index.next(&p); n != 0; n = in.index.next(&p) {
		if in.holds(n, b) {
			return Handle(n)
		}
	}
	in.text = append(in.text, b...)
	in.ends = append(in.ends, len(in.text))
	return Handle(in.index.add(p))
}

// InternString is [Interner.Intern] for a string.
func (in *Interner) InternString(s string) Handle { return in.Intern(view(s)) }

// Find gives the handle of b, if it has one, and stores nothing.
func (in *Interner) Find(b []byte) (Handle, bool) {
	if len(b) == 0 || in.Len() == 0 {
		return 0, len(b) == 0
	}
	h := hash(b)
	p := probe{hash: h, at: h}
	for n := in.index.next(&p); n != 0; n = in.index.next(&p) {
		if in.holds(n, b) {
			return Handle(n), true
		}
	}
	return 0, false
}

// FindString is [Interner.Find] for a string.
func (in *Interner) FindString(s string) (Handle, bool) { return in.Find(view(s)) }

// Bytes lends what h names, read-only, until the next [Interner.Reset]. It gives
// nil for zero and for a handle beyond [Interner.Len].
func (in *Interner) Bytes(h Handle) []byte {
	if h == 0 || uint(h) >= uint(len(in.ends)) {
		return nil
	}
	end := in.ends[h]
	return in.text[in.ends[h-1]:end:end]
}

// Len gives the number of entries, which is also the highest handle. The empty
// string is not counted.
func (in *Interner) Len() int { return len(in.index.hashes) }

// Reset forgets every entry and keeps the memory.
func (in *Interner) Reset() {
	in.text = in.text[:0]
	in.ends = in.ends[:min(1, len(in.ends))]
	in.index.reset()
}

func (in *Interner) holds(n uint32, b []byte) bool {
	return string(in.text[in.ends[n-1]:in.ends[n]]) == string(b)
}

func (in *Interner) grow() {
	if len(in.ends) == 0 {
		in.ends = append(in.ends, 0)
	}
	in.index.grow()
}
