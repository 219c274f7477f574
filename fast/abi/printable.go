package abi

import "fmt"

// Printable returns an error if the types in s, written out as a tree, pass
// [MaxPrintedFields] or [MaxTypeDepth]. It takes time linear in the size of the
// graph. Call it before a walk that visits a struct again wherever it is used.
func (s *Shader) Printable() error {
	trees, total := treeSizes{}, 0
	add := func(name string, size treeSize) error {
		total += size.fields
		return treeSize{total, size.depth}.check(name)
	}
	for i := range s.Resources {
		r := &s.Resources[i]
		size := trees.ofFields(r.Fields, 0)
		if r.Element != nil {
			size = trees.ofStruct(r.Element.Struct, 0)
		}
		if err := add(r.Name, size); err != nil {
			return err
		}
	}
	for i := range s.Types {
		if err := add(s.Types[i].Name, trees.ofStruct(s.Types[i].Type.Struct, 0)); err != nil {
			return err
		}
	}
	return nil
}

// A treeSize measures members written out in full. Both numbers stop growing
// just past their limits.
type treeSize struct{ fields, depth int }

func (t treeSize) check(name string) error {
	switch {
	case t.depth > MaxTypeDepth:
		return fmt.Errorf("%q nests structs more than %d deep, which is the limit", name, MaxTypeDepth)
	case t.fields > MaxPrintedFields:
		return fmt.Errorf("with %q there are more than %d members to write out, which is the limit", name, MaxPrintedFields)
	}
	return nil
}

type treeSizes map[*Struct]treeSize

// ofStruct measures s, which is inside level other structs.
func (m treeSizes) ofStruct(s *Struct, level int) treeSize {
	if s == nil {
		return treeSize{}
	}
	size, seen := m[s]
	if !seen {
		size = treeSize{depth: MaxTypeDepth + 1} // stands if s is too deep or contains itself
		m[s] = size
		if level < MaxTypeDepth {
			size = m.ofFields(s.Fields, level+1)
			size.depth++
			m[s] = size
		}
	}
	return size
}

func (m treeSizes) ofFields(fields []Field, level int) (size treeSize) {
	for i := range fields {
		inner := m.ofStruct(fields[i].Type.Struct, level)
		size.fields = min(size.fields+1+inner.fields, MaxPrintedFields+1)
		size.depth = max(size.depth, inner.depth)
	}
	return size
}
