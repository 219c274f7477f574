package subobject

import (
	"errors"
	"fmt"
	"iter"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/internal/rdat"
)

// The errors for a subobject that cannot be added. Each leaves the store as it was.
var (
	ErrEmptyName    = errors.New("a subobject needs a name")
	ErrNameInUse    = errors.New("the name is in use")
	ErrInvalidFlags = errors.New("unknown flags")
	ErrInvalidType  = errors.New("unknown hit group type")
	ErrNoSubobject  = errors.New("nothing to clone") // the handle is zero, or its store was reset
)

// A Store holds subobjects. Its zero value is empty and ready for use. It must
// not be copied once used.
type Store struct {
	bytes   intern.Interner
	exports []intern.Handle // the associations' lists, back to back
	// Records are only appended. The live ones are linked in order, so that
	// removing one moves nothing, where ref/subobject searches and shifts a slice.
	// BenchmarkSubobjectRemoval pays for it.
	records     []record
	first, last id
	live        int
	byName      []id // by the name's handle, as far as any is a subobject's
	generation  uint32

	file  container.File
	rdat  rdat.Reader
	quick quickLoader
}

// An id is an index into Store.records plus one, or zero for none.
type id uint32

// A record holds a subobject of any kind:
//
//	kind                 numbers                      texts
//	state object config  flags
//	root signature                                    blob, text
//	association          start, end in Store.exports  subobject
//	shader config        payload, attribute size
//	pipeline config (1)  depth (, flags)
//	hit group            type                         any-hit, closest-hit, intersection
type record struct {
	name       intern.Handle
	kind       abi.SubobjectKind
	numbers    [2]uint32
	texts      [3]intern.Handle
	prev, next id // a removed record keeps its next, for a loop that stands on it
}

// Len gives the number of subobjects.
func (s *Store) Len() int { return s.live }

// Reset removes every subobject, ends every handle, and keeps the memory.
func (s *Store) Reset() {
	s.bytes.Reset()
	s.exports, s.records, s.byName = s.exports[:0], s.records[:0], s.byName[:0]
	s.first, s.last, s.live = 0, 0, 0
	s.generation++
}

// Find gives the subobject with a name.
func (s *Store) Find(name string) (Subobject, bool) {
	h, _ := s.bytes.FindString(name)
	if n := s.named(h); n != 0 {
		return s.handle(n), true
	}
	return Subobject{}, false
}

// Remove removes the subobject with a name, in constant time, and reports whether
// there was one. Associations that name it stay.
func (s *Store) Remove(name string) bool {
	found, ok := s.Find(name)
	if !ok {
		return false
	}
	r := &s.records[found.id-1]
	if r.prev == 0 {
		s.first = r.next
	} else {
		s.records[r.prev-1].next = r.next
	}
	if r.next == 0 {
		s.last = r.prev
	} else {
		s.records[r.next-1].prev = r.prev
	}
	s.byName[r.name] = 0
	s.live--
	return true
}

// All yields the subobjects in the order added. The loop may change the store:
// what it removes or adds is not yielded afterwards.
func (s *Store) All() iter.Seq[Subobject] {
	return func(yield func(Subobject) bool) {
		last, generation := s.last, s.generation
		for n := s.first; n != 0 && n <= last; n = s.records[n-1].next {
			if s.byName[s.records[n-1].name] == n && (!yield(s.handle(n)) || s.generation != generation) {
				return
			}
		}
	}
}

// Clone adds a copy of from, which may be of this store or another, under a new
// name. The copy has all of from's contents and shares no memory with another store.
func (s *Store) Clone(from Subobject, name string) (Subobject, error) {
	source := from.record()
	if source.name == 0 {
		return Subobject{}, fmt.Errorf("%q: %w", name, ErrNoSubobject)
	}
	r, err := s.add(s.bytes.InternString(name), source.kind, source.numbers)
	if err != nil {
		return Subobject{}, err
	}
	for i, text := range source.texts {
		r.texts[i] = s.bytes.Intern(from.store.bytes.Bytes(text))
	}
	if _, exports, ok := from.Association(); ok && from.store != s {
		r.numbers = s.exportRange(exports.Len())
		for i := range exports.Len() {
			s.exports = append(s.exports, s.bytes.Intern(exports.At(i)))
		}
	}
	return s.handle(s.last), nil
}

func (s *Store) handle(n id) Subobject { return Subobject{s, n, s.generation} }

func (s *Store) named(name intern.Handle) id {
	if int(name) < len(s.byName) {
		return s.byName[name]
	}
	return 0
}

// add appends a record, whose texts are left for the caller. Interning the name
// first changes nothing on an error: it is then empty, or stored already.
func (s *Store) add(name intern.Handle, kind abi.SubobjectKind, numbers [2]uint32) (*record, error) {
	if name == 0 || s.named(name) != 0 {
		return nil, s.badName(name)
	}
	r := s.link(name, kind)
	r.numbers = numbers
	return r, nil
}

// link appends a record under a name that is free.
func (s *Store) link(name intern.Handle, kind abi.SubobjectKind) *record {
	for int(name) >= len(s.byName) {
		s.byName = append(s.byName, 0)
	}
	s.records = append(s.records, record{})
	n := id(len(s.records))
	r := &s.records[n-1]
	r.name, r.kind, r.prev = name, kind, s.last
	if s.last == 0 {
		s.first = n
	} else {
		s.records[s.last-1].next = n
	}
	s.byName[name], s.last = n, n
	s.live++
	return r
}

func (s *Store) badName(name intern.Handle) error {
	if name == 0 {
		return ErrEmptyName
	}
	return fmt.Errorf("%.200q: %w", s.bytes.Bytes(name), ErrNameInUse)
}

// exportRange gives the place of the next n exports.
func (s *Store) exportRange(n int) [2]uint32 {
	return [2]uint32{uint32(len(s.exports)), uint32(len(s.exports) + n)}
}
