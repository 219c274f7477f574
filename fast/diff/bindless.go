package diff

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// dataTypes compares the structs that are reached without a declared resource.
func (c *comparison) dataTypes() {
	if !c.sees(abi.MissingTypes) {
		return
	}
	m := newMatching(c.old.Types, c.new.Types)
	pairBy(m, func(d *abi.DataType) string { return d.Rules.String() + " " + d.Name })
	pairBy(m, func(d *abi.DataType) string { return d.Name })
	pairBy(m, func(d *abi.DataType) string { return d.Rules.String() + " " + d.LayoutHash().String() })
	describe := func(d *abi.DataType) string { return fmt.Sprintf("%d bytes by %s rules", d.Type.Size, d.Rules) }
	for d := range m.added {
		c.record(breaks, Added, d.Name, "", describe(d), "new GPU data of "+describe(d)+", which the host must supply")
	}
	for d := range m.removed {
		c.record(harmless, Removed, d.Name, describe(d), "", "no longer used")
	}
	for old, new := range m.pairs {
		compare(c, breaks, Changed, new.Name, "layout rules", old.Rules, new.Rules)
		was, is := shape.OfDataType(old).Size, shape.OfDataType(new).Size
		var cause string
		if old.Type.Struct != nil && new.Type.Struct != nil && len(old.Type.Dims)+len(new.Type.Dims) == 0 {
			if old.Name != new.Name {
				c.record(harmless, Renamed, new.Name, old.Name, new.Name, "renamed from "+old.Name)
			}
			cause = c.members(scope{path: new.Name, room: was}, old.Type.Struct.Fields, new.Type.Struct.Fields)
		} else {
			cause = c.value(scope{path: new.Name, room: was}, &old.Type, &new.Type)
		}
		switch {
		case was == is:
		case new.Rules == abi.RulesCBuffer:
			c.constantBufferSize(new.Name, was, is).blame(cause)
		default:
			c.stride(new.Name, was, is).blame(cause)
		}
	}
}

// heap compares the views made from the descriptor heaps. They have no names, so
// a stride that goes while another of the same kind comes is taken for a change.
func (c *comparison) heap() {
	if !c.sees(abi.MissingHeap) {
		return
	}
	m := newMatching(c.old.Heap, c.new.Heap)
	pairBy(m, func(v *abi.HeapView) abi.HeapView { return *v })
	pairBy(m, func(v *abi.HeapView) abi.HeapView { return abi.HeapView{Class: v.Class, Kind: v.Kind} })
	path := func(v *abi.HeapView) string {
		r := abi.Resource{Class: v.Class, Kind: v.Kind, Count: 1}
		return "heap " + r.TypeName()
	}
	describe := func(v *abi.HeapView) string {
		switch {
		case v.Stride != 0:
			return fmt.Sprint("view of stride ", v.Stride)
		case v.Size != 0:
			return fmt.Sprint("view of ", v.Size, " bytes")
		}
		return "view"
	}
	for v := range m.added {
		c.record(breaks, Added, path(v), "", describe(v), "new "+describe(v)+", which the heap must hold")
	}
	for v := range m.removed {
		c.record(harmless, Removed, path(v), describe(v), "", describe(v)+" is no longer used")
	}
	for old, new := range m.pairs {
		compare(c, breaks, Resized, path(new), "stride", old.Stride, new.Stride)
		compare(c, breaks, Resized, path(new), "size", old.Size, new.Size)
	}
}
