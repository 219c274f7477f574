package dxbc

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Reader reads one shader at a time. The zero value is ready for use. Each
// method's result is valid until its next call.
type Reader struct {
	code
	definitions
	flagged map[slot]int // the declarations that have such flags, by where they start
}

type slot struct {
	class    abi.Class
	space    abi.Space
	register abi.Register
}

// AddAccessFlags gives the UAVs and constant buffers of defined, which come from RDEF,
// the flags that only their declarations have.
func (r *Reader) AddAccessFlags(defined, declared []abi.Resource) {
	r.flagged = emptied(r.flagged)
	for i := range declared {
		if d := &declared[i]; d.GloballyCoherent || d.RasterizerOrdered || d.DynamicIndex {
			r.flagged[slot{d.Class, d.Space, d.Register}] = i
		}
	}
	for i := range defined {
		res := &defined[i]
		if j, found := r.flagged[slot{res.Class, res.Space, res.Register}]; found {
			res.DynamicIndex = declared[j].DynamicIndex
			res.GloballyCoherent, res.RasterizerOrdered = declared[j].GloballyCoherent, declared[j].RasterizerOrdered
		}
	}
}

// emptied gives an empty map. It reuses m, unless it is so large that clearing it would slow
// down every shader to come.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > 1<<14 {
		return map[K]V{}
	}
	clear(m)
	return m
}

// appendByClass appends resources to list in DXC's order of classes.
func appendByClass(list, resources []abi.Resource) []abi.Resource {
	list = slices.Grow(list, len(resources))
	for _, class := range [...]abi.Class{abi.ClassCBV, abi.ClassSampler, abi.ClassSRV, abi.ClassUAV} {
		for i := range resources {
			if resources[i].Class == class {
				list = append(list, resources[i])
			}
		}
	}
	return list
}

// returnTypes are by D3D_RESOURCE_RETURN_TYPE, which tokens and RDEF share.
var returnTypes = [16]struct {
	component abi.Component
	scalar    abi.Scalar
}{
	1: {abi.ComponentUNormF32, abi.ScalarFloat32},
	2: {abi.ComponentSNormF32, abi.ScalarFloat32},
	3: {abi.ComponentI32, abi.ScalarInt32},
	4: {abi.ComponentU32, abi.ScalarUint32},
	5: {abi.ComponentF32, abi.ScalarFloat32},
	7: {abi.ComponentF64, abi.ScalarNone},
}

const returnMixed = 6

func isMultisampled(kind abi.Kind) bool {
	return kind == abi.KindTexture2DMS || kind == abi.KindTexture2DMSArray
}
