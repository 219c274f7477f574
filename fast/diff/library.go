package diff

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// exported gives a library's exports, each with the resources of the functions that it calls
// too, so that a change in what is inlined is no change.
func exported(s *abi.Shader) (exports []abi.Function) {
	for i, f := range s.Functions {
		if f.Internal {
			continue
		}
		for callee := range s.Callees(i) {
			f.Resources = append(slices.Clip(f.Resources), callee.Resources...)
		}
		exports = append(exports, f)
	}
	return exports
}

func (c *comparison) functions() {
	m := newMatching(exported(c.old), exported(c.new))
	if c.old.Origin == c.new.Origin {
		pairBy(m, func(f *abi.Function) string { return f.Name + " " + f.MangledName })
	}
	pairBy(m, func(f *abi.Function) string { return fmt.Sprint(f.Name, " ", f.PayloadSize, sortedSet(f.Resources)) }) // overloads
	pairBy(m, func(f *abi.Function) string { return f.Name })
	for f := range m.added {
		c.record(harmless, Added, "export "+f.Name, "", f.Stage.String(), "added")
	}
	for f := range m.removed {
		c.record(breaks, Removed, "export "+f.Name, f.Stage.String(), "", "removed")
	}
	known := map[string]bool{} // a resource that is new, or newly named, has a change of its own
	for _, r := range usedResources(c.old) {
		known[r.Name] = true
	}
	for old, new := range m.pairs {
		path := "export " + new.Name
		if !compare(c, breaks, Changed, path, "stage", old.Stage, new.Stage) {
			c.state(path, &old.StageState, &new.StageState)
		}
		c.node(path, old.Node, new.Node)
		c.passedData(harmless, path+".payload", old.Payload, new.Payload)
		c.passedData(harmless, path+".attributes", old.Attributes, new.Attributes)
		c.rayCalls(path, old.Calls, new.Calls)
		compare(c, breaks, Resized, path, "payload size", old.PayloadSize, new.PayloadSize)
		compare(c, breaks, Resized, path, "attribute size", old.AttributeSize, new.AttributeSize)
		if old.Threads != [3]uint32{} && new.Threads != [3]uint32{} { // older containers do not record it
			c.threads(path, old.Threads, new.Threads)
		}
		for _, name := range gained(old.Resources, new.Resources) {
			if known[name] {
				c.record(breaks, Added, path, "", name, "now uses "+name+", which its root signatures must cover")
			}
		}
		if c.old.Origin == c.new.Origin { // or else they are spelled differently
			for _, name := range gained(old.Dependencies, new.Dependencies) {
				c.record(breaks, Added, path, "", name, "now calls "+name+", which another library must define")
			}
		}
	}
}

// gained gives the names that only new has.
func gained(old, new []string) []string {
	before := sortedSet(old)
	return slices.DeleteFunc(sortedSet(new), func(name string) bool {
		_, found := slices.BinarySearch(before, name)
		return found
	})
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func (c *comparison) subobjects() {
	m := newMatching(c.old.Subobjects, c.new.Subobjects)
	pairBy(m, func(o *abi.Subobject) string { return o.Name })
	for o := range m.added {
		// Any other kind may become the default of exports that were there before.
		c.record(o.Kind != abi.SubobjectHitGroup, Added, "subobject "+o.Name, "", o.Kind.String(), "added as a "+o.Kind.String())
	}
	for o := range m.removed {
		c.record(breaks, Removed, "subobject "+o.Name, o.Kind.String(), "", "removed, was a "+o.Kind.String())
	}
	for old, new := range m.pairs {
		path := "subobject " + new.Name
		if compare(c, breaks, Retyped, path, "kind", old.Kind, new.Kind) {
			continue
		}
		text := func(property, was, is string) {
			compare(c, breaks, Changed, path, property, fmt.Sprintf("%q", was), fmt.Sprintf("%q", is))
		}
		compare(c, breaks, Changed, path, "flags", hex(old.Flags), hex(new.Flags))
		compare(c, breaks, Resized, path, "maximum payload size", old.MaxPayloadSize, new.MaxPayloadSize)
		compare(c, breaks, Resized, path, "maximum attribute size", old.MaxAttributeSize, new.MaxAttributeSize)
		compare(c, breaks, Changed, path, "maximum recursion depth", old.MaxRecursionDepth, new.MaxRecursionDepth)
		compare(c, breaks, Changed, path, "type", old.Type, new.Type)
		text("any-hit shader", old.AnyHit, new.AnyHit)
		text("closest-hit shader", old.ClosestHit, new.ClosestHit)
		text("intersection shader", old.Intersection, new.Intersection)
		text("associated subobject", old.Subobject, new.Subobject)
		compare(c, breaks, Changed, path, "exports", fmt.Sprintf("%q", sortedSet(old.Exports)), fmt.Sprintf("%q", sortedSet(new.Exports)))
		c.rootSignature(path, old.RootSignature, new.RootSignature)
	}
}
