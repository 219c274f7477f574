package hostgen

import (
	"cmp"
	"slices"
	"sort"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
	"github.com/dxabi/dxabi/fast/rootsig"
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

// serialize gives rs as the signed container that CreateRootSignature takes.
func serialize(rs *abi.RootSignature) ([]byte, error) {
	part, err := rootsig.Encode(rs)
	if err != nil {
		return nil, err
	}
	var builder container.Builder
	builder.Set("RTS0", part)
	data, err := builder.Append(nil)
	if err != nil {
		return nil, err
	}
	return data, container.Sign(data)
}

// A rootIndex is the registers that a root signature shows one stage, in order.
type rootIndex []rootRange

// A rootView is what a rootIndex is made from.
type rootView struct {
	signature  *abi.RootSignature
	visibility abi.Visibility
}

type rootRange struct {
	rootKey
	count abi.Count
	rootPlace
}

// A rootPlace is where a root signature has a register.
type rootPlace struct {
	parameter   abi.Optional // its index
	tableOffset abi.Optional // if the parameter is a table
	constants   abi.Optional // their number, if the parameter is root constants
}

type rootKey struct {
	class           abi.Class
	space, register uint32
}

func (a rootKey) compare(b rootKey) int {
	return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.space, b.space), cmp.Compare(a.register, b.register))
}

// rootIndex makes each index once, since many shaders may share a root signature.
func (c *collector) rootIndex(rs *abi.RootSignature, stage abi.Stage) rootIndex {
	visibility, _ := rootslot.Access(stage)
	view := rootView{rs, visibility}
	index, known := c.roots[view]
	if !known && rs != nil {
		index = view.index()
		c.roots[view] = index
	}
	return index
}

func (v rootView) index() (index rootIndex) {
	for i := range v.signature.Parameters {
		p := &v.signature.Parameters[i]
		if p.Visibility != abi.VisibilityAll && p.Visibility != v.visibility {
			continue
		}
		place := rootPlace{parameter: abi.Some(uint32(i))}
		if p.Type == abi.ParameterConstants {
			place.constants = abi.Some(p.Count)
		}
		if p.Type != abi.ParameterTable {
			index = append(index, rootRange{rootKey{classOf(p.Type), p.Space, p.Register}, 1, place})
		}
		offset := uint32(0)
		for _, r := range p.Ranges {
			if r.Offset != abi.OffsetAppend {
				offset = uint32(r.Offset)
			}
			place.tableOffset = abi.Some(offset)
			index = append(index, rootRange{rootKey{r.Class, r.Space, r.Register}, r.Count, place})
			offset += uint32(r.Count)
		}
	}
	slices.SortStableFunc(index, func(a, b rootRange) int { return a.compare(b.rootKey) })
	return index
}

// find gives the place of r's first register, or the zero value if it has none.
func (index rootIndex) find(r *abi.Resource) rootPlace {
	key := rootKey{r.Class, uint32(r.Space), uint32(r.Register)}
	after := sort.Search(len(index), func(i int) bool { return index[i].compare(key) > 0 })
	if after == 0 || r.Register == abi.NoRegister || r.Vulkan.Type != abi.DescriptorNone {
		return rootPlace{}
	}
	found := index[after-1]
	if found.class != key.class || found.space != key.space || key.register-found.register >= uint32(found.count) {
		return rootPlace{}
	}
	if found.tableOffset.Valid {
		found.tableOffset.Value += key.register - found.register
	}
	return found.rootPlace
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
