package rdat

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Subobject is a record of the subobject table. Its fields mean what those of
// [abi.Subobject] do, but its bytes are views of the part.
type Subobject struct {
	Offset int64 // of the record, within the part
	Kind   abi.SubobjectKind
	Name   []byte

	Flags               abi.SubobjectFlags
	RootSignature       []byte // serialized, and not looked into
	RootSignatureOffset int64  // within the part
	Subobject           []byte
	Exports             [][]byte // the list is valid until the next call of [Reader.Subobject]
	MaxPayloadSize      uint32
	MaxAttributeSize    uint32
	MaxRecursionDepth   uint32
	Type                abi.HitGroupType
	AnyHit              []byte
	ClosestHit          []byte
	Intersection        []byte
}

// NumSubobjects gives the number of subobject records, good or bad.
func (r *Reader) NumSubobjects() int { return r.subobjects.Len() }

// Subobject reads record i into s, and refuses a kind or a hit group type that is not known.
// An error affects only that record, and leaves nothing of use in s but its offset and perhaps
// its name.
func (r *Reader) Subobject(i int, s *Subobject) error {
	switch known := r.readSubobject(i, s); {
	case !known:
		r.part.Fail(abi.FaultUnsupported, s.Offset, "unknown subobject kind %d", uint32(s.Kind))
	case s.Type > abi.HitGroupProcedural:
		r.part.Fail(abi.FaultUnsupported, s.Offset, "unknown hit group type %d", uint32(s.Type-1))
	}
	return r.part.Err()
}

// AnySubobject is [Reader.Subobject], but keeps a kind or type that is not known as its number.
func (r *Reader) AnySubobject(i int, s *Subobject) error {
	r.readSubobject(i, s)
	return r.part.Err()
}

func (r *Reader) readSubobject(i int, s *Subobject) (knownKind bool) {
	row := r.subobjects.Row(i)
	*s = Subobject{}
	s.Offset, s.Kind, s.Name = row.At, abi.SubobjectKind(row.U32(0)), r.name(row.U32(4))
	first, second := row.U32(8), row.U32(12)
	switch s.Kind {
	case abi.SubobjectStateObjectConfig:
		s.Flags = abi.SubobjectFlags(first)
	case abi.SubobjectGlobalRootSignature, abi.SubobjectLocalRootSignature:
		blob := r.part.Within(r.bytes, int64(first), int64(second), "a root signature")
		r.part.Spend(row.At, blob.Len())
		s.RootSignature, s.RootSignatureOffset = blob.Data, blob.At
	case abi.SubobjectAssociation:
		s.Subobject = r.name(first)
		s.Exports = r.exportNames(second)
	case abi.SubobjectShaderConfig:
		s.MaxPayloadSize, s.MaxAttributeSize = first, second
	case abi.SubobjectPipelineConfig:
		s.MaxRecursionDepth = first
	case abi.SubobjectPipelineConfig1:
		s.MaxRecursionDepth, s.Flags = first, abi.SubobjectFlags(second)
	case abi.SubobjectHitGroup:
		s.Type = abi.HitGroupType(min(first, math.MaxUint32-1) + 1)
		s.AnyHit, s.ClosestHit, s.Intersection = r.name(second), r.name(row.U32(16)), r.name(row.U32(20))
	default:
		return false
	}
	return true
}

func (r *Reader) exportNames(ref uint32) [][]byte {
	r.exports = r.exports[:0]
	list := r.list(ref)
	for i := 0; i < list.Len() && r.part.OK(); i++ {
		r.exports = append(r.exports, r.name(list.Row(i).U32(0)))
	}
	return r.exports
}
