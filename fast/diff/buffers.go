package diff

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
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
		cause = c.members(scope{path: path, structName: structName, room: old.Size}, was, is)
	}
	if !alike(old.Size, new.Size) && c.holdsSizes(old.Size, new.Size) {
		c.constantBufferSize(path, old.Size, new.Size).blame(cause)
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
