// Package subobject is the plain twin of fast/subobject: a list of ray-tracing
// state subobjects with distinct names. A subobject is a plain value that shares
// nothing with the store. Goroutines may share a store while none of them changes it.
package subobject

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/container"
	"github.com/dxabi/dxabi/ref/internal/rdat"
	"github.com/dxabi/dxabi/ref/rootsig"
)

// The errors for a subobject that cannot be added. Each leaves the store as it was.
var (
	ErrEmptyName    = errors.New("a subobject needs a name")
	ErrNameInUse    = errors.New("the name is in use")
	ErrInvalidFlags = errors.New("unknown flags")
	ErrInvalidType  = errors.New("unknown hit group type")
)

// A Subobject has the fields that its Kind calls for, and zero in the others. A
// root signature is its blob and, if known, its text.
type Subobject struct {
	abi.Subobject
	Blob, Text string
}

func (s Subobject) copy() Subobject {
	s.Exports = slices.Clone(s.Exports)
	return s
}

// A Store holds subobjects in the order added. Its zero value is empty.
type Store struct{ subobjects []Subobject }

// validFlags are the flags that the specifications define for each kind that has any.
var validFlags = map[abi.SubobjectKind]abi.SubobjectFlags{
	abi.SubobjectStateObjectConfig: 0x7cf,
	abi.SubobjectPipelineConfig1:   0x700,
}

// Add adds a subobject of any of the eight kinds.
func (s *Store) Add(sub Subobject) error {
	var err error
	switch {
	case sub.Flags&^validFlags[sub.Kind] != 0:
		err = ErrInvalidFlags
	case sub.Kind == abi.SubobjectHitGroup && sub.Type != abi.HitGroupTriangle && sub.Type != abi.HitGroupProcedural:
		err = ErrInvalidType
	case sub.Name == "":
		err = ErrEmptyName
	case s.index(sub.Name) >= 0:
		err = ErrNameInUse
	default:
		s.subobjects = append(s.subobjects, sub.copy())
		return nil
	}
	return fmt.Errorf("%q: %w", sub.Name, err)
}

// Clone adds a copy of a subobject, of this store or another, under a new name.
func (s *Store) Clone(from Subobject, name string) error {
	from.Name = name
	return s.Add(from)
}

func (s *Store) index(name string) int {
	return slices.IndexFunc(s.subobjects, func(sub Subobject) bool { return sub.Name == name })
}

// Find gives the subobject with a name.
func (s *Store) Find(name string) (Subobject, bool) {
	if i := s.index(name); i >= 0 {
		return s.subobjects[i].copy(), true
	}
	return Subobject{}, false
}

// Remove removes the subobject with a name, and reports whether there was one.
func (s *Store) Remove(name string) bool {
	i := s.index(name)
	if i >= 0 {
		s.subobjects = slices.Delete(s.subobjects, i, i+1)
	}
	return i >= 0
}

// Reset removes every subobject.
func (s *Store) Reset() { s.subobjects = nil }

// All lists the subobjects in the order added.
func (s *Store) All() (all []Subobject) {
	for _, sub := range s.subobjects {
		all = append(all, sub.copy())
	}
	return all
}

// List is [Store.All] with the root signatures decoded.
func (s *Store) List() (list []abi.Subobject, err error) {
	for _, sub := range s.All() {
		if sub.Kind == abi.SubobjectGlobalRootSignature || sub.Kind == abi.SubobjectLocalRootSignature {
			sub.RootSignature, err = decode(sub.Blob)
			if err != nil {
				return nil, fmt.Errorf("%q: %w", sub.Name, err)
			}
		}
		list = append(list, sub.Subobject)
	}
	return list, nil
}

// decode reads a root signature, bare or in a container.
func decode(blob string) (*abi.RootSignature, error) {
	if !strings.HasPrefix(blob, "DXBC") {
		return rootsig.Decode([]byte(blob))
	}
	file, err := container.Parse([]byte(blob))
	if err != nil {
		return nil, err
	}
	part, _ := file.Find("RTS0")
	return rootsig.Decode(part)
}

// Load adds the subobjects of a compiled library, as [Store.LoadRDAT] does.
func (s *Store) Load(data []byte) error {
	file, err := container.Parse(data)
	if err != nil {
		return err
	}
	if part, ok := file.Find("RDAT"); ok {
		return s.LoadRDAT(part)
	}
	return nil
}

// LoadRDAT adds every good record of an RDAT part and joins an error for each bad
// one, until it meets a limit. DXC: LoadSubobjectsFromRDAT.
func (s *Store) LoadRDAT(part []byte) error {
	library, err := rdat.Open(part)
	if err != nil {
		return err
	}
	var bad []error
	for i := range library.NumSubobjects() {
		record, err := library.Subobject(i)
		fault := func(f abi.Fault) error {
			return &abi.FormatError{Fault: f, Part: abi.FourCC([]byte("RDAT")), Offset: record.Offset, Detail: fmt.Sprint("subobject ", i)}
		}
		if err == nil {
			// A duplicate name is not an error in the part's format.
			if err = s.Add(Subobject{Subobject: record.Subobject, Blob: string(record.Blob)}); err != nil && !errors.Is(err, ErrNameInUse) {
				err = fmt.Errorf("%w: %w", fault(abi.FaultCorrupt), err)
			}
		}
		switch format, failed := errors.AsType[*abi.FormatError](err); {
		case err == nil:
		case len(bad) == abi.MaxBadSubobjects:
			return errors.Join(append(bad, fault(abi.FaultLimit))...)
		case failed && format.Fault == abi.FaultLimit:
			return errors.Join(append(bad, err)...)
		default:
			bad = append(bad, err)
		}
	}
	return errors.Join(bad...)
}
