package subobject

import (
	"errors"
	"fmt"
	"iter"
	"slices"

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
	// Records are only appended, and a run of removed ones is passed in one step,
	// where ref/subobject searches and shifts a slice.
	// BenchmarkSubobjectRemovalGrowth measures the gain.
	records    []record
	removed    int
	byName     []id // by the name's handle; zero past its end
	generation uint32

	file  container.File
	rdat  rdat.Reader
	batch batch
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
	name    intern.Handle
	kind    abi.SubobjectKind
	numbers [2]uint32
	texts   [3]intern.Handle
	// The records from first to last, this one among them, are removed. Only the records at
	// the two ends of a run hold its true bounds. Both are zero until this one is removed.
	first, last id
}

// Len gives the number of subobjects.
func (s *Store) Len() int { return len(s.records) - s.removed }

// Reset removes every subobject, invalidates every handle, and keeps the memory.
func (s *Store) Reset() {
	s.bytes.Reset()
	s.exports, s.records, s.byName = s.exports[:0], s.records[:0], s.byName[:0]
	s.removed = 0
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
	n := found.id
	first, last := n, n
	if n > 1 && s.records[n-2].last != 0 {
		first = s.records[n-2].first
	}
	if int(n) < len(s.records) && s.records[n].last != 0 {
		last = s.records[n].last
	}
	for _, n := range [...]id{first, n, last} {
		s.records[n-1].first, s.records[n-1].last = first, last
	}
	s.byName[s.records[n-1].name] = 0
	s.removed++
	return true
}

// All yields the subobjects in the order added. The loop may change the store:
// what it removes or adds is not yielded afterwards.
func (s *Store) All() iter.Seq[Subobject] {
	return func(yield func(Subobject) bool) {
		end, generation := id(len(s.records)), s.generation
		for n := id(1); n <= end && s.generation == generation; n++ {
			if last := s.records[n-1].last; last != 0 {
				n = last
			} else if !yield(s.handle(n)) {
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
	return s.newest(), nil
}

func (s *Store) handle(n id) Subobject { return Subobject{s, n, s.generation} }

func (s *Store) newest() Subobject { return s.handle(id(len(s.records))) }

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
	s.coverNames(name)
	s.records = append(s.records, record{name: name, kind: kind, numbers: numbers})
	s.byName[name] = id(len(s.records))
	return &s.records[len(s.records)-1], nil
}

// coverNames makes byName long enough for a handle.
func (s *Store) coverNames(h intern.Handle) {
	if n := len(s.byName); int(h) >= n {
		s.byName = slices.Grow(s.byName, int(h)+1-n)[:h+1]
		clear(s.byName[n:])
	}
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
