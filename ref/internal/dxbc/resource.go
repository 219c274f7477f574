package dxbc

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// byClass lists resources as DXC does: constant buffers, samplers, SRVs, UAVs.
func byClass(resources []abi.Resource) []abi.Resource {
	groups := map[abi.Class][]abi.Resource{}
	for _, res := range resources {
		groups[res.Class] = append(groups[res.Class], res)
	}
	return slices.Concat(groups[abi.ClassCBV], groups[abi.ClassSampler], groups[abi.ClassSRV], groups[abi.ClassUAV])
}

// AddAccessFlags gives the UAVs of defined, which come from RDEF, the flags that
// only their declarations have.
func AddAccessFlags(defined, declared []abi.Resource) {
	type start struct {
		abi.Class
		abi.Space
		abi.Register
	}
	flagged := map[start]abi.Resource{}
	for _, d := range declared {
		if d.GloballyCoherent || d.RasterizerOrdered || d.DynamicIndex {
			flagged[start{d.Class, d.Space, d.Register}] = d
		}
	}
	for i, res := range defined {
		d := flagged[start{res.Class, res.Space, res.Register}]
		defined[i].DynamicIndex = d.DynamicIndex
		defined[i].GloballyCoherent, defined[i].RasterizerOrdered = d.GloballyCoherent, d.RasterizerOrdered
	}
}

// A returnType is a D3D_RESOURCE_RETURN_TYPE.
type returnType uint32

const (
	returnUNorm returnType = iota + 1
	returnSNorm
	returnInt
	returnUint
	returnFloat
	returnMixed
	returnDouble
)

func (r returnType) component() abi.Component {
	switch r {
	case returnUNorm:
		return abi.ComponentUNormF32
	case returnSNorm:
		return abi.ComponentSNormF32
	case returnInt:
		return abi.ComponentI32
	case returnUint:
		return abi.ComponentU32
	case returnFloat:
		return abi.ComponentF32
	case returnDouble:
		return abi.ComponentF64
	}
	return abi.ComponentInvalid
}

// element gives the type of a texel of so many 32-bit channels, if that is known.
func (r returnType) element(channels uint32) *abi.Type {
	t := &abi.Type{Size: 4 * channels}
	switch r {
	case returnUNorm, returnSNorm, returnFloat:
		t.Scalar = abi.ScalarFloat32
	case returnInt:
		t.Scalar = abi.ScalarInt32
	case returnUint:
		t.Scalar = abi.ScalarUint32
	default:
		return nil
	}
	if channels != 1 {
		t.Columns = uint16(channels)
	}
	return t
}
