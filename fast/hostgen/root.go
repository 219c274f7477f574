package hostgen

import (
	"cmp"
	"slices"
	"sort"

	"github.com/dxabi/dxabi/fast/abi"
)

// rootSignatureOf gives the root signature of s or, for a library, its only global one.
func rootSignatureOf(s *abi.Shader) *abi.RootSignature {
	var global []*abi.RootSignature
	for i := range s.Subobjects {
		if o := &s.Subobjects[i]; o.Kind == abi.SubobjectGlobalRootSignature {
			global = append(global, o.RootSignature)
		}
	}
	return cmp.Or(s.RootSignature, only(global))
}

// loneRootSignature gives the root signature that came without a shader, if just one did.
func loneRootSignature(shaders []*abi.Shader) *abi.RootSignature {
	var lone []*abi.RootSignature
	for _, s := range shaders {
		if s.Origin == abi.OriginRootSignature {
			lone = append(lone, s.RootSignature)
		}
	}
	return only(lone)
}

func only(list []*abi.RootSignature) *abi.RootSignature {
	if len(list) != 1 {
		return nil
	}
	return list[0]
}

// A rootIndex is the registers that a root signature shows one stage, in order.
type rootIndex []rootRange

type rootRange struct {
	rootKey
	count     abi.Count
	index     uint32
	parameter *abi.RootParameter
	offset    uint32 // in its table
}

type rootKey struct {
	class           abi.Class
	space, register uint32
}

func (a rootKey) compare(b rootKey) int {
	return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.space, b.space), cmp.Compare(a.register, b.register))
}

func newRootIndex(rs *abi.RootSignature, stage abi.Stage) (index rootIndex) {
	if rs == nil {
		return nil
	}
	for i := range rs.Parameters {
		p := &rs.Parameters[i]
		if !visible(p.Visibility, stage) {
			continue
		}
		if p.Type != abi.ParameterTable {
			index = append(index, rootRange{rootKey{classOf(p.Type), p.Space, p.Register}, 1, uint32(i), p, 0})
		}
		offset := uint32(0)
		for _, r := range p.Ranges {
			if r.Offset != abi.OffsetAppend {
				offset = uint32(r.Offset)
			}
			index = append(index, rootRange{rootKey{r.Class, r.Space, r.Register}, r.Count, uint32(i), p, offset})
			offset += uint32(r.Count)
		}
	}
	slices.SortStableFunc(index, func(a, b rootRange) int { return a.compare(b.rootKey) })
	return index
}

// describe adds the constants that say where the root signature has r.
func (index rootIndex) describe(g *group, r *abi.Resource) {
	key := rootKey{r.Class, uint32(r.Space), uint32(r.Register)}
	after := sort.Search(len(index), func(i int) bool { return index[i].compare(key) > 0 })
	if after == 0 || r.Register == abi.NoRegister {
		return
	}
	found := index[after-1]
	if found.class != key.class || found.space != key.space || key.register-found.register >= uint32(found.count) {
		return
	}
	g.add("RootParameter", found.index)
	switch found.parameter.Type {
	case abi.ParameterTable:
		g.add("TableOffset", found.offset+key.register-found.register)
	case abi.ParameterConstants:
		g.add("RootConstants", found.parameter.Count)
	}
}

// countRootConstants adds, for each constant buffer that fits in a root signature,
// the number of 32-bit values up to the end of its last member.
func (p *plan) countRootConstants() {
	const valueSize, mostValues = 4, 64
	for _, s := range p.scopes {
		for i := range s.groups {
			if g := &s.groups[i]; g.single && g.data != nil && g.data.typ.extent <= valueSize*mostValues {
				g.add("Num32BitValues", uint32(roundUp(g.data.typ.extent, valueSize)/valueSize))
			}
		}
	}
}

func classOf(t abi.ParameterType) abi.Class {
	switch t {
	case abi.ParameterSRV:
		return abi.ClassSRV
	case abi.ParameterUAV:
		return abi.ClassUAV
	}
	return abi.ClassCBV
}

func visible(v abi.Visibility, stage abi.Stage) bool {
	stages := [...]abi.Stage{
		abi.VisibilityVertex: abi.StageVertex, abi.VisibilityHull: abi.StageHull, abi.VisibilityDomain: abi.StageDomain,
		abi.VisibilityGeometry: abi.StageGeometry, abi.VisibilityPixel: abi.StagePixel,
		abi.VisibilityAmplification: abi.StageAmplification, abi.VisibilityMesh: abi.StageMesh,
	}
	return v == abi.VisibilityAll || v < abi.Visibility(len(stages)) && stages[v] == stage
}
