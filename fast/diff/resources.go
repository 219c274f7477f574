package diff

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A slot is where a resource is bound.
type slot struct {
	class    abi.Class
	space    abi.Space
	register abi.Register
}

func slotOf(r *abi.Resource) slot { return slot{r.Class, r.Space, r.Register} }

func (s slot) String() string {
	first := abi.Resource{Class: s.class, Register: s.register}
	switch {
	case s.register == abi.NoRegister && s.space == abi.NoSpace:
		return "no register"
	case s.space == 0:
		return first.Registers()
	}
	return fmt.Sprintf("%s, space%d", first.Registers(), s.space)
}

func resourcePath(r *abi.Resource) string {
	if r.Name == "" {
		return slotOf(r).String()
	}
	return r.Name
}

func usedResources(s *abi.Shader) []abi.Resource {
	return slices.DeleteFunc(slices.Clone(s.Resources), func(r abi.Resource) bool { return r.Unused })
}

func (c *comparison) resources() {
	if !c.sees(abi.MissingResources) {
		return
	}
	m := c.matchResources()
	// A resource that comes or goes shifts the automatic registers of its class.
	shifted := map[abi.Class]string{}
	for r := range m.added {
		what := r.TypeName() + " at " + slotOf(r).String()
		c.record(breaks, Added, resourcePath(r), "", what, "new "+what+", which must be bound")
		shifted[r.Class] = resourcePath(r)
	}
	for r := range m.removed {
		what := r.TypeName() + " at " + slotOf(r).String()
		c.record(harmless, Removed, resourcePath(r), what, "", what+" is no longer used")
		shifted[r.Class] = resourcePath(r)
	}
	for old, new := range m.pairs {
		if compare(c, breaks, Retyped, resourcePath(new), "count", countText(old.Count), countText(new.Count)) {
			shifted[new.Class] = resourcePath(new)
		}
	}
	for old, new := range m.pairs {
		path := resourcePath(new)
		if c.sees(abi.MissingNames) && old.Name != new.Name {
			c.record(harmless, Renamed, path, old.Name, new.Name, "renamed from "+old.Name)
		}
		if was, is := slotOf(old), slotOf(new); was != is {
			change := c.record(breaks, Moved, path, was.String(), is.String(), fmt.Sprintf("moved from %s to %s", was, is))
			if new.Binding == abi.BindingPredicted && shifted[new.Class] != path {
				change.Cause = shifted[new.Class]
			}
		}
		if c.sameKind(path, old, new) {
			c.resourceFlags(path, old, new)
			c.buffer(path, old, new)
		}
	}
}

func (c *comparison) matchResources() *matching[abi.Resource] {
	type named struct {
		name string
		slot
	}
	m := newMatching(usedResources(c.old), usedResources(c.new))
	if !c.sees(abi.MissingNames) {
		pairBy(m, slotOf)
		return m
	}
	pairBy(m, func(r *abi.Resource) named { return named{r.Name, slotOf(r)} })
	pairBy(m, func(r *abi.Resource) named { return named{r.Name, slot{class: r.Class}} })
	pairBy(m, func(r *abi.Resource) string { return r.Name })
	pairBy(m, func(r *abi.Resource) named { // a rename in place, which takes a place
		if r.Register == abi.NoRegister {
			return named{name: r.Name}
		}
		return named{slot: slotOf(r)}
	})
	return m
}

func countText(n abi.Count) string {
	if n == abi.Unbounded {
		return "unbounded"
	}
	return fmt.Sprint(n)
}

// sameKind reports whether one view could serve both resources, and records a
// change if not. What a stripped container does not say is not held against it.
func (c *comparison) sameKind(path string, old, new *abi.Resource) bool {
	same := old.Class == new.Class && alike(old.Kind, new.Kind) && alike(old.Feedback, new.Feedback) &&
		alike(old.Component, new.Component) && (old.Comparison == new.Comparison || !c.sees(abi.MissingLayouts))
	if !same {
		was, is := old.TypeName(), new.TypeName()
		c.record(breaks, Retyped, path, was, is, fmt.Sprintf("retyped from %s to %s", was, is))
	}
	return same
}

// alike reports whether a and b are equal, or one is zero for not known.
func alike[T comparable](a, b T) bool {
	var unknown T
	return a == b || a == unknown || b == unknown
}

func (c *comparison) resourceFlags(path string, old, new *abi.Resource) {
	compare(c, verdict(new.Counter), Changed, path, "use of the counter", old.Counter, new.Counter)
	if !c.sees(abi.MissingLayouts) {
		return
	}
	compare(c, verdict(new.Samples != 0), Changed, path, "sample count", old.Samples, new.Samples)
	compare(c, harmless, Changed, path, "globallycoherent", old.GloballyCoherent, new.GloballyCoherent)
	compare(c, harmless, Changed, path, "rasterizer ordering", old.RasterizerOrdered, new.RasterizerOrdered)
}

func (c *comparison) buffer(path string, old, new *abi.Resource) {
	start, layouts := len(c.Changes), c.sees(abi.MissingLayouts)
	if new.Kind == abi.KindStructuredBuffer {
		if layouts && old.Element != nil && new.Element != nil {
			c.value(scope{path: path + "[]", room: old.Stride}, old.Element, new.Element)
		}
		if cause := c.firstBreaking(start); !alike(old.Stride, new.Stride) {
			compare(c, breaks, Resized, path, "stride", old.Stride, new.Stride)
			c.blameLast(cause)
		}
		return
	}
	if layouts {
		was, _ := bufferMembers(old)
		is, name := bufferMembers(new)
		c.members(scope{path: path, structName: name, room: old.Size}, was, is)
	}
	if !alike(old.Size, new.Size) {
		c.constantBufferSize(path, old.Size, new.Size, c.firstBreaking(start))
	}
}

// constantBufferSize records a change of size. A host may bind more than is read.
func (c *comparison) constantBufferSize(path string, old, new uint32, cause string) {
	word := "grew"
	if new < old {
		word = "shrank"
	}
	c.record(new > old, Resized, path, fmt.Sprint(old), fmt.Sprint(new), fmt.Sprintf("%s from %d to %d bytes", word, old, new)).Cause = cause
}

// bufferMembers gives the members of a constant or texture buffer. Those of
// ConstantBuffer<T> x are T's, so that paths read as in HLSL.
func bufferMembers(r *abi.Resource) (fields []abi.Field, structName string) {
	if len(r.Fields) == 1 {
		if f := &r.Fields[0]; f.Name == r.Name && f.Offset == 0 && f.Type.Struct != nil && len(f.Type.Dims) == 0 {
			return f.Type.Struct.Fields, f.Type.Struct.Name
		}
	}
	return r.Fields, ""
}
