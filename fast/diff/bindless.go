package diff

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

func usedTypes(s *abi.Shader) []abi.DataType {
	return slices.DeleteFunc(slices.Clone(s.Types), func(d abi.DataType) bool { return d.Unused })
}

// dataTypes compares the structs that are reached without a declared resource.
func (c *comparison) dataTypes() {
	if !c.sees(abi.MissingTypes) {
		c.typesAgainstViews(abi.RulesStructured, abi.KindStructuredBuffer)
		c.typesAgainstViews(abi.RulesCBuffer, abi.KindCBuffer)
		return
	}
	m := newMatching(usedTypes(c.old), usedTypes(c.new))
	pairBy(m, func(d *abi.DataType) string { return d.Rules.String() + " " + d.Name })
	pairBy(m, func(d *abi.DataType) string { return d.Name })
	pairBy(m, func(d *abi.DataType) string { return d.Rules.String() + " " + d.LayoutHash().String() })
	describe := func(d *abi.DataType) string { return fmt.Sprintf("%d bytes by %s rules", d.Type.Size, d.Rules) }
	for d := range m.added {
		if len(d.Uses) == 0 {
			c.Unseen = append(c.Unseen, fmt.Sprintf("the type %q is unseen: the old shader lacks it or was read without --type", d.Name))
			continue
		}
		c.record(breaks, Added, d.Name, "", describe(d), "new GPU data of "+describe(d)+", which the host must supply")
	}
	for d := range m.removed {
		if len(d.Uses) > 0 {
			c.record(harmless, Removed, d.Name, describe(d), "", "no longer used")
		} else {
			c.record(breaks, Removed, d.Name, describe(d), "", "was asked for by name (--type), but the new shader lacks it or was read without that")
		}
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
		if was != is {
			c.resizedType(new, was, is).blame(cause)
		}
	}
}

// typesAgainstViews compares source's types with the sizes of a container's heap
// views. A type that fits no buffer, with a view that no type fits, is taken for a change.
func (c *comparison) typesAgainstViews(rules abi.Rules, kind abi.Kind) {
	source, compiled := c.new, c.old
	if len(source.Types) == 0 {
		source, compiled = c.old, c.new
	}
	held, fitted := map[uint32]bool{}, map[uint32]bool{} // sizes that the container has, and that the source has
	raw := false                                         // with a byte-address buffer, a type needs no view of its size
	for _, r := range compiled.Resources {
		raw = raw || r.Kind == abi.KindRawBuffer
		if r.Kind == kind || r.Kind == abi.KindTBuffer && kind == abi.KindCBuffer {
			held[max(r.Stride, r.Size)] = true
		}
	}
	for _, v := range compiled.Heap {
		raw = raw || v.Kind == abi.KindRawBuffer
		if v.Kind == kind {
			held[max(v.Stride, v.Size)] = true
		}
	}
	var stray *abi.DataType
	for i := range source.Types {
		if d := &source.Types[i]; d.Rules == rules && len(d.Uses) > 0 {
			size := shape.OfDataType(d).Size
			fitted[size] = true
			if !held[size] && stray == nil {
				stray = d
			}
		}
	}
	left := slices.IndexFunc(compiled.Heap, func(v abi.HeapView) bool { return v.Kind == kind && !fitted[max(v.Stride, v.Size)] })
	if stray == nil || left < 0 || raw && rules == abi.RulesStructured {
		return
	}
	was, is := max(compiled.Heap[left].Stride, compiled.Heap[left].Size), shape.OfDataType(stray).Size
	if source == c.old {
		was, is = is, was
	}
	c.resizedType(stray, was, is)
}

// resizedType records that what a host sets aside for one value of d has changed.
func (c *comparison) resizedType(d *abi.DataType, was, is uint32) *Change {
	if d.Rules == abi.RulesCBuffer {
		return c.constantBufferSize(d.Name, was, is)
	}
	return c.stride(d.Name, was, is)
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
