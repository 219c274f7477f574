package subobject

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

const (
	stateObjectFlags = abi.AllowLocalDependenciesOnExternalDefinitions |
		abi.AllowExternalDependenciesOnLocalDefinitions | abi.AllowStateObjectAdditions | 0x7c8 // and those that HLSL has no name for
	pipelineFlags = abi.SkipTriangles | abi.SkipProceduralPrimitives | abi.AllowOpacityMicromaps
)

// AddStateObjectConfig adds a state object config.
func (s *Store) AddStateObjectConfig(name string, flags abi.SubobjectFlags) (Subobject, error) {
	if flags&^stateObjectFlags != 0 {
		return Subobject{}, badFlags(name, flags&^stateObjectFlags)
	}
	return s.create(name, abi.SubobjectStateObjectConfig, [2]uint32{uint32(flags)})
}

// AddGlobalRootSignature adds a serialized root signature, and the text that it
// was compiled from, or "". The blob is a container with an RTS0 part, as dxc -Frs
// writes, or the contents of that part, as a library holds. Only [Store.List] looks
// into it; the getter gives it back as it was given.
func (s *Store) AddGlobalRootSignature(name string, blob []byte, text string) (Subobject, error) {
	return s.addRootSignature(name, abi.SubobjectGlobalRootSignature, blob, text)
}

// AddLocalRootSignature is [Store.AddGlobalRootSignature] for a local one.
func (s *Store) AddLocalRootSignature(name string, blob []byte, text string) (Subobject, error) {
	return s.addRootSignature(name, abi.SubobjectLocalRootSignature, blob, text)
}

func (s *Store) addRootSignature(name string, kind abi.SubobjectKind, blob []byte, text string) (Subobject, error) {
	added, err := s.create(name, kind, [2]uint32{}, "", text)
	if err == nil {
		s.records[added.id-1].texts[0] = s.bytes.Intern(blob)
	}
	return added, err
}

// AddAssociation adds an association of a subobject with exports, or with none to
// make it a default. The store need not hold any of them.
func (s *Store) AddAssociation(name, subobject string, exports ...string) (Subobject, error) {
	added, err := s.create(name, abi.SubobjectAssociation, s.exportRange(len(exports)), subobject)
	if err == nil {
		for _, export := range exports {
			s.exports = append(s.exports, s.bytes.InternString(export))
		}
	}
	return added, err
}

// AddShaderConfig adds a shader config. The sizes are in bytes.
func (s *Store) AddShaderConfig(name string, maxPayloadSize, maxAttributeSize uint32) (Subobject, error) {
	return s.create(name, abi.SubobjectShaderConfig, [2]uint32{maxPayloadSize, maxAttributeSize})
}

// AddPipelineConfig adds a pipeline config.
func (s *Store) AddPipelineConfig(name string, maxRecursionDepth uint32) (Subobject, error) {
	return s.create(name, abi.SubobjectPipelineConfig, [2]uint32{maxRecursionDepth})
}

// AddPipelineConfig1 adds a pipeline config with flags.
func (s *Store) AddPipelineConfig1(name string, maxRecursionDepth uint32, flags abi.SubobjectFlags) (Subobject, error) {
	if flags&^pipelineFlags != 0 {
		return Subobject{}, badFlags(name, flags&^pipelineFlags)
	}
	return s.create(name, abi.SubobjectPipelineConfig1, [2]uint32{maxRecursionDepth, uint32(flags)})
}

// AddHitGroup adds a hit group. A shader that it does not have is "".
func (s *Store) AddHitGroup(name string, typ abi.HitGroupType, anyHit, closestHit, intersection string) (Subobject, error) {
	if typ != abi.HitGroupTriangle && typ != abi.HitGroupProcedural {
		return Subobject{}, fmt.Errorf("%.200q: %w %d", name, ErrInvalidType, uint32(typ))
	}
	return s.create(name, abi.SubobjectHitGroup, [2]uint32{uint32(typ)}, anyHit, closestHit, intersection)
}

func (s *Store) create(name string, kind abi.SubobjectKind, numbers [2]uint32, texts ...string) (Subobject, error) {
	r, err := s.add(s.bytes.InternString(name), kind, numbers)
	if err != nil {
		return Subobject{}, err
	}
	for i, text := range texts {
		r.texts[i] = s.bytes.InternString(text)
	}
	return s.newest(), nil
}

func badFlags(name string, unknown abi.SubobjectFlags) error {
	return fmt.Errorf("%.200q: %w %#x", name, ErrInvalidFlags, uint32(unknown))
}
