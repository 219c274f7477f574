package diff

import (
	"fmt"
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rootslot"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// buffer compares the data of two resources of one kind.
func (c *comparison) buffer(path string, old, new *abi.Resource) {
	var cause string
	if new.Kind == abi.KindStructuredBuffer {
		was, hadElement := shape.OfResource(old)
		if is, hasElement := shape.OfResource(new); hadElement && hasElement {
			cause = c.value(scope{path: path + "[]", room: old.Stride}, &was.Type, &is.Type)
		}
		if !alike(old.Stride, new.Stride) {
			c.stride(path, old.Stride, new.Stride).blame(cause)
		}
		return
	}
	was, _ := bufferMembers(old, new)
	is, structName := bufferMembers(new, old)
	if c.holdsMembers(was, is) {
		in := scope{path: path, structName: structName, room: c.supplied(old)}
		in.comparesUse = c.sameProducer() && c.sees(abi.MissingUsage) && (structName == "" || c.sees(abi.MissingNestedUsage))
		cause = c.members(in, was, is)
	}
	// The targets round a buffer's size differently, so between them it matters only with a cause.
	if (c.old.Target == c.new.Target || cause != "") && !alike(old.Size, new.Size) && c.holdsSizes(old.Size, new.Size) {
		c.constantBufferSize(path, old.Size, new.Size).blame(cause)
	}
}

// supplied gives how many bytes of an old constant buffer the host is known to fill.
// That is all of it, unless a root signature binds it as fewer root constants.
func (c *comparison) supplied(r *abi.Resource) uint32 {
	if c.rootConstants == nil {
		c.rootConstants = map[slot]uint32{}
		for _, s := range [...]*abi.Shader{c.old, c.new} {
			c.noteRootConstants(s.RootSignature, s.Stage)
			for i := range s.Subobjects {
				c.noteRootConstants(s.Subobjects[i].RootSignature, s.Stage)
			}
		}
	}
	if size, found := c.rootConstants[slotOf(r)]; found {
		return min(size, r.Size)
	}
	return r.Size
}

func (c *comparison) noteRootConstants(rs *abi.RootSignature, stage abi.Stage) {
	if rs == nil {
		return
	}
	visibility, _ := rootslot.Access(stage)
	for _, s := range rootslot.Slots(rs) {
		if s.Kind != rootslot.Constants || !s.Serves(visibility) {
			continue
		}
		at, size := registerSlot(s.Class, s.Space, s.First), 4*min(rs.Parameters[s.Index].Count, math.MaxUint32/4)
		if other, found := c.rootConstants[at]; !found || size < other {
			c.rootConstants[at] = size
		}
	}
}

// bufferMembers gives the members of a constant or texture buffer. Those of
// ConstantBuffer<T> x are T's, so that paths read as in HLSL. So are those of
// cbuffer { T x; } when the other side is a ConstantBuffer without a member x.
func bufferMembers(r, other *abi.Resource) (fields []abi.Field, structName string) {
	if b, known := shape.OfResource(r); known && !b.Block {
		return b.Type.Struct.Fields, b.Type.Struct.Name
	}
	if view, known := shape.OfResource(other); known && !view.Block && len(r.Fields) == 1 {
		f := &r.Fields[0]
		kept := slices.ContainsFunc(view.Type.Struct.Fields, func(member abi.Field) bool { return member.Name == f.Name })
		if !kept && f.Offset == 0 && f.Type.Struct != nil && len(f.Type.Dims) == 0 {
			return f.Type.Struct.Fields, f.Type.Struct.Name
		}
	}
	return r.Fields, ""
}

// holdsSizes reports whether two different sizes show a change. A stripped
// container of FXC's gives only as much of a buffer as its code reads.
func (c *comparison) holdsSizes(old, new uint32) bool {
	partial := func(s *abi.Shader) bool { return s.Origin == abi.OriginDXBC && s.Missing&abi.MissingNames != 0 }
	return partial(c.old) == partial(c.new) || partial(c.new) == (new > old)
}

// constantBufferSize records a change of size. A host may bind more than is read.
func (c *comparison) constantBufferSize(path string, old, new uint32) *Change {
	word := "grew"
	if new < old {
		word = "shrank"
	}
	return c.record(new > old, Resized, path, fmt.Sprint(old), fmt.Sprint(new), fmt.Sprintf("%s from %d to %d bytes", word, old, new))
}

// stride records a change of a structured element's size.
func (c *comparison) stride(path string, old, new uint32) *Change {
	return c.alter(scope{path: path}, Resized, "stride changed", fmt.Sprint(old), fmt.Sprint(new))
}
