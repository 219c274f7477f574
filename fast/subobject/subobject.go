package subobject

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/intern"
)

// A Subobject is a handle to a subobject of a [Store]. Each getter gives zero
// values and false for a subobject of another kind. The zero handle, and one whose
// store has been reset, has no name and is of no getter's kind.
type Subobject struct {
	store      *Store
	id         id
	generation uint32
}

// noKind is the kind of a handle to nothing.
const noKind = ^abi.SubobjectKind(0)

func (s Subobject) record() record {
	if s.store == nil || s.generation != s.store.generation {
		return record{kind: noKind}
	}
	return s.store.records[s.id-1]
}

// as gives s's record if it is of a kind, and otherwise one of zeros.
func (s Subobject) as(kind abi.SubobjectKind) (record, bool) {
	if r := s.record(); r.kind == kind {
		return r, true
	}
	return record{}, false
}

func (s Subobject) text(h intern.Handle) []byte {
	if h == 0 {
		return nil
	}
	return s.store.bytes.Bytes(h)
}

// Name gives the subobject's name.
func (s Subobject) Name() []byte { return s.text(s.record().name) }

// Kind says which getter applies.
func (s Subobject) Kind() abi.SubobjectKind { return s.record().kind }

// StateObjectConfig gives the flags of a state object config.
func (s Subobject) StateObjectConfig() (flags abi.SubobjectFlags, ok bool) {
	r, ok := s.as(abi.SubobjectStateObjectConfig)
	return abi.SubobjectFlags(r.numbers[0]), ok
}

// GlobalRootSignature gives a global root signature, serialized, and its text if it has any.
func (s Subobject) GlobalRootSignature() (blob, text []byte, ok bool) {
	r, ok := s.as(abi.SubobjectGlobalRootSignature)
	return s.text(r.texts[0]), s.text(r.texts[1]), ok
}

// LocalRootSignature gives a local root signature, serialized, and its text if it has any.
func (s Subobject) LocalRootSignature() (blob, text []byte, ok bool) {
	r, ok := s.as(abi.SubobjectLocalRootSignature)
	return s.text(r.texts[0]), s.text(r.texts[1]), ok
}

// Association gives the name of what an association associates, and with what.
func (s Subobject) Association() (subobject []byte, exports Exports, ok bool) {
	r, ok := s.as(abi.SubobjectAssociation)
	if !ok {
		return nil, Exports{}, false
	}
	return s.text(r.texts[0]), Exports{&s.store.bytes, s.store.exports[r.numbers[0]:r.numbers[1]]}, true
}

// ShaderConfig gives the sizes, in bytes, of a shader config.
func (s Subobject) ShaderConfig() (maxPayloadSize, maxAttributeSize uint32, ok bool) {
	r, ok := s.as(abi.SubobjectShaderConfig)
	return r.numbers[0], r.numbers[1], ok
}

// PipelineConfig gives the depth of a pipeline config without flags.
func (s Subobject) PipelineConfig() (maxRecursionDepth uint32, ok bool) {
	r, ok := s.as(abi.SubobjectPipelineConfig)
	return r.numbers[0], ok
}

// PipelineConfig1 gives the depth and flags of a pipeline config with flags.
func (s Subobject) PipelineConfig1() (maxRecursionDepth uint32, flags abi.SubobjectFlags, ok bool) {
	r, ok := s.as(abi.SubobjectPipelineConfig1)
	return r.numbers[0], abi.SubobjectFlags(r.numbers[1]), ok
}

// A HitGroup is the contents of a hit group. A shader that it does not have is nil.
type HitGroup struct {
	Type                             abi.HitGroupType
	AnyHit, ClosestHit, Intersection []byte
}

// HitGroup gives the type and shaders of a hit group.
func (s Subobject) HitGroup() (HitGroup, bool) {
	r, ok := s.as(abi.SubobjectHitGroup)
	return HitGroup{abi.HitGroupType(r.numbers[0]), s.text(r.texts[0]), s.text(r.texts[1]), s.text(r.texts[2])}, ok
}

// Exports is the list of names in an association, borrowed from its store.
type Exports struct {
	bytes *intern.Interner
	names []intern.Handle
}

// Len gives the number of names.
func (e Exports) Len() int { return len(e.names) }

// At gives name i, which must be less than Len.
func (e Exports) At(i int) []byte { return e.bytes.Bytes(e.names[i]) }
