package check

import (
	"cmp"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// The rules here are those of "Subobject association behavior" in the DXR specification.

// A claim is the subobjects of one role that compete for an export. Two that
// differ are enough to show a conflict.
type claim struct {
	first, rival     *part
	firstBy, rivalBy *part // their associations, if they have any
}

func (c *claim) add(p, by *part) {
	if c.first == nil {
		c.first, c.firstBy = p, by
	} else if c.rival == nil && p.definition != c.first.definition {
		c.rival, c.rivalBy = p, by
	}
}

// defaults are a scope's subobjects of one role that apply without naming an export: those
// with an empty association, and those that the scope never associates.
type defaults struct {
	declared, implied claim
	reported          bool // that the implied ones differ
}

// numberDefinitions gives matching subobjects equal numbers.
func (s *state) numberDefinitions() {
	type content struct {
		values [4]uint32
		blob   int
	}
	numbers, blobs, encoded := map[content]int{}, map[string]int{}, map[*abi.RootSignature]int{}
	for _, sc := range s.scopes {
		for _, p := range sc.parts {
			if rs := p.RootSignature; rs != nil && encoded[rs] == 0 {
				blob, _ := rootsig.Encode(rs) // what it refuses is reported as invalid
				encoded[rs] = number(blobs, string(blob))
			}
			values := [...]uint32{uint32(p.Flags), p.MaxPayloadSize, p.MaxAttributeSize, p.MaxRecursionDepth}
			p.definition = number(numbers, content{values, encoded[p.RootSignature]})
		}
	}
}

// number counts the distinct keys from 1.
func number[K comparable](numbers map[K]int, key K) int {
	if numbers[key] == 0 {
		numbers[key] = len(numbers) + 1
	}
	return numbers[key]
}

// associate decides which subobject of each role every export has.
func (s *state) associate() {
	for _, sc := range s.scopes {
		for _, p := range sc.parts {
			if p.Kind == abi.SubobjectAssociation {
				s.association(p)
			}
		}
		for _, p := range sc.parts {
			if p.role != roleCount && !p.named {
				sc.defaults[p.role].implied.add(p, nil)
			}
		}
	}
	for _, e := range s.exports {
		for r := range roleCount {
			e.has[r] = s.resolve(e, r)
			if e.has[r] != nil {
				e.has[r].user = cmp.Or(e.has[r].user, e)
			}
		}
	}
}

func (s *state) association(a *part) {
	name := a.Subobject.Subobject
	p := cmp.Or(a.scope.byName[name], s.parts[name], s.groups[name])
	switch {
	case p == nil:
		s.leave(abi.AllowLocalDependenciesOnExternalDefinitions, func() {
			s.fail(CodeUnresolved, a.pos, "the association %q names the subobject %q, which nothing defines", a.Name, name).
				fix("add the library that defines it, or correct the name")
		})
	case p.role == roleCount && p.Kind != abi.SubobjectHitGroup && p.Kind != abi.SubobjectAssociation:
		p = nil // It is reported as not understood.
	case p.role == roleCount:
		s.fail(CodeBadAssociation, a.pos, "the association %q names %q, and a %v cannot be associated with exports", a.Name, name, p.Kind).
			also(p.pos, "%q is here", name).fix("name a root signature or a config first, and the exports second")
		p = nil
	case len(a.Exports) == 0:
		a.scope.defaults[p.role].declared.add(p, a)
	case p.scope == a.scope:
		p.named = true
	}
	for _, name := range a.Exports {
		targets := s.targets(a, name)
		if p == nil || !s.step(len(targets)) {
			continue
		}
		for _, e := range targets {
			if a.scope == s.host {
				e.fromHost[p.role].add(p, a)
			} else {
				e.fromLibraries[p.role].add(p, a)
			}
		}
	}
}

// targets gives the exports that a name in an association stands for.
func (s *state) targets(a *part, name string) []*export {
	if group := s.groups[name]; group != nil {
		return group.members
	}
	found := s.lookup(name)
	if found == nil && !s.otherStages[name] {
		s.leave(abi.AllowExternalDependenciesOnLocalDefinitions, func() {
			s.fail(CodeUnresolved, a.pos, "the association %q lists %q, which no library exports", a.Name, name).
				fix(`add the library that exports it, or correct the name; only ";" separates names, and spaces count`)
		})
	}
	return found
}

// resolve takes the first of these that has anything: the host's explicit
// associations, its defaults, the libraries' explicit associations, and the
// defaults of the export's own library.
func (s *state) resolve(e *export, r role) *part {
	for _, level := range [...]struct {
		explicit claim
		scope    *scope
	}{{e.fromHost[r], s.host}, {e.fromLibraries[r], e.scope}} {
		d := level.scope.defaults[r]
		switch stated := cmp.Or(level.explicit, d.declared); {
		case stated.rival != nil:
			e.disputed[r] = true
			s.fail(CodeAssociationConflict, e.pos, "%v is associated with two different %vs, %q and %q: %v", e, r, stated.first.Name, stated.rival.Name, contrast{stated.first, stated.rival}).
				note(stated.firstBy.pos, "the association %q gives it %q", stated.firstBy.Name, stated.first.Name).
				note(stated.rivalBy.pos, "the association %q gives it %q", stated.rivalBy.Name, stated.rival.Name).
				fix("remove one association; only the host can override a library's")
			return nil
		case stated.first != nil:
			return stated.first
		case d.implied.rival != nil:
			s.ambiguous(e, r, level.scope)
			if e.disputed[r] {
				return nil
			}
		case d.implied.first != nil:
			return d.implied.first
		}
	}
	return nil
}

// ambiguous reports, once, a scope with two different defaults for e. Configs must
// all match. Root signatures need not, and then neither is the default.
func (s *state) ambiguous(e *export, r role, sc *scope) {
	d := &sc.defaults[r]
	a, b := d.implied.first, d.implied.rival
	e.disputed[r] = r != roleGlobal && r != roleLocal
	switch {
	case d.reported:
	case e.disputed[r]:
		s.mismatch(a, b, e, e)
	default:
		s.warn(CodeAmbiguousDefault, b.pos, "%q and %q differ, and each would be the default %v of %q, so neither is", a.Name, b.Name, r, e.Name).
			also(a.pos, "%q is here", a.Name).fix("associate each with its exports, or remove one")
	}
	d.reported = true
}

// contrast describes how two subobjects of one role differ.
type contrast struct{ a, b *part }

func (c contrast) String() string {
	a, b := c.a, c.b
	switch {
	case a.RootSignature != nil && b.RootSignature != nil:
		return difference(a.RootSignature, b.RootSignature)
	case a.MaxPayloadSize != b.MaxPayloadSize:
		return fmt.Sprintf("a payload of %d bytes against %d", a.MaxPayloadSize, b.MaxPayloadSize)
	case a.MaxAttributeSize != b.MaxAttributeSize:
		return fmt.Sprintf("attributes of %d bytes against %d", a.MaxAttributeSize, b.MaxAttributeSize)
	case a.MaxRecursionDepth != b.MaxRecursionDepth:
		return fmt.Sprintf("a recursion depth of %d against %d", a.MaxRecursionDepth, b.MaxRecursionDepth)
	case a.Flags != b.Flags:
		return fmt.Sprintf("flags %#x against %#x", uint32(a.Flags), uint32(b.Flags))
	}
	return "one has no contents"
}
