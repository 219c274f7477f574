package rdat

import (
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// A Subobject is a record of the subobject table. Its root signature is left
// serialized, in Blob.
type Subobject struct {
	abi.Subobject
	Offset     int64 // of the record, within the part
	Blob       []byte
	BlobOffset int64 // within the part
}

// NumSubobjects gives the number of subobject records, good or bad.
func (l *Library) NumSubobjects() int { return len(l.tables[subobjectTable]) }

// Subobject reads record i, and refuses a kind or a hit group type that is not known. An error
// affects only that record, and comes with nothing of use but the record's offset and perhaps
// its name.
func (l *Library) Subobject(i int) (Subobject, error) {
	s, knownKind := l.subobject(i)
	if !knownKind {
		l.part.Fail(abi.FaultUnsupported, s.Offset, "unknown subobject kind %d", uint32(s.Kind))
	}
	if s.Type > abi.HitGroupProcedural {
		l.part.Fail(abi.FaultUnsupported, s.Offset, "unknown hit group type %d", uint32(s.Type-1))
	}
	return s, l.done()
}

// AnySubobject is [Library.Subobject], but keeps a kind or type that is not known as its number.
func (l *Library) AnySubobject(i int) (Subobject, error) {
	s, _ := l.subobject(i)
	return s, l.done()
}

func (l *Library) subobject(i int) (_ Subobject, knownKind bool) {
	row := l.tables[subobjectTable][i]
	record := wire.Decode[struct {
		Kind   abi.SubobjectKind
		Name   uint32
		Values [4]uint32
	}](l.part, row)
	s := Subobject{Offset: row.Start}
	s.Kind, s.Name = record.Kind, l.name(record.Name)
	switch v := record.Values; s.Kind {
	case abi.SubobjectStateObjectConfig:
		s.Flags = abi.SubobjectFlags(v[0])
	case abi.SubobjectGlobalRootSignature, abi.SubobjectLocalRootSignature:
		blob := l.part.Sub(l.pools[bytePool], int64(v[0]), int64(v[1]), "a root signature")
		l.part.Spend(row.Start, blob.Len())
		s.Blob, s.BlobOffset = slices.Clone(l.part.Data[blob.Start:blob.End]), blob.Start
	case abi.SubobjectAssociation:
		s.Subobject.Subobject = l.name(v[0])
		s.Exports = l.names(v[1])
	case abi.SubobjectShaderConfig:
		s.MaxPayloadSize, s.MaxAttributeSize = v[0], v[1]
	case abi.SubobjectPipelineConfig:
		s.MaxRecursionDepth = v[0]
	case abi.SubobjectPipelineConfig1:
		s.MaxRecursionDepth, s.Flags = v[0], abi.SubobjectFlags(v[1])
	case abi.SubobjectHitGroup:
		s.Type = abi.HitGroupType(min(uint64(abi.HitGroupTriangle)+uint64(v[0]), math.MaxUint32))
		s.AnyHit, s.ClosestHit, s.Intersection = l.name(v[1]), l.name(v[2]), l.name(v[3])
	default:
		return s, false
	}
	return s, true
}
