package subobject

import (
	"errors"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rdat"
)

var rdatTag = abi.FourCC{'R', 'D', 'A', 'T'}

// Load adds the subobjects of a compiled library, as [Store.LoadRDAT] does. A
// container without an RDAT part has none.
func (s *Store) Load(container []byte) error {
	if err := s.file.Reset(container); err != nil {
		return err
	}
	if part, ok := s.file.Find("RDAT"); ok {
		return s.LoadRDAT(part)
	}
	return nil
}

// LoadRDAT adds the subobjects in the contents of an RDAT part. It keeps every
// good record, and joins an error for each bad one as [errors.Join] does. A name
// that the store has already is [ErrNameInUse]. Any other error holds an
// [*abi.FormatError] with the place of the fault, and, for a record that an Add
// method would refuse, that method's error too.
func (s *Store) LoadRDAT(part []byte) error {
	if err := s.rdat.Reset(part); err != nil {
		return err
	}
	if s.loadWhole() {
		return nil
	}
	var bad []error
	var record rdat.Subobject
	for i := range s.rdat.NumSubobjects() {
		err := s.rdat.Subobject(i, &record)
		if err == nil {
			if err = s.addRecord(&record); err == nil {
				continue
			}
			if !errors.Is(err, ErrNameInUse) {
				err = fmt.Errorf("%w: %w", recordError(abi.FaultCorrupt, record.Offset, fmt.Sprint("subobject ", i)), err)
			}
		}
		if len(bad) == abi.MaxBadSubobjects {
			err = recordError(abi.FaultLimit, record.Offset, fmt.Sprintf("more than %d bad subobjects (MaxBadSubobjects)", len(bad)))
		}
		bad = append(bad, err)
		if fault, ok := err.(*abi.FormatError); ok && fault.Fault == abi.FaultLimit {
			break
		}
	}
	return errors.Join(bad...)
}

func recordError(fault abi.Fault, offset int64, detail string) error {
	return &abi.FormatError{Fault: fault, Part: rdatTag, Offset: offset, Detail: detail}
}

func (s *Store) addRecord(from *rdat.Subobject) error {
	var numbers [2]uint32
	var valid abi.SubobjectFlags
	switch from.Kind {
	case abi.SubobjectStateObjectConfig:
		numbers[0], valid = uint32(from.Flags), stateObjectFlags
	case abi.SubobjectAssociation:
		numbers = s.exportRange(len(from.Exports))
	case abi.SubobjectShaderConfig:
		numbers = [2]uint32{from.MaxPayloadSize, from.MaxAttributeSize}
	case abi.SubobjectPipelineConfig, abi.SubobjectPipelineConfig1:
		numbers, valid = [2]uint32{from.MaxRecursionDepth, uint32(from.Flags)}, pipelineFlags
	case abi.SubobjectHitGroup:
		numbers[0] = uint32(from.Type)
	}
	if from.Flags&^valid != 0 {
		return badFlags(string(from.Name), from.Flags&^valid)
	}
	r, err := s.add(s.bytes.Intern(from.Name), from.Kind, numbers)
	if err != nil {
		return err
	}
	switch from.Kind {
	case abi.SubobjectGlobalRootSignature, abi.SubobjectLocalRootSignature:
		r.texts[0] = s.bytes.Intern(from.RootSignature)
	case abi.SubobjectAssociation:
		r.texts[0] = s.bytes.Intern(from.Subobject)
		for _, export := range from.Exports {
			s.exports = append(s.exports, s.bytes.Intern(export))
		}
	case abi.SubobjectHitGroup:
		r.texts[0] = s.bytes.Intern(from.AnyHit)
		r.texts[1] = s.bytes.Intern(from.ClosestHit)
		r.texts[2] = s.bytes.Intern(from.Intersection)
	}
	return nil
}
